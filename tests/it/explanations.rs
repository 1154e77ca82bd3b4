//! Cores, near misses, small counterexamples, and why a counterexample is one.

mod events;
mod temporal_cores;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::common::{Folder, check, each};

fn answer(model: &str) -> Value {
    check(model, &["--format", "json"]).json()["commands"][0].take()
}

fn last(list: &Value) -> &Value {
    list.as_array().and_then(|items| items.last()).unwrap_or_else(|| panic!("no items: {list}"))
}

const SHELF: &str = "sig Box { weight: Int, on: lone Box }
fact { all b: Box | b.weight > 0 and (some b.on implies { b.weight < b.on.weight  b.on != b }) }
fact { lone on }
pred heavyOnTop[b: Box] { b.weight > b.on.weight  some b.on }
run heavyOnTop";

#[test]
fn a_core_is_split_to_conjuncts_with_the_goal_first() {
    let report = answer(SHELF);
    assert_eq!(
        each(&report["core"], "text"),
        ["b.weight > b.on.weight", "some b.on", "b: Box", "b.weight < b.on.weight"]
    );
    assert_eq!(each(&report["core"], "role"), ["goal", "goal", "goal", "fact"]);
    assert_eq!(report["core_minimal"], true);
    check(SHELF, &[]).assert(1, &["│                 ^^^^^^    ^^^^^^^^^^^^^^^^^^^^^^  ^^^^^^^^^\n"]);
}

#[test]
fn a_near_miss_breaks_only_the_top_suspect_and_shows_its_values() {
    let miss = &answer(SHELF)["near_miss"];
    assert_eq!(miss["meets_all"], true);
    let step = last(&miss["why"]);
    assert_eq!((&step["text"], &step["holds"]), (&json!("b.weight > b.on.weight"), &json!(false)));
    assert_eq!([0, 1].map(|at| &step["values"][at]["value"]), [&json!([[1]]), &json!([[2]])]);
}

#[test]
fn with_two_clashes_a_near_miss_meets_only_the_rest_of_the_core() {
    let report = answer("sig A, B {}\nfact { no A and no B }\nrun { some A and some B }");
    assert_eq!(report["core"].as_array().unwrap().len(), 2);
    assert_eq!(report["near_miss"]["meets_all"], false);
}

#[test]
fn a_near_miss_is_explained_under_a_relation_that_the_solver_chose() {
    let report = answer("sig A {}\nrun { some r: A -> A | r = ~r and some r - ~r } for 6");
    assert_eq!(last(&report["near_miss"]["why"])["text"], report["core"][0]["text"]);
}

#[test]
fn the_library_is_folded_away() {
    let model = "open util/natural\nrun { Zero = One }";
    check(model, &[]).assert(1, &["from the command:", "from the library: 1 constraint of util/natural"]);
}

#[test]
fn a_scope_is_given_with_a_size_that_would_do() {
    let cases = [
        ("sig A {}\nrun { #A = 3 } for 2", "`for 3`"),
        ("sig A {}\nrun { #A > 6 } for 2 A", "`7 A`"),
        ("sig A, B {}\nrun { (#A > 2 and #B > 2) or #A < 0 } for 2 A, 2 B", "`for 3 A, 3 B`"),
        ("run { some i: Int | i > 7 }", "`5 Int`"),
        ("var sig A {}\nrun { no A and after some A } for 1 steps", "`2 steps`"),
    ];
    for (model, scope) in cases {
        assert_eq!(answer(model)["given"][0]["remark"], format!("the contradiction goes away with {scope}"), "{model}");
    }
    check(cases[3].0, &[]).assert(1, &["1 │ 4 Int, by default"]);
}

#[test]
fn only_the_declarations_that_a_core_rests_on_are_given() {
    let report = answer("sig A { f: one A, g: one A }\none sig B {}\nrun { some a: A | no a.g }");
    assert_eq!(each(&report["given"], "text"), ["g: one A"]);
}

