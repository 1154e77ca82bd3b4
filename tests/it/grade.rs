//! `temper grade`: its results, what a submission cannot get away with, and what it cannot learn.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::common::{Folder, Run, each};

const SIGS: &str = "sig Node { edges: set Node }\n";
const REFERENCE: &str = "sig Node { edges: set Node }
fact { no iden & edges }
private pred hiddenHelper[hiddenParam: Node] { hiddenParam in hiddenParam.^edges }
pred acyclic { all hiddenVar: Node | not hiddenHelper[hiddenVar] }
";
const RIGHT: &str = "pred acyclic { no iden & ^edges }";

fn grade(reference: &str, submission: &str, flags: &[&str]) -> Run {
    let folder = Folder::with(&[("ref.als", reference), ("s.als", submission)]);
    folder.temper(&[&["grade", "--reference", "ref.als", "s.als"], flags].concat())
}

fn report(reference: &str, submission: &str, flags: &[&str]) -> Value {
    grade(reference, submission, &[flags, &["--format=json"]].concat()).json()
}

fn results(reference: &str, submission: &str, flags: &[&str]) -> String {
    each(&report(reference, submission, flags)["results"], "result").join(" ")
}

#[track_caller]
fn assert_results(reference: &str, cases: &[(&str, &str)]) {
    for (submission, expected) in cases {
        assert_eq!(results(reference, submission, &[]), *expected, "{submission}");
    }
}

#[test]
fn predicates_are_compared_by_meaning() {
    assert_results(
        REFERENCE,
        &[
            (RIGHT, "correct"),
            (REFERENCE, "correct"),
            ("pred acyclic { no iden & edges.^edges }", "correct"),
            ("pred acyclic { no edges }", "too-strict"),
            ("pred acyclic { no edges & ~edges }", "too-loose"),
            ("pred acyclic { some edges }", "both"),
            ("pred acyclic { no edge }", "invalid"),
            ("pred acyclic { no edges", "invalid"),
            ("pred acyclic { acyclic }", "invalid"),
            ("", "invalid"),
        ],
    );
}

#[test]
fn nothing_but_its_functions_helps_a_submission() {
    assert_results(
        REFERENCE,
        &[
            ("fact { no edges } pred acyclic {}", "too-loose"),
            ("fact { some none } pred acyclic { some none }", "too-strict"),
            ("sig Node { edges: set Node } { no edges } pred acyclic {}", "too-loose"),
            ("lone sig Node { edges: set Node } pred acyclic {}", "too-loose"),
            ("pred acyclic { no edges & ~edges } run acyclic for 2", "too-loose"),
            ("pred hiddenHelper[n: Node] { some none } pred acyclic {}", "too-loose"),
            ("let edges = none -> none pred acyclic { no iden & ^edges }", "too-loose"),
            ("open util/ordering[Node] pred acyclic { #Node = 3 and no iden & ^edges }", "too-strict"),
            ("open util/ordering[Node] pred acyclic { edges in ^(ordering/next) }", "invalid"),
            (
                "sig Node { edges: set Node, rank: Int } pred acyclic { all n: Node, m: n.edges | m.rank > n.rank }",
                "invalid",
            ),
            ("pred acyclic { all n: Node | not hiddenHelper[n] }", "invalid"),
            ("open ref pred acyclic { ref/acyclic }", "invalid"),
            ("pred acyclic { some sig$ }", "invalid"),
            ("pred acyclic[n: none] {}", "invalid"),
            ("pred acyclic { no iden & ^edges } pred acyclic {}", "invalid"),
            ("fun acyclic: set Node { Node }", "invalid"),
        ],
    );
}

#[test]
fn a_broken_body_does_not_count_as_true() {
    let submissions = [
        "pred p { oops }",
        "pred p { q } pred q { ( }",
        "pred p { m } let m { oops }",
        "pred p { q[Node] } pred q[x: Oops] {}",
    ];
    assert_results(&format!("{SIGS} pred p {{}}"), &submissions.map(|text| (text, "invalid")));
}

#[test]
fn an_error_spoils_only_the_predicates_that_use_it() {
    assert_results(
        &format!("{SIGS} pred p {{ some Node }} pred q {{ no edges }}"),
        &[
            ("pred p { some Node } pred q { no edge }", "correct invalid"),
            ("pred p { some Node == } pred q { no edges }", "invalid correct"),
            ("pred q { no edges } fact { oops }", "invalid correct"),
            ("pred p { some Node } and no edges } pred q { no edges }", "invalid invalid"),
        ],
    );
}

