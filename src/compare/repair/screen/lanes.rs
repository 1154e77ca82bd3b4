//! A bit for each state of each instance, and the temporal operators on such bits.

use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, Not, Range};

const WORDS: usize = 4;
const WORD_BITS: usize = u64::BITS as usize;

/// A set of lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lanes([u64; WORDS]);

impl Lanes {
    pub const NONE: Lanes = Lanes([0; WORDS]);
    pub const COUNT: usize = WORDS * WORD_BITS;

    pub fn of(lanes: impl IntoIterator<Item = usize>) -> Lanes {
        let mut words = [0; WORDS];
        for lane in lanes {
            words[lane / WORD_BITS] |= 1 << (lane % WORD_BITS);
        }
        Lanes(words)
    }

    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    fn zip(self, other: Lanes, combine: impl Fn(u64, u64) -> u64) -> Lanes {
        Lanes(std::array::from_fn(|word| combine(self.0[word], other.0[word])))
    }

    // A trace lies within one word, so nothing is carried from one to the next.

    fn up(self, distance: usize) -> Lanes {
        Lanes(self.0.map(|word| word << distance))
    }

    fn down(self, distance: usize) -> Lanes {
        Lanes(self.0.map(|word| word >> distance))
    }
}

impl BitAnd for Lanes {
    type Output = Lanes;

    fn bitand(self, other: Lanes) -> Lanes {
        self.zip(other, |a, b| a & b)
    }
}

impl BitOr for Lanes {
    type Output = Lanes;

    fn bitor(self, other: Lanes) -> Lanes {
        self.zip(other, |a, b| a | b)
    }
}

impl BitXor for Lanes {
    type Output = Lanes;

    fn bitxor(self, other: Lanes) -> Lanes {
        self.zip(other, |a, b| a ^ b)
    }
}

impl BitOrAssign for Lanes {
    fn bitor_assign(&mut self, other: Lanes) {
        *self = *self | other;
    }
}

impl Not for Lanes {
    type Output = Lanes;

    fn not(self) -> Lanes {
        Lanes(self.0.map(|word| !word))
    }
}

/// Which lane follows which. The states of a trace are neighbours, and a static instance is a trace of one state.
#[derive(Default)]
pub struct Clock {
    /// The lanes that are in use.
    pub all: Lanes,
    /// The first state of each trace.
    pub first: Lanes,
    last: Lanes,
    /// At `n`, the last states whose loop goes `n` lanes back.
    loops: Vec<Lanes>,
    taken: usize,
}

impl Clock {
    /// The lanes of one more trace, whose last `lap` states repeat; `None` if there is no room.
    pub fn add(&mut self, states: usize, lap: usize) -> Option<Range<usize>> {
        let fits_this_word = self.taken % WORD_BITS + states <= WORD_BITS;
        let start = if fits_this_word { self.taken } else { self.taken.next_multiple_of(WORD_BITS) };
        let end = start + states;
        if states > WORD_BITS || end > Lanes::COUNT {
            return None;
        }
        self.taken = end;
        self.all |= Lanes::of(start..end);
        self.first |= Lanes::of([start]);
        self.last |= Lanes::of([end - 1]);
        self.loops.resize(self.loops.len().max(lap), Lanes::NONE);
        self.loops[lap - 1] |= Lanes::of([end - 1]);
        Some(start..end)
    }

    pub fn not(&self, holds: Lanes) -> Lanes {
        self.all & !holds
    }

    pub fn after(&self, holds: Lanes) -> Lanes {
        let mut result = holds.down(1) & self.not(self.last);
        for (back, &lasts) in self.loops.iter().enumerate() {
            result |= holds.up(back) & lasts;
        }
        result
    }

    pub fn before(&self, holds: Lanes) -> Lanes {
        holds.up(1) & self.not(self.first)
    }

    pub fn until(&self, lasts: Lanes, ends: Lanes) -> Lanes {
        least_fixed_point(ends, |holds| lasts & self.after(holds))
    }

    pub fn since(&self, lasts: Lanes, starts: Lanes) -> Lanes {
        least_fixed_point(starts, |holds| lasts & self.before(holds))
    }

    /// The states that come right after these.
    pub fn successors(&self, states: Lanes) -> Lanes {
        let mut result = (states & !self.last).up(1);
        for (back, &lasts) in self.loops.iter().enumerate() {
            result |= (states & lasts).down(back);
        }
        result
    }

    /// These states, and all that come after them.
    pub fn onwards(&self, states: Lanes) -> Lanes {
        least_fixed_point(states, |reached| self.successors(reached))
    }
}

fn least_fixed_point(mut lanes: Lanes, step: impl Fn(Lanes) -> Lanes) -> Lanes {
    loop {
        let more = lanes | step(lanes);
        if more == lanes {
            return lanes;
        }
        lanes = more;
    }
}
