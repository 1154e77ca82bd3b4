//! Translates terms without binders to a circuit over the binary digits of their variables ("bit-blasting").
//!
//! Words are as wide as their values need, so nothing wraps. A result is right wherever the variables are within
//! their ranges, and the caller must require that they are.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Interval, Num, NumNode, Operator, Prop, PropNode, Ranges, Terms, Var, because};
use crate::budget::Stop;
use crate::circuit::{Circuit, Lit, Word};

const MAX_WORD_BITS: usize = 512;
const MAX_GATES: usize = 20_000_000;

/// A variable in a circuit.
pub struct Unknown {
    pub word: Word,
    /// The inputs that are its digits, the least significant first.
    pub inputs: Vec<Lit>,
    pub is_in_range: Lit,
}

#[derive(Default)]
pub struct Blaster {
    pub circuit: Circuit,
    /// Of the variables declared so far.
    pub ranges: Ranges,
    vars: FxHashMap<Var, Word>,
    words: FxHashMap<Num, Word>,
    lits: FxHashMap<Prop, Lit>,
}

impl Blaster {
    /// Must come before any use of the variable.
    pub fn declare(&mut self, var: Var, range: Interval) -> Result<Unknown, Stop> {
        if !range.is_finite() {
            return Err(because("an integer has no bounds that could be found"));
        }
        let low = Word::constant(range.low);
        let high = Word::constant(range.high);
        let width = width_of(range);
        let (word, digits) = match range.value() {
            Some(_) => (low.clone(), 0),
            None if range.low >= 0 => (self.circuit.word(width - 1).unsigned(width - 1), width - 1),
            None => (self.circuit.word(width), width),
        };
        let ends = [!self.circuit.less(&word, &low), !self.circuit.less(&high, &word)];
        self.ranges.push((var, range));
        self.vars.insert(var, word.clone());
        let inputs = (0..digits).map(|digit| word.bit(digit)).collect();
        Ok(Unknown { word, inputs, is_in_range: self.circuit.all(ends) })
    }

    pub fn lit(&mut self, terms: &Terms, prop: Prop) -> Result<Lit, Stop> {
        if !prop.is_positive() {
            return Ok(!self.lit(terms, !prop)?);
        }
        if let Some(&known) = self.lits.get(&prop) {
            return Ok(known);
        }
        let lit = match terms[prop] {
            PropNode::All(ref parts) => {
                let parts: Vec<Lit> = parts.iter().map(|&part| self.lit(terms, part)).try_collect()?;
                self.circuit.all(parts)
            }
            PropNode::Zero(num) => self.comparison(terms, prop, num, Circuit::equal)?,
            PropNode::AtMostZero(num) => self.comparison(terms, prop, num, |circuit, a, b| !circuit.less(b, a))?,
            PropNode::Exists(..) => return Err(because("a binder has no circuit")),
        };
        self.lits.insert(prop, lit);
        Ok(lit)
    }

    /// A comparison of `num` with zero. One that the ranges settle costs no gate.
    fn comparison(
        &mut self,
        terms: &Terms,
        prop: Prop,
        num: Num,
        compare: fn(&mut Circuit, &Word, &Word) -> Lit,
    ) -> Result<Lit, Stop> {
        if let Some(truth) = terms.holds(prop, &self.ranges) {
            return Ok(Lit::constant(truth));
        }
        let [left, right] = self.sides(terms, num)?;
        Ok(compare(&mut self.circuit, &left, &right))
    }

    /// Two sums without subtraction whose difference is the term.
    fn sides(&mut self, terms: &Terms, num: Num) -> Result<[Word; 2], Stop> {
        let (parts, constant) = terms.summands(num);
        let mut sides = [Vec::new(), Vec::new()];
        for (factor, part) in parts {
            let word = self.word(terms, part)?;
            let set_digits = (0..64).filter(|digit| factor.unsigned_abs() >> digit & 1 == 1);
            sides[usize::from(factor < 0)].extend(set_digits.map(|digit| word.shifted_left(digit)));
        }
        let mut sums = sides.map(|side| self.circuit.sum(&side));
        if constant != 0 {
            let side = &mut sums[usize::from(constant < 0)];
            *side = self.circuit.add(side, &Word::constant(constant.abs()));
        }
        Ok(sums)
    }

