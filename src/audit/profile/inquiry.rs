//! Asks whether a situation can arise, of the model and of its declarations alone, and keeps the findings.
//!
//! Every instance that is found is kept, and most questions are answered by evaluating them on those.

use super::{Census, Declared, Finding, Profile, Topic, Undecided};
use crate::budget::Budget;
use crate::eval::{Env, Evaluator, Value};
use crate::instance::Instance;
use crate::model::{CommandKind, Expr, ExprKind, Goal, Model, Quantifier, ScopeSpec};
use crate::problem::{Halt, Scopes};
use crate::solve::{Query, Settings, Verdict, Wanted, solve};
use crate::source::{Code, Diagnostic, Span};

/// The ration of one question.
const WORK: u64 = 300_000;
/// The most instances that are kept.
const MAX_INSTANCES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Possible,
    /// The facts rule it out.
    Forbidden,
    /// The declarations and scopes rule it out by themselves.
    Undeclared,
    Unknown,
}

impl Answer {
    pub fn is_impossible(self) -> bool {
        matches!(self, Answer::Forbidden | Answer::Undeclared)
    }
}

pub struct Inquiry<'a> {
    facts: Instances<'a>,
    declarations: Instances<'a>,
    forced: Vec<Finding>,
    allowed: Vec<Finding>,
    undecided: Vec<Undecided>,
}

impl<'a> Inquiry<'a> {
    /// `facts` and `declarations` are made from `model`.
    pub fn new(
        model: &Model,
        facts: &'a Model,
        declarations: &'a Model,
        spec: ScopeSpec,
        settings: &Settings,
        budget: &Budget,
    ) -> Result<Inquiry<'a>, Halt> {
        // A string is an atom only where it is mentioned, so the goal mentions those of the facts and commands.
        let goals = model.commands.iter().map(|command| &command.formula);
        let nodes = model.nodes(model.shared_roots().into_iter().chain(goals));
        let strings = nodes.into_iter().filter(|node| matches!(node.kind, ExprKind::Str(_)));
        let span = model.commands[0].span;
        let formula = Expr::all_of(strings.map(|string| string.sized(Quantifier::Some)), span);
        let goal = Goal { kind: CommandKind::Run, formula, name: "profile".into(), span };
        let steps = spec.steps.map_or(span, |steps| steps.span);
        let query = Query::new(facts, goal, spec, settings.clone(), budget.clone())?;
        if query.is_unbounded() {
            let error = Diagnostic::error(Code::BadScope, "a profile needs a bound on the steps").at(steps);
            return Err(error.hint("give one, such as `10 steps`").into());
        }
        Ok(Inquiry {
            declarations: Instances { query: Query { model: declarations, ..query.clone() }, known: Vec::new() },
            facts: Instances { query, known: Vec::new() },
            forced: Vec::new(),
            allowed: Vec::new(),
            undecided: Vec::new(),
        })
    }

    pub fn scopes(&self) -> &Scopes {
        &self.facts.query.scopes
    }

    /// The largest count that is exact. Where integers wrap, counts still differ until they have gone right round.
    pub fn most_counted(&self) -> u64 {
        let integers = 1u64 << self.scopes().bitwidth;
        if self.facts.query.settings.no_overflow { (integers / 2).saturating_sub(1) } else { integers - 1 }
    }

    /// `None` if that is not decided. Fails if the facts cannot be solved at all.
    pub fn has_instance(&mut self) -> Result<Option<bool>, Halt> {
        match self.facts.search(&Expr::all_of([], self.facts.query.goal.span)) {
            Ok(is_found) => Ok(Some(is_found)),
            Err(obstacle) if obstacle.is_error() => Err((*obstacle).into()),
            Err(_) => Ok(None),
        }
    }

    /// Whether some instance meets the closed formula.
    pub fn ask(&mut self, subject: &Declared, topic: Topic, situation: &Expr) -> Answer {
        if self.facts.has_known(situation) {
            return Answer::Possible;
        }
        // The declarations are asked first, since they answer quickly. What they rule out, the facts do too.
        if !self.declarations.has_known(situation) && matches!(self.declarations.search(situation), Ok(false)) {
            return Answer::Undeclared;
        }
        match self.facts.search(situation) {
            Ok(true) => Answer::Possible,
            Ok(false) => Answer::Forbidden,
            Err(obstacle) => {
                self.leave_open(subject, topic, &obstacle.message);
                Answer::Unknown
            }
        }
    }

    pub fn force(&mut self, subject: &Declared, topic: Topic, text: impl Into<String>) {
        self.forced.push(Finding { subject: subject.clone(), topic, text: text.into(), example: None });
    }

    /// `situation` is one that was found to be possible.
    pub fn allow(&mut self, subject: &Declared, topic: Topic, text: impl Into<String>, situation: &Expr) {
        let found = self.facts.known.iter().find(|instance| self.facts.meets(instance, situation));
        // The witnesses are of variables that the user's model does not have.
        let example = found.map(|instance| Instance { witnesses: Vec::new(), ..instance.clone() });
        self.allowed.push(Finding { subject: subject.clone(), topic, text: text.into(), example });
    }

    pub fn leave_open(&mut self, subject: &Declared, topic: Topic, reason: &str) {
        if !self.undecided.iter().any(|open| open.subject == *subject && open.topic == topic) {
            self.undecided.push(Undecided { subject: subject.clone(), topic, reason: reason.to_owned() });
        }
    }

    pub fn into_profile(self, has_instance: Option<bool>, assumed: Option<Span>, sizes: Vec<Census>) -> Profile {
        let Inquiry { facts, forced, allowed, undecided, .. } = self;
        let Query { spec, scopes, settings, .. } = facts.query;
        let no_overflow = settings.no_overflow;
        Profile { spec, scopes, no_overflow, has_instance, assumed, sizes, forced, allowed, undecided }
    }
}

/// The instances of one model.
struct Instances<'a> {
    query: Query<'a>,
    known: Vec<Instance>,
}

impl Instances<'_> {
    fn has_known(&self, situation: &Expr) -> bool {
        self.known.iter().rev().any(|instance| self.meets(instance, situation))
    }

    fn meets(&self, instance: &Instance, situation: &Expr) -> bool {
        let Query { model, settings, budget, .. } = &self.query;
        let value = Evaluator::new(model, instance, settings.no_overflow, budget).value(situation, &Env::default(), 0);
        matches!(value, Ok(Value::Formula(true)))
    }

    /// Whether the solver finds an instance, or else what kept it from an answer.
    fn search(&mut self, situation: &Expr) -> Result<bool, Box<Diagnostic>> {
        let query = self.query.seeking(std::slice::from_ref(situation)).rationed(WORK);
        let mut solution = solve(&query, Wanted::ANY);
        match solution.verdict {
            Verdict::Sat => {
                if self.known.len() < MAX_INSTANCES {
                    self.known.append(&mut solution.instances);
                }
                Ok(true)
            }
            Verdict::Unsat => Ok(false),
            Verdict::Unknown | Verdict::Error => {
                Err(Box::new(solution.diagnostics.pop().expect("a query with no verdict says why")))
            }
        }
    }
}
