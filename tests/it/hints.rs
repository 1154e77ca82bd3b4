//! `temper grade --hints` and `--repairs`: the repair is right and small, and the hint gives nothing away.

use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::audits::confirm_page;
use crate::common::{Folder, Run};

const LIBRARY: &str = "sig Book { sequel: set Book, shelf: lone Shelf }
sig Rare in Book {}
sig Shelf {}
sig Reader { holds: set Book }
";
const LIFT: &str = "sig Floor {}
var sig Called, Open in Floor {}
";
const TOWER: &str = "open util/ordering[Size]
sig Size {}
sig Disc { size: one Size, below: lone Disc, weight: one Int }
fact { all d: Disc | d.weight >= 0 and d.weight <= 4 }
";

fn grade(reference: &str, submission: &str, flags: &[&str]) -> Run {
    let folder = Folder::with(&[("ref.als", reference), ("s.als", submission)]);
    // These tests are about what is found, however slow the machine is.
    folder.temper(&[&["grade", "-r", "ref.als", "s.als", "--pred=p", "--timeout=600"], flags].concat())
}

fn result(reference: &str, submission: &str, flag: &str) -> Value {
    grade(reference, submission, &[flag, "--format=json"]).json()["results"][0].clone()
}

fn edited(text: &str, edits: &Value) -> String {
    let offset = |line: &Value, column: &Value| {
        let start: usize = text.split_inclusive('\n').take(line.as_u64().unwrap() as usize - 1).map(str::len).sum();
        start + text[start..].chars().take(column.as_u64().unwrap() as usize - 1).map(char::len_utf8).sum::<usize>()
    };
    let mut edited = text.to_owned();
    for edit in edits.as_array().unwrap_or_else(|| panic!("no repair of {text}")).iter().rev() {
        let range = offset(&edit["line"], &edit["column"])..offset(&edit["end_line"], &edit["end_column"]);
        edited.replace_range(range, edit["replacement"].as_str().unwrap());
    }
    edited
}

/// The repaired submission, which `grade` has confirmed, and the hint as `text: message`.
#[track_caller]
fn repaired(reference: &str, submission: &str) -> (String, String) {
    let found = result(reference, submission, "--repairs");
    let mended = edited(submission, &found["repair"]);
    assert_eq!(result(reference, &mended, "--repairs")["result"], "correct", "{mended}");
    let hint = format!("{}: {}", found["hint"]["text"].as_str().unwrap(), found["hint"]["message"].as_str().unwrap());
    (mended, hint)
}

/// Each case is the reference's body, the student's, and the repaired one.
#[track_caller]
fn assert_repairs(sigs: &str, head: &str, cases: &[(&str, &str, &str)]) {
    let whole = |body: &str| format!("{head} {{ {body} }}");
    let mend = |(right, wrong, _): &(&str, &str, &str)| repaired(&format!("{sigs}{}", whole(right)), &whole(wrong)).0;
    let expected: Vec<String> = cases.iter().map(|case| whole(case.2)).collect();
    assert_eq!(cases.iter().map(mend).collect::<Vec<_>>(), expected);
}

#[test]
fn a_slip_is_mended_in_the_students_own_words() {
    assert_repairs(
        LIBRARY,
        "pred p",
        &[
            ("Book in shelf.Shelf", "some b: Book | one b.shelf", "all b: Book | one b.shelf"),
            ("no iden & ^sequel", "all b: Book | b !in b.sequel", "all b: Book | b !in b.^sequel"),
            ("no Rare & Reader.holds", "all r: Reader { no r.holds & Book }", "all r: Reader { no r.holds & Rare }"),
            ("holds in Reader lone -> Book", "holds in Reader one -> Book", "holds in Reader lone -> Book"),
            ("some Rare implies some holds", "(some Rare) <=> some holds", "(some Rare) implies some holds"),
            (
                "all b: Book | lone holds.b",
                "all a, b: Reader | no holds[a] & holds[b]",
                "all disj a, b: Reader | no holds[a] & holds[b]",
            ),
            ("Reader.holds in Rare", "let out = Reader.holds | out = Rare", "let out = Reader.holds | out in Rare"),
            ("lone Book - shelf.Shelf", "lone { b: Book | some b.shelf }", "lone { b: Book | no b.shelf }"),
            ("all s: Shelf | lone shelf.s", "all s: Shelf | #shelf.s < 3", "all s: Shelf | #shelf.s < 2"),
        ],
    );
}

#[test]
fn temporal_slips_are_mended() {
    assert_repairs(
        LIFT,
        "pred p",
        &[
            ("always lone Open", "eventually (lone Open)", "always (lone Open)"),
            ("always (Open in Called)", "all f: Open | f in Called", "always all f: Open | f in Called"),
            (
                "always all f: Open | once f in Called",
                "always all f: Open | before f in Called",
                "always all f: Open | once f in Called",
            ),
            ("no Open until some Called", "no Open releases some Called", "no Open until some Called"),
        ],
    );
    assert_repairs(
        LIFT,
        "pred p[f: Floor]",
        &[(
            "Called' = Called + f and Open' = Open",
            "Called' = Called - f  Open' = Open",
            "Called' = Called + f  Open' = Open",
        )],
    );
}

#[test]
fn numbers_orders_and_functions_are_mended() {
    assert_repairs(
        TOWER,
        "pred p[d, e: Disc]",
        &[
            ("e.weight > d.weight", "d.weight <= e.weight", "d.weight < e.weight"),
            ("e.weight.minus[d.weight] = 1", "e.weight = d.weight.plus[2]", "e.weight = d.weight.plus[1]"),
            ("e.size in nexts[d.size]", "lte[d.size, e.size]", "lt[d.size, e.size]"),
        ],
    );
    assert_repairs(TOWER, "fun p[d: Disc]: set Disc", &[("^below.d", "d.^below", "d.~^below")]);
}

