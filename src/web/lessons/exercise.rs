//! Grades a lesson as it stands in the editor against its reference, as `temper grade --hints` does.

use std::path::Path;

use serde::Serialize;

use super::reference_of;
use crate::api::{Grader, Rejected, Service, Subject, Submission};
use crate::budget::Cancel;
use crate::compare::grade::{Exercise, Fault, Grade, Mark};
use crate::model::{Loaded, Model};
use crate::report::{self, Names, json};
use crate::source::{FileId, printable};
use crate::web::folder::Versions;
use crate::web::look::Look;
use crate::web::models::{Draft, Models};
use crate::web::reply::{Reply, Status};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Feedback {
    /// What the instances of the faults are kept under, if there are any.
    id: Option<u32>,
    answers: Vec<Answer>,
    diagnostics: Vec<json::Diagnostic>,
    /// The reference and its modules.
    rests_on: Versions,
}

/// What one predicate earned.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "GradedAnswer"))]
struct Answer {
    name: String,
    grade: Grade,
    /// Each set of scopes that it was compared at.
    scopes: Vec<String>,
    faults: Vec<Evidence>,
    hint: Option<json::Label>,
    /// Why it is invalid or unknown.
    diagnostics: Vec<json::Diagnostic>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Evidence {
    complaint: String,
    arguments: Vec<String>,
    /// Where in the trace it shows, if every state was compared.
    state: Option<usize>,
    /// Its place among the kept instances.
    instance: usize,
    /// Its skolems are the arguments.
    look: Look,
}

impl Models {
    pub fn grade(&self, draft: Draft, cancel: &Cancel) -> Reply<Feedback> {
        self.solve(&draft, cancel, |service, _| {
            let (grader, rests_on) = self.grader(&service, &reference_of(&draft.path))?;
            let mut graded = grader.grade(&Submission::of_text(&draft.path.to_string_lossy(), &draft.text)).graded;
            // A picture shows the values of public functions, and those of the reference may give the answer away.
            for func in graded.model.funcs.iter_mut().filter(|func| func.span.file == FileId(0)) {
                func.is_private = true;
            }
            let mut subjects = Vec::new();
            let marks = grader.rubric.exercises.iter().zip(&graded.marks);
            let answers = marks
                .map(|(exercise, mark)| {
                    answer(&graded.model, exercise, mark, self.service.request.no_overflow, &mut subjects)
                })
                .collect();
            let diagnostics = json::diagnostics(&graded.model.sources, &graded.diagnostics, None);
            let id = (!subjects.is_empty()).then(|| self.kept.keep(graded.model, subjects));
            Ok(Feedback { id, answers, diagnostics, rests_on })
        })
    }

    /// The reference and its modules are read as they are saved, so no edit in the page can make an answer right.
    fn grader(&self, service: &Service, path: &Path) -> Reply<(Grader, Versions)> {
        let unfit = |Rejected { diagnostics, .. }| {
            let cause = diagnostics.iter().find(|it| it.is_error()).map_or("", |error| &error.message);
            Status::BadRequest.because(format_args!("the reference `{}` cannot be used: {cause}", printable(path)))
        };
        let stored = self.folder.read(path)?;
        let (Loaded { sources, diagnostics, model }, mut versions) = self.load(&Draft::alone(path, stored.text))?;
        versions.insert(path.to_string_lossy().into_owned(), Some(stored.version));
        let reference = model.ok_or(Rejected { sources, diagnostics }).map_err(unfit)?;
        let mut grader = service.grader(reference, &[], None, None, None).map_err(unfit)?;
        grader.give_hints();
        Ok((grader, versions))
    }
}

/// Adds the instance of each fault to `subjects`.
fn answer(model: &Model, exercise: &Exercise, mark: &Mark, no_overflow: bool, subjects: &mut Vec<Subject>) -> Answer {
    let evidence = |fault: &Fault| {
        let subject = Subject { instance: fault.instance.clone(), skolems: fault.arguments.clone() };
        let look = Look::of_subject(model, &subject, no_overflow);
        subjects.push(subject);
        let complaint = report::grade::complaint(model, exercise, fault);
        let names = Names { model, instance: &fault.instance };
        let arguments = fault.arguments.iter().map(|it| format!("{} = {}", it.name, names.value(&it.value))).collect();
        Evidence { complaint, arguments, state: fault.state, instance: subjects.len() - 1, look }
    };
    let scopes =
        exercise.scopes.iter().map(|it| report::scope_words(model, &it.written, &it.derived, false).join(", "));
    let hint = mark.diagnosis.as_ref().map(|diagnosis| &diagnosis.hint);
    Answer {
        name: exercise.name.clone(),
        grade: mark.grade,
        scopes: scopes.collect(),
        faults: mark.faults.iter().map(evidence).collect(),
        hint: hint.map(|it| json::Label { message: it.message.clone(), place: json::place(&model.sources, it.span) }),
        diagnostics: json::diagnostics(&model.sources, &mark.diagnostics, None),
    }
}
