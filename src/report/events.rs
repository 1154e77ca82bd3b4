//! The events of a trace, as text and as JSON.

use itertools::Itertools;
use serde::Serialize;

use super::Names;
use super::json::{self, Place, Tuples};
use crate::instance::{self, Atom, Instance, Relation};
use crate::model::Model;

/// Of the events that each explain a step, this many are named in text.
const MAX_EVENTS: usize = 3;

/// As in ``state 2 → 3: `enter[Thread$1]` ``.
pub fn transition_text(names: Names, transition: &instance::Transition) -> String {
    let head = format!("state {} → {}", transition.from, transition.to);
    // The atoms of an order are named only where their numbers are not those of the states.
    let is_numbered = |(atom, number): (Atom, usize)| names.atom(atom).ends_with(&format!("${number}"));
    let atoms =
        transition.atoms.filter(|atoms| !atoms.iter().copied().zip([transition.from, transition.to]).all(is_numbered));
    match atoms {
        Some([from, to]) => {
            format!("{head} ({} → {}): {}", names.atom(from), names.atom(to), events_text(names, transition))
        }
        None => format!("{head}: {}", events_text(names, transition)),
    }
}

/// What happens in a step.
pub fn events_text(names: Names, transition: &instance::Transition) -> String {
    let quoted = |event| format!("`{}`", names.event(event));
    let listed = transition.events.iter().take(MAX_EVENTS).map(quoted).join(" or ");
    match transition.events.len() {
        0 if transition.is_decided => "no event explains this step".to_owned(),
        0 => "temper could not tell which event this is".to_owned(),
        count if count > MAX_EVENTS => format!("{listed} or {} more", count - MAX_EVENTS),
        _ => listed,
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Transition {
    from: usize,
    to: usize,
    events: Vec<Event>,
    /// If not, there may be further events.
    decided: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Occurrence"))]
pub struct Event {
    name: String,
    arguments: Vec<Option<Tuples>>,
    /// As the text report shows it.
    text: String,
    definition: Place,
}

pub fn event(model: &Model, instance: &Instance, event: &instance::Occurrence) -> Event {
    let argument = |value: &Option<Relation>| value.as_ref().map(|tuples| json::tuples(instance, tuples));
    Event {
        name: event.name.clone(),
        arguments: event.arguments.iter().map(argument).collect(),
        text: Names { model, instance }.event(event),
        definition: json::place(&model.sources, event.span),
    }
}

pub fn transitions(model: &Model, instance: &Instance) -> Vec<Transition> {
    let transition = |step: &instance::Transition| Transition {
        from: step.from,
        to: step.to,
        events: step.events.iter().map(|it| event(model, instance, it)).collect(),
        decided: step.is_decided,
    };
    instance.transitions.iter().map(transition).collect()
}
