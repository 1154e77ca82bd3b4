use super::reach::Frames;
use super::step::Bit;
use super::*;

/// Starts at 0 and counts up to `last`, where it stays. Also gives whether it is at each value.
fn counter(last: usize) -> (System, Vec<Lit>) {
    let mut circuit = Circuit::default();
    let first = circuit.input();
    let mut system = System { circuit, first, latches: Vec::new(), goals: Vec::new() };
    let bits: Vec<Lit> = (0..4).map(|_| system.flag()).collect();
    let mut is_at = |value: usize| system.circuit.all((0..4).map(|bit| bits[bit].signed(value >> bit & 1 == 1)));
    let values: Vec<Lit> = (0..16).map(&mut is_at).collect();
    let mut carry = !values[last];
    for now in bits {
        system.latches.push(Latch { now, next: system.circuit.xor(now, carry) });
        carry = system.circuit.and(now, carry);
    }
    (system, values)
}

fn is_proved(last: usize, goals: &[usize], rounds: usize) -> bool {
    let ways = [(Backend::Auto, None), (Backend::Varisat, None), (Backend::Auto, Some(0))];
    let answers = ways.map(|(backend, list_after)| {
        let (mut system, values) = counter(last);
        system.goals = goals.iter().map(|&goal| values[goal]).collect();
        system.has_no_fair_path(rounds, list_after, &backend, &Budget::default()).unwrap()
    });
    assert_eq!(answers, [answers[0]; 3]);
    answers[0]
}

#[test]
fn a_value_out_of_reach_takes_one_round() {
    assert!(is_proved(9, &[10], 1));
}

#[test]
fn a_value_that_is_passed_once_takes_two_rounds() {
    assert_eq!([1, 2].map(|rounds| is_proved(9, &[7], rounds)), [false, true]);
}

#[test]
fn a_value_that_stays_is_a_fair_path() {
    assert!(!is_proved(13, &[13], 6));
    assert!(!is_proved(13, &[], 6));
}

#[test]
fn a_fair_path_needs_every_goal() {
    assert!(is_proved(9, &[9, 3], 2));
}

#[test]
fn a_false_invariant_is_rejected() {
    let (mut system, values) = counter(5);
    let (bad, budget) = (system.flag(), Budget::default());
    system.latches.push(Latch { now: bad, next: values[8] });
    let mut frames = Frames::new(None, &Backend::Auto, &budget);
    assert!(frames.never_sets_last_latch(&system).unwrap());
    let set = |latch| Bit { latch, value: true };
    let is_bad = vec![set(4)];
    let is_high = vec![set(3)];
    let is_six_or_seven = vec![set(1), set(2)];
    let confirm = |cubes: &[&Vec<_>]| frames.confirm(&Vec::from_iter(cubes.iter().copied().cloned()), &is_bad).unwrap();
    assert!(confirm(&[&is_bad, &is_high, &is_six_or_seven]));
    assert!(!confirm(&[&is_bad, &is_high]), "7 leads to 8");
    assert!(!confirm(&[&is_high, &is_six_or_seven]), "it does not cover the bad states");
}
