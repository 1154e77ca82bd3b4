//! The first step of a projection: from a proposition and a solution, to linear constraints that the solution meets and
//! that imply the proposition.

use super::{Constraint, Projection, Relation};
use crate::budget::Stop;
use crate::strategy::logic::unknowns::not_linear;
use crate::strategy::logic::{Interval, Num, NumNode, Operator, Prop, PropNode, Substitution, Var};

/// Each value of a remainder gets a condition of its own, so a larger divisor would need too many.
const MAX_MODULUS: i64 = 128;
/// Nor is there an end to the conditions if a dividend can be any number of divisors from its neighbour.
const MAX_MULTIPLES_APART: i64 = 3;

impl Projection<'_> {
    pub(super) fn holds(&self, prop: Prop) -> bool {
        self.terms.holds(prop, &self.solution) == Some(true)
    }

    pub(super) fn value(&self, num: Num) -> Result<i64, Stop> {
        self.terms.range(num, &self.solution).value().ok_or_else(not_linear)
    }

    fn hides_any(&self, vars: &[Var]) -> bool {
        vars.iter().any(|var| self.hidden.contains(var))
    }

    fn hide_fresh(&mut self, value: i64) -> Num {
        let var = self.terms.fresh();
        self.hidden.push(var);
        self.solution.push((var, Interval::point(value)));
        self.terms.var(var)
    }

    pub(super) fn require(&mut self, prop: Prop) -> Result<(), Stop> {
        if !self.seen.insert(prop) {
            return Ok(());
        }
        if !self.hides_any(self.terms.free_in(prop)) {
            self.kept.push(prop);
            return Ok(());
        }
        match (self.terms[prop].clone(), prop.is_positive()) {
            (PropNode::All(parts), true) => parts.into_iter().try_for_each(|part| self.require(part)),
            (PropNode::All(parts), false) => {
                let case = parts.into_iter().map(|part| !part).find(|&case| self.holds(case));
                self.require(case.ok_or_else(not_linear)?)
            }
            (PropNode::Zero(num), true) => self.constrain(num, Relation::Zero),
            (PropNode::AtMostZero(num), true) => self.constrain(num, Relation::AtMostZero),
            // The term is not zero, and is kept on its side of zero.
            (PropNode::Zero(num) | PropNode::AtMostZero(num), false) => {
                let is_below = matches!(self.terms[prop], PropNode::Zero(_)) && self.value(num)? < 0;
                let shortfall = self.terms.linear(&[(if is_below { 1 } else { -1 }, num)], 1);
                self.constrain(shortfall, Relation::AtMostZero)
            }
            (PropNode::Exists(var, body), true) => {
                let witnesses = self.terms.list(body, &self.solution, &[var], 1);
                let witness = self.hide_fresh(witnesses.rows().next().ok_or_else(not_linear)?[0]);
                let instance = Substitution::one(var, witness).prop(self.terms, body);
                self.require(instance)
            }
            (PropNode::Exists(..), false) => Err(not_linear()),
        }
    }

    fn constrain(&mut self, num: Num, relation: Relation) -> Result<(), Stop> {
        let num = self.as_sum(num)?;
        self.constraints.push(Constraint { num, relation });
        Ok(())
    }

    /// A term that is equal under the constraints, and has the hidden variables only as summands.
    fn as_sum(&mut self, num: Num) -> Result<Num, Stop> {
        if !self.hides_any(self.terms.free_in_num(num)) {
            return Ok(num);
        }
        if let Some(&known) = self.sums.get(&num) {
            return Ok(known);
        }
        let sum = match self.terms[num].clone() {
            NumNode::Var(_) => num,
            NumNode::Linear(mut parts, constant) => {
                for (_, part) in &mut parts {
                    *part = self.as_sum(*part)?;
                }
                self.terms.linear(&parts, constant)
            }
            NumNode::Choice(condition, then, otherwise) => {
                let is_then = self.holds(condition);
                self.require(condition.signed(is_then))?;
                self.as_sum(if is_then { then } else { otherwise })?
            }
            NumNode::Binary(Operator::Remainder, dividend, divisor) if self.terms.as_constant(divisor).is_none() => {
                self.remainder_by_unknown(dividend, divisor)?
            }
            NumNode::Binary(Operator::Divide, dividend, divisor) => self.divided(dividend, divisor)?.0,
            NumNode::Binary(Operator::Remainder, dividend, divisor) => self.divided(dividend, divisor)?.1,
            NumNode::Binary(..) | NumNode::Sum(..) => return Err(not_linear()),
        };
        self.sums.insert(num, sum);
        Ok(sum)
    }

    /// A natural, less any multiple of the divisor, is its remainder if it lies from 0 to below the divisor. The multiple
    /// is counted from the one below the dividend's neighbour, so the condition covers dividends of any size.
    fn remainder_by_unknown(&mut self, dividend: Num, divisor: Num) -> Result<Num, Stop> {
        let divisor = self.as_sum(divisor)?;
        let near_divisor = self.neighbours.num(self.terms, divisor);
        let is_same = self.terms.equal(divisor, near_divisor);
        self.require(is_same)?;
        let near = self.neighbours.num(self.terms, dividend);
        let near_remainder = self.terms.binary(Operator::Remainder, near, near_divisor);
        let by = Some(self.value(divisor)?).filter(|&by| by > 0).ok_or_else(not_linear)?;
        let apart = self.value(dividend)? / by - self.value(near)? / by;
        if apart.abs() > MAX_MULTIPLES_APART || self.hides_any(self.terms.free_in_num(near_remainder)) {
            return Err(not_linear());
        }
        let rest = self.terms.linear(&[(1, dividend), (-1, near), (1, near_remainder), (-apart, near_divisor)], 0);
        let zero = self.terms.constant(0);
        let bounds = [!self.terms.less(dividend, zero), !self.terms.less(rest, zero), self.terms.less(rest, divisor)];
        let fits = self.terms.all(bounds);
        self.require(fits)?;
        self.as_sum(rest)
    }

    /// The quotient and the remainder. The remainder is held to its value, and the dividend to its sign.
    fn divided(&mut self, dividend: Num, divisor: Num) -> Result<(Num, Num), Stop> {
        let by = self.terms.as_constant(divisor).filter(|by| (1..=MAX_MODULUS).contains(by)).ok_or_else(not_linear)?;
        let value = self.value(dividend)?;
        let quotient = self.hide_fresh(value / by);
        let error = self.terms.linear(&[(by, quotient), (-1, dividend)], value % by);
        self.constrain(error, Relation::Zero)?;
        if value % by != 0 {
            let opposite = self.terms.scaled(dividend, -value.signum());
            self.constrain(opposite, Relation::AtMostZero)?;
        }
        Ok((quotient, self.terms.constant(value % by)))
    }
}
