//! The outcome of every Chomp position within one board, sieved once and then looked up.
//!
//! Mirror symmetry is used twice. A tall board is sieved lying down, which is faster. And a board that is
//! its own mirror image is sieved without its last row, which halves the work on a square: a position
//! that reaches the last row but not the last column is looked up by its mirror image, and one that
//! reaches both is a losing hook or wins by biting 2,2.

use super::resources::Resources;
use super::sieve::{BLOCK_TAILS, Blocks, Choice};
use super::staircase::{Staircase, Tile};
use crate::budget::Stop;

pub struct Table {
    /// The board, no higher than wide.
    board: Staircase,
    /// Whether its last row was left out.
    folded: bool,
    blocks: Blocks,
}

impl Table {
    pub fn sieve(board: &Staircase, resources: &Resources) -> Result<Table, Stop> {
        let mirror = board.mirror();
        let folded = board.height() > 1 && mirror == *board;
        let board = if board.height() > board.width() { mirror } else { board.clone() };
        let shape = &board.rows()[..board.height() - usize::from(folded)];
        let blocks = Blocks::sieve(shape, BLOCK_TAILS, Choice::best(resources.vectors), resources)?;
        Ok(Table { board, folded, blocks })
    }

    /// Whether the position or its mirror image lies within the board.
    pub fn covers(&self, position: &Staircase) -> bool {
        self.board.contains(position) || self.board.contains(&position.mirror())
    }

    /// Whether a position that the table covers is losing.
    pub fn is_losing(&self, position: &Staircase) -> bool {
        let reaches_fold = self.folded && position.height() == self.board.height();
        if position.height() == position.width() && reaches_fold {
            position.is_hook()
        } else if reaches_fold || !self.board.contains(position) {
            self.blocks.is_losing(position.mirror().rows())
        } else {
            self.blocks.is_losing(position.rows())
        }
    }

    pub fn winning_moves(&self, position: &Staircase) -> Vec<Tile> {
        position.bites().filter(|&tile| self.is_losing(&position.bite(tile))).collect()
    }

    /// For a rectangle lying down: `[h][w]` is the number of losing positions exactly `h` high and `w` wide.
    pub fn count_by_sides(&self) -> Vec<Vec<u64>> {
        let width = self.board.width();
        let mut counts = self.blocks.count_by_sides(width);
        if self.folded {
            counts.push(counts.iter().map(|by_width| by_width[width]).chain([1]).collect());
        }
        counts
    }

    /// For a rectangle lying down: its losing positions, in no fixed order.
    pub fn losing_positions(&self) -> Vec<Staircase> {
        let side = self.board.width();
        let mut losing = Vec::new();
        self.blocks.for_each_losing(|rows| {
            let position = Staircase::from_rows(rows.to_vec());
            if self.folded && position.width() == side {
                losing.push(position.mirror());
            }
            losing.push(position);
        });
        losing.extend(self.folded.then(|| self.board.bite([2, 2])));
        losing
    }
}

/// The winning moves of a hook or of a board with at most two rows or columns, which need no table.
pub fn winning_moves_by_rule(board: &Staircase) -> Option<Vec<Tile>> {
    let (height, width) = (board.height(), board.width());
    let second_row = board.rows().get(1).copied().unwrap_or(0);
    let moves = if board.is_hook() {
        [(width > height).then_some([1, height + 1]), (height > width).then_some([width + 1, 1])]
    } else if height == 2 {
        [(width > second_row + 1).then_some([1, second_row + 2]), (width == second_row).then_some([2, width])]
    } else if width == 2 {
        return Some(winning_moves_by_rule(&board.mirror())?.into_iter().map(|[row, column]| [column, row]).collect());
    } else {
        return None;
    };
    Some(moves.into_iter().flatten().collect())
}
