//! Takes the parts of a position or a state; gives a grid, if it is a board of cells. The grid only illustrates; no
//! verdict rests on it.
//!
//! A board is either a relation whose first two columns are the row and the column, or it is made of sets and maps over
//! one signature of cells. Cells are placed by their names, as `C12` or `b3`, or else in reading order on a square.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::Value;

use super::game::{tuples_in, value_text};

const EMPTY_CELL: &str = ".";
/// A board has at least this many rows and columns.
const MIN_SIDE: usize = 2;
/// A map from cells to more marks than this does not suggest a square.
const MAX_MARKS: usize = 3;

/// A field, with what it may hold at any position and what it holds at this one.
pub struct Part {
    pub name: String,
    pub value: Value,
    /// One for each column of its tuples; none if it can hold no tuple.
    pub columns: Vec<Column>,
    /// Whether it holds at most one atom or number.
    pub is_single: bool,
    /// Whether it may hold any set of pairs in its first two columns. `Cell -> lone Player` may not.
    pub has_free_pairs: bool,
}

pub struct Column {
    /// The labels of all that it may hold; empty if that differs from position to position.
    pub labels: Vec<String>,
    /// Whether they are atoms that the model names.
    pub is_named: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Grid {
    /// The labels of the rows and the columns; empty if they have none.
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    /// Row by row. A place at which the board has no cell is an empty string.
    pub cells: Vec<Vec<String>>,
    /// What the marks stand for, as in `X = xs`.
    pub legend: Vec<String>,
    /// The fields that are not on the board, as in `turn = X`.
    pub rest: Vec<String>,
}

impl Grid {
    /// The cells that a move fills or empties, or else those whose mark it changes. Marks that only change sides, as
    /// when they are `mine` and `theirs`, say nothing of where the move was made.
    pub fn cells_moved(&self, after: &Grid) -> Vec<[usize; 2]> {
        let mut filled_or_emptied = Vec::new();
        let mut marked_anew = Vec::new();
        for (row, (old_cells, new_cells)) in self.cells.iter().zip(&after.cells).enumerate() {
            for (column, (old, new)) in old_cells.iter().zip(new_cells).enumerate() {
                if (old == EMPTY_CELL) != (new == EMPTY_CELL) {
                    filled_or_emptied.push([row, column]);
                } else if old != new {
                    marked_anew.push([row, column]);
                }
            }
        }
        if filled_or_emptied.is_empty() { marked_anew } else { filled_or_emptied }
    }
}

/// Where each cell lies. A cell is the first one or two elements of a tuple.
struct Board {
    rows: Vec<String>,
    columns: Vec<String>,
    height: usize,
    width: usize,
    cell_arity: usize,
    places: FxHashMap<Vec<String>, (usize, usize)>,
}

impl Board {
    /// Whether each tuple that the part may hold starts with a cell, and has at most one more element.
    fn holds(&self, part: &Part) -> bool {
        if !(self.cell_arity..=self.cell_arity + 1).contains(&part.columns.len()) {
            return false;
        }
        let of_cell = &part.columns[..self.cell_arity];
        let mut cells = of_cell.iter().map(|column| column.labels.iter().cloned()).multi_cartesian_product();
        of_cell.iter().all(|column| !column.labels.is_empty()) && cells.all(|cell| self.places.contains_key(&cell))
    }

    /// The board whose cells have these coordinates, if they fill at least half of a rectangle.
    fn of_coordinates(cells: &[String], coordinates: &[(String, String)]) -> Option<Board> {
        let in_order = |labels: Vec<&String>| {
            labels.into_iter().unique().sorted_by_key(|label| (label.len(), *label)).cloned().collect_vec()
        };
        let rows = in_order(coordinates.iter().map(|(row, _)| row).collect());
        let columns = in_order(coordinates.iter().map(|(_, column)| column).collect());
        let (height, width) = (rows.len(), columns.len());
        if height.min(width) < MIN_SIDE || height * width > 2 * cells.len() || !coordinates.iter().all_unique() {
            return None;
        }
        let mut places = FxHashMap::default();
        for (cell, (row, column)) in cells.iter().zip(coordinates) {
            let place = (rows.iter().position(|it| it == row)?, columns.iter().position(|it| it == column)?);
            places.insert(vec![cell.clone()], place);
        }
        Some(Board { rows, columns, height, width, cell_arity: 1, places })
    }

