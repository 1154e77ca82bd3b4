//! Proves that all starts are wins, draws or losses, where the claim names no strategy.
//!
//! There are three ways: to follow every play from finitely many starts, to prove a stronger claim that the model has
//! the words for, and to unroll a game that is short.

use super::ask::{Prover, Step};
use super::attempt::{Attempt, Kind};
use super::obligations::Task;
use super::{exhaust, has_small_starts};
use crate::strategy::claim::Goal;
use crate::strategy::game::{Predicate, Role, Worth};
use crate::strategy::{Halt, Outcome, Verdict, roles};

impl<'a> Prover<'_, 'a> {
    pub fn has_worth(&mut self, task: Task<'_, 'a>, starts: Predicate<'a>, worth: Worth) -> Result<Outcome, Halt> {
        let is_small = task.switches.plays && has_small_starts(self.game, task.goal);
        let mut followed = None;
        if is_small {
            let outcome = exhaust(self.game, task)?;
            if outcome.verdict != Verdict::Unknown {
                return Ok(outcome);
            }
            followed = Some(outcome);
        }
        if let Some(proof) = self.by_stronger_claim(task, starts, worth).or_else(|| self.by_unrolling(task)) {
            return Ok(proof);
        }
        if let Some(failure) = self.second_look(task) {
            return Ok(Outcome::fails(failure));
        }
        self.budget.check()?;
        if task.switches.plays && !is_small && self.game.has_bounds(starts.prop) {
            return exhaust(self.game, task);
        }
        let advice = match worth {
            Worth::Winning => "name a strategy with `--strategy` and `--from`",
            Worth::Drawn => "a strategy with `--never-loses` can show that a player keeps at least a draw",
            Worth::Losing => "write a predicate that holds of exactly the losing positions",
        };
        Ok(followed.unwrap_or_else(|| Outcome::unknown(format!("no proof was found; {advice}"))))
    }

    /// A stronger claim that fails says nothing of this one, so only proofs count.
    fn by_stronger_claim(&mut self, task: Task<'_, 'a>, starts: Predicate<'a>, worth: Worth) -> Option<Outcome> {
        if worth == Worth::Drawn {
            return None;
        }
        let names = roles(self.game.model).ok()?;
        let mut own = |names: &[String], role| -> Vec<Predicate<'a>> {
            names.iter().filter_map(|name| self.game.predicate(name, role).ok()).collect()
        };
        let properties = own(&names.properties, Role::Property);
        let strategies = if worth == Worth::Winning { own(&names.strategies, Role::Step) } else { Vec::new() };
        for losing in properties.into_iter().chain([starts.negated()]) {
            if let Some(proof) = self.by_classification(task, losing, worth) {
                return Some(proof);
            }
        }
        strategies.into_iter().find_map(|strategy| {
            let goal = Goal::Strategy { strategy, from: Some(starts) };
            self.proof_of(Task { goal, ..task })
        })
    }

    /// An induction that `losing` holds of exactly the losing positions gives each other position a winning move. So
    /// the starts are losses if they all meet it, and wins if none does.
    fn by_classification(&mut self, task: Task<'_, 'a>, losing: Predicate<'a>, worth: Worth) -> Option<Outcome> {
        let is_loss = worth == Worth::Losing;
        let at_starts = Step { premise: task.goal.start(), moves: 0 };
        let check = self.always(at_starts, losing.prop.signed(is_loss), task.bound);
        if !check.is_proved() {
            return None;
        }
        let mut proof = self.proof_of(Task { goal: Goal::Losing { losing, helper: None }, ..task })?;
        let mut first_step = Attempt::new(task.goal, task.switches);
        let statement = format!("{} start meets `{}`", if is_loss { "every" } else { "no" }, losing.label());
        first_step.record(self, Kind::InvariantStarts, statement, check);
        proof.obligations.splice(..0, first_step.obligations());
        Some(proof)
    }

    /// By induction alone, with half of the time that is left.
    fn proof_of(&mut self, task: Task<'_, 'a>) -> Option<Outcome> {
        let attempt = self.spending(self.budget.halved(), |prover| prover.patiently(task));
        attempt.is_proof().then(|| Outcome { obligations: attempt.obligations(), ..Outcome::new(Verdict::Proved) })
    }
}
