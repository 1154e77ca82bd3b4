use std::time::Duration;

use itertools::Itertools;

use super::*;

/// Each pigeon has a hole of its own.
fn pigeonhole(pigeons: usize, holes: usize) -> (Cnf, Vec<Vec<Literal>>) {
    let mut cnf = Cnf::default();
    let sits: Vec<Vec<Literal>> = (0..pigeons).map(|_| (0..holes).map(|_| cnf.variable()).collect()).collect();
    sits.iter().for_each(|pigeon| cnf.add(pigeon));
    for [a, b] in sits.iter().array_combinations() {
        (0..holes).for_each(|hole| cnf.add(&[!a[hole], !b[hole]]));
    }
    (cnf, sits)
}

fn built_in() -> Vec<Backend> {
    let cadical = cfg!(cadical).then_some(Backend::Cadical);
    [Backend::Auto, Backend::Varisat, Backend::Certified].into_iter().chain(cadical).collect()
}

#[test]
fn assumptions_hold_for_one_call() {
    let (cnf, sits) = pigeonhole(4, 4);
    for backend in built_in() {
        let mut engine = Engine::new(&backend);
        let failed =
            engine.solve(&cnf, &[sits[2][3], sits[0][0], sits[1][0]], &Budget::default()).unwrap().unwrap_err();
        assert!(failed.contains(&sits[0][0]) && failed.contains(&sits[1][0]), "{backend:?}");
        let assignment = engine.solve(&cnf, &[sits[1][0]], &Budget::default()).unwrap().unwrap();
        assert!(cnf.clauses_with(&[sits[1][0]]).all(|clause| clause.iter().any(|&literal| assignment.of(literal))));
    }
}

#[test]
fn a_deadline_stops_every_solver() {
    let (cnf, _) = pigeonhole(30, 29);
    let allowed = Duration::from_millis(50);
    for backend in built_in() {
        let result = Engine::new(&backend).solve(&cnf, &[], &Budget::default().at_most(allowed));
        assert_eq!(result.unwrap_err(), Failure::Stopped(Stop::Timeout(allowed)), "{backend:?}");
    }
}

#[test]
fn the_checker_rejects_a_proof_that_is_cut_short_or_of_another_formula() {
    let budget = Budget::default();
    let (cnf, _) = pigeonhole(5, 4);
    let proof = varisat::prove(&cnf, &budget).unwrap().unwrap_err();
    assert_eq!(varisat::check_proof(&cnf, &proof, &budget), Ok(()));
    assert!(varisat::check_proof(&cnf, &proof[..proof.len() / 2], &budget).is_err());
    assert!(varisat::check_proof(&pigeonhole(5, 5).0, &proof, &budget).is_err());
}

#[test]
fn a_proof_is_checked_against_clauses_that_say_nothing() {
    let mut cnf = Cnf::default();
    let [a, b] = [(); 2].map(|()| cnf.variable());
    [&[b, !b][..], &[a], &[a], &[!a]].iter().for_each(|clause| cnf.add(clause));
    assert!(matches!(Engine::new(&Backend::Certified).solve(&cnf, &[], &Budget::default()), Ok(Err(_))));
}
