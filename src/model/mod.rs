//! The typed model: what a file and the modules that it opens mean, with every name resolved.
//!
//! Macros, overloads, the implicit `this`, `$` reflection and modules are gone here. Calls and
//! `let` remain, with the spans that explanations need. [`load`] builds it in three steps:
//! `files` reads and parses, `declare` links the declarations, and `check` types each expression.
//!
//! Each fact about a model has its one home here: what declarations mean (`laws`), which signatures are
//! ordered (`orders`) and the default scope (`scopes`). `walk`, `map`, `write` and `print` read, rebuild,
//! make and print expressions. `index` leads from each use of a name to its declaration.

mod algebra;
mod check;
mod context;
mod decl;
mod declare;
mod doubt;
mod expr;
mod files;
mod goal;
mod index;
mod laws;
pub mod library;
mod literals;
mod load;
pub mod machine;
mod map;
mod names;
mod orders;
mod print;
mod report;
mod scopes;
mod types;
mod unroll;
mod walk;
mod write;

pub use context::{Context, Frame};
pub use decl::*;
pub use declare::{ClaimKind, Purpose, Submission, load_submission};
pub use doubt::Doubts;
pub use expr::*;
pub use files::read_text;
pub use goal::Goal;
pub use index::{Index, Offer, Use};
pub use laws::Law;
pub use literals::{bits_for, largest_literal, least_bitwidth, written_literals};
pub use load::{Loaded, ParsedExpr, load, parse_expr, parse_scopes};
pub use orders::{Order, OrderFields};
pub use scopes::{DEFAULT_SCOPE, MAX_BITWIDTH, ScopeSpec, SigScope, StepsScope};
pub use types::Type;
pub use unroll::{Unrolling, unroll};
pub use walk::{has_integers, strings};

pub use crate::syntax::Dialect;
