//! Rebuilds an expression with other operands. A rewrite calls this for the nodes that it leaves alone.

use super::{Arrow, Bound, Decl, Expr, ExprKind, Shape, VarId};
use crate::source::Span;

type Change<'c> = &'c mut dyn FnMut(&Expr) -> Expr;

impl Expr {
    pub fn with_operands(&self, change: Change) -> Expr {
        Expr::new(self.kind.map(change), self.ty.clone(), self.span)
    }

    /// The same expression, as if it were written at another place.
    pub fn at(&self, span: Span) -> Expr {
        Expr::new(self.kind.clone(), self.ty.clone(), span)
    }

    /// Puts values in place of the outermost nodes that have one. Each takes the span of the node that it replaces.
    pub fn replaced(&self, value_of: &dyn Fn(&Expr) -> Option<Expr>) -> Expr {
        match value_of(self) {
            Some(value) => value.at(self.span),
            None => self.with_operands(&mut |operand| operand.replaced(value_of)),
        }
    }

    /// Puts values in place of variables. The expression must bind none of these, and none that a value mentions.
    pub fn substituted(&self, values: &[(VarId, Expr)]) -> Expr {
        if values.is_empty() {
            return self.clone();
        }
        self.replaced(&|node| {
            let ExprKind::Var(var) = node.kind else { return None };
            values.iter().find(|(name, _)| *name == var).map(|(_, value)| value.clone())
        })
    }
}

impl ExprKind {
    /// The same operator on changed operands, which are visited in the order of [`Expr::children`].
    pub fn map(&self, change: Change) -> ExprKind {
        use ExprKind::*;
        match self {
            Var(_) | Sig(_) | Field(_) | Empty | Iden | IntNext | Str(_) | Literal(_) | IntMin | IntMax
            | ZeroMinus(_) => self.clone(),
            Let { var, value, body } => Let { var: *var, value: change(value), body: change(body) },
            Call(func, arguments) => Call(*func, arguments.iter().map(change).collect()),
            If { condition, then, otherwise } => {
                If { condition: change(condition), then: change(then), otherwise: change(otherwise) }
            }
            Not(a) => Not(change(a)),
            And(parts) => And(parts.iter().map(change).collect()),
            Or(parts) => Or(parts.iter().map(change).collect()),
            Implies(a, b) => Implies(change(a), change(b)),
            Iff(a, b) => Iff(change(a), change(b)),
            Size(quantifier, a) => Size(*quantifier, change(a)),
            Equal(a, b) => Equal(change(a), change(b)),
            In(a, bound) => In(change(a), bound.map(change)),
            Compare(op, a, b) => Compare(*op, change(a), change(b)),
            Disjoint(parts) => Disjoint(parts.iter().map(change).collect()),
            TotalOrder { set, first, next } => {
                TotalOrder { set: change(set), first: change(first), next: change(next) }
            }
            Quantified { quantifier, decls, body } => {
                Quantified { quantifier: *quantifier, decls: map_decls(decls, change), body: change(body) }
            }
            Temporal(op, a) => Temporal(*op, change(a)),
            TemporalBinary(op, a, b) => TemporalBinary(*op, change(a), change(b)),
            Unary(op, a) => Unary(*op, change(a)),
            Binary(op, a, b) => Binary(*op, change(a), change(b)),
            Comprehension { decls, body } => Comprehension { decls: map_decls(decls, change), body: change(body) },
            IntToSet(a) => IntToSet(change(a)),
            Count(a) => Count(change(a)),
            SetToInt(a) => SetToInt(change(a)),
            Arithmetic(op, a, b) => Arithmetic(*op, change(a), change(b)),
            Sum { decls, body } => Sum { decls: map_decls(decls, change), body: change(body) },
        }
    }
}

fn map_decls(decls: &[Decl], change: Change) -> Vec<Decl> {
    decls.iter().map(|decl| Decl { bound: decl.bound.map(change), ..decl.clone() }).collect()
}

impl Bound {
    pub fn map(&self, change: Change) -> Bound {
        Bound { multiplicity: self.multiplicity, shape: self.shape.map(change) }
    }
}

impl Shape {
    fn map(&self, change: Change) -> Shape {
        match self {
            Shape::Plain(expr) => Shape::Plain(change(expr)),
            Shape::Arrow(arrow) => {
                let left = arrow.left.map(change);
                let right = arrow.right.map(change);
                Shape::Arrow(Box::new(Arrow { left, right, ..**arrow }))
            }
            Shape::Seq(element) => Shape::Seq(Box::new(element.map(change))),
        }
    }
}
