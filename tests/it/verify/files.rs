//! `temper solve`, `plot` and `play` on a game in a file.

use itertools::Itertools;
use serde_json::{Value, json};

use super::TAKE;
use crate::common::{Folder, Run, each};

const NOUGHTS: &str = include_str!("../../../specs/games/tic-tac-toe.als");
const TWO_HEAPS: &str = "sig Position { a, b: Int }
pred valid[p: Position] { p.a >= 0 and p.b >= 0 }
pred move[p, q: Position] { (q.a < p.a and q.b = p.b) or (q.b < p.b and q.a = p.a) }";

fn play(text: &str, line: &str, input: &str) -> Run {
    let mut arguments = line.split_whitespace().collect_vec();
    arguments.insert(1, "game.als");
    Folder::with(&[("game.als", text)]).temper_reading(&arguments, input)
}

fn run(text: &str, line: &str) -> Run {
    play(text, line, "")
}

#[test]
fn a_move_that_changes_several_entries_of_a_map_names_each() {
    let pouring = "enum Cup { Tall, Wide }
        sig Position { drops: Cup -> one Int }
        pred valid[p: Position] { all c: Cup | p.drops[c] >= 0 }
        pred move[p, q: Position] { q.drops = Tall -> minus[p.drops[Tall], 2] + Wide -> plus[p.drops[Wide], 1] }";
    let answer = run(pouring, "solve 3,5 --format json").json();
    assert_eq!(each(&answer["moves"], "change"), ["drops[Tall] = 1, drops[Wide] = 6"]);
}

#[test]
fn tic_tac_toe_is_a_draw_of_5478_positions() {
    let answer = run(NOUGHTS, "solve --from blank --format json").json();
    assert_eq!(json!([answer["outcome"], answer["positions"], answer["length"]]), json!(["drawn", 5478, null]));
    assert_eq!(answer["best_moves"].as_array().unwrap().len(), 9);
}

#[test]
fn a_position_prints_as_a_grid_with_its_best_moves() {
    let phrases =
        ["     A B C\n  1  . O .\n  2  . X .\n  3  . . .\n  turn = X", "winning moves (6 of 7)", "board + A1->X"];
    run(NOUGHTS, "solve --from edgeReply").assert(0, &phrases);
    let other_rule = run(NOUGHTS, "solve --from blank --win-if undecided --format json").json();
    assert_eq!(other_rule["outcome"], "losing");
}

#[test]
fn boards_of_each_kind_are_laid_out() {
    let cells = |declarations: &str, start: &str| {
        let text = format!(
            "{declarations} pred valid[p: Position] {{}} pred move[p, q: Position] {{ some none }}
             pred start[p: Position] {{ {start} }}"
        );
        let answer = run(&text, "solve --from start --format json").json();
        let row = |row: &Value| row.as_array().unwrap().iter().map(|cell| cell.as_str().unwrap()).join("");
        answer["grid"]["cells"].as_array().map(|rows| rows.iter().map(row).join("/"))
    };
    let numbered = "enum C { R1C1, R1C2, R1C3, R2C1, R2C2, R2C3 } sig Position { white, black: set C }";
    assert_eq!(cells(numbered, "p.white = R1C3 and p.black = R2C1").unwrap(), "..W/B..");
    let compass = "enum C { NW, N, NE, W, M, E, SW, S, SE }";
    let two_sets = format!("{compass} sig Position {{ xs, os: set C }}");
    assert_eq!(cells(&two_sets, "p.xs = N + M and p.os = SE").unwrap(), ".X./.X./..O");
    let pairs = "enum R { R0, R1 } enum K { K0, K1 } sig Position { height: R -> K -> one Int }";
    assert_eq!(cells(pairs, "p.height = R0 -> K -> 1 + R1 -> K -> 2").unwrap(), "11/22");
    assert_eq!(cells(&format!("{compass} sig Position {{ pins: set C }}"), "no p.pins"), None);
}

#[test]
fn a_position_is_picked_by_its_integers() {
    let answer = run(TWO_HEAPS, "solve 5x3 --grundy --format json").json();
    assert_eq!(json!([answer["outcome"], answer["grundy"]]), json!(["winning", 5 ^ 3]));
    assert_eq!(each(&answer["best_moves"], "text"), ["a = 3, b = 3"]);
    run(TWO_HEAPS, "solve 4 4").assert(0, &["losing: the player to move loses in 8 moves"]);
}

