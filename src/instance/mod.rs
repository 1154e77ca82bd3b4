//! Instances: a lasso of states that give each signature and field a value. Plain data.

pub mod example;
mod window;
mod xml;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::model::{FieldId, Model, SigId, Type, VarId};
use crate::source::Span;
pub use window::{Rows, Window};
pub use xml::read_xml;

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

impl Object {
    /// A string atom, named as the string is written in a model.
    pub fn of_string(text: Arc<str>) -> Object {
        let escaped = text.replace('\\', r"\\").replace('"', r#"\""#).replace('\n', r"\n");
        Object { name: format!("\"{escaped}\""), sig: SigId::STRING, string: Some(text) }
    }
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
    /// The steps of its trace in order, once their events have been named. Empty until then.
    pub transitions: Vec<Transition>,
}

/// A step from one state of a trace to the next. States are counted from 0, also those of an ordered signature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transition {
    pub from: usize,
    pub to: usize,
    /// The two states, where they are atoms.
    pub atoms: Option<[Atom; 2]>,
    /// Each of these would explain the step alone.
    pub events: Vec<Occurrence>,
    /// Whether every other event is known not to occur.
    pub is_decided: bool,
}

impl Transition {
    pub fn is_unexplained(&self) -> bool {
        self.events.is_empty() && self.is_decided
    }
}

/// An event with the values of its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub name: String,
    /// If not, `name` is the text of the event.
    pub is_named: bool,
    /// Where it is defined.
    pub span: Span,
    /// `None` for a value that was not found, or is too large to show.
    pub arguments: Vec<Option<Relation>>,
}

/// A value that the goal rests on, under its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skolem {
    pub name: String,
    pub ty: Type,
    /// In the first state.
    pub value: Relation,
    /// Its values in the states that follow, to the end of some lap of the loop; the last lap repeats.
    /// Empty if it never changes. Only the functions that Alloy writes into its XML do.
    pub later: Vec<Relation>,
}

impl Skolem {
    /// One that has the same value in every state.
    pub fn rigid(name: String, ty: Type, value: Relation) -> Skolem {
        Skolem { name, ty, value, later: Vec::new() }
    }
}

impl Instance {
    pub fn name(&self, atom: Atom) -> Cow<'_, str> {
        match atom {
            Atom::Object(index) => Cow::Borrowed(&self.objects[index as usize].name),
            Atom::Int(value) => Cow::Owned(value.to_string()),
        }
    }

    /// The name that people read and type: `Board$0` for `chomp/Board$0`, if only one signature is a `Board`.
    pub fn short_name(&self, model: &Model, atom: Atom) -> Cow<'_, str> {
        let Atom::Object(index) = atom else { return self.name(atom) };
        let Object { name, sig, string } = &self.objects[index as usize];
        match name.rsplit_once('/') {
            Some((_, bare)) if string.is_none() && model.short_label(*sig) == model[*sig].name => Cow::Borrowed(bare),
            _ => Cow::Borrowed(name),
        }
    }

    /// The state that the trace is in at a position, which may lie on a later lap of its loop.
    pub fn state_at(&self, position: usize) -> usize {
        let length = self.states.len();
        let start = self.loop_to.unwrap_or(0);
        if position < length { position } else { start + (position - start) % (length - start) }
    }

    /// The atoms that a signature holds in some state.
    pub fn ever(&self, sig: SigId) -> Relation {
        self.states.iter().flat_map(|state| state.sig(sig)).cloned().collect()
    }

    /// The named witnesses. A name that comes again gets a number.
    pub fn skolems(&self, model: &Model) -> Vec<Skolem> {
        let mut skolems: Vec<Skolem> = Vec::new();
        for witness in &self.witnesses {
            let Some(base) = &witness.name else { continue };
            let mut names = std::iter::once(base.clone()).chain((1..).map(|number| format!("{base}_{number}")));
            let name = names.find(|name| skolems.iter().all(|skolem| skolem.name != *name)).unwrap_or_default();
            skolems.push(Skolem::rigid(name, model[witness.var].ty.clone(), witness.value.clone()));
        }
        skolems
    }
}
