//! Checks the parts of an instance that need no expressions: its form, its signatures and their scopes.

use super::arithmetic::Width;
use super::range::allows_size;
use super::recheck::{Rejection, require};
use crate::instance::{Atom, Instance, Relation, State};
use crate::model::{Model, SigId, SigKind};
use crate::problem::{Scopes, Size};
use crate::source::Span;

/// `command` is the place blamed for what belongs to no declaration.
pub fn check(model: &Model, scopes: &Scopes, instance: &Instance, command: Span) -> Result<(), Rejection> {
    check_trace(model, scopes, instance, command)?;
    let Some(first) = instance.states.first() else { return Ok(()) };
    for state in &instance.states {
        for id in model.sig_ids() {
            let sig = &model[id];
            // A union follows its parts, and `univ` may be one of them.
            let fixed = (!sig.is_var && !matches!(sig.kind, SigKind::Union(_))).then(|| first.sig(id));
            check_value(instance, &sig.name, sig.span, 1, state.sig(id), fixed)?;
        }
        for id in model.field_ids() {
            let field = &model[id];
            // A reflected field follows the value that it reflects.
            let fixed = (!field.is_var && !model[field.owner].is_meta).then(|| first.field(id));
            check_value(instance, &field.name, field.span, field.ty.arity(), state.field(id), fixed)?;
        }
        model.sig_ids().try_for_each(|id| check_sig(model, instance, id, state))?;
    }
    for id in model.sig_ids() {
        check_children(model, instance, id)?;
        scopes.of(id).map_or(Ok(()), |size| check_scope(model, instance, id, size))?;
    }
    Ok(())
}

fn check_trace(model: &Model, scopes: &Scopes, instance: &Instance, span: Span) -> Result<(), Rejection> {
    let length = instance.states.len();
    let fits = match (scopes.steps, instance.loop_to) {
        (None, None) => length == 1,
        (Some(steps), Some(loop_to)) => {
            loop_to < length && (steps.min as usize..=steps.max.unwrap_or(u32::MAX) as usize).contains(&length)
        }
        _ => false,
    };
    require(fits, span, || format!("a trace of {length} states with this loop is outside the scope"))?;
    let same_integers = (instance.bitwidth, instance.max_seq) == (scopes.bitwidth, scopes.max_seq);
    require(same_integers, span, || "the bitwidth or the length of sequences is not that of the scope".into())?;
    let complete = |state: &State| (state.sigs.len(), state.fields.len()) == (model.sigs.len(), model.fields.len());
    require(instance.states.iter().all(complete), span, || "a state lacks a signature or a field".into())
}

fn check_value(
    instance: &Instance,
    name: &str,
    span: Span,
    arity: usize,
    value: &Relation,
    fixed: Option<&Relation>,
) -> Result<(), Rejection> {
    let width = Width::of(instance);
    let exists = |atom: &Atom| match *atom {
        Atom::Object(index) => (index as usize) < instance.objects.len(),
        Atom::Int(value) => width.has_atom(value),
    };
    let well_formed = value.iter().all(|tuple| tuple.len() == arity && tuple.iter().all(exists));
    require(well_formed, span, || format!("`{name}` holds a tuple of the wrong arity or an unknown atom"))?;
    require(fixed.is_none_or(|fixed| fixed == value), span, || format!("`{name}` changes, but is not `var`"))
}

/// Whether the signature holds the atom in that state.
fn holds(model: &Model, instance: &Instance, state: &State, sig: SigId, atom: Atom) -> bool {
    match (sig, atom) {
        (SigId::UNIV | SigId::INT, Atom::Int(_)) => true,
        (SigId::SEQ_INT, Atom::Int(index)) => (0..i64::from(instance.max_seq)).contains(&index),
        (SigId::UNIV, _) => {
            model[sig].children.iter().chain([&SigId::STRING]).any(|&top| holds(model, instance, state, top, atom))
        }
        _ => state.sig(sig).contains(&[atom][..]),
    }
}

fn check_sig(model: &Model, instance: &Instance, id: SigId, state: &State) -> Result<(), Rejection> {
    let (sig, atoms) = (&model[id], state.sig(id));
    let (name, span) = (&sig.name, sig.span);
    let lies_in = |others: &[SigId]| {
        atoms.iter().all(|atom| others.iter().any(|&other| holds(model, instance, state, other, atom[0])))
    };
    let is_of_kind = |atom: Atom| match atom {
        Atom::Object(index) => instance.objects[index as usize].string.is_some() == (id == SigId::STRING),
        Atom::Int(_) => false,
    };
    let placed = match &sig.kind {
        _ if id < SigId::STRING => return require(atoms.is_empty(), span, || format!("`{name}` lists atoms")),
        SigKind::Univ | SigKind::Extends(SigId::UNIV) => atoms.iter().all(|atom| is_of_kind(atom[0])),
        SigKind::Extends(parent) => lies_in(&[*parent]),
        SigKind::Subset(parents) | SigKind::Union(parents) => lies_in(parents),
    };
    require(placed, span, || format!("`{name}` holds an atom that does not belong there"))?;
    if sig.is_abstract && !sig.children.is_empty() {
        require(lies_in(&sig.children), span, || format!("`{name}` is abstract, but has an atom of its own"))?;
    }
    require(allows_size(sig.multiplicity, atoms.len()), span, || format!("`{name}` has {} atoms", atoms.len()))
}

/// Each atom of a signature has one place for all time: in one of the extensions, or in none.
fn check_children(model: &Model, instance: &Instance, id: SigId) -> Result<(), Rejection> {
    let mut taken = Relation::new();
    for &child in &model[id].children {
        let (sig, atoms) = (&model[child], instance.ever(child));
        require(atoms.is_disjoint(&taken), sig.span, || format!("`{}` shares an atom with a sibling", sig.name))?;
        let stays = |state: &State| state.sig(id).intersection(&atoms).all(|atom| state.sig(child).contains(atom));
        require(instance.states.iter().all(stays), sig.span, || {
            format!("an atom moves between `{}` and the rest of its parent", sig.name)
        })?;
        taken.extend(atoms);
    }
    Ok(())
}

fn check_scope(model: &Model, instance: &Instance, id: SigId, size: Size) -> Result<(), Rejection> {
    let (sig, scope) = (&model[id], size.atoms as usize);
    // The scope of `String` pads it, but never removes a literal.
    let not_too_many = id == SigId::STRING || instance.ever(id).len() <= scope;
    let enough = !size.exact || instance.states.iter().all(|state| state.sig(id).len() >= scope);
    require(not_too_many && enough, sig.span, || format!("the size of `{}` is outside its scope", sig.name))
}
