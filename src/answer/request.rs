//! What a caller may ask for, beside a verdict.

use std::time::Duration;

use crate::budget::{Budget, Cancel};
use crate::model::{Command, CommandKind};
use crate::problem::Tuning;
use crate::solve::shrink::Aim;
use crate::solve::{Settings, SolverChoice, Wanted};
use crate::source::Code;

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
    /// The depth to which recursion is unrolled when a model is loaded. With none, recursion is an error.
    pub unroll: Option<u32>,
    pub cores: Cores,
    /// Audits the answer, gives a core its near miss, and says why a counterexample is one.
    pub audits: bool,
    /// For a page: every instance gets its events and its reasons, and a warning the trace that shows it.
    pub illustrates: bool,
    /// What each audit's ration of work is multiplied by.
    pub audit_effort: u64,
    /// The codes whose warnings and notes are not wanted.
    pub allowed: Vec<Code>,
    /// Makes the first counterexample small.
    pub shrink: bool,
    /// Runs the command at other scopes too.
    pub sweep: bool,
    /// How many different instances to look for; at least 1.
    pub repeat: usize,
    /// Keeps only the first of them, and counts the others.
    pub count: bool,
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
            unroll: None,
            cores: Cores::ForRuns,
            audits: true,
            illustrates: false,
            audit_effort: 1,
            allowed: Vec::new(),
            shrink: true,
            sweep: false,
            repeat: 1,
            count: false,
            certify: false,
            prove: false,
            tuning: Tuning::default(),
        }
    }
}

impl Request {
    pub fn settings(&self) -> Settings {
        let Request { no_overflow, certify, prove, tuning, .. } = *self;
        Settings { solver: self.solver.clone(), no_overflow, certify, prove, tuning }
    }

    /// A budget whose clock starts now.
    pub fn budget(&self) -> Budget {
        Budget::new(self.timeout, self.cancel.clone())
    }

    pub(super) fn wanted(&self, command: &Command) -> Wanted<'static> {
        let is_run = command.kind == CommandKind::Run;
        let aim = if is_run { Aim::Integers } else { Aim::Everything };
        Wanted {
            instances: self.repeat,
            only_counts: self.count,
            shrink: self.shrink.then_some(aim),
            is_likely: command.expect.unwrap_or(is_run),
            sets_rations: self.audits || self.cores != Cores::Never,
            extending: None,
        }
    }
}

impl Cores {
    pub(super) fn includes(self, kind: CommandKind) -> bool {
        match self {
            Cores::Never => false,
            Cores::ForRuns => kind == CommandKind::Run,
            Cores::Always => true,
        }
    }
}
