//! Names the events of a trace.
//!
//! Takes a machine and an instance of its model. Gives each step of the instance the events that explain it, with
//! their arguments. It asks only the evaluator, and treats the four ways of writing time alike.

use super::reader::{Place, Reader, variables};
use crate::budget::{Budget, Stop};
use crate::eval::{Rel, Value};
use crate::instance::{Atom, Instance, Occurrence, Relation, Transition};
use crate::model::Expr;
use crate::model::machine::{Event, Machine, Order, Origin};

/// The most tuples that are read of an argument. A larger one is left out.
const MAX_TUPLES: usize = 100;

/// Fills in [`Instance::transitions`]. A step that the budget does not reach is marked as undecided.
pub fn name_events(machine: &Machine, instance: &mut Instance, no_overflow: bool, budget: &Budget) {
    let mut reader = Reader::new(machine.time.model, instance, no_overflow, budget);
    let steps = match &machine.time.order {
        Some(order) => steps_of_order(&mut reader, order).unwrap_or_default(),
        None => steps_of_lasso(instance),
    };
    let mut transitions = Vec::new();
    for (place, mut transition) in steps {
        if add_events(&mut reader, machine, &place, &mut transition).is_err() {
            transition.is_decided = false;
        }
        transitions.push(transition);
    }
    // A step that is one formula with no name would be quoted again and again, to no purpose.
    if machine.is_nameless() && !transitions.iter().any(Transition::is_unexplained) {
        transitions.clear();
    }
    instance.transitions = transitions;
}

/// Each step with the place at which a step formula speaks of it. The last one closes the loop.
fn steps_of_lasso(instance: &Instance) -> Vec<(Place, Transition)> {
    let Some(loop_to) = instance.loop_to else { return Vec::new() };
    let length = instance.states.len();
    let step = |from: usize| {
        let to = if from + 1 == length { loop_to } else { from + 1 };
        (Place::default().at(from), Transition { from, to, atoms: None, events: Vec::new(), is_decided: true })
    };
    (0..length).map(step).collect()
}

fn steps_of_order(reader: &mut Reader, order: &Order) -> Result<Vec<(Place, Transition)>, Stop> {
    let top = Place::default();
    let (Some(Value::Relation(first)), Some(Value::Relation(next))) =
        (reader.value(&order.first, &top)?, reader.value(&order.next, &top)?)
    else {
        return Ok(Vec::new());
    };
    let only_atom = |set: Rel| set.first_tuples(1).first().map(|tuple| tuple[0]);
    let count = reader.instance.states[0].sig(order.sig).len();
    let states = std::iter::successors(only_atom(first), |&state| only_atom(next.image(&[state]).ok()?));
    let states: Vec<Atom> = states.take(count).collect();
    let step = |(from, pair): (usize, &[Atom])| {
        let place = Place { env: top.env.bind(order.now, Rel::atom(pair[0])), ..top.clone() };
        let atoms = Some([pair[0], pair[1]]);
        (place, Transition { from, to: from + 1, atoms, events: Vec::new(), is_decided: true })
    };
    Ok(states.windows(2).enumerate().map(step).collect())
}

fn add_events(reader: &mut Reader, machine: &Machine, place: &Place, transition: &mut Transition) -> Result<(), Stop> {
    for event in &machine.events {
        match reader.value(&event.occurs(), place)? {
            Some(Value::Formula(true)) => {
                let occurrence = occurrence(reader, event, place)?;
                if !transition.events.contains(&occurrence) {
                    transition.events.push(occurrence);
                }
            }
            Some(_) => {}
            None => transition.is_decided = false,
        }
    }
    Ok(())
}

/// The event, which is known to occur, with the first arguments for which it does.
fn occurrence(reader: &mut Reader, event: &Event, place: &Place) -> Result<Occurrence, Stop> {
    let body = event.body();
    let vars = variables(&event.decls);
    let bound = reader.find_binding(&vars, place, &mut |reader, bound| reader.is(&body, true, bound))?;
    let mut arguments = Vec::new();
    for argument in &event.arguments {
        arguments.push(match &bound {
            Some(bound) => tuples(reader, argument, bound)?,
            None => None,
        });
    }
    let is_named = event.origin != Origin::Inline;
    Ok(Occurrence { name: event.name.clone(), is_named, span: event.definition, arguments })
}

fn tuples(reader: &mut Reader, argument: &Expr, place: &Place) -> Result<Option<Relation>, Stop> {
    let Some(Value::Relation(value)) = reader.value(&argument.as_set(), place)? else { return Ok(None) };
    Ok(value.list(MAX_TUPLES).ok().map(|tuples| tuples.iter().cloned().collect()))
}
