//! Grades the commands of a submission as tests: they must pass on the right model, and fail on faulty ones.
//!
//! The submission is read anew against each model, and cannot change it ([`crate::model::Purpose::Tests`]). Its author learns
//! which of their commands fail on the right model, and how many of the faulty ones they catch, but nothing of those.

use std::path::Path;

use itertools::Itertools;

use super::{Direction, Exercise, Fault, Grade, Mark, Rubric, Subject};
use crate::answer::Request;
use crate::budget::Budget;
use crate::compare::diff::{self, Keyword, Meaning};
use crate::compare::mutate::{self, Lapse, Notice, Suite};
use crate::model::{CommandKind, Dialect, Expr, Model, Submission};
use crate::source::{Code, Diagnostic, FileId, Span};

/// The name of the exercise, and of its column in a gradebook.
pub const TESTS: &str = "tests";
/// How many times the limit for one search all the faulty models may take together, for one submission.
const MAX_TIME_FACTOR: u32 = 30;

/// The faulty models. Each declares the signatures and fields of the reference, and differs from it in meaning.
pub struct Bench {
    faulty: Vec<Model>,
}

/// How many of the faulty models the tests catch.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Caught {
    pub caught: usize,
    pub faulty: usize,
}

type Failure = Box<Diagnostic>;

impl Bench {
    /// With no faulty models, it takes those mutants of the reference that are shown to differ from it.
    pub fn new(reference: &Model, faulty: Vec<Model>, dialect: Dialect, request: &Request) -> Result<Bench, Failure> {
        mutate::refuse_if_vacuous(reference, request)?;
        for model in &faulty {
            refuse_if_unfit(reference, model, request)?;
        }
        let faulty = if faulty.is_empty() { mutate::faulty_mutants(reference, dialect, request) } else { faulty };
        if faulty.is_empty() {
            let error = Diagnostic::error(Code::BadFaultyModel, "the reference has no mutant that a test could catch");
            return Err(error.hint("give faulty models with `--faulty`").into());
        }
        Ok(Bench { faulty })
    }

    /// `read` reads the submission against a model. `told` are the diagnostics that it has already.
    pub(super) fn mark(
        &self,
        reference: &Model,
        read: &dyn Fn(&Model) -> Submission,
        told: &[Diagnostic],
        request: &Request,
    ) -> Mark {
        let tests = read(reference);
        let mut mark = self.judge(&tests, read, request);
        let is_untold = |diagnostic: &Diagnostic| diagnostic.is_error() && !told.contains(diagnostic);
        mark.diagnostics.splice(..0, tests.diagnostics.into_iter().filter(is_untold));
        mark
    }

    fn judge(&self, tests: &Submission, read: &dyn Fn(&Model) -> Submission, request: &Request) -> Mark {
        let nothing = |mark: Mark| Mark { caught: Some(Caught { caught: 0, faulty: self.faulty.len() }), ..mark };
        if !tests.is_usable {
            return nothing(Mark::invalid(Diagnostic::error(Code::Broken, "the tests have an error, so none was run")));
        }
        if !tests.model.commands.iter().any(|command| command.is_written()) {
            let error = Diagnostic::error(Code::Missing, "the file has no command");
            return nothing(Mark::invalid(error.hint("a test is a `run` or a `check`")));
        }
        let (suite, lapses) = Suite::new(&tests.model, request);
        let mut mark =
            if lapses.is_empty() { self.hunt(suite, read, request) } else { nothing(rejected(tests, lapses)) };
        if mark.grade != Grade::Correct {
            mark.diagnostics.extend(note_of_copies(tests));
        }
        mark
    }

    /// Runs tests that pass on the reference on each faulty model.
    fn hunt(&self, mut suite: Suite, read: &dyn Fn(&Model) -> Submission, request: &Request) -> Mark {
        let allowed = request.timeout.map(|limit| limit.saturating_mul(MAX_TIME_FACTOR));
        let clock = Budget::new(allowed, request.cancel.clone());
        let mut caught = 0;
        let mut unanswered = 0;
        for model in &self.faulty {
            if clock.watch().is_err() {
                unanswered += 1;
                continue;
            }
            // An error is no verdict, so a test that cannot run on a faulty model does not catch it.
            let tests = read(model);
            match tests.is_usable.then(|| suite.run(&tests.model, &|_| true)) {
                Some(Notice::Caught) => caught += 1,
                Some(Notice::Unknown(_)) => unanswered += 1,
                Some(Notice::Missed | Notice::Broken) | None => {}
            }
        }
        let mut mark = Mark::bare(if caught == self.faulty.len() { Grade::Correct } else { Grade::TooLoose });
        if unanswered > 0 {
            // The limit's own message could quote a faulty model.
            let message =
                format!("a limit was reached on {unanswered} of the faulty models, so the score may be too low");
            mark.grade = Grade::Unknown;
            mark.diagnostics.push(Diagnostic::warning(Code::Limit, message).hint("try smaller scopes"));
        }
        Mark { caught: Some(Caught { caught, faulty: self.faulty.len() }), ..mark }
    }
}

