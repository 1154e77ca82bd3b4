//! Signed integers as vectors of literals.
//!
//! Arithmetic is exact: a result is as wide as it needs to be. Wrapping is a separate step.

use std::collections::VecDeque;

use super::{Circuit, Lit, Valuation};

/// Two's complement, least significant bit first. The last bit is the sign and repeats for ever.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Word(Vec<Lit>);

impl Word {
    /// No bits at all stand for zero.
    pub fn new(mut bits: Vec<Lit>) -> Word {
        // Repeats of the sign are dropped, so that equal constants are equal words.
        while matches!(bits[..], [.., below, sign] if below == sign) {
            bits.pop();
        }
        if bits.is_empty() {
            bits.push(Lit::FALSE);
        }
        Word(bits)
    }

    pub fn constant(value: i64) -> Word {
        let magnitude = if value < 0 { !value } else { value };
        let width = i64::BITS - magnitude.leading_zeros() + 1;
        Word::new((0..width).map(|bit| Lit::constant(value >> bit & 1 == 1)).collect())
    }

    pub fn width(&self) -> usize {
        self.0.len()
    }

    pub fn bit(&self, index: usize) -> Lit {
        self.0[index.min(self.0.len() - 1)]
    }

    pub fn sign(&self) -> Lit {
        self.bit(usize::MAX)
    }

    /// The number, if every bit is constant and it fits.
    pub fn as_constant(&self) -> Option<i64> {
        let known = self.width() <= 64 && self.0.iter().all(|bit| bit.is_constant());
        known.then(|| self.read(|bit| bit == Lit::TRUE))
    }

    /// The low 64 bits of its value.
    pub fn value(&self, valuation: &Valuation) -> i64 {
        self.read(|bit| valuation.of(bit))
    }

    fn read(&self, is_set: impl Fn(Lit) -> bool) -> i64 {
        let mut value = 0;
        for index in 0..64 {
            value |= i64::from(is_set(self.bit(index))) << index;
        }
        value
    }

    /// The value reduced to two's complement on `width` bits.
    pub fn wrap(&self, width: usize) -> Word {
        Word::new(self.0[..width.min(self.width())].to_vec())
    }

    /// The low `width` bits, read as a number that is not negative.
    pub fn unsigned(&self, width: usize) -> Word {
        Word::new((0..width).map(|index| self.bit(index)).chain([Lit::FALSE]).collect())
    }

    pub fn shifted_left(&self, distance: usize) -> Word {
        Word::new(std::iter::repeat_n(Lit::FALSE, distance).chain(self.0.iter().copied()).collect())
    }

    /// Rounds down.
    pub fn shifted_right(&self, distance: usize) -> Word {
        Word::new(self.0[distance.min(self.width() - 1)..].to_vec())
    }
}

impl Circuit {
    pub fn word(&mut self, width: usize) -> Word {
        Word::new((0..width).map(|_| self.input()).collect())
    }

    /// Whether wrapping to `width` bits leaves the value as it is.
    pub fn fits(&mut self, word: &Word, width: usize) -> Lit {
        self.equal(word, &word.wrap(width))
    }

    pub fn equal(&mut self, a: &Word, b: &Word) -> Lit {
        let width = a.width().max(b.width());
        let same: Vec<Lit> = (0..width).map(|index| self.iff(a.bit(index), b.bit(index))).collect();
        self.all(same)
    }

    /// `a < b`, by the borrow of `a - b`: the highest bit at which they differ decides.
    pub fn less(&mut self, a: &Word, b: &Word) -> Lit {
        let sign = a.width().max(b.width()) - 1;
        let mut is_less = Lit::FALSE;
        for index in 0..sign {
            is_less = self.majority(!a.bit(index), b.bit(index), is_less);
        }
        // The sign has a negative weight, so there the word with the bit set is the lesser.
        self.majority(a.sign(), !b.sign(), is_less)
    }

    pub fn choose(&mut self, condition: Lit, then: &Word, otherwise: &Word) -> Word {
        let width = then.width().max(otherwise.width());
        Word::new((0..width).map(|index| self.ite(condition, then.bit(index), otherwise.bit(index))).collect())
    }

    /// The word whose guard is true, or zero. At most one guard may be true.
    pub fn select(&mut self, options: &[(Lit, &Word)]) -> Word {
        let width = options.iter().map(|(_, word)| word.width()).max().unwrap_or(0);
        let mut bits = Vec::with_capacity(width);
        for index in 0..width {
            let cases: Vec<Lit> = options.iter().map(|(guard, word)| self.and(*guard, word.bit(index))).collect();
            bits.push(self.any(cases));
        }
        Word::new(bits)
    }

    pub fn add(&mut self, a: &Word, b: &Word) -> Word {
        self.add_or_subtract(a, b, Lit::FALSE)
    }

    pub fn subtract(&mut self, a: &Word, b: &Word) -> Word {
        self.add_or_subtract(a, b, Lit::TRUE)
    }

    /// A balanced tree of additions.
    pub fn sum(&mut self, words: &[Word]) -> Word {
        match words {
            [] => Word::constant(0),
            [only] => only.clone(),
            _ => {
                let (left, right) = words.split_at(words.len() / 2);
                let left = self.sum(left);
                let right = self.sum(right);
                self.add(&left, &right)
            }
        }
    }

