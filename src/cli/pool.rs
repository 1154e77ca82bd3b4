//! Runs independent tasks on all cores, earliest first, while the caller takes their results in order.
//!
//! Threads start only once two tasks wait at the same time; until then the caller runs them itself.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use crate::budget::STACK_BYTES;

/// A task's place in the output. No two tasks have the same.
pub type Rank = (usize, usize);
type Task = Box<dyn FnOnce() + Send>;

/// Takes tasks, also from within tasks. Clones share the queue.
#[derive(Clone, Default)]
pub struct Queue(Arc<(Mutex<Waiting>, Condvar)>);

#[derive(Default)]
struct Waiting {
    tasks: BTreeMap<Rank, Task>,
    closed: bool,
}

/// The result of a task that may not have ended yet.
pub struct Pending<T>(Receiver<T>);

impl Queue {
    pub fn submit<T: Send + 'static>(&self, rank: Rank, work: impl FnOnce() -> T + Send + 'static) -> Pending<T> {
        let (sender, receiver) = channel();
        let task = move || {
            // A panic has been printed already. Dropping the sender tells the caller, and the other tasks go on.
            let _ = catch_unwind(AssertUnwindSafe(work)).map(|result| sender.send(result));
        };
        self.lock().tasks.insert(rank, Box::new(task));
        self.0.1.notify_one();
        Pending(receiver)
    }

    fn lock(&self) -> MutexGuard<'_, Waiting> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for the earliest task; `None` once the pool is gone.
    fn take(&self) -> Option<Task> {
        let waiting = self.0.1.wait_while(self.lock(), |waiting| waiting.tasks.is_empty() && !waiting.closed);
        waiting.ok()?.tasks.pop_first().map(|(_, task)| task)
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

    /// The result, or `None` if the task panicked. What `busy` returns is held for as long as the wait lasts.
    pub fn wait<T, G>(&mut self, pending: Pending<T>, busy: impl FnOnce() -> G) -> Option<T> {
        let ended = || match pending.0.try_recv() {
            Err(TryRecvError::Empty) => None,
            result => Some(result.ok()),
        };
        if let Some(result) = ended() {
            return result;
        }
        let _busy = busy();
        while self.workers() == 0 {
            self.queue.take()?();
            if let Some(result) = ended() {
                return result;
            }
        }
        pending.0.recv().ok()
    }

    fn workers(&mut self) -> usize {
        if self.workers.is_none() && self.queue.lock().tasks.len() > 1 {
            let jobs = self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
            let start = |_: &usize| {
                let queue = self.queue.clone();
                let work = move || std::iter::from_fn(|| queue.take()).for_each(|task| task());
                jobs > 1 && std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).is_ok()
            };
            self.workers = Some((0..jobs).take_while(start).count());
        }
        self.workers.unwrap_or(0)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.queue.lock().closed = true;
        self.queue.0.1.notify_all();
    }
}
