//! The family of tails with a bounded number of tiles: the node `(m, b)` is the partitions of 0 to `m`
//! into parts of at most `b`.

use std::sync::OnceLock;

use super::bits::{Bits, funnel};
use super::family::Family;
use super::kernel::Kernel;
use super::leaf::Leaf;

/// The most tails that are filtered by one stored mask.
const MASK_BITS: usize = 1 << 15;

/// A room and a width.
type Node = (usize, usize);

pub struct ByTiles {
    stride: usize,
    starts: Vec<usize>,
    rooms: Vec<Room>,
}

struct Room {
    leaf: OnceLock<Leaf>,
    /// The width of the node that the masks cover.
    mask_width: usize,
    /// The number of tiles in each tail of that node.
    tiles: Vec<u16>,
    /// For each smaller room: the tails of that node that fit in it.
    masks: Vec<OnceLock<Vec<u64>>>,
}

/// Appends bits to a string.
struct Writer<'a> {
    words: &'a mut [u64],
    length: usize,
    /// The word that is being filled.
    last: u64,
}

impl ByTiles {
    /// Ranks all tails of at most `tiles` tiles. Their number must fit a `usize`.
    pub fn new(tiles: usize) -> ByTiles {
        let stride = tiles + 3;
        let mut family = ByTiles { stride, starts: vec![0; (tiles + 1) * stride], rooms: Vec::new() };
        for room in 0..=tiles {
            for row in 0..stride - 1 {
                let slice = if row == 0 { 1 } else { room.checked_sub(row).map_or(0, |rest| family.size(rest, row)) };
                family.starts[room * stride + row + 1] = family.start(room, row) + slice;
            }
            let mask_width = family.width_within(room, MASK_BITS);
            let mut tiles = vec![0];
            for row in 1..=mask_width {
                let slice = &family.rooms[room - row].tiles[..family.size(room - row, row)];
                tiles.extend(slice.iter().map(|below| below + row as u16));
            }
            let masks = (0..room).map(|_| OnceLock::new()).collect();
            family.rooms.push(Room { leaf: OnceLock::new(), mask_width, tiles, masks });
        }
        family
    }

    /// Writes to `target` the part of a set over `(room, width)` that lies in `(smaller, width)`.
    #[inline(always)]
    pub fn restrict(&self, kernel: impl Kernel, set: &Bits, target: &mut Bits, node: Node, smaller: usize) {
        let mut writer = Writer::new(target, self.size(smaller, node.1));
        self.filter(kernel, set, 0, &mut writer, node, smaller);
    }

    /// Writes to `target` the tails of `(smaller, width + 1)` that are in a set over `(room, width)` once
    /// cut to `width`. Those that start with `j` rows of the new length come from the old tails that start
    /// with `j` full rows.
    #[inline(always)]
    pub fn widen_into(&self, kernel: impl Kernel, set: &Bits, target: &mut Bits, node: Node, smaller: usize) {
        let (mut room, width) = node;
        let mut writer = Writer::new(target, self.size(smaller, width + 1));
        let (mut offset, mut left) = (0, smaller);
        loop {
            self.filter(kernel, set, offset, &mut writer, (room, width), left);
            if left <= width {
                return;
            }
            offset += self.start(room, width);
            (room, left) = (room - width, left - width - 1);
        }
    }

    /// Appends the bits of the node at `offset` whose tails fit in the room `smaller`.
    #[inline(always)]
    fn filter(&self, kernel: impl Kernel, set: &Bits, offset: usize, to: &mut Writer, node: Node, smaller: usize) {
        let (room, width) = (node.0, node.1.min(smaller));
        let Room { mask_width, tiles, masks, .. } = &self.rooms[room];
        let mask = masks[smaller].get_or_init(|| mask(tiles, smaller));
        let masked = width.min(*mask_width);
        let end = to.length + self.size(smaller, masked);
        to.append(kernel, &set.words()[offset / 64..], offset % 64, &mask[..self.size(room, masked).div_ceil(64)], end);
        if masked < width {
            self.filter_slices(kernel, set, offset, to, (room, width), smaller);
        }
    }

    /// Does the work of `filter` for the slices that the masks do not cover.
    fn filter_slices(
        &self,
        kernel: impl Kernel,
        set: &Bits,
        offset: usize,
        to: &mut Writer,
        node: Node,
        smaller: usize,
    ) {
        let (room, width) = node;
        kernel.run(
            #[inline(always)]
            move || {
                for row in self.rooms[room].mask_width + 1..width + 1 {
                    self.filter(kernel, set, offset + self.start(room, row), to, (room - row, row), smaller - row);
                }
            },
        );
    }
}

fn mask(tiles: &[u16], room: usize) -> Vec<u64> {
    let word = |chunk: &[u16]| chunk.iter().rev().fold(0, |word, &tiles| word << 1 | u64::from(tiles <= room as u16));
    tiles.chunks(64).map(word).collect()
}

impl<'a> Writer<'a> {
    #[inline(always)]
    fn new(target: &'a mut Bits, capacity: usize) -> Writer<'a> {
        target.grow(capacity);
        Writer { words: target.words_mut(), length: 0, last: 0 }
    }

    /// Appends the bits of `source`, from bit `shift` on, that `masks` select, and cuts the string at `end`.
    #[inline(always)]
    fn append(&mut self, kernel: impl Kernel, source: &[u64], shift: usize, masks: &[u64], end: usize) {
        let (mut length, mut last) = (self.length, self.last);
        for ((&low, &high), &mask) in source.iter().zip(&source[1..]).zip(masks) {
            let packed = kernel.pack(funnel(low, high, shift), mask);
            let (index, used) = (length / 64, length % 64);
            let word = last | packed << used;
            self.words[index] = word;
            length += mask.count_ones() as usize;
            last = std::hint::select_unpredictable(length / 64 == index, word, packed >> 1 >> (63 - used));
        }
        self.words[length / 64] = last;
        (self.length, self.last) = (end, self.words[end / 64] & !(u64::MAX << (end % 64)));
    }
}

impl Family for ByTiles {
    const BY_TILES: bool = true;

    #[inline(always)]
    fn start(&self, room: usize, row: usize) -> usize {
        self.starts[room * self.stride + row]
    }

    fn widest(&self, room: usize) -> usize {
        room
    }

    #[inline(always)]
    fn leaf(&self, room: usize) -> &Leaf {
        self.rooms[room].leaf.get_or_init(|| Leaf::new(self, room))
    }

    #[inline(always)]
    fn widen(&self, kernel: impl Kernel, set: &mut Bits, spare: &mut Bits, room: usize, row: usize) {
        self.widen_into(kernel, set, spare, (room, row), room - 1);
        std::mem::swap(set, spare);
    }
}
