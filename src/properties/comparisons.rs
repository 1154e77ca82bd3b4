//! `diff` and `grade` agree with brute force, and so with each other.
//!
//! The judge shares nothing with them: it evaluates, on every assignment, a `run` that is written out as text.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use super::generate::{self, Kind, Sketch};
use super::{MAX_CANDIDATES, attempts, brute, load, model_of, seeds};
use crate::answer::Request;
use crate::api::guarded;
use crate::compare::diff::{Change, diff};
use crate::compare::grade::{Direction, Grade, Pairing, Rubric};
use crate::compare::{Finding, When};
use crate::instance::{Instance, Relation};
use crate::model::{Dialect, Model};
use crate::problem::Scopes;
use crate::source::{Code, Memory};

const KINDS: [Kind; 4] = [Kind::Relations, Kind::Integers, Kind::Temporal, Kind::Temporal];
const BOUNDS: [&str; 5] = ["one A", "one A", "set A", "lone A", "some A"];

/// Whether only the old version admits something, and whether only the new one does.
type Sides = [bool; 2];

/// The states of an instance, and its loop.
type Trace = (Vec<Vec<Relation>>, Option<usize>);

/// All instances of the model's first command, or `None` if there are too many assignments to try.
fn instances(model: &Model) -> Option<BTreeSet<Trace>> {
    let command = &model.commands[0];
    let scopes = scopes_of(model)?;
    let candidates = brute::candidates(model, &scopes, MAX_CANDIDATES / 8)?;
    let trace = |instance: &Instance| {
        let states = instance.states.iter().map(|state| [&state.sigs[..], &state.fields].concat());
        (states.collect(), instance.loop_to)
    };
    Some(brute::instances((model, command, &scopes), &candidates, false).ok()?.into_iter().map(trace).collect())
}

fn scopes_of(model: &Model) -> Option<Scopes> {
    let command = &model.commands[0];
    Scopes::derive(model, &command.scopes, command.span, command.scopes.steps.is_some()).ok()
}

fn changes(models: [&Model; 2], when: Option<When>) -> Vec<Change> {
    let scopes = models.map(|model| [model.commands[0].scopes.clone()]);
    diff(models, [&scopes[0], &scopes[1]], when, &Request::default()).changes
}

fn sides(change: &Change) -> Sides {
    change.only.each_ref().map(|finding| match finding {
        Finding::Nothing => false,
        Finding::Found(_) => true,
        Finding::Unknown(reasons) => panic!("no answer: {reasons:?}"),
    })
}

/// `None` if the reference is refused, because its parameter has no value.
fn grade(reference: &Model, submission: &str, when: When) -> Option<Sides> {
    let request = Request::default();
    let pairing = Pairing { submitted: "p".into(), reference: "p".into() };
    let rubric = Rubric::new(reference.clone(), &[pairing], None, Some(when), &request);
    let rubric = rubric.inspect_err(|error| assert_eq!(error.code, Code::VacuousReference)).ok()?;
    let graded = rubric.grade("s.als".as_ref(), &Memory::default().with("s.als", submission), Dialect::V6, &request);
    let mark = &graded.marks[0];
    assert!(!matches!(mark.grade, Grade::Invalid | Grade::Unknown), "{:?}", mark.diagnostics);
    let found =
        [Direction::TooStrict, Direction::TooLoose].map(|it| mark.faults.iter().any(|fault| fault.direction == it));
    assert_eq!(mark.grade == Grade::Correct, found == [false; 2]);
    Some(found)
}

/// A second formula that is the same, stricter, looser or unrelated.
fn edited(rng: &mut Rng, formula: &str, other: &str) -> String {
    match rng.usize(..5) {
        0 => format!("(({formula} and {other}) or ({formula} and not {other}))"),
        1 => format!("({formula} and {other})"),
        2 => format!("({formula} or {other})"),
        3 => format!("({other} implies {formula} else not not {formula})"),
        _ => other.to_owned(),
    }
}

