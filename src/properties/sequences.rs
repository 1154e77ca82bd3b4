//! The numbers of instances of well-known structures are well-known sequences.

use std::collections::BTreeSet;

use pretty_assertions::assert_eq;

use super::{brute, model_of};
use crate::answer::{Request, answer};
use crate::problem::Tuning;

/// For 1, 2, … atoms, the relations `r` that meet `laws`: all of them, and those that differ in shape.
fn assert_counts(laws: &str, labelled: &[usize], unlabelled: &[usize]) {
    for (symmetry, expected) in [(false, labelled), (true, unlabelled)] {
        let count = |atoms| {
            let model = model_of(&format!("sig A {{ r: set A }} run {{ {laws} }} for exactly {atoms} A"));
            let request =
                Request { repeat: 10_000, tuning: Tuning { symmetry, ..Tuning::default() }, ..Request::default() };
            let outcome = answer(&model, &model.commands[0], &request);
            assert!(outcome.exhausted, "{laws} on {atoms} atoms");
            let shapes = || outcome.instances.iter().map(|it| brute::shape(&model, it)).collect::<BTreeSet<_>>().len();
            if symmetry { shapes() } else { outcome.instances.len() }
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
