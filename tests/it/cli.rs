//! `temper check`: exit statuses, the JSON interface, and the flags.

mod daily;
mod downloads;
mod gradebook;
mod rubric;
#[cfg(unix)]
mod stopping;
mod text;
#[cfg(unix)]
mod watching;

use pretty_assertions::assert_eq;
use serde_json::json;

use crate::common::{Folder, check, each, temper};

const THREE: &str = "sig A {}\nfirst: run { some A }\nsecond: check { lone A } for 1\nfinal: run { some A } for 2\n";

#[test]
fn the_status_says_whether_all_is_as_hoped() {
    let cases = [
        ("run { some A }", 0),
        ("run { some A and no A }", 1),
        ("check { A in A }", 0),
        ("check { no A }", 1),
        ("check { no A } expect 1", 0),
        ("run { some A } expect 0", 1),
        ("run { some A and no A } expect 0", 0),
        ("run { some B }", 2),
        ("check { no A } run {} for 2 A, 3 A", 2),
    ];
    for (commands, status) in cases {
        assert_eq!(check(&format!("sig A {{}} {commands}"), &[]).status, status, "{commands}");
    }
}

#[test]
fn json_has_the_fixed_fields() {
    let text = "one sig A { n: Int }\nfact { A.n = 2 }\nyes: run {}\nno2: run { A.n = 3 }\n";
    let report = check(text, &["--format", "json"]).json();
    assert_eq!((&report["file"], &report["diagnostics"]), (&json!("m.als"), &json!([])));
    let (sat, unsat) = (&report["commands"][0], &report["commands"][1]);
    assert_eq!(json!([sat["index"], sat["kind"], sat["label"], sat["verdict"]]), json!([0, "run", "yes", "sat"]));
    assert_eq!(sat["instance"]["states"], json!([{"sigs": {"A": ["A$0"]}, "fields": {"A.n": [["A$0", 2]]}}]));
    assert_eq!(sat["scopes"]["bitwidth"], 4);
    assert_eq!(each(&unsat["core"], "text"), ["A.n = 3", "A.n = 2"]);
    let fact = &unsat["core"][1];
    assert_eq!(json!([fact["file"], fact["line"], fact["column"]]), json!(["m.als", 2, 8]));
    assert!(unsat["given"].is_array() && unsat["diagnostics"].is_array());
}

#[test]
fn one_bad_file_or_command_does_not_stop_the_rest() {
    let mixed = "sig A {} run {} for 2 A, 3 A run {}";
    let folder = Folder::with(&[("bad.als", "sig A {}\nrun { some B }"), ("mixed.als", mixed), ("good.als", THREE)]);
    let files = ["check", "bad.als", "absent.als", "mixed.als", "good.als"];
    let run = folder.temper(&[&files[..], &["--format", "json"]].concat());
    let reports = run.json_lines();
    assert_eq!(each(&json!(reports), "file"), files[1..]);
    let error = &reports[0]["diagnostics"][0];
    assert_eq!(json!([error["severity"], error["line"], error["column"]]), json!(["error", 2, 12]));
    assert_eq!(reports[1]["diagnostics"][0].get("line"), Some(&json!(null)));
    assert_eq!(each(&reports[2]["commands"], "verdict"), ["error", "sat"]);
    assert_eq!(each(&reports[3]["commands"], "verdict"), ["sat", "unsat", "sat"]);
    assert_eq!((run.status, run.stderr.as_str()), (2, ""));
    folder
        .temper(&files)
        .assert(2, &["bad.als:2:12", "absent.als", "5 commands: 4 as hoped, 1 with an error; 2 files rejected"]);
}

#[test]
fn commands_are_chosen_by_name_glob_or_index() {
    let labels = |selectors: &[&str]| {
        let flags: Vec<&str> = selectors.iter().flat_map(|selector| ["--command", selector]).collect();
        each(&check(THREE, &[&flags[..], &["--format", "json"]].concat()).json()["commands"], "label").join(" ")
    };
    assert_eq!(labels(&["second"]), "second");
    assert_eq!(labels(&["2"]), "final");
    assert_eq!(labels(&["fi*"]), "first final");
    assert_eq!(labels(&["*n?"]), "second");
    assert_eq!(labels(&["final", "0", "f*"]), "first final");
    for selector in ["fir", "3"] {
        check(THREE, &["--command", selector]).assert(2, &["no command of m.als matches", "1  check second"]);
    }
}

