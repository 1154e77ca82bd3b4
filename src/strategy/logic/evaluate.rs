//! The values of terms and propositions when each variable lies in an interval, its *domain*.
//!
//! A range holds every value that the term takes in the domains, and a truth is given only if it holds throughout.

use std::cell::RefMut;

use super::{Interval, Num, NumNode, Prop, PropNode, Terms, Var};

/// How much fuel is used between two looks at the budget.
const POLL_PERIOD: i64 = 100_000;

/// The state of a search. It outlives each one, so that starting costs nothing.
#[derive(Default)]
pub(super) struct Scratch {
    domains: Vec<Interval>,
    /// The earlier domains, to go back to.
    trail: Vec<(Var, Interval)>,
    /// A remembered value counts while its stamp equals this, which changes with the domains and the assumptions.
    stamp: u64,
    nums: Vec<(u64, Interval)>,
    props: Vec<(u64, Option<bool>)>,
}

pub(super) struct Search<'a> {
    pub terms: &'a Terms,
    state: RefMut<'a, Scratch>,
    /// How many more nodes may be evaluated.
    pub fuel: i64,
    /// The fuel at which the budget is next looked at.
    next_poll: i64,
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
        let next_poll = fuel - POLL_PERIOD;
        let mut search = Search { terms, state, fuel, next_poll, splits: 0, opened: Vec::new(), assumed: Vec::new() };
        for &(var, range) in given {
            search.set(var, range);
        }
        search
    }

    /// Whether the search may go on. The end of the budget empties the tank.
    pub fn has_fuel(&mut self) -> bool {
        if self.fuel < self.next_poll {
            self.next_poll = self.fuel - POLL_PERIOD;
            if self.terms.budget.check().is_err() {
                self.fuel = -1;
            }
        }
        self.fuel >= 0
    }

    pub fn domain(&self, var: Var) -> Interval {
        self.state.domains[var.0 as usize]
    }

    pub fn is_fixed(&self, var: Var) -> bool {
        self.domain(var).value().is_some()
    }

    pub fn are_fixed(&self, vars: &[Var]) -> bool {
        vars.iter().all(|&var| self.is_fixed(var))
    }

    pub fn set(&mut self, var: Var, range: Interval) {
        let old = std::mem::replace(&mut self.state.domains[var.0 as usize], range);
        self.state.trail.push((var, old));
        self.state.stamp += 1;
    }

    /// Takes the condition of a choice to hold. The caller must also make it a goal.
    pub fn assume(&mut self, condition: Prop) {
        self.assumed.push(condition);
        self.state.stamp += 1;
    }

    /// The number of changes to the domains so far.
    pub fn changes(&self) -> usize {
        self.state.trail.len()
    }

    /// Takes back all but the first `changes`.
    pub fn undo(&mut self, changes: usize) {
        let Scratch { domains, trail, stamp, .. } = &mut *self.state;
        for (var, old) in trail.drain(changes..).rev() {
            domains[var.0 as usize] = old;
        }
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
                Some(true) => self.range(a),
                Some(false) => self.range(b),
                None => self.range(a).join(self.range(b)),
            },
            NumNode::Sum(var, guard, body) if self.are_fixed(terms.free_in_num(num)) => self.add_up(var, guard, body),
            NumNode::Sum(..) => Interval::ALL,
        };
        self.state.nums[num.0 as usize] = (self.state.stamp, range);
        range
    }

    /// The truth of the condition of a choice, which may have been assumed.
    pub fn condition(&mut self, condition: Prop) -> Option<bool> {
        match self.assumed.iter().find(|assumed| assumed.node() == condition.node()) {
            Some(&assumed) => Some(assumed == condition),
            None => self.truth(condition),
        }
    }

    /// `None` unless it is known to be the same for all values of the variables.
    pub fn truth(&mut self, prop: Prop) -> Option<bool> {
        let terms = self.terms;
        let (stamp, known) = self.state.props[prop.node()];
        self.fuel -= 1;
        let of_node = match terms[prop] {
            _ if stamp == self.state.stamp => known,
            PropNode::All(ref parts) => self.truth_of_all(parts),
            PropNode::Zero(num) => match self.range(num) {
                Interval { low: 0, high: 0 } => Some(true),
                range if range.contains(0) => None,
                _ => Some(false),
            },
            PropNode::AtMostZero(num) => match self.range(num) {
                Interval { high: ..=0, .. } => Some(true),
                Interval { low: 1.., .. } => Some(false),
                _ => None,
            },
            // With a free variable still open, a witness would serve only some of its values.
            PropNode::Exists(var, body) if self.are_fixed(terms.free_in(prop)) => self.has_witness(var, body),
            PropNode::Exists(..) => None,
        };
        self.state.props[prop.node()] = (self.state.stamp, of_node);
        of_node.map(|truth| truth == prop.is_positive())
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
}
