//! Single turns of a game, for a person who plays against a strategy.

use serde::Serialize;

use super::game::{Game, Role, Setup};
use super::logic::Prop;
use super::{Halt, Position};
use crate::budget::Budget;
use crate::model::Model;
use crate::source::{Code, Diagnostic, Span};

/// The most moves that a turn lists.
const MAX_MOVES: usize = 2000;

/// What can be done at a position.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Moves"))]
pub struct Turn {
    #[serde(flatten)]
    pub position: Position,
    /// The legal moves, the smallest first.
    pub moves: Vec<Reply>,
    /// Whether some legal moves may be missing.
    pub is_partial: bool,
    /// Where the strategy permits no legal move, the part of it that rules out the first.
    #[serde(skip)]
    pub ruled_out_by: Option<Span>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Successor"))]
pub struct Reply {
    #[serde(flatten)]
    pub to: Position,
    /// Whether the strategy permits it; true if there is no strategy.
    pub permitted: bool,
}

fn in_game<T>(
    model: &Model,
    asked: Option<&str>,
    budget: &Budget,
    work: impl FnOnce(Game) -> Result<T, Halt>,
) -> Result<T, Diagnostic> {
    Game::set_up(model, &Setup::default(), asked.as_slice(), budget).and_then(work).map_err(|halt| match halt {
        Halt::Refused(error) => *error,
        Halt::Stopped(stop) => Diagnostic::error(Code::Limit, stop.to_string()),
    })
}

/// The smallest positions that meet `from` and lie within `radius` of zero; at most `most` of them.
pub fn starts(
    model: &Model,
    from: Option<&str>,
    radius: u32,
    most: usize,
    budget: &Budget,
) -> Result<Vec<Position>, Diagnostic> {
    in_game(model, from, budget, |mut game| {
        let from = from.map(|name| game.predicate(name, Role::Property)).transpose()?;
        let listing = game.positions(from.map_or(Prop::TRUE, |from| from.prop), radius.into(), most.max(MAX_MOVES));
        budget.check()?;
        Ok(game.sorted(listing.rows()).iter().take(most).map(|key| game.show(key)).collect())
    })
}

/// The legal moves at the position with this [`Position::key`], and which of them the strategy permits.
pub fn turn(model: &Model, strategy: Option<&str>, key: &[i64], budget: &Budget) -> Result<Turn, Diagnostic> {
    in_game(model, strategy, budget, |mut game| {
        let strategy = strategy.map(|name| game.predicate(name, Role::Step)).transpose()?;
        let key = game.checked(key)?;
        let rule = strategy.map_or(Prop::TRUE, |strategy| strategy.prop);
        let mut listing = game.moves(game.legal, key, MAX_MOVES);
        if listing.gap.is_some() {
            let permitted = game.terms.all([game.legal, rule]);
            listing.append(game.moves(permitted, key, MAX_MOVES));
        }
        let reply = |to: &Vec<i64>| Ok(Reply { to: game.show(to), permitted: game.allows(rule, key, to)? });
        let moves: Vec<Reply> = game.sorted(listing.rows()).iter().map(reply).collect::<Result<_, Halt>>()?;
        budget.check()?;
        let stuck = strategy.zip(moves.first()).filter(|_| moves.iter().all(|reply| !reply.permitted));
        let ruled_out_by = stuck.map(|(strategy, first)| game.blame(strategy.id, key, &first.to.key)).transpose()?;
        Ok(Turn { position: game.show(key), moves, is_partial: listing.gap.is_some(), ruled_out_by })
    })
}
