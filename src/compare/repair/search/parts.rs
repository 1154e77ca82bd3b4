//! The spare parts that a repair may put in: every short expression and formula over the names in scope, one for each
//! value, and the pieces of the reference under the student's names for variables.

use std::hash::BuildHasher;
use std::rc::Rc;

use itertools::{Itertools, iproduct};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::borrowed::borrowed;
use super::vocabulary::{JOINING, Vocabulary};
use crate::compare::repair::screen::Kinds;
use crate::compare::repair::term::{Care, Maker, Op, Term, Text, Word};
use crate::model::BinaryOp;

/// The most expressions, and the most formulas, of one list. The shortest come first.
const MAX_SETS: usize = 3000;
const MAX_FORMULAS: usize = 20_000;

/// How long the parts of a list may be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Length {
    Short,
    Long,
}

impl Length {
    /// The most names and operators in an expression, and in a formula.
    fn most_nodes(self) -> (usize, usize) {
        match self {
            Length::Short => (3, 4),
            Length::Long => (5, 7),
        }
    }
}

/// Enough of a text to guess how far it is from another.
#[derive(Clone, Copy)]
pub struct Outline {
    pub words: usize,
    /// A bit for each different word.
    bits: u64,
}

impl Outline {
    pub fn of(words: &[Word]) -> Outline {
        let bits = words.iter().fold(0, |bits, word| bits | 1 << (FxBuildHasher.hash_one(word) % 64));
        Outline { words: words.len(), bits }
    }

    /// About how many words must change.
    pub fn distance(self, other: Outline) -> usize {
        let shared = (self.bits & other.bits).count_ones() as usize;
        self.words.max(other.words).saturating_sub(shared).max(1)
    }
}

#[derive(Clone)]
pub struct Part {
    pub term: Term,
    pub outline: Outline,
    /// What its first and last columns hold.
    pub ends: Ends,
}

#[derive(Clone, Copy, Default)]
pub struct Ends {
    first: Kinds,
    last: Kinds,
}

impl Ends {
    pub fn of(term: &Term) -> Ends {
        match term.arity() {
            0 => Ends::default(),
            _ => Ends { first: term.table.first_kinds(), last: term.table.last_kinds() },
        }
    }

    pub fn are_numbers(self) -> bool {
        self.first == Kinds::NUMBERS && self.last == Kinds::NUMBERS
    }

    pub fn may_overlap(self, other: Ends) -> bool {
        self.first.meets(other.first) && self.last.meets(other.last)
    }

    /// Whether the operator makes sense of relations with these ends.
    pub fn suit(self, op: BinaryOp, right: Ends) -> bool {
        match op {
            BinaryOp::Product => true,
            BinaryOp::Join => self.last.meets(right.first),
            BinaryOp::DomainRestriction => self.first.meets(right.first),
            BinaryOp::RangeRestriction => self.last.meets(right.last),
            _ => self.may_overlap(right),
        }
    }
}

/// Each list is in the order of length.
pub struct Parts {
    pub sets: Vec<Part>,
    pub formulas: Vec<Part>,
}

/// Makes the parts for each scope once.
pub struct Stock<'a> {
    pub maker: &'a Maker<'a>,
    pub text: &'a Text<'a>,
    pub vocabulary: Vocabulary,
    reference: Term,
    made: FxHashMap<(Scope, Length), Rc<Parts>>,
}

/// The names that are bound at a place, each with the fingerprint of its value.
type Scope = Vec<(Op, u64)>;