    pub fn word(&mut self, terms: &Terms, num: Num) -> Result<Word, Stop> {
        if let Some(known) = self.words.get(&num) {
            return Ok(known.clone());
        }
        let word = match terms[num] {
            NumNode::Var(var) => {
                self.vars.get(&var).cloned().ok_or_else(|| because("an integer has no bounds that could be found"))?
            }
            NumNode::Linear(..) => {
                let [left, right] = self.sides(terms, num)?;
                self.circuit.subtract(&left, &right)
            }
            NumNode::Binary(operator, left, right) => self.binary(terms, operator, left, right)?,
            NumNode::Choice(condition, a, b) => {
                let condition = self.lit(terms, condition)?;
                let a = self.word(terms, a)?;
                let b = self.word(terms, b)?;
                self.circuit.choose(condition, &a, &b)
            }
            NumNode::Sum(..) => return Err(because("a binder has no circuit")),
        };
        let word = trimmed(&word, terms.range(num, &self.ranges));
        if word.width() > MAX_WORD_BITS || self.circuit.size() > MAX_GATES {
            return Err(because("its arithmetic is too large for the solver"));
        }
        self.words.insert(num, word.clone());
        Ok(word)
    }

    fn binary(&mut self, terms: &Terms, operator: Operator, left: Num, right: Num) -> Result<Word, Stop> {
        let a = self.word(terms, left)?;
        let b = self.word(terms, right)?;
        Ok(match operator {
            Operator::Multiply => self.circuit.multiply(&a, &b, a.width() + b.width()),
            Operator::Divide => self.divide(&a, &b).0,
            Operator::Remainder => self.divide(&a, &b).1,
            Operator::Xor => {
                let digits = 0..a.width().max(b.width());
                Word::new(digits.map(|digit| self.circuit.xor(a.bit(digit), b.bit(digit))).collect())
            }
            Operator::Shift => self.shift(&a, &b, terms.range(right, &self.ranges))?,
        })
    }

    /// The quotient and the remainder. By a power of two they are the high and the low digits, except that a negative
    /// number which leaves a remainder is rounded up, and the remainder is then negative.
    fn divide(&mut self, a: &Word, b: &Word) -> (Word, Word) {
        let Some(by) = b.as_constant().filter(|&by| by > 0 && by.count_ones() == 1) else {
            return self.circuit.divide(a, b);
        };
        let digits = by.ilog2() as usize;
        let mut low = (0..digits).map(|digit| a.bit(digit)).collect_vec();
        let leaves_remainder = self.circuit.any(low.iter().copied());
        let rounds_up = self.circuit.and(a.sign(), leaves_remainder);
        low.push(rounds_up);
        let quotient = self.circuit.add(&a.shifted_right(digits), &Word::new(vec![rounds_up, Lit::FALSE]));
        (quotient, Word::new(low))
    }

    /// A choice among the shifts by each distance. All far shifts to the right are alike: they leave the sign.
    fn shift(&mut self, word: &Word, distance: &Word, range: Interval) -> Result<Word, Stop> {
        if range.high > MAX_WORD_BITS as i64 {
            return Err(because("a shift to the left has no small bound on its distance"));
        }
        let mut result = word.shifted_right(word.width());
        for by in range.low.max(-(word.width() as i64))..=range.high {
            let digits = by.unsigned_abs() as usize;
            let shifted = if by < 0 { word.shifted_right(digits) } else { word.shifted_left(digits) };
            let is_the_distance = self.circuit.equal(distance, &Word::constant(by));
            result = self.circuit.choose(is_the_distance, &shifted, &result);
        }
        Ok(result)
    }
}

/// The bits that every value of a finite range fits in, with its sign.
fn width_of(range: Interval) -> usize {
    Word::constant(range.low).width().max(Word::constant(range.high).width())
}

/// The word without the bits that its range makes redundant.
fn trimmed(word: &Word, range: Interval) -> Word {
    match range {
        _ if !range.is_finite() => word.clone(),
        Interval { low: 0.., .. } => word.unsigned(width_of(range) - 1),
        _ => word.wrap(width_of(range)),
    }
}
