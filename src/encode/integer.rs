//! Takes a machine integer, and gives its word, wrapped to the bitwidth. Also compares two of them.

use super::matrix::Atom;
use super::{Encoder, Place, Reuse, Value};
use crate::circuit::{Lit, Word};
use crate::model::ArithmeticOp;
use crate::problem::{Halt, Op, Term};

/// A count is compared with a constant in unary, which solvers prefer, up to this many gates.
const MAX_UNARY_GATES: usize = 20_000;

/// Two counts are compared in unary while neither can pass this.
const MAX_UNARY_COUNT: usize = 32;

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
    fn presence(&mut self, relation: Term, place: Place) -> Result<Vec<Lit>, Halt> {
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

    fn arithmetic(&mut self, op: ArithmeticOp, a: &Word, b: &Word, width: usize) -> Word {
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
        let is_less = op == Op::Less;
        let holds = |a: i64, b: i64| if is_less { a < b } else { a == b };
        if let Some(lit) = self.compare_count(a, b, holds, place)? {
            return Ok(lit);
        }
        if let Some(lit) = self.compare_count(b, a, |size, constant| holds(constant, size), place)? {
            return Ok(lit);
        }

        if let Some(a) = self.small_count(a, place)?
            && let Some(b) = self.small_count(b, place)?
        {
            let has_fewer = self.gates().fewer(&a, &b);
            if is_less {
                return Ok(has_fewer);
            }
            let has_more = self.gates().fewer(&b, &a);
            return Ok(self.gates().and(!has_fewer, !has_more));
        }

        let a = self.integer(a, place)?;
        let b = self.integer(b, place)?;
        Ok(if is_less { self.gates().less(&a, &b) } else { self.gates().equal(&a, &b) })
    }

    /// The relation, if the term is `#relation`.
    fn counted(&self, term: Term) -> Option<Term> {
        let node = &self.terms[term];
        (node.op == Op::Count).then(|| node.operands[0])
    }

    /// What the term counts, if it is a count that cannot wrap and is cheap in unary.
    fn small_count(&mut self, term: Term, place: Place) -> Result<Option<Vec<Lit>>, Halt> {
        let Some(relation) = self.counted(term) else { return Ok(None) };
        let mut present = self.presence(relation, place)?;
        present.retain(|&lit| self.circuit().resolve(lit) != Lit::FALSE);
        let greatest_integer = (1 << (self.problem.word_width - 1)) - 1;
        let is_small = present.len() <= MAX_UNARY_COUNT.min(greatest_integer);
        Ok(is_small.then_some(present))
    }

    /// `holds(count, constant)`, if the terms are a count and a constant, and a unary counter is cheap.
    fn compare_count(
        &mut self,
        count: Term,
        constant: Term,
        holds: impl Fn(i64, i64) -> bool,
        place: Place,
    ) -> Result<Option<Lit>, Halt> {
        let Some(relation) = self.counted(count) else { return Ok(None) };
        let Some(constant) = self.integer(constant, place)?.as_constant() else { return Ok(None) };
        let present = self.presence(relation, place)?;

        // A count wraps like any integer, so the answer may flip many times as the size grows.
        let spare_bits = 64 - self.problem.word_width;
        let wrapped = |size: usize| ((size as i64) << spare_bits) >> spare_bits;
        let holds_at = |size: usize| holds(wrapped(size), constant);
        let flips: Vec<usize> = (1..=present.len()).filter(|&size| holds_at(size) != holds_at(size - 1)).collect();
        let gates = flips.iter().sum::<usize>().saturating_mul(present.len());
        if gates > MAX_UNARY_GATES {
            return Ok(None);
        }

        // The greatest flip that the size reaches decides.
        let mut result = Lit::constant(holds_at(0));
        for size in flips {
            let is_reached = self.gates().at_least(&present, size);
            result = self.gates().ite(is_reached, Lit::constant(holds_at(size)), result);
        }
        Ok(Some(result))
    }
}
