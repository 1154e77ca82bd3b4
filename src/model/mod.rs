//! The typed model: what a file and the modules that it opens mean, with every name resolved.
//!
//! Macros, overloads, the implicit `this`, `$` reflection and modules are gone here. Calls and
//! `let` remain, with the spans that explanations need. [`load`] builds it in three steps:
//! `files` reads and parses, `declare` links the declarations, and `check` types each expression.

mod algebra;
mod check;
mod decl;
mod declare;
mod expr;
mod files;
mod library;
mod load;
pub mod machine;
mod names;
mod report;
mod types;

pub use decl::*;
pub use declare::{Guest, admit};
pub use expr::*;
pub use load::{Loaded, ParsedExpr, load, parse_expr, parse_scopes};
pub use types::Type;

pub use crate::syntax::Dialect;
