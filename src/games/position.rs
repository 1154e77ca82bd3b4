//! A position of one of the three games that are played on a flat board, with its rules.
//!
//! In all three, the player who is left with the last tile has lost.

use std::fmt;

use super::bar::Bar;
use super::staircase::{Staircase, Tile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Game {
    Chomp,
    Bar(Bar),
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Game::Chomp => "chomp",
            Game::Bar(Bar::Halving) => "halving",
            Game::Bar(Bar::Break) => "break",
        })
    }
}

/// In Chomp, the row and column of the tile that is bitten, from 1. On a bar, the rows and columns left.
pub type Move = [usize; 2];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    game: Game,
    board: Staircase,
}

impl Position {
    /// The longest side of a board that is played on.
    pub const LONGEST_SIDE: usize = 99;

    pub fn new(game: Game, board: Staircase) -> Result<Position, String> {
        if board.height().max(board.width()) > Position::LONGEST_SIDE {
            return Err(format!("a board to play on has sides of at most {}", Position::LONGEST_SIDE));
        }
        if game != Game::Chomp && !board.is_rectangle() {
            return Err(format!("{game} is played on a rectangle, such as 4x6"));
        }
        Ok(Position { game, board })
    }

    pub fn game(&self) -> Game {
        self.game
    }

    pub fn board(&self) -> &Staircase {
        &self.board
    }

    /// Whether only the last tile is left, so that the player to move has lost.
    pub fn is_over(&self) -> bool {
        self.board.tiles() == 1
    }

    /// Every legal move, in rising order. Each leaves a different position.
    pub fn legal_moves(&self) -> Vec<Move> {
        let (rows, columns) = (self.board.height(), self.board.width());
        match self.game {
            Game::Chomp => self.board.bites().collect(),
            Game::Bar(bar) => {
                let shorter = |side: usize| bar.shorter(side as u64).map(|side| side as usize);
                shorter(rows)
                    .map(|rows| [rows, columns])
                    .chain(shorter(columns).map(|columns| [rows, columns]))
                    .collect()
            }
        }
    }

    /// The top left tile of those that a legal move eats. It eats all tiles below and to the right of it.
    pub fn first_eaten(&self, [rows, columns]: Move) -> Tile {
        match self.game {
            Game::Chomp => [rows, columns],
            Game::Bar(_) if rows < self.board.height() => [rows + 1, 1],
            Game::Bar(_) => [1, columns + 1],
        }
    }

    /// The position after a move, or a sentence that says why it is illegal.
    pub fn apply(&self, chosen: Move) -> Result<Position, String> {
        if self.legal_moves().contains(&chosen) { Ok(self.after(chosen)) } else { Err(self.objection(chosen)) }
    }

    /// The position after a move that is known to be legal.
    pub(super) fn after(&self, legal: Move) -> Position {
        Position { game: self.game, board: self.board.bite(self.first_eaten(legal)) }
    }

    pub(super) fn sides(&self) -> [u64; 2] {
        [self.board.height() as u64, self.board.width() as u64]
    }

    fn objection(&self, [rows, columns]: Move) -> String {
        let (board, height, width) = (&self.board, self.board.height(), self.board.width());
        match self.game {
            Game::Chomp if [rows, columns] == [1, 1] => "1,1 is the poison; bite any other tile".to_owned(),
            Game::Chomp => format!("there is no tile in row {rows}, column {columns}"),
            _ if rows == 0 || columns == 0 => "a move must leave at least one row and one column".to_owned(),
            _ if rows > height || columns > width => format!("{rows}x{columns} does not fit in the {board} bar"),
            _ if (rows == height) == (columns == width) => format!("a move shortens exactly one side of {board}"),
            _ => format!("leaving {rows}x{columns} of {board} would eat the larger piece"),
        }
    }
}
