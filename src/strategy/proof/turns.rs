//! Lets the built-in solvers take turns at a question, since each is quick where the others may never end.
//!
//! Turns are measured in work and not in time, so the same one answers on every run. All are exact, so whether there
//! is a solution does not depend on which.

use super::ask::Prover;
use crate::budget::{Budget, Stop};
use crate::sat::Backend;
use crate::strategy::logic::{Linear, Prop, Ranges, Solver, Symbolic, Terms};

/// The work of the first turn. It doubles after each round.
const FIRST_TURN: u64 = 2_000;
/// The simplex method's units of work take less time, so it gets this many times as many.
const SIMPLEX_SHARE: u64 = 4;
/// The simplex method is for large numbers. Where no variable has more values than this, it is not tried.
const FEW_VALUES: u64 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// The SAT solver on the binary digits, for shifts and small products.
    Clauses,
    /// Decision diagrams, for remainders and rules about digits.
    Diagrams,
    /// The simplex method, for sums of many integers.
    Simplex,
}

/// The order of the methods. The last to succeed goes first, as the cases of one question tend to be alike.
pub struct Turns(pub [Method; 3]);

impl Turns {
    /// Calls `solve` with each method on a growing ration, until one succeeds. If none can, the reason is that of the
    /// SAT solver.
    pub fn take<'g, 'a, T>(
        &mut self,
        prover: &mut Prover<'g, 'a>,
        mut solve: impl FnMut(&mut Prover<'g, 'a>, Method) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        // Whoever asks for an outside or a certified solver wants its word on every question.
        if !prover.backend.is_incremental() {
            return solve(prover, Method::Clauses);
        }
        if prover.is_simplex_only {
            return solve(prover, Method::Simplex);
        }
        let mut left = self.0.to_vec();
        let mut reason = None;
        let mut work = FIRST_TURN;
        while !left.is_empty() {
            for method in left.clone() {
                let share = if method == Method::Simplex { work.saturating_mul(SIMPLEX_SHARE) } else { work };
                let ration = if left.len() == 1 { prover.budget.clone() } else { prover.budget.rationed(share) };
                let stop = match prover.spending(ration.clone(), |prover| solve(prover, method)) {
                    Ok(found) => {
                        self.0.sort_by_key(|&other| other != method);
                        return Ok(found);
                    }
                    Err(stop) => stop,
                };
                prover.budget.check()?;
                let gave_up = ration.check().is_ok();
                if gave_up {
                    left.retain(|&other| other != method);
                    if method == Method::Clauses {
                        reason = Some(stop);
                    }
                }
            }
            work = work.saturating_mul(2);
        }
        Err(reason.expect("the SAT solver is one of the methods"))
    }
}

/// One proposition, with the state of each method that has had a turn at it.
pub struct Solvers {
    prop: Prop,
    ranges: Ranges,
    clauses: Option<Solver>,
    diagrams: Option<Symbolic>,
    simplex: Option<Linear>,
}

impl Solvers {
    pub fn new(prop: Prop, ranges: Ranges) -> Solvers {
        Solvers { prop, ranges, clauses: None, diagrams: None, simplex: None }
    }

    /// Values for the variables of the ranges, in their order; `None` if it is certain that there are none.
    pub fn solve(
        &mut self,
        method: Method,
        terms: &mut Terms,
        backend: &Backend,
        budget: &Budget,
    ) -> Result<Option<Vec<i64>>, Stop> {
        let Solvers { prop, ranges, clauses, diagrams, simplex } = self;
        match (method, &mut *clauses, &mut *simplex) {
            (Method::Diagrams, ..) => {
                diagrams.get_or_insert_with(|| Symbolic::new(ranges.clone())).solve(terms, *prop, budget)
            }
            (Method::Clauses, Some(solver), _) => solver.solve(terms, Prop::TRUE, budget),
            (Method::Clauses, None, _) => {
                let mut solver = Solver::new(ranges.clone(), backend);
                solver.assert(terms, *prop)?;
                clauses.insert(solver).solve(terms, Prop::TRUE, budget)
            }
            (Method::Simplex, _, Some(linear)) => linear.solve(terms, budget),
            (Method::Simplex, _, None) if ranges.iter().all(|(_, range)| range.count() <= FEW_VALUES) => {
                Err(Stop::Limit("its numbers are too small for the simplex method to pay".to_owned()))
            }
            (Method::Simplex, _, None) => {
                simplex.insert(Linear::new(terms, *prop, ranges.clone(), backend)?).solve(terms, budget)
            }
        }
    }
}
