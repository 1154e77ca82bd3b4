//! Turns one move at one position into a witness: a term of `p` for each field of `q`, which serves at many.
//!
//! All of this is guessing. `existence` says why a poor guess costs only time.

use std::cmp::Reverse;

use itertools::Itertools;

use super::ask::Prover;
use crate::budget::Stop;
use crate::strategy::logic::{Num, NumNode, Operator, Prop, Substitution, Var};

const MAX_WITNESSES: usize = 500;
/// A witness that holds a number above this says little of other positions. Only so many are collected.
const LARGE_NUMBER: i64 = 64;
const MAX_MISFITS: usize = 24;
/// A term may be off by this much.
const MAX_OFFSET: i64 = 16;
const MAX_TERMS: usize = 2000;
/// How many terms are compared for one field.
const MAX_RIVALS: usize = 40;
/// How many trials of a term on a sample take as long as a unit of a solver's work.
const TRIALS_PER_UNIT: u64 = 4;
/// In a key of more places, those that the move leaves alone are taken to stay.
const SHORT_KEY: usize = 8;
const SAMPLES: usize = 150;
const SAMPLE_RADIUS: i64 = 40;
/// Rules that look at this many binary digits get the digit-by-digit parity of fields among their terms.
const MANY_DIGITS: usize = 4;

pub struct Witnesses {
    pub premise: Prop,
    pub permitted: Prop,
    /// For each witness, that it is a permitted move at `p`.
    pub serving: Vec<Prop>,
    clues: Prop,
    /// The terms that the rules compare with zero.
    compared: Vec<Num>,
    /// Terms of `p`.
    stock: Vec<Num>,
    /// How many witnesses hold a large number.
    misfits: usize,
    /// Positions that meet the premise and have no witness yet. A witness that serves more of them is better.
    samples: Vec<Vec<i64>>,
}

impl Witnesses {
    pub fn new(premise: Prop, permitted: Prop, clues: Prop) -> Witnesses {
        Witnesses {
            premise,
            permitted,
            serving: Vec::new(),
            clues,
            compared: Vec::new(),
            stock: Vec::new(),
            misfits: 0,
            samples: Vec::new(),
        }
    }

    /// Gathers what witnesses are made of and tried on.
    fn prepare(&mut self, prover: &mut Prover) {
        let game = &*prover.game;
        let integers = game.integers(&game.p);
        let small = game.terms.list_near(self.premise, &game.within(SAMPLE_RADIUS), (&game.p, &integers), 10 * SAMPLES);
        let small = game.sorted(small.rows());
        self.samples = small.iter().step_by(small.len() / SAMPLES + 1).cloned().collect();
        let subterms = [self.permitted, self.clues, self.premise].map(|prop| game.terms.subterms(prop));
        self.compared = subterms.iter().flat_map(|found| &found.comparisons).map(|&(_, num)| num).unique().collect();
        self.stock = terms_of_p(prover, &subterms.map(|found| found.nums).concat());
    }

    /// Adds a witness that serves at `key`, where the move to `to` is permitted.
    pub fn add(&mut self, prover: &mut Prover, key: &[i64], to: &[i64]) -> Result<(), Stop> {
        if self.serving.len() >= MAX_WITNESSES || self.misfits >= MAX_MISFITS {
            let at = prover.game.show(key).text;
            let advice = "a strategy that gives each field by an equation would supply one";
            return Err(Stop::Limit(format!("no witness was found for the moves from positions like {at}; {advice}")));
        }
        prover.budget.check()?;
        if self.serving.is_empty() {
            self.prepare(prover);
        }
        self.add_neighbours(prover, key);
        let witness = self.generalise(prover, key, to)?;
        let mut samples = std::mem::take(&mut self.samples);
        samples.retain(|sample| !self.serves(prover, &witness, sample));
        self.samples = samples;
        let mut substitution: Substitution = prover.game.q.iter().copied().zip(witness).collect();
        self.serving.push(substitution.prop(&mut prover.game.terms, self.permitted));
        Ok(())
    }

    /// Starts from the move itself, and replaces one field after another by the term that serves most samples.
    fn generalise(&mut self, prover: &mut Prover, key: &[i64], to: &[i64]) -> Result<Vec<Num>, Stop> {
        let game = &mut *prover.game;
        let mut is_misfit = key.iter().zip(to).map(|(before, after)| before != after).collect_vec();
        let literally =
            |at: usize| if is_misfit[at] { game.terms.constant(to[at]) } else { game.terms.var(game.p[at]) };
        let mut witness = (0..key.len()).map(literally).collect_vec();
        let places = (0..key.len()).filter(|&place| is_misfit[place] || key.len() <= SHORT_KEY).collect_vec();
        // The second pass lets each field build on the terms that the later ones got in the first.
        for &place in places.iter().chain(&places) {
            // A turn may overrun by one witness, but the game's own time limit is kept.
            prover.game.budget.check()?;
            let settled = (0..key.len()).filter(|&at| !is_misfit[at]).map(|at| (prover.game.q[at], witness[at]));
            let settled = settled.collect();
            let roots = self.roots(prover, settled, prover.game.q[place]);
            let options = self.options(prover, &roots, witness[place], place, key);
            let serves = |num, at: &[i64]| {
                let changed = [&witness[..place], &[num], &witness[place + 1..]].concat();
                self.serves(prover, &changed, at)
            };
            let rivals = options.into_iter().filter(|&num| serves(num, key)).take(MAX_RIVALS);
            let rivals = rivals.collect_vec();
            // Trying terms is work too, of which the other methods should get as much.
            prover.budget.count((rivals.len() * self.samples.len()) as u64 / TRIALS_PER_UNIT);
            let best =
                rivals.into_iter().min_by_key(|&num| Reverse(self.samples.iter().filter(|at| serves(num, at)).count()));
            is_misfit[place] = best.is_none();
            witness[place] = best.unwrap_or(witness[place]);
        }
        self.misfits += usize::from(is_misfit.contains(&true));
        Ok(witness)
    }

