//! Guesses weighted sums of terms from examples of play. A guess counts only once the solver has proved it.

use itertools::Itertools;

use super::ask::{Path, Prover};
use crate::strategy::logic::{Interval, Num, NumNode, Prop, Solver, Terms, fixed};

/// How often a guess may be refuted and replaced.
pub const MAX_GUESSES: usize = 60;
/// The largest weights, in the order in which they are tried.
const WEIGHTS: [i64; 4] = [1, 3, 15, 127];
const FITTING_WORK: u64 = 100_000;

/// A term of `p` with its name.
pub type Feature = (String, Num);

/// The weighted sum, named as in `rows + 2 * cols`.
pub fn describe(terms: &mut Terms, features: &[Feature], weights: &[i64]) -> Feature {
    let parts =
        features.iter().zip(weights).filter(|part| *part.1 != 0).sorted_by_key(|part| *part.1 < 0).collect_vec();
    let word = |(index, &((name, _), &weight)): (usize, &(&Feature, &i64))| {
        let sign = [["", "-"], [" + ", " - "]][usize::from(index > 0)][usize::from(weight < 0)];
        if weight.abs() == 1 { format!("{sign}{name}") } else { format!("{sign}{} * {name}", weight.abs()) }
    };
    let text = if parts.is_empty() { "0".to_owned() } else { parts.iter().enumerate().map(word).join("") };
    (text, terms.linear(&parts.iter().map(|&(feature, &weight)| (weight, feature.1)).collect_vec(), 0))
}

impl Prover<'_, '_> {
    /// The magnitude of each integer of `p`, in their order.
    pub fn magnitudes(&mut self) -> Vec<Feature> {
        let (names, always) = (self.game.field_terms(), self.ranges(0, Interval::ALL.high));
        let (integers, terms) = (self.game.integers(&self.game.p), &mut self.game.terms);
        let magnitude = |var| {
            let named = names.iter().find(|it| terms[it.1] == NumNode::Var(var));
            let (name, num) = (named.map_or("an integer", |it| &it.0), terms.var(var));
            match terms.range(num, &always).low >= 0 {
                true => (name.to_owned(), num),
                false => (format!("|{name}|"), terms.magnitude(num)),
            }
        };
        integers.into_iter().map(magnitude).collect()
    }

    /// By how much a term of `p` grows from the first position of the path to the last.
    pub fn change(&self, num: Num, path: &Path) -> Option<i64> {
        let at = |key: &Vec<i64>| self.game.terms.range(num, &fixed(&self.game.p, key)).value();
        at(path.last()?)?.checked_sub(at(&path[0])?).filter(|change| change.unsigned_abs() < 1 << 60)
    }

    /// Small weights, few of them other than zero, with which the sum grows by at most `most` on each path.
    pub fn fit(&mut self, features: &[Feature], paths: &[Path], allowed: &[Interval], most: i64) -> Option<Vec<i64>> {
        let changes = |path| features.iter().map(|feature| self.change(feature.1, path)).collect::<Option<Vec<_>>>();
        let changes: Vec<Vec<i64>> = paths.iter().map(changes).collect::<Option<_>>()?;
        let (budget, terms) = (self.budget.rationed(FITTING_WORK), &mut self.game.terms);
        let vars = features.iter().map(|_| terms.fresh()).collect_vec();
        let weights = vars.iter().map(|&var| terms.var(var)).collect_vec();
        for largest in WEIGHTS {
            let ranges = allowed.iter().map(|range| range.meet(Interval::around_zero(largest)));
            let mut solver = Solver::new(vars.iter().copied().zip(ranges).collect(), self.backend);
            for change in &changes {
                let excess = terms.linear(&change.iter().copied().zip(weights.iter().copied()).collect_vec(), -most);
                let is_enough = terms.at_most_zero(excess);
                solver.assert(terms, is_enough).ok()?;
            }
            let Some(mut best) = solver.solve(terms, Prop::TRUE, &budget).ok()? else { continue };
            let mut settled = Prop::TRUE;
            for (&weight, range) in weights.iter().zip(allowed).rev() {
                let is_least = terms.within(weight, Interval::point(range.nearest_zero()));
                let wanted = terms.all([settled, is_least]);
                if let Ok(Some(better)) = solver.solve(terms, wanted, &budget) {
                    (best, settled) = (better, wanted);
                }
            }
            return Some(best);
        }
        None
    }
}
