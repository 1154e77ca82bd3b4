//! The routes for playing Chomp and the bar games. The page keeps the game; the rules stay here.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;

use super::http::{Refusal, Reply, Status};
use crate::budget::{Budget, Cancel, Stop};
use crate::games::{Bar, Game, Job, Level, Move, Player, Position, Staircase};

/// The most memory that solving a board may take.
const MAX_BYTES: u64 = 2_000_000_000;

pub struct Games {
    timeout: Option<Duration>,
    /// Keeps the table of the latest board, which makes further moves on it instant.
    player: Mutex<Player>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Name {
    Chomp,
    Halving,
    Break,
}

#[derive(Deserialize)]
pub struct Board {
    game: Name,
    rows: Vec<u64>,
}

#[derive(Deserialize)]
pub struct After {
    #[serde(flatten)]
    board: Board,
    /// Is made first, if given.
    chosen: Option<Move>,
}

#[derive(Deserialize)]
pub struct Turn {
    #[serde(flatten)]
    board: Board,
    level: Level,
    seed: u64,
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
        Games { timeout, player: Mutex::default() }
    }

    /// The rows, and each legal move with the top left tile of those that it eats.
    pub fn position(&self, After { board, chosen }: After) -> Reply {
        let mut position = board.position()?;
        if let Some(chosen) = chosen {
            position = position.apply(chosen).map_err(illegal)?;
        }
        let moves =
            position.legal_moves().into_iter().map(|it| json!({ "move": it, "eats": position.first_eaten(it) }));
        Ok(json!({ "rows": position.board(), "moves": moves.collect_vec() }))
    }

    pub fn reply(&self, Turn { board, level, seed }: Turn, cancel: &Cancel) -> Reply {
        let position = board.position()?;
        Ok(json!({ "move": self.think(cancel, |player, job| player.reply(&position, level, seed, job))? }))
    }

    pub fn hint(&self, board: Board, cancel: &Cancel) -> Reply {
        let position = board.position()?;
        Ok(json!({ "moves": self.think(cancel, |player, job| player.winning_moves(&position, job))? }))
    }

    fn think<T>(&self, cancel: &Cancel, work: impl FnOnce(&mut Player, &Job) -> Result<T, Stop>) -> Result<T, Refusal> {
        let mut player = self.player.lock().unwrap_or_else(PoisonError::into_inner);
        let job = Job::new(Budget::new(self.timeout, cancel.clone()));
        let unsolved = |stop| Status::Unavailable.because(format_args!("this board cannot be solved: {stop}"));
        work(&mut player, &Job { memory: job.memory.min(MAX_BYTES), ..job }).map_err(unsolved)
    }
}