    /// How many of `lits` are true. Takes one full adder for each.
    pub fn count(&mut self, lits: &[Lit]) -> Word {
        // A column holds bits of one weight. Adders shrink it to one bit, and carry into the next.
        let mut column: VecDeque<Lit> = lits.iter().copied().collect();
        let mut bits = Vec::new();
        while !column.is_empty() {
            let mut carries = VecDeque::new();
            while column.len() > 1 {
                let [a, b, c] = std::array::from_fn(|_| column.pop_front().unwrap_or(Lit::FALSE));
                let (sum, carry) = self.full_adder(a, b, c);
                column.push_back(sum);
                carries.push_back(carry);
            }
            bits.extend(column);
            column = carries;
        }
        bits.push(Lit::FALSE);
        Word::new(bits)
    }

    /// The product, wrapped to `width` bits. It is exact when that is the two widths together.
    pub fn multiply(&mut self, a: &Word, b: &Word, width: usize) -> Word {
        // Each digit costs an addition, so the digits come from a constant, or else from the narrower word.
        let by_a = a.as_constant().is_some() || (b.as_constant().is_none() && a.width() < b.width());
        let (factor, digits) = if by_a { (b, a) } else { (a, b) };
        let mut product = Word::constant(0);
        for index in 0..digits.width().min(width) {
            let shifted = factor.shifted_left(index).wrap(width);
            let row = self.select(&[(digits.bit(index), &shifted)]);
            // The sign has a negative weight, so its row is subtracted.
            let is_sign = Lit::constant(index + 1 == digits.width());
            product = self.add_or_subtract(&product, &row, is_sign).wrap(width);
        }
        product
    }

    /// The quotient, rounded towards zero, and the remainder, with the sign of `a`. As in Alloy, a
    /// zero divisor gives minus the sign of `a`, and leaves `a` as the remainder.
    pub fn divide(&mut self, a: &Word, b: &Word) -> (Word, Word) {
        let zero = Word::constant(0);
        let dividend = self.negate_if(a.sign(), a);
        let divisor = self.negate_if(b.sign(), b);

        // Long division of the magnitudes, from the highest bit down.
        let mut digits = vec![Lit::FALSE; a.width() + 1];
        let mut rest = zero.clone();
        for index in (0..a.width()).rev() {
            let shifted = Word::new([dividend.bit(index)].into_iter().chain(rest.0).collect());
            let reduced = self.subtract(&shifted, &divisor);
            digits[index] = !reduced.sign();
            // The rest is less than the divisor, and has no more bits than were brought down.
            let rest_width = b.width().min(a.width() - index);
            rest = self.choose(reduced.sign(), &shifted, &reduced).unsigned(rest_width);
        }
        let signs_differ = self.xor(a.sign(), b.sign());
        let quotient = self.negate_if(signs_differ, &Word::new(digits));
        let remainder = self.negate_if(a.sign(), &rest);

        let b_is_zero = self.equal(b, &zero);
        let a_is_zero = self.equal(a, &zero);
        let a_is_positive = self.and(!a_is_zero, !a.sign());
        let minus_sign_of_a = Word::new(vec![!a_is_zero, a_is_positive]);
        let quotient = self.choose(b_is_zero, &minus_sign_of_a, &quotient);
        let remainder = self.choose(b_is_zero, a, &remainder);
        (quotient, remainder)
    }

    /// Applies `shift` by the number in the low `bits` bits of `distance`.
    pub fn barrel(&mut self, word: &Word, distance: &Word, bits: usize, shift: fn(&Word, usize) -> Word) -> Word {
        let mut word = word.clone();
        for index in 0..bits {
            let shifted = shift(&word, 1 << index);
            word = self.choose(distance.bit(index), &shifted, &word);
        }
        word
    }

    fn negate_if(&mut self, condition: Lit, word: &Word) -> Word {
        self.add_or_subtract(&Word::constant(0), word, condition)
    }

    /// `a - b` is `a + !b + 1`. One bit more than the wider operand has holds any result.
    fn add_or_subtract(&mut self, a: &Word, b: &Word, subtract: Lit) -> Word {
        let width = a.width().max(b.width()) + 1;
        let mut bits = Vec::with_capacity(width);
        let mut carry = subtract;
        for index in 0..width {
            let addend = self.xor(b.bit(index), subtract);
            let (sum, carry_out) = self.full_adder(a.bit(index), addend, carry);
            bits.push(sum);
            carry = carry_out;
        }
        Word::new(bits)
    }

    /// The sum and the carry.
    fn full_adder(&mut self, a: Lit, b: Lit, carry: Lit) -> (Lit, Lit) {
        let differ = self.xor(a, b);
        let sum = self.xor(differ, carry);
        let carry_out = self.majority(a, b, carry);
        (sum, carry_out)
    }

    fn majority(&mut self, a: Lit, b: Lit, c: Lit) -> Lit {
        let both = self.and(a, b);
        let either = self.or(a, b);
        let carried = self.and(either, c);
        self.or(both, carried)
    }
}
