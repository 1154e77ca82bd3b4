//! Shows the unknowns of a trace, so that an analysis can put further conditions on its instances.

use super::matrix::{Atom, Matrix};
use super::{Encoder, Trace};
use crate::circuit::{Circuit, Lit, Valuation, Word};
use crate::instance::{self, Tuple};

/// A tuple that a relation may hold.
#[derive(Clone)]
pub struct Cell {
    pub present: Lit,
    pub entries: Vec<Entry>,
}

#[derive(Clone)]
pub enum Entry {
    Object(u32),
    Int(Word),
}

impl Encoder<'_> {
    /// For each state, the cells of each signature and then of each field.
    pub fn cells(&self, trace: &Trace) -> Vec<Vec<Vec<Cell>>> {
        let entry = |&atom: &Atom| match atom.is_int() {
            true => Entry::Int(self.algebra.numbers.word(atom).clone()),
            false => Entry::Object(atom.index() as u32),
        };
        let cells = |matrix: &Matrix| {
            matrix.rows().map(|(row, present)| Cell { present, entries: row.iter().map(entry).collect() }).collect()
        };
        trace.states.iter().map(|state| state.iter().map(|matrix| cells(matrix)).collect()).collect()
    }
}

impl Entry {
    pub fn object(&self) -> Option<u32> {
        match *self {
            Entry::Object(index) => Some(index),
            Entry::Int(_) => None,
        }
    }
}

impl Cell {
    /// Its tuple, if it is present.
    pub fn read(&self, valuation: &Valuation) -> Option<Tuple> {
        let atom = |entry: &Entry| match entry {
            Entry::Object(index) => instance::Atom::Object(*index),
            Entry::Int(word) => instance::Atom::Int(word.value(valuation)),
        };
        valuation.of(self.present).then(|| self.entries.iter().map(atom).collect())
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Object(_) => None,
            Entry::Int(word) => Some(word),
        })
    }

    /// It is present, as this tuple.
    pub fn holds(&self, gates: &mut Circuit, tuple: &[instance::Atom]) -> Lit {
        let mut laws = vec![self.present];
        for pair in self.entries.iter().zip(tuple) {
            match pair {
                (Entry::Object(own), instance::Atom::Object(other)) if own == other => {}
                (Entry::Int(word), instance::Atom::Int(value)) => laws.push(gates.equal(word, &Word::constant(*value))),
                _ => return Lit::FALSE,
            }
        }
        gates.all(laws)
    }

    /// It is absent, or none of its integers is further from zero than `most`.
    pub fn is_within(&self, gates: &mut Circuit, most: i64) -> Lit {
        let (low, high) = (Word::constant(-most), Word::constant(most));
        let beyond: Vec<Lit> =
            self.words().flat_map(|word| [gates.less(word, &low), gates.less(&high, word)]).collect();
        let beyond = gates.any(beyond);
        gates.implies(self.present, !beyond)
    }
}
