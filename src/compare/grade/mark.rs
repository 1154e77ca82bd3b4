//! Compares one answer of a submission with its reference, and says only what its author may read.

use super::{Direction, Exercise, Fault, Grade, Mark};
use crate::answer::Request;
use crate::compare::comparison::{Comparison, Definition, Disagreement, foreign_string};
use crate::compare::merge::Merged;
use crate::compare::{Finding, When};
use crate::model::{FuncId, Model, ScopeSpec, Submission};
use crate::source::{Code, Diagnostic, Span};

/// A call of `func` on the parameters of the reference, whose bounds apply to both.
pub fn as_exercise(model: &Model, func: FuncId, reference: FuncId) -> Definition {
    let body = model.call_expr(func, model[reference].param_vars());
    Definition { result: None, body, ..Definition::of_func(model, reference) }
}

/// `answer` is a function of the submission, which is the second model of `merged`.
pub fn mark(merged: &Merged, submission: &Submission, exercise: &Exercise, answer: FuncId, request: &Request) -> Mark {
    let model = &*exercise.subject.ground(&merged.model);
    let wanted = Definition { result: None, ..Definition::of_func(model, exercise.reference) };
    let given = as_exercise(model, merged.func(answer), exercise.reference);
    let swapped = with_answer_in_facts(model, exercise.reference, &given);
    let scopes: Vec<ScopeSpec> = exercise.scopes.iter().map(|scope| scope.written.clone()).collect();
    let budget = request.budget();
    let when = exercise.when.unwrap_or(When::FirstState);
    let confine = |diagnostic| confine(diagnostic, merged, submission, answer);

    let mut faults = Vec::new();
    let mut doubt = None;
    for (direction, ours, theirs) in [(Direction::TooStrict, &wanted, &given), (Direction::TooLoose, &given, &wanted)] {
        let mut finding = Finding::Nothing;
        for model in std::iter::once(model).chain(&swapped) {
            let comparison =
                Comparison { model, scopes: &scopes, settings: request.settings(), budget: budget.clone() };
            finding = finding.or_else(|| comparison.only(ours, theirs, when));
        }
        match finding {
            Finding::Nothing => {}
            Finding::Found(disagreement) => faults.push(fault(direction, *disagreement)),
            Finding::Unknown(mut reasons) => {
                let reason = reasons.pop().unwrap_or_else(|| Diagnostic::warning(Code::Limit, "no answer was reached"));
                let is_the_answers_fault =
                    reason.is_error() && !matches!(reason.code, Code::InternalError | Code::Solver);
                if is_the_answers_fault {
                    return Mark::invalid(confine(reason));
                }
                doubt.get_or_insert(reason);
            }
        }
    }
    if faults.is_empty() && doubt.is_none() {
        doubt = foreign_string(model, &wanted, &given, "the reference's");
    }
    let grade = match &faults[..] {
        _ if doubt.is_some() => Grade::Unknown,
        [] => Grade::Correct,
        [Fault { direction: Direction::TooStrict, .. }] => Grade::TooStrict,
        [_] => Grade::TooLoose,
        _ => Grade::Both,
    };
    Mark { faults, diagnostics: Vec::from_iter(doubt.map(confine)), answer: Some(answer), ..Mark::bare(grade) }
}

/// The model with the answer in place of the reference, if the facts use that.
///
/// Under `fact { always (push or pop) }` no trace has a step that is neither, so a `push` that forgets a frame
/// condition would agree with the reference on all of them. The extra steps show once the fact uses the answer.
/// An answer that means the same changes no instance in this way, so no false fault can come of it.
pub fn with_answer_in_facts(model: &Model, reference: FuncId, answer: &Definition) -> Option<Model> {
    if !model.callees(model.shared_roots()).contains(&reference) {
        return None;
    }
    let mut swapped = model.clone();
    swapped.funcs[reference.0 as usize].body = answer.body.clone();
    Some(swapped)
}

fn fault(direction: Direction, Disagreement { counterexample, state, arguments }: Disagreement) -> Fault {
    let mut instance = counterexample.instance;
    // They would show the reference's variables.
    instance.witnesses.clear();
    Fault { direction, instance, state, arguments }
}

/// Moves a diagnostic about the merged model into the submission: to the answer, unless it lies there already.
fn confine(mut diagnostic: Diagnostic, merged: &Merged, submission: &Submission, answer: FuncId) -> Diagnostic {
    let own_place = |span: Span| merged.in_second(span).filter(|span| span.file == submission.file);
    let labels = diagnostic.labels.into_iter();
    diagnostic.labels = labels.filter_map(|(span, reason)| Some((own_place(span)?, reason))).collect();
    if diagnostic.code == Code::InternalError {
        diagnostic.message = "temper failed on this predicate".to_owned();
    }
    let span = diagnostic.span.and_then(own_place).unwrap_or(submission.model[answer].span);
    diagnostic.at(span)
}
