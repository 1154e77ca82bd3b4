//! Decides a claim for given starts, by listing the positions that play can reach from them.
//!
//! The listing may be cut short. A start is then called good or bad only if the missing part cannot matter.

mod advice;
mod caps;
mod classify;
mod compiled;
mod explore;
mod follow;
mod graph;
mod layout;
mod loops;
mod pace;
mod solve;
mod starts;
mod values;

pub use advice::advise;
pub use caps::Caps;
pub use follow::{Downfall, foresee};
pub use graph::Node;
pub use solve::{Solved, solve};
pub use starts::Starts;

use super::claim::Goal;
use super::game::{Game, Predicate, Worth};
use super::logic::Interval;
use super::{Census, Failure, Halt, Outcome, Reason, Verdict};
use crate::source::{Code, Diagnostic};

/// How many failing starts a census names.
const MAX_NAMED_STARTS: usize = 8;

/// What is known of the claim at one start.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Finding {
    Good,
    Bad(Reason),
    Undecided,
}

/// The findings for some starts, in their order.
struct Findings {
    each: Vec<Finding>,
    /// For the first bad start.
    failure: Option<Failure>,
    /// Why some are undecided.
    shortfall: Option<String>,
}

/// For the starts whose integers lie within `range` of zero, or else for all.
pub fn decide(game: &mut Game, goal: Goal, range: Option<i64>) -> Result<Outcome, Halt> {
    let radius = range.unwrap_or(Interval::ALL.high);
    let starts = Starts::within(game, goal.start(), radius, Caps::FULL)?;
    if starts.keys.is_empty() && starts.shortfall.is_none() {
        return Err(goal.lacks_starts(game, radius));
    }
    let mut outcome = examine(game, goal, &starts, Caps::FULL)?;
    if let (Goal::Losing { losing, helper: Some(helper) }, Verdict::Holds) = (goal, outcome.verdict) {
        let of_helper = second_opinion(game, losing, helper, radius, Caps::FULL);
        outcome.notes.push(helper_note(game, helper, of_helper.as_ref().ok()));
    }
    Ok(Outcome { range: range.filter(|_| !game.numbers.is_empty()), ..outcome })
}

/// Whether the strategy that came with a classification wins from the positions that it does not call losing.
pub fn second_opinion(
    game: &mut Game,
    losing: Predicate,
    strategy: Predicate,
    radius: i64,
    caps: Caps,
) -> Result<Outcome, Halt> {
    let starts = Starts::within(game, !losing.prop, radius, caps)?;
    examine(game, Goal::Strategy { strategy, from: None }, &starts, caps)
}

/// Says how such a strategy fared, which the verdict does not.
pub fn helper_note(game: &Game, helper: Predicate, outcome: Option<&Outcome>) -> Diagnostic {
    let name = helper.name;
    let doubt = match outcome {
        Some(Outcome { verdict: Verdict::Holds | Verdict::Proved, .. }) => {
            return Diagnostic::note(
                Code::StrategyWins,
                format!("`{name}` wins from the positions that are not losing"),
            );
        }
        Some(Outcome { failure: Some(failure), .. }) => format!("does not win from {}", failure.play[0].text),
        _ => "was not shown to win".to_owned(),
    };
    Diagnostic::warning(Code::StrategyUnverified, format!("the verdict is not about `{name}`, which {doubt}"))
        .at(game.model[helper.id].span)
        .hint("give `--from` to make the strategy a claim of its own")
}

/// `holds`, `fails` or `unknown`, for these starts.
pub fn examine(game: &mut Game, goal: Goal, starts: &Starts, caps: Caps) -> Result<Outcome, Halt> {
    let Findings { each, failure, shortfall } = match goal {
        Goal::Strategy { strategy, .. } => follow::follow(game, strategy, Worth::Winning, starts, caps)?,
        Goal::NeverLoses { strategy, .. } => follow::follow(game, strategy, Worth::Drawn, starts, caps)?,
        Goal::Losing { losing, .. } => classify::losing(game, losing, starts, caps)?,
        Goal::Worth(predicate, worth) => classify::all_worth(game, predicate, worth, starts, caps)?,
    };
    let failing = starts.keys.iter().zip(&each).filter_map(|(key, finding)| match finding {
        Finding::Bad(reason) => Some((key, *reason)),
        _ => None,
    });
    let census = Census {
        starts: each.len(),
        is_partial: starts.shortfall.is_some(),
        failing: failing.clone().count(),
        undecided: each.iter().filter(|&&finding| finding == Finding::Undecided).count(),
        first_failing: failing.take(MAX_NAMED_STARTS).map(|(key, reason)| (game.show(key), reason)).collect(),
    };
    // One failure refutes the claim, but it holds only if every start is listed and good.
    let outcome = match (failure, &starts.shortfall) {
        (Some(failure), _) => Outcome::fails(failure),
        (None, None) if each.iter().all(|&finding| finding == Finding::Good) => Outcome::new(Verdict::Holds),
        (None, more) => {
            game.budget.check()?;
            Outcome::unknown(more.clone().or(shortfall).unwrap_or_else(|| "some starts are undecided".into()))
        }
    };
    Ok(Outcome { census: Some(census), ..outcome })
}
