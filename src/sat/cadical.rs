//! CaDiCaL, which asks now and then whether to stop, and can go on from where it did.

use std::cell::RefCell;
use std::rc::Rc;

use cadical_sys::{CaDiCal, Status, Terminator};

use super::{Answer, Assignment, CLAUSES_PER_POLL, Cnf, Failure, Literal, Solver};
use crate::budget::Budget;

/// CaDiCaL first tries a few simple assignments, which on a large formula can take longer than the search.
const MAX_LUCKY_VARIABLES: usize = 30_000;

pub struct Cadical {
    solver: CaDiCal,
    /// How many clauses it has been given.
    loaded: usize,
    wishes: Vec<Literal>,
    budget: Rc<RefCell<Budget>>,
}

struct Watch(Rc<RefCell<Budget>>);

impl Terminator for Watch {
    fn terminated(&mut self) -> bool {
        self.0.borrow().spend(1).is_err()
    }
}

impl Cadical {
    pub fn new(cnf: &Cnf) -> Cadical {
        let mut solver = CaDiCal::new();
        // Bounded variable addition would take variable numbers that later clauses need.
        solver.set("factor", 0);
        // Unknown tuples start out absent, which keeps instances small.
        solver.set("phase", 0);
        solver.set("lucky", i32::from(cnf.variable_count() <= MAX_LUCKY_VARIABLES));
        let budget = Rc::new(RefCell::new(Budget::default()));
        solver.connect_terminator(Watch(budget.clone()));
        Cadical { solver, loaded: 0, wishes: Vec::new(), budget }
    }

    pub fn refuter(cnf: &Cnf) -> Cadical {
        let mut refuter = Cadical::new(cnf);
        // Long runs without a restart, and local search, serve only to find an assignment.
        refuter.solver.set("stabilize", 0);
        refuter.solver.set("walk", 0);
        refuter
    }
}

impl Solver for Cadical {
    fn solve(&mut self, cnf: &Cnf, assumptions: &[Literal], budget: &Budget) -> Result<Answer, Failure> {
        self.budget.replace(budget.clone());
        let variables = cnf.variable_count() as i32;
        if variables > self.solver.vars() {
            self.solver.resize(variables);
        }
        for (index, clause) in cnf.clauses(self.loaded).enumerate() {
            if (index + 1).is_multiple_of(CLAUSES_PER_POLL) {
                budget.check()?;
            }
            for literal in clause {
                self.solver.add(literal.to_dimacs());
            }
            self.solver.add(0);
            self.loaded += 1;
        }
        for literal in assumptions {
            self.solver.assume(literal.to_dimacs());
        }
        for literal in &self.wishes {
            self.solver.phase(literal.to_dimacs());
        }
        let answer = match self.solver.solve() {
            Status::SATISFIABLE => {
                let set = (1..=variables).filter(|&variable| self.solver.val(variable) > 0);
                Ok(Ok(Assignment::new(cnf, set.map(Literal::from_dimacs))))
            }
            Status::UNSATISFIABLE => {
                let failed = assumptions.iter().copied().filter(|literal| self.solver.failed(literal.to_dimacs()));
                Ok(Err(failed.collect()))
            }
            Status::UNKNOWN => {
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
