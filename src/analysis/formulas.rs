//! Reads the formulas of a model, and writes those that audits and explanations ask about.

use rustc_hash::FxHashSet;

use crate::model::{
    Command, Decl, Expr, ExprKind, FieldBody, Model, Quantifier, SigId, TemporalOp, Type, UnaryOp, VarId,
};
use crate::source::Span;

/// The most parts that a formula is split into, however often its calls repeat them.
const MAX_PARTS: usize = 1000;

/// The facts, those of signatures included, and the bounds of fields.
pub fn laws(model: &Model) -> Vec<&Expr> {
    let mut roots: Vec<&Expr> = model.facts.iter().map(|fact| &fact.body).collect();
    roots.extend(model.sigs.iter().filter_map(|sig| sig.fact.as_ref()));
    for field in &model.fields {
        match &field.body {
            FieldBody::Declared(bound) => bound.shape.for_each_expr(&mut |expr| roots.push(expr)),
            FieldBody::Defined(expr) => roots.push(expr),
        }
    }
    roots
}

/// Each expression within the roots and the functions that they call, once, and before its operands.
pub fn nodes<'a>(model: &'a Model, roots: impl IntoIterator<Item = &'a Expr>) -> Vec<&'a Expr> {
    let mut pending: Vec<&Expr> = roots.into_iter().collect();
    pending.reverse();
    let (mut seen, mut nodes) = (FxHashSet::default(), Vec::new());
    while let Some(expr) = pending.pop() {
        if seen.insert(expr.identity()) {
            nodes.push(expr);
            if let ExprKind::Call(func, _) = expr.kind {
                pending.push(&model[func].body);
            }
            pending.extend(expr.children().into_iter().rev());
        }
    }
    nodes
}

/// All that the command's answer depends on, its own formula first.
pub fn reached<'a>(model: &'a Model, command: &'a Command) -> Vec<&'a Expr> {
    nodes(model, std::iter::once(&command.formula).chain(laws(model)))
}

/// Whether the formula speaks of any state but the present one.
pub fn is_temporal(model: &Model, formula: &Expr) -> bool {
    use ExprKind::*;
    nodes(model, [formula])
        .iter()
        .any(|it| matches!(it.kind, Temporal(..) | TemporalBinary(..) | Unary(UnaryOp::Prime, _)))
}

/// Whether some node is a number, or has a column of one of these signatures.
pub fn has_integers(nodes: &[&Expr], sigs: &[SigId]) -> bool {
    nodes.iter().any(|node| node.ty == Type::Int || node.ty.products().iter().flatten().any(|sig| sigs.contains(sig)))
}

/// The formula without the braces around it.
pub fn bare(formula: &Expr) -> &Expr {
    match &formula.kind {
        ExprKind::And(parts) if parts.len() == 1 => bare(&parts[0]),
        _ => formula,
    }
}

pub fn all_of(parts: impl IntoIterator<Item = Expr>, span: Span) -> Expr {
    Expr::formula(ExprKind::And(parts.into_iter().collect()), span)
}

#[derive(Clone)]
pub enum Frame {
    /// A `let`, or a parameter with its argument.
    Let(VarId, Expr),
    All(Vec<Decl>),
    Always,
    /// The left side of an `implies`.
    Given(Expr),
}

/// What stands around a part of a formula, outermost first.
#[derive(Clone, Default)]
pub struct Context(pub Vec<Frame>);

impl Context {
    pub fn with(&self, frames: impl IntoIterator<Item = Frame>) -> Context {
        Context(self.0.iter().cloned().chain(frames).collect())
    }

    /// The body of a `let`, or of a call that leads out of the library, with its context.
    pub fn enter<'a>(&self, model: &'a Model, expr: &'a Expr) -> Option<(Context, &'a Expr)> {
        match &expr.kind {
            ExprKind::Let { var, value, body } => Some((self.with([Frame::Let(*var, value.clone())]), body)),
            ExprKind::Call(func, arguments) if !model.sources.in_library(model[*func].span) => {
                let frames =
                    model[*func].param_vars().zip(arguments).map(|(var, value)| Frame::Let(var, value.clone()));
                Some((self.with(frames), &model[*func].body))
            }
            _ => None,
        }
    }

    /// Says that the expression holds at some place that the context leads to. If the context only
    /// gives names, the expression may be of any sort, and keeps its value.
    pub fn somewhere(&self, inner: Expr) -> Expr {
        self.0.iter().rev().fold(inner, |body, frame| {
            let (ty, span) = (body.ty.clone(), body.span);
            let kind = match frame.clone() {
                Frame::Let(var, value) => ExprKind::Let { var, value, body },
                Frame::All(decls) => ExprKind::Quantified { quantifier: Quantifier::Some, decls, body },
                Frame::Always => ExprKind::Temporal(TemporalOp::Eventually, body),
                Frame::Given(condition) => ExprKind::And(vec![condition, body]),
            };
            Expr::new(kind, ty, span)
        })
    }

    /// The conjuncts of a formula, through blocks, `let` and calls. Each carries the names that it needs.
    pub fn conjuncts(&self, model: &Model, formula: &Expr) -> Vec<Expr> {
        let (mut pending, mut parts) = (vec![(self.clone(), formula)], Vec::new());
        for step in 0.. {
            let Some((context, formula)) = pending.pop() else { break };
            match (&formula.kind, context.enter(model, formula)) {
                (ExprKind::And(all), _) => pending.extend(all.iter().rev().map(|part| (context.clone(), part))),
                (_, Some(inside)) if step < MAX_PARTS => pending.push(inside),
                _ => parts.push(context.somewhere(formula.clone())),
            }
        }
        parts
    }
}
