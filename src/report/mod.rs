//! Turns results into text, JSON, Alloy's XML and Graphviz DOT. Everything here returns a value, and
//! the same result always gives the same value.

mod core;
mod diagnostic;
pub mod diff;
mod dot;
pub mod games;
pub mod grade;
mod inert;
pub mod json;
mod lasso;
pub mod names;
mod order;
mod picture;
mod style;
mod table;
mod value;
mod verdict;
pub mod verify;
mod why;
mod xml;

use std::time::Duration;

pub use core::core_heading;
pub use diagnostic::diagnostics;
pub use dot::dot;
pub use inert::inert;
pub use names::Names;
pub use picture::instance_text;
pub use style::Style;
pub use value::value_text;
pub use verdict::{Tally, answer, command_text, file_heading, scope_words};
pub use xml::xml;

use crate::answer::{Outcome, Request};
use crate::model::{Command, CommandKind, Model};
use crate::solve::Verdict;
use crate::source::Diagnostic;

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
    /// Statistics are reported only when this is given.
    pub times: Option<Times>,
    /// The files written for it.
    pub exports: &'a [String],
    /// The warnings of earlier commands, which text does not repeat.
    pub told: &'a [Diagnostic],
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
        let (no_overflow, repeated) = (request.no_overflow, request.repeat > 1);
        Checked { model, index, outcome, no_overflow, repeated, times: None, exports: &[], told: &[] }
    }

    pub fn command(&self) -> &'a Command {
        &self.model.commands[self.index]
    }

    /// Whether a `run` has an instance and a `check` none, or the `expect` is met; `None` without a verdict.
    pub fn as_hoped(&self) -> Option<bool> {
        let hoped = self.command().expect.unwrap_or(self.command().kind == CommandKind::Run);
        match self.outcome.verdict {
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
