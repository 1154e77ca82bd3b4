//! Looks for a proof that a temporal problem has no instance of any length, beside the search for one.
//!
//! Only the search gives instances, and a proof agrees with it, so the verdict does not depend on
//! which of the two ends first. Where they disagree, one of them is wrong, and there is no verdict.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use crate::budget::{Budget, Cancel, STACK_BYTES, Stop};
use crate::encode;
use crate::problem::{Halt, Problem};
use crate::sat::{Backend, Failure};

/// Most searches have ended by then, and need no second core.
const PROOF_DELAY: Duration = Duration::from_millis(20);
/// No proof stops the search before it has done this much work, which takes about as long as that delay.
/// So a small command is answered by the search on every run, however busy the machine is.
const HEAD_START: u64 = 600;
/// The proof is given up once a path has met all its liveness goals this many times.
const MAX_ROUNDS: usize = 32;
/// Most proofs have ended by then, and need no list of the states.
const WORK_BEFORE_LISTING: u64 = 40_000;

#[derive(Debug, PartialEq, Eq)]
pub enum Conclusion<T> {
    Found(T),
    /// There is no instance of the lengths that were searched.
    Exhausted,
    /// There is no instance of any length.
    Proved,
}

impl<T> From<Option<T>> for Conclusion<T> {
    fn from(found: Option<T>) -> Conclusion<T> {
        found.map_or(Conclusion::Exhausted, Conclusion::Found)
    }
}

/// How an attempt at a proof ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    Found,
    NotFound,
    /// The prover has a bug; holds a clause that says how it showed.
    Broken(String),
}

/// What a proof is good for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// The steps are bounded, so either a proof or the search gives the verdict.
    Alternative,
    /// They are not, and only a proof can say that there is no instance.
    Needed,
    /// They are not, and a proof only cuts the search short.
    Shortcut,
}

/// How a search ended.
pub struct Searched<T> {
    pub result: Result<Option<T>, Halt>,
    /// Whether it met a trace, even if it was then stopped on its way to a shorter one.
    pub met_trace: bool,
}

pub fn prove(problem: &Problem, backend: &Backend, budget: &Budget) -> Proof {
    // Not every problem has a transition system, and the search reports whatever else is wrong with it.
    let Ok(system) = encode::system(problem, budget) else { return Proof::NotFound };
    let tuning = problem.tuning;
    let list_after = tuning.listing.then_some(if tuning.at_any_size { 0 } else { WORK_BEFORE_LISTING });
    match system.has_no_fair_path(MAX_ROUNDS, list_after, backend, budget) {
        Ok(true) => Proof::Found,
        Ok(false) | Err(Failure::Stopped(_)) => Proof::NotFound,
        Err(Failure::Broken(why)) => Proof::Broken(why),
    }
}

/// Runs `search` here and `prove` on another thread, until the matter is settled.
pub fn race<T>(
    budget: &Budget,
    proof_use: Use,
    search: impl FnOnce(&Budget) -> Searched<T>,
    prove: impl Fn(&Budget) -> Proof + Sync,
) -> Result<Conclusion<T>, Halt> {
    let decided = Cancel::default();
    let search_budget = budget.racing(&decided, HEAD_START);
    let proof_budget = budget.racing(&decided, 0);
    let prove = &prove;
    // A message says that the proof is wanted at once. Closing the channel says that it is not wanted.
    let (wanted, is_wanted) = channel::<()>();
    let prover = {
        let decided = decided.clone();
        move || {
            if proof_use != Use::Needed && is_wanted.recv_timeout(PROOF_DELAY) == Err(RecvTimeoutError::Disconnected) {
                return Proof::NotFound;
            }
            let proof = prove(&proof_budget);
            if proof != Proof::NotFound {
                decided.cancel();
            }
            proof
        }
    };

    let (searched, proof) = std::thread::scope(|scope| {
        let Ok(thread) = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, prover) else {
            return in_turn(&search_budget, proof_use, search, prove);
        };
        let searched = search(&search_budget);
        if still_wants_proof(&searched, proof_use) {
            // The prover may have ended already, and no longer listen.
            let _ = wanted.send(());
        } else {
            decided.cancel();
        }
        drop(wanted);
        (searched, thread.join().unwrap_or_else(|_| Proof::Broken("it crashed".into())))
    });

    match (searched.result, proof) {
        (_, Proof::Broken(why)) => Err(Halt::bug(format!("the proof by induction failed: {why}"))),
        (_, Proof::Found) if searched.met_trace => {
            Err(Halt::bug("the search found a trace, but a proof by induction says that there is none"))
        }
        (Ok(Some(found)), _) => {
            // Only work that no proof could have cut short is the same on every run.
            budget.count(search_budget.spent());
            Ok(Conclusion::Found(found))
        }
        // A search that came to its end has the credit, whether or not a proof came too.
        (Ok(None), _) if proof_use != Use::Needed => Ok(Conclusion::Exhausted),
        (_, Proof::Found) => Ok(Conclusion::Proved),
        (Ok(None), Proof::NotFound) => {
            // If the budget ended the attempt, that is the reason to report.
            budget.check()?;
            Ok(Conclusion::Exhausted)
        }
        (Err(halt), Proof::NotFound) => Err(halt),
    }
}

