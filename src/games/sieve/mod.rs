//! The bit-parallel sieve that classifies Chomp positions by the billion.
//!
//! It takes a staircase or a number of tiles, and gives the losing positions within it. The answers do
//! not depend on the kernel or the number of threads.
//!
//! | Module | Job |
//! |---|---|
//! | `family`, `by_rows`, `by_tiles` | rank the positions, one bit each |
//! | `descent`, `leaf` | the recursion and its base |
//! | `blocks`, `pipeline` | share a staircase, or a census by tiles, among threads |
//! | `bits`, `kernel` | bit strings and vector instructions |

mod bits;
mod blocks;
mod by_rows;
mod by_tiles;
mod descent;
mod family;
mod kernel;
mod leaf;
mod pipeline;

pub use blocks::{BLOCK_TAILS, Blocks};
pub use kernel::Choice;
pub use pipeline::by_tiles;

/// The memory of one position in a list, with its share of the report.
pub const LISTED_BYTES: f64 = 400.0;
