//! The terms and tests that a rule may use, for the columns of one game. No game is known here by name or by its
//! rules: each family is general, and the table alone decides what is used.

use itertools::Itertools;

use super::patterns::Patterns;
use super::rule::{Literal, Rule, Test};
use super::samples::{Sample, Samples};
use super::term::{Digits, Term};
use crate::strategy::game::{Reading, ReadingKind};
use crate::strategy::table::repetition;

/// Only so many integer fields, and so many of the model's functions, are combined with each other.
const MAX_FIELDS: usize = 8;
const MAX_DERIVED: usize = 12;
/// With at most this many fields, the richer families are tried too.
const FEW_FIELDS: usize = 4;
const MAX_MODULI: usize = 16;
/// The numbers in the rules of the game suggest moduli up to this.
const MAX_SUGGESTED_MODULUS: i64 = 64;

/// How large the constants may be with which a term is compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Any value that it takes, as it takes few.
    Whole,
    /// Up to half the table's radius, and the landmarks.
    Far,
    Near,
    Zero,
}

pub struct Grammar {
    pub terms: Vec<(Term, Reach)>,
    /// The tests that are no comparison with a constant.
    pub literals: Vec<Literal>,
    fields: Vec<Term>,
    /// The smallest field, the next and so on.
    ranks: Vec<Term>,
    moduli: Vec<i64>,
}

impl Grammar {
    /// `constants` are the numbers in the rules of the game.
    pub fn new(readings: &[Reading], patterns: &Patterns, constants: &[i64], width: u32) -> Grammar {
        let fields = patterns.integers.iter().take(MAX_FIELDS).map(|&column| Term::Column(column)).collect_vec();
        let ranks = match fields.len() {
            0 | 1 => Vec::new(),
            count @ ..=FEW_FIELDS => (0..count).collect(),
            count => vec![0, count - 1],
        };
        let ranks = ranks.into_iter().map(|rank| Term::Rank(rank, fields.clone())).collect();
        let moduli = moduli(patterns, constants);
        let mut grammar = Grammar { terms: Vec::new(), literals: Vec::new(), fields, ranks, moduli };
        grammar.add(Reach::Far, (0..readings.len()).map(Term::Column));
        let derived = readings.iter().positions(|reading| reading.kind == ReadingKind::Derived);
        let derived = derived.take(MAX_DERIVED).map(Term::Column).collect_vec();
        grammar.add_sums(&derived);
        grammar.add_remainders(&derived);
        grammar.add_nim_sums(&derived);
        grammar.add_sum_of_games(patterns, width);
        if grammar.fields.len() <= FEW_FIELDS {
            grammar.add_divisions_by_fields();
            grammar.add_digit_counts();
            grammar.add_doublings();
        }
        grammar
    }

    /// The tests that may say when to give these values to the integer fields: those of the rule, comparisons of the
    /// fields, and comparisons that show whether the move is legal.
    pub fn of_guards(rule: &Rule, integers: &[usize], columns: usize, values: &[Term]) -> Grammar {
        let fields = integers.iter().map(|&column| Term::Column(column)).collect_vec();
        let literals = rule.literals().map(|literal| literal.signed(literal.is_positive)).collect();
        let mut grammar =
            Grammar { terms: Vec::new(), literals, fields: fields.clone(), ranks: Vec::new(), moduli: Vec::new() };
        grammar.add(Reach::Far, (0..columns).map(Term::Column));
        grammar.add(Reach::Near, pairs(&fields).flat_map(|[a, b]| [a.minus(b), a.plus(b)]));
        // The last doubling cannot be written as a term.
        let is_term =
            |value: &Term| !value.clone().summands().0.iter().any(|(_, it)| matches!(it, Term::LastDoubling(_)));
        let changes = values.iter().zip(&fields).filter(|(new, _)| is_term(new));
        grammar.add(Reach::Near, changes.flat_map(|(new, old)| [new.clone(), new.minus(old)]));
        grammar.add(Reach::Near, rule.literals().flat_map(|literal| literal.terms.clone()));
        let mut parts = rule.parts();
        for part in rule.parts() {
            if let Term::Remainder(operands) = part {
                parts.extend(fields.iter().map(|field| field.rem(operands[1].clone())));
            }
        }
        let (remainders, others): (Vec<_>, Vec<_>) = parts.into_iter().unique().partition(Term::is_plain);
        grammar.add(Reach::Zero, pairs(&remainders).map(|[a, b]| a.minus(b)));
        grammar.add(Reach::Zero, others.iter().cartesian_product(&fields).map(|(part, field)| field.minus(part)));
        // Of equal terms the first counts.
        grammar.terms.splice(..0, remainders.into_iter().map(|remainder| (remainder, Reach::Whole)));
        grammar
    }

