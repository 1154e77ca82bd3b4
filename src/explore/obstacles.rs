//! Says of each event whether it can happen next, and if not, which lines are in its way. Also takes one.
//!
//! The questions go from the strictest to the loosest: with the goal, with the facts alone, and with nothing but the
//! event. Lines are blamed only as a set that rules the step out, and from which none can be left out.

use std::cmp::Reverse;

use itertools::Itertools;

use super::candidates::{Candidate, Present};
use super::pins::Pins;
use super::timeline::Timeline;
use super::{Discovery, Explorer, Wish, check_position, put_first, refusal};
use crate::eval::Evaluator;
use crate::instance::Occurrence;
use crate::model::machine::{Conjunct, Event, Law, LawKind, Role};
use crate::model::{Expr, ExprKind};
use crate::problem::{FixedOrders, Halt};
use crate::solve::{Difference, Query, another, describe_halt};
use crate::source::Span;

/// How many events that pass their guards are put to the solver.
const MAX_EXAMINED: usize = 100;
/// The ration of each question about one event.
const QUESTION_WORK: u64 = 60_000;

/// An event that might come next.
#[derive(Clone)]
pub struct Prospect {
    /// What [`Wish::Event`] knows it by.
    pub number: usize,
    pub event: Occurrence,
    pub standing: Standing,
    /// Whether the shown trace goes on with it.
    pub is_taken: bool,
    /// What is in its way, all together. Empty if no line is, or if it is not known which.
    pub lines: Vec<Line>,
    /// What kept the standing from being known.
    pub cause: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "EventStanding"))]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// A trace that answers the command goes on with it.
    Enabled,
    /// A trace of the model goes on with it, but none that answers the command.
    LeavesGoal,
    /// A parameter has no value to take.
    NoArgument,
    /// Its guards do not hold.
    Guard,
    /// No next state within the declarations and the scopes fits what it says.
    Impossible,
    /// Facts rule out this very step.
    Forbidden,
    /// No trace that meets the facts goes on from it.
    DeadEnd,
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Line {
    pub span: Span,
    /// Whether it is a condition, and the event stands behind its `else`.
    pub is_negated: bool,
}

/// The shown trace up to one position, with the events that may follow.
struct Crossing<'a> {
    position: usize,
    timeline: Timeline<'a>,
    past: Pins<'a>,
    events: Vec<Event>,
}

impl<'a> Explorer<'a> {
    /// In written order. Empty in the last state of an order.
    pub fn prospects(&self, position: usize) -> Result<Vec<Prospect>, Halt> {
        check_position(position)?;
        let query = self.query_for(Wish::Event { position, number: 0 })?;
        let Some(crossing) = self.crossing(position)? else { return Ok(Vec::new()) };
        let mut present = self.present(&crossing);
        let mut prospects = Vec::new();
        let mut examined = 0;
        for (number, candidate) in candidates(&mut present, &crossing)?.iter().enumerate() {
            let is_taken = present.takes(candidate)?;
            let judged = match blocked_at_once(&mut present, candidate)? {
                Some(blocked) => Ok(blocked),
                None if is_taken && self.trail.answers_command => Ok((Standing::Enabled, Vec::new())),
                None if examined == MAX_EXAMINED => {
                    Err(Halt::limit(format!("only {MAX_EXAMINED} events that pass their guards are looked into")))
                }
                None => {
                    examined += 1;
                    // An event that is too hard must leave time for the others.
                    self.examine(&query.on(query.budget.halved()), &crossing, candidate)
                }
            };
            let event = candidate.occurrence.clone();
            let mut prospect =
                Prospect { number, event, standing: Standing::Unknown, is_taken, lines: Vec::new(), cause: None };
            match judged {
                Ok((standing, lines)) => prospect = Prospect { standing, lines, ..prospect },
                Err(halt) => prospect.cause = Some(describe_halt(halt, query.goal.span).1.message),
            }
            prospects.push(prospect);
        }
        Ok(without_echoes(prospects))
    }

