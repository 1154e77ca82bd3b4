//! Shows the unknowns of a trace, so that an analysis can put further conditions on its instances.

use super::decode::{ROWS_PER_POLL, check_instance_tuples};
use super::matrix::{Atom, Matrix};
use super::{Encoder, Trace};
use crate::budget::{Budget, Stop};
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
    pub fn cells(&self, trace: &Trace, budget: &Budget) -> Result<Vec<Vec<Vec<Cell>>>, Stop> {
        check_instance_tuples(trace.states.iter().flatten().map(|matrix| matrix.len()).sum())?;
        let mut states = Vec::new();
        for matrices in trace.states.iter() {
            let relations = matrices.iter().map(|matrix| self.cells_of(matrix, budget));
            states.push(relations.collect::<Result<_, Stop>>()?);
        }
        Ok(states)
    }

    fn cells_of(&self, matrix: &Matrix, budget: &Budget) -> Result<Vec<Cell>, Stop> {
        let entry = |&atom: &Atom| {
            if atom.is_int() {
                Entry::Int(self.algebra.numbers.word(atom).clone())
            } else {
                Entry::Object(atom.index() as u32)
            }
        };
        let mut cells = Vec::with_capacity(matrix.len());
        for (index, (row, present)) in matrix.rows().enumerate() {
            if index % ROWS_PER_POLL == 0 {
                budget.watch()?;
            }
            cells.push(Cell { present, entries: row.iter().map(entry).collect() });
        }
        Ok(cells)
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
        let mut conditions = vec![self.present];
        for pair in self.entries.iter().zip(tuple) {
            match pair {
                (Entry::Object(own), instance::Atom::Object(other)) if own == other => {}
                (Entry::Int(word), instance::Atom::Int(value)) => {
                    conditions.push(gates.equal(word, &Word::constant(*value)))
                }
                _ => return Lit::FALSE,
            }
        }
        gates.all(conditions)
    }

    /// It is absent, or none of its integers is further from zero than `most`.
    pub fn is_within(&self, gates: &mut Circuit, most: i64) -> Lit {
        let low = Word::constant(-most);
        let high = Word::constant(most);
        let mut excesses = Vec::new();
        for word in self.words() {
            excesses.push(gates.less(word, &low));
            excesses.push(gates.less(&high, word));
        }
        let is_beyond = gates.any(excesses);
        gates.implies(self.present, !is_beyond)
    }
}
