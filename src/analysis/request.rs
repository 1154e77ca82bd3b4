//! What a caller may ask of an analysis.

use std::path::PathBuf;
use std::time::Duration;

use crate::budget::Cancel;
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

/// When an unsatisfiable command gets a core.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cores {
    Never,
    #[default]
    ForRuns,
    Always,
}

#[derive(Clone, Debug)]
pub struct Request {
    /// For each command.
    pub timeout: Option<Duration>,
    pub cancel: Cancel,
    pub solver: SolverChoice,
    pub no_overflow: bool,
    pub cores: Cores,
    /// Audits the answer, gives a core its near miss, and says why a counterexample is one.
    pub audits: bool,
    /// Makes the first counterexample small.
    pub shrink: bool,
    /// Runs the command at other scopes too.
    pub sweep: bool,
    /// How many different instances to look for; at least 1.
    pub repeat: usize,
    /// Has the proof of an unsatisfiable answer checked. It implies varisat.
    pub certify: bool,
    /// Answers a command with no bound on its steps by a proof, if one is found.
    pub prove: bool,
    pub tuning: Tuning,
}

impl Default for Request {
    fn default() -> Request {
        Request {
            timeout: None,
            cancel: Cancel::default(),
            solver: SolverChoice::Auto,
            no_overflow: false,
            cores: Cores::ForRuns,
            audits: true,
            shrink: true,
            sweep: false,
            repeat: 1,
            certify: false,
            prove: false,
            tuning: Tuning::default(),
        }
    }
}

impl Request {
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
