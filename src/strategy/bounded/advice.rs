//! Finds where a failing play went wrong, by solving the game at the strategy's turns.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Starts;
use super::caps::Caps;
use super::explore::{Assessment, explore};
use super::graph::{Graph, Node};
use super::values::Values;
use crate::source::{Code, Diagnostic};
use crate::strategy::game::{Game, Predicate, Worth};
use crate::strategy::{Failure, Position, Reason};

/// Among how many legal moves one is picked that a stuck strategy rules out.
const MAX_MOVES: usize = 1000;

/// The game solved around a play, for a strategy that claims at least this result.
struct Review {
    graph: Graph,
    values: Values,
    least: Worth,
}

impl Review {
    /// Whether the strategy can get its result when it is to move here, if that is known.
    fn is_within_reach(&self, node: Node) -> Option<bool> {
        match self.least {
            Worth::Winning => self.values.wins(node),
            _ => self.values.loses(node).map(|loses| !loses),
        }
    }

    /// Whether it can after a move to this node, if that is known.
    fn is_good_move(&self, to: Node) -> Option<bool> {
        match self.least {
            Worth::Winning => self.values.loses(to),
            _ => self.values.wins(to).map(|wins| !wins),
        }
    }

    fn verb(&self) -> &'static str {
        if self.least == Worth::Winning { "wins" } else { "avoids losing" }
    }

    /// What the strategy should have done at `node`, in place of the move to `played`.
    fn better_move(
        &self,
        game: &mut Game,
        strategy: Predicate,
        node: Node,
        played: Option<&Position>,
    ) -> Option<Diagnostic> {
        let Review { graph, values, .. } = self;
        let at = game.show(&graph.key(node));
        let is_good = |to: Node| self.is_good_move(to) == Some(true);
        let is_permitted = |to: Node| game.allows(strategy.prop, &at.key, &graph.key(to)) == Ok(true);
        let good_move = |good: &Position| format!("from {} the move to {} {}", at.text, good.text, self.verb());
        if let Some(good) = graph.smallest_move(game, node, |to| is_good(to) && is_permitted(to)) {
            let good = good_move(&game.show(&graph.key(good)));
            let message = format!("{good}, but `{}` also permits the one to {}", strategy.name, played?.text);
            let hint = match self.least {
                Worth::Winning => "a strategy must win with every move that it permits",
                _ => "a strategy must be safe with every move that it permits",
            };
            return Some(Diagnostic::note(Code::PermitsTooMuch, message).at(game.model[strategy.id].span).hint(hint));
        }
        let good = values.best_move(game, graph, node).or_else(|| graph.smallest_move(game, node, is_good))?;
        let good = game.show(&graph.key(good));
        let blamed = game.blame(strategy.id, &at.key, &good.key).ok()?;
        Some(Diagnostic::note(Code::RuledOut, format!("{}, but this rules it out", good_move(&good))).at(blamed))
    }
}

/// The last turn at which the result was given away. Failing that, why the strategy is stuck, or that nothing helps.
/// `leads` are as in [`Starts`].
pub fn advise(
    game: &mut Game,
    strategy: Predicate,
    least: Worth,
    failure: &Failure,
    leads: &[Vec<i64>],
) -> Option<Diagnostic> {
    let play = &failure.play;
    let keys = play.iter().map(|position| position.key.clone()).unique().collect_vec();
    let along = Starts { keys, shortfall: None, leads: leads.to_vec() };
    let solved = explore(game, &[game.legal], &along, Caps::SIDE, |graph, pace| {
        let values = Values::of(graph, pace)?;
        let is_enough = (0..along.keys.len() as Node).all(|node| values.worth(node).is_some());
        Ok(Assessment { result: values, is_enough })
    });
    let (graph, values) = solved.ok()?;
    let review = Review { graph, values, least };
    let nodes: FxHashMap<&Vec<i64>, Node> = along.keys.iter().zip(0..).collect();
    let node_at = |index: usize| nodes[&play[index].key];

    let gives_away = |&index: &usize| {
        let spoils = match index + 1 < play.len() {
            true => review.is_good_move(node_at(index + 1)) == Some(false),
            false => failure.reason == Reason::Stuck,
        };
        spoils && review.is_within_reach(node_at(index)) == Some(true)
    };
    if let Some(index) = (0..play.len()).step_by(2).rev().find(gives_away)
        && let Some(advice) = review.better_move(game, strategy, node_at(index), play.get(index + 1))
    {
        return Some(advice);
    }
    let futile = format!("no strategy {} from this start; leave it out with `--from`", review.verb());
    let is_futile = review.is_within_reach(node_at(0)) == Some(false);
    if failure.reason != Reason::Stuck {
        return is_futile.then(|| Diagnostic::note(Code::LostStart, futile));
    }
    let at = play.last()?;
    let to = game.show(game.sorted(game.moves(game.legal, &at.key, MAX_MOVES).rows()).last()?);
    let note = Diagnostic::note(Code::RuledOut, format!("this rules out the legal move to {}, for one", to.text));
    let note = note.at(game.blame(strategy.id, &at.key, &to.key).ok()?);
    Some(if is_futile { note.hint(futile) } else { note })
}
