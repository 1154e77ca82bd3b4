//! Builds and rebuilds the expressions that the machine is described in.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::model::{
    Arrow, BinaryOp, Bound, Command, Decl, Expr, ExprKind, FieldId, Model, Multiplicity, Quantifier, Shape, SigId,
    TemporalOp, Type, UnaryOp, VarId,
};
use crate::source::Span;

pub fn bare(formula: &Expr) -> &Expr {
    match &formula.kind {
        ExprKind::And(parts) if parts.len() == 1 => bare(&parts[0]),
        _ => formula,
    }
}

pub fn all_of(parts: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
    Expr::formula(ExprKind::And(parts.into_iter().collect()), span)
}

pub fn temporal(op: TemporalOp, formula: Expr) -> Expr {
    let span = formula.span;
    Expr::formula(ExprKind::Temporal(op, formula), span)
}

pub fn quantified(quantifier: Quantifier, decls: Vec<Decl>, body: Expr, span: Span) -> Expr {
    if decls.is_empty() { body } else { Expr::formula(ExprKind::Quantified { quantifier, decls, body }, span) }
}

pub fn decl(var: VarId, range: Expr) -> Decl {
    let span = range.span;
    Decl {
        vars: vec![var],
        disjoint: false,
        bound: Bound { multiplicity: Multiplicity::One, shape: Shape::Plain(range) },
        span,
    }
}

pub fn subset(part: &Expr, whole: &Expr) -> Expr {
    let bound = Bound { multiplicity: Multiplicity::Set, shape: Shape::Plain(whole.clone()) };
    Expr::formula(ExprKind::In(part.clone(), bound), whole.span)
}

pub fn var(model: &Model, var: VarId, span: Span) -> Expr {
    Expr::new(ExprKind::Var(var), model[var].ty.clone(), span)
}

pub fn sig(model: &Model, sig: SigId, span: Span) -> Expr {
    Expr::new(ExprKind::Sig(sig), model[model[sig].this].ty.clone(), span)
}

pub fn field(model: &Model, field: FieldId, span: Span) -> Expr {
    Expr::new(ExprKind::Field(field), model[field].ty.clone(), span)
}

pub fn unary(op: UnaryOp, operand: &Expr) -> Expr {
    Expr::new(ExprKind::Unary(op, operand.clone()), operand.ty.clone(), operand.span)
}

pub fn join(left: &Expr, right: &Expr) -> Expr {
    let pairs = left.ty.products().iter().cartesian_product(right.ty.products());
    let products = pairs.map(|(a, b)| a[..a.len() - 1].iter().chain(&b[1..]).copied().collect()).unique().collect();
    let ty = Type::Relation { arity: left.ty.arity() + right.ty.arity() - 2, products };
    Expr::new(ExprKind::Binary(BinaryOp::Join, left.clone(), right.clone()), ty, left.span)
}

pub fn plain(bound: &Bound) -> Option<&Expr> {
    if let Shape::Plain(expr) = &bound.shape { Some(expr) } else { None }
}

pub fn plain_sig(bound: &Bound) -> Option<SigId> {
    if let ExprKind::Sig(sig) = plain(bound)?.kind { Some(sig) } else { None }
}

/// The set that each variable is one atom of.
pub fn range(decl: &Decl) -> Option<&Expr> {
    plain(&decl.bound).filter(|_| decl.is_first_order())
}

pub fn reached<'a>(model: &'a Model, command: &'a Command) -> Vec<&'a Expr> {
    let facts = model.facts.iter().map(|fact| &fact.body).chain(model.sigs.iter().filter_map(|sig| sig.fact.as_ref()));
    let mut pending = facts.chain([&command.formula]).collect_vec();
    let mut seen = FxHashSet::default();
    let mut nodes = Vec::new();
    while let Some(expr) = pending.pop() {
        if seen.insert(expr.identity()) {
            nodes.push(expr);
            if let ExprKind::Call(func, _) = expr.kind {
                pending.push(&model[func].body);
            }
            pending.extend(expr.children());
        }
    }
    nodes
}

fn map_shape(shape: &Shape, f: &mut dyn FnMut(&Expr) -> Expr) -> Shape {
    match shape {
        Shape::Plain(expr) => Shape::Plain(f(expr)),
        Shape::Arrow(arrow) => Shape::Arrow(Box::new(Arrow {
            left: map_shape(&arrow.left, f),
            right: map_shape(&arrow.right, f),
            ..**arrow
        })),
        Shape::Seq(element) => Shape::Seq(Box::new(map_shape(element, f))),
    }
}

pub fn map_decl(decl: &Decl, f: &mut dyn FnMut(&Expr) -> Expr) -> Decl {
    Decl { bound: Bound { shape: map_shape(&decl.bound.shape, f), ..decl.bound }, ..decl.clone() }
}

pub fn map_children(expr: &Expr, f: &mut dyn FnMut(&Expr) -> Expr) -> Expr {
    use ExprKind::*;
    let kind = match &expr.kind {
        Var(_) | Sig(_) | Field(_) | Empty | Iden | IntNext | Str(_) | Literal(_) | IntMin | IntMax | ZeroMinus(_) => {
            return expr.clone();
        }
        Let { var, value, body } => Let { var: *var, value: f(value), body: f(body) },
        Call(func, all) => Call(*func, all.iter().map(f).collect()),
        If { condition, then, otherwise } => If { condition: f(condition), then: f(then), otherwise: f(otherwise) },
        Not(a) => Not(f(a)),
        And(all) => And(all.iter().map(f).collect()),
        Or(all) => Or(all.iter().map(f).collect()),
        Disjoint(all) => Disjoint(all.iter().map(f).collect()),
        Implies(a, b) => Implies(f(a), f(b)),
        Iff(a, b) => Iff(f(a), f(b)),
        Size(size, a) => Size(*size, f(a)),
        Equal(a, b) => Equal(f(a), f(b)),
        In(a, bound) => In(f(a), Bound { shape: map_shape(&bound.shape, f), ..*bound }),
        Compare(op, a, b) => Compare(*op, f(a), f(b)),
        TotalOrder { set, first, next } => TotalOrder { set: f(set), first: f(first), next: f(next) },
        Quantified { quantifier, decls, body } => Quantified {
            quantifier: *quantifier,
            decls: decls.iter().map(|it| map_decl(it, f)).collect(),
            body: f(body),
        },
        Comprehension { decls, body } => {
            Comprehension { decls: decls.iter().map(|it| map_decl(it, f)).collect(), body: f(body) }
        }
        Sum { decls, body } => Sum { decls: decls.iter().map(|it| map_decl(it, f)).collect(), body: f(body) },
        Temporal(op, a) => Temporal(*op, f(a)),
        TemporalBinary(op, a, b) => TemporalBinary(*op, f(a), f(b)),
        Unary(op, a) => Unary(*op, f(a)),
        Binary(op, a, b) => Binary(*op, f(a), f(b)),
        IntToSet(a) => IntToSet(f(a)),
        Count(a) => Count(f(a)),
        SetToInt(a) => SetToInt(f(a)),
        Arithmetic(op, a, b) => Arithmetic(*op, f(a), f(b)),
    };
    Expr::new(kind, expr.ty.clone(), expr.span)
}
