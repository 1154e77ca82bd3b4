//! Takes a game; gives positions from which a person may start to play it, and suggests one.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::Serialize;

use super::claim::no_position;
use super::game::{Game, Role, Setup};
use super::logic::Prop;
use super::play::in_game;
use super::{Halt, Position};
use crate::budget::{Budget, Stop};
use crate::model::Model;
use crate::source::Diagnostic;

/// How many starts are offered.
const MAX_STARTS: usize = 400;
/// Among how many positions the smallest are picked.
const MAX_LISTED: usize = 2000;
/// The range of the starts in a game of one, two, three or more integers. It grows while it holds no start.
const FIRST_RADII: [i64; 4] = [21, 7, 5, 4];
const MAX_RADIUS: i64 = 1 << 32;
/// The suggestion is one of this many smallest starts, or of this many largest.
const CANDIDATES_AT_EACH_END: usize = 24;
/// Starts with more moves than this are equally rich.
const MAX_COUNTED_MOVES: usize = 200;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Openings {
    /// The smallest first; never empty.
    pub starts: Vec<Position>,
    /// The index of one that promises a real game.
    pub suggested: usize,
}

/// The smallest positions that meet `from` and lie within `radius` of zero.
pub fn starts(model: &Model, from: Option<&str>, radius: u32, budget: &Budget) -> Result<Vec<Position>, Diagnostic> {
    in_game(model, &Setup::default(), from, budget, |mut game| {
        let from = from.map(|name| game.predicate(name, Role::Property)).transpose()?;
        let keys = smallest(&mut game, from.map_or(Prop::TRUE, |from| from.prop), radius.into())?;
        Ok(keys.iter().map(|key| game.show(key)).collect())
    })
}

/// As [`starts`], in a range that suits the game. It is an error if there are none.
pub fn openings(model: &Model, setup: &Setup, from: Option<&str>, budget: &Budget) -> Result<Openings, Diagnostic> {
    in_game(model, setup, from, budget, |mut game| {
        let from = from.map(|name| game.predicate(name, Role::Property)).transpose()?;
        let property = from.map_or(Prop::TRUE, |from| from.prop);
        let mut radius = FIRST_RADII[game.numbers.len().clamp(1, FIRST_RADII.len()) - 1];
        loop {
            let keys = smallest(&mut game, property, radius)?;
            if let Some(suggested) = suggestion(&game, &keys) {
                return Ok(Openings { starts: keys.iter().map(|key| game.show(key)).collect(), suggested });
            }
            if game.numbers.is_empty() || radius > MAX_RADIUS {
                return Err(no_position(&mut game, from, radius));
            }
            radius *= 4;
        }
    })
}

fn smallest(game: &mut Game, property: Prop, radius: i64) -> Result<Vec<Vec<i64>>, Halt> {
    let listing = game.positions(property, radius, MAX_LISTED);
    game.budget.check()?;
    if listing.is_empty() && listing.gap.is_some() {
        return Err(Stop::Limit("the starts could not be worked out".to_owned()).into());
    }
    Ok(game.sorted(listing.rows()).into_iter().take(MAX_STARTS).collect())
}

/// A start with many moves, such as an empty board or a full row of pins. Of heaps it takes large ones that differ,
/// since equal heaps tend to be lost by symmetry.
fn suggestion(game: &Game, keys: &[Vec<i64>]) -> Option<usize> {
    let is_near_an_end = |&index: &usize| index.min(keys.len() - 1 - index) < CANDIDATES_AT_EACH_END;
    let promise = |&index: &usize| {
        let key = &keys[index];
        let moves = game.moves(game.legal, key, MAX_COUNTED_MOVES).rows().unique().count().min(MAX_COUNTED_MOVES);
        let different_integers = game.numbers.iter().map(|&place| key[place]).unique().count();
        (moves > 0, different_integers, moves, game.radius(key), Reverse(index))
    };
    (0..keys.len()).filter(is_near_an_end).max_by_key(promise)
}
