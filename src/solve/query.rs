//! A query is a value: a model, a goal, scopes, which constraints may fix an order, and an effort.
//!
//! Other queries are made from it by changing one of those. Side questions, which audits and explanations
//! ask by the dozen, get a ration of work and want no instance.

use std::sync::Arc;
use std::time::Duration;

use super::{Search, Settings};
use crate::budget::Budget;
use crate::eval::{self, Rejection};
use crate::instance::Instance;
use crate::model::{CommandKind, Expr, ExprKind, Goal, Model, ScopeSpec};
use crate::problem::{self, FixedOrders, Given, Halt, Input, Members, Problem, Reach, Scopes};
use crate::source::{Code, Diagnostic};

/// How long a unit of work may last on average before the clock stops a side question instead.
const SLOWEST_UNIT: Duration = Duration::from_millis(5);

#[derive(Clone)]
pub struct Query<'a> {
    pub model: &'a Model,
    pub goal: Goal,
    /// The scopes as they were stated.
    pub spec: ScopeSpec,
    /// The sizes that follow from them.
    pub scopes: Scopes,
    pub orders: FixedOrders,
    /// What it asks of particular atoms, beside its goal.
    pub given: Arc<Given>,
    pub settings: Settings,
    pub budget: Budget,
}

impl<'a> Query<'a> {
    /// Means what a command with this goal and these scopes means. Fails for scopes that do not fit the
    /// model, and for recursion.
    pub fn new(
        model: &'a Model,
        goal: Goal,
        spec: ScopeSpec,
        settings: Settings,
        budget: Budget,
    ) -> Result<Query<'a>, Halt> {
        let is_temporal = Reach::of(model, &goal.formula)?.is_temporal;
        let scopes = Scopes::derive(model, &spec, goal.span, is_temporal)?;
        Ok(Query {
            model,
            goal,
            spec,
            scopes,
            orders: FixedOrders::OfFactsAndGoal,
            given: Arc::default(),
            settings,
            budget,
        })
    }

    /// The same query at other scopes.
    pub fn at(&self, spec: ScopeSpec) -> Result<Query<'a>, Halt> {
        let scopes = Scopes::derive(self.model, &spec, self.goal.span, self.scopes.steps.is_some())?;
        Ok(Query { spec, scopes, ..self.clone() })
    }

    pub fn on(&self, budget: Budget) -> Query<'a> {
        Query { budget, ..self.clone() }
    }

    /// The same query on a ration of work.
    pub fn rationed(&self, work: u64) -> Query<'a> {
        let time = SLOWEST_UNIT.saturating_mul(u32::try_from(work).unwrap_or(u32::MAX));
        self.on(self.budget.rationed(work).at_most(time))
    }

    /// Looks for an instance of these formulas instead, among the same atoms.
    pub fn seeking(&self, formulas: &[Expr]) -> Query<'a> {
        // A string is an atom only where it is mentioned.
        let nodes = self.model.nodes([&self.goal.formula]).into_iter();
        let strings = nodes.filter(|node| matches!(node.kind, ExprKind::Str(_)));
        let mentions = strings.map(|it| Expr::formula(ExprKind::Equal(it.clone(), it.clone()), it.span));
        let formula = Expr::all_of(mentions.chain(formulas.iter().cloned()), self.goal.span);
        Query { goal: Goal { kind: CommandKind::Run, formula, ..self.goal.clone() }, ..self.clone() }
    }

    /// All that its answer depends on, the goal first.
    pub fn reached(&self) -> Vec<&Expr> {
        self.model.reached(&self.goal.formula)
    }

    /// Whether its traces may have any length.
    pub fn is_unbounded(&self) -> bool {
        self.scopes.steps.is_some_and(|steps| steps.max.is_none())
    }

    pub fn input(&self) -> Input<'_> {
        Input {
            model: self.model,
            goal: &self.goal,
            scopes: &self.scopes,
            orders: self.orders,
            no_overflow: self.settings.no_overflow,
            tuning: self.settings.tuning,
            members: Members::All,
            relaxed: &[],
            kept: None,
            given: &self.given,
            keys: &[],
        }
    }

    pub fn problem(&self) -> Result<Problem, Halt> {
        problem::build(self.input(), &self.budget)
    }

    /// A search on a solver that takes assumptions and counts its work.
    pub fn side_search<'p>(&self, problem: &'p Problem) -> Search<'p> {
        Search::new(problem, &self.settings.side_backend(), &self.budget)
    }

    /// Whether the facts and these formulas have an instance, which is neither read nor re-checked.
    pub fn admits(&self, formulas: &[Expr]) -> Result<bool, Halt> {
        self.seeking(formulas).has_instance()
    }

    /// Whether it has an instance, which is neither read nor re-checked.
    pub fn has_instance(&self) -> Result<bool, Halt> {
        let problem = self.problem()?;
        let mut search = self.side_search(&problem);
        if search.short_instance(&[])?.is_some() {
            return Ok(true);
        }
        self.require_bound(&search)?;
        Ok(false)
    }

    /// Fails for open-ended steps, where finding no trace shows nothing.
    pub fn require_bound(&self, search: &Search) -> Result<(), Halt> {
        if self.is_unbounded() {
            return Err(Halt::limit(format!("only traces of up to {} steps were searched", search.longest())));
        }
        Ok(())
    }

    /// Has the evaluator confirm an instance. Gives a warning if that is beyond it.
    pub fn recheck(&self, instance: &Instance) -> Result<Option<Diagnostic>, Halt> {
        let Query { model, goal, scopes, given, settings, budget, .. } = self;
        let checked = eval::recheck(model, goal, scopes, instance, settings.no_overflow, budget)
            .and_then(|()| eval::recheck_given(model, given, instance, settings.no_overflow, budget));
        match checked {
            Ok(()) => Ok(None),
            Err(Rejection::Stopped(stop)) => Err(stop.into()),
            Err(Rejection::Undecided(why)) => {
                let message = format!("this instance could be re-checked only in part: {why}");
                Ok(Some(Diagnostic::warning(Code::PartlyChecked, message).at(self.goal.span)))
            }
            Err(Rejection::Violated { span, what }) => {
                let message = format!("the instance that was found failed its re-check: {what}");
                let hint = "this is a bug in temper, not in the model; please report it with the model";
                Err(Diagnostic::error(Code::InternalError, message).at(span).hint(hint).into())
            }
        }
    }
}
