//! One solved position of a game in a file, as text and as JSON.

use itertools::Itertools;
use serde::Serialize;

use super::position::{change_text, position_text};
use crate::report::counted;
use crate::report::style::{Ink, Style, indent, padded};
use crate::strategy::{Grid, Position, RatedMove, Solution, Worth};

/// The text lists at most this many moves.
const MAX_SHOWN_MOVES: usize = 30;

/// How best play ends, as a sentence.
pub fn outlook(solution: &Solution) -> String {
    let verb = match solution.worth {
        Worth::Winning => "wins",
        Worth::Drawn => "draws",
        Worth::Losing => "loses",
    };
    match solution.length {
        _ if solution.moves.is_empty() => format!("the player to move has no move, and {verb}"),
        Some(length) => format!("the player to move {verb} in {}", counted(length as usize, "move")),
        None => "neither player can force a win".to_owned(),
    }
}

pub fn text(solution: &Solution, shows_grundy: bool, style: Style) -> String {
    let (ink, word) = match solution.worth {
        Worth::Winning => (Ink::Good, "winning"),
        Worth::Drawn => (Ink::Doubtful, "drawn"),
        Worth::Losing => (Ink::Bad, "losing"),
    };
    let how = outlook(solution);
    let mut paragraphs = vec![position_text(&solution.position, solution.grid.as_ref()), moves_text(solution)];
    if shows_grundy {
        paragraphs.push(match solution.grundy {
            Some(value) => format!("Grundy value: {value}\n"),
            None => "there is no Grundy value: it needs play that always ends, and ends in a loss\n".to_owned(),
        });
    }
    paragraphs.push(format!("{} looked at\n", counted(solution.positions, "position")));
    let body = paragraphs.iter().filter(|text| !text.is_empty()).join("\n");
    format!("{}: {how}\n\n{}", style.paint(ink, word), indent(&body))
}

/// The moves that keep the outcome. Of a loss, it shows those that hold out longest.
pub fn moves_text(solution: &Solution) -> String {
    let best = solution.best_moves().collect_vec();
    let all = format!("{}{}", if solution.is_partial { "the first " } else { "" }, solution.moves.len());
    let heading = match solution.worth {
        _ if best.is_empty() => return String::new(),
        Worth::Winning => format!("winning moves ({} of {all}):", best.len()),
        Worth::Drawn => format!("moves that keep the draw ({} of {all}):", best.len()),
        Worth::Losing => "every move loses; the slowest:".to_owned(),
    };
    let shown = best.iter().take(MAX_SHOWN_MOVES).collect_vec();
    let changes = shown.iter().map(|rated| change_text(&solution.position, &rated.to)).collect_vec();
    let width = changes.iter().map(|change| change.chars().count()).max().unwrap_or(0);
    let mut text = heading + "\n";
    for (rated, change) in shown.iter().zip(&changes) {
        text += &match rated.length {
            Some(length) => format!("  {}  (ends in {})\n", padded(change, width), counted(length as usize, "move")),
            None => format!("  {change}\n"),
        };
    }
    if best.len() > shown.len() {
        text += "  …\n";
    }
    text
}

#[derive(Serialize)]
pub struct Solved<'a> {
    outcome: Worth,
    #[serde(flatten)]
    position: &'a Position,
    grid: Option<&'a Grid>,
    length: Option<u32>,
    grundy: Option<u32>,
    best_moves: Vec<Move<'a>>,
    moves: Vec<Move<'a>>,
    moves_complete: bool,
    positions: usize,
}

#[derive(Serialize)]
struct Move<'a> {
    #[serde(flatten)]
    to: &'a Position,
    change: String,
    outcome: Option<Worth>,
    length: Option<u32>,
}

pub fn json<'a>(solution: &'a Solution) -> Solved<'a> {
    let of_move = |rated: &'a RatedMove| Move {
        to: &rated.to,
        change: change_text(&solution.position, &rated.to),
        outcome: rated.worth,
        length: rated.length,
    };
    Solved {
        outcome: solution.worth,
        position: &solution.position,
        grid: solution.grid.as_ref(),
        length: solution.length,
        grundy: solution.grundy,
        best_moves: solution.best_moves().map(of_move).collect(),
        moves: solution.moves.iter().map(of_move).collect(),
        moves_complete: !solution.is_partial,
        positions: solution.positions,
    }
}
