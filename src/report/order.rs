//! Finds the signatures that a model orders, and the atoms that lead from each of theirs to the next.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::names::{family, shown_fields, shown_sigs};
use crate::budget::Budget;
use crate::eval::{Env, Evaluator, Rel, Value};
use crate::instance::{Atom, Instance, Relation, State};
use crate::model::{self, FieldId, Model, SigId};

#[derive(Clone, Debug)]
pub struct Order {
    pub sig: SigId,
    /// From first to last.
    pub atoms: Vec<Atom>,
}

/// Atoms of another signature that each point at two neighbours of an order, as events do at states.
pub struct Links {
    pub family: SigId,
    pub from: FieldId,
    pub to: FieldId,
    /// By the position in the order that they lead from.
    pub leaving: BTreeMap<usize, Vec<Atom>>,
}

/// The orders that facts impose with `pred/totalOrder`, as `util/ordering` does. Enums are left out.
pub fn orders(model: &Model, instance: &Instance) -> Vec<Order> {
    let budget = Budget::default();
    let mut evaluator = Evaluator::new(model, instance, false, &budget);
    let mut orders = model.orders().iter().filter_map(|order| follow(&mut evaluator, instance, order)).collect_vec();
    orders.retain(|order| {
        let is_whole = order.atoms.iter().all_unique() && order.atoms.len() == instance.ever(order.sig).len();
        is_whole && !model[order.sig].is_enum && shown_sigs(model).contains(&order.sig)
    });
    orders.into_iter().unique_by(|order| order.sig).collect()
}

fn follow(evaluator: &mut Evaluator, instance: &Instance, order: &model::Order) -> Option<Order> {
    let mut relation = |expr| match evaluator.value(expr, &Env::default(), 0) {
        Ok(Value::Relation(rel)) => Some(rel),
        _ => None,
    };
    let first = relation(&order.first)?;
    let next = relation(&order.next)?;
    let size = instance.states[0].sig(order.sig).len();
    let least = |set: Rel| set.first_tuples(1).first().map(|tuple| tuple[0]);
    let atoms = std::iter::successors(least(first), |&atom| least(next.image(&[atom]).ok()?));
    Some(Order { sig: order.sig, atoms: atoms.take(size).collect() })
}

/// What follows `atom` in the tuples that begin with it.
pub fn rows_of(relation: &Relation, atom: Atom) -> impl Iterator<Item = &[Atom]> {
    let from = relation.range(crate::instance::Tuple::from_slice(&[atom])..);
    from.take_while(move |tuple| tuple[0] == atom).map(|tuple| &tuple[1..])
}

/// The pair of static fields that links the most neighbours of the order, if any does.
pub fn links(model: &Model, state: &State, order: &Order) -> Option<Links> {
    let position: BTreeMap<Atom, usize> = order.atoms.iter().copied().zip(0..).collect();
    let target = |field, atom| position.get(&rows_of(state.field(field), atom).exactly_one().ok()?[0]).copied();
    let points_at_order = |&id: &FieldId| {
        let (field, home) = (&model[id], family(model, order.sig));
        let fits = !field.is_var && field.ty.arity() == 2 && family(model, field.owner) != home;
        fits && field.ty.products().iter().all(|product| family(model, product[1]) == home)
    };
    let fields = shown_fields(model).filter(points_at_order).collect_vec();
    let pairs = fields.iter().copied().cartesian_product(fields.iter().copied());
    let candidates =
        pairs.filter(|&(from, to)| from != to && model[from].owner == model[to].owner).map(|(from, to)| {
            let mut leaving: BTreeMap<usize, Vec<Atom>> = BTreeMap::new();
            for atom in state.sig(model[from].owner).iter().map(|tuple| tuple[0]) {
                if let Some(start) = target(from, atom).filter(|start| target(to, atom) == Some(start + 1)) {
                    leaving.entry(start).or_default().push(atom);
                }
            }
            Links { family: family(model, model[from].owner), from, to, leaving }
        });
    candidates.filter(|links| !links.leaving.is_empty()).min_by_key(|links| std::cmp::Reverse(links.leaving.len()))
}
