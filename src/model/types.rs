//! Types of expressions.

use itertools::Itertools;
use smallvec::SmallVec;

use super::{FuncId, Model, SigId, VarId};

/// One column of primitive signatures per position; never empty.
pub type Product = SmallVec<[SigId; 4]>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Formula,
    /// A machine integer, as opposed to a set that holds one.
    Int,
    /// A relation whose tuples are meant to lie in one of the products; with none, to be empty.
    /// Only the arity is sure, since nothing holds a call to its declared parameters and result.
    Relation {
        arity: usize,
        products: Vec<Product>,
    },
}

impl Type {
    /// The unary type of a primitive signature.
    pub fn of(sig: SigId) -> Type {
        Type::Relation { arity: 1, products: vec![SmallVec::from_slice(&[sig])] }
    }

    /// The number of columns; 0 for a formula or a machine integer.
    pub fn arity(&self) -> usize {
        match self {
            Type::Relation { arity, .. } => *arity,
            Type::Formula | Type::Int => 0,
        }
    }

    pub fn products(&self) -> &[Product] {
        match self {
            Type::Relation { products, .. } => products,
            Type::Formula | Type::Int => &[],
        }
    }
}

impl Model {
    /// Whether two relations have one arity and, unless one is always empty, can share a tuple.
    pub fn may_overlap(&self, a: &Type, b: &Type) -> bool {
        let meet = |(&a, &b)| self.names.hierarchy.meet(a, b).is_some();
        let mut pairs = a.products().iter().cartesian_product(b.products()).peekable();
        a.arity() == b.arity() && (pairs.peek().is_none() || pairs.any(|(a, b)| a.iter().zip(b).all(meet)))
    }

    /// Whether a function takes the arguments of another, and gives the same sort of thing. Only their heads are read.
    pub fn has_head_like(&self, func: FuncId, other: FuncId) -> bool {
        let alike = |(a, b): (VarId, VarId)| self.may_overlap(&self[a].ty, &self[b].ty);
        let [arity, others_arity] = [func, other].map(|id| self[id].result.as_ref().map(|result| result.shape.arity()));
        let mut params = self[func].param_vars().zip_longest(self[other].param_vars());
        arity == others_arity && params.all(|pair| pair.both().is_some_and(alike))
    }

    /// The type of a relation as one would declare it, as in `Node -> Int + Leaf -> Int`.
    pub fn type_text(&self, ty: &Type) -> String {
        match ty.products() {
            [] => vec!["none"; ty.arity()].join(" -> "),
            products => products.iter().map(|it| it.iter().map(|&sig| &self[sig].name).join(" -> ")).join(" + "),
        }
    }
}
