//! The audits: where each fires, where it stays quiet, and what it says.
//!
//! In the models of `tests/audits/`, a command's line ends in `// gives CODE, …` if it has diagnostics.

use itertools::Itertools;
use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::common::{Folder, check, each, solvers, temper};
use crate::transcripts::quotes;

const MODELS: [&str; 9] = [
    "bodies",
    "facts",
    "facts-over-time",
    "numbers",
    "premises",
    "silenced",
    "starts-ordered",
    "starts-temporal",
    "starts-timed",
];

fn path(model: &str) -> String {
    format!("{}/tests/audits/{model}.als", env!("CARGO_MANIFEST_DIR"))
}

fn command(model: &str, index: usize) -> Value {
    temper(&["check", &path(model), "--command", &index.to_string(), "--format", "json"]).json()["commands"][0].take()
}

#[test]
fn each_command_gets_just_the_warnings_beside_it_and_keeps_its_verdict() {
    for (model, solver) in MODELS.into_iter().cartesian_product(solvers().collect_vec()) {
        let run = temper(&["check", &path(model), "--solver", solver, "--format", "json"]);
        run.assert(0, &[]);
        let text = std::fs::read_to_string(path(model)).unwrap();
        for command in run.json()["commands"].as_array().unwrap() {
            let line = text.lines().nth(command["line"].as_u64().unwrap() as usize - 1).unwrap();
            let codes = line.split_once("// gives ").map(|(_, codes)| codes.split(", ").collect_vec());
            assert_eq!(each(&command["diagnostics"], "code"), codes.unwrap_or_default(), "{solver}, {model}: {line}");
        }
    }
}

#[test]
fn without_audits_there_are_the_same_verdicts_and_no_warnings() {
    let paths = MODELS.map(path);
    let run =
        temper(&[&["check", "--verdict-only", "--deny-warnings"], &paths.each_ref().map(String::as_str)[..]].concat());
    run.assert(0, &[]);
    assert!(!run.stdout.contains("warning"), "{}", run.stdout);
}

#[test]
fn the_output_is_the_same_on_every_run() {
    let paths = MODELS.map(path);
    let run =
        |jobs| temper(&[&["check", "--core", "--jobs", jobs], &paths.each_ref().map(String::as_str)[..]].concat());
    assert_eq!(run("1"), run("3"));
}

#[test]
fn the_buggy_strategy_is_told_to_exclude_the_squares() {
    let report = temper(&["check", "specs/chomp.als", "--format", "json"]).json();
    let commands = report["commands"].as_array().unwrap();
    let warned = commands.iter().filter(|it| it["diagnostics"][0].is_object()).exactly_one().ok().unwrap();
    let warning = &warned["diagnostics"][0];
    assert_eq!(
        (&warned["label"], &warning["excluded"], &warning["starts"]),
        (&"BuggyWorks".into(), &7.into(), &49.into())
    );
    assert!(warning["message"].as_str().unwrap().ends_with("7 of 49 starts, those with `rows = cols`"), "{warning}");
}

#[test]
fn starts_that_only_padding_excludes_are_told_apart() {
    // Emptying the pile is right, but there is nothing to take once it is empty, and nothing to take from 0.
    let model = "open util/ordering[Turn]
        sig Turn { pile: Int }
        fact { first.pile >= 0 and first.pile <= 4 }
        fact { all t: Turn - last | t.next.pile >= 0 and t.next.pile <= t.pile }
        pred takeOne { all t: Turn - last | t.next.pile = minus[t.pile, 1] }
        check { takeOne implies some t: Turn | t.pile = 0 } for 5 Turn";
    let warning = check(model, &["--format", "json"]).json()["commands"][0]["diagnostics"][0].take();
    let message = warning["message"].as_str().unwrap();
    assert!(message.ends_with("4 of 5 starts: the one with `pile = 0`, and 3 more because of padding"), "{message}");
    assert_eq!(warning["padded"], 3);
}

#[test]
fn a_conjunct_of_an_invariant_may_have_a_needless_premise() {
    let model = |claim| format!("sig A {{}} sig B in A {{}} fact {{ lone B }} check {{ {claim} }}");
    check(&model("some A implies lone B"), &["--deny-warnings"]).assert(1, &["[unused-premise]"]);
    check(&model("B in A and (some A implies lone B)"), &["--deny-warnings"]).assert(0, &[]);
}

#[test]
fn a_union_that_is_added_up_is_not_called_a_wrong_sum() {
    let model = "one sig Tip { cents: Int } run { mul[2, 1 + Tip.cents] = 6 }";
    check(model, &[]).assert(0, &["that gives the sum, unless both numbers are equal"]);
}

#[test]
fn starts_are_counted_up_to_renaming_and_described() {
    let cases = [
        ("starts-ordered", 0, "2 of 7 starts, those with `rem[heap, 3] = 0`"),
        ("starts-ordered", 2, "1 of 6 starts, the one with `heap = 6`"),
        ("starts-temporal", 0, "2 of 4 starts, those with `#Waiting > 1`"),
        ("starts-timed", 0, "1 of 4 starts, the one with `ajar = {}`"),
    ];
    for (model, index, summary) in cases {
        let message = &command(model, index)["diagnostics"][0]["message"];
        assert!(message.as_str().unwrap().ends_with(summary), "{message}");
    }
}

