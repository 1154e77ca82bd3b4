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
pub(super) const MAX_ENTRY: i64 = 1 << 24;
/// A step counts as one more unit of work for each so many entries and bounds.
const ENTRIES_PER_UNIT: usize = 2_000;

/// A sum of unknowns: the place of each, in rising order, with its coefficient.
pub(super) type Form = Vec<(usize, i64)>;

/// `sign * form <= limit`, where `sign` is 1 or -1.
#[derive(Clone, Copy)]
pub(super) struct Inequality {
    pub form: usize,
    pub sign: i64,
    pub limit: i128,
}

/// A value for each unknown, as numerators over one positive denominator.
pub(super) struct Point {
    pub numerators: Vec<i128>,
    pub denominator: i128,
}

pub(super) enum Feasibility {
    Point(Point),
    /// The places of some inequalities that contradict each other.
    Conflict(Vec<usize>),
}

/// The place of the tightest inequality on each side of each form.
pub(super) struct Tightest(Vec<[Option<usize>; 2]>);

pub(super) struct Simplex {
    pub forms: Vec<Form>,
    ids: FxHashMap<Form, usize>,
    /// As many independent forms as there are unknowns, each pinned to a value. That fixes a point.
    pub pinned: Vec<(usize, i128)>,
    /// Each unknown as a sum of the pinned forms, times `denominator`.
    inverse: Vec<Vec<i64>>,
    denominator: i64,
}

pub(super) fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

fn too_large() -> Stop {
    because("its coefficients are too large for the simplex method")
}

impl Inequality {
    /// Among integers, `form <= limit` fails exactly if `-form <= -limit - 1`.
    pub fn negated(self) -> Inequality {
        Inequality { form: self.form, sign: -self.sign, limit: -self.limit - 1 }
    }
}

impl Point {
    /// The value of the form, times the denominator.
    pub fn numerator_of(&self, form: &Form) -> i128 {
        form.iter().map(|&(unknown, coefficient)| i128::from(coefficient) * self.numerators[unknown]).sum()
    }
}

impl Tightest {
    pub fn among(inequalities: &[Inequality], forms: usize) -> Tightest {
        let mut places = vec![[None; 2]; forms];
        for (place, new) in inequalities.iter().enumerate() {
            let old = places[new.form][usize::from(new.sign > 0)].get_or_insert(place);
            if new.limit < inequalities[*old].limit {
                *old = place;
            }
        }
        Tightest(places)
    }

    pub fn on(&self, form: usize, sign: i64) -> Option<usize> {
        self.0[form][usize::from(sign > 0)]
    }

    /// In the order of the forms.
    fn places(&self) -> Vec<usize> {
        self.0.iter().flatten().flatten().copied().collect()
    }
}

impl Simplex {
    pub fn new() -> Simplex {
        Simplex {
            forms: Vec::new(),
            ids: FxHashMap::default(),
            pinned: Vec::new(),
            inverse: Vec::new(),
            denominator: 1,
        }
    }

    pub fn unknowns(&self) -> usize {
        self.pinned.len()
    }

    /// Adds an unknown, which starts at zero, and gives its place.
    pub fn add_unknown(&mut self) -> usize {
        let place = self.unknowns();
        let form = self.intern(vec![(place, 1)]);
        self.pinned.push((form, 0));
        self.inverse.push(vec![0; place]);
        for (unknown, row) in self.inverse.iter_mut().enumerate() {
            row.push(if unknown == place { self.denominator } else { 0 });
        }
        place
    }

    pub fn form(&mut self, form: Form) -> Result<usize, Stop> {
        if form.iter().any(|(_, coefficient)| coefficient.abs() >= MAX_ENTRY) {
            return Err(too_large());
        }
        Ok(self.intern(form))
    }

    fn intern(&mut self, form: Form) -> usize {
        *self.ids.entry(form).or_insert_with_key(|form| {
            self.forms.push(form.clone());
            self.forms.len() - 1
        })
    }

