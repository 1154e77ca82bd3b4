//! Answers a user's command: its verdict from `solve`, then what `explain` and `audit` have to add.

mod cut_off;
mod outcome;
mod request;
mod stages;

use std::time::Duration;

pub use outcome::Outcome;
pub use request::{Cores, Request};

use crate::audit::{self, Subject};
use crate::explain;
use crate::model::machine::Machine;
use crate::model::{Command, CommandKind, Model};
use crate::sat::Cubes;
use crate::solve::{self, Query, Verdict, describe_halt};
use crate::source::{Code, Diagnostic};
use crate::strategy::trace;

/// The time for any core, unless the command's own limit ends sooner: this, and a multiple of the verdict's time.
const CORE_TIME: Duration = Duration::from_secs(30);
const CORE_TIME_PER_VERDICT: u32 = 20;
/// The ration for a core that was not asked for: up to about half a second, and a multiple of the verdict's work.
const CORE_WORK: u64 = 20_000;
const CORE_WORK_PER_VERDICT: u64 = 3;
/// The ration for saying why a counterexample is one.
const BLAME_WORK: u64 = 10_000;
/// The ration for naming the events of one trace.
const EVENTS_WORK: u64 = 10_000;
/// The least ration for the audit `excluded-play`.
const PLAY_WORK: u64 = 100_000;

/// The thread needs a stack of [`crate::budget::STACK_BYTES`].
pub fn answer(model: &Model, command: &Command, request: &Request) -> Outcome {
    answer_telling(model, command, request, &|_| {})
}

/// Like [`answer`]. `tell` gets the verdict before any work goes into explaining it.
pub fn answer_telling(model: &Model, command: &Command, request: &Request, tell: &dyn Fn(&Outcome)) -> Outcome {
    stages::answer(model, command, request, tell)
}

/// The command as so many formulas, of which one is satisfiable exactly when the command is.
pub fn cubes(model: &Model, command: &Command, request: &Request, count: usize) -> Result<Cubes, Diagnostic> {
    let split = || {
        let query = Query::new(model, command.goal(), command.scopes.clone(), request.settings(), request.budget())?;
        Ok(Cubes::split(solve::formula(&query)?, count, &query.budget)?)
    };
    split().map_err(|halt| describe_halt(halt, command.span).1)
}

/// Adds what the request asks for beyond the verdict: a core, reasons, audits and a sweep.
fn elaborate(query: &Query, command: &Command, request: &Request, outcome: &mut Outcome) {
    if outcome.verdict == Verdict::Error {
        return;
    }
    let effort = query.budget.spent();
    if outcome.verdict == Verdict::Unsat && request.cores.includes(command.kind) {
        add_core(query, request, effort, outcome);
    }
    let explains = request.audits || request.illustrates;
    if explains && command.kind == CommandKind::Check {
        let mut each =
            outcome.instances.iter().map(|instance| explain::blame_goal(&query.rationed(BLAME_WORK), instance));
        outcome.blame = each.next().unwrap_or_default();
        if request.illustrates {
            outcome.further_blame = each.collect();
        }
    }
    if request.audits {
        let subject = Subject {
            query,
            command,
            verdict: outcome.verdict,
            instances: &outcome.instances,
            effort,
            patience: request.audit_effort,
            allowed: &request.allowed,
            wants_exhibits: request.illustrates,
        };
        let findings = audit::audit(&subject, outcome.core.take(), request.cores != Cores::Never);
        outcome.core = findings.core;
        outcome.diagnostics.extend(findings.diagnostics);
        outcome.exhibits = findings.exhibits;
        if (command.kind, outcome.verdict) == (CommandKind::Check, Verdict::Unsat) {
            let ration = (PLAY_WORK + 2 * effort).saturating_mul(request.audit_effort);
            add_excluded_play(&query.rationed(ration), command, request, outcome);
        }
    }
    if explains {
        add_events(query, command, outcome);
    }
    if request.sweep {
        outcome.sweep = audit::sweep(query, request.wanted(command), outcome.verdict, request.timeout, &request.cancel);
        outcome.diagnostics.extend(audit::scope_sensitive(query, &outcome.sweep));
    }
}

/// This audit needs `strategy`, which stands above the others.
fn add_excluded_play(query: &Query, command: &Command, request: &Request, outcome: &mut Outcome) {
    let warning = Diagnostic::warning(Code::ExcludedPlay, "").at(command.formula.span);
    if !audit::is_silenced(query.model, command, &request.allowed, &warning) {
        let has_start_warning = outcome.diagnostics.iter().any(|it| it.code == Code::ExcludedStart);
        outcome.diagnostics.extend(trace::excluded_play(query, command, has_start_warning));
    }
}

/// Names the events of each trace that will be shown.
fn add_events(query: &Query, command: &Command, outcome: &mut Outcome) {
    let near_miss = outcome.core.as_mut().and_then(|core| core.near_miss.as_mut());
    let traces: Vec<_> = outcome.instances.iter_mut().chain(near_miss.map(|miss| &mut miss.instance)).collect();
    if traces.is_empty() {
        return;
    }
    let Some(machine) = Machine::of(query.model, command) else { return };
    for trace in traces {
        explain::name_events(&machine, trace, query.settings.no_overflow, &query.rationed(EVENTS_WORK).budget);
    }
}

fn add_core(query: &Query, request: &Request, effort: u64, outcome: &mut Outcome) {
    let no_core =
        |obstacle: &str| Diagnostic::note(Code::NoCore, format!("no core is shown: {obstacle}")).at(query.goal.span);
    if query.is_unbounded() {
        outcome.diagnostics.push(no_core("a core needs a bound on the steps"));
        return;
    }
    let is_asked_for = request.cores == Cores::Always;
    let ration = CORE_WORK + CORE_WORK_PER_VERDICT * effort;
    let verdict_time = outcome.stats.encoding + outcome.stats.solving;
    let limited = query.on(query.budget.at_most(CORE_TIME + CORE_TIME_PER_VERDICT * verdict_time));
    let limited = if is_asked_for { limited } else { limited.rationed(ration) };
    match explain::core(&limited, request.audits) {
        Ok(core) => outcome.core = Some(core),
        Err(halt) => {
            let note = no_core(&describe_halt(halt, query.goal.span).1.message);
            outcome.diagnostics.push(if is_asked_for { note } else { note.hint("`--core` searches for longer") });
        }
    }
}
