//! A model checker and game verifier for Alloy models.

mod budget;
mod cli;

#[doc(hidden)]
pub use cli::main as cli_main;
