//! Cores go through the step and its events to the lines that clash, and their near misses show something.

use pretty_assertions::assert_eq;
use serde_json::Value;

use super::{answer, last};
use crate::common::{check, each};

/// The barrier rises only for a car that is in, and no car gets in until it has risen.
const CAR_PARK: &str = "sig Car {}
var sig Queued, Parked in Car {}
one sig Barrier {}
var sig Up in Barrier {}
let same[x] { x = (x)' }
pred arrive[c: Car] { c not in Queued + Parked and Queued' = Queued + c and same[Parked] and same[Up] }
pred lift { some Parked and some Up' and same[Queued] and same[Parked] }
pred park[c: Car] { c in Queued and some Up and Parked' = Parked + c and Queued' = Queued - c and no Up' }
pred wait { same[Queued] and same[Parked] and same[Up] }
fact { no Queued and no Parked and no Up }
fact { always (wait or lift or some c: Car | arrive[c] or park[c]) }
";

/// The members that are lines of this event.
fn lines_of<'a>(report: &'a Value, event: &str) -> Vec<&'a str> {
    let members = report["core"].as_array().unwrap().iter();
    members.filter(|member| member["event"] == event).map(|member| member["text"].as_str().unwrap()).collect()
}

#[test]
fn a_core_names_the_lines_of_each_event() {
    let model = format!("{CAR_PARK}run {{ eventually some Parked }} for 2 but 5 steps");
    let report = answer(&model);
    assert_eq!(report["core_minimal"], true);
    assert_eq!(lines_of(&report, "lift"), ["some Parked"]);
    assert_eq!(lines_of(&report, "park"), ["some Up"]);
    assert_eq!(lines_of(&report, "wait"), ["same[Parked]", "same[Up]"]);
    check(&model, &[]).assert(1, &["from the event `lift`:", "`arrive`, `wait`", "(lines 6, 9)"]);
}

#[test]
fn a_near_miss_reaches_the_goal_by_passing_over_a_guard() {
    let report = answer(&format!("{CAR_PARK}run {{ eventually some Parked }} for 2 but 5 steps"));
    let miss = &report["near_miss"];
    assert_eq!((&report["core"][0]["event"], &miss["meets_all"]), (&"lift".into(), &true.into()));
    assert_eq!(each(&miss["why"], "text")[1..], ["lift", "some Parked"]);
    assert_eq!(last(&miss["instance"]["states"])["sigs"]["Parked"][0], "Car$0");
}

#[test]
fn a_core_reaches_into_the_events_of_ordered_states() {
    let model = "open util/ordering[Day]
        sig Book {}
        sig Day { lent: set Book }
        pred lend[d, e: Day, b: Book] { b not in d.lent and e.lent = d.lent + b and e.lent = d.lent }
        pred rest[d, e: Day] { e.lent = d.lent }
        fact { no first.lent and all d: Day - last | rest[d, d.next] or some b: Book | lend[d, d.next, b] }
        run { some last.lent }";
    assert_eq!(lines_of(&answer(model), "lend"), ["e.lent = d.lent"]);
}

#[test]
fn an_event_that_contradicts_itself_has_a_core_of_its_own_lines() {
    let model = "var sig On {}
        pred start { no On and some On' and On' = On }
        fact { always (start or On' = On) }
        run { eventually start }";
    assert_eq!(each(&answer(model)["core"], "text"), ["no On", "some On'", "On' = On"]);
}

#[test]
fn a_near_miss_has_atoms_and_changes_where_it_can() {
    let report = answer("sig Cat, Dog {}\nfact { no Cat }\nrun { some Cat }");
    assert_eq!(report["near_miss"]["instance"]["states"][0]["sigs"]["Dog"][0], "Dog$0");

    let report = answer("sig A {}\nvar sig B in A {}\nfact { always lone B }\nrun { eventually #B = 2 }");
    let states = report["near_miss"]["instance"]["states"].as_array().unwrap();
    assert_ne!(states[0], states[1]);
}
