//! Takes a [`Query`], and gives re-checked instances, or that there is none, or why that is not known.
//!
//! It knows nothing of who asks. A user's command is one maker of queries; audits, sweeps and comparisons
//! are others.

mod another;
mod backbone;
pub mod canonical;
mod enumerate;
mod induction;
mod keys;
mod portfolio;
mod query;
mod refuter;
mod resize;
mod sample;
mod search;
mod settings;
pub mod shrink;
mod solution;

pub use another::{Difference, another};
#[cfg(test)]
pub use induction::{Proof, prove};
pub use query::Query;
pub use resize::{larger, smaller};
pub use sample::sample;
pub use search::{OPEN_ENDED_STEPS, Search};
pub use settings::{Settings, SolverChoice};
pub use solution::{Count, Method, Solution, Stats, Verdict, describe_halt};

use self::induction::Conclusion;
use self::search::Found;
use self::shrink::Aim;
use crate::budget::{Budget, Instant};
use crate::instance::Instance;
use crate::problem::{self, Halt, Input, Problem};
use crate::sat::Cnf;
use crate::source::{Code, Diagnostic};

/// Up to this much work, the search for a verdict that sets rations is not cut short by another solver.
const MEASURED_WORK: u64 = 30_000;

/// What is wanted of a satisfiable query. None of it changes whether there is an instance, but for `extending`.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// How many different instances to look for; at least 1.
    pub instances: usize,
    /// Whether to keep only the first, and count the others.
    pub only_counts: bool,
    /// What to make small in the first one.
    pub shrink: Option<Aim>,
    /// Whether an instance is likely to exist, which steers the search.
    pub is_likely: bool,
    /// Whether side tasks will be rationed by the work that the verdict took.
    pub sets_rations: bool,
    /// An instance at smaller scopes, whose tuples must all stay.
    pub extending: Option<&'a Instance>,
}

impl Wanted<'_> {
    /// One instance, as it comes.
    pub const ANY: Wanted<'static> = Wanted {
        instances: 1,
        only_counts: false,
        shrink: None,
        is_likely: false,
        sets_rations: false,
        extending: None,
    };
    pub const SMALLEST: Wanted<'static> = Wanted { shrink: Some(Aim::Everything), ..Wanted::ANY };
}

pub fn solve(query: &Query, wanted: Wanted) -> Solution {
    let mut solution = Solution::unknown();
    if let Err(halt) = build_and_search(query, wanted, &mut solution) {
        let (verdict, diagnostic) = describe_halt(halt, query.goal.span);
        solution.diagnostics.push(diagnostic);
        // Running out of time for further instances leaves the first one standing.
        if solution.instances.is_empty() || verdict == Verdict::Error {
            solution.verdict = verdict;
            solution.instances.clear();
            solution.count = Count::default();
        }
    }
    solution.certified = query.settings.certify && solution.verdict == Verdict::Unsat;
    solution
}

/// The query as one formula, which is satisfiable exactly when the query is. For a temporal query that is
/// the formula of its longest traces, which subsume the shorter ones.
pub fn formula(query: &Query) -> Result<Cnf, Halt> {
    Search::new(&problem_of(query, None)?, &query.settings.backend(), &query.budget).formula()
}

/// The problem from which a verdict comes. No constraint of it is ever switched off, so it may rest on keys.
fn problem_of(query: &Query, kept: Option<&Instance>) -> Result<Problem, Halt> {
    let input = Input { kept, ..query.input() };
    let plain = problem::build(input, &query.budget)?;
    // Kept tuples tell atoms apart, and a checked proof must not rest on another that is not checked.
    if kept.is_some() || !query.given.values.is_empty() || query.settings.certify {
        return Ok(plain);
    }
    let keys = keys::find(query, &plain)?;
    if keys.is_empty() { Ok(plain) } else { problem::build(Input { keys: &keys, ..input }, &query.budget) }
}

