//! The routes about lessons.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use super::Server;
use crate::common::each;

const SHELF: &str = "sig Book { cites: set Book }\n";

fn lesson(answer: &str) -> String {
    format!("# Books\n\n```alloy\nopen shelf\npred modest {{ {answer} }}\n```\n")
}

fn depth(node: &Value) -> usize {
    1 + node["children"].as_array().unwrap().iter().map(depth).max().unwrap_or(0)
}

#[test]
fn a_lesson_is_graded_under_the_saved_modules_and_learns_nothing_of_the_reference() {
    let reference = "module references/answer\nopen shelf\nfun secret: set Book { (iden & cites).Book }\npred modest { no secret }\n";
    let server = Server::start(&[("served/shelf.als", SHELF), ("served/references/1.als", reference)], &[]);
    let grade =
        |answer: &str, drafts| server.ok("grade", json!({ "path": "1.md", "text": lesson(answer), "drafts": drafts }));

    let right = grade("all b: Book | b not in b.cites", json!({}));
    assert_eq!(each(&right["answers"], "grade"), ["correct"]);

    // With this fact in force, the empty answer would be right.
    let wrong = grade("", json!({ "shelf.als": format!("{SHELF}fact {{ no cites }}") }));
    assert_eq!(each(&wrong["answers"], "grade"), ["too-loose"]);
    assert!(!wrong.to_string().contains("secret"), "{wrong}");
    let value = |expression: &str| {
        let asked = json!({ "result": wrong["id"], "instance": 0, "state": 0, "expression": expression });
        server.ok("evaluate", asked)["value"].take()
    };
    // The evaluator knows the student's `modest`, and not the reference's.
    assert_eq!(value("modest and some iden & cites"), "true\n");
    assert_eq!(value("secret"), Value::Null);

    assert_eq!(server.call("grade", json!({ "path": "2.md", "text": lesson("") })).0, 404);
}

#[test]
fn only_a_folder_with_a_lesson_is_a_course() {
    let model = "```alloy\nsig A {}\n```\n";
    let exercise = format!("## Exercise 1\n\n{model}");
    let files = [
        ("served/README.md", "# Not a course"),
        ("served/notes.md", model),
        ("served/diary/2031.md", model),
        ("served/asked/one.md", &exercise),
        ("served/numbered/README.md", "# Week one"),
        ("served/numbered/1.md", model),
    ];
    let server = Server::start(&files, &[]);
    let courses = server.ok("courses", json!({}));
    assert_eq!(each(&courses, "prefix"), ["asked/", "numbered/"]);
    assert_eq!(courses[1]["readme"]["title"], "Week one");
    assert_eq!(server.save("numbered/README.md", "# Mine", &Value::Null), 403);
}

#[test]
fn prose_that_is_nested_without_end_keeps_its_text() {
    let server = Server::start(&[], &[]);
    let prose = server.ok("prose", json!({ "text": format!("{}deep", "> ".repeat(20_000)) }));
    assert_eq!(depth(&prose["nodes"][0]), 33);
    assert!(prose.to_string().contains("deep"));
}
