//! Says why a formula has the wrong truth value in an instance.
//!
//! Takes a query and an instance. Gives the path to the part that is to blame, with the bindings on the way and the
//! values at its end. `walk` goes through the connectives, `quantifiers` and `temporal` pick a binding and a state,
//! `target` steers towards the line that a near miss breaks, and `steps` writes the path down.

mod quantifiers;
mod steps;
mod target;
mod temporal;
mod walk;

pub use self::steps::Step;

use self::target::Target;
use self::walk::Walk;
use super::reader::{Place, Reader};
use crate::budget::{Budget, Stop};
use crate::eval::Rel;
use crate::instance::{Instance, Skolem};
use crate::model::{Expr, Model, VarId};
use crate::solve::Query;
use crate::source::Span;

/// Why the instance is a counterexample; as much as the budget allows.
pub fn blame_goal(query: &Query, instance: &Instance) -> Vec<Step> {
    let mut walk = Walk::new(Reader::of(query, instance));
    // A path that the budget cuts short is true as far as it goes.
    let _ = walk.blame(&query.goal.formula, true, &Place::default());
    walk.steps
}

/// Why a formula lacks the wanted truth value in a state, with these values of its variables; as much as the budget
/// allows.
pub fn blame_formula(
    model: &Model,
    instance: &Instance,
    formula: &Expr,
    wanted: bool,
    values: &[(VarId, &Skolem)],
    state: usize,
    budget: &Budget,
) -> Vec<Step> {
    let mut place = Place::default().at(state);
    for (var, skolem) in values {
        place.env = place.env.bind(*var, Rel::of_relation(skolem.ty.arity(), &skolem.value));
    }
    let mut walk = Walk::new(Reader::new(model, instance, false, budget));
    let _ = walk.blame(formula, wanted, &place);
    walk.steps
}

/// How the instance breaks the constraint at `broken`, where those at `excused` need not hold either. `None` if the
/// evaluator finds that it does not, or that it breaks something else although nothing is excused.
pub(super) fn blame_constraint(
    query: &Query,
    instance: &Instance,
    broken: Span,
    excused: &[Span],
) -> Result<Option<Vec<Step>>, Stop> {
    let mut walk = Walk::new(Reader::of(query, instance));
    let mut path = None;
    let top = Place::default();
    for law in query.model.laws(instance.loop_to.is_some()).into_iter().chain(query.goal.laws()) {
        walk.target = Some(Target { span: broken, excused });
        let is_false = walk.reader.is(&law.formula, false, &top)?;
        if !is_false && !walk.may_hide_target(&law.formula, &top)? {
            continue;
        }
        walk.blame(&law.formula, true, &top)?;
        let steps = std::mem::take(&mut walk.steps);
        if walk.target.is_none() {
            path.get_or_insert(steps);
        } else if is_false && excused.is_empty() {
            return Ok(None);
        }
    }
    Ok(path)
}
