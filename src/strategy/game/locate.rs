//! Takes the values of a position's fields, by name; gives its key.
//!
//! A key follows the order in which the fields are declared, so it means another position once the model is edited.
//! Names and values do not.

use serde_json::Value;

use super::Game;
use super::positions::MAX_GIVEN_VALUE;
use super::relation::Element;
use super::show::{Fields, Shown, tuples_in, value_text};
use crate::budget::Stop;
use crate::source::{Code, Diagnostic};
use crate::strategy::Halt;
use crate::strategy::logic::{Interval, Prop};

/// Among how many positions with the given fields the smallest is picked.
const MAX_CANDIDATES: usize = 200;

impl Game<'_> {
    /// Each field of `Position` must be given. What the facts leave open may be, and is otherwise as small as it can be.
    pub fn locate(&mut self, fields: &Fields) -> Result<Vec<i64>, Halt> {
        let mut demands = vec![self.valid];
        for (index, shown) in self.shown.clone().iter().enumerate() {
            match fields.get(&shown.name) {
                Some(value) => demands.push(self.has_value(shown, &tuples_in(value))),
                None if index < self.field_places.len() => {
                    let message = format!("this position gives no value for the field `{}`", shown.name);
                    return Err(Diagnostic::error(Code::NoPosition, message).into());
                }
                None => {}
            }
        }
        let wanted = self.terms.all(demands);
        let listing = self.terms.list_near(wanted, &[], (&self.p, &self.integers(&self.p)), MAX_CANDIDATES);
        self.budget.check()?;
        if let Some(key) = self.sorted(listing.rows()).into_iter().next() {
            return Ok(key);
        }
        let equations: Vec<String> = fields.iter().map(|(name, it)| format!("{name} = {}", value_text(it))).collect();
        let described = equations.join(", ");
        if listing.gap.is_some() {
            return Err(Stop::Limit(format!("it could not be worked out whether `{described}` is a position")).into());
        }
        Err(Diagnostic::error(Code::NoPosition, format!("`{described}` is not a valid position of this game")).into())
    }

    /// That a part of the position holds these tuples, and no others.
    fn has_value(&mut self, shown: &Shown, wanted: &[&[Value]]) -> Prop {
        if wanted.len() > shown.value.rows.len() {
            return Prop::FALSE;
        }
        let mut demands = Vec::new();
        // For each wanted tuple, the ways in which the part may hold it.
        let mut holders = vec![Vec::new(); wanted.len()];
        for row in shown.value.rows.iter() {
            let mut excuses = vec![!row.guard];
            for (tuple, ways) in wanted.iter().zip(&mut holders) {
                let is_same = self.is_tuple(&row.tuple, tuple);
                excuses.push(is_same);
                ways.push(self.terms.all([row.guard, is_same]));
            }
            demands.push(self.terms.any(excuses));
        }
        for ways in holders {
            demands.push(self.terms.any(ways));
        }
        self.terms.all(demands)
    }

    fn is_tuple(&mut self, elements: &[Element], values: &[Value]) -> Prop {
        if elements.len() != values.len() {
            return Prop::FALSE;
        }
        let mut equations = Vec::new();
        for (&element, value) in elements.iter().zip(values) {
            let number = value.as_i64().filter(|number| number.unsigned_abs() < MAX_GIVEN_VALUE);
            match (element, number) {
                (Element::Atom(atom), _) if *value == atom.name(self.model) => {}
                (Element::Number(num), Some(number)) => equations.push(self.terms.within(num, Interval::point(number))),
                _ => return Prop::FALSE,
            }
        }
        self.terms.all(equations)
    }
}
