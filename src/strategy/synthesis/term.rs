//! The integer terms that a rule is made of, with their values on samples and their cost to a reader.
//!
//! The values only guide the search. What is proved is the printed text, so they need not be right in every corner.

use itertools::Itertools;

use super::samples::Samples;

/// A fact about the binary digits of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Digits {
    /// How many zeros it ends in.
    TrailingZeros,
    Length,
    Ones,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Term {
    Column(usize),
    /// Terms with their coefficients, and a constant.
    Sum(Vec<(i64, Term)>, i64),
    Remainder(Box<[Term; 2]>),
    Quotient(Box<Term>, i64),
    /// The value at this place, counted from 0, when the terms are sorted from small to large.
    Rank(usize, Vec<Term>),
    Count(Digits, Box<Term>),
    /// Two to the power of the term.
    Power(Box<Term>),
    /// The entry of a list at the place that the term gives.
    Lookup(Box<Term>, Vec<i64>),
    /// The exclusive or of the binary digits.
    Xor(Vec<Term>),
    /// The first term, doubled as often as leaves it below the second. Zero if it is not below that.
    LastDoubling(Box<[Term; 2]>),
}

impl Term {
    pub fn constant(value: i64) -> Term {
        Term::Sum(Vec::new(), value)
    }

    /// Nested sums are flattened, and like terms are joined.
    pub fn sum(parts: impl IntoIterator<Item = (i64, Term)>, mut constant: i64) -> Term {
        let mut flat: Vec<(i64, Term)> = Vec::new();
        for (factor, part) in parts.into_iter().filter(|&(factor, _)| factor != 0) {
            let (inner, offset) = part.summands();
            for (by, term) in inner {
                match flat.iter_mut().find(|(_, earlier)| *earlier == term) {
                    Some((sum, _)) => *sum += factor * by,
                    None => flat.push((factor * by, term)),
                }
            }
            constant += factor * offset;
        }
        flat.retain(|&(factor, _)| factor != 0);
        match &flat[..] {
            [(1, only)] if constant == 0 => only.clone(),
            _ => Term::Sum(flat, constant),
        }
    }

    pub fn summands(self) -> (Vec<(i64, Term)>, i64) {
        match self {
            Term::Sum(parts, constant) => (parts, constant),
            other => (vec![(1, other)], 0),
        }
    }

    pub fn offset(&self, by: i64) -> Term {
        Term::sum([(1, self.clone())], by)
    }

    pub fn plus(&self, other: &Term) -> Term {
        Term::sum([(1, self.clone()), (1, other.clone())], 0)
    }

    pub fn minus(&self, other: &Term) -> Term {
        Term::sum([(1, self.clone()), (-1, other.clone())], 0)
    }

    pub fn rem(&self, divisor: Term) -> Term {
        Term::Remainder(Box::new([self.clone(), divisor]))
    }

    pub fn modulo(&self, divisor: i64) -> Term {
        self.rem(Term::constant(divisor))
    }

    pub fn over(&self, divisor: i64) -> Term {
        Term::Quotient(Box::new(self.clone()), divisor)
    }

    pub fn count(&self, digits: Digits) -> Term {
        Term::Count(digits, Box::new(self.clone()))
    }

    pub fn operands(&self) -> Vec<&Term> {
        match self {
            Term::Column(_) => Vec::new(),
            Term::Sum(parts, _) => parts.iter().map(|(_, part)| part).collect(),
            Term::Remainder(two) | Term::LastDoubling(two) => two.iter().collect(),
            Term::Rank(_, terms) | Term::Xor(terms) => terms.iter().collect(),
            Term::Quotient(term, _) | Term::Count(_, term) | Term::Power(term) | Term::Lookup(term, _) => vec![term],
        }
    }

    /// Whether it has only sums and remainders.
    pub fn is_plain(&self) -> bool {
        matches!(self, Term::Column(_) | Term::Sum(..) | Term::Remainder(_))
            && self.operands().into_iter().all(Term::is_plain)
    }

    /// Roughly the number of things that a reader must take in.
    pub fn cost(&self) -> f64 {
        match self {
            Term::Column(_) => 1.0,
            Term::Sum(parts, constant) => {
                let factor_cost = |factor: i64| if factor.abs() == 1 { 0.0 } else { 0.5 + constant_cost(factor) };
                let parts = parts.iter().map(|(factor, part)| factor_cost(*factor) + part.cost());
                parts.sum::<f64>() + constant_cost(*constant)
            }
            Term::Remainder(operands) => 0.5 + operands[0].cost() + operands[1].cost(),
            Term::Quotient(term, divisor) => 0.75 + term.cost() + constant_cost(*divisor),
            Term::Rank(rank, terms) => {
                let is_extreme = *rank == 0 || rank + 1 == terms.len();
                let of_fields = if is_extreme { 1.0 + 0.25 * terms.len() as f64 } else { 0.9 * terms.len() as f64 };
                of_fields + terms.iter().map(|term| (term.cost() - 1.0).max(0.0)).sum::<f64>()
            }
            Term::Count(_, term) => 2.5 + term.cost(),
            Term::Power(term) => 0.5 + term.cost(),
            Term::Lookup(term, entries) => 1.0 + term.cost() + 0.15 * entries.len() as f64,
            Term::Xor(_) | Term::LastDoubling(_) => 1.0 + self.operands().into_iter().map(Term::cost).sum::<f64>(),
        }
    }

