//! Lays a position out as a grid, if it is a board of cells. The grid only illustrates; no verdict rests on it.
//!
//! A board is either a relation whose first two columns are the row and the column, or it is made of sets and maps over
//! one signature of cells. Cells are placed by their names, as `C12` or `b3`, or else in reading order on a square.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Game;
use super::relation::{Atom, Element};
use super::show::{Shown, value_text};
use crate::strategy::logic::fixed;

const EMPTY_CELL: &str = ".";
/// A board has at least this many rows and columns.
const MIN_SIDE: usize = 2;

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
    places: FxHashMap<Vec<Element>, (usize, usize)>,
}

impl Board {
    /// Whether each tuple that the field may hold starts with a cell, and has at most one more element.
    fn holds(&self, shown: &Shown) -> bool {
        let fits = |tuple: &[Element]| {
            (self.cell_arity..=self.cell_arity + 1).contains(&tuple.len())
                && self.places.contains_key(&tuple[..self.cell_arity])
        };
        !shown.value.rows.is_empty() && shown.value.rows.iter().all(|row| fits(&row.tuple))
    }

    /// The board whose cells have these coordinates, if they fill at least half of a rectangle.
    fn of_coordinates(cells: &[Element], coordinates: &[(String, String)]) -> Option<Board> {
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
        for (&cell, (row, column)) in cells.iter().zip(coordinates) {
            let place = (rows.iter().position(|it| it == row)?, columns.iter().position(|it| it == column)?);
            places.insert(vec![cell], place);
        }
        Some(Board { rows, columns, height, width, cell_arity: 1, places })
    }

    fn square(cells: &[Element]) -> Option<Board> {
        let side = cells.len().isqrt();
        let places = cells.iter().enumerate().map(|(index, &cell)| (vec![cell], (index / side, index % side)));
        (side > MIN_SIDE && side * side == cells.len()).then(|| Board {
            rows: Vec::new(),
            columns: Vec::new(),
            height: side,
            width: side,
            cell_arity: 1,
            places: places.collect(),
        })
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

impl Game<'_> {
    pub fn grid(&self, key: &[i64]) -> Option<Grid> {
        let own_fields = &self.shown[..self.field_places.len()];
        let board = own_fields.iter().find_map(|shown| self.board_of_cells(shown, own_fields));
        let board = board.or_else(|| own_fields.iter().find_map(|shown| self.board_of_pairs(shown)))?;
        let given = fixed(&self.p, key);
        let (on_board, others): (Vec<&Shown>, Vec<&Shown>) = self.shown.iter().partition(|shown| board.holds(shown));
        let initial = |shown: &Shown| shown.name.chars().take(1).flat_map(char::to_uppercase).collect::<String>();
        let initials_differ = on_board.iter().map(|shown| initial(shown)).all_unique();

        let mut cells = vec![vec![String::new(); board.width]; board.height];
        let mut legend = Vec::new();
        for shown in on_board {
            let mark = if initials_differ { initial(shown) } else { shown.name.clone() };
            if initials_differ && shown.value.rows[0].tuple.len() == board.cell_arity {
                legend.push(format!("{mark} = {}", shown.name));
            }
            for tuple in self.tuples(shown, &given) {
                let (cell, content) = tuple.split_at(board.cell_arity);
                let (row, column) = board.places[cell];
                let text = &mut cells[row][column];
                if !text.is_empty() {
                    text.push('+');
                }
                match content.first() {
                    Some(&element) => text.push_str(&value_text(&self.element_value(element, &given))),
                    None => text.push_str(&mark),
                }
            }
        }
        for &(row, column) in board.places.values() {
            if cells[row][column].is_empty() {
                cells[row][column] = EMPTY_CELL.to_owned();
            }
        }
        let equation = |shown: &Shown| format!("{} = {}", shown.name, value_text(&self.shown_value(shown, &given)));
        let rest = others.into_iter().map(equation).collect();
        Some(Grid { rows: board.rows, columns: board.columns, cells, legend, rest })
    }

    /// The elements in one column of the tuples that a field may hold, if they are the same at all positions.
    fn column(&self, shown: &Shown, index: usize) -> Option<Vec<Element>> {
        let elements: Option<Vec<Element>> = shown.value.rows.iter().map(|row| row.tuple.get(index).copied()).collect();
        let is_constant = |element: &Element| match *element {
            Element::Number(num) => self.terms.as_constant(num).is_some(),
            _ => true,
        };
        elements.filter(|all| all.iter().all(is_constant)).map(|all| all.into_iter().unique().collect())
    }

    fn label(&self, element: Element) -> String {
        value_text(&self.element_value(element, &Vec::new()))
    }

    fn board_of_cells(&self, shown: &Shown, own_fields: &[Shown]) -> Option<Board> {
        let cells = self.column(shown, 0)?;
        if !cells.iter().all(|cell| matches!(cell, Element::Atom(Atom { index: None, .. }))) {
            return None;
        }
        let by_names = [numbered, lettered].into_iter().find_map(|read| {
            let coordinates: Option<Vec<_>> = cells.iter().map(|&cell| read(&self.label(cell))).collect();
            Board::of_coordinates(&cells, &coordinates?)
        });
        // One set of nine things may well be a row of pins. It takes the marks of two sides to suggest a square.
        let has_two_sides = |board: &Board| {
            let maps_to_atoms = matches!(shown.value.rows[0].tuple[..], [_, Element::Atom(_)]);
            let sets = own_fields.iter().filter(|field| !field.is_single && board.holds(field)).count();
            sets > 1 || (maps_to_atoms && self.column(shown, 1).is_some_and(|marks| marks.len() <= MIN_SIDE + 1))
        };
        by_names.or_else(|| Board::square(&cells).filter(has_two_sides)).filter(|board| board.holds(shown))
    }

    /// `Cell -> Player` has two columns too, but there the second holds one atom at most for each of the first.
    fn board_of_pairs(&self, shown: &Shown) -> Option<Board> {
        let rows = self.column(shown, 0)?;
        let columns = self.column(shown, 1)?;
        let own_vars = shown.value.vars(&self.terms).len();
        if rows.len().min(columns.len()) < MIN_SIDE || own_vars < rows.len() * columns.len() {
            return None;
        }
        let pairs = rows.iter().enumerate().cartesian_product(columns.iter().enumerate());
        let places = pairs.map(|((row, &first), (column, &second))| (vec![first, second], (row, column))).collect();
        let labels = |elements: &[Element]| elements.iter().map(|&element| self.label(element)).collect_vec();
        let (height, width) = (rows.len(), columns.len());
        Some(Board { rows: labels(&rows), columns: labels(&columns), height, width, cell_arity: 2, places })
            .filter(|board| board.holds(shown))
    }
}
