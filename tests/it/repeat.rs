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
