//! Answers requests about a typed model: verdicts, instances and cores.

mod outcome;
mod request;

pub use outcome::*;
pub use request::*;
