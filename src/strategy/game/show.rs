//! Positions as people and programs read them.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Map, Value};

use super::Game;
use super::relation::{Element, Relation};
use crate::strategy::logic::fixed;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Position {
    /// A number or a name for a single value, and a list for a set or a relation.
    #[serde(rename = "position")]
    pub fields: Map<String, Value>,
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

fn text(value: &Value, depth: usize) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(name) => name.clone(),
        Value::Array(tuple) if depth > 0 => tuple.iter().map(|element| text(element, 2)).join("->"),
        Value::Array(tuples) => format!("{{{}}}", tuples.iter().map(|tuple| text(tuple, 1)).join(", ")),
        number => number.to_string(),
    }
}

impl Game<'_> {
    pub fn show(&self, key: &[i64]) -> Position {
        let given = fixed(&self.p, key);
        let element = |element: &Element| match *element {
            Element::Atom(atom) => Value::from(self.model[atom].name.as_str()),
            Element::Number(num) => self.terms.range(num, &given).value().into(),
            Element::Position(_) => Value::Null,
        };
        let field = |Shown { name, value, is_single }: &Shown| {
            let rows = value.rows.iter().filter(|row| self.terms.holds(row.guard, &given) == Some(true));
            let mut tuples = rows.map(|row| match &row.tuple[..] {
                [only] => element(only),
                tuple => tuple.iter().map(element).collect(),
            });
            (name.clone(), if *is_single { tuples.next().into() } else { tuples.collect() })
        };
        let fields: Map<String, Value> = self.shown.iter().map(field).collect();
        let text = fields.iter().map(|(name, value)| format!("{name} = {}", text(value, 0))).join(", ");
        Position { text: if text.is_empty() { "the only position".into() } else { text }, fields, key: key.to_vec() }
    }
}
