//! Decides whether bounds on some linear forms can be met by rational numbers, with the simplex method in the shape of
//! Dutertre and de Moura (2006). All arithmetic is exact.
//!
//! A verdict that they cannot comes with a certificate, which is checked apart from the pivoting. So a slip in the
//! method can cost an answer, but cannot give a wrong one.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::because;
use crate::budget::{Budget, Stop};

/// Numbers in the tableau stay below this, so that a sum of their products with bounds cannot overflow.
const MAX_ENTRY: i128 = 1 << 24;

/// `sign * form <= limit`, where `sign` is 1 or -1.
#[derive(Clone, Copy)]
pub(super) struct Inequality {
    pub form: usize,
    pub sign: i128,
    pub limit: i128,
}

pub(super) enum Feasibility {
    /// A solution, as numerators over one positive denominator.
    Point(Vec<i128>, i128),
    /// The places of some inequalities that contradict each other.
    Conflict(Vec<usize>),
}

pub(super) struct Simplex {
    /// The coefficients of each form. The first forms are the variables themselves.
    forms: Vec<Vec<i128>>,
    ids: FxHashMap<Vec<i128>, usize>,
    /// As many independent forms as there are variables, each pinned to a value. That fixes a point.
    pinned: Vec<(usize, i128)>,
    /// Each variable as a sum of the pinned forms, times `denominator`.
    inverse: Vec<Vec<i128>>,
    denominator: i128,
}

pub(super) fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

fn dot(a: &[i128], b: impl IntoIterator<Item = i128>) -> i128 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn too_large() -> Stop {
    because("its coefficients are too large for the simplex method")
}

impl Simplex {
    pub fn new(variables: usize) -> Simplex {
        let unit = |place: usize| (0..variables).map(|other| i128::from(other == place)).collect_vec();
        let units = (0..variables).map(unit).collect_vec();
        Simplex {
            ids: units.iter().cloned().zip(0..).collect(),
            pinned: (0..variables).map(|form| (form, 0)).collect(),
            forms: units.clone(),
            inverse: units,
            denominator: 1,
        }
    }

    pub fn form(&mut self, coefficients: Vec<i128>) -> Result<usize, Stop> {
        if coefficients.iter().any(|coefficient| coefficient.abs() >= MAX_ENTRY) {
            return Err(too_large());
        }
        Ok(*self.ids.entry(coefficients).or_insert_with_key(|coefficients| {
            self.forms.push(coefficients.clone());
            self.forms.len() - 1
        }))
    }

    /// It starts from the point at which the last call ended.
    pub fn check(&mut self, inequalities: &[Inequality], budget: &Budget) -> Result<Feasibility, Stop> {
        // The place of the tightest bound on each side of each form.
        let mut tightest: FxHashMap<(usize, i128), usize> = FxHashMap::default();
        for (place, new) in inequalities.iter().enumerate() {
            let old = tightest.entry((new.form, new.sign)).or_insert(place);
            if new.limit < inequalities[*old].limit {
                *old = place;
            }
        }
        // Taking the lowest form at each choice is Bland's rule, under which the pivoting ends.
        let bounds = tightest.values().copied().sorted_by_key(|&at| (inequalities[at].form, at)).collect_vec();
        for &place in &bounds {
            let Inequality { form, sign, limit } = inequalities[place];
            if let Some(&other) = tightest.get(&(form, -sign))
                && limit + inequalities[other].limit < 0
            {
                return self.conflict(inequalities, &[(1, place), (1, other)]);
            }
            if let Some((_, value)) = self.pinned.iter_mut().find(|(pinned, _)| *pinned == form) {
                *value = sign * limit.min(sign * *value);
            }
        }
        loop {
            budget.spend(1)?;
            let point =
                self.inverse.iter().map(|row| dot(row, self.pinned.iter().map(|&(_, value)| value))).collect_vec();
            let is_broken = |&place: &usize| {
                let Inequality { form, sign, limit } = inequalities[place];
                sign * dot(&self.forms[form], point.iter().copied()) > limit * self.denominator
            };
            let Some(place) = bounds.iter().copied().find(is_broken) else {
                return Ok(Feasibility::Point(point, self.denominator));
            };
            let broken = inequalities[place];
            let slope = |column: usize| dot(&self.forms[broken.form], self.inverse.iter().map(|row| row[column]));
            let slopes = (0..self.pinned.len()).map(slope).collect_vec();
            // Each pinned form would help by moving against its slope, unless it is at its bound on that side.
            let mut certificate = vec![(self.denominator, place)];
            let mut movable = Vec::new();
            for (column, &(form, value)) in self.pinned.iter().enumerate().filter(|&(at, _)| slopes[at] != 0) {
                let side = -broken.sign * slopes[column].signum();
                match tightest.get(&(form, side)) {
                    Some(&at) if side * value >= inequalities[at].limit => certificate.push((slopes[column].abs(), at)),
                    _ => movable.push((form, column)),
                }
            }
            let Some(&(_, column)) = movable.iter().min() else { return self.conflict(inequalities, &certificate) };
            self.pivot(column, &slopes, broken)?;
        }
    }

    /// Pins the broken form to its bound, in the place of the one in `column`.
    fn pivot(&mut self, column: usize, slopes: &[i128], broken: Inequality) -> Result<(), Stop> {
        let pivot = slopes[column];
        let entry = |row: &[i128], at: usize| match at == column {
            true => row[column] * self.denominator,
            false => row[at] * pivot - row[column] * slopes[at],
        };
        let mut inverse =
            self.inverse.iter().map(|row| (0..row.len()).map(|at| entry(row, at)).collect_vec()).collect_vec();
        let denominator = self.denominator * pivot;
        let common = inverse.iter().flatten().fold(denominator, |all, &entry| gcd(all, entry)) * pivot.signum();
        for entry in inverse.iter_mut().flatten() {
            *entry /= common;
        }
        if inverse.iter().flatten().chain([&(denominator / common)]).any(|entry| entry.abs() >= MAX_ENTRY) {
            return Err(too_large());
        }
        self.inverse = inverse;
        self.denominator = denominator / common;
        self.pinned[column] = (broken.form, broken.sign * broken.limit);
        Ok(())
    }

    /// Checks a certificate (Farkas): with these positive factors, the inequalities add up to `0 <= a negative number`.
    fn conflict(&self, inequalities: &[Inequality], certificate: &[(i128, usize)]) -> Result<Feasibility, Stop> {
        let mut left = vec![0; self.pinned.len()];
        let mut right = 0;
        for &(factor, place) in certificate {
            let Inequality { form, sign, limit } = inequalities[place];
            for (sum, coefficient) in left.iter_mut().zip(&self.forms[form]) {
                *sum += factor * sign * coefficient;
            }
            right += factor * limit;
        }
        let is_valid =
            certificate.iter().all(|&(factor, _)| factor > 0) && left.iter().all(|&sum| sum == 0) && right < 0;
        assert!(is_valid, "the simplex method gives a valid certificate");
        Ok(Feasibility::Conflict(certificate.iter().map(|&(_, place)| place).collect()))
    }
}
