//! Lets the two built-in solvers take turns at a question, since each is quick where the other may never end.
//!
//! Turns are measured in work and not in time, so the same one answers on every run. Both are exact, so the answer
//! does not depend on which.

use super::ask::Prover;
use crate::budget::Stop;

/// The work of the first turn. It doubles after each round.
const FIRST_TURN: u64 = 2_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// The SAT solver, for shifts and small products.
    Clauses,
    /// Decision diagrams, for sums and remainders.
    Diagrams,
}

/// The order of the methods. The last to succeed goes first, as the cases of one question tend to be alike.
pub struct Turns([Method; 2]);

impl Default for Turns {
    fn default() -> Turns {
        Turns([Method::Clauses, Method::Diagrams])
    }
}

impl Turns {
    pub fn diagrams_first() -> Turns {
        Turns([Method::Diagrams, Method::Clauses])
    }

    /// Calls `solve` with each method on a growing ration, until one succeeds. If neither can, the reason is that
    /// of the SAT solver.
    pub fn take<'g, 'a, T>(
        &mut self,
        prover: &mut Prover<'g, 'a>,
        mut solve: impl FnMut(&mut Prover<'g, 'a>, Method) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        // Whoever asks for an outside or a certified solver wants its word on every question.
        if !prover.backend.is_incremental() {
            return solve(prover, Method::Clauses);
        }
        let mut work = FIRST_TURN;
        loop {
            let [first, second] = self.0;
            for (method, other) in [(first, second), (second, first)] {
                let ration = prover.budget.rationed(work);
                let stop = match prover.spending(ration.clone(), |prover| solve(prover, method)) {
                    Ok(found) => {
                        self.0 = [method, other];
                        return Ok(found);
                    }
                    Err(stop) => stop,
                };
                prover.budget.check()?;
                let gave_up = ration.check().is_ok();
                if gave_up {
                    return solve(prover, other).map_err(|last| match method {
                        Method::Clauses if prover.budget.check().is_ok() => stop,
                        _ => last,
                    });
                }
            }
            work = work.saturating_mul(2);
        }
    }
}
