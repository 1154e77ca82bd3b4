//! All that is said of one command.

use std::sync::Arc;

use crate::audit::{Exhibit, Swept};
use crate::explain::{Core, Step};
use crate::instance::Instance;
use crate::model::Command;
use crate::problem::Scopes;
use crate::solve::{Count, Method, Solution, Stats, Verdict};
use crate::source::Diagnostic;

#[derive(Clone, Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub diagnostics: Vec<Diagnostic>,
    /// The scopes really used, unless they are the error.
    pub scopes: Option<Scopes>,
    /// Of a chain of commands, or of scopes that grow, the stage that has the verdict.
    pub stage: Option<Arc<Command>>,
    /// Re-checked, and pairwise different in their signatures or fields. Empty unless sat.
    pub instances: Vec<Instance>,
    /// It includes those that were only counted.
    pub count: Count,
    /// Whether the search for further instances showed that there are none.
    pub exhausted: bool,
    /// `None` unless unsat.
    pub method: Option<Method>,
    pub core: Option<Core>,
    /// Why the first instance of a check is a counterexample.
    pub blame: Vec<Step>,
    /// The same for each instance after the first, if the request asks for illustrations.
    pub further_blame: Vec<Vec<Step>>,
    /// Likewise, the traces that show its warnings.
    pub exhibits: Vec<Exhibit>,
    /// The verdicts at other scopes, if they were asked for.
    pub sweep: Vec<Swept>,
    /// Whether the solver's proof was checked.
    pub certified: bool,
    pub stats: Stats,
}

impl Outcome {
    pub fn new(verdict: Verdict, scopes: Option<Scopes>) -> Outcome {
        Outcome::of(Solution { verdict, ..Solution::unknown() }, scopes)
    }

    /// With nothing explained yet.
    pub(super) fn of(solution: Solution, mut scopes: Option<Scopes>) -> Outcome {
        let Solution { verdict, diagnostics, instances, count, exhausted, method, filled, certified, stats } = solution;
        if let Some(scopes) = &mut scopes {
            scopes.make_exact(&filled);
        }
        Outcome {
            verdict,
            diagnostics,
            scopes,
            stage: None,
            instances,
            count,
            exhausted,
            method,
            core: None,
            blame: Vec::new(),
            further_blame: Vec::new(),
            exhibits: Vec::new(),
            sweep: Vec::new(),
            certified,
            stats,
        }
    }
}
