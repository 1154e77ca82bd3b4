//! The family of tails with a bounded number of rows: the node `(k, b)` is the `k` by `b` box.

use std::sync::OnceLock;

use super::bits::Bits;
use super::family::Family;
use super::kernel::Kernel;
use super::leaf::Leaf;

pub struct ByRows {
    starts: Vec<Vec<usize>>,
    leaves: Vec<OnceLock<Leaf>>,
}

impl ByRows {
    /// Ranks the boxes within `rows` by `columns` that have at most `limit` tails.
    pub fn new(rows: usize, columns: usize, limit: usize) -> ByRows {
        let mut starts = vec![vec![1; columns + 2]];
        starts[0][0] = 0;
        for fewer in 0..rows {
            let sums = starts[fewer].iter().scan(0, |sum, size| {
                *sum += size;
                Some(*sum)
            });
            starts.push(sums.take_while(|&size| size <= limit).collect());
        }
        ByRows { leaves: starts.iter().map(|_| OnceLock::new()).collect(), starts }
    }
}

impl Family for ByRows {
    const BY_TILES: bool = false;

    #[inline(always)]
    fn start(&self, room: usize, row: usize) -> usize {
        self.starts[room][row]
    }

    fn widest(&self, room: usize) -> usize {
        self.starts[room].len() - 2
    }

    #[inline(always)]
    fn leaf(&self, room: usize) -> &Leaf {
        self.leaves[room].get_or_init(|| Leaf::new(self, room))
    }

    /// The old tails keep their ranks. Those that start with `j` rows of the new length come next, for
    /// `j` = 1, 2, …, and cut back to the old tails that start with `j` full rows, which end the old set.
    #[inline(always)]
    fn widen(&self, _: impl Kernel, set: &mut Bits, _: &mut Bits, room: usize, row: usize) {
        let old_end = self.size(room, row);
        set.grow(self.size(room, row + 1));
        let mut end = old_end;
        for rest in (0..room).rev() {
            let length = self.size(rest, row);
            set.append_within(old_end - length, end, length);
            end += length;
        }
    }
}
