//! What `temper site` writes, and what it refuses. The browser tests run a site.

use serde_json::{Value, json};

use crate::common::Folder;

/// An empty module stands in for the checker, which takes minutes to compile.
const CHECKER: (&str, &str) = ("checker.wasm", "\0asm\x01\0\0\0");
const SITE: [&str; 4] = ["site", "course", "--wasm", CHECKER.0];

fn course() -> Folder {
    Folder::with(&[
        CHECKER,
        ("course/README.md", "# Welcome"),
        ("course/1-pets.md", "\u{feff}```alloy\r\nsig Pet {}\r\n```\r\n"),
        ("course/1-pets.thm", "<alloy/>"),
        ("course/references/1-pets.als", "sig Pet {}"),
        ("course/marks.md", "Not a model."),
        ("course/marks.csv", "private"),
        ("course/.drafts/exam.als", "sig Secret {}"),
    ])
}

fn published(folder: &Folder) -> Value {
    serde_json::from_str::<Value>(&folder.read("site/temper-site.json")).unwrap()["files"].take()
}

#[test]
fn a_site_has_the_models_with_what_belongs_to_them_and_no_other_file() {
    let folder = course();
    folder.temper(&SITE).assert(0, &["4 files", "1 reference, so the answers are public"]);
    let expected = json!({
        "1-pets.md": "```alloy\nsig Pet {}\n```\n",
        "1-pets.thm": "<alloy/>",
        "README.md": "# Welcome",
        "references/1-pets.als": "sig Pet {}",
    });
    assert_eq!(published(&folder), expected);
    assert_eq!(folder.read("site/temper.wasm"), CHECKER.1);
    assert!(folder.read("site/index.html").contains("Content-Security-Policy"));

    let report = folder.temper(&[&SITE[..], &["--no-references", "--format", "json"]].concat()).json();
    assert_eq!(report["published"], json!(["1-pets.md", "1-pets.thm", "README.md"]));
    assert!(published(&folder).get("references/1-pets.als").is_none());
}

#[test]
fn a_site_replaces_no_file_of_somebody_else() {
    let folder = course();
    std::fs::write(folder.path("course/index.html"), "mine").unwrap();
    folder.temper(&[&SITE[..], &["--out", "course"]].concat()).assert(2, &["is not an earlier site"]);
    assert_eq!(folder.read("course/index.html"), "mine");
}

#[test]
fn what_is_missing_for_a_site_is_named_and_nothing_is_written() {
    let folder = course();
    folder.temper(&["site", "nowhere"]).assert(2, &["there is no such folder"]);
    folder.temper(&["site", "course", "--wasm", "course/marks.csv"]).assert(2, &["is not WebAssembly"]);
    folder.temper(&["site", "course", "--source", "course"]).assert(2, &["source code is not in course"]);
    folder.temper(&[&SITE[..], &["--memory", "1"]].concat()).assert(2, &["do not apply"]);
    assert!(!folder.path("site").exists());
}
