//! One command at one set of scopes, from its problem to a re-checked verdict.

use std::time::{Duration, Instant};

use super::proof::Conclusion;
use super::search::Search;
use super::small::Aim;
use super::turns::take_turns;
use super::{Cores, Outcome, Request, Verdict, silence};
use crate::budget::{Budget, Stop};
use crate::eval::{self, Rejection};
use crate::instance::Instance;
use crate::model::{Command, CommandKind, Model};
use crate::problem::{self, Halt, Members, Question, Reach, Scopes};
use crate::source::{Code, Diagnostic};

/// The time for a core, unless the command's own limit ends sooner.
const CORE_TIME: Duration = Duration::from_secs(30);
/// The ration for saying why a counterexample is one.
const WHY_WORK: u64 = 10_000;

#[derive(Clone)]
pub struct Job<'a> {
    pub model: &'a Model,
    pub command: &'a Command,
    pub request: &'a Request,
    pub budget: Budget,
    pub scopes: Scopes,
}

/// The verdict that a halt stands for, and what to tell the user.
pub fn describe_halt(halt: Halt, command: &Command) -> (Verdict, Diagnostic) {
    let (stop, span) = match halt {
        Halt::Invalid(diagnostic) => {
            return (Verdict::Error, Diagnostic { span: diagnostic.span.or(Some(command.span)), ..*diagnostic });
        }
        Halt::Stopped(stop, span) => (stop, span.unwrap_or(command.span)),
    };
    let diagnostic = match &stop {
        Stop::Timeout(_) => Diagnostic::warning(Code::Timeout, stop.to_string()).at(span),
        Stop::Cancelled => Diagnostic::warning(Code::Interrupted, stop.to_string()).at(command.span),
        Stop::Limit(what) => Diagnostic::warning(Code::Limit, what).at(span).hint("try smaller scopes"),
    };
    (Verdict::Unknown, diagnostic)
}

impl<'a> Job<'a> {
    pub fn new(model: &'a Model, command: &'a Command, request: &'a Request, budget: &Budget) -> Result<Job<'a>, Halt> {
        let scopes = Scopes::derive(model, &command.scopes, command.span, Reach::of(model, command)?.is_temporal)?;
        Ok(Job { model, command, request, budget: budget.clone(), scopes })
    }

    /// The whole command, as the user wrote it.
    pub fn question(&self) -> Question<'_> {
        Question {
            model: self.model,
            command: self.command,
            scopes: &self.scopes,
            no_overflow: self.request.no_overflow,
            tuning: self.request.tuning,
            members: Members::All,
            relaxed: &[],
            kept: None,
        }
    }

    /// Whether the question has an instance, which is neither read nor re-checked.
    pub fn is_satisfiable(&self, question: Question) -> Result<bool, Halt> {
        let problem = problem::build(question, &self.budget)?;
        let mut search = self.side_search(&problem);
        Ok(search.attempt(search.longest(), &[])?.is_ok())
    }

    pub fn dimacs(&self) -> Result<String, Halt> {
        let problem = problem::build(self.question(), &self.budget)?;
        Search::new(&problem, &self.request.backend(), &self.budget).dimacs()
    }

    /// `kept` is an instance of an earlier stage, to be extended.
    pub fn run(&self, kept: Option<&Instance>) -> Outcome {
        let mut outcome = Outcome::new(Verdict::Unknown, Some(self.scopes.clone()));
        if let Err(halt) = self.find_instances(Question { kept, ..self.question() }, &mut outcome) {
            let (verdict, diagnostic) = describe_halt(halt, self.command);
            outcome.diagnostics.push(diagnostic);
            // Running out of time for further instances leaves the first one standing.
            if outcome.instances.is_empty() || verdict == Verdict::Error {
                (outcome.verdict, outcome.instances) = (verdict, Vec::new());
            }
        }
        outcome.certified = self.request.certify && outcome.verdict == Verdict::Unsat;
        outcome
    }

    /// Adds what the request asks for beyond the verdict: a core, audits, reasons and a sweep.
    pub fn explain(&self, outcome: &mut Outcome) {
        let effort = self.budget.spent();
        let wanted = match self.request.cores {
            Cores::Never => false,
            Cores::ForRuns => self.command.kind == CommandKind::Run,
            Cores::Always => true,
        };
        if wanted && outcome.verdict == Verdict::Unsat && self.is_unbounded() {
            let message = "no core is shown: a core needs a bound on the steps";
            outcome.diagnostics.push(Diagnostic::note(Code::NoCore, message).at(self.command.span));
        } else if wanted && outcome.verdict == Verdict::Unsat {
            match (Job { budget: self.budget.at_most(CORE_TIME), ..self.clone() }).core() {
                Ok(core) => outcome.core = Some(core),
                Err(halt) => {
                    let message = format!("no core is shown: {}", describe_halt(halt, self.command).1.message);
                    outcome.diagnostics.push(Diagnostic::note(Code::NoCore, message).at(self.command.span));
                }
            }
        }
        if self.request.audits && outcome.verdict != Verdict::Error {
            if let (CommandKind::Check, Some(instance)) = (self.command.kind, outcome.instances.first()) {
                outcome.why = self.rationed(WHY_WORK).why(instance);
            }
            self.audit(outcome, effort);
        }
        if self.request.sweep && outcome.verdict != Verdict::Error {
            self.sweep(outcome);
        }
        silence(self.model, Some(self.command), &mut outcome.diagnostics);
    }

