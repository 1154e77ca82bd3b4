//! Instances: a lasso of states that give each signature and field a value. Plain data.

use std::collections::BTreeSet;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::model::{FieldId, SigId, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Atom {
    /// An index into [`Instance::objects`].
    Object(u32),
    Int(i64),
}

pub type Tuple = SmallVec<[Atom; 3]>;
pub type Relation = BTreeSet<Tuple>;

/// An atom that is not an integer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    /// Unique among the atoms that the instance uses: `Board$0`, after the most specific primitive
    /// signature that holds it, or a string in its quotes.
    pub name: String,
    /// That signature. It is `univ` for an atom that no state uses.
    pub sig: SigId,
    /// The text of a string atom.
    pub string: Option<Arc<str>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// By [`SigId`]; each holds the atoms of its extensions too. The entries of `univ`, `Int` and
    /// `seq/Int` are empty, since there may be 2^32 integers.
    pub sigs: Vec<Relation>,
    /// By [`FieldId`].
    pub fields: Vec<Relation>,
}

impl State {
    pub fn sig(&self, id: SigId) -> &Relation {
        &self.sigs[id.0 as usize]
    }

    pub fn field(&self, id: FieldId) -> &Relation {
        &self.fields[id.0 as usize]
    }
}

/// A value that the solver chose for a quantified variable.
///
/// It is only a hint: it may belong to any use of the quantifier, in any state, or to a branch
/// that is false. Where a `some` over relations or over all integers holds, one of its hints shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness {
    pub var: VarId,
    pub value: Relation,
    /// The skolem's name, such as `$twoCanWin_winning`, if the goal rests on this very value.
    pub name: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instance {
    pub objects: Vec<Object>,
    /// At least one.
    pub states: Vec<State>,
    /// The state that follows the last one; `None` for a static command, whose one state repeats.
    pub loop_to: Option<usize>,
    pub bitwidth: u32,
    /// `seq/Int` holds the integers from 0 to just below this.
    pub max_seq: u32,
    pub witnesses: Vec<Witness>,
}
