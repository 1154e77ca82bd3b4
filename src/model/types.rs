//! Types of expressions.

use smallvec::SmallVec;

use super::SigId;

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
