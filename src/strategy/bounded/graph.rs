//! Positions and the moves between them, as far as they have been listed.
//!
//! A node is a position and a side. The sides take turns, and each has its own rule for moving. A graph only grows, and
//! the moves of a node never change once they are set.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::layout::Layout;
use super::pace::Pace;
use crate::budget::Stop;
use crate::strategy::game::{Game, Worth};

/// An index into a graph's nodes.
pub type Node = u32;

/// What is known of the moves from a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Some may be missing.
    Open,
    /// There are some, and all are known.
    Listed,
    /// There are legal moves, but the side's rule allows none.
    Stuck,
    /// There is no legal move, and this is the result for the player to move.
    Ended(Worth),
}

#[derive(Clone, Copy)]
struct Record {
    /// Its stretch of `successors`.
    first: u32,
    count: u32,
    side: u8,
    state: State,
}

pub struct Graph {
    pub layout: Layout,
    /// The packed key of each node.
    keys: Vec<u64>,
    records: Vec<Record>,
    /// The nodes of each side, by their keys.
    tables: Vec<HashTable<Node>>,
    successors: Vec<Node>,
    /// Why some node lacks moves.
    pub shortfall: Option<String>,
}

fn hash(packed: &[u64]) -> u64 {
    // The bits of a key are far from random, so a folded multiplication spreads each word first.
    let spread = |word: u64| {
        let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    FxBuildHasher.hash_one(packed.iter().fold(0, |all, &word| spread(all ^ word)))
}

impl Graph {
    pub fn new(layout: Layout, sides: usize) -> Graph {
        let tables = vec![HashTable::new(); sides];
        Graph { layout, keys: Vec::new(), records: Vec::new(), tables, successors: Vec::new(), shortfall: None }
    }

    pub fn nodes(&self) -> Range<Node> {
        0..self.records.len() as Node
    }

    pub fn move_count(&self) -> usize {
        self.successors.len()
    }

    /// The number of nodes and moves.
    pub fn size(&self) -> usize {
        self.records.len() + self.successors.len()
    }

    pub fn packed(&self, node: Node) -> &[u64] {
        &self.keys[node as usize * self.layout.words..][..self.layout.words]
    }

    pub fn key(&self, node: Node) -> Vec<i64> {
        self.layout.unpack(self.packed(node))
    }

    pub fn side(&self, node: Node) -> usize {
        self.records[node as usize].side.into()
    }

    pub fn state(&self, node: Node) -> State {
        self.records[node as usize].state
    }

    /// Whether all its moves are known.
    pub fn is_complete(&self, node: Node) -> bool {
        self.state(node) != State::Open
    }

    /// Each once.
    pub fn moves(&self, node: Node) -> &[Node] {
        let Record { first, count, .. } = self.records[node as usize];
        &self.successors[first as usize..][..count as usize]
    }

    /// The node of this position and side, which is added if it is new.
    pub fn node(&mut self, packed: &[u64], side: usize) -> Node {
        let words = self.layout.words;
        let key_of = |node: Node| &self.keys[node as usize * words..][..words];
        let is_same = |&node: &Node| key_of(node).iter().eq(packed);
        match self.tables[side].entry(hash(packed), is_same, |&node| hash(key_of(node))) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(slot) => {
                let node = self.records.len() as Node;
                slot.insert(node);
                self.keys.extend_from_slice(packed);
                self.records.push(Record { first: 0, count: 0, side: side as u8, state: State::Open });
                node
            }
        }
    }

    /// `targets` may repeat.
    pub fn set_moves(&mut self, node: Node, targets: &mut Vec<Node>, state: State) {
        targets.sort_unstable();
        targets.dedup();
        let record = &mut self.records[node as usize];
        record.first = self.successors.len() as u32;
        record.count = targets.len() as u32;
        record.state = state;
        self.successors.extend_from_slice(targets);
    }

    /// Of the successors that pass the test, the one with the smallest position.
    pub fn smallest_move(&self, game: &Game, node: Node, test: impl Fn(Node) -> bool) -> Option<Node> {
        self.moves(node).iter().copied().filter(|&to| test(to)).min_by_key(|&to| game.rank(&self.key(to)))
    }

    /// A counting sort of the moves by their targets.
    pub fn reversed(&self, pace: &mut Pace) -> Result<Reversed, Stop> {
        let mut bounds = vec![0; self.records.len() + 1];
        for &to in &self.successors {
            pace.take(1)?;
            bounds[to as usize] += 1;
        }
        for index in 1..bounds.len() {
            bounds[index] += bounds[index - 1];
        }
        // Each bound is now the end of its node's stretch. The stretch is filled backwards, which leaves it at the start.
        let mut sources = vec![0; self.successors.len()];
        for from in self.nodes() {
            pace.take(1 + self.moves(from).len())?;
            for &to in self.moves(from) {
                bounds[to as usize] -= 1;
                sources[bounds[to as usize] as usize] = from;
            }
        }
        Ok(Reversed { bounds, sources })
    }
}

/// The moves of a graph, backwards.
pub struct Reversed {
    bounds: Vec<u32>,
    sources: Vec<Node>,
}

impl Reversed {
    pub fn sources(&self, node: Node) -> &[Node] {
        &self.sources[self.bounds[node as usize] as usize..self.bounds[node as usize + 1] as usize]
    }

    /// For each node, the fewest moves that lead to one of the targets.
    pub fn distances(&self, targets: impl Iterator<Item = Node>, pace: &mut Pace) -> Result<Vec<Option<u32>>, Stop> {
        let mut distances = vec![None; self.bounds.len() - 1];
        let mut queue = VecDeque::new();
        for target in targets {
            distances[target as usize] = Some(0);
            queue.push_back((target, 0));
        }
        while let Some((node, distance)) = queue.pop_front() {
            pace.take(1 + self.sources(node).len())?;
            for &source in self.sources(node) {
                if distances[source as usize].is_none() {
                    distances[source as usize] = Some(distance + 1);
                    queue.push_back((source, distance + 1));
                }
            }
        }
        Ok(distances)
    }
}
