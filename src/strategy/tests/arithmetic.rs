//! The search, each of the solvers and the SMT-LIB scripts, against trying every value.

use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;

use super::formulas::{Formula, Term, apply, pick};
use super::{for_seeds, load, names};
use crate::budget::Budget;
use crate::sat::{Backend, Program};
use crate::strategy::game::{Game, Role};
use crate::strategy::logic::{Linear, Prop, Solver, Symbolic, Terms, Var, fixed};

const RADIUS: i64 = 5;

#[test]
fn search_solver_and_diagrams_find_exactly_the_solutions() {
    let [mut tried, mut solved, mut drawn] = [0; 3];
    for_seeds(300, |seed, rng| {
        let formula = Formula::random(rng, 2, 3);
        let text = stating(&formula, &["a", "b"]);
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

/// A formula with sums, choices, remainders and quantifiers, but mostly no product of unknowns.
fn linear_formula(rng: &mut Rng, names: usize, depth: u32) -> Formula {
    let sum = |rng: &mut Rng| {
        let summand = |rng: &mut Rng| apply("mul", Term::Constant(rng.i64(-3..=3)), Term::Name(rng.usize(..names)));
        apply("plus", apply("plus", summand(rng), summand(rng)), Term::Constant(rng.i64(-6..=6)))
    };
    let term = |rng: &mut Rng| match rng.u32(..8) {
        0 => apply(pick(rng, &["larger", "smaller"]), sum(rng), sum(rng)),
        1 => apply(pick(rng, &["div", "rem"]), sum(rng), Term::Constant(rng.i64(2..=5))),
        2 => apply("rem", sum(rng), Term::Name(0)),
        _ => sum(rng),
    };
    match rng.u32(..if depth == 0 { 1 } else { 8 }) {
        0 => Formula::Compare(pick(rng, &["=", "=", "!=", "<", "<="]), [term(rng), term(rng)]),
        1 => Formula::Not(Box::new(Formula::random(rng, names, 2))),
        _ => {
            let parts = [(); 2].map(|()| linear_formula(rng, names, depth - 1));
            Formula::Join(pick(rng, &["and", "and", "and", "or", "iff"]), parts.to_vec())
        }
    }
}

/// A game whose predicate `it` is the formula, on this many fields.
fn stating(formula: &Formula, fields: &[&str]) -> String {
    let reads = fields.iter().map(|field| format!("p.{field}")).collect_vec();
    format!(
        "sig Position {{ {}: Int }} pred valid[p: Position] {{}} pred move[p, q: Position] {{}}
         pred it[p: Position] {{ {} }}",
        fields.join(", "),
        formula.text(&reads)
    )
}

fn has_solution(formula: &Formula, fields: usize) -> bool {
    (0..fields).map(|_| -RADIUS..=RADIUS).multi_cartesian_product().any(|key| formula.holds(&key))
}

#[test]
fn the_simplex_method_finds_a_solution_exactly_if_there_is_one() {
    let mut answers = Vec::new();
    for_seeds(400, |seed, rng| {
        let formula = linear_formula(rng, 3, 3);
        let text = stating(&formula, &["a", "b", "c"]);
        let model = load(&text);
        let budget = Budget::default();
        let mut game = Game::new(&model, &budget).unwrap();
        let prop = game.predicate("it", Role::Property).unwrap().prop;
        let ranges = game.within(RADIUS);
        let Ok(mut linear) = Linear::new(&mut game.terms, prop, ranges, &Backend::Auto) else { return };
        let Ok(found) = linear.solve(&mut game.terms, &budget.rationed(20_000)) else { return };
        assert_eq!(found.is_some(), has_solution(&formula, 3), "seed {seed}: {text}");
        answers.push(found.is_some());
    });
    assert!(answers.iter().counts().values().filter(|&&count| count >= 25).count() == 2, "{answers:?}");
}

#[test]
fn a_projection_holds_of_its_solution_and_only_where_there_is_one() {
    let mut covered = 0;
    for_seeds(300, |seed, rng| {
        let formula = linear_formula(rng, 4, 2);
        let text = stating(&formula, &["a", "b", "c", "d"]);
        let model = load(&text);
        let budget = Budget::default();
        let mut game = Game::new(&model, &budget).unwrap();
        let parts = [game.predicate("it", Role::Property).unwrap().prop, game.is_within(3)];
        let prop = game.terms.all(parts);
        let keys = (0..4).map(|_| -3..=3).multi_cartesian_product();
        let solutions = keys.filter(|key| formula.holds(key)).collect_vec();
        let (kept, hidden) = game.p.split_at(2);
        for _ in 0..solutions.len().min(4) {
            let solution = &solutions[rng.usize(..solutions.len())];
            let Ok(condition) = game.terms.project(prop, hidden, kept, fixed(&game.p, solution)) else { continue };
            for values in (0..2).map(|_| -4..=4).multi_cartesian_product() {
                let holds = game.terms.holds(condition, &fixed(kept, &values)).unwrap();
                let context = format!("at {values:?} from {solution:?}, seed {seed}: {text}");
                assert!(holds || !solution.starts_with(&values), "too strong {context}");
                assert!(!holds || solutions.iter().any(|other| other.starts_with(&values)), "too weak {context}");
                covered += usize::from(holds);
            }
        }
    });
    assert!(covered > 3_000, "the projections held at only {covered} values");
}

#[test]
fn a_script_is_written_even_when_no_work_is_left() {
    let budget = Budget::default().rationed(0);
    let mut terms = Terms::new(&budget);
    let var = terms.fresh();
    let num = terms.var(var);
    let prop = terms.at_most_zero(num);
    let script = terms.smtlib(prop, &[(var, "n".to_owned())], Vec::new()).unwrap();
    assert!(script.contains("(assert (<= n 0))"), "{script}");
}

#[test]
fn z3_finds_a_script_satisfiable_exactly_if_there_is_a_solution() {
    let Some(z3) = Program::find("z3".as_ref()) else {
        assert!(std::env::var_os("TEMPER_REQUIRE_Z3").is_none(), "z3 is not installed");
        return eprintln!("z3 is not installed, so this test is left out");
    };
    let mut answers = Vec::new();
    for_seeds(60, |seed, rng| {
        // At a single position, any slip in the meaning of an operator can show.
        let formula = Formula::random(rng, 2, 3);
        let key = [(); 2].map(|()| rng.i64(-RADIUS..=RADIUS));
        let model = load(&stating(&formula, &["a", "b"]));
        let budget = Budget::default();
        let mut game = Game::new(&model, &budget).unwrap();
        let prop = game.predicate("it", Role::Property).unwrap().prop;
        let constants = game.p.iter().copied().zip(names(&["a", "b"])).collect_vec();
        let ranges = game.within(RADIUS);
        let Ok(script) = game.terms.smtlib(prop, &constants, ranges) else { return };
        let pinned = format!("(assert (and (= (+ a 9) {}) (= (+ b 9) {})))(check-sat)", key[0] + 9, key[1] + 9);
        let file = tempfile::Builder::new().suffix(".smt2").tempfile().unwrap();
        std::fs::write(&file, script.replace("(check-sat)", &pinned)).unwrap();
        let Ok(output) = z3.run(&[file.path()], &budget.at_most(Duration::from_secs(1))).unwrap() else { return };
        if output.stdout.trim() != "unknown" {
            assert_eq!(
                output.stdout.trim(),
                if formula.holds(&key) { "sat" } else { "unsat" },
                "seed {seed}: {script}"
            );
            answers.push(formula.holds(&key));
        }
    });
    assert!(answers.contains(&true) && answers.contains(&false), "{answers:?}");
}
