//! Writes the expressions that no user wrote: those of laws, audits and comparisons.
//!
//! Each takes the span of its main operand, or the one given, which is where a diagnostic about it points.

use itertools::Itertools;

use super::{
    BinaryOp, Bound, Decl, Expr, ExprKind, FieldId, FuncId, Model, Multiplicity, Quantifier, Shape, SigId, TemporalOp,
    Type, UnaryOp, Var, VarId,
};
use crate::source::Span;

impl Expr {
    /// True when there are no parts.
    pub fn all_of(parts: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
        Expr::formula(ExprKind::And(parts.into_iter().collect()), span)
    }

    /// False when there are no parts.
    pub fn any_of(parts: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
        Expr::formula(ExprKind::Or(parts.into_iter().collect()), span)
    }

    pub fn implies(&self, conclusion: Expr) -> Expr {
        let span = conclusion.span;
        Expr::formula(ExprKind::Implies(self.clone(), conclusion), span)
    }

    pub fn always(&self) -> Expr {
        self.temporal(TemporalOp::Always)
    }

    pub fn eventually(&self) -> Expr {
        self.temporal(TemporalOp::Eventually)
    }

    pub fn temporal(&self, op: TemporalOp) -> Expr {
        Expr::formula(ExprKind::Temporal(op, self.clone()), self.span)
    }

    /// An expression of any sort, read in the next state.
    pub fn in_next_state(&self) -> Expr {
        match self.ty {
            Type::Formula => self.temporal(TemporalOp::After),
            Type::Relation { .. } => self.unary(UnaryOp::Prime),
            Type::Int => Expr::new(ExprKind::SetToInt(self.as_set().in_next_state()), Type::Int, self.span),
        }
    }

    /// It keeps the type of its operand.
    pub fn unary(&self, op: UnaryOp) -> Expr {
        Expr::new(ExprKind::Unary(op, self.clone()), self.ty.clone(), self.span)
    }

    /// `self.right`, with a type that keeps the signatures of the columns that are left.
    pub fn joined(&self, right: &Expr) -> Expr {
        let pairs = self.ty.products().iter().cartesian_product(right.ty.products());
        let products = pairs.map(|(a, b)| a[..a.len() - 1].iter().chain(&b[1..]).copied().collect()).unique().collect();
        let ty = Type::Relation { arity: self.ty.arity() + right.ty.arity() - 2, products };
        Expr::new(ExprKind::Binary(BinaryOp::Join, self.clone(), right.clone()), ty, self.span)
    }

    /// Like [`Expr::within`], at the place of the whole.
    pub fn is_in(&self, whole: &Expr) -> Expr {
        self.within(whole.clone(), whole.span)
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
        Expr::formula(ExprKind::Equal(self.in_next_state(), self.clone()), self.span)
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

impl Bound {
    /// The relation, unless there are arrows with multiplicities.
    pub fn plain(&self) -> Option<&Expr> {
        if let Shape::Plain(expr) = &self.shape { Some(expr) } else { None }
    }

    pub fn plain_sig(&self) -> Option<SigId> {
        if let ExprKind::Sig(sig) = self.plain()?.kind { Some(sig) } else { None }
    }
}

impl Decl {
    /// The set that each variable is one atom of.
    pub fn range(&self) -> Option<&Expr> {
        self.bound.plain().filter(|_| self.is_first_order())
    }

    /// `var: one set`
    pub fn atom_of(var: VarId, set: Expr) -> Decl {
        let span = set.span;
        let bound = Bound { multiplicity: Multiplicity::One, shape: Shape::Plain(set) };
        Decl { vars: vec![var], disjoint: false, bound, span }
    }
}

impl Model {
    pub fn new_var(&mut self, name: &str, ty: Type, span: Span) -> VarId {
        self.vars.push(Var { name: name.to_owned(), span, ty });
        VarId(self.vars.len() as u32 - 1)
    }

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
