//! Finds an instance that is a little smaller or larger than a known one, in its states, its atoms or its tuples.
//!
//! The instances are not yet re-checked. The known one must fit the query's bound on the steps.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::shrink::{Aim, shrink};
use super::{Query, Search};
use crate::circuit::Lit;
use crate::instance::{Instance, Relation, State};
use crate::model::{FieldBody, Model, SigId, SigKind};
use crate::problem::Halt;

/// One with no more states, atoms or tuples, and fewer of one of them.
pub fn smaller(query: &Query, known: &Instance) -> Result<Option<Instance>, Halt> {
    let problem = query.problem()?;
    let mut search = query.side_search(&problem);
    let size = Size::of(query.model, known);
    let length = known.states.len() as u32;
    for shorter in (query.scopes.steps.map_or(1, |steps| steps.min)..length).rev() {
        let gauge = Gauge::new(query.model, &mut search, shorter)?;
        let conditions =
            [!gauge.has_atoms(&mut search, size.atoms + 1), !gauge.has_tuples(&mut search, size.tuples + 1)];
        if let Some(instance) = attempt(query, &mut search, shorter, &conditions)? {
            return Ok(Some(instance));
        }
    }
    let gauge = Gauge::new(query.model, &mut search, length)?;
    let fewer_atoms = !gauge.has_atoms(&mut search, size.atoms);
    let lacks_one_at_most = gauge.has_atoms(&mut search, size.atoms.saturating_sub(1));
    let no_more_atoms = !gauge.has_atoms(&mut search, size.atoms + 1);
    let fewer_tuples = !gauge.has_tuples(&mut search, size.tuples);
    let no_more_tuples = !gauge.has_tuples(&mut search, size.tuples + 1);
    // The smallest of all is often empty, so the way there goes one atom at a time.
    let ways: [&[Lit]; 3] = [
        &[fewer_atoms, lacks_one_at_most, no_more_tuples],
        &[fewer_atoms, no_more_tuples],
        &[no_more_atoms, fewer_tuples],
    ];
    first_of(query, &mut search, length, &ways)
}

/// One with as many states, and with more atoms, or else with as many atoms and more tuples.
pub fn larger(query: &Query, known: &Instance) -> Result<Option<Instance>, Halt> {
    let problem = query.problem()?;
    let mut search = query.side_search(&problem);
    let size = Size::of(query.model, known);
    let length = known.states.len() as u32;
    let gauge = Gauge::new(query.model, &mut search, length)?;
    let no_fewer_atoms = gauge.has_atoms(&mut search, size.atoms);
    let more_atoms = gauge.has_atoms(&mut search, size.atoms + 1);
    let gains_one_at_most = !gauge.has_atoms(&mut search, size.atoms + 2);
    let more_tuples = gauge.has_tuples(&mut search, size.tuples + 1);
    let ways: [&[Lit]; 3] =
        [&[more_atoms, gains_one_at_most, more_tuples], &[more_atoms], &[no_fewer_atoms, more_tuples]];
    first_of(query, &mut search, length, &ways)
}

fn first_of(query: &Query, search: &mut Search, length: u32, ways: &[&[Lit]]) -> Result<Option<Instance>, Halt> {
    for conditions in ways {
        if let Some(instance) = attempt(query, search, length, conditions)? {
            return Ok(Some(instance));
        }
    }
    Ok(None)
}

fn attempt(query: &Query, search: &mut Search, length: u32, conditions: &[Lit]) -> Result<Option<Instance>, Halt> {
    let Ok(found) = search.attempt_assuming(length, &[], conditions)? else { return Ok(None) };
    // From here on the search is for this instance alone, so its conditions may bind for good.
    for &condition in conditions {
        search.gates().assert(condition);
    }
    let found = shrink(query, search, &[], found, Aim::Integers, 0);
    search.instance(query.model, &found).map(Some)
}

/// The signatures that hold all atoms, by their numbers.
fn families(model: &Model) -> impl Iterator<Item = usize> {
    model[SigId::UNIV].children.iter().filter(|sig| !sig.is_builtin()).map(|sig| sig.0 as usize)
}

/// The relations whose tuples count in a state, numbered through the signatures and then the fields. What never
/// changes counts once, and what follows from the rest not at all.
fn counted(model: &Model, state: usize) -> impl Iterator<Item = usize> {
    let counts = move |is_var: bool| is_var || state == 0;
    let sigs = model.sigs.iter().map(move |sig| match sig.kind {
        SigKind::Subset(_) => counts(sig.is_var),
        SigKind::Extends(_) => sig.is_var && !sig.is_meta,
        SigKind::Univ | SigKind::Union(_) => false,
    });
    let fields = model.fields.iter().map(move |it| matches!(it.body, FieldBody::Declared(_)) && counts(it.is_var));
    sigs.chain(fields).positions(|is_counted| is_counted)
}

struct Size {
    atoms: usize,
    tuples: usize,
}

impl Size {
    fn of(model: &Model, instance: &Instance) -> Size {
        let tuples_in = |(number, state): (usize, &State)| {
            let relations: Vec<&Relation> = state.sigs.iter().chain(&state.fields).collect();
            counted(model, number).map(|relation| relations[relation].len()).sum::<usize>()
        };
        Size {
            atoms: families(model).map(|sig| instance.ever(SigId(sig as u32)).len()).sum(),
            tuples: instance.states.iter().enumerate().map(tuples_in).sum(),
        }
    }
}

/// What [`Size`] counts, for the instances of one length.
struct Gauge {
    atoms: Vec<Lit>,
    tuples: Vec<Lit>,
}

impl Gauge {
    fn new(model: &Model, search: &mut Search, length: u32) -> Result<Gauge, Halt> {
        let mut presences: BTreeMap<Option<u32>, Vec<Lit>> = BTreeMap::new();
        let mut tuples = Vec::new();
        for (number, state) in search.cells(length)?.iter().enumerate() {
            for cell in families(model).flat_map(|sig| &state[sig]) {
                presences.entry(cell.entries[0].object()).or_default().push(cell.present);
            }
            tuples.extend(counted(model, number).flat_map(|relation| &state[relation]).map(|cell| cell.present));
        }
        let atoms = presences.into_values().map(|states| search.gates().any(states)).collect();
        Ok(Gauge { atoms, tuples })
    }

    fn has_atoms(&self, search: &mut Search, least: usize) -> Lit {
        search.gates().at_least(&self.atoms, least)
    }

    fn has_tuples(&self, search: &mut Search, least: usize) -> Lit {
        search.gates().at_least(&self.tuples, least)
    }
}
