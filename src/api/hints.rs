//! Adds a hint, and a repair if one is found, to each wrong answer of a submission.

use std::io;
use std::path::Path;

use super::{Grader, guarded};
use crate::compare::grade::Graded;
use crate::compare::repair::{Case, Tutor};
use crate::source::{Loader, normalize};

impl Grader {
    /// From now on, each wrong answer is diagnosed.
    pub fn give_hints(&mut self) {
        self.tutors = self.rubric.exercises.iter().map(|_| Tutor::default()).collect();
    }

    /// The grades stand whatever happens here: after a bug, an answer only goes without its hint.
    pub(super) fn diagnose(&self, graded: &mut Graded, path: &Path, loader: &(dyn Loader + Sync)) {
        let request = &self.service.request;
        for (tutor, exercise, mark) in itertools::izip!(&self.tutors, &self.rubric.exercises, &mut graded.marks) {
            let Some(answer) = mark.answer.filter(|_| mark.grade.is_wrong()) else { continue };
            let diagnose = || {
                let regrade = |text: String, request: &_| {
                    let edited = Edited { path, text, others: loader };
                    let exercises = std::slice::from_ref(exercise);
                    self.rubric.grade_some(exercises, path, &edited, self.dialect(), request).marks.remove(0)
                };
                let reference = &self.rubric.model;
                tutor.diagnose(
                    &Case { exercise, reference, model: &graded.model, answer, mark, regrade: &regrade },
                    request,
                )
            };
            match guarded(diagnose) {
                Ok(diagnosis) => mark.diagnosis = Some(diagnosis),
                Err(bug) => mark.diagnostics.push(bug.diagnostic("the hint for this answer")),
            }
        }
    }
}

/// A submission with other text in its main file.
struct Edited<'a> {
    path: &'a Path,
    text: String,
    others: &'a dyn Loader,
}

impl Loader for Edited<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if normalize(path) == normalize(self.path) {
            Ok(self.text.clone().into_bytes())
        } else {
            self.others.read(path)
        }
    }
}
