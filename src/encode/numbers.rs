//! The integers that appear as atoms, each stored once, and comparisons of them.
//!
//! An integer such as `x.f.size` is picked from the sizes of all atoms. Comparing its bits would hide from the solver
//! that the same two sizes meet again and again. So each option is compared instead, once for the whole problem.

use rustc_hash::FxHashMap;

use super::matrix::Atom;
use crate::circuit::{Circuit, Lit, Word};
use crate::problem::{Halt, Tuning};

/// The largest bitwidth at which an expression may list all integers.
const MAX_LISTED_BITWIDTH: u32 = 16;

/// An integer that is picked from fewer or from more options than these is compared by its bits.
const MIN_OPTIONS: usize = 3;
const MAX_OPTIONS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Test {
    Less,
    Equal,
}

/// An integer that is the option whose guard is true, or else zero.
struct Choice {
    options: Vec<(Atom, Lit)>,
    /// How many integers that are no choices it may be.
    leaves: usize,
}

#[derive(Default)]
pub struct Numbers {
    bitwidth: u32,
    tuning: Tuning,
    /// By [`Atom::index`].
    words: Vec<Word>,
    atoms: FxHashMap<Word, Atom>,
    choices: FxHashMap<Atom, Choice>,
    tests: FxHashMap<(Test, Atom, Atom), Lit>,
    /// Empty until [`Numbers::all`] is first called.
    all: Vec<Atom>,
}

impl Numbers {
    pub fn new(bitwidth: u32, tuning: Tuning) -> Numbers {
        Numbers { bitwidth, tuning, ..Numbers::default() }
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
        self.compare_atoms(circuit, Test::Equal, a, b)
    }

    /// The integer whose guard is true, or zero. All whose guards are true must be equal.
    pub fn select(&mut self, circuit: &mut Circuit, options: &[(Atom, Lit)]) -> Word {
        let words: Vec<(Lit, &Word)> = options.iter().map(|&(atom, guard)| (guard, self.word(atom))).collect();
        let word = circuit.select(&words);
        let leaves = options.iter().map(|&(option, _)| self.leaves(option)).sum();
        // Only a new word is noted, so that every option is older than its choice, and none leads back to it.
        if self.tuning.choices
            && leaves <= MAX_OPTIONS
            && word.as_constant().is_none()
            && !self.atoms.contains_key(&word)
        {
            let atom = self.atom(word.clone());
            self.choices.insert(atom, Choice { options: options.to_vec(), leaves });
        }
        word
    }

    fn leaves(&self, atom: Atom) -> usize {
        self.choices.get(&atom).map_or(1, |choice| choice.leaves)
    }

    pub fn compare(&mut self, circuit: &mut Circuit, test: Test, a: Word, b: Word) -> Lit {
        let a = self.atom(a);
        let b = self.atom(b);
        self.compare_atoms(circuit, test, a, b)
    }

    fn compare_atoms(&mut self, circuit: &mut Circuit, test: Test, a: Atom, b: Atom) -> Lit {
        let by_options = self.tuning.pays(self.leaves(a).max(self.leaves(b)), MIN_OPTIONS);
        self.test(circuit, test, [a, b], by_options)
    }

    fn test(&mut self, circuit: &mut Circuit, test: Test, mut sides: [Atom; 2], by_options: bool) -> Lit {
        if test == Test::Equal {
            sides.sort_unstable();
        }
        let [a, b] = sides;
        if a == b {
            return Lit::constant(test == Test::Equal);
        }
        if let Some(&known) = self.tests.get(&(test, a, b)) {
            return known;
        }
        let holds = match sides.iter().position(|side| by_options && self.choices.contains_key(side)) {
            Some(side) => self.test_options(circuit, test, sides, side),
            None if test == Test::Less => circuit.less(self.word(a), self.word(b)),
            None => circuit.equal(self.word(a), self.word(b)),
        };
        self.tests.insert((test, a, b), holds);
        holds
    }

    /// The test holds of the option that is picked for this side, or of zero if none is.
    fn test_options(&mut self, circuit: &mut Circuit, test: Test, mut sides: [Atom; 2], side: usize) -> Lit {
        let mut options = self.choices[&sides[side]].options.clone();
        let has_value = circuit.any(options.iter().map(|&(_, guard)| guard));
        options.push((self.atom(Word::constant(0)), !has_value));
        let mut cases = Vec::new();
        for (option, guard) in options {
            if circuit.resolve(guard) != Lit::FALSE {
                sides[side] = option;
                let holds = self.test(circuit, test, sides, true);
                cases.push(circuit.and(guard, holds));
            }
        }
        circuit.any(cases)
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
