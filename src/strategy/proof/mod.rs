//! Proves a claim by induction on play, for all starts within a range and games of any length.
//!
//! One obligation finds a finite region that play from those starts never leaves, and the others are decided
//! on that region. A counterexample to an obligation refutes the claim only once it is confirmed by play.

mod ask;
mod fit;
mod measure;
mod obligations;
mod region;
mod witness;

use super::bounded::{self, Caps, Starts};
use super::claim::{Goal, Induction};
use super::game::{Game, Role};
use super::logic::Prop;
use super::{Halt, Obligation, Outcome, Standing, Verdict};
use ask::Prover;
use obligations::{Attempt, Hints};

/// Starts this near to zero are played out first, which refutes most false claims with a small example.
const GLANCE: i64 = 12;
/// A game with at most this many positions can be proved by following every play…
const FEW_POSITIONS: usize = 200_000;
/// …so its induction gets only this much work. So does that of a claim which is known to be false.
const BRIEF_WORK: u64 = 400_000;

pub fn prove(game: &mut Game, goal: Goal, induction: &Induction) -> Result<Outcome, Halt> {
    let invariant = induction.invariant.as_ref().map(|name| game.predicate(name, Role::Property)).transpose()?;
    let measure = induction.measure.as_ref().map(|name| game.measure(name).map(|num| (name.clone(), num)));
    let hints = Hints { invariant, measure: measure.transpose()? };
    let (bound, brief) = (1 << induction.bits, game.budget.rationed(BRIEF_WORK));
    let near = Starts::within(game, goal.start(), GLANCE.min(bound), Caps::GLANCE)?;
    if let Some(failure) = bounded::examine(game, goal, &near, Caps::GLANCE)?.failure {
        let mut prover = Prover::new(game, &induction.backend, brief);
        let mut obligations = prover.attempt(goal, &hints, GLANCE.min(bound)).obligations;
        obligations.retain(|it| it.standing == Standing::Fails && it.name != obligations::IN_RANGE);
        return Ok(Outcome { obligations, ..Outcome::fails(failure) });
    }
    if near.keys.is_empty() && !Prover::new(game, &induction.backend, game.budget.clone()).has(goal.start(), bound)? {
        return Err(goal.lacks_starts(game, bound));
    }
    let is_small = hints.invariant.is_none() && hints.measure.is_none() && has_few_positions(game);
    let budget = if is_small { game.budget.rationed(BRIEF_WORK) } else { game.budget.clone() };
    let attempt = Prover::new(game, &induction.backend, budget).attempt(goal, &hints, bound);
    let helper_wins = attempt.helper_wins;
    let mut outcome = match attempt.is_proof() {
        true => Outcome { obligations: attempt.obligations, ..Outcome::new(Verdict::Proved) },
        false if is_small => exhaust(game, goal, bound)?,
        false => confirm(game, goal, attempt, bound),
    };
    if let (Goal::Losing { losing, helper: Some(helper) }, Verdict::Proved) = (goal, outcome.verdict) {
        let aside = match helper_wins {
            true => Some(Outcome::new(Verdict::Proved)),
            false => bounded::second_opinion(game, losing, helper, bound, Caps::SIDE).ok(),
        };
        let aside = aside.filter(|aside| aside.verdict != Verdict::Holds || is_small);
        outcome.notes.push(bounded::helper_note(game, helper, aside.as_ref()));
    }
    let has_range = !game.numbers.is_empty() && outcome.verdict != Verdict::Fails;
    Ok(Outcome { range: has_range.then_some(bound), ..outcome })
}

fn has_few_positions(game: &Game) -> bool {
    game.terms.hull(game.valid, &[], &game.p).iter().all(|range| range.is_finite())
        && game.terms.list(game.valid, &[], &game.p, FEW_POSITIONS).gap.is_none()
}

/// Following every play from every start is a proof too.
fn exhaust(game: &mut Game, goal: Goal, bound: i64) -> Result<Outcome, Halt> {
    let starts = Starts::within(game, goal.start(), bound, Caps::FULL)?;
    let outcome = bounded::examine(game, goal, &starts, Caps::FULL)?;
    if outcome.verdict != Verdict::Holds {
        return Ok(outcome);
    }
    let statement = "every play from every start bears the claim out".to_owned();
    let detail = Some("the game has few positions, so all were followed".to_owned());
    let whole = Obligation { name: "every-play", statement, standing: Standing::Proved, detail, example: Vec::new() };
    Ok(Outcome { obligations: vec![whole], ..Outcome::new(Verdict::Proved) })
}

/// Looks for a refuting play where the proof broke down, and then among more small starts.
fn confirm(game: &mut Game, goal: Goal, attempt: Attempt, bound: i64) -> Outcome {
    let Attempt { obligations, suspects, refutation, .. } = attempt;
    let refute = |game: &mut Game, starts: &Starts| bounded::examine(game, goal, starts, Caps::SIDE).ok()?.failure;
    let along = |path: &Vec<Vec<i64>>| {
        let mut keys = path.clone();
        keys.retain(|key| game.meets(goal.start(), key) == Ok(true));
        let keys = game.sorted(keys.iter().map(Vec::as_slice));
        refute(game, &Starts { keys, shortfall: None, leads: path.clone() })
    };
    let failure = suspects.iter().find_map(along).or(refutation).or_else(|| {
        let starts = Starts::within(game, goal.start(), bound.min(100), Caps::SIDE).ok()?;
        refute(game, &starts)
    });
    let open = obligations.iter().find(|it| it.standing != Standing::Proved).expect("the attempt is no proof");
    let outcome = match (failure, open.example.first()) {
        (Some(failure), _) => Outcome::fails(failure),
        (None, Some(at)) => Outcome::unknown(format!("it was not shown that {}, at {}", open.statement, at.text)),
        (None, None) => Outcome::unknown(format!("it was not shown that {}", open.statement)),
    };
    Outcome { obligations, ..outcome }
}

impl Prover<'_, '_> {
    /// Whether some position within `radius` meets the property.
    fn has(&mut self, property: Prop, radius: i64) -> Result<bool, Halt> {
        Ok(self.example(property, 0, radius)?.is_some())
    }
}
