//! Finds cheap conjunctions of atoms that hold of one chosen sample, of many like it, and of none that is barred.
//!
//! It is a beam search that adds one literal at a time, led by the information gain of Quinlan's FOIL (1990).

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::atoms::Atom;
use super::bits::Bits;
use super::rule::Case;
use crate::budget::{Budget, Stop};

const BEAM_WIDTH: usize = 8;
/// The beam is filled from at most this many of the best extensions.
const MAX_EXTENSIONS: usize = 2_000;
const MAX_LITERALS: usize = 7;
/// How many finished conjunctions are returned.
const FINALISTS: usize = 4;
/// No literal costs less.
const LEAST_COST: f64 = 2.0;
/// A conjunction stays in the race while its yield can reach this share of the best, as its siblings and its mirror
/// images may yet add to it.
const SLACK: f64 = 0.5;

/// A conjunction in the making.
#[derive(Clone)]
struct Partial {
    /// Places in the list of atoms.
    atoms: Vec<usize>,
    cost: f64,
    /// The wanted and the barred samples of which it holds.
    wanted: Bits,
    barred: Bits,
}

/// One more atom for a member of the beam.
struct Extension {
    parent: usize,
    atom: usize,
    merit: f64,
}

/// The samples that a case covers for each unit of its cost, if being one more case costs `overhead`.
pub fn yield_of(covered: u32, cost: f64, overhead: f64) -> f64 {
    f64::from(covered) / (cost + overhead)
}

/// What the cases of a rule must cover and must not.
pub struct Goal {
    /// Those that no case covers yet.
    pub wanted: Bits,
    pub barred: Bits,
    /// The greater it is, the more a case may cost to cover a few more samples.
    pub overhead: f64,
}

/// A few of the wanted samples, from the outer part of the table, where an equation seldom holds by chance.
pub fn seeds(wanted: &Bits) -> Vec<usize> {
    let members = wanted.members().collect_vec();
    [97, 81, 62].into_iter().map(|percent| members[members.len() * percent / 100]).dedup().collect()
}

/// The best conjunctions that hold of `seed`, unless they fall far short of `best_yield`, which is kept up to date.
pub fn conjunctions(
    atoms: &[&Atom],
    seed: usize,
    goal: &Goal,
    best_yield: &mut f64,
    budget: &Budget,
) -> Result<Vec<Case>, Stop> {
    let Goal { wanted, barred, overhead } = goal;
    let yield_of = |covered, cost| yield_of(covered, cost, *overhead);
    let precision = |wanted: u32, barred: u32| (f64::from(wanted) / f64::from(wanted + barred)).ln();
    let precision_at_first = precision(wanted.count(), barred.count());
    let mut beam = vec![Partial { atoms: Vec::new(), cost: 0.0, wanted: wanted.clone(), barred: barred.clone() }];
    let mut finished: Vec<(f64, Vec<usize>)> = Vec::new();
    for _ in 0..MAX_LITERALS {
        let mut extensions = Vec::new();
        for (parent, partial) in beam.iter().enumerate() {
            budget.check()?;
            let [wanted, barred] = [&partial.wanted, &partial.barred].map(Bits::sparse);
            let [wanted_before, barred_before] = [&partial.wanted, &partial.barred].map(Bits::count);
            for (place, atom) in atoms.iter().enumerate() {
                let cost = partial.cost + atom.cost;
                // The atoms are sorted by cost.
                if yield_of(wanted_before, cost) < SLACK * *best_yield {
                    break;
                }
                // Of an atom and its negation, only the one that holds of the seed is of use.
                let kept = |passing: u32, all: u32| if atom.holds.contains(seed) { passing } else { all - passing };
                let wanted = kept(wanted.count_in(&atom.holds), wanted_before);
                if yield_of(wanted, cost) < SLACK * *best_yield {
                    continue;
                }
                let barred = kept(barred.count_in(&atom.holds), barred_before);
                if barred == 0 {
                    *best_yield = best_yield.max(yield_of(wanted, cost));
                    finished.push((yield_of(wanted, cost), [&partial.atoms[..], &[place]].concat()));
                } else if barred < barred_before && yield_of(wanted, cost + LEAST_COST) >= SLACK * *best_yield {
                    let gain = f64::from(wanted) * (precision(wanted, barred) - precision_at_first);
                    extensions.push(Extension { parent, atom: place, merit: gain / (cost + overhead).sqrt() });
                }
            }
        }
        beam = next_beam(atoms, seed, &beam, extensions);
    }
    finished.sort_by(|a, b| b.0.total_cmp(&a.0));
    let literal = |&place: &usize| atoms[place].literal.signed(atoms[place].holds.contains(seed));
    let distinct = finished.into_iter().map(|(_, places)| places.into_iter().sorted().collect_vec()).unique();
    Ok(distinct.take(FINALISTS).map(|places| Case(places.iter().map(literal).collect())).collect())
}

/// The extensions of most merit. No two cover the same wanted samples and about as many barred ones, which
/// keeps the beam from filling with small variations of one idea.
fn next_beam(atoms: &[&Atom], seed: usize, beam: &[Partial], mut extensions: Vec<Extension>) -> Vec<Partial> {
    let best_first = |a: &Extension, b: &Extension| b.merit.total_cmp(&a.merit);
    if extensions.len() > MAX_EXTENSIONS {
        extensions.select_nth_unstable_by(MAX_EXTENSIONS, best_first);
        extensions.truncate(MAX_EXTENSIONS);
    }
    extensions.sort_by(|a, b| best_first(a, b).then((a.parent, a.atom).cmp(&(b.parent, b.atom))));
    let mut seen = FxHashSet::default();
    let mut next = Vec::new();
    for Extension { parent, atom, .. } in extensions {
        let Atom { holds, cost, .. } = atoms[atom];
        let restricted = |set: &Bits| if holds.contains(seed) { set.and(holds) } else { set.without(holds) };
        let parent = &beam[parent];
        let wanted = restricted(&parent.wanted);
        let barred = restricted(&parent.barred);
        if seen.insert((wanted.clone(), barred.count().ilog2())) {
            next.push(Partial {
                atoms: [&parent.atoms[..], &[atom]].concat(),
                cost: parent.cost + cost,
                wanted,
                barred,
            });
        }
        if next.len() == BEAM_WIDTH {
            break;
        }
    }
    next
}
