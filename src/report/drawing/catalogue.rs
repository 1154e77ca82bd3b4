//! All the relations of an instance in one form: fields, orders, subset signatures, functions and skolems.

use itertools::Itertools;
use serde::Serialize;

use crate::instance::{Instance, Relation, Skolem, Tuple};
use crate::model::{FieldBody, FieldId, Model, Multiplicity, SigId, Type};
use crate::report::Names;
use crate::report::functions::Function;
use crate::report::names::{family, field_path, shown_fields, shown_sigs, sig_name};
use crate::report::order::{Order, orders};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "RelationKind"))]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Field,
    Order,
    Subset,
    Function,
    Skolem,
    /// Only in a legend, where it stands for a grid.
    Board,
}

/// What a column holds: the atoms of one top-level signature, or the indices of a sequence. `None` for a mixture.
pub type Sort = Option<SigId>;

/// A relation through the states of an instance.
#[derive(Clone, Debug)]
pub struct Series {
    /// What a theme knows it by.
    pub key: String,
    pub label: String,
    pub kind: Kind,
    pub field: Option<FieldId>,
    pub sorts: Vec<Sort>,
    /// By state, or one for all states.
    values: Vec<Relation>,
}

impl Series {
    pub fn at(&self, state: usize) -> &Relation {
        &self.values[state.min(self.values.len() - 1)]
    }

    /// Whether it is a field that gives each atom at most one other.
    pub fn is_single(&self, model: &Model) -> bool {
        let Some(FieldBody::Declared(bound)) = self.field.map(|id| &model[id].body) else { return false };
        self.sorts.len() == 2 && matches!(bound.multiplicity, Multiplicity::One | Multiplicity::Lone)
    }
}

pub struct Catalogue {
    pub series: Vec<Series>,
    pub orders: Vec<Order>,
    /// The names of the functions that have no values.
    pub unknown: Vec<String>,
}

impl Catalogue {
    pub fn new(Names { model, instance }: Names, skolems: &[Skolem], functions: Vec<Function>) -> Catalogue {
        let mut series = shown_fields(model).map(|id| of_field(model, instance, id)).collect_vec();
        series.extend(shown_sigs(model).filter_map(|sig| of_subset(model, instance, sig)));
        let mut unknown = Vec::new();
        for Function { id, key, values } in functions {
            let label = key.trim_start_matches('$').to_owned();
            let sorts = sorts(model, &model[id].body.ty);
            match values {
                Some(values) => series.push(Series { key, label, kind: Kind::Function, field: None, sorts, values }),
                None => unknown.push(label),
            }
        }
        series.extend(skolems.iter().map(|skolem| Series {
            key: skolem.name.clone(),
            label: skolem_label(model, instance, skolem, skolems),
            kind: Kind::Skolem,
            field: None,
            sorts: sorts(model, &skolem.ty),
            values: vec![skolem.value.clone()],
        }));
        let orders = orders(model, instance);
        let is_next_shared = series.iter().any(|it| it.label == "next");
        series.extend(orders.iter().map(|order| of_order(model, order, is_next_shared)));
        Catalogue { series, orders, unknown }
    }

    pub fn order(&self, sig: SigId) -> Option<&Order> {
        self.orders.iter().find(|order| order.sig == sig)
    }
}

/// `$n` for `$someLongCommand_n`, unless another skolem is of a variable `n` too.
fn skolem_label(model: &Model, instance: &Instance, skolem: &Skolem, all: &[Skolem]) -> String {
    let variable = |skolem: &Skolem| {
        let witness = instance.witnesses.iter().find(|witness| witness.name.as_ref() == Some(&skolem.name))?;
        Some(&model[witness.var].name)
    };
    let is_unique = |own: &&String| {
        let mut others = all.iter().filter(|other| other.name != skolem.name);
        // A skolem whose name came again has a number behind that name.
        others.all(|other| variable(other) != Some(own) && !other.name.starts_with(&format!("{}_", skolem.name)))
    };
    variable(skolem).filter(is_unique).map_or_else(|| skolem.name.clone(), |name| format!("${name}"))
}

/// Fields of one name need no owner in their labels, since each starts at its owner's box.
fn of_field(model: &Model, instance: &Instance, id: FieldId) -> Series {
    let field = &model[id];
    let states = if field.is_var || model[field.owner].is_var { &instance.states[..] } else { &instance.states[..1] };
    Series {
        key: field_path(model, id),
        label: field.name.clone(),
        kind: Kind::Field,
        field: Some(id),
        sorts: sorts(model, &field.ty),
        values: states.iter().map(|state| state.field(id).clone()).collect(),
    }
}

/// An atom is named after an extension that ever holds it. So a `var` extension that atoms enter and leave counts too.
fn of_subset(model: &Model, instance: &Instance, sig: SigId) -> Option<Series> {
    let ever = instance.ever(sig);
    let top = family(model, sig);
    let is_ever_left = || instance.states.iter().any(|state| &(state.sig(top) & &ever) != state.sig(sig));
    (model[sig].parent().is_none() || (model[sig].is_var && is_ever_left())).then(|| Series {
        key: sig_name(model, sig).to_owned(),
        label: model.short_label(sig).to_owned(),
        kind: Kind::Subset,
        field: None,
        sorts: vec![families(model, sig).into_iter().all_equal_value().ok()],
        values: instance.states.iter().map(|state| state.sig(sig).clone()).collect(),
    })
}

/// The top-level signatures from which a signature takes its atoms.
pub fn families(model: &Model, sig: SigId) -> Vec<SigId> {
    use crate::model::SigKind::{Subset, Union};
    match &model[sig].kind {
        Subset(parents) | Union(parents) => parents.iter().flat_map(|&it| families(model, it)).unique().collect(),
        _ => vec![family(model, sig)],
    }
}

fn of_order(model: &Model, order: &Order, is_next_shared: bool) -> Series {
    let pairs = order.atoms.windows(2).map(Tuple::from_slice);
    Series {
        key: format!("{}/next", sig_name(model, order.sig)),
        label: if is_next_shared { format!("{}/next", model.short_label(order.sig)) } else { "next".to_owned() },
        kind: Kind::Order,
        field: None,
        sorts: vec![Some(family(model, order.sig)); 2],
        values: vec![pairs.collect()],
    }
}

fn sorts(model: &Model, ty: &Type) -> Vec<Sort> {
    if *ty == Type::Int {
        return vec![Some(SigId::INT)];
    }
    let sort_of = |sig| if sig == SigId::SEQ_INT { sig } else { family(model, sig) };
    let sort = |column: usize| ty.products().iter().map(|product| sort_of(product[column])).all_equal_value().ok();
    (0..ty.arity()).map(|column| sort(column).filter(|&sig| sig != SigId::UNIV)).collect()
}
