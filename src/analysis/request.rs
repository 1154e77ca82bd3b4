//! What a caller may ask of an analysis.

use std::path::PathBuf;
use std::time::Duration;

use crate::budget::Cancel;

/// Which SAT solver answers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum SolverChoice {
    /// Chosen from the problem alone, so the same on every run.
    #[default]
    Auto,
    Varisat,
    /// An error when the `cadical` feature is off.
    Cadical,
    /// A program that takes a DIMACS file and answers in the SAT competition's format.
    External(PathBuf),
}

/// The optimisations, each of which can be switched off without changing a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    /// Integer-valued functions are bit-vectors.
    pub bit_vectors: bool,
    /// Existential variables over atoms become unknowns of the problem.
    pub skolems: bool,
    /// Of instances that differ only by renaming atoms, most are left out. When this is off,
    /// `pinning` is too, and enumeration gives every assignment within the bounds.
    pub symmetry: bool,
    /// Interchangeable atoms are assigned to the witnesses of `all … some …` facts.
    pub pinning: bool,
    /// Values that simple facts force are put into the bounds.
    pub propagation: bool,
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning { bit_vectors: true, skolems: true, symmetry: true, pinning: true, propagation: true }
    }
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
    /// How many different instances to look for; at least 1.
    pub repeat: usize,
    /// Has the proof of an unsatisfiable answer checked. It implies varisat.
    pub certify: bool,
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
            repeat: 1,
            certify: false,
            tuning: Tuning::default(),
        }
    }
}
