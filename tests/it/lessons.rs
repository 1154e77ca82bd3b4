//! `temper init`, and each lesson as a student does it.

use std::collections::BTreeMap;
use std::fs;

use pretty_assertions::assert_eq;

use crate::common::{Folder, each, specs, tree};
use crate::transcripts::quotes;

/// The files of `specs/lessons`.
fn course() -> BTreeMap<String, String> {
    specs().into_iter().filter_map(|(path, text)| Some((path.strip_prefix("lessons/")?.to_owned(), text))).collect()
}

/// The predicate whose text starts with `head`, down to the brace that closes it on a line of its own.
fn predicate<'a>(text: &'a str, head: &str) -> &'a str {
    let rest = &text[text.find(head).unwrap_or_else(|| panic!("no `{head}`"))..];
    &rest[..rest.find("\n}").unwrap()]
}

/// The lesson with the reference's answers in place of its own predicates.
fn solved(lesson: &str, reference: &str) -> String {
    let heads = reference.lines().filter(|line| line.starts_with("pred "));
    heads.fold(lesson.to_owned(), |text, head| text.replace(predicate(&text, head), predicate(reference, head)))
}

#[test]
fn each_lesson_shows_what_it_quotes_before_and_after_its_exercise() {
    let files = course();
    let copy = || Folder::with(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str()))));
    let (fresh, done) = (copy(), copy());
    fresh.temper(&["check", "README.md"]).assert(0, &["run aGame: instance found"]);
    let lessons: Vec<_> = files.iter().filter(|(name, _)| name.starts_with(char::is_numeric)).collect();
    assert_eq!(lessons.len(), tree(&fresh.path("references")).len());
    for (name, text) in lessons {
        assert!(files["README.md"].contains(&format!("({name})")), "the index lacks {name}");
        let reference = format!("references/{}", name.replace(".md", ".als"));
        fs::write(done.path(name), solved(text, &files[&reference])).unwrap();

        let (after, before): (Vec<_>, Vec<_>) = quotes(text).into_iter().partition(|quote| quote.tag == "solved");
        assert!(!before.is_empty() && !after.is_empty(), "{name}");
        before.iter().for_each(|quote| quote.confirm(&fresh));
        after.iter().for_each(|quote| quote.confirm(&done));

        for (folder, grades) in [(&fresh, &["too-strict", "too-loose", "both"][..]), (&done, &["correct"])] {
            let run = folder.temper(&["grade", "--reference", &reference, name, "--format", "json"]);
            assert!(each(&run.json()["results"], "result").iter().all(|it| grades.contains(it)), "{run:#?}");
            assert_eq!((run.stderr.as_str(), each(&run.json()["diagnostics"], "code")), ("", vec![]), "{name}");
        }
    }
}

#[test]
fn init_copies_every_file_of_the_lessons() {
    let folder = Folder::with(&[]);
    let mut expected = course();
    folder.temper(&["init"]).assert(0, &[&format!("Wrote {} files to lessons", expected.len())]);
    assert_eq!(tree(&folder.path("lessons")), expected);

    folder.temper(&["init", "hand/out", "--no-references"]).assert(0, &[]);
    expected.retain(|name, _| !name.starts_with("references/"));
    assert_eq!(tree(&folder.path("hand/out")), expected);
}

#[test]
fn init_keeps_what_is_there_and_adds_what_is_missing() {
    let folder = Folder::with(&[("1-rules.md", "my work"), ("README.md", "")]);
    let report = folder.temper(&["init", ".", "--format", "json"]).json();
    assert_eq!(report["kept"], serde_json::json!(["README.md", "1-rules.md"]));
    fs::remove_file(folder.path("game.als")).unwrap();
    folder.temper(&["init", "."]).assert(0, &["Wrote 1 file", "already there", "  1-rules.md"]);
    assert_eq!([folder.read("1-rules.md"), folder.read("README.md")], ["my work", ""]);
}

#[test]
fn init_says_when_a_file_is_in_the_way_of_its_folder() {
    let folder = Folder::with(&[("lessons", "mine")]);
    folder.temper(&["init"]).assert(2, &["a file stands where its folder should be"]);
    assert_eq!(folder.read("lessons"), "mine");
}

#[cfg(unix)]
#[test]
fn init_does_not_write_through_a_link() {
    let folder = Folder::with(&[]);
    std::os::unix::fs::symlink("elsewhere", folder.path("game.als")).unwrap();
    folder.temper(&["init", "."]).assert(0, &["Kept 1 file"]);
    assert!(!folder.path("elsewhere").exists());
}
