//! Relations as values, with the relational operators.
//!
//! A relation is a sorted list of tuples together with [`Zone`]s for what is too large to list. All
//! operators are exact; one whose result would not fit in memory gives [`TooLarge`].

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::zone::Zone;
use crate::budget::Stop;
use crate::instance::{Atom, Relation, Tuple};

/// The most tuples that a relation may list.
pub const MAX_TUPLES: usize = 1 << 22;
const MAX_ZONES: usize = 1 << 12;
/// A zone with no more tuples than this is listed.
const SMALL_ZONE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge;

/// Why an operator that polls has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unfinished {
    TooLarge,
    Stopped(Stop),
}

impl From<TooLarge> for Unfinished {
    fn from(_: TooLarge) -> Unfinished {
        Unfinished::TooLarge
    }
}

/// Is told of the tuples that were read since its last call, and fails when the work should stop.
/// Joins and closures take one, since their time is not bounded by the size of their operands and result.
pub type Poll<'a, E> = dyn FnMut(usize) -> Result<(), E> + 'a;

/// Clones are cheap. `==` compares representations; [`Rel::equals`] compares tuples.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rel {
    arity: usize,
    /// Ascending, without repeats.
    tuples: Rc<[Tuple]>,
    /// They may overlap each other and `tuples`.
    zones: Rc<[Zone]>,
}

fn concat(left: &[Atom], right: &[Atom]) -> Tuple {
    left.iter().chain(right).copied().collect()
}

fn within(size: usize, limit: usize) -> Result<(), TooLarge> {
    if size <= limit { Ok(()) } else { Err(TooLarge) }
}

/// Disjoint from `holes`, and from each other if `zones` are.
fn punch<'z>(zones: Vec<Zone>, holes: impl IntoIterator<Item = &'z Zone>) -> Result<Vec<Zone>, TooLarge> {
    holes.into_iter().try_fold(zones, |zones, hole| {
        let pieces: Vec<Zone> = zones.into_iter().flat_map(|zone| zone.difference(hole)).collect();
        within(pieces.len(), MAX_ZONES).map(|()| pieces)
    })
}

impl Rel {
    pub fn of_tuples(arity: usize, tuples: impl IntoIterator<Item = Tuple>) -> Rel {
        Rel::build(arity, tuples.into_iter().collect(), Vec::new())
    }

    pub fn of_relation(arity: usize, relation: &Relation) -> Rel {
        Rel::of_tuples(arity, relation.iter().cloned())
    }

    pub fn empty(arity: usize) -> Rel {
        Rel { arity, tuples: Rc::default(), zones: Rc::default() }
    }

    pub fn atom(atom: Atom) -> Rel {
        Rel::tuple(&[atom])
    }

    pub fn tuple(atoms: &[Atom]) -> Rel {
        thread_local!(static NO_ZONES: Rc<[Zone]> = Rc::default());
        Rel { arity: atoms.len(), tuples: Rc::new([Tuple::from_slice(atoms)]), zones: NO_ZONES.with(Rc::clone) }
    }

    /// The integers from `low` to `high`.
    pub fn interval(low: i64, high: i64) -> Rel {
        Rel::build(1, Vec::new(), Vec::from_iter(Zone::interval(low, high)))
    }

    /// The successor relation on the integers from `low` to `high`.
    pub fn successor(low: i64, high: i64) -> Rel {
        Rel::build(2, Vec::new(), Vec::from_iter(Zone::successor(low, high)))
    }

    fn build(arity: usize, mut tuples: Vec<Tuple>, mut zones: Vec<Zone>) -> Rel {
        zones.retain(|zone| {
            let mut sample = zone.first_tuples(SMALL_ZONE + 1);
            let large = sample.len() > SMALL_ZONE;
            if !large {
                tuples.append(&mut sample);
            }
            large
        });
        if zones.len() > 1 {
            zones = zones.into_iter().unique().collect();
        }
        tuples.sort();
        tuples.dedup();
        Rel { arity, tuples: tuples.into(), zones: zones.into() }
    }