    fn find_instances(&self, question: Question, outcome: &mut Outcome) -> Result<(), Halt> {
        let start = Instant::now();
        let problem = problem::build(question, &self.budget)?;
        let mut search = Search::new(&problem, &self.request.backend(), &self.budget);
        let result = self.search(&mut search, outcome);
        outcome.stats = search.stats();
        outcome.stats.encoding = start.elapsed().saturating_sub(outcome.stats.solving);
        result
    }

    fn search(&self, search: &mut Search, outcome: &mut Outcome) -> Result<(), Halt> {
        let is_unbounded = self.is_unbounded();
        let needs_proof = is_unbounded && self.request.prove;
        let conclusion = match self.takes_turns() {
            true => take_turns(search, &self.budget).map(Conclusion::from),
            false => search.conclude(needs_proof),
        };
        match (conclusion, search.cleared()) {
            (Ok(Conclusion::Found(mut found)), _) => {
                outcome.verdict = Verdict::Sat;
                let is_incremental = self.request.backend().is_incremental();
                if self.request.shrink && is_incremental {
                    let aim = if self.command.kind == CommandKind::Check { Aim::Everything } else { Aim::Integers };
                    found = self.shrink(search, &[], found, aim, self.budget.spent());
                }
                self.list_instances(search, found, outcome)
            }
            (Ok(Conclusion::Proved), _) if needs_proof => {
                outcome.verdict = Verdict::Unsat;
                let message = "this is proved by induction, for traces of every length";
                outcome.diagnostics.push(Diagnostic::note(Code::Proved, message).at(self.command.span));
                Ok(())
            }
            (Ok(_), _) if !is_unbounded => {
                outcome.verdict = Verdict::Unsat;
                Ok(())
            }
            (result, cleared) => {
                outcome.diagnostics.extend(cleared.map(|states| self.bound_reached(states, is_unbounded)));
                result.map(drop)
            }
        }
    }

    /// Whether to look without symmetry breaking too: only where one instance is wanted, and likely to exist.
    fn takes_turns(&self) -> bool {
        let is_likely = self.command.expect.unwrap_or(self.command.kind == CommandKind::Run);
        is_likely && self.scopes.steps.is_none() && self.request.repeat == 1 && self.request.backend().can_resume()
    }

    pub fn is_unbounded(&self) -> bool {
        self.scopes.steps.is_some_and(|steps| steps.max.is_none())
    }

    fn bound_reached(&self, states: u32, is_unbounded: bool) -> Diagnostic {
        let sought = if self.command.kind == CommandKind::Run { "instance" } else { "counterexample" };
        let message = format!("there is no {sought} of up to {states} steps; longer traces were not searched");
        let mut diagnostic = Diagnostic::note(Code::StepsReached, message).at(self.command.span);
        diagnostic.counts.push(("steps", states.into()));
        let advice = format!("for a verdict, give a bound, such as `{states} steps`");
        match (is_unbounded, self.request.prove) {
            (false, _) => diagnostic,
            (true, false) => diagnostic.hint(format!("{advice}, or try `--prove`")),
            (true, true) => diagnostic.hint(format!("no proof was found; {advice}")),
        }
    }

    /// Has the evaluator confirm an instance. Gives a warning if that is beyond it.
    pub fn recheck(&self, instance: &Instance) -> Result<Option<Diagnostic>, Halt> {
        match eval::recheck(self.model, self.command, &self.scopes, instance, self.request.no_overflow, &self.budget) {
            Ok(()) => Ok(None),
            Err(Rejection::Stopped(stop)) => Err(stop.into()),
            Err(Rejection::Undecided(why)) => {
                let message = format!("this instance could be re-checked only in part: {why}");
                Ok(Some(Diagnostic::warning(Code::PartlyChecked, message).at(self.command.span)))
            }
            Err(Rejection::Violated { span, what }) => {
                let message = format!("the instance that was found failed its re-check: {what}");
                let hint = "this is a bug in temper, not in the model; please report it with the model";
                Err(Diagnostic::error(Code::InternalError, message).at(span).hint(hint).into())
            }
        }
    }
}
