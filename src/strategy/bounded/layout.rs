//! Packs the key of a position into a few machine words.
//!
//! Each place gets the bits that `valid` leaves it, so a board of 20 cells takes one word. An integer without bounds
//! takes a word of its own.

use crate::strategy::game::Game;
use crate::strategy::logic::Interval;

/// Where one place of a key lies. It never straddles two words.
#[derive(Clone, Copy)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
    /// Holds the value at every position. If some value is negative, the bits are in two's complement.
    pub range: Interval,
}

impl Field {
    pub fn is_signed(self) -> bool {
        self.range.low < 0
    }

    pub fn value(self, packed: &[u64]) -> i64 {
        let at_top = packed[self.word] << (u64::BITS - self.shift - self.bits);
        let spare = u64::BITS - self.bits;
        if self.is_signed() { at_top.cast_signed() >> spare } else { (at_top >> spare).cast_signed() }
    }
}

/// The bits that the values of the range need; at least one.
fn bits_for(range: Interval) -> u32 {
    let magnitude = range.high.max(!range.low).max(0);
    let digits = i64::BITS - magnitude.leading_zeros();
    (digits + u32::from(range.low < 0)).max(1)
}

pub struct Layout {
    pub fields: Vec<Field>,
    /// The length of a packed key.
    pub words: usize,
    /// The fields that hold the model's integers.
    numbers: Vec<Field>,
}

impl Layout {
    pub fn of(game: &Game) -> Layout {
        let mut fields = Vec::new();
        let mut word = 0;
        let mut shift = 0;
        for range in game.terms.hull(game.valid, &[], &game.p) {
            let bits = bits_for(range);
            if shift + bits > u64::BITS {
                word += 1;
                shift = 0;
            }
            fields.push(Field { word, shift, bits, range });
            shift += bits;
        }
        let numbers = game.numbers.iter().map(|&place| fields[place]).collect();
        Layout { fields, words: word + 1, numbers }
    }

    /// Whether the game is known to have finitely many positions.
    pub fn is_finite(&self) -> bool {
        self.fields.iter().all(|field| field.range.is_finite())
    }

    /// The key must be that of a position, or two keys could be packed alike.
    pub fn pack(&self, key: &[i64], packed: &mut [u64]) {
        packed.fill(0);
        for (field, &value) in self.fields.iter().zip(key) {
            debug_assert!(field.range.contains(value));
            let mask = u64::MAX >> (u64::BITS - field.bits);
            packed[field.word] |= (value.cast_unsigned() & mask) << field.shift;
        }
    }

    pub fn unpack(&self, packed: &[u64]) -> Vec<i64> {
        self.fields.iter().map(|field| field.value(packed)).collect()
    }

    /// As [`Game::radius`].
    pub fn radius(&self, packed: &[u64]) -> i64 {
        self.numbers.iter().map(|field| field.value(packed).abs()).max().unwrap_or(0)
    }
}
