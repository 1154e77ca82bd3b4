//! Looks for instances on which an answer and its reference disagree.

use super::reach::foreign_string;
use super::{Direction, Exercise, Fault, Grade, Mark};
use crate::analysis::job::{Job, describe_halt};
use crate::analysis::{Request, Verdict};
use crate::budget::Budget;
use crate::instance::{Instance, Skolem};
use crate::model::*;
use crate::source::{Code, Diagnostic};

/// `check { no params | goal }`, with the parameters of `func`. Being a check, it has its instance made small.
pub fn question(func: &Func, goal: Expr, scopes: &ScopeSpec) -> Command {
    let (span, decls) = (func.span, func.params.clone());
    let sought = match decls.is_empty() {
        // As a plain conjunct, a `pred/totalOrder` would fill its scope, and so hide the smaller instances.
        true => ExprKind::Or(vec![goal]),
        false => ExprKind::Quantified { quantifier: Quantifier::Some, decls, body: goal },
    };
    let (kind, label, formula) = (CommandKind::Check, "grade".to_owned(), Expr::formula(sought, span).negated());
    Command { kind, label, span, target: Target::Block, formula, scopes: scopes.clone(), expect: None, previous: None }
}

/// A call of `func` on the parameters of `reference`.
pub fn call(model: &Model, func: FuncId, reference: FuncId) -> Expr {
    let span = model[func].span;
    let args = model[reference].param_vars().map(|var| Expr::new(ExprKind::Var(var), model[var].ty.clone(), span));
    Expr::new(ExprKind::Call(func, args.collect()), model[func].body.ty.clone(), span)
}

/// The formula that a fault meets, over the reference's parameters.
fn disagreement(model: &Model, reference: FuncId, answer: FuncId, direction: Direction) -> Expr {
    let (span, wanted, given) = (model[answer].span, call(model, reference, reference), call(model, answer, reference));
    let (has, lacks) = match direction {
        Direction::TooStrict => (wanted, given),
        Direction::TooLoose => (given, wanted),
    };
    if has.ty == Type::Formula {
        return Expr::formula(ExprKind::And(vec![has, lacks.negated()]), span);
    }
    let within = Bound { multiplicity: Multiplicity::Set, shape: Shape::Plain(lacks) };
    Expr::formula(ExprKind::In(has, within), span).negated()
}

pub fn compare(guest: &Guest, exercise: &Exercise, answer: FuncId, request: &Request) -> Mark {
    let (model, reference) = (&guest.model, &guest.model[exercise.reference]);
    let budget = Budget::new(request.timeout, request.cancel.clone());
    let (mut faults, mut doubt) = (Vec::new(), None);
    for direction in [Direction::TooStrict, Direction::TooLoose] {
        let goal = disagreement(model, exercise.reference, answer, direction);
        let commands = exercise.scopes.iter().map(|scope| question(reference, goal.clone(), &scope.written));
        match first_instance(model, commands, request, &budget) {
            Ok(found) => faults.extend(found.map(|instance| fault(model, reference, direction, instance))),
            Err(why) if why.is_error() && !matches!(why.code, Code::InternalError | Code::Solver) => {
                return Mark::invalid(discreet(*why, guest, answer));
            }
            Err(why) => doubt = doubt.or(Some(discreet(*why, guest, answer))),
        }
    }
    // Each literal adds an atom to `String`, which may leave the facts with no instance to disagree on.
    if let Some(literal) = foreign_string(model, answer, exercise.reference).filter(|_| faults.is_empty()) {
        let message = "no fault was found, but this string is not the reference's, and changes what `String` holds";
        doubt =
            doubt.or(Some(discreet(Diagnostic::warning(Code::ForeignString, message).at(literal.span), guest, answer)));
    }
    let grade = match &faults[..] {
        _ if doubt.is_some() => Grade::Unknown,
        [] => Grade::Correct,
        [Fault { direction: Direction::TooStrict, .. }] => Grade::TooStrict,
        [_] => Grade::TooLoose,
        _ => Grade::Both,
    };
    Mark { grade, faults, diagnostics: Vec::from_iter(doubt) }
}

/// An instance of any of the commands, or none if none has one, or else the reason why that is not known.
fn first_instance(
    model: &Model,
    commands: impl Iterator<Item = Command>,
    request: &Request,
    budget: &Budget,
) -> Result<Option<Instance>, Box<Diagnostic>> {
    let mut doubt = None;
    for command in commands {
        let job = Job::new(model, &command, request, budget).map_err(|halt| describe_halt(halt, &command).1)?;
        let mut outcome = job.run(None);
        match outcome.verdict {
            Verdict::Sat => return Ok(outcome.instances.pop()),
            Verdict::Unsat => {}
            Verdict::Unknown | Verdict::Error => {
                let unexplained = || Diagnostic::warning(Code::Limit, "no answer was reached");
                doubt = Some(outcome.diagnostics.pop().unwrap_or_else(unexplained));
            }
        }
    }
    doubt.map_or(Ok(None), |why| Err(why.into()))
}

fn fault(model: &Model, reference: &Func, direction: Direction, mut instance: Instance) -> Fault {
    let witnesses = std::mem::take(&mut instance.witnesses);
    let argument = |var: VarId| {
        let witness = witnesses.iter().find(|witness| witness.var == var && witness.name.is_some())?;
        Some(Skolem { name: model[var].name.clone(), ty: model[var].ty.clone(), value: witness.value.clone() })
    };
    Fault { direction, arguments: reference.param_vars().filter_map(argument).collect(), instance }
}

/// Moves a diagnostic to the answer, unless it lies in the submission already.
fn discreet(mut diagnostic: Diagnostic, guest: &Guest, answer: FuncId) -> Diagnostic {
    diagnostic.labels.retain(|(span, _)| span.file == guest.file);
    if diagnostic.code == Code::InternalError {
        diagnostic.message = "temper failed on this predicate".to_owned();
    }
    let span = diagnostic.span.filter(|span| span.file == guest.file).unwrap_or(guest.model[answer].span);
    diagnostic.at(span)
}
