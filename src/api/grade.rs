//! Makes a rubric of a reference, and grades submissions by it.

use std::path::Path;
use std::time::Duration;

use itertools::Itertools;

use super::{Bug, Rejected, Service, Submission, guarded};
use crate::audit::silence;
use crate::compare::When;
use crate::compare::grade::{Grade, Graded, Pairing, Rubric};
use crate::model::{self, Model};
use crate::source::{Code, Diagnostic, Disk, Loader};

/// For each predicate, so that one submission cannot hold up a class.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// A reference that is fit to grade by, with the limits of grading.
pub struct Grader {
    pub rubric: Rubric,
    service: Service,
}

impl Service {
    /// With no pairings, every public predicate of the reference is graded. `scope` is what follows `for` in a
    /// command, and replaces the scopes of the reference's commands.
    pub fn grader(
        &self,
        reference: Model,
        pairings: &[Pairing],
        scope: Option<&str>,
        when: Option<When>,
    ) -> Result<Grader, Rejected> {
        let sources = reference.sources.clone();
        self.refuse_unfair(pairings).map_err(|error| Rejected::new(&sources, error))?;
        let service = self.or_timeout(DEFAULT_TIMEOUT).with(|request| request.prove = true);
        let made = guarded(|| service.rubric(reference, pairings, scope, when));
        let rubric = made.map_err(|bug| Rejected::new(&sources, bug.diagnostic("the reference")))??;
        Ok(Grader { rubric, service })
    }

    /// Refuses what could only end in a wrong grade.
    fn refuse_unfair(&self, pairings: &[Pairing]) -> Result<(), Diagnostic> {
        if self.request.no_overflow {
            let message = "grading has no --no-overflow: a predicate that overflows would be neither true nor false, \
                           and so would pass";
            let hint = "give more bits instead, as in --scope \"3 but 6 Int\"";
            return Err(Diagnostic::error(Code::BadScope, message).hint(hint));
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
    ) -> Result<Rubric, Rejected> {
        let scopes = scope.map(|text| model::parse_scopes(&mut reference, "--scope", text)).transpose();
        let sources = reference.sources.clone();
        let scopes = scopes.map_err(|diagnostics| Rejected { sources: sources.clone(), diagnostics })?;
        let made = Rubric::new(reference, pairings, scopes, when, &self.request);
        let mut rubric = made.map_err(|error| Rejected::new(&sources, *error))?;
        silence(&rubric.model, None, &mut rubric.warnings);
        Ok(rubric)
    }
}

impl Grader {
    /// Every submission gets a mark for each exercise, whatever it holds.
    pub fn grade(&self, path: &Path, loader: &(dyn Loader + Sync)) -> Graded {
        let Service { dialect, request } = &self.service;
        guarded(|| self.rubric.grade(path, loader, *dialect, request)).unwrap_or_else(|bug| self.failed(bug))
    }

    /// Grades what [`gather`](super::gather) found on the disk.
    pub fn grade_submission(&self, submission: &Submission) -> Graded {
        match &submission.refusal {
            Some(why) => self.rubric.ungraded(Grade::Invalid, Diagnostic::error(Code::Unreadable, why)),
            None => self.grade(&submission.path, &Disk),
        }
    }

    /// A bug is not the student's fault, so the marks are unknown and not invalid.
    pub fn failed(&self, bug: Bug) -> Graded {
        self.rubric.ungraded(Grade::Unknown, bug.diagnostic("this submission"))
    }
}
