//! A proof by induction never denies a trace that the search finds, and the evaluator confirms.

use super::generate::{self, Kind};
use super::{model_of, seeds, settings};
use crate::answer::{Cores, Request, answer};
use crate::api::on_big_stack;
use crate::budget::Budget;
use crate::problem::Tuning;
use crate::sat::Backend;
use crate::solve::{Query, Settings, Verdict, prove};

const MODELS_PER_SEED: u64 = 5;
const PROOF_WORK: u64 = 20_000;

#[test]
fn what_is_proved_has_no_trace() {
    let count_proofs = || {
        let (mut proofs, mut traces) = (0, 0);
        let numbers = seeds().start * MODELS_PER_SEED..seeds().end * MODELS_PER_SEED;
        for (number, (_, tuning)) in numbers.zip(settings().into_iter().cycle()) {
            let text = generate::model(Kind::Temporal, number);
            let (model, no_overflow) = (&model_of(&text), number % 3 == 0);
            for written in &model.commands {
                let mut command = written.clone();
                command.scopes.steps.iter_mut().for_each(|steps| (steps.min, steps.max) = (1, Some(8)));
                let (command, budget) = (&command, Budget::default().rationed(PROOF_WORK));
                let settings = Settings { no_overflow, tuning, ..Settings::default() };
                let query = Query::new(model, command.goal(), command.scopes.clone(), settings, budget.clone());
                let Ok(problem) = query.and_then(|query| query.problem()) else { continue };
                let is_proved =
                    prove(&problem, if number % 2 == 0 { &Backend::Auto } else { &Backend::Varisat }, &budget);
                let tuning = Tuning { induction: false, ..Tuning::default() };
                let request = Request { tuning, no_overflow, cores: Cores::Never, audits: false, ..Request::default() };
                let has_trace = answer(model, command, &request).verdict == Verdict::Sat;
                assert!(
                    !(is_proved && has_trace),
                    "model {number}: {} is proved, but has a trace:\n{text}",
                    command.label
                );
                (proofs, traces) = (proofs + usize::from(is_proved), traces + usize::from(has_trace));
            }
        }
        (proofs, traces)
    };
    let (proofs, traces) = on_big_stack(count_proofs);
    println!("{proofs} commands are proved, and {traces} have a trace");
    assert!(proofs.min(traces) >= seeds().count() / 2, "only {proofs} proofs and {traces} traces");
}
