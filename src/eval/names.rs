//! What people call the atoms and relations of an instance.

use std::borrow::Cow;

use itertools::Itertools;

use crate::instance::{Atom, Instance, Occurrence, Relation};
use crate::model::{Model, Multiplicity};

/// Spells the values of one instance for people.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub model: &'a Model,
    pub instance: &'a Instance,
}

impl<'a> Names<'a> {
    /// The atom of a `one sig` goes by the signature's name.
    pub fn atom(self, atom: Atom) -> Cow<'a, str> {
        if let Atom::Object(index) = atom {
            let sig = self.instance.objects[index as usize].sig;
            if self.model[sig].multiplicity == Multiplicity::One && !self.model[sig].is_var {
                return Cow::Borrowed(self.model.short_label(sig));
            }
        }
        self.instance.short_name(self.model, atom)
    }

    pub fn tuple(self, tuple: &[Atom]) -> String {
        tuple.iter().map(|&atom| self.atom(atom)).join("->")
    }

    /// As in `{A$0->1, A$1->2}`.
    pub fn set(self, tuples: impl IntoIterator<Item = impl AsRef<[Atom]>>) -> String {
        format!("{{{}}}", tuples.into_iter().map(|tuple| self.tuple(tuple.as_ref())).join(", "))
    }

    /// A call with the values of its arguments. An event that has no name is its text alone.
    pub fn event(self, event: &Occurrence) -> String {
        if event.arguments.is_empty() || !event.is_named {
            return event.name.clone();
        }
        let argument = |value: &Option<Relation>| value.as_ref().map_or("…".to_owned(), |tuples| self.value(tuples));
        format!("{}[{}]", event.name, event.arguments.iter().map(argument).join(", "))
    }

    /// Like a set, but a single atom stands bare.
    pub fn value(self, tuples: impl IntoIterator<Item = impl AsRef<[Atom]>>) -> String {
        match tuples.into_iter().collect_vec().as_slice() {
            [only] if only.as_ref().len() == 1 => self.tuple(only.as_ref()),
            all => self.set(all),
        }
    }
}
