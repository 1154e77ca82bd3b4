//! Takes a part out of a formula together with what stands around it, so that it can be asked about alone.

use super::{Decl, Expr, ExprKind, Func, Model, Quantifier, TemporalOp, VarId};

/// The most parts that a formula is split into, however often its calls repeat them.
const MAX_PARTS: usize = 1000;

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

    /// The context of the function's body in a call with these arguments.
    pub fn in_call(&self, func: &Func, arguments: &[Expr]) -> Context {
        self.with(func.param_vars().zip(arguments).map(|(var, value)| Frame::Let(var, value.clone())))
    }

    /// The body of a `let`, or of a call that leads out of the library, with its context.
    pub fn enter<'a>(&self, model: &'a Model, expr: &'a Expr) -> Option<(Context, &'a Expr)> {
        match &expr.kind {
            ExprKind::Let { var, value, body } => Some((self.with([Frame::Let(*var, value.clone())]), body)),
            ExprKind::Call(func, arguments) if !model.sources.in_library(model[*func].span) => {
                Some((self.in_call(&model[*func], arguments), &model[*func].body))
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
        let mut pending = vec![(self.clone(), formula)];
        let mut parts = Vec::new();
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
