//! Pictures of instances.

pub mod theme;
