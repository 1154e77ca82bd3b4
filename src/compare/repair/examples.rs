//! The instances that an edit is tried on before the solver is asked.

use itertools::Itertools;

use super::screen::{Example, Lanes};
use crate::answer::Request;
use crate::compare::When;
use crate::compare::comparison::Comparison;
use crate::compare::grade::{Exercise, Fault, Mark};
use crate::explain::falsifying_binding;
use crate::model::{Expr, FuncId, Model, Quantifier};
use crate::solve::sample;

/// The ration for drawing each half of the examples.
const DRAWING_WORK: u64 = 40_000;
/// The ration for finding the arguments of one example.
const BINDING_WORK: u64 = 10_000;
/// About how many lanes a trace takes.
const LANES_OF_A_TRACE: usize = 3;

/// Instances of the reference's facts: by turns one in which it holds, and one in which it does not.
pub fn draw(model: &Model, exercise: &Exercise, request: &Request) -> Vec<Example> {
    let model = &*exercise.subject.ground(model);
    let func = &model[exercise.reference];
    let call = model.call_expr(exercise.reference, func.param_vars());
    let holds = if func.result.is_some() { call.as_set().sized(Quantifier::Some) } else { call };
    let [holding, failing] = [holds.negated(), holds].map(|claim| refuting(model, exercise, &claim, request));
    holding.into_iter().interleave(failing).collect()
}

/// Instances with arguments for which the claim is false; none if a limit is reached first.
fn refuting(model: &Model, exercise: &Exercise, claim: &Expr, request: &Request) -> Vec<Example> {
    let func = &model[exercise.reference];
    let in_every_state = exercise.when == Some(When::EveryState);
    let closed = claim.quantified(Quantifier::All, &func.params, func.span);
    let closed = if in_every_state { closed.always() } else { closed };
    let comparison = Comparison { model, scopes: &[], settings: request.settings(), budget: request.budget() };
    let Ok(query) = comparison.query(closed, &exercise.scopes[0].written) else { return Vec::new() };

    let count = Lanes::COUNT / 2 / if query.scopes.steps.is_some() { LANES_OF_A_TRACE } else { 1 };
    let mut examples = Vec::new();
    for instance in sample(&query.rationed(DRAWING_WORK), count) {
        let times = if in_every_state { instance.states.len() } else { 1 };
        let arguments = match func.params[..] {
            [] => Some(Vec::new()),
            _ => falsifying_binding(&query.rationed(BINDING_WORK), &instance, &func.params, claim, times)
                .map(|binding| binding.values.into_iter().map(|argument| argument.value).collect_vec()),
        };
        let arguments = arguments.filter(|arguments| arguments.len() == func.param_vars().count());
        examples.extend(arguments.map(|arguments| Example { instance, arguments }));
    }
    examples
}

/// The instances on which an answer is wrong, but for those whose arguments were not all found.
pub fn of_faults(mark: &Mark, model: &Model, answer: FuncId) -> Vec<Example> {
    let faults = mark.faults.iter().filter(|fault| fault.arguments.len() == model[answer].param_vars().count());
    let example = |fault: &Fault| Example {
        instance: fault.instance.clone(),
        arguments: fault.arguments.iter().map(|argument| argument.value.clone()).collect(),
    };
    faults.map(example).collect()
}
