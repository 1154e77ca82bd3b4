//! Compares the predicates of submissions with those of a reference, by meaning.
//!
//! A submission's predicate `s` is too strict if the reference's facts allow `r and not s`, and too
//! loose if they allow `s and not r`. Only its functions and macros are read ([`crate::model::load_submission`]),
//! so it cannot change which instances there are. Nothing that is said of it quotes the reference.
//!
//! An assertion or a named fact is graded as a predicate (`claims`), and commands as tests (`bench`).

mod bench;
mod claims;
mod groups;
mod mark;
mod meaning;
mod outline;
mod rubric;
mod scheme;
mod student;

use std::cell::LazyCell;
use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

pub use self::bench::{Bench, Caught, TESTS};
pub use self::groups::Group;
pub use self::outline::Outline;
pub use self::rubric::{Exercise, Pairing, Rubric, Subject};
pub use self::scheme::{Award, Scheme, Scored};
pub use self::student::Student;
use super::counterparts::Counterparts;
use super::merge::Merged;
use super::repair::Diagnosis;
use crate::answer::Request;
use crate::instance::{Instance, Skolem};
use crate::model::{self, ClaimKind, Dialect, Func, FuncId, Model, Purpose, Submission};
use crate::source::{Code, Diagnostic, Loader};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Grade {
    /// It agrees with the reference on every instance within the scopes.
    Correct,
    TooStrict,
    TooLoose,
    Both,
    /// It is missing, has an error or cannot be analysed.
    Invalid,
    /// A limit was reached before both directions were settled.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// The submission rejects an instance that the reference allows.
    TooStrict,
    TooLoose,
}

/// An instance on which the two disagree. It holds no witness of the reference's own variables.
#[derive(Clone, Debug)]
pub struct Fault {
    pub direction: Direction,
    pub instance: Instance,
    /// Where in the trace they disagree, if every state was compared.
    pub state: Option<usize>,
    pub arguments: Vec<Skolem>,
}

/// What one predicate of a submission earned.
#[derive(Clone, Debug)]
pub struct Mark {
    pub grade: Grade,
    pub faults: Vec<Fault>,
    /// Why it is invalid or unknown. None points outside the submission.
    pub diagnostics: Vec<Diagnostic>,
    /// The function that was compared, in [`Graded::model`].
    pub answer: Option<FuncId>,
    /// Only of tests.
    pub caught: Option<Caught>,
    /// Of a wrong answer, if hints are asked for.
    pub diagnosis: Option<Diagnosis>,
}

pub struct Graded {
    /// The reference with the submission added, which the instances and the diagnostics refer to.
    pub model: Model,
    pub diagnostics: Vec<Diagnostic>,
    /// One for each exercise of the rubric.
    pub marks: Vec<Mark>,
}

impl Grade {
    /// Whether it was compared in full, and found to differ.
    pub fn is_wrong(self) -> bool {
        matches!(self, Grade::TooStrict | Grade::TooLoose | Grade::Both)
    }
}

impl Mark {
    /// A grade with nothing to show for it.
    fn bare(grade: Grade) -> Mark {
        Mark { grade, faults: Vec::new(), diagnostics: Vec::new(), answer: None, caught: None, diagnosis: None }
    }

    fn invalid(why: Diagnostic) -> Mark {
        Mark { diagnostics: vec![why], ..Mark::bare(Grade::Invalid) }
    }
}

impl Graded {
    pub fn correct(&self) -> usize {
        self.marks.iter().filter(|mark| mark.grade == Grade::Correct).count()
    }
}

impl Rubric {
    /// The request's time limit is for each predicate.
    pub fn grade(&self, path: &Path, loader: &dyn Loader, dialect: Dialect, request: &Request) -> Graded {
        self.grade_some(&self.exercises, path, loader, dialect, request)
    }

