//! Takes a wrong answer, and gives the smallest edit that was found to make it right, and a hint at it.
//!
//! `search` proposes edits, and `screen` holds each against the `examples` of the exercise: instances that were drawn
//! once for the whole class, and those on which earlier proposals failed. An edit that passes is made in the student's
//! text, which is then graded like any submission. So a repair is exactly as sure as the grade `correct`.

mod edits;
mod effort;
mod examples;
mod hint;
mod screen;
mod search;
mod term;

use std::sync::OnceLock;

use itertools::Itertools;

use self::effort::Effort;
pub use self::hint::Hint;
use self::screen::{Example, World, rows};
use self::search::{Search, Target, Tense, Vocabulary};
use self::term::{Care, Maker, Op, Reader, Term, Text};
use super::When;
use super::grade::{Exercise, Grade, Mark};
use crate::answer::Request;
use crate::model::{Expr, FuncId, Model, VarId};
use crate::source::{Edit, apply};

/// A repair adds, drops or replaces at most this many words and signs. A larger one would tell the student little.
const MAX_CHANGED_WORDS: usize = 8;
/// A longer answer is not searched.
const MAX_ANSWER_WORDS: usize = 400;
/// The ration of the whole search. A unit is about one tuple of a table that is read or written.
const SEARCH_WORK: u64 = 25_000_000;
/// What it counts for to have the solver grade a proposal.
const GRADING_WORK: u64 = 400_000;
/// Once there is a repair, the search goes on for this much for each word that a smaller one could save.
const SHORTENING_WORK: u64 = 1_000_000;
/// After this many proposals have failed, the search starts again with their instances among its examples.
const REFUTATIONS_PER_ROUND: usize = 5;

/// What can be told of a wrong answer.
#[derive(Clone, Debug)]
pub struct Diagnosis {
    /// For the student. It quotes nothing of the reference or of the repair.
    pub hint: Hint,
    /// For the instructor, in the order of the text; empty if none was found.
    pub repair: Vec<Edit>,
}

/// Diagnoses the answers to one exercise.
#[derive(Default)]
pub struct Tutor {
    drawn: OnceLock<Vec<Example>>,
}

/// A wrong answer.
pub struct Case<'a> {
    pub exercise: &'a Exercise,
    pub reference: &'a Model,
    /// The reference with the submission added.
    pub model: &'a Model,
    pub answer: FuncId,
    pub mark: &'a Mark,
    /// Grades the exercise again, with this text in the submission's file.
    pub regrade: &'a dyn Fn(String, &Request) -> Mark,
}

impl Tutor {
    /// The request's time limit is for the whole search.
    pub fn diagnose(&self, case: &Case, request: &Request) -> Diagnosis {
        let drawn = self.drawn.get_or_init(|| examples::draw(case.reference, case.exercise, request));
        let text = Text::new(case.model, case.answer);
        let mut repairing = Repairing {
            case,
            text: &text,
            effort: &Effort::new(SEARCH_WORK, request),
            drawn,
            refuting: examples::of_faults(case.mark, case.model, case.answer),
            best: None,
        };
        if text.words.len() <= MAX_ANSWER_WORDS {
            while repairing.round().is_some() {}
        }
        match repairing.best {
            Some((_, repair)) => Diagnosis { hint: hint::at_repair(&text, &repair), repair },
            None => Diagnosis { hint: hint::at_fault(case, request), repair: Vec::new() },
        }
    }
}

/// The search for one repair.
struct Repairing<'a> {
    case: &'a Case<'a>,
    text: &'a Text<'a>,
    effort: &'a Effort,
    drawn: &'a [Example],
    /// The instances on which the answer and the proposals so far have failed.
    refuting: Vec<Example>,
    /// With the number of words that it changes.
    best: Option<(usize, Vec<Edit>)>,
}

/// The answer and the reference in one world.
struct Setting<'a> {
    maker: Maker<'a>,
    params: Vec<Term>,
    target: Target,
}

