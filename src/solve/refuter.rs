//! Lets a second solver, on another thread, try to show that a static problem has no instance.
//!
//! It has the same clauses and other settings. It never gives an instance, so what is shown does not depend on time.

use super::portfolio::{Turn, turn};
use super::search::{Found, Search};
use crate::budget::{Budget, Cancel, STACK_BYTES};
use crate::problem::Halt;
use crate::sat::{Backend, Engine};

/// Most searches have ended after this much work, and need no second core.
const SOLO_WORK: u64 = 2000;
/// A larger formula is not held twice.
const MAX_CLAUSES: usize = 2_000_000;

/// An instance, if `find` gives one. `find` must go on with the search from where it stands, on the budget that it gets.
///
/// The search does at least `head_start` units of work unless it ends sooner. If there is no instance, no more than
/// that counts as spent, since how much more it did depends on which solver ended first.
pub fn race<'a>(
    search: &mut Search<'a>,
    budget: &Budget,
    head_start: u64,
    find: impl FnOnce(&mut Search<'a>, &Budget) -> Result<Option<Found>, Halt>,
) -> Result<Option<Found>, Halt> {
    if !search.tuning().at_any_size
        && let Turn::Answered(answer) = turn(search, budget, SOLO_WORK)?
    {
        return Ok(answer);
    }
    search.prepare(1, &[])?;
    if search.stats().clauses > MAX_CLAUSES {
        return find(search, budget);
    }

    let cnf = search.cnf().clone();
    let decided = Cancel::default();
    let search_budget = budget.racing(&decided, head_start);
    let refuter_budget = budget.racing(&decided, 0);
    let refute = || {
        let is_refuted = matches!(Engine::new(&Backend::Refuter).solve(&cnf, &[], &refuter_budget), Ok(Err(_)));
        if is_refuted {
            decided.cancel();
        }
        is_refuted
    };
    let (result, is_refuted) = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, refute);
        let result = find(search, &search_budget);
        decided.cancel();
        // Where the system grants no thread, the search is on its own.
        (result, thread.is_ok_and(|thread| thread.join().unwrap_or(false)))
    });

    match result {
        Ok(Some(_)) if is_refuted => {
            Err(Halt::bug("one solver found an instance, but another says that there is none"))
        }
        Ok(Some(found)) => {
            budget.count(search_budget.spent());
            Ok(Some(found))
        }
        Err(halt) if !is_refuted => Err(halt),
        Ok(None) | Err(_) => {
            budget.count(search_budget.spent().min(head_start));
            Ok(None)
        }
    }
}
