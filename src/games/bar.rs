//! The two games in which a rectangular bar is broken along a line, solved in closed form.
//!
//! A move shortens one side, so a bar is the sum of two games, one for each side. It loses exactly when
//! both sides have the same Grundy value. The player who is left with 1x1 has lost.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bar {
    /// The smaller piece is eaten, or either half.
    Halving,
    /// The piece without the soap is eaten, whatever its size.
    Break,
}

impl Bar {
    /// The lengths to which one move can shorten a side.
    pub(super) fn shorter(self, side: u64) -> Range<u64> {
        match self {
            Bar::Halving => side.div_ceil(2)..side,
            Bar::Break => 1..side,
        }
    }

    /// In halving, g(2n) = n and g(2n + 1) = g(n): half of what is left when the final binary ones go.
    fn side_value(self, side: u64) -> u64 {
        match self {
            Bar::Halving => side >> side.trailing_ones() >> 1,
            Bar::Break => side - 1,
        }
    }

    pub(super) fn grundy(self, [rows, columns]: [u64; 2]) -> u64 {
        self.side_value(rows) ^ self.side_value(columns)
    }

    /// The length with this Grundy value that `side` can be shortened to. There is at most one.
    fn shorten_to_value(self, side: u64, value: u64) -> Option<u64> {
        let reach = self.shorter(side);
        match self {
            Bar::Halving => {
                let lengths = std::iter::successors(Some(2 * value), |length| Some(2 * length + 1));
                lengths.take_while(|&length| length < side).last()
            }
            Bar::Break => Some(value + 1),
        }
        .filter(|length| reach.contains(length))
    }

    /// The losing bars that one move can leave, in rising order.
    pub(super) fn winning_moves(self, [rows, columns]: [u64; 2]) -> Vec<[u64; 2]> {
        let by_rows = self.shorten_to_value(rows, self.side_value(columns)).map(|rows| [rows, columns]);
        let by_columns = self.shorten_to_value(columns, self.side_value(rows)).map(|columns| [rows, columns]);
        by_rows.into_iter().chain(by_columns).collect()
    }
}
