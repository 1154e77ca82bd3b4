//! Shows that a move exists, by collecting witnesses: moves written as terms of the position.
//!
//! The solver looks for a position at which no witness so far is a permitted move. A move is found there and
//! made into a new witness, until no such position is left or one has no move at all.

use itertools::Itertools;

use super::ask::{Check, Path, Prover};
use crate::budget::Stop;
use crate::strategy::logic::{Num, NumNode, Operator, Prop, Substitution, Var, fixed};

const MAX_WITNESSES: usize = 500;
/// A witness that holds a number above this says little of other positions. Only so many are collected.
const LARGE_NUMBER: i64 = 64;
const MAX_MISFITS: usize = 24;
/// A term may be off by this much.
const LARGEST_OFFSET: i64 = 16;
const MAX_TERMS: usize = 2000;
const SAMPLES: usize = 150;
/// Rules that look at this many binary digits get the digit-by-digit parity of fields among their terms.
const MANY_DIGITS: usize = 4;

struct Witnesses {
    premise: Prop,
    permitted: Prop,
    /// The terms that the rules compare with zero.
    compared: Vec<Num>,
    /// Terms of `p`.
    stock: Vec<Num>,
    /// For each witness, that it is a permitted move at `p`.
    covered: Vec<Prop>,
    misfits: usize,
    /// Positions that meet the premise and have no witness yet. A witness that serves more of them is better.
    samples: Vec<Vec<i64>>,
}

impl Prover<'_, '_> {
    /// That some legal move meets the rule at each position that meets the premise. `clues` only offers terms.
    pub fn move_exists(&mut self, premise: Prop, rule: Prop, clues: Prop, radius: i64) -> Check {
        let (game, permitted) = (&mut *self.game, [self.legal[0], rule]);
        let (premise, permitted) = (game.terms.all([game.valid, premise]), game.terms.all(permitted));
        let small = game.sorted(
            game.terms.list_near(premise, &game.within(40), (&game.p, &game.integers(&game.p)), 10 * SAMPLES).rows(),
        );
        let samples = small.iter().step_by(small.len() / SAMPLES + 1).cloned().collect();
        let (every, compared): (Vec<_>, Vec<_>) =
            [permitted, clues, premise].map(|it| game.terms.subterms(it)).into_iter().unzip();
        let (stock, compared) =
            (self.terms_of_p(&every.concat()), compared.concat().into_iter().map(|it| it.1).unique().collect());
        let mut found = Witnesses { premise, permitted, compared, stock, covered: Vec::new(), misfits: 0, samples };
        match self.search(radius, |prover, radius| prover.stranded(&mut found, radius)) {
            Check::Proved(_) => {
                let count = found.covered.len();
                Check::Proved(Some(format!("by {count} witness{}", if count == 1 { "" } else { "es" })))
            }
            other => other,
        }
    }

    /// A position within `radius` that has no permitted move.
    fn stranded(&mut self, found: &mut Witnesses, radius: i64) -> Result<Option<Path>, Stop> {
        let Some(mut solver) = self.solver(found.premise, &self.ranges(0, radius))? else { return Ok(None) };
        let mut asserted = 0;
        loop {
            for &covered in &found.covered[asserted..] {
                solver.assert(&mut self.game.terms, !covered)?;
            }
            asserted = found.covered.len();
            let Some(key) = solver.solve(&mut self.game.terms, Prop::TRUE, &self.budget)? else { return Ok(None) };
            let Some(to) = self.some_move(found.permitted, &key)? else { return Ok(Some(vec![key])) };
            if asserted >= MAX_WITNESSES || found.misfits >= MAX_MISFITS {
                let at = self.game.show(&key).text;
                let advice = "a strategy that gives each field by an equation would supply one";
                return Err(Stop::Limit(format!(
                    "no witness was found for the moves from positions like {at}; {advice}"
                )));
            }
            self.add_witness(found, &key, &to)?;
        }
    }

    /// A legal move from the position that meets the rule.
    pub fn some_move(&mut self, rule: Prop, key: &[i64]) -> Result<Option<Vec<i64>>, Stop> {
        let (wanted, mut ranges) = (self.game.terms.all([self.legal[0], rule]), fixed(&self.game.p, key));
        let listing = self.game.terms.list(wanted, &ranges, &self.game.q, 1);
        if !listing.is_empty() || listing.gap.is_none() {
            return Ok(listing.rows().next().map(<[i64]>::to_vec));
        }
        ranges.extend(self.game.q.iter().copied().zip(self.game.terms.hull(wanted, &ranges, &self.game.q)));
        let Some(mut solver) = self.solver(wanted, &ranges)? else { return Ok(None) };
        Ok(solver.solve(&mut self.game.terms, Prop::TRUE, &self.budget)?.map(|values| values[key.len()..].to_vec()))
    }

    /// The fields, the model's own terms, and simple combinations of them.
    fn terms_of_p(&mut self, subterms: &[Num]) -> Vec<Num> {
        let own = self.game.own_terms().into_iter().map(|it| it.1).chain(self.game.applied_terms()).collect_vec();
        let (p, integers, terms) = (&self.game.p, self.game.integers(&self.game.p), &mut self.game.terms);
        let mut to_p = Substitution::renaming(terms, &self.game.q, p);
        let mut inner = subterms.iter().map(|&num| to_p.num(terms, num)).unique().collect_vec();
        inner.retain(|&num| terms.free_in_num(num).iter().all(|var| p.contains(var)));
        inner.retain(|&num| !matches!(terms[num], NumNode::Linear(..) | NumNode::Var(_)));
        let digits = inner.iter().filter(|&&it| matches!(terms[it], NumNode::Binary(Operator::Remainder, ..))).count();
        let fields = integers.into_iter().map(|var| terms.var(var)).collect_vec();
        let mut stock = p.iter().map(|&var| terms.var(var)).chain(own.iter().copied()).collect_vec();
        for (&field, sign) in fields.iter().cartesian_product([-1, 1]) {
            stock.push(terms.linear(&[(sign, field)], 0));
            let others = fields.iter().chain(&own).chain(&inner).take(MAX_TERMS / fields.len() / 2);
            stock.extend(others.map(|&other| terms.linear(&[(1, field), (sign, other)], 0)).collect_vec());
        }
        if digits >= MANY_DIGITS && fields.len() > 2 {
            let all_but = |field| fields.iter().copied().filter(move |&other| other != field);
            stock.extend(fields.iter().filter_map(|&it| all_but(it).reduce(|a, b| terms.binary(Operator::Xor, a, b))));
        }
        stock.into_iter().chain(inner).unique().take(2 * MAX_TERMS).collect()
    }

