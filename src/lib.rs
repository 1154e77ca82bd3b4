//! A model checker and game verifier for Alloy models.
//!
//! Load a [`Model`], check one of its [`Command`]s, and read the [`Answer`]:
//!
//! ```
//! use temper::{Model, Options, Verdict};
//!
//! let text = "
//!     sig Node { parent: lone Node }
//!     fact { no iden & ^parent }
//!     oneRoot: check { lone Node - parent.Node } for 2
//!     noRoot: run { some Node and Node in parent.Node }";
//! let model = Model::from_text("forest.als", text)?;
//!
//! let answer = model.command("oneRoot").unwrap().check(&Options::default());
//! assert_eq!(answer.verdict(), Verdict::Sat);
//! let counterexample = answer.instance().unwrap().first_state();
//! assert_eq!(counterexample.atoms("Node").unwrap().len(), 2);
//! assert!(counterexample.tuples("Node", "parent").unwrap().is_empty());
//!
//! let answer = model.command("noRoot").unwrap().check(&Options::default());
//! assert_eq!(answer.verdict(), Verdict::Unsat);
//! assert!(answer.core().unwrap().members().any(|member| member.text == "no iden & ^parent"));
//! # Ok::<(), temper::LoadError>(())
//! ```
//!
//! [`Model::verify`] decides a claim about a game, [`Model::diff`] compares two versions of a model, and a [`Rubric`]
//! grades submissions. No call needs a large stack of the caller's, and a limit that is reached is never a pass.

#![warn(missing_docs)]
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports, reason = "much is for the command line alone"))]

mod answer;
mod api;
mod assist;
mod audit;
mod budget;
mod circuit;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod compare;
mod encode;
mod eval;
mod explain;
mod explore;
mod games;
mod induction;
mod instance;
#[cfg(not(target_family = "wasm"))]
mod lsp;
mod model;
mod problem;
#[cfg(test)]
mod properties;
mod report;
mod sat;
mod solve;
mod source;
mod strategy;
mod syntax;
mod web;

pub use api::library::*;
pub use budget::Cancel;
pub use model::{CommandKind, Dialect};
pub use report::json::{Atom, Diagnostic, Place};
pub use solve::Verdict;
pub use source::Severity;

#[cfg(not(target_family = "wasm"))]
#[doc(hidden)]
pub use cli::main as cli_main;

#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod site {
    pub use crate::budget::set_clock;
    pub use crate::web::Worker;
}
