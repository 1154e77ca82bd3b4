//! Lex-leader constraints (Crawford, Ginsberg, Luks and Roy). They keep the instances up to symmetry.
//!
//! For each two neighbours in a class of interchangeable atoms, an instance must be no less than
//! the one in which they are swapped. All swaps compare tuples in one order: fields into ordered
//! signatures, then the other static relations, then the mutable ones state by state.
//!
//! Of all renamings of an instance, the greatest in that order meets every constraint, so one always
//! survives. That stays true when a comparison is cut short, but not if two swaps used different orders.
//!
//! The atom of a keyed signature stands for the values of its key, so a swap of those moves it too.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Encoder;
use super::matrix::{Atom, Matrix, Row, without_words};
use crate::circuit::Lit;
use crate::problem::{Halt, Keyed};

/// How many pairs of literals each swap compares in the static relations.
const MAX_STATIC_COMPARISONS: usize = 50;
/// How many more it compares in the states. Atoms that come into use late are alike in all the states before.
const MAX_MUTABLE_COMPARISONS: usize = 1000;

struct Swap {
    atoms: [Atom; 2],
    /// Whether all pairs so far were equal.
    tied: Lit,
    /// Once none is left, no later pair may be compared.
    comparisons_left: usize,
}

impl Swap {
    fn apply(&self, atom: Atom) -> Atom {
        match self.atoms {
            [a, b] if atom == a => b,
            [a, b] if atom == b => a,
            _ => atom,
        }
    }
}

pub struct Symmetry {
    /// Emptied when the lex-leader constraints begin, since pinning after that would be unsound.
    classes: Vec<Vec<Atom>>,
    class_of: FxHashMap<Atom, usize>,
    /// For each atom of a keyed signature: which of those it is in, and the values of its key.
    keys: FxHashMap<Atom, (usize, Row)>,
    keyed_atoms: FxHashMap<(usize, Row), Atom>,
    swaps: Vec<Swap>,
    /// How many layers the swaps have compared: the static relations are one, and each state is another.
    layers: u32,
    /// Whether what follows from these constraints has become constant, so that later bounds may not be symmetric.
    pub is_lopsided: bool,
}

impl Symmetry {
    pub fn new(classes: &[Vec<u32>], keyed: &[Keyed]) -> Symmetry {
        let classes: Vec<Vec<Atom>> =
            classes.iter().map(|class| class.iter().copied().map(Atom::object).collect()).collect();
        let mut class_of = FxHashMap::default();
        for (index, class) in classes.iter().enumerate() {
            class_of.extend(class.iter().map(|&atom| (atom, index)));
        }
        let mut keys = FxHashMap::default();
        for (index, keyed) in keyed.iter().enumerate() {
            for (object, values) in &keyed.rows {
                keys.insert(Atom::object(*object), (index, values.iter().copied().map(Atom::object).collect::<Row>()));
            }
        }
        let keyed_atoms = keys.iter().map(|(&atom, key)| (key.clone(), atom)).collect();
        Symmetry { classes, class_of, keys, keyed_atoms, swaps: Vec::new(), layers: 0, is_lopsided: false }
    }

    /// The atoms whose renaming renames this one: the values of its key, or else itself.
    fn parts<'a>(&'a self, atom: &'a Atom) -> &'a [Atom] {
        self.keys.get(atom).map_or(std::slice::from_ref(atom), |(_, values)| values)
    }

    /// Each swap that moves the row and has comparisons left, with what it makes of the row.
    fn images(&self, row: &[Atom]) -> SmallVec<[(usize, Row); 4]> {
        let parts = row.iter().flat_map(|atom| self.parts(atom));
        let mut swaps: SmallVec<[usize; 8]> = parts.flat_map(|&part| self.swaps_of(part)).collect();
        swaps.sort_unstable();
        swaps.dedup();
        swaps.into_iter().map(|swap| (swap, row.iter().map(|&atom| self.image(swap, atom)).collect())).collect()
    }

    fn image(&self, swap: usize, atom: Atom) -> Atom {
        let swap = &self.swaps[swap];
        match self.keys.get(&atom) {
            // A key has an atom for every value in the classes of its columns, so the image has one too.
            Some((sig, values)) => self.keyed_atoms[&(*sig, values.iter().map(|&value| swap.apply(value)).collect())],
            None => swap.apply(atom),
        }
    }

    fn class(&self, atom: Atom) -> Option<&[Atom]> {
        self.class_of.get(&atom).map(|&index| self.classes[index].as_slice())
    }

    /// Whether these atoms, in order, are all that is left of one class.
    pub fn is_class(&self, atoms: &[Atom]) -> bool {
        atoms.first().and_then(|&first| self.class(first)) == Some(atoms)
    }

    pub fn has_twin(&self, atom: Atom) -> bool {
        self.parts(&atom).iter().any(|&part| self.class(part).is_some_and(|class| class.len() > 1))
    }

    /// Whether it is the first of its class, or in none.
    pub fn leads(&self, atom: Atom) -> bool {
        self.class(atom).is_none_or(|class| class[0] == atom)
    }

    /// Takes the atom out of its class, because something now tells it from the others.
    pub fn single_out(&mut self, atom: Atom) {
        if let Some(index) = self.class_of.remove(&atom) {
            self.classes[index].retain(|&other| other != atom);
        }
    }

