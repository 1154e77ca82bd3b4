//! Takes a game written in Alloy and a claim about it; gives a proof, a refuting play, or `unknown`.
//!
//! `game` turns the model into formulas of `logic` over mathematical integers. `bounded` decides a claim by
//! following every play from small starts, and `proof` by induction. A limit never turns into a pass.

mod bounded;
mod claim;
mod game;
mod logic;
mod outcome;
mod play;
mod proof;
#[cfg(test)]
mod tests;

pub use claim::{Claim, DEFAULT_BITS, Induction, MAX_BITS, Method};
pub use game::{Position, Roles, roles};
pub use outcome::{Census, Failure, Obligation, Outcome, Player, Reason, Standing, Verdict, Verification};
pub use play::{Turn, starts, turn};

use crate::audit;
use crate::budget::{Budget, Stop};
use crate::model::{Expr, ExprKind, Model, Order};
use crate::source::{Code, Diagnostic};
use claim::Goal;
use game::Game;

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

/// Decides each part of a claim. An error means that the model is no game, or that the claim does not fit it.
pub fn verify(model: &Model, claim: &Claim, method: &Method, budget: &Budget) -> Result<Verification, Diagnostic> {
    let parts = claim.parts(method)?;
    let attempt = || -> Result<Vec<Outcome>, Halt> {
        let mut game = Game::new(model, budget)?;
        let goals: Vec<Goal> = parts.iter().map(|part| part.resolve(&mut game)).collect::<Result<_, _>>()?;
        let outcomes = parts.iter().zip(goals).map(|(part, goal)| match decide(&mut game, goal, method) {
            Err(Halt::Stopped(stop)) => Ok(Outcome { claim: part.to_string(), ..Outcome::unknown(stop) }),
            decided => Ok(Outcome { claim: part.to_string(), ..decided? }),
        });
        outcomes.collect()
    };
    let outcomes = match attempt() {
        Ok(outcomes) => outcomes,
        Err(Halt::Refused(error)) => return Err(*error),
        Err(Halt::Stopped(stop)) => {
            parts.iter().map(|part| Outcome { claim: part.to_string(), ..Outcome::unknown(&stop) }).collect()
        }
    };
    Ok(Verification { outcomes, warnings: [set_operators(model, claim), open_orders(model)].concat() })
}

/// A game that has `p.n - 1` for `minus[p.n, 1]` is a different game, and the verdict would not show it.
fn set_operators(model: &Model, claim: &Claim) -> Vec<Diagnostic> {
    let named = [&claim.strategy, &claim.from, &claim.losing, &claim.winning];
    let names: Vec<&str> = named.into_iter().flatten().map(String::as_str).chain(["valid", "move"]).collect();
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

fn decide<'a>(game: &mut Game<'a>, goal: Goal<'a>, method: &Method) -> Result<Outcome, Halt> {
    match method {
        Method::UpTo(radius) => bounded::decide(game, goal, i64::from(*radius)),
        Method::Prove(induction) => proof::prove(game, goal, induction),
    }
}
