//! Every solver stops when it is told to, and none is taken at its word where that can be checked.

use crate::common::{check, each, solvers};

/// No solver refutes this in hours: wide products do not depend on how they are grouped.
const ENDLESS: &str = "one sig A { a, b, c: Int }
    hard: check { mul[mul[A.a, A.b], A.c] = mul[A.a, mul[A.b, A.c]] } for 24 Int\n";

#[test]
fn running_out_of_time_is_unknown_and_yields_to_worse_news() {
    for solver in solvers() {
        let run = check(ENDLESS, &["--timeout", "0.3", "--solver", solver]);
        run.assert(3, &["? check hard: unknown", "time limit", "1 command: 1 unknown"]);
    }
    check(&format!("{ENDLESS} check {{ no A }}"), &["--timeout", "1"]).assert(1, &["1 not as hoped, 1 unknown"]);
}

#[test]
fn a_proof_can_be_certified() {
    let text = "sig A { f: A } check { some A implies some iden & ^f } for 4";
    check(text, &["--certify"]).assert(0, &["the solver's proof was checked"]);
    assert!(!check(text, &[]).stdout.contains("proof"));
}

#[test]
fn trivial_and_temporal_commands_are_certified_too() {
    let text = "sig A { f: A } var sig B in A {} fact { no B and always B' = B }
        check { A in A } check { always no B } run { some A } check { eventually some B } expect 1";
    let report = check(text, &["--certify", "--repeat", "3", "--format", "json"]).json();
    assert_eq!(each(&report["commands"], "verdict"), ["unsat", "unsat", "sat", "sat"]);
    assert_eq!([0, 1, 2].map(|index| report["commands"][index]["certified"] == true), [true, true, false]);
}

#[cfg(unix)]
mod unix {
    use std::io::{BufRead, BufReader};
    use std::os::unix::fs::PermissionsExt;

    use super::*;
    use crate::common::{Folder, Run, finish, program};

    #[test]
    fn an_interrupt_is_unknown() {
        let folder = Folder::with(&[("quick.als", "run {}"), ("hard.als", ENDLESS)]);
        for solver in solvers() {
            let arguments = ["check", "quick.als", "hard.als", "--format", "json", "--solver", solver];
            let mut child = program(&folder.path(""), &arguments).spawn().unwrap();
            let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
            assert!(lines.next().unwrap().contains("quick.als"), "results come as they are ready");
            let signal = format!("sleep 0.3; kill -INT {}", child.id());
            assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());
            assert!(lines.next().unwrap().contains(r#""code":"interrupted""#));
            assert_eq!(finish(child).status, 3);
        }
    }

    /// Solves a model that has one instance with a shell script, which gets the DIMACS file as `$1`.
    fn with_script(script: &str, flags: &[&str]) -> Run {
        let model = "lone sig A, B {} run { some A + B and (some A implies no B) and (no B implies no A) }";
        let folder = Folder::with(&[("m.als", model), ("solve", &format!("#!/bin/sh\n{script}\n"))]);
        std::fs::set_permissions(folder.path("solve"), PermissionsExt::from_mode(0o755)).unwrap();
        folder.temper(&[&["check", "m.als", "--solver", "./solve"], flags].concat())
    }

    #[test]
    fn an_external_solver_gives_the_instance() {
        let tries_every_assignment = r#"awk '
            /^p/ { n = $3 } /^[-0-9]/ { clauses[++m] = $0 }
            function value(literal,  v) { v = literal < 0 ? -literal : literal; return int(bits / 2^(v-1)) % 2 ? v : -v }
            END { for (bits = 0; bits < 2^n; bits++) {
                for (c = met = 1; met && c <= m; c++) {
                    met = 0
                    for (k = split(clauses[c], literals) - 1; k > 0; k--) met += value(literals[k]) == literals[k]
                }
                if (met) { print "s SATISFIABLE"; for (k = 1; k <= n; k++) print "v", value(k); exit }
            } }' "$1""#;
        with_script(tries_every_assignment, &["--stats"]).assert(0, &["A = {}", "B = {B$0}", "(external)"]);
        let like_minisat = format!(r#"echo SATISFIABLE; [ -z "$2" ] || {tries_every_assignment} | tr -d v > "$2""#);
        with_script(&like_minisat, &[]).assert(0, &["A = {}", "B = {B$0}"]);
    }

    #[test]
    fn an_external_solver_that_misbehaves_gives_no_verdict() {
        with_script("echo s SATISFIABLE; echo v -1 -2 0", &[]).assert(2, &["do not satisfy the formula"]);
        with_script("exit 7", &[]).assert(2, &["printed neither", "7"]);
        with_script("exec sleep 60", &["--timeout", "0.3"]).assert(3, &["time limit"]);
    }
}

/// A graph whose degrees differ as far as they can has one shape, which symmetry breaking leaves one copy of.
#[test]
#[cfg(feature = "cadical")]
fn a_hard_search_gives_the_same_instance_on_every_run() {
    let text = "sig Team { rival: one Team, met: set Team } one sig Host in Team {}
        fact { rival = ~rival and met = ~met and no iden & rival and no met & (iden + rival) }
        run { no disj a, b: Team - Host | #a.met = #b.met } for exactly 12 Team, 5 Int";
    let [first, second] = [(); 2].map(|()| crate::common::check(text, &["--format", "json", "--verdict-only"]));
    assert_eq!((first.status, &first), (0, &second));
}
