//! What a goal reaches through calls, together with the declarations and facts.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Expr, FuncId, Model};
use crate::source::{Code, Diagnostic};

pub struct Reach {
    /// Whether instances are traces.
    pub is_temporal: bool,
}

impl Reach {
    /// Fails when the goal reaches a function that calls itself.
    pub fn of(model: &Model, goal: &Expr) -> Result<Reach, Diagnostic> {
        let mut roots = vec![goal];
        roots.extend(model.shared_roots());
        let mut reach = Reach { is_temporal: model.is_mutable() };
        let mut pending: Vec<Step> = roots.into_iter().rev().map(|root| Step::Visit(root, false)).collect();
        let mut seen = FxHashSet::default();
        let mut finished: FxHashMap<FuncId, bool> = FxHashMap::default();
        while let Some(step) = pending.pop() {
            let (expr, is_called) = match step {
                Step::Visit(expr, is_called) if seen.insert((expr.identity(), is_called)) => (expr, is_called),
                Step::Visit(..) => continue,
                Step::Leave(func) => {
                    finished.insert(func, true);
                    continue;
                }
            };
            pending.extend(expr.children().into_iter().map(|operand| Step::Visit(operand, is_called)));
            reach.is_temporal |= expr.is_temporal_operator();
            let Some(func) = expr.callee() else { continue };
            match finished.get(&func) {
                Some(true) => {}
                Some(false) => return Err(recursion(model, func, expr)),
                None => {
                    finished.insert(func, false);
                    pending.extend([Step::Leave(func), Step::Visit(&model[func].body, true)]);
                }
            }
        }
        Ok(reach)
    }
}

enum Step<'a> {
    /// With whether a call led there. A goal may be the very body of a function, which is then read again as such.
    Visit(&'a Expr, bool),
    Leave(FuncId),
}

fn recursion(model: &Model, func: FuncId, call: &Expr) -> Diagnostic {
    Diagnostic::error(Code::Recursion, format!("`{}` calls itself, and recursion needs a depth", model[func].name))
        .at(call.span)
        .hint("give one with `temper check --unroll N`, as with Alloy's recursion depth")
        .hint("or say it without recursion: use the closure `^` of a relation, or a field that a fact defines")
}
