//! What reports call signatures and fields, and which signatures they show.

pub use crate::eval::Names;
use crate::model::{FieldId, Model, Multiplicity, SigId};

/// The label without the main module's `this/`, as programs get it. People get [`Model::short_label`].
pub fn sig_name(model: &Model, sig: SigId) -> &str {
    let label = &model[sig].label;
    label.strip_prefix("this/").unwrap_or(label)
}

/// Unique, as in `Board.rows`.
pub fn field_path(model: &Model, field: FieldId) -> String {
    format!("{}.{}", sig_name(model, model[field].owner), model[field].name)
}

/// The bare name, unless another field has it too.
pub fn field_name(model: &Model, field: FieldId) -> String {
    let name = &model[field].name;
    let shared = shown_fields(model).any(|other| other != field && model[other].name == *name);
    if shared { format!("{}.{name}", model.short_label(model[field].owner)) } else { name.clone() }
}

/// The signatures that mean something to the user: not built in, reflected, or private to the library.
pub fn shown_sigs(model: &Model) -> impl Iterator<Item = SigId> + Clone + '_ {
    model.sig_ids().filter(|&sig| is_shown(model, sig))
}

pub fn shown_fields(model: &Model) -> impl Iterator<Item = FieldId> + Clone + '_ {
    model.field_ids().filter(|&field| is_shown(model, model[field].owner))
}

fn is_shown(model: &Model, id: SigId) -> bool {
    let sig = &model[id];
    !(id.is_builtin() || sig.is_meta || (sig.is_private && model.sources.in_library(sig.span)))
}

/// Whether the declarations alone say what the signature holds, as they do for an enum.
pub fn is_constant(model: &Model, id: SigId) -> bool {
    let sig = &model[id];
    let by_children = sig.is_abstract && sig.children.iter().all(|&child| is_constant(model, child));
    let is_singleton = sig.multiplicity == Multiplicity::One && sig.parent().is_some();
    !sig.is_var && if sig.children.is_empty() { is_singleton } else { by_children }
}

/// Whether a picture gives the signature's atoms boxes of their own. Numbers, strings and the members of an enum
/// with no fields are written inside the boxes of other atoms.
pub fn is_node(model: &Model, sig: SigId) -> bool {
    let top = family(model, sig);
    let has_fields = || model.fields.iter().any(|field| family(model, field.owner) == top);
    let is_enumeration = model[top].is_abstract && is_constant(model, top);
    !sig.is_builtin() && (!is_enumeration || has_fields())
}

/// The top-level signature above a primitive one; a subset signature stands for itself.
pub fn family(model: &Model, sig: SigId) -> SigId {
    model[sig].parent().filter(|&parent| parent != SigId::UNIV).map_or(sig, |parent| family(model, parent))
}
