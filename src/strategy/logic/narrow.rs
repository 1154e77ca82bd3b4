//! The values of terms when each variable lies in an interval, and what a wanted value says of the variables.

use std::cell::RefMut;

use smallvec::SmallVec;

use super::{Interval, Num, NumNode, Operator, Prop, PropNode, Terms, Var};

/// How much fuel is used between two looks at the budget.
pub(super) const POLL_PERIOD: i64 = 100_000;

/// The state of a search. It outlives each one, so that starting costs nothing.
#[derive(Default)]
pub(super) struct Scratch {
    pub domains: Vec<Interval>,
    /// The earlier domains, to go back to.
    pub trail: Vec<(Var, Interval)>,
    /// A remembered value counts while its stamp equals this, which changes with the domains.
    pub stamp: u64,
    nums: Vec<(u64, Interval)>,
    props: Vec<(u64, Option<bool>)>,
}

pub(super) struct Search<'a> {
    pub terms: &'a Terms,
    pub state: RefMut<'a, Scratch>,
    /// How many more nodes may be evaluated.
    pub fuel: i64,
    /// The fuel at which the budget is next looked at.
    pub next_poll: i64,
    /// The number of disjunctions on which the search has branched.
    pub splits: usize,
    /// The bound variables that have become unknowns of the search.
    pub opened: Vec<Var>,
    /// The conditions on which the search has branched.
    pub assumed: Vec<Prop>,
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        self.undo(0);
    }
}

