//! Every test that the grammar allows, with the samples that pass it. Of tests that the samples cannot tell apart,
//! only the cheapest is kept.

use std::collections::hash_map::Entry;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::beam::Goal;
use super::bits::Bits;
use super::grammar::{Grammar, Reach};
use super::rule::{Literal, Test};
use super::samples::Samples;
use super::term::Term;
use crate::budget::{Budget, Stop};

/// The greatest constant, by the reach of a term.
const MAX_FAR: i64 = 40;
const MAX_NEAR: i64 = 4;
const MAX_ZERO: i64 = 1;
/// A term with more values than this is not compared with each.
const MAX_WHOLE: i64 = 64;

/// A positive literal. A case may use it or its negation.
pub struct Atom {
    pub literal: Literal,
    pub cost: f64,
    pub holds: Bits,
}

pub struct Atoms<'s> {
    samples: &'s Samples,
    pub all: Vec<Atom>,
    /// The place of each, by the samples that pass.
    places: FxHashMap<Bits, usize>,
}

impl<'s> Atoms<'s> {
    /// A constant above `inner_radius` could fit the edge of the table and no more, so only `landmarks` may be.
    pub fn new(
        grammar: &Grammar,
        samples: &'s Samples,
        goal: &Goal,
        (inner_radius, landmarks): (i64, &[i64]),
        width: u32,
        budget: &Budget,
    ) -> Result<Atoms<'s>, Stop> {
        let mut atoms = Atoms { samples, all: Vec::new(), places: FxHashMap::default() };
        let mut seen = FxHashSet::default();
        for (term, reach) in &grammar.terms {
            if !seen.insert(term) {
                continue;
            }
            budget.check()?;
            let values = term.values(samples, width);
            let largest = match reach {
                Reach::Whole => MAX_WHOLE,
                Reach::Far => inner_radius.clamp(MAX_ZERO, MAX_FAR),
                Reach::Near => inner_radius.clamp(MAX_ZERO, MAX_NEAR),
                Reach::Zero => MAX_ZERO,
            };
            atoms.compare_with_each(term, &values, largest);
            if *reach == Reach::Whole {
                atoms.add_value_sets(term, &values, goal);
            }
            if *reach == Reach::Far {
                for &landmark in landmarks.iter().filter(|landmark| landmark.abs() > largest) {
                    let equal = values.iter().map(|&value| value == landmark).collect();
                    let at_most = values.iter().map(|&value| value <= landmark).collect();
                    atoms.add_comparisons(term, landmark, equal, at_most);
                }
            }
        }
        for literal in &grammar.literals {
            budget.check()?;
            atoms.add(literal.holds(samples, width), || literal.clone());
        }
        atoms.all.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        Ok(atoms)
    }

    /// Compares a term with each constant within `largest` of zero, in one pass over its values.
    fn compare_with_each(&mut self, term: &Term, values: &[i64], largest: i64) {
        let Some((least, greatest)) = values.iter().copied().minmax().into_option() else { return };
        let constants = least.max(-largest)..=greatest.min(largest);
        let mut at_most = Bits::none_of(values.len());
        let mut equal = vec![at_most.clone(); constants.clone().count()];
        for (sample, &value) in values.iter().enumerate() {
            if constants.contains(&value) {
                equal[(value - constants.start()) as usize].insert(sample);
            } else if value < *constants.start() {
                at_most.insert(sample);
            }
        }
        for (constant, equal) in constants.zip(equal) {
            at_most = at_most.or(&equal);
            self.add_comparisons(term, constant, equal, at_most.clone());
        }
    }

    /// That a term has one of the values that wanted samples give it, and one of those that no barred sample gives it.
    fn add_value_sets(&mut self, term: &Term, values: &[i64], goal: &Goal) {
        if values.iter().any(|value| !(0..MAX_WHOLE).contains(value)) {
            return;
        }
        let taken_by = |samples: &Bits| samples.members().fold(0, |set: u64, sample| set | 1 << values[sample]);
        let needed = taken_by(&goal.wanted);
        for set in [needed, needed & !taken_by(&goal.barred)].into_iter().filter(|set| set.count_ones() > 1) {
            let holds = values.iter().map(|&value| set >> value & 1 == 1).collect();
            let rows = || (0..MAX_WHOLE).filter(|value| set >> value & 1 == 1).map(|value| vec![value]).collect();
            self.add(holds, || Literal::new(vec![term.clone()], Test::Among(rows())));
        }
    }

    fn add_comparisons(&mut self, term: &Term, constant: i64, equal: Bits, at_most: Bits) {
        self.add(equal, || Literal::equation(term.clone(), constant));
        self.add(at_most, || Literal::new(vec![term.clone()], Test::AtMost(constant)));
    }

    fn add(&mut self, holds: Bits, literal: impl FnOnce() -> Literal) {
        if holds.is_empty() || holds.count() as usize == self.samples.count() {
            return;
        }
        let literal = literal();
        let atom = Atom { cost: literal.cost(), literal, holds: holds.clone() };
        match self.places.entry(holds) {
            Entry::Occupied(place) if atom.cost < self.all[*place.get()].cost => self.all[*place.get()] = atom,
            Entry::Occupied(_) => {}
            Entry::Vacant(place) => {
                place.insert(self.all.len());
                self.all.push(atom);
            }
        }
    }
}
