//! The other ways to bracket a node that its writer may have had in mind.
//!
//! There are two kinds of evidence. *Layout:* people break a line at the loosest operator, and indent what belongs
//! together. *Intent:* some shapes, such as `A or B implies C`, are hardly ever meant as they parse.

use std::mem::discriminant;

use itertools::Itertools;

use super::layout::{Brackets, Infix, Layout, Operator, ROUND, lasting_word};
use crate::audit::slips::paragraphs::{RootKind, Site, has_prime};
use crate::audit::slips::probe::Probe;
use crate::model::machine::Time;
use crate::model::{Expr, ExprKind, Model, Quantifier, TemporalOp};
use crate::source::Span;

pub struct Reading {
    /// What would stand in place of the node.
    pub other: Expr,
    /// The text that is in doubt, and the groups within it as it parses and as it may be meant.
    pub whole: Span,
    pub parsed: Vec<Span>,
    pub intended: Vec<Span>,
    /// The rule of the language that decides it.
    pub rule: String,
    /// What goes around the intended groups.
    pub brackets: Brackets,
}

pub struct Readings<'a> {
    probe: &'a Probe<'a>,
    pub model: &'a Model,
    pub site: &'a Site<'a>,
    pub layout: Layout<'a>,
}

impl Readings<'_> {
    pub fn of(probe: &Probe, site: &Site) -> Vec<Reading> {
        let layout = Layout { sources: &probe.model.sources };
        let readings = Readings { probe, model: probe.model, site, layout };
        let mut found = Vec::new();
        if let Some(outer) = layout.infix(site.node).filter(|outer| outer.operator != Operator::Else) {
            for at in 0..outer.last() {
                found.extend(readings.short_always(&outer, at));
                found.extend(readings.tighter_on_left(&outer, at));
                found.extend(readings.tighter_on_right(&outer, at));
            }
            found.extend(readings.chained_implies(&outer));
        }
        found.extend(readings.hanging_line());
        found.extend(readings.long_quantifier());
        found.extend(readings.overlap_of_union());
        found
    }

    /// `always A implies B`, for `always (A implies B)`.
    fn short_always(&self, outer: &Infix, at: usize) -> Option<Reading> {
        let (left, right) = (outer.operands[at], outer.operands[at + 1]);
        let edge = self.layout.right_edge(left);
        let prefix = *edge.iter().find(|node| lasting_word(node).is_some())?;
        let operand = self.layout.open_end(prefix)?;
        if self.site.is_timed || !self.layout.is_bare(outer, at) || !self.is_meant_to_cover(outer, at, prefix, operand)
        {
            return None;
        }
        let is_covered = |next: &&&Expr| next.identity() == right.identity() || lasting_word(next).is_none();
        let end = at + outer.operands[at + 1..].iter().take_while(is_covered).count();
        let covered = outer.over([vec![operand.clone()], outer.copies(at + 1..=end)].concat());
        let widened = left.replaced(&|node| (node.identity() == operand.identity()).then(|| covered.clone()));
        Some(Reading {
            other: outer.over([outer.copies(..at), vec![widened], outer.copies(end + 1..)].concat()),
            whole: left.span.to(outer.operands[end].span),
            parsed: vec![left.span],
            intended: vec![operand.span.to(outer.operands[end].span)],
            rule: format!("`{}` stops at `{}`", lasting_word(prefix)?, outer.operator),
            brackets: ROUND,
        })
    }

    fn is_meant_to_cover(&self, outer: &Infix, at: usize, prefix: &Expr, operand: &Expr) -> bool {
        let right = outer.operands[at + 1];
        let is_outdented =
            self.layout.breaks_after(outer, at) && self.layout.indentation(right) <= self.layout.column(prefix);
        let nodes = self.model.nodes([right]);
        if !nodes.iter().any(|node| lasting_word(node).is_some()) {
            // The right side is read in the first state alone. After a step, that is how a start is written.
            let is_call = matches!(&right.kind, ExprKind::Call(_, arguments) if arguments.is_empty());
            let is_step = self.model.is_temporal(operand) && self.site.root.kind != RootKind::Claim;
            let is_start = !self.model.is_temporal(right) && (is_call || is_step || is_outdented);
            return self.reads_changing(right) && !(outer.operator == Operator::And && is_start);
        }
        // `always A implies eventually B` is a fair question, unless `A` cannot hold for ever.
        let is_response = outer.operator == Operator::Implies
            && matches!(prefix.kind, ExprKind::Temporal(TemporalOp::Always, _))
            && lasting_word(operand).is_none();
        let can_last = || {
            let goal = self.site.context.somewhere(prefix.clone());
            !self.probe.find(self.model, &goal, self.probe.ladder.usual()).is_none()
        };
        let is_plain = !self.model.is_temporal(operand) && self.probe.system.is_none();
        is_response
            && ((is_plain && matches!(right.kind, ExprKind::Temporal(TemporalOp::Eventually, _))) || !can_last())
    }

    fn reads_changing(&self, formula: &Expr) -> bool {
        let Some(formula) = self.model.inlined(formula) else { return false };
        Time::candidates(self.model).iter().any(|time| !time.reads(&formula).is_empty())
    }

    /// The operand as an infix of its own, if it has no brackets and another operator.
    fn inner<'e>(&self, outer: &Infix<'e>, at: usize) -> Option<Infix<'e>> {
        let inner = self.layout.infix(outer.operands[at])?;
        let is_set_sum = |operator| matches!(operator, Operator::Union | Operator::Difference);
        let is_same_level = inner.operator == outer.operator || is_set_sum(inner.operator);
        (self.layout.is_bare(outer, at) && !is_same_level).then_some(inner)
    }

    /// `A and B or C`, for `A and (B or C)`.
    fn tighter_on_left(&self, outer: &Infix, at: usize) -> Option<Reading> {
        let inner = self.inner(outer, at)?;
        let right = outer.operands[at + 1];
        let broken = (0..inner.last()).rfind(|&gap| self.layout.breaks_after(&inner, gap));
        let cut = broken.filter(|_| inner.operator == Operator::And).unwrap_or(inner.last() - 1);
        let is_laid_out = broken == Some(cut) && !self.layout.breaks_after(outer, at);
        let is_supported = broken.is_none() && self.layout.breaks_after(outer, at);
        let is_likely = self.is_rarely_meant(outer, &inner, right, inner.operands[inner.last()], inner.operands[0]);
        if self.is_like(&inner, right) || !(is_laid_out || (is_likely && !is_supported)) {
            return None;
        }
        let end = at + 1 + outer.operands[at + 2..].iter().take_while(|next| !self.is_like(&inner, next)).count();
        let group = outer.over([vec![inner.over(inner.copies(cut + 1..))], outer.copies(at + 1..=end)].concat());
        let regrouped = inner.over([inner.copies(..=cut), vec![group]].concat());
        Some(Reading {
            other: outer.over([outer.copies(..at), vec![regrouped], outer.copies(end + 1..)].concat()),
            whole: inner.node.span.to(outer.operands[end].span),
            parsed: vec![inner.node.span],
            intended: vec![inner.operands[cut + 1].span.to(outer.operands[end].span)],
            rule: binds_tighter(&inner, outer),
            brackets: ROUND,
        })
    }

    /// `A or B implies C`, for `(A or B) implies C`.
    fn tighter_on_right(&self, outer: &Infix, at: usize) -> Option<Reading> {
        let inner = self.inner(outer, at + 1)?;
        let left = outer.operands[at];
        let broken = (0..inner.last()).find(|&gap| self.layout.breaks_after(&inner, gap));
        let cut = broken.filter(|_| inner.operator == Operator::And).unwrap_or(0);
        // After `implies`, a line that is indented further goes on with the conclusion.
        let is_outdented = self.layout.indentation(inner.operands[cut + 1]) <= self.layout.indentation(left)
            && self.layout.starts_line(left);
        let is_laid_out = broken == Some(cut)
            && !self.layout.breaks_after(outer, at)
            && (outer.operator == Operator::Or || is_outdented);
        let is_supported = broken.is_none() && self.layout.breaks_after(outer, at);
        let is_likely = outer.operator == Operator::Or
            && self.is_rarely_meant(outer, &inner, left, inner.operands[0], inner.operands[inner.last()]);
        let is_nested_case = outer.operator == Operator::Implies && inner.operator == Operator::Else;
        if is_nested_case || self.is_like(&inner, left) || !(is_laid_out || (is_likely && !is_supported)) {
            return None;
        }
        let start = at - outer.operands[..at].iter().rev().take_while(|before| !self.is_like(&inner, before)).count();
        let group = outer.over([outer.copies(start..=at), vec![inner.over(inner.copies(..=cut))]].concat());
        let regrouped = inner.over([vec![group], inner.copies(cut + 1..)].concat());
        Some(Reading {
            other: outer.over([outer.copies(..start), vec![regrouped], outer.copies(at + 2..)].concat()),
            whole: outer.operands[start].span.to(inner.node.span),
            parsed: vec![inner.node.span],
            intended: vec![outer.operands[start].span.to(inner.operands[cut].span)],
            rule: binds_tighter(&inner, outer),
            brackets: ROUND,
        })
    }

    /// Whether a neighbour has the same operator, as in `A and B or C and D`, which is meant as it parses.
    fn is_like(&self, inner: &Infix, neighbour: &Expr) -> bool {
        self.layout.infix(neighbour).is_some_and(|other| other.operator == inner.operator)
    }

    /// `neighbour` stands beside the inner node, whose operands next to it and furthest from it are `near` and `far`.
    fn is_rarely_meant(&self, outer: &Infix, inner: &Infix, neighbour: &Expr, near: &Expr, far: &Expr) -> bool {
        match (outer.operator, inner.operator) {
            (Operator::Or, Operator::Implies | Operator::Iff | Operator::Else) => true,
            (Operator::Iff, Operator::Implies | Operator::Else) => true,
            (Operator::Or, Operator::And) => {
                // Two guards, of which only one has the effects.
                let is_guard = |formula| !self.model.is_temporal(formula);
                let loses_effect = is_guard(neighbour) && is_guard(near) && has_prime(self.model, far);
                loses_effect || (self.are_parallel(near, neighbour) && !self.are_parallel(near, far))
            }
            _ => false,
        }
    }

    /// Whether two formulas look like alternatives to each other: they test one thing, or differ only in their names.
    fn are_parallel(&self, a: &Expr, b: &Expr) -> bool {
        let text = |expr: &Expr| self.model.sources.text(expr.span);
        let shape = |expr: &Expr| self.model.nodes([expr]).iter().map(|node| discriminant(&node.kind)).collect_vec();
        match (&a.kind, &b.kind) {
            (ExprKind::Not(a), ExprKind::Not(b)) => self.are_parallel(a, b),
            (ExprKind::Call(f, _), ExprKind::Call(g, _)) => f == g,
            (ExprKind::Size(p, _), ExprKind::Size(q, _)) => p == q && shape(a) == shape(b),
            (ExprKind::Equal(x, _), ExprKind::Equal(y, _)) | (ExprKind::In(x, _), ExprKind::In(y, _)) => {
                text(x) == text(y) || text(a.children()[1]) == text(b.children()[1]) || text(x) == text(b.children()[1])
            }
            _ => false,
        }
    }

    /// `A implies B and C implies D`, for `(A implies B) and (C implies D)`.
    fn chained_implies(&self, outer: &Infix) -> Option<Reading> {
        let second = self.layout.infix(outer.operands[outer.last()]).filter(|it| it.operator == Operator::Implies)?;
        let middle = self.inner(&second, 0).filter(|it| it.operator == Operator::And)?;
        let broken = (0..middle.last()).rfind(|&gap| self.layout.breaks_after(&middle, gap));
        let is_supported = broken.is_none() && self.layout.breaks_after(outer, 0);
        if outer.operator != Operator::Implies || !self.layout.is_bare(outer, 1) || is_supported {
            return None;
        }
        let cut = broken.unwrap_or(middle.last() - 1);
        let first_half = outer.operands[0].implies(middle.over(middle.copies(..=cut)));
        let second_half = middle.over(middle.copies(cut + 1..)).implies(second.operands[1].clone());
        Some(Reading {
            other: Expr::all_of([first_half, second_half], outer.node.span),
            whole: outer.node.span,
            parsed: vec![second.node.span, middle.node.span],
            intended: vec![
                outer.operands[0].span.to(middle.operands[cut].span),
                middle.operands[cut + 1].span.to(second.node.span),
            ],
            rule: binds_tighter(&middle, outer),
            brackets: ROUND,
        })
    }

    /// `no A + B & C`, for `no (A + B) & C`: a test of an overlap.
    fn overlap_of_union(&self) -> Option<Reading> {
        let ExprKind::Size(size @ (Quantifier::No | Quantifier::Some), set) = &self.site.node.kind else { return None };
        let outer = self.layout.infix(set).filter(|it| it.operator == Operator::Union)?;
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
}

fn binds_tighter(inner: &Infix, outer: &Infix) -> String {
    format!("`{}` binds more tightly than `{}`", inner.operator, outer.operator)
}
