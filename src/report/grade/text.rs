//! One submission's results as text.

use super::{Item, Sheet, ink, rounded};
use crate::compare::grade::{Caught, Direction, Exercise, Fault, Grade, Mark, Student, Subject};
use crate::model::Model;
use crate::report::diff::when_text;
use crate::report::style::{Ink, Style, hanging, indent};
use crate::report::verdict::scope_words;
use crate::report::{counted, diagnostics, inert, instance_text};

impl Sheet<'_> {
    /// The results under the submission's name; with `details`, also its diagnostics and faults.
    pub fn text(&self, details: bool, style: Style) -> String {
        let graded = &self.scored.graded;
        let mut text = self.heading(style);
        if details && !graded.diagnostics.is_empty() {
            text += &indent(&format!("\n{}", diagnostics(&graded.model.sources, &graded.diagnostics, style)));
        }
        for item in self.items() {
            let details =
                if details { self.explanation(item, style) + &self.repair(item, style) } else { String::new() };
            text += &indent(&(self.headline(item, style) + &indent(&details)));
        }
        format!("{}\n\n", text.trim_end())
    }

    fn heading(&self, style: Style) -> String {
        let graded = &self.scored.graded;
        let mut heading = String::new();
        if let Some(student) = self.student.filter(|_| self.extras.students) {
            heading += &format!("{}, ", style.paint(Ink::Strong, &student_text(student)));
        }
        heading += &style.paint(Ink::Strong, self.file);
        heading += &format!(": {} of {} correct", graded.correct(), graded.marks.len());
        if self.extras.points {
            heading += &format!(", {}", points_text(self.scored.points(), self.scored.worth()));
        }
        heading + "\n"
    }

    pub(super) fn headline(&self, Item { exercise, mark, award }: Item, style: Style) -> String {
        let sign = match mark.grade {
            Grade::Correct => "✓",
            Grade::Unknown => "?",
            _ => "✗",
        };
        let sign = style.paint(ink(mark.grade), sign);
        let name = style.paint(Ink::Strong, &exercise.name);
        let when = when_text(exercise.when.filter(|_| mark.grade != Grade::Invalid));
        let mut headline = format!("{sign} {name}: {}{when}", result_text(mark));
        if self.extras.points {
            headline += &format!(" ({})", points_text(award.points, award.worth));
        }
        headline + "\n"
    }

    /// The scopes of a correct answer; the faults, advice and diagnostics of any other.
    pub(super) fn explanation(&self, Item { exercise, mark, award }: Item, style: Style) -> String {
        let model = &self.scored.graded.model;
        let mut text = String::new();
        if mark.grade == Grade::Correct {
            for scope in &exercise.scopes {
                text += &hanging("scope: ", &scope_words(model, &scope.written, &scope.derived, false).join(", "));
            }
        }
        if matches!(exercise.subject, Subject::ValidAssertion) && mark.grade != Grade::Invalid {
            text += "it is compared without the facts, as it is there to test them\n";
        }
        if let Some(advice) = &award.advice {
            text += &format!("{} {}\n", style.paint(Ink::Strong, "your instructor says:"), inert(advice, Style::Plain));
        }
        if !award.is_settled && mark.grade.is_wrong() {
            text += "a limit left open whether the rubric knows this answer, so its points may be wrong\n";
        }
        for fault in &mark.faults {
            let picture = instance_text(model, &fault.instance, &fault.arguments, style);
            let picture = if picture.is_empty() { "(the one instance that the declarations allow)" } else { &picture };
            text += &format!("{}:\n{}\n", complaint(model, exercise, fault), indent(picture));
        }
        text += &self.hint(mark, style);
        text + &diagnostics(&model.sources, &mark.diagnostics, style)
    }
}

fn result_text(mark: &Mark) -> String {
    let Some(Caught { caught, faulty }) = mark.caught else { return phrase(mark.grade).to_owned() };
    let share = format!("{caught} of {}", counted(faulty, "faulty model"));
    match mark.grade {
        Grade::Correct | Grade::TooLoose => format!("they catch {share}"),
        Grade::Unknown => format!("unknown, they catch at least {share}"),
        Grade::TooStrict => "too strict, they must all pass on the right model".to_owned(),
        Grade::Both | Grade::Invalid => phrase(mark.grade).to_owned(),
    }
}

pub(super) fn phrase(grade: Grade) -> &'static str {
    match grade {
        Grade::Correct => "correct within the scope",
        Grade::TooStrict => "too strict",
        Grade::TooLoose => "too loose",
        Grade::Both => "both too strict and too loose",
        Grade::Invalid => "invalid",
        Grade::Unknown => "unknown, no answer was reached",
    }
}

/// As in `Ada Byron (1815, late)`.
pub(super) fn student_text(Student { name, id, is_late }: &Student) -> String {
    match is_late {
        _ if id.is_empty() => name.clone(),
        Some(true) => format!("{name} ({id}, late)"),
        _ => format!("{name} ({id})"),
    }
}

fn points_text(points: f64, worth: f64) -> String {
    let noun = if rounded(worth) == 1.0 { "point" } else { "points" };
    format!("{} of {} {noun}", rounded(points), rounded(worth))
}

pub fn complaint(model: &Model, exercise: &Exercise, fault: &Fault) -> String {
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
