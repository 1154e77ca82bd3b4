//! `temper grade` on what is no predicate: a submission's tests, assertions and named facts.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::common::{Folder, Run, each};

const SIGS: &str = "sig Room { door: set Room }\n";
const RULES: &str = "fact twoWay { door = ~door }
fact noLoops { no iden & door }
private pred hiddenHelper[hiddenParam: Room] { Room in hiddenParam.*door }
pred connected { all hiddenVar: Room | hiddenHelper[hiddenVar] }
assert hiddenClaim { all hiddenVar: Room | hiddenVar.door in door.hiddenVar }
run {} for 3
";
/// One for each faulty model of [`course`].
const CATCHERS: [&str; 3] = [
    "check { door = ~door }\n",
    "run { some r: Room | r in r.door } expect 0\n",
    "pred apart { #Room = 2 and no door } run { apart and not connected }\n",
];

fn course(submission: &str) -> Folder {
    let right = format!("{SIGS}{RULES}");
    Folder::with(&[
        ("ref.als", &right),
        ("faulty/secretOneWay.als", &right.replace("{ door = ~door }", "{}")),
        ("faulty/secretLoop.als", &right.replace("no iden & door", "lone iden & door")),
        ("faulty/secretAny.als", &right.replace("Room in hiddenParam.*door", "some hiddenParam.*door")),
        ("s.als", submission),
    ])
}

fn grade(submission: &str, flags: &[&str]) -> Run {
    course(submission).temper(&[&["grade", "-r", "ref.als", "s.als"], flags].concat())
}

fn result(submission: &str, flags: &[&str]) -> Value {
    grade(submission, &[flags, &["--format", "json"]].concat()).json()["results"][0].clone()
}

#[track_caller]
fn assert_caught(submission: &str, grade: &str, caught: usize) {
    let result = result(submission, &["--faulty", "faulty"]);
    let expected = [&json!(grade), &json!(caught), &json!(3)];
    assert_eq!([&result["result"], &result["caught"], &result["faulty"]], expected, "{submission}\n{result:#}");
}

#[test]
fn tests_are_scored_by_the_faulty_models_that_they_catch() {
    assert_caught("run {}", "too-loose", 0);
    for test in CATCHERS {
        assert_caught(test, "too-loose", 1);
    }
    assert_caught(&CATCHERS.concat(), "correct", 3);
    assert_caught("assert both { door = ~door and no door & iden } check both run connected", "too-loose", 2);
}

#[test]
fn tests_that_fail_on_the_right_model_catch_nothing() {
    let tests = CATCHERS.concat();
    assert_caught(&format!("{tests}run {{ some none }}"), "too-strict", 0);
    let run = grade(&format!("{tests}check {{ no door }}"), &["--faulty", "faulty"]);
    run.assert(0, &["fails on the right model: it expects no counterexample", "s.als:4", "Room$1"]);
}

#[test]
fn a_submission_cannot_change_the_models() {
    // With its own facts, its first test would pass everywhere, and its second would pass on the right model.
    assert_caught(&format!("{SIGS}fact {{ door = ~door }}\n{}", CATCHERS[0]), "too-loose", 1);
    assert_caught("fact { no door } check { no door }", "too-strict", 0);
    assert_caught(&format!("pred connected {{ broken }}\n{}", CATCHERS[2]), "too-loose", 1);
    assert_caught("pred connected { no Room } check { connected implies no Room }", "too-strict", 0);
    grade("pred connected {} run connected", &["--faulty", "faulty"])
        .assert(0, &["do not use this file's `connected`"]);
}

#[test]
fn tests_that_cannot_run_are_invalid() {
    for submission in [
        "",
        "pred p { some Room }",
        "check hiddenClaim",
        "run { some r: Room | hiddenHelper[r] }",
        "sig Key {} run { some Key }",
        "assert a { no window } check a",
        "pred p { no window } run p",
        "run {} run { some",
        "run {} for 3 but 40 Int",
    ] {
        assert_caught(submission, "invalid", 0);
    }
    assert_caught(&format!("pred unused {{ no window }}\n{}", CATCHERS[0]), "too-loose", 1);
}

#[test]
fn a_limit_is_no_catch() {
    let huge = "run { #{ a, b: Int | a < b } > 0 } for 1 but 20 Int expect 0";
    assert_caught(&format!("{}{huge}", CATCHERS.concat()), "unknown", 0);
    assert_eq!(grade(huge, &["--faulty", "faulty"]).status, 3);
}

