//! Proves that a transition system has no fair infinite path, whatever the length of its lasso.
//!
//! A round is a stretch of a path in which every goal is met. A fair path has ever more rounds, so it
//! is enough to find a number of rounds that no path completes (k-liveness, by Claessen and
//! Sörensson). That is a question of reachability, which [`reach`] answers.

mod list;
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
    /// Whether it was shown that no path completes some number of rounds, up to `most_rounds`. Once it has
    /// done the work of `list_after`, it also tries to list the states.
    pub fn has_no_fair_path(
        mut self,
        most_rounds: usize,
        list_after: Option<u64>,
        backend: &Backend,
        budget: &Budget,
    ) -> Result<bool, Failure> {
        let round_ends = self.watch_goals();
        let mut frames = Frames::new(list_after, backend, budget);
        // A counter in unary: each latch says that one round more has ended than the latch before says.
        let mut has_earlier_rounds = Lit::TRUE;
        for _ in 0..most_rounds {
            let has_this_round = self.flag();
            let this_round_ends = self.circuit.and(has_earlier_rounds, round_ends);
            let next = self.circuit.or(has_this_round, this_round_ends);
            self.latches.push(Latch { now: has_this_round, next });
            if frames.never_sets_last_latch(&self)? {
                return Ok(true);
            }
            has_earlier_rounds = has_this_round;
        }
        Ok(false)
    }

    /// Whether a round ends at this step. Adds a latch for each goal, which says that this round has met it.
    fn watch_goals(&mut self) -> Lit {
        let mut watched = Vec::new();
        for goal in self.goals.clone() {
            let was_met = self.flag();
            let is_met = self.circuit.or(was_met, goal);
            watched.push((was_met, is_met));
        }
        // With no goals every step is a round, so a proof says that every path comes to a dead end.
        let round_ends = self.circuit.all(watched.iter().map(|&(_, is_met)| is_met));
        for (was_met, is_met) in watched {
            let next = self.circuit.and(is_met, !round_ends);
            self.latches.push(Latch { now: was_met, next });
        }
        round_ends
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
