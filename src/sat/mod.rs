//! SAT solvers behind one interface: clauses and assumptions in, an assignment or the failed
//! assumptions out. Every solver stops when its budget does, and answers the same on every run.

#[cfg(cadical)]
mod cadical;
mod cnf;
mod cubes;
mod external;
mod varisat;

use std::path::PathBuf;

use crate::budget::{Budget, Stop};
pub use cnf::{Assignment, Cnf, Literal};
pub use cubes::Cubes;
pub use external::Program;

/// How many clauses a solver is given between looks at the budget.
const CLAUSES_PER_POLL: usize = 4096;

/// An assignment, or assumptions that cannot hold together (not always the fewest).
pub type Answer = Result<Assignment, Vec<Literal>>;

/// Why a solver gave no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    Stopped(Stop),
    /// The solver is missing or misbehaved; holds a sentence without a full stop.
    Broken(String),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure::Stopped(stop)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Backend {
    /// The best of the built-in solvers.
    Auto,
    Varisat,
    Cadical,
    /// CaDiCaL, set to show that there is no assignment rather than to find one.
    Refuter,
    /// varisat, with every proof of unsatisfiability checked.
    Certified,
    /// A command line, as [`Program::find`] takes it.
    External(PathBuf),
}

impl Backend {
    /// Whether it keeps what it has learned between calls, and counts its work.
    pub fn is_incremental(&self) -> bool {
        !matches!(self, Backend::Certified | Backend::External(_))
    }

    /// Whether it goes on from where its budget stopped it.
    pub fn can_resume(&self) -> bool {
        cfg!(cadical) && matches!(self, Backend::Auto | Backend::Cadical)
    }
}

trait Solver {
    /// Between calls, `cnf` may only grow.
    fn solve(&mut self, cnf: &Cnf, assumptions: &[Literal], budget: &Budget) -> Result<Answer, Failure>;

    /// A hint that the next call alone should try these values first.
    fn wish(&mut self, _literals: &[Literal]) {}

    fn name(&self) -> &'static str;
}

/// An incremental solver for one growing formula.
pub struct Engine {
    backend: Backend,
    solver: Option<Box<dyn Solver>>,
}

impl Engine {
    pub fn new(backend: &Backend) -> Engine {
        Engine { backend: backend.clone(), solver: None }
    }

    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    /// Between calls, `cnf` may only grow. After a failure the next call starts afresh, unless the backend can resume.
    pub fn solve(&mut self, cnf: &Cnf, assumptions: &[Literal], budget: &Budget) -> Result<Answer, Failure> {
        budget.check()?;
        let mut solver = match self.solver.take() {
            Some(solver) => solver,
            None => self.start(cnf)?,
        };
        let answer = solver.solve(cnf, assumptions, budget);
        if answer.is_ok() || self.backend.can_resume() {
            self.solver = Some(solver);
        }
        answer
    }

    /// A hint that the next call alone should try these values first. It changes no verdict.
    pub fn wish(&mut self, literals: &[Literal]) {
        if let Some(solver) = &mut self.solver {
            solver.wish(literals);
        }
    }

    /// The solver that gave the last answer; empty if there was none.
    pub fn name(&self) -> &'static str {
        self.solver.as_ref().map_or("", |solver| solver.name())
    }

    #[cfg_attr(not(cadical), expect(unused_variables))]
    fn start(&self, cnf: &Cnf) -> Result<Box<dyn Solver>, Failure> {
        Ok(match &self.backend {
            #[cfg(cadical)]
            Backend::Auto | Backend::Cadical => Box::new(cadical::Cadical::new(cnf)),
            #[cfg(cadical)]
            Backend::Refuter => Box::new(cadical::Cadical::refuter(cnf)),
            #[cfg(not(cadical))]
            Backend::Auto => Box::new(varisat::Varisat::new()),
            #[cfg(not(cadical))]
            Backend::Cadical | Backend::Refuter => {
                return Err(Failure::Broken(
                    "this build has no CaDiCaL: that needs GCC or Clang, and the cargo feature `cadical`".into(),
                ));
            }
            Backend::Varisat => Box::new(varisat::Varisat::new()),
            Backend::Certified => Box::new(varisat::Certified),
            Backend::External(command_line) => Box::new(external::External::new(command_line)?),
        })
    }
}

#[cfg(test)]
mod tests;
