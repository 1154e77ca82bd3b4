//! What solving a query gives.

use std::time::Duration;

use crate::budget::Stop;
use crate::instance::Instance;
use crate::model::SigId;
use crate::problem::Halt;
use crate::source::{Code, Diagnostic, Span};

/// The answer to a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// There is an instance or a counterexample.
    Sat,
    /// There is none within the scope.
    Unsat,
    /// A limit was reached first; a diagnostic names it.
    Unknown,
    /// The command cannot run; a diagnostic says why.
    Error,
}

/// What showed that there is no instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// The solver ruled out every instance within the scopes.
    Search,
    /// An invariant rules out traces of every length.
    Induction,
}

/// How many instances were found.
#[derive(Clone, Copy, Debug, Default)]
pub struct Count {
    pub instances: usize,
    /// Whether one of them has too many atoms for its renamings to be recognised.
    pub(super) has_large_instance: bool,
}

impl Count {
    /// Whether it is sure that none is a renaming of another.
    pub fn are_distinct(self) -> bool {
        !self.has_large_instance || self.instances == 1
    }
}

pub struct Solution {
    pub verdict: Verdict,
    pub diagnostics: Vec<Diagnostic>,
    /// Re-checked, and pairwise different in their signatures or fields. Empty unless sat.
    pub instances: Vec<Instance>,
    /// It includes those that were only counted.
    pub count: Count,
    /// Whether the search for further instances showed that there are none.
    pub exhausted: bool,
    /// `None` unless unsat.
    pub method: Option<Method>,
    /// The signatures that an order makes fill their scopes.
    pub filled: Vec<SigId>,
    /// Whether the solver's proof was checked.
    pub certified: bool,
    pub stats: Stats,
}

impl Solution {
    pub fn unknown() -> Solution {
        Solution {
            verdict: Verdict::Unknown,
            diagnostics: Vec::new(),
            instances: Vec::new(),
            count: Count::default(),
            exhausted: false,
            method: None,
            filled: Vec::new(),
            certified: false,
            stats: Stats::default(),
        }
    }
}

/// The size and the cost of finding the verdict.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    pub encoding: Duration,
    pub solving: Duration,
    pub gates: usize,
    pub variables: usize,
    pub clauses: usize,
    /// The name of the solver that answered; empty if none was needed.
    pub solver: &'static str,
}

/// The verdict that a halt stands for, and what to tell the user. `goal` is the place for a halt that has none.
pub fn describe_halt(halt: Halt, goal: Span) -> (Verdict, Diagnostic) {
    let (stop, span) = match halt {
        Halt::Invalid(diagnostic) => {
            return (Verdict::Error, Diagnostic { span: diagnostic.span.or(Some(goal)), ..*diagnostic });
        }
        Halt::Stopped(stop, span) => (stop, span.unwrap_or(goal)),
    };
    let diagnostic = match &stop {
        Stop::Timeout(_) => Diagnostic::warning(Code::Timeout, stop.to_string()).at(span),
        Stop::Cancelled => Diagnostic::warning(Code::Interrupted, stop.to_string()).at(goal),
        Stop::Limit(what) => Diagnostic::warning(Code::Limit, what).at(span).hint("try smaller scopes"),
    };
    (Verdict::Unknown, diagnostic)
}
