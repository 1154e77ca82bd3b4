//! Settles what is graded and at which scopes, and makes sure that the reference can tell right from wrong.

use itertools::Itertools;

use super::bench::Bench;
use super::claims::as_predicate;
use super::mark::as_exercise;
use crate::answer::Request;
use crate::compare::When;
use crate::compare::comparison::Comparison;
use crate::model::{ClaimKind, Command, FuncId, Model, Quantifier, ScopeSpec, Target};
use crate::problem::Scopes;
use crate::solve::{OPEN_ENDED_STEPS, Query, Verdict, describe_halt};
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
    /// For the tests, a predicate that says nothing.
    pub reference: FuncId,
    pub subject: Subject,
    /// The states in which it is compared; `None` where nothing can change.
    pub when: Option<When>,
    /// Distinct, and none only for the tests. A fault at any of them counts.
    pub scopes: Vec<Scope>,
}

/// What a submission writes for an exercise.
pub enum Subject {
    /// A predicate or a function.
    Func,
    Claim(ClaimKind),
    /// An assertion that follows from the facts. Under them it means what any true formula does, so it is compared
    /// without them.
    ValidAssertion,
    /// Commands, which are to catch these faulty models.
    Tests(Bench),
}

pub struct Scope {
    pub written: ScopeSpec,
    pub derived: Scopes,
}

type Failure = Box<Diagnostic>;

impl Rubric {
    pub fn empty(model: Model) -> Rubric {
        Rubric { model, exercises: Vec::new(), warnings: Vec::new() }
    }

    /// With no pairings, every public predicate of the main file is graded. `scopes` replaces those of the
    /// commands, and `when` the states in which each predicate is compared.
    pub fn new(
        model: Model,
        pairings: &[Pairing],
        scopes: Option<ScopeSpec>,
        when: Option<When>,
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
        let mut rubric = Rubric::empty(model);
        for Pairing { submitted, reference } in pairings {
            let (reference, mut subject) = named(&mut rubric.model, &own, reference)?;
            let written = scopes.clone().map_or_else(|| stated_scopes(&rubric.model, reference), |given| vec![given]);
            // An assertion or a fact is always read from the first state.
            let when = if subject.claim().is_some() { Some(When::FirstState) } else { when };
            let when =
                rubric.model.is_mutable().then(|| when.unwrap_or_else(|| When::suiting(&rubric.model, reference)));
            if subject.claim() == Some(ClaimKind::Assertion) && is_valid(&rubric.model, reference, &written, request) {
                subject = Subject::ValidAssertion;
            }
            let scopes = rubric.telling_scopes(reference, &subject, written, when, request)?;
            rubric.exercises.push(Exercise { name: submitted.clone(), reference, subject, when, scopes });
        }
        Ok(rubric)
    }

    /// Leaves out the scopes that have no instance at all, at which any submission would be correct.
    fn telling_scopes(
        &mut self,
        id: FuncId,
        subject: &Subject,
        all: Vec<ScopeSpec>,
        when: Option<When>,
        request: &Request,
    ) -> Result<Vec<Scope>, Failure> {
        let model = &*subject.ground(&self.model);
        let func = &model[id];
        let call = as_exercise(model, id, id).body;
        let holds = if func.result.is_some() { call.as_set().sized(Quantifier::Some) } else { call };
        let [never_holds, always_holds] = [holds.negated(), holds].map(|claim| {
            let claim = claim.quantified(Quantifier::All, &func.params, func.span);
            if when == Some(When::EveryState) { claim.always() } else { claim }
        });
        let mut scopes = Vec::<Scope>::new();
        let mut can_hold = false;
        let mut can_fail = false;
        for written in &all {
            let comparison = Comparison { model, scopes: &[], settings: request.settings(), budget: request.budget() };
            let query = |claim| {
                comparison.query(claim, &written.at_full_size()).map_err(|halt| describe_halt(halt, func.span).1)
            };
            let holding = query(never_holds.clone())?;
            if scopes.iter().any(|earlier| earlier.derived == holding.scopes) {
                continue;
            }
            let holds_here = may_have_instance(&holding)?;
            let fails_here = may_have_instance(&query(always_holds.clone())?)?;
            can_hold |= holds_here;
            can_fail |= fails_here;
            if holds_here || fails_here {
                scopes.push(Scope { written: holding.spec, derived: holding.scopes });
            }
        }
        let (name, span) = (&func.name, func.span);
        if scopes.is_empty() {
            let message = format!("the reference has no instance in the scopes of `{name}`, so any answer would pass");
            let hint = "its facts or the bounds of the parameters cannot be met; `temper check` shows why";
            return Err(Diagnostic::error(Code::VacuousReference, message).at(span).hint(hint).into());
        }
        // A predicate that a fact states always holds, but an answer is also tried in its place.
        let is_stated = model.callees(model.shared_roots()).contains(&id);
        if func.result.is_none() && !(can_hold && (can_fail || is_stated)) {
            let message = format!("within its scopes, `{name}` {} holds", if can_hold { "always" } else { "never" });
            let hint = "it may follow from the facts or contradict them, or the scopes may be too small";
            self.warnings.push(Diagnostic::warning(Code::ConstantReference, message).at(span).hint(hint));
        }
        Ok(scopes)
    }
}

