//! Do two formulas differ? `diff`, `grade` and `mutate` all ask that, and in the same way.
//!
//! `merge` brings a second model into the first, `timing` says in which states of a trace two definitions
//! are compared, and `comparison` looks for an instance on which they disagree. Each question is a query
//! for a counterexample, so "the same" rests on `unsat` alone, and a limit gives "unknown".

mod comparison;
mod counterparts;
pub mod diff;
pub mod edits;
mod forms;
pub mod grade;
mod laws;
mod merge;
pub mod mutate;
pub mod repair;
mod timing;

pub use comparison::Finding;
pub use timing::When;
