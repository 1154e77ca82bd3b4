//! Runs independent tasks on all cores, earliest first, while the caller takes their results in order.
//!
//! Threads start only once two tasks wait at the same time; until then the caller runs them itself.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::guard::{Bug, guarded, spawn_deep};
use crate::budget::memory_cap;

/// A task's place in the output. No two tasks have the same.
pub type Rank = (usize, usize);
type Task = Box<dyn FnOnce() + Send>;

/// Takes tasks, also from within tasks. Clones share the queue.
#[derive(Clone, Default)]
pub struct Queue(Arc<Shared>);

#[derive(Default)]
struct Shared {
    waiting: Mutex<Waiting>,
    changed: Condvar,
}

#[derive(Default)]
struct Waiting {
    tasks: BTreeMap<Rank, Task>,
    is_closed: bool,
}

/// The result of a task that may not have ended yet.
pub struct Pending<T>(Receiver<Result<T, Bug>>);

impl Queue {
    pub fn submit<T: Send + 'static>(&self, rank: Rank, work: impl FnOnce() -> T + Send + 'static) -> Pending<T> {
        let (sender, receiver) = channel();
        let task = move || {
            // The caller need not wait for every result.
            let _ = sender.send(guarded(work));
        };
        self.lock().tasks.insert(rank, Box::new(task));
        self.0.changed.notify_one();
        Pending(receiver)
    }

    fn lock(&self) -> MutexGuard<'_, Waiting> {
        self.0.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for the earliest task; `None` once the pool is gone.
    fn take(&self) -> Option<Task> {
        let is_idle = |waiting: &mut Waiting| waiting.tasks.is_empty() && !waiting.is_closed;
        let mut waiting = self.0.changed.wait_while(self.lock(), is_idle).ok()?;
        waiting.tasks.pop_first().map(|(_, task)| task)
    }

    fn work(&self) {
        while let Some(task) = self.take() {
            task();
        }
    }
}

pub struct Pool {
    pub queue: Queue,
    /// By default, one for each core.
    jobs: Option<NonZeroUsize>,
    /// How many threads run, once some were asked for.
    workers: Option<usize>,
}

impl Pool {
    pub fn new(jobs: Option<NonZeroUsize>) -> Pool {
        Pool { queue: Queue::default(), jobs, workers: None }
    }

    /// What `busy` returns is held for as long as the wait lasts.
    pub fn wait<T, G>(&mut self, pending: Pending<T>, busy: impl FnOnce() -> G) -> Result<T, Bug> {
        if let Ok(result) = pending.0.try_recv() {
            return result;
        }
        let _busy = busy();
        while self.workers() == 0 {
            let task = self.queue.take().ok_or(Bug)?;
            task();
            if let Ok(result) = pending.0.try_recv() {
                return result;
            }
        }
        pending.0.recv().unwrap_or(Err(Bug))
    }

    fn workers(&mut self) -> usize {
        if self.workers.is_none() && self.queue.lock().tasks.len() > 1 {
            self.workers = Some(self.start_workers());
        }
        self.workers.unwrap_or(0)
    }

    /// Gives the number that the system granted.
    fn start_workers(&self) -> usize {
        let cores = || std::thread::available_parallelism().ok();
        // Under a cap on memory, a task that passes it would stop the others that run beside it.
        let default = if memory_cap().is_some() { None } else { cores() };
        let wanted = self.jobs.or(default).map_or(1, NonZeroUsize::get);
        if wanted == 1 {
            return 0;
        }
        for started in 0..wanted {
            let queue = self.queue.clone();
            if spawn_deep(move || queue.work()).is_err() {
                return started;
            }
        }
        wanted
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.queue.lock().is_closed = true;
        self.queue.0.changed.notify_all();
    }
}
