//! Evidence that `unsat` can be trusted, which re-checking instances cannot give.
//!
//! Random models go to brute force and to the back end, on each solver and with each optimisation off. The
//! verdicts must agree, and so must the instances up to renaming, their number, and the shortest trace.
//! On models too large for brute force, the solvers and the optimisations must agree with each other.
//! `TEMPER_SEEDS=N` tries the first N seeds of each kind, and `TEMPER_SEEDS=A..B` those in a range.

mod brute;
mod comparisons;
mod cores;
mod damage;
mod generate;
mod printing;
mod proofs;
mod sequences;
mod shapes;

use std::collections::BTreeSet;
use std::ops::Range;

use itertools::Itertools;

use crate::answer::{Cores, Outcome, Request, answer};
use crate::api::on_big_stack;
use crate::instance::Instance;
use crate::model::{self, Command, Dialect, Model, SigId};
use crate::problem::{Scopes, Tuning};
use crate::solve::{SolverChoice, Verdict};
use crate::source::Memory;
use generate::Kind;

const DEFAULT_SEEDS: u64 = 20;
/// A model with more assignments than this is too large for brute force.
const MAX_CANDIDATES: usize = 3000;
/// With more instances than this, only the verdict is compared.
const MAX_INSTANCES: usize = 150;

