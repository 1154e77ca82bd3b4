//! Looks for a proof that a temporal problem has no instance of any length, beside the search for one.
//!
//! Only the search gives instances, and a proof agrees with it, so the answer does not depend on
//! which of the two ends first.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use crate::budget::{Budget, STACK_BYTES};
use crate::encode;
use crate::problem::{Halt, Problem};
use crate::sat::Backend;

/// Most searches have ended by then, and need no second core.
const HEAD_START: Duration = Duration::from_millis(20);
/// The proof is given up once a path has met all its liveness goals this many times.
const MAX_ROUNDS: usize = 32;

pub enum Conclusion<T> {
    Found(T),
    /// There is no instance of the lengths that were searched.
    Exhausted,
    /// There is no instance of any length.
    Proved,
}

impl<T> From<Option<T>> for Conclusion<T> {
    fn from(found: Option<T>) -> Conclusion<T> {
        found.map_or(Conclusion::Exhausted, Conclusion::Found)
    }
}

/// Whether a proof was found within the budget.
pub fn prove(problem: &Problem, backend: &Backend, budget: &Budget) -> bool {
    let is_proved = |system: crate::induction::System| system.has_no_fair_path(MAX_ROUNDS, backend, budget) == Ok(true);
    encode::system(problem, budget).is_ok_and(is_proved)
}

/// Runs `search` here and [`prove`] on another thread, until either settles the matter. With
/// `needs_proof`, a search that finds nothing does not settle it.
pub fn race<T>(
    problem: &Problem,
    backend: &Backend,
    budget: &Budget,
    needs_proof: bool,
    search: impl FnOnce(Budget) -> Result<Option<T>, Halt>,
) -> Result<Conclusion<T>, Halt> {
    let Some((own, rival, decided)) = budget.race() else {
        return Ok(search(budget.clone())?.into());
    };
    let (ended, ending) = channel::<()>();
    std::thread::scope(|scope| {
        let (rival, decided) = (&rival, &decided);
        let prover = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
            let is_wanted = needs_proof || ending.recv_timeout(HEAD_START) == Err(RecvTimeoutError::Timeout);
            (is_wanted && prove(problem, backend, rival)).then(|| decided.cancel()).is_some()
        });
        let result = search(own.clone());
        if !needs_proof || matches!(result, Ok(Some(_))) {
            decided.cancel();
        }
        drop(ended);
        match (result, prover.is_ok_and(|prover| prover.join().unwrap_or(false))) {
            (Ok(Some(found)), _) => {
                // Only work that no proof could have cut short is the same on every run.
                budget.count(own.spent());
                Ok(Conclusion::Found(found))
            }
            (_, true) => Ok(Conclusion::Proved),
            (Ok(None), false) if needs_proof => budget.check().map(|()| Conclusion::Exhausted).map_err(Halt::from),
            (result, false) => result.map(|_| Conclusion::Exhausted),
        }
    })
}