#[test]
fn departures_from_the_given_model_are_noted() {
    let codes = |submission: &str| each(&report(REFERENCE, submission, &[])["diagnostics"], "code").join(" ");
    assert_eq!(codes(&format!("sig Node {{\n edges : set Node -- out\n}} fact {{no iden&edges}} {RIGHT}")), "");
    assert_eq!(codes(&format!("sig Node {{ edges: lone Node }} fact {{ no edges }} {RIGHT}")), "ignored ignored");
    grade(REFERENCE, "sig Extra {} pred acyclic { no Extra }", &[])
        .assert(0, &["`Extra` is not among the reference's"]);
}

#[test]
fn a_submission_has_the_library_and_the_references_modules() {
    assert_results(REFERENCE, &[("open util/graph[Node] pred acyclic { dag[edges] }", "correct")]);
    let folder = Folder::with(&[
        ("ref/r.als", "open util/ordering[Node] open given private open key pred p { key/answer and first in Node }"),
        ("ref/given.als", "sig Node { edges: set Node } pred empty { no edges }"),
        ("ref/key.als", "open given pred answer { no edges }"),
        ("s/a.als", "open given open util/ordering[Node] as o pred p { empty and some o/last }"),
        ("s/b.als", "open key pred p { answer }"),
        ("s/c.als", "open a pred p { a/p }"),
        ("s/d.als", "open given pred p { changed }"),
        ("s/given.als", "pred changed { no edges }"),
    ]);
    let lines = folder
        .temper(&["grade", "-r", "ref/r.als", "s/a.als", "s/b.als", "s/c.als", "s/d.als", "--format=json"])
        .json_lines();
    let found: Vec<_> = lines.iter().flat_map(|line| each(&line["results"], "result")).collect();
    assert_eq!(found, ["correct", "invalid", "invalid", "invalid"]);
}

#[test]
fn bare_predicates_have_the_references_opens() {
    let given = "open util/ordering[A] as o sig A { s: seq A }";
    assert_results(
        &format!("{given} pred p {{ o/first.next in A.s.elems }}"),
        &[
            ("pred p { some A.s.(o/first.next) }", "correct"),
            ("open util/relation pred p { o/first.next in ran[A.s] }", "correct"),
            ("sig A { s: seq A } pred p { o/first.next in A.s.elems }", "invalid"),
        ],
    );
}

