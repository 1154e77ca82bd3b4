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

pub enum Turn {
    /// An instance, if there is one.
    Answered(Option<Found>),
    Unfinished,
}

/// An instance, if there is one. It belongs to `search`, which may have been replaced.
///
/// Either search may say that there is none, since breaking symmetries keeps a renaming of every instance.
pub fn take_turns(search: &mut Search, budget: &Budget) -> Result<Option<Found>, Halt> {
    let mut rival = search.without_symmetry();
    let mut work = FIRST_TURN;
    loop {
        if let Turn::Answered(answer) = turn(search, budget, work)? {
            return Ok(answer);
        }
        if search.stats().clauses > MAX_CLAUSES {
            rival = None;
        }
        let Some(mut other) = rival else { return search.under(budget.clone(), Search::shortest) };
        let others_turn = turn(&mut other, budget, work);
        search.charge_for(&mut other);
        rival = match others_turn {
            Ok(Turn::Answered(answer)) => {
                other.charge_for(search);
                *search = other;
                return Ok(answer);
            }
            Ok(Turn::Unfinished) => Some(other),
            // Without pinned witnesses it may outgrow a limit that the first search keeps. If the
            // whole budget has run out, the first search says so on its next turn.
            Err(_) => None,
        };
        work += work / 2;
    }
}

/// Goes on with a static search for this much work.
pub fn turn(search: &mut Search, budget: &Budget, work: u64) -> Result<Turn, Halt> {
    // Only the solver can go on from where it was stopped, so the encoding is no part of the turn.
    search.prepare(1, &[])?;
    let share = budget.rationed(work);
    match search.under(share.clone(), |search| search.attempt(1, &[])) {
        Ok(answer) => Ok(Turn::Answered(answer.ok())),
        Err(_) if share.check().is_err() => {
            // The share also ends with the whole budget, and then there is no further turn.
            budget.check()?;
            Ok(Turn::Unfinished)
        }
        Err(halt) => Err(halt),
    }
}
