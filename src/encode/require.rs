//! Asserts the constraints, taking conjunctions, `all` and `always` apart.
//!
//! A part that never looks around the loop holds for traces of every length, so it is asserted once
//! and the solver keeps what it learns from it. The other parts are asserted under the loop of one length.

use super::{Encoder, Place};
use crate::circuit::Lit;
use crate::problem::{Halt, Op, Term};

/// A formula that must hold, or must fail, wherever the condition is true.
#[derive(Clone, Copy)]
pub struct Demand {
    pub term: Term,
    pub positive: bool,
    pub condition: Lit,
    pub index: u32,
}

impl Demand {
    pub fn of(term: Term, condition: Lit) -> Demand {
        Demand { term, positive: true, condition, index: 0 }
    }
}

impl Encoder<'_> {
    pub(super) fn require_constraints(&mut self) -> Result<(), Halt> {
        let constraints = &self.problem.constraints;
        if self.traces.is_empty() && self.problem.tuning.pinning {
            constraints.iter().try_for_each(|&constraint| self.pin(constraint))?;
        }
        constraints.iter().try_for_each(|&constraint| self.require(Demand::of(constraint, Lit::TRUE)))
    }

    pub(super) fn require(&mut self, demand: Demand) -> Result<(), Halt> {
        let (node, place) = (&self.terms[demand.term], Place::at(demand.index));
        let is_lasting = !node.timing.future && self.current.length() > 0;
        if is_lasting && !self.required.insert((self.key(demand.term, place), demand.positive, demand.condition)) {
            return Ok(());
        }
        self.take_apart(demand, is_lasting).map_err(|halt| halt.at(node.span))
    }

    fn take_apart(&mut self, demand: Demand, is_lasting: bool) -> Result<(), Halt> {
        let terms = self.terms;
        let (Demand { term, positive, condition, index }, node) = (demand, &terms[demand.term]);
        let place = Place::at(index);
        self.algebra.step(1)?;
        match (node.op, node.operands.as_slice(), positive) {
            (Op::Not, &[term], _) => self.require(Demand { term, positive: !positive, ..demand }),
            (Op::And, parts, true) => parts.iter().try_for_each(|&term| self.require(Demand { term, ..demand })),
            (Op::Exists(binder), &[range, body], false) if binder.is_atom && !terms[range].timing.future => {
                let range = self.relation(range, place)?;
                self.for_each_binding(binder.level, &range, |this, _, guard| {
                    let condition = this.gates().and(condition, guard);
                    this.require(Demand { term: body, condition, ..demand }).map(|()| true)
                })
            }
            (Op::Witness { binder, .. }, &[range, body], true) if !terms[range].timing.future => {
                let (value, is_chosen) = self.witness(term, place)?;
                self.gates().assert_implies(condition, is_chosen);
                self.with_binding(binder.level, value, |this| this.require(Demand { term: body, ..demand }))
            }
            (Op::Until, &[Term::TRUE, bad], false) if index == 0 => {
                for index in 0..self.current.length() {
                    self.require(Demand { term: bad, index, ..demand })?;
                }
                if node.timing.laps > 0 {
                    let later = self.in_later_laps(bad, 0)?;
                    self.gates().assert_implies(condition, !later);
                }
                Ok(())
            }
            _ => {
                if is_lasting {
                    self.algebra.hold(2 * size_of::<super::Key>())?;
                }
                let holds = self.formula(term, place)?.signed(positive);
                let is_current = if node.timing.future { self.current.is_closed() } else { Lit::TRUE };
                let law = self.gates().any([!is_current, !condition, holds]);
                self.gates().assert(law);
                Ok(())
            }
        }
    }
}