    fn checked(arity: usize, tuples: Vec<Tuple>, zones: Vec<Zone>) -> Result<Rel, TooLarge> {
        let rel = Rel::build(arity, tuples, zones);
        within(rel.tuples.len(), MAX_TUPLES).and(within(rel.zones.len(), MAX_ZONES)).map(|()| rel)
    }

    pub fn arity(&self) -> usize {
        self.arity
    }

    /// How much it stores, as a measure of the work that it causes.
    pub fn weight(&self) -> usize {
        self.tuples.len() + self.zones.len()
    }

    pub fn is_empty(&self) -> bool {
        self.weight() == 0
    }

    /// The number of tuples, or 2 if there are more.
    pub fn size_up_to_two(&self) -> usize {
        if self.zones.is_empty() { self.tuples.len().min(2) } else { 2 }
    }

    pub fn contains(&self, tuple: &[Atom]) -> bool {
        self.tuples.binary_search_by(|held| held[..].cmp(tuple)).is_ok() || self.in_zone(tuple)
    }

    fn in_zone(&self, tuple: &[Atom]) -> bool {
        self.zones.iter().any(|zone| zone.contains(tuple))
    }

    /// Every tuple in ascending order, if there are at most `limit`.
    pub fn list(&self, limit: usize) -> Result<Rc<[Tuple]>, TooLarge> {
        within(self.tuples.len(), limit)?;
        if self.zones.is_empty() {
            return Ok(self.tuples.clone());
        }
        let (mut tuples, zones) = self.disjoint_parts()?;
        for zone in zones {
            let known = zone.count().map_or(0, |count| usize::try_from(count).unwrap_or(usize::MAX));
            within(known, limit)?;
            tuples.extend(zone.first_tuples(limit + 1));
            within(tuples.len(), limit)?;
        }
        Ok(Rel::of_tuples(self.arity, tuples).tuples)
    }

    /// The least tuples in ascending order, at most `limit` of them.
    pub fn first_tuples(&self, limit: usize) -> Vec<Tuple> {
        let listed = self.tuples.iter().take(limit).cloned();
        listed.chain(self.zones.iter().flat_map(|zone| zone.first_tuples(limit))).sorted().dedup().take(limit).collect()
    }

    fn disjoint_parts(&self) -> Result<(Vec<Tuple>, Vec<Zone>), TooLarge> {
        let mut zones = Vec::new();
        for (index, zone) in self.zones.iter().enumerate() {
            zones.extend(punch(vec![zone.clone()], &self.zones[..index])?);
        }
        Ok((self.filtered(|tuple| !self.in_zone(tuple)), zones))
    }

    pub fn count(&self) -> Result<i128, TooLarge> {
        if self.zones.is_empty() {
            return Ok(self.tuples.len() as i128);
        }
        let (tuples, zones) = self.disjoint_parts()?;
        match zones.iter().try_fold(tuples.len() as i128, |count, zone| count.checked_add(zone.count()?)) {
            Some(count) => Ok(count),
            None => Ok(self.list(MAX_TUPLES)?.len() as i128),
        }
    }

    /// The sum of the integers in a unary relation.
    pub fn sum(&self) -> Result<i128, TooLarge> {
        let value = |tuple: &Tuple| if let Atom::Int(value) = tuple[0] { i128::from(value) } else { 0 };
        if self.zones.is_empty() {
            return Ok(self.tuples.iter().map(value).sum());
        }
        let (tuples, zones) = self.disjoint_parts()?;
        let series = |(low, high): (i64, i64)| i128::from(low + high) * i128::from(high - low + 1) / 2;
        Ok(tuples.iter().map(value).chain(zones.iter().map(|zone| series(zone.extent(0)))).sum())
    }

    fn filtered(&self, keep: impl Fn(&Tuple) -> bool) -> Vec<Tuple> {
        self.tuples.iter().filter(|tuple| keep(tuple)).cloned().collect()
    }

