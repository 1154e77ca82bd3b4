//! Turns a model and a goal into atoms, relations with bounds, and constraints.
//!
//! The constraints are [`Term`]s of a small relational logic in which calls and `let` are inlined,
//! primes sit on relations, and only a few connectives remain. Nothing here knows about circuits.

mod acyclic;
mod atoms;
mod bound;
mod build;
mod declare;
mod field;
mod given;
mod halt;
mod infer;
mod keyed;
mod lower;
mod order;
mod overflow;
mod quantify;
mod reach;
mod rewrite;
mod scope;
mod skolem;
mod split;
mod term;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::instance::{Instance, Tuple};
use crate::model::{FieldId, Goal, Model, SigId, VarId};
pub use build::build;
pub use given::Given;
pub use halt::Halt;
pub use keyed::{Key, Keyed};
pub use reach::Reach;
pub use scope::*;
pub use split::{Member, Role};
pub use term::{Binder, Columns, Op, RelationId, Sort, Standing, Term, Terms, Timing};

/// The optimisations, each of which can be switched off without changing a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    /// Integer-valued functions are bit-vectors.
    pub bit_vectors: bool,
    /// Existential variables over atoms become unknowns of the problem.
    pub skolems: bool,
    /// Of instances that differ only by renaming atoms, most are left out. When this is off,
    /// `pinning` is too, and enumeration gives every assignment within the bounds.
    pub symmetry: bool,
    /// Interchangeable atoms are assigned to witnesses.
    pub pinning: bool,
    /// Values that simple facts force are constants in all that is encoded after them.
    pub propagation: bool,
    /// A proof for traces of every length is sought beside the search.
    pub induction: bool,
    /// That proof may list the states, where they have few bits.
    pub listing: bool,
    /// A signature whose atoms differ in some fields has an atom for each value of those. It needs `symmetry`.
    pub keys: bool,
    /// Whether a relation holds a product of single atoms is found by joins.
    pub joins: bool,
    /// A closure states that it is transitive, and a cycle is found without one.
    pub closures: bool,
    /// An integer that is picked from several is compared by comparing each of those.
    pub choices: bool,
    /// A test on the size of one set is tabulated, whatever arithmetic it does with that size.
    pub tables: bool,
    /// What the first states of every trace agree on is constant in the later ones.
    pub backbone: bool,
    /// A second solver with other settings looks for a proof that there is no instance.
    pub second_solver: bool,
    /// Uses all of these also on problems that are too small to gain by them, as tests must.
    pub at_any_size: bool,
}

impl Tuning {
    pub const fn all(on: bool) -> Tuning {
        Tuning {
            bit_vectors: on,
            skolems: on,
            symmetry: on,
            pinning: on,
            propagation: on,
            induction: on,
            listing: on,
            keys: on,
            joins: on,
            closures: on,
            choices: on,
            tables: on,
            backbone: on,
            second_solver: on,
            at_any_size: false,
        }
    }

    /// Whether something of this size is large enough for an optimisation that pays from `least` on.
    pub fn pays(self, size: usize, least: usize) -> bool {
        self.at_any_size || size >= least
    }
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning::all(true)
    }
}

/// All that a problem is made from.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub model: &'a Model,
    pub goal: &'a Goal,
    pub scopes: &'a Scopes,
    pub orders: FixedOrders,
    pub no_overflow: bool,
    pub tuning: Tuning,
    pub members: Members<'a>,
    /// Declarations that say no more than their types do.
    pub relaxed: &'a [Declaration],
    /// An instance at smaller scopes, whose tuples must all stay.
    pub kept: Option<&'a Instance>,
    /// Constraints that name atoms. With any of those, there must be no keys.
    pub given: &'a Given,
    /// Each must hold in every instance, and none may have the signature of another among its columns.
    pub keys: &'a [Key],
}

/// Which constraints may fix an order in the bounds. As in Alloy, its signature then fills its scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixedOrders {
    /// What a user's command means.
    OfFactsAndGoal,
    /// For a goal that must see every instance of the facts, the smaller ones too.
    OfFacts,
}

/// Which parts of the facts and the goal apply.
#[derive(Clone, Copy)]
pub enum Members<'a> {
    All,
    /// Each applies while its [`Op::Selector`] is true.
    Selectable,
    Only(&'a [Member]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Declaration {
    Sig(SigId),
    Field(FieldId),
}

/// An atom that is not an integer.
#[derive(Clone, Debug)]
pub struct Object {
    /// The signature that it was made for: an exact one, a top-level one, or `String`.
    pub home: SigId,
    pub string: Option<Arc<str>>,
}

pub enum Relation {
    Constant(Vec<Tuple>),
    /// Any subset of `range` in which the `lone` columns are functions of the others. A mutable one
    /// is chosen afresh in each state.
    Unknown {
        range: Term,
        lone: Columns,
        is_var: bool,
    },
}

pub struct Problem {
    pub terms: Terms,
    pub objects: Vec<Object>,
    /// By [`RelationId`]. A range mentions only relations that come before its own.
    pub relations: Vec<Relation>,
    /// The value of each signature, by [`SigId`].
    pub sigs: Vec<Term>,
    /// The value of each field, by [`FieldId`].
    pub fields: Vec<Term>,
    /// Closed formulas that hold in the first state.
    pub constraints: Vec<Term>,
    /// The most states that any term reads ahead with primes.
    pub lookahead: u32,
    /// Sets of two or more objects that nothing tells apart.
    pub classes: Vec<Vec<u32>>,
    /// The signatures that have an object for each value of a key. Those objects are in no class.
    pub keyed: Vec<Keyed>,
    /// Static relations without free variables that have no cycle in any instance.
    pub acyclic: FxHashSet<Term>,
    /// The objects of signatures whose order is fixed.
    pub ordered: Vec<bool>,
    /// The signatures whose scopes are exact because their order is fixed.
    pub filled: Vec<SigId>,
    /// By the number of their [`Op::Selector`].
    pub members: Vec<Member>,
    /// The name of each quantified variable when it is shown as a skolem.
    pub skolem_names: FxHashMap<VarId, String>,
    pub scopes: Scopes,
    /// The width of machine integers, which at bitwidth 0 is not the bitwidth.
    pub word_width: usize,
    /// Whether a number that overflows has no atom, so that no variable ranges over its wrapped value.
    pub no_overflow: bool,
    pub tuning: Tuning,
}

impl Problem {
    /// Each unknown relation with its range, and whether it is mutable.
    pub fn unknowns(&self) -> impl Iterator<Item = (RelationId, Term, bool)> {
        (0..).map(RelationId).zip(&self.relations).filter_map(|(id, relation)| match *relation {
            Relation::Unknown { range, is_var, .. } => Some((id, range, is_var)),
            Relation::Constant(_) => None,
        })
    }
}
