//! Turns results into text, JSON, Alloy's XML and Graphviz DOT. Everything here returns a value, and
//! the same result always gives the same value.

pub mod blame;
mod core;
mod diagnostic;
pub mod diff;
mod dot;
pub mod drawing;
pub mod events;
mod example;
pub mod functions;
pub mod games;
pub mod grade;
mod inert;
pub mod json;
#[cfg(not(target_family = "wasm"))]
pub mod junit;
mod lasso;
pub mod listing;
pub mod mutate;
pub mod names;
mod order;
mod picture;
pub mod profile;
mod style;
mod sweep;
mod table;
mod value;
mod verdict;
pub mod verify;
mod xml;

use std::time::Duration;

pub use core::core_heading;
pub use diagnostic::diagnostics;
pub use dot::dot;
pub use example::{example, explored_example};
pub use inert::inert;
pub use names::Names;
pub use picture::instance_text;
pub use style::Style;
pub use value::value_text;
pub use verdict::{Tally, answer, command_text, file_heading, headline, scope_words};
pub use xml::xml;

use crate::answer::{Outcome, Request};
use crate::budget::{Budget, Stop};
use crate::instance::Instance;
use crate::model::{Command, CommandKind, Model};
use crate::solve::Verdict;
use crate::source::{Code, Diagnostic};

/// A command with its outcome.
#[derive(Clone, Copy)]
pub struct Checked<'a> {
    pub model: &'a Model,
    /// Into [`Model::commands`].
    pub index: usize,
    pub outcome: &'a Outcome,
    pub no_overflow: bool,
    /// Whether more than one instance was asked for.
    pub repeated: bool,
    /// If the instances were only to be counted, how many at most.
    pub counted_up_to: Option<usize>,
    /// Statistics are reported only when this is given.
    pub times: Option<Times>,
    /// The files written for it.
    pub exports: &'a [String],
    /// The warnings of earlier commands, which text does not repeat.
    pub told: &'a [Diagnostic],
    /// Ends a long list of instances early.
    pub budget: Option<&'a Budget>,
}

/// The times that the analysis does not take itself.
#[derive(Clone, Copy, Debug)]
pub struct Times {
    /// Reading and type-checking the whole file.
    pub parsing: Duration,
    /// The whole analysis of the command.
    pub total: Duration,
}

impl<'a> Checked<'a> {
    /// With no times and no exports.
    pub fn new(model: &'a Model, index: usize, outcome: &'a Outcome, request: &Request) -> Checked<'a> {
        Checked {
            model,
            index,
            outcome,
            no_overflow: request.no_overflow,
            repeated: request.repeat > 1 && !request.count,
            counted_up_to: request.count.then_some(request.repeat),
            times: None,
            exports: &[],
            told: &[],
            budget: None,
        }
    }

    pub fn command(&self) -> &'a Command {
        &self.model.commands[self.index]
    }

    /// The first instance, and the others for as long as the budget lasts. See [`Checked::cut_short`].
    pub fn instances(&self) -> impl Iterator<Item = &'a Instance> + use<'a> {
        let budget = self.budget;
        let (first, others) = self.outcome.instances.split_at(self.outcome.instances.len().min(1));
        first.iter().chain(others.iter().take_while(move |_| budget.is_none_or(|budget| budget.check().is_ok())))
    }

    /// The instances, or the near miss alone.
    pub fn drawn(&self) -> impl Iterator<Item = &'a Instance> + use<'a> {
        self.instances().chain(self.near_miss())
    }

    /// What is shown in place of an instance, if there is none.
    pub fn near_miss(&self) -> Option<&'a Instance> {
        Some(&self.outcome.core.as_ref()?.near_miss.as_ref()?.instance)
    }

    /// The warning for a report that holds only this many of the instances.
    pub fn cut_short(&self, reported: usize) -> Option<Diagnostic> {
        let found = self.outcome.instances.len();
        if reported >= found {
            return None;
        }
        let written = format!("only {reported} of the {found} instances found");
        let warning = match self.budget.and_then(|budget| budget.watch().err()) {
            Some(Stop::Timeout(_)) => {
                Diagnostic::warning(Code::Timeout, format!("there was time to write out {written}"))
                    .hint("ask for fewer with --repeat, or allow more time")
            }
            Some(Stop::Cancelled) => {
                Diagnostic::warning(Code::Interrupted, format!("the work was interrupted after writing out {written}"))
            }
            // Time does not come back and a switch stays thrown, but memory may have been freed since.
            Some(Stop::Limit(_)) | None => {
                Diagnostic::warning(Code::Limit, format!("there was memory to write out {written}"))
                    .hint("ask for fewer with --repeat, or allow more with --memory")
            }
        };
        Some(warning)
    }

    /// Whether a `run` has an instance and a `check` none, or the `expect` is met; `None` without a verdict,
    /// and for a count that was not finished.
    pub fn as_hoped(&self) -> Option<bool> {
        let hoped = self.command().expect.unwrap_or(self.command().kind == CommandKind::Run);
        let is_below_most = self.counted_up_to.is_some_and(|most| self.outcome.count.instances < most);
        let is_count_unfinished = is_below_most && !self.outcome.exhausted;
        match self.outcome.verdict {
            Verdict::Sat if is_count_unfinished => None,
            Verdict::Sat => Some(hoped),
            Verdict::Unsat => Some(!hoped),
            Verdict::Unknown | Verdict::Error => None,
        }
    }
}

/// The command as a sentence names it, such as `run twoCanWin`.
pub fn title(command: &Command) -> String {
    let keyword = match command.kind {
        CommandKind::Run => "run",
        CommandKind::Check => "check",
    };
    format!("{keyword} {}", command.label)
}

/// A number with its noun, such as `1 state` or `3 states`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Records of equal length as CSV.
fn csv(line_end: csv::Terminator, records: impl Iterator<Item = Vec<String>>) -> String {
    // The writer quotes a cell that holds the comment sign. Many spreadsheets split at `;`, so that is named as one.
    let mut writer = csv::WriterBuilder::new().terminator(line_end).comment(Some(b';')).from_writer(Vec::new());
    for record in records {
        writer.write_record(record).expect("the records have one length");
    }
    let bytes = writer.into_inner().expect("memory takes any bytes");
    String::from_utf8(bytes).expect("the cells are text")
}
