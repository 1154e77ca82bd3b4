//! Truths of arithmetic about the terms of a proposition. They change no answer, but spare a SAT solver from
//! deriving them bit by bit.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Num, NumNode, Operator, Prop, PropNode, Terms};

/// A new remainder is related to this many earlier ones with the same divisor.
const RELATED_REMAINDERS: usize = 3;
/// Of the comparisons of one sum with constants, this many are related.
const RELATED_COMPARISONS: usize = 12;

/// A comparison of a sum with `constant`.
#[derive(Clone, Copy)]
struct Comparison {
    holds: Prop,
    constant: i128,
    /// Otherwise it says that the sum is at most the constant.
    is_equation: bool,
}

#[derive(Default)]
pub(super) struct Lemmas {
    seen_nums: FxHashSet<Num>,
    seen_props: FxHashSet<Prop>,
    /// By their divisor, remainders with their dividends.
    remainders: FxHashMap<Num, Vec<(Num, Num)>>,
    comparisons: FxHashMap<Vec<(i64, Num)>, Vec<Comparison>>,
}

impl Lemmas {
    /// The lemmas that were not given before. The proposition has no binders.
    pub fn about(&mut self, terms: &mut Terms, prop: Prop) -> Vec<Prop> {
        let (mut lemmas, (nums, comparisons)) = (Vec::new(), terms.subterms(prop));
        for num in nums {
            if let NumNode::Binary(Operator::Remainder, dividend, divisor) = terms[num]
                && terms.as_constant(divisor).is_none_or(|by| by.count_ones() > 1)
                && self.seen_nums.insert(num)
            {
                self.remainder(terms, (num, dividend), divisor, &mut lemmas);
            }
        }
        for (comparison, num) in comparisons {
            if self.seen_props.insert(comparison) {
                self.comparison(terms, comparison, num, &mut lemmas);
                if let Some((lemma, restated)) = without_quotient(terms, comparison, num) {
                    lemmas.push(lemma);
                    lemmas.extend(self.about(terms, restated));
                }
            }
        }
        lemmas
    }

    /// For `m > 0` and `a, b >= 0`: `a % m` is at most `a`, below `m`, and `a` itself if that is below `m`; and
    /// `a - a % m` and `b - b % m` differ by a small multiple of `m` if `a` and `b` are near.
    fn remainder(&mut self, terms: &mut Terms, (rest, a): (Num, Num), m: Num, lemmas: &mut Vec<Prop>) {
        let zero = terms.constant(0);
        let unusual = [terms.at_most_zero(m), terms.less(a, zero)];
        let whole = [!terms.less(a, m), terms.equal(rest, a)];
        let bounds = [!terms.less(rest, zero), terms.less(rest, m), !terms.less(a, rest), terms.any(whole)];
        let bounds = terms.all(bounds);
        lemmas.push(terms.any([unusual[0], unusual[1], bounds]));
        let earlier = self.remainders.entry(m).or_default();
        for &(other_rest, b) in earlier.iter().take(RELATED_REMAINDERS) {
            let mut cases = vec![unusual[0], unusual[1], terms.less(b, zero)];
            for sign in [1, -1] {
                let room = terms.linear(&[(2, m), (sign, a), (-sign, b)], 0);
                cases.push(terms.at_most_zero(room));
            }
            for multiple in -2..=2 {
                let difference = terms.linear(&[(1, a), (-1, rest), (-1, b), (1, other_rest), (multiple, m)], 0);
                cases.push(terms.is_zero(difference));
            }
            lemmas.push(terms.any(cases));
        }
        earlier.push((rest, a));
    }

    /// Comparisons of the same sum imply or exclude each other, and two bounds may leave one value.
    fn comparison(&mut self, terms: &mut Terms, holds: Prop, num: Num, lemmas: &mut Vec<Prop>) {
        let (sum, offset) = terms.summands(num);
        let is_equation = matches!(terms[holds], PropNode::Zero(_));
        let new = Comparison { holds, constant: -i128::from(offset), is_equation };
        let group = self.comparisons.entry(sum).or_default();
        if group.len() == RELATED_COMPARISONS {
            return;
        }
        for &old in group.iter() {
            let (a, b) = if (!old.is_equation, old.constant) < (!new.is_equation, new.constant) {
                (old, new)
            } else {
                (new, old)
            };
            let follows = !b.is_equation && a.constant <= b.constant;
            lemmas.push(terms.any([!a.holds, b.holds.signed(follows)]));
        }
        group.push(new);
        let bound = |constant| group.iter().find(|it| !it.is_equation && it.constant == constant);
        for equation in group.iter().filter(|it| it.is_equation) {
            if let Some((at_most, below)) = bound(equation.constant).zip(bound(equation.constant - 1))
                && [equation, at_most, below].iter().any(|it| it.holds == holds)
            {
                lemmas.push(terms.any([!at_most.holds, below.holds, equation.holds]));
            }
        }
    }
}

/// Restates a comparison of a sum that holds a quotient `a / c`, for a constant `c > 0`, by multiplying it by `c`.
/// Returns the lemma and the new comparison.
fn without_quotient(terms: &mut Terms, comparison: Prop, num: Num) -> Option<(Prop, Prop)> {
    let (factor, quotient, a, c) = terms.summands(num).0.into_iter().find_map(|(factor, part)| match terms[part] {
        NumNode::Binary(Operator::Divide, a, c) => Some((factor, part, a, terms.as_constant(c).filter(|&c| c > 0)?)),
        _ => None,
    })?;
    let others = terms.linear(&[(1, num), (-factor, quotient)], 0);
    if terms.summands(others).0.iter().any(|part| part.1 == quotient) {
        return None;
    }
    let is_equation = matches!(terms[comparison], PropNode::Zero(_));
    if !is_equation && factor.abs() == 1 {
        // Where `a >= 0`: `x <= a / c` iff `c * x <= a`, and `a / c <= x` iff `a < c * x + c`.
        let scaled = terms.linear(&[(c, others), (factor, a)], if factor > 0 { 1 - c } else { 0 });
        let (restated, above) = (terms.at_most_zero(scaled), terms.offset(a, 1));
        let cases = [terms.at_most_zero(above), terms.iff(comparison, restated)];
        return Some((terms.any(cases), restated));
    }
    let divisor = terms.constant(c);
    let rest = terms.binary(Operator::Remainder, a, divisor);
    let scaled = terms.linear(&[(c, others), (factor, a), (-factor, rest)], 0);
    let restated = if is_equation { terms.is_zero(scaled) } else { terms.at_most_zero(scaled) };
    Some((terms.iff(comparison, restated), restated))
}
