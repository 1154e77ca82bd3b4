//! Reads the formulas of one model, the guest, in the instances of another, the host.
//!
//! A signature or a field that the host lacks is empty there.

use super::pairing::Pairing;
use crate::model::{Arrow, Bound, Decl, Expr, ExprKind, Func, FuncId, Model, ScopeSpec, Shape, SigScope, Var, VarId};
use crate::source::{FileId, Span};

pub struct Graft<'a> {
    host: &'a Model,
    guest: &'a Model,
    /// From the guest to the host.
    pairing: &'a Pairing,
    first_file: u32,
}

impl<'a> Graft<'a> {
    pub fn new(host: &'a Model, guest: &'a Model, pairing: &'a Pairing) -> Graft<'a> {
        Graft { host, guest, pairing, first_file: host.sources.files().count() as u32 }
    }

    /// The host with the guest's files, variables and functions. It has the instances of the host.
    pub fn model(&self) -> Model {
        let mut model = self.host.clone();
        for file in self.guest.sources.files() {
            model.sources.add(file.name.clone(), file.text.clone(), file.library);
        }
        let var = |var: &Var| Var { name: var.name.clone(), span: self.span(var.span), ty: self.pairing.ty(&var.ty) };
        model.vars.extend(self.guest.vars.iter().map(var));
        model.funcs.extend(self.guest.funcs.iter().map(|func| Func {
            span: self.span(func.span),
            params: self.decls(&func.params),
            result: func.result.as_ref().map(|bound| self.bound(bound)),
            body: self.expr(&func.body),
            ..func.clone()
        }));
        model
    }

    pub fn is_guests(&self, span: Span) -> bool {
        span.file.0 >= self.first_file
    }

    pub fn span(&self, span: Span) -> Span {
        Span { file: FileId(span.file.0 + self.first_file), ..span }
    }

    pub fn var(&self, var: VarId) -> VarId {
        VarId(var.0 + self.host.vars.len() as u32)
    }

    pub fn scopes(&self, spec: &ScopeSpec) -> ScopeSpec {
        let scope = |scope: &SigScope| Some(SigScope { sig: self.pairing.sig(scope.sig)?, ..scope.clone() });
        ScopeSpec { sigs: spec.sigs.iter().filter_map(scope).collect(), ..spec.clone() }
    }

    pub fn expr(&self, expr: &Expr) -> Expr {
        use ExprKind::*;
        let one = |expr: &Expr| self.expr(expr);
        let all = |exprs: &[Expr]| exprs.iter().map(one).collect();
        let kind = match &expr.kind {
            Var(var) => Var(self.var(*var)),
            Let { var, value, body } => Let { var: self.var(*var), value: one(value), body: one(body) },
            Call(func, arguments) => Call(FuncId(func.0 + self.host.funcs.len() as u32), all(arguments)),
            If { condition, then, otherwise } => {
                If { condition: one(condition), then: one(then), otherwise: one(otherwise) }
            }
            Not(a) => Not(one(a)),
            And(parts) => And(all(parts)),
            Or(parts) => Or(all(parts)),
            Implies(a, b) => Implies(one(a), one(b)),
            Iff(a, b) => Iff(one(a), one(b)),
            Size(quantifier, a) => Size(*quantifier, one(a)),
            Equal(a, b) => Equal(one(a), one(b)),
            In(a, bound) => In(one(a), self.bound(bound)),
            Compare(op, a, b) => Compare(*op, one(a), one(b)),
            Disjoint(parts) => Disjoint(all(parts)),
            TotalOrder { set, first, next } => TotalOrder { set: one(set), first: one(first), next: one(next) },
            Quantified { quantifier, decls, body } => {
                Quantified { quantifier: *quantifier, decls: self.decls(decls), body: one(body) }
            }
            Temporal(op, a) => Temporal(*op, one(a)),
            TemporalBinary(op, a, b) => TemporalBinary(*op, one(a), one(b)),
            Sig(sig) => self.pairing.sig(*sig).map_or(Empty, Sig),
            Field(field) => self.pairing.field(*field).map_or(Empty, Field),
            Unary(op, a) => Unary(*op, one(a)),
            Binary(op, a, b) => Binary(*op, one(a), one(b)),
            Comprehension { decls, body } => Comprehension { decls: self.decls(decls), body: one(body) },
            IntToSet(a) => IntToSet(one(a)),
            Count(a) => Count(one(a)),
            SetToInt(a) => SetToInt(one(a)),
            Arithmetic(op, a, b) => Arithmetic(*op, one(a), one(b)),
            Sum { decls, body } => Sum { decls: self.decls(decls), body: one(body) },
            Empty | Iden | IntNext | Str(_) | Literal(_) | IntMin | IntMax | ZeroMinus(_) => expr.kind.clone(),
        };
        Expr::new(kind, self.pairing.ty(&expr.ty), self.span(expr.span))
    }

    fn decls(&self, decls: &[Decl]) -> Vec<Decl> {
        let decl = |decl: &Decl| Decl {
            vars: decl.vars.iter().map(|&var| self.var(var)).collect(),
            disjoint: decl.disjoint,
            bound: self.bound(&decl.bound),
            span: self.span(decl.span),
        };
        decls.iter().map(decl).collect()
    }

    fn bound(&self, bound: &Bound) -> Bound {
        Bound { multiplicity: bound.multiplicity, shape: self.shape(&bound.shape) }
    }

    fn shape(&self, shape: &Shape) -> Shape {
        match shape {
            Shape::Plain(expr) => Shape::Plain(self.expr(expr)),
            Shape::Arrow(arrow) => Shape::Arrow(Box::new(Arrow {
                left: self.shape(&arrow.left),
                right: self.shape(&arrow.right),
                ..**arrow
            })),
            Shape::Seq(element) => Shape::Seq(Box::new(self.shape(element))),
        }
    }
}
