//! Says why a query has its verdict: a core with a near miss where there is no instance, and the path to
//! the formula that is to blame where there is one.

mod blame;
mod core;
mod given;

pub use self::blame::{Reading, Step, blame_goal, falsifying_binding};
pub use self::core::{Core, NearMiss, core};
pub use self::given::Given;
pub use crate::problem::{Member, Role};
