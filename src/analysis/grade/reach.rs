//! What expressions lead to, through calls.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::model::{Expr, ExprKind, FieldBody, FuncId, Model};

/// Every node of the roots and of the functions that they call, once.
pub fn reached<'m>(model: &'m Model, roots: impl IntoIterator<Item = &'m Expr>) -> Vec<&'m Expr> {
    let (mut pending, mut seen, mut all) = (Vec::from_iter(roots), FxHashSet::default(), Vec::new());
    while let Some(expr) = pending.pop() {
        if seen.insert(expr.identity()) {
            pending.extend(expr.children());
            pending.extend(callees(&[expr]).map(|func| &model[func].body));
            all.push(expr);
        }
    }
    all
}

pub fn callees<'e>(nodes: &'e [&Expr]) -> impl Iterator<Item = FuncId> + 'e {
    nodes.iter().filter_map(|expr| if let ExprKind::Call(func, _) = expr.kind { Some(func) } else { None })
}

/// A string literal of the answer that the reference, its facts and its declarations do not have.
pub fn foreign_string(model: &Model, answer: FuncId, reference: FuncId) -> Option<&Expr> {
    let text = |expr: &Expr| if let ExprKind::Str(text) = &expr.kind { Some(text.clone()) } else { None };
    let own: Vec<&Expr> = reached(model, [&model[answer].body]).into_iter().filter(|it| text(it).is_some()).collect();
    own.first()?;
    let mut roots = vec![&model[reference].body];
    roots.extend(model.facts.iter().map(|fact| &fact.body));
    roots.extend(model.sigs.iter().filter_map(|sig| sig.fact.as_ref()));
    for field in &model.fields {
        match &field.body {
            FieldBody::Declared(bound) => bound.shape.for_each_expr(&mut |expr| roots.push(expr)),
            FieldBody::Defined(expr) => roots.push(expr),
        }
    }
    let given: FxHashSet<Arc<str>> = reached(model, roots).into_iter().filter_map(text).collect();
    own.into_iter().find(|expr| text(expr).is_some_and(|text| !given.contains(&text)))
}
