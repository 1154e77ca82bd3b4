//! A board in one frame, as the text and colour of each cell.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::board::{Board, Content, Entry, Lead, Square};
use super::catalogue::Kind;
use super::frame::{Change, Frame, atoms_of, changes, family_of, home};
use super::geometry::{Size, point};
use super::palette::nth_colour;
use super::phrase::Speller;
use super::plan::Plan;
use super::text::{Block, Face, Run};
use super::theme::{Colour, Show};
use crate::instance::Atom;
use crate::report::Names;

const LEAST_CELL: f64 = 40.0;
/// The width at which the text of a cell is wrapped.
const CELL_WIDTH: f64 = 64.0;
const TITLE_WIDTH: f64 = 320.0;
/// A value of at most so many characters is set large.
const MAX_LARGE_CHARS: usize = 2;
/// The values of a signature with at most so many atoms each have a colour.
const MAX_COLOURED_VALUES: usize = 4;
/// Stands in the cells that a set holds.
const DOT: &str = "●";
/// Stands in a cell that has just left the set.
const RING: &str = "○";

/// The index of a board, and the atom whose grid it is.
pub type GridId = (usize, Option<Atom>);

pub struct Cell {
    pub text: Block,
    pub colour: Option<Colour>,
    pub has_changed: bool,
}

pub struct Grid {
    pub title: Block,
    /// Of the rows, and of the columns.
    pub headers: [Vec<Block>; 2],
    pub cells: BTreeMap<Square, Cell>,
    /// The side of the boxes into which a sudoku is divided.
    pub box_side: Option<usize>,
}

struct Filler<'a> {
    plan: &'a Plan,
    speller: Speller<'a>,
    shown: &'a [usize],
    /// The one series whose name the cells can do without, since the title has it.
    main: Option<usize>,
}

impl Grid {
    pub fn all(plan: &Plan, names: Names, now: &Frame, before: &Frame) -> BTreeMap<GridId, Grid> {
        let mut grids = BTreeMap::new();
        for (index, board) in plan.boards.iter().enumerate() {
            let is_shown = |series: &usize| plan.roles[*series].show != Show::Hidden;
            let shown = board.contents.iter().map(|content| content.series).filter(is_shown).collect_vec();
            if shown.is_empty() && board.skeleton.is_empty() {
                continue;
            }
            let speller = Speller { names, theme: &plan.theme };
            let filler = Filler { plan, speller, shown: &shown, main: main_series(plan, &shown) };
            let [entries, earlier] = [now, before].map(|frame| board.entries(names, frame));
            for owner in board.owners(names, now) {
                let is_here = |entry: &Entry| entry.owner == owner && entry.series.as_ref().is_none_or(is_shown);
                let here = changes(&entries, &earlier).filter(|(entry, _)| is_here(entry)).collect_vec();
                grids.insert((index, owner), filler.grid(board, owner, &here));
            }
        }
        grids
    }

    /// The least size of each cell.
    pub fn cell_size(&self) -> Size {
        let texts = self.cells.values().map(|cell| cell.text.size() + point(8.0, 4.0));
        let headers = self.headers[1].iter().map(|header| point(header.size().x + 6.0, 0.0));
        let size = texts.chain(headers).fold(point(LEAST_CELL, LEAST_CELL), Size::max);
        // Cells are square where that takes little more room.
        if size.x <= CELL_WIDTH { point(size.x.max(size.y), size.x.max(size.y)) } else { size }
    }

    /// The room for the title and the headers, to the left of the cells and above them.
    pub fn margin(&self) -> Size {
        let [rows, columns] =
            self.headers.each_ref().map(|it| it.iter().map(Block::size).fold(Size::default(), Size::max));
        point(if rows.x > 0.0 { rows.x + 8.0 } else { 0.0 }, self.title.size().y + columns.y + 6.0)
    }

    pub fn size(&self, cell: Size) -> Size {
        let [rows, columns] = self.headers.each_ref().map(|side| side.len() as f64);
        self.margin() + point((columns * cell.x).max(self.title.size().x), rows * cell.y)
    }
}

/// The widest of the fields, or of whatever there is if no field is shown. There is none if several are as wide.
fn main_series(plan: &Plan, shown: &[usize]) -> Option<usize> {
    let weight = |&series: &usize| {
        let kind = plan.catalogue.series[series].kind;
        (kind == Kind::Field, kind != Kind::Skolem, plan.roles[series].sorts.len())
    };
    let heaviest = shown.iter().map(weight).max()?;
    shown.iter().filter(|series| weight(series) == heaviest).exactly_one().ok().copied()
}

