//! A cap on the memory of the whole process, which each budget measures as it is polled.
//!
//! What counts is resident memory. The work stops a little after the cap is passed, since nothing
//! looks between polls.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

use super::{Instant, Stop};

/// In bytes, or 0 for no cap.
static CAP: AtomicU64 = AtomicU64::new(0);

/// Stops the work of every budget that is made from now on, once the process holds more than this.
pub fn cap_memory(bytes: u64) {
    CAP.store(bytes, Ordering::Relaxed);
}

/// The cap in bytes, if there is one.
pub fn memory_cap() -> Option<u64> {
    let bytes = CAP.load(Ordering::Relaxed);
    (bytes > 0).then_some(bytes)
}

/// The processes whose memory is added up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Processes {
    Own,
    /// Also those that it has started, and theirs.
    WithDescendants,
}

impl Processes {
    /// The time between measurements. Finding descendants means reading about every process there is.
    fn interval(self) -> Duration {
        match self {
            Processes::Own => Duration::from_millis(4),
            Processes::WithDescendants => Duration::from_millis(40),
        }
    }
}

#[derive(Debug)]
pub struct Meter {
    cap: u64,
    /// It stays set when memory is given back, so that all parts of one task agree on why it ended.
    is_passed: AtomicBool,
    last_reading: Mutex<Option<Instant>>,
}

impl Meter {
    pub fn new(cap: u64) -> Meter {
        Meter { cap, is_passed: AtomicBool::new(false), last_reading: Mutex::new(None) }
    }

    pub fn check(&self, processes: Processes) -> Result<(), Stop> {
        if !self.is_passed.load(Ordering::Relaxed) && self.is_due(processes) && resident_bytes(processes) > self.cap {
            // What an earlier task has freed must not count against this one.
            release_freed_memory();
            self.is_passed.fetch_or(resident_bytes(processes) > self.cap, Ordering::Relaxed);
        }
        if self.is_passed.load(Ordering::Relaxed) {
            return Err(Stop::Limit(format!("the memory limit of {} GB was passed", self.cap as f64 / 1e9)));
        }
        Ok(())
    }

    fn is_due(&self, processes: Processes) -> bool {
        let mut last_reading = self.last_reading.lock().unwrap_or_else(PoisonError::into_inner);
        let is_due = last_reading.is_none_or(|then| then.elapsed() >= processes.interval());
        if is_due {
            *last_reading = Some(Instant::now());
        }
        is_due
    }
}

/// Zero where the system does not tell.
fn resident_bytes(processes: Processes) -> u64 {
    let Ok(own) = sysinfo::get_current_pid() else { return 0 };
    let wanted = match processes {
        Processes::Own => ProcessesToUpdate::Some(&[own]),
        Processes::WithDescendants => ProcessesToUpdate::All,
    };
    let mut system = System::new();
    system.refresh_processes_specifics(wanted, true, ProcessRefreshKind::nothing().without_tasks().with_memory());
    let counted = system.processes().values().filter(|process| descends_from(own, process, &system));
    counted.map(Process::memory).sum()
}

/// A process counts as its own descendant.
fn descends_from(ancestor: Pid, process: &Process, system: &System) -> bool {
    let lineage = std::iter::successors(Some(process), |child| system.process(child.parent()?));
    // Where the number of a dead parent has been used again, parents may form a circle.
    lineage.take(system.processes().len()).any(|each| each.pid() == ancestor)
}

/// The GNU allocator keeps freed memory resident until it is asked to give it back.
fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointer, touches only memory that is free, and may be called from any thread.
    unsafe {
        libc::malloc_trim(0);
    }
}
