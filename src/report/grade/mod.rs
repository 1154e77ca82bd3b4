//! Grades as text, as JSON and as gradebooks. What is said of a submission may be shown to its author.

mod books;

use itertools::Itertools;
use serde::Serialize;

pub use self::books::{csv, gradescope};
use super::diff::when_text;
use super::style::{Ink, Style, hanging, indent};
use super::verdict::scope_words;
use super::{counted, diagnostics, instance_text, json};
use crate::compare::When;
use crate::compare::grade::{Direction, Exercise, Fault, Grade, Graded, Mark, Rubric};
use crate::model::Model;

const GRADES: [Grade; 6] =
    [Grade::Correct, Grade::TooStrict, Grade::TooLoose, Grade::Both, Grade::Invalid, Grade::Unknown];

/// What a gradebook keeps of a submission.
pub struct Row {
    pub file: String,
    pub grades: Vec<Grade>,
}

fn word(grade: Grade) -> &'static str {
    match grade {
        Grade::Correct => "correct",
        Grade::TooStrict => "too-strict",
        Grade::TooLoose => "too-loose",
        Grade::Both => "both",
        Grade::Invalid => "invalid",
        Grade::Unknown => "unknown",
    }
}

fn ink(grade: Grade) -> Ink {
    match grade {
        Grade::Correct => Ink::Good,
        Grade::Unknown => Ink::Doubtful,
        _ => Ink::Bad,
    }
}

/// A submission's results under its name; with `details`, also its diagnostics and faults.
pub fn text(rubric: &Rubric, file: &str, graded: &Graded, details: bool, style: Style) -> String {
    let score = format!("{} of {} correct", graded.correct(), graded.marks.len());
    let mut text = format!("{}: {score}\n", style.paint(Ink::Strong, file));
    if details && !graded.diagnostics.is_empty() {
        text += &indent(&format!("\n{}", diagnostics(&graded.model.sources, &graded.diagnostics, style)));
    }
    for (exercise, mark) in rubric.exercises.iter().zip(&graded.marks) {
        let details = if details { explanation(&graded.model, exercise, mark, style) } else { String::new() };
        text += &indent(&(headline(exercise, mark, style) + &indent(&details)));
    }
    format!("{}\n\n", text.trim_end())
}

fn headline(exercise: &Exercise, mark: &Mark, style: Style) -> String {
    let (sign, words) = match mark.grade {
        Grade::Correct => ("✓", "correct within the scope"),
        Grade::TooStrict => ("✗", "too strict"),
        Grade::TooLoose => ("✗", "too loose"),
        Grade::Both => ("✗", "both too strict and too loose"),
        Grade::Invalid => ("✗", "invalid"),
        Grade::Unknown => ("?", "unknown, no answer was reached"),
    };
    let when = when_text(exercise.when.filter(|_| mark.grade != Grade::Invalid));
    format!("{} {}: {words}{when}\n", style.paint(ink(mark.grade), sign), style.paint(Ink::Strong, &exercise.name))
}

/// The scopes of a correct answer; the faults and diagnostics of any other.
fn explanation(model: &Model, exercise: &Exercise, mark: &Mark, style: Style) -> String {
    let scopes = exercise.scopes.iter().filter(|_| mark.grade == Grade::Correct);
    let mut text: String =
        scopes.map(|it| hanging("scope: ", &scope_words(model, &it.written, &it.derived, false).join(", "))).collect();
    for fault in &mark.faults {
        let picture = instance_text(model, &fault.instance, &fault.arguments, style);
        let picture = if picture.is_empty() { "(the one instance that the declarations allow)" } else { &picture };
        text += &format!("{}:\n{}\n", complaint(model, exercise, fault), indent(picture));
    }
    text + &diagnostics(&model.sources, &mark.diagnostics, style)
}

fn complaint(model: &Model, exercise: &Exercise, fault: &Fault) -> String {
    let place = fault.state.map_or("this instance".to_owned(), |state| format!("state {state} of this trace"));
    match (fault.direction, model[exercise.reference].result.is_some(), fault.state) {
        (Direction::TooStrict, false, None) => format!("it rejects {place}, which should be allowed"),
        (Direction::TooLoose, false, None) => format!("it allows {place}, which should be rejected"),
        (Direction::TooStrict, false, Some(_)) => format!("it is false in {place}, where it should be true"),
        (Direction::TooLoose, false, Some(_)) => format!("it is true in {place}, where it should be false"),
        (Direction::TooStrict, true, _) => format!("its value lacks something in {place}"),
        (Direction::TooLoose, true, _) => format!("its value has too much in {place}"),
    }
}

/// The closing line.
pub fn summary(rows: &[Row], style: Style) -> String {
    let count = |grade| rows.iter().flat_map(|row| &row.grades).filter(|&&it| it == grade).count();
    let part =
        |grade| (count(grade) > 0).then(|| style.paint(ink(grade), &format!("{} {}", count(grade), word(grade))));
    format!("{}: {}\n", counted(rows.len(), "submission"), GRADES.into_iter().filter_map(part).join(", "))
}

#[derive(Serialize)]
struct Submission<'a> {
    file: &'a str,
    correct: usize,
    diagnostics: Vec<json::Diagnostic>,
    results: Vec<Outcome<'a>>,
}

#[derive(Serialize)]
struct Outcome<'a> {
    pred: &'a str,
    result: &'static str,
    compared: Option<When>,
    scopes: Vec<json::Scopes>,
    faults: Vec<Evidence>,
    diagnostics: Vec<json::Diagnostic>,
}

#[derive(Serialize)]
struct Evidence {
    kind: &'static str,
    state: Option<usize>,
    /// Its skolems are the arguments.
    instance: json::Instance,
}

/// A submission's results as one line of JSON.
pub fn json_line(rubric: &Rubric, file: &str, graded: &Graded) -> String {
    let model = &graded.model;
    let evidence = |fault: &Fault| {
        let skolems = fault.arguments.iter().map(|it| (it.name.clone(), json::tuples(&fault.instance, &it.value)));
        Evidence {
            kind: word(if fault.direction == Direction::TooStrict { Grade::TooStrict } else { Grade::TooLoose }),
            state: fault.state,
            instance: json::Instance { skolems: skolems.collect(), ..json::instance(model, &fault.instance) },
        }
    };
    let results = rubric.exercises.iter().zip(&graded.marks).map(|(exercise, mark)| Outcome {
        pred: &exercise.name,
        result: word(mark.grade),
        compared: exercise.when,
        scopes: exercise.scopes.iter().map(|scope| json::scopes(model, &scope.derived)).collect(),
        faults: mark.faults.iter().map(evidence).collect(),
        diagnostics: json::diagnostics(&model.sources, &mark.diagnostics, None),
    });
    let diagnostics = json::diagnostics(&model.sources, &graded.diagnostics, None);
    json::line(&Submission { file, correct: graded.correct(), diagnostics, results: results.collect() })
}
