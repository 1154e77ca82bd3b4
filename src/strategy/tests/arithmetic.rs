//! The search, the solver and the decision diagrams against trying every value.

use itertools::Itertools;

use super::formulas::Formula;
use super::{for_seeds, load, names};
use crate::budget::Budget;
use crate::sat::Backend;
use crate::strategy::game::{Game, Role};
use crate::strategy::logic::{Prop, Solver, Symbolic, Terms, Var};

const RADIUS: i64 = 5;

#[test]
fn search_solver_and_diagrams_find_exactly_the_solutions() {
    let [mut tried, mut solved, mut drawn] = [0; 3];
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

        tried += 1;
        let mut by_diagrams = Symbolic::new(ranges.clone());
        let mut left = prop;
        let brief = budget.rationed(3000);
        let found = solutions(&mut game.terms, &game.p, |terms, is_new| {
            left = terms.all([left, is_new]);
            by_diagrams.solve(terms, left, &brief).ok()
        });
        if let Some(found) = found {
            assert_eq!(found.into_iter().sorted().collect_vec(), expected, "{context}");
            drawn += 1;
        }

        let cases = game.terms.cases(prop, &ranges);
        let of_case = |case: Prop| {
            let mut solver = Solver::new(ranges.clone(), &Backend::Auto);
            solver.assert(&mut game.terms, case).ok()?;
            solutions(&mut game.terms, &game.p, |terms, is_new| {
                solver.assert(terms, is_new).ok()?;
                solver.solve(terms, Prop::TRUE, &budget).ok()
            })
        };
        if let Some(found) = cases.into_iter().map(of_case).collect::<Option<Vec<_>>>() {
            assert_eq!(found.concat().into_iter().sorted().dedup().collect_vec(), expected, "{context}");
            solved += 1;
        }
    });
    assert!(solved * 10 > tried * 9, "the solver decided only {solved} of {tried}");
    assert!(drawn * 10 > tried * 7, "the diagrams decided only {drawn} of {tried}");
}

/// Asks for one solution after another, each time ruling out the last. `None` if `next` gives up.
fn solutions(
    terms: &mut Terms,
    vars: &[Var],
    mut next: impl FnMut(&mut Terms, Prop) -> Option<Option<Vec<i64>>>,
) -> Option<Vec<Vec<i64>>> {
    let mut found = Vec::new();
    let mut is_new = Prop::TRUE;
    while let Some(key) = next(terms, is_new)? {
        let mut equations = Vec::new();
        for (&var, &value) in vars.iter().zip(&key) {
            let sides = [terms.var(var), terms.constant(value)];
            equations.push(terms.equal(sides[0], sides[1]));
        }
        is_new = !terms.all(equations);
        found.push(key);
    }
    Some(found)
}