#[test]
fn output_is_the_same_however_many_threads_work() {
    let files = ["check", "specs/chomp-two-cannot-win.als", "specs/chomp.als", "--jobs"];
    assert_eq!(temper(&[&files[..], &["1"]].concat()), temper(&[&files[..], &["5"]].concat()));
}

#[test]
fn cores_come_for_runs_and_on_request_for_checks() {
    let has_core = |flags: &[&str]| {
        let text = "sig A {} fact { no A } run { some A } check { lone A }";
        let report = check(text, &[flags, &["--format", "json"]].concat()).json();
        [0, 1].map(|index| report["commands"][index].get("core").is_some())
    };
    assert_eq!(has_core(&[]), [true, false]);
    assert_eq!(has_core(&["--core"]), [true, true]);
    assert_eq!(has_core(&["--verdict-only"]), [false, false]);
}

#[test]
fn repeat_gives_different_instances_until_there_are_no_more() {
    let text = "one sig A { n: Int } run { A.n > 4 }";
    let report = &check(text, &["--repeat", "9", "--format", "json"]).json()["commands"][0];
    let value = |instance: &serde_json::Value| instance["states"][0]["fields"]["A.n"][0][1].as_i64().unwrap();
    let mut values: Vec<i64> = report["instances"].as_array().unwrap().iter().map(value).collect();
    values.sort_unstable();
    assert_eq!((values, &report["exhausted"]), (vec![5, 6, 7], &json!(true)));
    check(text, &["--repeat", "2"]).assert(0, &["2 instances found within this scope\n", "instance 2"]);
}

#[test]
fn overflow_wraps_unless_it_is_forbidden() {
    let text = "one sig A { n: Int } run { A.n > 0 and plus[A.n, 1] < 0 }";
    check(text, &[]).assert(0, &[]);
    check(text, &["--no-overflow"]).assert(1, &["4 Int (-8 to 7), no overflow"]);
}

#[test]
fn the_dialect_can_be_forced() {
    let old = "sig A { after: A } run {}";
    assert_eq!(["auto", "5", "6"].map(|dialect| check(old, &["--dialect", dialect]).status), [0, 0, 2]);
}

#[test]
fn times_appear_only_with_stats() {
    check(THREE, &["--stats"]).assert(0, &["parsing", "encoding", "solving", "gate", "clause"]);
    assert!(check(THREE, &["--stats", "--format", "json"]).json()["commands"][0]["stats"]["clauses"].is_u64());
    assert!(!check(THREE, &["--format", "json"]).stdout.contains("seconds"));
}

