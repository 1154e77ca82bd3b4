//! Integer terms and propositions. Equal ones are built once, constants are folded, and sums are kept in a
//! normal form, so `a + 1 = 2 * (b + 1)` and `a - 2 * b = 1` are the same proposition.

use std::cell::RefCell;
use std::hash::Hash;
use std::ops::{Index, Not};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Interval;
use super::narrow::Scratch;
use crate::budget::Budget;

/// Coefficients stay below this, which leaves room to negate them and to add one.
const LARGEST_COEFFICIENT: i128 = 1 << 62;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub(super) u32);

/// An integer term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Num(pub(super) u32);

/// A proposition: a [`PropNode`] or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Prop(u32);

impl Prop {
    pub const TRUE: Prop = Prop(0);
    pub const FALSE: Prop = Prop(1);

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// The proposition itself if `positive`, else its negation.
    pub fn signed(self, positive: bool) -> Prop {
        Prop(self.0 ^ u32::from(!positive))
    }

    pub(super) fn node(self) -> usize {
        (self.0 >> 1) as usize
    }
}

impl Not for Prop {
    type Output = Prop;

    fn not(self) -> Prop {
        self.signed(false)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Multiply,
    /// Rounds towards zero. As in Alloy, a zero divisor gives minus the sign of the dividend.
    Divide,
    /// Has the sign of the dividend. A zero divisor leaves the dividend.
    Remainder,
    /// `a * 2^b` rounded down, for `b` of either sign.
    Shift,
    /// Of the binary digits.
    Xor,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NumNode {
    Var(Var),
    /// Terms with their coefficients, and a constant.
    Linear(Vec<(i64, Num)>, i64),
    Binary(Operator, Num, Num),
    Choice(Prop, Num, Num),
    /// The sum of the term over the values of the variable that meet the proposition.
    Sum(Var, Prop, Num),
    /// Has no value, so nothing that depends on it is decided.
    Undefined,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PropNode {
    /// In written order.
    All(Vec<Prop>),
    Zero(Num),
    AtMostZero(Num),
    Exists(Var, Prop),
}

/// What a node is made of.
#[derive(Clone, Default)]
pub(super) struct Outline {
    /// Its free variables, sorted.
    pub free: Rc<[Var]>,
    /// Its size as a tree.
    pub weight: u32,
    pub has_binder: bool,
}

pub(super) struct Arena<T> {
    pub nodes: Vec<T>,
    pub outlines: Vec<Outline>,
    ids: FxHashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Arena<T> {
    fn new() -> Arena<T> {
        Arena { nodes: Vec::new(), outlines: Vec::new(), ids: FxHashMap::default() }
    }

    fn push(&mut self, node: T, outline: Outline) -> u32 {
        let id = self.nodes.len() as u32;
        self.ids.insert(node.clone(), id);
        self.nodes.push(node);
        self.outlines.push(outline);
        id
    }
}

pub struct Terms {
    pub(super) nums: Arena<NumNode>,
    pub(super) props: Arena<PropNode>,
    pub(super) vars: u32,
    pub(super) scratch: RefCell<Scratch>,
    /// When it runs out, long searches end undecided.
    pub(super) budget: Budget,
}

impl Index<Num> for Terms {
    type Output = NumNode;

    fn index(&self, num: Num) -> &NumNode {
        &self.nums.nodes[num.0 as usize]
    }
}

impl Index<Prop> for Terms {
    type Output = PropNode;

    fn index(&self, prop: Prop) -> &PropNode {
        &self.props.nodes[prop.node()]
    }
}

impl Terms {
    pub fn new(budget: &Budget) -> Terms {
        let mut props = Arena::new();
        props.push(PropNode::All(Vec::new()), Outline::default());
        Terms { nums: Arena::new(), props, vars: 0, scratch: RefCell::default(), budget: budget.clone() }
    }

    /// The number of nodes.
    pub fn size(&self) -> usize {
        self.nums.nodes.len() + self.props.nodes.len()
    }

    pub fn free_in_num(&self, num: Num) -> &[Var] {
        &self.nums.outlines[num.0 as usize].free
    }

    pub fn free_in(&self, prop: Prop) -> &[Var] {
        &self.props.outlines[prop.node()].free
    }

    pub(super) fn has_binder(&self, prop: Prop) -> bool {
        self.props.outlines[prop.node()].has_binder
    }

    fn outline(&self, nums: &[Num], props: &[Prop], bound: Option<Var>) -> Outline {
        let of_nums = nums.iter().map(|num| &self.nums.outlines[num.0 as usize]);
        let parts = of_nums.chain(props.iter().map(|prop| &self.props.outlines[prop.node()]));
        let free = parts.clone().flat_map(|part| part.free.iter().copied()).filter(|&var| Some(var) != bound);
        Outline {
            free: free.sorted_unstable().dedup().collect(),
            weight: parts.clone().fold(1, |weight, part| weight.saturating_add(part.weight)),
            has_binder: bound.is_some() || parts.clone().any(|part| part.has_binder),
        }
    }

    pub(super) fn num(&mut self, node: NumNode) -> Num {
        if let Some(&id) = self.nums.ids.get(&node) {
            return Num(id);
        }
        let outline = match node {
            NumNode::Var(var) => Outline { free: Rc::new([var]), weight: 1, has_binder: false },
            NumNode::Linear(ref parts, _) => self.outline(&parts.iter().map(|part| part.1).collect_vec(), &[], None),
            NumNode::Binary(_, a, b) => self.outline(&[a, b], &[], None),
            NumNode::Choice(condition, a, b) => self.outline(&[a, b], &[condition], None),
            NumNode::Sum(var, guard, body) => self.outline(&[body], &[guard], Some(var)),
            NumNode::Undefined => Outline::default(),
        };
        Num(self.nums.push(node, outline))
    }

    pub(super) fn prop(&mut self, node: PropNode) -> Prop {
        if let Some(&id) = self.props.ids.get(&node) {
            return Prop(id << 1);
        }
        let outline = match node {
            PropNode::All(ref parts) => self.outline(&[], parts, None),
            PropNode::Zero(num) | PropNode::AtMostZero(num) => self.outline(&[num], &[], None),
            PropNode::Exists(var, body) => self.outline(&[], &[body], Some(var)),
        };
        Prop(self.props.push(node, outline) << 1)
    }

    pub fn fresh(&mut self) -> Var {
        self.vars += 1;
        Var(self.vars - 1)
    }

    pub fn var(&mut self, var: Var) -> Num {
        self.num(NumNode::Var(var))
    }

    pub fn constant(&mut self, value: i64) -> Num {
        self.num(NumNode::Linear(Vec::new(), value))
    }

    pub fn undefined(&mut self) -> Num {
        self.num(NumNode::Undefined)
    }

    pub fn as_constant(&self, num: Num) -> Option<i64> {
        match &self[num] {
            NumNode::Linear(parts, constant) if parts.is_empty() => Some(*constant),
            _ => None,
        }
    }

    /// The term as a sum with coefficients, and a constant.
    pub(super) fn summands(&self, num: Num) -> (Vec<(i64, Num)>, i64) {
        match &self[num] {
            NumNode::Linear(parts, constant) => (parts.clone(), *constant),
            _ => (vec![(1, num)], 0),
        }
    }

    /// Nested sums are flattened, unless a coefficient would grow too large.
    pub fn linear(&mut self, parts: &[(i64, Num)], constant: i64) -> Num {
        let node = self.flattened(parts, constant).unwrap_or_else(|| (parts.to_vec(), constant));
        match (&node.0[..], node.1) {
            (&[(1, only)], 0) => only,
            _ => self.num(NumNode::Linear(node.0, node.1)),
        }
    }

    fn flattened(&self, parts: &[(i64, Num)], constant: i64) -> Option<(Vec<(i64, Num)>, i64)> {
        let small = |value: i128| (value.abs() < LARGEST_COEFFICIENT).then_some(value as i64);
        let (mut flat, mut total) = (Vec::new(), constant);
        for &(factor, num) in parts {
            let (inner, offset) = self.summands(num);
            total = small(i128::from(total) + i128::from(factor) * i128::from(offset))?;
            flat.extend(inner.into_iter().map(|(by, num)| (i128::from(factor) * i128::from(by), num)));
        }
        flat.sort_by_key(|part| part.1);
        let mut merged = Vec::new();
        for same in flat.chunk_by(|a, b| a.1 == b.1) {
            let factor = small(same.iter().try_fold(0, |sum: i128, part| sum.checked_add(part.0))?)?;
            merged.extend((factor != 0).then_some((factor, same[0].1)));
        }
        Some((merged, total))
    }

    pub fn offset(&mut self, num: Num, by: i64) -> Num {
        self.linear(&[(1, num)], by)
    }

    pub fn difference(&mut self, a: Num, b: Num) -> Num {
        self.linear(&[(1, a), (-1, b)], 0)
    }

    pub fn total(&mut self, nums: impl IntoIterator<Item = Num>) -> Num {
        self.linear(&nums.into_iter().map(|num| (1, num)).collect_vec(), 0)
    }

    pub fn binary(&mut self, operator: Operator, a: Num, b: Num) -> Num {
        let (left, right) = (self.as_constant(a), self.as_constant(b));
        let folded = left.zip(right).and_then(|(a, b)| Interval::point(a).apply(operator, Interval::point(b)).value());
        match (operator, left, right, folded.filter(|&value| i128::from(value).abs() < LARGEST_COEFFICIENT)) {
            (.., Some(value)) => self.constant(value),
            (Operator::Multiply, Some(factor), ..) => self.linear(&[(factor, b)], 0),
            (Operator::Multiply, _, Some(factor), _) | (Operator::Divide, _, Some(factor @ (1 | -1)), _) => {
                self.linear(&[(factor, a)], 0)
            }
            (Operator::Shift, _, Some(distance @ 0..62), _) => self.linear(&[(1 << distance, a)], 0),
            (Operator::Multiply, ..) => self.product(a, b),
            _ => self.num(NumNode::Binary(operator, a, b)),
        }
    }

    /// `a / b * b` is `a - a % b`, which needs no multiplier.
    fn product(&mut self, a: Num, b: Num) -> Num {
        for (quotient, factor) in [(a, b), (b, a)] {
            if let NumNode::Binary(Operator::Divide, dividend, divisor) = self[quotient]
                && divisor == factor
            {
                let rest = self.binary(Operator::Remainder, dividend, divisor);
                return self.difference(dividend, rest);
            }
        }
        self.num(NumNode::Binary(Operator::Multiply, a.min(b), a.max(b)))
    }

    pub fn choice(&mut self, condition: Prop, then: Num, otherwise: Num) -> Num {
        match condition {
            _ if !condition.is_positive() => self.choice(!condition, otherwise, then),
            _ if condition == Prop::TRUE || then == otherwise => then,
            _ => self.num(NumNode::Choice(condition, then, otherwise)),
        }
    }

    /// The term where the condition holds, and zero elsewhere.
    pub fn only_if(&mut self, condition: Prop, num: Num) -> Num {
        let zero = self.constant(0);
        self.choice(condition, num, zero)
    }

    pub fn magnitude(&mut self, num: Num) -> Num {
        let negated = self.linear(&[(-1, num)], 0);
        let is_positive = self.at_most_zero(negated);
        self.choice(is_positive, num, negated)
    }

    pub fn larger(&mut self, a: Num, b: Num) -> Num {
        let less = self.less(a, b);
        self.choice(less, b, a)
    }

    /// `offset - num`, if its first coefficient is positive where that of `num` is negative.
    fn mirrored(&mut self, num: Num, offset: i64) -> Option<Num> {
        let leads_negative = matches!(&self[num], NumNode::Linear(parts, _) if parts[0].0 < 0);
        leads_negative.then(|| self.linear(&[(-1, num)], offset))
    }

    pub fn is_zero(&mut self, num: Num) -> Prop {
        if let Some(value) = self.as_constant(num) {
            return Prop::TRUE.signed(value == 0);
        }
        let num = self.mirrored(num, 0).unwrap_or(num);
        self.prop(PropNode::Zero(num))
    }

    pub fn at_most_zero(&mut self, num: Num) -> Prop {
        if let Some(value) = self.as_constant(num) {
            return Prop::TRUE.signed(value <= 0);
        }
        match self.mirrored(num, 1) {
            Some(opposite) => !self.prop(PropNode::AtMostZero(opposite)),
            None => self.prop(PropNode::AtMostZero(num)),
        }
    }

    pub fn equal(&mut self, a: Num, b: Num) -> Prop {
        let difference = self.difference(a, b);
        self.is_zero(difference)
    }

    pub fn less(&mut self, a: Num, b: Num) -> Prop {
        let difference = self.difference(b, a);
        !self.at_most_zero(difference)
    }

    /// Both ends of the range must be finite.
    pub fn within(&mut self, num: Num, range: Interval) -> Prop {
        if let Some(value) = range.value() {
            let difference = self.offset(num, -value);
            return self.is_zero(difference);
        }
        let (below, above) = (self.linear(&[(-1, num)], range.low), self.offset(num, -range.high));
        let ends = [self.at_most_zero(below), self.at_most_zero(above)];
        self.all(ends)
    }

    /// The operands of a conjunction, or else the proposition alone.
    pub fn conjuncts(&self, prop: Prop) -> Vec<Prop> {
        match &self[prop] {
            PropNode::All(parts) if prop.is_positive() => parts.clone(),
            _ => vec![prop],
        }
    }

    pub fn all(&mut self, props: impl IntoIterator<Item = Prop>) -> Prop {
        let mut seen = FxHashSet::default();
        let parts = props.into_iter().flat_map(|prop| self.conjuncts(prop)).filter(|&it| seen.insert(it)).collect_vec();
        match parts[..] {
            _ if parts.iter().any(|&part| part == Prop::FALSE || seen.contains(&!part)) => Prop::FALSE,
            [only] => only,
            _ => self.prop(PropNode::All(parts)),
        }
    }

    pub fn any(&mut self, props: impl IntoIterator<Item = Prop>) -> Prop {
        !self.all(props.into_iter().map(Prop::not))
    }

    pub fn either(&mut self, condition: Prop, then: Prop, otherwise: Prop) -> Prop {
        let cases = [self.all([condition, then]), self.all([!condition, otherwise])];
        if then == otherwise { then } else { self.any(cases) }
    }

    pub fn iff(&mut self, a: Prop, b: Prop) -> Prop {
        self.either(a, b, !b)
    }

    /// Every term in the proposition, and each comparison with the term that it compares with zero.
    pub fn subterms(&self, prop: Prop) -> (Vec<Num>, Vec<(Prop, Num)>) {
        let (mut props, mut nums) = (vec![prop], Vec::new());
        let (mut seen_props, mut seen_nums) = (FxHashSet::default(), FxHashSet::default());
        let (mut every, mut compared) = (Vec::new(), Vec::new());
        loop {
            if let Some(num) = nums.pop() {
                if seen_nums.insert(num) {
                    every.push(num);
                    match self[num] {
                        NumNode::Linear(ref parts, _) => nums.extend(parts.iter().map(|part| part.1)),
                        NumNode::Binary(_, a, b) => nums.extend([a, b]),
                        NumNode::Choice(condition, a, b) => {
                            props.push(condition);
                            nums.extend([a, b]);
                        }
                        NumNode::Sum(_, guard, body) => {
                            props.push(guard);
                            nums.push(body);
                        }
                        NumNode::Var(_) | NumNode::Undefined => {}
                    }
                }
                continue;
            }
            let Some(prop) = props.pop() else { return (every, compared) };
            match self[prop] {
                _ if !seen_props.insert(prop.node()) => {}
                PropNode::All(ref parts) => props.extend(parts.iter().rev()),
                PropNode::Zero(num) | PropNode::AtMostZero(num) => {
                    compared.push((prop.signed(prop.is_positive()), num));
                    nums.push(num);
                }
                PropNode::Exists(_, body) => props.push(body),
            }
        }
    }
}
