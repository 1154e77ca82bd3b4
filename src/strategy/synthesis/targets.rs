//! The terms that a winning move may give to a field, up to a constant. A move must reach the rule, so they are built
//! from the fields and from the parts of the rule.

use itertools::Itertools;

use super::grammar::{combinations, pairs};
use super::rule::{Literal, Rule, Test};
use super::term::Term;

/// Sums are of at most this many fields.
const MAX_SUMMED: usize = 5;
/// Sums of two fields are divided by the numbers up to this.
const MAX_DIVISOR: i64 = 4;
/// A remainder is also taken of a dividend that is larger by up to this much.
const MAX_SHIFT: i64 = 8;

/// `integers` are the columns of the integer fields, among so many `columns`.
pub fn targets(rule: &Rule, integers: &[usize], columns: usize) -> Vec<Term> {
    let fields = integers.iter().map(|&column| Term::Column(column)).collect_vec();
    let mut targets = vec![Term::constant(0)];
    targets.extend((0..columns).map(Term::Column));
    targets.extend(sums(&fields));
    if fields.len() > 1 {
        targets.extend([0, fields.len() - 1].map(|rank| Term::Rank(rank, fields.clone())));
    }
    if (3..MAX_SUMMED).contains(&fields.len()) {
        targets
            .extend(pairs(&fields).flat_map(|[a, b]| [0, 1].map(|rank| Term::Rank(rank, vec![a.clone(), b.clone()]))));
    }
    let parts = rule.parts();
    for part in &parts {
        targets.push(part.clone());
        targets.extend(fields.iter().flat_map(|field| [field.minus(part), field.plus(part)]));
    }
    let divisors = parts.iter().filter_map(|part| match part {
        Term::Remainder(operands) => Some(&operands[1]),
        _ => None,
    });
    for divisor in divisors.unique() {
        targets.extend(roundings(&fields, divisor));
    }
    for literal in rule.literals() {
        if let (Test::Doubled, [long, short]) = (&literal.test, &literal.terms[..]) {
            targets.push(Term::LastDoubling(Box::new([short.clone(), long.clone()])));
        }
        // If a term of the test must change by so much, then so must a field in it.
        for change in corrections(literal) {
            targets.extend(fields.iter().flat_map(|field| [field.plus(&change), field.minus(&change)]));
        }
    }
    targets.into_iter().unique().collect()
}

fn sums(fields: &[Term]) -> Vec<Term> {
    let mut sums = Vec::new();
    if fields.len() <= MAX_SUMMED {
        sums.extend(combinations(fields, 1));
    }
    for [a, b] in pairs(fields) {
        sums.extend(combinations(&[a.clone(), b.clone()], if fields.len() == 2 { 3 } else { 2 }));
    }
    let opposites = sums.iter().map(|sum| Term::sum([(-1, sum.clone())], 0)).collect_vec();
    let mut quotients = Vec::new();
    if fields.len() <= 2 {
        for (sum, divisor) in sums.iter().cartesian_product(2..=MAX_DIVISOR) {
            quotients.extend((0..divisor).map(|by| sum.offset(by).over(divisor)));
        }
    }
    [sums, opposites, quotients].concat()
}

/// A field, lowered to the next number with some remainder, or with that of another field.
fn roundings(fields: &[Term], divisor: &Term) -> Vec<Term> {
    let remainder = |term: &Term| term.rem(divisor.clone());
    let mut roundings = Vec::new();
    for field in fields {
        roundings.extend((-1..=MAX_SHIFT).map(|by| field.minus(&remainder(&field.offset(by)))));
        for other in fields.iter().filter(|&other| other != field) {
            let matched = field.minus(&remainder(field)).plus(&remainder(other));
            roundings.extend([field.minus(&remainder(&field.minus(other))), matched.minus(divisor), matched]);
        }
    }
    roundings
}

/// By how much one term must change, for the test to hold while the other terms stay.
fn corrections(Literal { terms, test, .. }: &Literal) -> Vec<Term> {
    match (test, &terms[..]) {
        (Test::DigitsCancel(2), _) => {
            let correction = |place: usize| {
                let mut others = terms.clone();
                let own = others.remove(place);
                Term::Xor(others).minus(&own)
            };
            (0..terms.len()).map(correction).collect()
        }
        (Test::Among(_) | Test::AtMost(_), [only]) => vec![only.clone()],
        _ => Vec::new(),
    }
}