/// The model of a text that must have no errors.
fn model_of(text: &str) -> Model {
    load(text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

fn load(text: &str) -> Result<Model, String> {
    let loaded = model::load("model.als".as_ref(), &Memory::default().with("model.als", text), Dialect::V6);
    let errors = || loaded.diagnostics.iter().filter(|it| it.is_error()).map(|it| it.message.as_str()).collect();
    loaded.model.ok_or_else(errors)
}

fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("TEMPER_SEEDS") else { return 0..DEFAULT_SEEDS };
    let (from, to) = text.split_once("..").unwrap_or(("0", &text));
    let number = |text: &str| text.parse().expect("TEMPER_SEEDS is a number or a range, such as 500 or 40..50");
    number(from)..number(to)
}

/// The numbers of the models that a seed stands for. They are tried until one is small enough for brute force.
fn attempts(seed: u64) -> Range<u64> {
    100 * seed..100 * (seed + 1)
}

type Setting = (SolverChoice, Tuning);

/// Every optimisation, however small the model is.
const EAGER: Tuning = Tuning { at_any_size: true, ..Tuning::all(true) };

/// Everything on with each solver, and then these tunings with the solvers in turn.
fn settings_with(tunings: impl IntoIterator<Item = Tuning>) -> Vec<Setting> {
    let solvers = [SolverChoice::Varisat, SolverChoice::Cadical];
    let solvers = &solvers[..if cfg!(cadical) { 2 } else { 1 }];
    solvers.iter().map(|solver| (solver.clone(), EAGER)).chain(solvers.iter().cloned().cycle().zip(tunings)).collect()
}

/// The optimisations that few random models call for are switched off one by one in [`shapes`].
fn settings() -> Vec<Setting> {
    settings_with([
        Tuning { bit_vectors: false, ..EAGER },
        Tuning { skolems: false, ..EAGER },
        Tuning { symmetry: false, ..EAGER },
        Tuning { pinning: false, ..EAGER },
        Tuning { propagation: false, ..EAGER },
        Tuning::default(),
        Tuning::all(false),
    ])
}

/// The verdicts of the model's commands, none if it is too large for brute force, or what went wrong.
fn compare(text: &str, no_overflow: bool, settings: &[Setting]) -> Result<Vec<Verdict>, String> {
    let model = load(text).map_err(|error| format!("the model was rejected: {error}"))?;
    let request = |(solver, tuning)| Request { solver, tuning, no_overflow, cores: Cores::Never, ..Request::default() };
    let requests = settings.iter().cloned().map(request).collect_vec();
    let mut verdicts = Vec::new();
    for command in &model.commands {
        let scopes = Scopes::derive(&model, &command.scopes, command.span, command.scopes.steps.is_some());
        let scopes = scopes.map_err(|error| format!("the scope was rejected: {}", error.message))?;
        let Some(candidates) = brute::candidates(&model, &scopes, MAX_CANDIDATES) else {
            agree_with_each_other(&model, command, &requests)?;
            continue;
        };
        let expected = brute::instances((&model, command, &scopes), &candidates, no_overflow)?;
        let enumerates = scopes.steps.is_none() && expected.len() <= MAX_INSTANCES;
        for plain in &requests {
            let every = enumerates.then(|| Request { repeat: 100 * MAX_INSTANCES, ..plain.clone() });
            for request in [plain].into_iter().chain(&every) {
                let Request { solver, tuning, .. } = request;
                agree((&model, command, &scopes), &expected, request, &answer(&model, command, request))
                    .map_err(|what| format!("{}: {what}, on {solver:?} with {tuning:?}", command.label))?;
            }
        }
        verdicts.push(if expected.is_empty() { Verdict::Unsat } else { Verdict::Sat });
    }
    Ok(verdicts)
}

fn agree_with_each_other(model: &Model, command: &Command, requests: &[Request]) -> Result<(), String> {
    let answer = |request| {
        let Outcome { verdict, instances, diagnostics, .. } = answer(model, command, request);
        (verdict, instances.first().map(|it| it.states.len()), diagnostics.into_iter().find(|it| it.is_error()))
    };
    let answers = requests.iter().map(answer).collect_vec();
    match answers.iter().all_equal_value() {
        Ok((Verdict::Sat | Verdict::Unsat, ..)) => Ok(()),
        _ => Err(format!("{}: the settings answer {answers:?}", command.label)),
    }
}

fn agree(
    (model, _, scopes): (&Model, &Command, &Scopes),
    expected: &[&Instance],
    request: &Request,
    outcome: &Outcome,
) -> Result<(), String> {
    fn same<T: PartialEq + std::fmt::Debug>(what: &str, found: T, expected: T) -> Result<(), String> {
        if found == expected { Ok(()) } else { Err(format!("{what} {found:?}, but by brute force {expected:?}")) }
    }
    let messages = outcome.diagnostics.iter().map(|it| format!(" ({})", it.message)).collect::<String>();
    let verdict = if expected.is_empty() { Verdict::Unsat } else { Verdict::Sat };
    same("verdict", outcome.verdict, verdict).map_err(|what| what + &messages)?;
    let shortest = expected.iter().map(|instance| instance.states.len()).min();
    same("length of the trace", outcome.instances.first().map(|instance| instance.states.len()), shortest)?;
    if request.repeat == 1 || expected.is_empty() {
        return Ok(());
    }
    same("exhausted", outcome.exhausted, true).map_err(|what| what + &messages)?;
    let found: BTreeSet<_> = outcome.instances.iter().map(|instance| brute::shape(model, instance)).collect();
    let shapes: BTreeSet<_> = expected.iter().map(|instance| brute::shape(model, instance)).collect();
    same("instances up to renaming", (found.len(), found == shapes), (shapes.len(), true))?;
    // Bounds give an exact extension atoms of its own, and an order is fixed in one place only.
    let is_pinned = |sig: SigId| {
        model[sig].made_exact.is_some() || (!model[sig].is_top_level() && scopes.of(sig).is_some_and(|it| it.exact))
    };
    if request.tuning.symmetry || model.sig_ids().any(is_pinned) {
        return Ok(());
    }
    same("instances", outcome.instances.len(), expected.len())
}

/// Drops lines for as long as the model still loads and still fails.
fn shrunk(text: String, no_overflow: bool) -> String {
    let without = |line: &str| text.replacen(&format!("{line}\n"), "", 1);
    let fails = |text: &String| {
        text.contains(" for ") && load(text).is_ok() && compare(text, no_overflow, &settings()).is_err()
    };
    text.lines().map(without).find(fails).map_or(text.clone(), |smaller| shrunk(smaller, no_overflow))
}

fn agrees_with_brute_force(kind: Kind, no_overflow: bool) {
    on_big_stack(|| {
        let (mut verdicts, mut failures) = (Vec::new(), Vec::new());
        for seed in seeds() {
            for text in attempts(seed).map(|attempt| generate::model(kind, attempt)) {
                match compare(&text, no_overflow, &settings()) {
                    Ok(found) if found.is_empty() => continue,
                    Ok(found) => verdicts.extend(found),
                    Err(_) => failures.push((seed, shrunk(text, no_overflow))),
                }
                break;
            }
        }
        let failed: Vec<u64> = failures.iter().map(|(seed, _)| *seed).collect();
        if let Some((seed, text)) = failures.iter().min_by_key(|(_, text)| text.len()) {
            panic!(
                "seeds {failed:?} fail. Seed {seed}: {}\n{text}",
                compare(text, no_overflow, &settings()).unwrap_err()
            );
        }
        let unsat = verdicts.iter().filter(|verdict| **verdict == Verdict::Unsat).count();
        println!("{kind:?}: {} commands agree, {unsat} of them unsatisfiable", verdicts.len());
        let is_telling = unsat >= seeds().count() / 10 && verdicts.len() - unsat >= seeds().count() / 10;
        assert!(is_telling, "only {} commands were compared, {unsat} of them unsatisfiable", verdicts.len());
    });
}

#[test]
fn relations() {
    agrees_with_brute_force(Kind::Relations, false);
}

#[test]
fn integers_that_wrap() {
    agrees_with_brute_force(Kind::Integers, false);
}

#[test]
fn integers_that_must_not_overflow() {
    agrees_with_brute_force(Kind::Integers, true);
}

#[test]
fn orders_and_witnesses() {
    agrees_with_brute_force(Kind::Ordered, false);
}

#[test]
fn traces() {
    agrees_with_brute_force(Kind::Temporal, false);
}
