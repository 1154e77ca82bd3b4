//! Definitions, references and symbols.

use itertools::Itertools;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::editor::{Editor, Place};
use crate::common::each;

fn located(editor: &mut Editor, method: &str, place: &Place) -> Vec<Place> {
    let mut params = editor.at(place);
    params["context"] = json!({ "includeDeclaration": true });
    let locations = editor.ask(method, params);
    let place = |location: &Value| editor.place(location["uri"].as_str().unwrap(), &location["range"]);
    locations.as_array().unwrap().iter().map(place).sorted().collect()
}

/// Each marked use in the first file leads to its declaration, and has exactly the marked references.
#[track_caller]
fn assert_linked(files: &[(&str, &str)]) {
    let mut editor = Editor::with(files);
    for (declared, used) in ('❶'..='❿').zip('①'..='⑩') {
        let declaration = editor.places(declared);
        let all = [declaration.clone(), editor.places(used)].concat().into_iter().sorted().collect_vec();
        for place in all.iter().filter(|place| place.0 == files[0].0) {
            assert_eq!(located(&mut editor, "textDocument/definition", place), declaration, "{used} at {place:?}");
            assert_eq!(located(&mut editor, "textDocument/references", place), all, "{used} at {place:?}");
        }
    }
}

#[test]
fn every_kind_of_name_leads_to_its_declaration() {
    let text = "
        open util/ordering[①Pot] as ❷pots
        enum ❸Glaze { ❹Matt, Gloss }
        sig ❶Pot { ❺glaze: ③Glaze, lid: lone this/①Pot } { ⑤glaze = ④Matt implies no lid.@⑤glaze }
        sig Jug extends ①Pot {}
        fun ❻glazed[❼g: ③Glaze]: set ①Pot { ⑤glaze.⑦g }
        pred ①Pot.❽plain { this in ④Matt.⑥glazed }
        let ❾both[a] = a and ②pots/first.⑧plain
        assert ❿Sound { ⑨both[some ⑥glazed[Gloss]] }
        check ⑩Sound for 3 but 2 ①Pot
        run ⑧plain";
    assert_linked(&[("m.als", text)]);
}

#[test]
fn a_variable_hides_its_namesakes() {
    let text = "
        sig A { ❶x: set A }
        fact { all ❷x: A | some ②x.@①x and (let ❸x = ②x | some {❹x: ③x | no ④x}) }
        let unused[❺x] = ⑤x.@①x
        fact { some ①x }";
    assert_linked(&[("m.als", text)]);
}

#[test]
fn overloads_are_resolved_as_the_checker_does() {
    let text = "
        sig Cat { ❶owner: Person, ❸mate: Dog }  sig Dog { ❷owner: Person, ❹mate: Cat }  sig Person {}
        pred ❺fed[c: Cat] { some c.①owner }
        pred ❻fed[d: Dog] { some ②owner[d] }
        fact { Cat.③mate.④mate.⑤fed and ⑥fed[Cat.③mate] and some Dog <: ②owner and ①owner = Cat -> Person }";
    assert_linked(&[("m.als", text)]);
}

#[test]
fn names_are_followed_across_modules_and_into_files_that_are_not_open() {
    let main = "open lib/queue[①Job] as ❷q\nsig ❶Job {}\nfact { some ②q/③Queue.④head and ⑤idle }";
    let queue =
        "module lib/queue[Job]\nsig ❸Queue { ❹head: lone Job }\npred ❺idle { no ④head }\nrun ⑤idle for 2 ③Queue";
    let other = "open lib/queue[Int]\nrun { queue/⑤idle and some ③Queue }";
    let stranger = "open util/boolean\nsig Queue { head: Bool }";
    assert_linked(&[("m.als", main), ("lib/queue.als", queue), ("other.als", other), ("stranger.als", stranger)]);
    assert_linked(&[("m.als", "module m[❶item]\nopen util/graph[①item]\nsig Box { holds: set ①item }")]);
}

