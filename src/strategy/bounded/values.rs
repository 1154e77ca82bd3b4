//! Who wins at each position of a graph with one side, by working back from the ends of play.

use std::collections::VecDeque;

use super::graph::{Graph, Node, Reversed};
use crate::strategy::game::Game;

/// For each node that the player to move wins or loses, the number of moves that best play then takes.
#[derive(Clone)]
struct Lengths {
    win: Vec<Option<u32>>,
    loss: Vec<Option<u32>>,
}

pub struct Values {
    /// Whatever the missing moves are.
    certain: Lengths,
    /// If the missing moves are as they would need to be.
    possible: Lengths,
}

fn work_back(graph: &Graph, reversed: &Reversed, is_hopeful: bool) -> Lengths {
    let mut unrefuted: Vec<usize> = graph.nodes().map(|node| graph.moves(node).len()).collect();
    let mut lengths = Lengths { win: vec![None; unrefuted.len()], loss: vec![None; unrefuted.len()] };
    let may_lack_moves = |node: Node| is_hopeful || graph.is_complete(node);
    let lost = graph.nodes().filter(|&node| graph.moves(node).is_empty() && may_lack_moves(node));
    let won = graph.nodes().filter(|&node| is_hopeful && !graph.is_complete(node));
    let mut queue: VecDeque<_> = lost.map(|node| (node, false, 0)).chain(won.map(|node| (node, true, 0))).collect();
    for &(node, wins, _) in &queue {
        (if wins { &mut lengths.win } else { &mut lengths.loss })[node as usize] = Some(0);
    }
    while let Some((node, wins, length)) = queue.pop_front() {
        for &source in reversed.sources(node) {
            let index = source as usize;
            unrefuted[index] -= usize::from(wins);
            let slot = match wins {
                false => &mut lengths.win[index],
                true if unrefuted[index] == 0 && may_lack_moves(source) => &mut lengths.loss[index],
                true => continue,
            };
            if slot.is_none() {
                *slot = Some(length + 1);
                queue.push_back((source, !wins, length + 1));
            }
        }
    }
    lengths
}

impl Values {
    pub fn of(graph: &Graph) -> Values {
        let reversed = graph.reversed();
        let certain = work_back(graph, &reversed, false);
        let is_whole = graph.nodes().all(|node| graph.is_complete(node));
        Values { possible: if is_whole { certain.clone() } else { work_back(graph, &reversed, true) }, certain }
    }

    /// Whether the player to move can force a win, if that is known.
    pub fn wins(&self, node: Node) -> Option<bool> {
        let [certain, possible] = [&self.certain, &self.possible].map(|it| it.win[node as usize].is_some());
        (certain == possible).then_some(certain)
    }

    /// Whether the other player can, if that is known.
    pub fn loses(&self, node: Node) -> Option<bool> {
        let [certain, possible] = [&self.certain, &self.possible].map(|it| it.loss[node as usize].is_some());
        (certain == possible).then_some(certain)
    }

    pub fn is_draw(&self, node: Node) -> bool {
        self.wins(node) == Some(false) && self.loses(node) == Some(false)
    }

    /// The move that wins soonest, loses latest, or keeps a draw.
    pub fn best_move(&self, game: &Game, graph: &Graph, node: Node) -> Option<Node> {
        let Lengths { win, loss } = &self.certain;
        graph.smallest_move(game, node, |to| match (win[node as usize], loss[node as usize]) {
            (Some(length), _) => loss[to as usize] == Some(length - 1),
            (_, Some(length)) => win[to as usize] == Some(length - 1),
            _ => self.is_draw(to),
        })
    }
}
