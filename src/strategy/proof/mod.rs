//! Proves a claim by induction on play, for all starts within a range and games of any length.
//!
//! One obligation finds a finite region that play from those starts never leaves, and the others are decided
//! on that region. A counterexample to an obligation refutes the claim only once play or an argument confirms it.

mod ask;
mod attempt;
mod existence;
mod fit;
mod measure;
mod obligations;
mod region;
mod smt;
mod turns;
mod unroll;
mod witness;
mod worth;

pub use attempt::Kind;

use super::bounded::{self, Caps, Starts};
use super::claim::{Goal, Induction};
use super::game::{Game, Predicate, Role};
use super::{Failure, Halt, Obligation, Outcome, Standing, Verdict};
use ask::{Prover, Question};
use attempt::Attempt;
use fit::Feature;
use obligations::Task;

/// Starts this near to zero are played out first, which refutes most false claims with a small example.
const GLANCE: i64 = 12;
/// Before a proof, a refutation is sought among the starts this near to zero, with this much work.
const SCOUTING_RADIUS: i64 = 64;
const SCOUTING_WORK: u64 = 30_000;
/// After a proof that failed, a refutation is sought among the starts this near to zero.
const SECOND_LOOK: i64 = 100;
/// A game with at most this many positions can be proved by following every play…
const FEW_POSITIONS: usize = 200_000;
/// …as can one with draws or of safety, if its starts lie within this of zero…
const SMALL_STARTS: i64 = 1000;
/// …so its induction gets only this much work. So does that of a claim which is known to be false.
const BRIEF_WORK: u64 = 400_000;

/// Parts of the prover that can be switched off. Tests do so to see what the rest is worth.
#[derive(Clone, Copy)]
pub struct Switches {
    /// Whether any play is followed. Without that, the verdict rests on the induction alone.
    pub plays: bool,
    /// Whether a classification goes on after an obligation that did not go through, to tell more or to refute it.
    pub persists: bool,
    /// An obligation that is taken on trust, which makes the prover unsound.
    #[cfg(test)]
    pub omitted: Option<Kind>,
}

impl Default for Switches {
    fn default() -> Switches {
        Switches {
            plays: true,
            persists: true,
            #[cfg(test)]
            omitted: None,
        }
    }
}

impl Switches {
    #[cfg(test)]
    fn omits(self, kind: Kind) -> bool {
        self.omitted == Some(kind)
    }

    #[cfg(not(test))]
    fn omits(self, _: Kind) -> bool {
        false
    }
}

pub fn prove<'a>(game: &mut Game<'a>, goal: Goal<'a>, induction: &Induction) -> Result<Outcome, Halt> {
    prove_with(game, goal, induction, Switches::default())
}

/// That `losing` holds of exactly the losing positions and that the strategy wins from the others, by induction alone.
/// It is `unknown` as soon as an obligation does not go through.
pub fn prove_with_strategy<'a>(
    game: &mut Game<'a>,
    losing: Predicate<'a>,
    strategy: Predicate<'a>,
    induction: &Induction,
) -> Result<Outcome, Halt> {
    let goal = Goal::Losing { losing, helper: Some(strategy) };
    #[cfg_attr(not(test), expect(clippy::needless_update, reason = "the tests have one more switch"))]
    let switches = Switches { plays: false, persists: false, ..Switches::default() };
    let task = Task { goal, bound: 1 << induction.bits, invariant: None, measure: None, switches };
    let mut prover = Prover::new(game, induction)?;
    let attempt = prover.attempt(task);
    let verdict = if attempt.helper_wins { Verdict::Proved } else { Verdict::Unknown };
    let range = Some(task.bound).filter(|_| !prover.game.numbers.is_empty());
    let mut outcome = Outcome { obligations: attempt.obligations(), range, ..Outcome::new(verdict) };
    if attempt.helper_wins {
        prover.consult(&mut outcome.obligations)?;
    }
    Ok(outcome)
}

