//! Positions as people and programs read them.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Map, Value};

use super::Game;
use super::relation::{Element, Relation};
use crate::model::{FieldBody, FieldId, SigKind};
use crate::strategy::logic::{Ranges, fixed};

/// The value of each field of a position, by its name.
pub type Fields = Map<String, Value>;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "GamePosition"))]
pub struct Position {
    /// A number or a name for a single value, and a list for a set or a relation.
    #[serde(rename = "position")]
    #[cfg_attr(test, ts(type = "Record<string, unknown>"))]
    pub fields: Fields,
    /// As in `rows = 3, cols = 5`.
    pub text: String,
    /// Tells it from the other positions of the same game.
    pub key: Vec<i64>,
}

/// A part of the first position.
#[derive(Clone)]
pub struct Shown {
    pub name: String,
    pub value: Relation,
    /// Whether it holds at most one atom or number.
    pub is_single: bool,
}

/// The value of a field, as Alloy would write it.
pub fn value_text(value: &Value) -> String {
    let tuple_text = |tuple: &Value| match tuple {
        Value::Array(elements) => elements.iter().map(value_text).join("->"),
        element => value_text(element),
    };
    match value {
        Value::Null => "none".into(),
        Value::String(name) => name.clone(),
        Value::Array(tuples) => format!("{{{}}}", tuples.iter().map(tuple_text).join(", ")),
        number => number.to_string(),
    }
}

/// The tuples in the value of a field.
pub fn tuples_in(value: &Value) -> Vec<&[Value]> {
    fn elements(tuple: &Value) -> &[Value] {
        tuple.as_array().map_or(std::slice::from_ref(tuple), Vec::as_slice)
    }
    match value {
        Value::Null => Vec::new(),
        Value::Array(tuples) => tuples.iter().map(elements).collect(),
        single => vec![elements(single)],
    }
}

impl Game<'_> {
    /// Shows a field of one owner. That of a fixed atom is shown only if the facts leave it open.
    pub(super) fn display(&mut self, id: FieldId, value: &Relation, owner: Element) {
        let field = &self.model[id];
        let FieldBody::Declared(bound) = &field.body else { return };
        let name = match owner {
            Element::Atom(atom) => format!("{}.{}", atom.name(self.model), field.name),
            _ => field.name.clone(),
        };
        let is_single = bound.shape.arity() == 1 && bound.multiplicity.is_at_most_one();
        let value = self.lowerer().image(&[owner], value);
        if owner == Element::Position(0) || self.varies(&value) {
            self.shown.push(Shown { name, value, is_single });
        }
    }

    /// Shows, after a position's own fields, what the facts leave open.
    pub(super) fn display_open(&mut self) {
        let model = self.model;
        for id in model.sig_ids() {
            let is_chosen = matches!(model[id].kind, SigKind::Subset(_)) || self.world.scope.size(id).is_some();
            if is_chosen && let Ok(value) = self.lowerer().signature(id, model[id].span) {
                self.display_whole(&model[id].name, value);
            }
        }
        for id in model.field_ids() {
            let field = &model[id];
            let Some(Ok(known)) = self.world.fields.get(&id) else { continue };
            if field.owner == self.world.position || matches!(field.body, FieldBody::Defined(_)) {
                continue;
            }
            let value = known.value.clone();
            if value.rows.iter().any(|row| matches!(row.tuple[0], Element::Atom(atom) if atom.index.is_some())) {
                self.display_whole(&field.name, value);
                continue;
            }
            for owner in value.rows.iter().map(|row| row.tuple[0]).unique() {
                self.display(id, &value, owner);
            }
        }
    }

    fn display_whole(&mut self, name: &str, value: Relation) {
        if self.varies(&value) {
            self.shown.push(Shown { name: name.to_owned(), value, is_single: false });
        }
    }

    fn varies(&self, relation: &Relation) -> bool {
        relation.vars(&self.terms).iter().any(|var| self.p.contains(var))
    }

    pub(super) fn element_value(&self, element: Element, given: &Ranges) -> Value {
        match element {
            Element::Atom(atom) => atom.name(self.model).into(),
            Element::Number(num) => self.terms.range(num, given).value().into(),
            Element::Position(_) => Value::Null,
        }
    }

    /// The tuples that a part holds at one position.
    fn tuples<'s>(&self, shown: &'s Shown, given: &Ranges) -> Vec<&'s [Element]> {
        let present = shown.value.rows.iter().filter(|row| self.terms.holds(row.guard, given) == Some(true));
        present.map(|row| &row.tuple[..]).collect()
    }

    pub(super) fn shown_value(&self, shown: &Shown, given: &Ranges) -> Value {
        let mut tuples = self.tuples(shown, given).into_iter().map(|tuple| match tuple {
            &[only] => self.element_value(only, given),
            tuple => tuple.iter().map(|&element| self.element_value(element, given)).collect(),
        });
        if shown.is_single { tuples.next().into() } else { tuples.collect() }
    }

    pub fn show(&self, key: &[i64]) -> Position {
        let given = fixed(&self.p, key);
        let fields: Fields =
            self.shown.iter().map(|shown| (shown.name.clone(), self.shown_value(shown, &given))).collect();
        let text = match fields.is_empty() {
            true => "the only position".to_owned(),
            false => fields.iter().map(|(name, value)| format!("{name} = {}", value_text(value))).join(", "),
        };
        Position { fields, text, key: key.to_vec() }
    }
}
