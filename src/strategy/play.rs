//! Single turns of a game, for a person who plays it: the legal moves, and what a strategy of the model makes of them.

use serde::Serialize;

use super::bounded::{self, Caps, Downfall, Starts};
use super::game::{Fields, Game, Predicate, Role, Setup, Worth};
use super::grid::Grid;
use super::logic::Prop;
use super::{Failure, Halt, Position, Reason, Start};
use crate::budget::Budget;
use crate::model::Model;
use crate::source::{Code, Diagnostic};

/// The most moves that a turn lists.
const MAX_MOVES: usize = 2000;

/// A game in which one side follows a strategy of the model.
#[derive(Clone, Debug)]
pub struct Duel {
    pub strategy: String,
    /// Whether a draw is good enough for the strategy.
    pub never_loses: bool,
    pub is_strategys_turn: bool,
    /// The positions before the present one, for as long as the strategy has been followed.
    pub before: Vec<Fields>,
    /// How hard to look for the moves after which the strategy fails, if at all.
    pub foresight: Option<Foresight>,
}

#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Foresight {
    Quick,
    /// Within the limits of a verdict, so that it finds each failure that a verdict names.
    Full,
}

/// What can be done at a position.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Moves"))]
pub struct Turn {
    #[serde(flatten)]
    pub position: Position,
    pub grid: Option<Grid>,
    /// The legal moves, the smallest first.
    pub moves: Vec<Reply>,
    /// Whether some legal moves may be missing.
    pub is_partial: bool,
    /// Whether there are legal moves, and it is certain that the strategy permits none.
    pub is_stuck: bool,
    /// If the game is over, what it is worth to the player to move.
    pub ending: Option<Worth>,
    /// Whether it is known of each move whether the strategy can be made to fail after it.
    pub is_foreseen: bool,
    /// If the strategy has just failed, what a verdict on this play would say of it.
    #[serde(skip)]
    pub advice: Option<Diagnostic>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Successor"))]
pub struct Reply {
    #[serde(flatten)]
    pub to: Position,
    /// Whether the strategy permits it; true if there is no strategy.
    pub permitted: bool,
    /// On a board, the row and the column of each cell by which a person would name the move.
    pub cells: Vec<[usize; 2]>,
    /// How the strategy fails after it, if it lies on a shortest play to a failure.
    pub refutes: Option<Reason>,
}

impl Duel {
    /// The result that the strategy claims.
    fn least(&self) -> Worth {
        if self.never_loses { Worth::Drawn } else { Worth::Winning }
    }
}

/// `asked` names the predicate that the work needs.
pub(super) fn in_game<T>(
    model: &Model,
    setup: &Setup,
    asked: Option<&str>,
    budget: &Budget,
    work: impl FnOnce(Game) -> Result<T, Halt>,
) -> Result<T, Diagnostic> {
    Game::set_up(model, setup, asked.as_slice(), budget).and_then(work).map_err(|halt| match halt {
        Halt::Refused(error) => *error,
        Halt::Stopped(stop) => Diagnostic::error(Code::Limit, stop.to_string()),
    })
}

pub fn turn(
    model: &Model,
    setup: &Setup,
    at: &Start,
    duel: Option<&Duel>,
    budget: &Budget,
) -> Result<Turn, Diagnostic> {
    let name = duel.map(|duel| duel.strategy.as_str());
    in_game(model, setup, name, budget, |mut game| {
        let strategy = name.map(|name| game.predicate(name, Role::Step)).transpose()?;
        let key = at.key(&mut game)?;
        let mut turn = list_moves(&mut game, strategy.map_or(Prop::TRUE, |strategy| strategy.prop), &key)?;
        if let Some((duel, strategy)) = duel.zip(strategy) {
            match fault(&turn, duel) {
                Some(reason) => turn.advice = review(&mut game, strategy, duel, &turn.position, reason)?,
                None => foresee(&mut game, strategy, duel, &mut turn)?,
            }
        }
        Ok(turn)
    })
}

fn list_moves(game: &mut Game, rule: Prop, key: &[i64]) -> Result<Turn, Halt> {
    let mut listing = game.moves(game.legal, key, MAX_MOVES);
    let is_partial = listing.gap.is_some();
    let mut may_lack_permitted = false;
    if is_partial {
        let permitted = game.terms.all([game.legal, rule]);
        let more = game.moves(permitted, key, MAX_MOVES);
        may_lack_permitted = more.gap.is_some();
        listing.append(more);
    }
    let grid = game.grid(key);
    let mut moves = Vec::new();
    for to in game.sorted(listing.rows()) {
        let cells = grid.as_ref().and_then(|before| Some(before.cells_moved(&game.grid(&to)?))).unwrap_or_default();
        moves.push(Reply { to: game.show(&to), permitted: game.allows(rule, key, &to)?, cells, refutes: None });
    }
    game.budget.check()?;
    let is_stuck = !moves.is_empty() && !may_lack_permitted && moves.iter().all(|reply| !reply.permitted);
    let ending = if moves.is_empty() && !is_partial { Some(game.worth_at_end(key)?) } else { None };
    Ok(Turn { position: game.show(key), grid, moves, is_partial, is_stuck, ending, is_foreseen: false, advice: None })
}

/// How the strategy fails at this very turn, if it does.
fn fault(turn: &Turn, duel: &Duel) -> Option<Reason> {
    if duel.is_strategys_turn && turn.is_stuck {
        return Some(Reason::Stuck);
    }
    let ending = turn.ending?;
    let result = if duel.is_strategys_turn { ending } else { ending.reversed() };
    match result {
        _ if result >= duel.least() => None,
        Worth::Drawn => Some(Reason::Draws),
        _ => Some(Reason::Loses),
    }
}

/// The advice on the play that has led to a failure at `last`.
fn review(
    game: &mut Game,
    strategy: Predicate,
    duel: &Duel,
    last: &Position,
    reason: Reason,
) -> Result<Option<Diagnostic>, Halt> {
    let mut play = Vec::new();
    for fields in &duel.before {
        let key = game.locate(fields)?;
        play.push(game.show(&key));
    }
    play.push(last.clone());
    // A failing play begins with a turn of the strategy.
    if duel.before.len().is_multiple_of(2) != duel.is_strategys_turn {
        play.remove(0);
    }
    if play.is_empty() {
        return Ok(None);
    }
    Ok(bounded::advise(game, strategy, duel.least(), &Failure::new(reason, play, ""), &[]))
}

/// Marks the moves that lead to a failure soonest: the strategy's own worst move, or the opponent's best replies.
fn foresee(game: &mut Game, strategy: Predicate, duel: &Duel, turn: &mut Turn) -> Result<(), Halt> {
    let caps = match duel.foresight {
        None => return Ok(()),
        Some(Foresight::Quick) => Caps::SIDE,
        Some(Foresight::Full) => Caps::FULL,
    };
    let keys: Vec<Vec<i64>> = match duel.is_strategys_turn {
        // With a single move there is nothing to choose.
        true if turn.moves.iter().filter(|reply| reply.permitted).count() < 2 => return Ok(()),
        true => vec![turn.position.key.clone()],
        false if turn.moves.is_empty() => return Ok(()),
        false => turn.moves.iter().map(|reply| reply.to.key.clone()).collect(),
    };
    let starts = Starts { keys, shortfall: None, leads: Vec::new() };
    let foreseen = bounded::foresee(game, strategy, duel.least(), &starts, caps)?;
    turn.is_foreseen = foreseen.is_complete && !turn.is_partial;
    if duel.is_strategys_turn {
        if let Some(Downfall { reason, next: Some(next), .. }) = &foreseen.downfalls[0]
            && let Some(worst) = turn.moves.iter_mut().find(|reply| reply.to.key == *next)
        {
            worst.refutes = Some(*reason);
        }
        return Ok(());
    }
    // A slower way to the failure could go round in a cycle, so only the quickest are marked.
    let quickest = foreseen.downfalls.iter().flatten().map(|downfall| downfall.length).min();
    for (reply, downfall) in turn.moves.iter_mut().zip(foreseen.downfalls) {
        reply.refutes = downfall.filter(|it| Some(it.length) == quickest).map(|it| it.reason);
    }
    Ok(())
}
