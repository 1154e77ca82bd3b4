//! Regularities that can be read straight off a table: symmetries, periods, and the Grundy values of single fields.
//!
//! They only suggest terms and cases to the search, so a regularity that ends beyond the table does no harm.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::rule::{Case, Literal, Test};
use super::samples::Sample;
use super::term::Term;
use crate::strategy::game::{Reading, ReadingKind};

/// Symmetries are sought among at most this many fields, since every order of them is tried.
const MAX_PERMUTED: usize = 7;
/// How many losing positions a symmetry is tested on.
const SYMMETRY_TESTS: usize = 300;

/// From some value of a field on, adding `length` to it changes nothing.
#[derive(Clone, Copy)]
pub struct Period {
    pub from: i64,
    pub length: i64,
}

pub struct Patterns {
    /// For each symmetry but the identity, the place to which it takes each column, if it is one of the fields.
    pub symmetries: Vec<Vec<Option<usize>>>,
    /// For each integer field, how the outcome repeats as it grows alone.
    pub periods: Vec<Option<Period>>,
    /// How it repeats as all grow together.
    pub diagonal_period: Option<Period>,
    /// For each integer field, the Grundy values by its value, while the others are as in the smallest position.
    pub axes: Vec<Vec<(i64, i64)>>,
    /// The columns that tell positions apart, and those of them that are integers.
    pub fields: Vec<usize>,
    pub integers: Vec<usize>,
}

/// The samples by the values of their fields.
struct Index<'s> {
    table: &'s [Sample],
    fields: &'s [usize],
    by_fields: FxHashMap<Vec<i64>, bool>,
}

impl Patterns {
    /// The table is sorted by radius, and not empty.
    pub fn of(table: &[Sample], axes: &[Sample], readings: &[Reading]) -> Patterns {
        let fields = readings.iter().positions(|reading| reading.kind != ReadingKind::Derived).collect_vec();
        let integers = readings.iter().positions(|reading| reading.kind == ReadingKind::Integer).collect_vec();
        let mut index = Index { table, fields: &fields, by_fields: FxHashMap::default() };
        index.by_fields = table.iter().map(|sample| (index.key(&sample.values), sample.is_losing)).collect();
        Patterns {
            symmetries: index.symmetries(&integers),
            periods: integers.iter().map(|&column| index.period(&[column])).collect(),
            diagonal_period: if integers.len() > 1 { index.period(&integers) } else { None },
            axes: integers.iter().map(|&column| index.axis(axes, column)).collect(),
            fields,
            integers,
        }
    }

    /// The bounds from which all periods hold, and terms whose values then decide the outcome.
    pub fn periodic_part(&self) -> Option<(Case, Vec<Term>)> {
        self.periods.iter().flatten().next()?;
        let mut bounds = Vec::new();
        let mut keys = Vec::new();
        for &column in &self.fields {
            let field = Term::Column(column);
            let place = self.integers.iter().position(|&integer| integer == column);
            let Some(period) = place.and_then(|place| self.periods[place]) else {
                keys.push(field);
                continue;
            };
            bounds.push(Literal::new(vec![field.clone()], Test::AtMost(period.from - 1)).signed(false));
            if period.length > 1 {
                keys.push(field.modulo(period.length));
            }
        }
        Some((Case(bounds), keys))
    }
}

impl Index<'_> {
    fn key(&self, values: &[i64]) -> Vec<i64> {
        self.fields.iter().map(|&column| values[column]).collect()
    }

    fn is_losing(&self, values: &[i64]) -> Option<bool> {
        self.by_fields.get(&self.key(values)).copied()
    }

    fn symmetries(&self, integers: &[usize]) -> Vec<Vec<Option<usize>>> {
        if integers.len() > MAX_PERMUTED {
            return Vec::new();
        }
        let losing = self.table.iter().filter(|sample| sample.is_losing).collect_vec();
        let tests = losing.iter().step_by(losing.len() / SYMMETRY_TESTS + 1).rev().collect_vec();
        let mut symmetries = Vec::new();
        for order in integers.iter().copied().permutations(integers.len()).skip(1) {
            let stays_losing = |sample: &Sample| {
                let mut image = sample.values.clone();
                for (&from, &to) in integers.iter().zip(&order) {
                    image[to] = sample.values[from];
                }
                self.is_losing(&image) == Some(true)
            };
            if tests.iter().all(|sample| stays_losing(sample)) {
                let mut images = vec![None; self.table[0].values.len()];
                for &column in self.fields {
                    images[column] = Some(column);
                }
                for (&from, &to) in integers.iter().zip(&order) {
                    images[from] = Some(to);
                }
                symmetries.push(images);
            }
        }
        symmetries
    }

    /// The shortest step, added to all these columns, that keeps the outcome in the outer half of the table. That
    /// half must hold it twice.
    fn period(&self, columns: &[usize]) -> Option<Period> {
        let level = |sample: &Sample| columns.iter().map(|&column| sample.values[column]).min().unwrap_or(0);
        let (low, high) = self.table.iter().map(level).minmax().into_option()?;
        let middle = low + (high - low) / 2;
        let longest = ((high - low) / 4).min(self.table.len() as i64);
        let from_the_top = self.table.iter().sorted_by_key(|sample| level(sample)).rev().collect_vec();
        (1..=longest).find_map(|length| {
            let breaks = |sample: &Sample| {
                let mut stepped = sample.values.clone();
                for &column in columns {
                    stepped[column] += length;
                }
                self.is_losing(&stepped) == Some(!sample.is_losing)
            };
            let from = from_the_top.iter().find(|sample| breaks(sample)).map_or(low, |sample| level(sample) + 1);
            (from <= middle).then_some(Period { from, length })
        })
    }

    fn axis(&self, axes: &[Sample], column: usize) -> Vec<(i64, i64)> {
        let origin = &self.table[0].values;
        let is_on_axis =
            |sample: &&Sample| self.fields.iter().all(|&at| at == column || sample.values[at] == origin[at]);
        let point = |sample: &Sample| Some((sample.values[column], i64::from(sample.grundy?)));
        axes.iter().filter(is_on_axis).filter_map(point).sorted().collect()
    }
}
