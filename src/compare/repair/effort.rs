//! The ration of one search for a repair. It counts work, so that the same repair is found on every run.

use std::cell::Cell;

use crate::answer::Request;
use crate::budget::Budget;

/// The clock is read once for this much work.
const WORK_PER_POLL: u64 = 100_000;

pub struct Effort {
    left: Cell<u64>,
    budget: Budget,
    request: Request,
}

impl Effort {
    pub fn new(work: u64, request: &Request) -> Effort {
        Effort { left: Cell::new(work), budget: request.budget(), request: request.clone() }
    }

    /// For a question to the solver, in the time that is left.
    pub fn request(&self) -> Request {
        Request { timeout: self.budget.time_left(), ..self.request.clone() }
    }

    pub fn charge(&self, work: u64) {
        let before = self.left.get();
        let left = before.saturating_sub(work);
        let is_stopped = before / WORK_PER_POLL != left / WORK_PER_POLL && self.budget.watch().is_err();
        self.left.set(if is_stopped { 0 } else { left });
    }

    /// Leaves no more than this much work.
    pub fn cut_to(&self, work: u64) {
        self.left.set(self.left.get().min(work));
    }

    pub fn is_spent(&self) -> bool {
        self.left.get() == 0
    }
}
