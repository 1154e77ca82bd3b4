//! Looks for a proof that a temporal problem has no instance of any length, beside the search for one.
//!
//! Only the search gives instances, and a proof agrees with it, so the answer does not depend on
//! which of the two ends first.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use crate::budget::{Budget, STACK_BYTES};
use crate::encode;
use crate::problem::Problem;
use crate::sat::Backend;

/// Most searches have ended by then, and need no second core.
const HEAD_START: Duration = Duration::from_millis(20);
/// The proof is given up once a path has met all its liveness goals this many times.
const MOST_ROUNDS: usize = 32;

/// Whether a proof was found within the budget.
pub fn prove(problem: &Problem, backend: &Backend, budget: &Budget) -> bool {
    let rounds = std::env::var("TEMPER_ROUNDS").map_or(MOST_ROUNDS, |v| v.parse().unwrap());
    encode::system(problem, budget).is_ok_and(|system| system.has_no_fair_path(rounds, backend, budget) == Ok(true))
}

/// Runs `search` here and [`prove`] on another thread. Gives the search's result, and whether there
/// is a proof, which will have stopped the search.
pub fn race<T>(problem: &Problem, backend: &Backend, budget: &Budget, search: impl FnOnce(Budget) -> T) -> (T, bool) {
    let Some((own, rival, decided)) = budget.race() else { return (search(budget.clone()), false) };
    let (ended, ending) = channel::<()>();
    std::thread::scope(|scope| {
        let (budget, decided) = (&rival, &decided);
        let prover = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
            let is_proved = ending.recv_timeout(HEAD_START) == Err(RecvTimeoutError::Timeout) && prove(problem, backend, budget);
            is_proved.then(|| decided.cancel()).is_some()
        });
        let result = search(own);
        decided.cancel();
        drop(ended);
        (result, prover.is_ok_and(|prover| prover.join().unwrap_or(false)))
    })
}
