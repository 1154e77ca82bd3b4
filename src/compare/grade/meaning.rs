//! Do two answers to one exercise mean the same? A rubric's hints and the summary of a class both ask that.
//!
//! Only the solver can say that they do. That they do not is often plain from an instance that is known already,
//! and evaluating on one costs far less.

use std::collections::BTreeSet;

use super::mark::{as_exercise, with_answer_in_facts};
use super::{Exercise, Fault};
use crate::answer::Request;
use crate::compare::comparison::{Comparison, Disagreement, foreign_string};
use crate::compare::counterparts::Counterparts;
use crate::compare::forms::Forms;
use crate::compare::merge::Merged;
use crate::compare::{Finding, When};
use crate::eval::{Env, Evaluator, Rel, Value};
use crate::instance::{Instance, Skolem, Tuple};
use crate::model::{FuncId, Model, ScopeSpec};

/// The ration for evaluating one answer on one instance.
const PROBE_WORK: u64 = 100_000;
/// The most tuples of a function's value that are compared.
const MAX_TUPLES: usize = 10_000;

/// A function that fits an exercise, in a model that is the reference with more functions.
#[derive(Clone, Copy)]
pub struct Answer<'a> {
    pub model: &'a Model,
    pub func: FuncId,
}

/// An instance, a state and arguments, on which some two answers disagree.
pub struct Probe {
    instance: Instance,
    state: usize,
    arguments: Vec<Skolem>,
}

/// What an answer comes to on a probe.
#[derive(PartialEq, Eq)]
pub enum Reading {
    Truth(bool),
    Tuples(BTreeSet<Tuple>),
}

impl Probe {
    pub fn of_fault(fault: &Fault) -> Probe {
        Probe { instance: fault.instance.clone(), state: fault.state.unwrap_or(0), arguments: fault.arguments.clone() }
    }

    fn of_disagreement(Disagreement { counterexample, state, arguments }: Disagreement) -> Probe {
        let mut instance = counterexample.instance;
        // They are values of variables, whose numbers mean something else in another submission.
        instance.witnesses.clear();
        Probe { instance, state: state.unwrap_or(0), arguments }
    }

    /// `None` if the evaluator cannot tell.
    pub fn read(&self, answer: Answer, exercise: &Exercise, request: &Request) -> Option<Reading> {
        let definition = as_exercise(answer.model, answer.func, exercise.reference);
        if definition.vars().count() != self.arguments.len() {
            return None;
        }
        let mut env = Env::default();
        for (var, argument) in definition.vars().zip(&self.arguments) {
            env = env.bind(var, Rel::of_relation(argument.ty.arity(), &argument.value));
        }
        let is_function = answer.model[exercise.reference].result.is_some();
        let call = if is_function { definition.body.as_set() } else { definition.body };
        let budget = request.budget().rationed(PROBE_WORK);
        let mut evaluator = Evaluator::new(answer.model, &self.instance, request.no_overflow, &budget);
        match evaluator.value(&call, &env, self.state).ok()? {
            Value::Formula(truth) => Some(Reading::Truth(truth)),
            Value::Relation(value) => Some(Reading::Tuples(value.list(MAX_TUPLES).ok()?.iter().cloned().collect())),
            Value::Int(_) => None,
        }
    }

    /// Whether both answers can be read here, and differ.
    pub fn separates(&self, answers: [Answer; 2], exercise: &Exercise, request: &Request) -> bool {
        match answers.map(|answer| self.read(answer, exercise, request)) {
            [Some(first), Some(second)] => first != second,
            _ => false,
        }
    }
}

/// Compares two answers as one is compared with the reference: at the exercise's scopes and in its states, under the
/// reference's facts, and under those facts with either answer in the reference's place.
pub fn difference([first, second]: [Answer; 2], exercise: &Exercise, request: &Request) -> Finding<Probe> {
    let merged = Merged::new(first.model, second.model, Counterparts::identical(first.model));
    let model = &*exercise.subject.ground(&merged.model);
    let left = as_exercise(model, first.func, exercise.reference);
    let right = as_exercise(model, merged.func(second.func), exercise.reference);
    let mut forms = Forms::new(model);
    if forms.of_definition(&left) == forms.of_definition(&right) {
        return Finding::Nothing;
    }

    let in_facts = |answer| with_answer_in_facts(model, exercise.reference, answer);
    let swapped: Vec<Model> = [&left, &right].into_iter().filter_map(in_facts).collect();
    let scopes: Vec<ScopeSpec> = exercise.scopes.iter().map(|scope| scope.written.clone()).collect();
    let when = exercise.when.unwrap_or(When::FirstState);
    let budget = request.budget();
    let mut finding = Finding::Nothing;
    for model in std::iter::once(model).chain(&swapped) {
        let comparison = Comparison { model, scopes: &scopes, settings: request.settings(), budget: budget.clone() };
        for (ours, theirs) in [(&left, &right), (&right, &left)] {
            finding = finding.or_else(|| comparison.only(ours, theirs, when).map(Probe::of_disagreement));
        }
    }
    finding.or_else(|| {
        let doubt = foreign_string(model, &left, &right, "the other answer's");
        let doubt = doubt.or_else(|| foreign_string(model, &right, &left, "the other answer's"));
        doubt.map_or(Finding::Nothing, |doubt| Finding::Unknown(vec![doubt]))
    })
}
