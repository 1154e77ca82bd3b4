//! The routes for playing the game that a model defines. The page keeps the game, and asks about one position at a time.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::claims::{GameDraft, refused};
use super::models::{Draft, Models};
use super::reply::{Reply, Status};
use crate::budget::Cancel;
use crate::games::Level;
use crate::report::json;
use crate::report::verify::position::change_text;
use crate::report::verify::solution::outlook;
use crate::strategy::{self, Duel, Fields, Foresight, Openings, Position, RatedMove, Start, Worth};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Starts {
    #[serde(flatten)]
    draft: Draft,
    from: Option<String>,
    up_to: u32,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct OpeningsRequest {
    #[serde(flatten)]
    game: GameDraft,
    from: Option<String>,
}

/// It names its position by `position`, or else by `key`. The fields after `strategy` are about a game against that.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TurnRequest", optional_fields))]
pub struct Turn {
    #[serde(flatten)]
    game: GameDraft,
    #[cfg_attr(test, ts(type = "Record<string, unknown>", optional))]
    position: Option<Fields>,
    key: Option<Vec<i64>>,
    strategy: Option<String>,
    never_loses: Option<bool>,
    /// Without it, the strategy is to move.
    is_opponents_turn: Option<bool>,
    /// The earlier positions, for as long as the strategy has been followed.
    #[cfg_attr(test, ts(type = "Record<string, unknown>[]", optional))]
    before: Option<Vec<Fields>>,
    foresight: Option<Foresight>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Turn"))]
pub struct TurnTaken {
    #[serde(flatten)]
    turn: strategy::Turn,
    /// What each move changes, in the order of `moves`.
    changes: Vec<String>,
    /// If the strategy has just failed, what a verdict on this play would say of it.
    advice: Option<json::Diagnostic>,
    /// If it is stuck, the place of that advice.
    ruled_out_by: Option<json::Place>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SolveRequest {
    #[serde(flatten)]
    game: GameDraft,
    #[cfg_attr(test, ts(type = "Record<string, unknown>"))]
    position: Fields,
    /// How well the `choice` is made.
    level: Level,
    seed: u64,
}

/// What `temper solve` says of one position.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SolvedPosition {
    /// `None` if a limit was reached first.
    outcome: Option<Worth>,
    /// How best play ends, or else why that is not known.
    explanation: String,
    /// The moves that keep the outcome, the best first.
    best_moves: Vec<SolvedMove>,
    /// The computer's move.
    choice: Option<SolvedMove>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SolvedMove {
    #[serde(flatten)]
    to: Position,
    change: String,
    /// The number of moves in best play, with this one.
    length: Option<u32>,
}

impl Models {
    pub fn starts(&self, Starts { draft, from, up_to }: Starts, cancel: &Cancel) -> Reply<Vec<Position>> {
        self.solve(&draft, cancel, |service, model| service.starts(&model, from.as_deref(), up_to).map_err(refused))
    }

    pub fn openings(&self, OpeningsRequest { game, from }: OpeningsRequest, cancel: &Cancel) -> Reply<Openings> {
        self.solve(&game.draft, cancel, |service, model| {
            service.openings(&model, &game.setup(), from.as_deref()).map_err(refused)
        })
    }

    pub fn turn(&self, asked: Turn, cancel: &Cancel) -> Reply<TurnTaken> {
        let at = asked.position.map(Start::Fields).or(asked.key.map(Start::Key));
        let at = at.ok_or_else(|| Status::BadRequest.because("a turn needs a `position` or a `key`"))?;
        let duel = asked.strategy.map(|strategy| Duel {
            strategy,
            never_loses: asked.never_loses == Some(true),
            is_strategys_turn: asked.is_opponents_turn != Some(true),
            before: asked.before.unwrap_or_default(),
            foresight: asked.foresight,
        });
        self.solve(&asked.game.draft, cancel, |service, model| {
            let turn = service.turn(&model, &asked.game.setup(), &at, duel.as_ref()).map_err(refused)?;
            let blamed = turn.advice.as_ref().and_then(|advice| advice.span).filter(|_| !turn.moves.is_empty());
            Ok(TurnTaken {
                changes: turn.moves.iter().map(|reply| change_text(&turn.position, &reply.to)).collect(),
                advice: json::diagnostics(&model.sources, turn.advice.as_slice(), None).pop(),
                ruled_out_by: blamed.map(|span| json::place(&model.sources, span)),
                turn,
            })
        })
    }

    pub fn solve_position(&self, asked: SolveRequest, cancel: &Cancel) -> Reply<SolvedPosition> {
        let SolveRequest { game, position, level, seed } = asked;
        self.solve(&game.draft, cancel, |service, model| {
            let study = service.solve_position(&model, &game.setup(), &Start::Fields(position), false);
            let solution = match study.map_err(refused)?.result {
                Ok(solution) => solution,
                Err(stop) => {
                    let explanation = stop.to_string();
                    return Ok(SolvedPosition { outcome: None, explanation, best_moves: Vec::new(), choice: None });
                }
            };
            let describe = |rated: &RatedMove| SolvedMove {
                to: rated.to.clone(),
                change: change_text(&solution.position, &rated.to),
                length: rated.length,
            };
            Ok(SolvedPosition {
                outcome: Some(solution.worth),
                explanation: outlook(&solution),
                best_moves: solution.best_moves().map(describe).collect(),
                choice: solution.choose(level.share_of_best_moves(), &mut Rng::with_seed(seed)).map(describe),
            })
        })
    }
}
