//! Takes a machine integer, and gives its word, wrapped to the bitwidth. Also compares two of them.

use super::matrix::Atom;
use super::numbers::Test;
use super::{Encoder, Place, Reuse, Value};
use crate::circuit::{Lit, Word};
use crate::model::ArithmeticOp;
use crate::problem::{Halt, Op, Term};

/// Estimates, by which a circuit that would pass the limit is refused before it is built.
const GATES_PER_COUNTED_TUPLE: usize = 6;
const GATES_PER_ADDED_BIT: usize = 4;

impl Encoder<'_> {
    /// The value, wrapped to the bitwidth.
    pub(super) fn integer(&mut self, term: Term, place: Place) -> Result<Word, Halt> {
        let wrapped = |this: &mut Self, term: Term, place: Place| {
            let width = this.problem.word_width;
            let word = this.unwrapped(term, place, width)?;
            Ok(word.wrap(width))
        };
        self.cached(|this| &mut this.words, wrapped, term, place, Reuse::IfShared)
    }

    /// The result of the last operation on wrapped operands, right in at least its low `width` bits.
    pub(super) fn unwrapped(&mut self, term: Term, place: Place, width: usize) -> Result<Word, Halt> {
        let node = &self.terms[term];
        match (node.op, node.operands.as_slice()) {
            (Op::Literal(value), _) => Ok(Word::constant(value)),
            (Op::Count, &[relation]) => {
                let present = self.presence(relation, place)?;
                Ok(self.gates().count(&present))
            }
            (Op::SetToInt, &[set]) => self.sum_of_set(set, place),
            (Op::Choose, &[condition, then, otherwise]) => {
                let condition = self.formula(condition, place)?;
                let then = self.integer(then, place)?;
                let otherwise = self.integer(otherwise, place)?;
                Ok(self.gates().choose(condition, &then, &otherwise))
            }
            (Op::Arithmetic(op), &[a, b]) => {
                let a = self.integer(a, place)?;
                let b = self.integer(b, place)?;
                Ok(self.arithmetic(op, &a, &b, width))
            }
            (Op::Sum(level), &[range, body]) => {
                let range = self.relation(range, place)?;
                // An integer that two rows stand for must be added only once.
                let present = self.algebra.distinct(&range)?;
                let mut addends = Vec::new();
                for ((row, _), guard) in range.rows().zip(present) {
                    let value = self.with_binding(level, Value::Atom(row[0]), |this| this.integer(body, place))?;
                    addends.push(self.gates().select(&[(guard, &value)]));
                }
                self.sum(&addends)
            }
            (op, _) => unreachable!("{op:?} is not an integer"),
        }
    }

    /// One literal for each tuple that the relation may hold.
    pub(super) fn presence(&mut self, relation: Term, place: Place) -> Result<Vec<Lit>, Halt> {
        let matrix = self.reused_relation(relation, place)?;
        let open = matrix.guards().iter().filter(|guard| !guard.is_constant()).count();
        self.algebra.expect_gates(open * GATES_PER_COUNTED_TUPLE)?;
        self.algebra.distinct(&matrix)
    }

    /// The sum of the integers in a set. Its other atoms count for nothing.
    fn sum_of_set(&mut self, set: Term, place: Place) -> Result<Word, Halt> {
        let matrix = self.relation(set, place)?;
        let integers_under = |guards: &[Lit]| -> Vec<(Atom, Lit)> {
            let atoms = matrix.rows().map(|(row, _)| row[0]);
            atoms.zip(guards.iter().copied()).filter(|(atom, _)| atom.is_int()).collect()
        };
        // The rows of a `lone` set that are present all stand for one integer, so no adder is needed.
        if self.terms[set].lone.has(0) {
            return Ok(self.algebra.select(&integers_under(matrix.guards())));
        }
        let present = self.algebra.distinct(&matrix)?;
        let mut addends = Vec::new();
        for integer in integers_under(&present) {
            addends.push(self.algebra.select(&[integer]));
        }
        self.sum(&addends)
    }

    fn sum(&mut self, addends: &[Word]) -> Result<Word, Halt> {
        let open = addends.iter().filter(|addend| addend.as_constant().is_none());
        self.algebra.expect_gates(open.map(|addend| GATES_PER_ADDED_BIT * addend.width()).sum())?;
        Ok(self.gates().sum(addends))
    }

    /// How many low bits of a shift's distance count.
    pub(super) fn distance_bits(&self) -> usize {
        self.problem.word_width.next_power_of_two().trailing_zeros() as usize
    }

    pub(super) fn arithmetic(&mut self, op: ArithmeticOp, a: &Word, b: &Word, width: usize) -> Word {
        let bits = self.distance_bits();
        let unsigned = a.unsigned(self.problem.word_width);
        let gates = self.gates();
        match op {
            ArithmeticOp::Add => gates.add(a, b),
            ArithmeticOp::Subtract => gates.subtract(a, b),
            ArithmeticOp::Multiply => gates.multiply(a, b, width),
            ArithmeticOp::Divide => gates.divide(a, b).0,
            ArithmeticOp::Remainder => gates.divide(a, b).1,
            ArithmeticOp::ShiftLeft => gates.barrel(a, b, bits, Word::shifted_left),
            ArithmeticOp::ShiftRightSigned => gates.barrel(a, b, bits, Word::shifted_right),
            ArithmeticOp::ShiftRightUnsigned => gates.barrel(&unsigned, b, bits, Word::shifted_right),
        }
    }

    /// `a < b` for [`Op::Less`], and `a = b` for [`Op::Same`].
    pub(super) fn compare(&mut self, op: Op, a: Term, b: Term, place: Place) -> Result<Lit, Halt> {
        let test = if op == Op::Less { Test::Less } else { Test::Equal };
        if let Some(in_unary) = self.compare_counts(test, a, b, place)? {
            return Ok(in_unary);
        }
        let a = self.integer(a, place)?;
        let b = self.integer(b, place)?;
        Ok(self.algebra.numbers.compare(&mut self.algebra.circuit, test, a, b))
    }
}
