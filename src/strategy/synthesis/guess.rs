//! Guesses a rule that agrees with a table. It learns from a part of the table, and adds what it gets wrong.

use itertools::Itertools;

use super::atoms::Atoms;
use super::beam::Goal;
use super::cover::Learner;
use super::evidence::Evidence;
use super::grammar::Grammar;
use super::patterns::Patterns;
use super::rule::Rule;
use super::samples::{Sample, Samples};
use crate::budget::{Budget, Stop};
use crate::strategy::game::{Game, Reading};
use crate::strategy::logic::NumNode;

/// The part to learn from has the smallest positions, and at most so many more that are losing and that are not.
const SMALLEST: usize = 600;
const MORE_LOSING: usize = 1200;
const MORE_OTHERS: usize = 2500;
/// How many mistakes of one guess are added to it, and how often.
const MAX_MISTAKES: usize = 200;
const MAX_RETRIES: usize = 4;
const MAX_CONSTANTS: usize = 12;

/// What the guesses so far have taught.
pub struct Guesser {
    pub readings: Vec<Reading>,
    /// How many binary digits count.
    pub width: u32,
    /// Positions that differ from the smallest in one integer alone.
    pub axes: Vec<Sample>,
    /// The numbers in the rules of the game.
    constants: Vec<i64>,
    /// The numbers in distant counterexamples.
    landmarks: Vec<i64>,
    /// Small positions that a guess got wrong.
    mistakes: Vec<Sample>,
    /// Positions around distant counterexamples.
    distant: Vec<Sample>,
}

impl Guesser {
    pub fn new(game: &mut Game, width: u32) -> Guesser {
        let rules = game.terms.all([game.valid, game.legal]);
        let constant = |num| match game.terms[num] {
            NumNode::Linear(_, constant) => Some(constant.abs()).filter(|&magnitude| (2..1 << 50).contains(&magnitude)),
            _ => None,
        };
        let constants = game.terms.subterms(rules).nums.into_iter().filter_map(constant);
        let constants = constants.unique().take(MAX_CONSTANTS).collect();
        let readings = game.readings();
        Guesser {
            readings,
            width,
            axes: Vec::new(),
            constants,
            landmarks: Vec::new(),
            mistakes: Vec::new(),
            distant: Vec::new(),
        }
    }

    pub fn guess(&mut self, evidence: &Evidence, budget: &Budget) -> Result<Option<Rule>, Stop> {
        let patterns = Patterns::of(&evidence.samples, &self.axes, &self.readings);
        let grammar = Grammar::new(&self.readings, &patterns, &self.constants, self.width);
        let landmarks = self.constants.iter().chain(&self.landmarks);
        let landmarks = landmarks.flat_map(|&mark| [mark - 1, mark, mark + 1]).unique().collect_vec();
        let inner_radius = evidence.inner_radius();
        for _ in 0..MAX_RETRIES {
            let samples = self.lesson(evidence);
            let goal =
                Goal { wanted: samples.losing.clone(), barred: samples.all().without(&samples.losing), overhead: 0.0 };
            let atoms = Atoms::new(&grammar, &samples, &goal, (inner_radius, &landmarks), self.width, budget)?.all;
            let listable =
                samples.radii.iter().map(|&radius| radius <= inner_radius || self.is_at_landmark(radius)).collect();
            let learner =
                Learner { samples: &samples, atoms: &atoms, patterns: &patterns, listable, width: self.width, budget };
            let Some(rule) = learner.learn()? else { break };
            if self.agrees(&rule, evidence) {
                return Ok(Some(rule));
            }
        }
        Ok(None)
    }

    /// Whether the rule is right of the whole table. If not, some of its mistakes are remembered.
    pub fn agrees(&mut self, rule: &Rule, evidence: &Evidence) -> bool {
        let said = rule.losing(&Samples::new(&evidence.samples), self.width);
        let wrong =
            evidence.samples.iter().enumerate().filter(|(place, sample)| said.contains(*place) != sample.is_losing);
        let wrong = wrong.map(|(_, sample)| sample).collect_vec();
        self.mistakes.extend(spread(&wrong, MAX_MISTAKES).cloned());
        wrong.is_empty()
    }

    /// Takes in the positions around a counterexample at this radius. Any beyond it rested on a guess that was wrong.
    pub fn correct(&mut self, radius: i64, samples: Vec<Sample>) {
        self.distant.retain(|sample| sample.radius < radius);
        self.distant.extend(samples);
        self.landmarks.push(radius);
    }

    /// Whether an exception this far out is near enough to a counterexample for the samples to show what follows it.
    fn is_at_landmark(&self, radius: i64) -> bool {
        let edge =
            |landmark: i64| self.distant.iter().map(|sample| sample.radius).filter(|&other| other < 2 * landmark).max();
        self.landmarks
            .iter()
            .any(|&landmark| radius >= landmark && edge(landmark).is_some_and(|edge| 2 * radius <= landmark + edge))
    }

    /// The samples to learn from.
    fn lesson(&self, evidence: &Evidence) -> Samples {
        let (smallest, rest) = evidence.samples.split_at(SMALLEST.min(evidence.samples.len()));
        let (losing, others): (Vec<&Sample>, Vec<&Sample>) = rest.iter().partition(|sample| sample.is_losing);
        let distant = self.distant.iter().filter(|sample| sample.radius > evidence.radius);
        let all = smallest.iter().chain(spread(&losing, MORE_LOSING)).chain(spread(&others, MORE_OTHERS));
        let all = all.chain(&self.mistakes).chain(distant).unique_by(|sample| &sample.values);
        Samples::new(all.sorted_by_key(|sample| sample.radius))
    }
}

/// At most `most` of them. Even steps could fall in with a period, so they are drawn by lot, with a fixed seed.
pub fn spread<'s, T>(items: &[&'s T], most: usize) -> impl Iterator<Item = &'s T> + use<'s, T> {
    fastrand::Rng::with_seed(0).choose_multiple(items.iter().copied(), most).into_iter()
}