    fn add(&mut self, reach: Reach, terms: impl IntoIterator<Item = Term>) {
        self.terms.extend(terms.into_iter().map(|term| (term, reach)));
    }

    fn add_test(&mut self, terms: Vec<Term>, test: Test) {
        self.literals.push(Literal::new(terms, test));
    }

    /// The smaller and the larger of each two among three or four fields.
    fn extremes_of_pairs(&self) -> Vec<Term> {
        if !(3..=FEW_FIELDS).contains(&self.fields.len()) {
            return Vec::new();
        }
        let pairs = self.fields.iter().cloned().combinations(2);
        pairs.flat_map(|pair| [0, 1].map(|rank| Term::Rank(rank, pair.clone()))).collect()
    }

    /// The differences of two fields, and of two ranks with the larger first.
    fn differences(&self) -> Vec<Term> {
        let of_fields = self.fields.iter().permutations(2).map(|pair| pair[0].minus(pair[1]));
        of_fields.chain(pairs(&self.ranks).map(|[smaller, larger]| larger.minus(smaller))).collect()
    }

    fn add_sums(&mut self, derived: &[Term]) {
        self.add(Reach::Far, self.ranks.clone());
        let extremes = self.extremes_of_pairs();
        self.add(Reach::Near, extremes.clone());
        for basis in [self.fields.clone(), self.ranks.clone()] {
            let largest_factor = match basis.len() {
                ..=2 => 5,
                3 => 2,
                _ => 1,
            };
            self.add(Reach::Far, pairs(&basis).flat_map(|[a, b]| [a.plus(b), a.minus(b)]));
            self.add(Reach::Far, [total(&basis)]);
            self.add(Reach::Near, combinations(&basis, largest_factor));
            self.add(Reach::Near, pairs(&basis).flat_map(|[a, b]| combinations(&[a.clone(), b.clone()], 3)));
        }
        let others = [&self.ranks[..], &extremes, derived].concat();
        let everything = [&self.fields[..], &others].concat();
        self.add(Reach::Near, pairs(&everything).map(|[a, b]| a.minus(b)));
        let fields = self.fields.clone();
        for ([a, b], other) in pairs(&fields).cartesian_product(&others) {
            let sums = [a.plus(b).minus(other), a.minus(b).minus(other), a.minus(b).plus(other)];
            self.add(Reach::Zero, sums);
        }
    }

    fn add_remainders(&mut self, derived: &[Term]) {
        let singles = [&self.fields[..], &self.ranks, derived].concat();
        let mut sums = vec![total(&self.fields)];
        for basis in [&self.fields, &self.ranks] {
            sums.extend(pairs(basis).flat_map(|[a, b]| [a.plus(b), b.minus(a)]));
            if basis.len() <= FEW_FIELDS {
                sums.extend(basis.iter().cloned().combinations(3).map(|three| total(&three)));
            }
        }
        if let [a, b] = &self.fields[..] {
            let weighted = |[x, y]: [i64; 2]| Term::sum([(x, a.clone()), (y, b.clone())], 0);
            sums.extend([[1, 2], [2, 1], [1, 3], [3, 1]].map(weighted));
        }
        let fields = self.fields.clone();
        for modulus in self.moduli.clone() {
            self.add(Reach::Whole, singles.iter().map(|term| term.modulo(modulus)));
            if fields.len() <= FEW_FIELDS || modulus <= 4 {
                self.add(Reach::Whole, sums.iter().map(|term| term.modulo(modulus)));
            }
            self.add(Reach::Zero, pairs(&fields).map(|[a, b]| a.modulo(modulus).minus(&b.modulo(modulus))));
            if fields.len() > FEW_FIELDS {
                continue;
            }
            for by in [0, 1, -1] {
                let block = |field: &Term| field.offset(by).over(modulus);
                self.add(Reach::Zero, pairs(&fields).map(|[a, b]| block(a).minus(&block(b))));
            }
            let blocks = fields.iter().map(|field| field.over(modulus)).collect_vec();
            self.add(Reach::Whole, [total(&blocks).modulo(2)]);
        }
        // How many of the fields are odd.
        self.add(Reach::Whole, [total(&fields.iter().map(|field| field.modulo(2)).collect_vec())]);
    }

