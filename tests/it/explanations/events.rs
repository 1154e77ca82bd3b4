//! Traces name their events, whichever way the model writes time.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::answer;
use crate::common::{Folder, check};

/// In each model a lamp is lit and then put out.
const WITH_VAR: &str = "one sig Lamp {}
var sig Lit in Lamp {}
pred light[l: Lamp] { l not in Lit and Lit' = Lit + l }
pred douse[l: Lamp] { l in Lit and Lit' = Lit - l }
fact { no Lit and always (some l: Lamp | light[l] or douse[l]) }
run {}";

const WITH_STATES: &str = "open util/ordering[State]
one sig Lamp {}
sig State { lit: set Lamp }
pred light[s, t: State, l: Lamp] { l not in s.lit and t.lit = s.lit + l }
pred douse[s, t: State, l: Lamp] { l in s.lit and t.lit = s.lit - l }
fact { no first.lit and all s: State - last | some l: Lamp | light[s, s.next, l] or douse[s, s.next, l] }
run {} for 3";

const WITH_COLUMN: &str = "open util/ordering[Time]
sig Time {}
one sig Lamp {}
one sig Hall { lit: Lamp -> Time }
pred light[t, u: Time, l: Lamp] { l not in Hall.lit.t and Hall.lit.u = Hall.lit.t + l }
pred douse[t, u: Time, l: Lamp] { l in Hall.lit.t and Hall.lit.u = Hall.lit.t - l }
fact { no lit.first and all t: Time - last | some l: Lamp | light[t, t.next, l] or douse[t, t.next, l] }
run {} for 3";

const WITH_MOVES: &str = "open util/ordering[State]
one sig Lamp {}
sig State { lit: set Lamp }
abstract sig Act { pre, post: State, lamp: Lamp }
sig light extends Act {} { lamp not in pre.lit and post.lit = pre.lit + lamp }
sig douse extends Act {} { lamp in pre.lit and post.lit = pre.lit - lamp }
fact { no first.lit and all s: State - last | some a: Act | a.pre = s and a.post = s.next }
run {} for 3";

/// Each step as its two states and its events.
fn steps(instance: &Value) -> Vec<Value> {
    let step = |step: &Value| json!([step["from"], step["to"], crate::common::each(&step["events"], "text")]);
    instance["transitions"].as_array().into_iter().flatten().map(step).collect()
}

#[test]
fn each_way_of_writing_time_names_its_events_in_text_json_and_dot() {
    for (model, last) in [(WITH_VAR, 0), (WITH_STATES, 2), (WITH_COLUMN, 2), (WITH_MOVES, 2)] {
        let instance = &answer(model)["instance"];
        assert_eq!(steps(instance), [json!([0, 1, ["light[Lamp]"]]), json!([1, last, ["douse[Lamp]"]])], "{model}");
        let event = &instance["transitions"][0]["events"][0];
        assert_eq!((&event["name"], &event["arguments"]), (&json!("light"), &json!([[["Lamp$0"]]])));

        let folder = Folder::with(&[("m.als", model)]);
        let lines = ["state 0 → 1: `light[Lamp]`", &format!("state 1 → {last}: `douse[Lamp]`")];
        folder.temper(&["check", "m.als", "--dot", "m.dot"]).assert(0, &lines);
        let dot = folder.read("m.dot");
        assert!(dot.contains("`light[Lamp]`") && dot.contains("`douse[Lamp]`"), "{dot}");
    }
}

#[test]
fn a_step_that_no_event_explains_says_so() {
    let model = "var sig A, B {}
        pred dropA { no A' and B' = B }
        pred dropB { no B' and A' = A }
        fact { always { some A implies dropA  some B implies dropB } }
        run { no A + B and after some A }";
    check(model, &[]).assert(0, &["state 0 → 1: no event explains this step", "state 1 → 0: `dropA`"]);
}

#[test]
fn all_the_events_that_fit_a_step_are_named() {
    let model = "one sig C { var n: Int }
        pred add[k: Int] { C.n' = plus[C.n, k] }
        pred wait { n' = n }
        fact { always (wait or some k: 0 + 1 | add[k]) }
        run { always n' = n }";
    check(model, &[]).assert(0, &["state 0 → 0: `wait` or `add[0]`"]);
}

#[test]
fn an_argument_may_be_a_set() {
    let model = "enum Pin { P, Q }
        var sig Down in Pin {}
        pred hit[pins: set Pin] { some pins and no pins & Down and Down' = Down + pins }
        pred reset { no Down' }
        fact { no Down and always (reset or some pins: set Pin | hit[pins]) }
        run { after Down = Pin }";
    assert_eq!(steps(&answer(model)["instance"])[0], json!([0, 1, ["hit[{P, Q}]"]]));
}

#[test]
fn a_step_with_no_name_is_not_quoted() {
    let model = "one sig C { var n: Int }\nfact { always C.n' = minus[1, C.n] }\nrun {}";
    assert_eq!(answer(model)["instance"]["transitions"], Value::Null);
}
