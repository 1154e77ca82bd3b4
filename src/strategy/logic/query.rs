//! The questions that the search answers: the value of a term, the solutions of a proposition, and bounds on them.
//!
//! Each gets a fixed amount of fuel, and says so when that, or an infinite range, leaves a gap.

use super::evaluate::Search;
use super::search::{Collector, Wanted};
use super::{Gap, Interval, Listing, Num, Prop, Terms, Var, because, fixed, range_of};
use crate::budget::Stop;

/// How many nodes a search may evaluate, and how many more for each solution that it may list.
const FUEL: i64 = 20_000_000;
const FUEL_PER_SOLUTION: i64 = 200;
const FUEL_FOR_BOUNDS: i64 = 200_000;
/// Solutions near zero are sought in windows of up to this many binary digits.
const MAX_WINDOW_BITS: u32 = 40;

impl Terms {
    /// The truth of a proposition, if it is found to be the same for all the given values of its variables.
    pub fn holds(&self, prop: Prop, given: &[(Var, Interval)]) -> Option<bool> {
        Search::new(self, given, FUEL).truth(prop)
    }

    /// An error unless the values that a solver gave for the variables are indeed a solution.
    pub fn confirm(&self, prop: Prop, vars: &[Var], values: &[i64]) -> Result<(), Stop> {
        if self.holds(prop, &fixed(vars, values)) == Some(true) {
            return Ok(());
        }
        self.budget.check()?;
        Err(because(
            "the solver's example did not hold up when evaluated: a quantifier over integers is beyond it, or a \
             number passes 2^63",
        ))
    }

    /// An interval that holds every value of the term.
    pub fn range(&self, num: Num, given: &[(Var, Interval)]) -> Interval {
        Search::new(self, given, FUEL).range(num)
    }

    /// The values of `targets`, within any ranges that are given, for which the proposition holds.
    pub fn list(&self, prop: Prop, given: &[(Var, Interval)], targets: &[Var], most: usize) -> Listing {
        let mut collector = Collector::new(targets, Wanted::List(most));
        let mut search = Search::new(self, given, FUEL + FUEL_PER_SOLUTION * most as i64);
        search.collect(vec![prop], &mut collector);
        collector.found
    }

    /// As [`Terms::list`], but where that is undecided, tests each solution of a weaker proposition.
    pub fn list_filtered(
        &self,
        (prop, weaker): (Prop, Prop),
        given: &[(Var, Interval)],
        targets: &[Var],
        most: usize,
    ) -> Listing {
        let direct = self.list(prop, given, targets, most);
        if direct.gap != Some(Gap::Undecided) || prop == weaker {
            return direct;
        }
        let candidates = self.list(weaker, given, targets, most);
        if candidates.gap.is_some() {
            return direct;
        }
        let mut kept = Listing::default();
        for row in candidates.rows() {
            if self.budget.check().is_err() {
                return direct;
            }
            match self.holds(prop, &[given, &fixed(targets, row)].concat()) {
                Some(true) => kept.push(row),
                Some(false) => {}
                None => return direct,
            }
        }
        kept
    }

    /// As [`Terms::list`], but a listing with a gap has the solutions whose `numbers` are nearest to zero.
    pub fn list_near(
        &self,
        prop: Prop,
        given: &[(Var, Interval)],
        (targets, numbers): (&[Var], &[Var]),
        most: usize,
    ) -> Listing {
        let mut listing = self.list(prop, given, targets, most);
        if listing.gap.is_none() || numbers.is_empty() || self.budget.check().is_err() {
            return listing;
        }
        let mut near = Listing::default();
        for bits in 0..MAX_WINDOW_BITS {
            let around_zero = Interval::around_zero(1 << bits);
            let mut window = given.to_vec();
            window.extend(numbers.iter().map(|&var| (var, range_of(given, var).meet(around_zero))));
            let inside = self.list(prop, &window, targets, most);
            if inside.gap.is_some() || self.budget.check().is_err() {
                listing.append(inside);
                break;
            }
            near = inside;
        }
        near.append(listing);
        near
    }

    /// A range for each target that holds its value in every solution. They are empty if none exists.
    pub fn hull(&self, prop: Prop, given: &[(Var, Interval)], targets: &[Var]) -> Vec<Interval> {
        let no_solution = vec![Interval::EMPTY; targets.len()];
        let mut search = Search::new(self, given, FUEL_FOR_BOUNDS + 8 * self.size() as i64);
        let Ok(goals) = search.propagate(vec![prop]) else { return no_solution };
        let mut collector = Collector::new(targets, Wanted::Hull(no_solution));
        search.collect(goals, &mut collector);
        match collector.wanted {
            Wanted::Hull(ranges) if collector.found.gap.is_none() => ranges,
            // The cases that were reached may miss a solution. What was narrowed before any split cannot.
            _ => targets.iter().map(|&var| search.domain(var)).collect(),
        }
    }
}
