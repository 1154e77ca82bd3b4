//! `temper verify` as a user meets it.

mod files;
mod meaning;

use itertools::Itertools;
use serde_json::json;

use crate::common::{Folder, Run, each, solvers, specs, temper};

const TAKE: &str = "sig Position { n: Int }
pred valid[p: Position] { p.n >= 0 }
pred move[p, q: Position] { q.n < p.n and q.n >= minus[p.n, 3] }
pred four[p: Position] { rem[p.n, 4] = 0 }
pred other[p: Position] { not four[p] }
pred leaveFour[p, q: Position] { four[q] }
";

fn verify(text: &str, options: &str) -> Run {
    let arguments = ["verify", "game.als"].into_iter().chain(options.split_whitespace()).collect_vec();
    Folder::with(&[("game.als", text)]).temper(&arguments)
}

/// Runs the claims that a model lists in comments, as in `// --losing p --prove   fails misclassified`.
fn confirm_claims(name: &str, text: &str) -> Vec<String> {
    let claims = text.lines().filter_map(|line| line.strip_prefix("//")?.trim().strip_prefix("--")?.split_once("  "));
    let confirm = |(options, expected): (&str, &str)| {
        let run = verify(text, &format!("--{options} --format json"));
        let answer = run.json();
        let found = [&answer["verdict"], &answer["reason"]].into_iter().filter_map(|it| it.as_str()).join(" ");
        assert_eq!(found, expected.trim(), "{name} --{options}: {answer:#}");
        let verdict = answer["verdict"].as_str().unwrap();
        let status = [("proved", 0), ("holds", 0), ("fails", 1), ("error", 2), ("unknown", 3)];
        assert!(status.contains(&(verdict, run.status)), "{name} --{options}: status {}", run.status);
        verdict.to_owned()
    };
    claims.map(confirm).collect()
}

#[test]
fn each_game_in_specs_has_true_and_false_claims_that_fare_as_it_says() {
    let games = specs().into_iter().filter(|(path, _)| path.starts_with("games")).collect_vec();
    assert!(games.len() >= 7);
    for (path, text) in games {
        let verdicts = confirm_claims(&path, &text);
        assert!(verdicts.iter().any(|it| it == "fails") && verdicts.iter().any(|it| it == "holds"), "{path}");
    }
}

#[test]
fn games_of_other_kinds_fare_as_they_say() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/games")).unwrap() {
        let path = entry.unwrap().path();
        let verdicts = confirm_claims(&path.display().to_string(), &std::fs::read_to_string(&path).unwrap());
        assert!(!verdicts.is_empty(), "{path:?}");
    }
}

#[test]
fn the_pet_store_has_the_moves_of_the_bar() {
    temper(&["check", "specs/games/halving.als", "--verdict-only"]).assert(0, &["sameMoves: no counterexample"]);
}

#[test]
fn a_hook_refutes_the_claim_about_equal_arms() {
    let options = "verify specs/games/chomp-staircase.als --strategy biteTwoTwo --from equalArms --up-to 5";
    temper(&options.split(' ').collect_vec()).assert(1, &["start at tiles = {R1->2, R2->1, R3->0, R4->0, R5->0}"]);
}

#[test]
fn a_failure_gives_the_play_the_line_at_fault_and_a_count() {
    let options = "verify specs/games/break-chomp.als --strategy cutToOneRow --from notSquare --up-to 10 --format json";
    let answer = temper(&options.split(' ').collect_vec()).json();
    assert_eq!(each(&answer["play"], "text"), ["rows = 2, cols = 3", "rows = 1, cols = 3", "rows = 1, cols = 1"]);
    assert_eq!(each(&answer["play"], "to_move"), ["strategy", "opponent", "strategy"]);
    assert_eq!(answer["play"][0]["position"], json!({"rows": 2, "cols": 3}));
    assert_eq!(answer["advice"]["text"], "q.rows = 1");
    // The strategy wins just the bars with a single row or column.
    assert_eq!([&answer["starts"]["count"], &answer["starts"]["failing"]], [90, 72]);
}

#[test]
fn advice_tells_a_strategy_that_permits_too_much() {
    let text = format!("{TAKE} pred any[p, q: Position] {{}}");
    let phrases = ["the move to n = 0 wins, but `any` also permits the one to n = 1"];
    verify(&text, "--strategy any --from other --up-to 9").assert(1, &phrases);
}

#[test]
fn a_proof_shows_its_obligations_and_its_range_on_each_solver() {
    for solver in solvers() {
        let answer =
            verify(TAKE, &format!("--strategy leaveFour --from other --prove --solver {solver} --format json")).json();
        assert_eq!((&answer["verdict"], &answer["range"]), (&json!("proved"), &json!(1 << 30)));
        let names = ["move-exists", "invariant-restored", "play-ends", "stays-in-range"];
        assert_eq!(each(&answer["obligations"], "name"), names);
    }
    verify(TAKE, "--losing four --prove --bits 40").assert(0, &["within 2^40 of zero"]);
}

#[test]
fn a_proof_that_does_not_go_through_names_the_obligation_and_the_position() {
    let text = format!("{TAKE} pred nine[p: Position] {{ p.n = 9 }}");
    verify(&text, "--strategy leaveFour --from nine --prove").assert(3, &["restores `nine`, at n = 9", "--invariant"]);
}

