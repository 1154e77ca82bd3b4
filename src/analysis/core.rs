//! Minimal unsat cores.
//!
//! The command is encoded again with a switch on each member, and members are dropped one at a time
//! while the rest stay unsatisfiable. Declarations and scopes stay fixed meanwhile.

use std::time::Duration;

use super::job::Job;
use super::search::Search;
use super::{Core, Member, Request, SolverChoice};
use crate::problem::{self, Halt, Members, Question};
use crate::source::Diagnostic;

/// The time for a core, unless the command's own limit ends sooner.
const CORE_TIME: Duration = Duration::from_secs(30);

impl Job<'_> {
    pub fn core(&self) -> Result<Core, Halt> {
        // Only an incremental solver names the assumptions that failed.
        let solver = match &self.request.solver {
            SolverChoice::External(_) => SolverChoice::Auto,
            built_in => built_in.clone(),
        };
        let request = Request { solver, certify: false, ..self.request.clone() };
        let job = Job { request: &request, budget: self.budget.at_most(CORE_TIME), ..self.clone() };
        let (members, minimal) = job.minimal_members()?;
        Ok(Core { given: job.given(&members), members, minimal })
    }

    fn minimal_members(&self) -> Result<(Vec<Member>, bool), Halt> {
        let problem = problem::build(Question { members: Members::Selectable, ..self.question() }, &self.budget)?;
        let mut search = Search::new(&problem, &self.request.backend(), &self.budget);
        let length = search.longest();
        let mut all: Vec<usize> = (0..problem.members.len()).collect();
        all.sort_by_key(|&number| {
            let Member { span, role, .. } = problem.members[number];
            (self.model.sources.in_library(span), role, span)
        });
        let Err(mut core) = search.attempt(length, &all)? else {
            return Err(
                Diagnostic::error("internal-error", "its parts are satisfiable, which is a bug in temper").into()
            );
        };
        // The last `needed` members cannot go. The least suspect are tried first, so the goal tends to stay.
        let mut needed = 0;
        while needed < core.len() {
            let mut others = core.clone();
            others.remove(core.len() - needed - 1);
            match search.attempt(length, &others) {
                Ok(Ok(_)) => needed += 1,
                Ok(Err(fewer)) => core = fewer,
                Err(_) => break,
            }
        }
        Ok((core.iter().map(|&number| problem.members[number]).collect(), needed == core.len()))
    }
}