#[test]
fn the_path_through_a_claim_has_its_bindings_and_ends_in_values() {
    let model = "sig Staff { pay: Int, boss: lone Staff }
        fact { all s: Staff | s.pay > 2 and s.boss != s }
        pred fair[s: Staff] { s.pay > 0 and s.pay <= s.boss.pay }
        check { all s: Staff | some s.boss implies fair[s] } for 6 but 8 Int";
    let report = answer(model);
    let why = &report["why"];
    assert_eq!(each(why, "text")[1..], ["some s.boss", "fair[s]", "s.pay <= s.boss.pay"]);
    assert_eq!(each(&why[0]["bindings"], "text"), ["s"]);
    assert_eq!([0, 1].map(|at| &why[3]["values"][at]["value"]), [&json!([[4]]), &json!([[3]])]);
    assert_eq!(report["instance"]["states"][0]["sigs"]["Staff"].as_array().unwrap().len(), 2);
    assert_eq!(report["instance"]["states"][0]["fields"]["Staff.boss"].as_array().unwrap().len(), 1);
}

#[test]
fn the_path_through_a_temporal_claim_names_the_state() {
    let model =
        "one sig C { var n: Int }\nfact { C.n = 0 and always C.n' = rem[plus[C.n, 1], 4] }\ncheck { always C.n < 2 }";
    check(model, &[]).assert(1, &["false in state 2: C.n is 2"]);
}

#[test]
fn the_path_through_an_until_ends_in_the_state_that_decides_it() {
    let counter = "one sig C { var n: Int }\nfact { C.n = 0 and always C.n' = rem[plus[C.n, 1], 4] }";
    let cases = [
        ("C.n < 2 until C.n = 3", vec![("C.n < 2", 2), ("C.n = 3", 2)]),
        ("C.n < 4 until C.n = 5", vec![("C.n = 5", 3)]),
        ("C.n = 3 releases C.n != 1", vec![("C.n != 1", 1)]),
        ("not (C.n < 3 until C.n = 2)", vec![("C.n = 2", 2)]),
        ("after after (C.n > 1 since C.n = 0)", vec![("C.n > 1", 1), ("C.n = 0", 1)]),
    ];
    for (claim, ends) in cases {
        let report = answer(&format!("{counter}\ncheck {{ {claim} }}"));
        let inner = report["why"].as_array().unwrap().iter().filter(|step| step["depth"] == 1);
        let inner = inner.map(|step| (step["text"].as_str().unwrap(), step["state"].as_i64().unwrap()));
        assert_eq!(Vec::from_iter(inner), ends, "{claim}");
    }
}

#[test]
fn a_lone_that_fails_shows_two_bindings() {
    let run = check("sig A { f: set A }\ncheck { lone a: A | a in a.f }", &[]);
    run.assert(1, &["true for a = A$0", "true for a = A$1"]);
}

#[test]
fn every_alternative_is_followed_and_other_files_are_named() {
    let files = [
        ("m.als", "open sizes\ncheck { all i: Int | i < 0 or small[i] }"),
        ("sizes.als", "module sizes\npred small[n: Int] { n < 3 }"),
    ];
    Folder::with(&files).temper(&["check", "m.als"]).assert(1, &["  i < 0 ", "sizes.als:2 │   n < 3 "]);
}

#[test]
fn an_instance_of_a_run_has_small_integers() {
    let report = answer("one sig A { n: Int }\nrun { A.n > 20 or A.n < -50 } for 12 Int");
    assert_eq!(report["instance"]["states"][0]["fields"]["A.n"][0][1], 21);
}

#[test]
#[cfg_attr(not(cadical), ignore = "the docs quote the instances that CaDiCaL finds")]
fn the_page_quotes_what_its_examples_print() {
    crate::audits::confirm_page(
        &std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/explanations.md")).unwrap(),
    );
}