impl Rubric {
    /// Adds the exercise of writing tests.
    pub fn add_tests(&mut self, bench: Bench) {
        let span = Span::default();
        let reference = self.model.add_predicate(TESTS, span, Expr::all_of([], span));
        let subject = Subject::Tests(bench);
        self.exercises.push(Exercise { name: TESTS.to_owned(), reference, subject, when: None, scopes: Vec::new() });
    }

    fn bench(&self) -> Option<&Bench> {
        self.exercises.iter().find_map(|it| if let Subject::Tests(bench) = &it.subject { Some(bench) } else { None })
    }

    pub fn grades_tests(&self) -> bool {
        self.bench().is_some()
    }

    /// The files of the faulty models, which are no submissions.
    pub fn faulty_files(&self) -> Vec<&Path> {
        let files = self.bench().into_iter().flat_map(|bench| &bench.faulty).flat_map(|model| model.sources.files());
        files.filter(|file| !file.library).map(|file| Path::new(&file.name)).unique().collect()
    }
}

/// The mark for tests of which some do not pass on the reference.
fn rejected(tests: &Submission, lapses: Vec<(usize, Lapse)>) -> Mark {
    let mut mark = Mark::bare(Grade::Unknown);
    for (index, lapse) in lapses {
        let command = &tests.model.commands[index];
        let sought = if command.kind == CommandKind::Run { "instance" } else { "counterexample" };
        let diagnostic = match lapse {
            Lapse::Fails(found) => {
                let count = if found.is_some() { "one" } else { "none" };
                let expected = if found.is_some() { format!("no {sought}") } else { format!("some {sought}") };
                if let (Some(instance), true) = (found, mark.faults.is_empty()) {
                    let instance = *instance;
                    mark.faults.push(Fault {
                        direction: Direction::TooStrict,
                        instance,
                        state: None,
                        arguments: Vec::new(),
                    });
                }
                mark.grade = Grade::TooStrict;
                let message =
                    format!("this command fails on the right model: it expects {expected}, and there is {count}");
                Diagnostic::error(Code::FailingTest, message)
            }
            Lapse::Unanswered(reason) => {
                if reason.is_error() && !matches!(reason.code, Code::InternalError | Code::Solver) {
                    mark.grade = if mark.grade == Grade::Unknown { Grade::Invalid } else { mark.grade };
                }
                confined(reason, tests.file)
            }
        };
        let own_place = diagnostic.span.filter(|span| span.file == tests.file);
        mark.diagnostics.push(diagnostic.at(own_place.unwrap_or(command.span)));
    }
    mark
}

/// What is said of a place in the reference may name or quote what stands there.
fn confined(mut reason: Diagnostic, submission: FileId) -> Diagnostic {
    reason.labels.retain(|(span, _)| span.file == submission);
    if reason.code != Code::Timeout && reason.span.is_none_or(|span| span.file != submission) {
        reason.message = "this command has no answer on the right model".to_owned();
        reason.hints.clear();
    }
    reason
}

/// Says that the submission's own versions of the model's functions had no say, which may be why its tests fell short.
fn note_of_copies(tests: &Submission) -> Option<Diagnostic> {
    let first = &tests.model[*tests.replaced.first()?];
    let names = tests.replaced.iter().map(|&func| format!("`{}`", tests.model[func].name)).join(", ");
    let message = format!("the tests do not use this file's {names}, but those of the model that they run on");
    Some(Diagnostic::note(Code::Ignored, message).at(first.span))
}

/// Refuses a faulty model that no submission could catch, as then none could earn the full score.
fn refuse_if_unfit(reference: &Model, faulty: &Model, request: &Request) -> Result<(), Failure> {
    let name = &faulty.sources.file(FileId(0)).name;
    let refuse = |why: &str, hint: &str| {
        Err(Diagnostic::error(Code::BadFaultyModel, format!("the faulty model `{name}` {why}")).hint(hint).into())
    };
    if declared(reference) != declared(faulty) {
        return refuse(
            "does not declare what the reference does",
            "it must have the same signatures and fields in the same order, and the same public predicates and functions",
        );
    }
    let scopes = mutate::scopes(reference);
    let compared = diff::diff([reference, faulty], [&scopes, &[]], None, request);
    let is_public = |name: &str| reference.funcs.iter().any(|func| func.name == name && !func.is_private);
    let visible = compared.changes.iter().filter(|change| {
        change.title.as_ref().is_none_or(|it| matches!(it.keyword, Keyword::Pred | Keyword::Fun) && is_public(&it.name))
    });
    if visible.map(diff::Change::meaning).all(|meaning| meaning == Meaning::Same) {
        return refuse(
            "means the same as the reference, so no test can catch it",
            "they were compared at the scopes of the reference's commands; if the fault needs more atoms, add a command",
        );
    }
    Ok(())
}

/// What tests can name, each with its number of columns or parameters.
fn declared(model: &Model) -> Vec<(&str, usize)> {
    let sigs = model.sigs.iter().map(|sig| (&*sig.name, 1));
    let fields = model.fields.iter().map(|field| (&*field.name, field.ty.arity()));
    let public = model.funcs.iter().filter(|func| func.span.file == FileId(0) && !func.is_private);
    sigs.chain(fields).chain(public.map(|func| (&*func.name, func.param_vars().count())).sorted()).collect()
}
