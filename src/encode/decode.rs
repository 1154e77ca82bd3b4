//! Reads an instance from an assignment, and rules it out for the next search.

use std::rc::Rc;

use super::matrix::{Atom, Matrix};
use super::{Encoder, Place, Trace, Value};
use crate::circuit::{Lit, Valuation};
use crate::instance::{self, Instance, Object, Relation, State, Witness};
use crate::model::{Model, SigId};
use crate::problem::{Halt, Op};

impl Encoder<'_> {
    /// The signatures and then the fields in one state; those that hold the integers are left empty.
    pub(super) fn snapshot(&mut self, index: u32) -> Result<Vec<Rc<Matrix>>, Halt> {
        let (problem, skipped) = (self.problem, SigId::STRING.0 as usize);
        let mut matrices: Vec<_> = std::iter::repeat_n(Rc::new(Matrix::empty(1)), skipped).collect();
        for &term in problem.sigs[skipped..].iter().chain(&problem.fields) {
            matrices.push(self.reused_relation(term, Place::at(index))?);
        }
        Ok(matrices)
    }

    pub fn instance(&self, model: &Model, trace: &Trace, valuation: &Valuation) -> Instance {
        let read_state = |matrices: &Vec<Rc<Matrix>>| {
            let mut sigs: Vec<Relation> = matrices.iter().map(|matrix| self.read(matrix, valuation)).collect();
            State { fields: sigs.split_off(self.problem.sigs.len()), sigs }
        };
        let states: Vec<State> = trace.states.iter().map(read_state).collect();
        let read_witness = |witness: &super::Witness| Witness {
            var: witness.var,
            value: match witness.value {
                Value::Atom(atom) => self.read(&Matrix::singleton(atom), valuation),
                Value::Relation(index) => self.read(&self.values[index as usize], valuation),
            },
            name: self.problem.skolem_names.get(&witness.var).filter(|_| witness.is_required).cloned(),
        };
        let mut witnesses: Vec<Witness> = self.witnesses.iter().map(read_witness).collect();
        number_namesakes(&mut witnesses);
        Instance {
            objects: self.name_objects(model, &states),
            states,
            loop_to: trace.cycle.starts.iter().position(|&start| valuation.of(start)),
            bitwidth: self.problem.scopes.bitwidth,
            max_seq: self.problem.scopes.max_seq,
            witnesses,
            transitions: Vec::new(),
        }
    }

    /// From now on, a trace of this length differs from this one in a signature, a field or its loop.
    pub fn exclude(&mut self, trace: &Trace, valuation: &Valuation) {
        let problem = self.problem;
        let mut same: Vec<Lit> = trace.cycle.starts.iter().map(|&start| start.signed(valuation.of(start))).collect();
        for matrices in trace.states.iter() {
            let values = matrices.iter().zip(problem.sigs.iter().chain(&problem.fields));
            // A defined field follows from the others.
            for (matrix, _) in values.filter(|(_, term)| !matches!(problem.terms[**term].op, Op::Collect(_))) {
                for (row, guard) in matrix.rows() {
                    same.push(guard.signed(valuation.of(guard)));
                    for &atom in row.iter().filter(|atom| atom.is_symbolic() && valuation.of(guard)) {
                        let bits = (0..problem.word_width).map(|bit| self.algebra.numbers.word(atom).bit(bit));
                        same.extend(bits.map(|bit| bit.signed(valuation.of(bit))));
                    }
                }
            }
        }
        let same = self.gates().all(same);
        self.gates().assert(!same);
    }

    fn read(&self, matrix: &Matrix, valuation: &Valuation) -> Relation {
        let read_atom = |&atom: &Atom| match atom.is_int() {
            true => instance::Atom::Int(self.algebra.numbers.word(atom).value(valuation)),
            false => instance::Atom::Object(atom.index() as u32),
        };
        let present = matrix.rows().filter(|(_, guard)| valuation.of(*guard));
        present.map(|(row, _)| row.iter().map(read_atom).collect()).collect()
    }

    /// Numbers the atoms of each signature from 0, under the most specific signature that holds them.
    fn name_objects(&self, model: &Model, states: &[State]) -> Vec<Object> {
        let mut holders = vec![SigId::UNIV; self.problem.objects.len()];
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
        let name = |(object, &sig): (&crate::problem::Object, &SigId)| match &object.string {
            Some(text) => {
                let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
                Object { name: format!("\"{escaped}\""), sig: SigId::STRING, string: Some(text.clone()) }
            }
            None => {
                let (label, count) = (&model[sig].label, &mut counts[sig.0 as usize]);
                *count += 1;
                Object {
                    name: format!("{}${}", label.strip_prefix("this/").unwrap_or(label), *count - 1),
                    sig,
                    string: None,
                }
            }
        };
        self.problem.objects.iter().zip(&holders).map(name).collect()
    }
}

/// Makes skolem names unique: the second `$x` becomes `$x_2`.
fn number_namesakes(witnesses: &mut [Witness]) {
    let mut taken = rustc_hash::FxHashSet::default();
    for name in witnesses.iter_mut().filter_map(|witness| witness.name.as_mut()) {
        let base = name.clone();
        for number in 2.. {
            if taken.insert(name.clone()) {
                break;
            }
            *name = format!("{base}_{number}");
        }
    }
}
