//! Compares the sizes of relations in unary, which solvers prefer to adders, while that is small.

use super::numbers::Test;
use super::{Encoder, Place};
use crate::circuit::{Lit, Word};
use crate::problem::{Halt, Op, Term};

/// A count is compared with a constant in unary up to this many gates.
const MAX_UNARY_GATES: usize = 20_000;
/// Two counts are compared in unary while neither can pass this.
const MAX_UNARY_COUNT: usize = 32;
/// Arithmetic on a count is worked out for each size, up to this size and this many operations.
const MAX_TABULATED_SIZE: usize = 128;
const MAX_TABULATED_OPERATIONS: usize = 4;

/// An integer that depends on nothing but the size of one relation.
struct Table {
    /// One literal for each tuple that the relation may hold.
    present: Vec<Lit>,
    /// By the size, the value of the integer.
    values: Vec<i64>,
}

impl Encoder<'_> {
    /// The test in unary, if its sides are a count and a constant or two counts, and that is cheap.
    pub(super) fn compare_counts(&mut self, test: Test, a: Term, b: Term, place: Place) -> Result<Option<Lit>, Halt> {
        let holds = |a: i64, b: i64| if test == Test::Less { a < b } else { a == b };
        if let Some(lit) = self.compare_with_constant(a, b, holds, place)? {
            return Ok(Some(lit));
        }
        if let Some(lit) = self.compare_with_constant(b, a, |value, constant| holds(constant, value), place)? {
            return Ok(Some(lit));
        }
        let Some(a) = self.small_count(a, place)? else { return Ok(None) };
        let Some(b) = self.small_count(b, place)? else { return Ok(None) };
        let has_fewer = self.gates().fewer(&a, &b);
        if test == Test::Less {
            return Ok(Some(has_fewer));
        }
        let has_more = self.gates().fewer(&b, &a);
        Ok(Some(self.gates().and(!has_fewer, !has_more)))
    }

    /// What the term counts, if it is a count that cannot wrap and is cheap in unary.
    fn small_count(&mut self, term: Term, place: Place) -> Result<Option<Vec<Lit>>, Halt> {
        let node = &self.terms[term];
        if node.op != Op::Count {
            return Ok(None);
        }
        let mut present = self.presence(node.operands[0], place)?;
        present.retain(|&lit| self.circuit().resolve(lit) != Lit::FALSE);
        let greatest_integer = (1 << (self.problem.word_width - 1)) - 1;
        let is_small = present.len() <= MAX_UNARY_COUNT.min(greatest_integer);
        Ok(is_small.then_some(present))
    }

    /// `holds(counting, constant)`, if the first term depends on one size alone and the second is a constant.
    fn compare_with_constant(
        &mut self,
        counting: Term,
        constant: Term,
        holds: impl Fn(i64, i64) -> bool,
        place: Place,
    ) -> Result<Option<Lit>, Halt> {
        let operations = if self.problem.tuning.tables { MAX_TABULATED_OPERATIONS } else { 0 };
        if !self.leads_to_count(counting, operations) {
            return Ok(None);
        }
        let Some(constant) = self.integer(constant, place)?.as_constant() else { return Ok(None) };
        let Some(Table { present, values }) = self.table(counting, operations, place)? else { return Ok(None) };

        // A count wraps like any integer, so the answer may flip many times as the size grows.
        let holds_at = |size: usize| holds(values[size], constant);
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

    /// Whether the term is a count, or up to so many arithmetic operations on one.
    fn leads_to_count(&self, term: Term, operations: usize) -> bool {
        let node = &self.terms[term];
        match node.op {
            Op::Count => true,
            Op::Arithmetic(_) if operations > 0 => {
                node.operands.iter().any(|&it| self.leads_to_count(it, operations - 1))
            }
            _ => false,
        }
    }

    /// The table of a term that leads to a count, if each operation on the way has a constant as its other operand.
    fn table(&mut self, term: Term, operations: usize, place: Place) -> Result<Option<Table>, Halt> {
        let width = self.problem.word_width;
        let node = &self.terms[term];
        let Op::Arithmetic(op) = node.op else {
            let present = self.presence(node.operands[0], place)?;
            let spare_bits = 64 - width;
            let values = (0..=present.len() as i64).map(|size| (size << spare_bits) >> spare_bits).collect();
            return Ok(Some(Table { present, values }));
        };
        let counting_side = usize::from(!self.leads_to_count(node.operands[0], operations - 1));
        let constant = self.integer(node.operands[1 - counting_side], place)?;
        if constant.as_constant().is_none() {
            return Ok(None);
        }
        let table = self.table(node.operands[counting_side], operations - 1, place)?;
        let Some(Table { present, values }) = table.filter(|it| it.present.len() <= MAX_TABULATED_SIZE) else {
            return Ok(None);
        };
        // On constants the circuit of an operation has no gates, and gives just what it would give in the solver.
        let apply = |value: i64| {
            let mut sides = [constant.clone(), constant.clone()];
            sides[counting_side] = Word::constant(value);
            self.arithmetic(op, &sides[0], &sides[1], width).wrap(width).as_constant()
        };
        let values: Option<Vec<i64>> = values.into_iter().map(apply).collect();
        Ok(values.map(|values| Table { present, values }))
    }
}
