//! Replaces `let` names and calls of the user's functions by what they stand for.
//!
//! A value takes the span of the name that it replaces, so the text of a node is still what is written there.
//! No variable is captured: a binder has its own variables, and only recursion could put it inside itself.

use rustc_hash::FxHashMap;

use crate::model::{Expr, ExprKind, Model, Type, VarId};

/// The most nodes that a formula may have once it is inlined.
const MAX_NODES: usize = 50_000;
/// How deeply its calls may nest.
const MAX_CALL_DEPTH: usize = 64;

impl Model {
    /// The expression with no `let`, and with calls into the library only. `None` if that is too large.
    pub fn inlined(&self, expr: &Expr) -> Option<Expr> {
        is_small(self, expr).then(|| inline(self, expr))
    }
}

/// Whether the functions of this module may be used on the expression and its parts.
pub fn is_small(model: &Model, expr: &Expr) -> bool {
    Measure { model, sizes: FxHashMap::default(), visited: 0 }.size(expr, 0).is_some()
}

pub fn inline(model: &Model, expr: &Expr) -> Expr {
    match unfold(model, expr) {
        Some(body) if body.ty == Type::Formula => Expr::all_of([inline(model, &body)], expr.span),
        Some(body) => inline(model, &body).at(expr.span),
        None => expr.with_operands(&mut |child| inline(model, child)),
    }
}

/// The body of a `let`, or of a call of the user's own function, with the values in place of their names.
pub fn unfold(model: &Model, expr: &Expr) -> Option<Expr> {
    match &expr.kind {
        ExprKind::Let { var, value, body } => Some(body.substituted(&[(*var, value.clone())])),
        ExprKind::Call(func, arguments) if !model.sources.in_library(model[*func].span) => {
            let values: Vec<_> = model[*func].param_vars().zip(arguments.iter().cloned()).collect();
            Some(model[*func].body.substituted(&values))
        }
        _ => None,
    }
}

/// Counts the nodes that inlining would give, without building them.
struct Measure<'a> {
    model: &'a Model,
    /// The size of what each name stands for.
    sizes: FxHashMap<VarId, usize>,
    visited: usize,
}

impl Measure<'_> {
    fn size(&mut self, expr: &Expr, depth: usize) -> Option<usize> {
        self.visited += 1;
        if self.visited > MAX_NODES || depth > MAX_CALL_DEPTH {
            return None;
        }
        let size = match &expr.kind {
            ExprKind::Var(var) => self.sizes.get(var).copied().unwrap_or(1),
            ExprKind::Let { var, value, body } => {
                let size = self.size(value, depth)?;
                self.sizes.insert(*var, size);
                size + self.size(body, depth)?
            }
            ExprKind::Call(func, arguments) if !self.model.sources.in_library(self.model[*func].span) => {
                let sizes: Vec<usize> = arguments.iter().map(|it| self.size(it, depth)).collect::<Option<_>>()?;
                self.sizes.extend(self.model[*func].param_vars().zip(sizes.iter().copied()));
                sizes.iter().sum::<usize>() + self.size(&self.model[*func].body, depth + 1)?
            }
            _ => 1 + expr.children().into_iter().map(|child| self.size(child, depth)).sum::<Option<usize>>()?,
        };
        (size <= MAX_NODES).then_some(size)
    }
}
