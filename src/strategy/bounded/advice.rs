//! Finds where a failing play went wrong, by solving the game at the strategy's turns.

use itertools::Itertools;

use super::Starts;
use super::graph::{Caps, Graph, Node};
use super::values::Values;
use crate::source::{Code, Diagnostic};
use crate::strategy::game::{Game, Predicate};
use crate::strategy::{Failure, Reason};

/// The last turn at which a win was given away. Failing that, why the strategy is stuck, or that nothing helps.
pub fn advise(game: &mut Game, strategy: Predicate, failure: &Failure, starts: &Starts) -> Option<Diagnostic> {
    let play = &failure.play;
    let keys = play.iter().map(|position| position.key.clone()).unique().collect_vec();
    let along = Starts { keys, shortfall: None, leads: starts.leads.clone() };
    let mut graph = Graph::new(game, vec![game.legal], &along, Caps::SIDE);
    let values = graph.explore(game, |graph| {
        let values = Values::of(graph);
        let is_enough = (0..along.keys.len() as Node).all(|node| values.wins(node).and(values.loses(node)).is_some());
        (values, is_enough)
    });
    let nodes: rustc_hash::FxHashMap<&Vec<i64>, Node> = along.keys.iter().zip(0..).collect();
    let (node, name) = (|index: usize| nodes[&play[index].key], strategy.name);
    let gives_away = |&index: &usize| {
        let is_kept = match index + 1 < play.len() {
            true => values.loses(node(index + 1)) != Some(false),
            false => failure.reason != Reason::Stuck,
        };
        values.wins(node(index)) == Some(true) && !is_kept
    };
    if let Some(index) = (0..play.len()).step_by(2).rev().find(gives_away) {
        let (at, is_good) = (&play[index], |to: Node| values.loses(to) == Some(true));
        let is_permitted = |to: Node| game.allows(strategy.prop, &at.key, graph.key(to)) == Ok(true);
        if let Some(good) = graph.smallest_move(game, node(index), |to| is_good(to) && is_permitted(to)) {
            let (good, bad) = (game.show(graph.key(good)).text, &play.get(index + 1)?.text);
            let message =
                format!("from {} the move to {good} wins, but `{name}` also permits the one to {bad}", at.text);
            let hint = "a strategy must win with every move that it permits";
            return Some(Diagnostic::note(Code::PermitsTooMuch, message).at(game.model[strategy.id].span).hint(hint));
        }
        let good = game.show(graph.key(values.best_move(game, &graph, node(index))?));
        let message = format!("from {} the move to {} wins, but this rules it out", at.text, good.text);
        return Some(Diagnostic::note(Code::RuledOut, message).at(game.blame(strategy.id, &at.key, &good.key).ok()?));
    }
    let futile = "no strategy wins from this start; leave it out with `--from`";
    let is_futile = values.wins(node(0)) == Some(false);
    if failure.reason != Reason::Stuck {
        return is_futile.then(|| Diagnostic::note(Code::LostStart, futile));
    }
    let at = play.last()?;
    let to = game.show(game.sorted(game.moves(game.legal, &at.key, 1000).rows()).last()?);
    let note = Diagnostic::note(Code::RuledOut, format!("this rules out the legal move to {}, for one", to.text));
    let note = note.at(game.blame(strategy.id, &at.key, &to.key).ok()?);
    Some(if is_futile { note.hint(futile) } else { note })
}
