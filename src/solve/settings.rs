//! How a query is read and solved.

use std::path::PathBuf;

use crate::problem::Tuning;
use crate::sat::Backend;

/// Which SAT solver answers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum SolverChoice {
    /// The best of the built-in solvers.
    #[default]
    Auto,
    Varisat,
    /// An error when the `cadical` feature is off.
    Cadical,
    /// A program that takes a DIMACS file and answers in the SAT competition's format.
    External(PathBuf),
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub solver: SolverChoice,
    /// Leaves out the instances that rest on integer overflow.
    pub no_overflow: bool,
    /// Has the proof of an unsatisfiable answer checked. It implies varisat.
    pub certify: bool,
    /// Answers a query with no bound on its steps by a proof, if one is found.
    pub prove: bool,
    pub tuning: Tuning,
}

impl Settings {
    /// For side questions, which need a solver that is incremental and counts its work.
    pub(super) fn side_backend(&self) -> Backend {
        match &self.solver {
            SolverChoice::Auto | SolverChoice::External(_) => Backend::Auto,
            SolverChoice::Varisat => Backend::Varisat,
            SolverChoice::Cadical => Backend::Cadical,
        }
    }

    pub fn backend(&self) -> Backend {
        match &self.solver {
            _ if self.certify => Backend::Certified,
            SolverChoice::Auto => Backend::Auto,
            SolverChoice::Varisat => Backend::Varisat,
            SolverChoice::Cadical => Backend::Cadical,
            SolverChoice::External(program) => Backend::External(program.clone()),
        }
    }
}
