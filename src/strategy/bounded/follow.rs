//! Follows every move that a strategy permits and every reply. A start is good if all those plays end with the
//! opponent unable to move.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::advice::advise;
use super::graph::{Caps, Graph, Node, Reversed};
use super::{Finding, Findings, Starts};
use crate::strategy::game::{Game, Predicate};
use crate::strategy::{Failure, Reason};

/// How many moves the search for a shorter loop may look at.
const LOOP_EFFORT: usize = 20_000_000;
/// A graph of more positions and moves than this is not extended just to find a shorter failing play.
const SHORTENING_SIZE: usize = 300_000;

/// What each node can lead to.
struct Prospects {
    /// The fewest moves to a turn of the strategy at which it has no move.
    halt: Vec<Option<u32>>,
    may_loop: Vec<bool>,
    /// The fewest moves to a node with moves missing.
    open: Vec<Option<u32>>,
}

impl Prospects {
    fn of(graph: &Graph) -> Prospects {
        let reversed = graph.reversed();
        let halts = |&node: &Node| graph.side(node) == 0 && graph.is_complete(node) && graph.moves(node).is_empty();
        Prospects {
            halt: reversed.distances(graph.nodes().filter(halts)),
            may_loop: looping(graph, &reversed),
            open: reversed.distances(graph.nodes().filter(|&node| !graph.is_complete(node))),
        }
    }

    fn fails(&self, node: usize) -> bool {
        self.halt[node].is_some() || self.may_loop[node]
    }

    /// Whether no missing move could lead to a halt, or to an earlier one.
    fn is_final(&self, node: usize) -> bool {
        self.open[node].is_none_or(|open| self.halt[node].is_some_and(|halt| halt <= open))
    }

    /// The next node of a shortest play to a halt.
    fn closer(&self, game: &Game, graph: &Graph, node: Node) -> Option<Node> {
        let left = self.halt[node as usize]?.checked_sub(1)?;
        graph.smallest_move(game, node, |to| self.halt[to as usize] == Some(left))
    }
}

/// The nodes that are left when those without moves are taken away again and again.
fn looping(graph: &Graph, reversed: &Reversed) -> Vec<bool> {
    let mut left: Vec<usize> = graph.nodes().map(|node| graph.moves(node).len()).collect();
    let mut ends: Vec<Node> = graph.nodes().filter(|&node| left[node as usize] == 0).collect();
    while let Some(end) = ends.pop() {
        for &source in reversed.sources(end) {
            left[source as usize] -= 1;
            ends.extend((left[source as usize] == 0).then_some(source));
        }
    }
    left.into_iter().map(|moves| moves > 0).collect()
}

pub(super) fn follow(game: &mut Game, strategy: Predicate, starts: &Starts, caps: Caps) -> Findings {
    let permitted = game.terms.all([game.legal, strategy.prop]);
    let mut graph = Graph::new(game, vec![permitted, game.legal], starts, caps);
    let prospects = graph.explore(game, |graph| {
        let prospects = Prospects::of(graph);
        let is_large = graph.size() > SHORTENING_SIZE;
        let is_enough = (0..starts.keys.len()).all(|it| prospects.is_final(it) || (is_large && prospects.fails(it)));
        (prospects, is_enough)
    });
    let mut reasons = FxHashMap::default();
    let finding = |start: usize| match prospects.halt[start] {
        Some(_) => Finding::Bad(reason_at_halt(game, &graph, &prospects, start as Node, &mut reasons)),
        None if prospects.may_loop[start] => Finding::Bad(Reason::Endless),
        None if prospects.open[start].is_some() => Finding::Undecided,
        None => Finding::Good,
    };
    let each: Vec<Finding> = (0..starts.keys.len()).map(finding).collect();
    let failure = (0..).zip(&each).find_map(|(start, &finding)| {
        let Finding::Bad(reason) = finding else { return None };
        let nodes = match reason {
            Reason::Endless => shortest_loop(&graph, &prospects.may_loop, start),
            _ => std::iter::successors(Some(start), |&node| prospects.closer(game, &graph, node)).collect(),
        };
        let play = nodes.iter().map(|&node| game.show(graph.key(node))).collect();
        let loop_to = nodes[..nodes.len() - 1].iter().position(|node| nodes.last() == Some(node));
        let explanation = match reason {
            Reason::Endless => "the position repeats, so play can go on for ever".to_owned(),
            Reason::Stuck => format!("there are legal moves, but `{}` permits none", strategy.name),
            _ => "the strategy has no legal move, and loses".to_owned(),
        };
        let failure = Failure { loop_to, ..Failure::new(reason, play, explanation) };
        Some(Failure { advice: advise(game, strategy, &failure, starts), ..failure })
    });
    Findings { each, failure, shortfall: graph.shortfall }
}

/// Why the shortest play to a halt ends. Plays merge, so each node's reason is remembered.
fn reason_at_halt(
    game: &Game,
    graph: &Graph,
    prospects: &Prospects,
    start: Node,
    known: &mut FxHashMap<Node, Reason>,
) -> Reason {
    let mut way = vec![start];
    let reason = loop {
        let node = way[way.len() - 1];
        if let Some(&reason) = known.get(&node) {
            break reason;
        }
        match prospects.closer(game, graph, node) {
            Some(next) => way.push(next),
            None if game.has_move(game.legal, graph.key(node)) == Some(false) => break Reason::Loses,
            None => break Reason::Stuck,
        }
    };
    known.extend(way.into_iter().map(|node| (node, reason)));
    reason
}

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
        while let Some(node) = queue.pop_front().filter(|_| !(until_back && flood.parents.contains_key(&origin))) {
            flood.reached.push(node);
            flood.effort += graph.moves(node).len();
            for &to in graph.moves(node).iter().filter(|&&to| may_loop[to as usize]) {
                if let Entry::Vacant(slot) = flood.parents.entry(to) {
                    slot.insert(node);
                    queue.extend((to != origin).then_some(to));
                }
            }
        }
        flood
    }

    /// The nodes from the origin to this one.
    fn way_to(&self, node: Node) -> Vec<Node> {
        let back = |node: &Node| (*node != self.reached[0]).then(|| self.parents[node]);
        let way: Vec<Node> = std::iter::successors(Some(node), back).collect();
        way.into_iter().rev().collect()
    }
}

/// A play whose last node repeats an earlier one. It is a shortest one unless the graph is very large.
fn shortest_loop(graph: &Graph, may_loop: &[bool], start: Node) -> Vec<Node> {
    let (mut walk, mut seen) = (vec![start], FxHashSet::default());
    while seen.insert(walk[walk.len() - 1]) {
        let moves = graph.moves(walk[walk.len() - 1]);
        walk.push(*moves.iter().find(|&&to| may_loop[to as usize]).expect("a node that may loop leads to another"));
    }
    let (approach, mut effort) = (Flood::from(graph, may_loop, start, false), 0);
    for &entry in &approach.reached {
        let way = approach.way_to(entry);
        if way.len() + 2 >= walk.len() || effort > LOOP_EFFORT {
            break;
        }
        let round = Flood::from(graph, may_loop, entry, true);
        effort += round.effort + way.len();
        let play = round.parents.get(&entry).map(|&last| [&way, &round.way_to(last)[1..], &[entry]].concat());
        if let Some(play) = play.filter(|play| play.len() < walk.len()) {
            walk = play;
        }
    }
    walk
}
