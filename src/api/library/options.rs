//! The limits and choices that the library's work takes.

use std::time::Duration;

use crate::answer::{Cores, Request};
use crate::budget::Cancel;

/// How to solve. The default is that of `temper check`: no time limit, integers that wrap, one instance, audits,
/// and a core for an unsatisfiable `run`. Claims, grades and differences take their limits from it too.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options(pub(super) Request);

impl Options {
    /// Answers [`Verdict::Unknown`](crate::Verdict::Unknown) after this long.
    pub fn timeout(self, timeout: Duration) -> Options {
        Options(Request { timeout: Some(timeout), ..self.0 })
    }

    /// Answers [`Verdict::Unknown`](crate::Verdict::Unknown) once another thread throws this switch.
    pub fn cancel(self, cancel: Cancel) -> Options {
        Options(Request { cancel, ..self.0 })
    }

    /// Leaves out instances that rest on integer overflow.
    pub fn no_overflow(self, no_overflow: bool) -> Options {
        Options(Request { no_overflow, ..self.0 })
    }

    /// Looks for up to this many different instances, and always for one.
    pub fn repeat(self, instances: usize) -> Options {
        Options(Request { repeat: instances.max(1), ..self.0 })
    }

    /// Whether to warn of answers that may not mean what they seem to, and to explain counterexamples and cores.
    pub fn audits(self, audits: bool) -> Options {
        Options(Request { audits, shrink: audits, ..self.0 })
    }

    /// Finds a core for every unsatisfiable command, a `check` that holds included, or for none.
    pub fn cores(self, wanted: bool) -> Options {
        Options(Request { cores: if wanted { Cores::Always } else { Cores::Never }, ..self.0 })
    }
}
