//! A proof by induction never denies a trace that the search finds, and the evaluator confirms.
//!
//! Small commands end before the induction starts. So here it is run on its own, on every command.

use fastrand::Rng;

use super::generate::{self, Kind};
use super::{model_of, seeds, settings};
use crate::answer::{Cores, Request, answer};
use crate::api::on_big_stack;
use crate::budget::Budget;
use crate::problem::Tuning;
use crate::sat::Backend;
use crate::solve::{Proof, Query, Settings, Verdict, prove};

const MODELS_PER_SEED: u64 = 5;
const PROOF_WORK: u64 = 40_000;
/// The search that each proof is held against looks this far.
const STEPS: u32 = 8;

#[derive(Debug, Default)]
struct Tally {
    proved: usize,
    with_trace: usize,
    neither: usize,
}

/// Panics at a command that is both proved and has a trace.
fn hold_proofs_against_search(model_text: impl Fn(u64) -> String) -> Tally {
    let mut tally = Tally::default();
    let numbers = seeds().start * MODELS_PER_SEED..seeds().end * MODELS_PER_SEED;
    for (number, (_, tuning)) in numbers.zip(settings().into_iter().cycle()) {
        let text = model_text(number);
        let model = &model_of(&text);
        let no_overflow = number % 3 == 0;
        let backend = if number % 2 == 0 { Backend::Auto } else { Backend::Varisat };
        for written in &model.commands {
            let mut command = written.clone();
            if let Some(steps) = &mut command.scopes.steps {
                steps.min = 1;
                steps.max = Some(STEPS);
            }
            let budget = Budget::default().rationed(PROOF_WORK);
            let settings = Settings { no_overflow, tuning, ..Settings::default() };
            let query = Query::new(model, command.goal(), command.scopes.clone(), settings, budget.clone());
            let Ok(problem) = query.and_then(|query| query.problem()) else { continue };
            let proof = prove(&problem, &backend, &budget);

            let tuning = Tuning { induction: false, ..Tuning::default() };
            let request = Request { tuning, no_overflow, cores: Cores::Never, audits: false, ..Request::default() };
            let has_trace = answer(model, &command, &request).verdict == Verdict::Sat;
            match (proof, has_trace) {
                (Proof::Found, true) => panic!("model {number}: {} is proved, but has a trace:\n{text}", command.label),
                (Proof::Broken(why), _) => panic!("model {number}: on {}, {why}:\n{text}", command.label),
                (Proof::Found, false) => tally.proved += 1,
                (Proof::NotFound, true) => tally.with_trace += 1,
                (Proof::NotFound, false) => tally.neither += 1,
            }
        }
    }
    println!("{tally:?}");
    tally
}

/// Three flags and a set, of which most change by a fixed rule. So whether a formula has a trace depends
/// on what happens several steps in, and in the long run. One command asks for it, and one for its negation.
fn machine(number: u64) -> String {
    let rng = &mut Rng::with_seed(number);
    let mut text = "one sig On {}\nvar sig P, Q, R in On {}\nsig Job {}\nvar sig Done in Job {}\n".to_owned();
    for flag in ["P", "Q", "R"] {
        if rng.u8(..5) > 0 {
            let connective = pick(rng, &["and", "or", "iff"]);
            let rule = format!("{} {connective} {}", state_formula(rng, false), state_formula(rng, false));
            text += &format!("fact {{ no {flag} and always (some {flag}' iff ({rule})) }}\n");
        }
    }
    let progress = pick(rng, &["Done in Done'", "lone Done' - Done", "Done' = Job - Done", "one Done - Done'"]);
    text += &format!("fact {{ always (({}) implies {progress} else Done' = Done) }}\n", state_formula(rng, false));
    if rng.bool() {
        // Two goals that no one state meets.
        let wavering = state_formula(rng, false);
        text += &format!("fact {{ always eventually {wavering} and always eventually not {wavering} }}\n");
    }
    let goal = temporal_formula(rng, 4, false);
    text + &format!("run {{ {goal} }} for 2 but 8 steps\ncheck {{ {goal} }} for 2 but 8 steps\n")
}

fn pick(rng: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[rng.usize(..choices.len())]
}

/// `has_job` says whether the variable `j` is bound.
fn state_formula(rng: &mut Rng, has_job: bool) -> &'static str {
    if has_job && rng.bool() {
        return pick(rng, &["j in Done", "j not in Done", "j in Done'"]);
    }
    pick(rng, &["some P", "no P", "some Q", "no Q", "some R", "no R", "Done = Job"])
}

fn temporal_formula(rng: &mut Rng, depth: u32, has_job: bool) -> String {
    if depth == 0 {
        return state_formula(rng, has_job).to_owned();
    }
    match rng.u8(..10) {
        0..5 => {
            let future = ["always", "eventually", "after", "always eventually", "eventually always"];
            let others = ["not", "before", "once", "historically"];
            let operator = pick(rng, &[&future[..], &others].concat());
            format!("{operator} ({})", temporal_formula(rng, depth - 1, has_job))
        }
        5..9 => {
            let operator = pick(rng, &["and", "or", "until", "releases", "since", "triggered"]);
            let left_depth = rng.u32(..depth);
            let left = temporal_formula(rng, left_depth, has_job);
            format!("({left}) {operator} ({})", temporal_formula(rng, depth - 1, has_job))
        }
        _ => {
            let binder = pick(rng, &["all j: Job", "some j: Job", "all j: Done", "some j: Done"]);
            format!("{binder} | {}", temporal_formula(rng, depth - 1, true))
        }
    }
}

#[test]
fn what_is_proved_has_no_trace() {
    let tally = on_big_stack(|| hold_proofs_against_search(|number| generate::model(Kind::Temporal, number)));
    assert!(tally.proved.min(tally.with_trace) >= seeds().count() / 2, "{tally:?}");
}

#[test]
fn what_is_proved_of_a_state_machine_has_no_trace() {
    let tally = on_big_stack(|| hold_proofs_against_search(machine));
    assert!(tally.proved.min(tally.with_trace) >= seeds().count(), "{tally:?}");
    assert!(tally.neither * 10 <= tally.proved, "the induction proves too little: {tally:?}");
}
