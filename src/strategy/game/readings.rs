//! What can be read off a position, each as a term and as Alloy text about `p`. A rule is put together from these.

use itertools::Itertools;

use super::Game;
use super::lower::Value;
use super::relation::{Element, Relation, Row};
use super::roles;
use super::show::Shown;
use crate::strategy::logic::{Num, Prop};

/// To how many lists of fields each function is applied.
const MAX_APPLICATIONS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadingKind {
    /// An integer in a field.
    Integer,
    /// Whether a field holds some tuple. The text is a formula, and the term is 1 where that holds and else 0.
    Flag,
    /// An integer that follows from the others: the size of a set, or the value of one of the model's functions.
    Derived,
}

#[derive(Clone)]
pub struct Reading {
    pub kind: ReadingKind,
    pub text: String,
    pub num: Num,
    /// The same about `q`, exactly if it is an integer in a field.
    pub of_next: Option<String>,
}

impl Game<'_> {
    /// Atoms without a name cannot be written, so the tuples that hold them are only counted.
    pub fn readings(&mut self) -> Vec<Reading> {
        let model = self.model;
        let mut readings = Vec::new();
        for shown in self.shown.clone() {
            let is_own = model[self.world.position].fields.iter().any(|&field| model[field].name == shown.name);
            let of = |position: &str| if is_own { format!("{position}.{}", shown.name) } else { shown.name.clone() };
            self.read_part(&shown, &of("p"), &of("q"), &mut readings);
        }
        let integers = readings.iter().filter(|reading| reading.kind == ReadingKind::Integer).cloned().collect_vec();
        for (name, num) in self.own_terms() {
            readings.push(Reading { kind: ReadingKind::Derived, text: format!("{name}[p]"), num, of_next: None });
        }
        readings.extend(self.applications(&integers));
        readings
    }

    fn read_part(&mut self, shown: &Shown, relation: &str, next_relation: &str, readings: &mut Vec<Reading>) {
        let one = self.terms.constant(1);
        let mut flag = |game: &mut Self, text: String, guard: Prop| {
            if guard != Prop::TRUE {
                readings.push(Reading {
                    kind: ReadingKind::Flag,
                    text,
                    num: game.terms.only_if(guard, one),
                    of_next: None,
                });
            }
        };
        let mut numbers = Vec::new();
        for Row { tuple, guard, .. } in shown.value.rows.iter() {
            let Some((&last, index)) = tuple.split_last() else { continue };
            if let Some(names) = self.written(tuple) {
                let tuple = names.join("->");
                let text =
                    if shown.is_single { format!("{relation} = {tuple}") } else { format!("{tuple} in {relation}") };
                flag(self, text, *guard);
            } else if let (Element::Number(num), Some(names)) = (last, self.written(index)) {
                let indices = names.iter().map(|name| format!("[{name}]")).join("");
                flag(self, format!("some {relation}{indices}"), *guard);
                // The sum of no integer is zero.
                let [text, of_next] = [relation, next_relation].map(|relation| match *guard {
                    Prop::TRUE => format!("{relation}{indices}"),
                    _ => format!("sum[{relation}{indices}]"),
                });
                let num = self.terms.only_if(*guard, num);
                numbers.push(Reading { kind: ReadingKind::Integer, text, num, of_next: Some(of_next) });
            }
        }
        if numbers.is_empty() && !shown.is_single {
            let num = self.lowerer().count(&shown.value);
            numbers.push(Reading { kind: ReadingKind::Derived, text: format!("(#{relation})"), num, of_next: None });
        }
        readings.extend(numbers);
    }

    /// The elements as Alloy, if each is a constant that has a name.
    fn written(&self, elements: &[Element]) -> Option<Vec<String>> {
        let written = |element: &Element| match *element {
            Element::Atom(atom) if atom.index.is_none() => Some(atom.name(self.model)),
            Element::Number(num) => self.terms.as_constant(num).map(|value| format!("({value})")),
            _ => None,
        };
        elements.iter().map(written).collect()
    }

    /// The model's functions from a few integers to an integer, applied to these.
    fn applications(&mut self, integers: &[Reading]) -> Vec<Reading> {
        let model = self.model;
        let mut found = Vec::new();
        for id in roles::on_integers(model) {
            let func = &model[id];
            for arguments in integers.iter().permutations(func.param_vars().count()).take(MAX_APPLICATIONS) {
                let value = |argument: &&Reading| Value::Relation(Relation::single(&[Element::Number(argument.num)]));
                let mut lowerer = self.lowerer();
                let result = lowerer.call(id, arguments.iter().map(value).collect(), func.span);
                if let Ok(num) = result.and_then(|result| lowerer.as_integer(result, func.span)) {
                    let text = format!("{}[{}]", func.name, arguments.iter().map(|argument| &argument.text).join(", "));
                    found.push(Reading { kind: ReadingKind::Derived, text, num, of_next: None });
                }
            }
        }
        found
    }
}
