//! Follows a formula whose truth is not the wanted one, through its connectives and calls.

use super::steps::{Step, operands};
use super::target::Target;
use crate::budget::Stop;
use crate::explain::reader::{Place, Reader};
use crate::model::{Expr, ExprKind};

const MAX_STEPS: usize = 24;
/// Of the alternatives that all fail, this many are followed.
const MAX_BRANCHES: usize = 4;

pub struct Walk<'a> {
    pub reader: Reader<'a>,
    /// A part that the path must pass through, until it has.
    pub target: Option<Target<'a>>,
    pub steps: Vec<Step>,
    /// How many formulas above the present one are explained by several parts.
    pub depth: usize,
}

/// A part of a formula at a place, which may be the one to blame.
pub type Candidate<'e> = (&'e Expr, Place);

impl<'a> Walk<'a> {
    pub fn new(reader: Reader<'a>) -> Walk<'a> {
        Walk { reader, target: None, steps: Vec::new(), depth: 0 }
    }

    /// Explains a formula whose truth is not the wanted one.
    pub fn blame(&mut self, formula: &Expr, wanted: bool, place: &Place) -> Result<(), Stop> {
        self.target.take_if(|target| target.is_at(formula));
        if self.steps.len() >= MAX_STEPS {
            return Ok(());
        }
        let formula = formula.bare();
        match (&formula.kind, wanted) {
            // `a != b` is one formula to its writer, and is not entered.
            (ExprKind::Not(inner), _) if inner.span != formula.span || operands(inner).is_empty() => {
                self.blame(inner, !wanted, place)
            }
            (ExprKind::And(parts), true) | (ExprKind::Or(parts), false) => {
                self.first_of(candidates(parts, place), wanted, |_, _| Ok(()))?;
                Ok(())
            }
            (ExprKind::And(parts) | ExprKind::Or(parts), _) => self.alternatives(formula, parts, wanted, place),
            (ExprKind::Implies(premise, conclusion), true) => {
                self.note(premise, true, place)?;
                self.blame(conclusion, true, place)
            }
            (ExprKind::Implies(premise, conclusion), false) => {
                if self.reader.is(premise, false, place)? {
                    self.blame(premise, true, place)
                } else {
                    self.blame(conclusion, false, place)
                }
            }
            (ExprKind::If { condition, then, otherwise }, _) => {
                let holds = self.reader.is(condition, true, place)?;
                self.note(condition, holds, place)?;
                self.blame(if holds { then } else { otherwise }, wanted, place)
            }
            (ExprKind::Iff(left, right), _) => {
                self.note(formula, !wanted, place)?;
                self.deeper(|walk| {
                    walk.side_of_iff(left, place)?;
                    walk.side_of_iff(right, place)
                })
            }
            (ExprKind::Quantified { .. }, _) => self.quantified(formula, wanted, place),
            (ExprKind::Temporal(op, body), _) => self.temporal(formula, *op, body, wanted, place),
            (ExprKind::TemporalBinary(..), _) => self.lasting(formula, wanted, place),
            _ => self.leaf_or_call(formula, wanted, place),
        }
    }

    /// Every alternative fails. A near miss is about one of them, and the others are left out.
    fn alternatives(&mut self, formula: &Expr, parts: &[Expr], wanted: bool, place: &Place) -> Result<(), Stop> {
        if self.target.is_some() {
            let parts = self.excused_first(candidates(parts, place), wanted)?;
            self.first_of(parts, wanted, |_, _| Ok(()))?;
            return Ok(());
        }
        self.note(formula, !wanted, place)?;
        self.deeper(|walk| {
            for part in parts.iter().take(MAX_BRANCHES) {
                walk.blame(part, wanted, place)?;
            }
            Ok(())
        })
    }

    fn side_of_iff(&mut self, side: &Expr, place: &Place) -> Result<(), Stop> {
        if self.reader.is(side, true, place)? { self.note(side, true, place) } else { self.blame(side, true, place) }
    }

    fn leaf_or_call(&mut self, formula: &Expr, wanted: bool, place: &Place) -> Result<(), Stop> {
        if !matches!(formula.kind, ExprKind::Let { .. }) {
            self.note(formula, !wanted, place)?;
        }
        match place.enter(self.reader.model, formula) {
            Some((body, inside)) => self.blame(body, wanted, &inside),
            None => Ok(()),
        }
    }

    /// Explains the first candidate that is wrong and leads to the target, after `lead` has written the steps that
    /// come before it. Says whether there was one.
    pub fn first_of(
        &mut self,
        candidates: Vec<Candidate>,
        wanted: bool,
        lead: impl Fn(&mut Self, &Place) -> Result<(), Stop>,
    ) -> Result<bool, Stop> {
        for (formula, place) in candidates {
            if !self.reader.is(formula, !wanted, &place)? && !self.may_hide_target(formula, &place)? {
                continue;
            }
            let before = self.steps.clone();
            lead(self, &place)?;
            self.blame(formula, wanted, &place)?;
            if self.target.is_none() {
                return Ok(true);
            }
            self.steps = before;
        }
        Ok(false)
    }

    /// Writes steps that together explain the last one.
    pub fn deeper(&mut self, work: impl FnOnce(&mut Self) -> Result<(), Stop>) -> Result<(), Stop> {
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }
}

fn candidates<'e>(parts: &'e [Expr], place: &Place) -> Vec<Candidate<'e>> {
    parts.iter().map(|part| (part, place.clone())).collect()
}
