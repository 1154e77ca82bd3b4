//! `deadlock`: a reachable state with no successor. A trace must go on for ever, or up to the last atom of its order,
//! so every trace through that state has vanished, and no check sees it.

use itertools::Itertools;

use super::enabled::Enabled;
use super::probe::Probe;
use super::story::{Ending, Story};
use super::system::System;
use crate::instance::Instance;
use crate::model::machine::{Event, Origin, Role, When};
use crate::model::{CommandKind, Expr, Model, ScopeSpec};
use crate::source::{Code, Diagnostic};

pub fn audit(probe: &Probe) -> Vec<Diagnostic> {
    probe.system.filter(|system| may_deadlock(system)).and_then(|system| search(probe, system)).into_iter().collect()
}

fn may_deadlock(system: &System) -> bool {
    let machine = &system.machine;
    let is_free = |event: &Event| event.is_stutter() && event.with_role(Role::Guard).next().is_none();
    let can_always_wait =
        machine.is_exhaustive && machine.events.iter().any(is_free) && machine.step_formulas().count() == 1;
    // A puzzle that is only run has dead ends by design: losing its traces is how it is solved.
    let has_check = machine.time.model.commands.iter().any(|command| command.kind == CommandKind::Check);
    !can_always_wait && (machine.time.order.is_none() || has_check)
}

fn search(probe: &Probe, system: &System) -> Option<Diagnostic> {
    let machine = &system.machine;
    let span = machine.step().span;
    let mut model = system.prefixes();
    let whole_step = (!machine.is_exhaustive).then(|| machine.step_as_event());
    let events = whole_step.as_ref().map_or(&machine.events[..], std::slice::from_ref);
    let events = events.iter().map(|event| (event, Enabled::of(machine, event, &mut model))).collect_vec();
    let blocked = events.iter().map(|(event, enabled)| enabled.meets(enabled.conditions.len(), event).negated());
    let stuck = Expr::all_of(blocked, span);
    // Often no state at all is stuck, reachable or not, which is far quicker to see.
    let mut any_state = system.any_step();
    any_state.vars.clone_from(&model.vars);
    let at_once = Expr::all_of([system.is_populated(), machine.time.at_step(0, stuck.clone())], span);
    if probe.find(&any_state, &at_once, &probe.ladder.with_steps(probe.ladder.largest(), 1)).is_none()
        && !looks_back(system)
    {
        return None;
    }
    let stuck = Expr::all_of([stuck].into_iter().chain(is_under_way(probe, system)), span);
    let goal = Expr::all_of([system.is_populated(), system.reaches(stuck.clone())], span);
    let mut specs = probe.ladder.usual_and_largest();
    let (spec, known) = specs.find_map(|spec| Some((spec, probe.find(&model, &goal, spec).instance()?)))?;

    let probe = &probe.renewed();
    let instance = shortest(probe, system, &model, &stuck, spec, known);
    let story = Story { probe, time: &machine.time, model: &model, instance: &instance };
    let end = story.first(&stuck)?;
    let message =
        "the model can reach a state in which no event can happen, and no command sees a trace that goes there";
    let way = format!("a shortest way there:{}", story.up_to(end, None));
    let mut warning = Diagnostic::warning(Code::Deadlock, message).at(span).hint(&way);
    let caption = format!("A shortest way there. No event can happen in state {end}");
    story.exhibit(&warning, way, caption, spec, Ending { state: end, event: None });
    let reasons = events.iter().map(|(event, enabled)| {
        let name = if event.origin == Origin::Inline { "the step".into() } else { format!("`{}`", event.name) };
        let fails = |&count: &usize| !story.holds_at(end, &enabled.meets(count, event));
        match (0..=enabled.conditions.len()).find(fails) {
            Some(0) | None => (event.span, format!("{name} has nothing to act on")),
            Some(count) => (enabled.conditions[count - 1].span, format!("in state {end}, this stops {name}")),
        }
    });
    for (place, reason) in reasons.unique() {
        warning = warning.label(place, reason);
    }
    Some(
        warning
            .hint("if the model may stop there, add an event that changes nothing; if not, weaken one of these guards"),
    )
}

/// With an order, a step formula that leaves out the first state. It is usual there to let the step weed out starts,
/// such as those with no atom left to hand out, as long as some remain.
fn is_under_way(probe: &Probe, system: &System) -> Option<Expr> {
    let time = &system.machine.time;
    let is_first = time.state(0)?.is_in(&time.order.as_ref()?.first);
    let has_trace = !probe.find(&system.traces, &system.is_populated(), probe.ladder.usual()).is_none();
    has_trace.then(|| is_first.negated())
}

/// Whether an event reads earlier states, so that the first state does not stand for all.
fn looks_back(system: &System) -> bool {
    let time = &system.machine.time;
    let mut states = system.machine.events.iter().flat_map(|event| time.states(&event.occurs()));
    states.any(|when| when != When::NOW && when != When::NEXT)
}

/// A small instance that gets stuck as early as any.
fn shortest(
    probe: &Probe,
    system: &System,
    model: &Model,
    stuck: &Expr,
    spec: &ScopeSpec,
    known: Instance,
) -> Instance {
    let time = &system.machine.time;
    let latest = Story { probe, time, model, instance: &known }.first(stuck).unwrap_or(0);
    let stuck_after = |steps: usize| {
        let way = time.for_first_steps(steps, &system.machine.transition());
        let goal = Expr::all_of([system.is_populated(), way, time.at_step(steps, stuck.clone())], stuck.span);
        probe.smallest(model, &goal, &probe.ladder.with_steps(spec, steps as u32 + 1)).instance()
    };
    (0..=latest).find_map(stuck_after).unwrap_or(known)
}
