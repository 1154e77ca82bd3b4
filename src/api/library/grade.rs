//! Grades submissions by the meaning of their predicates.

use std::fmt;
use std::path::Path;

use super::{Model, Options, Rejection};
use crate::api::{Grader, Submission, guarded};
use crate::compare::When;
use crate::compare::grade::{self, Pairing};
use crate::report::Style;
use crate::report::grade::{Extras, Sheet};
use crate::report::json::{self, Diagnostic};

/// What is graded. The default is every public predicate of the reference, at the scopes of its commands.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct GradeOptions {
    pairings: Vec<Pairing>,
    scope: Option<String>,
    when: Option<When>,
}

impl GradeOptions {
    /// Grades this predicate or function, and only those that are named so.
    pub fn predicate(self, name: &str) -> GradeOptions {
        self.predicate_against(name, name)
    }

    /// Like [`GradeOptions::predicate`], where the reference has another name for it than the submissions.
    pub fn predicate_against(mut self, submitted: &str, reference: &str) -> GradeOptions {
        self.pairings.push(Pairing { submitted: submitted.to_owned(), reference: reference.to_owned() });
        self
    }

    /// Compares at these scopes, written as after `for` in a command: `4 but 5 Int`.
    pub fn scope(mut self, scope: &str) -> GradeOptions {
        self.scope = Some(scope.to_owned());
        self
    }

    /// In a temporal model, compares all predicates in every state of a trace, or else all from its first. Without
    /// this, a property is compared from the first state, and an event or a state predicate in every one.
    pub fn in_every_state(mut self, every: bool) -> GradeOptions {
        self.when = Some(super::when(every));
        self
    }
}

/// A reference that grades submissions, as `temper grade` does. Several threads may share it.
///
/// ```
/// use temper::{Grade, GradeOptions, Model, Options, Rubric};
///
/// let reference = Model::from_text("key.als", "sig Town { road: set Town } pred twoWay { road = ~road }")?;
/// let rubric = Rubric::new(&reference, &GradeOptions::default(), &Options::default())?;
///
/// let right = rubric.grade_text("ada.als", "sig Town { road: set Town } pred twoWay { ~road in road }");
/// assert_eq!(right.marks()[0].grade(), Grade::Correct);
/// let wrong = rubric.grade_text("bo.als", "sig Town { road: set Town } pred twoWay { no road }");
/// assert_eq!(wrong.marks()[0].grade(), Grade::TooStrict);
/// # Ok::<(), temper::Rejection>(())
/// ```
pub struct Rubric {
    grader: Grader,
    diagnostics: Vec<Diagnostic>,
}

impl Rubric {
    /// Fails for a reference that cannot tell right from wrong, and under [`Options::no_overflow`]. The time limit
    /// of the options is for each predicate of each submission; unless they set one, it is 10 s.
    pub fn new(reference: &Model, what: &GradeOptions, options: &Options) -> Result<Rubric, Rejection> {
        reference.ask(|| {
            let service = reference.service(options);
            let grader =
                service.grader(reference.typed.clone(), &what.pairings, what.scope.as_deref(), what.when, None)?;
            let diagnostics = json::diagnostics(&grader.rubric.model.sources, &grader.rubric.warnings, None);
            Ok(Rubric { grader, diagnostics })
        })
    }

    /// Warnings about the reference, for whoever wrote it.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Grades a file. One that cannot be read, or has errors, gets [`Grade::Invalid`] and a diagnostic.
    pub fn grade_file(&self, path: impl AsRef<Path>) -> Graded {
        self.grade(&Submission::of_file(path.as_ref()))
    }

    /// Grades a text, which diagnostics call `name`.
    pub fn grade_text(&self, name: &str, text: &str) -> Graded {
        self.grade(&Submission::of_text(name, text))
    }

    fn grade(&self, submission: &Submission) -> Graded {
        let keep = |scored| Graded::new(&self.grader.rubric, &submission.name(), &scored);
        guarded(|| keep(self.grader.grade(submission))).unwrap_or_else(|bug| keep(self.grader.failed(bug)))
    }
}

impl fmt::Debug for Rubric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Vec::from_iter(self.grader.rubric.exercises.iter().map(|exercise| &exercise.name));
        f.debug_struct("Rubric").field("predicates", &names).finish_non_exhaustive()
    }
}

/// How a submitted predicate compares with the reference's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Grade {
    /// They agree on every instance within the scopes.
    Correct,
    /// It rejects an instance that the reference allows.
    TooStrict,
    /// It allows an instance that the reference rejects.
    TooLoose,
    /// It is too strict and too loose.
    Both,
    /// It is missing, has an error or cannot be analysed.
    Invalid,
    /// A limit was reached before both directions were settled.
    Unknown,
}

/// The results of one submission. It displays as `temper grade` prints it, and never quotes the reference.
#[derive(Clone, Debug)]
pub struct Graded {
    marks: Vec<Mark>,
    diagnostics: Vec<Diagnostic>,
    text: String,
    json: String,
}

impl Graded {
    fn new(rubric: &grade::Rubric, file: &str, scored: &grade::Scored) -> Graded {
        let sheet = Sheet { rubric, file, student: None, scored, extras: Extras::default() };
        let graded = &scored.graded;
        let sources = &graded.model.sources;
        let marks = rubric.exercises.iter().zip(&graded.marks).map(|(exercise, mark)| Mark {
            predicate: exercise.name.clone(),
            grade: match mark.grade {
                grade::Grade::Correct => Grade::Correct,
                grade::Grade::TooStrict => Grade::TooStrict,
                grade::Grade::TooLoose => Grade::TooLoose,
                grade::Grade::Both => Grade::Both,
                grade::Grade::Invalid => Grade::Invalid,
                grade::Grade::Unknown => Grade::Unknown,
            },
            diagnostics: json::diagnostics(sources, &mark.diagnostics, None),
        });
        Graded {
            marks: marks.collect(),
            diagnostics: json::diagnostics(sources, &graded.diagnostics, None),
            text: sheet.text(true, Style::Plain),
            json: sheet.json_line(),
        }
    }

    /// One for each predicate of the rubric, in its order.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// What reading the submission gave.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Every detail, as the object that `temper grade --format json` prints for a submission.
    pub fn json(&self) -> &str {
        self.json.trim_end()
    }
}

impl fmt::Display for Graded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::display(&self.text, f)
    }
}

/// What one predicate of a submission earned.
#[derive(Clone, Debug)]
pub struct Mark {
    predicate: String,
    grade: Grade,
    diagnostics: Vec<Diagnostic>,
}

impl Mark {
    /// Its name in the submission.
    pub fn predicate(&self) -> &str {
        &self.predicate
    }

    /// How it compares with the reference's.
    pub fn grade(&self) -> Grade {
        self.grade
    }

    /// Why it is invalid or unknown.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}