#[test]
fn errors_hide_no_name() {
    let text = "
        open nowhere
        open util/ordering[Nothing]
        sig ❶Tree extends Plnt { ❷parent: lone ①Tree  ❸age: Int, ❺broken: Oops }
        sig Bush { parent: Bush, size: }
        pred odd[t: Oops, ❻u: ①Tree] { some ⑥u.②parent.⑤broken }
        fact { all ❹t: ①Tree | ④t.②parent = nobody and (④t.③age > 0 or ④t.
        fun ❼roots: set ①Tree { ①Tree - ①Tree.②parent ) }
        run { some ⑦roots ∧ no ⑦roots } for";
    assert_linked(&[("m.als", text)]);
}

#[test]
fn columns_count_utf_16_with_any_line_end_and_a_byte_order_mark() {
    assert_linked(&[("m.als", "\u{feff}/* 🍵 é */ sig ❶Thé { 𝓍: ①Thé }\r\n\r\nfact { /* 🍵🍵 */ some ①Thé }\r\n")]);
}

#[test]
fn markdown_and_alloy_5_are_models_too() {
    let notes = "# A Key\n\n```alloy\nsig ❶Key {}\n```\n\nEach Key.\n\n> ```alloy\n> run { some ①Key }\n> ```\n";
    assert_linked(&[("my notes.md", notes)]);
    assert_linked(&[("m.als", "sig S { ❶after: S }\npred step[s, ❷s': S] { ②s' = s.①after }")]);
}

#[test]
fn a_name_of_the_library_leads_to_a_copy_and_a_path_to_its_file() {
    let mut editor =
        Editor::with(&[("m.als", "open ①b\nopen util/ordering[B]\nrun { some ‸last }"), ("b.als", "sig B {}")]);
    let found = editor.ask("textDocument/definition", editor.cursor());
    let uri: ls_types::Uri = serde_json::from_value(found[0]["uri"].clone()).unwrap();
    let text = std::fs::read_to_string(uri.to_file_path().unwrap()).unwrap();
    assert!(
        text.lines()
            .nth(found[0]["range"]["start"]["line"].as_u64().unwrap() as usize)
            .unwrap()
            .starts_with("fun last")
    );
    let path = editor.places('①').remove(0);
    assert_eq!(located(&mut editor, "textDocument/definition", &path), [("b.als".to_owned(), 0, 0)]);
}

#[test]
fn the_symbols_are_the_paragraphs_with_their_members() {
    let mut editor =
        Editor::on("sig A { f, g: A }\nenum E { X }\nfact {}\npred p[a: A] { a. }\nrun p\nquick: check {}");
    let symbols = editor.ask("textDocument/documentSymbol", editor.document("m.als"));
    assert_eq!(each(&symbols, "name"), ["A", "E", "fact", "p", "run p", "quick"]);
    assert_eq!(each(&symbols[0]["children"], "name"), ["f", "g"]);
    assert_eq!(each(&symbols[1]["children"], "name"), ["X"]);
}

#[test]
fn every_beginning_of_a_model_gets_answers() {
    let text = "module m[P] open util/ordering[A] as o enum E { X } sig A extends P { disj f, g: set A -> E } { some @f } \
                fun A.h[e: E]: A { let y = this | {z: y.^(f.e) | o/lt[z, y]} } let m[a] = a ; a \
                check { all a: A | m[#a.h[X] > -1] } for 2 but 1..3 steps";
    let mut editor = Editor::on("");
    for (end, _) in text.char_indices().filter(|(_, c)| !c.is_alphanumeric()) {
        for (shown, at) in [(&text[..=end], end + 1), (&text[end..], 3)] {
            editor.change("m.als", shown);
            let at = editor.at(&("m.als".to_owned(), 0, at as u64));
            assert!(editor.ask("textDocument/completion", at).is_array());
        }
    }
    assert!(!format!("{:?}", editor.heard).contains("internal-error"));
}
