//! Finds a short play that goes round in a cycle, to show that play can be endless.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::{Graph, Node};

/// How many moves the search for a shorter loop may look at.
const MAX_EFFORT: usize = 20_000_000;

/// A breadth-first search among the nodes that may loop.
struct Flood {
    /// In the order of their distance from the origin.
    reached: Vec<Node>,
    parents: FxHashMap<Node, Node>,
    effort: usize,
}

impl Flood {
    /// It stops when it comes back to the origin, if `until_back`.
    fn from(graph: &Graph, may_loop: &[bool], origin: Node, until_back: bool) -> Flood {
        let mut flood = Flood { reached: Vec::new(), parents: FxHashMap::default(), effort: 0 };
        let mut queue = VecDeque::from([origin]);
        while let Some(node) = queue.pop_front() {
            flood.reached.push(node);
            flood.effort += graph.moves(node).len();
            for &to in graph.moves(node).iter().filter(|&&to| may_loop[to as usize]) {
                if let Entry::Vacant(slot) = flood.parents.entry(to) {
                    slot.insert(node);
                    if to != origin {
                        queue.push_back(to);
                    }
                }
            }
            if until_back && flood.parents.contains_key(&origin) {
                break;
            }
        }
        flood
    }

    /// The nodes from the origin to this one.
    fn way_to(&self, node: Node) -> Vec<Node> {
        let back = |node: &Node| (*node != self.reached[0]).then(|| self.parents[node]);
        let mut way: Vec<Node> = std::iter::successors(Some(node), back).collect();
        way.reverse();
        way
    }
}

/// Some play whose last node repeats an earlier one.
fn any_loop(graph: &Graph, may_loop: &[bool], start: Node) -> Vec<Node> {
    let mut walk = vec![start];
    let mut node = start;
    let mut seen = FxHashSet::default();
    while seen.insert(node) {
        let onwards = graph.moves(node).iter().find(|&&to| may_loop[to as usize]);
        node = *onwards.expect("a node that may loop leads to another");
        walk.push(node);
    }
    walk
}

/// A play whose last node repeats an earlier one. It is a shortest one unless the graph is very large.
pub fn shortest_loop(graph: &Graph, may_loop: &[bool], start: Node) -> Vec<Node> {
    let mut best = any_loop(graph, may_loop, start);
    let approach = Flood::from(graph, may_loop, start, false);
    let mut effort = 0;
    for &entry in &approach.reached {
        let way = approach.way_to(entry);
        // The sides take turns, so a cycle has at least two moves.
        if way.len() + 2 >= best.len() || effort > MAX_EFFORT {
            break;
        }
        let round = Flood::from(graph, may_loop, entry, true);
        effort += round.effort + way.len();
        let Some(&last) = round.parents.get(&entry) else { continue };
        let play = [&way, &round.way_to(last)[1..], &[entry]].concat();
        if play.len() < best.len() {
            best = play;
        }
    }
    best
}
