//! A part of an instance, named so that the same part of another can be looked at.

use super::{Atom, Instance, Tuple};

/// Some tuples of one signature or field, in one state.
#[derive(Clone, Debug)]
pub struct Window {
    /// It counts through the signatures, and then on through the fields.
    pub relation: usize,
    /// A position in the unrolled trace.
    pub position: usize,
    pub rows: Rows,
}

/// Which tuples a window shows. Its atoms are no integers.
#[derive(Clone, Debug)]
pub enum Rows {
    All,
    /// Those with this atom in this column, which is the first or the last.
    With {
        column: usize,
        atom: Atom,
    },
    /// Those that start with these two atoms.
    Under {
        owner: Atom,
        atom: Atom,
    },
}

impl Rows {
    /// `entry` gives the atom in a column of the tuple, and need not give an integer.
    pub fn admit(&self, entry: impl Fn(usize) -> Option<Atom>) -> bool {
        match *self {
            Rows::All => true,
            Rows::With { column, atom } => entry(column) == Some(atom),
            Rows::Under { owner, atom } => entry(0) == Some(owner) && entry(1) == Some(atom),
        }
    }
}

impl Window {
    pub fn tuples<'a>(&'a self, instance: &'a Instance) -> impl Iterator<Item = &'a Tuple> {
        let state = &instance.states[instance.state_at(self.position)];
        let relation = state.sigs.get(self.relation).unwrap_or_else(|| &state.fields[self.relation - state.sigs.len()]);
        relation.iter().filter(|tuple| self.rows.admit(|column| Some(tuple[column])))
    }
}
