//! Counts the fates of the mutants, and puts the survivors in order, the most telling first.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Claim, Fate, Offer};
use crate::compare::edits::Edit;
use crate::model::Model;
use crate::source::Diagnostic;

#[derive(Default)]
pub struct Score {
    pub caught: usize,
    pub equivalent: usize,
    /// Each with the reason.
    pub unknown: Vec<(Edit, Diagnostic)>,
    /// Those with a survivor, the most telling first.
    pub lines: Vec<Line>,
    /// All different, each with its name, in the order in which the lines first need them.
    pub tests: Vec<(String, Arc<Offer>)>,
}

pub struct Line {
    /// Never none. Those that share a test stand together.
    pub survivors: Vec<Survivor>,
}

pub struct Survivor {
    pub edit: Edit,
    /// Into [`Score::tests`].
    pub test: usize,
}

/// A line whose tests have no numbers yet.
struct Draft {
    /// How many of its mutants a command catches.
    caught: usize,
    /// In the order of their kinds.
    survivors: Vec<(Edit, Arc<Offer>)>,
}

impl Draft {
    /// A slip that changes the instances of the model comes before one that changes only a predicate. Then comes the
    /// coarser slip, such as a whole constraint that can go, and then the line on which less is caught.
    fn rank(&self) -> impl Ord + use<> {
        let is_in_predicate = self.survivors.iter().all(|(_, offer)| matches!(offer.claim, Claim::Holds { .. }));
        let percent_caught = 100 * self.caught / (self.caught + self.survivors.len());
        (is_in_predicate, self.survivors[0].0.kind, percent_caught)
    }
}

impl Score {
    /// Takes the fates of each line, in the order of the text.
    pub fn new(model: &Model, lines: Vec<Vec<(Edit, Fate)>>) -> Score {
        let mut score = Score::default();
        let mut drafts = lines.into_iter().map(|fates| score.count(fates)).collect_vec();
        drafts.retain(|draft| !draft.survivors.is_empty());
        drafts.sort_by_cached_key(Draft::rank);

        // A name that a command has already is passed over, as the file may hold tests of an earlier run.
        let is_free = |name: &String| model.commands.iter().all(|command| command.label != *name);
        let mut names = (1..).map(|number| format!("test{number}")).filter(is_free);
        let mut numbers = FxHashMap::default();
        for draft in drafts {
            let mut survivors = Vec::new();
            for (edit, offer) in draft.survivors {
                let test = *numbers.entry(offer.test.clone()).or_insert_with(|| {
                    score.tests.push((names.next().unwrap_or_default(), offer));
                    score.tests.len() - 1
                });
                survivors.push(Survivor { edit, test });
            }
            let tests = survivors.iter().map(|survivor| survivor.test).collect_vec();
            survivors.sort_by_key(|survivor| tests.iter().position(|&test| test == survivor.test));
            score.lines.push(Line { survivors });
        }
        score
    }

    fn count(&mut self, fates: Vec<(Edit, Fate)>) -> Draft {
        let mut draft = Draft { caught: 0, survivors: Vec::new() };
        for (edit, fate) in fates {
            match fate {
                Fate::Caught => draft.caught += 1,
                Fate::Equivalent => self.equivalent += 1,
                Fate::Survives(offer) => draft.survivors.push((edit, offer)),
                Fate::Unknown(reason) => self.unknown.push((edit, *reason)),
            }
        }
        self.caught += draft.caught;
        draft
    }

    pub fn survivors(&self) -> impl Iterator<Item = &Survivor> {
        self.lines.iter().flat_map(|line| &line.survivors)
    }

    pub fn mutants(&self) -> usize {
        self.caught + self.equivalent + self.unknown.len() + self.survivors().count()
    }

    /// The percentage of the mutants that is caught, but for the equivalent ones. It is 100 if there are none.
    pub fn percent(&self) -> f64 {
        self.percent_of(self.caught)
    }

    /// What the percentage would be if each unknown mutant were caught.
    pub fn best_percent(&self) -> f64 {
        self.percent_of(self.caught + self.unknown.len())
    }

    fn percent_of(&self, count: usize) -> f64 {
        match self.mutants() - self.equivalent {
            0 => 100.0,
            all => 100.0 * count as f64 / all as f64,
        }
    }
}
