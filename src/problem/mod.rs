//! Turns a model and a command into atoms, bounds and constraints.

mod scope;

pub use scope::*;
