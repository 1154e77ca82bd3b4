//! CaDiCaL, which asks now and then whether to stop, and can go on from where it did.

mod raw;

use std::ffi::CStr;

use self::raw::Raw;
use super::{Answer, Assignment, CLAUSES_PER_POLL, Cnf, Failure, Literal, Solver};
use crate::budget::Budget;

/// CaDiCaL first tries a few simple assignments, which on a large formula can take longer than the search.
const MAX_LUCKY_VARIABLES: usize = 30_000;

pub struct Cadical {
    solver: Raw,
    /// How many clauses it has been given.
    loaded: usize,
    wishes: Vec<Literal>,
}

impl Cadical {
    pub fn new(cnf: &Cnf) -> Cadical {
        Cadical::with(cnf, &[])
    }

    pub fn refuter(cnf: &Cnf) -> Cadical {
        // Long runs without a restart, and local search, serve only to find an assignment.
        Cadical::with(cnf, &[(c"stabilize", 0), (c"walk", 0)])
    }

    fn with(cnf: &Cnf, further_options: &[(&CStr, i32)]) -> Cadical {
        let options = [
            // Bounded variable addition would take variable numbers that later clauses need.
            (c"factor", 0),
            // Unknown tuples start out absent, which keeps instances small.
            (c"phase", 0),
            (c"lucky", i32::from(cnf.variable_count() <= MAX_LUCKY_VARIABLES)),
        ];
        Cadical { solver: Raw::new(&[&options, further_options].concat()), loaded: 0, wishes: Vec::new() }
    }
}

impl Solver for Cadical {
    fn solve(&mut self, cnf: &Cnf, assumptions: &[Literal], budget: &Budget) -> Result<Answer, Failure> {
        let variables = cnf.variable_count() as i32;
        self.solver.reserve(variables);
        for (index, clause) in cnf.clauses(self.loaded).enumerate() {
            if (index + 1).is_multiple_of(CLAUSES_PER_POLL) {
                budget.check()?;
            }
            self.solver.add_clause(clause.iter().map(|literal| literal.to_dimacs()));
            self.loaded += 1;
        }
        for literal in assumptions {
            self.solver.assume(literal.to_dimacs());
        }
        for literal in &self.wishes {
            self.solver.phase(literal.to_dimacs());
        }
        let answer = match self.solver.solve(budget) {
            Some(true) => {
                let set = (1..=variables).filter(|&variable| self.solver.is_true(variable));
                Ok(Ok(Assignment::new(cnf, set.map(Literal::from_dimacs))))
            }
            Some(false) => {
                let failed = assumptions.iter().copied().filter(|literal| self.solver.has_failed(literal.to_dimacs()));
                Ok(Err(failed.collect()))
            }
            None => {
                // A budget that has stopped the work once does so again, and says why.
                let broken = || Failure::Broken("CaDiCaL stopped without an answer".into());
                Err(budget.check().map_or_else(Failure::Stopped, |()| broken()))
            }
        };
        for literal in self.wishes.drain(..) {
            self.solver.unphase(literal.to_dimacs());
        }
        answer
    }

    fn wish(&mut self, literals: &[Literal]) {
        self.wishes = literals.to_vec();
    }

    fn name(&self) -> &'static str {
        "cadical"
    }
}
