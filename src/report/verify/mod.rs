//! What `temper verify`, `synthesize`, `solve`, `plot` and `play` find out about a game in a file, as text and as JSON.

pub mod map;
pub mod position;
pub mod solution;
pub mod synthesis;
pub mod table;
mod text;
pub mod trace;
mod wire;

pub use text::{coverage, text};
#[cfg(test)]
pub use wire::Outcome as Decision;
pub use wire::{Report, Verified, about, json};