    /// With a mark for each of these exercises alone.
    pub fn grade_some(
        &self,
        exercises: &[Exercise],
        path: &Path,
        loader: &dyn Loader,
        dialect: Dialect,
        request: &Request,
    ) -> Graded {
        let claims = self.exercises.iter().filter_map(|it| Some((it.subject.claim()?, &*it.name))).collect_vec();
        let is_all_tests = self.exercises.iter().all(|it| matches!(it.subject, Subject::Tests(_)));
        let purpose = if is_all_tests { Purpose::Tests } else { Purpose::Answers(&claims) };
        let submission = model::load_submission(&self.model, path, loader, dialect, purpose);
        let merged = Merged::new(&self.model, &submission.model, Counterparts::identical(&self.model));
        let outline =
            LazyCell::new(|| Outline::of(submission.file, submission.model.sources.file(submission.file), dialect));
        let missing = |name: &str| outline.missing(name, &self.names());
        let mark = |exercise: &Exercise| {
            if let Subject::Tests(bench) = &exercise.subject {
                let read = |model: &Model| model::load_submission(model, path, loader, dialect, Purpose::Tests);
                return bench.mark(&self.model, &read, &submission.diagnostics, request);
            }
            match answer(&submission, exercise, &missing) {
                Ok(answer) => mark::mark(&merged, &submission, exercise, answer, request),
                Err(why) => Mark::invalid(*why),
            }
        };
        let marks = exercises.iter().map(mark).collect();
        Graded { model: submission.model, diagnostics: submission.diagnostics, marks }
    }

    /// The result for a submission that could not be looked at.
    pub fn ungraded(&self, grade: Grade, why: Diagnostic) -> Graded {
        let marks = vec![Mark::bare(grade); self.exercises.len()];
        Graded { model: self.model.clone(), diagnostics: vec![why], marks }
    }

    /// What the submissions are to define.
    pub fn names(&self) -> Vec<&str> {
        self.exercises.iter().map(|exercise| exercise.name.as_str()).collect()
    }
}

/// The submission's function for an exercise, if it is fit to be compared. `missing` words the error for a name.
fn answer(
    submission: &Submission,
    exercise: &Exercise,
    missing: &dyn Fn(&str) -> Diagnostic,
) -> Result<FuncId, Box<Diagnostic>> {
    let (model, name) = (&submission.model, &exercise.name);
    if !submission.is_usable {
        return Err(Diagnostic::error(Code::Broken, "the file has errors that leave nothing to grade").into());
    }
    let wanted = &model[exercise.reference];
    let is_own = |func: FuncId, name: &str| model[func].span.file == submission.file && model[func].name == name;
    let claim = exercise.subject.claim();
    let is_of_kind = |func: &FuncId| submission.claims.get(func).copied() == claim;
    let namesakes = model.func_ids().filter(|&func| is_own(func, name)).filter(is_of_kind).collect_vec();
    let fits = |func: &FuncId| submission.broken.contains(func) || model.has_head_like(*func, exercise.reference);
    let fitting = namesakes.iter().copied().filter(fits);
    let usage = || match claim {
        None => format!("declare it as `{}`", head(model, name, wanted)),
        Some(ClaimKind::Assertion) => format!("declare it as `assert {name}`"),
        Some(ClaimKind::Fact) => format!("declare it as `fact {name}`"),
    };
    let answer = match (&fitting.collect_vec()[..], namesakes.first()) {
        (&[only], _) => only,
        (&[first, second, ..], _) => {
            let error =
                Diagnostic::error(Code::DuplicateName, format!("`{name}` is defined twice")).at(model[second].span);
            return Err(error.label(model[first].span, "the first is here").hint("keep one of them").into());
        }
        (_, Some(&other)) => {
            let error =
                Diagnostic::error(Code::WrongParameters, format!("`{name}` is not declared as the exercise asks"));
            return Err(error.at(model[other].span).hint(usage()).into());
        }
        (_, None) => return Err(missing(name).hint(usage()).into()),
    };
    for func in [answer].into_iter().chain(model.callees([&model[answer].body])) {
        let used = &model[func].name;
        let (code, message) = match func {
            _ if submission.broken.contains(&answer) => (Code::Broken, format!("`{name}` has an error")),
            _ if submission.broken.contains(&func) => {
                (Code::Broken, format!("`{name}` uses `{used}`, which has an error"))
            }
            _ if claim.is_none() && *name != wanted.name && is_own(func, &wanted.name) => {
                (Code::CallsReference, format!("`{name}` uses `{used}`, which it is to be compared with"))
            }
            _ => continue,
        };
        return Err(Diagnostic::error(code, message).at(model[answer].span).into());
    }
    Ok(answer)
}

/// As in `pred wins[b: Board]`. It is made of types, since the reference's bounds may say more.
fn head(model: &Model, name: &str, func: &Func) -> String {
    let params =
        func.param_vars().map(|var| format!("{}: {}", model[var].name, model.type_text(&model[var].ty))).join(", ");
    let params = if params.is_empty() { params } else { format!("[{params}]") };
    match func.result {
        None => format!("pred {name}{params}"),
        Some(_) => format!("fun {name}{params}: {}", model.type_text(&func.body.ty)),
    }
}
