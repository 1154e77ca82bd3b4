//! Guesses weighted sums of terms from examples of play. A guess counts only once the solver has proved it, so
//! nothing here needs to be right.

use itertools::Itertools;

use super::ask::{Path, Prover};
use crate::strategy::logic::{Interval, Num, NumNode, Prop, Solver, Terms, Var, fixed};

/// How often a guess may be refuted and replaced.
pub const MAX_GUESSES: usize = 60;
/// The largest weights, in the order in which they are tried.
const WEIGHTS: [i64; 4] = [1, 3, 15, 127];
const FITTING_WORK: u64 = 100_000;

/// A term of `p`, from which a measure or a bound may be built.
#[derive(Clone)]
pub struct Feature {
    pub name: String,
    pub num: Num,
}

impl From<(String, Num)> for Feature {
    fn from((name, num): (String, Num)) -> Feature {
        Feature { name, num }
    }
}

/// Named as in `rows + 2 * cols`.
pub fn weighted_sum(terms: &mut Terms, features: &[Feature], weights: &[i64]) -> Feature {
    let mut parts = weights.iter().copied().zip(features).filter(|&(weight, _)| weight != 0).collect_vec();
    parts.sort_by_key(|&(weight, _)| weight < 0);
    let mut name = String::new();
    for &(weight, feature) in &parts {
        name += match (name.is_empty(), weight < 0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        if weight.abs() > 1 {
            name += &format!("{} * ", weight.abs());
        }
        name += &feature.name;
    }
    if parts.is_empty() {
        name += "0";
    }
    let summands = parts.iter().map(|&(weight, feature)| (weight, feature.num)).collect_vec();
    Feature { name, num: terms.linear(&summands, 0) }
}

impl Prover<'_, '_> {
    /// Each integer, choice of an atom and size of a set in `p`.
    pub fn fields(&mut self) -> Vec<Feature> {
        self.game.field_terms().into_iter().map(Feature::from).collect()
    }

    /// The magnitude of each integer of `p`, in their order.
    pub fn magnitudes(&mut self) -> Vec<Feature> {
        let fields = self.fields();
        let always = self.ranges(0, Interval::ALL.high);
        let integers = self.game.integers(&self.game.p);
        let terms = &mut self.game.terms;
        let magnitude = |var: Var| {
            let field = fields.iter().find(|field| terms[field.num] == NumNode::Var(var));
            let name = field.map_or("an integer", |field| &field.name);
            let num = terms.var(var);
            if terms.range(num, &always).low >= 0 {
                Feature { name: name.to_owned(), num }
            } else {
                Feature { name: format!("|{name}|"), num: terms.magnitude(num) }
            }
        };
        integers.into_iter().map(magnitude).collect()
    }

    /// The value of a term at a position, if it is small enough to compute with.
    pub fn value_at(&self, num: Num, key: &[i64]) -> Option<i64> {
        let value = self.game.terms.range(num, &fixed(&self.game.p, key)).value()?;
        (value.unsigned_abs() < 1 << 60).then_some(value)
    }

    /// By how much a term of `p` grows from the first position of the path to the last.
    pub fn change(&self, num: Num, path: &Path) -> Option<i64> {
        Some(self.value_at(num, path.last()?)? - self.value_at(num, &path[0])?)
    }

    /// Small weights, few of them other than zero, with which the sum grows by at most `most` on each path.
    pub fn fit(&mut self, features: &[Feature], paths: &[Path], allowed: &[Interval], most: i64) -> Option<Vec<i64>> {
        let vars = features.iter().map(|_| self.game.terms.fresh()).collect_vec();
        let weights = vars.iter().map(|&var| self.game.terms.var(var)).collect_vec();
        let mut demands = Vec::new();
        for path in paths {
            let summand = |(feature, &weight): (&Feature, &Num)| Some((self.change(feature.num, path)?, weight));
            let summands: Vec<(i64, Num)> = features.iter().zip(&weights).map(summand).collect::<Option<_>>()?;
            let excess = self.game.terms.linear(&summands, -most);
            demands.push(self.game.terms.at_most_zero(excess));
        }
        let budget = self.budget.rationed(FITTING_WORK);
        let terms = &mut self.game.terms;
        let demands = terms.all(demands);
        for largest in WEIGHTS {
            let ranges = allowed.iter().map(|range| range.meet(Interval::around_zero(largest)));
            let mut solver = Solver::new(vars.iter().copied().zip(ranges).collect(), self.backend);
            solver.assert(terms, demands).ok()?;
            let Some(mut best) = solver.solve(terms, Prop::TRUE, &budget).ok()? else { continue };
            // From the last weight to the first, each is made the least that it may be, if the rest can make up.
            let mut settled = Prop::TRUE;
            for (&weight, range) in weights.iter().zip(allowed).rev() {
                let is_least = terms.within(weight, Interval::point(range.nearest_zero()));
                let wanted = terms.all([settled, is_least]);
                if let Ok(Some(better)) = solver.solve(terms, wanted, &budget) {
                    best = better;
                    settled = wanted;
                }
            }
            return Some(best);
        }
        None
    }
}
