//! Lets a search with symmetry breaking and one without take turns on a static problem.
//!
//! Breaking symmetries can cut the proof that there is no instance by orders of magnitude, but it also
//! throws away all copies but one of a rare instance, which is then far harder to hit. The turns are
//! measured in work, so the same search wins on every run.

use super::search::{Found, Search};
use crate::budget::Budget;
use crate::problem::Halt;

/// The work of the first turn, after which most searches have ended. Each round is half as long again.
const FIRST_TURN: u64 = 20_000;
/// A larger formula is not held twice.
const MAX_CLAUSES: usize = 1_000_000;

/// An instance, if there is one. It belongs to `search`, which may have been replaced.
pub fn take_turns(search: &mut Search, budget: &Budget) -> Result<Option<Found>, Halt> {
    let (mut rival, mut work) = (search.without_symmetry(), FIRST_TURN);
    loop {
        if let Some(answer) = turn(search, budget, work)? {
            return Ok(answer);
        }
        let Some(mut other) = rival.take().filter(|_| search.stats().clauses <= MAX_CLAUSES) else {
            return Ok(search.attempt(1, &[])?.ok());
        };
        match turn(&mut other, budget, work) {
            Ok(Some(answer)) => {
                other.charge_for(search);
                *search = other;
                return Ok(answer);
            }
            unfinished => {
                search.charge_for(&mut other);
                // Without pinned witnesses it may outgrow a limit that the first search keeps.
                (rival, work) = (unfinished.is_ok().then_some(other), work + work / 2);
            }
        }
    }
}

/// `None` if the turn ends without an answer.
fn turn(search: &mut Search, budget: &Budget, work: u64) -> Result<Option<Option<Found>>, Halt> {
    search.prepare(1, &[])?;
    let share = budget.rationed(work);
    match search.under(share.clone(), |search| search.attempt(1, &[])) {
        Err(_) if share.check().is_err() => Ok(budget.check().map(|()| None)?),
        answer => Ok(Some(answer?.ok())),
    }
}
