//! Finds a bound on the integers that play can reach, so that finitely many bits decide the other obligations.
//!
//! Either no step leaves the range of the starts, or a weighted sum of the magnitudes never grows.

use itertools::Itertools;

use super::ask::{Check, EVERY_MOVE, Prover, Step};
use super::fit::{Feature, MAX_GUESSES, weighted_sum};
use crate::strategy::logic::{Interval, Ranges, range_of};

/// Ranges stay below this, which leaves room to compute with their values.
const MAX_RADIUS: i64 = 1 << 56;

/// Where play stays.
pub struct Region {
    /// Every step of play begins within this of zero, if the check is proved.
    pub radius: i64,
    /// Whether that is so for any legal moves, and not only for rounds of the strategy.
    pub holds_all_play: bool,
    pub check: Check,
}

impl Region {
    /// The range of the starts, for want of a proof.
    pub fn unproved(bound: i64, check: Check) -> Region {
        Region { radius: bound, holds_all_play: false, check }
    }
}

/// The terms from which a sum that never grows is built.
struct Summands {
    /// First those that `valid` bounds, and then the magnitudes of the integers that it does not.
    features: Vec<Feature>,
    bounded: usize,
    /// A radius that holds the starts and all that `valid` bounds.
    least_radius: i64,
}

impl Prover<'_, '_> {
    /// A region for all play from starts within `bound`, or else for the rounds that begin within `round_bound`.
    pub fn region(&mut self, bound: i64, round: Step, round_bound: i64) -> Region {
        let mut check = Check::unknown("the moves from a position have no bound that could be found");
        for (step, radius, holds_all_play) in [(EVERY_MOVE, bound, true), (round, round_bound, false)] {
            if radius >= MAX_RADIUS {
                continue;
            }
            check = self.stays(step, radius);
            if check.is_proved() {
                return Region { radius, holds_all_play, check };
            }
            if let Some((radius, check)) = self.bounding_sum(step, radius) {
                return Region { radius, holds_all_play, check };
            }
        }
        Region::unproved(bound, check)
    }

    /// A radius for the middle of a round that starts within this one. It is the same only if no move leaves it.
    pub fn midway(&mut self, radius: i64) -> i64 {
        if self.stays(EVERY_MOVE, radius).is_proved() { radius } else { self.reach(radius) }
    }

    /// A radius that holds this one and every position one move from it.
    pub fn reach(&self, radius: i64) -> i64 {
        let integers = self.game.integers(&self.game.q);
        let after = self.ranges(1, radius).into_iter().filter(|(var, _)| integers.contains(var));
        after.map(|(_, range)| range.radius()).fold(radius, i64::max)
    }

    /// That every step from within the radius ends within it.
    pub fn stays(&mut self, step: Step, radius: i64) -> Check {
        let is_inside = self.game.is_within(radius);
        let ends_inside = self.later(is_inside, step.moves);
        let question = self.exception(step, ends_inside, radius);
        Check::of(question, self.answer(question))
            .proved_by(format!("no {} leaves the range of the starts", step.noun()))
            .failing_as("the integers can grow, and no bound was found")
    }

    /// The radius to which a sum that no step increases keeps the integers, and the proof that none does.
    ///
    /// By induction on the steps: while the sum is at most what it can be at a start, the position is within the
    /// radius, and there the next step is proved not to increase it.
    fn bounding_sum(&mut self, step: Step, bound: i64) -> Option<(i64, Check)> {
        let always = self.ranges(0, Interval::ALL.high);
        let at_start = self.ranges(0, bound);
        let summands = self.summands(&always, bound)?;
        // Each unbounded integer counts at least once. What `valid` bounds may count for or against.
        let mut allowed = vec![Interval::ALL; summands.bounded];
        allowed.resize(summands.features.len(), Interval::at_least(1));
        let mut paths = Vec::new();
        for _ in 0..MAX_GUESSES {
            let weights = self.fit(&summands.features, &paths, &allowed, 0)?;
            let span = |count: usize, ranges: &Ranges| {
                let parts = summands.features.iter().zip(&weights).take(count);
                let parts = parts.map(|(feature, &weight)| self.game.terms.range(feature.num, ranges).times(weight));
                parts.fold(Interval::point(0), Interval::plus)
            };
            // No magnitude is more than the whole sum, less the least that the bounded terms add to it.
            let room = span(weights.len(), &at_start).plus(span(summands.bounded, &always).times(-1));
            let radius = room.high.max(summands.least_radius);
            if radius >= MAX_RADIUS {
                return None;
            }
            let sum = weighted_sum(&mut self.game.terms, &summands.features, &weights);
            let growth = self.growth(sum.num, step.moves);
            let does_not_grow = self.game.terms.at_most_zero(growth);
            let question = self.exception(step, does_not_grow, radius);
            let Some(path) = self.climb(question, &mut Prover::answer).ok()? else {
                let how =
                    format!("{} grows with no {}, so integers stay within {radius} of zero", sum.name, step.noun());
                return Some((radius, Check::of(question, Ok(None)).proved_by(how)));
            };
            paths.push(path);
        }
        None
    }

    /// `always` holds every position. `None` if some integer would be held by neither the sum nor the least radius.
    fn summands(&mut self, always: &Ranges, bound: i64) -> Option<Summands> {
        let mut features = self.fields();
        features.retain(|feature| self.game.terms.range(feature.num, always).is_finite());
        let radii = features.iter().map(|feature| self.game.terms.range(feature.num, always).radius()).collect_vec();
        let least_radius = radii.into_iter().fold(bound, i64::max);
        let bounded = features.len();
        for (magnitude, var) in self.magnitudes().into_iter().zip(self.game.integers(&self.game.p)) {
            let range = range_of(always, var);
            if !range.is_finite() {
                features.push(magnitude);
            } else if range.radius() > least_radius {
                return None;
            }
        }
        Some(Summands { features, bounded, least_radius })
    }
}