#[test]
fn several_slips_are_mended_together() {
    let reference = format!("{LIBRARY}pred p {{ all r: Reader, b: r.holds | b.^sequel & Rare in r.holds }}");
    let (_, hint) = repaired(&reference, "pred p { some x: Reader | all k: x.holds | Rare & k.sequel in x.holds }");
    assert_eq!(hint, "some: look at this quantifier; one more place needs a change as well");
}

#[test]
fn a_hint_names_the_place_and_the_kind() {
    let cases = [
        (LIBRARY, "all b: Book | one b.shelf", "all k: Book | lone k.shelf", "lone: look at this multiplicity"),
        (LIBRARY, "Rare in Reader.holds", "Rare = Reader.holds", "=: look at this comparison"),
        (LIBRARY, "no Rare.shelf", "no Book.shelf", "Book: look at this name"),
        (LIBRARY, "no iden & ^sequel", "no iden & sequel", "sequel: a relational operator is missing here"),
        (LIBRARY, "some Rare and some holds", "some Rare", "Rare: a condition is missing here"),
        (
            LIFT,
            "all f: Floor | eventually f in Open",
            "eventually Floor in Open",
            "eventually: look at where this stands",
        ),
        (LIFT, "always lone Open", "lone Open", "lone: a temporal operator is missing here"),
    ];
    for (sigs, right, wrong, expected) in cases {
        assert_eq!(repaired(&format!("{sigs}pred p {{ {right} }}"), &format!("pred p {{ {wrong} }}")).1, expected);
    }
}

#[test]
fn comments_layout_and_wide_characters_stay() {
    let reference = format!("{LIBRARY}pred p {{ Book in shelf.Shelf }}");
    let submission = "// 本\npred p {\n\t/* é */ all b: Book | -- each\n\t\tlone /* 棚 */ b.shelf\n}\n";
    assert_eq!(repaired(&reference, submission).0, submission.replace("lone", "some"));
}

#[test]
fn a_field_with_a_namesake_is_told_apart() {
    let sigs = "sig Task {}\nsig Team { tasks: set Task }\nsig Robot { tasks: set Task, done: set Task }\n";
    repaired(&format!("{sigs}pred p {{ some Robot <: tasks }}"), "pred p { some done }");
}

#[test]
fn with_no_repair_the_hint_points_at_the_line_that_decides() {
    let reference = "sig Bag { items: set Int }\npred p[b: Bag] { some b.items and (sum i: b.items | i) = 3 }";
    let strict = "pred p[b: Bag] {\n  (sum i: b.items | i) = 3\n  one b.items\n}";
    let found = result(reference, strict, "--repairs");
    assert_eq!(found["repair"], Value::Null);
    assert_eq!((&found["hint"]["line"], &found["hint"]["text"]), (&3.into(), &"one b.items".into()));
    assert_eq!(found["hint"]["message"], "this part rejects the instance that should be allowed");

    let loose = "pred p[b: Bag] {\n  (sum i: b.items | i) = 3 or\n  no b.items\n}";
    let found = result(reference, loose, "--hints");
    assert_eq!(found["hint"]["text"], "no b.items");
    assert_eq!(found["hint"]["message"], "this part admits the instance that should be rejected");
}

#[test]
fn a_repair_cannot_call_the_reference() {
    let sigs = format!("{LIBRARY}pred right {{ all b: Book | one b.shelf }}\n");
    let folder = Folder::with(&[("s.als", &format!("{sigs}pred p {{ some shelf }}"))]);
    let report =
        folder.temper(&["grade", "-r", "s.als", "s.als", "--pred=p=right", "--repairs", "--format=json"]).json();
    let mended = edited(&folder.read("s.als"), &report["results"][0]["repair"]);
    assert!(!mended[sigs.len()..].contains("right"), "{mended}");
}

#[test]
fn a_student_never_sees_the_repair_or_the_reference() {
    let reference = format!(
        "{LIBRARY}private fun secretFun: set Book {{ Reader.holds }}\npred p {{ all secretVar: secretFun | some secretVar.^sequel }}"
    );
    let folder = Folder::with(&[("ref.als", &reference), ("s.als", "pred p { all b: Book | some b.sequel }")]);
    let grade = |flags: &[&str]| folder.temper(&[&["grade", "-r", "ref.als", "s.als"], flags].concat());
    let for_the_instructor = grade(&["--repairs", "--gradescope", "results.json"]);
    for_the_instructor.assert(0, &["repaired, from line 1:", "all b: Reader.holds | some b.sequel"]);
    for shown in [grade(&["--hints"]).stdout, grade(&["--hints", "--format=json"]).stdout, folder.read("results.json")]
    {
        assert!(shown.contains("look at this"), "{shown}");
        assert!(["secret", "Reader.holds |", "replacement", "repair"].iter().all(|it| !shown.contains(it)), "{shown}");
    }
}

#[test]
fn only_a_wrong_answer_gets_a_hint_and_only_on_request() {
    let reference = format!("{LIBRARY}pred p {{ some Rare }}");
    for (submission, flag) in
        [("pred p { no Rare }", "--jobs=1"), ("pred p { some Rare }", "--repairs"), ("pred p { no }", "--repairs")]
    {
        let found = result(&reference, submission, flag);
        assert!(found.get("hint").is_none() && found.get("repair").is_none(), "{found}");
    }
}

#[test]
fn the_page_on_hints_is_true() {
    confirm_page(include_str!("../../docs/hints.md"));
}
