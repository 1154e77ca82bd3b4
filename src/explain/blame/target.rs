//! Steers the path to the one constraint that a near miss breaks.
//!
//! Where a formula offers a choice of alternatives, bindings or states, all of them fail. The one to show is the one
//! that would do if the constraint were deleted, since that is the one that the solver meant.

use super::walk::{Candidate, Walk};
use crate::budget::Stop;
use crate::explain::reader::{Place, Reader, variables};
use crate::model::{Expr, ExprKind, Quantifier, TemporalOp};
use crate::source::Span;

#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub span: Span,
    /// The other constraints that the instance need not meet.
    pub excused: &'a [Span],
}

impl Target<'_> {
    pub fn is_at(&self, formula: &Expr) -> bool {
        spans(formula).any(|span| span == self.span)
    }

    /// Whether the formula would have the wanted truth if the target and the excused constraints were deleted.
    fn excuses(&self, reader: &mut Reader, formula: &Expr, wanted: bool, place: &Place) -> Result<bool, Stop> {
        let is_deleted = self.is_at(formula) || spans(formula).any(|span| self.excused.contains(&span));
        if is_deleted || reader.is(formula, wanted, place)? {
            return Ok(true);
        }
        let formula = formula.bare();
        match (&formula.kind, wanted) {
            (ExprKind::Not(inner), _) => self.excuses(reader, inner, !wanted, place),
            (ExprKind::And(parts), true) | (ExprKind::Or(parts), false) => {
                for part in parts {
                    if !self.excuses(reader, part, wanted, place)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            (ExprKind::Or(parts), true) => {
                for part in parts {
                    if self.excuses(reader, part, true, place)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            (ExprKind::Implies(_, conclusion), true) => self.excuses(reader, conclusion, true, place),
            (ExprKind::Implies(premise, conclusion), false) => {
                Ok(self.excuses(reader, premise, true, place)? && self.excuses(reader, conclusion, false, place)?)
            }
            (ExprKind::If { condition, then, otherwise }, _) => {
                let branch = if reader.is(condition, true, place)? { then } else { otherwise };
                self.excuses(reader, branch, wanted, place)
            }
            (ExprKind::Quantified { quantifier: Quantifier::Some, decls, body }, true)
            | (ExprKind::Quantified { quantifier: Quantifier::All, decls, body }, false) => {
                let mut is_excused = |reader: &mut Reader, bound: &Place| self.excuses(reader, body, wanted, bound);
                Ok(reader.find_binding(&variables(decls), place, &mut is_excused)?.is_some())
            }
            (ExprKind::Quantified { quantifier: Quantifier::All, decls, body }, true) => {
                let mut is_broken = |reader: &mut Reader, bound: &Place| Ok(!self.excuses(reader, body, true, bound)?);
                Ok(reader.find_binding(&variables(decls), place, &mut is_broken)?.is_none())
            }
            (ExprKind::Temporal(TemporalOp::After, body), _) => {
                self.excuses(reader, body, wanted, &place.at(place.time + 1))
            }
            _ => match place.enter(reader.model, formula) {
                Some((body, inside)) => self.excuses(reader, body, wanted, &inside),
                None => Ok(false),
            },
        }
    }
}

impl Walk<'_> {
    /// Moves the first candidate that fails only for the target to the front, if there is a target.
    pub fn excused_first<'e>(
        &mut self,
        mut candidates: Vec<Candidate<'e>>,
        wanted: bool,
    ) -> Result<Vec<Candidate<'e>>, Stop> {
        let Some(target) = self.target else { return Ok(candidates) };
        for (position, (formula, place)) in candidates.iter().enumerate() {
            if target.excuses(&mut self.reader, formula, wanted, place)? {
                candidates[..=position].rotate_right(1);
                break;
            }
        }
        Ok(candidates)
    }

    /// Whether the formula has parts and no known value, as a `some` over relations has when it is false.
    /// The target may then be found under a value that the solver chose.
    pub fn may_hide_target(&mut self, formula: &Expr, place: &Place) -> Result<bool, Stop> {
        let has_parts =
            matches!(formula.bare().kind, ExprKind::Quantified { .. } | ExprKind::Call(..) | ExprKind::And(_));
        let may_be_within = self.target.is_some_and(|target| !target.is_at(formula));
        Ok(has_parts && may_be_within && self.reader.value(formula, place)?.is_none())
    }
}

/// Where a formula is written: with its braces and without, and for a macro both where it is used and its body.
fn spans(formula: &Expr) -> impl Iterator<Item = Span> {
    let layers = std::iter::successors(Some(formula), |layer| match &layer.kind {
        ExprKind::And(parts) if parts.len() == 1 => parts.first(),
        _ => None,
    });
    layers.map(|layer| layer.span)
}