fn build_and_search(query: &Query, wanted: Wanted, solution: &mut Solution) -> Result<(), Halt> {
    let start = Instant::now();
    let problem = problem_of(query, wanted.extending)?;
    solution.filled.clone_from(&problem.filled);
    let mut search = Search::new(&problem, &query.settings.backend(), &query.budget);
    let result = decide(query, wanted, &mut search, solution);
    solution.stats = search.stats();
    solution.stats.encoding = start.elapsed().saturating_sub(solution.stats.solving);
    result
}

/// The one place where a verdict is given.
fn decide(query: &Query, wanted: Wanted, search: &mut Search, solution: &mut Solution) -> Result<(), Halt> {
    let backend = query.settings.backend();
    let needs_proof = query.is_unbounded() && query.settings.prove;
    let conclusion = if query.scopes.steps.is_none() && backend.can_resume() {
        static_instance(query, wanted, search).map(Conclusion::from)
    } else {
        search.conclude(needs_proof)
    };
    match conclusion {
        Ok(Conclusion::Found(mut found)) => {
            solution.verdict = Verdict::Sat;
            if let Some(aim) = wanted.shrink
                && backend.is_incremental()
            {
                found = shrink::shrink(query, search, &[], found, aim, query.budget.spent());
            }
            enumerate::list_instances(query, search, found, wanted, solution)
        }
        Ok(Conclusion::Proved) if needs_proof => {
            solution.verdict = Verdict::Unsat;
            solution.method = Some(Method::Induction);
            let message = "this is proved by induction, for traces of every length";
            solution.diagnostics.push(Diagnostic::note(Code::Proved, message).at(query.goal.span));
            Ok(())
        }
        // Within a bound on the steps, either the search has seen every length or the proof covers them.
        Ok(none @ (Conclusion::Proved | Conclusion::Exhausted)) if !query.is_unbounded() => {
            solution.verdict = Verdict::Unsat;
            solution.method = Some(if matches!(none, Conclusion::Proved) { Method::Induction } else { Method::Search });
            Ok(())
        }
        // Without a bound, finding no trace shows nothing. A proof counts only if it was asked for, since
        // whether one is found in time differs from run to run.
        unfinished => {
            if let Some(states) = search.cleared() {
                solution.diagnostics.push(steps_reached(query, states));
            }
            unfinished?;
            Ok(())
        }
    }
}

/// An instance of a static query, if there is one, from a solver that can be stopped and go on.
fn static_instance(query: &Query, wanted: Wanted, search: &mut Search) -> Result<Option<Found>, Halt> {
    let find = |search: &mut Search, budget: &Budget| {
        if wanted.is_likely && wanted.instances == 1 {
            portfolio::take_turns(search, budget)
        } else {
            search.under(budget.clone(), Search::shortest)
        }
    };
    // What a ration allows must not depend on who wins a race.
    if !query.settings.tuning.second_solver || query.budget.is_rationed() {
        return find(search, &query.budget);
    }
    let head_start = if wanted.sets_rations { MEASURED_WORK } else { 0 };
    refuter::race(search, &query.budget, head_start, find)
}

fn steps_reached(query: &Query, states: u32) -> Diagnostic {
    let sought = if query.goal.is_positive() { "instance" } else { "counterexample" };
    let message = format!("there is no {sought} of up to {states} steps; longer traces were not searched");
    let mut diagnostic = Diagnostic::note(Code::StepsReached, message).at(query.goal.span);
    diagnostic.counts.push(("steps", states.into()));
    let advice = format!("for a verdict, give a bound, such as `{states} steps`");
    match (query.is_unbounded(), query.settings.prove) {
        (false, _) => diagnostic,
        (true, false) => diagnostic.hint(format!("{advice}, or try `--prove`")),
        (true, true) => diagnostic.hint(format!("no proof was found; {advice}")),
    }
}
