//! Renaming, and the causes for which it is refused.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::editor::Editor;

fn to(editor: &Editor, name: &str) -> Value {
    let mut params = editor.cursor();
    params["newName"] = json!(name);
    params
}

/// The text of each file afterwards.
fn renamed(editor: &mut Editor, name: &str) -> Vec<String> {
    let changes = editor.ask("textDocument/rename", to(editor, name))["changes"].clone();
    editor.texts.keys().map(|file| editor.edited(file, changes.get(editor.uri(file)).unwrap_or(&json!([])))).collect()
}

#[test]
fn a_name_changes_in_every_file_that_means_it() {
    let mut editor = Editor::with(&[
        ("a.als", "open b\nsig Van { load: Int }\nrun { some Ship.‸load + Van.load } -- load"),
        ("b.als", "sig Ship { load: Int } { some @load }\nlet heavy = Ship.load > 3"),
        ("c.md", "The load.\r\n\r\n```alloy\r\nopen b\r\nfact { /*🚢*/ no load }\r\n```\r\n"),
        ("d.als", "open b"),
    ]);
    editor.open("d.als");
    editor.change("d.als", "open b\nfact { one load }");
    let expected = [
        "open b\nsig Van { load: Int }\nrun { some Ship.cargo + Van.load } -- load",
        "sig Ship { cargo: Int } { some @cargo }\nlet heavy = Ship.cargo > 3",
        "The load.\r\n\r\n```alloy\r\nopen b\r\nfact { /*🚢*/ no cargo }\r\n```\r\n",
        "open b\nfact { one cargo }",
    ];
    assert_eq!(renamed(&mut editor, "cargo"), expected);
}

#[test]
fn a_name_may_be_shared_where_nothing_is_confused() {
    for (text, name, expected) in [
        (
            "sig A { ‸f: A } sig B { g: B } fact { some A.f + B.g }",
            "g",
            "sig A { g: A } sig B { g: B } fact { some A.g + B.g }",
        ),
        (
            "open util/ordering[A] as ‸o sig A {} run { some o/first }",
            "ord",
            "open util/ordering[A] as ord sig A {} run { some ord/first }",
        ),
        ("enum ‸E { X } fact { some E and oops. }", "Kind", "enum Kind { X } fact { some Kind and oops. }"),
    ] {
        assert_eq!(renamed(&mut Editor::on(text), name), [expected]);
    }
}

#[test]
fn a_refusal_names_its_cause() {
    for (text, name, cause) in [
        ("sig ‸A {}", "always", "`always` is a keyword"),
        ("sig ‸A {}", "two words", "is not a name"),
        ("sig ‸A {}", "A'", "is not a name"),
        ("sig ‸A {}", "", "is not a name"),
        ("‸sig A {}", "B", "`sig` is a keyword"),
        ("fact { ‸plus[1, 2] = 3 }", "add2", "library module `util/integer`"),
        ("open util/‸boolean", "truth", "named after its file"),
        ("sig ‸A {}\nsig B {}", "B", "the signature on line 2 of m.als is already called `B`"),
        ("pred ‸p {} pred q {}", "q", "already called `q`"),
        ("sig A { f: A } sig B extends A { ‸g: A }", "f", "both cannot have a field `f`"),
        ("sig A {} fact { all ‸x: A |\nsome y: A | x = y }", "y", "would then mean the variable on line 2"),
        ("sig A { f: A } fact { all ‸x: A | some x and some f }", "f", "would then mean the variable"),
        ("open util/ordering[A] sig A { ‸f: A } fact { some A.f }", "next", "ambiguous"),
        ("sig A { ‸f: A } sig B { f: B } let m[x] = some x.f fact { m[A] m[B] }", "g", "can mean several things"),
        ("sig ‸A {} fact { some A$ }", "B", "`A$` is not declared"),
        ("sig ‸A {}\n} some A", "B", "an error hides what `A` on line 2"),
    ] {
        let mut editor = Editor::on(text);
        let refusal = editor.refusal("textDocument/rename", to(&editor, name));
        assert!(refusal.contains(cause), "{text}: {refusal}");
    }
}

#[test]
fn a_clash_in_a_file_that_opens_this_one_is_refused() {
    let user = "open m\nfact { all cup: Mug | some cup & all_mugs }";
    let mut editor = Editor::with(&[("m.als", "sig Mug {} fun ‸all_mugs: set Mug { Mug }"), ("user.als", user)]);
    assert!(editor.refusal("textDocument/rename", to(&editor, "cup")).contains("line 2 of user.als"));
    let word = editor.ask("textDocument/prepareRename", editor.cursor());
    assert_eq!([&word["start"]["character"], &word["end"]["character"]], [15, 23]);
}
