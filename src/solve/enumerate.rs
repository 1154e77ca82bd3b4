//! Lists or counts different instances, shortest first.
//!
//! The solver never gives one assignment twice, but it may give a renaming of an earlier instance, or
//! another lasso for the same infinite trace. Those are recognised here, and left out.

use rustc_hash::FxHashSet;

use super::canonical::CanonicalForm;
use super::search::{Found, Search};
use super::{Query, Solution, Wanted};
use crate::budget::Stop;
use crate::instance::{Instance, State};
use crate::problem::Halt;

/// The same for all lassos that unroll to one infinite trace, whatever their atoms are called.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Behaviour {
    length: usize,
    loop_to: usize,
    form: CanonicalForm,
}

impl Behaviour {
    pub(super) fn of(instance: &Instance, query: &Query) -> Result<Behaviour, Stop> {
        let (states, loop_to) = shortest_lasso(&instance.states, instance.loop_to.unwrap_or(0));
        // One form for all states, since a renaming must be the same in each.
        let relations = states.iter().flat_map(|state| state.sigs.iter().chain(&state.fields));
        let form = CanonicalForm::of(relations, |object| may_rename(query, instance, object), &query.budget)?;
        Ok(Behaviour { length: states.len(), loop_to, form })
    }
}

/// A string is known by its text. With symmetry off, every renaming is wanted.
pub(super) fn may_rename(query: &Query, instance: &Instance, object: u32) -> bool {
    query.settings.tuning.symmetry && instance.objects[object as usize].string.is_none()
}

/// The states and the start of the loop of the shortest lasso that unrolls to the same trace.
fn shortest_lasso(states: &[State], mut loop_to: usize) -> (&[State], usize) {
    let cycle = &states[loop_to..];
    let repeats_after =
        |&period: &usize| cycle.len().is_multiple_of(period) && cycle[period..] == cycle[..cycle.len() - period];
    let period = (1..cycle.len()).find(repeats_after).unwrap_or(cycle.len());
    // If the state before the loop is also its last, the loop can start one state earlier.
    while loop_to > 0 && states[loop_to - 1] == states[loop_to - 1 + period] {
        loop_to -= 1;
    }
    (&states[..loop_to + period], loop_to)
}

/// Adds the first instance to the solution, and as many more as are wanted.
pub(super) fn list_instances(
    query: &Query,
    search: &mut Search,
    mut found: Found,
    wanted: Wanted,
    solution: &mut Solution,
) -> Result<(), Halt> {
    let mut seen = FxHashSet::default();
    loop {
        let instance = search.instance(query.model, &found)?;
        let mut is_new = true;
        if wanted.instances > 1 {
            let behaviour = Behaviour::of(&instance, query)?;
            solution.count.has_large_instance |= !behaviour.form.is_exact();
            is_new = seen.insert(behaviour);
        }
        if is_new {
            accept(query, instance, wanted, solution)?;
        }
        if solution.count.instances >= wanted.instances {
            return Ok(());
        }

        search.exclude(&found)?;
        let Some(next) = next_instance(search, found.length)? else {
            // Without a bound on the steps, longer traces were not searched.
            solution.exhausted = !query.is_unbounded();
            return Ok(());
        };
        found = next;
    }
}

/// An instance is re-checked even if it is only counted.
fn accept(query: &Query, instance: Instance, wanted: Wanted, solution: &mut Solution) -> Result<(), Halt> {
    if let Some(doubt) = query.recheck(&instance)?
        && !solution.diagnostics.contains(&doubt)
    {
        solution.diagnostics.push(doubt);
    }
    solution.count.instances += 1;
    if solution.instances.is_empty() || !wanted.only_counts {
        solution.instances.push(instance);
    }
    Ok(())
}

/// An instance that has not been excluded, of the least length from `least` on that has one.
pub(super) fn next_instance(search: &mut Search, least: u32) -> Result<Option<Found>, Halt> {
    for length in least..=search.longest() {
        if let Ok(found) = search.attempt(length, &[])? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}
