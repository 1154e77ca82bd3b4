//! Goes on from one instance of a command to another: a new configuration, trace, first state or fork, a smaller or a
//! richer instance, or the trace after a chosen event.
//!
//! Each is a [`Query`] that keeps some of the instance, by naming its atoms. What it finds is re-checked like any
//! instance. `None` always means that there is none within the scopes; a limit is a [`Halt`].

mod alternatives;
mod candidates;
mod obstacles;
mod pins;
mod richer;
mod timeline;

use std::sync::Arc;

pub use self::obstacles::{Line, Prospect, Standing};

use self::pins::Pins;
use crate::budget::Budget;
use crate::explain::{self, Step};
use crate::instance::{Instance, Occurrence};
use crate::model::machine::{Law, LawKind, Machine};
use crate::model::{Command, CommandKind, Model, ScopeSpec, StepsScope};
use crate::problem::{DEFAULT_STEPS, FixedOrders, Halt};
use crate::solve::shrink::Aim;
use crate::solve::{self, Query, Settings};
use crate::source::{Code, Diagnostic};

/// How many of the instances before the shown one a new one differs from.
const MAX_REMEMBERED: usize = 200;
/// The latest position of an unrolled trace from which one can go on.
const MAX_POSITION: usize = 200;
/// The ration for naming the events of a trace, and that for saying why it is a counterexample.
const EXPLANATION_WORK: u64 = 100_000;

/// What is wanted in place of the shown instance. A position counts the states of the unrolled trace from 0.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Wish {
    /// Other values for what never changes.
    Configuration,
    /// The same configuration, and another trace.
    Trace,
    /// The same configuration, and another first state.
    FirstState,
    /// The same up to this position, and another state after it.
    Fork {
        position: usize,
    },
    /// The same up to this position, and then the event that has this number in [`Explorer::prospects`].
    Event {
        position: usize,
        number: usize,
    },
    Smaller,
    Richer,
}

/// How an instance was reached.
#[derive(Clone)]
pub struct Trail {
    /// Of a chain of commands, or of scopes that grow, the stage that had the first instance.
    pub command: Arc<Command>,
    /// False once an event has led away from the command's goal.
    pub answers_command: bool,
    /// The instances on the way, the latest last.
    earlier: Vec<Arc<Instance>>,
}

impl Trail {
    pub fn new(command: Arc<Command>) -> Trail {
        Trail { command, answers_command: true, earlier: Vec::new() }
    }
}

/// A re-checked instance, with its events named.
pub struct Discovery {
    pub instance: Instance,
    pub trail: Trail,
    /// Why it is a counterexample, if it is one.
    pub blame: Vec<Step>,
    /// A warning if it could be re-checked only in part.
    pub doubt: Option<Diagnostic>,
}

/// Stands at one instance.
pub struct Explorer<'a> {
    model: &'a Model,
    shown: &'a Instance,
    trail: &'a Trail,
    machine: Option<Machine<'a>>,
    /// That of the command.
    query: Query<'a>,
}

