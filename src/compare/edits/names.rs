//! Which names stand in for each other: those of the same sort and the same type.

use itertools::Itertools;

use super::families::LIBRARY_NAMES;
use crate::model::{FieldId, Func, FuncId, Model, SigId, Type, VarId};

/// How many other names are tried in the place of one, so that an `enum` of fifty values does not swamp the rest.
const MAX_STAND_INS: usize = 3;

/// For a variable, the others in scope, the innermost first.
pub fn for_local<'a>(model: &'a Model, own: VarId, in_scope: &[VarId]) -> Vec<&'a str> {
    let is_alike = |other: &&VarId| model[**other].name != model[own].name && agree(model, own, **other);
    let others = in_scope.iter().rev().filter(is_alike).map(|&other| &*model[other].name);
    others.unique().take(MAX_STAND_INS).collect()
}

/// For a signature, field, predicate or function, those that are declared nearest to it. An overloaded name gets
/// the stand-ins of each of its meanings, of which the type checker lets only the right ones through.
pub fn for_global<'a>(model: &'a Model, name: &str) -> Vec<&'a str> {
    let mut found = Vec::new();
    for own in model.sig_ids().filter(|&id| !id.is_builtin() && model[id].name == name) {
        let others = model.sig_ids().filter(|&other| are_related(model, own, other));
        found.extend(nearest(others.map(|other| (own.0.abs_diff(other.0), &*model[other].name)), name));
    }
    for own in model.field_ids().filter(|&id| model[id].name == name) {
        let others = model.field_ids().filter(|&other| have_one_type(model, own, other));
        found.extend(nearest(others.map(|other| (own.0.abs_diff(other.0), &*model[other].name)), name));
    }
    for own in model.func_ids().filter(|&id| model[id].name == name) {
        if model.sources.in_library(model[own].span) {
            let family = LIBRARY_NAMES.iter().filter(|family| family.contains(&name));
            found.extend(family.flat_map(|family| family.iter().filter(|&&other| other != name)));
        } else {
            let others = model.func_ids().filter(|&other| are_called_alike(model, own, other));
            found.extend(nearest(others.map(|other| (own.0.abs_diff(other.0), &*model[other].name)), name));
        }
    }
    found.into_iter().unique().collect()
}

/// Each candidate comes with its distance.
fn nearest<'a>(candidates: impl Iterator<Item = (u32, &'a str)>, own: &str) -> impl Iterator<Item = &'a str> {
    let others = candidates.filter(|&(_, name)| name != own).sorted_by_key(|&(distance, _)| distance);
    others.map(|(_, name)| name).take(MAX_STAND_INS)
}

fn agree(model: &Model, a: VarId, b: VarId) -> bool {
    fit(model, &model[a].ty, &model[b].ty)
}

fn fit(model: &Model, a: &Type, b: &Type) -> bool {
    a == b || (a.arity() > 0 && model.may_overlap(a, b))
}

/// Whether two signatures can share an atom, or extend the same one.
fn are_related(model: &Model, a: SigId, b: SigId) -> bool {
    let are_siblings =
        model[a].parent().is_some() && !model[a].is_top_level() && model[a].parent() == model[b].parent();
    !b.is_builtin() && !model[b].is_meta && (are_siblings || agree(model, model[a].this, model[b].this))
}

fn have_one_type(model: &Model, a: FieldId, b: FieldId) -> bool {
    fit(model, &model[a].ty, &model[b].ty)
}

/// Whether two functions of one file take the same arguments and give the same sort of thing.
fn are_called_alike(model: &Model, a: FuncId, b: FuncId) -> bool {
    let [a, b]: [&Func; 2] = [&model[a], &model[b]];
    let mut params = a.param_vars().zip_longest(b.param_vars());
    a.span.file == b.span.file
        && fit(model, &a.body.ty, &b.body.ty)
        && params.all(|pair| pair.both().is_some_and(|(a, b)| agree(model, a, b)))
}
