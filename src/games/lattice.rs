//! Grundy values and outcomes of Chomp in any number of dimensions, by trying the moves of every position.
//!
//! A board is a stack of layers along its longest axis. A position gives each layer a *shape* that lies
//! within the shape of the layer before. Positions are ranked in lexicographic order of their shapes, so
//! every move lowers the rank, and one pass fills a plain array. It takes two bytes for each position,
//! and constant time for each move.

use itertools::Itertools;

use super::resources::{Resources, amount};
use super::staircase::Staircase;
use crate::budget::Stop;

/// A set of the cells of one layer.
type Shape = u128;

/// With more shapes for one layer, the positions of the whole box run into the billions.
const MAX_SHAPES: usize = 10_000;

/// The Grundy value of a board (or 1 for any but 0, if it was not asked for) and its winning moves.
pub struct Evaluation {
    pub value: u64,
    /// Coordinates from 1, in rising order.
    pub winning_moves: Vec<Vec<usize>>,
}

/// Evaluates a box.
pub fn evaluate_box(sides: &[usize], grundy: bool, resources: &Resources) -> Result<Evaluation, Stop> {
    let axis = sides.iter().position_max().expect("a box has sides");
    let mut base = sides.to_vec();
    let height = base.remove(axis);
    let Some(layer) = Layer::new(&base) else {
        let needed = amount("at least", 2.0 * fewest_positions(sides));
        return Err(Stop::Limit(format!("this is too large to search: it needs {needed} of memory")));
    };
    let limits = vec![layer.shapes.len() - 1; height];
    Stack::new(layer, limits, resources)?.evaluate(axis, grundy, resources)
}

/// A lower bound: tiles with equal sums of coordinates can be eaten independently of each other.
fn fewest_positions(sides: &[usize]) -> f64 {
    let mut by_sum = vec![1.0];
    // A part of the box gives a bound too, and one this large gives a bound beyond any memory.
    for side in sides.iter().take(16).map(|&side| side.min(100)) {
        let with_side = |sum: usize| by_sum.iter().take(sum + 1).skip((sum + 1).saturating_sub(side)).sum();
        by_sum = (0..by_sum.len() + side - 1).map(with_side).collect();
    }
    by_sum.into_iter().fold(0.0, f64::max).exp2()
}

/// Evaluates a staircase, with its Grundy value.
pub fn evaluate_staircase(board: &Staircase, resources: &Resources) -> Result<Evaluation, Stop> {
    let (tall, axis) = if board.height() >= board.width() { (board.clone(), 0) } else { (board.mirror(), 1) };
    let too_wide = || Stop::Limit(format!("a Grundy value needs a board with a side of at most {}", Shape::BITS));
    // The shapes of a row are its lengths.
    Stack::new(Layer::new(&[tall.width()]).ok_or_else(too_wide)?, tall.rows().to_vec(), resources)?
        .evaluate(axis, true, resources)
}

struct Layer {
    /// The coordinates of each cell, from 1, in lexicographic order.
    cells: Vec<Vec<usize>>,
    /// The sets of cells that bites can leave, as rising numbers. So each comes after its subsets.
    shapes: Vec<Shape>,
    /// `cuts[shape][cell]` is the shape that a bite at the cell leaves.
    cuts: Vec<Vec<u16>>,
}

impl Layer {
    /// Gives none if the cells or the shapes are too many.
    fn new(sides: &[usize]) -> Option<Layer> {
        if sides.iter().fold(1, |cells: usize, &side| cells.saturating_mul(side)) > Shape::BITS as usize {
            return None;
        }
        let cells: Vec<Vec<usize>> = sides.iter().map(|&side| 1..=side).multi_cartesian_product().collect();
        let set = |test: &dyn Fn(&[usize]) -> bool| -> Shape {
            cells.iter().positions(|cell| test(cell)).map(|index| 1 << index).sum()
        };
        let at_most = |low: &[usize], high: &[usize]| low.iter().zip(high).all(|(low, high)| low <= high);
        let mut shapes: Vec<Shape> = vec![0];
        for (index, cell) in cells.iter().enumerate() {
            let needed = set(&|other| other != cell && at_most(other, cell));
            let grown = shapes.iter().filter(|&&shape| shape & needed == needed).map(|shape| shape | 1 << index);
            shapes.extend(grown.collect_vec());
            if shapes.len() > MAX_SHAPES {
                return None;
            }
        }
        let eaten = cells.iter().map(|cell| set(&|other| at_most(cell, other))).collect_vec();
        let index = |shape: Shape| shapes.partition_point(|&other| other < shape) as u16;
        let cuts = shapes.iter().map(|shape| eaten.iter().map(|eaten| index(shape & !eaten)).collect()).collect();
        Some(Layer { cells, shapes, cuts })
    }

    fn cut(&self, shape: usize, cell: usize) -> usize {
        self.cuts[shape][cell].into()
    }

    fn is_within(&self, inner: usize, outer: usize) -> bool {
        self.shapes[inner] & !self.shapes[outer] == 0
    }

    /// The shapes that lie within both of two shapes, in rising order.
    fn within(&self, one: usize, other: usize) -> impl Iterator<Item = usize> {
        let both = self.shapes[one] & self.shapes[other];
        self.shapes[..=one.min(other)].iter().positions(move |shape| shape & !both == 0)
    }
}

struct Stack {
    layer: Layer,
    /// The shape of each layer in the whole board.
    limits: Vec<usize>,
    /// `starts[depth][above][shape]` is what a shape adds to the rank, under the shape `above`.
    starts: Vec<Vec<Vec<u32>>>,
    positions: usize,
}