impl<'a> Explorer<'a> {
    pub fn new(
        model: &'a Model,
        shown: &'a Instance,
        trail: &'a Trail,
        settings: Settings,
        budget: Budget,
    ) -> Result<Explorer<'a>, Halt> {
        let command = &trail.command;
        let query = Query::new(model, command.goal(), command.scopes.clone(), settings, budget)?;
        Ok(Explorer { model, shown, trail, machine: Machine::of(model, command), query })
    }

    pub fn find(&self, wish: Wish) -> Result<Option<Discovery>, Halt> {
        if let Wish::Fork { position } | Wish::Event { position, .. } = wish {
            check_position(position)?;
        }
        let query = self.query_for(wish)?;
        match wish {
            Wish::Configuration => self.new_configuration(&query),
            Wish::Trace => self.new_trace(&query),
            Wish::FirstState => self.diverge(&query, 0),
            Wish::Fork { position } => self.diverge(&query, position + 1),
            Wish::Event { position, number } => self.take(&query, position, number),
            Wish::Smaller => solve::smaller(&query, self.shown)?.map(|found| self.accept(&query, found)).transpose(),
            Wish::Richer => self.richer(&query),
        }
    }

    /// The most states of the traces that are searched for this wish. `None` if instances are static.
    pub fn bound(&self, wish: Wish) -> Option<u32> {
        let length = self.shown.states.len() as u32;
        let steps = self.query.scopes.steps?;
        let stated = steps.max.unwrap_or(DEFAULT_STEPS.max(length));
        // A walk must not end just because it has used up the command's steps, so these count anew from where it is.
        let onward = |position: usize| (position.min(MAX_POSITION) as u32 + stated.max(2)).max(length);
        Some(match wish {
            Wish::Event { position, .. } => onward(position),
            Wish::Fork { position } if length > stated => onward(position),
            Wish::Smaller | Wish::Richer => stated.max(length),
            _ => stated,
        })
    }

    fn query_for(&self, wish: Wish) -> Result<Query<'a>, Halt> {
        let mut query = self.query.clone();
        if let (Some(steps), Some(max)) = (self.query.scopes.steps, self.bound(wish)) {
            // A lasso can be unrolled, so no trace is lost by spelling out the way to the step that is new.
            let spelled_out = match wish {
                Wish::Fork { position } | Wish::Event { position, .. } => position as u32 + 2,
                _ => 1,
            };
            let steps = StepsScope { min: steps.min.max(spelled_out).min(max), max: Some(max), span: query.goal.span };
            query = query.at(ScopeSpec { steps: Some(steps), ..query.spec.clone() })?;
        }
        let stays_astray = matches!(wish, Wish::Fork { .. } | Wish::Smaller | Wish::Richer);
        Ok(if stays_astray && !self.trail.answers_command { self.without_goal(&query) } else { query })
    }

    /// The facts; and if the command itself says what a step is, that too.
    fn system_laws(&self) -> Vec<&Law> {
        let Some(machine) = &self.machine else { return Vec::new() };
        let step = machine.step();
        let is_beside_step = |law: &Law| step.is_premise && law.stated_at == step.stated_at;
        let belongs = |law: &&Law| !law.is_premise || (is_beside_step(law) && !matches!(law.kind, LawKind::Other));
        machine.laws.iter().filter(belongs).collect()
    }

    /// Looks for any trace of the model, whether or not it answers the command.
    fn without_goal<'q>(&self, query: &Query<'q>) -> Query<'q> {
        let premises = self.system_laws().into_iter().filter(|law| law.is_premise);
        let formulas: Vec<_> = premises.map(|law| law.formula.clone()).collect();
        Query { orders: FixedOrders::OfFacts, ..query.seeking(&formulas) }
    }

    fn pins(&self) -> Pins<'a> {
        Pins::new(self.model, self.shown)
    }

    /// The shown instance, and those before it.
    fn known(&self) -> Vec<&Instance> {
        self.trail.earlier.iter().map(Arc::as_ref).chain([self.shown]).collect()
    }

    /// What a first instance of the command would have been made small in.
    fn aim(&self) -> Aim {
        if self.query.goal.kind == CommandKind::Run { Aim::Integers } else { Aim::Everything }
    }

    /// Re-checks what the query has found, and explains it.
    fn accept(&self, query: &Query, mut instance: Instance) -> Result<Discovery, Halt> {
        let doubt = query.recheck(&instance)?;
        let was_sought = query.goal.formula.identity() == self.query.goal.formula.identity();
        if !was_sought {
            // These are named after the command, but are not the values that its goal rests on.
            for witness in &mut instance.witnesses {
                witness.name = None;
            }
        }
        let no_overflow = query.settings.no_overflow;
        if let Some(machine) = &self.machine {
            explain::name_events(machine, &mut instance, no_overflow, &query.rationed(EXPLANATION_WORK).budget);
        }
        let answers_command = was_sought || self.meets_goal(query, &instance);
        let mut blame = Vec::new();
        if answers_command && self.query.goal.kind == CommandKind::Check {
            blame = explain::blame_goal(&self.query.rationed(EXPLANATION_WORK), &instance);
        }
        let forgotten = (self.trail.earlier.len() + 1).saturating_sub(MAX_REMEMBERED);
        let earlier = self.trail.earlier[forgotten..].iter().cloned().chain([Arc::new(self.shown.clone())]).collect();
        let trail = Trail { command: self.trail.command.clone(), answers_command, earlier };
        Ok(Discovery { instance, trail, blame, doubt })
    }

    /// Whether an instance that was sought without the goal is known to meet it all the same.
    fn meets_goal(&self, query: &Query, instance: &Instance) -> bool {
        matches!(Query { goal: self.query.goal.clone(), ..query.clone() }.recheck(instance), Ok(None))
    }

    /// Several events may explain one step. The steps that were kept are told by the same one as before.
    fn keep_telling(&self, instance: &mut Instance, steps: usize) {
        for (position, transition) in instance.transitions.iter_mut().enumerate().take(steps) {
            let index = if self.shown.loop_to.is_some() { self.shown.state_at(position) } else { position };
            let told = self.shown.transitions.get(index).and_then(|before| before.events.first());
            if let Some(told) = told.filter(|told| transition.events.iter().any(|it| it.span == told.span)) {
                put_first(&mut transition.events, told.clone());
            }
        }
    }
}

/// Puts an event in front, in place of its namesake.
fn put_first(events: &mut Vec<Occurrence>, event: Occurrence) {
    events.retain(|other| other.span != event.span);
    events.insert(0, event);
}

fn check_position(position: usize) -> Result<(), Halt> {
    if position > MAX_POSITION {
        return Err(Halt::limit(format!("a trace can be followed for {MAX_POSITION} steps at most")));
    }
    Ok(())
}

/// For a wish that makes no sense of this instance.
fn refusal(message: &str) -> Halt {
    Diagnostic::error(Code::NoSuchState, message).into()
}
