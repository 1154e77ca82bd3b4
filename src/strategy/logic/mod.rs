//! Formulas over mathematical integers, and two independent ways to solve them. Knows nothing of Alloy or games.
//!
//! [`Terms`] builds shared formulas. `search` lists their solutions by narrowing intervals, and evaluates them.
//! [`Solver`] translates them to circuits. Neither ever guesses: what it cannot decide, it reports as undecided.

mod binder;
mod cases;
mod eliminate;
mod interval;
mod lemmas;
mod narrow;
mod search;
mod solver;
mod term;

pub use binder::Substitution;
pub use interval::Interval;
pub use search::{Gap, Listing};
pub use solver::Solver;
pub use term::{Num, NumNode, Operator, Prop, PropNode, Terms, Var};

use crate::budget::Stop;

/// The values that some variables may take. Any other may take any value.
pub type Ranges = Vec<(Var, Interval)>;

/// Each variable at its value.
pub fn fixed(vars: &[Var], values: &[i64]) -> Ranges {
    vars.iter().zip(values).map(|(&var, &value)| (var, Interval::point(value))).collect()
}

/// Why a question has no answer.
fn because(clause: impl Into<String>) -> Stop {
    Stop::Limit(clause.into())
}
