//! The search and the solver against trying every value.

use itertools::Itertools;

use super::formulas::Formula;
use super::{for_seeds, load, names};
use crate::budget::Budget;
use crate::sat::Backend;
use crate::strategy::game::{Game, Role};
use crate::strategy::logic::{Prop, Solver};

const RADIUS: i64 = 5;

#[test]
fn search_and_solver_find_exactly_the_solutions() {
    let (mut solved, mut tried) = (0, 0);
    for_seeds(300, |seed, rng| {
        let formula = Formula::random(rng, 2, 3);
        let text = format!(
            "sig Position {{ a, b: Int }} pred valid[p: Position] {{}} pred move[p, q: Position] {{}}
             pred it[p: Position] {{ {} }}",
            formula.text(&names(&["p.a", "p.b"]))
        );
        let (model, budget, context) = (load(&text), Budget::default(), format!("seed {seed}: {text}"));
        let mut game = Game::new(&model, &budget).unwrap();
        let prop = game.predicate("it", Role::Property).unwrap().prop;
        let all = (-RADIUS..=RADIUS).cartesian_product(-RADIUS..=RADIUS).map(|(a, b)| vec![a, b]);
        let expected = all.clone().filter(|key| formula.holds(key)).collect_vec();

        for key in all {
            assert_eq!(game.meets(prop, &key), Ok(expected.contains(&key)), "at {key:?}, {context}");
        }
        let listing = game.positions(prop, RADIUS, 10_000);
        assert_eq!(listing.rows().sorted().dedup().collect_vec(), expected, "{context}");
        let ranges = game.within(RADIUS);
        let hull = game.terms.hull(prop, &ranges, &game.p);
        assert!(expected.iter().all(|key| hull[0].contains(key[0]) && hull[1].contains(key[1])), "{context}");

        let cases = game.terms.cases(prop, &ranges);
        let solutions = |case: Prop| {
            let (mut solver, mut found) = (Solver::new(ranges.clone(), &Backend::Auto), Vec::new());
            solver.assert(&mut game.terms, case).ok()?;
            while let Some(key) = solver.solve(&mut game.terms, Prop::TRUE, &budget).ok()? {
                let [a, b] = [0, 1].map(|at| {
                    let (num, value) = (game.terms.var(game.p[at]), game.terms.constant(key[at]));
                    !game.terms.equal(num, value)
                });
                let other = game.terms.any([a, b]);
                solver.assert(&mut game.terms, other).ok()?;
                found.push(key);
            }
            Some(found)
        };
        tried += 1;
        if let Some(found) = cases.into_iter().map(solutions).collect::<Option<Vec<_>>>() {
            assert_eq!(found.concat().into_iter().sorted().dedup().collect_vec(), expected, "{context}");
            solved += 1;
        }
    });
    assert!(solved * 10 > tried * 9, "the solver decided only {solved} of {tried}");
}
