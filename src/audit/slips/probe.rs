//! Puts an audit's questions to the solver, on one ration of work.

use std::cell::{Cell, RefCell};

use itertools::Itertools;

use super::scopes::Ladder;
use super::story::Story;
use super::system::System;
use crate::audit::Exhibit;
use crate::budget::Budget;
use crate::eval::{Env, Evaluator, Value};
use crate::explain::name_events;
use crate::instance::{Instance, Transition};
use crate::model::machine::Time;
use crate::model::{CommandKind, Expr, ExprKind, Goal, Model, ScopeSpec};
use crate::problem::Halt;
use crate::solve::shrink::{Aim, shrink};
use crate::solve::{Query, Settings};
use crate::source::Span;

/// A question may have so many gates for each unit of the ration. Building them takes about as long as the ration lasts.
const GATES_PER_UNIT: u64 = 8;

pub struct Probe<'a> {
    pub model: &'a Model,
    /// The model as a transition system, if it is written as one.
    pub system: Option<&'a System<'a>>,
    pub ladder: &'a Ladder,
    settings: &'a Settings,
    /// For the search. What is found is then explained on a ration of its own, so that no finding is lost.
    budget: Budget,
    outer: &'a Budget,
    work: u64,
    is_cut_short: Cell<bool>,
    /// The traces that the warnings tell of, if they are wanted.
    pub exhibits: Option<&'a RefCell<Vec<Exhibit>>>,
}

pub enum Answer {
    Found(Instance),
    None,
    /// The work ran out, or the question is not one that the solver takes.
    Unknown,
}

impl Answer {
    pub fn instance(self) -> Option<Instance> {
        if let Answer::Found(instance) = self { Some(instance) } else { None }
    }

    pub fn is_found(&self) -> bool {
        matches!(self, Answer::Found(_))
    }

    /// Whether there is known to be no instance.
    pub fn is_none(&self) -> bool {
        matches!(self, Answer::None)
    }
}

/// Whether a formula can hold.
pub enum Possibility {
    /// Within the scopes of some command; or that is not known.
    Possible,
    /// Within no command's scopes, but within these.
    NeedsScopes(ScopeSpec),
    /// Within no scopes that were searched. Holds a remark that names the widest.
    Never(String),
}

