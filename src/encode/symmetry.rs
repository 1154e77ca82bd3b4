//! Lex-leader constraints (Crawford, Ginsberg, Luks and Roy). They keep the instances up to symmetry.
//!
//! For each two neighbours in a class of interchangeable atoms, an instance must be no less than
//! the one in which they are swapped. All swaps compare tuples in one order: fields into ordered
//! signatures, then the other static relations, then the mutable ones state by state.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Encoder;
use super::matrix::{Atom, Matrix, Row};
use crate::circuit::Lit;
use crate::problem::Halt;

/// How many pairs of literals each swap compares.
const COMPARISONS: usize = 50;

struct Swap {
    atoms: [Atom; 2],
    /// Whether all pairs so far were equal.
    tied: Lit,
    comparisons: usize,
}

pub struct Symmetry {
    /// Emptied when the lex-leader constraints begin, since pinning after that would be unsound.
    classes: Vec<Vec<Atom>>,
    class_of: FxHashMap<Atom, usize>,
    swaps: Vec<Swap>,
    /// How many layers the swaps have compared: the static relations are one, and each state is another.
    layers: u32,
}

impl Symmetry {
    pub fn new(classes: &[Vec<u32>]) -> Symmetry {
        let classes: Vec<Vec<Atom>> =
            classes.iter().map(|class| class.iter().copied().map(Atom::object).collect()).collect();
        let members =
            classes.iter().enumerate().flat_map(|(index, class)| class.iter().map(move |&atom| (atom, index)));
        Symmetry { class_of: members.collect(), classes, swaps: Vec::new(), layers: 0 }
    }

    fn class(&self, atom: Atom) -> Option<&[Atom]> {
        self.class_of.get(&atom).map(|&index| self.classes[index].as_slice())
    }

    pub fn is_class(&self, atoms: &[Atom]) -> bool {
        atoms.first().and_then(|&first| self.class(first)) == Some(atoms)
    }

    pub fn has_twin(&self, atom: Atom) -> bool {
        self.class(atom).is_some_and(|class| class.len() > 1)
    }

    /// Whether it is the first of its class, or in none.
    pub fn leads(&self, atom: Atom) -> bool {
        self.class(atom).is_none_or(|class| class[0] == atom)
    }

    pub fn single_out(&mut self, atom: Atom) {
        if let Some(index) = self.class_of.remove(&atom) {
            self.classes[index].retain(|&other| other != atom);
        }
    }

    fn begin(&mut self) {
        self.class_of.clear();
        for class in std::mem::take(&mut self.classes) {
            let swap = |pair: &[Atom]| Swap { atoms: [pair[0], pair[1]], tied: Lit::TRUE, comparisons: 0 };
            self.swaps.extend(class.windows(2).map(swap));
        }
        self.swaps.sort_by_key(|swap| swap.atoms);
    }

    /// The swaps that move the atom and have comparisons left.
    fn swaps_of(&self, atom: Atom) -> impl Iterator<Item = usize> {
        let next = self.swaps.partition_point(|swap| swap.atoms[0] < atom);
        let near = next.saturating_sub(1)..self.swaps.len().min(next + 1);
        near.filter(move |&index| {
            self.swaps[index].atoms.contains(&atom) && self.swaps[index].comparisons < COMPARISONS
        })
    }
}

/// The row with [`Atom::SOME_INT`] in place of its word.
pub(super) fn outline(row: &[Atom]) -> Row {
    row.iter().map(|&atom| if atom.is_symbolic() { Atom::SOME_INT } else { atom }).collect()
}

impl Encoder<'_> {
    /// Extends the constraints to the static relations and to the first `length` states.
    pub(super) fn break_symmetries(&mut self, length: u32) -> Result<(), Halt> {
        self.symmetry.begin();
        while self.symmetry.layers <= length && !self.symmetry.swaps.is_empty() {
            let (state, mut relations) = (self.symmetry.layers.checked_sub(1), Vec::new());
            for (id, range, _) in self.problem.unknowns().filter(|&(_, _, is_var)| is_var == state.is_some()) {
                relations.push(self.state_of(id, state.unwrap_or(0), self.terms[range].arity)?);
            }
            relations.sort_by_cached_key(|matrix| (!self.meets_order(matrix), matrix.arity()));
            relations.iter().try_for_each(|matrix| self.compare_with_swapped(matrix))?;
            self.symmetry.layers += 1;
        }
        Ok(())
    }

    fn meets_order(&self, matrix: &Matrix) -> bool {
        let is_ordered = |atom: &Atom| !atom.is_int() && self.problem.ordered[atom.index()];
        matrix.arity() == 2 && matrix.rows().any(|(row, _)| is_ordered(&row[1]))
    }

    /// A row whose image is missing is false in every instance, as its image is, so it is passed over.
    fn compare_with_swapped(&mut self, matrix: &Matrix) -> Result<(), Halt> {
        let mut cells: Vec<(Row, usize)> = (0..matrix.len()).map(|index| (outline(matrix.row(index)), index)).collect();
        cells.sort_unstable();
        for (row, index) in &cells {
            let mut swaps: SmallVec<[usize; 8]> = row.iter().flat_map(|&atom| self.symmetry.swaps_of(atom)).collect();
            swaps.sort_unstable();
            swaps.dedup();
            for swap in swaps {
                let [a, b] = self.symmetry.swaps[swap].atoms;
                let image: Row = row
                    .iter()
                    .map(|&atom| {
                        if atom == a {
                            b
                        } else if atom == b {
                            a
                        } else {
                            atom
                        }
                    })
                    .collect();
                if let (true, Ok(other)) = (*row < image, cells.binary_search_by(|(row, _)| row.cmp(&image))) {
                    let pairs = self.bits_of(matrix, *index).into_iter().zip(self.bits_of(matrix, cells[other].1));
                    pairs.for_each(|(own, swapped)| self.compare_bits(swap, own, swapped));
                }
            }
            self.algebra.step(1)?;
        }
        Ok(())
    }

    fn compare_bits(&mut self, swap: usize, own: Lit, swapped: Lit) {
        let (gates, swap) = (&mut self.algebra.circuit, &mut self.symmetry.swaps[swap]);
        if gates.resolve(own) != gates.resolve(swapped) {
            let (no_less, no_more) = (gates.implies(swapped, own), gates.implies(own, swapped));
            gates.assert_implies(swap.tied, no_less);
            swap.tied = gates.and(swap.tied, no_more);
            swap.comparisons += 1;
        }
    }

    /// Literals that settle one row of an unknown relation: whether it is there and, if so, its word.
    pub(super) fn bits_of(&mut self, matrix: &Matrix, index: usize) -> Vec<Lit> {
        let mut bits = vec![matrix.guard(index)];
        for &atom in matrix.row(index).iter().filter(|atom| atom.is_symbolic()) {
            let (word, gates) = (self.algebra.numbers.word(atom), &mut self.algebra.circuit);
            bits.extend((0..self.problem.word_width).rev().map(|bit| gates.and(matrix.guard(index), word.bit(bit))));
        }
        bits
    }
}