#[test]
fn feedback_quotes_neither_the_reference_nor_a_faulty_model() {
    for submission in
        [CATCHERS[0], "check { connected }", "run { hiddenHelpe }", "check hiddenClai", "run connected[Room]"]
    {
        for format in ["text", "json"] {
            let output = grade(submission, &["--faulty", "faulty", "--format", format]).stdout;
            for secret in ["secret", "hiddenHelper", "hiddenVar", "hiddenParam", "hiddenClaim", "ref.als"] {
                assert!(!output.contains(secret), "{secret} is in:\n{output}");
            }
        }
    }
}

#[test]
fn a_share_of_the_points_reaches_the_gradebook() {
    let folder = course(&format!("pred connected {{ Room->Room in *door }}\n{}", CATCHERS[0]));
    let flags = ["--faulty", "faulty", "--pred", "connected", "--points", "6", "--csv", "book.csv"];
    let run = folder.temper(&[&["grade", "-r", "ref.als", "s.als"], &flags[..]].concat());
    run.assert(0, &["✓ connected", "✗ tests: they catch 1 of 3 faulty models"]);
    assert_eq!(folder.read("book.csv"), "file,connected,tests,score\r\ns.als,correct,too-loose,4\r\n");
}

#[test]
fn the_tests_that_mutate_offers_catch_every_mutant() {
    let reference = format!("{SIGS}fact {{ no iden & door }}\nrun {{}} for 2");
    let folder = Folder::with(&[("ref.als", &reference), ("weak.als", "run {} for 2")]);
    folder.temper(&["mutate", "ref.als", "--tests", "strong.als"]).assert(1, &[]);
    let run = folder.temper(&["grade", "-r", "ref.als", "--tests", "strong.als", "weak.als", "--format", "json"]);
    let results: Vec<Value> = run.json_lines().iter().map(|report| report["results"][0].clone()).collect();
    assert_eq!(each(&json!(results), "result"), ["correct", "too-loose"]);
}

#[test]
fn a_faulty_model_that_cannot_be_caught_is_refused() {
    let folder = course("run {}");
    let refuse = |text: String, phrase| {
        std::fs::write(folder.path("odd.als"), text).unwrap();
        folder.temper(&["grade", "-r", "ref.als", "--faulty", "odd.als", "s.als"]).assert(2, &["odd.als", phrase]);
    };
    refuse(format!("{SIGS}{}", RULES.replace("door = ~door", "door in ~door")), "means the same as the reference");
    refuse(format!("sig Key {{}} {SIGS}{RULES}"), "does not declare what the reference does");
    refuse("sig Room {".to_owned(), "error");
}

#[test]
fn a_named_fact_is_graded_in_the_place_of_the_references() {
    for (body, expected) in
        [("~door in door", "correct"), ("", "too-loose"), ("no door", "too-strict"), ("one door", "both")]
    {
        let report = grade(&format!("fact twoWay {{ {body} }}"), &["-p", "twoWay", "--format", "json"]).json();
        assert_eq!((&report["results"][0]["result"], &report["diagnostics"]), (&json!(expected), &json!([])), "{body}");
    }
    let wrapped = "pred twoWay { door = ~door } fact twoWay { twoWay } fact other { no door }";
    assert_eq!(result(wrapped, &["-p", "twoWay"])["result"], "correct");
    grade("pred twoWay { door = ~door }", &["-p", "twoWay"]).assert(0, &["invalid", "declare it as `fact twoWay`"]);
    assert_eq!(result("fact twoWay { no window }", &["-p", "twoWay"])["result"], "invalid");
}

#[test]
fn an_assertion_that_the_facts_imply_is_not_matched_by_any_true_one() {
    for (body, expected) in [("door = ~door", "correct"), ("", "too-loose"), ("no iden & door", "both")] {
        assert_eq!(
            result(&format!("assert mine {{ {body} }}"), &["-p", "mine=hiddenClaim"])["result"],
            expected,
            "{body}"
        );
    }
}

#[test]
fn an_assertion_that_can_fail_is_compared_under_the_facts() {
    let reference = format!("{SIGS}{RULES}assert busy {{ all r: Room | some r.door }} check busy for 2");
    let folder = Folder::with(&[("ref.als", &reference), ("s.als", "assert busy { Room in Room.door }")]);
    folder.temper(&["grade", "-r", "ref.als", "-p", "busy", "s.als"]).assert(0, &["✓ busy", "scope: 2 Room"]);
}

#[test]
fn without_asking_only_predicates_are_graded() {
    let report = grade(&format!("{SIGS}{RULES}"), &["--format", "json"]).json();
    assert_eq!(each(&report["results"], "pred"), ["connected"]);
    assert!(report["results"][0].get("caught").is_none());
}
