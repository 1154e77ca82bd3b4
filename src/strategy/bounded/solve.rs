//! Solves a game from some starts: what each is worth, and on request its Grundy value.

use super::caps::Caps;
use super::explore::{Assessment, explore};
use super::graph::{Graph, Node};
use super::pace::Pace;
use super::starts::Starts;
use super::values::Values;
use crate::budget::{Budget, Stop};
use crate::strategy::game::Game;

/// The starts are the first nodes of the graph, in their order.
pub struct Solved {
    pub graph: Graph,
    pub values: Values,
}

/// Lists positions until each start and each move from it has a value, or a cap is passed.
pub fn solve(game: &mut Game, starts: &Starts, caps: Caps) -> Result<Solved, Stop> {
    let (graph, values) = explore(game, &[game.legal], starts, caps, |graph, pace| {
        let values = Values::of(graph, pace)?;
        let is_known = |node: Node| values.worth(node).is_some();
        let is_settled = |start: Node| graph.is_complete(start) && graph.moves(start).iter().all(|&to| is_known(to));
        let is_enough = (0..starts.keys.len() as Node).all(is_settled);
        Ok(Assessment { result: values, is_enough })
    })?;
    Ok(Solved { graph, values })
}

impl Solved {
    /// For each node, the least number that is not the value of a move from it (Sprague and Grundy). It means something
    /// only in normal play. A node has none if it can lead to a cycle, or to a node with moves missing.
    pub fn grundy_values(&self, budget: &Budget) -> Result<Vec<Option<u32>>, Stop> {
        let graph = &self.graph;
        let mut pace = Pace::new(budget);
        let reversed = graph.reversed(&mut pace)?;
        let mut values: Vec<Option<u32>> = vec![None; graph.nodes().len()];
        let mut moves_left: Vec<u32> = graph.nodes().map(|node| graph.moves(node).len() as u32).collect();
        let mut ready: Vec<Node> = graph.nodes().filter(|&node| graph.moves(node).is_empty()).collect();
        while let Some(node) = ready.pop() {
            if !graph.is_complete(node) {
                continue;
            }
            let moves = graph.moves(node);
            pace.take(1 + moves.len())?;
            let mut is_taken = vec![false; moves.len() + 1];
            for value in moves.iter().filter_map(|&to| values[to as usize]) {
                if let Some(slot) = is_taken.get_mut(value as usize) {
                    *slot = true;
                }
            }
            values[node as usize] = is_taken.iter().position(|&taken| !taken).map(|least| least as u32);
            for &source in reversed.sources(node) {
                moves_left[source as usize] -= 1;
                if moves_left[source as usize] == 0 {
                    ready.push(source);
                }
            }
        }
        Ok(values)
    }
}
