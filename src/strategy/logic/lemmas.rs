//! Truths of arithmetic about the terms of a proposition. They hold for all integers, so they change no answer,
//! but they spare a SAT solver from deriving them bit by bit.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Num, NumNode, Operator, Prop, PropNode, Terms};

/// A new remainder is related to this many earlier ones with the same divisor.
const MAX_RELATED_REMAINDERS: usize = 3;
/// Of the comparisons of one sum with constants, this many are related.
const MAX_RELATED_COMPARISONS: usize = 12;

/// A comparison of a sum with `constant`.
#[derive(Clone, Copy)]
struct Comparison {
    holds: Prop,
    constant: i128,
    /// Otherwise it says that the sum is at most the constant.
    is_equation: bool,
}

#[derive(Clone, Copy)]
struct Division {
    dividend: Num,
    remainder: Num,
}

/// A comparison that is free of a quotient, and the lemma that ties it to one that has it.
struct Restatement {
    comparison: Prop,
    lemma: Prop,
}

#[derive(Default)]
pub(super) struct Lemmas {
    seen_nums: FxHashSet<Num>,
    seen_props: FxHashSet<Prop>,
    /// By their divisor.
    divisions: FxHashMap<Num, Vec<Division>>,
    /// By their sum.
    comparisons: FxHashMap<Vec<(i64, Num)>, Vec<Comparison>>,
}

impl Lemmas {
    /// The lemmas that were not given before. The proposition has no binders.
    pub fn about(&mut self, terms: &mut Terms, prop: Prop) -> Vec<Prop> {
        let subterms = terms.subterms(prop);
        let mut lemmas = Vec::new();
        for num in subterms.nums {
            // A remainder by a power of two is only some of the bits, and needs no help.
            if let NumNode::Binary(Operator::Remainder, dividend, divisor) = terms[num]
                && terms.as_constant(divisor).is_none_or(|by| by.count_ones() > 1)
                && self.seen_nums.insert(num)
            {
                lemmas.extend(self.about_remainder(terms, num, dividend, divisor));
            }
        }
        for (comparison, num) in subterms.comparisons {
            if !self.seen_props.insert(comparison) {
                continue;
            }
            self.relate_comparison(terms, comparison, num, &mut lemmas);
            if let Some(restated) = without_quotient(terms, comparison, num) {
                lemmas.push(restated.lemma);
                lemmas.extend(self.about(terms, restated.comparison));
            }
        }
        lemmas
    }

    /// Its bounds, and how it relates to earlier remainders by the same divisor.
    pub fn about_remainder(&mut self, terms: &mut Terms, remainder: Num, dividend: Num, divisor: Num) -> Vec<Prop> {
        let new = Division { dividend, remainder };
        let mut lemmas = vec![remainder_bounds(terms, new, divisor)];
        let earlier = self.divisions.entry(divisor).or_default();
        for &old in earlier.iter().take(MAX_RELATED_REMAINDERS) {
            lemmas.push(near_multiples(terms, new, old, divisor));
        }
        earlier.push(new);
        lemmas
    }

    /// Comparisons of the same sum imply or exclude each other, and two bounds may leave one value.
    fn relate_comparison(&mut self, terms: &mut Terms, holds: Prop, num: Num, lemmas: &mut Vec<Prop>) {
        let (sum, offset) = terms.summands(num);
        let is_equation = matches!(terms[holds], PropNode::Zero(_));
        let new = Comparison { holds, constant: -i128::from(offset), is_equation };
        let group = self.comparisons.entry(sum).or_default();
        if group.len() == MAX_RELATED_COMPARISONS {
            return;
        }
        for &old in group.iter() {
            // The first is an equation or the tighter of two bounds, so where it holds it settles the second.
            let mut pair = [new, old];
            pair.sort_by_key(|comparison| (!comparison.is_equation, comparison.constant));
            let [first, second] = pair;
            let follows = !second.is_equation && first.constant <= second.constant;
            lemmas.push(terms.any([!first.holds, second.holds.signed(follows)]));
        }
        group.push(new);
        let bound = |constant| group.iter().find(|other| !other.is_equation && other.constant == constant);
        for equation in group.iter().filter(|other| other.is_equation) {
            if let Some(at_most) = bound(equation.constant)
                && let Some(below) = bound(equation.constant - 1)
                && [equation.holds, at_most.holds, below.holds].contains(&holds)
            {
                lemmas.push(terms.any([!at_most.holds, below.holds, equation.holds]));
            }
        }
    }
}

