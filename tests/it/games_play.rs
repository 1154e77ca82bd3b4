//! Scripted games of `temper play`.

use serde_json::{Value, json};

use crate::common::{Folder, Run};

fn play(arguments: &str, script: &str) -> Run {
    let arguments: Vec<_> = std::iter::once("play").chain(arguments.split(' ')).collect();
    Folder::with(&[]).temper_reading(&arguments, script)
}

/// One field of every event that has it.
fn fields(arguments: &str, script: &str, field: &str) -> Value {
    let events = play(&format!("{arguments} --format json"), script).json_lines();
    events.iter().filter_map(|event| event.get(field).cloned()).collect()
}

#[test]
fn a_person_who_follows_the_hints_beats_very_hard() {
    let run = play("chomp 2x2 --level very-hard", "hint\n2,2\n1 2\n2 1\n");
    run.assert(0, &["To win, bite 2,2.", "  2 # *\n", "You bite 2,2.", "The computer bites", "You win."]);
}

#[test]
fn very_hard_opens_with_the_winning_move() {
    assert_eq!(fields("chomp 8x15 --level very-hard --first computer", "", "move"), json!([[3, 5]]));
    let run = play("break 2x5 --level very-hard --first computer", "hint\n1x2\n");
    run.assert(0, &["The computer leaves 2x2.", "No move wins", "You leave 1x2.", "The computer wins."]);
}

#[test]
fn two_people_take_turns_and_can_undo() {
    let script = "undo\n2x2\nundo\n1x3\n1x2\n1x1\n";
    let boards = fields("halving 2x3 --two-players", script, "board");
    assert_eq!(boards, json!([[3, 3], [2, 2], [3, 3], [3], [2], [1]]));
    play("halving 2x3 --two-players", script).assert(0, &["no move to undo", "Player 2 leaves 1x2.", "Player 1 wins."]);
}

#[test]
fn undo_takes_back_the_reply_too_but_not_the_computers_opening() {
    let events = fields("chomp 6x6 --level very-hard --first computer", "undo\n1,6\nundo\n", "event");
    assert_eq!(events, json!(["start", "move", "refused", "move", "move", "undo", "end"]));
    let boards = fields("chomp 6x6 --level very-hard --first computer", "1,6\nundo\n", "board");
    assert_eq!(boards[4], boards[1]);
}

#[test]
fn a_bad_command_is_explained_and_costs_no_turn() {
    let script = "9,9\n1,1\nchocolate\n99999999999999999999999,1\n\nquit\n2,2\n";
    play("chomp 3x4", script).assert(0, &["no tile in row 9, column 9", "is the poison", "not a move", "unfinished"]);
    assert_eq!(fields("chomp 3x4", script, "move"), json!([]));
    play("halving 4x6", "4x2\n").assert(0, &["would eat the larger piece"]);
}

#[test]
fn the_seed_fixes_the_game() {
    let game = |seed: u8| play(&format!("chomp 9x9 --level easy --first computer --seed {seed}"), "2,1\n1,2\n");
    assert_eq!(game(1), game(1));
    assert_ne!(game(1), game(2));
}

#[test]
fn a_board_too_large_for_hints_can_still_be_played() {
    play("chomp 40x40 --level hard", "hint\n40,40\n").assert(0, &["No hint: this needs", "The computer bites"]);
}

#[test]
fn a_single_tile_is_lost_at_once() {
    assert_eq!(fields("chomp 1x1", "", "winner"), json!(["computer"]));
}
