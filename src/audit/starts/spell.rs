//! Writes starts and their values as text.

use itertools::Itertools;

use super::{Start, Tried};
use crate::instance::{Atom, Relation, Tuple};
use crate::model::Multiplicity;
use crate::model::machine::{Part, Time};
use crate::problem::Problem;

/// Parts are given by their index in a start.
pub struct Speller<'a> {
    time: &'a Time<'a>,
    problem: &'a Problem,
    /// The parts in which the starts differ; all, if there is just one start.
    pub varying: Vec<usize>,
    is_for_formulas: bool,
}

impl<'a> Speller<'a> {
    pub fn new(time: &'a Time<'a>, problem: &'a Problem, tried: &[Tried]) -> Speller<'a> {
        let varies = |&part: &usize| tried.len() == 1 || !tried.iter().map(|it| &it.start[part]).all_equal();
        Speller { time, problem, varying: (0..time.parts.len()).filter(varies).collect(), is_for_formulas: false }
    }

    pub fn start(&self, start: &Start) -> String {
        self.varying.iter().map(|&part| format!("{} = {}", self.name(part), self.value(part, &start[part]))).join(", ")
    }

    /// The same, but that it names a part as a formula about the first state would.
    pub fn for_formulas(&self) -> Speller<'a> {
        Speller { varying: self.varying.clone(), is_for_formulas: true, ..*self }
    }

    pub fn name(&self, part: usize) -> String {
        let model = self.time.model;
        let part = self.time.parts[part];
        let name = self.time.name(part);
        let (true, Part::Field(field)) = (self.is_for_formulas, part) else { return name.to_owned() };
        let owner = &model[model[field].owner];
        let owned =
            if owner.multiplicity == Multiplicity::One { format!("{}.{name}", owner.name) } else { name.to_owned() };
        match self.time.state_column(part) {
            None => owned,
            Some(0) => format!("first.{name}"),
            Some(_) => format!("{owned}.first"),
        }
    }

    /// A single atom stands bare.
    pub fn value(&self, part: usize, value: &Relation) -> String {
        match self.only_atom(part, value) {
            Some(atom) => self.atom(atom),
            None => {
                let text = |tuple| self.shown(part, tuple).iter().map(|&atom| self.atom(atom)).join("->");
                format!("{{{}}}", value.iter().map(text).join(", "))
            }
        }
    }

    pub fn only_atom(&self, part: usize, value: &Relation) -> Option<Atom> {
        let tuple = value.iter().exactly_one().ok()?;
        self.shown(part, tuple).iter().copied().exactly_one().ok()
    }

    /// Whether no renaming of atoms changes the value.
    pub fn is_constant(&self, value: &Relation) -> bool {
        let is_interchangeable = |object: &u32| self.problem.classes.iter().any(|class| class.contains(object));
        !value.iter().flatten().any(|atom| matches!(atom, Atom::Object(object) if is_interchangeable(object)))
    }

    /// A field of a `one sig` goes without its owner.
    fn shown<'t>(&self, part: usize, tuple: &'t Tuple) -> &'t [Atom] {
        let model = self.time.model;
        let Part::Field(field) = self.time.parts[part] else { return tuple };
        let starts_with_owner = tuple.len() > 1 && self.singleton(tuple[0]) == Some(&model[model[field].owner].name);
        &tuple[usize::from(starts_with_owner)..]
    }

    /// The name of the `one sig` that holds the atom.
    fn singleton(&self, atom: Atom) -> Option<&str> {
        let Atom::Object(index) = atom else { return None };
        let sig = &self.time.model[self.problem.objects[index as usize].home];
        (sig.multiplicity == Multiplicity::One && !sig.is_var).then_some(&sig.name)
    }

    fn atom(&self, atom: Atom) -> String {
        let index = match atom {
            Atom::Int(value) => return value.to_string(),
            Atom::Object(index) => index as usize,
        };
        let object = &self.problem.objects[index];
        if let Some(name) = self.singleton(atom) {
            return name.to_owned();
        }
        if let Some(text) = &object.string {
            return format!("{text:?}");
        }
        let number = self.problem.objects[..index].iter().filter(|other| other.home == object.home).count();
        format!("{}${number}", self.time.model[object.home].name)
    }
}