/// That the divisor is not positive or the dividend is negative. The lemmas on remainders leave that case out.
fn is_unusual(terms: &mut Terms, dividend: Num, divisor: Num) -> Prop {
    let zero = terms.constant(0);
    let cases = [terms.at_most_zero(divisor), terms.less(dividend, zero)];
    terms.any(cases)
}

/// `a % m` is a natural below `m` and at most `a`, and is `a` itself if that is below `m`, and else at most `a - m`.
fn remainder_bounds(terms: &mut Terms, Division { dividend, remainder }: Division, divisor: Num) -> Prop {
    let zero = terms.constant(0);
    let unusual = is_unusual(terms, dividend, divisor);
    let is_small = terms.less(dividend, divisor);
    let is_whole = terms.equal(remainder, dividend);
    let excess = terms.linear(&[(1, remainder), (1, divisor), (-1, dividend)], 0);
    let is_reduced = terms.at_most_zero(excess);
    let bounds = [
        !terms.less(remainder, zero),
        terms.less(remainder, divisor),
        !terms.less(dividend, remainder),
        terms.either(is_small, is_whole, is_reduced),
    ];
    let bounds = terms.all(bounds);
    terms.any([unusual, bounds])
}

/// `a - a % m` and `b - b % m` are multiples of `m`. If `a` and `b` are less than `2 * m` apart, those are less than
/// `3 * m` apart, so they differ by at most two times `m`.
fn near_multiples(terms: &mut Terms, a: Division, b: Division, divisor: Num) -> Prop {
    let mut cases = vec![is_unusual(terms, a.dividend, divisor), is_unusual(terms, b.dividend, divisor)];
    for sign in [1, -1] {
        let room = terms.linear(&[(2, divisor), (sign, a.dividend), (-sign, b.dividend)], 0);
        cases.push(terms.at_most_zero(room));
    }
    let gap = terms.linear(&[(1, a.dividend), (-1, a.remainder), (-1, b.dividend), (1, b.remainder)], 0);
    for multiple in -2..=2 {
        let difference = terms.linear(&[(1, gap), (multiple, divisor)], 0);
        cases.push(terms.is_zero(difference));
    }
    terms.any(cases)
}

/// Restates a comparison of a sum that holds a quotient `a / c`, for a constant `c > 0`, by multiplying it by `c`.
fn without_quotient(terms: &mut Terms, original: Prop, num: Num) -> Option<Restatement> {
    let (parts, _) = terms.summands(num);
    let (factor, quotient, a, c) = parts.into_iter().find_map(|(factor, part)| match terms[part] {
        NumNode::Binary(Operator::Divide, a, c) => Some((factor, part, a, terms.as_constant(c).filter(|&c| c > 0)?)),
        _ => None,
    })?;
    let others = terms.linear(&[(1, num), (-factor, quotient)], 0);
    // It has not cancelled if the sum was too large to flatten.
    if terms.summands(others).0.iter().any(|&(_, part)| part == quotient) {
        return None;
    }
    let is_equation = matches!(terms[original], PropNode::Zero(_));
    if !is_equation && factor.abs() == 1 {
        // Where `a >= 0`: `x <= a / c` iff `c * x <= a`, and `a / c <= x` iff `a < c * x + c`.
        let scaled = terms.linear(&[(c, others), (factor, a)], if factor > 0 { 1 - c } else { 0 });
        let comparison = terms.at_most_zero(scaled);
        let zero = terms.constant(0);
        let cases = [terms.less(a, zero), terms.iff(original, comparison)];
        return Some(Restatement { comparison, lemma: terms.any(cases) });
    }
    // For `a` of either sign, `c * (a / c)` is `a - a % c`.
    let divisor = terms.constant(c);
    let remainder = terms.binary(Operator::Remainder, a, divisor);
    let scaled = terms.linear(&[(c, others), (factor, a), (-factor, remainder)], 0);
    let comparison = if is_equation { terms.is_zero(scaled) } else { terms.at_most_zero(scaled) };
    Some(Restatement { comparison, lemma: terms.iff(original, comparison) })
}
