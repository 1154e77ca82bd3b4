//! Hands a derived game to the prover, and reads the answer back as one about the trace model.

use std::path::Path;

use itertools::Itertools;

use super::derive::Derived;
use super::game::Game;
use super::obstacle;
use super::outcome::{Fault, Refutation, Ruling, State};
use super::show::{BINDS_OPPONENT, LOSES, STUCK};
use crate::budget::Budget;
use crate::model::{Dialect, Model, load};
use crate::problem::Halt;
use crate::source::{Code, Diagnostic, Memory};
use crate::strategy::proof::{self, Switches};
use crate::strategy::{
    self, Claim, Failure, Induction, Method, Obligation, Outcome, Player, Reason, Standing, Verdict, value_text,
};

/// The ration for following every play, which is tried when the starts are few.
const EVERY_PLAY_WORK: u64 = 20_000_000;

/// The claim holds within the scope, and the derived game agrees with the model there.
pub fn prove(game: &Game, derived: &Derived, induction: &Induction, ruling: &mut Ruling) -> Result<(), Halt> {
    let span = game.query.goal.span;
    let refused =
        |error: Diagnostic| obstacle(format!("the prover cannot use the derived game: {}", error.message), span);
    let model = loaded(&derived.text).map_err(refused)?;
    let outcome = best_outcome(game, &model, derived, induction).map_err(refused)?;
    let agreement = Obligation {
        name: "agrees",
        statement: "the derived game agrees with the model within the scope".to_owned(),
        standing: Standing::Proved,
        detail: None,
        example: Vec::new(),
        script: None,
    };
    match &outcome.failure {
        Some(failure) if derived.is_exact => {
            ruling.verdict = Verdict::Fails;
            ruling.refutation = Some(refutation(game, failure));
            return Ok(());
        }
        _ => ruling.obligations = [vec![agreement], outcome.obligations].concat(),
    }
    if outcome.verdict != Verdict::Proved {
        let why = outcome.doubt.unwrap_or_else(|| "the derived game has a play that may be lost".to_owned());
        let error = Diagnostic::error(Code::UnsupportedInGame, why).at(span);
        return Err(error.hint("`--show-game` prints the game, to be proved with an `--invariant` of your own").into());
    }
    ruling.verdict = Verdict::Proved;
    ruling.range = outcome.range;
    Ok(())
}

fn loaded(text: &str) -> Result<Model, Diagnostic> {
    let path = Path::new("game.als");
    let loaded = load(path, &Memory::default().with(path, text), Dialect::Auto);
    loaded.model.ok_or_else(|| loaded.diagnostics.into_iter().find(Diagnostic::is_error).expect("there is no model"))
}

/// Tries the likeliest invariant, then every play, and then each invariant with a search for a refuting play. Failing
/// all, it gives what came of the first.
fn best_outcome(game: &Game, model: &Model, derived: &Derived, induction: &Induction) -> Result<Outcome, Diagnostic> {
    let budget = &game.query.budget;
    let claim = Claim {
        strategy: Some("strategy".to_owned()),
        from: Some("start".to_owned()),
        never_loses: derived.is_safety,
        ..Claim::default()
    };
    let by_induction = |invariant: &str, plays: bool| {
        let method = Method::Prove(Induction { invariant: Some(invariant.to_owned()), ..induction.clone() });
        attempt(model, &claim, &method, plays, &budget.halved())
    };
    // The small starts have just been played out within the scope.
    let first = by_induction(derived.invariants[0], false)?;
    if first.verdict != Verdict::Unknown {
        return Ok(first);
    }
    // This is refused unless the starts are finitely many.
    match attempt(model, &claim, &Method::EveryStart, true, &budget.halved().rationed(EVERY_PLAY_WORK)) {
        Ok(outcome) if outcome.verdict == Verdict::Holds => return Ok(by_every_play(&outcome)),
        Ok(outcome) if outcome.verdict == Verdict::Fails => return Ok(outcome),
        _ => {}
    }
    let mut others = derived.invariants.iter().rev().filter_map(|invariant| by_induction(invariant, true).ok());
    Ok(others.find(|outcome| outcome.verdict != Verdict::Unknown).unwrap_or(first))
}

/// Nobody wrote this game, so it is not searched for slips. Without `plays`, a proof rests on induction alone.
fn attempt(model: &Model, claim: &Claim, method: &Method, plays: bool, budget: &Budget) -> Result<Outcome, Diagnostic> {
    let parts = claim.parts(method)?;
    let decided =
        strategy::Game::set_up(model, &claim.setup, &claim.names(method), budget).and_then(|mut positions| {
            let goal = parts[0].resolve(&mut positions)?;
            let Method::Prove(induction) = method else { return strategy::decide(&mut positions, goal, method) };
            let switches = Switches { plays, ..Switches::default() };
            proof::prove_with(&mut positions, goal, induction, switches)
        });
    match decided {
        Ok(outcome) => Ok(outcome),
        Err(strategy::Halt::Stopped(stop)) => Ok(Outcome::unknown(stop)),
        Err(strategy::Halt::Refused(error)) => Err(*error),
    }
}

fn by_every_play(followed: &Outcome) -> Outcome {
    let every_play = Obligation {
        name: "every-play",
        statement: "every play from every start bears the claim out".to_owned(),
        standing: Standing::Proved,
        detail: Some("there are few starts, so all plays were followed, whatever their length".to_owned()),
        example: Vec::new(),
        script: None,
    };
    Outcome { verdict: Verdict::Proved, obligations: vec![every_play], range: None, ..followed.clone() }
}

/// A play of the derived game, without its passes and its two fields of bookkeeping.
fn refutation(game: &Game, failure: &Failure) -> Refutation {
    let mut play: Vec<State> = Vec::new();
    let mut is_forbidden = false;
    for (index, position) in failure.play.iter().enumerate() {
        let mut position = position.fields.clone();
        is_forbidden = position.get("status").is_some_and(|status| status == "ReplyForbidden");
        position.retain(|name, _| !["mover", "status"].contains(&name.as_str()));
        play.pop_if(|before| before.position == position);
        let text = position.iter().map(|(name, value)| format!("{name} = {}", value_text(value))).join(", ");
        let to_move = if index % 2 == 0 { Player::Strategy } else { Player::Opponent };
        play.push(State { position, text, reached_by: None, to_move, grid: None });
    }
    let (fault, explanation) = match failure.reason {
        Reason::Stuck => (Fault::Stuck, STUCK),
        Reason::Endless => (Fault::Loses, "play can go on for ever, and the goal is not met"),
        _ if is_forbidden => (Fault::BindsOpponent, BINDS_OPPONENT),
        _ => (Fault::Loses, LOSES),
    };
    let loop_to =
        failure.loop_to.and_then(|_| play.iter().position(|state| Some(&state.text) == play.last().map(|it| &it.text)));
    let premise = game.strategy.iter().find(|premise| matches!(game.is_about_start(premise), Ok(false)));
    let blame = Diagnostic::note(Code::RuledOut, "this wins within the scope, which has no room for the play above")
        .at(premise.map_or(game.query.goal.span, |premise| premise.formula.span));
    Refutation { fault, setting: None, play, loop_to, explanation: explanation.to_owned(), blame }
}
