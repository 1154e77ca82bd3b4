//! Solves one position of any of the games, by the cheapest exact method that applies.

use itertools::Itertools;

use super::bar::Bar;
use super::divisors::Divisors;
use super::lattice::{Evaluation, evaluate_box, evaluate_staircase};
use super::notation::Board;
use super::resources::Resources;
use super::staircase::Staircase;
use super::table::{Table, winning_moves_by_rule};
use crate::budget::Stop;

/// The truth about a position, for the player who is to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution<M> {
    /// Every winning move, in rising order. The position is losing exactly when there is none.
    pub winning_moves: Vec<M>,
    /// The Grundy value, if it was asked for. Taking the poison does not count as a move.
    pub grundy: Option<u64>,
}

impl<M: Ord> Solution<M> {
    fn map<N: Ord>(self, convert: impl FnMut(M) -> N) -> Solution<N> {
        Solution { winning_moves: self.winning_moves.into_iter().map(convert).sorted().collect(), grundy: self.grundy }
    }
}

/// A move is the coordinates of the tile that is bitten, from 1.
pub fn solve_chomp(board: &Board, grundy: bool, resources: &Resources) -> Result<Solution<Vec<usize>>, Stop> {
    match board {
        Board::Flat(board) => solve_staircase(board, grundy, resources),
        Board::Solid(sides) => solve_box(sides, grundy, resources),
    }
}

/// A move is the divisor that is picked.
pub fn solve_divisors(divisors: &Divisors, grundy: bool, resources: &Resources) -> Result<Solution<u64>, Stop> {
    Ok(solve_box(&divisors.sides(), grundy, resources)?.map(|cell| divisors.at(&cell)))
}

/// A move is the bar that is left.
pub fn solve_bar(game: Bar, sides: [u64; 2], grundy: bool) -> Solution<[u64; 2]> {
    Solution { winning_moves: game.winning_moves(sides), grundy: grundy.then(|| game.grundy(sides)) }
}

fn solve_staircase(board: &Staircase, grundy: bool, resources: &Resources) -> Result<Solution<Vec<usize>>, Stop> {
    if grundy {
        let Evaluation { value, winning_moves } = evaluate_staircase(board, resources)?;
        return Ok(Solution { winning_moves, grundy: Some(value) });
    }
    let winning_moves = match winning_moves_by_rule(board) {
        Some(moves) => moves,
        None => Table::sieve(board, resources)?.winning_moves(board),
    };
    Ok(Solution { winning_moves, grundy: None }.map(Vec::from))
}

/// Sides of 1 change nothing, so the box is solved without them.
fn solve_box(sides: &[usize], grundy: bool, resources: &Resources) -> Result<Solution<Vec<usize>>, Stop> {
    let long = sides.iter().copied().filter(|&side| side > 1).collect_vec();
    let solution = if long.len() <= 2 {
        let side = |axis| long.get(axis).copied().unwrap_or(1);
        solve_staircase(&Staircase::rectangle(side(0), side(1)), grundy, resources)?
    } else {
        let Evaluation { value, winning_moves } = evaluate_box(&long, grundy, resources)?;
        Solution { winning_moves, grundy: grundy.then_some(value) }
    };
    Ok(solution.map(|cell| {
        let mut steps = cell.into_iter();
        sides.iter().map(|&side| if side > 1 { steps.next().unwrap_or(1) } else { 1 }).collect()
    }))
}
