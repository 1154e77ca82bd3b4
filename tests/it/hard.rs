//! Hard commands: shapes that would otherwise not end, a verdict ahead of its core, and a command in parts.

use std::io::{BufRead, BufReader};

use varisat::Solver;

use crate::common::{Folder, check, each, program, tree};

/// The verdicts of a model's commands, none of which may take long.
fn verdicts(text: &str, flags: &[&str]) -> Vec<String> {
    let report = check(text, &[&["--verdict-only", "--format", "json", "--timeout", "120"], flags].concat()).json();
    each(&report["commands"], "verdict").into_iter().map(String::from).collect()
}

#[test]
fn records_with_a_key_are_counted_once_each() {
    let text = "enum Day { Mon, Tue, Wed } sig Room {}
        sig Booking { day: Day, room: Room }
        fact { no disj a, b: Booking | a.day = b.day and a.room = b.room }
        run {} for exactly 2 Room, 7 Booking";
    // Each room has one of 8 sets of days, and the rooms may be swapped: 8 * 9 / 2.
    check(text, &["--count"]).assert(0, &["36 instances"]);
}

#[test]
fn more_records_than_keys_need_no_search_through_their_renamings() {
    let text = "sig Shelf, Slot {} sig Crate { shelf: Shelf, slot: Slot }
        fact { all a: Shelf, b: Slot | lone shelf.a & slot.b }
        run {} for 5 Shelf, 5 Slot, exactly 25 Crate
        run {} for 5 Shelf, 5 Slot, exactly 26 Crate";
    assert_eq!(verdicts(text, &[]), ["sat", "unsat"]);
}

#[test]
fn counters_that_keep_a_remainder_are_proved() {
    let text = "one sig Jars { var left, right: Int }
        pred pour[from, to: Jars -> Int] {
            Jars.from >= 3 and Jars.from' = minus[Jars.from, 3] and Jars.to' = plus[Jars.to, 3]
        }
        fact { Jars.left = 61 and Jars.right = 59 and always (pour[left, right] or pour[right, left]) }
        check { always Jars.left != Jars.right } for 8 Int, 1.. steps";
    assert_eq!(verdicts(text, &["--prove"]), ["unsat"]);
}

/// The goal fails at once. Whether the fact can hold by itself, which a core asks, no solver finds out in hours.
const SLOW_CORE: &str = "one sig A { a, b, c: Int }
    fact { no none and mul[mul[A.a, A.b], A.c] != mul[A.a, mul[A.b, A.c]] }
    fact { A.a != 1 }
    run { A.a = 1 } for 24 Int";

#[test]
fn the_verdict_is_printed_before_the_core_is_found() {
    let folder = Folder::with(&[("m.als", SLOW_CORE)]);
    let mut child = program(&folder.path(""), &["check", "m.als", "--core"]).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().contains("no instance within this scope"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(lines.next(), None);
}

const COLOURS: &str = "enum Colour { Red, Green, Blue } sig Land { colour: Colour, borders: set Land }
    fact { no l: Land | l.colour in l.borders.colour }
    three: run { borders = Land -> Land - iden } for exactly 3 Land
    four: run { borders = Land -> Land - iden } for exactly 4 Land";

/// What a solver of the SAT competition would print, if the formula is satisfiable.
fn solution(dimacs: &str) -> Option<String> {
    let mut solver = Solver::new();
    solver.add_dimacs_cnf(dimacs.as_bytes()).unwrap();
    solver.solve().unwrap();
    let values: String = solver.model()?.iter().map(|literal| format!("{} ", literal.to_dimacs())).collect();
    Some(format!("s SATISFIABLE\nv {values}0\n"))
}

#[test]
fn cubes_cover_a_command() {
    let folder = Folder::with(&[("m.als", COLOURS)]);
    let run = folder.temper(&["check", "m.als", "--cubes", "5", "--dimacs", "parts/"]);
    run.assert(0, &["run three: not answered", "m-0-three-1.cnf", "m-1-four-5.cnf"]);
    let parts = tree(&folder.path("parts"));
    assert_eq!(parts.len(), 10);
    let (three, four): (Vec<_>, Vec<_>) = parts.iter().partition(|(name, _)| name.contains("three"));
    assert!(four.iter().all(|(_, part)| solution(part).is_none()));
    let found = three.iter().find_map(|(_, part)| solution(part)).expect("some part has an instance");

    if cfg!(unix) {
        std::fs::write(folder.path("found.txt"), found).unwrap();
        let shown = folder.temper(&["check", "m.als", "--command", "three", "--solver", "sh -c 'cat found.txt'"]);
        shown.assert(0, &["instance found", "Land"]);
    }
}

#[test]
fn cubes_need_a_place_and_a_number() {
    for flags in [&["--cubes", "4"][..], &["--cubes", "0", "--dimacs", "a/"], &["--cubes", "5000", "--dimacs", "a/"]] {
        assert_eq!(check(COLOURS, flags).status, 2, "{flags:?}");
    }
    let report = check(COLOURS, &["--cubes", "2", "--dimacs", "f.cnf", "-c", "four", "--format", "json"]).json();
    assert_eq!(report["commands"][0]["exports"], serde_json::json!(["f-1.cnf", "f-2.cnf"]));
}
