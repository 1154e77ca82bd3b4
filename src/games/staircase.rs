//! A position of two-dimensional Chomp: rows of tiles, none longer than the one above.

use std::fmt;

use itertools::Itertools;

/// The longest side of a Chomp board.
const LONGEST_SIDE: u64 = 1_000_000;

/// A tile as `[row, column]`, counted from 1. The poison is `[1, 1]`.
pub type Tile = [usize; 2];

/// The lengths of the rows. There is at least one, and none is 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Staircase(Vec<usize>);

/// Checks the length of one side of a Chomp board.
pub(super) fn side(length: u64) -> Result<usize, String> {
    match length {
        0 => Err("a side cannot be 0: a board has at least one tile".to_owned()),
        1..=LONGEST_SIDE => Ok(length as usize),
        _ => Err(format!("a side of {length} is too long: Chomp takes sides up to {LONGEST_SIDE}")),
    }
}

impl Staircase {
    pub fn new(rows: &[u64]) -> Result<Staircase, String> {
        side(rows.len() as u64)?;
        if let Some(index) = rows.iter().position(|&row| row == 0) {
            return Err(format!("row {} has 0 tiles: every row needs at least one", index + 1));
        }
        if let Some(index) = rows.windows(2).position(|pair| pair[0] < pair[1]) {
            let (upper, lower) = (rows[index], rows[index + 1]);
            return Err(format!(
                "rows cannot rise: row {} has {lower} tiles, so it is longer than the row above it, which has {upper}",
                index + 2
            ));
        }
        rows.iter().map(|&row| side(row)).collect::<Result<_, _>>().map(Staircase)
    }

    /// Takes rows that are known to form a staircase.
    pub(super) fn from_rows(rows: Vec<usize>) -> Staircase {
        debug_assert!(rows.last().is_some_and(|&last| last > 0) && rows.iter().rev().is_sorted());
        Staircase(rows)
    }

    pub(super) fn rectangle(rows: usize, columns: usize) -> Staircase {
        Staircase::from_rows(vec![columns; rows])
    }

    pub fn rows(&self) -> &[usize] {
        &self.0
    }

    pub fn height(&self) -> usize {
        self.0.len()
    }

    pub fn width(&self) -> usize {
        self.0[0]
    }

    pub fn tiles(&self) -> usize {
        self.0.iter().sum()
    }

    pub fn is_rectangle(&self) -> bool {
        self.0.last() == self.0.first()
    }

    /// Whether all tiles are in the first row or the first column.
    pub(super) fn is_hook(&self) -> bool {
        !self.has([2, 2])
    }

    pub(super) fn has(&self, [row, column]: Tile) -> bool {
        (1..=self.height()).contains(&row) && (1..=self.0[row - 1]).contains(&column)
    }

    pub(super) fn contains(&self, other: &Staircase) -> bool {
        other.height() <= self.height() && other.0.iter().zip(&self.0).all(|(inner, outer)| inner <= outer)
    }

    /// The board with rows and columns exchanged, which has the same outcome.
    pub(super) fn mirror(&self) -> Staircase {
        Staircase((0..self.width()).map(|column| self.0.partition_point(|&row| row > column)).collect())
    }

    /// Every tile but the poison, row by row.
    pub(super) fn bites(&self) -> impl Iterator<Item = Tile> {
        self.0.iter().zip(1..).flat_map(|(&length, row)| (1..=length).map(move |column| [row, column])).skip(1)
    }

    /// What is left after eating one of [`Staircase::bites`] and all tiles below it and to its right.
    pub(super) fn bite(&self, [row, column]: Tile) -> Staircase {
        let (kept, cut) = self.0.split_at(row - 1);
        let cut = cut.iter().map(|&length| length.min(column - 1)).take_while(|&length| length > 0);
        Staircase(kept.iter().copied().chain(cut).collect())
    }

    /// Whether the board is in a family that is known to lose: a hook with equal arms, or two rows (or
    /// columns) of which the first is one longer. No other hook or board of two rows loses.
    pub(super) fn is_in_losing_family(&self) -> bool {
        match self.0[..] {
            _ if self.is_hook() => self.height() == self.width(),
            [first, second] => first == second + 1,
            [2, .., above, last] => (above, last) == (2, 1),
            _ => false,
        }
    }
}

/// Shows a rectangle as `8x10` and any other board as `7,3,3,1,1`.
impl fmt::Display for Staircase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_rectangle() {
            write!(f, "{}x{}", self.height(), self.width())
        } else {
            write!(f, "{}", self.0.iter().format(","))
        }
    }
}