/// Whether the predicate is shown to hold in every instance at these scopes.
fn is_valid(model: &Model, id: FuncId, scopes: &[ScopeSpec], request: &Request) -> bool {
    scopes.iter().all(|spec| {
        let comparison = Comparison { model, scopes: &[], settings: request.settings(), budget: request.budget() };
        let query = comparison.query(model.call_expr(id, []), &spec.at_full_size());
        query.is_ok_and(|query| matches!(may_have_instance(&query), Ok(false)))
    })
}

/// False only if the query is shown to have no instance.
fn may_have_instance(query: &Query) -> Result<bool, Diagnostic> {
    // Any bound will do to see whether there are traces, and without one that could never be denied.
    let mut bounded = query.clone();
    if let Some(steps) = &mut bounded.scopes.steps {
        steps.max.get_or_insert(steps.min.max(OPEN_ENDED_STEPS));
    }
    bounded.has_instance().or_else(|halt| match describe_halt(halt, query.goal.span) {
        (Verdict::Error, error) => Err(error),
        _ => Ok(true),
    })
}

/// A predicate or a function comes before an assertion or a fact of its name.
fn named(model: &mut Model, own: &[FuncId], name: &str) -> Result<(FuncId, Subject), Failure> {
    match own.iter().copied().filter(|&func| model[func].name == name).collect_vec()[..] {
        [only] => Ok((only, Subject::Func)),
        [first, second, ..] => {
            let error = Diagnostic::error(Code::AmbiguousName, format!("the reference defines `{name}` twice"));
            Err(error.at(model[second].span).label(model[first].span, "the first is here").hint("rename one").into())
        }
        [] => {
            if let Some((func, kind)) = as_predicate(model, name)? {
                return Ok((func, Subject::Claim(kind)));
            }
            let error = Diagnostic::error(Code::UnknownName, format!("the reference's file has no predicate `{name}`"));
            let claims = model.assertions.iter().chain(&model.facts).filter(|claim| claim.span.file == FileId(0));
            let names = own.iter().map(|&func| &*model[func].name).chain(claims.filter_map(|it| it.name.as_deref()));
            let near = closest(name, names);
            Err(near.into_iter().fold(error, |error, near| error.hint(format!("did you mean `{near}`?"))).into())
        }
    }
}

/// Those of the commands that are named after the function or, failing that, use it or, failing that, of all.
fn stated_scopes(model: &Model, func: FuncId) -> Vec<ScopeSpec> {
    let names = |command: &Command| match command.target {
        _ if command.label == model[func].name => true,
        Target::Func(target) => target == func,
        Target::Assertion(index) => model.assertions[index].span == model[func].span,
        Target::Block => false,
    };
    let uses = |command: &Command| model.callees([&command.formula]).contains(&func);
    let is_written = |command: &Command| !command.span.range().is_empty();
    let tests: [&dyn Fn(&Command) -> bool; 3] = [&names, &uses, &is_written];
    let scopes_of = |test: &dyn Fn(&Command) -> bool| {
        model.commands.iter().filter(|command| test(command)).map(|command| command.scopes.clone()).collect_vec()
    };
    tests.into_iter().map(scopes_of).find(|scopes| !scopes.is_empty()).unwrap_or_else(|| vec![ScopeSpec::default()])
}
