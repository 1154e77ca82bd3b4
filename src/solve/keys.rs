//! Finds keys: fields of a signature on which no two of its atoms agree, in any instance of a query.
//!
//! Models say that in many ways, often over several facts. So a solver decides it, from the constraints that mention
//! the fields and on a ration of work. A key that is not shown to be one is not used.

use std::cmp::Reverse;

use itertools::Itertools;

use super::Query;
use crate::circuit::Clausifier;
use crate::encode::Pair;
use crate::problem::{Halt, Key, Op, Problem, Term};
use crate::sat::Engine;

/// A smaller signature has too few renamings to matter.
const MIN_ATOMS: usize = 6;
/// A key may have this many values for each atom of the scope. With more, the larger relations outweigh the gain.
const MAX_VALUES_PER_ATOM: usize = 3;
const MAX_FIELDS: usize = 3;
/// How many of a signature's fields are looked at, and how many sets of them are tried.
const MAX_COLUMNS: usize = 12;
const MAX_CANDIDATES: usize = 16;
/// The ration for all signatures.
const TOTAL_WORK: u64 = 60_000;
/// The least rations for encoding the constraints that tell atoms apart, and for trying one key. Both grow with the scope.
const ENCODING_WORK: u64 = 4000;
const SOLVING_WORK: u64 = 3000;
/// The ration for encoding the other constraints on the fields.
const OTHER_ENCODING_WORK: u64 = 500;

/// Keys that can be used together. The problem is the query's, with all its constraints.
pub fn find(query: &Query, problem: &Problem) -> Result<Vec<Key>, Halt> {
    let tuning = problem.tuning;
    let mut keys: Vec<Key> = Vec::new();
    if !tuning.keys || !problem.classes.iter().any(|class| tuning.pays(class.len(), MIN_ATOMS)) {
        return Ok(keys);
    }
    let home = |object: u32| problem.objects[object as usize].home;
    let refers_to = |key: &Key, other: &Key| {
        key.columns.iter().flat_map(|(_, objects)| objects).any(|&object| home(object) == other.sig)
    };
    let with_class = |widest: Key| Some((problem.classes.iter().find(|class| home(class[0]) == widest.sig)?, widest));
    let signatures = Key::widest(query.model, problem)?.into_iter().filter_map(with_class);
    let ration = query.rationed(TOTAL_WORK);
    for (class, widest) in signatures.sorted_by_key(|(class, _)| Reverse(class.len())) {
        let mut candidates = candidates(&widest, class.len());
        candidates.retain(|key| !keys.iter().any(|other| refers_to(key, other) || refers_to(other, key)));
        if tuning.pays(class.len(), MIN_ATOMS) && !candidates.is_empty() {
            // If it was the whole budget that ran out, the search says so.
            keys.extend(first_proved(&ration, problem, class, candidates).unwrap_or(None));
        }
    }
    Ok(keys)
}

/// The sets of fields that would be worth using as a key, the likeliest and smallest first.
fn candidates(widest: &Key, atoms: usize) -> Vec<Key> {
    let columns = widest.columns.iter().take(MAX_COLUMNS).cloned();
    let subsets = (1..=MAX_FIELDS).flat_map(|count| columns.clone().combinations(count));
    let keys = subsets.map(|columns| Key { sig: widest.sig, columns });
    let small = keys.filter(|key| (1..=MAX_VALUES_PER_ATOM * atoms).contains(&key.size()));
    // A user who has a key in mind seldom gives a scope that is far above its number of values.
    small.sorted_by_key(|key| (2 * key.size() < atoms, key.size())).take(MAX_CANDIDATES).collect()
}

/// The constraints on these fields, the simplest first: those that may tell two atoms apart, and the others.
fn relevant_constraints(problem: &Problem, fields: &[Term]) -> (Vec<Term>, Vec<Term>) {
    let terms = &problem.terms;
    let is_variable = |term: Term| matches!(terms[term].op, Op::Var { .. });
    // As in `lone f.x`, `#f.x < 2`, `f.~f in iden`, `S - x`, `x != y` and `disj x, y`.
    let tells_atoms_apart = terms.containing(|term| match (terms[term].op, terms[term].operands.as_slice()) {
        (Op::AtMost(_) | Op::Count | Op::Iden, _) => true,
        (Op::Difference, &[_, removed]) => is_variable(removed),
        (Op::Equal | Op::Subset | Op::Intersection, &[a, b]) => is_variable(a) && is_variable(b),
        _ => false,
    });
    let mentions_fields = terms.containing(|term| fields.contains(&term));
    let mut relevant = problem.constraints.clone();
    relevant.retain(|&constraint| mentions_fields(constraint) && terms[constraint].timing.is_local());
    relevant.sort_by_key(|&constraint| terms[constraint].height);
    relevant.into_iter().partition(|&constraint| tells_atoms_apart(constraint))
}

fn first_proved(query: &Query, problem: &Problem, class: &[u32], candidates: Vec<Key>) -> Result<Option<Key>, Halt> {
    let values_of = |key: &Key| key.columns.iter().map(|(field, _)| problem.fields[field.0 as usize]).collect_vec();
    let fields = candidates.iter().flat_map(values_of).unique().collect_vec();
    let (telling, others) = relevant_constraints(problem, &fields);
    if telling.is_empty() {
        return Ok(None);
    }
    let mut pair = Pair::new(problem, class, &query.budget);
    let agreements: Vec<_> = fields.iter().map(|&field| pair.agree_on(field)).try_collect()?;
    let atoms = class.len() as u64;
    pair.assume(&others, &query.budget.rationed(OTHER_ENCODING_WORK + atoms * atoms / 2));
    pair.assume(&telling, &query.budget.rationed(ENCODING_WORK + atoms * atoms));

    let mut clauses = Clausifier::default();
    clauses.catch_up(pair.circuit(), &query.budget)?;
    let mut engine = Engine::new(&query.settings.side_backend());
    for key in candidates {
        let own_fields = values_of(&key);
        let own = fields.iter().zip(&agreements).filter(|(field, _)| own_fields.contains(field));
        let all_agree = own.map(|(_, &agree)| clauses.literal(pair.circuit(), agree)).collect_vec();
        let ration = query.budget.rationed(SOLVING_WORK + 64 * atoms);
        if let Ok(Err(_)) = engine.solve(clauses.cnf(), &all_agree, &ration) {
            return Ok(Some(key));
        }
    }
    Ok(None)
}
