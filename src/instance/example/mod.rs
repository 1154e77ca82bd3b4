//! Writes an instance or a trace as a command in plain Alloy that has this instance and no other.
//!
//! The command gives each atom a name with `some disj`, and says what each signature and field holds. For a trace it
//! says so of each state, and then that the states repeat. It can be appended to the main module, and the Alloy
//! Analyzer reads it too. What is private to another module is left open; see [`Spelling::hidden_text`].

mod atoms;
mod spelling;

use itertools::Itertools;

use self::atoms::Atoms;
pub use self::spelling::Spelling;
use super::{Instance, Relation, State, Tuple};
use crate::model::{Model, ScopeSpec, SigId, SigKind};

/// Lists are broken at about this many characters.
const LINE_WIDTH: usize = 90;

/// A `run` with an `expect`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    /// The lines between its braces.
    pub formula: String,
    /// From `for` on. It is empty for the default scopes.
    pub scopes: String,
    pub expects_instance: bool,
}

impl Test {
    pub fn text(&self, name: &str) -> String {
        let end = ["}", &self.scopes, "expect", if self.expects_instance { "1" } else { "0" }];
        format!("run {name} {{\n{}{}\n", indented(&self.formula), end.iter().filter(|it| !it.is_empty()).join(" "))
    }
}

/// An instance, with a name for each of its atoms.
pub struct Example<'a> {
    model: &'a Model,
    spelling: &'a Spelling,
    instance: &'a Instance,
    atoms: Atoms,
}

/// A signature, a field or an order that the example speaks of.
struct Stated<'a> {
    name: &'a str,
    is_var: bool,
    /// One for each state.
    values: Vec<Vec<&'a [super::Atom]>>,
}

impl<'a> Example<'a> {
    /// The instance must obey the declarations of the model, though not its facts.
    pub fn new(model: &'a Model, spelling: &'a Spelling, instance: &'a Instance) -> Example<'a> {
        Example { model, spelling, instance, atoms: Atoms::new(model, spelling, instance) }
    }

    /// The test that the model has this instance at these scopes, and that the claim holds in its first state.
    pub fn test(&self, claim: Option<&str>, spec: &ScopeSpec) -> Test {
        let mut body = self.description();
        body.extend(claim.map(|claim| format!("{claim}\n")));
        let declarations = self.atoms.declarations();
        let formula = if declarations.is_empty() {
            body
        } else {
            format!("some {} {{\n{}}}\n", wrapped(&declarations, ",", "     "), indented(&body))
        };
        Test { formula, scopes: self.scopes(spec), expects_instance: true }
    }

    /// An expression with this value; `None` if it holds an atom that has no name.
    pub fn value<'t>(&self, arity: usize, tuples: impl IntoIterator<Item = &'t Tuple>) -> Option<String> {
        let tuples: Vec<String> = tuples.into_iter().map(|tuple| self.atoms.tuple(tuple)).collect::<Option<_>>()?;
        Some(if tuples.is_empty() { vec!["none"; arity].join("->") } else { tuples.join(" + ") })
    }

    fn scopes(&self, spec: &ScopeSpec) -> String {
        // The steps may have been there for a formula of the command, and a static command must have none.
        let spec = ScopeSpec { steps: spec.steps.filter(|_| self.model.is_mutable()), ..spec.clone() };
        // `for 3` would also shorten the sequences.
        if spec.is_empty() { String::new() } else { spec.written_text(self.model) }
    }

    fn description(&self) -> String {
        let (changing, fixed): (Vec<Stated>, Vec<Stated>) = self.stated().into_iter().partition(|it| it.is_var);
        let mut text = self.equations(&fixed, 0);
        if changing.is_empty() {
            return text;
        }
        text += &format!("// State 0\n{}", self.equations(&changing, 0));
        let length = self.instance.states.len();
        for time in 1..length {
            let equations = indented(&self.equations(&changing, time));
            text += &format!("// State {time}\n{}{{\n{equations}}}\n", "after ".repeat(time));
        }
        // If each state from the loop's start on is the same as the one a lap later, all of them are settled.
        let start = self.instance.loop_to.unwrap_or(length - 1);
        let primes = "'".repeat(length - start);
        let repeats: String = changing.iter().map(|Stated { name, .. }| format!("{name}{primes} = {name}\n")).collect();
        text += &format!("// After state {}, the trace goes back to state {start}\n", length - 1);
        text + &format!("{}always {{\n{}}}\n", "after ".repeat(start), indented(&repeats))
    }

    fn equations(&self, relations: &[Stated], time: usize) -> String {
        let equation = |Stated { name, values, .. }: &Stated| {
            let tuples = values[time].iter().filter_map(|tuple| self.atoms.tuple(tuple)).collect_vec();
            if tuples.is_empty() {
                format!("no {name}\n")
            } else {
                format!("{name} = {}\n", wrapped(&tuples, " +", "  "))
            }
        };
        relations.iter().map(equation).collect()
    }

    fn stated(&self) -> Vec<Stated<'a>> {
        let Example { model, spelling, instance, .. } = *self;
        // `skipped` is how many columns to leave out at the left.
        let values = |of: &dyn Fn(&'a State) -> &'a Relation, skipped: usize| {
            instance.states.iter().map(|state| of(state).iter().map(|tuple| &tuple[skipped..]).collect()).collect()
        };
        let mut stated = Vec::new();
        for id in model.sig_ids().filter(|&id| !self.goes_without_saying(id)) {
            if let Some(name) = spelling.sig(id) {
                stated.push(Stated { name, is_var: model[id].is_var, values: values(&|state| state.sig(id), 0) });
            }
        }
        for (field, name) in &spelling.orders {
            stated.push(Stated { name, is_var: false, values: values(&|state| state.field(*field), 1) });
        }
        for id in model.field_ids() {
            if let Some(name) = spelling.field(id) {
                stated.push(Stated { name, is_var: model[id].is_var, values: values(&|state| state.field(id), 0) });
            }
        }
        stated
    }

    /// Whether the declarations, and what is said of other signatures, settle what this one holds.
    fn goes_without_saying(&self, id: SigId) -> bool {
        let sig = &self.model[id];
        if id == SigId::STRING {
            // A string is an atom only where it is mentioned, so each one is.
            return self.instance.states[0].sig(id).is_empty();
        }
        let is_sum_of_children = sig.is_abstract
            && !sig.children.is_empty()
            && sig.children.iter().all(|&child| self.spelling.sig(child).is_some());
        id.is_builtin()
            || sig.is_meta
            || matches!(sig.kind, SigKind::Union(_))
            || is_sum_of_children
            || self.atoms.is_name_of_its_atom(id)
    }
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}

/// The items with a sign after all but the last. A line that would be too long goes on behind the margin.
fn wrapped(items: &[String], sign: &str, margin: &str) -> String {
    let mut text = String::new();
    let mut line_start = 0;
    for item in items {
        if !text.is_empty() {
            text += sign;
            if text.len() - line_start + item.len() > LINE_WIDTH {
                line_start = text.len();
                text += &format!("\n{margin}");
            } else {
                text += " ";
            }
        }
        text += item;
    }
    text
}