    /// Turns the classes into swaps. Later calls find no class left, and change nothing.
    fn begin(&mut self) {
        self.class_of.clear();
        for class in std::mem::take(&mut self.classes) {
            let swap = |pair: &[Atom]| Swap {
                atoms: [pair[0], pair[1]],
                tied: Lit::TRUE,
                comparisons_left: MAX_STATIC_COMPARISONS,
            };
            self.swaps.extend(class.windows(2).map(swap));
        }
        self.swaps.sort_by_key(|swap| swap.atoms);
    }

    /// The swaps that move the atom and have comparisons left.
    fn swaps_of(&self, atom: Atom) -> impl Iterator<Item = usize> {
        // Swaps are sorted and pair neighbours, so only two can move the atom.
        let next = self.swaps.partition_point(|swap| swap.atoms[0] < atom);
        let near = next.saturating_sub(1)..self.swaps.len().min(next + 1);
        near.filter(move |&index| {
            let swap = &self.swaps[index];
            swap.atoms.contains(&atom) && swap.comparisons_left > 0
        })
    }
}

impl Encoder<'_> {
    /// Extends the constraints to the static relations and to the first `length` states. They may stay
    /// for shorter lassos, whose later states are those of the infinite trace that they unroll into.
    pub(super) fn break_symmetries(&mut self, length: u32) -> Result<(), Halt> {
        self.symmetry.begin();
        while self.symmetry.layers <= length && !self.symmetry.swaps.is_empty() {
            let is_mutable_layer = self.symmetry.layers > 0;
            let state = self.symmetry.layers.saturating_sub(1);
            let mut relations = Vec::new();
            for (id, range, is_var) in self.problem.unknowns() {
                if is_var == is_mutable_layer {
                    relations.push(self.state_of(id, state, self.terms[range].arity)?);
                }
            }
            relations.sort_by_cached_key(|matrix| self.rank(matrix));
            for matrix in &relations {
                self.compare_with_swapped(matrix)?;
            }
            if !is_mutable_layer {
                for swap in self.symmetry.swaps.iter_mut().filter(|swap| swap.comparisons_left > 0) {
                    swap.comparisons_left = MAX_MUTABLE_COMPARISONS;
                }
            }
            self.symmetry.layers += 1;
        }
        Ok(())
    }

    /// Any order of the relations is sound. Those that say most about an atom with the fewest bits come first. A
    /// keyed signature comes last: the fields of the atoms in its keys tell those apart better than it does.
    fn rank(&self, matrix: &Matrix) -> impl Ord + use<> {
        let is_of_keyed = matrix.rows().next().is_some_and(|(row, _)| self.symmetry.keys.contains_key(&row[0]));
        (is_of_keyed, !self.leads_into_order(matrix), matrix.arity(), !matrix.is_symbolic())
    }

    fn leads_into_order(&self, matrix: &Matrix) -> bool {
        let is_ordered = |atom: Atom| !atom.is_int() && self.problem.ordered[atom.index()];
        matrix.arity() == 2 && matrix.rows().any(|(row, _)| is_ordered(row[1]))
    }

    /// While the bounds are symmetric, a row whose image is missing is false in every instance, and is passed over.
    fn compare_with_swapped(&mut self, matrix: &Matrix) -> Result<(), Halt> {
        let mut sorted: Vec<(Row, usize)> = matrix.rows().map(|(row, _)| without_words(row)).zip(0..).collect();
        sorted.sort_unstable();
        let position_of = |row: &Row| sorted.binary_search_by(|(other, _)| other.cmp(row)).ok();
        if self.symmetry.is_lopsided {
            for (row, _) in &sorted {
                for (swap, image) in self.symmetry.images(row) {
                    // Passing over a pair that may differ would be wrong, while cutting a comparison short never is.
                    if position_of(&image).is_none() {
                        self.symmetry.swaps[swap].comparisons_left = 0;
                    }
                }
            }
        }
        for (row, index) in &sorted {
            for (swap, image) in self.symmetry.images(row) {
                // The pair was compared when the lesser row came up. If they were tied then, they still are.
                if *row >= image {
                    continue;
                }
                let Some(position) = position_of(&image) else { continue };
                let own_bits = self.bits_of(matrix, *index);
                let swapped_bits = self.bits_of(matrix, sorted[position].1);
                for (own, swapped) in own_bits.into_iter().zip(swapped_bits) {
                    self.compare_bits(swap, own, swapped);
                }
            }
            self.algebra.step(1)?;
        }
        Ok(())
    }

    /// Asserts that `own` is no less than `swapped` if all earlier pairs were tied.
    fn compare_bits(&mut self, swap: usize, own: Lit, swapped: Lit) {
        let gates = &mut self.algebra.circuit;
        if gates.resolve(own) == gates.resolve(swapped) {
            return;
        }
        let swap = &mut self.symmetry.swaps[swap];
        let is_no_less = gates.implies(swapped, own);
        let is_no_more = gates.implies(own, swapped);
        gates.assert_implies(swap.tied, is_no_less);
        swap.tied = gates.and(swap.tied, is_no_more);
        swap.comparisons_left = swap.comparisons_left.saturating_sub(1);
    }

    /// Literals that settle one row of an unknown relation: whether it is there and, if so, its word.
    fn bits_of(&mut self, matrix: &Matrix, index: usize) -> Vec<Lit> {
        let guard = matrix.guard(index);
        let mut bits = vec![guard];
        for &atom in matrix.row(index).iter().filter(|atom| atom.is_symbolic()) {
            let word = self.algebra.numbers.word(atom);
            // The word of an absent row is arbitrary, so it is read as zero.
            for bit in (0..self.problem.word_width).rev() {
                bits.push(self.algebra.circuit.and(guard, word.bit(bit)));
            }
        }
        bits
    }
}
