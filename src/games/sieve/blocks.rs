//! Sieves all positions within a staircase, on several threads, and keeps the losing ones.
//!
//! The positions are split into *blocks* that fit the cache: the top rows are fixed, and the tails are
//! one node. Under one position in a hundred loses, so a block keeps only a list of their ranks. The
//! tails that win by a bite in the top rows are read off the lists of the blocks that those bites reach.
//! No shadow outlives its block, and blocks with equally many tiles on top are independent.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::bits::Bits;
use super::by_rows::ByRows;
use super::descent::Descent;
use super::family::{Family, bitten};
use super::kernel::{Choice, Kernel, with_kernel};
use crate::budget::Stop;
use crate::games::Resources;

/// The most tails in a block, unless the last two rows alone have more.
pub const BLOCK_TAILS: usize = 1 << 21;
/// The most rows, which is the depth of the recursion.
const MAX_ROWS: usize = 2000;
/// A share of losing positions that large boards stay below.
const LOSING_SHARE: f64 = 0.01;

struct Block {
    top: Vec<usize>,
    /// The width of its node.
    width: usize,
    /// The blocks with one more row on top, longer than `width`, follow each other from here.
    children: usize,
    losing: OnceLock<Box<[u32]>>,
}

/// The losing positions within a staircase.
pub struct Blocks {
    family: ByRows,
    rows: usize,
    blocks: Vec<Block>,
}

impl Blocks {
    /// Sieves the positions within the rows `shape`, in blocks of about `block_tails` positions.
    pub fn sieve(shape: &[usize], block_tails: usize, kernel: Choice, resources: &Resources) -> Result<Blocks, Stop> {
        let rows = shape.len();
        let long = shape[rows.saturating_sub(2)];
        let limit = block_tails.max((long + 1).saturating_mul(long + 2) / 2).min(u32::MAX as usize);
        let family = ByRows::new(rows, shape[0], limit);
        resources.reserve(bytes_needed(&family, shape))?;
        if rows > MAX_ROWS {
            return Err(Stop::Limit(format!("the sieve takes boards with a side of at most {MAX_ROWS}")));
        }
        let table = Blocks { blocks: split(&family, shape), family, rows };
        let mut order: Vec<&Block> = table.blocks.iter().collect();
        order.sort_by_cached_key(|block| block.top.iter().sum::<usize>());
        let queue = Queue { order, next: AtomicUsize::new(0), bytes: AtomicUsize::new(0) };
        resources.on_each_thread(|| with_kernel!(kernel, kernel => table.work(kernel, &queue, resources)))?;
        Ok(table)
    }

    /// Whether a position within the staircase is losing.
    pub fn is_losing(&self, position: &[usize]) -> bool {
        let (losing, rank) = self.locate(position.iter().copied());
        losing.binary_search(&(rank as u32)).is_ok()
    }

    /// Calls `visit` with the rows of every losing position. Within a rectangle, there are no others.
    pub fn for_each_losing(&self, mut visit: impl FnMut(&[usize])) {
        for block in &self.blocks {
            let mut rows = block.top.clone();
            for &rank in block.losing.wait() {
                rows.truncate(block.top.len());
                self.family.unrank(self.rows - block.top.len(), rank as usize, &mut rows);
                visit(&rows);
            }
        }
    }

    /// For the rectangle that was sieved: `[h][w]` is the number of losing positions `h` high and `w` wide.
    pub fn count_by_sides(&self, columns: usize) -> Vec<Vec<u64>> {
        // The number of rows of each tail, by room and rank.
        let mut heights: Vec<Vec<u16>> = vec![vec![0]];
        for room in 1..=self.rows {
            let slices =
                (1..=self.family.widest(room)).flat_map(|row| &heights[room - 1][..self.family.size(room - 1, row)]);
            heights.push(std::iter::once(0).chain(slices.map(|below| below + 1)).collect());
        }
        let mut counts = vec![vec![0; columns + 1]; self.rows + 1];
        for Block { top, losing, .. } in &self.blocks {
            for rank in losing.wait().iter().map(|&rank| rank as usize) {
                let first_row = || (1..).find(|&row| rank < self.family.size(self.rows, row));
                let width = top.first().copied().or_else(first_row).expect("a rank within the family");
                counts[top.len() + usize::from(heights[self.rows - top.len()][rank])][width] += 1;
            }
        }
        counts
    }

    /// The list of the block that holds a position, and the position's rank in it. Waits for that block.
    fn locate(&self, rows: impl Iterator<Item = usize>) -> (&[u32], usize) {
        let mut rows = rows.peekable();
        let mut block = &self.blocks[0];
        while let Some(row) = rows.next_if(|&row| row > block.width) {
            block = &self.blocks[block.children + row - block.width - 1];
        }
        (block.losing.wait(), self.family.rank(self.rows - block.top.len(), rows))
    }

