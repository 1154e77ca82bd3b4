//! The Chomp lab in `specs/`, from end to end.

use pretty_assertions::assert_eq;
use serde_json::Value;
use temper::{Atom, Model, Options, Verdict};

use crate::common::{check, each, solvers, temper};

const CHOMP: &str = include_str!("../../specs/chomp.als");

fn core_of(file: &str, command: &str) -> Value {
    let run = temper(&["check", file, "--command", command, "--format", "json"]);
    run.assert(0, &[r#""verdict":"unsat""#, r#""core_minimal":true"#]);
    run.json()["commands"][0]["core"].clone()
}

#[test]
fn every_command_meets_its_expectation_on_each_solver() {
    for solver in solvers().chain(["auto"]) {
        let run = temper(&["check", "specs/chomp.als", "--solver", solver, "--verdict-only"]);
        run.assert(0, &["9 commands: 9 as hoped"]);
        assert_eq!(run.stdout.matches("within this scope, as expected").count(), 7);
        assert_eq!(run.stdout.matches("within this scope, which is what `expect").count(), 2);
    }
}

#[test]
fn the_lab_runs_with_its_alloy_4_field_names() {
    let old =
        CHOMP.replace("post", "after").replace("pre.", "before.").replace(".pre", ".before").replace("pre,", "before,");
    let report = check(&old, &["--command", "twoCanWin", "--format", "json"]).json();
    assert_eq!(each(&report["diagnostics"], "severity"), ["note"]);
    assert_eq!(each(&report["commands"], "verdict"), ["sat"]);
}

/// The rules of the game are checked here in plain Rust, apart from both the encoder and the evaluator.
#[test]
fn the_counterexample_is_a_legal_game_from_a_square_that_one_loses() {
    let model = Model::from_text("chomp.als", CHOMP).unwrap();
    let answer = model.command("StrategyWorks").unwrap().check(&Options::default());
    assert_eq!(answer.verdict(), Verdict::Sat);
    let game = answer.instance().unwrap();
    let number = |board: &Atom, field| match game
        .first_state()
        .tuples("Board", field)
        .unwrap()
        .iter()
        .find(|it| it[0] == *board)
    {
        Some(tuple) => tuple[1].to_string().parse::<i64>().unwrap(),
        None => panic!("{board} has no {field}"),
    };
    let bars: Vec<_> = game.order("Board").unwrap().iter().map(|it| (number(it, "rows"), number(it, "cols"))).collect();
    assert!(bars[0].0 == bars[0].1 && bars[0].0 > 0, "{bars:?}");
    let is_break = |[(r, c), (s, d)]: [(i64, i64); 2]| (s < r && d == c) || (s == r && d < c);
    assert!(bars.windows(2).all(|pair| is_break([pair[0], pair[1]])), "{bars:?}");
    let moves = bars.iter().position(|&(rows, cols)| rows == 0 || cols == 0).unwrap();
    assert_eq!(moves % 2, 1, "One takes the soap in {bars:?}");
}

#[test]
fn a_game_prints_one_board_a_row_with_its_move_beside_it() {
    let run = temper(&["check", "specs/chomp.als", "--command", "twoCanWin"]);
    run.assert(0, &["scope: exactly 6 Board, 5 Move, 5 Int (-16 to 15)", "$winner_fatal = Move$"]);
    let table: Vec<Vec<&str>> =
        run.stdout.lines().filter(|line| line.contains('│')).map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(table[0].join(" "), "Board rows cols player │ Move (pre → post) choiced choicen");
    assert_eq!(Vec::from_iter(table[1..].iter().map(|row| row[3])), ["One", "Two", "One", "Two", "One", "Two"]);
    for pair in table[1..].windows(2) {
        let (choice, left) = (pair[0][6], pair[0][7]);
        assert_eq!(pair[1][if choice == "Row" { 1 } else { 2 }], left, "{}", run.stdout);
    }
}

#[test]
fn the_core_of_the_square_start_names_the_lines_that_clash() {
    let core = core_of("specs/chomp.als", "playerOneStrategyBuggyAllowsSquareStart");
    let members = each(&core, "text");
    assert!(members.len() <= 14, "{members:#?}");
    let rules = ["choicen < pre.rows", "post.rows = choicen", "post.cols = pre.cols", "choicen < pre.cols"];
    for wanted in ["m.post.rows = m.post.cols", "first.rows = first.cols"].iter().chain(&rules) {
        assert!(members.contains(wanted), "`{wanted}` is not in {members:#?}");
    }
}

#[test]
fn that_core_is_unsatisfiable_and_no_member_can_go() {
    let command = "playerOneStrategyBuggyAllowsSquareStart";
    let core = core_of("specs/chomp.als", command);
    let members: Vec<u64> = core.as_array().unwrap().iter().map(|member| member["line"].as_u64().unwrap()).collect();
    let verdict_without = |dropped: Option<u64>| {
        let is_constraint = |line: &str| {
            line.starts_with(' ') && line.trim().contains(' ') && !line.contains(['{', '}']) && !line.contains(": one")
        };
        let stays = |&(line, number): &(&str, u64)| {
            !is_constraint(line) || (members.contains(&number) && dropped != Some(number))
        };
        let text: Vec<&str> = CHOMP.lines().zip(1..).filter(stays).map(|(line, _)| line).collect();
        let model = Model::from_text("part.als", &text.join("\n")).unwrap();
        model.command(command).unwrap().check(&Options::default().cores(false)).verdict()
    };
    assert_eq!(verdict_without(None), Verdict::Unsat);
    for &line in &members {
        assert_eq!(verdict_without(Some(line)), Verdict::Sat, "line {line} can go");
    }
}

#[test]
fn the_core_of_each_variant_holds_its_mistake_and_the_repair_works() {
    let variants = [
        ("specs/chomp-two-cannot-win.als", "twoCanWin", "last.player = One"),
        ("specs/chomp-cannot-finish-early.als", "canFinishEarly", "pre in PlayableBoard"),
    ];
    for (file, command, mistake) in variants {
        assert!(each(&core_of(file, command), "text").contains(&mistake), "{file}");
        let text = std::fs::read_to_string(format!("{}/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let repaired: Vec<&str> = text.lines().filter(|line| line.trim() != mistake).collect();
        check(&repaired.join("\n"), &[]).assert(1, &["instance found within this scope, but `expect 0` asks for none"]);
    }
}
