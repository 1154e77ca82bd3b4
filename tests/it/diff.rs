//! `temper diff`.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::common::{Folder, Run, each};

const FIRM: &str = "open util/ordering[Rank] as ranks
sig Rank {}
enum Badge { Red, Green }
abstract sig Person { boss: lone Person, rank: Rank, badges: set Badge }
sig Staff, Guest extends Person {}
fact { no p: Person | p in p.^boss }
pred top[p: Person] { no p.boss }
fun under[p: Person]: set Person { boss.p }
assert headed { some Person implies some p: Person | top[p] }
check headed for 4
run { some Staff }";

fn diff(old: &str, new: &str, flags: &[&str]) -> Run {
    Folder::with(&[("old.als", old), ("new.als", new)]).temper(&[&["diff", "old.als", "new.als"], flags].concat())
}

/// The report on the firm with a text replaced, after checking the exit status against its verdict.
fn edited(from: &str, to: &str) -> Value {
    assert!(FIRM.contains(from), "{from}");
    let run = diff(FIRM, &FIRM.replace(from, to), &["--format", "json"]);
    run.assert(i32::from(run.json()["verdict"] == "different"), &[]);
    run.json()
}

fn sides(report: &Value) -> [bool; 2] {
    ["only_old", "only_new"].map(|side| report[side].is_object())
}

#[test]
fn edits_that_keep_the_meaning_are_the_same() {
    let edits = [
        ("sig Rank", "// A comment.\nsig Rank"),
        ("no p: Person | p in p.^boss", "no iden & ^boss"),
        ("{ no p.boss }", "{ p not in boss.Person }"),
        ("Staff, Guest", "Guest, Staff"),
        (" as ranks", ""),
        ("rank: Rank, badges: set Badge }", "rank: set Rank, badges: set Badge } { one rank }"),
        ("fact { no p: Person | p in p.^boss }", "fact { tree }\npred tree { all q: Person | q not in q.^boss }"),
    ];
    for (from, to) in edits {
        assert_eq!(edited(from, to)["verdict"], "same", "{to}");
    }
}

#[test]
fn what_was_left_alone_is_not_solved() {
    let model = "sig A { f: set A }\nfact { some r: A -> A | r.r = f }\nfun far[a: A]: set A { far[a.f] }";
    diff(model, &model.replace("r: A -> A | r.r", "s: A -> A | s.s"), &[]).assert(0, &["mean the same"]);
}

#[test]
fn a_renaming_is_recognised() {
    let report = diff(FIRM, &FIRM.replace("Person", "Human").replace("boss", "chief"), &["--format", "json"]).json();
    assert_eq!(report["verdict"], "same");
    assert_eq!(report["renamed"], json!([["Person", "Human"], ["boss", "chief"]]));
}

#[test]
fn each_kind_of_constraint_shows_on_the_side_that_admits_more() {
    let (looser, stricter, both) = ([false, true], [true, false], [true, true]);
    let edits = [
        ("p.^boss", "p.boss", looser),
        ("p.^boss", "p.^boss + Guest", stricter),
        ("p in p.^boss", "p in Guest", both),
        ("boss: lone", "boss: set", looser),
        ("boss: lone Person", "boss: lone Staff", stricter),
        ("boss: lone", "boss: disj lone", stricter),
        ("boss: lone", "var boss: lone", looser),
        ("abstract sig", "sig", looser),
        ("sig Staff", "lone sig Staff", stricter),
        ("Guest extends", "Guest in", looser),
        ("Person {}", "Person {} { some badges }", stricter),
        ("Red, Green", "Green, Red", both),
        ("set Badge", "set Badge, pals: set Person", looser),
        ("set Badge", "set Badge, age: Int", both),
    ];
    for (from, to, wanted) in edits {
        assert_eq!(sides(&edited(from, to)), wanted, "{to}");
        let back = diff(&FIRM.replace(from, to), FIRM, &["--format", "json"]).json();
        assert_eq!(sides(&back), [wanted[1], wanted[0]], "undoing {to}");
    }
}

#[test]
fn a_witness_is_small_and_points_at_the_line_that_rejects_it() {
    let witness = &edited("p.^boss", "p.boss")["only_new"];
    assert_eq!(witness["instance"]["states"][0]["sigs"]["Person"].as_array().unwrap().len(), 2);
    assert_eq!((&witness["why"][1]["file"], &witness["why"][1]["text"]), (&json!("old.als"), &json!("p in p.^boss")));
}

