//! Sparse relations: the tuples that a relation may hold, each with the literal that says it does.

use std::ops::Range;

use smallvec::SmallVec;

use crate::circuit::{Circuit, Lit};

/// An object, a known integer, or an integer whose bits are literals; they sort in that order.
/// Two symbolic atoms that differ may yet stand for the same integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Atom(u32);

impl Atom {
    const CONSTANTS: u32 = 1 << 30;
    const SYMBOLS: u32 = 2 << 30;
    /// Stands for an integer yet to be chosen; to matrices it is an object.
    pub const SOME_INT: Atom = Atom(Atom::CONSTANTS - 1);

    pub fn object(index: u32) -> Atom {
        Atom(index)
    }

    pub fn int(index: usize, is_symbolic: bool) -> Atom {
        Atom(index as u32 + if is_symbolic { Atom::SYMBOLS } else { Atom::CONSTANTS })
    }

    pub fn is_int(self) -> bool {
        self.0 >= Atom::CONSTANTS
    }

    pub fn is_symbolic(self) -> bool {
        self.0 >= Atom::SYMBOLS
    }

    /// Its number among the objects, or among the integers.
    pub fn index(self) -> usize {
        (self.0 % Atom::CONSTANTS) as usize
    }
}

pub type Row = SmallVec<[Atom; 4]>;

/// The row with [`Atom::SOME_INT`] in place of each symbolic integer. This names a row of an unknown
/// relation in the same way in every state.
pub fn without_words(row: &[Atom]) -> Row {
    row.iter().map(|&atom| if atom.is_symbolic() { Atom::SOME_INT } else { atom }).collect()
}

/// Rows are sorted and different, though two with symbolic atoms may stand for the same tuple.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix {
    arity: usize,
    atoms: SmallVec<[Atom; 4]>,
    guards: SmallVec<[Lit; 4]>,
    is_symbolic: bool,
}

impl Matrix {
    pub fn empty(arity: usize) -> Matrix {
        Matrix { arity, atoms: SmallVec::new(), guards: SmallVec::new(), is_symbolic: false }
    }

    pub fn singleton(atom: Atom) -> Matrix {
        let mut matrix = Matrix::empty(1);
        matrix.push(&[atom], &[], Lit::TRUE);
        matrix
    }

    pub fn arity(&self) -> usize {
        self.arity
    }

    pub fn len(&self) -> usize {
        self.guards.len()
    }

    pub fn bytes(&self) -> usize {
        size_of::<Matrix>() + size_of_val(&self.atoms[..]) + size_of_val(&self.guards[..])
    }

    /// Whether any atom is symbolic.
    pub fn is_symbolic(&self) -> bool {
        self.is_symbolic
    }

    pub fn row(&self, index: usize) -> &[Atom] {
        &self.atoms[index * self.arity..][..self.arity]
    }

    pub fn guard(&self, index: usize) -> Lit {
        self.guards[index]
    }

    pub fn guards(&self) -> &[Lit] {
        &self.guards
    }

    pub fn rows(&self) -> impl Iterator<Item = (&[Atom], Lit)> + Clone {
        self.atoms.chunks_exact(self.arity).zip(self.guards.iter().copied())
    }

    /// The rows that start with exactly these atoms.
    pub fn starting_with(&self, prefix: &[Atom]) -> Range<usize> {
        let start = self.first_row_where(0, |row| row[..prefix.len()] >= *prefix);
        let end = self.first_row_where(start, |row| row[..prefix.len()] > *prefix);
        start..end
    }

    /// The rows that start with an integer.
    pub fn starting_with_int(&self) -> Range<usize> {
        self.first_row_where(0, |row| row[0].is_int())..self.len()
    }

    /// A binary search from `low`. Once `reached` holds of a row, it must hold of all later ones.
    fn first_row_where(&self, mut low: usize, reached: impl Fn(&[Atom]) -> bool) -> usize {
        let mut high = self.len();
        while low < high {
            let middle = low.midpoint(high);
            if reached(self.row(middle)) { high = middle } else { low = middle + 1 }
        }
        low
    }

    fn push(&mut self, left: &[Atom], right: &[Atom], guard: Lit) {
        for &atom in left.iter().chain(right) {
            self.atoms.push(atom);
            self.is_symbolic |= atom.is_symbolic();
        }
        self.guards.push(guard);
    }
}

/// Rows in any order. One that is given twice is there if either guard says so.
pub struct Rows(Matrix);

impl Rows {
    pub fn new(arity: usize) -> Rows {
        Rows(Matrix::empty(arity))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn push(&mut self, row: &[Atom], guard: Lit) {
        self.push_joined(row, &[], guard);
    }

    /// Adds the atoms of `left` followed by those of `right`.
    pub fn push_joined(&mut self, left: &[Atom], right: &[Atom], guard: Lit) {
        if guard != Lit::FALSE {
            self.0.push(left, right, guard);
        }
    }

    pub fn finish(self, circuit: &mut Circuit) -> Matrix {
        let given = self.0;
        let is_in_order = (1..given.len()).all(|index| given.row(index - 1) < given.row(index));
        if is_in_order {
            return given;
        }
        let mut order: Vec<usize> = (0..given.len()).collect();
        order.sort_by_key(|&index| given.row(index));
        let mut sorted = Matrix::empty(given.arity);
        for same in order.chunk_by(|&a, &b| given.row(a) == given.row(b)) {
            let guard = circuit.any(same.iter().map(|&index| given.guard(index)));
            sorted.push(given.row(same[0]), &[], guard);
        }
        sorted
    }
}
