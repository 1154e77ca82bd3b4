//! Property tests of the verifier. A failure prints its seed and its model.

mod arithmetic;
mod draws;
mod far;
mod formulas;
mod heaps;
mod minimax;
mod relations;

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::model::{self, Dialect, Model};
use crate::source::Memory;

pub(super) fn load(text: &str) -> Model {
    let loaded = model::load("game.als".as_ref(), &Memory::default().with("game.als", text), Dialect::V6);
    loaded.model.unwrap_or_else(|| panic!("{:#?} in\n{text}", loaded.diagnostics))
}

/// Runs a test on each seed. `TEMPER_ROUNDS` multiplies their number.
pub(super) fn for_seeds(count: u64, mut test: impl FnMut(u64, &mut Rng)) {
    let factor = std::env::var("TEMPER_ROUNDS").map_or(1, |text| text.parse().expect("TEMPER_ROUNDS is a number"));
    (0..count * factor).for_each(|seed| test(seed, &mut Rng::with_seed(seed)));
}

fn names(all: &[&str]) -> Vec<String> {
    all.iter().map(|&name| name.to_owned()).collect()
}

/// The moves from each position.
type Moves<P> = BTreeMap<P, Vec<P>>;

/// The positions that are lost and those that are won, by repeating the definition until nothing changes.
fn minimax_of<P: Copy + Ord>(moves: &Moves<P>) -> (BTreeSet<P>, BTreeSet<P>) {
    let won = least_set(moves, |at, won| moves[at].iter().any(|to| moves[to].iter().all(|reply| won.contains(reply))));
    let lost = moves.keys().copied().filter(|at| moves[at].iter().all(|to| won.contains(to))).collect();
    (lost, won)
}

/// The positions from which a move is permitted, and every permitted move wins.
fn won_by<P: Copy + Ord>(permitted: &Moves<P>, moves: &Moves<P>) -> BTreeSet<P> {
    least_set(moves, |at, won| {
        let is_safe = |to: &P| moves[to].iter().all(|reply| won.contains(reply));
        !permitted[at].is_empty() && permitted[at].iter().all(is_safe)
    })
}

/// Starts from no position, and adds those that belong until there are no more.
fn least_set<P: Copy + Ord>(moves: &Moves<P>, belongs: impl Fn(&P, &BTreeSet<P>) -> bool) -> BTreeSet<P> {
    let mut set = BTreeSet::new();
    loop {
        let before = set.len();
        for at in moves.keys() {
            if belongs(at, &set) {
                set.insert(*at);
            }
        }
        if set.len() == before {
            return set;
        }
    }
}
