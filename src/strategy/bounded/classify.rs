//! Compares what a predicate says of each start with what the start is worth.

use super::caps::Caps;
use super::explore::{Assessment, explore};
use super::graph::{Graph, Node, State};
use super::pace::Pace;
use super::values::Values;
use super::{Finding, Findings, Starts};
use crate::budget::Stop;
use crate::strategy::game::{Game, Predicate, Worth};
use crate::strategy::{Failure, Reason};

/// Best play only illustrates the verdict, so it is cut off after this many moves.
const MAX_PLAY: usize = 1000;
/// Evaluating a predicate counts as this many steps of a tight loop.
const STEPS_PER_EVALUATION: usize = 32;

/// What a predicate says of each start: whether it has this worth.
struct Said<'a> {
    name: &'a str,
    worth: Worth,
    /// `None` where the predicate could not be evaluated.
    each: Vec<Option<bool>>,
}

/// That the predicate holds of exactly the losing starts.
pub(super) fn losing(game: &mut Game, losing: Predicate, starts: &Starts, caps: Caps) -> Result<Findings, Stop> {
    let mut each = vec![None; starts.keys.len()];
    let mut shortfall = None;
    let mut pace = Pace::new(game.budget);
    for (key, said) in starts.keys.iter().zip(&mut each) {
        pace.take(STEPS_PER_EVALUATION)?;
        match game.meets(losing.prop, key) {
            Ok(holds) => *said = Some(holds),
            // One undecided start rules out `holds`, and each costs a whole search.
            Err(stop) => {
                shortfall = Some(stop.to_string());
                break;
            }
        }
    }
    let findings = compare(game, &Said { name: losing.name, worth: Worth::Losing, each }, starts, caps)?;
    Ok(Findings { shortfall: shortfall.or(findings.shortfall), ..findings })
}

/// That every start, each of which meets the predicate, has this worth.
pub(super) fn all_worth(
    game: &mut Game,
    predicate: Predicate,
    worth: Worth,
    starts: &Starts,
    caps: Caps,
) -> Result<Findings, Stop> {
    compare(game, &Said { name: predicate.name, worth, each: vec![Some(true); starts.keys.len()] }, starts, caps)
}

fn compare(game: &mut Game, said: &Said, starts: &Starts, caps: Caps) -> Result<Findings, Stop> {
    let (graph, (values, each)) = explore(game, &[game.legal], starts, caps, |graph, pace| {
        let values = Values::of(graph, pace)?;
        let finding = |(node, claimed): (Node, &Option<bool>)| match claimed.zip(values.is_worth(node, said.worth)) {
            Some((claimed, truth)) if claimed == truth => Finding::Good,
            Some(_) => Finding::Bad(Reason::Misclassified),
            None => Finding::Undecided,
        };
        let each: Vec<Finding> = (0..).zip(&said.each).map(finding).collect();
        Ok(Assessment { is_enough: !each.contains(&Finding::Undecided), result: (values, each) })
    })?;
    let first_bad = each.iter().position(|finding| matches!(finding, Finding::Bad(_)));
    let failure = first_bad.map(|start| refutation(game, &graph, &values, start as Node, said));
    Ok(Findings { each, failure, shortfall: graph.shortfall })
}

/// Best play from the start, which shows what it is worth.
fn refutation(game: &Game, graph: &Graph, values: &Values, start: Node, said: &Said) -> Failure {
    let mut nodes = vec![start];
    let mut last = start;
    let mut loop_to = None;
    while loop_to.is_none()
        && nodes.len() <= MAX_PLAY
        && let Some(next) = values.best_move(game, graph, last)
    {
        // A position repeats only if the same player is to move.
        loop_to = (0..nodes.len()).find(|&index| nodes[index] == next && index % 2 == nodes.len() % 2);
        nodes.push(next);
        last = next;
    }
    let truth = match (graph.state(start), values.worth(start)) {
        (State::Ended(Worth::Losing), _) => "the first player has no move, and loses",
        (State::Ended(Worth::Drawn), _) => "the first player has no move, and draws",
        (State::Ended(Worth::Winning), _) => "the first player has no move, and wins",
        (_, Some(Worth::Winning)) => "the first player wins",
        (_, Some(Worth::Losing)) => "the first player loses",
        (_, Some(Worth::Drawn)) if game.ending.rule.draw_if.is_none() => {
            "best play never ends, so nobody wins or loses"
        }
        (_, Some(Worth::Drawn)) => "with best play it is a draw",
        _ if values.wins(start) == Some(false) => "the first player cannot force a win",
        _ => "the first player can avoid losing",
    };
    let play: Vec<_> = nodes.iter().map(|&node| game.show(&graph.key(node))).collect();
    let holds = said.each[start as usize] == Some(true);
    let explanation = format!("`{}` is {holds} of {}, but {truth}", said.name, play[0].text);
    Failure { loop_to, grid: game.grid(&graph.key(last)), ..Failure::new(Reason::Misclassified, play, explanation) }
}
