//! What a long computation may use, and how it reports back: time, memory, threads and progress.

use std::num::NonZero;

use sysinfo::System;

use crate::budget::{Budget, STACK_BYTES, Stop};

/// The memory assumed where the system does not tell.
const DEFAULT_MEMORY: u64 = 8_000_000_000;

/// The limits of one computation.
#[derive(Clone)]
pub struct Resources<'a> {
    pub budget: Budget,
    /// The bytes that it may take.
    pub memory: u64,
    pub threads: usize,
    /// Whether to use the processor's vector instructions. The answers do not depend on it.
    pub vectors: bool,
    /// Is told the share of the work that is done, from 0 to 1.
    pub progress: &'a (dyn Fn(f64) + Sync),
}

impl Resources<'_> {
    /// All cores and all free memory, with no report of progress.
    pub fn new(budget: Budget) -> Self {
        let threads = std::thread::available_parallelism().map_or(1, NonZero::get);
        Resources { budget, memory: free_memory(), threads, vectors: true, progress: &|_| {} }
    }

    /// Refuses work that is expected to take more memory than there is.
    pub(super) fn reserve(&self, bytes: f64) -> Result<(), Stop> {
        if bytes <= self.memory as f64 {
            return Ok(());
        }
        let (needed, free) = (amount("about", bytes), amount("only", self.memory as f64));
        Err(Stop::Limit(format!("this needs {needed} of memory, and {free} is available")))
    }

    /// Runs `work` once on each of the threads, or on as many as the system grants. If it grants none, the work runs here.
    pub(super) fn on_each_thread<T: Send>(&self, work: impl Fn() -> Result<T, Stop> + Sync) -> Result<Vec<T>, Stop> {
        std::thread::scope(|scope| {
            let spawn = |_| std::thread::Builder::new().stack_size(STACK_BYTES / 16).spawn_scoped(scope, &work).ok();
            let workers: Vec<_> = (0..self.threads).map_while(spawn).collect();
            if workers.is_empty() {
                return Ok(vec![work()?]);
            }
            let results = workers.into_iter().map(|worker| worker.join());
            results.map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
        })
    }
}

/// A number of bytes in words, such as `about 2.5 GB` if `qualifier` is `about`.
pub(super) fn amount(qualifier: &str, bytes: f64) -> String {
    let units = ["kB", "MB", "GB", "TB", "PB", "EB"].into_iter().zip(1..);
    let mut scaled = units.map(|(unit, power)| (bytes / 1000f64.powi(power), unit));
    match scaled.find(|(value, _)| *value < 1000.0) {
        Some((value, unit)) => format!("{qualifier} {value:.1} {unit}"),
        None => "more than 1000 EB".to_owned(),
    }
}

/// The least of the system's free memory and the limits on this process and its container.
fn free_memory() -> u64 {
    if !sysinfo::IS_SUPPORTED_SYSTEM {
        return DEFAULT_MEMORY;
    }
    let mut system = System::new();
    system.refresh_memory();
    // What a container has in use is mostly cached files, which make way, so its whole limit counts.
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    let beside_stacks = address_space().saturating_sub(2 * STACK_BYTES as u64);
    system.available_memory().min(container).min(beside_stacks)
}

/// The limit that `ulimit -v` sets.
fn address_space() -> u64 {
    #[cfg(target_os = "linux")]
    {
        let mut limit = libc::rlimit64 { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the call only fills in `limit`.
        if unsafe { libc::getrlimit64(libc::RLIMIT_AS, &mut limit) } == 0 {
            return limit.rlim_cur;
        }
    }
    u64::MAX
}
