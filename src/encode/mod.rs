//! Encodes a problem as a circuit, and reads instances back from its assignments.
//!
//! A term is encoded for given values of its free variables and a given place in the trace, and
//! remembered under those. A static problem is a trace of one state with no loop.

mod algebra;
mod cells;
mod closure;
mod counts;
mod decode;
mod formula;
mod integer;
mod matrix;
mod membership;
mod numbers;
mod overflow;
mod pair;
mod pin;
mod relation;
mod require;
mod symmetry;
mod tableau;
mod time;
mod unknown;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::budget::Budget;
use crate::circuit::{Circuit, Lit, Word};
use crate::problem::{Halt, Problem, RelationId, Term, Terms};
use algebra::Algebra;
pub use cells::{Cell, Entry};
use matrix::{Atom, Matrix};
pub use pair::Pair;
use symmetry::Symmetry;
use tableau::Tableau;
pub use tableau::system;
pub use time::Trace;
use time::{Loop, Place};
use unknown::Witness;

/// The value of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Value {
    Atom(Atom),
    /// An index into [`Encoder::values`].
    Relation(u32),
}

/// All that the encoding of a term depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    term: Term,
    place: Place,
    /// The length of the trace, or 0 where that does not matter.
    length: u32,
    values: SmallVec<[Value; 3]>,
}

/// Whether the encoding of a term is worth keeping.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reuse {
    /// The caller expects to ask for it again.
    Likely,
    /// Only if the problem marks the term as shared.
    IfShared,
}

pub struct Encoder<'a> {
    problem: &'a Problem,
    terms: &'a Terms,
    algebra: Algebra,
    /// The value of each variable, by its level.
    bindings: Vec<Value>,
    /// The relations that variables stand for.
    values: Vec<Rc<Matrix>>,
    formulas: FxHashMap<Key, Lit>,
    matrices: FxHashMap<Key, Rc<Matrix>>,
    words: FxHashMap<Key, Word>,
    /// Each relation in each state.
    states: FxHashMap<(RelationId, u32), Rc<Matrix>>,
    witnesses: Vec<Witness>,
    witness_values: FxHashMap<Key, Value>,
    /// What is asserted for traces of every length: a formula, its sign and its condition.
    required: FxHashSet<(Key, bool, Lit)>,
    selectors: Vec<Lit>,
    symmetry: Symmetry,
    /// The atoms to which a required `all` is not applied, which only weakens the constraints.
    exempt: FxHashSet<Atom>,
    /// The loop of the trace that is being encoded.
    current: Rc<Loop>,
    traces: FxHashMap<u32, Trace>,
    /// Present when one step of a transition system is encoded instead of traces.
    tableau: Option<Tableau>,
}

impl<'a> Encoder<'a> {
    pub fn new(problem: &'a Problem, budget: &Budget) -> Encoder<'a> {
        let mut algebra = Algebra::new(problem.scopes.bitwidth, problem.tuning, budget);
        let selectors = problem.members.iter().map(|_| algebra.circuit.input()).collect();
        Encoder {
            problem,
            terms: &problem.terms,
            selectors,
            algebra,
            bindings: vec![Value::Relation(0); u128::BITS as usize],
            values: Vec::new(),
            formulas: FxHashMap::default(),
            matrices: FxHashMap::default(),
            words: FxHashMap::default(),
            states: FxHashMap::default(),
            witnesses: Vec::new(),
            witness_values: FxHashMap::default(),
            required: FxHashSet::default(),
            symmetry: Symmetry::new(&problem.classes, &problem.keyed),
            exempt: FxHashSet::default(),
            current: Rc::default(),
            traces: FxHashMap::default(),
            tableau: None,
        }
    }

    /// It must not have encoded anything yet.
    pub fn without_symmetry(self) -> Encoder<'a> {
        Encoder { symmetry: Symmetry::new(&[], &[]), ..self }
    }

    /// An encoder that a budget has stopped must not be asked for another trace.
    pub fn set_budget(&mut self, budget: &Budget) {
        self.algebra.set_budget(budget);
    }

    pub fn circuit(&self) -> &Circuit {
        &self.algebra.circuit
    }

    /// The switch of each of the problem's members.
    pub fn selectors(&self) -> &[Lit] {
        &self.selectors
    }

    pub fn gates(&mut self) -> &mut Circuit {
        &mut self.algebra.circuit
    }

    fn key(&self, term: Term, place: Place) -> Key {
        let node = &self.terms[term];
        let place = place.as_seen_by(node.timing);
        let mut values = SmallVec::new();
        let mut levels = node.free;
        while levels != 0 {
            let lowest = levels.trailing_zeros();
            values.push(self.bindings[lowest as usize]);
            levels &= levels - 1;
        }
        // Looking ahead may go around the loop, and looking back from a later lap does.
        let depends_on_loop = node.timing.future || place.lap > 0;
        let length = if depends_on_loop { self.current.length() } else { 0 };
        Key { term, place, length, values }
    }

    /// What `encode` makes of the term, taken from `cache` if the term is likely to recur.
    fn cached<T: Clone>(
        &mut self,
        cache: fn(&mut Self) -> &mut FxHashMap<Key, T>,
        encode: fn(&mut Self, Term, Place) -> Result<T, Halt>,
        term: Term,
        place: Place,
        reuse: Reuse,
    ) -> Result<T, Halt> {
        let node = &self.terms[term];
        let blame = |halt: Halt| halt.at(node.span);
        let is_kept = reuse == Reuse::Likely || node.is_shared;
        let key = is_kept.then(|| self.key(term, place));
        if let Some(key) = &key
            && let Some(known) = cache(self).get(key)
        {
            return Ok(known.clone());
        }
        self.algebra.step(1).map_err(blame)?;
        let result = encode(self, term, place.as_seen_by(node.timing)).map_err(blame)?;
        if let Some(key) = key {
            // A hash table is up to half empty.
            self.algebra.hold(2 * size_of::<(Key, T)>()).map_err(blame)?;
            cache(self).insert(key, result.clone());
        }
        Ok(result)
    }

    fn with_binding<T>(&mut self, level: u8, value: Value, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.bindings[usize::from(level)], value);
        let result = work(self);
        self.bindings[usize::from(level)] = outer;
        result
    }

    /// Runs `visit` with each atom that the set may hold as the variable, and gives it the atom's guard.
    fn for_each_binding(
        &mut self,
        level: u8,
        set: &Matrix,
        mut visit: impl FnMut(&mut Self, Atom, Lit) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        for (row, guard) in set.rows() {
            let atom = row[0];
            let guard = self.circuit().resolve(guard);
            if guard != Lit::FALSE {
                self.with_binding(level, Value::Atom(atom), |this| visit(this, atom, guard))?;
            }
        }
        Ok(())
    }

    fn value_of(&mut self, matrix: Matrix) -> Value {
        self.values.push(Rc::new(matrix));
        Value::Relation(self.values.len() as u32 - 1)
    }
}
