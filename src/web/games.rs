//! The routes for playing Chomp and the bar games. The page keeps the game; the rules stay here.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::reply::{Refusal, Reply, Status};
use crate::api::{GameLimits, Halt};
use crate::budget::{Cancel, Stop};
use crate::games::{Bar, Game, Level, Move, Player, Position, Resources, Staircase};

/// The most memory that solving a board may take.
const MAX_BYTES: u64 = 2_000_000_000;

pub struct Games {
    limits: GameLimits,
    /// Keeps the table of the latest board, which makes further moves on it instant.
    player: Mutex<Player>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "GameName"))]
#[serde(rename_all = "lowercase")]
enum Name {
    Chomp,
    Halving,
    Break,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Board {
    game: Name,
    rows: Vec<u64>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct After {
    #[serde(flatten)]
    board: Board,
    /// Is made first, if given.
    chosen: Option<Move>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ReplyRequest"))]
pub struct Turn {
    #[serde(flatten)]
    board: Board,
    level: Level,
    seed: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Position"))]
pub struct Choices {
    rows: Staircase,
    moves: Vec<LegalMove>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct LegalMove {
    r#move: Move,
    /// The top left tile of those that it eats.
    eats: Move,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Chosen {
    /// `None` once the game is over.
    r#move: Option<Move>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hint {
    /// All that win.
    moves: Vec<Move>,
}

impl Board {
    fn position(&self) -> Result<Position, Refusal> {
        let game = match self.game {
            Name::Chomp => Game::Chomp,
            Name::Halving => Game::Bar(Bar::Halving),
            Name::Break => Game::Bar(Bar::Break),
        };
        Staircase::new(&self.rows).and_then(|board| Position::new(game, board)).map_err(illegal)
    }
}

fn illegal(cause: String) -> Refusal {
    Status::BadRequest.because(cause)
}

impl Games {
    pub fn new(timeout: Option<Duration>) -> Games {
        let limits = GameLimits { timeout, max_memory: Some(MAX_BYTES), ..GameLimits::default() };
        Games { limits, player: Mutex::default() }
    }

    pub fn position(&self, After { board, chosen }: After) -> Reply<Choices> {
        let mut position = board.position()?;
        if let Some(chosen) = chosen {
            position = position.apply(chosen).map_err(illegal)?;
        }
        let describe = |legal| LegalMove { r#move: legal, eats: position.first_eaten(legal) };
        Ok(Choices {
            rows: position.board().clone(),
            moves: position.legal_moves().into_iter().map(describe).collect(),
        })
    }

    pub fn reply(&self, Turn { board, level, seed }: Turn, cancel: &Cancel) -> Reply<Chosen> {
        let position = board.position()?;
        Ok(Chosen { r#move: self.think(cancel, |player, resources| player.reply(&position, level, seed, resources))? })
    }

    pub fn hint(&self, board: Board, cancel: &Cancel) -> Reply<Hint> {
        let position = board.position()?;
        Ok(Hint { moves: self.think(cancel, |player, resources| player.winning_moves(&position, resources))? })
    }

    fn think<T>(&self, cancel: &Cancel, work: impl FnOnce(&mut Player, &Resources) -> Result<T, Stop>) -> Reply<T> {
        let mut player = self.player.lock().unwrap_or_else(PoisonError::into_inner);
        self.limits.run(cancel, &|_| {}, |resources| work(&mut player, resources)).map_err(|halt| match halt {
            Halt::Stopped(stop) => Status::Unavailable.because(format_args!("this board cannot be solved: {stop}")),
            Halt::Failed(_) => halt.into(),
        })
    }
}
