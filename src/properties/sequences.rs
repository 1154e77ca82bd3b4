//! The numbers of instances are those of well-known sequences, and those that brute force counts.

use std::collections::BTreeSet;

use itertools::Itertools;
use pretty_assertions::assert_eq;

use super::generate::{self, Kind};
use super::{MAX_CANDIDATES, MAX_INSTANCES, attempts, brute, model_of, seeds};
use crate::answer::{Cores, Request, answer};
use crate::api::on_big_stack;
use crate::instance::{Atom, Instance, Relation};
use crate::problem::{Scopes, Tuning};

/// Brute force tries every renaming of up to this many objects.
const MAX_OBJECTS: usize = 4;

/// For 1, 2, … atoms, the relations `r` that meet `laws`: all of them, and those that differ in shape.
fn assert_counts(laws: &str, labelled: &[usize], unlabelled: &[usize]) {
    for (symmetry, expected) in [(false, labelled), (true, unlabelled)] {
        let count = |atoms| {
            let model = model_of(&format!("sig A {{ r: set A }} run {{ {laws} }} for exactly {atoms} A"));
            let request =
                Request { repeat: 10_000, tuning: Tuning { symmetry, ..Tuning::default() }, ..Request::default() };
            let outcome = answer(&model, &model.commands[0], &request);
            assert!(outcome.exhausted, "{laws} on {atoms} atoms");
            outcome.instances.len()
        };
        assert_eq!((1..=expected.len()).map(count).collect::<Vec<_>>(), expected, "{laws}, symmetry {symmetry}");
    }
}

#[test]
fn partial_orders() {
    assert_counts("no iden & r and r.r in r", &[1, 3, 19, 219], &[1, 2, 5, 16, 63]);
}

#[test]
fn equivalences() {
    assert_counts("A <: iden in r and r = ~r and r.r in r", &[1, 2, 5, 15, 52, 203], &[1, 2, 3, 5, 7, 11]);
}

#[test]
fn rooted_trees() {
    assert_counts("no iden & ^r and r in A -> lone A and one A - r.A", &[1, 2, 9, 64, 625], &[1, 1, 2, 4, 9]);
}

#[test]
fn free_trees() {
    let laws = "r = ~r and A -> A in *r and all a, b: A | a -> b in r implies b not in a.*(r - a -> b)";
    assert_counts(laws, &[1, 1, 3, 16, 125], &[1, 1, 1, 2, 3]);
}

#[test]
fn acyclic_digraphs() {
    assert_counts("no iden & ^r", &[1, 3, 25, 543], &[1, 2, 6, 31]);
}

#[test]
fn permutations() {
    assert_counts("r in A one -> one A", &[1, 2, 6, 24, 120], &[1, 2, 3, 5, 7]);
}

#[test]
fn graphs() {
    assert_counts("r = ~r and no iden & r", &[1, 2, 8, 64], &[1, 2, 4, 11, 34, 156]);
}

#[test]
fn functions() {
    assert_counts("r in A -> one A", &[1, 4, 27], &[1, 3, 7, 19, 47]);
}

/// A trace that goes round a cycle of at most `steps` states, which one renaming must match in all of them.
#[test]
fn periodic_traces() {
    let count = |lamps: u32, steps: u32| {
        let facts = format!("always Lit{} = Lit", "'".repeat(steps as usize));
        let text =
            format!("sig Lamp {{}} var sig Lit in Lamp {{}} run {{ {facts} }} for exactly {lamps} Lamp, {steps} steps");
        count_instances(&text)
    };
    // Each lamp has one of 2^steps patterns, so an instance is a multiset of those.
    assert_eq!([count(1, 3), count(2, 2), count(3, 2), count(2, 3)], [8, 10, 20, 36]);
}

fn count_instances(text: &str) -> usize {
    let model = model_of(text);
    let request = Request { repeat: usize::MAX, count: true, cores: Cores::Never, audits: false, ..Request::default() };
    let outcome = answer(&model, &model.commands[0], &request);
    assert!(outcome.exhausted || outcome.count.instances == 0, "{:?} in\n{text}", outcome.diagnostics);
    outcome.count.instances
}

/// The least of all renamings of the first states. Two lassos of up to `steps` states that agree on three
/// times as many agree for ever.
fn unrolled_shape(instance: &Instance, steps: usize) -> Vec<Relation> {
    let cycle = &instance.states[instance.loop_to.unwrap_or(0)..];
    let states = instance.states.iter().chain(cycle.iter().cycle()).take(3 * steps);
    let relations = states.flat_map(|state| state.sigs.iter().chain(&state.fields)).collect_vec();
    let renamed = |names: Vec<u32>| {
        let rename = |atom: &Atom| match *atom {
            Atom::Object(object) => Atom::Object(names[object as usize]),
            integer => integer,
        };
        let relation = |relation: &&Relation| relation.iter().map(|tuple| tuple.iter().map(rename).collect()).collect();
        relations.iter().map(relation).collect_vec()
    };
    let objects = instance.objects.len();
    (0..objects as u32).permutations(objects).map(renamed).min().expect("there is always one permutation")
}

/// The number of instances of the first command up to renaming, unless that is too much for brute force.
fn count_by_brute_force(text: &str) -> Option<usize> {
    let model = model_of(text);
    let command = &model.commands[0];
    let scopes = Scopes::derive(&model, &command.scopes, command.span, command.scopes.steps.is_some()).unwrap();
    let candidates = brute::candidates(&model, &scopes, MAX_CANDIDATES / 4)?;
    let instances = brute::instances((&model, command, &scopes), &candidates, false).unwrap();
    if instances.len() > MAX_INSTANCES || instances.first()?.objects.len() > MAX_OBJECTS {
        return None;
    }
    let steps = scopes.steps.map_or(Some(1), |steps| steps.max)? as usize;
    Some(instances.iter().map(|instance| unrolled_shape(instance, steps)).collect::<BTreeSet<_>>().len())
}

#[test]
fn random_models_have_as_many_instances_as_brute_force_counts() {
    on_big_stack(|| {
        for kind in [Kind::Relations, Kind::Ordered, Kind::Temporal] {
            let mut compared = 0;
            // Most models that are tried are too large, and finding that out takes long.
            let seeds = seeds().step_by(5);
            for seed in seeds.clone() {
                for text in attempts(seed).map(|attempt| generate::model(kind, attempt)) {
                    let Some(expected) = count_by_brute_force(&text).filter(|&count| count > 1) else { continue };
                    assert_eq!(count_instances(&text), expected, "seed {seed}:\n{text}");
                    compared += 1;
                    break;
                }
            }
            assert!(compared >= seeds.count().div_ceil(2), "only {compared} models of {kind:?} were compared");
        }
    });
}