    /// The listed tuples that begin with `prefix`.
    fn rows(&self, prefix: &[Atom]) -> &[Tuple] {
        let rest = &self.tuples[self.tuples.partition_point(|tuple| tuple[..prefix.len()] < *prefix)..];
        &rest[..rest.iter().take_while(|tuple| tuple.starts_with(prefix)).count()]
    }

    pub fn is_subset(&self, other: &Rel) -> Result<bool, TooLarge> {
        Ok(self.tuples.iter().all(|tuple| other.contains(tuple)) && self.zones_outside(other)?.is_empty())
    }

    pub fn equals(&self, other: &Rel) -> Result<bool, TooLarge> {
        if self.zones.is_empty() && other.zones.is_empty() {
            return Ok(self.tuples == other.tuples);
        }
        Ok(self.is_subset(other)? && other.is_subset(self)?)
    }

    fn zones_outside(&self, other: &Rel) -> Result<Vec<Zone>, TooLarge> {
        if self.zones.is_empty() {
            return Ok(Vec::new());
        }
        let points = other.tuples.iter().filter(|tuple| self.in_zone(tuple)).map(|tuple| Zone::point(tuple));
        punch(self.zones.to_vec(), other.zones.iter().chain(&points.collect_vec()))
    }

    pub fn union(&self, other: &Rel) -> Result<Rel, TooLarge> {
        let tuples = self.tuples.iter().merge(other.tuples.iter()).cloned().collect();
        Rel::checked(self.arity, tuples, self.zones.iter().chain(other.zones.iter()).cloned().collect())
    }

    pub fn difference(&self, other: &Rel) -> Result<Rel, TooLarge> {
        Rel::checked(self.arity, self.filtered(|tuple| !other.contains(tuple)), self.zones_outside(other)?)
    }

    pub fn intersection(&self, other: &Rel) -> Result<Rel, TooLarge> {
        let (small, large) = if self.weight() <= other.weight() { (self, other) } else { (other, self) };
        let mut tuples = small.filtered(|tuple| large.contains(tuple));
        if !small.zones.is_empty() {
            tuples.extend(large.filtered(|tuple| small.in_zone(tuple)));
        }
        let pairs = self.zones.iter().cartesian_product(other.zones.iter());
        Rel::checked(self.arity, tuples, pairs.filter_map(|(a, b)| a.intersection(b)).collect())
    }

    /// The tuples whose atom in `column` lies in `set`.
    pub fn restrict(&self, column: usize, set: &Rel) -> Result<Rel, TooLarge> {
        let mut zones = Vec::new();
        for zone in self.zones.iter() {
            let points = set.tuples.iter().filter(|tuple| zone.allows(column, tuple[0]));
            zones.extend(points.filter_map(|tuple| zone.restrict(column, &Zone::point(tuple))));
            zones.extend(set.zones.iter().filter_map(|part| zone.restrict(column, part)));
        }
        Rel::checked(self.arity, self.filtered(|tuple| set.contains(&tuple[column..=column])), zones)
    }

    /// `self ++ other`
    pub fn overridden(&self, other: &Rel) -> Result<Rel, TooLarge> {
        self.difference(&self.restrict(0, &other.select(&[0]))?)?.union(other)
    }

    /// The given columns, which may come in any order and more than once.
    pub fn select(&self, columns: &[usize]) -> Rel {
        let tuples = self.tuples.iter().map(|tuple| columns.iter().map(|&column| tuple[column]).collect());
        Rel::build(columns.len(), tuples.collect(), self.zones.iter().map(|zone| zone.select(columns)).collect())
    }

