//! Builds integer terms. Constants are folded and sums are kept in a normal form, so `(a + 1) - 2 * (b + 1)` and
//! `a - 2 * b - 1` are the same term. Each rewrite keeps the value for all values of the variables.

use itertools::Itertools;

use super::{Interval, Num, NumNode, Operator, Prop, Terms, Var};

/// Coefficients stay below this, which leaves room to negate them and to add one.
const MAX_COEFFICIENT: i128 = 1 << 62;

/// Terms with their coefficients, and a constant.
pub(super) type Summands = (Vec<(i64, Num)>, i64);

fn as_coefficient(value: i128) -> Option<i64> {
    (value.abs() < MAX_COEFFICIENT).then_some(value as i64)
}

impl Terms {
    pub fn var(&mut self, var: Var) -> Num {
        self.num(NumNode::Var(var))
    }

    pub fn constant(&mut self, value: i64) -> Num {
        self.num(NumNode::Linear(Vec::new(), value))
    }

    pub fn as_constant(&self, num: Num) -> Option<i64> {
        match &self[num] {
            NumNode::Linear(parts, constant) if parts.is_empty() => Some(*constant),
            _ => None,
        }
    }

    /// Whether it adds up several terms.
    pub fn is_sum(&self, num: Num) -> bool {
        matches!(&self[num], NumNode::Linear(parts, _) if parts.len() > 1)
    }

    /// The term as a sum.
    pub(super) fn summands(&self, num: Num) -> Summands {
        match &self[num] {
            NumNode::Linear(parts, constant) => (parts.clone(), *constant),
            _ => (vec![(1, num)], 0),
        }
    }

    /// Nested sums are flattened, unless a coefficient would grow too large.
    pub fn linear(&mut self, parts: &[(i64, Num)], constant: i64) -> Num {
        let (parts, constant) = self.flattened(parts, constant).unwrap_or_else(|| (parts.to_vec(), constant));
        match parts[..] {
            [(1, only)] if constant == 0 => only,
            _ => self.num(NumNode::Linear(parts, constant)),
        }
    }

    /// The same sum with each term once and in order.
    fn flattened(&self, parts: &[(i64, Num)], mut constant: i64) -> Option<Summands> {
        let mut flat = Vec::new();
        for &(factor, num) in parts {
            let factor = i128::from(factor);
            let (inner, offset) = self.summands(num);
            constant = as_coefficient(i128::from(constant) + factor * i128::from(offset))?;
            flat.extend(inner.into_iter().map(|(by, num)| (factor * i128::from(by), num)));
        }
        flat.sort_by_key(|&(_, num)| num);
        let mut merged = Vec::new();
        for like_terms in flat.chunk_by(|a, b| a.1 == b.1) {
            let factor = like_terms.iter().try_fold(0, |sum: i128, &(factor, _)| sum.checked_add(factor))?;
            if factor != 0 {
                merged.push((as_coefficient(factor)?, like_terms[0].1));
            }
        }
        Some((merged, constant))
    }

    pub fn offset(&mut self, num: Num, by: i64) -> Num {
        self.linear(&[(1, num)], by)
    }

    pub fn scaled(&mut self, num: Num, factor: i64) -> Num {
        self.linear(&[(factor, num)], 0)
    }

    pub fn difference(&mut self, a: Num, b: Num) -> Num {
        self.linear(&[(1, a), (-1, b)], 0)
    }

    pub fn total(&mut self, nums: impl IntoIterator<Item = Num>) -> Num {
        self.linear(&nums.into_iter().map(|num| (1, num)).collect_vec(), 0)
    }

    pub fn binary(&mut self, operator: Operator, a: Num, b: Num) -> Num {
        if let Some(value) = self.folded(operator, a, b) {
            return self.constant(value);
        }
        match (operator, self.as_constant(a), self.as_constant(b)) {
            (Operator::Multiply, Some(factor), _) => self.scaled(b, factor),
            (Operator::Multiply, _, Some(factor)) => self.scaled(a, factor),
            (Operator::Multiply, None, None) => self.product(a, b),
            (Operator::Divide, _, Some(sign @ (1 | -1))) => self.scaled(a, sign),
            (Operator::Shift, _, Some(distance @ 0..62)) => self.scaled(a, 1 << distance),
            _ => self.num(NumNode::Binary(operator, a, b)),
        }
    }

    /// The result of an operation on two constants, unless it is too large.
    fn folded(&self, operator: Operator, a: Num, b: Num) -> Option<i64> {
        let a = Interval::point(self.as_constant(a)?);
        let b = Interval::point(self.as_constant(b)?);
        as_coefficient(a.apply(operator, b).value()?.into())
    }

    /// `a / b * b` is `a - a % b`, which needs no multiplier. For a zero `b`, both are zero.
    fn product(&mut self, a: Num, b: Num) -> Num {
        for (quotient, factor) in [(a, b), (b, a)] {
            if let NumNode::Binary(Operator::Divide, dividend, divisor) = self[quotient]
                && divisor == factor
            {
                let remainder = self.binary(Operator::Remainder, dividend, divisor);
                return self.difference(dividend, remainder);
            }
        }
        self.num(NumNode::Binary(Operator::Multiply, a.min(b), a.max(b)))
    }

    /// The condition of the node is never a negation.
    pub fn choice(&mut self, condition: Prop, then: Num, otherwise: Num) -> Num {
        if !condition.is_positive() {
            return self.choice(!condition, otherwise, then);
        }
        if condition == Prop::TRUE || then == otherwise {
            return then;
        }
        self.num(NumNode::Choice(condition, then, otherwise))
    }

    /// The term where the condition holds, and zero elsewhere.
    pub fn only_if(&mut self, condition: Prop, num: Num) -> Num {
        let zero = self.constant(0);
        self.choice(condition, num, zero)
    }

    pub fn magnitude(&mut self, num: Num) -> Num {
        let negated = self.scaled(num, -1);
        let is_natural = self.at_most_zero(negated);
        self.choice(is_natural, num, negated)
    }

    pub fn larger(&mut self, a: Num, b: Num) -> Num {
        let less = self.less(a, b);
        self.choice(less, b, a)
    }
}
