//! Formulas over mathematical integers, and independent ways to solve them. Knows nothing of Alloy or games.
//!
//! [`Terms`] builds shared formulas. `search` lists their solutions by narrowing intervals, and evaluates them.
//! [`Solver`] hands them to a SAT solver, [`Symbolic`] builds decision diagrams of their solutions, and [`Linear`] uses
//! the simplex method. None ever guesses: what it cannot decide, it reports as undecided.

mod arithmetic;
mod binder;
mod blast;
mod branch;
mod cases;
mod eliminate;
mod evaluate;
mod formula;
mod interval;
mod lemmas;
mod linear;
mod listing;
mod narrow;
mod project;
mod query;
mod search;
mod simplex;
mod smtlib;
mod solver;
mod substitution;
mod symbolic;
mod term;
mod unknowns;

pub use blast::Blaster;
pub use interval::Interval;
pub use linear::Linear;
pub use listing::{Gap, Listing};
pub use smtlib::values_in_reply;
pub use solver::Solver;
pub use substitution::Substitution;
pub use symbolic::Symbolic;
pub use term::{Num, NumNode, Operator, Prop, PropNode, Terms, Var};

use crate::budget::Stop;

/// The values that some variables may take. Any other may take any value.
pub type Ranges = Vec<(Var, Interval)>;

/// Each variable at its value.
pub fn fixed(vars: &[Var], values: &[i64]) -> Ranges {
    vars.iter().zip(values).map(|(&var, &value)| (var, Interval::point(value))).collect()
}

/// The range of one variable. Of several entries the last counts, as it does in a search.
pub fn range_of(ranges: &[(Var, Interval)], var: Var) -> Interval {
    ranges.iter().rfind(|(other, _)| *other == var).map_or(Interval::ALL, |&(_, range)| range)
}

/// Why a question has no answer.
fn because(clause: impl Into<String>) -> Stop {
    Stop::Limit(clause.into())
}
