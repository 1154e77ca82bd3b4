//! Shrinks the domains of a search by what its goals demand. Only values that are in no solution are dropped.

use smallvec::SmallVec;

use super::evaluate::Search;
use super::{Interval, Num, NumNode, Operator, Prop, PropNode};

/// Narrowing need not converge, as with `x < y and y < x`.
const MAX_ROUNDS: usize = 6;

/// The goals have no solution in the domains.
pub(super) struct Conflict;

impl Search<'_> {
    /// Narrows the domains, and returns goals that have the same solutions in them and are not plainly true.
    pub fn propagate(&mut self, mut goals: Vec<Prop>) -> Result<Vec<Prop>, Conflict> {
        for _ in 0..MAX_ROUNDS {
            let changes = self.changes();
            goals = self.propagate_once(goals)?;
            if self.changes() == changes {
                break;
            }
        }
        Ok(goals)
    }

    fn propagate_once(&mut self, mut pending: Vec<Prop>) -> Result<Vec<Prop>, Conflict> {
        let terms = self.terms;
        let mut kept = Vec::with_capacity(pending.len());
        pending.reverse();
        while let Some(goal) = pending.pop() {
            if let PropNode::All(parts) = &terms[goal]
                && goal.is_positive()
            {
                pending.extend(parts.iter().rev());
                continue;
            }
            match self.truth(goal) {
                // It is true throughout the domains, which only shrink from here.
                Some(true) => continue,
                Some(false) => return Err(Conflict),
                None => {}
            }
            match terms[goal] {
                // Not all the parts hold. If all but one surely do, that one must fail.
                PropNode::All(ref parts) => {
                    let mut open = parts.iter().filter(|&&part| self.truth(part) != Some(true));
                    match (open.next(), open.next()) {
                        (Some(&only), None) => pending.push(!only),
                        _ => kept.push(goal),
                    }
                }
                // The witness becomes one more unknown. Two binders of one variable cannot share theirs.
                PropNode::Exists(var, body) if goal.is_positive() && !self.opened.contains(&var) => {
                    self.open(var);
                    pending.push(body);
                }
                _ => {
                    self.require(goal)?;
                    kept.push(goal);
                }
            }
        }
        Ok(kept)
    }

    /// Drops values that cannot make a comparison true. Any other proposition drops none.
    fn require(&mut self, comparison: Prop) -> Result<(), Conflict> {
        match (&self.terms[comparison], comparison.is_positive()) {
            (&PropNode::Zero(num), true) => self.narrow(num, Interval::point(0)),
            // An interval has no holes, so zero can be dropped only at an end.
            (&PropNode::Zero(num), false) => match self.range(num) {
                Interval { low: 0, .. } => self.narrow(num, Interval::at_least(1)),
                Interval { high: 0, .. } => self.narrow(num, Interval::at_most(-1)),
                _ => Ok(()),
            },
            (&PropNode::AtMostZero(num), true) => self.narrow(num, Interval::at_most(0)),
            (&PropNode::AtMostZero(num), false) => self.narrow(num, Interval::at_least(1)),
            _ => Ok(()),
        }
    }

    /// Drops values with which the term cannot lie in `wanted`.
    fn narrow(&mut self, num: Num, wanted: Interval) -> Result<(), Conflict> {
        let terms = self.terms;
        let range = self.range(num);
        let wanted = wanted.meet(range);
        if wanted.is_empty() {
            return Err(Conflict);
        }
        if wanted == range || self.fuel < 0 {
            return Ok(());
        }
        match terms[num] {
            NumNode::Var(var) => self.set(var, wanted),
            NumNode::Linear(ref parts, constant) => self.narrow_sum(parts, wanted.plus(Interval::point(-constant)))?,
            NumNode::Binary(operator, a, b) => self.narrow_operands(operator, a, b, wanted)?,
            NumNode::Choice(condition, a, b) => self.narrow_choice(condition, a, b, wanted)?,
            NumNode::Sum(..) => {}
        }
        Ok(())
    }

    /// A branch that cannot give a wanted value is not the one that is taken.
    fn narrow_choice(&mut self, condition: Prop, then: Num, otherwise: Num, wanted: Interval) -> Result<(), Conflict> {
        let holds = match self.condition(condition) {
            Some(holds) => holds,
            None if self.range(then).meet(wanted).is_empty() => false,
            None if self.range(otherwise).meet(wanted).is_empty() => true,
            None => return Ok(()),
        };
        self.require(condition.signed(holds))?;
        self.narrow(if holds { then } else { otherwise }, wanted)
    }

    /// Each summand lies in `wanted` less all the others. Those before it and those after it are added up apart,
    /// which takes two passes in all.
    fn narrow_sum(&mut self, parts: &[(i64, Num)], wanted: Interval) -> Result<(), Conflict> {
        let negated: SmallVec<[Interval; 8]> = parts.iter().map(|&(by, part)| self.range(part).times(-by)).collect();
        let mut less_earlier = SmallVec::<[Interval; 8]>::new();
        let mut rest = wanted;
        for &part in &negated {
            less_earlier.push(rest);
            rest = rest.plus(part);
        }
        let mut less_later = Interval::point(0);
        for (index, &(by, part)) in parts.iter().enumerate().rev() {
            if negated[index].value().is_none() {
                self.narrow(part, less_earlier[index].plus(less_later).over(by))?;
            }
            less_later = less_later.plus(negated[index]);
        }
        Ok(())
    }

    fn narrow_operands(&mut self, operator: Operator, a: Num, b: Num, wanted: Interval) -> Result<(), Conflict> {
        let left = self.range(a);
        let right = self.range(b);
        match operator {
            Operator::Multiply if a == b && wanted.high < Interval::ALL.high => {
                self.narrow(a, Interval::around_zero(wanted.high.max(0).isqrt()))
            }
            Operator::Multiply => {
                self.narrow(a, wanted.factor(right))?;
                self.narrow(b, wanted.factor(left))
            }
            // The dividend is the quotient times the divisor, plus a remainder that is smaller than the divisor.
            Operator::Divide if !right.contains(0) && right.is_finite() => {
                let remainder = Interval::around_zero(right.radius() - 1);
                self.narrow(a, wanted.apply(Operator::Multiply, right).plus(remainder))
            }
            Operator::Divide | Operator::Remainder | Operator::Xor => Ok(()),
            Operator::Shift => {
                // Any number but zero, shifted left by `b`, is at least `2^b` in magnitude.
                let may_shift_zero = left.contains(0) && wanted.contains(0);
                if wanted.is_finite() && !may_shift_zero {
                    self.narrow(b, Interval::at_most(wanted.radius().max(1).ilog2().into()))?;
                }
                // A shift to the right rounds down, by less than one.
                let unrounded = wanted.plus(Interval { low: 0, high: i64::from(right.low < 0) });
                self.narrow(a, unrounded.apply(Operator::Shift, right.times(-1)))
            }
        }
    }
}
