//! Encodes what some constraints say of two atoms of a signature, so that a solver can tell whether they may agree.
//!
//! All that is asserted follows from the problem, and much is left out. So if the two cannot agree here, they
//! cannot in any instance; and neither can any other two, since nothing tells the atoms of a class apart.

use super::matrix::{Atom, Matrix};
use super::require::Demand;
use super::{Encoder, Place};
use crate::budget::Budget;
use crate::circuit::{Circuit, Lit};
use crate::problem::{Halt, Problem, Term};

pub struct Pair<'a> {
    encoder: Encoder<'a>,
    atoms: [Atom; 2],
}

impl<'a> Pair<'a> {
    /// The first two atoms of one of the problem's classes.
    pub fn new(problem: &'a Problem, class: &[u32], budget: &Budget) -> Pair<'a> {
        // Breaking symmetries would make these two atoms special.
        let mut encoder = Encoder::new(problem, budget).without_symmetry();
        encoder.exempt = class[2..].iter().copied().map(Atom::object).collect();
        Pair { encoder, atoms: [class[0], class[1]].map(Atom::object) }
    }

    pub fn circuit(&self) -> &Circuit {
        self.encoder.circuit()
    }

    /// Whether both atoms have the same value of the field, and it is not empty.
    pub fn agree_on(&mut self, field: Term) -> Result<Lit, Halt> {
        let field = self.encoder.relation(field, Place::default())?;
        let algebra = &mut self.encoder.algebra;
        let first = algebra.join(&Matrix::singleton(self.atoms[0]), &field)?;
        let second = algebra.join(&Matrix::singleton(self.atoms[1]), &field)?;
        let has_value = algebra.circuit.any(first.guards().iter().copied());
        let is_same = self.encoder.equal(&first, &second)?;
        Ok(self.encoder.gates().and(has_value, is_same))
    }

    /// Asserts as much of the constraints as the budget allows. They must not look around the loop of a trace.
    pub fn assume(&mut self, constraints: &[Term], budget: &Budget) {
        self.encoder.set_budget(budget);
        for &constraint in constraints {
            // Each assertion is whole and follows from its constraint, so those before a stop may stay.
            if self.encoder.require(Demand::of(constraint, Lit::TRUE)).is_err() {
                break;
            }
        }
    }
}
