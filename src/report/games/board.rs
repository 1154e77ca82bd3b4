//! Draws boards as text, with numbered rows and columns. A board too large to read gives no drawing.

use itertools::Itertools;

use crate::games::{Bar, Divisors, Game, Move, Position, Staircase};

/// The most tiles of a box that are drawn.
const MAX_TILES: usize = 2000;

/// A position with these moves marked. In Chomp the mark is the tile to bite; on a bar, all that is eaten.
pub fn position(position: &Position, marked: &[Move]) -> String {
    let corners = marked.iter().map(|&chosen| position.first_eaten(chosen)).collect_vec();
    let game = position.game();
    numbered(position.board(), |tile| {
        let hit = |corner: &Move| {
            if game == Game::Chomp { tile == *corner } else { tile[0] >= corner[0] && tile[1] >= corner[1] }
        };
        symbol(tile == [1, 1] && game != Game::Bar(Bar::Halving), corners.iter().any(hit))
    })
}

/// A box, as one grid for each choice of all coordinates but the last two.
pub fn solid(sides: &[usize], marked: &[Vec<usize>]) -> Option<String> {
    let (outer, &[rows, columns]) = sides.split_last_chunk()?;
    let face = Staircase::new(&vec![columns as u64; rows]).ok()?;
    let layer = |layer: Vec<usize>| {
        let grid = numbered(&face, |tile| {
            let cell = [&layer, &tile[..]].concat();
            symbol(cell.iter().all(|&step| step == 1), marked.contains(&cell))
        });
        format!("Layer {}\n{grid}", layer.iter().format(","))
    };
    is_readable(sides).then(|| cells(outer).map(layer).join("\n"))
}

/// The divisors in grids. A step to the right divides by the first prime, a step down by the second.
pub fn divisors(divisors: &Divisors, marked: &[u64]) -> Option<String> {
    let mut sides = divisors.sides();
    sides.resize(sides.len().max(2), 1);
    let width = divisors.number.to_string().len();
    let entry = |cell: &[usize]| {
        let divisor = divisors.at(cell);
        format!("{divisor:>width$}{}", if marked.contains(&divisor) { '*' } else { ' ' })
    };
    let layer = |layer: Vec<usize>| {
        let line = |row| (1..=sides[0]).map(|column| entry(&[&[column, row], &layer[..]].concat())).join(" ");
        (1..=sides[1]).map(|row| format!("  {}\n", line(row).trim_end())).join("")
    };
    is_readable(&sides).then(|| cells(&sides[2..]).map(layer).join("\n"))
}

fn symbol(poison: bool, marked: bool) -> char {
    match (poison, marked) {
        (true, _) => 'X',
        (_, true) => '*',
        _ => '#',
    }
}

fn is_readable(sides: &[usize]) -> bool {
    let tiles = sides.iter().fold(1, |tiles: usize, &side| tiles.saturating_mul(side));
    tiles <= MAX_TILES && sides.iter().all(|&side| side <= Position::LONGEST_SIDE)
}

fn cells(sides: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    sides.iter().map(|&side| 1..=side).multi_cartesian_product()
}

fn numbered(board: &Staircase, symbol: impl Fn([usize; 2]) -> char) -> String {
    let (margin, step) = (board.height().to_string().len() + 2, board.width().to_string().len() + 1);
    let header = (1..=board.width()).map(|column| format!("{column:>step$}")).join("");
    let line = |(&length, row): (&usize, usize)| {
        format!("{row:>margin$}{}\n", (1..=length).map(|column| format!("{:>step$}", symbol([row, column]))).join(""))
    };
    format!("{:margin$}{header}\n{}", "", board.rows().iter().zip(1..).map(line).join(""))
}