    fn square(cells: &[String]) -> Option<Board> {
        let side = cells.len().isqrt();
        let places = cells.iter().enumerate().map(|(index, cell)| (vec![cell.clone()], (index / side, index % side)));
        (side > MIN_SIDE && side * side == cells.len()).then(|| Board {
            rows: Vec::new(),
            columns: Vec::new(),
            height: side,
            width: side,
            cell_arity: 1,
            places: places.collect(),
        })
    }

    fn of_cells(part: &Part, own: &[Part]) -> Option<Board> {
        let cells = &part.columns.first().filter(|column| column.is_named)?.labels;
        let by_names = [numbered, lettered].into_iter().find_map(|read| {
            let coordinates: Option<Vec<_>> = cells.iter().map(|cell| read(cell)).collect();
            Board::of_coordinates(cells, &coordinates?)
        });
        // One set of nine things may well be a row of pins. It takes the marks of two sides to suggest a square.
        let has_two_sides = |board: &Board| {
            let maps_to_marks =
                matches!(&part.columns[..], [_, marks] if marks.is_named && marks.labels.len() <= MAX_MARKS);
            maps_to_marks || own.iter().filter(|other| !other.is_single && board.holds(other)).count() > 1
        };
        by_names.or_else(|| Board::square(cells).filter(has_two_sides)).filter(|board| board.holds(part))
    }

    fn of_pairs(part: &Part) -> Option<Board> {
        let rows = part.columns.first()?.labels.clone();
        let columns = part.columns.get(1)?.labels.clone();
        if rows.len().min(columns.len()) < MIN_SIDE || !part.has_free_pairs {
            return None;
        }
        let pairs = rows.iter().cloned().enumerate().cartesian_product(columns.iter().cloned().enumerate());
        let places = pairs.map(|((row, first), (column, second))| (vec![first, second], (row, column))).collect();
        Some(Board { height: rows.len(), width: columns.len(), rows, columns, cell_arity: 2, places })
            .filter(|board| board.holds(part))
    }
}

/// The row and the column in a name: its last two numbers, as in `R1C2`, or else its two digits, as in `C12`.
fn numbered(name: &str) -> Option<(String, String)> {
    let numbers = name.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect_vec();
    match numbers[..] {
        [.., row, column] => Some((row.to_owned(), column.to_owned())),
        [both] if both.len() == 2 => Some((both[..1].to_owned(), both[1..].to_owned())),
        _ => None,
    }
}

/// The row and the column in a name such as `b3`, whose letter is the column as in chess.
fn lettered(name: &str) -> Option<(String, String)> {
    let letters = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = &name[letters.len()..];
    (!digits.is_empty()).then(|| (digits.to_owned(), letters.to_owned()))
}

/// The first `own` parts may make a board. The others, such as what the facts leave open, are only shown on it.
pub fn lay_out(parts: &[Part], own: usize) -> Option<Grid> {
    let own = &parts[..own];
    let board = own.iter().find_map(|part| Board::of_cells(part, own));
    let board = board.or_else(|| own.iter().find_map(Board::of_pairs))?;
    let (on_board, others): (Vec<&Part>, Vec<&Part>) = parts.iter().partition(|part| board.holds(part));
    let initial = |part: &Part| part.name.chars().take(1).flat_map(char::to_uppercase).collect::<String>();
    let initials_differ = on_board.iter().map(|part| initial(part)).all_unique();

    let mut cells = vec![vec![String::new(); board.width]; board.height];
    let mut legend = Vec::new();
    for part in on_board {
        let mark = if initials_differ { initial(part) } else { part.name.clone() };
        if initials_differ && part.columns.len() == board.cell_arity {
            legend.push(format!("{mark} = {}", part.name));
        }
        for tuple in tuples_in(&part.value) {
            let (cell, content) = tuple.split_at_checked(board.cell_arity)?;
            let &(row, column) = board.places.get(&cell.iter().map(value_text).collect_vec())?;
            let text = &mut cells[row][column];
            if !text.is_empty() {
                text.push('+');
            }
            text.push_str(&content.first().map_or_else(|| mark.clone(), value_text));
        }
    }
    for &(row, column) in board.places.values() {
        if cells[row][column].is_empty() {
            cells[row][column] = EMPTY_CELL.to_owned();
        }
    }
    let rest = others.into_iter().map(|part| format!("{} = {}", part.name, value_text(&part.value))).collect();
    Some(Grid { rows: board.rows, columns: board.columns, cells, legend, rest })
}
