//! Makes a rubric of a reference, and grades submissions by it.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use itertools::Itertools;

use super::{Bug, Rejected, Service, Submission, guarded};
use crate::compare::When;
use crate::compare::grade::{Bench, Grade, Graded, Group, Pairing, Rubric, Scheme, Scored, TESTS};
use crate::compare::repair::Tutor;
use crate::model::{self, Dialect, Model};
use crate::source::{Code, Diagnostic, Disk, Loader, MAX_FILE_BYTES, Sources, decode, is_binary, printable};

/// For each predicate, so that one submission cannot hold up a class.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// A reference that is fit to grade by, with the limits of grading.
pub struct Grader {
    pub rubric: Rubric,
    pub scheme: Scheme,
    pub(super) given_modules: BTreeSet<String>,
    /// One for each exercise, or none if no hints are given.
    pub(super) tutors: Vec<Tutor>,
    pub(super) service: Service,
}

impl Service {
    /// With no pairings, every public predicate of the reference is graded. `scope` is what follows `for` in a
    /// command, and replaces the scopes of the reference's commands.
    ///
    /// With `faulty`, the submissions' commands are graded too, by how many of these models they catch or, if there are
    /// none, of the reference's mutants. No predicate is then graded without a pairing.
    pub fn grader(
        &self,
        reference: Model,
        pairings: &[Pairing],
        scope: Option<&str>,
        when: Option<When>,
        faulty: Option<Vec<Model>>,
    ) -> Result<Grader, Rejected> {
        let sources = reference.sources.clone();
        self.refuse_unfair(pairings, faulty.is_some()).map_err(|error| Rejected::new(&sources, error))?;
        let service = self.or_timeout(DEFAULT_TIMEOUT).with(|request| request.prove = true);
        let made = guarded(|| service.rubric(reference, pairings, scope, when, faulty));
        let rubric = made.map_err(|bug| Rejected::new(&sources, bug.diagnostic("the reference")))??;
        Ok(Grader {
            scheme: Scheme::even(&rubric),
            given_modules: given_modules(&sources),
            tutors: Vec::new(),
            rubric,
            service,
        })
    }

    /// Refuses what could only end in a wrong grade.
    fn refuse_unfair(&self, pairings: &[Pairing], grades_tests: bool) -> Result<(), Diagnostic> {
        if self.request.no_overflow {
            let message = "grading has no --no-overflow: a predicate that overflows would be neither true nor false, \
                           and so would pass";
            let hint = "give more bits instead, as in --scope \"3 but 6 Int\"";
            return Err(Diagnostic::error(Code::BadScope, message).hint(hint));
        }
        if grades_tests && pairings.iter().any(|pairing| pairing.submitted == TESTS) {
            let message = format!("--pred cannot name `{TESTS}`, which is what the tests are called in the results");
            return Err(Diagnostic::error(Code::DuplicateName, message));
        }
        match pairings.iter().map(|pairing| &pairing.submitted).duplicates().next() {
            Some(twice) => Err(Diagnostic::error(Code::DuplicateName, format!("--pred names `{twice}` twice"))),
            None => Ok(()),
        }
    }

    fn rubric(
        &self,
        mut reference: Model,
        pairings: &[Pairing],
        scope: Option<&str>,
        when: Option<When>,
        faulty: Option<Vec<Model>>,
    ) -> Result<Rubric, Rejected> {
        let scopes = scope.map(|text| model::parse_scopes(&mut reference, "--scope", text)).transpose();
        let sources = reference.sources.clone();
        let scopes = scopes.map_err(|diagnostics| Rejected { sources: sources.clone(), diagnostics })?;
        let reject = |error: Box<Diagnostic>| Rejected::new(&sources, *error);
        let bench = faulty.map(|faulty| Bench::new(&reference, faulty, self.dialect, &self.request));
        let bench = bench.transpose().map_err(reject)?;
        let mut rubric = if bench.is_some() && pairings.is_empty() {
            Rubric::empty(reference)
        } else {
            Rubric::new(reference, pairings, scopes, when, &self.request).map_err(reject)?
        };
        if let Some(bench) = bench {
            rubric.add_tests(bench);
        }
        self.quieten(&rubric.model, None, &mut rubric.warnings);
        Ok(rubric)
    }
}

impl Grader {
    /// Takes weights, partial credit and known wrong answers from a rubric file.
    pub fn read_scheme(&mut self, path: &Path) -> Result<(), Rejected> {
        let name = printable(path);
        let unreadable = |cause: String| {
            let error = Diagnostic::error(Code::Unreadable, format!("cannot read the rubric `{name}`: {cause}"));
            Rejected::new(&Sources::default(), error)
        };
        let bytes = Disk.read(path).map_err(|error| unreadable(error.to_string()))?;
        if bytes.len() > MAX_FILE_BYTES {
            return Err(unreadable(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)));
        }
        let text = decode(&bytes);
        if is_binary(&text) {
            return Err(unreadable("it is not plain text; save it as UTF-8".to_owned()));
        }
        let read = guarded(|| Scheme::read(&text, &self.rubric, &self.service.request));
        let read = read.unwrap_or_else(|bug| Err(bug.diagnostic("the rubric").into()));
        let mut sources = Sources::default();
        sources.add(name, text, false);
        self.scheme = read.map_err(|error| Rejected::new(&sources, *error))?;
        Ok(())
    }

    pub(super) fn dialect(&self) -> Dialect {
        self.service.dialect
    }

    /// Every submission gets a mark for each exercise, whatever it holds.
    pub fn grade(&self, submission: &Submission) -> Scored {
        if let Some(why) = submission.refusal() {
            // The file may be a right answer, so someone has to look at it.
            return self.ungraded(if why.is_about_limits() { Grade::Unknown } else { Grade::Invalid }, why);
        }
        let Service { dialect, request } = &self.service;
        let work = || {
            let mut graded = self.rubric.grade(&submission.path, submission, *dialect, request);
            if let Some(remark) = &submission.remark {
                graded.diagnostics.insert(0, Diagnostic::note(Code::SubmissionCount, remark));
            }
            self.diagnose(&mut graded, &submission.path, submission);
            self.scored(graded)
        };
        guarded(work).unwrap_or_else(|bug| self.failed(bug))
    }

    /// A bug is not the student's fault, so the marks are unknown and not invalid.
    pub fn failed(&self, bug: Bug) -> Scored {
        self.ungraded(Grade::Unknown, bug.diagnostic("this submission"))
    }

    /// The result for a submission that could not be looked at.
    pub fn ungraded(&self, grade: Grade, why: Diagnostic) -> Scored {
        self.scored(self.rubric.ungraded(grade, why))
    }

    /// The wrong answers of a class to the exercise with this index, grouped by meaning.
    pub fn groups(&self, class: &[Graded], index: usize) -> Result<Vec<Group>, Bug> {
        guarded(|| Group::all(class, &self.rubric.exercises[index], index, &self.service.request))
    }

    fn scored(&self, graded: Graded) -> Scored {
        let awards = self.scheme.awards(&self.rubric, &graded, &self.service.request);
        Scored { graded, awards }
    }
}

/// The names of the modules that the reference opens, other than the library's.
fn given_modules(reference: &Sources) -> BTreeSet<String> {
    let opened = reference.files().skip(1).filter(|file| !file.library);
    opened.filter_map(|file| Some(Path::new(&file.name).file_stem()?.to_str()?.to_owned())).collect()
}
