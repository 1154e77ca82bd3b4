//! An evaluator for the typed model on one instance.
//!
//! It takes an expression, bindings and a state, and gives a value or says why it has none; it
//! never guesses. It follows the definitions of the language directly and shares no code with the
//! encoder, so that [`recheck`] is a second opinion on every instance that a solver finds.

mod arithmetic;
mod binder;
mod env;
mod evaluator;
mod formula;
mod hierarchy;
mod names;
mod query;
mod range;
mod recheck;
mod rel;
mod summary;
mod term;
mod zone;

pub use arithmetic::Width;
pub use env::Env;
pub use evaluator::{Evaluator, Failure, Value, Wrap};
pub use names::Names;
pub use query::{Query, Reply};
pub use recheck::{Rejection, recheck, recheck_given};
pub use rel::Rel;
