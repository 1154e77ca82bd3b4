//! Finds a bound on the integers that play can reach, so that finitely many bits decide the other obligations.
//!
//! Either no step leaves the range of the starts, or a weighted sum of the magnitudes never grows.

use itertools::Itertools;

use super::ask::{Check, EVERY_MOVE, Path, Prover, Step};
use super::fit::{Feature, MAX_GUESSES, describe};
use crate::strategy::logic::{Interval, Prop};

/// Ranges stay below this, which leaves room to compute with their values.
const LARGEST_RADIUS: i64 = 1 << 56;

impl Prover<'_, '_> {
    /// A radius within which every step begins, for the first kind of step that has one. Each kind comes with
    /// the radius of its starts. Without a proof, it is the first of those.
    pub fn region(&mut self, steps: &[(Step, i64)]) -> (i64, Check) {
        let mut check = Check::Unknown("the moves from a position have no bound that could be found".to_owned());
        for &(step, bound) in steps.iter().filter(|it| it.1 < LARGEST_RADIUS) {
            let inside = self.inside(bound, step.moves);
            check = self.stays(step, inside, bound);
            if matches!(check, Check::Proved(_)) {
                return (bound, Check::Proved(Some(format!("no {} leaves the range of the starts", step.noun()))));
            }
            if let Some((radius, norm)) = self.norm(step, bound) {
                let how = format!("{norm} grows with no {}, so integers stay within {radius} of zero", step.noun());
                return (radius, Check::Proved(Some(how)));
            }
        }
        (steps[0].1, check)
    }

    /// A radius for the middle of a round that starts within this one. It is the same only if no move leaves it.
    pub fn midway(&mut self, radius: i64) -> i64 {
        let inside = self.inside(radius, 1);
        if matches!(self.stays(EVERY_MOVE, inside, radius), Check::Proved(_)) { radius } else { self.reach(radius) }
    }

    /// A radius that holds this one and every position one move from it.
    pub fn reach(&self, radius: i64) -> i64 {
        let (ranges, integers) = (self.ranges(1, radius), self.game.integers(&self.game.q));
        ranges.iter().filter(|it| integers.contains(&it.0)).map(|it| it.1.radius()).fold(radius, i64::max)
    }

    fn inside(&mut self, radius: i64, moves: usize) -> Prop {
        let (ranges, terms) = (self.game.within(radius), &mut self.game.terms);
        let each = |(var, range)| {
            let num = terms.var(var);
            terms.within(num, range)
        };
        let each = ranges.into_iter().map(each).collect_vec();
        let all = terms.all(each);
        self.later(all, moves)
    }

    fn stays(&mut self, step: Step, inside: Prop, radius: i64) -> Check {
        let leaves = self.game.terms.all([step.premise, !inside]);
        match self.example(leaves, step.moves, radius) {
            Ok(None) => Check::Proved(None),
            Ok(Some(path)) => Check::Fails(path, Some("the integers can grow, and no bound was found".to_owned())),
            Err(stop) => Check::Unknown(stop.to_string()),
        }
    }

    /// A sum that no step increases, and the radius to which it keeps the integers. Each integer counts at least
    /// once, unless `valid` bounds it; what `valid` bounds may count for or against.
    fn norm(&mut self, step: Step, bound: i64) -> Option<(i64, String)> {
        let (always, at_start) = (self.ranges(0, Interval::ALL.high), self.ranges(0, bound));
        let range = |prover: &Self, feature: &Feature, ranges| prover.game.terms.range(feature.1, ranges);
        let mut features = self.game.field_terms();
        let fixed = features.iter().map(|it| range(self, it, &always)).filter(|it| it.is_finite());
        let least_radius = fixed.map(Interval::radius).fold(bound, i64::max);
        features.retain(|it| range(self, it, &always).is_finite());
        let signed = features.len();
        for (feature, var) in self.magnitudes().into_iter().zip(self.game.integers(&self.game.p)) {
            let own = always.iter().find(|it| it.0 == var)?.1;
            match own.is_finite() {
                true if own.radius() > least_radius => return None,
                true => {}
                false => features.push(feature),
            }
        }
        let allowed = (0..features.len()).map(|at| if at < signed { Interval::ALL } else { Interval::at_least(1) });
        let (allowed, mut paths) = (allowed.collect_vec(), Vec::<Path>::new());
        for _ in 0..MAX_GUESSES {
            let weights = self.fit(&features, &paths, &allowed, 0)?;
            let part = |at: usize, ranges| range(self, &features[at], ranges).times(weights[at]);
            let most = (0..features.len()).fold(Interval::point(0), |sum, at| sum.plus(part(at, &at_start)));
            let spare = (0..signed).fold(most, |rest, at| rest.plus(part(at, &always).times(-1)));
            let radius = Some(spare.high.max(least_radius)).filter(|&radius| radius < LARGEST_RADIUS)?;
            let (text, sum) = describe(&mut self.game.terms, &features, &weights);
            let growth = self.growth(sum, step.moves);
            let grows = [step.premise, !self.game.terms.at_most_zero(growth)];
            let grows = self.game.terms.all(grows);
            match self.climb(radius, &mut |prover, radius| prover.example(grows, step.moves, radius)).ok()? {
                Some(path) => paths.push(path),
                None => return Some((radius, text)),
            }
        }
        None
    }
}

impl Step {
    pub fn noun(self) -> &'static str {
        if self.moves == 1 { "move" } else { "round" }
    }
}
