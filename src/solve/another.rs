//! Finds an instance that differs from some known ones in a chosen part, whatever its atoms are called.
//!
//! The solver is told nothing of the known ones. Each time it finds one of them again, it is told to find something
//! else in that part. So only renamings of what is known are ever ruled out, and symmetry breaking stays sound.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Query;
use super::canonical::CanonicalForm;
use super::enumerate::{Behaviour, may_rename, next_instance};
use super::search::{Found, Search};
use super::shrink::{Aim, shrink};
use crate::circuit::Lit;
use crate::instance::{Atom, Instance, Relation, Window};
use crate::problem::Halt;

/// Where an instance has to differ.
#[derive(Clone, Copy)]
pub enum Difference<'a> {
    Anywhere,
    /// In all that these show, taken together.
    Within(&'a [Window]),
}

#[derive(PartialEq, Eq, Hash)]
enum Likeness {
    Whole(Behaviour),
    Part(CanonicalForm),
}

/// A shortest such instance, not yet re-checked. The query needs a bound on its steps.
pub fn another(query: &Query, difference: Difference, known: &[&Instance], aim: Aim) -> Result<Option<Instance>, Halt> {
    let known: FxHashSet<Likeness> =
        known.iter().map(|instance| difference.likeness(query, instance)).collect::<Result<_, Halt>>()?;
    let problem = query.problem()?;
    let mut search = query.side_search(&problem);
    let mut next = search.shortest()?;
    while let Some(mut found) = next {
        if !known.contains(&difference.likeness(query, &search.instance(query.model, &found)?)?) {
            // Shrinking may lead back to a known one, which is then ruled out like any other.
            found = shrink(query, &mut search, &[], found, aim, 0);
            let instance = search.instance(query.model, &found)?;
            if !known.contains(&difference.likeness(query, &instance)?) {
                return Ok(Some(instance));
            }
        }
        difference.exclude(&mut search, &found)?;
        next = next_instance(&mut search, found.length)?;
    }
    query.require_bound(&search)?;
    Ok(None)
}

impl Difference<'_> {
    fn likeness(self, query: &Query, instance: &Instance) -> Result<Likeness, Halt> {
        let Difference::Within(windows) = self else { return Ok(Likeness::Whole(Behaviour::of(instance, query)?)) };
        // The windows on one relation are merged, or else the atoms that pick their rows could not be renamed.
        let mut relations: BTreeMap<(usize, usize), Relation> = BTreeMap::new();
        for window in windows {
            relations.entry((window.position, window.relation)).or_default().extend(window.tuples(instance).cloned());
        }
        let form = CanonicalForm::of(relations.values(), |object| may_rename(query, instance, object), &query.budget)?;
        Ok(Likeness::Part(form))
    }

    fn exclude(self, search: &mut Search, found: &Found) -> Result<(), Halt> {
        let windows = match self {
            Difference::Within(windows) if windows.iter().all(|it| it.position < found.length as usize) => windows,
            // What a window on a later lap shows depends on the loop, so just this one lasso is ruled out.
            _ => return search.exclude(found),
        };
        let states = search.cells(found.length)?;
        let mut agreements: Vec<Lit> = Vec::new();
        for window in windows {
            for cell in &states[window.position][window.relation] {
                if !window.rows.admit(|column| cell.entries[column].object().map(Atom::Object)) {
                    continue;
                }
                agreements.push(match cell.read(&found.valuation) {
                    Some(tuple) => cell.holds(search.gates(), &tuple),
                    None => !cell.present,
                });
            }
        }
        let is_same = search.gates().all(agreements);
        search.gates().assert(!is_same);
        Ok(())
    }
}
