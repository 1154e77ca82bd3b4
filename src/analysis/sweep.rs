//! Runs a command at smaller and larger scopes, and warns where the verdict flips.
//!
//! The signatures' scopes move together, so that `6 Board, 5 Move` stays a game. The bitwidth and the
//! number of steps move on their own.

use std::time::Duration;

use itertools::Itertools;

use super::audit::least_bitwidth;
use super::formulas::{has_integers, reached};
use super::job::Job;
use super::{Outcome, Request, Swept, Verdict};
use crate::budget::Budget;
use crate::model::{Command, CommandKind, Model, ScopeSpec, SigId, StepsScope};
use crate::source::{Code, Diagnostic};

/// The time for each row, unless the request has a limit.
const ROW_TIME: Duration = Duration::from_secs(10);
const SHIFTS: [i32; 5] = [-2, -1, 0, 1, 2];

impl Job<'_> {
    pub(super) fn sweep(&self, outcome: &mut Outcome) {
        let request = Request { repeat: 1, shrink: false, ..self.request.clone() };
        for spec in self.variants() {
            let command = Command { scopes: spec, ..self.command.clone() };
            let budget = Budget::new(request.timeout.or(Some(ROW_TIME)), request.cancel.clone());
            let Ok(job) = Job::new(self.model, &command, &request, &budget) else { continue };
            let is_known = |scopes: &crate::problem::Scopes| {
                (&scopes.sigs, scopes.bitwidth, scopes.steps)
                    == (&job.scopes.sigs, job.scopes.bitwidth, job.scopes.steps)
            };
            let is_written = job.scopes == self.scopes;
            if outcome.sweep.iter().any(|row| is_known(&row.scopes)) || is_known(&self.scopes) && !is_written {
                continue;
            }
            let verdict = if is_written { outcome.verdict } else { job.run(None).verdict };
            let text = scope_text(self.model, &command.scopes);
            outcome.sweep.push(Swept { text, scopes: job.scopes, verdict, is_written });
        }
        outcome.diagnostics.extend(self.flips(outcome));
    }

    fn variants(&self) -> Vec<ScopeSpec> {
        let (model, span) = (self.model, self.command.span);
        let mut written = self.command.scopes.clone();
        written.overall = written.overall.or(written.sigs.is_empty().then_some((3, span)));
        let shifted = |shift: i32| {
            let mut spec = written.clone();
            let is_free = |sig: SigId| sig != SigId::STRING && !model[sig].multiplicity.is_at_most_one();
            let sizes = spec.sigs.iter_mut().filter(|scope| is_free(scope.sig)).map(|scope| &mut scope.size);
            for size in sizes.chain(spec.overall.as_mut().map(|(size, _)| size)).filter(|size| **size > 0) {
                *size = size.saturating_add_signed(shift).max(1);
            }
            spec
        };
        let mut variants = SHIFTS.map(shifted).to_vec();

        let (nodes, bits) = (reached(model, self.command), self.scopes.bitwidth);
        if has_integers(&nodes, &[SigId::INT]) {
            let widths = [bits.saturating_sub(1), bits + 1].into_iter();
            let widths = widths.filter(|&other| other > bits || other >= least_bitwidth(model, &nodes));
            variants.extend(widths.map(|other| ScopeSpec { bitwidth: Some((other, span)), ..written.clone() }));
        }
        if let Some((min, max)) = self.scopes.steps.and_then(|steps| Some((steps.min, steps.max?))) {
            for other in [max.div_ceil(2), max.saturating_add(max.div_ceil(2))] {
                let min = if min == max && min > 1 { other } else { min.min(other) };
                variants.push(ScopeSpec { steps: Some(StepsScope { min, max: Some(other), span }), ..written.clone() });
            }
        }
        variants
    }

    fn flips(&self, outcome: &Outcome) -> Option<Diagnostic> {
        let rows = |verdict| outcome.sweep.iter().filter(move |row| row.verdict == verdict);
        let nearest = |verdict| {
            rows(verdict).find(|row| row.is_written).or_else(|| {
                let written = outcome.sweep.iter().position(|row| row.is_written).unwrap_or(0);
                let others = outcome.sweep.iter().enumerate().filter(|(_, row)| row.verdict == verdict);
                others.min_by_key(|(at, _)| at.abs_diff(written)).map(|(_, row)| row)
            })
        };
        let (with, without) = (nearest(Verdict::Sat)?, nearest(Verdict::Unsat)?);
        let sought = if self.command.kind == CommandKind::Run { "an instance" } else { "a counterexample" };
        let message =
            format!("the verdict depends on the scope: there is {sought} `{}`, but none `{}`", with.text, without.text);
        let hint = "a small scope may leave no room for it; if a larger one takes it away, the model depends on the exact size";
        Some(Diagnostic::warning(Code::ScopeSensitive, message).at(self.command.span).hint(hint))
    }
}

/// The scopes as a command would state them, such as `for 4 but exactly 2 Key`.
pub fn scope_text(model: &Model, spec: &ScopeSpec) -> String {
    let exactly = |is_exact: bool| if is_exact { "exactly " } else { "" };
    let sigs =
        spec.sigs.iter().map(|scope| format!("{}{} {}", exactly(scope.exact), scope.size, model[scope.sig].name));
    let others =
        [(spec.bitwidth, "Int"), (spec.seq, "seq")].map(|(size, unit)| size.map(|(size, _)| format!("{size} {unit}")));
    let steps = spec.steps.map(|steps| match (steps.min, steps.max) {
        (1, Some(max)) => format!("{max} steps"),
        (min, max) => format!("{min}..{} steps", max.map(|max| max.to_string()).unwrap_or_default()),
    });
    let parts = sigs.chain(others.into_iter().flatten()).chain(steps).join(", ");
    match spec.overall.map(|(size, _)| size).or(spec.sigs.is_empty().then_some(3)) {
        Some(size) if parts.is_empty() => format!("for {size}"),
        Some(size) => format!("for {size} but {parts}"),
        None => format!("for {parts}"),
    }
}
