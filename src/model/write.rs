//! Writes the expressions that no user wrote: those of laws, audits and comparisons.
//!
//! Each takes the span of its main operand, or the one given, which is where a diagnostic about it points.

use super::{
    BinaryOp, Bound, Decl, Expr, ExprKind, FieldId, FuncId, Model, Multiplicity, Quantifier, Shape, SigId, TemporalOp,
    Type, UnaryOp, VarId,
};
use crate::source::Span;

impl Expr {
    /// True when there are no parts.
    pub fn all_of(parts: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
        Expr::formula(ExprKind::And(parts.into_iter().collect()), span)
    }

    pub fn implies(&self, conclusion: Expr) -> Expr {
        let span = conclusion.span;
        Expr::formula(ExprKind::Implies(self.clone(), conclusion), span)
    }

    pub fn always(&self) -> Expr {
        Expr::formula(ExprKind::Temporal(TemporalOp::Always, self.clone()), self.span)
    }

    /// `quantifier decls | self`, or just the formula if there are no declarations.
    pub fn quantified(&self, quantifier: Quantifier, decls: &[Decl], span: Span) -> Expr {
        if decls.is_empty() {
            return self.clone();
        }
        Expr::formula(ExprKind::Quantified { quantifier, decls: decls.to_vec(), body: self.clone() }, span)
    }

    /// `let var = value | self`
    pub fn given(&self, var: VarId, value: Expr) -> Expr {
        Expr::new(ExprKind::Let { var, value, body: self.clone() }, self.ty.clone(), self.span)
    }

    /// `self in whole`
    pub fn within(&self, whole: Expr, span: Span) -> Expr {
        let bound = Bound { multiplicity: Multiplicity::Set, shape: Shape::Plain(whole) };
        Expr::formula(ExprKind::In(self.clone(), bound), span)
    }

    /// `no self`, `some self`, `lone self` or `one self`.
    pub fn sized(&self, size: Quantifier) -> Expr {
        Expr::formula(ExprKind::Size(size, self.clone()), self.span)
    }

    /// `self' = self`
    pub fn unchanged(&self) -> Expr {
        let next = Expr::new(ExprKind::Unary(UnaryOp::Prime, self.clone()), self.ty.clone(), self.span);
        Expr::formula(ExprKind::Equal(next, self.clone()), self.span)
    }

    /// `self op right`. Its type holds only the arity, which is all that encoding and evaluation read.
    pub fn binary(&self, op: BinaryOp, right: Expr) -> Expr {
        let arity = match op {
            BinaryOp::Join => self.ty.arity() + right.ty.arity() - 2,
            BinaryOp::Product => self.ty.arity() + right.ty.arity(),
            BinaryOp::DomainRestriction => right.ty.arity(),
            _ => self.ty.arity(),
        };
        let ty = Type::Relation { arity, products: Vec::new() };
        Expr::new(ExprKind::Binary(op, self.clone(), right), ty, self.span)
    }

    /// A machine integer as the set that holds it; any other expression as it is.
    pub fn as_set(&self) -> Expr {
        match self.ty {
            Type::Int => Expr::new(ExprKind::IntToSet(self.clone()), Type::of(SigId::INT), self.span),
            _ => self.clone(),
        }
    }
}

impl Decl {
    /// `var: one set`
    pub fn atom_of(var: VarId, set: Expr) -> Decl {
        let span = set.span;
        let bound = Bound { multiplicity: Multiplicity::One, shape: Shape::Plain(set) };
        Decl { vars: vec![var], disjoint: false, bound, span }
    }
}

impl Model {
    pub fn sig_expr(&self, id: SigId, span: Span) -> Expr {
        Expr::new(ExprKind::Sig(id), self[self[id].this].ty.clone(), span)
    }

    pub fn field_expr(&self, id: FieldId, span: Span) -> Expr {
        Expr::new(ExprKind::Field(id), self[id].ty.clone(), span)
    }

    pub fn var_expr(&self, id: VarId, span: Span) -> Expr {
        Expr::new(ExprKind::Var(id), self[id].ty.clone(), span)
    }

    /// A call of the function with these variables as its arguments.
    pub fn call_expr(&self, id: FuncId, arguments: impl IntoIterator<Item = VarId>) -> Expr {
        let span = self[id].span;
        let arguments = arguments.into_iter().map(|var| self.var_expr(var, span)).collect();
        Expr::new(ExprKind::Call(id, arguments), self[id].body.ty.clone(), span)
    }
}
