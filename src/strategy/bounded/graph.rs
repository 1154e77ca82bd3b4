//! The positions that play reaches and the moves between them, listed from the smallest position up.
//!
//! A node is a position and a side. The sides take turns, and each has its own rule for moving.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Starts;
use crate::strategy::game::Game;
use crate::strategy::logic::{Gap, Listing, Prop};

/// The most integers that all keys may hold together.
const MAX_KEY_WORDS: usize = 32_000_000;
/// How many moves are kept at a position that has too many to list.
const SAMPLE_OF_MOVES: usize = 64;

/// Limits on the size of a graph.
#[derive(Clone, Copy)]
pub struct Caps {
    positions: usize,
    /// On positions with an integer larger than any start's.
    outside: usize,
    moves: usize,
    /// On the moves from one position.
    branching: usize,
    /// On positions whose moves could not be worked out, each of which has used up a search.
    undecided: usize,
}

impl Caps {
    pub const FULL: Caps =
        Caps { positions: 4_000_000, outside: 500_000, moves: 100_000_000, branching: 1_000_000, undecided: 20 };
    /// For a search that only adds to an answer.
    pub const SIDE: Caps = Caps { positions: 40_000, outside: 5_000, moves: 2_000_000, branching: 5_000, undecided: 2 };
    /// For a first look.
    pub const GLANCE: Caps = Caps { positions: 4_000, outside: 500, moves: 100_000, branching: 500, undecided: 1 };

    pub(super) fn most_positions(self, game: &Game) -> usize {
        self.positions.min(MAX_KEY_WORDS / (game.p.len() + 1))
    }
}

/// An index into a graph's nodes.
pub type Node = u32;

pub struct Graph<'s> {
    rules: Vec<Prop>,
    starts: &'s Starts,
    caps: Caps,
    /// For each node, its key and then its side.
    words: Vec<i64>,
    width: usize,
    table: HashTable<Node>,
    successors: Vec<Node>,
    /// For each node, its stretch of `successors` and whether that holds all its moves.
    listed: Vec<(Range<u32>, bool)>,
    pending: BinaryHeap<Reverse<(i64, Node)>>,
    /// Why some node lacks moves.
    pub shortfall: Option<String>,
}