    fn serves(&self, prover: &Prover, witness: &[Num], key: &[i64]) -> bool {
        let to: Option<Vec<i64>> = witness.iter().map(|&num| prover.value_at(num, key)).collect();
        to.is_some_and(|to| prover.game.allows(self.permitted, key, &to) == Ok(true))
    }

    /// Positions near a large one tell a term that fits from one that has the right value by chance.
    fn add_neighbours(&mut self, prover: &mut Prover, key: &[i64]) {
        let game = &mut *prover.game;
        let is_served = game.terms.any(self.serving.iter().copied());
        for (&place, change) in game.numbers.iter().cartesian_product([1, -1, 5, -12, 60]) {
            let mut near = key.to_vec();
            near[place] += change;
            if game.meets(self.premise, &near) == Ok(true) && game.meets(is_served, &near) == Ok(false) {
                self.samples.push(near);
            }
        }
        self.samples.drain(..self.samples.len().saturating_sub(2 * SAMPLES));
    }

    /// Terms for one field of the witness, the likeliest first.
    fn options(&self, prover: &mut Prover, roots: &[Num], present: Num, place: usize, key: &[i64]) -> Vec<Num> {
        let value = prover.value_at(present, key).unwrap_or(0);
        let is_integer = prover.game.numbers.contains(&place);
        let with_gap = |&num: &Num| Some((num, value - prover.value_at(num, key)?));
        let mut near = roots.iter().chain(&self.stock).filter_map(with_gap).collect_vec();
        near.retain(|(_, gap)| gap.abs() <= MAX_OFFSET);
        near.sort_by_key(|(_, gap)| gap.abs());

        let terms = &mut prover.game.terms;
        let mut options = vec![terms.var(prover.game.p[place])];
        options.extend(near.iter().filter(|&&(_, gap)| gap == 0).map(|&(num, _)| num));
        if value.abs() <= LARGE_NUMBER || !is_integer {
            options.push(terms.constant(value));
        }
        if is_integer {
            let beside_roots = roots.iter().copied().cartesian_product([0, -1, 1]);
            options.extend(near.into_iter().chain(beside_roots).map(|(num, by)| terms.offset(num, by)));
        }
        options.into_iter().unique().collect()
    }

    /// The values of `var` at which a comparison in the rules changes, given terms for other fields.
    fn roots(&self, prover: &mut Prover, mut others: Substitution, var: Var) -> Vec<Num> {
        let terms = &mut prover.game.terms;
        let mut roots = Vec::new();
        for &compared in &self.compared {
            for branch in terms.branches(compared, var) {
                if let Some(root) = terms.root(branch, var) {
                    roots.push(others.num(terms, root));
                }
            }
        }
        roots.retain(|&root| terms.free_in_num(root).iter().all(|var| prover.game.p.contains(var)));
        roots.into_iter().unique().collect()
    }
}

/// The fields, the model's own terms, and simple combinations of them.
fn terms_of_p(prover: &mut Prover, subterms: &[Num]) -> Vec<Num> {
    let game = &mut *prover.game;
    let mut own = game.own_terms().into_iter().map(|(_, num)| num).collect_vec();
    own.extend(game.applied_terms());
    let integers = game.integers(&game.p);
    let terms = &mut game.terms;
    let fields = integers.into_iter().map(|var| terms.var(var)).collect_vec();

    let mut to_p = Substitution::renaming(terms, &game.q, &game.p);
    let mut inner = subterms.iter().map(|&num| to_p.num(terms, num)).unique().collect_vec();
    inner.retain(|&num| terms.free_in_num(num).iter().all(|var| game.p.contains(var)));
    inner.retain(|&num| !matches!(terms[num], NumNode::Linear(..) | NumNode::Var(_)));

    let mut stock = game.p.iter().map(|&var| terms.var(var)).collect_vec();
    stock.extend(&own);
    for (&field, sign) in fields.iter().cartesian_product([-1, 1]) {
        stock.push(terms.scaled(field, sign));
        for &other in fields.iter().chain(&own).chain(&inner).take(MAX_TERMS / fields.len() / 2) {
            stock.push(terms.linear(&[(1, field), (sign, other)], 0));
        }
    }
    let remainders = inner.iter().filter(|&&num| matches!(terms[num], NumNode::Binary(Operator::Remainder, ..)));
    if remainders.count() >= MANY_DIGITS && fields.len() > 2 {
        for &field in &fields {
            let others = fields.iter().copied().filter(|&other| other != field);
            stock.extend(others.reduce(|a, b| terms.binary(Operator::Xor, a, b)));
        }
    }
    stock.into_iter().chain(inner).unique().take(2 * MAX_TERMS).collect()
}
