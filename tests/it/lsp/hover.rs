//! What is said of the name under the cursor.

use pretty_assertions::assert_eq;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::editor::Editor;

fn hover(text: &str) -> String {
    let mut editor = Editor::on(text);
    editor.ask("textDocument/hover", editor.cursor())["contents"]["value"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn it_has_the_declaration_the_type_and_the_comment() {
    for (text, declaration, rest) in [
        ("-- Far away.\n\n-- A town.\n// temper: allow deadlock\nsig ‸T {} {}", "sig T {}", "signature\n\nA town."),
        ("sig T {\n  a: T, -- One.\n  ‸b: set T -- Two.\n}", "b: set T", "field of type T -> T\n\nTwo."),
        ("sig T { ‸a: T } -- A town.", "a: T", "field of type T -> T"),
        ("sig ‸T { a: T } -- A town.", "sig T { a: T }", "signature\n\nA town."),
        ("/**\n * Is it\n * near?\n */\npred p[i: Int] {} run ‸p", "pred p[i: Int]", "predicate\n\nIs it  \nnear?"),
        ("sig T { a: T } fact { let r = a.a | some r‸ and }", "r: T -> T", "variable"),
        ("open util/ordering[T] sig T {} fact { some ‸last }", "fun last: one elem", "function, in util/ordering"),
    ] {
        assert_eq!(hover(text), format!("```alloy\n{declaration}\n```\n\n{rest}"));
    }
    assert_eq!(hover("sig T {} ‸ -- T"), "");
}

#[test]
fn the_text_of_a_model_is_never_markup() {
    let lines = ["<img src=x> [a](b) ![c](d) *e* `f` &amp; \\", "# g", "1. h", "===", "> i", "```"];
    let text = format!("/*\n{}\n*/\nsig ‸T {{ /*\n```\n<b> */ }}", lines.join("\n"));
    let markdown = hover(&text);
    let mut shown = String::new();
    for event in Parser::new(&markdown) {
        match event {
            Event::Text(text) => shown += &text,
            Event::HardBreak | Event::End(TagEnd::Paragraph) => shown += "\n",
            Event::Start(Tag::Paragraph | Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {}
            other => panic!("{other:?} in {markdown}"),
        }
    }
    assert_eq!(shown, format!("sig T {{ /*\n```\n<b> */ }}\nsignature\n{}\n", lines.join("\n")));
}
