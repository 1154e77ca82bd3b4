//! Finds the line of a formula that a play makes false.

use super::{Place, Truth, Unroller};
use crate::model::{Expr, ExprKind, FuncId, Quantifier, TemporalOp};
use crate::problem::Halt;
use crate::source::Span;

/// What the search for a line needs to know of the play.
pub struct Accusation<'a> {
    /// Whether a formula over the window's expressions is true of it.
    pub holds: &'a dyn Fn(&Expr) -> Result<bool, Halt>,
    /// The predicates that are not entered, since the rules use them too.
    pub shared: &'a [FuncId],
}

impl Unroller<'_> {
    /// The smallest line that is enough to make a closed formula false. `None` if nothing does so.
    pub fn blame(&self, formula: &Expr, play: &Accusation) -> Result<Option<Span>, Halt> {
        self.false_line(formula, &Place::default(), play)
    }

    fn false_line(&self, formula: &Expr, place: &Place, play: &Accusation) -> Result<Option<Span>, Halt> {
        let is_refuted = |truth: Truth| (play.holds)(&truth.may).map(|holds| !holds);
        if !is_refuted(self.formula(formula, place)?)? {
            return Ok(None);
        }
        let mut suspects: Vec<(&Expr, Place)> = Vec::new();
        match &formula.kind {
            ExprKind::And(parts) => suspects.extend(parts.iter().map(|part| (part, place.clone()))),
            ExprKind::Implies(_, conclusion) => suspects.push((conclusion, place.clone())),
            ExprKind::If { condition, then, otherwise } => {
                let branch = if is_refuted(self.formula(condition, place)?)? { otherwise } else { then };
                suspects.push((branch, place.clone()));
            }
            ExprKind::Temporal(TemporalOp::Always, body) => {
                suspects.extend((place.now..=self.last()).map(|now| (body, place.at(now))));
            }
            ExprKind::Quantified { quantifier: Quantifier::All, decls, body } => {
                for binding in self.bindings(decls, place)? {
                    if binding.decls.is_empty() && (play.holds)(&binding.guard.must)? {
                        suspects.push((body, binding.place));
                    }
                }
            }
            ExprKind::Call(func, _) if !self.is_entered(*func, play) => {}
            ExprKind::Call(..) | ExprKind::Let { .. } => suspects.extend(self.unfolded(formula, place)?),
            _ => {}
        }
        for (suspect, place) in suspects {
            if let Some(line) = self.false_line(suspect, &place, play)? {
                return Ok(Some(line));
            }
        }
        Ok(Some(formula.span))
    }

    /// A predicate such as `square[b]` names one condition, and its call says more than its body.
    fn is_entered(&self, func: FuncId, play: &Accusation) -> bool {
        let model = self.layout.model;
        let is_condition = matches!(
            model[func].body.bare().kind,
            ExprKind::Equal(..) | ExprKind::In(..) | ExprKind::Compare(..) | ExprKind::Size(..) | ExprKind::Not(_)
        );
        !is_condition && !play.shared.contains(&func) && !model.sources.in_library(model[func].span)
    }
}
