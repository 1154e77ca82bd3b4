//! Confirms that an instance is one: that it meets every declaration, scope and fact, and the goal.

use super::evaluator::{Evaluator, Failure, Value};
use super::{Env, hierarchy};
use crate::budget::{Budget, Stop};
use crate::instance::Instance;
use crate::model::{Goal, Law, Model};
use crate::problem::Scopes;
use crate::source::Span;

/// Why an instance was not confirmed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rejection {
    /// It breaks the constraint at `span`; `what` is a clause that says how.
    Violated {
        span: Span,
        what: String,
    },
    /// The evaluator could not tell; holds a clause that says why.
    Undecided(String),
    Stopped(Stop),
}

pub(super) fn require(holds: bool, span: Span, what: impl FnOnce() -> String) -> Result<(), Rejection> {
    if holds { Ok(()) } else { Err(Rejection::Violated { span, what: what() }) }
}

/// Checks that `instance` is an instance of a `run`, or a counterexample to a `check`, at these scopes.
pub fn recheck(
    model: &Model,
    goal: &Goal,
    scopes: &Scopes,
    instance: &Instance,
    no_overflow: bool,
    budget: &Budget,
) -> Result<(), Rejection> {
    hierarchy::check_form(model, scopes, instance, goal.span, budget)?;
    let mut evaluator = Evaluator::new(model, instance, no_overflow, budget);
    // A law that cannot be decided does not end the check, since a later one may be broken.
    let mut undecided = None;
    for Law { formula, breach } in model.laws(scopes.steps.is_some()).into_iter().chain(goal.laws()) {
        match evaluator.value(&formula, &Env::default(), 0) {
            Ok(value) => require(value == Value::Formula(true), formula.span, || breach.into())?,
            Err(Failure::Stopped(stop)) => return Err(Rejection::Stopped(stop)),
            Err(Failure::Undecided { span, why }) => {
                undecided.get_or_insert_with(|| format!("`{}` {why}", model.sources.excerpt(span)));
            }
        }
    }
    hierarchy::check_scopes(model, scopes, instance, budget)?;
    match undecided {
        Some(why) => Err(Rejection::Undecided(why)),
        None => Ok(()),
    }
}
