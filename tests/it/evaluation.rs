//! `temper eval`, and through it the evaluator.

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::common::{Folder, Run};

pub const CHAIN: &str = "
    abstract sig Node { edge: set Node, weight: Int }
    one sig A, B, C extends Node {}
    fact { edge = A -> B + B -> C and weight = A -> 1 + B -> 2 + C -> 7 }
    fun twice[n: Int]: Int { plus[n, n] }
    pred endless { endless }
    small: run { some end: Node | no end.edge }
    wide: run {} for 32 Int
    never: run { no edge }";

/// The states hold 0, 1, 2, 1, 2, and so on.
pub const COUNTER: &str = "
    one sig C { var n: Int }
    fact { C.n = 0 and always C.n' = (C.n = 1 implies 2 else 1) }
    pred later[x: Int] { after x = 1 }
    run {}";

fn eval(text: &str, arguments: &[&str], input: &str) -> Run {
    Folder::with(&[("m.als", text)]).temper_reading(&[&["eval", "m.als"], arguments].concat(), input)
}

#[track_caller]
fn assert_values(text: &str, flags: &[&str], cases: &[(&str, &str)]) {
    let run = eval(text, flags, &cases.iter().map(|(expression, _)| format!("{expression}\n")).collect::<String>());
    let found: Vec<(&str, &str)> = cases.iter().map(|case| case.0).zip(run.stdout.lines()).collect();
    assert_eq!(found, cases, "{}", run.stderr);
}

#[test]
fn relations() {
    let cases = [
        ("A.^edge", "{B, C}"),
        ("C.*edge", "{C}"),
        ("~edge :> A", "{B->A}"),
        ("edge ++ A -> C", "{A->C, B->C}"),
        ("{ x, y: Node | y in x.edge.edge }", "{A->C}"),
        ("edge in Node lone -> lone Node", "true"),
        ("edge in Node -> one Node", "false"),
        ("one x, y: Node | x -> y in edge", "false"),
        ("all disj x, y: Node | x.weight != y.weight", "true"),
        ("some s: set Node | #s = 2 and no s.edge & s", "true"),
        ("A$0.edge + $small_end", "{B, C}"),
    ];
    assert_values(CHAIN, &[], &cases);
}

#[test]
fn integers_wrap_or_falsify() {
    let wrapping = [
        ("twice[7]", "-2"),
        ("sum x: Node | x.weight", "-6"),
        ("#Int", "0"),
        ("none = 0", "false"),
        ("Int - Int <= 0", "true"),
    ];
    assert_values(CHAIN, &[], &wrapping);
    let forbidden = [
        ("twice[7] < 0", "false"),
        ("not twice[7] < 0", "false"),
        ("twice[7] < 0 implies some none", "false"),
        ("twice[7] < 0 or some A", "true"),
        ("all i: Int | plus[i, 1] > i", "true"),
        ("all i: Node.weight | plus[i, 1] > i", "false"),
    ];
    assert_values(CHAIN, &["--no-overflow"], &forbidden);
    eval(CHAIN, &["plus[C.weight, 2]"], "").assert(0, &["-7\n", "`plus[C.weight, 2]` is 9, which wraps to -7"]);
}

#[test]
fn thirty_two_bit_integers_are_not_listed() {
    let cases = [
        ("7.next + C.weight.prev", "{6, 8}"),
        ("A.*edge & (univ - Int)", "{A, B, C}"),
        ("max[Int - nexts[5]]", "5"),
        ("#(nexts[0] & prevs[1000000])", "999999"),
        ("iden in *edge and weight in univ -> one Int", "false"),
        ("weight in Node lone -> one Int", "true"),
    ];
    assert_values(CHAIN, &["--command", "wide"], &cases);
    eval(CHAIN, &["-c", "wide", "Int"], "").assert(0, &["{-2147483648, ", "4294967296 tuples in all"]);
}

#[test]
fn what_cannot_be_decided_is_never_guessed() {
    eval(CHAIN, &["-c", "wide", "all i: Int | i >= i"], "").assert(3, &["too many values"]);
    eval(CHAIN, &["-c", "wide", "(all i: Int | i >= i) or some A"], "").assert(0, &["true"]);
    eval(CHAIN, &["endless"], "").assert(3, &["recursive"]);
}

#[test]
fn time_runs_over_the_unrolled_trace() {
    let cases = [
        ("C.n'''", "1"),
        ("always eventually C.n = 2", "true"),
        ("eventually (C.n = 1 and before C.n = 2)", "true"),
        ("eventually always not before before C.n = 0", "true"),
        ("always (C.n = 1 implies before C.n = 0)", "false"),
        ("C.n < 2 until C.n = 2", "true"),
        ("C.n = 0 releases C.n = 1", "false"),
        ("after always (C.n > 0 since C.n = 0)", "true"),
        ("before some C", "false"),
        ("let x = C.n | after x = 1", "true"),
        ("later[C.n]", "true"),
        ("some x: C.n | after x = 1", "false"),
    ];
    assert_values(COUNTER, &[], &cases);
    assert_values(COUNTER, &["--state", "3"], &[("C.n", "1"), ("before C.n = 2", "true")]);
}

#[test]
fn the_prompt_goes_on_after_a_mistake() {
    let run = eval(COUNTER, &[], "C.m\n\n:state 2\nC.n\n:state x\n:frob\n:show\n:quit\nC.n\n");
    run.assert(2, &["`m`", "`x` is not the number of a state", "`:frob` is not one of", "then back to state 1"]);
    assert!(run.stdout.starts_with("2\n") && run.stdout.ends_with("for ever\n"), "{}", run.stdout);
}

#[test]
fn json_gives_one_result_for_each_expression() {
    let run = eval(CHAIN, &["--format", "json", "#edge", "some edge", "A.edge", "nothing"], "");
    let results = &run.json()["results"];
    assert_eq!(json!([0, 1, 2, 3].map(|index| &results[index]["value"])), json!([2, true, [["B$0"]], null]));
    assert_eq!((run.status, &results[3]["diagnostics"][0]["severity"]), (2, &json!("error")));
}

#[test]
fn there_must_be_an_instance_and_a_state() {
    eval(CHAIN, &["-c", "never", "A"], "").assert(1, &["finds nothing to evaluate on"]);
    eval(CHAIN, &["--state", "1", "A"], "").assert(2, &["the instance is static"]);
}
