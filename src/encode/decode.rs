//! Reads an instance from an assignment, and rules it out for the next search.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::matrix::{Atom, Matrix};
use super::{Encoder, Place, Trace, Value};
use crate::budget::{Budget, Stop};
use crate::circuit::{Lit, Valuation};
use crate::instance::{self, Instance, Object, Relation, State, Witness};
use crate::model::{Model, SigId};
use crate::problem::{Halt, Op};

/// States and fields may share one matrix, but an instance lists each of them in full.
const MAX_INSTANCE_TUPLES: usize = 10_000_000;
/// How many rows are read between looks at the budget.
pub(super) const ROWS_PER_POLL: usize = 1 << 14;

pub(super) fn check_instance_tuples(count: usize) -> Result<(), Stop> {
    if count > MAX_INSTANCE_TUPLES {
        let limit = format!("the limit of {MAX_INSTANCE_TUPLES} tuples");
        return Err(Stop::Limit(format!("an instance has more than {limit}, counting those of every state")));
    }
    Ok(())
}

impl Encoder<'_> {
    /// The signatures and then the fields in one state; those that hold the integers are left empty.
    pub(super) fn snapshot(&mut self, index: u32) -> Result<Vec<Rc<Matrix>>, Halt> {
        let problem = self.problem;
        // `univ`, `Int` and `seq/Int` come before `String`.
        let skipped = SigId::STRING.0 as usize;
        let mut matrices: Vec<_> = std::iter::repeat_n(Rc::new(Matrix::empty(1)), skipped).collect();
        for &term in problem.sigs[skipped..].iter().chain(&problem.fields) {
            matrices.push(self.reused_relation(term, Place::at(index))?);
        }
        self.algebra.watch()?;
        Ok(matrices)
    }

    pub fn instance(
        &self,
        model: &Model,
        trace: &Trace,
        valuation: &Valuation,
        budget: &Budget,
    ) -> Result<Instance, Stop> {
        // Counting is cheap, so the limit is found before any memory is spent.
        let mut tuples = 0;
        for matrix in trace.states.iter().flatten() {
            budget.watch()?;
            tuples += matrix.guards().iter().filter(|&&guard| valuation.of(guard)).count();
            check_instance_tuples(tuples)?;
        }

        let mut states = Vec::new();
        for matrices in trace.states.iter() {
            let (sigs, fields) = matrices.split_at(self.problem.sigs.len());
            let read = |matrix: &Rc<Matrix>| self.read(matrix, valuation, budget);
            let sigs = sigs.iter().map(read).collect::<Result<_, Stop>>()?;
            let fields = fields.iter().map(read).collect::<Result<_, Stop>>()?;
            states.push(State { sigs, fields });
        }
        let mut instance = Instance {
            objects: self.name_objects(model, &states),
            states,
            loop_to: trace.cycle.starts.iter().position(|&start| valuation.of(start)),
            bitwidth: self.problem.scopes.bitwidth,
            max_seq: self.problem.scopes.max_seq,
            witnesses: self.read_witnesses(valuation, budget)?,
            transitions: Vec::new(),
        };
        self.problem.seat_keyed_atoms(&mut instance);
        Ok(instance)
    }

    /// From now on, a trace of this length differs from this one in a signature, a field or its loop.
    /// Witnesses are not compared, so one instance does not come back for each choice of them.
    pub fn exclude(&mut self, trace: &Trace, valuation: &Valuation) -> Result<(), Halt> {
        let problem = self.problem;
        let as_now = |lit: Lit| lit.signed(valuation.of(lit));
        // One of the loop's starts is true, and so traces of other lengths are not touched.
        let mut agreements: Vec<Lit> = trace.cycle.starts.iter().copied().map(as_now).collect();
        let mut seen = FxHashSet::default();
        for matrices in trace.states.iter() {
            for (matrix, &term) in matrices.iter().zip(problem.sigs.iter().chain(&problem.fields)) {
                // A defined field follows from the others, and a static relation is one matrix in all states.
                let is_defined = matches!(problem.terms[term].op, Op::Collect(_));
                if is_defined || !seen.insert(Rc::as_ptr(matrix)) {
                    continue;
                }
                self.algebra.watch()?;
                for (row, guard) in matrix.rows() {
                    agreements.push(as_now(guard));
                    // The word of an absent row is no part of the instance.
                    if !valuation.of(guard) {
                        continue;
                    }
                    for &atom in row.iter().filter(|atom| atom.is_symbolic()) {
                        let word = self.algebra.numbers.word(atom);
                        agreements.extend((0..problem.word_width).map(|bit| as_now(word.bit(bit))));
                    }
                }
            }
        }
        let is_same = self.gates().all(agreements);
        self.gates().assert(!is_same);
        Ok(())
    }

    fn read_witnesses(&self, valuation: &Valuation, budget: &Budget) -> Result<Vec<Witness>, Stop> {
        let mut witnesses = Vec::new();
        for witness in &self.witnesses {
            let value = match witness.value {
                Value::Atom(atom) => self.read(&Matrix::singleton(atom), valuation, budget)?,
                Value::Relation(index) => self.read(&self.values[index as usize], valuation, budget)?,
            };
            let name = if witness.is_required { self.problem.skolem_names.get(&witness.var).cloned() } else { None };
            witnesses.push(Witness { var: witness.var, value, name });
        }
        number_namesakes(&mut witnesses);
        Ok(witnesses)
    }

    fn read(&self, matrix: &Matrix, valuation: &Valuation, budget: &Budget) -> Result<Relation, Stop> {
        let read_atom = |&atom: &Atom| {
            if atom.is_int() {
                instance::Atom::Int(self.algebra.numbers.word(atom).value(valuation))
            } else {
                instance::Atom::Object(atom.index() as u32)
            }
        };
        let mut tuples = Vec::new();
        for (index, (row, guard)) in matrix.rows().enumerate() {
            if index % ROWS_PER_POLL == 0 {
                budget.watch()?;
            }
            if valuation.of(guard) {
                tuples.push(row.iter().map(read_atom).collect());
            }
        }
        Ok(Relation::from_iter(tuples))
    }

    /// Numbers the atoms of each signature from 0, under the most specific signature that holds them.
    fn name_objects(&self, model: &Model, states: &[State]) -> Vec<Object> {
        let mut holders = vec![SigId::UNIV; self.problem.objects.len()];
        // A signature is visited after its parent, and so has the last word.
        let mut pending = model[SigId::UNIV].children.clone();
        while let Some(sig) = pending.pop() {
            for tuple in states.iter().flat_map(|state| state.sig(sig)) {
                if let instance::Atom::Object(index) = tuple[0] {
                    holders[index as usize] = sig;
                }
            }
            pending.extend(&model[sig].children);
        }

        let mut counts = vec![0; model.sigs.len()];
        let mut objects = Vec::new();
        for (object, sig) in self.problem.objects.iter().zip(holders) {
            if let Some(text) = &object.string {
                let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
                objects.push(Object { name: format!("\"{escaped}\""), sig: SigId::STRING, string: Some(text.clone()) });
                continue;
            }
            let label = &model[sig].label;
            let label = label.strip_prefix("this/").unwrap_or(label);
            let count = &mut counts[sig.0 as usize];
            objects.push(Object { name: format!("{label}${count}"), sig, string: None });
            *count += 1;
        }
        objects
    }
}

/// Makes skolem names unique: the second `$x` becomes `$x_2`.
fn number_namesakes(witnesses: &mut [Witness]) {
    let mut taken = FxHashSet::default();
    for name in witnesses.iter_mut().filter_map(|witness| witness.name.as_mut()) {
        let base = name.clone();
        let mut number = 2;
        while !taken.insert(name.clone()) {
            *name = format!("{base}_{number}");
            number += 1;
        }
    }
}
