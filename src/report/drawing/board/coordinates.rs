//! Which signatures can number rows and columns, and what their names add to that.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{MAX_SIDE, Survey};
use crate::instance::Atom;
use crate::model::SigId;
use crate::report::drawing::catalogue::Sort;
use crate::report::drawing::frame::atoms_of;
use crate::report::drawing::time::is_named_as_time;
use crate::report::names::{family, is_constant};

const ROW_WORDS: [&str; 5] = ["row", "y", "r", "i", "rank"];
const COLUMN_WORDS: [&str; 6] = ["col", "column", "x", "c", "j", "file"];
const INDEX_WORDS: [&str; 8] = ["idx", "index", "coord", "coordinate", "pos", "position", "digit", "number"];
const BOARD_WORDS: [&str; 16] = [
    "board", "grid", "cell", "cells", "square", "squares", "tile", "tiles", "queen", "queens", "alive", "live", "maze",
    "sudoku", "puzzle", "pixels",
];

/// The words of `xPos` or `game_board`, in small letters.
fn words(name: &str) -> Vec<String> {
    let characters = name.chars().collect_vec();
    let is_one_word =
        |a: &char, b: &char| a.is_alphabetic() && b.is_alphabetic() && (a.is_uppercase() || !b.is_uppercase());
    characters.chunk_by(is_one_word).map(|word| word.iter().collect::<String>().to_lowercase()).collect()
}

fn has_word(name: &str, among: &[&str]) -> bool {
    words(name).iter().any(|word| among.contains(&word.as_str()))
}

pub fn names_board(name: &str) -> bool {
    has_word(name, &BOARD_WORDS)
}

/// Whether these name a row and a column, in that order.
pub fn name_row_and_column(row: &str, column: &str) -> bool {
    has_word(row, &ROW_WORDS) && has_word(column, &COLUMN_WORDS)
}

impl Survey<'_> {
    /// The signature, if it is of integers, or has no fields and either an order or the very name of a row or column.
    pub(super) fn coordinate(&self, sort: Sort) -> Option<SigId> {
        let model = self.names.model;
        let sig = sort?;
        if sig.is_builtin() {
            return (sig == SigId::INT).then_some(sig);
        }
        let has_fields = model.fields.iter().any(|field| family(model, field.owner) == sig);
        let is_ordered = self.catalogue.order(sig).is_some() && !is_named_as_time(model, sig);
        let is_listed = is_constant(model, sig) && (self.is_named_as_index(sig) || self.is_numbered(sig));
        let is_line = has_word(&model[sig].name, &["row", "col", "column"]);
        (!has_fields && !self.projection.has(sig) && (is_ordered || is_listed || is_line)).then_some(sig)
    }

    pub(super) fn is_named_as_index(&self, sig: SigId) -> bool {
        let name = &self.names.model[sig].name;
        [&ROW_WORDS[..], &COLUMN_WORDS, &INDEX_WORDS].iter().any(|among| has_word(name, among))
    }

    /// Whether its atoms count up, as `A, B, C` and `R1, R2, R3` do.
    fn is_numbered(&self, sig: SigId) -> bool {
        let split = |atom: Atom| {
            let mut stem = self.names.atom(atom).into_owned();
            let last = stem.pop().map_or(0, u32::from);
            (stem, last)
        };
        let atoms = atoms_of(self.names, self.catalogue, sig);
        atoms.into_iter().map(split).tuple_windows().all(|(a, b)| a.0 == b.0 && a.1 + 1 == b.1)
    }

    /// The rows and the columns of a board on which these squares are used, unless it is too small or too large.
    pub(super) fn sides(&self, sigs: [SigId; 2], used: &BTreeSet<[Atom; 2]>) -> Option<[Vec<Atom>; 2]> {
        let span = |columns: &[usize]| {
            let atoms = used.iter().flat_map(|pair| columns.iter().map(|&column| pair[column]));
            let (Atom::Int(least), Atom::Int(most)) = atoms.minmax().into_option()? else { return None };
            // A board is counted from 0 or 1, also where its first rows are empty.
            let first = least.min(1);
            (most - first < MAX_SIDE as i64).then(|| (first..=most).map(Atom::Int).collect_vec())
        };
        let side = |column: usize| match sigs[column] {
            SigId::INT => span(&[column]),
            sig => Some(atoms_of(self.names, self.catalogue, sig)),
        };
        let mut sides = [side(0)?, side(1)?];
        // Scattered squares do not tell where the board ends, and most boards are as wide as they are high.
        if sigs == [SigId::INT; 2] && used.len() < sides[0].len() * sides[1].len() {
            sides = [span(&[0, 1])?, span(&[0, 1])?];
        }
        sides.iter().all(|side| (2..=MAX_SIDE).contains(&side.len())).then_some(sides)
    }
}