    pub fn product(&self, other: &Rel) -> Result<Rel, TooLarge> {
        let listed = self.tuples.len().saturating_mul(other.tuples.len());
        within(listed, MAX_TUPLES)?;
        within(self.weight().saturating_mul(other.weight()) - listed, MAX_ZONES)?;
        let mut zones = Vec::new();
        for zone in self.zones.iter() {
            zones.extend(other.tuples.iter().map(|tuple| zone.product(&Zone::point(tuple))));
            zones.extend(other.zones.iter().map(|right| zone.product(right)));
        }
        for zone in other.zones.iter() {
            zones.extend(self.tuples.iter().map(|tuple| Zone::point(tuple).product(zone)));
        }
        let tuples = self.tuples.iter().cartesian_product(other.tuples.iter()).map(|(a, b)| concat(a, b));
        Rel::checked(self.arity + other.arity, tuples.collect(), zones)
    }

    /// A join that cannot be stopped, for a left side with few tuples.
    pub fn join(&self, other: &Rel) -> Result<Rel, TooLarge> {
        self.join_polling(other, &mut |_| Ok(()))
    }

    pub fn join_polling<E: From<TooLarge>>(&self, other: &Rel, poll: &mut Poll<E>) -> Result<Rel, E> {
        let last = self.arity - 1;
        let mut tuples = Vec::new();
        // The rows for one prefix are gathered together, so that their repeats never pile up.
        for group in self.tuples.chunk_by(|a, b| a[..last] == b[..last]) {
            let rows = group.iter().flat_map(|left| other.rows(&left[last..]));
            let mut ends: Vec<&[Atom]> = rows.map(|right| &right[1..]).collect();
            if group.len() > 1 {
                poll(ends.len())?;
                ends.sort_unstable();
                ends.dedup();
            }
            within(tuples.len() + ends.len(), MAX_TUPLES)?;
            tuples.extend(ends.into_iter().map(|end| concat(&group[0][..last], end)));
        }
        let mut zones = Vec::new();
        for right in other.zones.iter() {
            poll(self.weight())?;
            let meeting = self.tuples.iter().filter(|left| right.allows(0, left[last]));
            zones.extend(meeting.filter_map(|left| Zone::point(left).join(right)));
            zones.extend(self.zones.iter().filter_map(|left| left.join(right)));
            within(zones.len(), MAX_TUPLES)?;
        }
        for left in self.zones.iter() {
            poll(other.weight())?;
            let meeting = other.tuples.iter().filter(|right| left.allows(last, right[0]));
            zones.extend(meeting.filter_map(|right| left.join(&Zone::point(right))));
            within(zones.len(), MAX_TUPLES)?;
        }
        Ok(Rel::checked(last + other.arity - 1, tuples, zones)?)
    }

    /// What follows `prefix` in the tuples that begin with it.
    pub fn image(&self, prefix: &[Atom]) -> Result<Rel, TooLarge> {
        prefix.iter().try_fold(self.clone(), |rest, &atom| Rel::atom(atom).join(&rest))
    }

    /// The transitive closure.
    pub fn closure(&self, poll: &mut Poll<Unfinished>) -> Result<Rel, Unfinished> {
        if self.zones.is_empty() {
            return self.listed_closure(poll);
        }
        // Each round doubles the length of the paths, and most closures of zones need one or two.
        const ROUNDS: usize = 4;
        let zones = self.zones.iter().map(Zone::accelerated).collect();
        let mut paths = Rel::build(2, self.tuples.to_vec(), zones);
        for _ in 0..ROUNDS {
            match paths.join_polling(&paths, poll).and_then(|twice| Ok(twice.difference(&paths)?)) {
                Ok(longer) if longer.is_empty() => return Ok(paths),
                Ok(longer) => paths = paths.union(&longer)?,
                Err(Unfinished::TooLarge) => break,
                Err(stopped) => return Err(stopped),
            }
        }
        Rel::of_tuples(2, self.list(MAX_TUPLES)?.iter().cloned()).listed_closure(poll)
    }

