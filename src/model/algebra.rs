//! Types as the checker sees them, and what each operator does to them.
//!
//! Until its overloads are chosen, an expression may have several arities and be a formula too.
//! A type with too many products is widened to parent signatures, so every operation is bounded.

use std::cell::Cell;

use super::types::Product;
use super::{BinaryOp, Model, SigId, Type, UnaryOp};

pub const MAX_ARITY: usize = 30;
const MAX_PRODUCTS: usize = 512;
/// The work allowed for one model, in comparisons of products.
const MAX_STEPS: u64 = 200_000_000;

#[derive(Clone, Debug, Default)]
pub struct Types {
    pub formula: bool,
    /// Bit `n` is set if it may have arity `n`. An arity with no product is always empty.
    arities: u64,
    /// None lies within another.
    pub products: Vec<Product>,
}

impl Types {
    pub const FORMULA: Types = Types { formula: true, arities: 0, products: Vec::new() };

    pub fn empty(arity: usize) -> Types {
        Types { formula: false, arities: 1 << arity, products: Vec::new() }
    }

    pub fn single(columns: &[SigId]) -> Types {
        Types { products: vec![Product::from_slice(columns)], ..Types::empty(columns.len()) }
    }

    pub fn of(ty: &Type) -> Types {
        match ty {
            Type::Formula => Types::FORMULA,
            Type::Int => Types::single(&[SigId::INT]),
            Type::Relation { arity, products } => Types { products: products.clone(), ..Types::empty(*arity) },
        }
    }

    /// The type of a relation that has one arity left.
    pub fn into_relation(self) -> Type {
        Type::Relation { arity: self.arities.trailing_zeros() as usize, products: self.products }
    }

    pub fn is_relation(&self) -> bool {
        self.arities != 0
    }

    pub fn has_tuples(&self) -> bool {
        !self.products.is_empty()
    }

    pub fn has_arity(&self, arity: usize) -> bool {
        arity < 64 && self.arities >> arity & 1 == 1
    }

    pub fn arities(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        (1..64 - self.arities.leading_zeros() as usize).filter(|&arity| self.has_arity(arity))
    }

    pub fn shares_arity(&self, other: &Types) -> bool {
        self.arities & other.arities != 0
    }

    /// Whether it can be summed. As in Alloy, neither `univ` nor `seq/Int` can.
    pub fn is_int(&self) -> bool {
        self.products.iter().any(|product| product[..] == [SigId::INT])
    }

    /// The part of it that has an arity of `other`.
    pub fn with_arities_of(&self, other: &Types) -> Types {
        let products = self.products.iter().filter(|product| other.has_arity(product.len())).cloned().collect();
        Types { formula: false, arities: self.arities & other.arities, products }
    }

    pub fn with_arity(&self, arity: usize) -> Types {
        self.with_arities_of(&Types::empty(arity))
    }

    pub fn relations(&self) -> Types {
        Types { formula: false, ..self.clone() }
    }

    pub fn transposed(&self) -> Types {
        let mut binary = self.with_arity(2);
        binary.products.iter_mut().for_each(|product| product.reverse());
        binary
    }

    fn with_no_products(arities: u64) -> Types {
        Types { arities, ..Types::default() }
    }
}

/// The tree of primitive signatures, numbered so that descent is two comparisons.
#[derive(Clone, Debug, Default)]
pub struct Hierarchy {
    /// By signature: its own number in preorder, and the one after its last descendant's.
    ranges: Vec<(u32, u32)>,
    parents: Vec<SigId>,
}

impl Hierarchy {
    pub fn of(model: &Model) -> Hierarchy {
        let parents = model.sigs.iter().map(|sig| sig.parent().unwrap_or(SigId::UNIV)).collect();
        let mut hierarchy = Hierarchy { ranges: vec![(0, 0); model.sigs.len()], parents };
        hierarchy.number(model, SigId::UNIV, 0);
        hierarchy
    }

    fn number(&mut self, model: &Model, sig: SigId, first: u32) -> u32 {
        let end = model[sig].children.iter().fold(first + 1, |next, &child| self.number(model, child, next));
        self.ranges[sig.0 as usize] = (first, end);
        end
    }

    pub fn range(&self, sig: SigId) -> (u32, u32) {
        self.ranges[sig.0 as usize]
    }

    pub fn within(&self, sig: SigId, ancestor: SigId) -> bool {
        let (first, end) = self.range(ancestor);
        (first..end).contains(&self.range(sig).0)
    }

    /// The atoms that two signatures share, if they share any.
    pub fn meet(&self, a: SigId, b: SigId) -> Option<SigId> {
        if self.within(a, b) { Some(a) } else { self.within(b, a).then_some(b) }
    }
}

#[derive(Clone, Copy)]
pub struct Algebra<'a> {
    pub hierarchy: &'a Hierarchy,
    pub steps: &'a Cell<u64>,
}

