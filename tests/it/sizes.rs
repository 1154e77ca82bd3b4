//! Watches the size of formulas, which unlike time is the same on every run. When a change to the
//! encoding moves a count, run the benchmark, and write the new count here if the change pays.

use pretty_assertions::assert_eq;

use crate::common::{Run, check, temper};

const FLAGS: [&str; 4] = ["--format", "json", "--verdict-only", "--stats"];

fn clauses(run: Run) -> Vec<u64> {
    let report = run.json();
    let commands = report["commands"].as_array().unwrap();
    commands.iter().map(|command| command["stats"]["clauses"].as_u64().unwrap()).collect()
}

#[test]
fn the_lab() {
    assert_eq!(
        clauses(temper(&[&["check", "specs/chomp.als"], &FLAGS[..]].concat())),
        [543, 540, 384, 391, 386, 406, 1127, 375, 376]
    );
}

#[test]
fn integer_fields_grow_with_the_bits() {
    let text = "sig Box { weight: Int } pred sorted { all disj a, b: Box | a.weight != b.weight }
        run sorted for exactly 6 Box, 8 Int
        run sorted for exactly 6 Box, 16 Int
        run sorted for exactly 6 Box, 32 Int";
    assert_eq!(clauses(check(text, &FLAGS)), [365, 725, 1445]);
}

#[test]
fn closure_and_counting() {
    let text = "sig Node { edges: set Node }
        check { no iden & ^edges implies lone Node or some Node - Node.edges } for 6
        run { all n: Node | #n.edges = 3 } for exactly 10 Node";
    assert_eq!(clauses(check(text, &FLAGS)), [341, 1338]);
}

#[test]
fn traces_grow_with_the_steps() {
    let text = "sig Job {} var sig Done in Job {}
        pred work { no Done and always (Done in Done' and lone Done' - Done) and eventually always Done = Job }
        run work for exactly 5 Job, 10..10 steps
        run work for exactly 5 Job, 20..20 steps";
    assert_eq!(clauses(check(text, &FLAGS)), [489, 1029]);
}
