//! Other readings of `+`, `-` and `&`.

use super::layout::{Operator, ROUND};
use super::readings::{Reading, Readings, binds_tighter};
use crate::audit::slips::paragraphs::find_nearby;
use crate::model::{Expr, ExprKind, Quantifier};

impl Readings<'_> {
    /// `no A + B & C`, for `no (A + B) & C`: a test of an overlap.
    pub fn overlap_of_union(&self) -> Option<Reading> {
        let ExprKind::Size(size @ (Quantifier::No | Quantifier::Some), set) = &self.site.node.kind else { return None };
        let outer =
            self.layout.infix(set).filter(|it| matches!(it.operator, Operator::Union | Operator::Difference))?;
        let [left, right] = [0, 1].map(|at| self.inner(&outer, at).filter(|it| it.operator == Operator::Intersection));
        let (inner, regrouped, intended) = match (left, right) {
            (Some(inner), None) => {
                let sum = outer.over([inner.operands[1].clone(), outer.operands[1].clone()]);
                let span = inner.operands[1].span.to(outer.operands[1].span);
                let regrouped = inner.over([inner.operands[0].clone(), sum]);
                (inner, regrouped, span)
            }
            (None, Some(inner)) => {
                let sum = outer.over([outer.operands[0].clone(), inner.operands[0].clone()]);
                let span = outer.operands[0].span.to(inner.operands[0].span);
                let regrouped = inner.over([sum, inner.operands[1].clone()]);
                (inner, regrouped, span)
            }
            _ => return None,
        };
        Some(Reading {
            other: regrouped.sized(*size),
            whole: self.site.node.span,
            parsed: vec![inner.node.span],
            intended: vec![intended],
            rule: binds_tighter(&inner, &outer),
            brackets: ROUND,
        })
    }

    /// `A - B + C`, where `A` is a signature that holds `C` anyway.
    pub fn added_back(&self) -> Option<Reading> {
        let (reading, [whole, added]) = self.subtracting_both(self.site.node)?;
        if !matches!(whole.kind, ExprKind::Sig(_)) || self.model.is_temporal(added) {
            return None;
        }
        let sticks_out = self.site.context.somewhere(added.is_in(whole).negated());
        let background = self.site.background(self.probe);
        find_nearby(self.probe, |spec| self.probe.find(&background, &sticks_out, spec)).is_none().then_some(reading)
    }

    /// `x in A - B + C`. To take one thing out and put another in is usual in an effect, and not in a test.
    pub fn in_difference(&self) -> Option<Reading> {
        let ExprKind::In(atom, bound) = &self.site.node.kind else { return None };
        let (reading, _) = self.subtracting_both(bound.plain()?)?;
        matches!(atom.kind, ExprKind::Var(_)).then(|| Reading { other: atom.is_in(&reading.other), ..reading })
    }

    /// Reads `A - B + C` as `A - (B + C)`. Also gives `A` and `C`.
    fn subtracting_both<'e>(&self, set: &'e Expr) -> Option<(Reading, [&'e Expr; 2])> {
        let outer = self.layout.infix(set).filter(|it| it.operator == Operator::Union)?;
        let inner = self.layout.infix(outer.operands[0]).filter(|it| it.operator == Operator::Difference)?;
        let [whole, removed, added] = [inner.operands[0], inner.operands[1], outer.operands[1]];
        let reading = Reading {
            other: inner.over([whole.clone(), outer.over([removed.clone(), added.clone()])]),
            whole: set.span,
            parsed: vec![inner.node.span],
            intended: vec![removed.span.to(added.span)],
            rule: "`-` and `+` are read from left to right".into(),
            brackets: ROUND,
        };
        self.layout.is_bare(&outer, 0).then_some((reading, [whole, added]))
    }
}