impl<'a> Search<'a> {
    pub fn new(terms: &'a Terms, given: &[(Var, Interval)], fuel: i64) -> Search<'a> {
        let mut state = terms.scratch.borrow_mut();
        state.domains.resize(terms.vars as usize, Interval::ALL);
        state.nums.resize(terms.nums.nodes.len(), (0, Interval::ALL));
        state.props.resize(terms.props.nodes.len(), (0, None));
        state.stamp += 1;
        let mut search = Search {
            terms,
            state,
            fuel,
            next_poll: fuel - POLL_PERIOD,
            splits: 0,
            opened: Vec::new(),
            assumed: Vec::new(),
        };
        given.iter().for_each(|&(var, range)| search.set(var, range));
        search
    }

    pub fn domain(&self, var: Var) -> Interval {
        self.state.domains[var.0 as usize]
    }

    pub fn are_fixed(&self, vars: &[Var]) -> bool {
        vars.iter().all(|&var| self.domain(var).value().is_some())
    }

    pub fn set(&mut self, var: Var, range: Interval) {
        let old = std::mem::replace(&mut self.state.domains[var.0 as usize], range);
        self.state.trail.push((var, old));
        self.state.stamp += 1;
    }

    pub fn undo(&mut self, mark: usize) {
        let Scratch { domains, trail, stamp, .. } = &mut *self.state;
        trail.drain(mark..).rev().for_each(|(var, old)| domains[var.0 as usize] = old);
        *stamp += 1;
    }

    pub fn range(&mut self, num: Num) -> Interval {
        let terms = self.terms;
        let (stamp, known) = self.state.nums[num.0 as usize];
        self.fuel -= 1;
        let range = match terms[num] {
            NumNode::Var(var) => return self.domain(var),
            _ if stamp == self.state.stamp => return known,
            NumNode::Linear(ref parts, constant) => {
                parts.iter().fold(Interval::point(constant), |sum, &(by, part)| sum.plus(self.range(part).times(by)))
            }
            NumNode::Binary(operator, a, b) => self.range(a).apply(operator, self.range(b)),
            NumNode::Choice(condition, a, b) => match self.condition(condition) {
                Some(holds) => self.range(if holds { a } else { b }),
                None => self.range(a).join(self.range(b)),
            },
            NumNode::Sum(var, guard, body) if self.are_fixed(terms.free_in_num(num)) => self.add_up(var, guard, body),
            NumNode::Sum(..) | NumNode::Undefined => Interval::ALL,
        };
        self.state.nums[num.0 as usize] = (self.state.stamp, range);
        range
    }

    pub fn condition(&mut self, condition: Prop) -> Option<bool> {
        let assumed = self.assumed.iter().find(|it| it.node() == condition.node());
        assumed.map(|&it| it == condition).or_else(|| self.truth(condition))
    }

    /// `None` unless it is known to be the same for all values of the variables.
    pub fn truth(&mut self, prop: Prop) -> Option<bool> {
        let terms = self.terms;
        let (stamp, known) = self.state.props[prop.node()];
        self.fuel -= 1;
        let truth = match terms[prop] {
            _ if stamp == self.state.stamp => known,
            PropNode::All(ref parts) => self.truth_of_all(parts),
            PropNode::Zero(num) => {
                let range = self.range(num);
                if range.contains(0) { range.value().map(|_| true) } else { Some(false) }
            }
            PropNode::AtMostZero(num) => {
                let range = self.range(num);
                (range.high <= 0 || range.low > 0).then_some(range.high <= 0)
            }
            PropNode::Exists(var, body) if self.are_fixed(terms.free_in(prop)) => self.has_witness(var, body),
            PropNode::Exists(..) => None,
        };
        self.state.props[prop.node()] = (self.state.stamp, truth);
        truth.map(|truth| truth == prop.is_positive())
    }

    pub fn truth_of_all(&mut self, parts: &[Prop]) -> Option<bool> {
        let mut truth = Some(true);
        for &part in parts {
            match self.truth(part) {
                Some(false) => return Some(false),
                Some(true) => {}
                None => truth = None,
            }
        }
        truth
    }

    /// Drops values of variables that cannot make the comparison true. `None` if no values are left.
    pub fn require(&mut self, comparison: Prop) -> Option<()> {
        match (&self.terms[comparison], comparison.is_positive()) {
            (&PropNode::Zero(num), true) => self.narrow(num, Interval::point(0)),
            (&PropNode::Zero(num), false) => match self.range(num) {
                Interval { low: 0, .. } => self.narrow(num, Interval::at_least(1)),
                Interval { high: 0, .. } => self.narrow(num, Interval::at_most(-1)),
                _ => Some(()),
            },
            (&PropNode::AtMostZero(num), true) => self.narrow(num, Interval::at_most(0)),
            (&PropNode::AtMostZero(num), false) => self.narrow(num, Interval::at_least(1)),
            _ => Some(()),
        }
    }

    fn narrow(&mut self, num: Num, wanted: Interval) -> Option<()> {
        let (terms, range) = (self.terms, self.range(num));
        let wanted = Some(wanted.meet(range)).filter(|wanted| !wanted.is_empty())?;
        match terms[num] {
            _ if wanted == range || self.fuel < 0 => {}
            NumNode::Var(var) => self.set(var, wanted),
            NumNode::Linear(ref parts, constant) => self.narrow_sum(parts, wanted.plus(Interval::point(-constant)))?,
            NumNode::Binary(operator, a, b) => self.narrow_operands(operator, a, b, wanted)?,
            NumNode::Choice(condition, a, b) => {
                let mut misses = |branch| self.range(branch).meet(wanted).is_empty();
                let forced = if misses(a) { Some(false) } else { misses(b).then_some(true) };
                if let Some(holds) = self.condition(condition).or(forced) {
                    self.require(condition.signed(holds))?;
                    self.narrow(if holds { a } else { b }, wanted)?;
                }
            }
            NumNode::Sum(..) | NumNode::Undefined => {}
        }
        Some(())
    }

    fn narrow_sum(&mut self, parts: &[(i64, Num)], wanted: Interval) -> Option<()> {
        let negated: SmallVec<[Interval; 8]> = parts.iter().map(|&(by, part)| self.range(part).times(-by)).collect();
        let mut without_earlier = SmallVec::<[Interval; 8]>::new();
        negated.iter().fold(wanted, |rest, &part| {
            without_earlier.push(rest);
            rest.plus(part)
        });
        let mut later = Interval::point(0);
        for (index, &(by, part)) in parts.iter().enumerate().rev() {
            if negated[index].value().is_none() {
                self.narrow(part, without_earlier[index].plus(later).over(by))?;
            }
            later = later.plus(negated[index]);
        }
        Some(())
    }

    fn narrow_operands(&mut self, operator: Operator, a: Num, b: Num, wanted: Interval) -> Option<()> {
        let (left, right) = (self.range(a), self.range(b));
        match operator {
            Operator::Multiply if a == b && wanted.high < Interval::ALL.high => {
                self.narrow(a, Interval::around_zero(wanted.high.max(0).isqrt()))
            }
            Operator::Multiply => {
                self.narrow(a, wanted.factor(right))?;
                self.narrow(b, wanted.factor(left))
            }
            Operator::Divide if !right.contains(0) && right.is_finite() => {
                self.narrow(a, wanted.apply(Operator::Multiply, right).plus(Interval::around_zero(right.radius() - 1)))
            }
            Operator::Divide | Operator::Remainder | Operator::Xor => Some(()),
            Operator::Shift => {
                if wanted.is_finite() && !(left.contains(0) && wanted.contains(0)) {
                    self.narrow(b, Interval::at_most(wanted.radius().max(1).ilog2().into()))?;
                }
                let rounded = wanted.plus(Interval { low: 0, high: i64::from(right.low < 0) });
                self.narrow(a, rounded.apply(Operator::Shift, right.times(-1)))
            }
        }
    }
}