    /// Meets the goal if it can, and else only the facts.
    pub(super) fn take(&self, query: &Query, position: usize, number: usize) -> Result<Option<Discovery>, Halt> {
        let Some(crossing) = self.crossing(position)? else { return Ok(None) };
        let all = candidates(&mut self.present(&crossing), &crossing)?;
        let candidate = all.get(number).ok_or_else(|| refusal("there is no such event"))?;
        let pins = crossing.with(candidate, &candidate.event.conjuncts.iter().collect_vec());
        let sought = pins.on(query);
        for query in [&sought, &self.without_goal(&sought)] {
            let Some(mut found) = another(query, Difference::Anywhere, &[], self.aim())? else { continue };
            pins.restore_names(&mut found);
            let mut discovery = self.accept(query, found)?;
            self.keep_telling(&mut discovery.instance, position);
            if let Some(step) = discovery.instance.transitions.get_mut(position) {
                // Where the solver has chosen an argument, the evaluator's account is the fuller one.
                let chosen = &candidate.occurrence;
                let is_open = chosen.arguments.contains(&None);
                let told = step.events.iter().find(|event| is_open && event.span == chosen.span);
                let event = told.unwrap_or(chosen).clone();
                put_first(&mut step.events, event);
            }
            return Ok(Some(discovery));
        }
        Ok(None)
    }

    /// `None` if no step leads on from there.
    fn crossing(&self, position: usize) -> Result<Option<Crossing<'a>>, Halt> {
        let machine = self.machine.as_ref().ok_or_else(|| refusal("no fact of this model lists its events"))?;
        let timeline = self.timeline()?;
        if !timeline.has_position(position + 1) {
            return Ok(None);
        }
        let mut past = self.pins().keeping(&timeline.past(position + 1));
        let events = machine.events.iter().map(|event| event.with_fields_as_parameters(&mut past.model)).collect();
        Ok(Some(Crossing { position, timeline, past, events }))
    }

    fn present<'p>(&'p self, crossing: &'p Crossing) -> Present<'p> {
        let model = &crossing.past.model;
        let evaluator = Evaluator::new(model, self.shown, self.query.settings.no_overflow, &self.query.budget);
        Present { model, timeline: &crossing.timeline, position: crossing.position, evaluator }
    }

    fn examine(
        &self,
        query: &Query,
        crossing: &Crossing,
        candidate: &Candidate,
    ) -> Result<(Standing, Vec<Line>), Halt> {
        let (ties, lines): (Vec<&Conjunct>, Vec<&Conjunct>) =
            candidate.event.conjuncts.iter().partition(|line| line.role == Role::Tie);
        let with_lines = |lines: &[&Conjunct]| crossing.with(candidate, &[&ties, lines].concat());
        let step = with_lines(&lines);
        if step.on(query).rationed(QUESTION_WORK).has_instance()? {
            return Ok((Standing::Enabled, Vec::new()));
        }
        if self.without_goal(&step.on(query)).rationed(QUESTION_WORK).has_instance()? {
            return Ok((Standing::LeavesGoal, Vec::new()));
        }

        if are_ruled_out(query, &step, &[])? {
            let blamed = minimal(&lines, |kept| are_ruled_out(query, &with_lines(kept), &[])).unwrap_or_default();
            let are_guards = !blamed.is_empty() && blamed.iter().all(|line| line.role == Role::Guard);
            let standing = if are_guards { Standing::Guard } else { Standing::Impossible };
            return Ok((standing, blamed.into_iter().map(Line::of).collect()));
        }

        let laws = self.system_laws();
        let of_this_step =
            laws.iter().filter_map(|law| Some((law.span, crossing.up_to_next_state(law)?))).collect_vec();
        let are_in_the_way = |laws: &[(Span, Expr)]| {
            are_ruled_out(query, &step, &laws.iter().map(|(_, formula)| formula.clone()).collect_vec())
        };
        let (standing, suspects) = if are_in_the_way(&of_this_step)? {
            (Standing::Forbidden, of_this_step)
        } else {
            (Standing::DeadEnd, laws.iter().map(|law| (law.span, law.formula.clone())).collect())
        };
        let blamed = minimal(&suspects, are_in_the_way).unwrap_or_default();
        Ok((standing, blamed.into_iter().map(|(span, _)| Line { span, is_negated: false }).collect()))
    }
}

