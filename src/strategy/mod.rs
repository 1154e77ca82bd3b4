//! Takes a game written in Alloy and a claim about it; gives a proof, a refuting play, or `unknown`. It also solves a
//! position, or all small ones.
//!
//! `game` turns the model into formulas of `logic` over mathematical integers. `bounded` decides a claim by
//! following every play from small starts, and `proof` by induction. A limit never turns into a pass.

mod bounded;
mod claim;
mod game;
mod grid;
mod logic;
mod openings;
mod outcome;
mod play;
mod proof;
mod solution;
mod synthesis;
mod table;
#[cfg(test)]
mod tests;
pub mod trace;

pub use claim::{Claim, DEFAULT_BITS, Induction, MAX_BITS, Method};
pub use game::{EndRule, Fields, Position, Roles, Setup, SignatureScope, Worth, resembles_game, roles, value_text};
pub use grid::Grid;
pub use openings::{Openings, openings, starts};
pub use outcome::{Census, Failure, Obligation, Outcome, Player, Reason, Rules, Standing, Verdict, Verification};
pub use play::{Duel, Foresight, Turn, turn};
pub use solution::{RatedMove, Solution, Start, solve};
pub use synthesis::{Found, Synthesis, Words, synthesize};
pub use table::{Axis, Extent, Listed, Map, Period, Slice, Table, Value, slice, tabulate};

use crate::audit;
use crate::budget::{Budget, Stop};
use crate::model::{Expr, ExprKind, Model, Order};
use crate::source::{Code, Diagnostic};
use claim::{Goal, Part};
use game::Game;

/// How many positions of a refuting play are laid out as boards.
const MAX_GRIDS: usize = 60;

/// Why work on a game ended early.
#[derive(Clone, Debug)]
enum Halt {
    /// The model or the claim is at fault.
    Refused(Box<Diagnostic>),
    Stopped(Stop),
}

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Halt {
        Halt::Refused(Box::new(error))
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stopped(stop)
    }
}

/// What came of some work on a game.
#[derive(Clone, Debug)]
pub struct Study<T> {
    pub result: Result<T, Stop>,
    /// `None` if the work was stopped before the game had been read.
    pub rules: Option<Rules>,
    /// Signs that the game is not the one that was meant.
    pub warnings: Vec<Diagnostic>,
}

/// Reads the game, looks it over, and does the work. `asked` names the predicates and functions that the work needs.
fn study<'a, T>(
    model: &'a Model,
    setup: &Setup,
    asked: &[&str],
    budget: &'a Budget,
    work: impl FnOnce(&mut Game<'a>) -> Result<T, Halt>,
) -> Result<Study<T>, Diagnostic> {
    let mut rules = None;
    let mut warnings = Vec::new();
    let result = Game::set_up(model, setup, asked, budget).and_then(|mut game| {
        let ending = game.ending.rule.clone();
        let used = asked.iter().copied().chain(["valid", "move"]).chain(ending.names());
        warnings =
            [set_operators(model, &used.collect::<Vec<_>>()), open_orders(model), game.missing_frames()].concat();
        rules = Some(Rules { ending, scopes: game.scopes() });
        work(&mut game)
    });
    let result = match result {
        Ok(found) => Ok(found),
        Err(Halt::Stopped(stop)) => Err(stop),
        Err(Halt::Refused(error)) => return Err(*error),
    };
    Ok(Study { result, rules, warnings })
}

/// Only reads the game, for the errors and warnings that any answer about it would have. Gives its number of integers.
pub fn look_over(model: &Model, setup: &Setup, budget: &Budget) -> Result<Study<usize>, Diagnostic> {
    study(model, setup, &[], budget, |game| Ok(game.numbers.len()))
}

/// Decides each part of a claim. An error means that the model is no game, or that the claim does not fit it.
pub fn verify(model: &Model, claim: &Claim, method: &Method, budget: &Budget) -> Result<Verification, Diagnostic> {
    let parts = claim.parts(method)?;
    let Study { result, rules, warnings } =
        study(model, &claim.setup, &claim.names(method), budget, |game| decide_all(game, &parts, method))?;
    let mut outcomes = result.unwrap_or_else(|stop| vec![Outcome::unknown(stop); parts.len()]);
    for (outcome, part) in outcomes.iter_mut().zip(&parts) {
        outcome.claim = part.to_string();
    }
    Ok(Verification { outcomes, rules, warnings })
}

/// A limit that one part meets leaves the others their chance.
fn decide_all(game: &mut Game, parts: &[Part], method: &Method) -> Result<Vec<Outcome>, Halt> {
    let goals: Vec<Goal> = parts.iter().map(|part| part.resolve(game)).collect::<Result<_, _>>()?;
    let mut outcomes = Vec::new();
    for goal in goals {
        let mut outcome = match decide(game, goal, method) {
            Err(Halt::Stopped(stop)) => Outcome::unknown(stop),
            decided => decided?,
        };
        if let Some(failure) = &mut outcome.failure {
            failure.grids = failure.play.iter().take(MAX_GRIDS).map_while(|it| game.grid(&it.key)).collect();
        }
        outcomes.push(outcome);
    }
    Ok(outcomes)
}

fn decide<'a>(game: &mut Game<'a>, goal: Goal<'a>, method: &Method) -> Result<Outcome, Halt> {
    match method {
        Method::EveryStart if game.has_bounds(goal.start()) => bounded::decide(game, goal, None),
        Method::EveryStart => {
            let error = Diagnostic::error(Code::BadClaim, "the integers of the starts have no bounds");
            Err(error.hint("try the starts within N of zero with `--up-to N`, or all of them with `--prove`").into())
        }
        Method::UpTo(radius) => bounded::decide(game, goal, Some(i64::from(*radius))),
        Method::Prove(induction) => proof::prove(game, goal, induction),
    }
}

/// A game that has `p.n - 1` for `minus[p.n, 1]` is a different game, and the verdict would not show it.
fn set_operators(model: &Model, names: &[&str]) -> Vec<Diagnostic> {
    let used = model.func_ids().filter(|&id| names.contains(&model[id].name.as_str()));
    let calls: Vec<Expr> = used.map(|id| Expr::formula(ExprKind::Call(id, Vec::new()), model[id].span)).collect();
    audit::set_operators(model, &calls)
}

/// `util/ordering` does not follow the order in which `one` signatures are written, though a reader may think so.
fn open_orders(model: &Model) -> Vec<Diagnostic> {
    let warning = |order: Order| {
        let sig = &model[order.sig];
        let place = sig.made_exact.filter(|_| !sig.is_enum && sig.children.len() > 1)?;
        let message = format!("the order of `{}` is open, so a claim covers each one that the facts allow", sig.name);
        let hint = format!("`enum {} {{ … }}` has the written order, and is far quicker to verify", sig.name);
        Some(Diagnostic::warning(Code::OpenOrder, message).at(place).hint(hint))
    };
    model.orders().into_iter().filter_map(warning).collect()
}
