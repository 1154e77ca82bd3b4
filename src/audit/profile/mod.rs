//! The profile of a model: what its facts force beyond its declarations, and what they allow that may surprise.
//!
//! Takes a model and scopes. Each topic asks whether some situation can arise: `sizes` of signatures, `numbers`,
//! `tuples`, `shapes` of relations, and `changes` over time. `inquiry` answers, and `view` hides how time is written.
//! A finding is stated only on an instance or a refutation. A question without either is listed as undecided.

mod changes;
mod inquiry;
mod numbers;
mod shapes;
mod sizes;
mod tuples;
mod view;

use serde::Serialize;

pub use self::sizes::Census;

use self::inquiry::Inquiry;
use self::view::Views;
use super::slips::{Ladder, System};
use crate::budget::Budget;
use crate::instance::Instance;
use crate::model::machine::Time;
use crate::model::{Expr, Model, ScopeSpec};
use crate::problem::{Halt, Scopes};
use crate::solve::Settings;
use crate::source::Span;

pub struct Profile {
    pub spec: ScopeSpec,
    pub scopes: Scopes,
    pub no_overflow: bool,
    /// Whether the facts have an instance; `None` if that is not known. Without one, nothing more is asked.
    pub has_instance: Option<bool>,
    /// The premise that states the step, which is then taken as a fact.
    pub assumed: Option<Span>,
    pub sizes: Vec<Census>,
    /// What holds in every instance, though the declarations and scopes alone would allow otherwise.
    pub forced: Vec<Finding>,
    /// What holds in some instance.
    pub allowed: Vec<Finding>,
    pub undecided: Vec<Undecided>,
}

impl Profile {
    pub fn is_complete(&self) -> bool {
        self.has_instance.is_some() && self.undecided.is_empty()
    }
}

/// A signature, a field or an event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declared {
    pub name: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Size,
    Range,
    Multiplicity,
    Tuples,
    Shape,
    Overlap,
    Change,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub subject: Declared,
    pub topic: Topic,
    /// What is so of the subject, as in "is always empty".
    pub text: String,
    /// Shows what is allowed. What is forced has none.
    pub example: Option<Instance>,
}

#[derive(Clone, Debug)]
pub struct Undecided {
    pub subject: Declared,
    pub topic: Topic,
    pub reason: String,
}

/// Without scopes, it takes the largest of the model's commands. Fails for scopes that do not fit the model.
pub fn profile(model: &Model, spec: Option<ScopeSpec>, settings: &Settings, budget: &Budget) -> Result<Profile, Halt> {
    let spec = spec.or_else(|| Some(Ladder::of(model)?.largest().clone())).unwrap_or_default();
    let system = System::of(model);
    let machine = system.as_ref().map(|system| &system.machine);
    let is_premise = |step: Span| !model.shared_roots().iter().any(|fact| reaches(model, fact, step));
    let assumed = machine.map(|machine| machine.step().span).filter(|&step| is_premise(step));
    let time = match machine {
        Some(machine) => Some(machine.time.clone()),
        None => model.commands.iter().find_map(|command| Time::of(model, command)),
    };

    let traces = system.as_ref().filter(|_| assumed.is_some()).map_or(model, |system| &system.traces);
    let (facts, variables) = view::with_variables(traces);
    let declarations = facts.without_facts();
    let mut inquiry = Inquiry::new(model, &facts, &declarations, spec, settings, budget)?;
    let has_instance = inquiry.has_instance()?;
    let mut sizes = Vec::new();
    if has_instance == Some(true) {
        let views = Views::new(&facts, time.as_ref(), variables);
        sizes = sizes::ask(&mut inquiry, &views);
        ask_of_relations(&mut inquiry, &views, &sizes);
        if let Some(machine) = machine {
            changes::ask_of_events(&mut inquiry, machine);
        }
    }
    Ok(inquiry.into_profile(has_instance, assumed, sizes))
}

fn ask_of_relations(inquiry: &mut Inquiry, views: &Views, sizes: &[Census]) {
    let empty: Vec<_> = sizes.iter().filter(|census| census.most == Some(0)).map(|census| census.sig).collect();
    let mut inhabited = Vec::new();
    for view in &views.all {
        // All that could be said of a relation that has no tuples would be said of nothing.
        if view.sigs.iter().any(|sig| empty.contains(sig)) || shapes::is_empty(inquiry, view) {
            continue;
        }
        let ranges = numbers::ask(inquiry, views, view);
        shapes::ask(inquiry, views, view);
        tuples::ask(inquiry, views, view, &ranges, &empty);
        changes::ask(inquiry, views, view);
        inhabited.push(view);
    }
    shapes::ask_of_pairs(inquiry, views, &inhabited);
}

/// Whether a formula, or one that it calls, is written at the span.
fn reaches(model: &Model, formula: &Expr, span: Span) -> bool {
    model.nodes([formula]).iter().any(|node| node.span == span)
}
