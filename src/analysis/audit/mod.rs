//! Audits: warnings that an answer, though right, may not mean what the user thinks.
//!
//! They never change a verdict. Those that need a solver get a ration of work that grows with the work
//! of the verdict, and one that runs out leaves a note.

mod empty;
mod numbers;
mod overflow;
mod premise;
mod silence;
mod start;

pub use overflow::{largest_literal, least_bitwidth};
pub use silence::silence;

use super::formulas::{nodes, reached};
use super::job::{Job, describe_halt};
use super::{Outcome, Verdict};
use crate::model::{CommandKind, Expr, Model};
use crate::problem::Halt;
use crate::source::{Code, Diagnostic, Span};

/// The least ration of an audit.
const WORK: u64 = 25_000;

/// The `+` and `-` that look like arithmetic, in these formulas and all that they call.
pub fn set_operators<'a>(model: &'a Model, formulas: impl IntoIterator<Item = &'a Expr>) -> Vec<Diagnostic> {
    let mut found = numbers::set_operators(model, 0, &nodes(model, formulas));
    silence(model, None, &mut found);
    found
}

impl Job<'_> {
    /// `effort` is the work that the verdict took.
    pub(super) fn audit(&self, outcome: &mut Outcome, effort: u64) {
        let (model, nodes) = (self.model, reached(self.model, self.command));
        let mut audit = Audit { job: self, ration: WORK + effort / 2, outcome };
        let found = &mut audit.outcome.diagnostics;
        found.extend(empty::bodies(model, self.command, &nodes));
        found.extend(numbers::set_operators(model, self.scopes.bitwidth, &nodes));
        found.extend(overflow::literals(self, &nodes));
        match audit.outcome.verdict {
            Verdict::Sat => audit.wraparound(&nodes),
            Verdict::Unsat if self.command.kind == CommandKind::Check => audit.claim(),
            _ => {}
        }
    }
}

struct Audit<'a> {
    job: &'a Job<'a>,
    ration: u64,
    outcome: &'a mut Outcome,
}

impl Audit<'_> {
    fn report(&mut self, diagnostic: Diagnostic) {
        self.outcome.diagnostics.push(diagnostic);
    }

    /// The answer, or `None` and a note. `question` follows "could not tell whether".
    fn settled<T>(&mut self, answer: Result<T, Halt>, code: Code, question: &str) -> Option<T> {
        let unfinished = |halt| {
            let why = describe_halt(halt, self.job.command).1.message;
            let message = format!("the audit `{code}` could not tell whether {question}: {why}");
            let note = Diagnostic::note(Code::AuditIncomplete, message).at(self.job.command.span);
            let warning = Diagnostic::warning(code, "").at(self.job.command.formula.span);
            if !self.outcome.diagnostics.contains(&note) && !self.is_silenced(&warning) {
                self.report(note);
            }
        };
        answer.map_err(unfinished).ok()
    }

    fn quote(&self, span: Span) -> String {
        format!("`{}`", self.job.model.sources.excerpt(span))
    }

    fn is_silenced(&self, warning: &Diagnostic) -> bool {
        let mut sample = vec![warning.clone()];
        silence(self.job.model, Some(self.job.command), &mut sample);
        sample.is_empty()
    }
}
