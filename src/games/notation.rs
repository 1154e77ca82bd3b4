//! Reads boards and moves as people write them. An error is a sentence that names the cause.

use super::position::Move;
use super::staircase::{Staircase, side};

/// The largest number that a position may hold.
const LARGEST: u64 = 1_000_000_000_000_000_000;
const TIMES: [char; 4] = ['x', 'X', '×', '*'];

/// A Chomp board in any number of dimensions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Board {
    Flat(Staircase),
    /// The sides of a box of three or more dimensions.
    Solid(Vec<usize>),
}

/// Whether the text is made of what sides and rows are written with, and so is no file name.
pub fn is_numeric(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_digit() || TIMES.contains(&c) || " ,()[]".contains(c))
}

/// Reads a whole number from 0 to 10^18.
pub fn parse_number(text: &str) -> Result<u64, String> {
    let text = text.trim();
    if text.is_empty() {
        return Err("a number is missing".to_owned());
    }
    if !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!("`{text}` is not a positive whole number"));
    }
    let number = text.parse().ok().filter(|&number| number <= LARGEST);
    number.ok_or_else(|| format!("{text} is too large: numbers go up to 10^18"))
}

fn numbers(text: &str, separators: &[char]) -> Result<Vec<u64>, String> {
    text.trim().trim_matches(['(', ')', '[', ']']).split(separators).map(parse_number).collect()
}

/// Reads `8x10`, `3x3x3` or the rows `7,3,3,1,1`.
pub fn parse_board(text: &str) -> Result<Board, String> {
    let explain = |cause| format!("{cause}; write a board as 8x10, as 3x3x3, or as its rows, 7,3,3,1,1");
    if !text.contains(TIMES) {
        return Staircase::new(&numbers(text, &[',']).map_err(explain)?).map(Board::Flat);
    }
    let sides = numbers(text, &TIMES).map_err(explain)?.into_iter().map(side).collect::<Result<Vec<_>, _>>()?;
    Ok(match sides[..] {
        [rows, columns] => Board::Flat(Staircase::rectangle(rows, columns)),
        _ => Board::Solid(sides),
    })
}

/// Reads the two sides of a rectangle, such as `4x6`.
pub fn parse_bar(text: &str) -> Result<[u64; 2], String> {
    let explain = |cause| format!("{cause}; write a rectangle as ROWSxCOLUMNS, such as 4x6");
    let not_two = || explain(format!("`{text}` is not a rectangle"));
    if !text.contains(TIMES) {
        return Err(not_two());
    }
    let sides: [u64; 2] = numbers(text, &TIMES).map_err(explain)?.try_into().map_err(|_| not_two())?;
    side(sides[0].min(sides[1]).min(1)).map(|_| sides)
}

/// Reads a board drawn with one `#` for each tile. Blank lines around it and a common indent are skipped.
pub fn parse_drawing(text: &str) -> Result<Staircase, String> {
    let lines = text.trim_start_matches('\u{feff}').trim_end().lines().map(str::trim_end).zip(1..);
    let mut lines = lines.skip_while(|(line, _)| line.is_empty()).peekable();
    let &(first, _) = lines.peek().ok_or("the drawing is empty; draw one `#` for each tile")?;
    let indent = &first[..first.len() - first.trim_start().len()];
    let row = |(line, number): (&str, usize)| {
        let tiles = line.strip_prefix(indent).unwrap_or(line).trim_end_matches('.');
        match tiles.chars().find(|&c| c != '#') {
            None if line.is_empty() || line.starts_with(indent) => Ok(tiles.len() as u64),
            None | Some(' ' | '\t' | '.') => Err(format!("line {number} has a gap: all rows start at the left edge")),
            Some(other) => Err(format!("line {number} holds {other:?}; draw one `#` for each tile")),
        }
    };
    Staircase::new(&lines.map(row).collect::<Result<Vec<_>, _>>()?)
}

/// Reads two numbers, such as `2,3`, `2 3` or `2x3`.
pub fn parse_move(text: &str) -> Option<Move> {
    let parts = text.split(|c: char| c.is_whitespace() || TIMES.contains(&c) || ",()".contains(c));
    let numbers: Option<Vec<usize>> = parts.filter(|part| !part.is_empty()).map(|part| part.parse().ok()).collect();
    numbers?.try_into().ok()
}
