//! The readings that indentation suggests, where a formula reaches further or less far than its lines show.

use itertools::Itertools;

use super::layout::{BRACES, Operator, ROUND, is_in_order};
use super::readings::{Reading, Readings};
use crate::audit::slips::paragraphs::mentions;
use crate::model::{Expr, ExprKind, Quantifier};
use crate::source::Span;

impl Readings<'_> {
    /// A line of a block that is indented as if it went on with the `implies` or the `always` above it.
    pub fn hanging_line(&self) -> Option<Reading> {
        let block = self.site.node;
        let lines = block.children();
        let is_written = self.layout.is_block(block) && is_in_order(block);
        (1..lines.len()).filter(|_| is_written).find_map(|at| {
            let (above, line) = (lines[at - 1], lines[at]);
            let edge = self.layout.right_edge(above);
            let is_aligned =
                |body: &Expr| self.layout.starts_line(body) && self.layout.column(body) == self.layout.column(line);
            let (&head, &body) = edge.iter().tuple_windows().find(|(_, body)| is_aligned(body))?;
            let takes_one =
                matches!(head.kind, ExprKind::Implies(..) | ExprKind::Temporal(..) | ExprKind::Quantified { .. });
            if !takes_one
                || !self.layout.starts_line(line)
                || self.layout.column(line) <= self.layout.indentation(above)
            {
                return None;
            }
            let both = Expr::all_of([body.clone(), line.clone()], body.span);
            let widened = above.replaced(&|node| (node.identity() == body.identity()).then(|| both.clone()));
            let others = |range: &[&Expr]| range.iter().map(|&line| line.clone()).collect_vec();
            Some(Reading {
                other: Expr::all_of(
                    [others(&lines[..at - 1]), vec![widened], others(&lines[at + 1..])].concat(),
                    block.span,
                ),
                whole: above.span.to(line.span),
                parsed: vec![above.span],
                intended: vec![body.span.to(line.span)],
                rule: "without braces, only the first of these indented lines belongs to the line above".into(),
                brackets: BRACES,
            })
        })
    }

    /// `no x | A and B`, where `B` does not mention `x` and looks like a formula of its own.
    pub fn long_quantifier(&self) -> Option<Reading> {
        let node = self.site.node;
        let ExprKind::Quantified { quantifier, decls, .. } = &node.kind else { return None };
        let edge = self.layout.right_edge(node).into_iter().skip(1);
        let edge = edge.take_while(|it| !matches!(it.kind, ExprKind::Let { .. } | ExprKind::Quantified { .. }));
        let mut chains = edge.filter_map(|it| self.layout.infix(it));
        chains.find_map(|chain| {
            let tail = chain.operands[chain.last()];
            let is_body = self.layout.open_end(node)?.identity() == chain.node.identity();
            let is_outdented = self.layout.breaks_after(&chain, chain.last() - 1)
                && self.layout.starts_line(node)
                && self.layout.indentation(tail) <= self.layout.column(node);
            let is_suspect = match (quantifier, chain.operator) {
                (Quantifier::No, Operator::And) => {
                    is_outdented || matches!(tail.kind, ExprKind::Quantified { .. } | ExprKind::Size(..))
                }
                (_, Operator::And) => is_outdented,
                (_, Operator::Implies) | (Quantifier::All, Operator::Iff) => is_body && is_outdented,
                (_, Operator::Iff) => is_body,
                (Quantifier::No, Operator::Or) => is_body,
                _ => false,
            };
            let head = chain.over(chain.copies(..chain.last()));
            if !is_suspect || mentions(self.model, tail, decls) || !mentions(self.model, &head, decls) {
                return None;
            }
            let shortened = node.replaced(&|it| (it.identity() == chain.node.identity()).then(|| head.clone()));
            Some(Reading {
                other: chain.over([shortened, tail.clone()]),
                whole: node.span,
                parsed: vec![self.layout.open_end(node)?.span],
                intended: vec![Span { end: chain.operands[chain.last() - 1].span.end, ..node.span }],
                rule: "a quantifier reaches as far to the right as it can".into(),
                brackets: ROUND,
            })
        })
    }
}