impl<'s> Graph<'s> {
    /// The starts are the first nodes, on side 0.
    pub fn new(game: &Game, rules: Vec<Prop>, starts: &'s Starts, caps: Caps) -> Graph<'s> {
        let (words, table, successors, listed, pending, shortfall) = Default::default();
        let (caps, width) = (Caps { positions: caps.most_positions(game), ..caps }, game.p.len() + 1);
        let mut graph = Graph { rules, starts, caps, words, width, table, successors, listed, pending, shortfall };
        for key in &starts.keys {
            graph.node(game, key, 0);
        }
        graph
    }

    pub fn nodes(&self) -> Range<Node> {
        0..self.listed.len() as Node
    }

    /// The number of nodes and moves.
    pub fn size(&self) -> usize {
        self.listed.len() + self.successors.len()
    }

    pub fn key(&self, node: Node) -> &[i64] {
        &self.words[node as usize * self.width..][..self.width - 1]
    }

    pub fn side(&self, node: Node) -> usize {
        self.words[(node as usize + 1) * self.width - 1] as usize
    }

    pub fn moves(&self, node: Node) -> &[Node] {
        let stretch = &self.listed[node as usize].0;
        &self.successors[stretch.start as usize..stretch.end as usize]
    }

    /// Whether all its moves are known.
    pub fn is_complete(&self, node: Node) -> bool {
        self.listed[node as usize].1
    }

    fn node(&mut self, game: &Game, key: &[i64], side: usize) -> Node {
        let hash = FxBuildHasher.hash_one(key);
        if let Some(&known) = self.table.find(hash, |&node| self.side(node) == side && self.key(node).iter().eq(key)) {
            return known;
        }
        let (node, width) = (self.nodes().end, self.width);
        self.words.extend(key.iter().chain([&(side as i64)]));
        self.listed.push((0..0, false));
        let rehash = |&node: &Node| FxBuildHasher.hash_one(&self.words[node as usize * width..][..width - 1]);
        self.table.insert_unique(hash, node, rehash);
        let is_lead = self.starts.leads.iter().any(|lead| lead == key);
        self.pending.push(Reverse((if is_lead { 0 } else { game.radius(key) }, node)));
        node
    }

    /// Lists moves until none are left or a cap is passed, and returns what `assess` says of the result.
    /// Once play leaves the range of the starts, `assess` is asked now and then, and may say that it knows enough.
    pub fn explore<T>(&mut self, game: &Game, mut assess: impl FnMut(&Graph) -> (T, bool)) -> T {
        let radius = self.starts.keys.iter().map(|key| game.radius(key)).max().unwrap_or(0);
        let (mut outside, mut due) = (0, 0);
        while let Some(Reverse((size, node))) = self.pending.pop() {
            if size > radius {
                outside += 1;
                if self.successors.len() + outside > due {
                    due = 2 * (self.successors.len() + outside);
                    if let (result, true) = assess(self) {
                        return result;
                    }
                }
            }
            if let Some(why) = self.passed_cap(game, outside) {
                self.shortfall.get_or_insert(why);
                break;
            }
            self.expand(game, node);
        }
        assess(self).0
    }

    fn passed_cap(&self, game: &Game, outside: usize) -> Option<String> {
        let Caps { positions, moves, undecided, .. } = self.caps;
        Some(match game.budget.check() {
            Err(stop) => stop.to_string(),
            _ if outside > self.caps.outside => {
                format!("play reaches more than {} positions outside the range, and may never end", self.caps.outside)
            }
            _ if self.listed.len() > positions => format!("play reaches more than {positions} positions"),
            _ if self.successors.len() > moves => format!("there are more than {moves} moves to follow"),
            _ if undecided == 0 => "too many moves could not be worked out".to_owned(),
            _ => return None,
        })
    }

    fn expand(&mut self, game: &Game, node: Node) {
        let (key, side) = (self.key(node).to_vec(), self.side(node));
        let (rule, next) = (self.rules[side], (side + 1) % self.rules.len());
        let mut listing = game.every_move(rule, &key, self.caps.branching);
        if let Some(gap) = listing.gap {
            self.note_gap(game, &key, gap);
            listing = self.sample(game, rule, &key, listing);
        }
        let first = self.successors.len() as u32;
        for to in listing.rows() {
            let to = self.node(game, to, next);
            self.successors.push(to);
        }
        self.listed[node as usize] = (first..self.successors.len() as u32, listing.gap.is_none());
    }

    fn note_gap(&mut self, game: &Game, key: &[i64], gap: Gap) {
        let (most, at) = (self.caps.branching, || game.show(key).text);
        self.shortfall.get_or_insert_with(|| match gap {
            Gap::TooMany => format!("there are more than {most} moves from {}; does `move` bound every field?", at()),
            Gap::Undecided => format!("the moves from {} could not all be worked out", at()),
        });
        match gap {
            // The next such position need not cost as much.
            Gap::TooMany => self.caps.branching = (most / 4).max(Caps::GLANCE.branching),
            Gap::Undecided => self.caps.undecided -= 1,
        }
    }

    /// Some moves of a listing with a gap: those to small positions, and to the leads.
    fn sample(&self, game: &Game, rule: Prop, key: &[i64], cut: Listing) -> Listing {
        let gap = cut.gap;
        let mut sample = match gap {
            Some(Gap::TooMany) => game.moves(rule, key, SAMPLE_OF_MOVES),
            _ => cut,
        };
        self.starts.leads.iter().filter(|to| game.allows(rule, key, to) == Ok(true)).for_each(|to| sample.push(to));
        sample.gap = gap;
        sample
    }

    pub fn reversed(&self) -> Reversed {
        let mut ends = vec![0; self.listed.len() + 1];
        self.successors.iter().for_each(|&to| ends[to as usize] += 1);
        (1..ends.len()).for_each(|index| ends[index] += ends[index - 1]);
        let mut sources = vec![0; self.successors.len()];
        for from in self.nodes() {
            for &to in self.moves(from) {
                ends[to as usize] -= 1;
                sources[ends[to as usize] as usize] = from;
            }
        }
        Reversed { firsts: ends, sources }
    }

    /// Of the successors that pass the test, the one with the smallest position.
    pub fn smallest_move(&self, game: &Game, node: Node, test: impl Fn(Node) -> bool) -> Option<Node> {
        self.moves(node).iter().copied().filter(|&to| test(to)).min_by_key(|&to| game.rank(self.key(to)))
    }
}

/// The moves of a graph, backwards.
pub struct Reversed {
    firsts: Vec<u32>,
    sources: Vec<Node>,
}

impl Reversed {
    pub fn sources(&self, node: Node) -> &[Node] {
        &self.sources[self.firsts[node as usize] as usize..self.firsts[node as usize + 1] as usize]
    }

    /// For each node, the fewest moves that lead to one of the targets.
    pub fn distances(&self, targets: impl Iterator<Item = Node>) -> Vec<Option<u32>> {
        let (mut distances, mut queue) = (vec![None; self.firsts.len() - 1], std::collections::VecDeque::new());
        for target in targets {
            distances[target as usize] = Some(0);
            queue.push_back((target, 0));
        }
        while let Some((node, distance)) = queue.pop_front() {
            for &source in self.sources(node) {
                if distances[source as usize].is_none() {
                    distances[source as usize] = Some(distance + 1);
                    queue.push_back((source, distance + 1));
                }
            }
        }
        distances
    }
}
