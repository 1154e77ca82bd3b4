//! Limits on work: a deadline, a cancel flag, a cap on memory, size caps and rations.
//!
//! Every long pass takes a [`Budget`], polls it, and returns the reason for stopping as a [`Stop`].
//! The polls are also counted, as a measure of work that is the same on every run and machine.

#[cfg(target_family = "wasm")]
mod clock;
mod memory;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;
#[cfg(not(target_family = "wasm"))]
pub use std::time::Instant;

#[cfg(target_family = "wasm")]
pub use clock::{Instant, set_clock};
use memory::{Meter, Processes};
pub use memory::{cap_memory, memory_cap};

/// The stack that a thread needs to work on a model nested as deeply as the parser allows.
pub const STACK_BYTES: usize = 512 << 20;

/// The units of work that one call of [`Budget::check`] stands for.
const POLL_WORK: u64 = 16;
/// A solver's step counts once more for each so many clauses that it holds.
const CLAUSES_PER_UNIT: u64 = 25_000;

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

#[derive(Clone, Copy, Debug)]
struct Deadline {
    end: Instant,
    allowed: Duration,
}

impl Deadline {
    /// `None` if that is later than the clock can tell.
    fn after(allowed: Duration) -> Option<Deadline> {
        let end = Instant::now().checked_add(allowed)?;
        Some(Deadline { end, allowed })
    }
}

/// The part of a task in a race.
#[derive(Clone, Debug)]
struct Race {
    /// Set when a rival task has made the work needless.
    decided: Cancel,
    /// The work that the task may do even so.
    head_start: u64,
}

/// A deadline, a cancel switch and the cap on memory. The default has no limit at all.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    deadline: Option<Deadline>,
    cancel: Cancel,
    memory: Option<Arc<Meter>>,
    race: Option<Race>,
    /// Shared with the budgets of side tasks.
    spent: Arc<AtomicU64>,
    /// The value of `spent` at which the work stops.
    ration: Option<u64>,
    /// How many more times each of a solver's units counts.
    surcharge: u64,
    /// The largest circuit that is worth building, if that is less than the encoder allows.
    max_gates: Option<usize>,
}

impl Budget {
    /// A budget whose clock starts now. It obeys [`cap_memory`].
    pub fn new(timeout: Option<Duration>, cancel: Cancel) -> Budget {
        let deadline = timeout.and_then(Deadline::after);
        let memory = memory_cap().map(|cap| Arc::new(Meter::new(cap)));
        Budget { deadline, cancel, memory, ..Budget::default() }
    }

    /// A budget for a side task: it ends after `allowed`, or with this one if that is sooner.
    pub fn at_most(&self, allowed: Duration) -> Budget {
        let deadlines = [self.deadline, Deadline::after(allowed)];
        let deadline = deadlines.into_iter().flatten().min_by_key(|deadline| deadline.end);
        Budget { deadline, ..self.clone() }
    }

    /// A budget for a side task that leaves half of the time for what follows it.
    pub fn halved(&self) -> Budget {
        self.time_left().map_or_else(|| self.clone(), |left| self.at_most(left / 2))
    }

    /// `None` if there is no time limit.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.end.saturating_duration_since(Instant::now()))
    }

    /// A budget for a side task that ends at the same point on every run: after `work` more units, or
    /// with this one if that is sooner.
    pub fn rationed(&self, work: u64) -> Budget {
        let own_end = self.spent().saturating_add(work);
        let end = own_end.min(self.ration.unwrap_or(u64::MAX));
        Budget { ration: Some(end), ..self.clone() }
    }

    /// The budget of a task that races with others, and stops once `decided` is thrown and it has done
    /// `head_start` units of work. It counts its work apart.
    pub fn racing(&self, decided: &Cancel, head_start: u64) -> Budget {
        let race = Race { decided: decided.clone(), head_start };
        Budget { race: Some(race), spent: Arc::default(), ..self.clone() }
    }

    /// Whether the work ends after a set number of units. The result must then not depend on who wins a race.
    pub fn is_rationed(&self) -> bool {
        self.ration.is_some()
    }

    /// The work that is left of its ration, if it has one.
    pub fn left(&self) -> Option<u64> {
        self.ration.map(|end| end.saturating_sub(self.spent()))
    }

    /// Takes on work that was counted apart.
    pub fn count(&self, work: u64) {
        self.spent.fetch_add(work, Ordering::Relaxed);
    }

    /// The same budget for a solver with this many clauses, whose every step costs more as they grow.
    pub fn for_clauses(&self, clauses: usize) -> Budget {
        Budget { surcharge: clauses as u64 / CLAUSES_PER_UNIT, ..self.clone() }
    }

    /// The same budget for a side task that gives up on a larger circuit. Gates cost time, but count as little work.
    pub fn with_max_gates(&self, gates: usize) -> Budget {
        Budget { max_gates: Some(gates), ..self.clone() }
    }

    pub fn max_gates(&self) -> Option<usize> {
        self.max_gates
    }

    /// The units of work so far. One is about ten decisions of a solver.
    pub fn spent(&self) -> u64 {
        self.spent.load(Ordering::Relaxed)
    }

    /// Fails once the work should stop. It reads the clock, so tight loops call it now and then.
    pub fn check(&self) -> Result<(), Stop> {
        self.charge(POLL_WORK)
    }

    /// Like [`Budget::check`], for a solver that polls after this many units of work.
    pub fn spend(&self, work: u64) -> Result<(), Stop> {
        self.charge(work * (1 + self.surcharge))
    }

    /// Like [`Budget::check`], but it counts no work and heeds no ration. So it may be called at any
    /// point without moving the point at which a ration runs out.
    pub fn watch(&self) -> Result<(), Stop> {
        self.check_switches()?;
        self.check_resources(Processes::Own)
    }

    /// Like [`Budget::check`], while other programs do the work. Their memory counts too.
    pub fn check_with_descendants(&self) -> Result<(), Stop> {
        self.check_switches()?;
        self.check_ration(POLL_WORK)?;
        self.check_resources(Processes::WithDescendants)
    }

    fn charge(&self, work: u64) -> Result<(), Stop> {
        self.check_switches()?;
        self.check_ration(work)?;
        self.check_resources(Processes::Own)
    }

    fn check_switches(&self) -> Result<(), Stop> {
        let is_overtaken =
            self.race.as_ref().is_some_and(|race| race.decided.is_cancelled() && self.spent() >= race.head_start);
        if self.cancel.is_cancelled() || is_overtaken {
            return Err(Stop::Cancelled);
        }
        Ok(())
    }

    fn check_ration(&self, work: u64) -> Result<(), Stop> {
        let spent_before = self.spent.fetch_add(work, Ordering::Relaxed);
        if self.ration.is_some_and(|end| spent_before >= end) {
            return Err(Stop::Limit("it reached the limit on how much work it may do".into()));
        }
        Ok(())
    }

    fn check_resources(&self, processes: Processes) -> Result<(), Stop> {
        if let Some(deadline) = self.deadline
            && Instant::now() >= deadline.end
        {
            return Err(Stop::Timeout(deadline.allowed));
        }
        match &self.memory {
            Some(meter) => meter.check(processes),
            None => Ok(()),
        }
    }
}
