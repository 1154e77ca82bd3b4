//! Bit strings that are read and written a cache line at a time, at any bit offset.
//!
//! A string does not know its length. Its last line may end in junk, and spare words follow, so that
//! no loop needs a special last step.

pub const LINE_WORDS: usize = 8;
pub const LINE_BITS: usize = 64 * LINE_WORDS;

/// As many bits as a cache line, or the widest vector, holds.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Line(pub [u64; LINE_WORDS]);

impl Line {
    #[inline(always)]
    pub fn or(mut self, other: &Line) -> Line {
        for i in 0..LINE_WORDS {
            self.0[i] |= other.0[i];
        }
        self
    }
}

#[derive(Default)]
pub struct Bits(Vec<u64>);

impl Bits {
    pub fn zeros(length: usize) -> Bits {
        Bits(vec![0; words_for(length)])
    }

    /// Makes room for `length` bits and keeps the present ones.
    #[inline(always)]
    pub fn grow(&mut self, length: usize) {
        #[cold]
        fn extend(words: &mut Vec<u64>, count: usize) {
            words.reserve_exact(count - words.len());
            words.resize(count, 0);
        }
        if self.0.len() < words_for(length) {
            extend(&mut self.0, words_for(length));
        }
    }

    /// Becomes the first `length` bits of a string no longer than itself, and frees the rest.
    pub fn shrink_to(&mut self, source: &Bits, length: usize) {
        self.0.clear();
        self.0.extend_from_slice(&source.0[..words_for(length)]);
        self.0.shrink_to_fit();
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.0
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }

    /// Sets the bit at each of `places`.
    #[inline(always)]
    pub fn set_all(&mut self, places: impl IntoIterator<Item = usize>) {
        let words = self.0.as_mut_slice();
        for place in places {
            words[place / 64] |= 1 << (place % 64);
        }
    }

    #[inline(always)]
    pub fn line(&self, index: usize) -> Line {
        Line(self.0[index * LINE_WORDS..][..LINE_WORDS].try_into().expect("a whole line"))
    }

    #[inline(always)]
    pub fn set_line(&mut self, index: usize, line: Line) {
        self.0[index * LINE_WORDS..][..LINE_WORDS].copy_from_slice(&line.0);
    }

    pub fn first_clear(&self, length: usize) -> Option<usize> {
        let index = self.0[..length.div_ceil(64)].iter().position(|&word| word != u64::MAX)?;
        Some(index * 64 + self.0[index].trailing_ones() as usize).filter(|&place| place < length)
    }

    /// Becomes the union of `aligned` and of `shifted` from bit `offset` on, for `length` bits.
    #[inline(always)]
    pub fn set_union(&mut self, aligned: &Bits, shifted: &Bits, offset: usize, length: usize) {
        self.grow(length);
        let (lines, _) = self.0.as_chunks_mut();
        let (others, _) = aligned.0.as_chunks();
        let count = length.div_ceil(LINE_BITS);
        for (index, (line, other)) in lines[..count].iter_mut().zip(&others[..count]).enumerate() {
            *line = line_at(&shifted.0, offset + index * LINE_BITS).or(&Line(*other)).0;
        }
    }

    /// Copies `length` bits from `from` to `to`, which must be the end of the string and lie behind them.
    #[inline(always)]
    pub fn append_within(&mut self, from: usize, to: usize, length: usize) {
        let words = self.0.as_mut_slice();
        let head = 64 - to % 64;
        words[to / 64] = words[to / 64] & !(u64::MAX << (to % 64)) | word_at(words, from) << (to % 64);
        for index in 0..length.saturating_sub(head).div_ceil(LINE_BITS) {
            let line = line_at(words, from + head + index * LINE_BITS);
            words[to / 64 + 1 + index * LINE_WORDS..][..LINE_WORDS].copy_from_slice(&line.0);
        }
    }
}

#[inline(always)]
fn words_for(length: usize) -> usize {
    length / 64 + 3 * LINE_WORDS
}

/// The 64 bits that start `shift` bits into `low`.
#[inline(always)]
pub fn funnel(low: u64, high: u64, shift: usize) -> u64 {
    low >> shift | high << 1 << (63 - shift)
}

#[inline(always)]
fn word_at(words: &[u64], offset: usize) -> u64 {
    funnel(words[offset / 64], words[offset / 64 + 1], offset % 64)
}

#[inline(always)]
fn line_at(words: &[u64], offset: usize) -> Line {
    let words = &words[offset / 64..][..=LINE_WORDS];
    let mut line = Line::default();
    for i in 0..LINE_WORDS {
        line.0[i] = funnel(words[i], words[i + 1], offset % 64);
    }
    line
}
