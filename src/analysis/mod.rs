//! Answers requests about a typed model: verdicts, instances, cores, audits and explanations.

mod aside;
mod audit;
mod core;
pub mod diff;
mod formulas;
mod given;
pub mod grade;
mod job;
mod outcome;
mod proof;
mod repeat;
mod request;
mod search;
mod small;
mod stages;
mod starts;
mod sweep;
mod turns;
mod why;

use crate::budget::Budget;
use crate::model::{Command, Model};
pub use crate::problem::{Member, Role};
use crate::source::Diagnostic;
pub use audit::{set_operators, silence};
use job::{Job, describe_halt};
pub use outcome::*;
#[cfg(test)]
pub use proof::prove;
pub use request::*;

/// Answers one command. The thread needs a stack of [`crate::budget::STACK_BYTES`].
pub fn analyse(model: &Model, command: &Command, request: &Request) -> Outcome {
    stages::answer(model, command, request, &Budget::new(request.timeout, request.cancel.clone()))
}

/// The command as one formula, which is satisfiable exactly when the command is. For a temporal
/// command that is the formula of its longest traces, which subsume the shorter ones.
pub fn dimacs(model: &Model, command: &Command, request: &Request) -> Result<String, Diagnostic> {
    let budget = Budget::new(request.timeout, request.cancel.clone());
    let text = Job::new(model, command, request, &budget).and_then(|job| job.dimacs());
    text.map_err(|halt| describe_halt(halt, command).1)
}
