//! Machine integers as words, and whether they overflow.

use super::matrix::Atom;
use super::{Encoder, Place};
use crate::circuit::{Lit, Word};
use crate::model::ArithmeticOp;
use crate::problem::{Halt, Op, Sort, Term};

/// A count is compared with a constant in unary, which solvers prefer, up to this many gates.
const MAX_UNARY_GATES: usize = 20_000;

/// Two counts are compared in unary while neither can pass this.
const MAX_UNARY_COUNT: usize = 32;

impl Encoder<'_> {
    /// The value, wrapped to the bitwidth.
    pub(super) fn integer(&mut self, term: Term, place: Place) -> Result<Word, Halt> {
        let wrapped = |this: &mut Self, term: Term, place: Place| {
            let width = this.problem.word_width;
            Ok(this.unwrapped(term, place, width)?.wrap(width))
        };
        self.remembered(|this| &mut this.words, wrapped, (term, place, false))
    }

    /// The result of the last operation on wrapped operands, right in at least its low `width` bits.
    fn unwrapped(&mut self, term: Term, place: Place, width: usize) -> Result<Word, Halt> {
        let node = &self.terms[term];
        Ok(match (node.op, node.operands.as_slice()) {
            (Op::Literal(value), _) => Word::constant(value),
            (Op::Count, &[a]) => self.presence(a, place).map(|present| self.gates().count(&present))?,
            (Op::SetToInt, &[a]) => self.total(a, place)?,
            (Op::Choose, &[condition, a, b]) => {
                let (condition, a, b) =
                    (self.formula(condition, place)?, self.integer(a, place)?, self.integer(b, place)?);
                self.gates().choose(condition, &a, &b)
            }
            (Op::Arithmetic(op), &[a, b]) => {
                let (a, b) = (self.integer(a, place)?, self.integer(b, place)?);
                self.arithmetic(op, &a, &b, width)
            }
            (Op::Sum(level), &[range, body]) => {
                let range = self.relation(range, place)?;
                let (present, mut addends) = (self.algebra.distinct(&range)?, Vec::new());
                for ((row, _), guard) in range.rows().zip(present) {
                    let value =
                        self.with_binding(level, super::Value::Atom(row[0]), |this| this.integer(body, place))?;
                    addends.push(self.gates().select(&[(guard, &value)]));
                }
                self.sum(&addends)?
            }
            (op, _) => unreachable!("{op:?} is not an integer"),
        })
    }

    /// One literal for each tuple that the relation may hold.
    fn presence(&mut self, relation: Term, place: Place) -> Result<Vec<Lit>, Halt> {
        let matrix = self.recurring_relation(relation, place, true)?;
        self.algebra.expect_gates(matrix.guards().iter().filter(|guard| !guard.is_constant()).count() * 6)?;
        self.algebra.distinct(&matrix)
    }

    fn total(&mut self, set: Term, place: Place) -> Result<Word, Halt> {
        let (matrix, is_lone) = (self.relation(set, place)?, self.terms[set].lone.has(0));
        let guards = if is_lone { matrix.guards().to_vec() } else { self.algebra.distinct(&matrix)? };
        let atoms = matrix.rows().map(|(row, _)| row[0]);
        let integers: Vec<(Atom, Lit)> = atoms.zip(guards).filter(|(atom, _)| atom.is_int()).collect();
        if is_lone {
            return Ok(self.algebra.select(&integers));
        }
        let addends: Vec<Word> = integers.chunks(1).map(|integer| self.algebra.select(integer)).collect();
        self.sum(&addends)
    }

    fn sum(&mut self, addends: &[Word]) -> Result<Word, Halt> {
        let open = addends.iter().filter(|addend| addend.as_constant().is_none());
        self.algebra.expect_gates(open.map(|addend| 4 * addend.width()).sum())?;
        Ok(self.gates().sum(addends))
    }

    /// How many low bits of a shift's distance count.
    fn distance_bits(&self) -> usize {
        self.problem.word_width.next_power_of_two().trailing_zeros() as usize
    }

    fn arithmetic(&mut self, op: ArithmeticOp, a: &Word, b: &Word, width: usize) -> Word {
        let (bits, unsigned) = (self.distance_bits(), a.unsigned(self.problem.word_width));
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

    /// `a < b` if `less`, else `a = b`.
    pub(super) fn compare(&mut self, less: bool, a: Term, b: Term, place: Place) -> Result<Lit, Halt> {
        let holds = |a: i64, b: i64| if less { a < b } else { a == b };
        for (count, other, count_first) in [(a, b, true), (b, a, false)] {
            let (Op::Count, &[relation]) = (self.terms[count].op, self.terms[count].operands.as_slice()) else {
                continue;
            };
            let Some(bound) = self.integer(other, place)?.as_constant() else { continue };
            let accepts = |size: i64| if count_first { holds(size, bound) } else { holds(bound, size) };
            if let Some(lit) = self.has_size(relation, accepts, place)? {
                return Ok(lit);
            }
        }
        if let Some(a) = self.small_count(a, place)?
            && let Some(b) = self.small_count(b, place)?
        {
            let gates = self.gates();
            let (fewer, more) = (gates.fewer(&a, &b), if less { Lit::FALSE } else { gates.fewer(&b, &a) });
            return Ok(if less { fewer } else { gates.and(!fewer, !more) });
        }
        let (a, b) = (self.integer(a, place)?, self.integer(b, place)?);
        Ok(if less { self.gates().less(&a, &b) } else { self.gates().equal(&a, &b) })
    }

    /// What the term counts, if it is a count that cannot wrap and is cheap in unary.
    fn small_count(&mut self, term: Term, place: Place) -> Result<Option<Vec<Lit>>, Halt> {
        let (Op::Count, &[relation]) = (self.terms[term].op, self.terms[term].operands.as_slice()) else {
            return Ok(None);
        };
        let mut present = self.presence(relation, place)?;
        present.retain(|&lit| self.circuit().resolve(lit) != Lit::FALSE);
        let most = MAX_UNARY_COUNT.min((1 << (self.problem.word_width - 1)) - 1);
        Ok((present.len() <= most).then_some(present))
    }

    /// Whether the wrapped size of the relation is accepted, if a unary counter can say so cheaply.
    fn has_size(&mut self, relation: Term, accepts: impl Fn(i64) -> bool, place: Place) -> Result<Option<Lit>, Halt> {
        let (present, spare_bits) = (self.presence(relation, place)?, 64 - self.problem.word_width);
        let accepted = |size: usize| accepts((size as i64) << spare_bits >> spare_bits);
        let changes: Vec<usize> = (1..=present.len()).filter(|&size| accepted(size) != accepted(size - 1)).collect();
        if changes.iter().sum::<usize>().saturating_mul(present.len()) > MAX_UNARY_GATES {
            return Ok(None);
        }
        let mut result = Lit::constant(accepted(0));
        for size in changes {
            let reached = self.gates().at_least(&present, size);
            result = self.gates().ite(reached, Lit::constant(accepted(size)), result);
        }
        Ok(Some(result))
    }

    /// Whether an operation inside the term overflows. Formulas and binders of relations keep
    /// overflows to themselves, and a conditional heeds only the branch that is taken.
    pub(super) fn overflows(&mut self, term: Term, place: Place) -> Result<Lit, Halt> {
        let node = &self.terms[term];
        if !node.has_arithmetic || node.sort == Sort::Formula || matches!(node.op, Op::Collect(_)) {
            return Ok(Lit::FALSE);
        }
        // Only formulas have their literals in this cache otherwise.
        self.remembered(|this| &mut this.formulas, Self::find_overflow, (term, place, false))
    }

    fn find_overflow(&mut self, term: Term, place: Place) -> Result<Lit, Halt> {
        let node = &self.terms[term];
        let mut causes = Vec::new();
        match (node.op, node.operands.as_slice()) {
            (Op::Choose, &[condition, a, b]) => {
                let (condition, a, b) =
                    (self.formula(condition, place)?, self.overflows(a, place)?, self.overflows(b, place)?);
                return Ok(self.gates().ite(condition, a, b));
            }
            (Op::Sum(level), &[range, body]) => {
                let range = self.relation(range, place)?;
                self.for_each_binding(level, &range, |this, _, guard| {
                    let inside = this.overflows(body, place)?;
                    causes.push(this.gates().and(guard, inside));
                    Ok(true)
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
        let (node, width, zero) = (&self.terms[term], self.problem.word_width, Word::constant(0));
        let undefined = match (node.op, node.operands.as_slice()) {
            (Op::Arithmetic(ArithmeticOp::ShiftRightUnsigned), _) => return Ok(Lit::FALSE),
            (Op::Arithmetic(ArithmeticOp::Divide | ArithmeticOp::Remainder), &[_, divisor]) => {
                self.integer(divisor, place).map(|divisor| self.gates().equal(&divisor, &zero))?
            }
            (Op::Arithmetic(ArithmeticOp::ShiftLeft), &[a, distance]) => {
                let (a, distance, bits) =
                    (self.integer(a, place)?, self.integer(distance, place)?, self.distance_bits());
                let gates = self.gates();
                let (is_zero, is_far) = (gates.equal(&a, &zero), gates.any((bits..width).map(|bit| distance.bit(bit))));
                gates.and(!is_zero, is_far)
            }
            _ => Lit::FALSE,
        };
        let exact = self.unwrapped(term, place, 2 * width)?;
        let fits = self.gates().fits(&exact, width);
        Ok(self.gates().or(undefined, !fits))
    }
}
