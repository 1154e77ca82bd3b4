//! Runs the exact game solvers within limits.

use std::time::Duration;

use super::guard::{Halt, catch};
use crate::budget::{Budget, Cancel, Stop};
use crate::games::Resources;

/// What one computation may use. By default that is all cores, all free memory and any time.
#[derive(Clone, Copy, Debug, Default)]
pub struct GameLimits {
    pub timeout: Option<Duration>,
    /// Bytes, in place of the free memory.
    pub memory: Option<u64>,
    /// Bytes, however much is free.
    pub max_memory: Option<u64>,
    pub threads: Option<usize>,
    /// Uses no vector instructions.
    pub is_portable: bool,
}

impl GameLimits {
    /// `progress` is told the share of the work that is done, from 0 to 1.
    pub fn run<T>(
        &self,
        cancel: &Cancel,
        progress: &(dyn Fn(f64) + Sync),
        work: impl FnOnce(&Resources) -> Result<T, Stop>,
    ) -> Result<T, Halt> {
        let all = Resources::new(Budget::new(self.timeout, cancel.clone()));
        let resources = Resources {
            memory: self.memory.unwrap_or(all.memory).min(self.max_memory.unwrap_or(u64::MAX)),
            threads: self.threads.unwrap_or(all.threads),
            vectors: !self.is_portable,
            progress,
            ..all
        };
        catch(|| work(&resources)).map_err(Halt::Failed)?.map_err(Halt::Stopped)
    }
}