    fn value_at(&self, num: Num, key: &[i64]) -> Option<i64> {
        self.game.terms.range(num, &fixed(&self.game.p, key)).value().filter(|value| value.unsigned_abs() < 1 << 60)
    }

    fn serves(&self, permitted: Prop, witness: &[Num], key: &[i64]) -> bool {
        let to = witness.iter().map(|&num| self.value_at(num, key)).collect::<Option<Vec<_>>>();
        to.is_some_and(|to| self.game.allows(permitted, key, &to) == Ok(true))
    }

    /// Starts from the move itself, and replaces one field after another by the term that serves most samples.
    fn add_witness(&mut self, found: &mut Witnesses, key: &[i64], to: &[i64]) -> Result<(), Stop> {
        self.add_neighbours(found, key);
        let (p, terms) = (&self.game.p, &mut self.game.terms);
        let start = |at: usize| if key[at] == to[at] { terms.var(p[at]) } else { terms.constant(to[at]) };
        let mut witness = (0..key.len()).map(start).collect_vec();
        let places = (0..key.len()).filter(|&at| key[at] != to[at] || key.len() <= 8).collect_vec();
        let mut is_misfit = (0..key.len()).map(|at| key[at] != to[at]).collect_vec();
        for &place in places.iter().chain(&places) {
            self.budget.check()?;
            let known = self.game.q.iter().zip(&witness).zip(&is_misfit).filter(|it| !it.1);
            let roots = self.roots(found, known.map(|((&var, &num), _)| (var, num)).collect(), self.game.q[place]);
            let options = self.options(found, &roots, witness[place], place, key);
            let with = |num| [&witness[..place], &[num], &witness[place + 1..]].concat();
            let viable = options.into_iter().filter(|&num| self.serves(found.permitted, &with(num), key));
            let served = |num| found.samples.iter().filter(|it| self.serves(found.permitted, &with(num), it)).count();
            match viable.take(40).min_by_key(|&num| std::cmp::Reverse(served(num))) {
                Some(best) => (witness[place], is_misfit[place]) = (best, false),
                None => is_misfit[place] = true,
            }
        }
        found.misfits += usize::from(is_misfit.contains(&true));
        found.samples.retain(|sample| !self.serves(found.permitted, &witness, sample));
        let mut substitution: Substitution = self.game.q.iter().copied().zip(witness).collect();
        found.covered.push(substitution.prop(&mut self.game.terms, found.permitted));
        Ok(())
    }

    /// Positions near a large one tell a term that fits from one that has the right value by chance.
    fn add_neighbours(&mut self, found: &mut Witnesses, key: &[i64]) {
        let covered = self.game.terms.any(found.covered.iter().copied());
        for (&place, change) in self.game.numbers.iter().cartesian_product([1, -1, 5, -12, 60]) {
            let mut near = key.to_vec();
            near[place] += change;
            if self.game.meets(found.premise, &near) == Ok(true) && self.game.meets(covered, &near) == Ok(false) {
                found.samples.push(near);
            }
        }
        found.samples.drain(..found.samples.len().saturating_sub(2 * SAMPLES));
    }

    /// Terms for one field of the witness, the likeliest first.
    fn options(&mut self, found: &Witnesses, roots: &[Num], present: Num, place: usize, key: &[i64]) -> Vec<Num> {
        let value = self.value_at(present, key).unwrap_or(0);
        let mut options = vec![self.game.terms.var(self.game.p[place])];
        options.extend(roots.iter().chain(&found.stock).filter(|&&num| self.value_at(num, key) == Some(value)));
        if value.abs() <= LARGE_NUMBER || !self.game.numbers.contains(&place) {
            options.push(self.game.terms.constant(value));
        }
        if self.game.numbers.contains(&place) {
            let gap = |&num: &Num| Some((num, value - self.value_at(num, key)?));
            let near = roots.iter().chain(&found.stock).filter_map(gap).filter(|it| it.1.abs() <= LARGEST_OFFSET);
            let near = near.sorted_by_key(|it| it.1.abs());
            let ends = roots.iter().copied().cartesian_product([0, -1, 1]);
            options.extend(near.chain(ends).map(|(num, by)| self.game.terms.offset(num, by)));
        }
        options.into_iter().unique().collect()
    }

    /// The values of `var` at which a comparison in the rules changes, given terms for other fields.
    fn roots(&mut self, found: &Witnesses, mut others: Substitution, var: Var) -> Vec<Num> {
        let (p, terms) = (&self.game.p, &mut self.game.terms);
        let mut roots = Vec::new();
        for &compared in &found.compared {
            for branch in terms.branches(compared, var) {
                roots.extend(terms.root(branch, var).map(|root| others.num(terms, root)));
            }
        }
        roots.into_iter().unique().filter(|&root| terms.free_in_num(root).iter().all(|it| p.contains(it))).collect()
    }
}
