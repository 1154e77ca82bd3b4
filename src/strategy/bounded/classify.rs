//! Compares what a predicate says of each start with who wins there.

use super::graph::{Caps, Graph, Node};
use super::values::Values;
use super::{Finding, Findings, Starts};
use crate::strategy::game::{Game, Predicate};
use crate::strategy::{Failure, Reason};

/// Best play only illustrates the verdict, so it is cut off after this many moves.
const LONGEST_PLAY: usize = 1000;

pub(super) fn losing(game: &Game, losing: Predicate, starts: &Starts, caps: Caps) -> Findings {
    let (mut said, mut shortfall) = (Vec::new(), None);
    for key in &starts.keys {
        // One undecided start rules out `holds`, and each costs a whole search.
        let verdict = shortfall.is_none().then(|| game.meets(losing.prop, key));
        said.push(verdict.and_then(|verdict| verdict.map_err(|stop| shortfall = Some(stop.to_string())).ok()));
    }
    let findings = compare(game, losing.name, starts, caps, &said, Values::loses);
    Findings { shortfall: shortfall.or(findings.shortfall), ..findings }
}

pub(super) fn winning(game: &Game, winning: Predicate, starts: &Starts, caps: Caps) -> Findings {
    compare(game, winning.name, starts, caps, &vec![Some(true); starts.keys.len()], Values::wins)
}

fn compare(
    game: &Game,
    name: &str,
    starts: &Starts,
    caps: Caps,
    said: &[Option<bool>],
    truth: fn(&Values, Node) -> Option<bool>,
) -> Findings {
    let mut graph = Graph::new(game, vec![game.legal], starts, caps);
    let (values, each) = graph.explore(game, |graph| {
        let values = Values::of(graph);
        let finding = |(node, said): (Node, &Option<bool>)| match said.zip(truth(&values, node)) {
            Some((said, truth)) if said == truth => Finding::Good,
            Some(_) => Finding::Bad(Reason::Misclassified),
            None => Finding::Undecided,
        };
        let each: Vec<Finding> = (0..).zip(said).map(finding).collect();
        let is_enough = !each.contains(&Finding::Undecided);
        ((values, each), is_enough)
    });
    let first = each.iter().position(|finding| matches!(finding, Finding::Bad(_)));
    let failure = first.map(|start| refutation(game, &graph, &values, start as Node, name, said[start] == Some(true)));
    Findings { each, failure, shortfall: graph.shortfall }
}

fn refutation(game: &Game, graph: &Graph, values: &Values, start: Node, name: &str, said: bool) -> Failure {
    let (mut nodes, mut loop_to) = (vec![start], None);
    while let Some(next) = values.best_move(game, graph, nodes[nodes.len() - 1]) {
        loop_to = (0..nodes.len()).find(|&index| nodes[index] == next && index % 2 == nodes.len() % 2);
        nodes.push(next);
        if loop_to.is_some() || nodes.len() > LONGEST_PLAY {
            break;
        }
    }
    let truth = match (values.wins(start), values.loses(start)) {
        (Some(true), _) => "the first player wins",
        (_, Some(true)) if nodes.len() == 1 => "the first player has no move, and loses",
        (_, Some(true)) => "the first player loses",
        (Some(false), Some(false)) => "best play never ends, so nobody wins or loses",
        (Some(false), None) => "the first player cannot force a win",
        _ => "the first player can avoid losing",
    };
    let play = nodes.iter().map(|&node| game.show(graph.key(node))).collect::<Vec<_>>();
    let explanation = format!("`{name}` is {said} of {}, but {truth}", play[0].text);
    Failure { loop_to, ..Failure::new(Reason::Misclassified, play, explanation) }
}