fn compare_predicates(kind: Kind, seed: u64) -> Option<Sides> {
    let mut rng = Rng::with_seed(seed);
    let Sketch { declarations, facts, bodies: [old_body, other], scope } = generate::sketch(kind, seed);
    let base = format!("{declarations}\nfact {{ {} }}", facts[0]);
    let bodies = [edited(&mut rng, &old_body, &other), old_body];
    let old_bound = rng.choice(BOUNDS)?;
    let bounds = [old_bound, if rng.bool() { old_bound } else { rng.choice(BOUNDS)? }];
    let when = if kind == Kind::Temporal && rng.u8(..3) > 0 { When::EveryState } else { When::FirstState };
    let texts =
        [0, 1].map(|side| format!("{base}\npred p[x: {}] {{ {} }}\nrun {{}} {scope}", bounds[side], bodies[side]));
    let models = [load(&texts[0]).ok()?, load(&texts[1]).ok()?];
    if instances(&models[0])?.is_empty() {
        return None;
    }

    let judge = |bounds: [&str; 2]| -> Option<Sides> {
        let only = |side: usize| {
            let somewhere = if when == When::EveryState { "eventually" } else { "" };
            let (size, set) = bounds[1 - side].split_once(' ')?;
            let fits = if size == "set" { format!("x in {set}") } else { format!("{size} x and x in {set}") };
            // The evaluator lists no sets, but each set here is the union of three atoms or none.
            let choices = "some a, b, c: A | let x = a + b + c";
            let (own_size, _) = bounds[side].split_once(' ')?;
            let is_own = if own_size == "set" { String::new() } else { format!("{own_size} x and") };
            let differs = format!("{is_own} {} and not ({fits} and {})", bodies[side], bodies[1 - side]);
            let goal = format!("{somewhere} (({choices} | {differs}) or (let x = none & A | {differs}))");
            Some(!instances(&load(&format!("{base}\nrun {{ {goal} }} {scope}")).ok()?)?.is_empty())
        };
        Some([only(0)?, only(1)?])
    };
    let expected = judge(bounds)?;
    let context = format!("{kind:?} seed {seed}, {when:?}:\n{}\n\n{}", texts[0], texts[1]);
    let found = changes([&models[0], &models[1]], Some(when));
    assert_eq!(sides(&found[0]), [false; 2], "the facts differ at {context}");
    assert_eq!(found.get(1).map_or([false; 2], sides), expected, "diff at {context}");
    // In a grading, the bounds of the reference apply to both.
    let graded = if bounds[0] == bounds[1] { expected } else { judge([bounds[0]; 2])? };
    assert_eq!(grade(&models[0], &texts[1], when)?, graded, "grade at {context}");
    Some(expected)
}

/// The declarations with one word changed, where they have it.
fn redeclared(rng: &mut Rng, declarations: &str) -> String {
    const EDITS: [(&str, &str); 9] = [
        (": one ", ": lone "),
        (": lone ", ": set "),
        (": set ", ": some "),
        (": some ", ": one "),
        (": one ", ": disj one "),
        ("abstract sig", "sig"),
        (" extends ", " in "),
        ("var g", "g"),
        ("some sig", "sig"),
    ];
    let possible = EDITS.into_iter().filter(|(word, _)| declarations.contains(word)).collect_vec();
    rng.choice(possible).map_or(declarations.to_owned(), |(word, other)| declarations.replacen(word, other, 1))
}

fn compare_facts(kind: Kind, seed: u64) -> Option<Sides> {
    let mut rng = Rng::with_seed(seed);
    let Sketch { declarations, facts: [fact, other], scope, .. } = generate::sketch(kind, seed);
    let text = |declarations: &str, fact: &str| format!("{declarations}\nfact {{ {fact} }}\nrun {{}} {scope}");
    let new = match rng.bool() {
        true => text(&declarations, &edited(&mut rng, &fact, &other)),
        false => text(&redeclared(&mut rng, &declarations), &fact),
    };
    let old = text(&declarations, &fact);
    let models = [model_of(&old), load(&new).ok()?];
    // Instances can be set side by side only if they are made of the same atoms.
    let [old_sizes, new_sizes] = models.each_ref().map(|model| {
        let scopes = scopes_of(model)?;
        Some(model.sig_ids().filter(|&sig| model[sig].is_top_level()).map(|sig| scopes.of(sig)).collect_vec())
    });
    if old_sizes? != new_sizes? {
        return None;
    }
    let (before, after) = (instances(&models[0])?, instances(&models[1])?);
    let expected = [!before.is_subset(&after), !after.is_subset(&before)];
    let found = sides(&changes([&models[0], &models[1]], None)[0]);
    assert_eq!(found, expected, "{kind:?} seed {seed}:\n{old}\n\n{new}");
    Some(expected)
}

fn try_seeds(compare: fn(Kind, u64) -> Option<Sides>) {
    let cases = || KINDS.into_iter().zip(0..).cartesian_product(seeds());
    let result = |((kind, offset), seed): ((Kind, u64), u64)| {
        attempts(seed * KINDS.len() as u64 + offset).find_map(|attempt| compare(kind, attempt))
    };
    let counts = guarded(|| cases().filter_map(result).counts()).expect("a comparison went wrong");
    println!("by whether only the old and only the new version admit something: {counts:?}");
    let is_telling = counts.len() == 4 || seeds().count() < 20;
    assert!(is_telling, "some result never came up: {counts:?}");
}

#[test]
fn predicates_are_compared_as_by_brute_force() {
    try_seeds(compare_predicates);
}

#[test]
fn declarations_and_facts_are_compared_as_by_brute_force() {
    try_seeds(compare_facts);
}
