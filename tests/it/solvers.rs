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
    use std::fs::File;
    use std::io::{BufRead, BufReader, Read};
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;

    use super::*;
    use crate::common::{Folder, Run, finish, program, tree};

    #[test]
    fn an_interrupt_is_unknown() {
        let folder = Folder::with(&[("quick.als", "run {}"), ("hard.als", ENDLESS)]);
        for solver in solvers() {
            let arguments = ["check", "quick.als", "hard.als", "--format", "json", "--solver", solver];
            let mut child = program(&folder.path(""), &arguments).spawn().unwrap();
            let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
            assert!(lines.next().unwrap().contains("quick.als"), "results come as they are ready");
            let signal = format!("sleep 0.3; kill -INT {}", child.id());
            assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
            assert!(lines.next().unwrap().contains(r#""code":"interrupted""#));
            assert_eq!(finish(child).status, 3);
        }
    }

    /// A model that has one instance, and a shell script with this name.
    fn folder_with_script(name: &str, script: &str) -> Folder {
        let model = "lone sig A, B {} run { some A + B and (some A implies no B) and (no B implies no A) }";
        let folder = Folder::with(&[("m.als", model), (name, &format!("#!/bin/sh\n{script}\n"))]);
        std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(0o755)).unwrap();
        folder
    }

    /// Solves that model with the script, which gets the DIMACS file as `$1`.
    fn with_script(script: &str, flags: &[&str]) -> Run {
        folder_with_script("solve", script).temper(&[&["check", "m.als", "--solver", "./solve"], flags].concat())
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
        let by_exit_code = format!("{tries_every_assignment} | grep -v SAT; exit 10");
        with_script(&by_exit_code, &[]).assert(0, &["A = {}", "B = {B$0}"]);
    }

    #[test]
    fn an_external_solver_that_misbehaves_gives_no_verdict() {
        with_script("echo s SATISFIABLE; echo v -1 -2 0", &[]).assert(2, &["do not satisfy the formula"]);
        with_script("exit 7", &[]).assert(2, &["printed neither", "7"]);
        with_script("exec sleep 60", &["--timeout", "0.3"]).assert(3, &["time limit"]);
        with_script("echo c reading; echo 'no licence found' >&2; exit 1", &[])
            .assert(2, &["it said: no licence found"]);
        with_script("echo s UNKNOWN", &[]).assert(3, &["? run", "gave up"]);
        with_script("echo INDETERMINATE", &[]).assert(3, &["gave up"]);
    }

    #[test]
    fn an_external_unsat_counts_only_if_nothing_speaks_against_it() {
        for script in ["echo s UNSATISFIABLE", "exit 20", r"printf 's UNSATISFIABLE\r\n'; exit 20"] {
            with_script(script, &["--verdict-only"]).assert(1, &["no instance"]);
        }
        with_script("echo s UNSATISFIABLE; exit 10", &[]).assert(2, &["its exit code means SATISFIABLE"]);
        with_script("echo s SATISFIABLE; exit 20", &[]).assert(2, &["its exit code means UNSATISFIABLE"]);
        with_script("echo s UNKNOWN; exit 20", &[]).assert(2, &["said UNKNOWN"]);
        with_script("echo s UNSATISFIABLE; echo s SATISFIABLE", &[]).assert(2, &["said both"]);
        with_script("echo s UNSATISFIABLE; echo disk full >&2; exit 1", &[]).assert(2, &["then failed", "disk full"]);
    }

    #[test]
    fn an_external_solver_takes_arguments_and_its_path_may_have_spaces() {
        let folder = folder_with_script("my tools/solve", r#"echo "$#:$1:$2" >&2; exit 1"#);
        let solve = |solver| folder.temper(&["check", "m.als", "--solver", solver]);
        solve("my tools/solve").assert(2, &["it said: 1:"]);
        solve("'my tools/solve' --quick 'a b'").assert(2, &["it said: 3:--quick:a b"]);
    }

    #[test]
    fn a_name_with_a_suffix_is_not_taken_for_another_program() {
        let folder = folder_with_script("minisat", "exit 20");
        let solve = |solver| {
            let mut command = program(&folder.path(""), &["check", "m.als", "--verdict-only", "--solver", solver]);
            finish(command.env("PATH", folder.path("")).spawn().unwrap())
        };
        solve("minisat").assert(1, &["no instance"]);
        for name in ["minisat.prover", "sat4j", "electrod.nuxmv", "m.als", ""] {
            solve(name).assert(2, &["invalid value", "The choices are auto, varisat"]);
        }
    }

    #[test]
    fn a_stopped_solver_leaves_no_process_and_no_file() {
        for signal in [None, Some("-INT"), Some("-TERM")] {
            // The child holds a named pipe open, so reading that ends only when the child does.
            let folder = folder_with_script("solve", "sleep 1000 > alive & wait");
            let run_here =
                |words: &[&str]| Command::new(words[0]).args(&words[1..]).current_dir(folder.path("")).status();
            assert!(run_here(&["mkfifo", "alive"]).unwrap().success());
            let temporary = Folder::with(&[]);
            let timeout = if signal.is_some() { "1000" } else { "2" };
            let mut command =
                program(&folder.path(""), &["check", "m.als", "--solver", "./solve", "--timeout", timeout]);
            let temper = command.env("TMPDIR", temporary.path("")).spawn().unwrap();

            let mut alive = File::open(folder.path("alive")).unwrap();
            assert_eq!(tree(&temporary.path("")).len(), 1, "the formula is there while the solver runs");
            if let Some(signal) = signal {
                assert!(run_here(&["sh", "-c", &format!("kill {signal} {}", temper.id())]).unwrap().success());
            }
            finish(temper).assert(3, &["unknown"]);
            assert!(tree(&temporary.path("")).is_empty(), "{signal:?}");
            assert_eq!(alive.read(&mut [0]).unwrap(), 0);
        }
    }

    #[test]
    fn the_memory_of_an_external_solvers_children_counts() {
        let hungry = r#"awk 'BEGIN { s = "x"; for (i = 0; i < 28; i++) s = s s; system("sleep 1000") }' & wait"#;
        with_script(hungry, &["--memory", "0.15", "--timeout", "60"]).assert(3, &["the memory limit of 0.15 GB"]);
    }
}

/// A graph whose degrees differ as far as they can has one shape, which symmetry breaking leaves one copy of.
#[test]
#[cfg(cadical)]
fn a_hard_search_gives_the_same_instance_on_every_run() {
    let text = "sig Team { rival: one Team, met: set Team } one sig Host in Team {}
        fact { rival = ~rival and met = ~met and no iden & rival and no met & (iden + rival) }
        run { no disj a, b: Team - Host | #a.met = #b.met } for exactly 12 Team, 5 Int";
    let [first, second] = [(); 2].map(|()| crate::common::check(text, &["--format", "json", "--verdict-only"]));
    assert_eq!((first.status, &first), (0, &second));
}