impl<'a> Repairing<'a> {
    /// Searches among the examples so far. `None` unless another round is wanted.
    fn round(&mut self) -> Option<()> {
        let Setting { maker, params, target } = self.setting(self.refuting.iter().rev().chain(self.drawn))?;
        let answer = Reader::of_answer(&maker, self.text).body_of(self.case.answer, &params)?;
        let vocabulary = Vocabulary::new(&maker, &params, [&answer, &target.reference], self.tense());
        let mut search = Search::new(&maker, self.text, vocabulary, answer, &target);

        let known = self.refuting.len();
        let mut later: Option<Setting> = None;
        while self.refuting.len() < known + REFUTATIONS_PER_ROUND {
            let most_words = self.best.as_ref().map_or(MAX_CHANGED_WORDS, |(words, _)| words - 1);
            let candidate = search.next_match(most_words)?;
            if later.as_ref().is_some_and(|later| later.refutes(&candidate.term)) {
                continue;
            }
            if self.effort.is_spent() && self.best.is_some() {
                return None;
            }
            self.try_out(&candidate.term)?;
            later = self.setting(self.refuting[known..].iter());
        }
        (!self.effort.is_spent()).then_some(())
    }

    fn tense(&self) -> Tense {
        let Case { model, answer, exercise, .. } = *self.case;
        Tense::of(model, &model.nodes([&model[answer].body, &model[exercise.reference].body]))
    }

    fn setting<'e>(&self, examples: impl Iterator<Item = &'e Example>) -> Option<Setting<'a>> {
        let Case { model, answer, exercise, .. } = *self.case;
        let maker = Maker::new(model, World::new(model, examples, self.tense().has_past)?, self.effort);
        let param = |(index, var): (usize, VarId)| {
            let name = self.text.name(&model[var].name)?;
            maker.make(Op::Param { name, index, arity: model[var].ty.arity() }, &[])
        };
        let params: Vec<Term> = model[answer].param_vars().enumerate().map(param).collect::<Option<_>>()?;
        let wanted = &model[exercise.reference];
        let reference = Reader::plain(&maker).body_of(exercise.reference, &params)?;

        let clock = &maker.world.clock;
        let mut compared = clock.first;
        if exercise.when == Some(When::EveryState) {
            let laws = Expr::all_of(wanted.params.iter().map(|decl| model.law_of_decl(decl)), wanted.span);
            let laws = Reader::plain(&maker).with_values(wanted.param_vars(), &params, &laws)?;
            compared = rows::truth(laws.table.row(0));
        }
        Some(Setting { maker, params, target: Target { reference, compared } })
    }

    /// Grades the text of a term. `None` if a limit was reached, which would be reached again.
    fn try_out(&mut self, term: &Term) -> Option<()> {
        let spellings = [Care::Brief, Care::Unambiguous].map(|care| self.text.spell(term, care));
        for words in spellings.into_iter().dedup() {
            let cost = term::words_apart(&self.text.words, &words);
            if self.best.as_ref().map_or(cost > MAX_CHANGED_WORDS, |(best, _)| cost >= *best) {
                continue;
            }
            let repair = edits::between(self.text, &words);
            let file = self.case.model.sources.file(self.text.span.file);
            let mark = (self.case.regrade)(apply(&file.text, &repair), &self.effort.request());
            self.effort.charge(GRADING_WORK);
            match mark.grade {
                Grade::Correct => {
                    self.effort.cut_to(SHORTENING_WORK * (cost as u64 - 1));
                    self.best = Some((cost, repair));
                    break;
                }
                Grade::Invalid => {}
                Grade::Unknown => return None,
                Grade::TooStrict | Grade::TooLoose | Grade::Both => {
                    self.refuting.extend(examples::of_faults(&mark, self.case.model, self.case.answer));
                    break;
                }
            }
        }
        Some(())
    }
}

impl Setting<'_> {
    /// Whether a term of another world is wrong in this one.
    fn refutes(&self, term: &Term) -> bool {
        self.maker.rewritten(term, &|_| None).is_some_and(|here| self.target.errors(&here) > 0)
    }
}
