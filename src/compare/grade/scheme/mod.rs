//! Turns grades into points: what each exercise is worth, the partial credit, and the wrong answers that are known.
//!
//! `file` reads all that from a rubric file. Without one, each exercise is worth 1 and only `correct` earns it.

mod file;
mod table;

use super::meaning::{Answer, Probe, difference};
use super::{Caught, Exercise, Grade, Graded, Mark, Rubric};
use crate::answer::Request;
use crate::compare::Finding;
use crate::model::{FuncId, Model};

pub struct Scheme {
    /// One for each exercise of the rubric.
    parts: Vec<Part>,
}

struct Part {
    worth: f64,
    credit: Credit,
    mistakes: Vec<Mistake>,
}

/// The share of the points, from 0 to 1, that each kind of wrong answer earns.
#[derive(Clone, Copy, Default)]
struct Credit {
    too_strict: f64,
    too_loose: f64,
    both: f64,
}

/// A wrong answer that the instructor knows.
struct Mistake {
    /// The reference, with the answer added as `func`.
    model: Model,
    func: FuncId,
    /// Where it differs from the reference.
    probe: Probe,
    hint: Option<String>,
    /// Replaces the credit for its kind.
    credit: Option<f64>,
}

/// What one mark is worth.
#[derive(Clone, Debug)]
pub struct Award {
    pub points: f64,
    pub worth: f64,
    /// The instructor's words for this wrong answer.
    pub advice: Option<String>,
    /// False if a limit left open the grade, or whether it is a known wrong answer.
    pub is_settled: bool,
}

/// A graded submission with its points.
pub struct Scored {
    pub graded: Graded,
    /// One for each mark.
    pub awards: Vec<Award>,
}

impl Scored {
    pub fn points(&self) -> f64 {
        self.awards.iter().map(|award| award.points).sum()
    }

    pub fn worth(&self) -> f64 {
        self.awards.iter().map(|award| award.worth).sum()
    }

    /// False if a limit may have cost points.
    pub fn is_settled(&self) -> bool {
        self.awards.iter().all(|award| award.is_settled)
    }
}

impl Scheme {
    pub fn even(rubric: &Rubric) -> Scheme {
        Scheme { parts: rubric.exercises.iter().map(|_| Part::plain(Credit::default())).collect() }
    }

    /// Keeps the proportions, and makes this the full score.
    pub fn scale_to(&mut self, total: f64) {
        let weights: f64 = self.parts.iter().map(|part| part.worth).sum();
        for part in &mut self.parts {
            part.worth = part.worth * total / weights;
        }
    }

    /// One for each mark. The request's time limit is for each known wrong answer.
    pub fn awards(&self, rubric: &Rubric, graded: &Graded, request: &Request) -> Vec<Award> {
        let marked = rubric.exercises.iter().zip(&graded.marks);
        let award = |(part, (exercise, mark)): (&Part, _)| part.award(exercise, mark, &graded.model, request);
        self.parts.iter().zip(marked).map(award).collect()
    }
}

impl Part {
    fn plain(credit: Credit) -> Part {
        Part { worth: 1.0, credit, mistakes: Vec::new() }
    }

    /// How much of the exercise's worth a mark earns, unless it is a known wrong answer.
    fn share(&self, mark: &Mark) -> f64 {
        if let Some(Caught { caught, faulty }) = mark.caught {
            return caught as f64 / faulty as f64;
        }
        match mark.grade {
            Grade::Correct => 1.0,
            Grade::TooStrict => self.credit.too_strict,
            Grade::TooLoose => self.credit.too_loose,
            Grade::Both => self.credit.both,
            Grade::Invalid | Grade::Unknown => 0.0,
        }
    }

    fn award(&self, exercise: &Exercise, mark: &Mark, model: &Model, request: &Request) -> Award {
        let worth = self.worth;
        let mut award =
            Award { points: worth * self.share(mark), worth, advice: None, is_settled: mark.grade != Grade::Unknown };
        let Some(func) = mark.answer.filter(|_| mark.grade.is_wrong()) else { return award };
        for mistake in &self.mistakes {
            let answers = [mistake.answer(), Answer { model, func }];
            let separates = |probe: &Probe| probe.separates(answers, exercise, request);
            if separates(&mistake.probe) || mark.faults.iter().any(|fault| separates(&Probe::of_fault(fault))) {
                continue;
            }
            match difference(answers, exercise, request) {
                Finding::Found(_) => {}
                Finding::Unknown(_) => award.is_settled = false,
                Finding::Nothing => {
                    let points = mistake.credit.map_or(award.points, |credit| worth * credit);
                    return Award { points, worth, advice: mistake.hint.clone(), is_settled: true };
                }
            }
        }
        award
    }
}

impl Mistake {
    fn answer(&self) -> Answer<'_> {
        Answer { model: &self.model, func: self.func }
    }
}
