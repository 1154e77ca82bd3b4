//! `temper init`, and each lesson as a student does it.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;

use pretty_assertions::assert_eq;

use crate::common::{Folder, each, specs, tree};
use crate::transcripts::quotes;

/// The files of `specs/lessons`.
fn course() -> BTreeMap<String, String> {
    specs().into_iter().filter_map(|(path, text)| Some((path.strip_prefix("lessons/")?.to_owned(), text))).collect()
}

/// Where the body of a predicate lies: from the end of its first line to the brace that closes it on a line of its own.
fn body(text: &str, name: &str) -> Range<usize> {
    let head = [' ', '['].iter().find_map(|next| text.find(&format!("\npred {name}{next}")));
    let head = head.unwrap_or_else(|| panic!("no `{name}`")) + 1;
    let rest = &text[head..];
    head + rest.find('\n').unwrap()..head + rest.find("\n}").unwrap()
}

fn with_answer(lesson: &str, name: &str, answer: &str) -> String {
    let mut answered = lesson.to_owned();
    answered.replace_range(body(lesson, name), answer);
    answered
}

/// The lesson with the reference's answers in place of its own.
fn solved(lesson: &str, reference: &str) -> String {
    let names = reference.lines().filter_map(|line| line.strip_prefix("pred ")?.split([' ', '[']).next());
    names.fold(lesson.to_owned(), |text, name| with_answer(&text, name, &reference[body(reference, name)]))
}

/// A grade, and the body of a predicate that earns it.
type Graded = (&'static str, &'static str);

