//! Takes an integer or a relation, and gives the literal that says whether arithmetic inside it overflows.

use super::{Encoder, Place, Reuse};
use crate::circuit::{Lit, Word};
use crate::model::ArithmeticOp;
use crate::problem::{Halt, Op, Sort, Term};

impl Encoder<'_> {
    /// Whether an operation inside the term overflows. Formulas and binders of relations keep
    /// overflows to themselves, and a conditional heeds only the branch that is taken.
    pub(super) fn overflows(&mut self, term: Term, place: Place) -> Result<Lit, Halt> {
        let node = &self.terms[term];
        if !node.has_arithmetic || node.sort == Sort::Formula || matches!(node.op, Op::Collect(_)) {
            return Ok(Lit::FALSE);
        }
        // The term is no formula, so its key cannot clash with one in the cache of formulas.
        self.cached(|this| &mut this.formulas, Self::encode_overflow, term, place, Reuse::IfShared)
    }

    fn encode_overflow(&mut self, term: Term, place: Place) -> Result<Lit, Halt> {
        let node = &self.terms[term];
        let mut causes = Vec::new();
        match (node.op, node.operands.as_slice()) {
            (Op::Choose, &[condition, then, otherwise]) => {
                let condition = self.formula(condition, place)?;
                let in_then = self.overflows(then, place)?;
                let in_otherwise = self.overflows(otherwise, place)?;
                return Ok(self.gates().ite(condition, in_then, in_otherwise));
            }
            (Op::Sum(level), &[range, body]) => {
                let range = self.relation(range, place)?;
                self.for_each_binding(level, &range, |this, _, guard| {
                    let in_body = this.overflows(body, place)?;
                    causes.push(this.gates().and(guard, in_body));
                    Ok(())
                })?;
            }
            (_, operands) => {
                for &operand in operands {
                    causes.push(self.overflows(operand, place)?);
                }
            }
        }
        if node.sort == Sort::Int {
            causes.push(self.is_inexact(term, place)?);
        }
        Ok(self.gates().any(causes))
    }

    /// Whether the term's own operation has no true result within the bitwidth.
    fn is_inexact(&mut self, term: Term, place: Place) -> Result<Lit, Halt> {
        let node = &self.terms[term];
        let width = self.problem.word_width;
        let zero = Word::constant(0);
        let is_undefined = match (node.op, node.operands.as_slice()) {
            // This one is defined on the bits, so it has no true result to differ from.
            (Op::Arithmetic(ArithmeticOp::ShiftRightUnsigned), _) => return Ok(Lit::FALSE),
            (Op::Arithmetic(ArithmeticOp::Divide | ArithmeticOp::Remainder), &[_, divisor]) => {
                let divisor = self.integer(divisor, place)?;
                self.gates().equal(&divisor, &zero)
            }
            // The shifter ignores the high bits of the distance, which would push out any bit that is set.
            (Op::Arithmetic(ArithmeticOp::ShiftLeft), &[shifted, distance]) => {
                let shifted = self.integer(shifted, place)?;
                let distance = self.integer(distance, place)?;
                let ignored_bits = (self.distance_bits()..width).map(|bit| distance.bit(bit));
                let is_zero = self.gates().equal(&shifted, &zero);
                let is_far = self.gates().any(ignored_bits);
                self.gates().and(!is_zero, is_far)
            }
            _ => Lit::FALSE,
        };
        // Twice the width holds any product of two wrapped operands.
        let exact = self.unwrapped(term, place, 2 * width)?;
        let fits = self.gates().fits(&exact, width);
        Ok(self.gates().or(is_undefined, !fits))
    }
}
