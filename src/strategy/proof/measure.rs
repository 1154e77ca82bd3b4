//! Shows that play ends, by a measure that falls with every step. Play stays in a finite region, so the measure
//! needs no lower bound.

use itertools::Itertools;

use super::ask::{Check, Path, Prover, Step};
use super::fit::{Feature, MAX_GUESSES, describe};
use crate::strategy::logic::{Interval, Prop};

impl Prover<'_, '_> {
    /// With the given measure, or else with one that is guessed from the counterexamples to earlier guesses.
    pub fn ends(&mut self, step: Step, given: Option<&Feature>, radius: i64) -> Check {
        let falls = |measure: &str| format!("{measure} falls with every {}", step.noun());
        if let Some(given) = given {
            let conclusion = self.falls(std::slice::from_ref(given), step);
            return match self.always(step, conclusion, radius) {
                Check::Proved(_) => Check::Proved(Some(falls(&format!("`{}`", given.0)))),
                Check::Fails(path, _) => Check::Fails(path, Some(format!("`{}` does not fall", given.0))),
                unknown => unknown,
            };
        }
        let (stock, mut paths) = (self.stock(), Vec::new());
        while paths.len() < MAX_GUESSES
            && let Some(measure) = stock.iter().find_map(|features| self.guess(features, &paths))
        {
            let fails = [step.premise, !self.falls(&measure, step)];
            let fails = self.game.terms.all(fails);
            match self.climb(radius, &mut |prover, radius| prover.example(fails, step.moves, radius)) {
                Ok(Some(path)) => paths.push(path),
                Ok(None) if measure.len() == 1 => return Check::Proved(Some(falls(&measure[0].0))),
                Ok(None) => {
                    let names = measure.iter().map(|part| &part.0).join(", ");
                    return Check::Proved(Some(falls(&format!("({names}), in dictionary order,"))));
                }
                Err(why) => return Check::Unknown(why),
            }
        }
        match (self.budget.check(), paths.pop()) {
            (Err(stop), _) => Check::Unknown(stop.to_string()),
            (Ok(()), path) => {
                let why = "no measure was found that falls here and in all other rounds; `--measure` can name one";
                Check::Fails(path.expect("the first guess is free"), Some(why.to_owned()))
            }
        }
    }

    /// That some part falls and no earlier one grows.
    fn falls(&mut self, measure: &[Feature], step: Step) -> Prop {
        measure.iter().rev().fold(Prop::FALSE, |later, part| {
            let (growth, terms) = (self.growth(part.1, step.moves), &mut self.game.terms);
            let slack = terms.offset(growth, 1);
            let keeps = [terms.at_most_zero(growth), later];
            let either = [terms.at_most_zero(slack), terms.all(keeps)];
            terms.any(either)
        })
    }

    /// The terms to build a measure from: first those that are cheap for the solver, then all.
    fn stock(&mut self) -> [Vec<Feature>; 2] {
        let magnitudes = self.magnitudes();
        let total = describe(&mut self.game.terms, &magnitudes, &vec![1; magnitudes.len()]);
        let plain = self.game.field_terms().into_iter().chain(magnitudes.clone()).chain([total]);
        let plain = plain.unique_by(|it| it.1).collect_vec();
        let mut more = self.game.own_terms();
        let terms = &mut self.game.terms;
        let largest = magnitudes.iter().map(|it| it.1).reduce(|a, b| terms.larger(a, b));
        more.extend(largest.map(|num| (format!("max({})", magnitudes.iter().map(|it| &it.0).join(", ")), num)));
        for (a, b) in magnitudes.iter().array_combinations().map(|[a, b]| (a, b)).take(10) {
            let difference = terms.difference(a.1, b.1);
            more.push((format!("|{} - {}|", a.0, b.0), terms.magnitude(difference)));
        }
        let all = plain.iter().cloned().chain(more).unique_by(|it| it.1).collect();
        [plain, all]
    }

    /// A measure that falls on all the paths.
    fn guess(&mut self, features: &[Feature], paths: &[Path]) -> Option<Vec<Feature>> {
        let known = |feature: &&Feature| paths.iter().all(|path| self.change(feature.1, path).is_some());
        let features = features.iter().filter(known).cloned().collect_vec();
        self.in_order(&features, paths).or_else(|| {
            let weights = self.fit(&features, paths, &vec![Interval::ALL; features.len()], -1)?;
            Some(vec![describe(&mut self.game.terms, &features, &weights)])
        })
    }

    /// Again and again, takes the term or negated term that grows on none of the paths left and falls on most.
    fn in_order(&mut self, features: &[Feature], paths: &[Path]) -> Option<Vec<Feature>> {
        let (mut left, mut measure) = (paths.iter().collect_vec(), Vec::new());
        while !left.is_empty() || measure.is_empty() {
            let change = |feature: &Feature, sign: i64, path: &Path| sign * self.change(feature.1, path).unwrap_or(0);
            let falls_on =
                |&(sign, feature): &(i64, &Feature)| left.iter().filter(|it| change(feature, sign, it) < 0).count();
            let options = [1, -1].into_iter().cartesian_product(features);
            let options = options.filter(|&(sign, feature)| left.iter().all(|path| change(feature, sign, path) <= 0));
            let best = options.min_by_key(|option| std::cmp::Reverse(falls_on(option)));
            let (sign, feature) = best.filter(|best| left.is_empty() || falls_on(best) > 0)?;
            left.retain(|path| change(feature, sign, path) == 0);
            let name =
                if sign < 0 && feature.0.contains(" + ") { format!("({})", feature.0) } else { feature.0.clone() };
            measure.push(describe(&mut self.game.terms, &[(name, feature.1)], &[sign]));
        }
        Some(measure)
    }
}