    fn listed_closure(&self, poll: &mut Poll<Unfinished>) -> Result<Rel, Unfinished> {
        let mut tuples = Vec::new();
        for start in self.tuples.iter().map(|tuple| tuple[0]).dedup() {
            let mut seen = FxHashSet::default();
            let mut frontier = vec![start];
            while let Some(atom) = frontier.pop() {
                let edges = self.rows(&[atom]);
                poll(edges.len())?;
                frontier.extend(edges.iter().map(|edge| edge[1]).filter(|&end| seen.insert(end)));
            }
            within(tuples.len() + seen.len(), MAX_TUPLES)?;
            tuples.extend(seen.into_iter().sorted_unstable().map(|end| Tuple::from_slice(&[start, end])));
        }
        Ok(Rel::of_tuples(2, tuples))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use pretty_assertions::assert_eq;

    fn listed(rel: &Rel) -> Rel {
        Rel::of_tuples(rel.arity, rel.list(MAX_TUPLES).unwrap().iter().cloned())
    }

    fn apply(operator: usize, a: &Rel, b: &Rel) -> Rel {
        let (first, last) = (b.select(&[0]), b.select(&[1]));
        let result = match operator {
            0 => a.union(b),
            1 => a.difference(b),
            2 => a.intersection(b),
            3 => a.join(b),
            4 => a.overridden(b),
            5 => a.restrict(1, &first),
            6 => a.select(&[0]).product(&last),
            7 => Ok(a.select(&[1, 0])),
            _ => Ok(a.closure(&mut |_| Ok(())).unwrap()),
        };
        result.unwrap()
    }

    #[test]
    fn zones_agree_with_their_listed_tuples() {
        for seed in 0..40 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let atoms = [Atom::Object(0), Atom::Object(1), Atom::Int(0), Atom::Int(3), Atom::Int(-12)];
            let pairs = (0..4).map(|_| (0..2).map(|_| atoms[rng.usize(..atoms.len())]).collect());
            let (few, all) = (Rel::of_tuples(2, pairs.collect_vec()), Rel::interval(-12, 11));
            let mut pool = vec![few, all.select(&[0, 0]), Rel::successor(-12, 11), all.product(&all).unwrap()];
            for _ in 0..12 {
                let (a, b, operator) = (&pool[rng.usize(..pool.len())], &pool[rng.usize(..pool.len())], rng.usize(..9));
                let (lazy, plain) = (apply(operator, a, b), apply(operator, &listed(a), &listed(b)));
                assert_eq!(listed(&lazy), plain, "seed {seed}, operator {operator}");
                assert_eq!(lazy.count(), plain.count(), "seed {seed}");
                assert_eq!(lazy.size_up_to_two(), plain.size_up_to_two(), "seed {seed}");
                assert_eq!(lazy.select(&[1]).sum(), plain.select(&[1]).sum(), "seed {seed}");
                assert_eq!(lazy.is_subset(a), plain.is_subset(&listed(a)), "seed {seed}");
                pool.push(lazy);
            }
        }
    }

    #[test]
    fn a_join_and_a_closure_stop_when_told() {
        let atoms = Rel::of_tuples(1, (0..30).map(|index| Tuple::from_slice(&[Atom::Object(index)])));
        let complete = atoms.product(&atoms).unwrap();
        let stopped = Unfinished::Stopped(Stop::Cancelled);
        assert_eq!(complete.join_polling(&complete, &mut |_| Err(stopped.clone())), Err(stopped.clone()));
        assert_eq!(complete.closure(&mut |_| Err(stopped.clone())), Err(stopped.clone()));
    }

    #[test]
    fn thirty_two_bits_are_never_listed() {
        let (low, high) = (i64::from(i32::MIN), i64::from(i32::MAX));
        let later = Rel::atom(Atom::Int(5)).join(&Rel::successor(low, high).closure(&mut |_| Ok(())).unwrap()).unwrap();
        assert_eq!(later.equals(&Rel::interval(6, high)), Ok(true));
        assert_eq!(Rel::interval(low, high).difference(&later).unwrap().count(), Ok(i128::from(6 - low)));
        assert_eq!(later.list(MAX_TUPLES), Err(TooLarge));
    }
}
