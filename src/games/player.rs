//! The computer's play: the winning moves of a position, and a reply at each of four levels.
//!
//! A level differs from the next in what it knows. Very hard knows every position, and so is perfect.

use rustc_hash::FxHashSet;

use super::census::TileCensus;
use super::position::{Game, Move, Position};
use super::resources::Resources;
use super::staircase::Staircase;
use super::table::{Table, winning_moves_by_rule};
use crate::budget::Stop;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// Moves at random unless it can leave a tiny losing position.
    Easy,
    /// Knows small positions and the families of Chomp, and avoids moves that it could punish itself.
    Medium,
    /// Plays like medium, knowing larger positions.
    Hard,
    /// Wins whenever that is possible, and otherwise takes as little as it can.
    VeryHard,
}

impl Level {
    /// In a game that a file defines, where every position is solved, how often the level makes a best move on purpose.
    pub fn share_of_best_moves(self) -> f64 {
        match self {
            Level::Easy => 0.25,
            Level::Medium => 0.6,
            Level::Hard => 0.9,
            Level::VeryHard => 1.0,
        }
    }

    /// The level knows the outcome of every position with at most this many tiles.
    fn horizon(self) -> usize {
        match self {
            Level::Easy => 3,
            Level::Medium => 9,
            Level::Hard => 24,
            Level::VeryHard => usize::MAX,
        }
    }
}

/// Answers questions about any position. It keeps what it has worked out, so one player should serve a
/// whole game: only the first question about a large Chomp board takes time. No answer depends on that.
#[derive(Default)]
pub struct Player {
    table: Option<Table>,
    /// The losing Chomp positions within the horizon of the hard level.
    small: FxHashSet<Staircase>,
}

impl Player {
    /// Every winning move, in rising order.
    pub fn winning_moves(&mut self, position: &Position, resources: &Resources) -> Result<Vec<Move>, Stop> {
        let board = position.board();
        if let Game::Bar(bar) = position.game() {
            let left = bar.winning_moves(position.sides());
            return Ok(left.into_iter().map(|sides| sides.map(|side| side as usize)).collect());
        }
        if let Some(moves) = winning_moves_by_rule(board) {
            return Ok(moves);
        }
        let table = match self.table.take().filter(|table| table.covers(board)) {
            Some(table) => table,
            None => Table::sieve(board, resources)?,
        };
        Ok(self.table.insert(table).winning_moves(board))
    }

    /// A level's move, or none if the game is over. It depends only on the position, the level and the seed.
    pub fn reply(
        &mut self,
        position: &Position,
        level: Level,
        seed: u64,
        resources: &Resources,
    ) -> Result<Option<Move>, Stop> {
        let mix = |seed: u64, &row: &usize| fastrand::Rng::with_seed(seed ^ row as u64).u64(..);
        let mut random = fastrand::Rng::with_seed(position.board().rows().iter().fold(seed, mix));
        let mut moves = position.legal_moves();
        // Drawn as `u64`, so that the order is the same on every platform.
        moves.sort_by_cached_key(|_| random.u64(..));
        if level == Level::VeryHard {
            let winning = self.winning_moves(position, resources)?;
            let smallest = moves.iter().max_by_key(|&&bite| position.after(bite).board().tiles());
            return Ok(moves.iter().find(|bite| winning.contains(bite)).or(smallest).copied());
        }
        if position.game() == Game::Chomp && self.small.is_empty() {
            self.small.extend(TileCensus::take(Level::Hard.horizon(), true, resources)?.list.into_iter().flatten());
        }
        let wins = |from: &Position, bite: Move| self.knows_to_lose(&from.after(bite), level);
        let is_safe = |bite: &&Move| {
            let next = position.after(**bite);
            level > Level::Easy && !next.legal_moves().into_iter().any(|answer| wins(&next, answer))
        };
        let winning = moves.iter().find(|&&bite| wins(position, bite));
        Ok(winning.or_else(|| moves.iter().find(is_safe)).or(moves.first()).copied())
    }

    fn knows_to_lose(&self, position: &Position, level: Level) -> bool {
        let board = position.board();
        let in_sight = board.tiles() <= level.horizon();
        match position.game() {
            Game::Chomp => in_sight && self.small.contains(board) || level > Level::Easy && board.is_in_losing_family(),
            Game::Bar(bar) => in_sight && bar.grundy(position.sides()) == 0,
        }
    }
}
