//! The results of `temper verify`, as text and as JSON.

mod text;
mod wire;

pub use text::{coverage, text};
pub use wire::json;