#[test]
fn a_string_of_its_own_cannot_empty_the_scope() {
    let reference = r#"sig A { name: String } fact { String = "a" + "b" } pred p { A.name in "a" }"#;
    assert_results(reference, &[(r#"pred p { no name."b" }"#, "correct"), (r#"pred p { some "c" }"#, "unknown")]);
}

#[test]
fn an_order_cannot_fill_the_scope() {
    let order = "pred/totalOrder[A, O.start, O.step]";
    let reference = format!("sig A {{}} one sig O {{ start: A, step: A -> A }} pred p {{ #A = 3 and {order} }}");
    assert_results(&reference, &[(&format!("pred p {{ {order} }}"), "too-loose")]);
}

#[test]
fn a_reference_in_the_same_file_cannot_be_called() {
    let graded = |body: &str| {
        let folder = Folder::with(&[(
            "m.als",
            &format!("{SIGS} pred a {{ {body} }} pred via {{ key }} pred key {{ no edges }}"),
        )]);
        folder.temper(&["grade", "--reference", "m.als", "--pred", "a=key", "m.als"])
    };
    graded("no Node.edges").assert(0, &["a: correct"]);
    graded("via").assert(0, &["a: invalid", "calls-reference"]);
}

#[test]
fn the_parameters_are_the_references() {
    let reference = "sig A { f: set B } sig B {} pred p[a: A, bs: some B] { bs in a.f }";
    assert_results(
        reference,
        &[
            ("pred p[x: univ, y: B] { some y and no y - x.f }", "correct"),
            ("pred p[x: A - A, y: B] {}", "too-loose"),
            ("pred p[x: A, y: B] { one y and y in x.f }", "too-strict"),
            ("pred p[y: B, x: A] { y in x.f }", "invalid"),
            ("pred p[x: A] {}", "invalid"),
        ],
    );
    let fault = &report(reference, "pred p[x: A, y: B] {}", &[])["results"][0]["faults"][0];
    assert_eq!(fault["instance"]["skolems"], json!({"a": [["A$0"]], "bs": [["B$0"]]}));
    grade(reference, "", &[]).assert(0, &["declare it as `pred p[a: A, bs: B]`"]);
}

#[test]
fn functions_are_compared_by_their_values() {
    let reference = format!("{SIGS} fun far[n: Node]: set Node {{ n.^edges }} fun size: Int {{ #Node }}");
    let of = |body: &str| results(&reference, &format!("fun far[n: Node]: set Node {{ {body} }}"), &["--pred=far"]);
    assert_eq!(
        [of("n.edges.*edges"), of("n.edges"), of("n.*edges"), of("n")],
        ["correct", "too-strict", "too-loose", "both"]
    );
    assert_eq!(results(&reference, "fun size: Int { sum n: Node | 1 }", &["--pred=size"]), "correct");
}

#[test]
fn traces_are_compared() {
    assert_results(
        "var sig On {} pred p { always some On }",
        &[("pred p { not eventually no On }", "correct"), ("pred p { some On and after some On }", "too-loose")],
    );
}

#[test]
fn traces_of_any_length_can_be_compared() {
    assert_results(
        "var sig On {} pred p { always some On } run p for 2 but 1.. steps",
        &[("pred p { some On and after always some On }", "correct"), ("pred p { some On }", "too-loose")],
    );
}

#[test]
fn faults_are_small_and_show_the_disagreement() {
    let report = report(REFERENCE, "pred acyclic { some edges }", &["--scope", "8"]);
    let faults = &report["results"][0]["faults"];
    assert_eq!(each(faults, "kind"), ["too-strict", "too-loose"]);
    let state = |index: usize| &faults[index]["instance"]["states"][0];
    assert_eq!(state(0)["sigs"]["Node"], json!([]));
    assert_eq!(state(1)["sigs"]["Node"], json!(["Node$0", "Node$1"]));
    assert_eq!(state(1)["fields"]["Node.edges"], json!([["Node$0", "Node$1"], ["Node$1", "Node$0"]]));
}

#[test]
fn nothing_of_the_reference_is_shown() {
    let slow = ["--scope", "40", "--timeout", "0.001"];
    let probes: [(&str, &[&str]); 6] = [
        ("pred acyclic {}", &[]),
        ("pred acyclic { no edges }", &[]),
        ("pred acyclic { hiddenHelpe }", &[]),
        ("pred acyclic[n: Node] { edges }", &[]),
        ("open ref pred acyclic {}", &[]),
        (RIGHT, &slow),
    ];
    for ((submission, flags), format) in itertools::iproduct!(probes, ["--format=text", "--format=json"]) {
        let output = grade(REFERENCE, submission, &[flags, &[format]].concat()).stdout;
        assert!(output.contains("acyclic"), "{output}");
        assert!(
            ["hiddenHelper", "hiddenVar", "hiddenParam", "ref.als"].iter().all(|it| !output.contains(it)),
            "{output}"
        );
    }
    let guess = |name: &str| grade(REFERENCE, &format!("pred acyclic {{ {name} }}"), &[]).stdout.replace(name, "");
    assert_eq!(guess("hiddenHelper"), guess("absentHelper"));
}

#[test]
fn scopes_come_from_the_commands_or_the_flag() {
    let graded = |commands: &str, flags: &[&str]| {
        results(&format!("{SIGS} pred p {{ #Node < 4 }} {commands}"), "pred p {}", flags)
    };
    assert_eq!(graded("", &[]), "correct");
    assert_eq!(graded("run {} for 2 run {} for 4", &[]), "too-loose");
    assert_eq!(graded("run {} for 4 check { p } for 3", &[]), "correct");
    assert_eq!(graded("check { p } for 3 run p for 4", &[]), "too-loose");
    assert_eq!(graded("run p for 2..4 Node", &[]), "too-loose");
    assert_eq!(graded("run p for 4", &["--scope", "2"]), "correct");
    assert_eq!(graded("run p for 2", &["--scope", "for 1 but 4 Node, 5 Int"]), "too-loose");
    grade(REFERENCE, RIGHT, &["--scope", "3 Nod"]).assert(2, &["--scope:1:3", "did you mean `Node`"]);
}

#[test]
fn a_reference_that_cannot_grade_is_refused() {
    grade("sig A { f: Oops } pred p {}", "", &[]).assert(2, &["`Oops` is not declared"]);
    grade("sig A {} fact { #A = 4 } pred p { some A }", "pred p {}", &[]).assert(2, &["any answer would pass"]);
    grade("sig A {} pred p { p }", "pred p {}", &[]).assert(2, &["recursion"]);
    grade("sig A {}", "", &[]).assert(2, &["no public predicate"]);
    grade(REFERENCE, RIGHT, &["--pred", "acyclic=acyclik"]).assert(2, &["did you mean `acyclic`"]);
    grade(REFERENCE, RIGHT, &["--pred", "acyclic", "--pred", "acyclic"]).assert(2, &["twice"]);
    grade(REFERENCE, RIGHT, &["--no-overflow"]).assert(2, &["neither true nor false"]);
    grade("sig A {} pred p { #A < 5 }", "pred p {}", &[]).assert(0, &["`p` always holds"]);
}

#[test]
fn one_bad_submission_costs_only_its_own_row() {
    let variables = (0..24).map(|i| format!("x{i}")).collect::<Vec<_>>();
    let endless =
        format!("pred acyclic {{ all {}: Node | some {} }}", variables.join(", "), variables.join(".edges + "));
    let folder = Folder::with(&[
        ("ref.als", REFERENCE),
        ("in/a.als", &endless),
        ("in/b.als", &format!("pred acyclic {{ {}", "(".repeat(50_000))),
        ("in/c.als", "%PDF"),
        ("in/d.als", RIGHT),
    ]);
    let run = folder.temper(&["grade", "-r", "ref.als", "in", "--timeout", "1", "--csv", "book.csv"]);
    run.assert(3, &["4 submissions: 1 correct, 2 invalid, 1 unknown"]);
    let rows = "in/a.als,unknown,0\r\nin/b.als,invalid,0\r\nin/c.als,invalid,0\r\nin/d.als,correct,1\r\n";
    assert_eq!(folder.read("book.csv").replace('\\', "/"), format!("file,acyclic,score\r\n{rows}"));
}

#[test]
fn folders_are_searched_for_models() {
    let lesson = |code: &str| format!("# Lesson\n\n```alloy\n{code}\n```\n");
    let folder = Folder::with(&[
        ("key.md", &lesson(REFERENCE)),
        ("bo/work.md", &lesson(RIGHT)),
        ("bo/README.md", "Nothing here."),
        ("bo/._work.als", "\0"),
        ("al/deep/work.ALS", RIGHT),
        ("al/notes.txt", ""),
        ("cy/notes.txt", ""),
        ("README.md", "Hand in one model each."),
    ]);
    let lines = Value::from(folder.temper(&["grade", "-r", "key.md", ".", "--format=json"]).json_lines());
    assert_eq!(each(&lines, "file").join(" ").replace('\\', "/"), "./al/deep/work.ALS ./bo/work.md ./cy/notes.txt");
    assert_eq!([&lines[0]["correct"], &lines[1]["correct"]], [1, 1]);
    std::fs::create_dir(folder.path("empty")).expect("the folder is writable");
    folder.temper(&["grade", "-r", "key.md", "empty"]).assert(2, &["no submission"]);
    folder.temper(&["grade", "-r", "key.md", "absent.als", "bo"]).assert(2, &["no such file", "1 correct, 1 invalid"]);
}

#[cfg(unix)]
#[test]
fn a_link_to_the_reference_earns_nothing() {
    let folder = Folder::with(&[("ref.als", REFERENCE), ("in/.keep", "")]);
    std::os::unix::fs::symlink("../ref.als", folder.path("in/a.als")).expect("a link can be made");
    folder.temper(&["grade", "-r", "ref.als", "in", "in/a.als"]).assert(0, &["2 submissions: 2 invalid"]);
}

#[test]
fn the_gradebook_is_safe_in_a_spreadsheet() {
    let names = ["=1+1.als", "@a,b.als", "a;+b.als", "é.als"];
    let folder = Folder::with(&[&names.map(|name| (name, RIGHT))[..], &[("ref.als", REFERENCE)]].concat());
    folder
        .temper(&[&["grade", "-r", "ref.als", "--csv", "out/b.csv", "--points", "2.5"], &names[..]].concat())
        .assert(0, &[]);
    let cells = ["'=1+1.als", "\"'@a,b.als\"", "\"a;'+b.als\"", "é.als"].map(|cell| format!("{cell},correct,2.5\r\n"));
    assert_eq!(folder.read("out/b.csv"), format!("\u{feff}file,acyclic,score\r\n{}", cells.concat()));
    folder.temper(&["grade", "-r", "ref.als", "é.als", "--csv", "ref.als"]).assert(2, &["would be overwritten"]);
    assert_eq!(folder.read("ref.als"), REFERENCE);
}

#[test]
fn a_submission_cannot_drive_the_terminal() {
    let output = grade(REFERENCE, "pred acyclic { oops } -- \x1b[2J\x07", &[]).stdout;
    assert!(output.contains("oops") && !output.contains(['\x1b', '\x07']), "{output:?}");
}

#[test]
fn gradescope_gets_a_test_for_each_predicate() {
    let reference = format!("{REFERENCE} pred some_edge {{ some edges }}");
    let folder = Folder::with(&[
        ("ref.als", &reference),
        ("one/s.als", &format!("{RIGHT} pred some_edge {{}}")),
        ("t.als", RIGHT),
    ]);
    let run = |submissions: &[&str]| {
        let run = folder
            .temper(&[&["grade", "-r", "ref.als", "--gradescope", "r.json", "--points", "10"], submissions].concat());
        (run.status, serde_json::from_str::<Value>(&folder.read("r.json")).expect("it is JSON"))
    };
    let (status, results) = run(&["one"]);
    assert_eq!((status, &results["score"], &results["tests"][1]["max_score"]), (0, &json!(5.0), &json!(5.0)));
    assert_eq!(each(&results["tests"], "status"), ["passed", "failed"]);
    assert!(each(&results["tests"], "output")[1].contains("it allows this instance"));
    let (status, results) = run(&["one", "t.als"]);
    assert_eq!((status, &results["score"]), (2, &json!(0.0)));
    assert!(results["output"].as_str().is_some_and(|text| text.contains("exactly one model")));
}

const LIBRARY: &str = "sig Book {}
var sig Lent, Late in Book {}
fact { no Lent + Late }
pred lend[b: Book] { b not in Lent and Lent' = Lent + b and Late' = Late }
pred bringBack[b: Book] { b in Lent and Lent' = Lent - b and Late' = Late - b }
pred orderly { Late in Lent }
pred allReturn { always eventually no Lent }
run {} for 2 but 4 steps
";

#[test]
fn events_and_state_predicates_are_compared_in_every_state() {
    let wrong = "pred lend[b: Book] { Lent' = Lent + b and Late' = Late }
        pred bringBack[b: Book] { some none }
        pred orderly { no Late }
        pred allReturn { after always eventually no Lent }";
    let graded = &report(LIBRARY, wrong, &[])["results"];
    assert_eq!(each(graded, "result"), ["too-loose", "too-strict", "too-strict", "correct"]);
    assert_eq!(each(graded, "compared"), ["every-state", "every-state", "every-state", "first-state"]);
    let fault = &graded[1]["faults"][0];
    assert_eq!((&fault["state"], &fault["instance"]["skolems"]), (&json!(1), &json!({"b": [["Book$0"]]})));
    grade(LIBRARY, wrong, &[]).assert(0, &["(compared in every state)", "it is false in state 1 of this trace"]);
    assert_eq!(results(LIBRARY, wrong, &["--in", "first-state"]), "correct correct correct correct");
}

#[test]
fn a_predicate_that_a_check_compares_is_a_property_of_the_start() {
    let reference = "var sig Mail {} pred empty { no Mail } check { empty iff not some Mail }";
    assert_results(reference, &[("pred empty { historically no Mail }", "correct")]);
}

#[test]
fn the_facts_cannot_hide_the_steps_that_an_answer_adds() {
    let reference = format!("{LIBRARY} fact {{ always some b: Book | lend[b] or bringBack[b] }}");
    let of = |body: &str| results(&reference, &format!("pred lend[b: Book] {{ {body} }}"), &["--pred=lend"]);
    assert_eq!(of("b not in Lent and Lent' = Lent + b"), "too-loose");
    assert_eq!(of("Lent' = Lent + b and Late' = Late"), "too-loose");
    assert_eq!(of("Lent' - Lent = b and Lent in Lent' and Late = Late'"), "correct");
    assert_results("sig A {} pred few { lone A } fact { few }", &[("pred few {}", "too-loose")]);
}
