//! Polls a budget from loops whose steps are too short to read the clock in each.

use crate::budget::{Budget, Stop};

const STEPS_PER_POLL: usize = 1 << 15;

pub struct Pace<'a> {
    budget: &'a Budget,
    steps: usize,
}

impl Pace<'_> {
    pub fn new(budget: &Budget) -> Pace<'_> {
        Pace { budget, steps: 0 }
    }

    /// Counts some steps, and fails soon after the budget has run out.
    pub fn take(&mut self, steps: usize) -> Result<(), Stop> {
        self.steps += steps;
        if self.steps < STEPS_PER_POLL {
            return Ok(());
        }
        self.steps = 0;
        self.budget.check()
    }
}
