//! Lists every state that a path can enter, for a system with few bits.
//!
//! Counters that keep a sum or a remainder reach few states, and yet no short list of cubes describes the others.

use super::step::{Bit, Cube, Stepper, Transition};
use crate::budget::Budget;
use crate::sat::{Backend, Failure};

/// Whether no path ever has the bit. A state is taken up until it has no successor that is not listed, so the
/// list ends up closed under steps, and holds all that a first state leads to.
pub fn is_unreachable(transition: &Transition, bad: Bit, backend: &Backend, budget: &Budget) -> Result<bool, Failure> {
    let mut stepper = Stepper::new(transition, backend);
    // `None` stands for the first states.
    let mut pending: Vec<Option<Cube>> = vec![None];
    while let Some(from) = pending.pop() {
        while let Some(state) = stepper.new_successor(from.as_deref(), budget)? {
            if state.contains(&bad) {
                return Ok(false);
            }
            pending.push(Some(state));
        }
    }
    Ok(true)
}
