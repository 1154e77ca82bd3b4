//! The solutions that a search has found, and whether they are all.

use std::ops::ControlFlow::{self, Break, Continue};

use itertools::Itertools;

use super::Interval;
use crate::budget::Budget;

/// How often a full listing may drop its repeats and go on.
const MAX_SWEEPS: usize = 64;

/// Why a listing may lack solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    TooMany,
    Undecided,
}

/// Every row is a solution. Without a gap, every solution is a row.
#[derive(Debug, Default)]
pub struct Listing {
    /// One solution after another. A solution may occur twice.
    values: Vec<i64>,
    count: usize,
    /// How often repeated solutions have been dropped.
    sweeps: usize,
    pub gap: Option<Gap>,
}

impl Listing {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn rows(&self) -> impl Iterator<Item = &[i64]> {
        let width = self.values.len() / self.count.max(1);
        (0..self.count).map(move |row| &self.values[row * width..][..width])
    }

    pub fn push(&mut self, row: &[i64]) {
        self.values.extend_from_slice(row);
        self.count += 1;
    }

    pub fn append(&mut self, more: Listing) {
        self.values.extend(more.values);
        self.count += more.count;
        self.gap = self.gap.max(more.gap);
    }

    /// Drops repeated solutions, and says whether that has left room worth going on for.
    fn makes_room(&mut self) -> bool {
        let before = self.count;
        let distinct = self.rows().sorted_unstable().dedup().collect_vec();
        let after = distinct.len();
        self.values = distinct.concat();
        self.count = after;
        self.sweeps += 1;
        after < before - before / 8 && self.sweeps <= MAX_SWEEPS
    }

    /// Adds every point of a box, as far as there is room. Of an infinite box it adds the point nearest to zero.
    pub(super) fn add_box(&mut self, ranges: &[Interval], most: usize, budget: &Budget) -> ControlFlow<()> {
        let is_finite = ranges.iter().all(|range| range.is_finite());
        let first = |range: &Interval| if is_finite { range.low } else { range.nearest_zero() };
        let mut point = ranges.iter().map(first).collect_vec();
        while self.count < most || (budget.check().is_ok() && self.makes_room()) {
            self.push(&point);
            if !is_finite {
                break;
            }
            if !advance(&mut point, ranges) {
                return Continue(());
            }
        }
        self.gap = self.gap.max(Some(Gap::TooMany));
        Break(())
    }
}

/// Goes to the next point of a box, as an odometer does. False after the last.
fn advance(point: &mut [i64], ranges: &[Interval]) -> bool {
    for (value, range) in point.iter_mut().zip(ranges).rev() {
        if *value < range.high {
            *value += 1;
            return true;
        }
        *value = range.low;
    }
    false
}
