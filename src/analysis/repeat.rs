//! Lists different instances, shortest first.

use std::collections::BTreeSet;

use super::Outcome;
use super::job::Job;
use super::search::{Found, Search};
use crate::instance::{Instance, Relation};
use crate::problem::Halt;

/// The same for all lassos that unroll to one infinite trace: the shortest of them.
fn behaviour(instance: &Instance) -> (Vec<Vec<Relation>>, usize) {
    let mut states: Vec<Vec<Relation>> =
        instance.states.iter().map(|state| [&state.sigs[..], &state.fields].concat()).collect();
    let mut start = instance.loop_to.unwrap_or(0);
    let cycle = &states[start..];
    let repeats_after = |&period: &usize| cycle.iter().eq(cycle.iter().cycle().skip(period).take(cycle.len()));
    let period = (1..cycle.len()).find(repeats_after).unwrap_or(cycle.len());
    states.truncate(start + period);
    while start > 0 && states.last() == Some(&states[start - 1]) {
        states.pop();
        start -= 1;
    }
    (states, start)
}

impl Job<'_> {
    /// Adds the first instance to the outcome, and as many more as the request asks for.
    pub(super) fn list_instances(
        &self,
        search: &mut Search,
        mut found: Found,
        outcome: &mut Outcome,
    ) -> Result<(), Halt> {
        let mut seen = BTreeSet::new();
        loop {
            let instance = search.instance(self.model, &found);
            if self.request.repeat <= 1 || seen.insert(behaviour(&instance)) {
                let doubt = self.recheck(&instance)?;
                outcome.diagnostics.extend(doubt.filter(|doubt| !outcome.diagnostics.contains(doubt)));
                outcome.instances.push(instance);
            }
            if outcome.instances.len() >= self.request.repeat {
                return Ok(());
            }
            search.exclude(&found);
            let mut attempts = (found.length..=search.longest()).map(|length| search.attempt(length, &[]));
            match attempts.find_map(|attempt| attempt.map(Result::ok).transpose()).transpose()? {
                Some(next) => found = next,
                None => {
                    outcome.exhausted = self.scopes.steps.is_none_or(|steps| steps.max.is_some());
                    return Ok(());
                }
            }
        }
    }
}
