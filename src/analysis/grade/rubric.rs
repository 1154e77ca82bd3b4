//! Settles what is graded and at which scopes, and makes sure that the reference can tell right from wrong.

use itertools::Itertools;

use super::compare::{call, question};
use super::reach::callees;
use crate::analysis::job::{Job, describe_halt};
use crate::analysis::{Request, Verdict};
use crate::budget::Budget;
use crate::model::{Command, Expr, ExprKind, FuncId, Model, Quantifier, ScopeSpec, Target};
use crate::problem::{Halt, Scopes};
use crate::source::{Code, Diagnostic, FileId, closest};

/// A name in the submissions, and the name in the reference that it is compared with.
#[derive(Clone, Debug)]
pub struct Pairing {
    pub submitted: String,
    pub reference: String,
}

pub struct Rubric {
    pub model: Model,
    pub exercises: Vec<Exercise>,
    /// About the reference, for whoever wrote it.
    pub warnings: Vec<Diagnostic>,
}

pub struct Exercise {
    /// The name in the submissions.
    pub name: String,
    pub reference: FuncId,
    /// Distinct, and never none. A fault at any of them counts.
    pub scopes: Vec<Scope>,
}

pub struct Scope {
    pub written: ScopeSpec,
    pub derived: Scopes,
}

type Failure = Box<Diagnostic>;

impl Rubric {
    /// With no pairings, every public predicate of the main file is graded. `scopes` replaces those of the commands.
    pub fn new(
        model: Model,
        pairings: &[Pairing],
        scopes: Option<ScopeSpec>,
        request: &Request,
    ) -> Result<Rubric, Failure> {
        let own = model.func_ids().filter(|&func| model[func].span.file == FileId(0)).collect_vec();
        let public = own.iter().map(|&func| &model[func]).filter(|func| func.result.is_none() && !func.is_private);
        let all =
            public.map(|func| Pairing { submitted: func.name.clone(), reference: func.name.clone() }).collect_vec();
        let pairings = if pairings.is_empty() { &all } else { pairings };
        if pairings.is_empty() {
            let error = Diagnostic::error(Code::NoPredicates, "the reference has no public predicate to grade");
            return Err(error.hint("add one, or name a function or a private predicate with `--pred`").into());
        }
        let mut rubric = Rubric { model, exercises: Vec::new(), warnings: Vec::new() };
        for Pairing { submitted, reference } in pairings {
            let reference = named(&rubric.model, &own, reference)?;
            let written = scopes.clone().map_or_else(|| stated_scopes(&rubric.model, reference), |given| vec![given]);
            let scopes = rubric.telling_scopes(reference, written, request)?;
            rubric.exercises.push(Exercise { name: submitted.clone(), reference, scopes });
        }
        Ok(rubric)
    }

    /// Leaves out the scopes that have no instance at all, at which any submission would be correct.
    fn telling_scopes(&mut self, id: FuncId, all: Vec<ScopeSpec>, request: &Request) -> Result<Vec<Scope>, Failure> {
        let (model, func) = (&self.model, &self.model[id]);
        let holds = match func.result {
            None => call(model, id, id),
            Some(_) => Expr::formula(ExprKind::Size(Quantifier::Some, call(model, id, id)), func.span),
        };
        let (mut scopes, mut possible) = (Vec::<Scope>::new(), [false; 2]);
        for written in all.into_iter().map(|written| at_full_size(model, written)) {
            let budget = Budget::new(request.timeout, request.cancel.clone());
            let commands = [holds.clone(), holds.negated()].map(|goal| question(func, goal, &written));
            let job =
                |command| Job::new(model, command, request, &budget).map_err(|halt| describe_halt(halt, command).1);
            let jobs = [job(&commands[0])?, job(&commands[1])?];
            if scopes.iter().any(|earlier| earlier.derived == jobs[0].scopes) {
                continue;
            }
            let found = [may_hold(&jobs[0])?, may_hold(&jobs[1])?];
            possible = [possible[0] || found[0], possible[1] || found[1]];
            if found.contains(&true) {
                scopes.push(Scope { derived: jobs[0].scopes.clone(), written });
            }
        }
        let (name, span) = (&func.name, func.span);
        if scopes.is_empty() {
            let message = format!("the reference has no instance in the scopes of `{name}`, so any answer would pass");
            let hint = "its facts or the bounds of the parameters cannot be met; `temper check` shows why";
            return Err(Diagnostic::error(Code::VacuousReference, message).at(span).hint(hint).into());
        }
        if possible.contains(&false) && func.result.is_none() {
            let message = format!("within its scopes, `{name}` {} holds", if possible[0] { "always" } else { "never" });
            let hint = "it may follow from the facts or contradict them, or the scopes may be too small";
            self.warnings.push(Diagnostic::warning(Code::ConstantReference, message).at(span).hint(hint));
        }
        Ok(scopes)
    }
}

/// False only if the job is shown to have no instance.
fn may_hold(job: &Job) -> Result<bool, Diagnostic> {
    job.is_satisfiable(job.question()).or_else(|halt: Halt| match describe_halt(halt, job.command) {
        (Verdict::Error, error) => Err(error),
        _ => Ok(true),
    })
}

fn named(model: &Model, own: &[FuncId], name: &str) -> Result<FuncId, Failure> {
    match own.iter().copied().filter(|&func| model[func].name == name).collect_vec()[..] {
        [only] => Ok(only),
        [first, second, ..] => {
            let error = Diagnostic::error(Code::AmbiguousName, format!("the reference defines `{name}` twice"));
            Err(error.at(model[second].span).label(model[first].span, "the first is here").hint("rename one").into())
        }
        [] => {
            let error = Diagnostic::error(Code::UnknownName, format!("the reference's file has no predicate `{name}`"));
            let near = closest(name, own.iter().map(|&func| &*model[func].name));
            Err(near.into_iter().fold(error, |error, near| error.hint(format!("did you mean `{near}`?"))).into())
        }
    }
}

/// Those of the commands that are named after the function or, failing that, use it or, failing that, of all.
fn stated_scopes(model: &Model, func: FuncId) -> Vec<ScopeSpec> {
    let names = |command: &Command| command.target == Target::Func(func) || command.label == model[func].name;
    let uses = |command: &Command| callees(model, &command.formula).contains(&func);
    let is_written = |command: &Command| !command.span.range().is_empty();
    let tests: [&dyn Fn(&Command) -> bool; 3] = [&names, &uses, &is_written];
    let scopes_of = |test: &dyn Fn(&Command) -> bool| {
        model.commands.iter().filter(|command| test(command)).map(|command| command.scopes.clone()).collect_vec()
    };
    tests.into_iter().map(scopes_of).find(|scopes| !scopes.is_empty()).unwrap_or_else(|| vec![ScopeSpec::default()])
}

/// A scope that grows stands for its last size, and `steps` counts only where something can change.
fn at_full_size(model: &Model, mut written: ScopeSpec) -> ScopeSpec {
    for scope in &mut written.sigs {
        scope.size = scope.growth.take().map(|(last, _)| last).filter(|&last| last < u32::MAX).unwrap_or(scope.size);
    }
    let can_change = model.sigs.iter().any(|sig| sig.is_var) || model.fields.iter().any(|field| field.is_var);
    ScopeSpec { steps: written.steps.filter(|_| can_change), ..written }
}