#[test]
fn a_strategy_that_only_assists_is_not_passed_off_as_winning() {
    let text = format!("{TAKE} pred takeOne[p, q: Position] {{ q.n = minus[p.n, 1] }}");
    for method in ["--prove", "--up-to 9"] {
        verify(&text, &format!("--losing four --strategy leaveFour {method}")).assert(0, &["`leaveFour` wins from"]);
        let doubt = "the verdict is not about `takeOne`, which does not win from n = 2";
        verify(&text, &format!("--losing four --strategy takeOne {method}")).assert(0, &[doubt]);
        let both = verify(&text, &format!("--losing four --strategy takeOne --from other {method} --format json"));
        assert_eq!((both.status, each(&both.json()["claims"], "verdict")[0]), (1, "fails"));
    }
}

#[test]
fn a_difference_of_sets_that_looks_like_arithmetic_gets_a_warning() {
    let text = TAKE.replace("q.n < p.n and q.n >= minus[p.n, 3]", "q.n = p.n - 1");
    verify(&text, "--losing four --up-to 5").assert(1, &["int-set-operator", "minus[p.n, 1]"]);
    assert_eq!(verify(TAKE, "--losing four --up-to 5 --format json").json()["diagnostics"], json!([]));
}

#[test]
fn an_order_that_is_not_the_written_one_gets_a_warning() {
    let game = "sig Position { at: Step } pred valid[p: Position] {} pred move[p, q: Position] { q.at = p.at.next }
                pred start[p: Position] { p.at = Low }";
    let open = format!("open util/ordering[Step] abstract sig Step {{}} one sig Low, High extends Step {{}} {game}");
    verify(&open, "--winning start --up-to 1").assert(1, &["open-order", "`enum Step"]);
    let written =
        verify(&format!("enum Step {{ Low, High }} {game}"), "--winning start --up-to 1 --format json").json();
    assert_eq!(json!([written["verdict"], written["diagnostics"]]), json!(["holds", []]));
}

#[test]
fn a_time_limit_is_no_pass() {
    for method in ["--prove", "--up-to 1000000"] {
        verify(TAKE, &format!("--losing four {method} --timeout 0.000001")).assert(3, &["unknown", "time limit"]);
    }
}

#[test]
fn what_is_no_game_is_refused_with_the_reason() {
    let with = |more: &str| format!("{TAKE}{more}");
    let cases = [
        ("sig Board {}".to_owned(), "sig Position { n: Int }"),
        (TAKE.replace("pred valid", "pred legal"), "pred valid[p: Position]"),
        (TAKE.replace("pred move", "pred step"), "pred move[p, q: Position]"),
        (TAKE.replace("move[p, q: Position]", "move[p, q: Position, k: Int]"), "`move` has the wrong shape"),
        (TAKE.replace("four[p: Position]", "four[p: set Position]"), "the shape wanted is `pred four[p: Position]"),
        (with("fact { all p: Position | p.n < 5 }"), "cannot speak of `Position`"),
        (TAKE.replace("{ n: Int }", "{ n: Int } { n < 5 }"), "cannot speak of `Position`"),
        (TAKE.replace("p.n >= 0", "some q: Position | q.n < p.n"), "ranges over all positions"),
        (TAKE.replace("p.n >= 0", "p.n in univ.n"), "ranges over all positions"),
        (TAKE.replace("p.n >= 0", "#Position > 1"), "ranges over all positions"),
        (TAKE.replace("n: Int", "n: Int, parent: Position"), "holds positions"),
        (TAKE.replace("n: Int", "n: set Int"), "an unknown set of integers"),
        (TAKE.replace("n: Int", "n: Int, r: E lone -> E -> one E") + "enum E { A, B }", "switch each other off"),
        (TAKE.replace("n: Int", "n: Int, owner: Person") + "var sig Person {}", "whose atoms are not fixed"),
        (TAKE.replace("p.n >= 0", "p.n < max"), "the greatest integer"),
        (TAKE.replace("p.n >= 0", "p.n > 0 and p.n < 0"), "no position meets `valid`"),
        (with("enum E { A, B } fact { A = B }"), "the facts contradict each other"),
        (with("pred broken {"), "error"),
    ];
    for (text, phrase) in cases {
        for method in ["--prove", "--up-to 3"] {
            verify(&text, &format!("--losing four {method}")).assert(2, &[phrase]);
        }
    }
}

#[test]
fn a_claim_that_does_not_fit_is_refused() {
    let text = format!("{TAKE} pred never[p: Position] {{ p.n < 0 }} pred large[p: Position] {{ p.n > 99 }}");
    for (options, phrase) in [
        ("--strategy leaveFuor --prove", "did you mean `leaveFour`?"),
        ("--strategy four --prove", "pred four[p, q: Position]"),
        ("--strategy leaveFour --from never --prove", "no position meets `never`"),
        ("--strategy leaveFour --from large --up-to 9", "no position with integers within 9 of zero meets `large`"),
        ("--winning never --up-to 9", "no position meets `never`"),
        ("--losing four --never-loses --prove", "needs `--strategy`"),
        ("--losing four --draw-if fuor --prove", "did you mean `four`?"),
        ("--losing four --scope many --prove", "--scope"),
        ("--losing four --from other --prove", "needs `--strategy`"),
        ("--losing four --measure four --prove", "fun four[p: Position]: Int"),
        ("--losing four --invariant other --prove", "`--invariant` serves"),
        ("--losing four", "--prove"),
        ("--losing four --prove --up-to 3", "cannot be used with"),
        ("--prove", "--strategy"),
    ] {
        verify(&text, options).assert(2, &[phrase]);
    }
}
