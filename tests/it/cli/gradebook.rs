//! `temper grade` on a folder: every student has a row, whatever they handed in.

use pretty_assertions::assert_eq;

use crate::common::Folder;

const KEY: &str = "sig Shelf { above: lone Shelf } pred grounded { some Shelf - above.Shelf }";

fn gradebook(folder: &Folder) -> Vec<String> {
    folder.temper(&["grade", "-r", "key.als", "class", "--csv", "class/book.csv"]).assert(0, &[]);
    folder.read("class/book.csv").lines().skip(1).map(|row| row.replace('\\', "/").replace("class/", "")).collect()
}

#[test]
fn a_file_of_any_kind_and_an_empty_folder_get_a_row() {
    let folder = Folder::with(&[
        ("key.als", KEY),
        ("class/README.md", "One model each."),
        ("class/al.als", KEY),
        ("class/bo.ALS.txt", KEY),
        ("class/cy.zip", "PK\x03\x04"),
        ("class/di.pdf", "%PDF-1.7"),
        ("class/ed.frg", "#lang forge"),
        ("class/flo", KEY),
        ("class/gus.md", "I ran out of time."),
        ("class/hal/README.md", "So did I."),
        ("class/ida/.DS_Store", ""),
        ("class/__MACOSX/._al.als", ""),
    ]);
    let refused = ["cy.zip", "di.pdf", "ed.frg", "flo", "gus.md", "hal/README.md", "ida"];
    let mut rows = vec!["al.als,correct,1".to_owned(), "bo.ALS.txt,correct,1".to_owned()];
    rows.extend(refused.map(|name| format!("{name},invalid,0")));
    assert_eq!(gradebook(&folder), rows);
    assert_eq!(gradebook(&folder), rows, "the gradebook of the first run is no submission");
    folder.temper(&["grade", "-r", "key.als", "class"]).assert(0, &["not an Alloy model", "this folder is empty"]);
}

#[test]
fn what_comes_with_a_model_is_named_but_has_no_row() {
    let folder = Folder::with(&[
        ("key.als", KEY),
        ("class/al.als", KEY),
        ("class/al.thm", ""),
        ("class/bo/report.pdf", ""),
        ("class/bo/work.als", KEY),
        ("class/late/cy.als", KEY),
        ("class/late/di.als", KEY),
        ("class/late/ed.pdf", ""),
    ]);
    let rows = ["al.als,correct,1", "bo/work.als,correct,1", "late/cy.als,correct,1", "late/di.als,correct,1"];
    assert_eq!(gradebook(&folder), [&rows[..], &["late/ed.pdf,invalid,0"]].concat());
    folder.temper(&["grade", "-r", "key.als", "class"]).assert(0, &["al.thm came with", "report.pdf came with"]);
}

#[test]
fn gradescope_grades_the_one_model_among_other_files() {
    let folder = Folder::with(&[("key.als", KEY), ("a/work.als", KEY), ("a/notes.pdf", ""), ("b/work.zip", "")]);
    folder.temper(&["grade", "-r", "key.als", "a", "--gradescope", "r.json"]).assert(0, &["1 submission: 1 correct"]);
    folder.temper(&["grade", "-r", "key.als", "b", "--gradescope", "r.json"]).assert(0, &["1 submission: 1 invalid"]);
    assert!(folder.read("r.json").contains("not an Alloy model"));
}
