use itertools::iproduct;

use super::*;
use crate::budget::Budget;
use crate::sat::{Backend, Engine};

/// Evaluates a circuit whose inputs, in order, are the bits of `inputs`.
fn run(circuit: &Circuit, inputs: i64) -> Valuation {
    circuit.evaluate(|node| inputs >> (node - 1) & 1 == 1)
}

#[test]
fn arithmetic_is_exact_on_words_of_unequal_width() {
    for (left, right) in [(1, 1), (4, 4), (2, 5), (5, 2)] {
        let mut circuit = Circuit::default();
        let (a, b) = (circuit.word(left), circuit.word(right));
        let (sum, difference) = (circuit.add(&a, &b), circuit.subtract(&a, &b));
        let (product, wrapped) = (circuit.multiply(&a, &b, left + right), circuit.multiply(&a, &b, 3));
        let (quotient, remainder) = circuit.divide(&a, &b);
        let (less, equal, fits) = (circuit.less(&a, &b), circuit.equal(&a, &b), circuit.fits(&sum, 3));
        let raised = circuit.barrel(&a, &b, 2, Word::shifted_left);
        let lowered = circuit.barrel(&a, &b, 2, Word::shifted_right);
        for inputs in 0..1 << (left + right) {
            let values = run(&circuit, inputs);
            let (x, y) = (a.value(&values), b.value(&values));
            let found = [&sum, &difference, &product, &wrapped, &quotient, &remainder, &raised, &lowered];
            let (div, rem) = if y == 0 { (-x.signum(), x) } else { (x / y, x % y) };
            let wanted = [x + y, x - y, x * y, (x * y) << 61 >> 61, div, rem, x << (y & 3), x >> (y & 3)];
            assert_eq!(found.map(|word| word.value(&values)), wanted, "{x} and {y}");
            assert_eq!([less, equal, fits].map(|lit| values.of(lit)), [x < y, x == y, (-4..4).contains(&(x + y))]);
        }
    }
}

#[test]
fn constants_survive_the_round_trip() {
    for value in [0, 1, -1, 7, -8, i64::MAX, i64::MIN] {
        assert_eq!(Word::constant(value).as_constant(), Some(value));
    }
}

#[test]
fn counters_agree_with_counting() {
    for (size, wanted) in iproduct!(0..10, 0..11) {
        let mut circuit = Circuit::default();
        let lits: Vec<Lit> = (0..size).map(|_| circuit.input()).collect();
        let (enough, lone, count) = (circuit.at_least(&lits, wanted), circuit.at_most_one(&lits), circuit.count(&lits));
        for inputs in 0..1i64 << size {
            let (values, ones) = (run(&circuit, inputs), inputs.count_ones() as usize);
            assert_eq!((values.of(enough), values.of(lone)), (ones >= wanted, ones <= 1));
            assert_eq!(count.value(&values), ones as i64);
        }
    }
}

#[test]
fn clauses_have_the_assignments_of_the_circuit_as_it_grows() {
    const INPUTS: usize = 6;
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut engine = Engine::new(&Backend::Varisat);
        let (mut circuit, mut clauses) = (Circuit::new(seed % 4 != 0), Clausifier::default());
        // Each literal beside its truth table.
        let table = |input: usize| (0..64).fold(0u64, |table, row| table | (row >> input & 1) << row);
        let mut pool: Vec<(Lit, u64)> = (0..INPUTS).map(|input| (circuit.input(), table(input))).collect();
        let mut allowed = u64::MAX;
        for round in 0..40 {
            let [(a, x), (b, y), (c, z)] = [(); 3].map(|()| {
                let (lit, table) = pool[random.usize(pool.len().saturating_sub(8)..pool.len())];
                if random.bool() { (lit, table) } else { (!lit, !table) }
            });
            let (lit, table) = match random.u8(0..5) {
                0 => (circuit.xor(a, b), x ^ y),
                1 => (circuit.ite(a, b, c), x & y | !x & z),
                2 => (circuit.any([a, b, c]), x | y | z),
                _ => (circuit.or(a, b), x | y),
            };
            pool.push((lit, table));
            if round % 8 == 7 {
                circuit.assert(lit);
                allowed &= table;
                clauses.catch_up(&circuit, &Budget::default()).unwrap();
                let assumed = [clauses.literal(&circuit, a)];
                let answer = engine.solve(clauses.cnf(), &assumed, &Budget::default()).unwrap();
                assert_eq!(answer.is_ok(), allowed & x != 0, "seed {seed}");
                if let Ok(assignment) = answer {
                    let values = clauses.valuation(&circuit, &assignment);
                    let row = (0..INPUTS).fold(0, |row, input| row | u64::from(values.of(pool[input].0)) << input);
                    assert_eq!((allowed & x) >> row & 1, 1, "seed {seed}");
                }
            }
        }
    }
}
