//! Feeds damaged games, versions, submissions and instances to `verify`, `diff`, `grade` and the XML reader.
//! Each must end in an answer or a rejection, and the answers must not contradict what is known of the input.

use std::panic::catch_unwind;
use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;
use temper::{
    Claim, ClaimVerdict, DiffOptions, Grade, GradeOptions, Meaning, Method, Model, Options, Proof, Rejection, Rubric,
};

use super::{damage, seeds};
use crate::common::Folder;

const GAME: &str = "enum Side { Left, Right }
    sig Position { stones, gap: Int, side: Side, lit: set Side }
    pred valid[p: Position] { p.stones >= 0 and p.gap >= 0 and p.gap =< 1 }
    pred move[p, q: Position] {
      q.stones < p.stones and q.stones >= minus[p.stones, 2] and q.gap = p.gap and q.side != p.side and q.lit = p.lit
    }
    pred lost[p: Position] { rem[p.stones, 3] = 0 }
    pred won[p: Position] { not lost[p] }
    pred restore[p, q: Position] { lost[q] and (some p.lit or no q.lit) }";

const LIBRARY: &str = "sig Book { cites: set Book, pages: Int } sig Reader { has: set Book, var reads: lone Book }
    fact { no iden & cites }
    fun sources[b: Book]: set Book { b.^cites }
    pred closed[r: Reader] { all b: r.has | sources[b] in r.has }
    pred thin { no b: Book | b.pages > 2 and some b.cites }
    pred busy { always some r: Reader | r.reads in r.has and r.reads' != r.reads }
    run { some Reader and thin } for 2 but 3 Int, 2 steps";

/// Words that can stand for each other, so that most changes leave a model that is still accepted.
const KINS: [&str; 9] = [
    "and or implies iff",
    "some no lone one",
    "= != < > =< >=",
    "0 1 2 3",
    "minus plus rem div mul",
    "p q",
    "stones gap",
    "has reads",
    "always eventually once",
];

fn change(rng: &mut Rng, text: &str) -> String {
    if rng.u8(..3) == 0 {
        return damage(rng, text, GAME);
    }
    let words = text.split_inclusive([' ', '.', '[', ']', ',']).map(|piece| {
        let word = piece.trim_end_matches([' ', '.', '[', ']', ',']);
        match KINS.iter().find(|kin| kin.split(' ').contains(&word)) {
            Some(kin) if rng.u8(..20) == 0 => format!("{}{}", super::pick(rng, kin), &piece[word.len()..]),
            _ => piece.to_owned(),
        }
    });
    words.collect()
}

fn options() -> Options {
    Options::default().timeout(Duration::from_millis(100))
}

#[track_caller]
fn assert_no_bug(output: &str) {
    assert!(!output.contains("internal-error"), "{output}");
}

/// `None` for a rejection that names a cause in the input.
fn accepted<T>(result: Result<T, Rejection>) -> Option<T> {
    result.inspect_err(|rejection| assert_no_bug(&rejection.to_string())).ok()
}

/// `attempt` gets a changed `sample`, and tells whether that was accepted.
fn fuzz(quick_seeds: u64, sample: &str, vary: fn(&mut Rng, &str) -> String, attempt: impl Fn(&mut Rng, &str) -> bool) {
    let (mut tried, mut accepted) = (0, 0);
    for seed in seeds(quick_seeds) {
        let rng = &mut Rng::with_seed(seed);
        let text = vary(rng, sample);
        let survived = catch_unwind(std::panic::AssertUnwindSafe(|| attempt(rng, &text)));
        accepted += u64::from(survived.unwrap_or_else(|_| panic!("seed {seed}:\n{text}")));
        tried += 1;
    }
    assert!(accepted > tried / 10 && accepted < tried, "{accepted} of {tried} inputs were accepted");
}

#[test]
fn no_game_breaks_verify_and_no_proof_is_refuted() {
    let claims = [Claim::losing("lost"), Claim::strategy_wins_from("restore", "won"), Claim::strategy_wins("restore")];
    fuzz(25, GAME, change, |rng, text| {
        let Some(game) = accepted(Model::from_text("game.als", text)) else { return false };
        let claim = &claims[rng.usize(..claims.len())];
        let verdict = |method| {
            let verification = accepted(game.verify(claim, &method, &options()))?;
            assert_no_bug(verification.json());
            Some(verification.verdict())
        };
        let (search, proof) = (verdict(Method::up_to(4)), verdict(Method::prove(Proof::default())));
        assert_ne!((search, proof), (Some(ClaimVerdict::Fails), Some(ClaimVerdict::Proved)));
        search.is_some()
    });
}

#[test]
fn no_version_breaks_diff_and_none_differs_from_itself() {
    let old = Model::from_text("old.als", LIBRARY).unwrap();
    fuzz(25, LIBRARY, change, |_, text| {
        let Some(new) = accepted(Model::from_text("new.als", text)) else { return false };
        let meaning = |one: &Model, other| {
            let diff = accepted(one.diff(other, &DiffOptions::default(), &options()))?;
            assert_no_bug(diff.json());
            Some(diff.meaning())
        };
        assert_ne!(meaning(&new, &new), Some(Meaning::Different));
        let both_ways = [meaning(&old, &new), meaning(&new, &old)];
        assert!(!(both_ways.contains(&Some(Meaning::Same)) && both_ways.contains(&Some(Meaning::Different))));
        true
    });
}

#[test]
fn no_submission_or_reference_breaks_grade() {
    let rubric_of = |reference: &Model| accepted(Rubric::new(reference, &GradeOptions::default(), &options()));
    let rubric = rubric_of(&Model::from_text("key.als", LIBRARY).unwrap()).unwrap();
    fuzz(25, LIBRARY, change, |_, text| {
        let graded = rubric.grade_text("work.als", text);
        assert_no_bug(graded.json());
        assert_eq!(graded.marks().len(), 3);
        let Some(own) = accepted(Model::from_text("key.als", text)).as_ref().and_then(rubric_of) else { return false };
        let graded = own.grade_text("work.als", text);
        assert_no_bug(graded.json());
        let is_faulted = |grade| matches!(grade, Grade::TooStrict | Grade::TooLoose | Grade::Both);
        assert!(!graded.marks().iter().any(|mark| is_faulted(mark.grade())), "{graded}");
        true
    });
}

/// Drops or repeats a line, or gives an attribute another value, so that the text mostly stays XML.
fn change_xml(rng: &mut Rng, text: &str) -> String {
    const VALUES: [&str; 9] = ["", "0", "1", "-1", "31", "64", "4294967296", "99999999999999999999", "univ"];
    let mut lines = text.lines().collect_vec();
    let at = rng.usize(..lines.len());
    match rng.u8(..8) {
        0 => return damage(rng, text, text),
        1 => drop(lines.remove(at)),
        2 => lines.insert(at, lines[rng.usize(..lines.len())]),
        _ => {
            // The pieces at odd places are the values of attributes.
            let mut pieces = text.split('"').collect_vec();
            let [target, other] = [(); 2].map(|()| 1 + 2 * rng.usize(..pieces.len() / 2));
            pieces[target] = if rng.bool() { pieces[other] } else { VALUES[rng.usize(..VALUES.len())] };
            return pieces.join("\"");
        }
    }
    lines.join("\n")
}

#[test]
fn no_instance_breaks_the_xml_reader() {
    let model = format!("{LIBRARY}\nshow: run {{ busy and some b: Book | some b.cites }} for 2 but 3 Int, 3 steps");
    let folder = Folder::with(&[("m.als", &model)]);
    folder.temper(&["check", "m.als", "-c", "show", "--xml", "whole.xml"]).assert(0, &[]);
    fuzz(60, &folder.read("whole.xml"), change_xml, |_, text| {
        std::fs::write(folder.path("changed.xml"), text).unwrap();
        let input = "univ\nthin\nbusy\nsum b: Book | b.pages\n:state 5\nreads'\n:show\n";
        let run = folder.temper_reading(&["eval", "m.als", "--instance", "changed.xml", "--timeout", "1"], input);
        assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
        assert_no_bug(&run.stderr);
        assert!(run.status == 0 || !run.stderr.is_empty(), "a failure has no cause");
        run.status == 0
    });
}
