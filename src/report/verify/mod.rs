//! The results of `temper verify`, as text and as JSON.

mod text;
mod wire;

pub use text::text;
pub use wire::json;
