//! What is offered at the cursor.

use itertools::Itertools;
use pretty_assertions::assert_eq;

use super::editor::Editor;
use crate::common::each;

const FARM: &str = "
    sig Animal { pen: Pen, mother: lone Animal }  sig Hen extends Animal { eggs: Int }  sig Pen { gate: lone Pen }
    pred hungry[a: Animal] {}  fun size[p: Pen]: Int { #pen.p }  assert Fenced {}\n";

fn offered(text: &str) -> Vec<String> {
    let mut editor = Editor::on(text);
    each(&editor.ask("textDocument/completion", editor.cursor()), "label").into_iter().map(str::to_owned).collect()
}

#[test]
fn after_a_dot_only_what_fits_the_type_is_offered() {
    for (text, expected) in [
        ("fact { all p: Pen | some p.‸ }", "gate size"),
        ("fact { all h: Hen | h.‸\nrun {}", "eggs mother pen hungry"),
        ("fact { all h: Hen | (h.mother.pen.ga‸", "gate size"),
        ("pred q[p: Pen] {\n  p.‸\n  some Hen\n}", "gate size q"),
        ("fact { let p = Hen.pen | p.no‸ }", "gate size"),
        ("fact { oops  all p: Pen | p in p.^‸ }", "gate"),
        ("fact { all p: Pen | some p.~‸ }", "gate pen"),
        ("fact { some gate.‸ }", "gate Pen"),
        ("sig Barn { near: set Barn } { some near.‸ }", "@near"),
        ("fact { all p: Pen | p.‸ }\nsig Late in Pen { roof: Int }", "gate roof size"),
    ] {
        assert_eq!(offered(&format!("{FARM}{text}")).join(" "), expected, "{text}");
    }
    assert!(offered(&format!("{FARM}fact {{ Hen.eggs.‸ }}")).contains(&"plus".to_owned()));
}

#[test]
fn elsewhere_the_place_decides() {
    for (text, present, absent) in [
        ("fact { (all gone: Pen | no gone) and all here: Pen | ‸ }", "here Pen hungry some", "gone Fenced sig"),
        ("let m[arg] = some ‸", "arg Pen", "Fenced"),
        ("sig Cow { home: lone ‸ }", "Pen Int", "hungry gate"),
        ("sig Cow extends ‸", "Animal", "pen some"),
        ("run ‸", "hungry size", "Fenced Pen plus"),
        ("check F‸", "Fenced", "hungry"),
        ("run {} for 3 but 2 ‸", "Pen Int steps", "gate"),
        ("‸", "sig pred run", "Pen always"),
    ] {
        let found = offered(&format!("{FARM}{text}"));
        assert!(present.split(' ').all(|label| found.iter().contains(&label.to_owned())), "{text}: {found:?}");
        assert!(!absent.split(' ').any(|label| found.iter().contains(&label.to_owned())), "{text}: {found:?}");
    }
}

#[test]
fn nothing_is_offered_in_prose_or_for_a_new_name() {
    for text in ["sig A {} -- A.‸", "fact { /* ‸ */ }", "fact { some \"a‸b\" }", "sig ‸", "sig A { f: A, ‸ }"]
    {
        assert_eq!(offered(text), [""; 0], "{text}");
    }
    let mut editor = Editor::with(&[("m.md", "```alloy\nsig A {}\n```\nThe end.‸")]);
    assert_eq!(editor.ask("textDocument/completion", editor.cursor()), serde_json::json!([]));
}

#[test]
fn a_qualifier_leads_into_its_module() {
    let found = offered("open util/ordering[A] as o sig A {} fact { some o/‸ }");
    assert!(found.contains(&"first".to_owned()) && !found.iter().any(|label| ["A", "Ord", "some"].contains(&&**label)));
    let mut editor = Editor::on("open util/bo‸");
    let items = editor.ask("textDocument/completion", editor.cursor());
    let item = items.as_array().unwrap().iter().find(|item| item["label"] == "util/boolean").unwrap();
    assert_eq!(editor.edited("m.als", &serde_json::json!([item["textEdit"]])), "open util/boolean");
}

#[test]
fn the_grammar_for_vs_code_has_each_keyword_that_is_offered() {
    let grammar = include_str!("../../../editors/vscode/syntaxes/alloy.json");
    let known = grammar.split(['(', '|', ')']).collect_vec();
    let mut editor = Editor::on("fact { ‸ }\n‸ run {} for 1 ‸");
    for place in editor.places('‸') {
        let items = editor.ask("textDocument/completion", editor.at(&place));
        let keywords = items.as_array().unwrap().iter().filter(|item| item["kind"] == 14).collect_vec();
        assert!(!keywords.is_empty());
        for keyword in keywords {
            assert!(known.contains(&keyword["label"].as_str().unwrap()), "{keyword}");
        }
    }
}
