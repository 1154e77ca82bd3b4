//! Looks for terms near the answer that agree with the reference on all the examples of a world.
//!
//! The search is best-first. A term is the more promising the fewer words it has changed and the fewer examples it
//! gets wrong. From each it takes two kinds of step: *branching* makes every small edit and keeps the results for
//! later, and *finishing* tries larger edits, but only those that could make it right at once (`demand`).

mod borrowed;
mod demand;
mod neighbours;
mod parts;
mod reshape;
mod vocabulary;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use self::demand::Demand;
use self::neighbours::Edits;
use self::parts::{Length, Stock};
pub use self::vocabulary::{Tense, Vocabulary};
use super::screen::{Lanes, rows};
use super::term::{Care, Maker, Term, Text, words_apart};

/// A term that gets every example wrong waits as long as one that changes this many more words. The weights here
/// were tuned on students' answers.
const WEIGHT_OF_ERRORS: f64 = 5.0;
/// The most terms that are kept for later, which bounds the memory.
const MAX_CANDIDATES: usize = 30_000;

/// What the answer should come to.
pub struct Target {
    pub reference: Term,
    /// The states in which the two are compared.
    pub compared: Lanes,
}

impl Target {
    /// In how many states the term differs from the reference.
    pub fn errors(&self, term: &Term) -> u32 {
        let [wanted, given] = [&self.reference, term].map(|term| term.table.row(0));
        ((rows::exceeds(wanted, given) | rows::exceeds(given, wanted)) & self.compared).count()
    }

    fn demand(&self) -> Demand {
        if self.reference.arity() > 0 {
            return Demand::Nothing;
        }
        let holds = rows::truth(self.reference.table.row(0));
        Demand::of_whole(self.compared & holds, self.compared & !holds)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    BranchByOneWord,
    FinishWithShortParts,
    BranchByMore,
    FinishWithLongParts,
}

impl Step {
    const ALL: [Step; 4] =
        [Step::BranchByOneWord, Step::FinishWithShortParts, Step::BranchByMore, Step::FinishWithLongParts];

    /// How long it waits, in changed words. The dearer a step is, the longer.
    fn weight(self) -> f64 {
        match self {
            Step::BranchByOneWord => 0.0,
            Step::FinishWithShortParts => 0.3,
            Step::BranchByMore => 3.0,
            Step::FinishWithLongParts => 6.0,
        }
    }
}

/// A term, and how many words of the answer it changes.
#[derive(Clone)]
pub struct Candidate {
    pub term: Term,
    cost: usize,
    /// How many words it has.
    length: usize,
}

pub struct Search<'a> {
    stock: Stock<'a>,
    target: &'a Target,
    candidates: Vec<Candidate>,
    /// The steps that are yet to be taken from the candidates with these numbers, by their priority.
    agenda: BinaryHeap<Reverse<(u32, usize, Step)>>,
    /// The texts of the candidates and matches.
    seen: FxHashSet<u64>,
    /// Those that agree with all examples, the cheapest last.
    matches: Vec<Candidate>,
}

impl<'a> Search<'a> {
    pub fn new(maker: &'a Maker, text: &'a Text, vocabulary: Vocabulary, answer: Term, target: &'a Target) -> Self {
        let mut search = Search {
            stock: Stock::new(maker, text, vocabulary, target.reference.clone()),
            target,
            candidates: Vec::new(),
            agenda: BinaryHeap::new(),
            seen: FxHashSet::default(),
            matches: Vec::new(),
        };
        search.plan(Candidate { term: answer, cost: 0, length: text.words.len() });
        search
    }

    /// The next term that agrees with all examples and changes at most so many words; `None` once the effort is spent.
    pub fn next_match(&mut self, most_words: usize) -> Option<Candidate> {
        loop {
            if let Some(found) = self.matches.pop_if(|found| found.cost <= most_words) {
                return Some(found);
            }
            if self.stock.maker.is_spent() {
                return None;
            }
            let Reverse((_, number, step)) = self.agenda.pop()?;
            let from = self.candidates[number].clone();
            if from.cost < most_words {
                self.take(step, &from, most_words);
            }
        }
    }

    fn plan(&mut self, candidate: Candidate) {
        let wrong = f64::from(self.target.errors(&candidate.term)) / f64::from(self.target.compared.count().max(1));
        // The answer itself goes first however wrong it is, as one large edit may be all that it needs.
        let doubt = if candidate.cost == 0 { 0.0 } else { WEIGHT_OF_ERRORS * wrong.sqrt() };
        for step in Step::ALL {
            let priority = candidate.cost as f64 + doubt + step.weight();
            self.agenda.push(Reverse(((priority * 100.) as u32, self.candidates.len(), step)));
        }
        self.candidates.push(candidate);
    }

    fn take(&mut self, step: Step, from: &Candidate, most_words: usize) {
        let left = most_words - from.cost;
        let (length, costs_of_parts, costs_of_others) = match step {
            Step::BranchByOneWord => (Length::Short, 1..2, 1..2),
            Step::BranchByMore => (Length::Short, 2..left.min(2) + 1, 2..left + 1),
            Step::FinishWithShortParts => (Length::Short, 2..left + 1, 2..left + 1),
            Step::FinishWithLongParts => (Length::Long, 2..left + 1, 0..0),
        };
        let branches = matches!(step, Step::BranchByOneWord | Step::BranchByMore);
        let demand = if branches { Demand::Nothing } else { self.target.demand() };
        let mut edits = Edits { stock: &mut self.stock, length, costs_of_parts, costs_of_others };
        for neighbour in edits.neighbours(&from.term, demand) {
            let is_match = self.target.errors(&neighbour.term) == 0;
            let is_kept = branches && self.candidates.len() < MAX_CANDIDATES;
            if (is_match || is_kept)
                && let Some(candidate) = self.unseen(neighbour.term).filter(|it| it.cost <= most_words)
            {
                if is_match {
                    self.matches.push(candidate.clone());
                }
                if is_kept {
                    self.plan(candidate);
                }
            }
        }
        // Of equally small edits, one that leaves a shorter text is the likelier slip, and then the first that was found.
        self.matches.reverse();
        self.matches.sort_by_key(|found| Reverse((found.cost, found.length)));
    }

    fn unseen(&mut self, term: Term) -> Option<Candidate> {
        let text = self.stock.text;
        let words = text.spell(&term, Care::Brief);
        self.stock.maker.charge(4 * words.len());
        let is_new = self.seen.insert(FxBuildHasher.hash_one(&words));
        is_new.then(|| Candidate { term, cost: words_apart(&text.words, &words), length: words.len() })
    }
}
