//! A guess at which positions are losing: a list of cases, each a conjunction of literals.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::bits::Bits;
use super::samples::Samples;
use super::term::{Term, constant_cost, permuted_all};

/// What a row of a table costs for each of its numbers.
const ENTRY_COST: f64 = 0.45;

/// What is said of the values of some terms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    /// They are one of these rows.
    Among(Vec<Vec<i64>>),
    /// The only term is at most this.
    AtMost(i64),
    /// At each place, their binary digits add up to a multiple of this. For 2, their exclusive or is zero.
    DigitsCancel(i64),
    /// The first of two is the second times a power of two.
    Doubled,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    pub terms: Vec<Term>,
    pub test: Test,
    pub is_positive: bool,
}

/// Literals that all hold.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case(pub Vec<Literal>);

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub cases: Vec<Case>,
    /// Whether the cases are those of the losing positions, or those of all others.
    pub lists_losing: bool,
}

impl Literal {
    pub fn new(terms: Vec<Term>, test: Test) -> Literal {
        Literal { terms, test, is_positive: true }
    }

    pub fn equation(term: Term, value: i64) -> Literal {
        Literal::new(vec![term], Test::Among(vec![vec![value]]))
    }

    pub fn signed(&self, positive: bool) -> Literal {
        Literal { is_positive: self.is_positive == positive, ..self.clone() }
    }

    /// Whether it compares only sums and remainders.
    pub fn is_plain(&self) -> bool {
        matches!(self.test, Test::Among(_) | Test::AtMost(_)) && self.terms.iter().all(Term::is_plain)
    }

    /// The rows that it allows its terms, if it is a table or an equation.
    pub fn rows(&self) -> Option<&[Vec<i64>]> {
        match &self.test {
            Test::Among(rows) if self.is_positive => Some(rows),
            _ => None,
        }
    }

    pub fn cost(&self) -> f64 {
        let of_test = match &self.test {
            Test::Among(rows) if rows.len() == 1 => rows[0].iter().map(|&value| constant_cost(value)).sum(),
            Test::Among(rows) => 0.5 + ENTRY_COST * (rows.len() * self.terms.len()) as f64,
            // `a <= b` and `a < b` read alike.
            Test::AtMost(bound) => 0.1 + constant_cost(if *bound < 0 { bound + 1 } else { *bound }),
            Test::DigitsCancel(_) | Test::Doubled => 2.0,
        };
        1.0 + of_test + self.terms.iter().map(Term::cost).sum::<f64>()
    }

    /// The samples of which it holds.
    pub fn holds(&self, samples: &Samples, width: u32) -> Bits {
        let columns = self.terms.iter().map(|term| term.values(samples, width)).collect_vec();
        let allowed: FxHashSet<&[i64]> = match &self.test {
            Test::Among(rows) => rows.iter().map(Vec::as_slice).collect(),
            _ => FxHashSet::default(),
        };
        let mut row = Vec::new();
        let holds = |sample: usize| {
            row.clear();
            row.extend(columns.iter().map(|column| column[sample]));
            let passes = match self.test {
                Test::Among(ref rows) if rows.len() == 1 => rows[0] == row,
                Test::Among(_) => allowed.contains(&row[..]),
                Test::AtMost(bound) => row[0] <= bound,
                Test::DigitsCancel(modulus) => digits_cancel(&row, modulus),
                Test::Doubled => is_doubled(row[0], row[1]),
            };
            passes == self.is_positive
        };
        (0..samples.count()).map(holds).collect()
    }
}

fn digits_cancel(values: &[i64], modulus: i64) -> bool {
    if modulus == 2 {
        return values.iter().fold(0, |all, value| all ^ value) == 0;
    }
    let length = i64::BITS - values.iter().fold(0, |all, value| all | value).leading_zeros();
    (0..length).all(|place| values.iter().map(|value| value >> place & 1).sum::<i64>() % modulus == 0)
}

fn is_doubled(long: i64, short: i64) -> bool {
    match long.trailing_zeros().checked_sub(short.trailing_zeros()) {
        Some(distance) if long != 0 => long >> distance == short,
        _ => long == short,
    }
}

impl Case {
    pub fn cost(&self) -> f64 {
        self.0.iter().map(Literal::cost).sum()
    }

