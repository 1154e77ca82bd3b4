//! Relations whose tuples hold terms.
//!
//! A relation is a union of rows. A row with variables stands for one tuple for each of their values, so
//! `Int` is one row, and so is `{k: Int | k > p.n}`.

use std::rc::Rc;

use itertools::Itertools;

use crate::model::{Model, SigId};
use crate::strategy::logic::{Num, Prop, Substitution, Terms, Var};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atom {
    pub sig: SigId,
    /// `None` for the atom of a `one` signature.
    pub index: Option<u32>,
}

impl Atom {
    pub fn name(self, model: &Model) -> String {
        let name = &model[self.sig].name;
        self.index.map_or_else(|| name.clone(), |index| format!("{name}${index}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    Atom(Atom),
    Number(Num),
    /// The first or the second argument of a predicate.
    Position(usize),
}

/// The tuple, for each value of `vars` that meets the guard.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    pub vars: Vec<Var>,
    pub tuple: Vec<Element>,
    pub guard: Prop,
}

impl Row {
    pub fn of(tuple: Vec<Element>, guard: Prop) -> Row {
        Row { vars: Vec::new(), tuple, guard }
    }

    pub fn substituted(&self, terms: &mut Terms, substitution: &mut Substitution) -> Row {
        let element = |&element: &Element| match element {
            Element::Number(num) => Element::Number(substitution.num(terms, num)),
            other => other,
        };
        let tuple = self.tuple.iter().map(element).collect();
        Row { vars: self.vars.clone(), tuple, guard: substitution.prop(terms, self.guard) }
    }

    /// A copy with variables of its own.
    pub fn fresh(&self, terms: &mut Terms) -> Row {
        let vars = self.vars.iter().map(|_| terms.fresh()).collect_vec();
        let mut renaming = Substitution::renaming(terms, &self.vars, &vars);
        Row { vars, ..self.substituted(terms, &mut renaming) }
    }

    /// The variables that the tuple mentions.
    pub fn tuple_vars<'a>(&'a self, terms: &'a Terms) -> impl Iterator<Item = Var> + 'a {
        self.tuple.iter().flat_map(|element| match element {
            Element::Number(num) => terms.free_in_num(*num).iter().copied(),
            _ => [].iter().copied(),
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Relation {
    pub rows: Rc<[Row]>,
    /// Whether it speaks of all positions, but lists only the two at hand. It can then only be joined to those.
    pub partial: bool,
}

impl Relation {
    pub fn single(tuple: &[Element]) -> Relation {
        Relation { rows: Rc::new([Row::of(tuple.to_vec(), Prop::TRUE)]), partial: false }
    }

    /// The variables that its rows mention, each once.
    pub fn vars(&self, terms: &Terms) -> Vec<Var> {
        let of_row = |row: &Row| row.tuple_vars(terms).chain(terms.free_in(row.guard).iter().copied()).collect_vec();
        self.rows.iter().flat_map(of_row).unique().collect()
    }

    /// The number, if that is certain to be all it holds.
    pub fn as_number(&self) -> Option<Num> {
        match &self.rows[..] {
            [Row { vars, tuple, guard: Prop::TRUE }] if vars.is_empty() => match tuple[..] {
                [Element::Number(num)] => Some(num),
                _ => None,
            },
            _ => None,
        }
    }
}
