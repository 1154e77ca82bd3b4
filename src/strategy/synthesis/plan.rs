//! Takes winning positions with their winning moves; gives a guess at a strategy that names its move: a few branches,
//! each with a test and a formula for each integer of the next position.
//!
//! The branches are learned one after another, each from the examples that the earlier ones leave. Nothing here needs
//! to be right, as a plan is shown only once it is proved.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::atoms::Atoms;
use super::beam::{Goal, conjunctions, seeds, yield_of};
use super::bits::Bits;
use super::grammar::Grammar;
use super::rule::{Case, Rule};
use super::samples::{Sample, Samples};
use super::targets::targets;
use super::term::Term;
use crate::budget::{Budget, Stop};

const MAX_BRANCHES: usize = 6;
/// A plan that costs more is no easier to follow than the rule itself.
const MAX_COST: f64 = 75.0;
/// What one more branch costs. It is high, so that few wide branches win over many cheap ones.
const OVERHEAD: f64 = 25.0;
/// A formula is a target and a constant up to this.
const MAX_OFFSET: i64 = 16;
const BEAM_WIDTH: usize = 6;
/// For how many moves a test is sought, in each step.
const MAX_RIVALS: usize = 6;

/// A position that is not losing.
pub struct Example {
    pub sample: Sample,
    /// For each winning move, the integers after it.
    pub wins: Vec<Vec<i64>>,
}

/// The first branch whose guard holds gives the move. The guard of the last is empty.
pub struct Plan(pub Vec<Branch>);

pub struct Branch {
    pub guard: Case,
    /// One for each integer field.
    pub values: Vec<Term>,
}

/// Formulas for the first few fields.
#[derive(Clone)]
struct Move {
    values: Vec<Term>,
    cost: f64,
    /// The winning moves that agree with them. They are numbered through all examples.
    fits: Bits,
}

pub struct Planner<'p> {
    rule: &'p Rule,
    /// The columns of the integer fields.
    integers: &'p [usize],
    samples: Samples,
    /// The example to which each winning move belongs.
    owners: Vec<usize>,
    /// For each field, the formulas that fit some winning moves.
    options: Vec<Vec<Move>>,
    width: u32,
    budget: &'p Budget,
}

impl<'p> Planner<'p> {
    /// There must be an example, and each must have a winning move.
    pub fn new(rule: &'p Rule, integers: &'p [usize], examples: &[Example], width: u32, budget: &'p Budget) -> Self {
        let samples = Samples::new(examples.iter().map(|example| &example.sample));
        let owners = examples.iter().enumerate().flat_map(|(place, example)| vec![place; example.wins.len()]).collect();
        let mut planner = Planner { rule, integers, samples, owners, options: Vec::new(), width, budget };
        let targets = targets(rule, integers, planner.samples.columns.len());
        let values = targets.iter().map(|target| target.values(&planner.samples, width)).collect_vec();
        for (field, &column) in integers.iter().enumerate() {
            let wanted = examples.iter().flat_map(|example| &example.wins).map(|win| win[field]).collect_vec();
            let formulas = targets.iter().zip(&values);
            let options = formulas.flat_map(|(target, values)| planner.with_offsets(target, values, column, &wanted));
            let options = options.sorted_by(|a, b| a.cost.total_cmp(&b.cost)).unique_by(|option| option.fits.clone());
            planner.options.push(options.collect());
        }
        planner
    }

    /// The target plus each constant with which it gives the wanted value of some moves.
    fn with_offsets(&self, target: &Term, values: &[i64], column: usize, wanted: &[i64]) -> Vec<Move> {
        let mut by_offset: FxHashMap<i64, Bits> = FxHashMap::default();
        for (win, (&owner, wanted)) in self.owners.iter().zip(wanted).enumerate() {
            let offset = wanted.wrapping_sub(values[owner]);
            if (-MAX_OFFSET..=MAX_OFFSET).contains(&offset) {
                by_offset.entry(offset).or_insert_with(|| Bits::none_of(self.owners.len())).insert(win);
            }
        }
        let option = |(offset, fits): (i64, Bits)| {
            let value = target.offset(offset);
            // A field that stays is nothing to take in.
            let cost = if value == Term::Column(column) { 0.0 } else { 0.5 + value.cost() };
            Move { values: vec![value], cost, fits }
        };
        by_offset.into_iter().sorted_by_key(|&(offset, _)| offset).map(option).collect()
    }

