//! Says why a query has its verdict: a core with a near miss where there is no instance, and where there is one,
//! the events of its trace and the path to the formula that is to blame.

mod binding;
mod blame;
mod core;
mod events;
mod given;
mod reader;

pub use self::binding::falsifying_binding;
pub use self::blame::{Step, blame_formula, blame_goal};
pub use self::core::{Core, EventLine, NearMiss, core};
pub use self::events::name_events;
pub use self::given::Given;
pub use self::reader::Reading;
pub use crate::problem::{Member, Role};