impl<'a> Probe<'a> {
    pub fn new(
        model: &'a Model,
        system: Option<&'a System<'a>>,
        ladder: &'a Ladder,
        settings: &'a Settings,
        outer: &'a Budget,
        work: u64,
        exhibits: Option<&'a RefCell<Vec<Exhibit>>>,
    ) -> Probe<'a> {
        Probe {
            model,
            system,
            ladder,
            settings,
            budget: outer
                .rationed(work)
                .with_max_gates(usize::try_from(work.saturating_mul(GATES_PER_UNIT)).unwrap_or(usize::MAX)),
            outer,
            work,
            is_cut_short: Cell::default(),
            exhibits,
        }
    }

    /// The same probe on a fresh ration.
    pub fn renewed(&self) -> Probe<'a> {
        Probe::new(self.model, self.system, self.ladder, self.settings, self.outer, self.work, self.exhibits)
    }

    pub fn was_cut_short(&self) -> bool {
        self.is_cut_short.get()
    }

    pub fn quote(&self, span: Span) -> String {
        format!("`{}`", self.model.sources.excerpt(span))
    }

    /// `model` is the user's, or one made from it.
    pub fn query<'m>(&self, model: &'m Model, goal: &Expr, spec: &ScopeSpec) -> Result<Query<'m>, Halt> {
        // A string is an atom only where it is mentioned, so those of the commands are mentioned here.
        let nodes = self.model.nodes(self.model.commands.iter().map(|command| &command.formula)).into_iter();
        let strings = nodes.filter(|node| matches!(node.kind, ExprKind::Str(_)));
        let mentions = strings.map(|string| string.within(string.clone(), string.span));
        let formula = Expr::all_of(mentions.chain([goal.clone()]), goal.span);
        let goal = Goal { kind: CommandKind::Run, formula, name: "audit".into(), span: goal.span };
        let spec = ScopeSpec { steps: spec.steps.filter(|_| model.is_mutable()), ..spec.clone() };
        Ok(Query::new(model, goal, spec, self.settings.clone(), self.budget.clone())?.rationed(self.work))
    }

    /// Any instance of the goal.
    pub fn find(&self, model: &Model, goal: &Expr, spec: &ScopeSpec) -> Answer {
        self.settle(self.query(model, goal, spec).and_then(|query| {
            let problem = query.problem()?;
            let mut search = query.side_search(&problem);
            search.short_instance(&[])?.map(|found| search.instance(model, &found)).transpose()
        }))
    }

    /// An instance to show: the shortest trace, with few atoms and tuples.
    pub fn smallest(&self, model: &Model, goal: &Expr, spec: &ScopeSpec) -> Answer {
        self.settle(self.query(model, goal, spec).and_then(|query| {
            let problem = query.problem()?;
            let mut search = query.side_search(&problem);
            let Some(found) = search.shortest()? else { return Ok(None) };
            let found = shrink(&query, &mut search, &[], found, Aim::Everything, 0);
            search.instance(model, &found).map(Some)
        }))
    }

    /// A small trace in which the step formula holds as early as it can. `known` is one in which it holds at some step.
    pub fn earliest(&self, model: &Model, time: &Time, formula: &Expr, spec: &ScopeSpec, known: Instance) -> Instance {
        let latest = Story { probe: self, time, model, instance: &known }.first(formula).unwrap_or(0);
        let at = |step| self.smallest(model, &time.at_step(step, formula.clone()), spec).instance();
        (0..=latest).find_map(at).unwrap_or(known)
    }

    fn settle(&self, result: Result<Option<Instance>, Halt>) -> Answer {
        match result {
            Ok(Some(instance)) => Answer::Found(instance),
            Ok(None) => Answer::None,
            Err(halt) => {
                self.is_cut_short.set(self.is_cut_short.get() || matches!(halt, Halt::Stopped(..)));
                Answer::Unknown
            }
        }
    }

    /// The value of a closed expression in the first state.
    pub fn value(&self, model: &Model, instance: &Instance, expr: &Expr) -> Option<Value> {
        let budget = self.outer.rationed(self.work);
        Evaluator::new(model, instance, self.settings.no_overflow, &budget).value(expr, &Env::default(), 0).ok()
    }

    /// Whether a closed formula is known to hold in the instance.
    pub fn holds(&self, model: &Model, instance: &Instance, formula: &Expr) -> bool {
        self.value(model, instance, formula) == Some(Value::Formula(true))
    }

    /// The events of each step of a trace; none if the model has no system.
    pub fn transitions(&self, instance: &Instance) -> Vec<Transition> {
        let mut instance = instance.clone();
        if let Some(system) = self.system {
            name_events(&system.machine, &mut instance, self.settings.no_overflow, &self.outer.rationed(self.work));
        }
        instance.transitions
    }

    /// Whether each formula can hold, alone. One instance usually settles several.
    pub fn possibilities(&self, model: &Model, formulas: &[Expr]) -> Vec<Possibility> {
        let mut results = formulas.iter().map(|_| Possibility::Possible).collect_vec();
        let mut open = (0..formulas.len()).collect_vec();
        for (rung, spec) in self.ladder.usual_and_largest().enumerate() {
            match self.impossible(model, formulas, &open, spec) {
                Some(left) => open = left,
                None if rung == 0 => return results,
                // The usual scopes are not enough to speak for the commands.
                None => open.clear(),
            }
        }
        let mut searched = Vec::new();
        let time = self.system.map(|system| &system.machine.time);
        for spec in self.ladder.beyond(model, time) {
            let probe = self.renewed();
            let Some(left) = probe.impossible(model, formulas, &open, &spec) else { continue };
            for &index in open.iter().filter(|index| !left.contains(index)) {
                if self.ladder.rungs.iter().all(|rung| probe.find(model, &formulas[index], rung).is_none()) {
                    results[index] = Possibility::NeedsScopes(spec.clone());
                }
            }
            open = left;
            searched.push(spec);
        }
        if searched.is_empty() {
            searched.push(self.ladder.largest().clone());
        }
        let searched = searched.iter().map(|spec| format!("`{}`", spec.text(self.model))).join(" and ");
        for index in open {
            results[index] = Possibility::Never(format!("this rests on the scope: temper searched {searched}"));
        }
        results
    }

    /// Those of the chosen formulas that hold in no instance. `None` if that is not known.
    fn impossible(&self, model: &Model, formulas: &[Expr], chosen: &[usize], spec: &ScopeSpec) -> Option<Vec<usize>> {
        let mut open = chosen.to_vec();
        let mut impossible = Vec::new();
        while let Some(index) = open.pop() {
            match self.find(model, &formulas[index], spec) {
                Answer::Found(instance) => open.retain(|&other| !self.holds(model, &instance, &formulas[other])),
                Answer::None => impossible.insert(0, index),
                Answer::Unknown => return None,
            }
        }
        Some(impossible)
    }

    /// Drops one member at a time while the rest are known to be unsatisfiable.
    pub fn minimised<T: Clone>(&self, members: &[T], answer: impl Fn(&[T]) -> Answer) -> Vec<T> {
        let mut kept = members.to_vec();
        for index in (0..members.len()).rev() {
            let mut rest = kept.clone();
            rest.remove(index);
            if answer(&rest).is_none() {
                kept = rest;
            }
        }
        kept
    }
}