    pub fn learn(&self) -> Result<Option<Plan>, Stop> {
        let mut left = self.samples.all();
        let mut branches = Vec::new();
        let mut cost = 0.0;
        while branches.len() < MAX_BRANCHES && cost < MAX_COST {
            let mut rivals = Vec::new();
            for candidate in self.moves_for(&left)?.into_iter().take(MAX_RIVALS) {
                if let Some(guard) = self.guard(&candidate, &left)? {
                    let covered = left.and(&guard.holds(&self.samples, self.width));
                    let merit = yield_of(covered.count(), candidate.cost + guard.cost(), OVERHEAD);
                    rivals.push((merit, guard, candidate));
                }
            }
            // A move that needs no guard ends the plan.
            let best = rivals.into_iter().rev().max_by(|a, b| {
                let [a_ends, b_ends] = [a, b].map(|(_, guard, _)| guard.0.is_empty());
                a_ends.cmp(&b_ends).then(a.0.total_cmp(&b.0))
            });
            let Some((_, guard, chosen)) = best else { break };
            cost += chosen.cost + guard.cost();
            left = left.without(&guard.holds(&self.samples, self.width));
            branches.push(Branch { guard, values: chosen.values });
            if left.is_empty() {
                return Ok(Some(Plan(branches)).filter(|_| cost <= MAX_COST));
            }
        }
        Ok(None)
    }

    /// Moves that win at many of these examples, the best first.
    fn moves_for(&self, left: &Bits) -> Result<Vec<Move>, Stop> {
        let open: Bits = self.owners.iter().map(|&owner| left.contains(owner)).collect();
        let merit = |candidate: &Move| yield_of(candidate.fits.count(), candidate.cost, OVERHEAD);
        let mut found = Vec::new();
        for seed in seeds(&open) {
            let mut beam = vec![Move { values: Vec::new(), cost: 0.0, fits: open.clone() }];
            for options in &self.options {
                self.budget.check()?;
                let fitting = options.iter().filter(|option| option.fits.contains(seed));
                let extended = beam.iter().cartesian_product(fitting).map(|(begun, option)| {
                    let fits = begun.fits.and(&option.fits);
                    (yield_of(fits.count(), begun.cost + option.cost, OVERHEAD), begun, option, fits)
                });
                let best = extended.k_largest_by(BEAM_WIDTH, |a, b| a.0.total_cmp(&b.0));
                let joined = best.map(|(_, begun, option, fits)| Move {
                    values: [&begun.values[..], &option.values].concat(),
                    cost: begun.cost + option.cost,
                    fits,
                });
                beam = joined.collect();
            }
            found.extend(beam.into_iter().take(2));
        }
        found.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        Ok(found.into_iter().unique_by(|candidate| candidate.fits.clone()).collect())
    }

    /// A test that many of these examples pass, and only those at which the move wins.
    fn guard(&self, candidate: &Move, left: &Bits) -> Result<Option<Case>, Stop> {
        let served: FxHashSet<usize> = candidate.fits.members().map(|win| self.owners[win]).collect();
        let wanted: Bits = (0..self.samples.count()).map(|example| served.contains(&example)).collect();
        let goal = Goal { barred: left.without(&wanted), wanted, overhead: OVERHEAD };
        if goal.barred.is_empty() {
            return Ok(Some(Case(Vec::new())));
        }
        let grammar = Grammar::of_guards(self.rule, self.integers, self.samples.columns.len(), &candidate.values);
        let inner_radius = self.samples.radii.iter().max().map_or(0, |radius| radius / 2);
        let atoms = Atoms::new(&grammar, &self.samples, &goal, (inner_radius, &[]), self.width, self.budget)?.all;
        let atoms = atoms.iter().collect_vec();
        let seed = seeds(&goal.wanted)[0];
        Ok(conjunctions(&atoms, seed, &goal, &mut 0.0, self.budget)?.into_iter().next())
    }
}