    /// It starts from the point at which the last call ended.
    pub fn check(&mut self, inequalities: &[Inequality], budget: &Budget) -> Result<Feasibility, Stop> {
        let tightest = Tightest::among(inequalities, self.forms.len());
        // Taking the lowest form at each choice is Bland's rule, under which the pivoting ends.
        let bounds = tightest.places();
        for &place in &bounds {
            let Inequality { form, sign, limit } = inequalities[place];
            if let Some(other) = tightest.on(form, -sign)
                && limit + inequalities[other].limit < 0
            {
                return Ok(self.conflict(inequalities, &[(1, place), (1, other)]));
            }
        }
        for (form, value) in &mut self.pinned {
            for place in [1, -1].into_iter().filter_map(|sign| tightest.on(*form, sign)) {
                let sign = i128::from(inequalities[place].sign);
                *value = sign * inequalities[place].limit.min(sign * *value);
            }
        }
        loop {
            budget.spend(1 + ((self.unknowns().pow(2) + bounds.len()) / ENTRIES_PER_UNIT) as u64)?;
            let point = self.point();
            let Some(place) = bounds.iter().copied().find(|&place| !self.meets(&point, inequalities[place])) else {
                return Ok(Feasibility::Point(point));
            };
            let broken = inequalities[place];
            let slopes = self.slopes(broken.form);
            // Each pinned form would help by moving against its slope, unless it is at its bound on that side.
            let mut certificate = vec![(self.denominator, place)];
            let mut movable = Vec::new();
            for (column, &(form, value)) in self.pinned.iter().enumerate().filter(|&(at, _)| slopes[at] != 0) {
                let side = -broken.sign * slopes[column].signum();
                match tightest.on(form, side).filter(|&at| i128::from(side) * value >= inequalities[at].limit) {
                    Some(at) => certificate.push((slopes[column].abs(), at)),
                    None => movable.push((form, column)),
                }
            }
            let Some(&(_, column)) = movable.iter().min() else { return Ok(self.conflict(inequalities, &certificate)) };
            self.pivot(column, &slopes, broken)?;
        }
    }

    pub fn meets(&self, point: &Point, Inequality { form, sign, limit }: Inequality) -> bool {
        i128::from(sign) * point.numerator_of(&self.forms[form]) <= limit * point.denominator
    }

    pub fn point(&self) -> Point {
        let numerator =
            |row: &Vec<i64>| row.iter().zip(&self.pinned).map(|(&entry, &(_, value))| i128::from(entry) * value).sum();
        Point { numerators: self.inverse.iter().map(numerator).collect(), denominator: self.denominator.into() }
    }

    /// The form as a sum of the pinned forms, times the denominator.
    fn slopes(&self, form: usize) -> Vec<i64> {
        let mut slopes = vec![0; self.unknowns()];
        for &(unknown, coefficient) in &self.forms[form] {
            for (slope, entry) in slopes.iter_mut().zip(&self.inverse[unknown]) {
                *slope += coefficient * entry;
            }
        }
        slopes
    }

    /// Pins the broken form to its bound, in the place of the one in `column`.
    fn pivot(&mut self, column: usize, slopes: &[i64], broken: Inequality) -> Result<(), Stop> {
        if slopes.iter().any(|slope| slope.abs() >= MAX_ENTRY) {
            return Err(too_large());
        }
        let pivot = slopes[column];
        let entry = |row: &[i64], at: usize| match at == column {
            true => row[column] * self.denominator * pivot.signum(),
            false => (row[at] * pivot - row[column] * slopes[at]) * pivot.signum(),
        };
        let mut inverse =
            self.inverse.iter().map(|row| (0..row.len()).map(|at| entry(row, at)).collect_vec()).collect_vec();
        let mut denominator = self.denominator * pivot.abs();
        cancel(&mut inverse, &mut denominator);
        if inverse.iter().flatten().chain([&denominator]).any(|entry| entry.abs() >= MAX_ENTRY) {
            return Err(too_large());
        }
        self.inverse = inverse;
        self.denominator = denominator;
        self.pinned[column] = (broken.form, i128::from(broken.sign) * broken.limit);
        Ok(())
    }

    /// Checks a certificate (Farkas): with these positive factors, the inequalities add up to `0 <= a negative number`.
    fn conflict(&self, inequalities: &[Inequality], certificate: &[(i64, usize)]) -> Feasibility {
        let mut left = vec![0; self.unknowns()];
        let mut right = 0;
        for &(factor, place) in certificate {
            let Inequality { form, sign, limit } = inequalities[place];
            for &(unknown, coefficient) in &self.forms[form] {
                left[unknown] += i128::from(factor) * i128::from(sign * coefficient);
            }
            right += i128::from(factor) * limit;
        }
        let is_valid =
            certificate.iter().all(|&(factor, _)| factor > 0) && left.iter().all(|&sum| sum == 0) && right < 0;
        assert!(is_valid, "the simplex method gives a valid certificate");
        Feasibility::Conflict(certificate.iter().map(|&(_, place)| place).collect())
    }
}

/// Divides some numerators and their denominator by their common factor.
fn cancel(numerators: &mut [Vec<i64>], denominator: &mut i64) {
    let mut common = *denominator;
    for &entry in numerators.iter().flatten().filter(|&&entry| entry != 0) {
        if common == 1 {
            return;
        }
        common = gcd(entry, common);
    }
    for entry in numerators.iter_mut().flatten().filter(|entry| **entry != 0) {
        *entry /= common;
    }
    *denominator /= common;
}
