//! Turns the expressions that are relations into rows.
//!
//! A field of `Position` is known only for the two positions at hand, so it is *partial*. An operator is refused unless
//! its result, for those two, is the same as it would be with all positions present.

use super::lower::{Lowerer, unsupported};
use super::relation::{Element, Relation, Row};
use crate::budget::Stop;
use crate::model::{BinaryOp, Expr, ExprKind, SigId, UnaryOp};
use crate::source::Span;
use crate::strategy::Halt;

const MAX_PAIRS: usize = 4_000_000;

impl Lowerer<'_> {
    pub fn set(&mut self, expr: &Expr) -> Result<Relation, Halt> {
        Ok(match &expr.kind {
            ExprKind::Sig(sig) => self.signature(*sig, expr.span)?,
            ExprKind::Field(field) => self.field(*field, expr.span)?,
            ExprKind::Empty => Relation::default(),
            ExprKind::Iden => self.identity(),
            ExprKind::IntNext => {
                let row = self.integers(&[0, 1]);
                self.relation([row])
            }
            ExprKind::IntToSet(integer) => self.operand(integer)?,
            ExprKind::ZeroMinus(0) => Relation::default(),
            ExprKind::ZeroMinus(_) => Relation::single(&[Element::Number(self.terms.constant(0))]),
            ExprKind::Comprehension { decls, body } => self.comprehension(decls, body)?,
            ExprKind::Unary(operator, operand) => {
                let operand = self.whole(operand)?;
                if *operator == UnaryOp::Transpose {
                    return Ok(self.reversed(&operand));
                }
                let closure = self.closed(&operand, expr.span)?;
                let reflexive = if *operator == UnaryOp::Closure { Relation::default() } else { self.identity() };
                self.union(&closure, &reflexive)
            }
            ExprKind::Binary(operator, a, b) => self.binary(*operator, a, b)?,
            _ => return Err(unsupported("strings", expr.span, "use an enum")),
        })
    }

    pub fn closed(&mut self, relation: &Relation, span: Span) -> Result<Relation, Halt> {
        let hint = "give the integers constant bounds, or use a quantifier";
        self.closure(relation).ok_or_else(|| unsupported("the closure of an endless relation", span, hint))
    }

    /// Only the first column of a partial relation is incomplete, and each case here keeps it so.
    fn binary(&mut self, operator: BinaryOp, left: &Expr, right: &Expr) -> Result<Relation, Halt> {
        let (a, b) = (self.operand(left)?, self.operand(right)?);
        let span = left.span.to(right.span);
        if a.rows.len() * b.rows.len() > MAX_PAIRS {
            return Err(Stop::Limit(format!("`{}` has too many tuples", self.model.sources.excerpt(span))).into());
        }
        let names_positions = |it: &Relation| it.rows.iter().any(|row| matches!(row.tuple[0], Element::Position(_)));
        let is_mixed = a.partial != b.partial && names_positions(&a) && names_positions(&b);
        let is_univ = left.ty.products().iter().any(|columns| columns.last() == Some(&SigId::UNIV));
        let partial = match operator {
            BinaryOp::Union | BinaryOp::Override if is_mixed && left.ty.arity() > 1 => {
                return Err(self.over_positions(span));
            }
            BinaryOp::Join | BinaryOp::DomainRestriction if b.partial && is_univ => {
                return Err(self.over_positions(span));
            }
            BinaryOp::Union | BinaryOp::Override => a.partial || b.partial,
            BinaryOp::Intersection | BinaryOp::DomainRestriction => a.partial && b.partial,
            BinaryOp::Product if b.partial => return Err(self.over_positions(span)),
            BinaryOp::Join if a.partial && left.ty.arity() == 1 => return Err(self.over_positions(span)),
            BinaryOp::Join | BinaryOp::Product | BinaryOp::Difference | BinaryOp::RangeRestriction => a.partial,
        };
        let relation = match operator {
            BinaryOp::Union => self.union(&a, &b),
            BinaryOp::Difference => self.filter(&a, |it, tuple| !it.contains(&b.rows, tuple)),
            BinaryOp::Intersection => self.filter(&a, |it, tuple| it.contains(&b.rows, tuple)),
            BinaryOp::DomainRestriction => self.filter(&b, |it, tuple| it.contains(&a.rows, &tuple[..1])),
            BinaryOp::RangeRestriction => self.filter(&a, |it, tuple| it.contains(&b.rows, &tuple[tuple.len() - 1..])),
            BinaryOp::Override => {
                let kept = self.filter(&a, |it, tuple| !it.contains(&b.rows, &tuple[..1]));
                self.union(&kept, &b)
            }
            BinaryOp::Join => self.combine(&a, &b, 1),
            BinaryOp::Product => self.combine(&a, &b, 0),
        };
        Ok(Relation { partial, ..relation })
    }

    fn identity(&mut self) -> Relation {
        let pairs = self.world.everything().into_iter().map(|row| Row::of(row.tuple.repeat(2), row.guard));
        let integers = self.integers(&[0, 0]);
        self.relation(pairs.chain([integers]))
    }
}