    /// For games in which a field limits the moves.
    fn add_divisions_by_fields(&mut self) {
        let fields = self.fields.clone();
        let mut divisors = Vec::new();
        for field in &fields {
            let double = Term::sum([(2, field.clone())], 0);
            divisors.extend([0, 1, 2].into_iter().flat_map(|by| [field.offset(by), double.offset(by)]));
        }
        divisors.extend(pairs(&fields).map(|[a, b]| a.plus(b)));
        for divisor in divisors {
            let (parts, _) = divisor.clone().summands();
            let dividends = fields.iter().filter(|&field| parts.iter().all(|(_, part)| part != field));
            let remainders = dividends.map(|field| field.rem(divisor.clone())).collect_vec();
            self.add(Reach::Near, remainders.clone());
            self.add(Reach::Whole, remainders.iter().map(|remainder| remainder.modulo(2)));
            self.add(Reach::Zero, remainders.iter().cartesian_product(&fields).map(|(rest, field)| rest.minus(field)));
            self.add(Reach::Zero, pairs(&remainders).map(|[a, b]| a.minus(b)));
            if remainders.len() > 2 {
                self.add_test(remainders, Test::DigitsCancel(2));
            }
        }
    }

    fn add_digit_counts(&mut self) {
        let fields = self.fields.clone();
        let singles = [&fields[..], &self.ranks].concat();
        let mut numbers = [&singles[..], &self.differences()].concat();
        numbers.extend(pairs(&fields).map(|[a, b]| a.plus(b)));
        for (digits, by) in
            [Digits::TrailingZeros, Digits::Length, Digits::Ones].into_iter().cartesian_product([0, 1, -1])
        {
            let count = |term: &Term| term.offset(by).count(digits);
            self.add(
                Reach::Whole,
                numbers.iter().flat_map(|term| [2, 3, 4].map(|modulus| count(term).modulo(modulus))),
            );
            self.add(Reach::Zero, pairs(&singles).map(|[a, b]| count(a).minus(&count(b))));
            let counts = fields.iter().map(count).collect_vec();
            if counts.len() > 1 {
                let extremes = [0, counts.len() - 1].map(|rank| Term::Rank(rank, counts.clone()));
                self.add(Reach::Whole, extremes.iter().chain([&total(&counts)]).map(|term| term.modulo(2)));
            }
            if digits == Digits::Ones {
                self.add(Reach::Zero, counts.iter().map(|count| count.offset(-2)));
                continue;
            }
            for (number, field) in numbers.iter().cartesian_product(&fields) {
                self.add(Reach::Zero, [Term::Power(Box::new(count(number))).minus(field)]);
            }
        }
    }

    fn add_doublings(&mut self) {
        let fields = self.fields.clone();
        for (field, by) in fields.iter().cartesian_product(-3..=3) {
            for odd in [1, 3, 5, 7] {
                self.add_test(vec![field.offset(by), Term::constant(odd)], Test::Doubled);
            }
            for other in fields.iter().filter(|&other| other != field) {
                for other_by in [by, 0, 1].into_iter().unique() {
                    self.add_test(vec![field.offset(by), other.offset(other_by)], Test::Doubled);
                }
            }
        }
        for (number, by) in self.differences().into_iter().chain([total(&fields)]).cartesian_product(-1..=2) {
            self.add_test(vec![number.offset(by), Term::constant(1)], Test::Doubled);
        }
    }

    /// Exclusive ors of the fields, of one simple function of each, and of the gaps between them.
    fn add_nim_sums(&mut self, derived: &[Term]) {
        let fields = self.fields.clone();
        for heaps in fields.iter().cloned().powerset().filter(|heaps| heaps.len() >= 2) {
            for constant in 1..=3 {
                self.add_test([&heaps[..], &[Term::constant(constant)]].concat(), Test::DigitsCancel(2));
            }
            if heaps.len() == 2 {
                continue;
            }
            for modulus in 2..=heaps.len() as i64 {
                self.add_test(heaps.clone(), Test::DigitsCancel(modulus));
            }
            if heaps.len() + 1 >= fields.len() {
                let mapped = heaps.iter().map(|heap| self.functions_of(heap)).collect_vec();
                for function in 0..mapped[0].len() {
                    self.add_test(mapped.iter().map(|all| all[function].clone()).collect(), Test::DigitsCancel(2));
                }
            }
        }
        if (3..=FEW_FIELDS).contains(&fields.len()) {
            for heaps in fields.iter().map(|field| [0, 1, -1].map(|by| field.offset(by))).multi_cartesian_product() {
                self.add_test(heaps, Test::DigitsCancel(2));
            }
        }
        for heaps in derived.iter().cloned().combinations(fields.len().clamp(3, FEW_FIELDS)) {
            self.add_test(heaps, Test::DigitsCancel(2));
        }
        let reversed = fields.iter().rev().cloned().collect_vec();
        for (rising, least_gap) in [&fields, &reversed].into_iter().cartesian_product([0, 1]) {
            for first_offset in [0, -1] {
                let gap = |pair: &[Term]| match pair {
                    [lower, upper] => upper.minus(lower).offset(-least_gap),
                    _ => pair[0].offset(first_offset),
                };
                if rising.len() > FEW_FIELDS {
                    self.add_test(rising.rchunks(2).map(gap).collect(), Test::DigitsCancel(2));
                }
            }
        }
    }

