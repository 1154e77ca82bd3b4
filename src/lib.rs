//! A model checker and game verifier for Alloy models.

mod analysis;
mod budget;
mod circuit;
mod cli;
mod encode;
mod eval;
mod games;
mod instance;
mod model;
mod problem;
mod report;
mod sat;
mod source;
mod syntax;

#[doc(hidden)]
pub use cli::main as cli_main;
