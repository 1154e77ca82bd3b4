//! Evaluates an expression on hundreds of instances at once, to screen out wrong repairs without the solver.
//!
//! Each state of each instance is one bit, a *lane* (`lanes`). `world` lays the instances side by side. The value of
//! an expression is a `table` with a row for each binding of its free variables, and `rows` has the operators.
//!
//! It is only a screen, and cuts corners where that pays: `univ` has a single integer unless a field holds some, and a
//! past operator sees two laps of a loop. A mistake here can lose a repair, but no repair rests on it.

mod lanes;
pub mod rows;
mod table;
mod world;

pub use lanes::{Clock, Lanes};
pub use table::{Kinds, Table, Var};
pub use world::{Example, World};
