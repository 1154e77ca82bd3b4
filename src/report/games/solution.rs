//! Puts a solved position into words and JSON, in the same form for every game.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::board;
use crate::games::{Bar, Board, Divisors, Game, Move, Position, Solution, Staircase};

/// A solution, ready to be shown.
pub struct Answer {
    game: String,
    position: String,
    /// Each winning move in words.
    moves: Vec<String>,
    moves_as_json: Value,
    grundy: Option<u64>,
    /// The board with the winning moves marked, and what the marks mean.
    drawing: Option<(String, [&'static str; 2])>,
}

/// A move in words: `bite 2,3` or `leave 4x4`.
pub fn describe(game: Game, [first, second]: [impl std::fmt::Display; 2]) -> String {
    match game {
        Game::Chomp => format!("bite {first},{second}"),
        Game::Bar(_) => format!("leave {first}x{second}"),
    }
}

impl Answer {
    fn new<M: Serialize>(game: &str, position: String, solution: &Solution<M>, words: impl Fn(&M) -> String) -> Answer {
        Answer {
            game: game.to_owned(),
            position,
            moves: solution.winning_moves.iter().map(words).collect(),
            moves_as_json: json!(solution.winning_moves),
            grundy: solution.grundy,
            drawing: None,
        }
    }

    pub fn chomp(start: &Board, solution: &Solution<Vec<usize>>) -> Answer {
        let (position, drawing) = match start {
            Board::Flat(flat) => {
                let tiles = solution.winning_moves.iter().map(|tile| [tile[0], tile[1]]).collect_vec();
                (flat.to_string(), draw(Game::Chomp, flat.clone(), &tiles))
            }
            Board::Solid(sides) => (sides.iter().join("x"), board::solid(sides, &solution.winning_moves)),
        };
        let drawing = drawing.map(|drawing| (drawing, ["X is the poison.", "* is a winning bite."]));
        Answer {
            drawing,
            ..Answer::new("chomp", position, solution, |tile| format!("bite {}", tile.iter().format(",")))
        }
    }

    pub fn divisors(divisors: &Divisors, solution: &Solution<u64>) -> Answer {
        let legend = ["A pick also takes its divisors.", "* is a winning pick."];
        let drawing = board::divisors(divisors, &solution.winning_moves).map(|drawing| (drawing, legend));
        Answer {
            drawing,
            ..Answer::new("divisors", divisors.number.to_string(), solution, |pick| format!("pick {pick}"))
        }
    }

    pub fn bar(bar: Bar, sides @ [rows, columns]: [u64; 2], solution: &Solution<[u64; 2]>) -> Answer {
        let game = Game::Bar(bar);
        let small = sides.iter().all(|&side| side <= Position::LONGEST_SIDE as u64);
        let drawing = small.then(|| Staircase::new(&vec![columns; rows as usize]).ok()).flatten().and_then(|board| {
            draw(game, board, &solution.winning_moves.iter().map(|left| left.map(|side| side as usize)).collect_vec())
        });
        let legend = [if bar == Bar::Break { "X is the soap." } else { "" }, "* is what a winning move eats."];
        let answer =
            Answer::new(&game.to_string(), format!("{rows}x{columns}"), solution, |&left| describe(game, left));
        Answer { drawing: drawing.map(|drawing| (drawing, legend)), ..answer }
    }

    fn outcome(&self) -> &'static str {
        if self.moves.is_empty() { "losing" } else { "winning" }
    }

    pub fn text(&self) -> String {
        let mut text = format!("{} {} is {} for the player to move.\n", self.game, self.position, self.outcome());
        text += &match &self.moves[..] {
            [] => "No move wins against best play.\n".to_owned(),
            [only] => format!("1 winning move: {only}\n"),
            all => format!("{} winning moves: {}\n", all.len(), all.join(" or ")),
        };
        text.extend(self.grundy.map(|value| format!("Grundy value: {value}\n")));
        if let Some((drawing, [always, marks])) = &self.drawing {
            let legend = format!("{always} {}", if self.moves.is_empty() { "" } else { marks });
            text += format!("\n{drawing}\n{}", legend.trim()).trim_end();
            text.push('\n');
        }
        text
    }

    pub fn json(&self) -> Value {
        let mut object = json!({
            "game": self.game,
            "position": self.position,
            "outcome": self.outcome(),
            "winning_moves": self.moves_as_json,
        });
        if let Some(value) = self.grundy {
            object["grundy"] = value.into();
        }
        object
    }
}

fn draw(game: Game, start: Staircase, marked: &[Move]) -> Option<String> {
    Position::new(game, start).ok().map(|position| board::position(&position, marked))
}
