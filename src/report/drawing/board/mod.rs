//! Boards of cells: finds them, and tells what stands in each cell.
//!
//! A grid that is no board misleads. So a board needs the shape of one, in the declarations and in every frame. Where
//! that shape is also common elsewhere, as two integer fields are, the names must agree too.

mod cells;
mod coordinates;
mod pairs;

use std::collections::{BTreeMap, BTreeSet};

use super::catalogue::{Catalogue, Kind, Sort};
use super::frame::{Frame, Projection, home};
use crate::instance::{Atom, Tuple};
use crate::model::SigId;
use crate::report::Names;

/// The most rows, and the most columns.
const MAX_SIDE: usize = 32;
/// The most atoms that may each have a grid of one board.
const MAX_OWNERS: usize = 12;

/// A row and a column.
pub type Square = [usize; 2];

pub struct Board {
    /// What a theme knows it by.
    pub key: String,
    pub title: String,
    /// Of the rows, and of the columns. They may be empty texts.
    pub headers: [Vec<String>; 2],
    /// The signatures of its coordinates and cells, whose atoms need no boxes.
    pub sorts: Vec<SigId>,
    /// The signatures whose atoms it shows by name, so that they need a box only for what else they have.
    pub named: Vec<SigId>,
    /// The series that only give it its shape.
    pub skeleton: Vec<usize>,
    /// The series that always relate the same cells, such as the neighbours of each. A grid has no room for them.
    pub unseen: Vec<usize>,
    pub contents: Vec<Content>,
    places: Places,
}

/// How the atoms of a tuple name a square.
enum Places {
    /// By two atoms, of these rows and columns.
    Pairs([Vec<Atom>; 2]),
    /// By one atom that is a cell. They show their names if something off the board speaks of them.
    Cells { cells: BTreeMap<Atom, Square>, are_spoken_of: bool },
    /// By a piece, whose row and column are given by these series.
    Pieces { fields: [usize; 2], sides: [Vec<Atom>; 2] },
}

/// A series that is written into the cells.
pub struct Content {
    pub series: usize,
    pub lead: Lead,
}

/// What stands in a tuple before the square.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lead {
    None,
    /// The atom of a `one sig`, which tells nothing.
    Only,
    /// An atom of this signature, each of which has a grid of its own.
    Owner(SigId),
    /// An atom that stands on the square.
    Piece,
}

/// Something that stands in a cell.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub owner: Option<Atom>,
    pub square: Square,
    /// `None` for a piece, or for a cell that is of a subsignature.
    pub series: Option<usize>,
    /// Empty where the series only marks the cell.
    pub value: Tuple,
}

/// What the search for boards looks at.
struct Survey<'a> {
    names: Names<'a>,
    catalogue: &'a Catalogue,
    projection: &'a Projection,
    frames: &'a [Frame],
}

pub fn find(names: Names, catalogue: &Catalogue, projection: &Projection, frames: &[Frame]) -> Vec<Board> {
    let survey = Survey { names, catalogue, projection, frames };
    let mut boards = cells::find(&survey);
    for board in survey.series().filter_map(|series| pairs::find(&survey, series)) {
        if !boards.iter().any(|known| board.contents.iter().any(|it| known.shows(it.series))) {
            boards.push(board);
        }
    }
    boards
}

impl Survey<'_> {
    fn series(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.catalogue.series.len()).filter(|&index| self.catalogue.series[index].kind != Kind::Order)
    }

    fn sorts(&self, series: usize) -> Vec<Sort> {
        self.projection.sorts(&self.catalogue.series[series])
    }

    /// In all frames.
    fn tuples(&self, series: usize) -> impl Iterator<Item = &Tuple> {
        self.frames.iter().flat_map(move |frame| &frame.relations[series])
    }

    /// What the first column is, if it is that of the field's owner and there are few enough of those.
    fn lead(&self, series: usize) -> Option<Lead> {
        let series = &self.catalogue.series[series];
        let owner = self.names.model[series.field.filter(|_| self.projection.keeps_owner(series))?].owner;
        if self.names.model.is_static_singleton(owner) {
            return Some(Lead::Only);
        }
        (self.names.instance.ever(owner).len() <= MAX_OWNERS).then_some(Lead::Owner(owner))
    }
}

