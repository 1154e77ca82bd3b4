//! Looks for instances on which an answer and its reference disagree, and makes them small.

use std::time::Duration;

use super::reach::foreign_string;
use super::{Direction, Exercise, Fault, Grade, Mark};
use crate::analysis::job::{Job, describe_halt};
use crate::analysis::{Request, Verdict};
use crate::budget::Budget;
use crate::instance::{Instance, Skolem};
use crate::model::*;
use crate::problem::Scopes;
use crate::source::Diagnostic;

/// How long a fault that has been found may be made smaller.
const SHRINKING: Duration = Duration::from_secs(1);

/// `run { some params | goal }`, with the parameters of `func`.
pub fn question(func: &Func, goal: Expr, scopes: &ScopeSpec) -> Command {
    let (span, decls) = (func.span, func.params.clone());
    let formula = match decls.is_empty() {
        true => goal,
        false => Expr::formula(ExprKind::Quantified { quantifier: Quantifier::Some, decls, body: goal }, span),
    };
    let (kind, label, scopes) = (CommandKind::Run, "grade".to_owned(), scopes.clone());
    Command { kind, label, span, target: Target::Block, formula, scopes, expect: None, previous: None }
}

/// The formula that a fault meets, over the reference's parameters.
fn disagreement(model: &Model, reference: FuncId, answer: FuncId, direction: Direction) -> Expr {
    let span = model[answer].span;
    let args = model[reference].param_vars().map(|var| Expr::new(ExprKind::Var(var), model[var].ty.clone(), span));
    let submitted = Expr::new(ExprKind::Call(answer, args.collect()), model[answer].body.ty.clone(), span);
    let (has, lacks) = match direction {
        Direction::TooStrict => (model[reference].body.clone(), submitted),
        Direction::TooLoose => (submitted, model[reference].body.clone()),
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
            Err(why) if why.is_error() && !matches!(why.code, "internal-error" | "solver") => {
                return Mark::invalid(discreet(*why, guest, answer));
            }
            Err(why) => doubt = doubt.or(Some(discreet(*why, guest, answer))),
        }
    }
    // Each literal adds an atom to `String`, which may leave the facts with no instance to disagree on.
    if let Some(literal) = foreign_string(model, answer, exercise.reference).filter(|_| faults.is_empty()) {
        let message = "no fault was found, but this string is not the reference's, and changes what `String` holds";
        doubt =
            doubt.or(Some(discreet(Diagnostic::warning("foreign-string", message).at(literal.span), guest, answer)));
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
            Verdict::Sat => return Ok(outcome.instances.pop().map(|found| shrink(job, found))),
            Verdict::Unsat => {}
            Verdict::Unknown | Verdict::Error => {
                let unexplained = || Diagnostic::warning("limit", "no answer was reached");
                doubt = Some(outcome.diagnostics.pop().unwrap_or_else(unexplained));
            }
        }
    }
    doubt.map_or(Ok(None), |why| Err(why.into()))
}

/// An instance in which no top-level signature can lose an atom unless another gains one.
fn shrink(mut job: Job, mut best: Instance) -> Instance {
    job.budget = job.budget.at_most(SHRINKING);
    let (model, full) = (job.model, job.scopes.clone());
    let is_free = |&sig: &SigId| !sig.is_builtin() && full.of(sig).is_some_and(|size| !size.exact);
    let free: Vec<SigId> = model[SigId::UNIV].children.iter().copied().filter(is_free).collect();
    for &sig in &free {
        while best.ever(sig).len() as u32 > fixed_atoms(model, &full, sig) {
            job.scopes = full.clone();
            for &other in &free {
                cap(model, &mut job.scopes, other, best.ever(other).len() as u32 - u32::from(other == sig));
            }
            let Some(smaller) = job.run(None).instances.pop() else { break };
            best = smaller;
        }
    }
    best
}

/// The atoms that exact scopes put in a signature.
fn fixed_atoms(model: &Model, scopes: &Scopes, sig: SigId) -> u32 {
    let below = || model[sig].children.iter().map(|&child| fixed_atoms(model, scopes, child)).sum();
    scopes.of(sig).filter(|size| size.exact).map_or_else(below, |size| size.atoms)
}

fn cap(model: &Model, scopes: &mut Scopes, sig: SigId, atoms: u32) {
    if let Some(size) = scopes.sigs[sig.0 as usize].as_mut().filter(|size| !size.exact) {
        size.atoms = size.atoms.min(atoms);
    }
    model[sig].children.iter().for_each(|&child| cap(model, scopes, child, atoms));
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
    if diagnostic.code == "internal-error" {
        diagnostic.message = "temper failed on this predicate".to_owned();
    }
    let span = diagnostic.span.filter(|span| span.file == guest.file).unwrap_or(guest.model[answer].span);
    diagnostic.at(span)
}
