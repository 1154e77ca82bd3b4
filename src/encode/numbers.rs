//! The integers that appear as atoms, each stored once.

use rustc_hash::FxHashMap;

use super::matrix::Atom;
use crate::circuit::{Circuit, Lit, Word};
use crate::problem::Halt;

/// The largest bitwidth at which an expression may list all integers.
const MAX_LISTED_BITWIDTH: u32 = 16;

pub struct Numbers {
    bitwidth: u32,
    words: Vec<Word>,
    atoms: FxHashMap<Word, Atom>,
    equalities: FxHashMap<(Atom, Atom), Lit>,
    all: Vec<Atom>,
}

impl Numbers {
    pub fn new(bitwidth: u32) -> Numbers {
        let (atoms, equalities) = (FxHashMap::default(), FxHashMap::default());
        Numbers { bitwidth, words: Vec::new(), atoms, equalities, all: Vec::new() }
    }

    pub fn atom(&mut self, word: Word) -> Atom {
        *self.atoms.entry(word).or_insert_with_key(|word| {
            self.words.push(word.clone());
            Atom::int(self.words.len() - 1, word.as_constant().is_none())
        })
    }

    /// The bits of an integer atom.
    pub fn word(&self, atom: Atom) -> &Word {
        &self.words[atom.index()]
    }

    /// Every integer of the bitwidth, from the least.
    pub fn all(&mut self) -> Result<Vec<Atom>, Halt> {
        if self.bitwidth > MAX_LISTED_BITWIDTH {
            return Err(Halt::limit(format!(
                "this needs an atom for each of the 2^{} integers, and the limit for that is {MAX_LISTED_BITWIDTH} Int",
                self.bitwidth
            )));
        }
        if self.all.is_empty() {
            let half = (1i64 << self.bitwidth) / 2;
            self.all = (-half..half).map(|value| self.atom(Word::constant(value))).collect();
        }
        Ok(self.all.clone())
    }

    /// Whether two atoms stand for the same thing.
    pub fn same(&mut self, circuit: &mut Circuit, a: Atom, b: Atom) -> Lit {
        let (low, high) = (a.min(b), a.max(b));
        if low == high || !low.is_int() || !high.is_symbolic() {
            return Lit::constant(low == high);
        }
        let compare = || circuit.equal(&self.words[low.index()], &self.words[high.index()]);
        *self.equalities.entry((low, high)).or_insert_with(compare)
    }

    pub fn same_row(&mut self, circuit: &mut Circuit, a: &[Atom], b: &[Atom]) -> Lit {
        let may_match = |(&a, &b): (&Atom, &Atom)| a == b || a.min(b).is_int() && a.max(b).is_symbolic();
        if !a.iter().zip(b).all(may_match) {
            return Lit::FALSE;
        }
        a.iter().zip(b).fold(Lit::TRUE, |so_far, (&a, &b)| {
            let same = self.same(circuit, a, b);
            circuit.and(so_far, same)
        })
    }
}