    /// Its value on each sample. Only the lowest `width` binary digits are counted.
    pub fn values(&self, samples: &Samples, width: u32) -> Vec<i64> {
        let of = |term: &Term| term.values(samples, width).into_iter();
        match self {
            Term::Column(place) => samples.columns[*place].clone(),
            Term::Sum(parts, constant) => {
                let mut sums = vec![*constant; samples.count()];
                for (factor, part) in parts {
                    for (sum, value) in sums.iter_mut().zip(of(part)) {
                        *sum = sum.wrapping_add(factor.wrapping_mul(value));
                    }
                }
                sums
            }
            Term::Remainder(operands) => {
                of(&operands[0]).zip(of(&operands[1])).map(|(a, b)| a.checked_rem(b).unwrap_or(a)).collect()
            }
            Term::Quotient(term, divisor) => of(term).map(|value| value / divisor).collect(),
            Term::Rank(rank, terms) => {
                let columns = terms.iter().map(|term| term.values(samples, width)).collect_vec();
                let mut row = Vec::new();
                let at_rank = |sample: usize| {
                    row.clear();
                    row.extend(columns.iter().map(|column| column[sample]));
                    row.sort_unstable();
                    row[*rank]
                };
                (0..samples.count()).map(at_rank).collect()
            }
            Term::Count(digits, term) => of(term).map(|value| digits.of(value, width).into()).collect(),
            Term::Power(term) => of(term).map(|exponent| 1 << exponent.clamp(0, 62)).collect(),
            Term::Lookup(term, entries) => of(term).map(|at| entries.get(at as usize).copied().unwrap_or(0)).collect(),
            Term::Xor(terms) => {
                let with = |all: Vec<i64>, term: &Term| all.into_iter().zip(of(term)).map(|(a, b)| a ^ b).collect();
                terms.iter().fold(vec![0; samples.count()], with)
            }
            Term::LastDoubling(operands) => {
                let last = |(short, long): (i64, i64)| match (long - 1).checked_div(short) {
                    Some(times @ 1..) => short << times.ilog2(),
                    _ => 0,
                };
                of(&operands[0]).zip(of(&operands[1])).map(last).collect()
            }
        }
    }

    /// The same term of other columns; `None` if it has a column for which `images` has no place.
    pub fn permuted(&self, images: &[Option<usize>]) -> Option<Term> {
        let boxed = |term: &Term| term.permuted(images).map(Box::new);
        Some(match self {
            Term::Column(place) => Term::Column(images[*place]?),
            Term::Sum(parts, constant) => {
                let parts = parts.iter().map(|(factor, part)| Some((*factor, part.permuted(images)?)));
                let mut parts: Vec<(i64, Term)> = parts.collect::<Option<_>>()?;
                parts.sort_by(|a, b| a.1.cmp(&b.1));
                Term::Sum(parts, *constant)
            }
            Term::Remainder(operands) => operands[0].permuted(images)?.rem(operands[1].permuted(images)?),
            Term::Quotient(term, divisor) => Term::Quotient(boxed(term)?, *divisor),
            Term::Rank(rank, terms) => Term::Rank(*rank, permuted_all(terms, images)?.into_iter().sorted().collect()),
            Term::Count(digits, term) => Term::Count(*digits, boxed(term)?),
            Term::Power(term) => Term::Power(boxed(term)?),
            Term::Lookup(term, entries) => Term::Lookup(boxed(term)?, entries.clone()),
            Term::Xor(terms) => Term::Xor(permuted_all(terms, images)?),
            Term::LastDoubling(two) => {
                Term::LastDoubling(Box::new([two[0].permuted(images)?, two[1].permuted(images)?]))
            }
        })
    }
}

pub fn permuted_all(terms: &[Term], images: &[Option<usize>]) -> Option<Vec<Term>> {
    terms.iter().map(|term| term.permuted(images)).collect()
}

/// Zero is free, and a large number is likelier than a small one to fit by chance.
pub fn constant_cost(value: i64) -> f64 {
    match value.unsigned_abs() {
        0 => 0.0,
        magnitude => 0.4 + 0.15 * (magnitude as f64).log2().min(8.0),
    }
}

impl Digits {
    fn of(self, value: i64, width: u32) -> u32 {
        match self {
            Digits::TrailingZeros => value.trailing_zeros().min(width - 1),
            Digits::Length => (i64::BITS - value.max(0).leading_zeros()).min(width),
            Digits::Ones => (value.max(0) & ((1 << width) - 1)).count_ones(),
        }
    }
}
