//! The other ways to bracket a node that its writer may have had in mind.
//!
//! There are two kinds of evidence. *Layout:* people break a line at the loosest operator, and indent what belongs
//! together. *Intent:* some shapes, such as `A or B implies C`, are hardly ever meant as they parse.

use std::mem::discriminant;

use super::layout::{Brackets, Infix, Layout, Operator, ROUND, lasting_word, prefix_word};
use crate::audit::slips::paragraphs::{RootKind, Site, has_prime};
use crate::audit::slips::probe::Probe;
use crate::model::machine::{Time, When};
use crate::model::{Expr, ExprKind, Model, TemporalOp};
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
    pub probe: &'a Probe<'a>,
    pub model: &'a Model,
    pub site: &'a Site<'a>,
    pub layout: Layout<'a>,
}

impl Readings<'_> {
    pub fn of(probe: &Probe, site: &Site) -> Vec<Reading> {
        let layout = Layout { sources: &probe.model.sources };
        let readings = Readings { probe, model: probe.model, site, layout };
        let mut found = Vec::new();
        if let Some(outer) = layout.infix(site.node) {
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
        found.extend(readings.added_back());
        found.extend(readings.in_difference());
        found
    }

    /// `always A implies B`, for `always (A implies B)`.
    fn short_always(&self, outer: &Infix, at: usize) -> Option<Reading> {
        let (left, right) = (outer.operands[at], outer.operands[at + 1]);
        let edge = self.layout.right_edge(left);
        let mut prefixes = edge.iter().filter(|node| prefix_word(node).is_some());
        let is_junction = matches!(outer.operator, Operator::And | Operator::Or);
        let prefix = *if is_junction { prefixes.next_back() } else { prefixes.next() }?;
        // Under another temporal operator, and with `after`, it is usual to speak of two states side by side.
        let is_usual = self.site.is_timed || lasting_word(prefix).is_none();
        let is_plain_pair = is_junction && !self.layout.breaks_after(outer, at) && !self.model.is_temporal(right);
        let operand = self.layout.open_end(prefix)?;
        if (is_usual && !is_plain_pair)
            || outer.operator == Operator::Else
            || !self.layout.is_bare(outer, at)
            || !self.is_meant_to_cover(outer, at, prefix, operand)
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
            rule: format!("`{}` stops at `{}`", prefix_word(prefix)?, outer.operator),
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
    pub fn inner<'e>(&self, outer: &Infix<'e>, at: usize) -> Option<Infix<'e>> {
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
        let is_branch = outer.operator == Operator::Else && at > 0;
        if is_branch || self.is_like(&inner, right) || !(is_laid_out || (is_likely && !is_supported)) {
            return None;
        }
        let goes_on = |next: &&&Expr| outer.operator == Operator::Else || !self.is_like(&inner, next);
        let end = at + 1 + outer.operands[at + 2..].iter().take_while(goes_on).count();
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
        let stray = self.stray_effect(outer, &inner);
        let cut = broken.filter(|_| inner.operator == Operator::And).or(stray).unwrap_or(0);
        let first = if outer.operator == Operator::Else { outer.operands[0] } else { left };
        // After `implies`, a line that is indented further goes on with the conclusion.
        let is_outdented = self.layout.indentation(inner.operands[cut + 1]) <= self.layout.indentation(first)
            && self.layout.starts_line(first);
        let is_laid_out = broken == Some(cut)
            && !self.layout.breaks_after(outer, at)
            && (outer.operator == Operator::Or || is_outdented);
        let is_supported = broken.is_none() && self.layout.breaks_after(outer, at);
        let is_likely = outer.operator == Operator::Or
            && self.is_rarely_meant(outer, &inner, left, inner.operands[0], inner.operands[inner.last()]);
        let is_likely = is_likely || stray == Some(cut);
        let is_conditional = |it: &Infix| matches!(it.operator, Operator::Implies | Operator::Else);
        let is_nested_case = is_conditional(outer) && (is_conditional(&inner) || at + 1 < outer.last());
        if is_nested_case || self.is_like(&inner, left) || !(is_laid_out || (is_likely && !is_supported)) {
            return None;
        }
        let goes_on = |before: &&&Expr| outer.operator == Operator::Else || !self.is_like(&inner, before);
        let start = at - outer.operands[..at].iter().rev().take_while(goes_on).count();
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

    /// In an event's `A implies B and C`, the gap before the first line that sets a part which no other case mentions.
    fn stray_effect(&self, outer: &Infix, inner: &Infix) -> Option<usize> {
        let machine = &self.probe.system?.machine;
        if !matches!(outer.operator, Operator::Implies | Operator::Else) || inner.operator != Operator::And {
            return None;
        }
        // The event has the same line, inlined, and there it is known which state is the next.
        let lines = machine.events.iter().flat_map(|event| event.conjuncts.iter().map(move |line| (event, line)));
        let (event, line) = lines.into_iter().find(|(_, line)| line.formula.span == outer.node.span)?;
        let branch = *line.formula.children().last().filter(|branch| branch.span == inner.node.span)?;
        let nothing = Expr::all_of([], branch.span);
        let rest = event.body().replaced(&|it| (it.identity() == branch.identity()).then(|| nothing.clone()));
        let set_elsewhere = machine.time.reads(&rest);
        let is_stray = |part: &&Expr| {
            machine.time.reads(part).iter().any(|read| read.1 == When::NEXT && !set_elsewhere.contains(read))
        };
        branch.children().iter().skip(1).position(is_stray).filter(|&gap| gap < inner.last())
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
            // In `(A implies B) and C implies D`, the second pair of brackets is missing.
            (Operator::Implies, Operator::And) => {
                matches!(far.kind, ExprKind::Implies(..)) && !matches!(near.kind, ExprKind::Implies(..))
            }
            // An alternative that is whole in itself, such as an event, or one that opens a case split, stands alone.
            (Operator::Or, Operator::And) => {
                let is_whole = self.is_action(neighbour) && !self.are_parallel(near, neighbour);
                let splits_cases = [near, far].iter().any(|it| self.are_opposite(it, neighbour));
                !is_whole && !splits_cases
            }
            _ => false,
        }
    }

    /// Whether a formula speaks of the next state, as far as its own text and its calls show.
    fn is_action(&self, formula: &Expr) -> bool {
        let events = self.probe.system.iter().flat_map(|system| &system.machine.events);
        has_prime(self.model, formula) || events.into_iter().any(|event| formula.span.contains(event.span))
    }

    /// Whether two formulas give one thing two values, or call one predicate.
    fn are_parallel(&self, a: &Expr, b: &Expr) -> bool {
        match (&a.kind, &b.kind) {
            (ExprKind::Call(f, _), ExprKind::Call(g, _)) => f == g,
            (ExprKind::Equal(x, _), ExprKind::Equal(y, _)) => self.is_same_text(x, y),
            _ => false,
        }
    }

    /// Whether one formula denies the other, as in `no A or some A and B`.
    fn are_opposite(&self, a: &Expr, b: &Expr) -> bool {
        let is_same = |a: &Expr, b: &Expr| {
            discriminant(&a.kind) == discriminant(&b.kind)
                && a.callee() == b.callee()
                && a.children().into_iter().zip(b.children()).all(|(x, y)| self.is_same_text(x, y))
        };
        match (&a.kind, &b.kind) {
            (ExprKind::Size(p, x), ExprKind::Size(q, y)) => p != q && self.is_same_text(x, y),
            (ExprKind::Not(denied), _) => is_same(denied, b),
            (_, ExprKind::Not(denied)) => is_same(a, denied),
            _ => false,
        }
    }

    fn is_same_text(&self, a: &Expr, b: &Expr) -> bool {
        self.model.sources.text(a.span) == self.model.sources.text(b.span)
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
}

pub fn binds_tighter(inner: &Infix, outer: &Infix) -> String {
    format!("`{}` binds more tightly than `{}`", inner.operator, outer.operator)
}