impl Board {
    pub fn shows(&self, series: usize) -> bool {
        self.skeleton
            .iter()
            .chain(&self.unseen)
            .chain(self.contents.iter().map(|it| &it.series))
            .any(|&it| it == series)
    }

    /// Whose grids there are. `None` stands for the one grid that nobody owns.
    pub fn owners(&self, names: Names, frame: &Frame) -> BTreeSet<Option<Atom>> {
        let mut owners = BTreeSet::new();
        for content in &self.contents {
            if let Lead::Owner(sig) = content.lead {
                let atoms = names.instance.ever(sig).into_iter().map(|tuple| tuple[0]);
                owners.extend(atoms.filter(|atom| frame.atoms.contains(atom)).map(Some));
            }
        }
        if owners.is_empty() || self.entries(names, frame).iter().any(|entry| entry.owner.is_none()) {
            owners.insert(None);
        }
        owners
    }

    pub fn entries(&self, names: Names, frame: &Frame) -> BTreeSet<Entry> {
        let mut entries = self.standing(names, frame);
        for &Content { series, lead } in &self.contents {
            for tuple in &frame.relations[series] {
                let (head, rest) = tuple.split_at(usize::from(lead != Lead::None));
                let Some((square, value)) = self.locate(rest) else { continue };
                let owner = matches!(lead, Lead::Owner(_)).then(|| head[0]);
                let value = Tuple::from_slice(if lead == Lead::Piece { head } else { value });
                entries.insert(Entry { owner, square, series: Some(series), value });
            }
        }
        entries
    }

    /// The pieces, and the cells that are of a subsignature, such as walls.
    fn standing(&self, names: Names, frame: &Frame) -> BTreeSet<Entry> {
        let entry = |atom, square| Entry { owner: None, square, series: None, value: Tuple::from_slice(&[atom]) };
        match &self.places {
            Places::Pairs(_) => BTreeSet::new(),
            Places::Cells { cells, are_spoken_of } => {
                let is_special = |atom: Atom| !names.model[home(names, atom)].is_top_level();
                let has_own_name = |atom: &Atom| names.model.is_static_singleton(home(names, *atom));
                // Where every cell has a name of its own, as in an enum, the names only repeat the coordinates.
                let are_names_places = cells.keys().all(has_own_name);
                let special =
                    cells.iter().filter(|&(&atom, _)| (*are_spoken_of || is_special(atom)) && !are_names_places);
                special.map(|(&atom, &square)| entry(atom, square)).collect()
            }
            Places::Pieces { fields, sides } => {
                let squares = cells::squares(frame, *fields, sides);
                squares.into_iter().map(|(atom, square)| entry(atom, square)).collect()
            }
        }
    }

    /// The square that the first atoms name, and the atoms after them.
    fn locate<'t>(&self, atoms: &'t [Atom]) -> Option<(Square, &'t [Atom])> {
        match (&self.places, atoms) {
            (Places::Pairs(sides), [row, column, rest @ ..]) => Some((square(sides, [*row, *column])?, rest)),
            (Places::Cells { cells, .. }, [cell, rest @ ..]) => Some((*cells.get(cell)?, rest)),
            _ => None,
        }
    }
}

fn square(sides: &[Vec<Atom>; 2], [row, column]: [Atom; 2]) -> Option<Square> {
    Some([sides[0].iter().position(|&it| it == row)?, sides[1].iter().position(|&it| it == column)?])
}

fn headers(names: Names, sides: &[Vec<Atom>; 2]) -> [Vec<String>; 2] {
    sides.each_ref().map(|side| side.iter().map(|&atom| names.atom(atom).into_owned()).collect())
}