#[test]
fn bad_usage_is_refused_before_any_work() {
    for (flags, phrase) in [
        (&["--timeout", "0"][..], "positive number"),
        (&["--repeat", "x"], "--repeat"),
        (&["--solver", "no-such-solver"], "no program of that name"),
        (&["--core", "--verdict-only"], "cannot be used with"),
        (&["--certify", "--solver", env!("CARGO_BIN_EXE_temper")], "varisat only"),
    ] {
        let run = check(THREE, flags);
        run.assert(2, &[phrase]);
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn a_lasso_shows_what_changes_and_where_it_loops() {
    let text =
        "one sig A, B {} var sig On in A + B {} run { no On and after On = A and after always On' = A + B - On }";
    let lasso = [
        "state 0",
        "  On = {}",
        "state 1 (the loop starts here)",
        "  On = {A}   (+ A)",
        "state 2",
        "  On = {B}   (+ B  - A)",
        "then back to state 1, for ever",
    ];
    check(text, &[]).assert(0, &["1..10 steps", &lasso.join("\n  ")]);
}

#[test]
fn open_ended_steps_find_a_short_trace_or_say_how_far_they_looked() {
    let text = "var lone sig A {} fact { no A }";
    check(&format!("{text} check {{ always no A }} for 1.. steps"), &[]).assert(1, &["counterexample found"]);
    check(&format!("{text} check {{ eventually no A }} for 1.. steps"), &[]).assert(3, &["of up to 32 steps"]);
}

#[test]
fn fields_that_end_in_an_instant_are_shown_instant_by_instant() {
    let text = "open util/ordering[T] sig T {} one sig A { n: Int one -> T, on: set T }
        run { A.n = 1 -> first + 2 -> last and A.on = last } for 2";
    check(text, &[]).assert(0, &["  T    n       on\n  T$0  {A->1}  {}\n  T$1  {A->2}  {A}\n"]);
}

#[test]
fn a_file_without_commands_is_not_passed_in_silence() {
    check("", &[]).assert(0, &["run Default", "the model has no command of its own"]);
}

#[test]
fn people_get_short_names_from_other_modules_unless_they_clash() {
    let main = "open parts sig B {} run { one A and one this/B and one parts/B and A.f = C } for 1";
    let folder = Folder::with(&[("m.als", main), ("parts.als", "sig A { f: C } sig B {} one sig C {}")]);
    folder.temper(&["check", "m.als"]).assert(0, &["  A$0  C\n", "  B = {B$0}\n", "  parts/B = {parts/B$0}\n"]);
    folder.temper(&["check", "m.als", "--format", "json"]).assert(0, &[r#""parts/A.f":[["parts/A$0","parts/C$0"]]"#]);
    assert_eq!(folder.temper(&["eval", "m.als", "A$0 = parts/A$0", "B$0 = parts/B$0"]).stdout, "true\nfalse\n");
}

#[test]
fn no_line_of_a_core_stands_in_for_the_library() {
    let text = "open util/ordering[A] sig A {} one sig D extends A {} fact { some first } run { no first } for 2";
    let report = check(text, &["--format", "json"]).json();
    assert_eq!(each(&report["commands"][0]["core"], "file"), ["m.als", "util/ordering"]);
}

#[test]
fn a_sequence_of_ordered_atoms_stays_with_its_owner() {
    let text =
        "open util/ordering[Floor] sig Floor {} one sig Lift { route: seq Floor } run { Lift.route = 0 -> last }";
    check(text, &[]).assert(0, &["Floor, in order", "0->Floor$2"]);
}

#[test]
fn a_warning_of_several_commands_is_told_once_in_text_and_with_each_in_json() {
    let text = "sig Jar { beans: Int } fact { all j: Jar | j.beans < 50 } run {} run { one Jar } run { lone Jar }";
    let run = check(text, &[]);
    assert_eq!(run.stdout.matches("50 does not fit").count(), 1, "{}", run.stdout);
    run.assert(0, &["a warning above applies here too", "3 as hoped; 1 warning\n"]);
    for command in check(text, &["--format", "json"]).json()["commands"].as_array().unwrap() {
        assert_eq!(each(&command["diagnostics"], "code"), ["overflow"]);
    }
}

#[test]
fn comments_silence_the_warnings_of_verify_and_of_a_reference() {
    let game = "open util/ordering[Suit] abstract sig Suit {} one sig Cups, Coins extends Suit {}
        sig Position { cards: Int } pred valid[p: Position] { p.cards >= 0 }
        pred move[p, q: Position] { q.cards < p.cards } pred bare[p: Position] { p.cards = 0 } pred plain { some Suit }";
    let verify = ["verify", "m.als", "--losing", "bare", "--up-to", "2"];
    let grade = ["grade", "-r", "m.als", "m.als", "-p", "plain", "--scope", "2"];
    for (request, code) in [(&verify[..], "open-order"), (&grade[..], "constant-reference")] {
        Folder::with(&[("m.als", game)]).temper(request).assert(0, &[code]);
        let quiet = Folder::with(&[("m.als", &format!("// temper: allow-file {code}\n{game}"))]).temper(request);
        assert!(quiet.status == 0 && !(quiet.stdout + &quiet.stderr).contains(code));
    }
}