impl Stack {
    fn new(layer: Layer, limits: Vec<usize>, resources: &Resources) -> Result<Stack, Stop> {
        let tiles: u64 = limits.iter().map(|&limit| u64::from(layer.shapes[limit].count_ones())).sum();
        if tiles > u16::MAX.into() {
            return Err(Stop::Limit(format!("the search takes boards of at most {} tiles", u16::MAX)));
        }
        // `ways[depth][above]` is the number of ways to fill the layers from `depth` on.
        let count = layer.shapes.len();
        let mut ways = vec![vec![1.0; count]];
        for &limit in limits.iter().rev() {
            resources.budget.check()?;
            let below = &ways[ways.len() - 1];
            ways.push((0..count).map(|above| layer.within(above, limit).map(|shape| below[shape]).sum()).collect());
        }
        ways.reverse();
        let positions: f64 = ways[0][limits[0]];
        let table_entries: usize = limits[..limits.len() - 1].iter().map(|limit| (limit + 1) * (limit + 2) / 2).sum();
        resources.reserve(2.0 * positions + 4.0 * table_entries as f64)?;
        if positions > u32::MAX.into() {
            return Err(Stop::Limit(format!("this has {positions} positions, and the search takes {}", u32::MAX)));
        }
        let starts_under = |depth: usize, above: usize| {
            let (mut starts, mut sum) = (vec![0; above.min(limits[depth]) + 1], 0);
            for shape in layer.within(above, limits[depth]) {
                starts[shape] = sum;
                sum += ways[depth + 1][shape] as u32;
            }
            starts
        };
        let mut starts = vec![vec![starts_under(0, limits[0])]];
        for depth in 1..limits.len() {
            starts.push((0..=limits[depth - 1]).map(|above| starts_under(depth, above)).collect());
        }
        Ok(Stack { layer, limits, starts, positions: positions as usize })
    }

    /// Evaluates every position. The stack runs along `axis` of the coordinates that it reports.
    fn evaluate(&self, axis: usize, grundy: bool, resources: &Resources) -> Result<Evaluation, Stop> {
        let mut position = vec![0; self.limits.len()];
        let mut ranks = vec![0; self.limits.len() + 1];
        // No move reaches the empty position, so its value does not matter.
        let mut values: Vec<u16> = Vec::with_capacity(self.positions);
        values.push(0);
        // `seen[value]` is the last position that had a move to the value.
        let mut seen = vec![0; 1 << u16::BITS];
        for rank in 1..self.positions {
            if rank % 1024 == 0 {
                resources.budget.check()?;
                (resources.progress)(rank as f64 / self.positions as f64);
            }
            self.advance(&mut position, &mut ranks);
            self.visit_moves(&position, &ranks, |_, _, child| {
                seen[usize::from(values[child])] = rank;
                grundy || values[child] != 0
            });
            let value =
                if grundy { seen.iter().take_while(|&&by| by == rank).count() } else { (seen[0] == rank).into() };
            values.push(value as u16);
        }
        let mut winning_moves = Vec::new();
        self.visit_moves(&position, &ranks, |depth, cell, child| {
            if values[child] == 0 {
                let (before, after) = self.layer.cells[cell].split_at(axis);
                winning_moves.push([before, &[depth + 1], after].concat());
            }
            true
        });
        winning_moves.sort();
        Ok(Evaluation { value: values[self.positions - 1].into(), winning_moves })
    }

    /// What a shape adds to the rank at `depth`, when the shapes above it are those of `position`.
    fn start(&self, position: &[usize], depth: usize, shape: usize) -> usize {
        let above = if depth == 0 { 0 } else { position[depth - 1] };
        self.starts[depth][above][shape] as usize
    }

    /// Steps to the position of the next rank. `ranks[depth]` is what the layers before `depth` add to it.
    fn advance(&self, position: &mut [usize], ranks: &mut [usize]) {
        for depth in (0..position.len()).rev() {
            let limit = self.limits[depth];
            let above = if depth == 0 { limit } else { position[depth - 1] };
            let fits = |&shape: &usize| self.layer.is_within(shape, above) && self.layer.is_within(shape, limit);
            if let Some(next) = (position[depth] + 1..=above.min(limit)).find(fits) {
                position[depth] = next;
                let rank = ranks[depth] + self.start(position, depth, next);
                return ranks[depth + 1..].fill(rank);
            }
            position[depth] = 0;
        }
    }

    /// Calls `visit` with the layer, the cell and the resulting rank of each move, while it returns true.
    fn visit_moves(&self, position: &[usize], ranks: &[usize], mut visit: impl FnMut(usize, usize, usize) -> bool) {
        let Layer { cells, shapes, .. } = &self.layer;
        for cell in 0..cells.len() {
            let reach = position.iter().take_while(|&&shape| shapes[shape] >> cell & 1 == 1).count();
            // What the layers from two below the bite on add, and the shape of the layer in between.
            let mut lower = ranks[position.len()] - ranks[position.len().min(reach + 1)];
            let mut next = position.get(reach).copied();
            for depth in (usize::from(cell == 0)..reach).rev() {
                let cut = self.layer.cut(position[depth], cell);
                lower += next.map_or(0, |next| self.starts[depth + 1][cut][next] as usize);
                if !visit(depth, cell, ranks[depth] + self.start(position, depth, cut) + lower) {
                    return;
                }
                next = Some(cut);
            }
        }
    }
}
