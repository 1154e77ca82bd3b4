//! Asserts the constraints, taking conjunctions, `all` and `always` apart.
//!
//! A part that never looks around the loop holds for traces of every length, so it is asserted once
//! and the solver keeps what it learns from it. The other parts are asserted under the loop of one length.
//!
//! What `always` asserts of state 9 thus stays when a length of 5 is tried next. That loses no
//! instance: the lasso of 5 states unrolls into an infinite trace, whose state 9 meets it too.

use super::{Encoder, Key, Place};
use crate::circuit::Lit;
use crate::problem::{Halt, Op, Term};

/// A formula that must hold, or must fail, wherever the condition is true.
#[derive(Clone, Copy)]
pub struct Demand {
    pub term: Term,
    pub positive: bool,
    pub condition: Lit,
    /// The state in which the formula is read.
    pub index: u32,
}

impl Demand {
    pub fn of(term: Term, condition: Lit) -> Demand {
        Demand { term, positive: true, condition, index: 0 }
    }

    /// The same demand on another formula.
    pub fn on(self, term: Term) -> Demand {
        Demand { term, ..self }
    }

    /// The opposite demand on another formula.
    pub fn negated(self, term: Term) -> Demand {
        Demand { term, positive: !self.positive, ..self }
    }
}

impl Encoder<'_> {
    pub(super) fn require_constraints(&mut self) -> Result<(), Halt> {
        let constraints = &self.problem.constraints;
        // Pinning uses up symmetries, so it comes once, before any lex-leader constraint.
        let is_first_length = self.traces.is_empty();
        if is_first_length && self.problem.tuning.pinning {
            for &constraint in constraints {
                self.pin(constraint)?;
            }
        }
        for &constraint in constraints {
            self.require(Demand::of(constraint, Lit::TRUE))?;
        }
        Ok(())
    }

    pub(super) fn require(&mut self, demand: Demand) -> Result<(), Halt> {
        let node = &self.terms[demand.term];
        if self.serves_every_length(demand.term) {
            let key = self.key(demand.term, Place::at(demand.index));
            let is_new = self.required.insert((key, demand.positive, demand.condition));
            if !is_new {
                return Ok(());
            }
        }
        self.take_apart(demand).map_err(|halt| halt.at(node.span))
    }

    /// Whether traces of other lengths would assert the very same of this formula.
    fn serves_every_length(&self, term: Term) -> bool {
        let is_temporal_problem = self.current.length() > 0;
        is_temporal_problem && !self.terms[term].timing.future
    }

    fn take_apart(&mut self, demand: Demand) -> Result<(), Halt> {
        let terms = self.terms;
        let node = &terms[demand.term];
        let place = Place::at(demand.index);
        self.algebra.step(1)?;
        // A range that looks around the loop means something only under that loop, so it may not
        // become part of a condition, which outlasts the loop.
        let is_loop_free = |range: Term| !terms[range].timing.future;
        match (node.op, node.operands.as_slice(), demand.positive) {
            (Op::Not, &[operand], _) => self.require(demand.negated(operand)),
            (Op::And, conjuncts, true) => {
                for &conjunct in conjuncts {
                    self.require(demand.on(conjunct))?;
                }
                Ok(())
            }
            // `no x: range | body`
            (Op::Exists(binder), &[range, body], false) if binder.is_atom && is_loop_free(range) => {
                let range = self.relation(range, place)?;
                self.for_each_binding(binder.level, &range, |this, atom, guard| {
                    if this.exempt.contains(&atom) {
                        return Ok(());
                    }
                    let condition = this.gates().and(demand.condition, guard);
                    this.require(Demand { condition, ..demand.on(body) })
                })
            }
            (Op::Witness { binder, .. }, &[range, body], true) if is_loop_free(range) => {
                let (value, is_valid) = self.witness(demand.term, place)?;
                self.gates().assert_implies(demand.condition, is_valid);
                self.with_binding(binder.level, value, |this| this.require(demand.on(body)))
            }
            // `not eventually bad`. Only from the first state is every state sure to be visited.
            (Op::Until, &[Term::TRUE, bad], false) if demand.index == 0 => {
                for index in 0..self.current.length() {
                    self.require(Demand { index, ..demand.on(bad) })?;
                }
                // A past operator may read otherwise when a state is visited again.
                if node.timing.laps > 0 {
                    let is_bad_later = self.in_later_laps(bad, 0)?;
                    self.gates().assert_implies(demand.condition, !is_bad_later);
                }
                Ok(())
            }
            _ => self.require_whole(demand),
        }
    }

    fn require_whole(&mut self, demand: Demand) -> Result<(), Halt> {
        if self.serves_every_length(demand.term) {
            // Its entry in `required`.
            self.algebra.hold(2 * size_of::<Key>())?;
        }
        let holds = self.formula(demand.term, Place::at(demand.index))?.signed(demand.positive);
        let needs_loop = self.terms[demand.term].timing.future;
        let applies = if needs_loop { self.current.is_closed() } else { Lit::TRUE };
        let implication = self.gates().any([!applies, !demand.condition, holds]);
        self.gates().assert(implication);
        Ok(())
    }
}
