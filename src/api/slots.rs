//! Bounds how much guarded work runs at once, and with that a server's memory and address space.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::guard::{Halt, guarded};
use crate::budget::{Cancel, Stop};

/// How often work that waits for a slot looks whether it is still wanted.
const POLL_PERIOD: Duration = Duration::from_millis(50);

pub struct Slots {
    /// The switch of the work in each slot that is taken.
    running: Mutex<Vec<Option<Cancel>>>,
    freed: Condvar,
}

impl Slots {
    pub fn new(count: usize) -> Slots {
        Slots { running: Mutex::new(vec![None; count]), freed: Condvar::new() }
    }

    /// Waits for a free slot, and does the work in it. `cancel` is the switch that the work obeys.
    pub fn run<T: Send>(&self, cancel: &Cancel, work: impl FnOnce() -> T + Send) -> Result<T, Halt> {
        let slot = self.take(cancel).map_err(Halt::Stopped)?;
        let result = guarded(work);
        self.lock()[slot] = None;
        self.freed.notify_all();
        result.map_err(Halt::Failed)
    }

    /// Stops the work that is under way, and waits at most this long for it to clean up.
    pub fn stop_all(&self, patience: Duration) {
        let is_busy = |running: &mut Vec<Option<Cancel>>| {
            for cancel in running.iter().flatten() {
                cancel.cancel();
            }
            running.iter().any(Option::is_some)
        };
        drop(self.freed.wait_timeout_while(self.lock(), patience, is_busy));
    }

    fn take(&self, cancel: &Cancel) -> Result<usize, Stop> {
        let mut running = self.lock();
        loop {
            if cancel.is_cancelled() {
                return Err(Stop::Cancelled);
            }
            if let Some(slot) = running.iter().position(Option::is_none) {
                running[slot] = Some(cancel.clone());
                return Ok(slot);
            }
            (running, _) = self.freed.wait_timeout(running, POLL_PERIOD).unwrap_or_else(PoisonError::into_inner);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Option<Cancel>>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
