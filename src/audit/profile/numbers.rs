//! The least and the greatest integer in each column of integers, found by bisection.

use std::ops::RangeInclusive;

use super::Topic;
use super::inquiry::{Answer, Inquiry};
use super::view::{View, Views};
use crate::model::{BinaryOp, Comparison, Expr, ExprKind, SigId, Type};
use crate::source::Span;

pub fn literal(number: i64, span: Span) -> Expr {
    Expr::new(ExprKind::Literal(number), Type::Int, span)
}

/// For each column of a view that has tuples, its range if it holds integers and that was decided.
pub fn ask(inquiry: &mut Inquiry, views: &Views, view: &View) -> Vec<Option<RangeInclusive<i64>>> {
    let half = (1i64 << inquiry.scopes().bitwidth) / 2;
    let mut range_of = |column: usize| {
        let is_numeric = view.sigs[column] == SigId::INT && half > 0;
        is_numeric.then(|| Column { inquiry, views, view, column }.range(-half, half - 1))?
    };
    (0..view.sigs.len()).map(&mut range_of).collect()
}

struct Column<'a, 'b> {
    inquiry: &'a mut Inquiry<'b>,
    views: &'a Views<'a>,
    view: &'a View,
    column: usize,
}

/// The furthest that the numbers go in one direction.
struct End {
    number: i64,
    /// Whether it is the facts that keep them from going further.
    is_forced: bool,
}

impl Column<'_, '_> {
    fn range(&mut self, lowest: i64, highest: i64) -> Option<RangeInclusive<i64>> {
        let least = self.end(Comparison::LessOrEqual, lowest, highest)?;
        let most = self.end(Comparison::GreaterOrEqual, highest, least.number)?;
        let (low, high) = (least.number, most.number);
        let bounds = match (least.is_forced, most.is_forced) {
            (false, false) => None,
            _ if low == high => Some(format!("can only be {low}")),
            (true, true) => Some(format!("is never below {low} or above {high}")),
            (true, false) => Some(format!("is never below {low}")),
            (false, true) => Some(format!("is never above {high}")),
        };
        let is_only = self.view.sigs.iter().filter(|&&sig| sig == SigId::INT).count() == 1;
        let which = if is_only { String::new() } else { format!("the number in column {} ", self.column + 1) };
        if let Some(bounds) = bounds {
            self.inquiry.force(&self.view.subject, Topic::Range, format!("{which}{bounds}"));
        }
        if low < 0 {
            let text = format!("{which}can be negative: it goes from {low} to {high}");
            self.inquiry.allow(&self.view.subject, Topic::Range, text, &self.reaching(Comparison::LessOrEqual, low));
        }
        Some(low..=high)
    }

    /// The number nearest to `outer` that occurs. None lies beyond `outer`, and some lies at or beyond `inner`.
    fn end(&mut self, beyond: Comparison, outer: i64, inner: i64) -> Option<End> {
        let mut answer = self.reaches(beyond, outer);
        if answer == Answer::Possible {
            return Some(End { number: outer, is_forced: false });
        }
        let mut missed = outer;
        let mut reached = inner;
        // `answer` is that for `missed`.
        while answer != Answer::Unknown && missed.abs_diff(reached) > 1 {
            let middle = missed.midpoint(reached);
            match self.reaches(beyond, middle) {
                Answer::Possible => reached = middle,
                other => {
                    missed = middle;
                    answer = other;
                }
            }
        }
        // The inner end was only assumed, which is wrong for a view that may have no tuples at all.
        let is_confirmed = answer != Answer::Unknown && self.reaches(beyond, reached) == Answer::Possible;
        is_confirmed.then_some(End { number: reached, is_forced: answer == Answer::Forbidden })
    }

    /// Whether some number of the column compares so with the bound.
    fn reaches(&mut self, comparison: Comparison, bound: i64) -> Answer {
        self.inquiry.ask(&self.view.subject, Topic::Range, &self.reaching(comparison, bound))
    }

    fn reaching(&self, comparison: Comparison, bound: i64) -> Expr {
        let Column { views, view, column, .. } = *self;
        let span = view.subject.span;
        let mut numbers = view.value.clone();
        for &sig in &view.sigs[..column] {
            numbers = views.set(sig).binary(BinaryOp::Join, numbers);
        }
        for &sig in view.sigs[column + 1..].iter().rev() {
            numbers = numbers.binary(BinaryOp::Join, views.set(sig));
        }
        let is_beyond = views.for_some(&[numbers], |atoms| {
            let number = Expr::new(ExprKind::SetToInt(atoms[0].clone()), Type::Int, span);
            Expr::formula(ExprKind::Compare(comparison, number, literal(bound, span)), span)
        });
        view.sometimes(is_beyond)
    }
}
