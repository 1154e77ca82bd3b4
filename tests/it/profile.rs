//! `temper audit`: the profile of a model, its warnings and its exit status.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::common::{Folder, Run, each};

fn audit(model: &str, flags: &[&str]) -> Run {
    Folder::with(&[("m.als", model)]).temper(&[&["audit", "m.als"], flags].concat())
}

fn profile(model: &str) -> Value {
    audit(model, &["--format", "json"]).json()["profile"].take()
}

/// Each finding of a list as one sentence.
fn said(findings: &Value) -> Vec<String> {
    let sentence = |(subject, message)| format!("{subject}: {message}");
    each(findings, "subject").into_iter().zip(each(findings, "message")).map(sentence).collect()
}

#[test]
fn what_the_declarations_say_is_not_repeated() {
    let model = "enum Size { Small, Large }\nsome sig Cup { size: Size, marks: set 1 + 2 }\nrun {}";
    let profile = profile(model);
    assert_eq!([&profile["forced"], &profile["allowed"], &profile["undecided"]], [&json!([]); 3]);
    assert_eq!(profile["sizes"], json!([{"subject": "Cup", "least": 1, "most": 3}]));
    audit(model, &[]).assert(0, &["atoms: 1 to 3 Cup", "Nothing was found", "no warnings"]);
}

#[test]
fn quantifiers_in_the_wrong_order_show_as_one_atom_that_has_all() {
    let model = |fact: &str| format!("sig Bed {{}}\nsig Nurse {{ tends: set Bed }}\nfact {{ {fact} }}\nrun {{}}");
    let covered = "Nurse.tends: each Bed belongs to at least one Nurse";
    assert_eq!(said(&profile(&model("all b: Bed | some n: Nurse | b in n.tends"))["forced"]), [covered]);
    assert_eq!(
        said(&profile(&model("some n: Nurse | all b: Bed | b in n.tends"))["forced"]),
        ["Nurse: always has at least 1 atom", covered, "Nurse.tends: there is always one Nurse that has every Bed"]
    );
}

#[test]
fn sizes_and_shapes_are_told() {
    let profile = profile("sig Twin { other: Twin }\nfact { other = ~other and no other & iden }\nrun {} for 5");
    let forced = [
        "Twin: can only have 0, 2 or 4 atoms",
        "Twin.other: each Twin belongs to exactly one Twin",
        "Twin.other: links no Twin to itself",
        "Twin.other: is symmetric: every link goes both ways",
    ];
    assert_eq!(said(&profile["forced"]), forced);
}

#[test]
fn the_range_of_a_number_is_exact() {
    let profile =
        profile("one sig Oven { heat: Int }\nfact { Oven.heat > -41 and Oven.heat < 251 }\nrun {} for 12 Int");
    assert_eq!(said(&profile["forced"]), ["Oven.heat: is never below -40 or above 250"]);
    assert_eq!(said(&profile["allowed"]), ["Oven.heat: can be negative: it goes from -40 to 250"]);
}

