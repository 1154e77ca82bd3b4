//! Grades as text, as JSON and as gradebooks.
//!
//! A [`Sheet`] is about one submission, and may be shown to its author: `text`, `wire` and `gradescope` write it.
//! `gradebook` and `class` are about all submissions, and are for the instructor.

mod class;
mod gradebook;
mod gradescope;
mod hints;
mod text;
mod wire;

pub use self::class::{Summary, closing_line};
pub use self::gradebook::{Row, csv};
pub use self::text::complaint;
use super::style::Ink;
use crate::compare::grade::{Award, Exercise, Grade, Mark, Rubric, Scored, Student};

const GRADES: [Grade; 6] =
    [Grade::Correct, Grade::TooStrict, Grade::TooLoose, Grade::Both, Grade::Invalid, Grade::Unknown];

/// What is reported only when an option asks for it, so that the columns and fields are otherwise always the same.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    /// The points of each predicate.
    pub points: bool,
    /// Whose each submission is.
    pub students: bool,
    /// The edits that make a wrong answer right. They give it away, so Gradescope never gets them.
    pub repairs: bool,
}

/// One submission with its results.
#[derive(Clone, Copy)]
pub struct Sheet<'a> {
    pub rubric: &'a Rubric,
    pub file: &'a str,
    pub student: Option<&'a Student>,
    pub scored: &'a Scored,
    pub extras: Extras,
}

/// What a sheet says of one exercise.
#[derive(Clone, Copy)]
struct Item<'a> {
    exercise: &'a Exercise,
    mark: &'a Mark,
    award: &'a Award,
}

impl<'a> Sheet<'a> {
    fn items(&self) -> impl Iterator<Item = Item<'a>> + use<'a> {
        let Scored { graded, awards } = self.scored;
        let all = itertools::izip!(&self.rubric.exercises, &graded.marks, awards);
        all.map(|(exercise, mark, award)| Item { exercise, mark, award })
    }
}

fn rounded(points: f64) -> f64 {
    (points * 1e4).round() / 1e4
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