/// Where the system grants no thread, as in a browser, the one that is likelier to give the verdict goes first.
fn in_turn<T>(
    budget: &Budget,
    proof_use: Use,
    search: impl FnOnce(&Budget) -> Searched<T>,
    prove: impl Fn(&Budget) -> Proof,
) -> (Searched<T>, Proof) {
    // The prover's work is counted apart, as it is on a thread of its own.
    let prove = |budget: &Budget| prove(&budget.racing(&Cancel::default(), 0));
    if proof_use == Use::Needed {
        // It may never end, so it leaves time for the search.
        return match prove(&budget.halved()) {
            Proof::NotFound => (search(budget), Proof::NotFound),
            proof => (Searched { result: Err(Stop::Cancelled.into()), met_trace: false }, proof),
        };
    }
    let searched = search(budget);
    let proof = if still_wants_proof(&searched, proof_use) { prove(budget) } else { Proof::NotFound };
    (searched, proof)
}

/// Whether a proof could still give the verdict. After a size limit it could, and it must get the time
/// that it would have had beside a slower search.
fn still_wants_proof<T>(searched: &Searched<T>, proof_use: Use) -> bool {
    if searched.met_trace {
        return false;
    }
    match proof_use {
        Use::Needed => true,
        Use::Alternative => searched.result.is_err(),
        Use::Shortcut => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Code;

    fn wait_until_stopped(budget: &Budget) -> Halt {
        loop {
            if let Err(stop) = budget.check() {
                return stop.into();
            }
            std::thread::yield_now();
        }
    }

    fn ended(result: Result<Option<()>, Halt>) -> Searched<()> {
        Searched { met_trace: matches!(result, Ok(Some(()))), result }
    }

    fn is_internal_error(result: Result<Conclusion<()>, Halt>) -> bool {
        matches!(result, Err(Halt::Invalid(diagnostic)) if diagnostic.code == Code::InternalError)
    }

    #[test]
    fn a_trace_that_the_proof_denies_is_an_internal_error() {
        let budget = Budget::default();
        assert!(is_internal_error(race(&budget, Use::Needed, |_| ended(Ok(Some(()))), |_| Proof::Found)));
        let stopped_on_the_way = |own: &Budget| Searched { result: Err(wait_until_stopped(own)), met_trace: true };
        assert!(is_internal_error(race(&budget, Use::Alternative, stopped_on_the_way, |_| Proof::Found)));
    }

    #[test]
    fn a_prover_that_panics_is_an_internal_error_whatever_the_search_says() {
        for found in [None, Some(())] {
            let result = race(&Budget::default(), Use::Needed, |_| ended(Ok(found)), |_| panic!("on purpose"));
            assert!(is_internal_error(result));
        }
    }

    #[test]
    fn a_proof_counts_also_if_the_search_reaches_a_size_limit_first() {
        let too_large = |_: &Budget| ended(Err(Halt::limit("too many gates".into())));
        let slow_proof = |own: &Budget| {
            std::thread::sleep(2 * PROOF_DELAY);
            if own.check().is_ok() { Proof::Found } else { Proof::NotFound }
        };
        let budget = Budget::default();
        assert_eq!(race(&budget, Use::Alternative, too_large, slow_proof).unwrap(), Conclusion::Proved);
        assert!(matches!(race(&budget, Use::Alternative, too_large, |_| Proof::NotFound), Err(Halt::Stopped(..))));
    }

    #[test]
    fn without_a_thread_a_proof_is_sought_wherever_it_can_give_the_verdict() {
        let proof_after =
            |proof_use, result| in_turn(&Budget::default(), proof_use, |_| ended(result), |_| Proof::Found).1;
        assert_eq!(proof_after(Use::Needed, Ok(None)), Proof::Found);
        assert_eq!(proof_after(Use::Alternative, Err(Halt::limit("too many gates".into()))), Proof::Found);
        assert_eq!(proof_after(Use::Alternative, Ok(Some(()))), Proof::NotFound);
        let (searched, _) = in_turn(&Budget::default(), Use::Needed, |_| ended(Ok(Some(()))), |_| Proof::NotFound);
        assert!(searched.met_trace);
    }

    #[test]
    fn a_search_with_little_work_has_the_credit_however_slow_it_is() {
        let (proved, is_proved) = channel();
        let slow_search = |own: &Budget| {
            is_proved.recv().unwrap();
            std::thread::sleep(PROOF_DELAY);
            ended(own.check().map(|()| None).map_err(Halt::from))
        };
        let quick_proof = move |_: &Budget| {
            proved.send(()).unwrap();
            Proof::Found
        };
        let budget = Budget::default();
        assert_eq!(race(&budget, Use::Alternative, slow_search, quick_proof).unwrap(), Conclusion::Exhausted);
        let endless = |own: &Budget| ended(Err(wait_until_stopped(own)));
        assert_eq!(race(&budget, Use::Alternative, endless, |_| Proof::Found).unwrap(), Conclusion::Proved);
    }
}