pub fn prove_with<'a>(
    game: &mut Game<'a>,
    goal: Goal<'a>,
    induction: &Induction,
    switches: Switches,
) -> Result<Outcome, Halt> {
    let invariant = induction.invariant.as_ref().map(|name| game.predicate(name, Role::Property)).transpose()?;
    let measure = match &induction.measure {
        Some(name) => Some(Feature { name: name.clone(), num: game.measure(name)? }),
        None => None,
    };
    let task = Task { goal, bound: 1 << induction.bits, invariant, measure: measure.as_ref(), switches };
    let mut prover = Prover::new(game, induction)?;
    let mut outcome = prover.decide(task)?;
    prover.consult(&mut outcome.obligations)?;
    if !game.numbers.is_empty() && outcome.verdict != Verdict::Fails {
        outcome.range = Some(task.bound);
    }
    Ok(outcome)
}

impl<'a> Prover<'_, 'a> {
    fn decide(&mut self, task: Task<'_, 'a>) -> Result<Outcome, Halt> {
        let near = Starts::within(self.game, task.goal.start(), GLANCE.min(task.bound), Caps::GLANCE)?;
        if task.switches.plays
            && let Some(failure) = bounded::examine(self.game, task.goal, &near, Caps::GLANCE)?.failure
        {
            return Ok(self.explain(task, failure));
        }
        let any_start = Question { prop: task.goal.start(), moves: 0, radius: task.bound };
        if near.keys.is_empty() && self.answer(any_start)?.is_none() {
            return Err(task.goal.lacks_starts(self.game, task.bound));
        }

        if let Goal::Worth(starts, worth) = task.goal {
            return self.has_worth(task, starts, worth);
        }
        let has_hints = task.invariant.is_some() || task.measure.is_some();
        let may_play = task.switches.plays && !has_hints;
        let is_small = may_play && has_few_positions(self.game);
        // Such a strategy seldom comes with an invariant, and a board may have many positions that play never reaches.
        let allows_draws = matches!(task.goal, Goal::NeverLoses { .. }) || !self.game.ending.is_normal();
        let tries_every_play = is_small || (may_play && allows_draws && has_small_starts(self.game, task.goal));
        // An induction on every graph within a scope says no more than following the plays does, and takes far longer.
        let skips_induction = is_small && !self.game.scopes().is_empty();
        let mut attempt = match tries_every_play {
            _ if skips_induction => Attempt::new(task.goal, task.switches),
            true => self.briefly(task),
            false => self.patiently(task),
        };
        let mut followed = None;
        if tries_every_play && !attempt.is_proof() {
            followed =
                Some(exhaust(self.game, task)?).filter(|outcome| is_small || outcome.verdict != Verdict::Unknown);
            if followed.is_none() {
                attempt = self.patiently(task);
            }
        }
        let mut outcome = match (followed, attempt.refutation.clone()) {
            _ if attempt.is_proof() => Outcome { obligations: attempt.obligations(), ..Outcome::new(Verdict::Proved) },
            (Some(followed), _) => followed,
            (None, Some(failure)) => Outcome { obligations: attempt.obligations(), ..Outcome::fails(failure) },
            (None, None) => {
                // Finitely many starts are better served by an invariant, which says why the strategy works.
                let may_unroll = may_play && !self.game.has_bounds(task.goal.start());
                let unrolled = if may_unroll { self.by_unrolling(task) } else { None };
                unrolled.unwrap_or_else(|| self.give_up(task, &attempt))
            }
        };
        if let (Goal::Losing { losing, helper: Some(helper) }, Verdict::Proved) = (task.goal, outcome.verdict) {
            let of_helper = if attempt.helper_wins {
                Some(Outcome::new(Verdict::Proved))
            } else {
                let followed = bounded::second_opinion(self.game, losing, helper, task.bound, Caps::SIDE).ok();
                // A side search covers all positions only of a small game.
                followed.filter(|followed| followed.verdict != Verdict::Holds || is_small)
            };
            outcome.notes.push(bounded::helper_note(self.game, helper, of_helper.as_ref()));
        }
        Ok(outcome)
    }

    fn briefly(&mut self, task: Task<'_, 'a>) -> Attempt<'a> {
        self.spending(self.budget.rationed(BRIEF_WORK), |prover| prover.attempt(task))
    }

    /// An attempt with all the work that there is. A hard obligation must not hide an easy counterexample to a later
    /// one, so a short attempt on small starts comes first. Most of its answers serve again.
    fn patiently(&mut self, task: Task<'_, 'a>) -> Attempt<'a> {
        if task.bound > SCOUTING_RADIUS && !self.game.numbers.is_empty() {
            let small = Task { bound: SCOUTING_RADIUS, ..task };
            let scout = self.spending(self.budget.rationed(SCOUTING_WORK), |prover| prover.attempt(small));
            if scout.refutation.is_some() {
                return scout;
            }
        }
        self.attempt(task)
    }

    /// A failure that play has shown, with the obligation at which a proof would break.
    fn explain(&mut self, task: Task<'_, 'a>, failure: Failure) -> Outcome {
        if let Goal::Worth(..) = task.goal {
            return Outcome::fails(failure);
        }
        let attempt = self.briefly(Task { bound: GLANCE.min(task.bound), ..task });
        let broken = attempt.entries.into_iter().filter(|entry| entry.kind != Kind::StaysInRange);
        let obligations = broken.map(|entry| entry.obligation).filter(|it| it.standing == Standing::Fails).collect();
        Outcome { obligations, ..Outcome::fails(failure) }
    }

    /// `unknown`, unless play from more small starts refutes the claim.
    fn give_up(&mut self, task: Task<'_, 'a>, attempt: &Attempt) -> Outcome {
        let open = attempt.first_open().expect("the attempt is neither a proof nor a refutation");
        let outcome = match (self.second_look(task), open.example.first()) {
            (Some(failure), _) => Outcome::fails(failure),
            (None, Some(at)) => Outcome::unknown(format!("it was not shown that {}, at {}", open.statement, at.text)),
            (None, None) => Outcome::unknown(format!("it was not shown that {}", open.statement)),
        };
        Outcome { obligations: attempt.obligations(), ..outcome }
    }

    fn second_look(&mut self, task: Task<'_, 'a>) -> Option<Failure> {
        if !task.switches.plays {
            return None;
        }
        let starts = Starts::within(self.game, task.goal.start(), task.bound.min(SECOND_LOOK), Caps::SIDE).ok()?;
        bounded::examine(self.game, task.goal, &starts, Caps::SIDE).ok()?.failure
    }
}

fn has_few_positions(game: &Game) -> bool {
    game.terms.hull(game.valid, &[], &game.p).iter().all(|range| range.is_finite())
        && game.terms.list(game.valid, &[], &game.p, FEW_POSITIONS).gap.is_none()
}

fn has_small_starts(game: &mut Game, goal: Goal) -> bool {
    game.reach_of(goal.start()) <= SMALL_STARTS
}

/// Following every play from every start is a proof too.
fn exhaust(game: &mut Game, task: Task) -> Result<Outcome, Halt> {
    let starts = Starts::within(game, task.goal.start(), task.bound, Caps::FULL)?;
    let outcome = bounded::examine(game, task.goal, &starts, Caps::FULL)?;
    if outcome.verdict != Verdict::Holds {
        return Ok(outcome);
    }
    let every_play = Obligation {
        name: "every-play",
        statement: "every play from every start bears the claim out".to_owned(),
        standing: Standing::Proved,
        detail: Some("play reaches few positions, so all were followed".to_owned()),
        example: Vec::new(),
        script: None,
    };
    Ok(Outcome { obligations: vec![every_play], ..Outcome::new(Verdict::Proved) })
}
