//! Further constraints that name the atoms of an earlier instance, which no formula of a model can.

use super::build::Builder;
use super::{Columns, Halt, Term};
use crate::instance::{Atom, Object, Relation, Tuple};
use crate::model::{Expr, VarId};

/// The instance must have been found with the same scopes of signatures, so that its objects are the problem's.
#[derive(Clone, Default)]
pub struct Given {
    /// Those of the instance.
    pub objects: Vec<Object>,
    /// Each variable has this value in every state.
    pub values: Vec<(VarId, Relation)>,
    /// They hold in the first state, and have no free variables but those.
    pub formulas: Vec<Expr>,
}

impl Builder<'_> {
    /// A string is numbered when it is first met, so the instance's are met first, and in its order.
    pub(super) fn declare_given_strings(&mut self) -> Result<(), Halt> {
        for text in self.input.given.objects.iter().filter_map(|object| object.string.as_ref()) {
            self.string(text)?;
        }
        Ok(())
    }

    /// It must follow the fixing of orders, which needs whole classes.
    pub(super) fn given_constraints(&mut self) -> Result<Vec<Term>, Halt> {
        let given = self.input.given;
        for (var, value) in &given.values {
            let constant = self.constant(self.model[*var].ty.arity(), Columns::NONE, value.iter().cloned().collect());
            self.values.insert(*var, constant);
        }
        // Two atoms stay interchangeable only if swapping them changes no value. Symmetry breaking wants the atoms of
        // a class to be neighbours, so a class is only cut, which may lose symmetries but never claims one.
        let are_alike = |&a: &u32, &b: &u32| given.values.iter().all(|(_, value)| survives_swap(value, a, b));
        self.classes = self.classes.iter().flat_map(|class| class.chunk_by(are_alike)).map(<[u32]>::to_vec).collect();
        given.formulas.iter().map(|formula| self.lower(formula)).collect()
    }
}

fn survives_swap(relation: &Relation, a: u32, b: u32) -> bool {
    let swap = |&atom: &Atom| match atom {
        Atom::Object(object) if object == a => Atom::Object(b),
        Atom::Object(object) if object == b => Atom::Object(a),
        other => other,
    };
    relation.iter().all(|tuple| relation.contains(&tuple.iter().map(swap).collect::<Tuple>()))
}
