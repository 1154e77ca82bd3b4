//! What an analysis says of one command.

use std::time::Duration;

use crate::instance::{Instance, Tuple};
use crate::problem::{Member, Role, Scopes};
use crate::source::{Diagnostic, Span};

/// The answer to a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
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

#[derive(Clone, Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub diagnostics: Vec<Diagnostic>,
    /// The scopes really used, unless they are the error.
    pub scopes: Option<Scopes>,
    /// Re-checked, and pairwise different in their signatures or fields. Empty unless sat.
    pub instances: Vec<Instance>,
    /// Whether the search for further instances showed that there are none.
    pub exhausted: bool,
    pub core: Option<Core>,
    /// Why the first instance of a check is a counterexample.
    pub why: Vec<Step>,
    /// The verdicts at other scopes, if they were asked for.
    pub sweep: Vec<Swept>,
    /// Whether the solver's proof was checked.
    pub certified: bool,
    pub stats: Stats,
}

impl Outcome {
    pub fn new(verdict: Verdict, scopes: Option<Scopes>) -> Outcome {
        Outcome {
            verdict,
            diagnostics: Vec::new(),
            scopes,
            instances: Vec::new(),
            exhausted: false,
            core: None,
            why: Vec::new(),
            sweep: Vec::new(),
            certified: false,
            stats: Stats::default(),
        }
    }
}

/// Constraints that cannot hold together, given the declarations and scopes.
#[derive(Clone, Debug, Default)]
pub struct Core {
    /// Most suspect first: parts of the goal, then facts, then the library's facts.
    pub members: Vec<Member>,
    /// The declarations and scopes that it rests on.
    pub given: Vec<Given>,
    /// Whether it was shown that no member can go. False only when the budget ran out.
    pub minimal: bool,
    pub near_miss: Option<NearMiss>,
}

/// An instance that breaks the first member of a core, and meets the others.
#[derive(Clone, Debug)]
pub struct NearMiss {
    pub instance: Instance,
    /// Whether it also meets the facts and the parts of the goal that are not in the core.
    pub meets_all: bool,
    pub why: Vec<Step>,
}

/// A formula on the path to the one that is to blame.
#[derive(Clone, Debug)]
pub struct Step {
    pub span: Span,
    /// The start of a quantifier, up to the end of its declarations.
    pub head: Option<Span>,
    pub holds: bool,
    /// The state in which it is read; `None` for a static command.
    pub state: Option<usize>,
    /// How many formulas above it are explained by several parts, as an `or` is.
    pub depth: usize,
    /// The values of a quantifier's variables in the steps that follow.
    pub bindings: Vec<Reading>,
    /// Whether every binding fails, and this one by the least.
    pub is_nearest: bool,
    /// The values of its operands.
    pub values: Vec<Reading>,
}

/// An expression with its value. A number is a tuple of one atom.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub text: String,
    pub tuples: Vec<Tuple>,
    pub is_truncated: bool,
}

/// One row of a sweep.
#[derive(Clone, Debug)]
pub struct Swept {
    /// The scopes as a command would state them.
    pub text: String,
    pub scopes: Scopes,
    pub verdict: Verdict,
    /// Whether these are the command's own scopes.
    pub is_written: bool,
}

#[derive(Clone, Debug)]
pub struct Given {
    pub span: Span,
    /// A declaration or a scope.
    pub role: Role,
    /// As it is written; a scope that is not says so.
    pub text: String,
    pub remedy: Option<Remedy>,
    /// Whether the ration ran out before it was known to matter.
    pub is_doubtful: bool,
}

impl Given {
    pub fn remark(&self) -> Option<String> {
        self.remedy.as_ref().map(|remedy| format!("the core is satisfiable with `{}`", remedy.scope))
    }
}

/// Another scope, at which a core is satisfiable.
#[derive(Clone, Debug)]
pub struct Remedy {
    /// As in `5 Move`.
    pub scope: String,
    /// False if it is much smaller, and may just leave nothing to constrain.
    pub is_natural: bool,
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
