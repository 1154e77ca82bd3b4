//! Takes a rule; gives a strategy that names its move, and a proof of both, if they are found with little work.
//!
//! As with the rule, what is proved is the printed text, appended to the model and read again.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::evidence::{Evidence, sample};
use super::guess::spread;
use super::plan::{Example, Planner};
use super::rule::Rule;
use super::{Found, Search, Synthesis, print};
use crate::budget::Budget;
use crate::strategy::game::{Game, Reading, ReadingKind};
use crate::strategy::logic::fixed;
use crate::strategy::{Halt, Verdict, proof};

/// The examples are the smallest winning positions, and so many more from all over the table.
const SMALLEST: usize = 120;
const MORE: usize = 280;
const MAX_MOVES: usize = 2_000;
/// How often a counterexample may refine the plan.
const MAX_CORRECTIONS: usize = 3;

impl Search<'_, '_> {
    /// Puts such a strategy into the answer, which is left as it is if there is none.
    pub(super) fn name_the_move(&mut self, rule: &Rule, table: &Evidence, work: u64) {
        // The rule's own proof does not depend on this, and will meet any error that matters.
        let _ = self.prove_a_plan(rule, table, &self.game.budget.halved().rationed(work));
    }

    fn prove_a_plan(&mut self, rule: &Rule, table: &Evidence, budget: &Budget) -> Result<(), Halt> {
        let readings = self.guesser.readings.clone();
        let integers = readings.iter().positions(|reading| reading.kind == ReadingKind::Integer).collect_vec();
        let mut examples = examples(self.game, &readings, table)?;
        if integers.is_empty() || examples.is_empty() {
            return Ok(());
        }
        let width = self.guesser.width;
        for _ in 0..=MAX_CORRECTIONS {
            let Some(plan) = Planner::new(rule, &integers, &examples, width, budget).learn()? else { break };
            let printed = print::print(rule, Some(&plan), self.game.model, &readings, width);
            let model = self.extended(&printed)?;
            let (mut game, losing, strategy) = self.read(&model, &printed, budget)?;
            let outcome = proof::prove_with_strategy(&mut game, losing, strategy, self.induction)?;
            if outcome.verdict == Verdict::Proved {
                self.best = Synthesis::proved(Found::new(&printed, true), outcome);
                break;
            }
            let Some(mistake) = outcome.obligations.iter().find_map(|it| it.example.first()) else { break };
            // If the rule is right, it tells the winning moves at any position.
            let arrives = game.of_q(losing.prop);
            let winning = game.terms.all([game.legal, arrives]);
            let wins = game.moves(winning, &mistake.key, MAX_MOVES);
            let Some(example) = example(self.game, &readings, &mistake.key, wins.rows()) else { break };
            examples.push(example);
        }
        Ok(())
    }
}

/// Winning positions of the table, all of whose moves stay in it.
fn examples(game: &Game, readings: &[Reading], table: &Evidence) -> Result<Vec<Example>, Halt> {
    let outcomes = table.keys.iter().zip(&table.samples).map(|(key, sample)| (key.as_slice(), sample.is_losing));
    let is_losing: FxHashMap<&[i64], bool> = outcomes.collect();
    let winning = table.keys.iter().filter(|key| !is_losing[key.as_slice()]).collect_vec();
    let (smallest, rest) = winning.split_at(SMALLEST.min(winning.len()));
    let mut examples = Vec::new();
    for key in smallest.iter().copied().chain(spread(rest, MORE).sorted_by_key(|key| game.radius(key))) {
        game.budget.watch()?;
        let moves = game.moves(game.legal, key, MAX_MOVES);
        if moves.gap.is_none() && moves.rows().all(|to| is_losing.contains_key(to)) {
            examples.extend(example(game, readings, key, moves.rows().filter(|&to| is_losing[to])));
        }
    }
    Ok(examples)
}

/// `None` if there is no winning move.
fn example<'k>(
    game: &Game,
    readings: &[Reading],
    key: &[i64],
    wins: impl Iterator<Item = &'k [i64]>,
) -> Option<Example> {
    let integers = |to: &[i64]| {
        let given = fixed(&game.p, to);
        let fields = readings.iter().filter(|reading| reading.kind == ReadingKind::Integer);
        fields.map(|reading| game.terms.range(reading.num, &given).value()).collect::<Option<Vec<i64>>>()
    };
    let wins = wins.filter_map(integers).unique().collect_vec();
    (!wins.is_empty()).then(|| Example { sample: sample(game, readings, key, false), wins })
}
