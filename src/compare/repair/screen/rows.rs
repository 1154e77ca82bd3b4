//! The relational operators on rows: a row is the value of an expression in all lanes, under one binding.
//!
//! A formula is a relation with no columns, and a number is the set that holds it. Each operator appends its result
//! to a [`RowWriter`].

use smallvec::SmallVec;

use super::Lanes;
use crate::model::{BinaryOp, Quantifier};

/// An integer has the top bit. Any other atom is its top-level signature and then its number within that, a byte each.
pub type Atom = u16;
/// The atoms of a tuple, with the first in the highest bits that are used.
pub type Tuple = u64;

pub const MAX_ARITY: usize = (Tuple::BITS / Atom::BITS) as usize;
pub const MAX_BITWIDTH: u32 = Atom::BITS - 1;
const ZERO: i64 = 0xC000;

/// A tuple with the lanes that have it, which are never none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    pub tuple: Tuple,
    pub lanes: Lanes,
}

/// In the order of their tuples.
pub type Row = [Entry];

pub fn atom_of_number(number: i64) -> Atom {
    (ZERO + number) as Atom
}

pub fn number_of_atom(atom: Atom) -> Option<i64> {
    (atom >> MAX_BITWIDTH == 1).then_some(i64::from(atom) - ZERO)
}

pub fn first(tuple: Tuple, arity: usize) -> Atom {
    (tuple >> bits(arity - 1)) as Atom
}

pub fn last(tuple: Tuple) -> Atom {
    tuple as Atom
}

fn rest(tuple: Tuple, arity: usize) -> Tuple {
    tuple & ((1 << bits(arity - 1)) - 1)
}

pub fn concatenated(left: Tuple, right: Tuple, right_arity: usize) -> Tuple {
    left << bits(right_arity) | right
}

fn bits(arity: usize) -> u32 {
    arity as u32 * Atom::BITS
}

pub fn lanes_of(row: &Row, tuple: Tuple) -> Lanes {
    row.binary_search_by_key(&tuple, |entry| entry.tuple).map_or(Lanes::NONE, |at| row[at].lanes)
}

/// The lanes in which a formula holds.
pub fn truth(row: &Row) -> Lanes {
    row.first().map_or(Lanes::NONE, |entry| entry.lanes)
}

/// The lanes in which `part` has a tuple that `whole` lacks.
pub fn exceeds(part: &Row, whole: &Row) -> Lanes {
    part.iter().fold(Lanes::NONE, |found, entry| found | (entry.lanes & !lanes_of(whole, entry.tuple)))
}

/// Counts up to two in each lane.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    once: Lanes,
    twice: Lanes,
}

impl Tally {
    pub fn of<'e>(entries: impl IntoIterator<Item = &'e Entry>) -> Tally {
        let mut tally = Tally::default();
        for entry in entries {
            tally.add(entry.lanes);
        }
        tally
    }

    pub fn add(&mut self, lanes: Lanes) {
        self.twice |= self.once & lanes;
        self.once |= lanes;
    }

    /// Of `all` lanes, those with such a count. For [`Quantifier::All`] it is the exceptions that were counted.
    pub fn is(self, quantifier: Quantifier, all: Lanes) -> Lanes {
        match quantifier {
            Quantifier::All | Quantifier::No => all & !self.once,
            Quantifier::Some => self.once,
            Quantifier::Lone => all & !self.twice,
            Quantifier::One => self.once & !self.twice,
        }
    }
}

/// Appends one row to a list of entries. Tuples may come in any order, and several times.
pub struct RowWriter<'a> {
    entries: &'a mut Vec<Entry>,
    start: usize,
}

