//! Proves that a transition system has no fair infinite path, whatever the length of its lasso.
//!
//! A round is a stretch of a path in which every goal is met. A fair path has ever more rounds, so it
//! is enough to find a number of rounds that no path completes (k-liveness, by Claessen and
//! Sörensson). That is a question of reachability, which [`reach`] answers.

mod reach;
mod step;

use crate::budget::Budget;
use crate::circuit::{Circuit, Lit};
use crate::sat::{Backend, Failure};
use reach::Frames;

/// A bit of the state.
#[derive(Clone, Copy)]
pub struct Latch {
    /// An input.
    pub now: Lit,
    pub next: Lit,
}

pub struct System {
    /// Its assertions hold at every step.
    pub circuit: Circuit,
    /// An input that is true at the first step only.
    pub first: Lit,
    pub latches: Vec<Latch>,
    /// A path is fair if it meets each of them again and again.
    pub goals: Vec<Lit>,
}

impl System {
    /// Whether it was shown that no path completes some number of rounds, up to `most_rounds`.
    pub fn has_no_fair_path(mut self, most_rounds: usize, backend: &Backend, budget: &Budget) -> Result<bool, Failure> {
        let completes = self.watch_goals();
        let (mut frames, mut earlier) = (Frames::new(backend, budget), Lit::TRUE);
        for _ in 0..most_rounds {
            let (reached, one_more) = (self.flag(), self.circuit.and(earlier, completes));
            self.latches.push(Latch { now: reached, next: self.circuit.or(reached, one_more) });
            if frames.never_sets_last_latch(&self)? {
                return Ok(true);
            }
            earlier = reached;
        }
        Ok(false)
    }

    /// Whether a round ends at this step.
    fn watch_goals(&mut self) -> Lit {
        let mut watched = Vec::new();
        for goal in self.goals.clone() {
            let seen = self.flag();
            watched.push((seen, self.circuit.or(seen, goal)));
        }
        let completes = self.circuit.all(watched.iter().map(|&(_, met)| met));
        for (now, met) in watched {
            self.latches.push(Latch { now, next: self.circuit.and(met, !completes) });
        }
        completes
    }

    /// An input that is false at the first step.
    fn flag(&mut self) -> Lit {
        let flag = self.circuit.input();
        self.circuit.assert_implies(self.first, !flag);
        flag
    }
}

#[cfg(test)]
mod tests;
