//! Questions about single positions and moves: their sizes, which there are, and what holds of them. A search that
//! cannot decide says so, by a gap in its listing or by an error.

use itertools::Itertools;
use smallvec::SmallVec;

use super::Game;
use crate::budget::Stop;
use crate::source::{Code, Diagnostic};
use crate::strategy::Halt;
use crate::strategy::logic::{Interval, Listing, Prop, Ranges, Var, fixed};

/// A key that comes from outside holds no number this large.
pub(super) const MAX_GIVEN_VALUE: u64 = 1 << 62;

impl Game<'_> {
    /// The variables of a position that hold the model's integers.
    pub fn integers(&self, position: &[Var]) -> Vec<Var> {
        self.numbers.iter().map(|&place| position[place]).collect()
    }

    /// The greatest magnitude among a position's integers.
    pub fn radius(&self, key: &[i64]) -> i64 {
        self.numbers.iter().map(|&place| key[place].abs()).max().unwrap_or(0)
    }

    /// The radius of a position, and then the sum of all magnitudes in its key.
    pub fn size(&self, key: &[i64]) -> (i64, u64) {
        (self.radius(key), key.iter().fold(0, |sum: u64, value| sum.saturating_add(value.unsigned_abs())))
    }

    /// Orders positions from small to large, and puts a positive number before its negative.
    pub fn rank(&self, key: &[i64]) -> impl Ord + use<> {
        (self.size(key), tie_break(key).collect::<SmallVec<[_; 4]>>())
    }

    /// The keys, each once and the smallest first.
    pub fn sorted<'k>(&self, keys: impl Iterator<Item = &'k [i64]>) -> Vec<Vec<i64>> {
        keys.sorted_by_cached_key(|key| self.rank(key)).dedup().map(<[i64]>::to_vec).collect()
    }

    /// That the integers of `p` lie within `radius` of zero.
    pub fn within(&self, radius: i64) -> Ranges {
        self.integers(&self.p).into_iter().map(|var| (var, Interval::around_zero(radius))).collect()
    }

    /// The same as a proposition.
    pub fn is_within(&mut self, radius: i64) -> Prop {
        let mut bounds = Vec::new();
        for (var, range) in self.within(radius) {
            let num = self.terms.var(var);
            bounds.push(self.terms.within(num, range));
        }
        self.terms.all(bounds)
    }

    /// The valid positions that meet a property and lie within `radius`; the smallest, if there are too many.
    pub fn positions(&mut self, property: Prop, radius: i64, most: usize) -> Listing {
        let wanted = self.terms.all([property, self.valid]);
        let range = self.within(radius);
        let listing = self.terms.list_filtered((wanted, self.valid), &range, &self.p, most);
        if listing.gap.is_none() || self.numbers.is_empty() || self.budget.check().is_err() {
            return listing;
        }
        self.terms.list_near(wanted, &range, (&self.p, &self.integers(&self.p)), most)
    }

    /// A radius that holds all positions that meet the property; that of [`Interval::ALL`] if none is known.
    pub fn reach_of(&mut self, property: Prop) -> i64 {
        let wanted = self.terms.all([property, self.valid]);
        self.terms.hull(wanted, &[], &self.integers(&self.p)).iter().map(|range| range.radius()).max().unwrap_or(0)
    }

    /// Whether the positions that meet the property are known to be finitely many.
    pub fn has_bounds(&mut self, property: Prop) -> bool {
        self.reach_of(property) < Interval::ALL.radius()
    }

    /// The key, if it is that of a position.
    pub fn checked<'k>(&self, key: &'k [i64]) -> Result<&'k [i64], Halt> {
        let fits = key.len() == self.p.len() && key.iter().all(|value| value.unsigned_abs() < MAX_GIVEN_VALUE);
        if !fits || !self.meets(self.valid, key)? {
            return Err(Diagnostic::error(Code::NoPosition, "that is not a position of this game").into());
        }
        Ok(key)
    }

    /// False only if it is certain that no position meets the property.
    pub fn may_have(&mut self, property: Prop) -> bool {
        let wanted = self.terms.all([property, self.valid]);
        let listing = self.terms.list(wanted, &[], &[], 1);
        !listing.is_empty() || listing.gap.is_some()
    }

    /// The values of `q` that meet a rule which implies `legal`, when `p` is the given position.
    pub fn every_move(&self, rule: Prop, key: &[i64], most: usize) -> Listing {
        self.terms.list_filtered((rule, self.legal), &fixed(&self.p, key), &self.q, most)
    }

    /// As [`Game::every_move`], but if there are too many, those to the smallest positions.
    pub fn moves(&self, rule: Prop, key: &[i64], most: usize) -> Listing {
        self.terms.list_near(rule, &fixed(&self.p, key), (&self.q, &self.integers(&self.q)), most)
    }

    /// `None` if that could not be worked out.
    pub fn has_move(&self, rule: Prop, key: &[i64]) -> Option<bool> {
        let listing = self.terms.list(rule, &fixed(&self.p, key), &[], 1);
        let is_decided = !listing.is_empty() || listing.gap.is_none();
        is_decided.then_some(!listing.is_empty())
    }

    /// Whether a position meets a property.
    pub fn meets(&self, property: Prop, key: &[i64]) -> Result<bool, Stop> {
        self.terms.holds(property, &fixed(&self.p, key)).ok_or_else(|| self.undecided_at(key))
    }

    /// Whether a proposition holds of a move.
    pub fn allows(&self, rule: Prop, from: &[i64], to: &[i64]) -> Result<bool, Stop> {
        let given = [fixed(&self.p, from), fixed(&self.q, to)].concat();
        self.terms.holds(rule, &given).ok_or_else(|| self.undecided_at(from))
    }

    fn undecided_at(&self, key: &[i64]) -> Stop {
        if let Err(stop) = self.budget.check() {
            return stop;
        }
        let at = self.show(key).text;
        Stop::Limit(format!("a quantifier over integers or a number past 2^63 could not be worked out at {at}"))
    }
}

/// Orders the positions of one size.
pub fn tie_break(key: &[i64]) -> impl Iterator<Item = u64> {
    key.iter().map(|&value| value.unsigned_abs() << 1 | u64::from(value < 0))
}