#[test]
fn a_tuple_that_never_occurs_is_found_in_each_way_of_writing_time() {
    let kinds = "enum Seat { Front, Back }\nenum Rider { Adult, Child }";
    let with_var = "one sig Bus { var sits: Seat -> lone Rider }
        pred board[s: Seat, r: Rider] { s->r != Front->Child and Bus.sits' = Bus.sits + s->r }
        fact { no sits and always (sits' = sits or some s: Seat, r: Rider | board[s, r]) }
        run {} for 4 steps";
    let with_states = "sig Bus { sits: Seat -> lone Rider }
        pred board[b, c: Bus, s: Seat, r: Rider] { s->r != Front->Child and c.sits = b.sits + s->r }
        fact { no first.sits and all b: Bus - last | some s: Seat, r: Rider | board[b, b.next, s, r] }
        run {} for 3 Bus";
    let with_column = "sig Time {}
        one sig Bus { sits: Seat -> Rider -> Time }
        pred board[t, u: Time, s: Seat, r: Rider] { s->r != Front->Child and Bus.sits.u = Bus.sits.t + s->r }
        fact { no sits.first and all t: Time - last | some s: Seat, r: Rider | board[t, t.next, s, r] }
        run {} for 3 Time";
    let opens = ["", "open util/ordering[Bus]", "open util/ordering[Time]"];
    for (open, rest) in opens.into_iter().zip([with_var, with_states, with_column]) {
        let profile = profile(&format!("{open}\n{kinds}\n{rest}"));
        let forced =
            ["Bus.sits: never holds `Front->Child`", "Bus.sits: never loses anything from one state to the next"];
        assert_eq!(said(&profile["forced"]), forced, "{rest}");
        assert_eq!(said(&profile["allowed"]), ["board: can happen without changing `sits`"], "{rest}");
    }
}

#[test]
fn a_step_that_is_a_premise_is_taken_as_a_fact_and_named() {
    let model = "sig Seal {}
        var sig Broken in Seal {}
        pred snap[s: Seal] { s not in Broken and Broken' = Broken + s }
        pred stay { Broken' = Broken }
        pred traces { no Broken and always (stay or some s: Seal | snap[s]) }
        run traces for 2 but 3 steps";
    let profile = profile(model);
    assert_eq!(profile["assumed"]["line"], 5);
    assert_eq!(said(&profile["forced"]), ["Broken: never loses anything from one state to the next"]);
}

#[test]
fn what_is_not_decided_is_not_claimed() {
    let model = "sig A {}\nfact { some A }\nrun {} for 5 but 2 Int";
    let profile = profile(model);
    assert_eq!((&profile["forced"], &profile["sizes"], &profile["complete"]), (&json!([]), &json!([]), &json!(false)));
    assert_eq!(each(&profile["undecided"], "topic"), ["size"]);
    audit(model, &[]).assert(3, &["Not decided"]);
    audit(model, &["--scope", "5"]).assert(0, &["always has at least 1 atom"]);

    let late = audit("sig A { f: set A }\nfact { some f }\nrun {}", &["--timeout", "0.000001", "--format", "json"]);
    late.assert(3, &[]);
    assert_eq!(
        (&late.json()["profile"]["has_instance"], &late.json()["profile"]["forced"]),
        (&Value::Null, &json!([]))
    );
}

#[test]
fn warnings_come_once_and_set_the_exit_status() {
    let model = "sig Kid { age: Int }\npred older { some a, b: Kid | a.age = b.age + 1 }\nrun older\nrun older for 2";
    let run = audit(model, &["--format", "json"]);
    run.assert(1, &[]);
    assert_eq!(each(&run.json()["diagnostics"], "code"), ["int-set-operator"]);
    audit(model, &["--allow", "int-set-operator"]).assert(0, &["no warnings"]);
}

#[test]
fn facts_with_no_instance_have_no_profile() {
    let run = audit("sig A {}\nfact { some A and no A }\nrun {}", &[]);
    run.assert(1, &["The facts have no instance within this scope"]);
    assert!(!run.stdout.contains("In every instance"), "{}", run.stdout);
}

#[test]
fn bad_input_is_an_error() {
    audit("sig A { f: B }", &[]).assert(2, &[]);
    audit("sig A {}", &["--scope", "3 B"]).assert(2, &[]);
    audit("var sig A {}", &["--scope", "3 but 1.. steps", "--format", "json"])
        .assert(2, &["needs a bound on the steps"]);
    let rejected = audit("sig A { f: B }", &["--format", "json"]).json();
    assert_eq!((each(&rejected["diagnostics"], "code"), &rejected["profile"]), (vec!["unknown-name"], &Value::Null));
}

#[test]
#[cfg_attr(not(cadical), ignore = "the docs quote the instances that CaDiCaL finds")]
fn the_page_quotes_what_its_examples_print() {
    crate::audits::confirm_page(
        &std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/profile.md")).unwrap(),
    );
}
