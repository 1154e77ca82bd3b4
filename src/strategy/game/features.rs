//! Integer terms of a position, from which a proof builds its measures and its witnesses.
//!
//! A proof checks whatever it builds from them, so a term that is missing or odd costs a proof and no more.

use itertools::Itertools;

use super::lower::Value;
use super::relation::{Element, Relation};
use super::roles::{self, Role};
use super::{Game, arguments};
use crate::strategy::Halt;
use crate::strategy::logic::{Num, Substitution};

/// To how many lists of fields a function is applied in search of a witness.
const MAX_APPLICATIONS: usize = 24;

impl Game<'_> {
    /// The value at `p` of the function of this name.
    pub fn measure(&mut self, name: &str) -> Result<Num, Halt> {
        let id = roles::find(self.model, self.world.position, name, Role::Measure)?;
        let span = self.model[id].span;
        let measure = self.lowerer().partial(|lowerer| {
            let value = lowerer.call(id, arguments(1), span)?;
            lowerer.as_integer(value, span)
        })?;
        self.require_values(&measure.undefined, Role::Measure)?;
        Ok(Substitution::renaming(&mut self.terms, &self.q, &self.p).num(&mut self.terms, measure.value))
    }

    /// The value at `p` of each of the model's integer functions that a game can use, with its name.
    pub fn own_terms(&mut self) -> Vec<(String, Num)> {
        let model = self.model;
        let names = roles::fitting(model, self.world.position, Role::Measure).map(|id| &model[id].name);
        names.filter_map(|name| Some((name.clone(), self.measure(name).ok()?))).collect()
    }

    /// The model's functions from a few integers to an integer, applied to the integers of `p`.
    pub fn applied_terms(&mut self) -> Vec<Num> {
        let model = self.model;
        let as_argument = |var| Value::Relation(Relation::single(&[Element::Number(self.terms.var(var))]));
        let fields = self.numbers.iter().map(|&place| self.p[place]).map(as_argument).collect_vec();
        let mut found = Vec::new();
        for id in roles::on_integers(model) {
            let func = &model[id];
            for arguments in fields.iter().cloned().permutations(func.param_vars().count()).take(MAX_APPLICATIONS) {
                let mut lowerer = self.lowerer();
                let value = lowerer.call(id, arguments, func.span);
                if let Ok(num) = value.and_then(|value| lowerer.as_integer(value, func.span)) {
                    found.push(num);
                }
            }
        }
        found
    }

    /// Terms of `p` that its fields offer, with their names: each integer, choice of an atom and size of a set.
    pub fn field_terms(&mut self) -> Vec<(String, Num)> {
        let mut found = Vec::new();
        for shown in self.shown.clone() {
            let mut others = Vec::new();
            for row in shown.value.rows.iter() {
                match row.tuple.split_last() {
                    Some((&Element::Number(num), index)) if self.terms.as_constant(num).is_none() => {
                        let index = index.iter().map(|element| self.index_text(element)).join("");
                        found.push((format!("{}{index}", shown.name), num));
                    }
                    _ => others.push(row.clone()),
                }
            }
            let mut lowerer = self.lowerer();
            let others = lowerer.relation(others);
            let Some(first) = others.rows.first() else { continue };
            if !shown.is_single {
                found.push((format!("#{}", shown.name), lowerer.count(&others)));
            } else if let Some(&choice) = lowerer.terms.free_in(first.guard).first() {
                found.push((shown.name, lowerer.terms.var(choice)));
            }
        }
        found
    }

    /// A name for each of the position's integers, as `size[Left]`.
    pub fn integer_names(&mut self) -> Vec<String> {
        let fields = self.field_terms();
        let mut names = Vec::new();
        for var in self.integers(&self.p) {
            let num = self.terms.var(var);
            let name = fields.iter().find(|(_, term)| *term == num).map(|(name, _)| name.clone());
            names.push(name.unwrap_or_else(|| format!("integer {}", names.len() + 1)));
        }
        names
    }

    fn index_text(&self, element: &Element) -> String {
        match *element {
            Element::Atom(atom) => format!("[{}]", atom.name(self.model)),
            Element::Number(num) => format!("[{}]", self.terms.as_constant(num).unwrap_or_default()),
            Element::Position(_) => String::new(),
        }
    }
}
