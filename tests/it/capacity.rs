//! The limits on answering a command: each is named, and the next command still runs.

use pretty_assertions::assert_eq;

use crate::common::{check, each};

/// The command on line 2 must end with this verdict, and a diagnostic that says so much.
#[track_caller]
fn stops(declarations: &str, command: &str, verdict: &str, phrase: &str) {
    let text = format!("{declarations}\n{command}\nrun {{}} for 1");
    let report = check(&text, &["--format", "json", "--verdict-only"]).json();
    assert_eq!(each(&report["commands"], "verdict"), [verdict, "sat"], "{report}");
    let diagnostics = &report["commands"][0]["diagnostics"];
    assert!(each(diagnostics, "message").concat().contains(phrase), "{diagnostics}");
    assert!(diagnostics[0]["line"].as_u64().is_some_and(|line| line <= 2), "{diagnostics}");
}

#[test]
fn atoms() {
    stops("sig A {}", "run {} for 200000", "unknown", "100000 atoms");
}

#[test]
fn tuples() {
    stops("sig A { r: set A }", "run { some r } for 5000", "unknown", "4000000 tuples");
    stops("sig A { r: A -> A -> A -> A -> A }", "run { some r } for 30", "unknown", "4000000 tuples");
}

#[test]
fn tuples_of_an_instance() {
    let lasting = "run {} for 1 but exactly 4000 Seat, 3000..3000 steps";
    stops("sig Seat {} var lone sig Bell {}", lasting, "unknown", "10000000 tuples");
    let fields: Vec<String> = (0..150).map(|number| format!("view{number} = Seat -> Seat")).collect();
    let declarations = format!("sig Seat {{}} one sig Hall {{ {} }}", fields.join(", "));
    stops(&declarations, "run {} for exactly 300 Seat", "unknown", "10000000 tuples");
}

#[test]
fn gates() {
    stops("sig A { r: set A }", "run { r.r.r.r = r } for 300", "unknown", "000 gates");
}

#[test]
fn integers_as_atoms() {
    stops("sig A { r: set Int }", "run { some r } for 3 but 30 Int", "unknown", "16 Int");
}

#[test]
fn bitwidth() {
    stops("sig A {}", "run {} for 3 but 40 Int", "error", "at most 32 bits");
}

#[test]
fn steps() {
    stops("var sig A {}", "run { always some A } for 3 but 20000..20000 steps", "unknown", "10000 steps");
}

#[test]
fn sequences() {
    stops("sig A { s: seq A }", "run {} for 3 but 20 Int, 500000 seq", "unknown", "limit of 100000");
}

#[test]
fn quantifiers_over_relations() {
    stops("sig A {}", "check { all x: A -> A | some y: A -> A | x = ~y } for 6", "error", "2^10");
}

#[test]
fn recursion() {
    stops("sig A {} pred p[a: A] { p[a] }", "run p", "error", "calls itself");
}

#[test]
fn memory() {
    let text = "sig Town { roads: set Town }\nrun { roads.roads.roads = roads } for 100\nrun { some roads } for 2";
    let report = check(text, &["--memory", "0.08", "--format", "json", "--verdict-only"]).json();
    assert_eq!(each(&report["commands"], "verdict"), ["unknown", "sat"], "{report}");
    assert_eq!(each(&report["commands"][0]["diagnostics"], "message"), ["the memory limit of 0.08 GB was passed"]);
    check(text, &["--memory", "0"]).assert(2, &["expected a positive number"]);
}
