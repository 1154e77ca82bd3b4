//! The typed model: what a file and the modules that it opens mean, with every name resolved.
//!
//! Macros, overloads, the implicit `this`, `$` reflection and modules are gone here. Calls and
//! `let` remain, with the spans that explanations need.

mod decl;
mod expr;
mod types;

pub use decl::*;
pub use expr::*;
pub use types::Type;
