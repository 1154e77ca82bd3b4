//! Takes the verdict of a query on an unrolled model, and says whether it rests on where the recursion was cut off.
//!
//! An instance does not if it stays one whatever the cut-offs give. Nor does "no instance" if no candidate within the
//! scope is in doubt, which is one more query. Whatever cannot be shown gets a warning.

use super::Outcome;
use crate::eval::{Env, Evaluator, Value};
use crate::instance::Instance;
use crate::model::{Doubts, Expr, Model};
use crate::solve::{Query, Verdict};
use crate::source::{Code, Diagnostic};

/// The further query gets this many times the work of the first, and [`LEAST_WORK`].
const WORK_FACTOR: u64 = 4;
const LEAST_WORK: u64 = 100_000;

/// A note or a warning; `None` if there is no verdict, or the query reaches no recursion.
pub fn remark(query: &Query, outcome: &Outcome) -> Option<Diagnostic> {
    let model = query.model;
    if model.unrolling.cut_offs.is_empty() || !matches!(outcome.verdict, Verdict::Sat | Verdict::Unsat) {
        return None;
    }
    let call = query.reached().into_iter().find(|node| is_cut_off(model, node))?;
    let depth = model.unrolling.depth;
    if is_independent(query, &outcome.instances) == Some(true) {
        let message = format!("recursion was unrolled to depth {depth}, which is deep enough for this verdict");
        return Some(Diagnostic::note(Code::Unrolled, message).at(query.goal.span));
    }
    let message = format!("this verdict may rest on cutting off the recursion at depth {depth}");
    let warning = Diagnostic::warning(Code::RecursionCutOff, message)
        .at(query.goal.span)
        .label(call.span, "past that depth, this call gives false, 0 or the empty set")
        .hint("try a larger `--unroll`; if the warning stays, the recursion may never end");
    Some(warning)
}

fn is_cut_off(model: &Model, expr: &Expr) -> bool {
    expr.callee().is_some_and(|func| model.unrolling.cut_offs.contains(&func))
}

/// Whether the instances, or their absence, would be the same with any values at the cut-offs. `None` if unknown.
fn is_independent(query: &Query, instances: &[Instance]) -> Option<bool> {
    let written = query.model;
    // A declaration cannot be set aside as a fact can. A forbidden overflow makes a test and its negation both false.
    let is_in_declarations =
        written.nodes(written.declaration_roots()).into_iter().any(|node| is_cut_off(written, node));
    if is_in_declarations || query.settings.no_overflow {
        return None;
    }

    // The facts that reach a cut-off join the goal, so that one doubt covers them all.
    let mut model = written.clone();
    let reaches_cut_off = |formula| written.nodes([formula]).into_iter().any(|node| is_cut_off(written, node));
    let mut demands: Vec<Expr> = query.goal.laws().into_iter().map(|law| law.formula).collect();
    model.facts.clear();
    for fact in &written.facts {
        if reaches_cut_off(&fact.body) {
            demands.push(fact.body.clone());
        } else {
            model.facts.push(fact.clone());
        }
    }
    let doubt = Doubts::new(&mut model).of(&Expr::all_of(demands, query.goal.span))?;

    let side = Query { model: &model, ..query.rationed(LEAST_WORK + WORK_FACTOR * query.budget.spent()) };
    if instances.is_empty() {
        return side.admits(&[doubt]).ok().map(|is_in_doubt| !is_in_doubt);
    }
    for instance in instances {
        let value = Evaluator::new(&model, instance, false, &side.budget).value(&doubt, &Env::default(), 0).ok()?;
        if value == Value::Formula(true) {
            return Some(false);
        }
    }
    Some(true)
}
