//! The states and events of a model, found once for all who need them.
//!
//! Takes a model and a command. Gives a [`Time`], which says what changes, and a [`Machine`], which adds the start,
//! the step and its [`Event`]s. Users write time in four ways, and these types hide which:
//!
//! - `var` signatures and fields, with `always (e1 or e2 …)`;
//! - an ordered `State` that owns the changing fields, with `all s: State - last | e1[s, s.next] or …`;
//! - the same with a signature of moves, whose atoms point at the states before and after;
//! - an ordered `Time` that is a column of the changing fields.
//!
//! A *step formula* speaks of one state and the next. With `var` it is an ordinary formula, read in the first of the
//! two. Otherwise its one free variable is [`Order::now`]. [`Time::at_step`] and its like close it in either case.
//!
//! Recognition goes by shape and asks no solver. A shape that is not recognised gives no machine, or a coarser event.

mod choices;
mod events;
mod formulas;
mod inline;
mod laws;
mod moves;
mod reads;
#[cfg(test)]
mod tests;
mod time;

pub use events::{Conjunct, Event, Origin, Role};
pub use laws::{Law, LawKind};
#[allow(unused_imports)]
pub use reads::When;
pub use time::{Order, Part, Time};

use super::{Command, Expr, Goal, Model};

/// A model as a transition system, as one command sees it.
#[derive(Clone)]
pub struct Machine<'a> {
    pub time: Time<'a>,
    /// The conjuncts of the user's facts, those of signatures included, and then of the command's premises.
    pub laws: Vec<Law>,
    /// Where among the laws the step is.
    pub step_index: usize,
    /// The alternatives of the step, in written order. There is at least one.
    pub events: Vec<Event>,
    /// Whether each step is one of the events. Not so if the step is a list of `implies`, or stands under an `all`.
    pub is_exhaustive: bool,
}

impl<'a> Machine<'a> {
    /// `None` unless a fact or a premise of the command says what each step does. Where several do, the step is the
    /// one that says most, and a fact is preferred to a premise.
    pub fn of(model: &'a Model, command: &Command) -> Option<Machine<'a>> {
        Machine::of_goal(model, &command.goal())
    }

    pub fn of_goal(model: &'a Model, goal: &Goal) -> Option<Machine<'a>> {
        let machines = Time::candidates(model).into_iter().filter_map(|time| Machine::in_time(time, goal));
        machines.min_by_key(|machine| std::cmp::Reverse(weight(&machine.time, &machine.events)))
    }

    fn in_time(time: Time<'a>, goal: &Goal) -> Option<Machine<'a>> {
        let laws = laws::of(&time, goal)?;
        let steps = laws.iter().enumerate().filter_map(|(index, law)| match &law.kind {
            LawKind::Step(body) => Some((index, choices::of(&time, &laws, body))),
            _ => None,
        });
        let rank = |(index, choices): &(usize, choices::Choices)| {
            let has_names = choices.events.iter().any(|event| event.origin != Origin::Inline);
            std::cmp::Reverse((has_names, !laws[*index].is_premise, weight(&time, &choices.events)))
        };
        let (step_index, choices) = steps.filter(|(_, choices)| !choices.events.is_empty()).min_by_key(rank)?;
        Some(Machine { time, laws, step_index, events: choices.events, is_exhaustive: choices.is_exhaustive })
    }

    /// The law that states the step.
    pub fn step(&self) -> &Law {
        &self.laws[self.step_index]
    }

    /// Whether the step is one formula with no name, and so tells nothing about what happens.
    pub fn is_nameless(&self) -> bool {
        matches!(&self.events[..], [only] if only.origin == Origin::Inline)
    }

    /// The laws that speak of the first state alone.
    pub fn start(&self) -> impl Iterator<Item = &Law> {
        self.laws.iter().filter(|law| matches!(law.kind, LawKind::Start))
    }

    /// The whole step as one inline event, for where the events do not cover it.
    pub fn step_as_event(&self) -> Event {
        let step = self.step();
        let name = self.time.model.sources.excerpt(step.span);
        let mut event = Event::new(name, Origin::Inline, step.span, step.span);
        if let LawKind::Step(body) = &step.kind {
            event.add(&self.time, body, false);
        }
        event
    }

    /// Whether some event mentions the part in the next state.
    pub fn is_written(&self, part: Part) -> bool {
        self.events.iter().any(|event| event.written.contains(&part))
    }

    /// The step formulas that the facts ask of every step: the step itself, even as a premise, and any others.
    pub fn step_formulas(&self) -> impl Iterator<Item = &Expr> {
        self.laws.iter().enumerate().filter_map(|(index, law)| match &law.kind {
            LawKind::Step(body) if index == self.step_index || !law.is_premise => Some(body),
            _ => None,
        })
    }
}

/// How much the events say: the changing parts that they speak of in the next state, and then their number.
fn weight(time: &Time, events: &[Event]) -> (usize, usize) {
    let is_written = |part: &&Part| events.iter().any(|event| event.written.contains(part));
    (time.parts.iter().filter(is_written).count(), events.len())
}
