//! The nodes of integer terms and propositions. Equal ones are stored once, so comparing two ids compares the terms.
//!
//! `arithmetic`, `formula` and `binder` build the nodes.

use std::cell::RefCell;
use std::hash::Hash;
use std::ops::{Index, Not};
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluate::Scratch;
use crate::budget::Budget;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub(super) u32);

/// An integer term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Num(pub(super) u32);

/// A proposition: a [`PropNode`] or its negation. The lowest bit is set in a negation.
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

/// The terms in a proposition.
#[derive(Default)]
pub struct Subterms {
    pub nums: Vec<Num>,
    /// Each comparison, never negated, with the term that it compares with zero.
    pub comparisons: Vec<(Prop, Num)>,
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
        // The empty conjunction comes first, which makes it `Prop::TRUE`.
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

    pub fn has_binder(&self, prop: Prop) -> bool {
        self.props.outlines[prop.node()].has_binder
    }

    pub(super) fn num_has_binder(&self, num: Num) -> bool {
        self.nums.outlines[num.0 as usize].has_binder
    }

    /// The outline of a node with these operands, which may bind a variable in them.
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

    /// Every term and comparison in the proposition, each once.
    pub fn subterms(&self, prop: Prop) -> Subterms {
        let mut found = Subterms::default();
        let mut seen_props = FxHashSet::default();
        let mut seen_nums = FxHashSet::default();
        let mut props = vec![prop];
        let mut nums = Vec::new();
        while let Some(prop) = props.pop() {
            if !seen_props.insert(prop.node()) {
                continue;
            }
            match self[prop] {
                PropNode::All(ref parts) => props.extend(parts.iter().rev()),
                PropNode::Zero(num) | PropNode::AtMostZero(num) => {
                    found.comparisons.push((prop.signed(prop.is_positive()), num));
                    nums.push(num);
                }
                PropNode::Exists(_, body) => props.push(body),
            }
            while let Some(num) = nums.pop() {
                if seen_nums.insert(num) {
                    found.nums.push(num);
                    self.push_operands(num, &mut nums, &mut props);
                }
            }
        }
        found
    }

    fn push_operands(&self, num: Num, nums: &mut Vec<Num>, props: &mut Vec<Prop>) {
        match self[num] {
            NumNode::Linear(ref parts, _) => nums.extend(parts.iter().map(|&(_, part)| part)),
            NumNode::Binary(_, a, b) => nums.extend([a, b]),
            NumNode::Choice(condition, a, b) => {
                props.push(condition);
                nums.extend([a, b]);
            }
            NumNode::Sum(_, guard, body) => {
                props.push(guard);
                nums.push(body);
            }
            NumNode::Var(_) => {}
        }
    }
}
