//! `temper verify --command` and the warning `excluded-play`, on the games of `tests/traces`.

mod minimax;

use serde_json::Value;

use crate::common::{Folder, Run, check, each, temper};

fn verify(game: &str, command: &str, flags: &[&str]) -> Run {
    temper(&[&["verify", &format!("tests/traces/{game}.als"), "--command", command], flags].concat())
}

fn source(game: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/traces/{game}.als", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn verify_text(text: &str, flags: &[&str]) -> Run {
    Folder::with(&[("m.als", text)]).temper(&[&["verify", "m.als", "--command", "claim"], flags].concat())
}

fn warns(report: &Value) -> bool {
    each(&report["commands"][0]["diagnostics"], "code").contains(&"excluded-play")
}

#[test]
fn each_failure_is_a_shortest_play_with_its_line() {
    let cases = [
        ("queen", "reckless", "loses", 3, 30),
        ("queen", "helped", "binds-opponent", 3, 31),
        ("roads", "anywhere", "stuck", 1, 21),
        ("purse", "greedy", "stuck", 3, 17),
        ("chase", "escapes", "loses", 5, 22),
    ];
    for (game, command, reason, states, line) in cases {
        let run = verify(game, command, &["--format", "json"]);
        let answer = run.json();
        assert_eq!((run.status, answer["reason"].as_str()), (1, Some(reason)), "{command}");
        assert_eq!(answer["play"].as_array().unwrap().len(), states, "{command}");
        assert_eq!(answer["advice"]["line"], line, "{command}");
    }
}

#[test]
fn honest_strategies_hold_and_cut_off_plays_are_mentioned() {
    verify("queen", "honest", &[]).assert(0, &["holds", "cuts some plays off after 3 moves"]);
    assert_eq!(verify("roads", "nearby", &["--format", "json"]).json()["cut_off"], false);
    verify("purse", "finished", &[]).assert(0, &["holds"]);
    verify("chase", "survives", &[]).assert(0, &["holds", "the rules are the facts and `chase`"]);
}

#[test]
fn the_second_player_needs_a_turn() {
    verify("queen", "second", &[]).assert(1, &["binds-opponent", "say so with `--turn`"]);
    for turn in ["turn = Blue", "Game.turn = Blue", "toMove[Blue, t]"] {
        verify("queen", "second", &["--turn", turn]).assert(0, &["holds"]);
    }
    verify("queen", "second", &["--turn", "tern = Blue"]).assert(2, &["`--turn` cannot be read", "tern"]);
}

#[test]
fn proofs_reach_beyond_the_scope() {
    for (game, command) in [("queen", "honest"), ("purse", "narrow"), ("purse", "finished"), ("chase", "survives")] {
        verify(game, command, &["--prove", "--timeout", "600"]).assert(0, &["proved", "agrees with the model"]);
    }
}

#[test]
fn a_strategy_that_wins_only_within_the_scope_is_refuted_beyond_it() {
    let claim = "claim: check { rem[first.coins, 3] != 1 and leavesOneOver
        and (all t: Turn | t.from.due = Host implies #Player = 2 and div[t.to.coins, 5] < 2) implies hostWins
    } for 4 Round, 3 Turn";
    let text = source("purse") + claim;
    verify_text(&text, &[]).assert(0, &["holds"]);
    verify_text(&text, &["--prove"]).assert(1, &["False (stuck)", "coins = 11"]);
}

#[test]
fn the_game_that_is_shown_can_be_saved_and_proved() {
    let shown = verify("purse", "honest", &["--show-game"]).stdout;
    let claim = ["verify", "game.als", "--strategy", "strategy", "--from", "start", "--up-to", "20"];
    Folder::with(&[("game.als", &shown)]).temper(&claim).assert(0, &["holds"]);
}

#[test]
fn what_stands_in_the_way_is_named() {
    let with = |claim: &str| format!("{}\nclaim: check {{ {claim} }} for 4 Round, 3 Turn", source("purse"));
    let remembers = "all t: Turn | t.from.due = Host implies rem[t.to.coins, 3] = 1 and t.to.coins < first.coins";
    let cases = [
        (format!("first.coins = 5 and ({remembers}) implies hostWins"), "depends on more of the play"),
        ("not leavesOneOver or hostWins".to_owned(), "does not have the form"),
        ("first.coins = 0 and leavesOneOver implies hostWins".to_owned(), "no start meets"),
        ("first.coins = 2 and leavesOneOver and some Double implies hostWins".to_owned(), "speaks of a whole play"),
    ];
    for (claim, obstacle) in cases {
        verify_text(&with(&claim), &["--prove"]).assert(3, &["unknown", obstacle]);
    }
    verify("roads", "nearby", &["--prove"]).assert(3, &["was not proved beyond", "how many atoms `Town` has"]);
    verify_text("sig A {}\nclaim: check { some A implies some A }", &[]).assert(3, &["nothing in the model changes"]);
    verify_text("sig A {}\nclaim: run {}", &[]).assert(2, &["makes no claim"]);
}

#[test]
fn a_passing_check_warns_of_cheats_alone() {
    let report = |text: &str, command| check(text, &["--command", command, "--format", "json"]).json();
    let queen = source("queen");
    assert!(warns(&report(&queen, "helped")));
    assert!(!warns(&report(&queen, "second")));
    assert!(!warns(&report(&format!("// temper: allow-file excluded-play\n{queen}"), "helped")));
}

#[test]
fn processes_that_take_turns_are_no_game() {
    let text = "enum Process { Left, Right }
        one sig System { var turn: Process, var inside: set Process }
        fact { no System.inside and always (System.turn' != System.turn and System.inside' - System.turn = System.inside - System.turn) }
        check { always lone System.inside implies always (Left in System.inside implies Right not in System.inside) } for 5 steps";
    assert!(!warns(&check(text, &["--format", "json"]).json()));
}

#[test]
fn padding_after_the_end_is_no_part_of_a_play() {
    let lab = |command, flags: &[&str]| temper(&[&["verify", "specs/chomp.als", "--command", command], flags].concat());
    lab("StrategyWorks", &[]).assert(1, &["False (loses)", "1. the strategy moves to UnplayableBoard"]);
    lab("BuggyWorks", &[]).assert(1, &["False (stuck)"]);
    lab("NonSquareWorks", &["--prove", "--timeout", "600"]).assert(0, &["proved"]);
}
