//! Audits: warnings that an answer, though right, may not mean what the user thinks.
//!
//! They never change a verdict. Those that need a solver get a ration of work that grows with the work
//! of the verdict, and one that runs out leaves a note.

mod empty;
mod exhibit;
mod numbers;
mod overflow;
mod premise;
mod profile;
mod silence;
mod slips;
mod start;
pub mod starts;
mod sweep;

pub use exhibit::Exhibit;
pub use profile::{Census, Declared, Finding, Profile, Topic, Undecided, profile};
pub use silence::{is_silenced, silence, withhold};
pub use slips::{SLIP_WORK, Slips, slips};
pub use sweep::{Swept, scope_sensitive, sweep};

use crate::explain::Core;
use crate::instance::Instance;
use crate::model::{Command, CommandKind, Expr, Model};
use crate::problem::Halt;
use crate::solve::{Query, Verdict, describe_halt};
use crate::source::{Code, Diagnostic, Span};

/// The least ration of an audit.
const WORK: u64 = 25_000;

/// The `+` and `-` that look like arithmetic, in these formulas and all that they call.
pub fn set_operators<'a>(model: &'a Model, formulas: impl IntoIterator<Item = &'a Expr>) -> Vec<Diagnostic> {
    numbers::set_operators(model, 0, &model.nodes(formulas))
}

/// A user's command with its answer.
pub struct Subject<'a> {
    pub query: &'a Query<'a>,
    pub command: &'a Command,
    pub verdict: Verdict,
    pub instances: &'a [Instance],
    /// The work that the verdict took.
    pub effort: u64,
    /// What the ration of each audit is multiplied by.
    pub patience: u64,
    /// The codes that are not wanted.
    pub allowed: &'a [Code],
    pub wants_exhibits: bool,
}

pub struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    /// The command's own core, or else one that explains a warning.
    pub core: Option<Core>,
    pub exhibits: Vec<Exhibit>,
}

/// `core` is the command's own, if it has one. With `wants_core`, a warning may bring one where it has none.
pub fn audit(subject: &Subject, core: Option<Core>, wants_core: bool) -> Findings {
    let Subject { query, command, verdict, instances, effort, patience, allowed, wants_exhibits } = *subject;
    let nodes = query.reached();
    let mut diagnostics = empty::bodies(query.model, command, &nodes);
    diagnostics.extend(numbers::set_operators(query.model, query.scopes.bitwidth, &nodes));
    diagnostics.extend(overflow::literals(query, &nodes));
    let findings = Findings { diagnostics, core, exhibits: Vec::new() };
    let ration = (WORK + effort / 2).saturating_mul(patience);
    let mut audit = Audit { query, command, instances, ration, allowed, wants_core, wants_exhibits, findings };
    match verdict {
        Verdict::Sat => audit.wraparound(&nodes),
        Verdict::Unsat if command.kind == CommandKind::Check => audit.claim(),
        _ => {}
    }
    audit.findings
}

struct Audit<'a> {
    query: &'a Query<'a>,
    command: &'a Command,
    instances: &'a [Instance],
    ration: u64,
    allowed: &'a [Code],
    wants_core: bool,
    wants_exhibits: bool,
    findings: Findings,
}

impl Audit<'_> {
    fn report(&mut self, diagnostic: Diagnostic) {
        self.findings.diagnostics.push(diagnostic);
    }

    /// The answer, or `None` and a note. `question` follows "could not tell whether".
    fn settled<T>(&mut self, answer: Result<T, Halt>, code: Code, question: &str) -> Option<T> {
        let unfinished = |halt| {
            let why = describe_halt(halt, self.command.span).1.message;
            let message = format!("the audit `{code}` could not tell whether {question}: {why}");
            let note = Diagnostic::note(Code::AuditIncomplete, message).at(self.command.span);
            let warning = Diagnostic::warning(code, "").at(self.command.formula.span);
            if !self.findings.diagnostics.contains(&note) && !self.is_silenced(&warning) {
                self.report(note);
            }
        };
        answer.map_err(unfinished).ok()
    }

    fn quote(&self, span: Span) -> String {
        format!("`{}`", self.query.model.sources.excerpt(span))
    }

    fn is_silenced(&self, warning: &Diagnostic) -> bool {
        is_silenced(self.query.model, self.command, self.allowed, warning)
    }
}
