//! Takes the commands that pass on a model, and says whether one of them fails on another version of it.
//!
//! An instance that a command had before is tried first, as the evaluator is far quicker than the solver. That can
//! only show that a command has an instance. That it has none is always the solver's word.

use itertools::Itertools;

use crate::answer::{Cores, Outcome, Request, answer};
use crate::eval;
use crate::instance::Instance;
use crate::model::{self, Command, CommandKind, Model};
use crate::solve::{Query, Verdict};
use crate::source::{Code, Diagnostic};

/// How many instances are kept for each command, beside its own.
const MAX_KNOWN: usize = 3;
/// The ration for trying one instance.
const TRIAL_WORK: u64 = 2_000;

/// A command that passes.
#[derive(Clone)]
struct Case {
    /// Into [`Model::commands`].
    index: usize,
    expects_instance: bool,
    /// Its instances on the model and on other versions, the latest last.
    known: Vec<Instance>,
}

/// It learns from each version that it is run on, so work that must not depend on other work takes a clone.
#[derive(Clone)]
pub struct Suite {
    /// The one that caught a version last comes first.
    cases: Vec<Case>,
    request: Request,
}

/// Why a command is no part of the suite.
pub enum Lapse {
    /// Holds its instance, if it fails by having one.
    Fails(Option<Box<Instance>>),
    /// It reached a limit, or cannot run.
    Unanswered(Diagnostic),
}

pub enum Notice {
    Caught,
    Missed,
    /// No command fails, but one reached a limit.
    Unknown(Diagnostic),
    /// No command fails, but one cannot run on this version.
    Broken,
}

impl Suite {
    /// Runs the commands that are written in the model, and gives those that do not pass by their indices.
    pub fn new(model: &Model, request: &Request) -> (Suite, Vec<(usize, Lapse)>) {
        let request = Request { cores: Cores::Never, audits: false, shrink: false, sweep: false, ..request.clone() };
        let mut cases = Vec::new();
        let mut lapses = Vec::new();
        for (index, command) in model.commands.iter().enumerate().filter(|(_, command)| command.is_written()) {
            let outcome = answer(model, command, &request);
            let expects_instance = command.expect.unwrap_or(command.kind == CommandKind::Run);
            match outcome.verdict {
                Verdict::Unknown | Verdict::Error => {
                    lapses.push((index, Lapse::Unanswered(last_reason(outcome.diagnostics))))
                }
                verdict if (verdict == Verdict::Sat) != expects_instance => {
                    lapses.push((index, Lapse::Fails(reusable(outcome.instances).pop().map(Box::new))));
                }
                _ => cases.push(Case { index, expects_instance, known: reusable(outcome.instances) }),
            }
        }
        // Finding an instance is mostly quicker than showing that there is none.
        cases.sort_by_key(|case| !case.expects_instance);
        (Suite { cases, request }, lapses)
    }

    pub fn commands(&self) -> usize {
        self.cases.len()
    }

    /// The version has the model's commands, signatures and fields under the same numbers. `may_differ` is false for
    /// the commands that are known to mean the same in it.
    pub fn run(&mut self, version: &Model, may_differ: &dyn Fn(usize) -> bool) -> Notice {
        let mut open = Vec::new();
        for (position, case) in self.cases.iter().enumerate().filter(|(_, case)| may_differ(case.index)) {
            if !has_known_instance(version, &version.commands[case.index], &case.known, &self.request) {
                open.push(position);
            } else if !case.expects_instance {
                return Notice::Caught;
            }
        }
        let mut is_broken = false;
        let mut doubt = None;
        for position in open {
            let case = &mut self.cases[position];
            let outcome = answer(version, &version.commands[case.index], &self.request);
            match outcome.verdict {
                Verdict::Error if !is_fault_of_temper(&outcome) => is_broken = true,
                Verdict::Unknown | Verdict::Error => doubt = Some(last_reason(outcome.diagnostics)),
                verdict => {
                    case.learn(outcome.instances);
                    if (verdict == Verdict::Sat) != case.expects_instance {
                        self.cases[..=position].rotate_right(1);
                        return Notice::Caught;
                    }
                }
            }
        }
        match doubt {
            Some(reason) => Notice::Unknown(reason),
            None if is_broken => Notice::Broken,
            None => Notice::Missed,
        }
    }
}

impl Case {
    fn learn(&mut self, instances: Vec<Instance>) {
        self.known.extend(reusable(instances));
        if self.known.len() > 1 + MAX_KNOWN {
            self.known.remove(1);
        }
    }
}

/// Without their witnesses, whose variables have other numbers in another version.
fn reusable(instances: Vec<Instance>) -> Vec<Instance> {
    instances.into_iter().map(|instance| Instance { witnesses: Vec::new(), ..instance }).collect()
}

fn has_known_instance(version: &Model, command: &Command, known: &[Instance], request: &Request) -> bool {
    let has_stages = command.previous.is_some() || command.scopes.sigs.iter().any(|scope| scope.growth.is_some());
    if known.is_empty() || has_stages {
        return false;
    }
    let made = Query::new(version, command.goal(), command.scopes.clone(), request.settings(), request.budget());
    let Ok(query) = made else { return false };
    // The re-check takes `String` as it finds it, but a command has just the strings that it mentions.
    let strings = model::strings(&query.reached());
    known.iter().any(|instance| {
        let budget = query.rationed(TRIAL_WORK).budget;
        instance.objects.iter().filter_map(|object| object.string.as_ref()).sorted().eq(&strings)
            && eval::recheck(version, &query.goal, &query.scopes, instance, request.no_overflow, &budget).is_ok()
    })
}

fn is_fault_of_temper(outcome: &Outcome) -> bool {
    outcome.diagnostics.iter().any(|diagnostic| matches!(diagnostic.code, Code::InternalError | Code::Solver))
}

pub fn last_reason(mut reasons: Vec<Diagnostic>) -> Diagnostic {
    reasons.pop().unwrap_or_else(|| Diagnostic::warning(Code::Limit, "no answer was reached"))
}
