//! Confirms that an instance is one: that it meets every declaration, scope and fact, and the goal.

use super::evaluator::{Evaluator, Failure, Value};
use super::{Env, Rel, hierarchy};
use crate::budget::{Budget, Stop};
use crate::instance::Instance;
use crate::model::{Goal, Law, Model};
use crate::problem::{Given, Scopes};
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
    let laws = model.laws(scopes.steps.is_some()).into_iter().chain(goal.laws());
    let checked = check_laws(&mut evaluator, laws, &Env::default());
    if let Ok(()) | Err(Rejection::Undecided(_)) = checked {
        hierarchy::check_scopes(model, scopes, instance, budget)?;
    }
    checked
}

/// Checks that a well-formed instance has what was asked of its atoms.
pub fn recheck_given(
    model: &Model,
    given: &Given,
    instance: &Instance,
    no_overflow: bool,
    budget: &Budget,
) -> Result<(), Rejection> {
    if given.formulas.is_empty() {
        return Ok(());
    }
    let mut env = Env::default();
    for (var, value) in &given.values {
        env = env.bind(*var, Rel::of_relation(model[*var].ty.arity(), value));
    }
    let laws = given.formulas.iter().map(|it| Law { formula: it.clone(), breach: "it is not what was asked for" });
    check_laws(&mut Evaluator::new(model, instance, no_overflow, budget), laws, &env)
}

fn check_laws(evaluator: &mut Evaluator, laws: impl Iterator<Item = Law>, env: &Env) -> Result<(), Rejection> {
    let model = evaluator.model;
    // A law that cannot be decided does not end the check, since a later one may be broken.
    let mut undecided = None;
    for Law { formula, breach } in laws {
        match evaluator.value(&formula, env, 0) {
            Ok(value) => require(value == Value::Formula(true), formula.span, || breach.into())?,
            Err(Failure::Stopped(stop)) => return Err(Rejection::Stopped(stop)),
            Err(Failure::Undecided { span, why }) => {
                undecided.get_or_insert_with(|| format!("`{}` {why}", model.sources.excerpt(span)));
            }
        }
    }
    match undecided {
        Some(why) => Err(Rejection::Undecided(why)),
        None => Ok(()),
    }
}