impl<'a> Stock<'a> {
    pub fn new(maker: &'a Maker, text: &'a Text, vocabulary: Vocabulary, reference: Term) -> Stock<'a> {
        Stock { maker, text, vocabulary, reference, made: FxHashMap::default() }
    }

    /// `scope` has a term for each variable and `let` name.
    pub fn parts(&mut self, scope: &[Term], length: Length) -> Rc<Parts> {
        let key = (scope.iter().map(|name| (name.op.clone(), name.table.fingerprint())).collect_vec(), length);
        if let Some(parts) = self.made.get(&key) {
            return parts.clone();
        }
        let (set_nodes, formula_nodes) = length.most_nodes();
        let sets = self.sets(scope, set_nodes);
        let mut parts = Parts { formulas: self.formulas(&sets, formula_nodes), sets: sets.concat() };
        for term in borrowed(self.maker, self.text, &self.reference, scope) {
            let list = if term.arity() == 0 { &mut parts.formulas } else { &mut parts.sets };
            list.push(self.part(term));
        }
        parts.sets.sort_by_key(|part| part.outline.words);
        parts.formulas.sort_by_key(|part| part.outline.words);
        self.made.entry(key).or_insert(parts.into()).clone()
    }

    fn part(&self, term: Term) -> Part {
        Part { outline: Outline::of(&self.text.spell(&term, Care::Brief)), ends: Ends::of(&term), term }
    }

    /// At `n`, the expressions with `n` nodes.
    fn sets(&self, scope: &[Term], most_nodes: usize) -> Vec<Vec<Part>> {
        let mut list = Distinct::new(self, MAX_SETS);
        for name in scope.iter().rev().chain(&self.vocabulary.names) {
            list.add(|| Some(name.clone()));
        }
        let mut by_nodes = vec![Vec::new(), list.take()];
        for nodes in 2..=most_nodes {
            for (op, part) in iproduct!(&self.vocabulary.on_a_set, &by_nodes[nodes - 1]) {
                list.add(|| self.maker.make(op.clone(), &[&part.term]));
            }
            for (op, left_nodes) in iproduct!(JOINING, 1..nodes - 1) {
                for (left, right) in iproduct!(&by_nodes[left_nodes], &by_nodes[nodes - 1 - left_nodes]) {
                    let is_wide = op == BinaryOp::Product && (nodes > 3 || left.term.arity() + right.term.arity() > 2);
                    if left.ends.suit(op, right.ends) && !is_wide {
                        list.add(|| self.maker.make(Op::Binary(op), &[&left.term, &right.term]));
                    }
                }
            }
            by_nodes.push(list.take());
        }
        by_nodes
    }

    fn formulas(&self, sets: &[Vec<Part>], most_nodes: usize) -> Vec<Part> {
        let mut list = Distinct::new(self, MAX_FORMULAS);
        let with_nodes = |nodes: usize| sets.get(nodes).map_or(&[][..], Vec::as_slice);
        for nodes in 2..=most_nodes {
            for (op, set) in iproduct!(&self.vocabulary.sizes, with_nodes(nodes - 1)) {
                list.add(|| self.maker.make(op.clone(), &[&set.term]));
            }
            for left_nodes in 1..nodes - 1 {
                for (left, right) in iproduct!(with_nodes(left_nodes), with_nodes(nodes - 1 - left_nodes)) {
                    for op in self.vocabulary.tests_between(left.ends, right.ends) {
                        list.add(|| self.maker.make(op.clone(), &[&left.term, &right.term]));
                    }
                }
            }
        }
        list.take()
    }
}

/// Keeps the first term with each value, up to some number of them.
struct Distinct<'s, 'a> {
    stock: &'s Stock<'a>,
    most: usize,
    seen: FxHashSet<u64>,
    parts: Vec<Part>,
}

impl<'s, 'a> Distinct<'s, 'a> {
    fn new(stock: &'s Stock<'a>, most: usize) -> Self {
        Distinct { stock, most, seen: FxHashSet::default(), parts: Vec::new() }
    }

    fn add(&mut self, make: impl FnOnce() -> Option<Term>) {
        if self.seen.len() < self.most
            && !self.stock.maker.is_spent()
            && let Some(term) = make()
            && !term.is_senseless()
            && self.seen.insert(term.table.fingerprint())
        {
            self.parts.push(self.stock.part(term));
        }
    }

    /// Those since the last call.
    fn take(&mut self) -> Vec<Part> {
        std::mem::take(&mut self.parts)
    }
}
