//! Says what each member of a problem is, and which are the likeliest to be the mistake.
//!
//! Members go by their numbers in the problem. The order changes which core is found and how it is shown, and never
//! whether it is one.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::model::machine::{self, Event, Machine, Origin};
use crate::model::{ExprKind, Model};
use crate::problem::{Member, Role};
use crate::solve::Query;
use crate::source::Span;

/// How many members are tried as the one that stands in the way of all the rest.
const MAX_SUSPECTS: usize = 6;

/// A member that the step asks for in just one of its events.
#[derive(Clone, Debug)]
pub struct EventLine {
    pub member: Member,
    pub event: String,
    /// Whether it only says that something stays as it is.
    pub is_frame: bool,
    is_guard: bool,
}

pub struct Suspects<'a> {
    model: &'a Model,
    pub machine: Option<Machine<'a>>,
    pub members: &'a [Member],
    /// Every number, the most suspect first.
    pub all: Vec<usize>,
    event_lines: Vec<Option<EventLine>>,
    /// Where the variables of quantifiers are declared, in order.
    declarations: Vec<Span>,
}

impl<'a> Suspects<'a> {
    pub fn new(query: &Query<'a>, members: &'a [Member]) -> Suspects<'a> {
        let model = query.model;
        let machine = Machine::of_goal(model, &query.goal);
        let event_lines = members.iter().map(|&member| event_line(machine.as_ref()?, member)).collect();
        let declarations = query.reached().into_iter().filter_map(|node| match &node.kind {
            ExprKind::Quantified { decls, .. } => decls.iter().map(|decl| decl.span).reduce(Span::to),
            _ => None,
        });
        let declarations = declarations.sorted().collect();
        let mut suspects = Suspects { model, machine, members, all: Vec::new(), event_lines, declarations };
        // That a goal's variables have values is less suspect than what it says of them.
        let rank = |&number: &usize| {
            let Member { span, role, .. } = members[number];
            (suspects.is_in_library(number), role, suspects.is_declaration(number), span)
        };
        suspects.all = (0..members.len()).sorted_by_cached_key(rank).collect();
        suspects
    }

    pub fn those(&self, is_kept: impl Fn(usize) -> bool) -> Vec<usize> {
        self.all.iter().copied().filter(|&number| is_kept(number)).collect()
    }

    pub fn is_in_library(&self, number: usize) -> bool {
        self.model.sources.in_library(self.members[number].span)
    }

    pub fn is_goal(&self, number: usize) -> bool {
        self.members[number].role == Role::Goal
    }

    fn is_declaration(&self, number: usize) -> bool {
        self.declarations.binary_search(&self.members[number].span).is_ok()
    }

    pub fn event_line(&self, number: usize) -> Option<&EventLine> {
        self.event_lines[number].as_ref()
    }

    fn event(&self, number: usize) -> Option<&str> {
        self.event_line(number).map(|line| line.event.as_str())
    }

    /// A core with the lines of each event together, after the goal's other members. The more that an event
    /// does or demands in the core, the earlier it comes.
    pub fn for_reading(&self, core: Vec<usize>) -> Vec<usize> {
        let lines = core.iter().filter_map(|&number| self.event_line(number)).collect_vec();
        let rank = |&number: &usize| {
            let event = self.event(number);
            let weight = lines.iter().filter(|line| Some(line.event.as_str()) == event && !line.is_frame).count();
            let is_first = self.is_goal(number) && event.is_none();
            let position = self.all.iter().position(|&other| other == number);
            (self.is_in_library(number), !is_first, Reverse(weight), event, position)
        };
        core.iter().copied().sorted_by_cached_key(rank).collect()
    }

    /// Moves a member to the front of a core, followed by the other lines of its event.
    pub fn put_first(&self, first: usize, core: &mut [usize]) {
        let is_fellow = |number: usize| self.event(number).is_some() && self.event(number) == self.event(first);
        core.sort_by_key(|&number| (number != first, !is_fellow(number)));
    }

    /// The members of a core that a near miss might break, the most telling first. The core is in the order for reading.
    pub fn breakable(&self, core: &[usize]) -> Vec<usize> {
        let Some(&top) = core.first() else { return Vec::new() };
        let is_like_top = |&number: &usize| self.is_goal(number) == self.is_goal(top) && !self.is_in_library(number);
        let leading = core.iter().copied().take_while(is_like_top);
        let (declarations, leading): (Vec<usize>, Vec<usize>) = leading.partition(|&it| self.is_declaration(it));
        // Without a guard or a frame an event still does what it was meant to, which is not so without an effect.
        // An event that is in the core for its frames alone is no more than a bystander.
        let lines = core.iter().filter_map(|&number| Some((number, self.event_line(number)?))).collect_vec();
        let does_more = |event: &str| lines.iter().any(|(_, line)| line.event == event && !line.is_frame);
        let guards = lines.iter().filter(|(_, line)| line.is_guard);
        let frames = lines.iter().filter(|(_, line)| line.is_frame && does_more(&line.event));
        let in_events = guards.chain(frames).map(|&(number, _)| number).collect_vec();
        // A goal that only wishes for some state is seldom the mistake, and a trace that gets there shows more.
        // A goal that calls an event has that event's own lines to break.
        let calls_event = leading.iter().any(|&number| self.is_goal(number) && self.is_called_by_goal(number));
        let groups = if calls_event { [leading, in_events, declarations] } else { [in_events, leading, declarations] };
        groups.into_iter().flat_map(|group| group.into_iter().take(MAX_SUSPECTS)).unique().collect()
    }

    /// Whether a member lies in an event, and is asked for by something other than the step.
    fn is_called_by_goal(&self, number: usize) -> bool {
        let mut events = self.machine.iter().flat_map(|machine| &machine.events);
        self.event_line(number).is_none() && events.any(|event| holds(self.model, event, self.members[number].span))
    }
}

fn event_line(machine: &Machine, member: Member) -> Option<EventLine> {
    // Where there is no choice of events, a line of the one event is a fact like any other.
    let has_choice = machine.events.len() > 1;
    let is_from_step = (member.role == Role::Goal) == machine.step().is_premise;
    if !has_choice || !is_from_step {
        return None;
    }
    let model = machine.time.model;
    let events = machine.events.iter().filter(|event| event.origin != Origin::Inline);
    let events = events.filter(|event| holds(model, event, member.span)).unique_by(|event| &event.name);
    let event = events.exactly_one().ok()?;
    let conjunct = event.conjuncts.iter().find(|conjunct| conjunct.formula.span.contains(member.span));
    let role = conjunct.map(|conjunct| conjunct.role);
    Some(EventLine {
        member,
        event: event.name.clone(),
        is_frame: role == Some(machine::Role::Frame),
        is_guard: role == Some(machine::Role::Guard),
    })
}

/// Whether the text at the span is part of the event, and not of what stands around it in the step.
fn holds(model: &Model, event: &Event, span: Span) -> bool {
    let is_in_body = matches!(event.origin, Origin::Pred(func) if model[func].body.span.contains(span));
    is_in_body || event.conjuncts.iter().any(|conjunct| !conjunct.is_shared && conjunct.formula.span.contains(span))
}