impl<'a> RowWriter<'a> {
    pub fn new(entries: &'a mut Vec<Entry>) -> RowWriter<'a> {
        RowWriter { start: entries.len(), entries }
    }

    #[inline]
    pub fn add(&mut self, tuple: Tuple, lanes: Lanes) {
        if lanes.is_empty() {
            return;
        }
        let row = &mut self.entries[self.start..];
        if row.last().is_none_or(|last| last.tuple < tuple) {
            return self.entries.push(Entry { tuple, lanes });
        }
        match row.binary_search_by_key(&tuple, |entry| entry.tuple) {
            Ok(at) => row[at].lanes |= lanes,
            Err(at) => self.entries.insert(self.start + at, Entry { tuple, lanes }),
        }
    }

    pub fn holds(&mut self, lanes: Lanes) {
        self.add(0, lanes);
    }

    /// The tuples of a row, each in the lanes that `keep` gives for it.
    pub fn add_each(&mut self, row: &Row, keep: impl Fn(&Entry) -> Lanes) {
        for entry in row {
            self.add(entry.tuple, keep(entry));
        }
    }

    pub fn binary(&mut self, op: BinaryOp, [left, right]: [&Row; 2], [left_arity, right_arity]: [usize; 2]) {
        match op {
            BinaryOp::Union => {
                self.add_each(left, |it| it.lanes);
                self.add_each(right, |it| it.lanes);
            }
            BinaryOp::Difference => self.add_each(left, |it| it.lanes & !lanes_of(right, it.tuple)),
            BinaryOp::Intersection => self.add_each(left, |it| it.lanes & lanes_of(right, it.tuple)),
            BinaryOp::Override => {
                let key = |entry: &Entry| first(entry.tuple, left_arity);
                let overridden = |it: &Entry| Tally::of(right.iter().filter(|other| key(other) == key(it))).once;
                self.add_each(left, |it| it.lanes & !overridden(it));
                self.add_each(right, |it| it.lanes);
            }
            BinaryOp::DomainRestriction => {
                self.add_each(right, |it| it.lanes & lanes_of(left, first(it.tuple, right_arity).into()));
            }
            BinaryOp::RangeRestriction => self.add_each(left, |it| it.lanes & lanes_of(right, last(it.tuple).into())),
            BinaryOp::Product => {
                for (a, b) in itertools::iproduct!(left, right) {
                    self.add(concatenated(a.tuple, b.tuple, right_arity), a.lanes & b.lanes);
                }
            }
            BinaryOp::Join => self.join(left, right, right_arity),
        }
    }

    fn join(&mut self, left: &Row, right: &Row, right_arity: usize) {
        for a in left {
            let start = right.partition_point(|b| first(b.tuple, right_arity) < last(a.tuple));
            for b in right[start..].iter().take_while(|b| first(b.tuple, right_arity) == last(a.tuple)) {
                let tuple = concatenated(a.tuple >> Atom::BITS, rest(b.tuple, right_arity), right_arity - 1);
                self.add(tuple, a.lanes & b.lanes);
            }
        }
    }

    pub fn transpose(&mut self, row: &Row) {
        for entry in row {
            self.add(concatenated(last(entry.tuple).into(), first(entry.tuple, 2).into(), 1), entry.lanes);
        }
    }

    /// The row must be empty so far.
    pub fn closure(&mut self, row: &Row) {
        self.add_each(row, |it| it.lanes);
        loop {
            let paths = SmallVec::<[Entry; 16]>::from_slice(&self.entries[self.start..]);
            self.join(&paths, &paths, 2);
            if self.entries[self.start..] == paths[..] {
                return;
            }
        }
    }

    /// Applies an operation to the numbers of each lane.
    pub fn computed(&mut self, left: &Row, right: &Row, compute: impl Fn(i64, i64) -> i64) {
        for ((a, a_lanes), (b, b_lanes)) in itertools::iproduct!(numbers(left), numbers(right)) {
            self.add(atom_of_number(compute(a, b)).into(), a_lanes & b_lanes);
        }
    }
}

pub fn numbers(row: &Row) -> impl Iterator<Item = (i64, Lanes)> + Clone + '_ {
    row.iter().filter_map(|entry| Some((number_of_atom(last(entry.tuple))?, entry.lanes)))
}

/// In each of `all` lanes, the sum of the terms that it has.
pub fn sum(terms: impl Iterator<Item = (i64, Lanes)>, all: Lanes, wrap: impl Fn(i64) -> i64) -> Vec<Entry> {
    let mut sums = vec![Entry { tuple: atom_of_number(0).into(), lanes: all }];
    for (term, present) in terms {
        let mut next = Vec::with_capacity(sums.len() + 1);
        let mut writer = RowWriter::new(&mut next);
        for (sum, lanes) in numbers(&sums) {
            writer.add(atom_of_number(sum).into(), lanes & !present);
            writer.add(atom_of_number(wrap(sum + term)).into(), lanes & present);
        }
        sums = next;
    }
    sums
}