    /// Simple functions that the Grundy value of a heap may be.
    fn functions_of(&self, heap: &Term) -> Vec<Term> {
        let mut functions = Vec::new();
        for shifted in [0, 1, -1].map(|by| heap.offset(by)) {
            functions.push(shifted.clone());
            functions.extend([2, 3, 4].map(|divisor| shifted.over(divisor)));
            functions.extend([Digits::TrailingZeros, Digits::Length].map(|digits| shifted.count(digits)));
            functions.extend(self.moduli.iter().map(|&modulus| shifted.modulo(modulus)));
        }
        functions
    }

    /// If each move changes one field by rules of its own, a position is losing when the Grundy values of the fields
    /// cancel (Sprague and Grundy).
    fn add_sum_of_games(&mut self, patterns: &Patterns, width: u32) {
        let axes = self.fields.iter().zip(&patterns.integers).zip(&patterns.axes);
        let values = axes.map(|((field, &column), axis)| self.grundy_term(field, column, axis, width));
        let Some(values) = values.collect::<Option<Vec<Term>>>() else { return };
        match &values[..] {
            [] | [_] => {}
            [a, b] => self.add(Reach::Zero, [a.minus(b)]),
            _ => self.add_test(values, Test::DigitsCancel(2)),
        }
    }

    /// A term that has the Grundy values along one axis.
    fn grundy_term(&self, field: &Term, column: usize, axis: &[(i64, i64)], width: u32) -> Option<Term> {
        let &(first, _) = axis.first()?;
        let grundy = axis.iter().map(|&(_, grundy)| grundy).collect_vec();
        let point = |&(value, _): &(i64, i64)| Sample {
            values: vec![value; column + 1],
            is_losing: false,
            grundy: None,
            radius: 0,
        };
        let points = Samples::new(&axis.iter().map(point).collect_vec());
        let mut options = self.functions_of(field);
        if let Some((skipped, length)) = repetition(&grundy) {
            let [from, length] = [skipped, length].map(|count| count as i64);
            // Within the pre-period the place is the smaller of the two, and beyond it the folded place is.
            let place = field.offset(-first);
            let folded = place.offset(-from).modulo(length).offset(from);
            let index = Term::Rank(0, vec![place, Term::Rank(1, vec![folded.clone(), Term::constant(from)])]);
            let index = if from == 0 { folded } else { index };
            options.push(Term::Lookup(Box::new(index), grundy[..(from + length) as usize].to_vec()));
        }
        options.retain(|option| option.values(&points, width) == grundy);
        options.into_iter().min_by(|a, b| a.cost().total_cmp(&b.cost()))
    }
}

/// The periods of the table, the small numbers, and what the numbers in the rules suggest.
fn moduli(patterns: &Patterns, constants: &[i64]) -> Vec<i64> {
    let periods = patterns.periods.iter().chain([&patterns.diagonal_period]).flatten().map(|period| period.length);
    let of_axis = |axis: &Vec<(i64, i64)>| repetition(&axis.iter().map(|&(_, grundy)| grundy).collect_vec());
    let periods = periods.chain(patterns.axes.iter().filter_map(of_axis).map(|(_, length)| length as i64));
    let sums = constants.iter().array_combinations().map(|[a, b]| a + b);
    let suggested = constants.iter().flat_map(|&constant| [constant, constant + 1]).chain(sums);
    let suggested = suggested.filter(|&modulus| modulus <= MAX_SUGGESTED_MODULUS);
    periods.chain(2..=8).chain(suggested).filter(|&modulus| modulus > 1).unique().take(MAX_MODULI).collect()
}

pub fn pairs(terms: &[Term]) -> impl Iterator<Item = [&Term; 2]> + Clone {
    terms.iter().array_combinations()
}

fn total(terms: &[Term]) -> Term {
    Term::sum(terms.iter().map(|term| (1, term.clone())), 0)
}

/// The sums of the terms with factors up to `largest`, whose first factor is positive.
pub fn combinations(terms: &[Term], largest: i64) -> Vec<Term> {
    let all_factors = terms.iter().map(|_| -largest..=largest).multi_cartesian_product();
    let leads_positive =
        |factors: &Vec<i64>| factors.iter().find(|&&factor| factor != 0).is_some_and(|&first| first > 0);
    let sum = |factors: Vec<i64>| Term::sum(factors.into_iter().zip(terms.iter().cloned()), 0);
    all_factors.filter(leads_positive).map(sum).collect()
}
