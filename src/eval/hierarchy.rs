//! Checks what no law of the model can say: that an instance is well formed, and lies within the scopes.

use super::arithmetic::Width;
use super::recheck::{Rejection, require};
use crate::budget::Budget;
use crate::instance::{Atom, Instance, Relation, State};
use crate::model::{Model, SigId};
use crate::problem::{Scopes, Size};
use crate::source::Span;

/// `command` is the place blamed for what belongs to no declaration.
pub fn check_form(
    model: &Model,
    scopes: &Scopes,
    instance: &Instance,
    command: Span,
    budget: &Budget,
) -> Result<(), Rejection> {
    check_trace(model, scopes, instance, command)?;
    for state in &instance.states {
        budget.watch().map_err(Rejection::Stopped)?;
        for id in model.sig_ids() {
            check_tuples(instance, &model[id].name, model[id].span, 1, state.sig(id))?;
            check_kind_of_atoms(model, instance, id, state)?;
        }
        for id in model.field_ids() {
            let field = &model[id];
            check_tuples(instance, &field.name, field.span, field.ty.arity(), state.field(id))?;
        }
        check_fixed(model, &instance.states[0], state)?;
    }
    Ok(())
}

/// The evaluator reads what is not `var` only once, so it cannot see the law that says so broken.
fn check_fixed(model: &Model, first: &State, state: &State) -> Result<(), Rejection> {
    let breach = || "it changes, but is not `var`".to_owned();
    for id in model.fixed_sigs().chain([SigId::STRING]) {
        require(state.sig(id) == first.sig(id), model[id].span, breach)?;
    }
    for id in model.fixed_fields() {
        require(state.field(id) == first.field(id), model[id].span, breach)?;
    }
    Ok(())
}

pub fn check_scopes(model: &Model, scopes: &Scopes, instance: &Instance, budget: &Budget) -> Result<(), Rejection> {
    for id in model.sig_ids() {
        if let Some(size) = scopes.of(id) {
            budget.watch().map_err(Rejection::Stopped)?;
            check_scope(model, instance, id, size)?;
        }
    }
    Ok(())
}

fn check_trace(model: &Model, scopes: &Scopes, instance: &Instance, span: Span) -> Result<(), Rejection> {
    let length = instance.states.len();
    let fits = match (scopes.steps, instance.loop_to) {
        (None, None) => length == 1,
        (Some(steps), Some(loop_to)) => {
            let is_long_enough = length >= steps.min as usize;
            let is_short_enough = steps.max.is_none_or(|max| length <= max as usize);
            loop_to < length && is_long_enough && is_short_enough
        }
        _ => false,
    };
    require(fits, span, || format!("a trace of {length} states with this loop is outside the scope"))?;
    let same_integers = instance.bitwidth == scopes.bitwidth && instance.max_seq == scopes.max_seq;
    require(same_integers, span, || "the bitwidth or the length of sequences is not that of the scope".into())?;
    let complete = |state: &State| state.sigs.len() == model.sigs.len() && state.fields.len() == model.fields.len();
    require(instance.states.iter().all(complete), span, || "a state lacks a signature or a field".into())
}

fn check_tuples(instance: &Instance, name: &str, span: Span, arity: usize, value: &Relation) -> Result<(), Rejection> {
    let width = Width::of(instance);
    let exists = |atom: &Atom| match *atom {
        Atom::Object(index) => (index as usize) < instance.objects.len(),
        Atom::Int(value) => width.has_atom(value),
    };
    let well_formed = value.iter().all(|tuple| tuple.len() == arity && tuple.iter().all(exists));
    require(well_formed, span, || format!("`{name}` holds a tuple of the wrong arity or an unknown atom"))
}

/// Strings lie in `String` alone, and no state lists the integers.
fn check_kind_of_atoms(model: &Model, instance: &Instance, id: SigId, state: &State) -> Result<(), Rejection> {
    let sig = &model[id];
    let belongs = |atom: &Atom| match *atom {
        _ if id < SigId::STRING => false,
        _ if id != SigId::STRING && !sig.is_top_level() => true,
        Atom::Object(index) => instance.objects[index as usize].string.is_some() == (id == SigId::STRING),
        Atom::Int(_) => false,
    };
    let all_belong = state.sig(id).iter().flatten().all(belongs);
    require(all_belong, sig.span, || format!("`{}` holds an atom of another kind", sig.name))
}

fn check_scope(model: &Model, instance: &Instance, id: SigId, size: Size) -> Result<(), Rejection> {
    let sig = &model[id];
    let scope = size.atoms as usize;
    // The scope of `String` pads it, but never removes a literal.
    let not_too_many = id == SigId::STRING || instance.ever(id).len() <= scope;
    let enough = !size.exact || instance.states.iter().all(|state| state.sig(id).len() >= scope);
    require(not_too_many && enough, sig.span, || format!("the size of `{}` is outside its scope", sig.name))
}
