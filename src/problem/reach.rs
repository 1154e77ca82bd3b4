//! What a command reaches through calls, besides the declarations and facts that all commands share.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Command, Expr, ExprKind, FieldBody, FuncId, Model, UnaryOp};
use crate::source::{Code, Diagnostic};

pub struct Reach {
    /// Whether instances are traces.
    pub is_temporal: bool,
}

impl Reach {
    /// Fails when the command reaches a function that calls itself.
    pub fn of(model: &Model, command: &Command) -> Result<Reach, Diagnostic> {
        let mutable = model.sigs.iter().any(|sig| sig.is_var) || model.fields.iter().any(|field| field.is_var);
        let mut roots = vec![&command.formula];
        roots.extend(model.facts.iter().map(|fact| &fact.body));
        roots.extend(model.sigs.iter().filter_map(|sig| sig.fact.as_ref()));
        for field in &model.fields {
            match &field.body {
                FieldBody::Declared(bound) => bound.shape.for_each_expr(&mut |expr| roots.push(expr)),
                FieldBody::Defined(expr) => roots.push(expr),
            }
        }
        let mut reach = Reach { is_temporal: mutable };
        let mut pending: Vec<Step> = roots.into_iter().rev().map(Step::Visit).collect();
        let mut seen = FxHashSet::default();
        let mut finished: FxHashMap<FuncId, bool> = FxHashMap::default();
        while let Some(step) = pending.pop() {
            let expr = match step {
                Step::Visit(expr) if seen.insert(expr.identity()) => expr,
                Step::Visit(_) => continue,
                Step::Leave(func) => {
                    finished.insert(func, true);
                    continue;
                }
            };
            pending.extend(expr.children().into_iter().map(Step::Visit));
            match expr.kind {
                ExprKind::Temporal(..) | ExprKind::TemporalBinary(..) | ExprKind::Unary(UnaryOp::Prime, _) => {
                    reach.is_temporal = true;
                }
                ExprKind::Call(func, _) => match finished.get(&func) {
                    Some(true) => {}
                    Some(false) => return Err(recursion(model, func, expr)),
                    None => {
                        finished.insert(func, false);
                        pending.extend([Step::Leave(func), Step::Visit(&model[func].body)]);
                    }
                },
                _ => {}
            }
        }
        Ok(reach)
    }
}

enum Step<'a> {
    Visit(&'a Expr),
    Leave(FuncId),
}

fn recursion(model: &Model, func: FuncId, call: &Expr) -> Diagnostic {
    Diagnostic::error(Code::Recursion, format!("`{}` calls itself, and recursion is not supported", model[func].name))
        .at(call.span)
        .hint("use the closure `^` of a relation, or a field that a fact defines")
}
