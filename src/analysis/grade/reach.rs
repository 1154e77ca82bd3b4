//! The functions and strings that expressions lead to, through calls.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::analysis::formulas::{laws, nodes};
use crate::model::{Expr, ExprKind, FuncId, Model};

pub fn callees<'m>(model: &'m Model, root: &'m Expr) -> impl Iterator<Item = FuncId> + 'm {
    let callee = |expr: &Expr| if let ExprKind::Call(func, _) = expr.kind { Some(func) } else { None };
    nodes(model, [root]).into_iter().filter_map(callee)
}

/// A string literal of the answer that the reference, its facts and its declarations do not have.
pub fn foreign_string(model: &Model, answer: FuncId, reference: FuncId) -> Option<&Expr> {
    let text = |expr: &Expr| if let ExprKind::Str(text) = &expr.kind { Some(text.clone()) } else { None };
    let roots = laws(model).into_iter().chain([&model[reference].body]);
    let given: FxHashSet<Arc<str>> = nodes(model, roots).into_iter().filter_map(text).collect();
    nodes(model, [&model[answer].body]).into_iter().find(|expr| text(expr).is_some_and(|text| !given.contains(&text)))
}
