//! The integers that appear as atoms, each stored once.

use rustc_hash::FxHashMap;

use super::matrix::Atom;
use crate::circuit::{Circuit, Lit, Word};
use crate::problem::Halt;

/// The largest bitwidth at which an expression may list all integers.
const MAX_LISTED_BITWIDTH: u32 = 16;

#[derive(Default)]
pub struct Numbers {
    bitwidth: u32,
    /// By [`Atom::index`].
    words: Vec<Word>,
    atoms: FxHashMap<Word, Atom>,
    equalities: FxHashMap<(Atom, Atom), Lit>,
    /// Empty until [`Numbers::all`] is first called.
    all: Vec<Atom>,
}

impl Numbers {
    pub fn new(bitwidth: u32) -> Numbers {
        Numbers { bitwidth, ..Numbers::default() }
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
        if a == b {
            return Lit::TRUE;
        }
        if !may_coincide(a, b) {
            return Lit::FALSE;
        }
        let low = a.min(b);
        let high = a.max(b);
        let compare = || circuit.equal(&self.words[low.index()], &self.words[high.index()]);
        *self.equalities.entry((low, high)).or_insert_with(compare)
    }

    pub fn same_row(&mut self, circuit: &mut Circuit, a: &[Atom], b: &[Atom]) -> Lit {
        // This spares the gates for the words of rows that differ in another column anyway.
        let may_match = a.iter().zip(b).all(|(&a, &b)| a == b || may_coincide(a, b));
        if !may_match {
            return Lit::FALSE;
        }
        let mut all_same = Lit::TRUE;
        for (&a, &b) in a.iter().zip(b) {
            let same = self.same(circuit, a, b);
            all_same = circuit.and(all_same, same);
        }
        all_same
    }
}

/// Whether different atoms may stand for one integer. Two constants cannot, as each is stored once.
fn may_coincide(a: Atom, b: Atom) -> bool {
    a.is_int() && b.is_int() && (a.is_symbolic() || b.is_symbolic())
}