impl<'a> Crossing<'a> {
    /// The past, and then a step in which these lines of the event hold.
    fn with(&self, candidate: &Candidate, lines: &[&Conjunct]) -> Pins<'a> {
        let mut pins = self.past.clone();
        let step = candidate.formula(lines, &mut pins);
        pins.require(self.timeline.time.at_step(self.position, step));
        pins
    }

    /// What a law asks of the trace up to the state after the step. `None` for one that cannot be cut off there.
    fn up_to_next_state(&self, law: &Law) -> Option<Expr> {
        let time = &self.timeline.time;
        match &law.kind {
            LawKind::Static | LawKind::Start => Some(law.formula.clone()),
            LawKind::Invariant(body) => Some(time.at_step(self.position + 1, body.clone())),
            LawKind::Step(body) => Some(time.for_first_steps(self.position + 1, body)),
            LawKind::Other => None,
        }
    }
}

impl Line {
    fn of(conjunct: &Conjunct) -> Line {
        let formula = &conjunct.formula;
        // A `not` that the user wrote takes up more of the text than its operand.
        let is_negated =
            conjunct.is_shared && matches!(&formula.kind, ExprKind::Not(inner) if inner.span == formula.span);
        Line { span: formula.span, is_negated }
    }
}

fn candidates<'e>(present: &mut Present, crossing: &'e Crossing) -> Result<Vec<Candidate<'e>>, Halt> {
    Ok(crossing.events.iter().map(|event| present.candidates(event)).flatten_ok().try_collect()?)
}

/// What the evaluator can tell alone.
fn blocked_at_once(present: &mut Present, candidate: &Candidate) -> Result<Option<(Standing, Vec<Line>)>, Halt> {
    if let Some(decl) = present.empty_range(candidate)? {
        return Ok(Some((Standing::NoArgument, vec![Line { span: decl.span, is_negated: false }])));
    }
    let guards = present.settled_guards(candidate);
    if !present.refutes(candidate, &guards)? {
        return Ok(None);
    }
    let blamed = minimal(&guards, |kept| Ok(present.refutes(candidate, kept)?))?;
    Ok(Some((Standing::Guard, blamed.into_iter().map(Line::of).collect())))
}

/// Whether there is no instance even without the user's facts, with these formulas in their place.
fn are_ruled_out(query: &Query, pins: &Pins, formulas: &[Expr]) -> Result<bool, Halt> {
    let bare = pins.model.without_facts();
    let query = Query { model: &bare, orders: FixedOrders::OfFacts, ..pins.on(query) };
    Ok(!query.rationed(QUESTION_WORK).admits(formulas)?)
}

/// Some of the members that still fail together, and of which none can go. It prefers the early ones.
fn minimal<T: Clone>(members: &[T], mut fail: impl FnMut(&[T]) -> Result<bool, Halt>) -> Result<Vec<T>, Halt> {
    let mut kept = members.to_vec();
    // Most members play no part, so they are first dropped in large runs.
    let longest = kept.len().div_ceil(2).max(1);
    for run in std::iter::successors(Some(longest), |&run| (run > 1).then(|| run.div_ceil(2))) {
        for start in (0..kept.len()).step_by(run).rev() {
            let rest = [&kept[..start], &kept[kept.len().min(start + run)..]].concat();
            if fail(&rest)? {
                kept = rest;
            }
        }
    }
    Ok(kept)
}

/// The step may list one event twice. Where it can happen as one of them, that it cannot as the other is no news.
fn without_echoes(prospects: Vec<Prospect>) -> Vec<Prospect> {
    let merit = |prospect: &Prospect| {
        let grade =
            [Standing::LeavesGoal, Standing::Unknown, Standing::Enabled].iter().position(|&it| it == prospect.standing);
        Some((grade?, prospect.is_taken, Reverse(prospect.number)))
    };
    let is_outdone =
        |own: &Prospect| prospects.iter().any(|other| other.event == own.event && merit(other) > merit(own));
    prospects.iter().filter(|prospect| !is_outdone(prospect)).cloned().collect()
}
