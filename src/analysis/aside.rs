//! Side questions: other goals under the facts and scopes of a command, asked on a ration of work.

use std::time::Duration;

use super::formulas::{all_of, nodes};
use super::job::Job;
use super::search::Search;
use crate::model::{Command, CommandKind, Expr, ExprKind, Target};
use crate::problem::{self, Halt, Problem};

/// How long a unit of work may last on average before the clock stops a side question instead.
const SLOWEST_UNIT: Duration = Duration::from_millis(5);

impl<'a> Job<'a> {
    /// The same job on a ration of work.
    pub(super) fn rationed(&self, work: u64) -> Job<'a> {
        let time = SLOWEST_UNIT.saturating_mul(u32::try_from(work).unwrap_or(u32::MAX));
        Job { budget: self.budget.rationed(work).at_most(time), ..self.clone() }
    }

    /// Runs `work` on the job of a `run` with these goals in place of the command's own.
    pub(super) fn seeking<T>(&self, goals: &[Expr], work: impl FnOnce(&Job) -> T) -> T {
        // A string is an atom only where it is mentioned.
        let strings = nodes(self.model, [&self.command.formula]).into_iter();
        let mentions = strings
            .filter(|node| matches!(node.kind, ExprKind::Str(_)))
            .map(|string| Expr::formula(ExprKind::Equal(string.clone(), string.clone()), string.span));
        let formula = all_of(mentions.chain(goals.iter().cloned()), self.command.span);
        let command = Command { kind: CommandKind::Run, target: Target::Block, formula, ..self.command.clone() };
        work(&Job { command: &command, ..self.clone() })
    }

    pub(super) fn problem(&self) -> Result<Problem, Halt> {
        problem::build(self.question(), &self.budget)
    }

    /// A search on a solver that takes assumptions and counts its work.
    pub(super) fn side_search<'p>(&self, problem: &'p Problem) -> Search<'p> {
        Search::new(problem, &self.request.side_backend(), &self.budget)
    }

    /// Whether the facts and these goals have an instance.
    pub(super) fn admits(&self, goals: &[Expr]) -> Result<bool, Halt> {
        self.seeking(goals, |job| {
            let problem = job.problem()?;
            let mut search = job.side_search(&problem);
            for length in job.lengths(&search) {
                if search.attempt(length, &[])?.is_ok() {
                    return Ok(true);
                }
            }
            job.require_bound(&search).map(|()| false)
        })
    }

    /// Fails for open-ended steps, where finding no trace shows nothing.
    pub(super) fn require_bound(&self, search: &Search) -> Result<(), Halt> {
        let limit = || Halt::limit(format!("only traces of up to {} steps were searched", search.longest()));
        if self.is_unbounded() { Err(limit()) } else { Ok(()) }
    }

    /// A few lengths of traces, from the shortest to the longest, which subsumes the others.
    pub(super) fn lengths(&self, search: &Search) -> impl Iterator<Item = u32> + use<> {
        let (shortest, longest) = (self.scopes.steps.map_or(1, |steps| steps.min), search.longest());
        std::iter::successors(Some(shortest), move |&length| (length < longest).then(|| longest.min(length * 2)))
    }
}