#[test]
fn an_audit_that_runs_out_says_so() {
    let model = |premise: &str| {
        let counter = "one sig C { var n: Int }\nfact { always (C.n' = C.n or C.n' = 0) }";
        format!("{counter}\ncheck {{ (always {premise}) implies always C.n' = C.n }} for 20 Int, 2 steps")
    };
    check(&model("(C.n' = C.n and C.n != 1)"), &[]).assert(0, &["[excluded-start]", "excludes at least 1 start (of "]);
    let run = check(&model("C.n' = C.n"), &["--deny-warnings"]);
    run.assert(0, &["note[audit-incomplete]: the audit `excluded-start` could not tell"]);
}

#[test]
fn a_proof_for_all_lengths_is_not_called_vacuous_for_want_of_long_traces() {
    let model = "one sig C { var n: Int }
        fact { C.n = 0 and always C.n' = (C.n < 40 implies plus[C.n, 1] else C.n) }
        check { always (C.n = 40 implies C.n' = 40) } for 7 Int, 1.. steps";
    let report = check(model, &["--prove", "--format", "json"]).json();
    assert_eq!(each(&report["commands"][0]["diagnostics"], "code"), ["proved", "audit-incomplete"]);
}

#[test]
fn inconsistent_facts_come_with_their_core_and_the_scope_that_would_do() {
    let report = command("facts", 0);
    assert_eq!(each(&report["core"], "text"), ["a.seat != b.seat"]);
    assert_eq!(each(&report["given"], "text"), ["exactly 3 Guest", "2 Chair", "seat: Chair"]);
    assert!(report["diagnostics"][0]["hints"][1].as_str().unwrap().ends_with("`2 Guest` or `3 Chair`"), "{report}");
}

#[test]
fn overflow_names_the_expression_and_the_scope_that_would_do() {
    for (index, text, scope) in [(0, "100", "`8 Int`"), (3, "#Coin", "`5 Int`"), (4, "plus[a.balance, 1]", "`5 Int`")] {
        let warning = &command("numbers", index)["diagnostics"][0];
        assert_eq!(warning["text"], text);
        assert!(warning["hints"][0].as_str().unwrap().contains(scope), "{warning}");
    }
}

#[test]
fn only_a_warning_that_is_not_silenced_is_denied() {
    let model = "sig A {}\npred todo {}\nrun { todo }\nrun { todo and some A }";
    check(model, &[]).assert(0, &["warning[empty-body]: the", "a warning above applies here too", "; 1 warning"]);
    check(model, &["--deny-warnings"]).assert(1, &["2 as hoped"]);
    check(&model.replace("{}\nrun", "{} // temper: allow empty-body\nrun"), &["--deny-warnings"]).assert(0, &[]);
}

#[test]
fn a_sweep_warns_only_where_the_verdict_flips() {
    let model = "sig Dancer { partner: Dancer }
        fact { partner = ~partner and no partner & iden }
        run {} for exactly 4 Dancer
        check { partner.partner in iden } for 4";
    let report = check(model, &["--sweep", "--format", "json"]).json();
    let [paired, lawful] = [0, 1].map(|index| &report["commands"][index]);
    assert_eq!(each(&paired["sweep"], "verdict"), ["sat", "unsat", "sat", "unsat", "sat"]);
    assert_eq!(each(&paired["diagnostics"], "code"), ["scope-sensitive"]);
    assert_eq!(each(&lawful["sweep"], "text"), ["for 2", "for 3", "for 4", "for 5", "for 6"]);
    assert_eq!(each(&lawful["diagnostics"], "code"), [""; 0]);
    check(model, &["--sweep"]).assert(0, &["for exactly 4 Dancer  instance (as written)"]);
}

#[test]
#[cfg_attr(not(cadical), ignore = "the docs quote the instances that CaDiCaL finds")]
fn the_page_quotes_what_its_examples_print_and_its_repairs_work() {
    assert!(confirm_page(include_str!("../../docs/audits.md")) >= 7);
}

/// A block tagged `alloy NAME` is a file. One tagged `diff NAME` repairs it, to be saved as `new-NAME`. Gives the
/// number of repairs.
pub fn confirm_page(page: &str) -> usize {
    let (mut files, mut repaired) = (Vec::<(String, String)>::new(), Vec::new());
    for (fence, block) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        match fence.split_once(' ') {
            Some(("alloy", name)) => files.push((name.to_owned(), block.to_owned())),
            Some(("diff", name)) => {
                let lines = |sign| block.lines().filter_map(|line| line.strip_prefix(sign)).join("\n");
                let (_, old) = files.iter().find(|file| file.0 == name).unwrap();
                files.push((format!("new-{name}"), old.replace(&lines('-'), &lines('+'))));
                repaired.push(format!("new-{name}"));
            }
            _ => {}
        }
    }
    let folder = Folder::with(&files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect_vec());
    quotes(page).iter().for_each(|quote| quote.confirm(&folder));
    for name in &repaired {
        let run = folder.temper(&["check", name]);
        assert!(run.status < 2 && !run.stdout.contains("warning"), "{name}: {run:#?}");
    }
    repaired.len()
}