    /// Solves blocks until none is left. It finishes each block that it takes, since others may wait for it.
    fn work(&self, kernel: impl Kernel, queue: &Queue, resources: &Resources) -> Result<(), Stop> {
        let (mut descent, mut levels) = Descent::new(&self.family, kernel, self.rows);
        let mut winning = Bits::zeros(1);
        loop {
            resources.budget.check()?;
            resources.reserve(queue.bytes.load(Ordering::Relaxed) as f64)?;
            let index = queue.next.fetch_add(1, Ordering::Relaxed);
            let Some(block) = queue.order.get(index) else { return Ok(()) };
            kernel.run(
                #[inline(always)]
                || self.bite_top(kernel, block, &mut winning),
            );
            descent.solve(&mut levels, self.rows - block.top.len(), block.width, &winning);
            let losing = block.losing.get_or_init(|| descent.losing.iter().map(|&rank| rank as u32).collect());
            queue.bytes.fetch_add(size_of_val(&**losing), Ordering::Relaxed);
            (resources.progress)(index as f64 / queue.order.len() as f64);
        }
    }

    /// Makes `winning` the tails of a block that win by a bite in its top rows.
    #[inline(always)]
    fn bite_top(&self, kernel: impl Kernel, block: &Block, winning: &mut Bits) {
        let Block { top, width, .. } = block;
        let room = self.rows - top.len();
        let Some(&longest) = top.first() else {
            // The empty position counts as winning: whoever left it took the poison.
            *winning = Bits::zeros(self.family.size(room, *width));
            return winning.set_all([0]);
        };
        winning.words_mut()[0] = 0;
        // A bite that leaves `cut` columns also cuts the tail, so the set is widened as `cut` grows.
        for cut in 0..longest {
            let size = self.family.size(room, cut.min(*width));
            for row in (0..top.len()).take_while(|&row| top[row] > cut) {
                let (losing, start) = self.locate(bitten(top, row, cut));
                let skipped = if start == 0 { 0 } else { losing.partition_point(|&rank| (rank as usize) < start) };
                let ranks = losing[skipped..].iter().map(|&rank| rank as usize - start);
                winning.set_all(ranks.take_while(|&rank| rank < size));
            }
            if cut < *width {
                self.family.widen(kernel, winning, &mut Bits::default(), room, cut);
            }
        }
    }
}

/// The blocks in an order in which each needs only earlier ones.
struct Queue<'a> {
    order: Vec<&'a Block>,
    next: AtomicUsize,
    /// The memory that the lists take so far.
    bytes: AtomicUsize,
}

/// The longest row that may come at `depth`, under a row of length `last`.
fn bound(shape: &[usize], depth: usize, last: usize) -> usize {
    shape.get(depth).map_or(0, |&row| row.min(last))
}

fn split(family: &ByRows, shape: &[usize]) -> Vec<Block> {
    let unsolved = |top| Block { top, width: 0, children: 0, losing: OnceLock::new() };
    let mut blocks = vec![unsolved(Vec::new())];
    let mut index = 0;
    while let Some(Block { top, .. }) = blocks.get(index) {
        let longest = bound(shape, top.len(), top.last().copied().unwrap_or(usize::MAX));
        let width = longest.min(family.widest(shape.len() - top.len()));
        let children: Vec<_> = (width + 1..=longest).map(|row| unsolved([top, &[row][..]].concat())).collect();
        (blocks[index].width, blocks[index].children) = (width, blocks.len());
        blocks.extend(children);
        index += 1;
    }
    blocks
}

/// Estimates the memory of the blocks that `split` would make, by counting their tops row by row.
fn bytes_needed(family: &ByRows, shape: &[usize]) -> f64 {
    // `tops[v]` is the number of blocks at this depth under which a row may be `v` long at most.
    let mut tops = vec![0.0; shape[0] + 1];
    tops[shape[0]] = 1.0;
    let mut bytes = 0.0;
    for depth in 0..=shape.len() {
        let room = shape.len() - depth;
        let mut next = vec![0.0; bound(shape, depth + 1, usize::MAX) + 1];
        let mut longer = 0.0;
        for (row, count) in tops.iter().enumerate().rev() {
            let width = row.min(family.widest(room));
            // Of the tails that differ only in their first row, at most one loses.
            let most = family.size(room.saturating_sub(1), width) as f64;
            let losing = most.min(family.size(room, width) as f64 * LOSING_SHARE);
            bytes += count * (4.0 * losing + (size_of::<Block>() + 8 * depth + 64) as f64);
            longer += count;
            if row > family.widest(room) {
                next[bound(shape, depth + 1, row)] += longer;
            }
        }
        if bytes > 1e21 {
            break;
        }
        tops = next;
    }
    bytes
}
