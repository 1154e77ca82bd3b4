//! The recursion of the sieve: from the tails of a node that win by a bite higher up, finds those that lose.
//!
//! It takes the slices of a node by rising first row, and keeps the *shadow* of that row: the tails
//! under it that win by a bite in it. A slice is solved as a node of its own, given the shadow as well.
//! Its losing tails join the shadow, which is then widened for the next slice. No move is ever made.

use super::bits::Bits;
use super::family::Family;
use super::kernel::Kernel;

/// The buffers of one row.
#[derive(Default)]
pub struct Level {
    pub shadow: Bits,
    /// What the row below is told, and scratch space in between.
    pub below: Bits,
}

/// One thread's sieve.
pub struct Descent<'a, F, K> {
    family: &'a F,
    kernel: K,
    /// The ranks of the losing tails found, rising.
    pub losing: Vec<usize>,
    /// In a family by tiles: how many losing tails have left each number of tiles unused.
    pub unused: Vec<u64>,
}

impl<'a, F: Family, K: Kernel> Descent<'a, F, K> {
    /// A sieve for nodes of at most `room`, and the buffers that it needs.
    pub fn new(family: &'a F, kernel: K, room: usize) -> (Self, Vec<Level>) {
        let levels = std::iter::repeat_with(Level::default).take(room + 1).collect();
        (Descent { family, kernel, losing: Vec::new(), unused: vec![0; room + 1] }, levels)
    }

    /// Replaces `losing` by the losing tails of a node.
    pub fn solve(&mut self, levels: &mut [Level], room: usize, width: usize, winning: &Bits) {
        self.losing.clear();
        self.descend(levels, room, width, winning, 0);
    }

    /// Appends the losing tails of a node to `losing`, with `base` added to their ranks.
    fn descend(&mut self, levels: &mut [Level], room: usize, width: usize, winning: &Bits, base: usize) {
        let (family, kernel) = (self.family, self.kernel);
        kernel.run(
            #[inline(always)]
            move || {
                if !F::BY_TILES && room == 1 {
                    // Every longer last row reaches the first losing one.
                    return self.losing.extend(winning.first_clear(width + 1).map(|rank| base + rank));
                }
                let width = if F::BY_TILES { width.min(room) } else { width };
                let leaf = family.leaf(room);
                let first = self.losing.len();
                leaf.sieve(kernel, winning, family.size(room, width.min(leaf.width)), |rank| {
                    self.losing.push(base + rank);
                    if F::BY_TILES {
                        self.unused[room - usize::from(leaf.tiles[rank])] += 1;
                    }
                });
                if width <= leaf.width {
                    return;
                }
                let (Level { shadow, below }, deeper) = levels.split_first_mut().expect("a level for each row");
                leaf.cast_shadow(&self.losing[first..], base, shadow);
                for row in leaf.width + 1..width + 1 {
                    let (start, rest, first) = (family.start(room, row), F::rest(room, row), self.losing.len());
                    below.set_union(shadow, winning, start, family.size(room, row) - start);
                    self.descend(deeper, rest, row, below, base + start);
                    if row < width {
                        shadow.set_all(self.losing[first..].iter().map(|rank| rank - base - start));
                        family.widen(kernel, shadow, below, rest, row);
                    }
                }
            },
        );
    }
}
