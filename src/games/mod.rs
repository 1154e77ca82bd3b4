//! Exact solvers and players for Chomp and the chocolate bar games.
//!
//! They take a position and the [`Resources`] that they may use, and give values: outcomes, winning moves, Grundy values, counts
//! and replies. Every answer is computed, and none depends on the number of threads or the processor.
//! Nothing here knows of models or prints.
//!
//! A front end that lets people play needs only [`Position`], [`Level`] and [`Player`].

mod bar;
mod census;
mod divisors;
mod lattice;
mod map;
mod notation;
mod player;
mod position;
mod resources;
mod sieve;
mod solve;
mod staircase;
mod table;
#[cfg(test)]
mod tests;

pub use bar::Bar;
pub use census::{BoxCensus, TileCensus};
pub use divisors::Divisors;
pub use map::Map;
pub use notation::{Board, is_numeric, parse_bar, parse_board, parse_drawing, parse_move, parse_number};
pub use player::{Level, Player};
pub use position::{Game, Move, Position};
pub use resources::Resources;
pub use solve::{Solution, solve_bar, solve_chomp, solve_divisors};
pub use staircase::Staircase;
