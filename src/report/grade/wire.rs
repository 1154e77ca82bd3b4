//! One submission's results as JSON.

use serde::Serialize;

use super::{Item, Sheet, rounded, word};
use crate::compare::When;
use crate::compare::grade::{Caught, Direction, Fault, Grade, Student};
use crate::report::json;
use crate::source::Edit;

#[derive(Serialize)]
struct Submission<'a> {
    file: &'a str,
    /// Left out unless it is asked for, and then null where the names do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    student: Option<Option<&'a Student>>,
    correct: usize,
    #[serde(flatten)]
    points: Option<Points>,
    diagnostics: Vec<json::Diagnostic>,
    results: Vec<Outcome<'a>>,
}

#[derive(Serialize)]
struct Points {
    score: f64,
    max_score: f64,
    settled: bool,
}

#[derive(Serialize)]
struct Outcome<'a> {
    pred: &'a str,
    result: &'static str,
    #[serde(flatten)]
    points: Option<Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<&'a str>,
    #[serde(flatten)]
    caught: Option<Caught>,
    compared: Option<When>,
    scopes: Vec<json::Scopes>,
    faults: Vec<Evidence>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<Hint<'a>>,
    /// Left out unless it is asked for and the answer is wrong, and then null if none was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    repair: Option<Option<Vec<json::Edit>>>,
    diagnostics: Vec<json::Diagnostic>,
}

#[derive(Serialize)]
struct Hint<'a> {
    message: &'a str,
    #[serde(flatten)]
    place: json::Place,
}

#[derive(Serialize)]
struct Evidence {
    kind: &'static str,
    state: Option<usize>,
    /// Its skolems are the arguments.
    instance: json::Instance,
}

impl<'a> Sheet<'a> {
    pub fn json_line(&self) -> String {
        let graded = &self.scored.graded;
        json::line(&Submission {
            file: self.file,
            student: self.extras.students.then_some(self.student),
            correct: graded.correct(),
            points: self.points(self.scored.points(), self.scored.worth(), self.scored.is_settled()),
            diagnostics: json::diagnostics(&graded.model.sources, &graded.diagnostics, None),
            results: self.items().map(|item| self.outcome(item)).collect(),
        })
    }

    fn outcome(&self, Item { exercise, mark, award }: Item<'a>) -> Outcome<'a> {
        let model = &self.scored.graded.model;
        let diagnosis = mark.diagnosis.as_ref();
        let place = |span| json::place(&model.sources, span);
        let edit = |edit: &Edit| json::Edit { place: place(edit.span), replacement: edit.text.clone() };
        let repair = diagnosis.filter(|_| self.extras.repairs).map(|it| it.repair.iter().map(edit).collect::<Vec<_>>());
        Outcome {
            pred: &exercise.name,
            result: word(mark.grade),
            points: self.points(award.points, award.worth, award.is_settled),
            advice: award.advice.as_deref(),
            caught: mark.caught,
            compared: exercise.when,
            scopes: exercise.scopes.iter().map(|scope| json::scopes(model, &scope.derived)).collect(),
            faults: mark.faults.iter().map(|fault| self.evidence(fault)).collect(),
            hint: diagnosis.map(|it| Hint { message: &it.hint.message, place: place(it.hint.span) }),
            repair: repair.map(|edits| (!edits.is_empty()).then_some(edits)),
            diagnostics: json::diagnostics(&model.sources, &mark.diagnostics, None),
        }
    }

    fn points(&self, points: f64, worth: f64, settled: bool) -> Option<Points> {
        self.extras.points.then(|| Points { score: rounded(points), max_score: rounded(worth), settled })
    }

    fn evidence(&self, fault: &Fault) -> Evidence {
        let instance = json::instance(&self.scored.graded.model, &fault.instance);
        let skolems = fault.arguments.iter().map(|it| (it.name.clone(), json::tuples(&fault.instance, &it.value)));
        Evidence {
            kind: word(if fault.direction == Direction::TooStrict { Grade::TooStrict } else { Grade::TooLoose }),
            state: fault.state,
            instance: json::Instance { skolems: skolems.collect(), ..instance },
        }
    }
}
