//! Holds every fast method against a plain memoised search that shares no code with it.

mod players;
mod sieve;
mod solvers;

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Resources;
use crate::budget::Budget;

fn resources() -> Resources<'static> {
    Resources { memory: 1 << 30, threads: 2, ..Resources::new(Budget::default()) }
}

/// Grundy values straight from their definition.
struct Search<P, F> {
    children: F,
    known: FxHashMap<P, u64>,
}

impl<P: Clone + Eq + Hash, F: Fn(&P) -> Vec<P>> Search<P, F> {
    fn new(children: F) -> Self {
        Search { children, known: FxHashMap::default() }
    }

    fn grundy(&mut self, position: &P) -> u64 {
        if let Some(&value) = self.known.get(position) {
            return value;
        }
        let reached: Vec<u64> = (self.children)(position).iter().map(|child| self.grundy(child)).collect();
        let value = (0..).find(|value| !reached.contains(value)).unwrap();
        self.known.insert(position.clone(), value);
        value
    }

    fn loses(&mut self, position: &P) -> bool {
        self.grundy(position) == 0
    }
}

type Rows = Vec<usize>;

/// Each tile but the poison, with the rows that biting it leaves.
fn bites(rows: &[usize]) -> Vec<([usize; 2], Rows)> {
    let mut all = Vec::new();
    for (row, &length) in rows.iter().enumerate() {
        for column in (0..length).filter(|&column| (row, column) != (0, 0)) {
            let mut left = rows.to_vec();
            left[row..].iter_mut().for_each(|length| *length = column.min(*length));
            left.retain(|&length| length > 0);
            all.push(([row + 1, column + 1], left));
        }
    }
    all
}

fn chomp() -> Search<Rows, impl Fn(&Rows) -> Vec<Rows>> {
    Search::new(|rows: &Rows| bites(rows).into_iter().map(|(_, left)| left).collect())
}

/// All non-empty positions within `shape` that have at most `tiles` tiles.
fn positions(shape: &[usize], tiles: usize) -> Vec<Rows> {
    let mut all = vec![Vec::new()];
    let mut next = 0;
    while let Some(top) = all.get(next).cloned() {
        let bounds =
            [*shape.get(top.len()).unwrap_or(&0), *top.last().unwrap_or(&tiles), tiles - top.iter().sum::<usize>()];
        all.extend((1..=bounds.into_iter().min().unwrap()).map(|row| [&top[..], &[row]].concat()));
        next += 1;
    }
    all.split_off(1)
}