impl Filler<'_> {
    fn grid(&self, board: &Board, owner: Option<Atom>, entries: &[(&Entry, Change)]) -> Grid {
        let of_main = entries.iter().filter(|(entry, change)| entry.series == self.main && *change != Change::Removed);
        let is_here = |content: &&Content| matches!(content.lead, Lead::Owner(_)) == owner.is_some();
        let main = board.contents.iter().filter(is_here).find(|content| Some(content.series) == self.main);
        let name = main.map(|content| self.plan.roles[content.series].label.clone());
        let parts = owner.map(|owner| self.speller.atom(owner)).into_iter().chain(name).collect_vec();
        let title = if parts.is_empty() { board.title.clone() } else { parts.join(".") };
        let header = |text: &String| match text.as_str() {
            "" => Block::default(),
            _ => Block::of(&[Run::plain(text, Face::Key)], TITLE_WIDTH),
        };
        let by_square = entries.chunk_by(|a, b| a.0.square == b.0.square);
        Grid {
            title: Block::of(&[Run::plain(title, Face::Name)], TITLE_WIDTH),
            headers: board.headers.each_ref().map(|side| side.iter().map(header).collect()),
            cells: by_square.map(|entries| (entries[0].0.square, self.cell(entries))).collect(),
            box_side: box_side(board, of_main.map(|&(entry, _)| entry)),
        }
    }

    fn cell(&self, entries: &[(&Entry, Change)]) -> Cell {
        let mut text = Block::default();
        let mut colour = None;
        for of_series in entries.chunk_by(|a, b| a.0.series == b.0.series) {
            let series = of_series[0].0.series;
            let mut runs = Vec::new();
            for &(entry, change) in of_series.iter().sorted_by_key(|(_, change)| *change != Change::Removed) {
                runs.push(self.run(entry, change));
                if change != Change::Removed && (series == self.main || colour.is_none()) {
                    colour = self.colour(entry).or(colour);
                }
            }
            if let Some(other) = series.filter(|_| series != self.main && !of_series[0].0.value.is_empty()) {
                runs.insert(0, Run::plain(format!("{}:", self.plan.roles[other].label), Face::Key));
            }
            text.push(&runs, CELL_WIDTH);
        }
        Cell { text, colour, has_changed: entries.iter().any(|&(_, change)| change != Change::Same) }
    }

    fn run(&self, entry: &Entry, change: Change) -> Run {
        let is_main = entry.series == self.main;
        let text = match entry.series.filter(|_| entry.value.is_empty()) {
            Some(_) if is_main && change == Change::Removed => return Run::plain(RING, Face::Key),
            Some(_) if is_main => return Run::plain(DOT, Face::Large),
            Some(set) => {
                let is_skolem = self.plan.catalogue.series[set].kind == Kind::Skolem;
                return Run::new(&self.plan.roles[set].label, if is_skolem { Face::Skolem } else { Face::Tag }, change);
            }
            None => self.speller.tuple(&entry.value),
        };
        let is_large =
            is_main && entry.series.is_some() && change != Change::Removed && text.chars().count() <= MAX_LARGE_CHARS;
        // The frame of its cell tells that a large value is new.
        if is_large { Run::plain(text, Face::Large) } else { Run::new(text, Face::Value, change) }
    }

    fn colour(&self, entry: &Entry) -> Option<Colour> {
        let names = self.speller.names;
        let Some(&atom) = entry.value.last() else {
            // Sets that share a board each have a colour. Beside a main series they have none.
            return match self.main {
                Some(main) => (entry.series == Some(main)).then_some(nth_colour(0)),
                None => self.shown.iter().position(|&series| Some(series) == entry.series).map(nth_colour),
            };
        };
        let sig = home(names, atom);
        if let Some(chosen) = self.plan.theme.of_atom(names.model, sig, &[]).colour {
            return Some(chosen);
        }
        if !names.model.is_static_singleton(sig) {
            return self.plan.looks.get(&sig).map(|&(colour, _)| colour);
        }
        let values = atoms_of(names, &self.plan.catalogue, family_of(names, atom));
        values.iter().position(|&it| it == atom).filter(|_| values.len() <= MAX_COLOURED_VALUES).map(nth_colour)
    }
}

/// A square board is divided if it is full, and each box holds each of the board's values once.
fn box_side<'a>(board: &Board, entries: impl Iterator<Item = &'a Entry>) -> Option<usize> {
    let size = board.headers[0].len();
    let side = size.isqrt();
    let boxed: BTreeSet<_> = entries.map(|entry| (entry.square.map(|index| index / side), &entry.value)).collect();
    let values = boxed.iter().map(|&(_, value)| value).unique().count();
    let is_square = side * side == size && board.headers[1].len() == size;
    (is_square && values == size && boxed.len() == size * size).then_some(side)
}
