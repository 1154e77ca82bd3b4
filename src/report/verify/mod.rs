//! What `temper verify`, `synthesize`, `solve`, `plot` and `play` find out about a game in a file, as text and as JSON.

pub mod map;
pub mod position;
pub mod solution;
pub mod synthesis;
pub mod table;
mod text;
pub mod trace;
mod wire;

pub use text::{Headline, coverage, tally, text};
#[cfg(test)]
pub use wire::Outcome as Decision;
pub use wire::{Obligation, Report, Verified, about, json, obligation};
