//! `temper check` day to day: folders, standard input, other scopes, one-off commands, lists, JUnit and completions.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::common::{Folder, check, each, temper};

const BEES: &str = "sig Bee { feeds: lone Bee }
pred fed[b: Bee] { some feeds.b }
assert few { #Bee < 4 }
swarm: run { #Bee = 2 } for 2 expect 1
check few
";

fn verdicts(report: &Value) -> String {
    each(&report["commands"], "verdict").join(" ")
}

#[test]
fn a_folder_stands_for_the_models_below_it() {
    let folder = Folder::with(&[
        ("hive/b.als", BEES),
        ("hive/a/notes.md", "```alloy\nrun { some none }\n```"),
        ("hive/README.md", "No code."),
        ("hive/.old/c.als", "broken"),
        ("hive/b.thm", ""),
        ("bare/x.txt", ""),
    ]);
    let run = folder.temper(&["check", "hive", "--format=json"]);
    assert_eq!(run.status, 1);
    assert_eq!(each(&run.json_lines().into(), "file").join(" ").replace('\\', "/"), "hive/a/notes.md hive/b.als");
    folder.temper(&["check", "hive/a"]).assert(1, &["notes.md ──"]);
    folder.temper(&["check", "hive", "-c", "swarm"]).assert(0, &["1 command: 1 as hoped"]);
    folder.temper(&["check", "hive", "-c", "swarm", "-c", "swram"]).assert(2, &["matches `swram`"]);
    folder.temper(&["check", "hive/b.als", "bare"]).assert(2, &["`bare` holds no model", "2 as hoped"]);
    assert_eq!(folder.temper(&["check", "bare", "--format=json"]).json()["diagnostics"][0]["code"], "no-code");
}

#[test]
fn standard_input_is_a_file_in_the_current_folder() {
    let folder = Folder::with(&[("bees.als", BEES)]);
    let report = folder.temper_reading(&["check", "-", "--format=json"], "open bees run { some feeds }").json();
    assert_eq!((&report["file"], verdicts(&report)), (&json!("<stdin>"), "sat".to_owned()));
    folder.temper_reading(&["check", "-"], "run { oops }").assert(2, &["<stdin>:1:7"]);
    folder.temper_reading(&["check", "-"], "Text.\n\n```alloy\nrun {}\n```\n").assert(0, &[]);
    folder.temper_reading(&["check", "-", "--dot", "out/"], "run {}").assert(0, &["stdin-0-run_1.dot"]);
    folder.temper(&["check", "-", "-"]).assert(2, &["only once"]);
    folder.temper(&["check", "-", "--watch"]).assert(2, &["cannot be watched"]);
}

#[test]
fn a_scope_replaces_that_of_every_command() {
    check(BEES, &["--scope", "4"]).assert(1, &["✓ run swarm", "✗ check few", "scope: 4 Bee"]);
    assert_eq!(verdicts(&check(BEES, &["--scope", "for exactly 1 Bee", "--format=json"]).json()), "unsat unsat");
    check(BEES, &["--scope", "2 Wasp"]).assert(2, &["--scope:1:3", "`Wasp`"]);
    let mixed = "sig A {} run { some A } run { eventually some A }";
    let report = check(mixed, &["--scope", "2 but 4 steps", "--format=json"]).json();
    assert_eq!([0, 1].map(|index| report["commands"][index]["scopes"]["steps"]["max"].as_u64()), [None, Some(4)]);
}

#[test]
fn a_formula_runs_in_place_of_the_commands() {
    let run = |flags: &[&str]| verdicts(&check(BEES, &[flags, &["--format=json"]].concat()).json());
    assert_eq!(run(&["--run", "#Bee = 4"]), "unsat");
    assert_eq!(run(&["--run", "#Bee = 4", "--scope", "4"]), "sat");
    assert_eq!(run(&["--run", "fed", "--check", "few", "--check", "no feeds"]), "sat unsat sat");
    check(BEES, &["--run", "some Bee and no Bee"]).assert(1, &["no instance", "some Bee"]);
    check(BEES, &["--run", "some b: Bee | fed[b]", "--xml", "i.xml", "--html", "p.html"]).assert(0, &["1 command"]);
    check(BEES, &["--run", "Bee"]).assert(2, &["needs a formula"]);
    check(BEES, &["--run", "some Bea"]).assert(2, &["did you mean `Bee`?"]);
    let recursive = "sig N { n: lone N } pred ends[x: N] { no x.n or ends[x.n] }";
    check(recursive, &["--run", "some x: N | some x.n and ends[x]", "--unroll", "3"]).assert(0, &["instance found"]);
}

#[test]
fn a_list_runs_nothing() {
    let run = check(BEES, &["--list"]);
    assert_eq!(run.stdout, "  0  line 4     run swarm for 2 expect 1\n  1  line 5     check few for 3\n");
    let few = json!({"index": 1, "kind": "check", "label": "few", "line": 5, "expect": null, "scope": "for 9"});
    assert_eq!(check(BEES, &["--list", "-c", "f*", "--scope", "9", "--format=json"]).json()["commands"], json!([few]));
    check("run { some none }", &["--list"]).assert(0, &[]);
    check("run { oops }", &["--list"]).assert(2, &["oops"]);
}

/// For each case, its name and what is in it.
fn junit(files: &[(&str, &str)], flags: &[&str], status: i32) -> Vec<String> {
    let folder = Folder::with(files);
    folder.temper(&[&["check", ".", "--junit", "out/j.xml"], flags].concat()).assert(status, &[]);
    let text = folder.read("out/j.xml");
    let document = roxmltree::Document::parse(&text).unwrap_or_else(|error| panic!("{error}: {text}"));
    let describe = |case: roxmltree::Node| {
        let fault = case.children().find(|it| it.has_tag_name("failure") || it.has_tag_name("error"));
        let fault = fault.map(|it| format!("{} {}", it.tag_name().name(), it.attribute("type").unwrap()));
        format!("{}: {}", case.attribute("name").unwrap(), fault.as_deref().unwrap_or("pass"))
    };
    document.descendants().filter(|it| it.has_tag_name("testcase")).map(describe).collect()
}

#[test]
fn junit_passes_only_what_is_as_hoped() {
    let hard = "one sig A { a, b, c: Int } check { mul[mul[A.a, A.b], A.c] = mul[A.a, mul[A.b, A.c]] } for 24 Int";
    assert_eq!(junit(&[("a.als", hard)], &["--timeout", "0.1"], 3), ["check check$1: error unknown"]);
    let files = [
        ("a.als", "sig A {} p: run {} p: check { no A } q: run {} for 99 Int p: run { some none }"),
        ("b.als", "run { oops } -- \x1b[2J\x01 \u{ffff} ]]> <&"),
    ];
    let cases = [
        "run p: pass",
        "check p: failure sat",
        "run q: error bad-scope",
        "run p (2): failure unsat",
        "errors: error unknown-name",
    ];
    assert_eq!(junit(&files, &["--format=json"], 2), cases);
    assert_eq!(junit(&[], &[], 2), ["errors: error no-code"]);

    let warned = [("a.als", "sig A {} r: run { some x, y: A | some x }")];
    assert_eq!(junit(&warned, &[], 0), ["run r: pass"]);
    assert_eq!(junit(&warned, &["--deny-warnings"], 1), ["run r: pass", "warnings: failure unused-variable"]);
    assert_eq!(junit(&warned, &["-c", "s"], 2), ["errors: error no-such-command"]);
    check(BEES, &["--junit", "m.als"]).assert(2, &["overwritten"]);
    check(BEES, &["--junit", "o.xml", "--xml", "o.xml"]).assert(2, &["both be written"]);
}

#[test]
fn each_shell_gets_a_script_with_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        temper(&["completions", shell]).assert(0, &["junit", "gradescope"]);
    }
    let script = temper(&["completions", "bash"]).stdout;
    assert_eq!(temper(&["completions", "bash", "--format=json"]).json()["script"], script);
    temper(&["completions", "csh"]).assert(2, &["possible values"]);
}
