//! Tells the first steps of a trace in a few lines: each event, and what it changes.

use itertools::Itertools;

use super::probe::Probe;
use crate::audit::Exhibit;
use crate::eval::{Names, Value};
use crate::instance::{Atom, Instance, Tuple};
use crate::model::machine::{Event, Part, Time};
use crate::model::{Expr, Model, Multiplicity, ScopeSpec, SigId, StepsScope};
use crate::source::Diagnostic;

/// The most tuples of one value that are read.
const MAX_TUPLES: usize = 40;

pub struct Story<'a> {
    pub probe: &'a Probe<'a>,
    pub time: &'a Time<'a>,
    /// The model that the instance was found in.
    pub model: &'a Model,
    pub instance: &'a Instance,
}

/// Where a story stops.
pub struct Ending<'a> {
    pub state: usize,
    /// The event that leads there, if it is known.
    pub event: Option<&'a Event>,
}

impl Story<'_> {
    fn state_count(&self) -> usize {
        match &self.time.order {
            Some(order) => self.instance.states[0].sig(order.sig).len(),
            None => self.instance.states.len(),
        }
    }

    pub fn holds_at(&self, step: usize, formula: &Expr) -> bool {
        self.probe.holds(self.model, self.instance, &self.time.at_step(step, formula.clone()))
    }

    /// The number of the first state at which a step formula holds.
    pub fn first(&self, formula: &Expr) -> Option<usize> {
        (0..self.state_count()).find(|&step| self.holds_at(step, formula))
    }

    /// A line for each state up to this one, each on a line of its own. `last` is the event that leads to it, if known.
    pub fn up_to(&self, end: usize, last: Option<&Event>) -> String {
        let transitions = self.probe.transitions(self.instance);
        let mut text = format!("\n  state 0: {}", self.values(0, &self.time.parts));
        for state in 1..=end {
            let has_changed = |&part: &Part| self.value(part, state) != self.value(part, state - 1);
            let changed = self.time.parts.iter().copied().filter(has_changed).collect_vec();
            let changes = if changed.is_empty() { "no change".to_owned() } else { self.values(state, &changed) };
            let events = transitions.get(state - 1).map_or(&[][..], |transition| &transition.events);
            let expected = events.iter().find(|it| state == end && last.is_some_and(|last| last.definition == it.span));
            let cause = expected.or(events.first()).map(|event| format!(", after `{}`", self.names().event(event)));
            let cause = cause.unwrap_or_default();
            text.push_str(&format!("\n  state {state}{cause}: {changes}"));
        }
        text
    }

    /// Leaves the trace up to its ending with the probe, for the warning whose `hint` tells it. It was found at `spec`.
    pub fn exhibit(&self, warning: &Diagnostic, hint: String, caption: String, spec: &ScopeSpec, ending: Ending) {
        let Some(exhibits) = self.probe.exhibits else { return };
        let span = self.model[SigId::UNIV].span;
        let steps = StepsScope { min: 1, max: Some(self.instance.states.len() as u32), span };
        let spec = ScopeSpec { steps: Some(steps), ..spec.clone() };
        let query = self.probe.renewed().query(self.model, &Expr::all_of([], span), &spec);
        if query.and_then(|query| query.recheck(self.instance)).is_err() {
            return;
        }
        let mut instance = self.instance.clone();
        instance.transitions = self.probe.transitions(self.instance);
        let last_step = ending.state.checked_sub(1).and_then(|step| instance.transitions.get_mut(step));
        if let (Some(step), Some(event)) = (last_step, ending.event) {
            step.events.sort_by_key(|other| other.span != event.definition);
        }
        let mut exhibit = Exhibit::new(warning, self.time, instance, ending.state, caption);
        exhibit.hint = Some(hint);
        exhibits.borrow_mut().push(exhibit);
    }

    fn values(&self, state: usize, parts: &[Part]) -> String {
        let equation =
            |&part: &Part| format!("{} = {}", self.time.name(part), self.names().value(self.value(part, state)));
        parts.iter().map(equation).join(", ")
    }

    fn names(&self) -> Names<'_> {
        Names { model: self.model, instance: self.instance }
    }

    /// The tuples of a part in one state, without that state, and without an owner that has one atom.
    fn value(&self, part: Part, state: usize) -> Vec<Tuple> {
        let mut tuples = match (part, self.time.state(0).zip(self.time.state_column(part))) {
            (Part::Field(field), Some((now, column))) => {
                let atom: Option<Atom> = self.tuples(state, now).first().map(|tuple| tuple[0]);
                let rows = self.instance.states[0].field(field).iter().filter(|tuple| Some(tuple[column]) == atom);
                rows.map(|tuple| [&tuple[..column], &tuple[column + 1..]].concat().into()).collect()
            }
            _ => self.tuples(state, self.time.relation(part)),
        };
        if let Part::Field(field) = part
            && self.model[self.model[field].owner].multiplicity == Multiplicity::One
        {
            for tuple in tuples.iter_mut().filter(|tuple| tuple.len() > 1) {
                tuple.remove(0);
            }
        }
        tuples
    }

    fn tuples(&self, step: usize, expr: Expr) -> Vec<Tuple> {
        match self.probe.value(self.model, self.instance, &self.time.at_step(step, expr)) {
            Some(Value::Relation(value)) => value.first_tuples(MAX_TUPLES),
            _ => Vec::new(),
        }
    }
}