/// For each lesson and predicate: answers that students give.
#[rustfmt::skip]
const ANSWERS: &[(&str, &str, &[Graded])] = &[
    ("1-rules", "breakCols", &[
        ("correct", "pre.cols > post.cols and n = post.cols and n >= 0 and pre.rows = post.rows"),
        ("too-loose", "n < pre.cols and post.cols = n and post.rows <= pre.rows"),
        ("too-strict", "n > 0 and n < pre.cols and post.cols = n and post.rows = pre.rows"),
    ]),
    ("2-sanity-checks", "twoCanWin", &[
        ("correct", "winner[Two]"),
        ("too-loose", "some m: Move | m.post in UnplayableBoard and m.pre.player = One"),
    ]),
    ("2-sanity-checks", "canFinishEarly", &[
        ("correct", "last.prev in UnplayableBoard"),
        ("too-strict", "#UnplayableBoard = 2"),
    ]),
    ("3-square-start", "strategy", &[
        ("correct", "no m: pre.PlayableBoard | m.pre.player = One and not square[m.pre] and not square[m.post]"),
        ("too-strict", "all m: Move | m.pre.player = One and not square[m.pre] implies square[m.post]"),
        ("too-loose", "all m: Move | m.pre = first and not square[first] implies square[m.post]"),
    ]),
    ("4-assumed-conclusion", "followedUntil", &[
        ("correct", "all m: Move | lte[m.post, b] implies cutsToOneRow[m]"),
        ("too-strict", "all m: Move | m.pre in b + b.prevs implies cutsToOneRow[m]"),
        ("too-loose", "all m: Move | m.post = b implies cutsToOneRow[m]"),
    ]),
    ("5-negative-boards", "sensible", &[
        ("correct", "not m.choicen < 0"),
        ("too-loose", "m.choicen != -1"),
    ]),
    ("6-dropped-games", "step", &[
        ("correct", "(live[pre] and breaks[pre, post]) or \
                     (not live[pre] and pre.rows = post.rows and pre.cols = post.cols and pre.player = post.player)"),
        ("too-loose", "live[pre] implies breaks[pre, post]"),
        ("too-strict", "live[pre] implies breaks[pre, post] else post = pre"),
    ]),
    ("7-scope-parity", "wins", &[
        ("correct", "max[PlayableBoard].player != p"),
        ("too-loose", "p in UnplayableBoard.player"),
    ]),
    ("8-wraparound", "small", &[
        ("correct", "b.cols <= div[6, b.rows]"),
        ("too-loose", "mul[b.rows, b.cols] <= 6 and mul[b.rows, b.cols] > 0"),
    ]),
    ("9-proof", "lost", &[
        ("correct", "minus[p.rows, p.cols] = 0"),
        ("too-strict", "p.rows = p.cols and p.rows <= 10"),
    ]),
    ("10-events", "rent", &[
        ("correct", "b not in Rented and b not in Flat and Rented' = b + Rented and all c: Bike | c in Flat iff after c in Flat"),
        ("too-loose", "b not in Rented + Flat and Rented' = Rented + b and b not in Flat'"),
        ("too-loose", "b not in Rented and Rented' = Rented + b and Flat' = Flat"),
        ("both", "b not in Rented + Flat and Rented' = Rented + b and no Flat'"),
    ]),
    ("10-events", "puncture", &[
        ("correct", "b in Rented and b not in Flat and Flat' - b = Flat and b in Flat' and Rented = Rented'"),
        ("too-loose", "b in Rented - Flat and Flat' = Flat + b"),
        ("both", "b in Rented - Flat and Flat' = b and Rented' = Rented"),
    ]),
    ("10-events", "giveBack", &[
        ("correct", "Rented = Rented' + b and b not in Rented' and Flat = Flat'"),
        ("too-loose", "Rented' = Rented - b and Flat' = Flat"),
        ("both", "b in Rented and Rented' = Rented - b and Flat' = Flat - b"),
    ]),
    ("11-always", "safe", &[
        ("correct", "not eventually (some Open and some Hot)"),
        ("too-loose", "always some Open implies no Hot"),
        ("too-strict", "always no Hot"),
    ]),
    ("11-always", "warns", &[
        ("correct", "always Hot in Lit"),
        ("too-loose", "(always some Hot) implies always some Lit"),
        ("too-loose", "always (some Hot implies eventually some Lit)"),
        ("too-strict", "always Hot = Lit"),
    ]),
    ("12-tic-tac-toe", "pick", &[
        ("correct", "c in (some threats[p] implies threats[p] else B2 in free[p] implies B2 \
                     else some corners & free[p] implies corners else free[p])"),
        ("correct", "some threats[p] implies c in threats[p] else B2 in free[p] implies c = B2 \
                     else (c in corners or corners in p.xs + p.os)"),
        ("too-loose", "some threats[p] implies c in threats[p] else B2 in free[p] implies c = B2 else c in free[p]"),
        ("too-strict", "some threats[p] implies c in threats[p] else B2 in free[p] implies c = B2 \
                        else (c in corners or one free[p])"),
    ]),
    ("13-mutation", "mayRead", &[
        ("correct", "u in f.sharedWith or some g: f.^parent | u in g.sharedWith"),
        ("too-strict", "u in (f + f.parent + f.parent.parent).sharedWith"),
        ("both", "u in (*parent.f).sharedWith"),
    ]),
    ("14-halving", "lost", &[
        ("correct", "doubled[plus[smaller[p.rows, p.cols], 1], plus[larger[p.rows, p.cols], 1]]"),
        ("correct", "let a = plus[p.rows, 1], b = plus[p.cols, 1] | \
                     some k: Int | k >= 0 and k < 34 and (a = b << k or b = a << k)"),
        ("too-strict", "doubled[plus[p.rows, 1], plus[p.cols, 1]]"),
        ("too-strict", "let a = plus[p.rows, 1], b = plus[p.cols, 1] | some k: 1 + 2 + 4 + 8 | a = mul[k, b] or b = mul[k, a]"),
        ("too-loose", "let a = plus[p.rows, 1], b = plus[p.cols, 1] | rem[a, b] = 0 or rem[b, a] = 0"),
        ("both", "doubled[p.rows, p.cols] or doubled[p.cols, p.rows]"),
    ]),
];

#[test]
fn answers_are_graded_by_their_meaning() {
    let files = course();
    let folder = Folder::with(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str()))));
    for (lesson, pred, answers) in ANSWERS {
        let reference = format!("references/{lesson}.als");
        for (grade, answer) in *answers {
            let answered = with_answer(&files[&format!("{lesson}.md")], pred, &format!("\n{answer}"));
            fs::write(folder.path("answer.md"), answered).unwrap();
            let run = folder.temper(&["grade", "-r", &reference, "-p", pred, "answer.md", "--format", "json"]);
            assert_eq!(each(&run.json()["results"], "result"), [*grade], "{lesson}: {answer}\n{run:#?}");
        }
    }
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
