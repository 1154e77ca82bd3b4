//! `--repeat` and `--count`: each instance once, and no claim that a count is exact unless it is.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::common::check;

/// There are 1, 2, 4 and 12 tournaments of 2, 3, 4 and 5 teams.
const TOURNAMENTS: &str = "sig Team { beats: set Team }
    run { no beats & ~beats and Team -> Team in iden + beats + ~beats } for exactly 5 Team";

fn first_command(text: &str, flags: &[&str]) -> Value {
    check(text, &[flags, &["--format", "json"]].concat()).json()["commands"][0].clone()
}

#[test]
fn zero_lists_every_instance_once() {
    check(TOURNAMENTS, &["--repeat", "0"]).assert(0, &["12 instances found", "with its atoms renamed", "instance 12"]);
    let command = first_command(TOURNAMENTS, &["--repeat", "0"]);
    assert_eq!(command["instances"].as_array().unwrap().len(), 12);
    assert_eq!(
        [&command["count"], &command["exhausted"], &command["distinct"]],
        [&json!(12), &json!(true), &json!(true)]
    );
}

#[test]
fn counting_shows_no_instances() {
    let run = check(TOURNAMENTS, &["--count"]);
    run.assert(0, &["12 instances found within this scope, and any other is one of these with its atoms renamed"]);
    assert!(!run.stdout.contains("Team$"), "{}", run.stdout);
    let command = first_command(TOURNAMENTS, &["--count"]);
    assert_eq!((&command["count"], command.get("instances")), (&json!(12), None));
    check(TOURNAMENTS, &["--count", "--repeat", "5"]).assert(0, &["at least 5 instances"]);
    let none = first_command("sig A {} run { some A and no A }", &["--count"]);
    assert_eq!([&none["count"], &none["exhausted"]], [&json!(0), &json!(true)]);
}

#[test]
fn another_choice_of_witnesses_is_no_other_instance() {
    let text = "sig Pupil {} one sig Monitor in Pupil {}
        run { some a: Pupil | some disj b, c: Pupil | a in Monitor or b + c != a } for 4";
    assert_eq!(first_command(text, &["--repeat", "20"])["count"], 3);
}

#[test]
fn strings_and_integers_are_never_renamed() {
    let text = r#"one sig Sign { text: String, size: Int } run { Sign.text in "go" + "stop" and Sign.size in 1 + 2 }"#;
    assert_eq!(first_command(text, &["--count"])["count"], 4);
}

#[test]
fn past_the_limit_on_atoms_the_count_is_a_bound() {
    let text = |seats: u32| format!("sig Seat {{}} lone sig Taken in Seat {{}} run {{}} for exactly {seats} Seat");
    check(&text(64), &["--count"]).assert(0, &["2 instances found within this scope, and any other is one of these"]);
    let run = check(&text(65), &["--count"]);
    run.assert(0, &["at most", "more than 64 atoms"]);
    assert!(!run.stdout.contains("any other is"), "{}", run.stdout);
    assert_eq!(first_command(&text(65), &["--count"])["distinct"], false);
}

#[test]
fn a_count_that_runs_out_of_time_is_no_answer() {
    let text = "sig Page { links: set Page } run {} for exactly 8 Page";
    check(text, &["--count", "--timeout", "1.5"]).assert(3, &["time limit"]);
}

#[test]
fn an_order_that_fills_a_scope_makes_it_exact() {
    let text = "sig Stop {} one sig Line { start: set Stop, then: Stop -> Stop }
        pred isRoute { pred/totalOrder[Stop, Line.start, Line.then] }
        filled: run isRoute for 4
        loose: run { isRoute or no Stop } for 4";
    check(text, &["-c", "filled"]).assert(0, &["scope: exactly 4 Stop"]);
    check(text, &["-c", "loose"]).assert(0, &["scope: 4 Stop"]);
    assert_eq!(first_command(text, &[])["scopes"]["sigs"]["Stop"], json!({"atoms": 4, "exact": true}));
}
