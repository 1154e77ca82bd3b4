//! Shows that play ends, by a measure that falls with every step. Play stays in a finite region, where a falling
//! measure allows no position to come twice, so the measure needs no lower bound.

use std::cmp::Reverse;

use itertools::Itertools;

use super::ask::{Check, Path, Prover, Step};
use super::fit::{Feature, MAX_GUESSES, weighted_sum};
use crate::strategy::logic::{Interval, Prop};

/// For how many pairs of integers their distance is tried.
const MAX_DISTANCES: usize = 10;

/// Terms that are compared in dictionary order.
type Measure = Vec<Feature>;

impl Prover<'_, '_> {
    /// With the given measure, or else with one that is guessed from the counterexamples to earlier guesses.
    pub fn ends(&mut self, step: Step, given: Option<&Feature>, radius: i64) -> Check {
        let Some(given) = given else { return self.ends_by_guessing(step, radius) };
        let falls = self.falls(std::slice::from_ref(given), step);
        self.always(step, falls, radius)
            .proved_by(format!("`{}` falls with every {}", given.name, step.noun()))
            .failing_as(format!("`{}` does not fall", given.name))
    }

    fn ends_by_guessing(&mut self, step: Step, radius: i64) -> Check {
        let stocks = self.stocks();
        let mut paths = Vec::new();
        let mut check = Check::unknown("no measure was found; `--measure` can name one");
        while paths.len() < MAX_GUESSES
            && let Some(measure) = stocks.iter().find_map(|features| self.guess(features, &paths))
        {
            let falls = self.falls(&measure, step);
            let question = self.exception(step, falls, radius);
            check = Check::of(question, self.climb(question, &mut Prover::answer));
            let Some(path) = check.counterexample() else {
                let name = match &measure[..] {
                    [only] => only.name.clone(),
                    parts => format!("({}), in dictionary order,", parts.iter().map(|part| &part.name).join(", ")),
                };
                return check.proved_by(format!("{name} falls with every {}", step.noun()));
            };
            paths.push(path.clone());
        }
        if let Err(stop) = self.budget.check() {
            return Check::unknown(stop);
        }
        check.failing_as("no measure was found that falls here and in all other rounds; `--measure` can name one")
    }

    /// That some part falls and no earlier one grows.
    fn falls(&mut self, measure: &[Feature], step: Step) -> Prop {
        let mut later_falls = Prop::FALSE;
        for part in measure.iter().rev() {
            let growth = self.growth(part.num, step.moves);
            let terms = &mut self.game.terms;
            let zero = terms.constant(0);
            let falls = terms.less(growth, zero);
            let does_not_grow = terms.at_most_zero(growth);
            let leaves_it_to_later = terms.all([does_not_grow, later_falls]);
            later_falls = terms.any([falls, leaves_it_to_later]);
        }
        later_falls
    }

    /// The terms to build a measure from: first those that are cheap for the solver, then all.
    fn stocks(&mut self) -> [Vec<Feature>; 2] {
        let magnitudes = self.magnitudes();
        let mut cheap = self.fields();
        cheap.extend(magnitudes.clone());
        cheap.push(weighted_sum(&mut self.game.terms, &magnitudes, &vec![1; magnitudes.len()]));

        let mut all = cheap.clone();
        all.extend(self.game.own_terms().into_iter().map(Feature::from));
        let terms = &mut self.game.terms;
        if let Some(num) = magnitudes.iter().map(|magnitude| magnitude.num).reduce(|a, b| terms.larger(a, b)) {
            let name = format!("max({})", magnitudes.iter().map(|magnitude| &magnitude.name).join(", "));
            all.push(Feature { name, num });
        }
        for [a, b] in magnitudes.iter().array_combinations().take(MAX_DISTANCES) {
            let difference = terms.difference(a.num, b.num);
            all.push(Feature { name: format!("|{} - {}|", a.name, b.name), num: terms.magnitude(difference) });
        }
        [cheap, all].map(|stock| stock.into_iter().unique_by(|feature| feature.num).collect())
    }

    /// A measure that falls on all the paths.
    fn guess(&mut self, features: &[Feature], paths: &[Path]) -> Option<Measure> {
        let has_values = |feature: &&Feature| paths.iter().all(|path| self.change(feature.num, path).is_some());
        let features = features.iter().filter(has_values).cloned().collect_vec();
        if let Some(measure) = self.in_dictionary_order(&features, paths) {
            return Some(measure);
        }
        let weights = self.fit(&features, paths, &vec![Interval::ALL; features.len()], -1)?;
        Some(vec![weighted_sum(&mut self.game.terms, &features, &weights)])
    }

    /// Again and again, takes the term or negated term that grows on none of the paths left and falls on most.
    fn in_dictionary_order(&mut self, features: &[Feature], paths: &[Path]) -> Option<Measure> {
        let mut left = paths.iter().collect_vec();
        let mut measure = Vec::new();
        while !left.is_empty() || measure.is_empty() {
            let change = |sign: i64, feature: &Feature, path: &Path| sign * self.change(feature.num, path).unwrap_or(0);
            let falls_on = |sign, feature| left.iter().filter(|path| change(sign, feature, path) < 0).count();
            let options = [1, -1].into_iter().cartesian_product(features);
            let steady = options.filter(|&(sign, feature)| left.iter().all(|path| change(sign, feature, path) <= 0));
            let (sign, feature) = steady.min_by_key(|&(sign, feature)| Reverse(falls_on(sign, feature)))?;
            if !left.is_empty() && falls_on(sign, feature) == 0 {
                return None;
            }
            left.retain(|path| change(sign, feature, path) == 0);
            let mut part = feature.clone();
            if sign < 0 && self.game.terms.is_sum(part.num) {
                part.name = format!("({})", part.name);
            }
            measure.push(weighted_sum(&mut self.game.terms, &[part], &[sign]));
        }
        Some(measure)
    }
}
