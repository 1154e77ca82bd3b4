//! Counts the losing positions of Chomp: by number of tiles, or within a box.

use std::cmp::Reverse;

use itertools::Itertools;

use super::resources::Resources;
use super::sieve::{self, Choice, LISTED_BYTES};
use super::staircase::{Staircase, Tile};
use super::table::Table;
use crate::budget::Stop;

/// The longest side of a box, which bounds the rectangles whose openings are looked up.
const LONGEST_SIDE: u64 = 5000;

/// The positions with one number of tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub tiles: usize,
    pub positions: u64,
    pub losing: u64,
}

impl Size {
    pub fn share(&self) -> f64 {
        self.losing as f64 / self.positions as f64
    }

    /// losing × ln(positions) / positions, which is 1 in the limit for the primes among the numbers.
    pub fn ratio(&self) -> f64 {
        self.share() * (self.positions as f64).ln()
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct TileCensus {
    /// One entry for each number of tiles, from 1.
    pub sizes: Vec<Size>,
    /// The losing positions, if they were asked for: smallest first, then widest first.
    pub list: Option<Vec<Staircase>>,
}

impl TileCensus {
    /// Takes the census for 1 to `tiles` tiles. There must be at least one.
    pub fn take(tiles: usize, listing: bool, resources: &Resources) -> Result<TileCensus, Stop> {
        let found = sieve::by_tiles(tiles, listing, Choice::best(resources.vectors), resources)?;
        let size = |tiles| Size { tiles, positions: found.positions[tiles], losing: found.losing[tiles] };
        let sizes = (1..=tiles).map(size).collect();
        Ok(TileCensus { sizes, list: listing.then(|| in_order(found.list.into_iter().map(Staircase::from_rows))) })
    }
}

/// The positions within one rectangle.
#[derive(Debug, PartialEq, Eq, serde::Serialize)]
pub struct Rectangle {
    pub rows: usize,
    pub columns: usize,
    /// The binomial coefficient C(rows + columns, rows), which counts the empty board too.
    pub positions: u64,
    pub losing: u64,
    /// The winning moves of the full rectangle.
    pub openings: Vec<Tile>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct BoxCensus {
    /// Every rectangle within the box, by rows and then columns. The last is the box.
    pub rectangles: Vec<Rectangle>,
    /// The losing positions, if they were asked for: smallest first, then widest first.
    pub list: Option<Vec<Staircase>>,
}

impl BoxCensus {
    /// Takes the census of a box, whose sides must not be 0.
    pub fn take(sides: [u64; 2], listing: bool, resources: &Resources) -> Result<BoxCensus, Stop> {
        if sides.iter().any(|&side| side > LONGEST_SIDE) {
            return Err(Stop::Limit(format!("a census takes boxes with sides up to {LONGEST_SIDE}")));
        }
        let [rows, columns] = sides.map(|side| side as usize);
        let table = Table::sieve(&Staircase::rectangle(rows, columns), resources)?;
        let (tall, exact) = (rows > columns, table.count_by_sides());
        let exactly = |height: usize, width: usize| if tall { exact[width][height] } else { exact[height][width] };
        let mut rectangles = Vec::new();
        // Entry `width` of each holds the count for the rectangle of the present height.
        let (mut positions, mut losing) = (vec![1; columns + 1], vec![0; columns + 1]);
        for height in 1..=rows {
            let mut of_this_height = 0;
            for width in 1..=columns {
                resources.budget.check()?;
                of_this_height += exactly(height, width);
                positions[width] += positions[width - 1];
                losing[width] += of_this_height;
                let (positions, losing, openings) = (positions[width], losing[width], openings(&table, height, width));
                rectangles.push(Rectangle { rows: height, columns: width, positions, losing, openings });
            }
        }
        if listing {
            resources.reserve(losing[columns] as f64 * (LISTED_BYTES + 16.0 * rows as f64))?;
        }
        let upright = |position: Staircase| if tall { position.mirror() } else { position };
        let list = listing.then(|| in_order(table.losing_positions().into_iter().map(upright)));
        Ok(BoxCensus { rectangles, list })
    }

    pub fn whole(&self) -> &Rectangle {
        self.rectangles.last().expect("a box is a rectangle")
    }
}

/// Looks up a tall rectangle lying down, where a position is a short list.
fn openings(table: &Table, rows: usize, columns: usize) -> Vec<Tile> {
    let lying = table.winning_moves(&Staircase::rectangle(rows.min(columns), rows.max(columns)));
    if rows <= columns { lying } else { lying.into_iter().map(|[row, column]| [column, row]).sorted().collect() }
}

fn in_order(positions: impl Iterator<Item = Staircase>) -> Vec<Staircase> {
    let keyed = positions.map(|position| (position.tiles(), Reverse(position)));
    keyed.sorted_unstable().map(|(_, Reverse(position))| position).collect()
}
