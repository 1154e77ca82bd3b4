//! The sets of tails that the sieve works on, and their ranking.
//!
//! A *tail* is the lower rows of a position. A *node* `(room, width)` is the set of tails whose rows
//! are at most `width` long and that fit in `room`, which counts rows or tiles, as the family has it.
//! Tails are ranked in lexicographic order of their row lengths. So a node is a prefix of every wider
//! one, and its tails whose first row is `v` are one slice, ranked like the node `(rest(room, v), v)`.

use super::bits::Bits;
use super::kernel::Kernel;
use super::leaf::Leaf;

pub trait Family: Sync + Sized {
    /// Whether room is counted in tiles rather than rows.
    const BY_TILES: bool;

    /// How many tails in `room` have a first row shorter than `row`: the rank at which its slice starts.
    fn start(&self, room: usize, row: usize) -> usize;

    /// The longest first row that has been ranked for `room`.
    fn widest(&self, room: usize) -> usize;

    fn leaf(&self, room: usize) -> &Leaf;

    /// Turns a set over the node under a row of length `row` into one over the node under a row of
    /// length `row + 1`. A tail is in the result if it was in the set once cut to width `row`.
    fn widen(&self, kernel: impl Kernel, set: &mut Bits, spare: &mut Bits, room: usize, row: usize);

    /// The room that is left under a row.
    #[inline(always)]
    fn rest(room: usize, row: usize) -> usize {
        room - if Self::BY_TILES { row } else { 1 }
    }

    #[inline(always)]
    fn size(&self, room: usize, width: usize) -> usize {
        self.start(room, width + 1)
    }

    /// The rank of a tail. Rows of length 0 may end it.
    fn rank(&self, mut room: usize, rows: impl IntoIterator<Item = usize>) -> usize {
        let mut rank = 0;
        for row in rows.into_iter().take_while(|&row| row > 0) {
            rank += self.start(room, row);
            room = Self::rest(room, row);
        }
        rank
    }

    /// Appends the rows of the tail that has this rank.
    fn unrank(&self, mut room: usize, mut rank: usize, rows: &mut Vec<usize>) {
        while rank > 0 {
            let row = (1..).find(|&row| rank < self.size(room, row)).expect("a rank within the family");
            rank -= self.start(room, row);
            room = Self::rest(room, row);
            rows.push(row);
        }
    }

    /// The width of the widest node in `room` that has at most `limit` tails.
    fn width_within(&self, room: usize, limit: usize) -> usize {
        (1..=self.widest(room)).take_while(|&width| self.size(room, width) <= limit).count()
    }
}

/// The rows after a bite that cuts row `row` and those below it to `length`.
pub fn bitten(rows: &[usize], row: usize, length: usize) -> impl Iterator<Item = usize> + Clone {
    rows.iter().enumerate().map(move |(index, &old)| if index < row { old } else { old.min(length) })
}
