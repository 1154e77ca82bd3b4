//! Decides whether bounds on linear forms can be met by integers, by branch and bound on top of `simplex`.
//!
//! It may branch on any sum of the unknowns with integer coefficients, since no integer lies between `sum <= n` and
//! `sum >= n + 1`. So the choice of the sum affects only the time. To branch on single unknowns can take a step for
//! each of their values: `6x - 6y = 1` has a rational solution for every `x`. The sums that the bounds keep in a narrow
//! range, here `x - y`, end the search at once. They are read off a Hermite normal form, as in Dillig, Dillig and
//! Aiken, "Cuts from proofs" (2009).

use itertools::Itertools;

use super::because;
use super::simplex::{Feasibility, Form, Inequality, MAX_ENTRY, Point, Simplex, Tightest};
use crate::budget::{Budget, Stop};

/// How often a fractional solution may be split on, along one path.
const MAX_BRANCHINGS: usize = 48;
/// A form is narrow if its two bounds are at most this far apart.
const NARROW: i128 = 256;
/// Larger limits could overflow in the simplex method.
pub(super) const MAX_LIMIT: i128 = 1 << 58;

/// New integer coordinates for the unknowns, in which each form so far is a sum of the first `rank`.
struct Basis {
    /// Each coordinate as a sum of the unknowns.
    coordinates: Vec<Vec<i64>>,
    /// For each coordinate, how a step along it changes the unknowns.
    directions: Vec<Vec<i64>>,
    rank: usize,
}

impl Simplex {
    /// In a solution, each unknown that the inequalities speak of is an integer.
    pub fn check_in_integers(&mut self, mut given: Vec<Inequality>, budget: &Budget) -> Result<Feasibility, Stop> {
        self.branch_and_bound(&mut given, 0, budget)
    }

    fn branch_and_bound(
        &mut self,
        given: &mut Vec<Inequality>,
        depth: usize,
        budget: &Budget,
    ) -> Result<Feasibility, Stop> {
        let relaxed = self.check(given, budget)?;
        let Feasibility::Point(point) = &relaxed else { return Ok(relaxed) };
        let unknowns = given.iter().flat_map(|inequality| &self.forms[inequality.form]).map(|&(unknown, _)| unknown);
        let Some(fractional) = unknowns.filter(|&unknown| point.numerators[unknown] % point.denominator != 0).max()
        else {
            return Ok(relaxed);
        };
        budget.spend(self.unknowns() as u64 / 4)?;
        let sum = self.thin_sum(given, point, depth).unwrap_or_else(|| vec![(fractional, 1)]);
        let floor = point.numerator_of(&sum).div_euclid(point.denominator);
        if depth == MAX_BRANCHINGS || floor.abs() >= MAX_LIMIT {
            return Err(because("it needs more reasoning about divisibility than the simplex method has"));
        }
        let below = Inequality { form: self.form(sum)?, sign: 1, limit: floor };
        // Going towards zero first keeps a search from wandering off along an open direction.
        let sides = if floor >= 0 { [below, below.negated()] } else { [below.negated(), below] };
        let mut both = Vec::new();
        for side in sides {
            given.push(side);
            let branch = self.branch_and_bound(given, depth + 1, budget)?;
            given.pop();
            let Feasibility::Conflict(places) = branch else { return Ok(branch) };
            // A conflict that does not use the branch is one of the whole. Otherwise those of the two sides together are.
            if !places.contains(&given.len()) {
                return Ok(Feasibility::Conflict(places));
            }
            both.extend(places.into_iter().filter(|&place| place < given.len()));
        }
        Ok(Feasibility::Conflict(both.into_iter().sorted_unstable().dedup().collect()))
    }

    /// A sum that is fractional at the point, and is tied to forms that are as narrow as can be.
    fn thin_sum(&self, given: &[Inequality], point: &Point, depth: usize) -> Option<Form> {
        let tightest = Tightest::among(given, self.forms.len());
        let width = |form: usize| Some(given[tightest.on(form, 1)?].limit + given[tightest.on(form, -1)?].limit);
        let narrow = (0..self.forms.len()).filter(|&form| width(form).is_some_and(|width| width <= NARROW));
        let mut forms = narrow.sorted_by_key(|&form| width(form)).collect_vec();
        // Several forms together can make a thin region. Those that fix the point show it, but lead to long sums.
        if depth % 2 == 1 {
            let is_bounded = |&form: &usize| tightest.on(form, 1).or(tightest.on(form, -1)).is_some();
            forms.extend(self.pinned.iter().map(|&(form, _)| form).filter(is_bounded));
        }
        let mut basis = Basis::new(self.unknowns());
        for form in forms {
            let known = basis.rank;
            basis.take_in(&self.forms[form])?;
            if basis.rank == known {
                continue;
            }
            let coordinate = sparse(&basis.coordinates[known]);
            if point.numerator_of(&coordinate) % point.denominator != 0 {
                return Some(coordinate);
            }
        }
        None
    }
}

/// The sum or its negation, whichever begins with a positive coefficient.
fn sparse(coefficients: &[i64]) -> Form {
    let sign = coefficients.iter().find(|&&coefficient| coefficient != 0).map_or(1, |first| first.signum());
    coefficients.iter().map(|coefficient| sign * coefficient).enumerate().filter(|&(_, by)| by != 0).collect()
}

impl Basis {
    fn new(unknowns: usize) -> Basis {
        let unit = |place: usize| (0..unknowns).map(|other| i64::from(other == place)).collect_vec();
        let units = (0..unknowns).map(unit).collect_vec();
        Basis { coordinates: units.clone(), directions: units, rank: 0 }
    }

    /// Runs Euclid's algorithm on the later coordinates until the form uses at most one of them, which then counts
    /// towards the rank. `None` if the numbers grow too large.
    fn take_in(&mut self, form: &Form) -> Option<()> {
        let slope = |direction: &Vec<i64>| form.iter().map(|&(unknown, by)| by * direction[unknown]).sum::<i64>();
        let mut slopes = self.directions.iter().map(slope).collect_vec();
        let kept = self.rank;
        for other in kept + 1..slopes.len() {
            while slopes[other] != 0 {
                let times = slopes[kept] / slopes[other];
                slopes[kept] %= slopes[other];
                add_row(&mut self.directions, kept, -times, other)?;
                add_row(&mut self.coordinates, other, times, kept)?;
                slopes.swap(kept, other);
                self.directions.swap(kept, other);
                self.coordinates.swap(kept, other);
            }
        }
        self.rank += usize::from(slopes.get(kept).is_some_and(|&slope| slope != 0));
        Some(())
    }
}

/// Adds a multiple of one row to another. `None` if an entry grows too large.
fn add_row(rows: &mut [Vec<i64>], target: usize, times: i64, source: usize) -> Option<()> {
    for place in 0..rows[target].len() {
        let sum = rows[source][place].checked_mul(times)?.checked_add(rows[target][place])?;
        rows[target][place] = Some(sum).filter(|sum| sum.abs() < MAX_ENTRY)?;
    }
    Some(())
}