#[test]
fn a_start_that_is_not_one_position_is_refused() {
    for (line, phrase) in [
        ("solve --from four", "one is n = 0, and another is n = 4"),
        ("solve 5 --from four", "no position meets `four` and n = 5"),
        ("solve -1", "no position meets n = -1"),
        ("solve 1,2", "needs a number for each of: n"),
        ("solve four", "use --from"),
        ("solve --from fuor", "did you mean `four`?"),
        ("play", "more than one position meets `valid`"),
        ("plot --fields m", "its integers are: n"),
    ] {
        run(TAKE, line).assert(2, &[phrase]);
    }
    assert_eq!(run("sig Board {}", "solve --format json").json()["outcome"], "error");
    Folder::with(&[]).temper(&["solve", "chmop", "3x3"]).assert(2, &["expected chomp, halving"]);
    Folder::with(&[]).temper(&["solve", "chomp", "3x3", "--from", "start"]).assert(2, &["for a game in a file"]);
}

#[test]
fn a_limit_gives_no_outcome() {
    let climbs = TAKE.replace("q.n < p.n and q.n >= minus[p.n, 3]", "q.n = plus[p.n, 1]");
    let stopped = run(&climbs, "solve 0 --timeout 0.2 --format json");
    assert_eq!((stopped.status, &stopped.json()["outcome"]), (3, &json!("unknown")));
}

#[test]
fn a_table_has_the_losses_the_grundy_values_and_their_period() {
    let answer = run(&TAKE.replace("q.n < p.n", "p.n != 5 and q.n < p.n"), "solve --up-to 40 --format json").json();
    assert_eq!(each(&answer["losing"]["first"], "text")[..4], ["n = 0", "n = 4", "n = 5", "n = 9"]);
    let values = answer["grundy"].as_array().unwrap().iter().map(|it| it["value"].as_u64().unwrap()).collect_vec();
    assert_eq!(values[..10], [0, 1, 2, 3, 0, 0, 1, 2, 3, 0]);
    assert_eq!(answer["period"], json!({"field": "n", "start": 5, "length": 4}));
    let nim = run(&TAKE.replace("and q.n >= minus[p.n, 3]", ""), "solve --up-to 40 --format json").json();
    assert_eq!(json!([nim["period"], nim["grundy"][40]["value"]]), json!([null, 40]));
    let cycle = TAKE.replace("q.n < p.n", "q.n <= p.n");
    run(&cycle, "solve --up-to 9 --grundy").assert(0, &["drawn: n = 0", "there are no Grundy values"]);
}

#[test]
fn a_map_shows_the_losses_over_two_integers() {
    run(TWO_HEAPS, "plot --size 2 --format text")
        .assert(0, &["a \\ b  0 1 2\n    0  # . .\n    1  . # .\n    2  . . #"]);
    assert_eq!(run(TWO_HEAPS, "plot --size 2 --format json").json()["losing"], json!([[0, 0], [1, 1], [2, 2]]));
    run(TWO_HEAPS, "plot --size 2 --fields b --format text").assert(0, &["from b = 0:  ? ? ?"]);
    let picture = run(TWO_HEAPS, "plot --size 2").stdout;
    let document = roxmltree::Document::parse(&picture).unwrap();
    let losing = document.descendants().find(|node| node.attribute("class") == Some("losing")).unwrap();
    assert_eq!(losing.attribute("d").unwrap().matches('M').count(), 3);
    run(NOUGHTS, "plot --from blank").assert(2, &["a map needs one or two integers"]);
}

#[test]
fn a_person_can_beat_the_computer_only_from_a_win() {
    let phrases = ["winning moves (1 of 3)", "Type a number from 1 to 3", "The move is taken back", "You win."];
    play(TAKE, "play 5", "hint\n9\n3\nundo\n3\n1\n").assert(0, &phrases);
    play(TAKE, "play 8", "1\n1\n").assert(0, &["The computer moves: n = 4.", "The computer wins."]);
    play(TAKE, "play 8", "").assert(0, &["left unfinished"]);
    let events = play(TAKE, "play 1 --two-players --draw-if four --format json", "1\n").json_lines();
    assert_eq!(events.last().unwrap(), &json!({"event": "end", "winner": null, "drawn": true}));
}