    pub fn holds(&self, samples: &Samples, width: u32) -> Bits {
        self.0.iter().fold(samples.all(), |all, literal| all.and(&literal.holds(samples, width)))
    }

    /// The same case, said of other columns.
    pub fn permuted(&self, images: &[Option<usize>]) -> Option<Case> {
        let permuted =
            |literal: &Literal| Some(Literal { terms: permuted_all(&literal.terms, images)?, ..literal.clone() });
        self.0.iter().map(permuted).collect::<Option<_>>().map(Case)
    }

    /// One case that holds where either does, if they differ only in the rows of one table.
    fn merged(&self, other: &Case) -> Option<Case> {
        let [own] = self.0.iter().filter(|literal| !other.0.contains(literal)).collect_array()?;
        let [others] = other.0.iter().filter(|literal| !self.0.contains(literal)).collect_array()?;
        if own.terms != others.terms {
            return None;
        }
        let rows = [own.rows()?, others.rows()?].concat().into_iter().sorted().dedup().collect();
        let mut literals = self.0.iter().filter(|&literal| literal != own).cloned().collect_vec();
        literals.push(Literal::new(own.terms.clone(), Test::Among(rows)));
        Some(Case(literals))
    }

    /// Says a table column by column where it holds every combination of their values.
    fn factored(&self) -> Case {
        let mut literals = Vec::new();
        for literal in &self.0 {
            let rows = literal.rows().unwrap_or_default();
            let column = |place: usize| rows.iter().map(|row| vec![row[place]]).sorted().dedup().collect_vec();
            let columns = (0..literal.terms.len()).map(column).collect_vec();
            if !rows.is_empty() && columns.iter().map(Vec::len).fold(1, usize::saturating_mul) == rows.len() {
                let alone = |(term, rows): (&Term, _)| Literal::new(vec![term.clone()], Test::Among(rows));
                literals.extend(literal.terms.iter().zip(columns).map(alone));
            } else {
                literals.push(literal.clone());
            }
        }
        Case(literals)
    }
}

impl Rule {
    pub fn cost(&self) -> f64 {
        self.cases.iter().map(Case::cost).sum()
    }

    pub fn literals(&self) -> impl Iterator<Item = &Literal> {
        self.cases.iter().flat_map(|case| &case.0)
    }

    /// Whether it is free of binary digits, so that its proof or its refutation tends to be quick.
    pub fn is_linear(&self) -> bool {
        self.literals().all(|literal| matches!(literal.test, Test::Among(_) | Test::AtMost(_)))
            && !self.parts().iter().any(|part| matches!(part, Term::Count(..)))
    }

    /// The terms in it that are no column and no sum.
    pub fn parts(&self) -> Vec<Term> {
        let mut pending = self.literals().flat_map(|literal| &literal.terms).collect_vec();
        let mut parts = Vec::new();
        while let Some(term) = pending.pop() {
            pending.extend(term.operands());
            if !matches!(term, Term::Column(_) | Term::Sum(..)) && !parts.contains(term) {
                parts.push(term.clone());
            }
        }
        parts
    }

    /// The samples that it calls losing.
    pub fn losing(&self, samples: &Samples, width: u32) -> Bits {
        let none = Bits::none_of(samples.count());
        let listed = self.cases.iter().fold(none, |all, case| all.or(&case.holds(samples, width)));
        if self.lists_losing { listed } else { samples.all().without(&listed) }
    }

    /// Makes it shorter, and keeps what it says of the samples.
    pub fn tidy(&mut self, samples: &Samples, width: u32) {
        let verdicts = self.losing(samples, width);
        // The dearest are the first to be offered for removal.
        self.cases.sort_by(|a, b| a.cost().total_cmp(&b.cost()));
        for place in (0..self.cases.len()).rev() {
            let case = self.cases.remove(place);
            if self.losing(samples, width) != verdicts {
                self.cases.insert(place, case);
            }
        }
        let mut merged: Vec<Case> = Vec::new();
        for case in &self.cases {
            match merged.iter().enumerate().find_map(|(place, earlier)| Some((place, earlier.merged(case)?))) {
                Some((place, both)) => merged[place] = both,
                None => merged.push(case.clone()),
            }
        }
        self.cases = merged.iter().map(Case::factored).collect();
    }
}