impl Algebra<'_> {
    /// Counts work, and says whether there may be more. Once there may not, results are incomplete.
    pub fn spend(self, steps: usize) -> bool {
        self.steps.set(self.steps.get() + steps as u64);
        self.steps.get() <= MAX_STEPS
    }

    fn covers(self, outer: &[SigId], inner: &[SigId]) -> bool {
        outer.len() == inner.len() && inner.iter().zip(outer).all(|(&a, &b)| self.hierarchy.within(a, b))
    }

    pub fn add(self, types: &mut Types, product: &[SigId]) {
        types.arities |= 1 << product.len();
        self.insert(&mut types.products, product);
        if types.products.len() > MAX_PRODUCTS {
            self.widen(types);
        }
    }

    fn insert(self, products: &mut Vec<Product>, new: &[SigId]) {
        if self.spend(2 * products.len() + 4) && !products.iter().any(|old| self.covers(old, new)) {
            products.retain(|old| !self.covers(new, old));
            products.push(Product::from_slice(new));
        }
    }

    /// Replaces signatures with their parents, and top-level ones with `univ` only when no other is left.
    fn widen(self, types: &mut Types) {
        let parent = |sig: SigId| self.hierarchy.parents[sig.0 as usize];
        while types.products.len() > MAX_PRODUCTS / 2 {
            let all_top_level = types.products.iter().flatten().all(|&sig| parent(sig) == SigId::UNIV);
            let lift = |sig: SigId| if all_top_level || parent(sig) != SigId::UNIV { parent(sig) } else { sig };
            let lifted: Vec<Product> =
                types.products.drain(..).map(|old| old.into_iter().map(lift).collect()).collect();
            lifted.iter().for_each(|product| self.insert(&mut types.products, product));
        }
    }

    pub fn meet(self, a: &[SigId], b: &[SigId]) -> Option<Product> {
        if a.len() != b.len() {
            return None;
        }
        a.iter().zip(b).map(|(&a, &b)| self.hierarchy.meet(a, b)).collect()
    }

    /// Visits each product of `a` with each of `b`, for as long as work is allowed.
    pub fn for_pairs(self, a: &Types, b: &Types, mut visit: impl FnMut(&[SigId], &[SigId])) {
        for left in a.products.iter().take_while(|_| self.spend(2 * b.products.len())) {
            b.products.iter().for_each(|right| visit(left, right));
        }
    }

    fn pairwise(self, a: &Types, b: &Types, arities: u64, f: impl Fn(&[SigId], &[SigId]) -> Option<Product>) -> Types {
        let mut result = Types::with_no_products(arities);
        self.for_pairs(a, b, |a, b| f(a, b).into_iter().for_each(|product| self.add(&mut result, &product)));
        result
    }

    pub fn overlap(self, a: &Types, b: &Types) -> bool {
        self.spend(a.products.len() * b.products.len());
        a.products.iter().any(|a| b.products.iter().any(|b| self.meet(a, b).is_some()))
    }

    pub fn intersection(self, a: &Types, b: &Types) -> Types {
        self.pairwise(a, b, a.arities & b.arities, |a, b| self.meet(a, b))
    }

    /// Adds all that `other` may be.
    pub fn merge(self, types: &mut Types, other: &Types) {
        types.formula |= other.formula;
        types.arities |= other.arities;
        other.products.iter().for_each(|product| self.add(types, product));
    }

    /// The union at the arities that both have.
    pub fn union(self, a: &Types, b: &Types) -> Types {
        let mut union = a.with_arities_of(b);
        b.products
            .iter()
            .filter(|product| a.has_arity(product.len()))
            .for_each(|product| self.add(&mut union, product));
        union
    }

    pub fn join(self, a: &[SigId], b: &[SigId]) -> Option<Product> {
        let ((&last, front), (&first, back)) = (a.split_last()?, b.split_first()?);
        self.hierarchy.meet(last, first).filter(|_| a.len() + b.len() > 2)?;
        Some(front.iter().chain(back).copied().collect())
    }

    pub fn restrict(self, relation: &[SigId], column: usize, set: &[SigId]) -> Option<Product> {
        let &[set] = set else { return None };
        let shared = self.hierarchy.meet(relation[column], set)?;
        let mut product = Product::from_slice(relation);
        product[column] = shared;
        Some(product)
    }

    /// The result is no relation if the operands do not fit the operator.
    pub fn binary(self, op: BinaryOp, a: &Types, b: &Types) -> Types {
        let sums = || a.arities().fold(0, |sums, arity| sums | b.arities << arity);
        match op {
            BinaryOp::Union | BinaryOp::Override => self.union(a, b),
            BinaryOp::Difference => a.with_arities_of(b),
            BinaryOp::Intersection => self.intersection(a, b),
            BinaryOp::Product => self.pairwise(a, b, sums(), |a, b| Some(a.iter().chain(b).copied().collect())),
            BinaryOp::Join => self.pairwise(a, b, (sums() >> 2) & !1, |a, b| self.join(a, b)),
            BinaryOp::DomainRestriction if a.has_arity(1) => {
                self.pairwise(a, b, b.arities, |a, b| self.restrict(b, 0, a))
            }
            BinaryOp::RangeRestriction if b.has_arity(1) => {
                self.pairwise(a, b, a.arities, |a, b| self.restrict(a, a.len() - 1, b))
            }
            BinaryOp::DomainRestriction | BinaryOp::RangeRestriction => Types::default(),
        }
    }

    /// The result is no relation if the operand does not fit the operator.
    pub fn unary(self, op: UnaryOp, operand: &Types) -> Types {
        match op {
            UnaryOp::Prime => operand.relations(),
            _ if !operand.has_arity(2) => Types::default(),
            UnaryOp::Transpose => operand.transposed(),
            UnaryOp::ReflexiveClosure => Types::single(&[SigId::UNIV; 2]),
            UnaryOp::Closure => self.closure(&operand.with_arity(2)),
        }
    }

    fn closure(self, step: &Types) -> Types {
        let mut closure = step.clone();
        loop {
            let mut longer = self.binary(BinaryOp::Join, &closure, step);
            self.spend(longer.products.len() * closure.products.len());
            longer.products.retain(|new| !closure.products.iter().any(|old| self.covers(old, new)));
            if !longer.has_tuples() {
                return closure;
            }
            self.merge(&mut closure, &longer);
        }
    }
}
