//! Lists different instances, shortest first.

use std::collections::BTreeSet;

use super::search::{Found, Search};
use super::{Query, Solution};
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

/// Adds the first instance to the solution, and as many more as are wanted.
pub(super) fn list_instances(
    query: &Query,
    search: &mut Search,
    mut found: Found,
    wanted: usize,
    solution: &mut Solution,
) -> Result<(), Halt> {
    let mut seen = BTreeSet::new();
    loop {
        let instance = search.instance(query.model, &found);
        if wanted <= 1 || seen.insert(behaviour(&instance)) {
            let doubt = query.recheck(&instance)?;
            solution.diagnostics.extend(doubt.filter(|doubt| !solution.diagnostics.contains(doubt)));
            solution.instances.push(instance);
        }
        if solution.instances.len() >= wanted {
            return Ok(());
        }
        search.exclude(&found);
        let mut attempts = (found.length..=search.longest()).map(|length| search.attempt(length, &[]));
        match attempts.find_map(|attempt| attempt.map(Result::ok).transpose()).transpose()? {
            Some(next) => found = next,
            None => {
                solution.exhausted = query.scopes.steps.is_none_or(|steps| steps.max.is_some());
                return Ok(());
            }
        }
    }
}
