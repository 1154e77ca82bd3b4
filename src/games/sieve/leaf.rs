//! The bottom of the recursion: a node so small that each tail's parents are kept as a mask.
//!
//! A *parent* of a tail is one that reaches it in one bite. The first tail that is not yet known to win
//! is losing; its parents win; and so on. The work is per losing tail, not per tail.

use std::hint::select_unpredictable;

use super::bits::{Bits, LINE_BITS, LINE_WORDS, Line};
use super::family::{Family, bitten};
use super::kernel::{Kernel, prefetch};

/// The most tails in a leaf. Larger leaves are slower, as their masks fall out of the cache.
const TAILS: usize = LINE_BITS;
/// The most tails in the node that is one wider than a leaf, which bounds the masks of the shadow.
const WIDER_TAILS: usize = 8 * TAILS;
/// A bound on the memory of a leaf.
pub const BYTES: usize = TAILS * WIDER_TAILS / 8;

pub struct Leaf {
    pub width: usize,
    /// The number of tiles in each tail.
    pub tiles: Vec<u16>,
    /// For each tail: itself and its parents in the leaf.
    parents: Vec<Line>,
    /// For each tail, `shadow_lines` lines: its parents in the slice that follows the leaf.
    shadows: Vec<Line>,
    shadow_lines: usize,
}

impl Leaf {
    pub fn new<F: Family>(family: &F, room: usize) -> Leaf {
        let widest = family.widest(room);
        let mut width = family.width_within(room, TAILS);
        if 0 < width && width < widest && family.size(room, width + 1) > WIDER_TAILS {
            width -= 1;
        }
        let size = family.size(room, width);
        let wider = family.size(room, widest.min(width + 1));
        let shadow_lines = (wider - size).div_ceil(LINE_BITS);
        let mut leaf = Leaf {
            width,
            tiles: Vec::with_capacity(size),
            parents: vec![Line::default(); size],
            shadows: vec![Line::default(); size * shadow_lines],
            shadow_lines,
        };
        let mut rows = Vec::new();
        for rank in 0..wider {
            rows.clear();
            family.unrank(room, rank, &mut rows);
            leaf.add(family, room, rank, &rows);
        }
        leaf
    }

    /// Records the tail `rows` as a parent of all that it reaches in the leaf.
    fn add<F: Family>(&mut self, family: &F, mut room: usize, rank: usize, rows: &[usize]) {
        let set = |lines: &mut [Line], bit: usize| lines[bit / LINE_BITS].0[bit / 64 % LINE_WORDS] |= 1 << (bit % 64);
        let children =
            |room, row: usize| (0..rows[row]).map(move |cut| family.rank(room, bitten(&rows[row..], 0, cut)));
        if let Some(in_slice) = rank.checked_sub(self.parents.len()) {
            children(room, 0).for_each(|child| set(&mut self.shadows[child * self.shadow_lines..], in_slice));
            return;
        }
        self.tiles.push(rows.iter().sum::<usize>() as u16);
        set(&mut self.parents[rank..], rank);
        let mut above = 0;
        for (row, &length) in rows.iter().enumerate() {
            children(room, row).for_each(|child| set(&mut self.parents[above + child..], rank));
            above += family.start(room, length);
            room = F::rest(room, length);
        }
    }

    /// Reports the losing tails among the first `size`, given those that are known to win.
    #[inline(always)]
    pub fn sieve(&self, kernel: impl Kernel, winning: &Bits, size: usize, mut losing: impl FnMut(usize)) {
        let mut known = winning.line(0);
        // Most of the time goes into waiting for masks. The first open tail of each word is a good guess.
        for (index, &word) in winning.words()[..LINE_WORDS].iter().enumerate() {
            let guess = index * 64 + word.trailing_ones() as usize;
            prefetch(&self.parents, select_unpredictable((word != u64::MAX) & (guess < size), guess, 0));
        }
        loop {
            let open = kernel.open_words(&known);
            if open == 0 {
                return;
            }
            let index = open.trailing_zeros() as usize % LINE_WORDS;
            let rank = index * 64 + known.0[index].trailing_ones() as usize;
            if rank >= size {
                return;
            }
            known = known.or(&self.parents[rank]);
            prefetch(&self.shadows, rank * self.shadow_lines);
            losing(rank);
        }
    }

    /// Makes `shadow` the tails of the next slice that reach one of `losing`, whose ranks count from `base`.
    #[inline(always)]
    pub fn cast_shadow(&self, losing: &[usize], base: usize, shadow: &mut Bits) {
        shadow.grow(self.shadow_lines * LINE_BITS);
        for index in 0..self.shadow_lines {
            let mut line = Line::default();
            for rank in losing {
                line = line.or(&self.shadows[(rank - base) * self.shadow_lines + index]);
            }
            shadow.set_line(index, line);
        }
    }
}
