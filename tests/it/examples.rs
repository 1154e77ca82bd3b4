//! `check --test`: an instance that is kept as a test is that instance, and no other.

use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::common::Folder;

/// Exports the instance of the model's one command, and gives the test, and what `check` says of it and of the command.
fn kept(files: &[(&str, &str)], flags: &[&str]) -> (String, Value, Value) {
    let folder = Folder::with(files);
    let original = folder.temper(&["check", "m.als", "--test", "kept.txt", "--verdict-only", "--format", "json"]);
    original.assert(0, &[]);
    let test = folder.read("kept.txt");
    std::fs::write(folder.path("both.als"), format!("{}\n{test}", files[0].1)).unwrap();
    let run = folder.temper(&[&["check", "both.als", "-c", "1", "--verdict-only", "--format", "json"], flags].concat());
    assert_eq!(run.status, 0, "{test}\n{run:#?}");
    assert_eq!(run.json()["diagnostics"], serde_json::json!([]), "{test}");
    (test, original.json()["commands"][0].clone(), run.json()["commands"][0].clone())
}

#[track_caller]
fn assert_is_alone(model: &str) -> String {
    let (test, _, result) = kept(&[("m.als", model)], &["--count"]);
    assert_eq!((&result["count"], &result["expect"]), (&1.into(), &1.into()), "{test}");
    test
}

#[test]
fn a_test_has_one_instance() {
    let test = assert_is_alone(
        "sig Bird { chases: set Bird } sig Owl extends Bird {} sig Ringed in Bird {} one sig Nest { holds: lone Bird }
         run few { #Bird = 2 and one Owl and Ringed = Owl and chases = Owl -> (Bird - Owl) and no holds } for 4",
    );
    let expected = "\
// The model allows this instance of `run few`.
run few_instance {
  some Bird0: Bird - Owl, Owl0: Owl {
    Bird = ";
    assert!(test.starts_with(expected), "{test}");
    assert!(test.ends_with("    chases = Owl0->Bird0\n    no holds\n  }\n} for 4 expect 1\n"), "{test}");
}

#[test]
fn integers_strings_sequences_and_enums_are_pinned() {
    assert_is_alone(
        r#"enum Suit { Cups, Coins } sig Low in Int {}
           sig Card { suit: Suit, worth: Int, motto: String } one sig Hand { cards: seq Card }
           run { #Card = 2 and #Hand.cards = 4 and Low = -8 + 1 and Card.worth = -3 and Card.motto = "a\"b" + "c" }"#,
    );
    assert_is_alone("sig Tag { text: String } run { #Tag.text = 2 } for 2 but exactly 3 String");
}

#[test]
fn orders_are_pinned_whatever_they_are_called() {
    assert_is_alone(
        "open util/ordering[Day] open util/ordering[Floor] open util/natural
         sig Day { next: lone Floor, guests: Natural } sig Floor { lit: set Day }
         run { some lit and some Day <: next :> Floor } for 3",
    );
}

#[test]
fn names_that_clash_or_are_overloaded_keep_their_meaning() {
    assert_is_alone(
        "sig A { f: set B } sig B { f: set A } private sig A0 extends A { private A1: lone B }
         run { #A = 3 and one A0 and some A <: f and some B <: f and some A1 }",
    );
}

#[test]
fn the_test_has_the_scopes_of_the_last_stage() {
    let test = assert_is_alone("sig Cup {} run { some Cup } for exactly 1..4 Cup");
    assert!(test.ends_with("} for exactly 4 Cup expect 1\n"), "{test}");
    let test = assert_is_alone("sig Cup {} run { always some Cup } for 1 but 2 steps");
    assert!(test.ends_with("} for 1 expect 1\n"), "{test}");
}

#[test]
fn a_trace_is_pinned_with_its_loop_and_its_late_atoms() {
    let model = "var sig Guest { var age: Int } var sig Seated in Guest {}
        run { no Guest; one Guest and no Seated; always (some Seated and (#Guest = 2 iff after one Guest)) }
        for 2 but 3 Int, 5 steps";
    let (test, original, result) = kept(&[("m.als", model)], &["--count"]);
    assert_eq!(result["count"], 1, "{test}");
    let shape = |it: &Value| (it["instance"]["states"].as_array().unwrap().len(), it["instance"]["loop_to"].clone());
    assert_eq!(shape(&original), (4, 2.into()));
    assert_eq!(shape(&result), shape(&original));
}

#[test]
fn a_test_says_what_it_cannot_name() {
    let module = "module vault[T] private sig Code {} sig Vault { stores: set T, private code: Code }";
    let (test, ..) = kept(&[("m.als", "open vault[Gem] sig Gem {} run { some stores }"), ("vault.als", module)], &[]);
    assert!(test.contains("cannot name `Code` or `code`") && test.contains("stores = Vault"), "{test}");
}
