//! Runs a command at smaller and larger scopes, and warns where the verdict flips.
//!
//! The signatures' scopes move together, so that `6 Board, 5 Move` stays a game. The bitwidth and the
//! number of steps move on their own.

use std::time::Duration;

use crate::budget::{Budget, Cancel};
use crate::model::{ScopeSpec, SigId, StepsScope, has_integers, least_bitwidth};
use crate::problem::Scopes;
use crate::solve::{Query, Verdict, Wanted, solve};
use crate::source::{Code, Diagnostic};

/// The time for each row, unless the request has a limit.
const ROW_TIME: Duration = Duration::from_secs(10);
const SHIFTS: [i32; 5] = [-2, -1, 0, 1, 2];

/// One row of a sweep.
#[derive(Clone, Debug)]
pub struct Swept {
    /// The scopes as a command would state them.
    pub text: String,
    pub scopes: Scopes,
    pub verdict: Verdict,
    /// Whether these are the command's own scopes.
    pub is_written: bool,
}

/// `verdict` is that of the query itself. Each other row has `timeout` to itself.
pub fn sweep(
    query: &Query,
    wanted: Wanted,
    verdict: Verdict,
    timeout: Option<Duration>,
    cancel: &Cancel,
) -> Vec<Swept> {
    let wanted = Wanted { is_likely: wanted.is_likely, ..Wanted::ANY };
    let mut rows: Vec<Swept> = Vec::new();
    for spec in variants(query) {
        let Ok(variant) = query.at(spec) else { continue };
        let is_alike = |other: &Scopes| {
            (&other.sigs, other.bitwidth, other.steps)
                == (&variant.scopes.sigs, variant.scopes.bitwidth, variant.scopes.steps)
        };
        if rows.iter().any(|row| is_alike(&row.scopes)) {
            continue;
        }
        rows.push(if is_alike(&query.scopes) {
            Swept {
                text: query.spec.written_text(query.model),
                scopes: query.scopes.clone(),
                verdict,
                is_written: true,
            }
        } else {
            let budget = Budget::new(timeout.or(Some(ROW_TIME)), cancel.clone());
            let verdict = solve(&variant.on(budget), wanted).verdict;
            Swept { text: variant.spec.text(query.model), scopes: variant.scopes, verdict, is_written: false }
        });
    }
    rows
}

fn variants(query: &Query) -> Vec<ScopeSpec> {
    let (model, span) = (query.model, query.goal.span);
    let written = query.spec.spelled_out(span);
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

    let (nodes, bits) = (query.reached(), query.scopes.bitwidth);
    if has_integers(&nodes, &[SigId::INT]) {
        let widths = [bits.saturating_sub(1), bits + 1].into_iter();
        let widths = widths.filter(|&other| other > bits || other >= least_bitwidth(model, &nodes));
        variants.extend(widths.map(|other| ScopeSpec { bitwidth: Some((other, span)), ..written.clone() }));
    }
    if let Some((min, max)) = query.scopes.steps.and_then(|steps| Some((steps.min, steps.max?))) {
        for other in [max.div_ceil(2), max.saturating_add(max.div_ceil(2))] {
            let min = if min == max && min > 1 { other } else { min.min(other) };
            variants.push(ScopeSpec { steps: Some(StepsScope { min, max: Some(other), span }), ..written.clone() });
        }
    }
    variants
}

/// The warning for a sweep whose verdict flips.
pub fn scope_sensitive(query: &Query, sweep: &[Swept]) -> Option<Diagnostic> {
    let rows = |verdict| sweep.iter().filter(move |row| row.verdict == verdict);
    let nearest = |verdict| {
        rows(verdict).find(|row| row.is_written).or_else(|| {
            let written = sweep.iter().position(|row| row.is_written).unwrap_or(0);
            let others = sweep.iter().enumerate().filter(|(_, row)| row.verdict == verdict);
            others.min_by_key(|(at, _)| at.abs_diff(written)).map(|(_, row)| row)
        })
    };
    let (with, without) = (nearest(Verdict::Sat)?, nearest(Verdict::Unsat)?);
    let sought = if query.goal.is_positive() { "an instance" } else { "a counterexample" };
    let message =
        format!("the verdict depends on the scope: there is {sought} `{}`, but none `{}`", with.text, without.text);
    let hint =
        "a small scope may leave no room for it; if a larger one takes it away, the model depends on the exact size";
    Some(Diagnostic::warning(Code::ScopeSensitive, message).at(query.goal.span).hint(hint))
}
