//! Mutates a model, line by line on all cores.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::{Bug, Pool, Rejected, Service, guarded};
use crate::compare::edits::Edit;
use crate::compare::mutate::{Fate, Mutation, Score};
use crate::model::Model;
use crate::source::{Code, Diagnostic};

/// For each search, so that one hard mutant cannot hold up the rest.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Mutated {
    pub mutation: Arc<Mutation>,
    pub score: Score,
}

impl Service {
    /// `progress` is told the share of the work that is done, from 0 to 1.
    pub fn mutate(
        &self,
        model: Model,
        jobs: Option<NonZeroUsize>,
        progress: &dyn Fn(f64),
    ) -> Result<Mutated, Rejected> {
        let mutation = Arc::new(self.mutation(model)?);
        let mut pool = Pool::new(jobs);
        let submit = |line| {
            let mutation = mutation.clone();
            pool.queue.submit((0, line), move || mutation.judge(line))
        };
        let pending = (0..mutation.lines.len()).map(submit).collect_vec();
        let mut fates = Vec::new();
        for (edits, pending) in mutation.lines.iter().zip(pending) {
            fates.push(pool.wait(pending, || ()).unwrap_or_else(|bug| failed(edits, bug)));
            progress(fates.len() as f64 / mutation.lines.len() as f64);
        }
        Ok(Mutated { score: Score::new(&mutation.model, fates), mutation })
    }

    fn mutation(&self, model: Model) -> Result<Mutation, Rejected> {
        let sources = model.sources.clone();
        if self.request.no_overflow {
            let message = "mutation has no --no-overflow: a mutant that overflows would be neither true nor false, \
                           and so would pass for equivalent";
            let error = Diagnostic::error(Code::BadScope, message).hint("give the commands more bits, as in `6 Int`");
            return Err(Rejected::new(&sources, error));
        }
        let service = self.or_timeout(DEFAULT_TIMEOUT).with(|request| request.prove = true);
        let made = guarded(|| Mutation::new(model, self.dialect, &service.request));
        let made = made.unwrap_or_else(|bug| Err(bug.diagnostic("this model").into()));
        let mut mutation = made.map_err(|error| Rejected::new(&sources, *error))?;
        self.quieten(&mutation.model, None, &mut mutation.warnings);
        Ok(mutation)
    }
}

fn failed(edits: &[Edit], bug: Bug) -> Vec<(Edit, Fate)> {
    edits.iter().map(|edit| (edit.clone(), Fate::Unknown(bug.diagnostic("this mutant").into()))).collect()
}
