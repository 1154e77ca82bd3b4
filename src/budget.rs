//! Limits on work: a deadline, a cancel flag and size caps.
//!
//! Every long pass takes a [`Budget`], polls it, and returns the reason for stopping as a [`Stop`].

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The stack that a thread needs to work on a model nested as deeply as the parser allows.
pub const STACK_BYTES: usize = 512 << 20;

/// A switch that stops running work from another thread. Clones share the switch.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Stops all work that holds this switch. It cannot be undone.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Cancel::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Why work ended without an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The deadline passed; holds the time that was allowed.
    Timeout(Duration),
    Cancelled,
    /// A size cap was passed; holds a clause that names the cap, without a full stop.
    Limit(String),
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Stop::Timeout(allowed) => write!(f, "the time limit of {} s ran out", allowed.as_secs_f64()),
            Stop::Cancelled => f.write_str("the work was interrupted"),
            Stop::Limit(what) => f.write_str(what),
        }
    }
}

/// A deadline and a cancel switch. The default has no deadline.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    deadline: Option<(Instant, Duration)>,
    cancel: Cancel,
}

impl Budget {
    /// A budget whose clock starts now.
    pub fn new(timeout: Option<Duration>, cancel: Cancel) -> Budget {
        let deadline = timeout.and_then(|allowed| Some((Instant::now().checked_add(allowed)?, allowed)));
        Budget { deadline, cancel }
    }

    /// A budget for a side task: it ends after `allowed`, or with this one if that is sooner.
    pub fn at_most(&self, allowed: Duration) -> Budget {
        let own = Budget::new(Some(allowed), self.cancel.clone());
        match (self.deadline, own.deadline) {
            (Some((outer, _)), Some((inner, _))) if inner < outer => own,
            (Some(_), _) => self.clone(),
            (None, _) => own,
        }
    }

    /// Fails once the work should stop. It reads the clock, so tight loops call it now and then.
    pub fn check(&self) -> Result<(), Stop> {
        if self.cancel.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        match self.deadline {
            Some((end, allowed)) if Instant::now() >= end => Err(Stop::Timeout(allowed)),
            _ => Ok(()),
        }
    }
}