#[test]
fn what_only_one_version_declares_is_named() {
    let report = edited("set Badge", "set Badge, age: Int");
    assert_eq!(report["added"], json!(["field age"]));
    assert_eq!([&report["only_old"]["lacked"], &report["only_new"]["used"]], ["age", "age"]);
}

#[test]
fn paragraphs_are_compared_with_their_namesakes() {
    let report = edited("{ no p.boss }", "{ no p.boss and p in Staff }");
    assert_eq!(sides(&report), [false, false]);
    let paragraphs = &report["paragraphs"];
    assert_eq!(each(paragraphs, "name"), ["pred top", "assert headed"]);
    assert_eq!(
        [0, 1].map(|at| (sides(&paragraphs[at]), paragraphs[at]["edited"] == true)),
        [([true, false], true), ([true, false], false)]
    );
    assert_eq!(each(&paragraphs[0]["only_old"]["arguments"], "text"), ["p"]);
    assert_eq!(sides(&edited("{ boss.p }", "{ ^boss.p }")["paragraphs"][0]), [false, true]);
    assert_eq!(sides(&edited("some Staff", "one Staff")["paragraphs"][0]), [true, false]);
}

#[test]
fn temporal_models_are_compared_by_their_traces() {
    let model = "var sig On in Lamp {}\nsig Lamp {}\nfact { always On in On' }";
    diff(model, &model.replace("always On in On'", "not eventually some On - On'"), &[]).assert(0, &["mean the same"]);
    let run = diff(model, &model.replace("always ", ""), &[]);
    run.assert(1, &["the new version admits new instances", "false in state 1"]);
}

#[test]
fn forbidding_negative_cuts_drops_the_smallest_games() {
    let old = include_str!("../../specs/chomp.als");
    let new = format!("{old}\nfact {{ all m: Move | m.choicen >= 0 }}");
    let run = diff(old, &new, &[]);
    run.assert(1, &["the new version drops instances\n", "3 of 49 starts", "rows = 1, cols = 1\n", "m.choicen >= 0"]);
    let game = &diff(old, &new, &["--format", "json"]).json()["only_old"]["instance"];
    for field in ["Board.rows", "Board.cols"] {
        let tuples = game["states"][0]["fields"][field].as_array().unwrap();
        assert!(tuples.contains(&json!([game["orders"]["Board"][0], 1])), "{game}");
    }
}

#[test]
fn the_answer_is_for_the_scopes_that_it_states() {
    let new = FIRM.replace("p.^boss", "p.boss");
    diff(FIRM, &new, &["--scope", "1"]).assert(0, &["scope: for 1\n", "the same within these scopes"]);
    diff(FIRM, &new, &["--scope", "2 Person"]).assert(1, &["scope: for 3 but 2 Person\n"]);
}

#[test]
fn a_search_that_cannot_finish_is_no_pass() {
    let model = |fact: &str| format!("sig P {{ h: H }}\nsig H {{}}\nfact {{ {fact} }}\nrun {{}} for 40");
    let run = diff(&model("#P.h <= #P or #P < 0"), &model("some H or no P"), &["--timeout", "0.000001"]);
    run.assert(3, &["unknown, no answer was reached", "warning[timeout]"]);
}

#[test]
fn bad_input_is_an_error() {
    diff(FIRM, "sig A { f: B }", &[]).assert(2, &["new.als:1:12"]);
    diff(FIRM, FIRM, &["--scope", "3 Nobody"]).assert(2, &["Nobody"]);
    diff(FIRM, FIRM, &["--scope", "40 Int"]).assert(2, &["at most 32 bits"]);
    Folder::with(&[("a.als", FIRM)]).temper(&["diff", "a.als", "b.als"]).assert(2, &["cannot read `b.als`"]);
}

fn report(old: &str, new: &str, flags: &[&str]) -> Value {
    diff(old, new, &[flags, &["--format", "json"]].concat()).json()
}

