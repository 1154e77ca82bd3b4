//! Runs work on a stack that the deepest model fits in, and turns a panic into a value.

use std::cell::Cell;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;

use crate::budget::{STACK_BYTES, Stop};
use crate::source::{Code, Diagnostic};

/// The stacks to ask for, in turn. Under a limit on address space the first may be refused, and the second still
/// holds any model that a person wrote.
const STACK_SIZES: [usize; 2] = [STACK_BYTES, STACK_BYTES / 8];

thread_local! {
    static HAS_DEEP_STACK: Cell<bool> = const { Cell::new(false) };
}

/// The work panicked. Its message has gone to standard error already.
#[derive(Clone, Copy, Debug)]
pub struct Bug;

impl Bug {
    /// `subject` is what was being worked on.
    pub fn diagnostic(self, subject: &str) -> Diagnostic {
        Diagnostic::error(Code::InternalError, format!("temper failed on {subject}"))
            .hint("this is a bug in temper, not in the model; please report it with the model")
    }
}

impl fmt::Display for Bug {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("temper failed; this is a bug, please report it with the model")
    }
}

/// Why work that has no diagnostics of its own gave no result.
#[derive(Clone, Debug)]
pub enum Halt {
    Stopped(Stop),
    Failed(Bug),
}

impl fmt::Display for Halt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Halt::Stopped(stop) => stop.fmt(f),
            Halt::Failed(bug) => bug.fmt(f),
        }
    }
}

/// Runs work that needs no deep stack.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Bug> {
    // Models are never changed in place, so a panic leaves nothing half done that later work could see.
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| Bug)
}

/// Runs work that walks a model's expressions. A call from within such work starts no further thread.
pub fn guarded<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Bug> {
    if HAS_DEEP_STACK.get() {
        return catch(work);
    }
    // A thread that fails to start leaves the work here.
    let mut waiting = Some(work);
    for bytes in STACK_SIZES {
        let ended = thread::scope(|scope| {
            let start = || {
                HAS_DEEP_STACK.set(true);
                waiting.take().map(catch)
            };
            let thread = thread::Builder::new().stack_size(bytes).spawn_scoped(scope, start).ok()?;
            thread.join().ok()?
        });
        if let Some(result) = ended {
            return result;
        }
    }
    // Where there are no threads, the caller's own stack has to do.
    waiting.map_or(Err(Bug), catch)
}

/// Starts a thread on which [`guarded`] work runs in place.
pub fn spawn_deep(work: impl FnOnce() + Send + 'static) -> std::io::Result<()> {
    let start = || {
        HAS_DEEP_STACK.set(true);
        work();
    };
    thread::Builder::new().stack_size(STACK_BYTES).spawn(start).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_value_and_nested_work_stays_on_its_thread() {
        assert!(guarded(|| panic!("on purpose")).is_err());
        let id = || thread::current().id();
        let (outer, inner) = guarded(|| (id(), guarded(id).unwrap())).unwrap();
        assert_eq!(outer, inner);
        assert_ne!(outer, id());
    }
}
