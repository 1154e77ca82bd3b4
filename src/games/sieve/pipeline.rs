//! Sieves all positions of up to a given number of tiles, on several threads.
//!
//! Each length of the first row is a *stage*. The shadow of the first row is by far the largest, and it
//! flows from stage to stage in slices, one for each length of the second row. A stage can pass on a
//! slice as soon as it has solved it, so neighbouring stages run at once, and the shadow exists only once.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use super::bits::Bits;
use super::by_tiles::ByTiles;
use super::descent::{Descent, Level};
use super::family::Family;
use super::kernel::{Choice, Kernel, with_kernel};
use super::leaf;
use crate::budget::Stop;
use crate::games::Resources;

/// Above this, the positions cannot be ranked in 64 bits. No memory would hold them either.
const MAX_TILES: usize = 350;

/// What the sieve found.
pub struct TileCounts {
    /// The number of positions with 0, 1, 2, … tiles.
    pub positions: Vec<u64>,
    /// How many of them lose.
    pub losing: Vec<u64>,
    /// The rows of the losing positions, in no fixed order, if they were asked for.
    pub list: Vec<Vec<usize>>,
}

struct Stage {
    first_row: usize,
    input: Receiver<Bits>,
    output: Sender<Bits>,
}

struct Pipeline<'a> {
    family: ByTiles,
    tiles: usize,
    resources: &'a Resources<'a>,
    listing: bool,
    /// The first row of the next stage to start, and that stage's input.
    next: Mutex<(usize, Receiver<Bits>)>,
    done: AtomicUsize,
}

/// Counts the losing positions of each size up to `tiles`, and lists them if `listing`.
pub fn by_tiles(tiles: usize, listing: bool, kernel: Choice, resources: &Resources) -> Result<TileCounts, Stop> {
    let family = ByTiles::new(tiles.min(MAX_TILES));
    resources.reserve(if tiles > MAX_TILES {
        f64::INFINITY
    } else {
        bytes_needed(&family, tiles, listing, resources.threads)
    })?;
    // A bite in a first row of length 1 takes the poison, so its shadow is empty.
    let (source, input) = channel();
    for second_row in 0..tiles.min(2) {
        let _ = source.send(Bits::zeros(family.size(tiles - 1 - second_row, second_row)));
    }
    let pipeline =
        Pipeline { family, tiles, resources, listing, next: Mutex::new((1, input)), done: AtomicUsize::new(0) };
    let shares = resources.on_each_thread(|| with_kernel!(kernel, kernel => pipeline.work(kernel)))?;
    let up_to = |tiles| pipeline.family.size(tiles, tiles) as u64;
    Ok(TileCounts {
        positions: (0..=tiles).map(|size| up_to(size) - size.checked_sub(1).map_or(0, up_to)).collect(),
        losing: (0..=tiles).map(|size| shares.iter().map(|(unused, _)| unused[tiles - size]).sum()).collect(),
        list: shares.into_iter().flat_map(|(_, list)| list).collect(),
    })
}

fn bytes_needed(family: &ByTiles, tiles: usize, listing: bool, threads: usize) -> f64 {
    let largest = |rows| (1..=tiles / rows).map(|row| family.size(tiles - rows * row, row)).max().unwrap_or(0) as f64;
    // Each thread holds a few sets as large as a slice, and the ranks of its losing tails.
    let sets = (largest(1) + 5.0 * threads as f64 * largest(2)) / 8.0;
    let list = if listing { family.size(tiles, tiles) as f64 * 0.02 * super::LISTED_BYTES } else { 0.0 };
    sets + list + (tiles * leaf::BYTES / 4) as f64
}

impl Pipeline<'_> {
    /// Runs stages until none is left. Gives its losing positions: counted by unused tiles, and listed.
    fn work(&self, kernel: impl Kernel) -> Result<(Vec<u64>, Vec<Vec<usize>>), Stop> {
        let (mut descent, mut levels) = Descent::new(&self.family, kernel, self.tiles);
        let mut list = Vec::new();
        while let Some(stage) = self.next_stage() {
            self.run(kernel, &stage, &mut descent, &mut levels, &mut list)?;
        }
        Ok((descent.unused, list))
    }

    fn next_stage(&self) -> Option<Stage> {
        let mut next = self.next.lock().ok().filter(|next| next.0 <= self.tiles)?;
        let (output, following) = channel();
        let successor = (next.0 + 1, following);
        let (first_row, input) = std::mem::replace(&mut *next, successor);
        Some(Stage { first_row, input, output })
    }

    fn run<K: Kernel>(
        &self,
        kernel: K,
        stage: &Stage,
        descent: &mut Descent<ByTiles, K>,
        levels: &mut [Level],
        list: &mut Vec<Vec<usize>>,
    ) -> Result<(), Stop> {
        let (family, room) = (&self.family, self.tiles - stage.first_row);
        let (Level { shadow, below }, deeper) = levels.split_first_mut().expect("a level for each row");
        shadow.grow(1);
        shadow.words_mut()[0] = 0;
        for row in 0..=stage.first_row.min(room) {
            let received = stage.input.recv();
            // The stage before this one hangs up early only when the budget has run out.
            self.resources.budget.check()?;
            let mut slice = received.expect("a slice from the stage before");
            let (rest, size) = (room - row, family.size(room - row, row));
            below.set_union(shadow, &slice, 0, size);
            descent.solve(deeper, rest, row, below);
            if self.listing {
                list.extend(descent.losing.iter().map(|&rank| self.position([stage.first_row, row], rank)));
            }
            slice.set_all(descent.losing.iter().copied());
            self.pass_on(kernel, stage, row, slice, below);
            if row < stage.first_row.min(room) {
                shadow.set_all(descent.losing.iter().copied());
                kernel.run(
                    #[inline(always)]
                    || family.widen(kernel, shadow, below, rest, row),
                );
            }
            let done = self.done.fetch_add(size, Ordering::Relaxed) + size;
            (self.resources.progress)(done as f64 / family.size(self.tiles, self.tiles) as f64);
        }
        Ok(())
    }

    /// Sends the next stage what follows from the slice for one second row.
    fn pass_on(&self, kernel: impl Kernel, stage: &Stage, row: usize, mut slice: Bits, spare: &mut Bits) {
        let (family, rest) = (&self.family, self.tiles - stage.first_row - row);
        let mut wider = None;
        kernel.run(
            #[inline(always)]
            || {
                if row == stage.first_row && rest >= 2 {
                    family.widen_into(kernel, &slice, wider.insert(Bits::default()), (rest, row), rest - 2);
                }
                if rest >= 1 {
                    family.restrict(kernel, &slice, spare, (rest, row), rest - 1);
                    slice.shrink_to(spare, family.size(rest - 1, row));
                }
            },
        );
        for message in (rest >= 1).then_some(slice).into_iter().chain(wider) {
            // A receiver that has left is out of budget, which this stage is about to notice.
            let _ = stage.output.send(message);
        }
    }

    fn position(&self, top: [usize; 2], rank: usize) -> Vec<usize> {
        let mut rows: Vec<usize> = top.into_iter().filter(|&row| row > 0).collect();
        self.family.unrank(self.tiles - top[0] - top[1], rank, &mut rows);
        rows.shrink_to_fit();
        rows
    }
}