#[test]
fn a_head_is_part_of_the_meaning() {
    let (looser, stricter, same) = ([false, true], [true, false], [false, false]);
    let edits = [
        ("pred p[k: Key] { some k.door }", "pred p[k: set Key] { some k.door }", looser),
        ("pred p[k: Key] {}", "pred p[k: door.Door] {}", stricter),
        ("pred p[j, k: Key] { j.door = k.door }", "pred p[disj j, k: Key] { j.door = k.door }", stricter),
        ("pred p[k: Key] { some k.door }", "pred p[k: door.Door] { k in door.Door }", same),
        ("fun f[k: Key]: set Door { k.door }", "fun f[k: Key]: one Door { k.door }", stricter),
        ("fun f[k: Key]: set Door { k.door }", "fun f[k: Key]: lone Door { k.door }", same),
        ("fun f[k: Key]: set Door { k.door }", "fun f[k: lone Key]: set Door { k.door }", looser),
    ];
    for (old, new, wanted) in edits {
        let [old, new] = [old, new].map(|text| format!("sig Door {{}} sig Key {{ door: lone Door }} {text}"));
        let paragraph = &report(&old, &new, &[])["paragraphs"][0];
        assert_eq!((sides(paragraph), &paragraph["edited"]), (wanted, &json!(true)), "{new}");
    }
}

#[test]
fn an_order_in_a_compared_formula_does_not_fill_the_scope() {
    let model = |more: &str| {
        let line = "pred/totalOrder[Guest, Queue.head, Queue.behind]";
        format!("sig Guest {{}} one sig Queue {{ head: Guest, behind: Guest -> Guest }} pred lined {{ {line} {more} }}")
    };
    assert_eq!(sides(&report(&model(""), &model("#Guest > 2"), &[])["paragraphs"][0]), [true, false]);
}

const KETTLE: &str = "lone sig Water {}
var sig Hot in Water {}
fact { no Hot }
pred cool { some Hot and no Hot' }
pred boils { eventually some Hot }";

#[test]
fn an_event_is_compared_in_every_state_and_a_property_from_the_first() {
    let event = KETTLE.replace("some Hot and no Hot'", "some none");
    let paragraph = &report(KETTLE, &event, &[])["paragraphs"][0];
    assert_eq!((&paragraph["compared"], &paragraph["only_old"]["state"]), (&json!("every-state"), &json!(1)));
    diff(KETTLE, &event, &[]).assert(1, &["(compared in every state)", "In state 1 of this trace only the old"]);
    diff(KETTLE, &event, &["--in", "first-state"]).assert(0, &["(compared from the first state)"]);

    let property = KETTLE.replace("eventually", "after eventually");
    diff(KETTLE, &property, &[]).assert(0, &["(compared from the first state)"]);
    diff(KETTLE, &property, &["--in", "every-state"]).assert(1, &["(compared in every state)"]);
    let used_later = |model: &str| format!("{model}\npred keepsBoiling {{ always boils }}");
    diff(&used_later(KETTLE), &used_later(&property), &[]).assert(1, &["pred boils: the new version fails"]);
}

#[test]
fn an_atom_that_changes_its_signature_is_a_difference() {
    let model = |link: &str| format!("var sig Pupil {{}} var sig Prefect {link} Pupil {{}}");
    assert_eq!(sides(&report(&model("extends"), &model("in"), &[])), [false, true]);
}

#[test]
fn a_scope_that_changes_a_verdict_is_noted() {
    let model = |scope: u32| format!("sig Leg {{}} run table {{ #Leg = 4 }} for {scope}");
    diff(&model(4), &model(3), &[]).assert(0, &["note[scope-changed]", "from `for 4` to `for 3`", "now has none"]);
    assert_eq!(report(&model(4), &model(5), &[])["notes"], json!([]));
}

#[test]
fn a_scope_that_grows_is_searched_at_its_last_size() {
    let model = |fact: &str| format!("sig Leg {{}} fact {{ {fact} }} run {{}} for 2..5 Leg");
    assert_eq!(sides(&report(&model(""), &model("#Leg < 5"), &[])), [true, false]);
}

#[test]
fn a_named_command_is_compared_by_what_it_runs() {
    let model = |target: &str| format!("sig A {{}} pred few {{ lone A }} pred many {{ #A > 1 }} demo: run {target}");
    diff(&model("few"), &model("many"), &[]).assert(1, &["run demo"]);
}

#[test]
fn with_no_instance_to_compare_on_nothing_is_the_same() {
    let model = |body: &str| format!("sig A {{}} fact {{ #A > 3 }} pred p {{ {body} }}");
    diff(&model("some A"), &model("no A"), &[]).assert(3, &["inconsistent-facts"]);
    let model = |body: &str| format!(r#"fact {{ String = "a" }} pred p {{ {body} }}"#);
    diff(&model("some String"), &model(r#"no "b""#), &[]).assert(3, &["foreign-string"]);
}
