//! Errors as the text changes, their fixes, and formatting.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::editor::Editor;
use crate::common::each;

#[test]
fn an_error_comes_and_goes_with_the_text() {
    let mut editor = Editor::on("sig Lamp {}\r\nfact { /* 💡 */ some ‸Lamb }");
    let found = editor.diagnostics("m.als");
    assert_eq!(each(&found, "message"), ["`Lamb` is not declared\nhint: did you mean `Lamp`?"]);
    assert_eq!(found[0]["range"]["start"], editor.cursor()["position"]);
    let change = json!({ "range": found[0]["range"], "text": "Lamp" });
    let document = json!({ "uri": editor.uri("m.als"), "version": 2 });
    editor.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    assert_eq!(editor.diagnostics("m.als"), json!([]));
}

#[test]
fn a_file_is_checked_again_when_its_module_changes_in_the_editor_or_on_the_disk() {
    let mut editor = Editor::with(&[("m.als", "\nopen parts\nrun { some Bolt }"), ("parts.als", "sig Nut {}")]);
    assert_eq!(each(&editor.diagnostics("m.als"), "code"), ["unknown-name"]);
    editor.open("parts.als");
    editor.change("parts.als", "sig Bolt {}");
    assert_eq!(editor.diagnostics("m.als"), json!([]));

    editor.change("parts.als", "sig Bolt { fits: Nut }");
    assert_eq!(each(&editor.diagnostics("parts.als"), "code"), ["unknown-name"]);
    let pointer = editor.diagnostics("m.als");
    assert_eq!(each(&pointer, "message"), ["line 1 of parts.als has an error: `Nut` is not declared"]);
    assert_eq!(pointer[0]["range"]["start"], json!({ "line": 1, "character": 5 }));

    editor.notify("textDocument/didClose", editor.document("parts.als"));
    assert_eq!(editor.diagnostics("parts.als"), json!([]));
    assert_eq!(each(&editor.diagnostics("m.als"), "code"), ["unknown-name"]);
    std::fs::write(editor.folder.path("parts.als"), "sig Bolt {}").unwrap();
    assert_eq!(editor.diagnostics("m.als"), json!([]));
}

#[test]
fn markdown_with_no_model_is_left_alone() {
    assert_eq!(Editor::with(&[("README.md", "# Notes")]).diagnostics("README.md"), json!([]));
}

#[test]
fn a_fix_leaves_no_error() {
    let mut editor = Editor::on("");
    for (text, fixed) in [
        ("sig Door {} fact { some this/door }", "sig Door {} fact { some this/Door }"),
        ("sig Door {} sig B in Doro {}", "sig Door {} sig B in Door {}"),
        ("pred shut {} run shot", "pred shut {} run shut"),
        ("open util/bolean", "open util/boolean"),
        ("module m\r\nsig A { on: Bool }", "module m\r\nopen util/boolean\r\nsig A { on: Bool }"),
        ("sig A, B {} pred p[b: B] { b = last }", "open util/ordering[B]\nsig A, B {} pred p[b: B] { b = last }"),
        ("sig A {} fact { some A.^next }", "open util/ordering[A]\nsig A {} fact { some A.^next }"),
        ("sig A {} fact { lt[A, A] }", "open util/ordering[A]\nsig A {} fact { lt[A, A] }"),
        ("fact { pos((1)) }", "fact { pos[(1)] }"),
        ("fact { lt (1, 2) }", "fact { lt[1, 2] }"),
        ("fact { 1 == 2 }", "fact { 1 = 2 }"),
        ("fact { no none; }", "fact { no none }"),
        ("fact { none∈univ }", "fact { none in univ }"),
        ("sig A { f: A g: A }", "sig A { f: A, g: A }"),
        ("sig A sig B {}", "sig A {} sig B {}"),
        ("signature A {}", "sig A {}"),
        ("fact { all i in Int | i = 0 }", "fact { all i: Int | i = 0 }"),
        ("fact { all i: Int i = 0 }", "fact { all i: Int | i = 0 }"),
        ("fact { no (Int }", "fact { no (Int) }"),
    ] {
        editor.change("m.als", text);
        let mut params = editor.document("m.als");
        params["range"] = editor.diagnostics("m.als")[0]["range"].clone();
        params["context"] = json!({ "diagnostics": [], "only": ["quickfix"] });
        let actions = editor.ask("textDocument/codeAction", params);
        assert_eq!(actions.as_array().unwrap().len(), 1, "{text}");
        assert_eq!(editor.edited("m.als", &actions[0]["edit"]["changes"][editor.uri("m.als")]), fixed);
        editor.change("m.als", fixed);
        assert!(editor.diagnostics("m.als").as_array().unwrap().iter().all(|it| it["severity"] != 1), "{fixed}");
    }
}

#[test]
fn formatting_keeps_line_ends_and_leaves_a_broken_file_alone() {
    let mut editor = Editor::on("/*🍵*/sig A{\r\nf:A}  \r\n");
    let mut params = editor.document("m.als");
    params["options"] = json!({ "tabSize": 8, "insertSpaces": false });
    let edits = editor.ask("textDocument/formatting", params.clone());
    assert_eq!(editor.edited("m.als", &edits), "/*🍵*/sig A {\r\n  f: A }\r\n");
    editor.change("m.als", "sig A{");
    assert_eq!(editor.ask("textDocument/formatting", params), Value::Null);
}
