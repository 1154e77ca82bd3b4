//! Boards whose cells, or whose pieces, are atoms. An atom's square is told by two fields of coordinates, by two fields
//! that lead to its neighbours, or by its name in an enum such as `A1, A2, B1, B2`.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::coordinates::{name_row_and_column, names_board};
use super::{Board, Content, Lead, MAX_SIDE, Places, Square, Survey, headers, square};
use crate::instance::Atom;
use crate::model::SigId;
use crate::report::drawing::frame::{Frame, atoms_of};
use crate::report::names::{is_constant, shown_sigs, sig_name};
use crate::report::order::rows_of;

/// With fewer cells, two fields may fill a rectangle by chance.
const LEAST_UNNAMED_CELLS: usize = 6;
/// Of the fields of one signature, so many are tried in pairs.
const MAX_FIELDS: usize = 8;
const COMPASS: [&str; 9] = ["NW", "N", "NE", "W", "C", "E", "SW", "S", "SE"];

pub fn find(survey: &Survey) -> Vec<Board> {
    let model = survey.names.model;
    let families = shown_sigs(model).filter(|&sig| model[sig].is_top_level() && !survey.projection.has(sig));
    let board = |sig| {
        let is_own = |&series: &usize| matches!(survey.sorts(series)[..], [Some(first), _] if first == sig);
        let is_field = |&series: &usize| survey.catalogue.series[series].field.is_some();
        let fields = survey.series().filter(is_own).filter(is_field).take(MAX_FIELDS).collect_vec();
        let pairs = || fields.iter().copied().array_combinations::<2>();
        let by_coordinates = pairs().find_map(|pair| by_coordinates(survey, sig, pair));
        by_coordinates
            .or_else(|| pairs().find_map(|it| by_neighbours(survey, sig, it)))
            .or_else(|| by_names(survey, sig))
    };
    let mut boards: Vec<Board> = Vec::new();
    for board in families.filter_map(board) {
        if !boards.iter().any(|known| survey.series().any(|series| known.shows(series) && board.shows(series))) {
            boards.push(board);
        }
    }
    boards
}

/// The square of each atom that has one row and one column.
pub fn squares(frame: &Frame, fields: [usize; 2], sides: &[Vec<Atom>; 2]) -> BTreeMap<Atom, Square> {
    let pairs = coordinates(frame, fields).unwrap_or_default();
    pairs.into_iter().filter_map(|(atom, pair)| Some((atom, square(sides, pair)?))).collect()
}

/// `None` if an atom has something else than one of each, or none of both.
fn coordinates(frame: &Frame, fields: [usize; 2]) -> Option<BTreeMap<Atom, [Atom; 2]>> {
    let [rows, columns] = fields.map(|field| &frame.relations[field]);
    let pair = |atom| {
        let [row, column] = [rows, columns].map(|field| rows_of(field, atom).exactly_one().ok());
        Some((atom, [row?[0], column?[0]]))
    };
    rows.iter().chain(columns).map(|tuple| pair(tuple[0])).collect()
}

fn by_coordinates(survey: &Survey, sig: SigId, mut fields: [usize; 2]) -> Option<Board> {
    let model = survey.names.model;
    let name = |series: usize| survey.catalogue.series[series].label.as_str();
    if name_row_and_column(name(fields[1]), name(fields[0])) {
        fields.reverse();
    }
    let sigs = [survey.coordinate(survey.sorts(fields[0])[1])?, survey.coordinate(survey.sorts(fields[1])[1])?];
    let by_frame: Vec<_> = survey.frames.iter().map(|frame| coordinates(frame, fields)).collect::<Option<_>>()?;
    let used: BTreeSet<[Atom; 2]> = by_frame.iter().flat_map(BTreeMap::values).copied().collect();
    let sides = survey.sides(sigs, &used)?;

    let count = atoms_of(survey.names, survey.catalogue, sig).len();
    let area = sides[0].len() * sides[1].len();
    let is_full = by_frame.iter().all_equal() && [count, used.len()] == [area; 2];
    let has_named_sides = name_row_and_column(name(fields[0]), name(fields[1]))
        || name_row_and_column(&model[sigs[0]].name, &model[sigs[1]].name);
    let headers = headers(survey.names, &sides);
    if is_full && (has_named_sides || names_board(&model[sig].name) || area >= LEAST_UNNAMED_CELLS) {
        let mut board = of_cells(survey, sig, squares(&survey.frames[0], fields, &sides), headers, fields.to_vec());
        board.sorts.extend(sigs);
        return Some(board);
    }
    // A piece that is never on the board would be seen nowhere.
    let are_all_placed = by_frame.iter().flat_map(BTreeMap::keys).unique().count() == count;
    (has_named_sides && count > 0).then(|| Board {
        key: format!("{}/grid", sig_name(model, sig)),
        title: format!("{} ↓ {} →", name(fields[0]), name(fields[1])),
        headers,
        sorts: sigs.to_vec(),
        named: are_all_placed.then_some(sig).into_iter().collect(),
        skeleton: fields.to_vec(),
        unseen: Vec::new(),
        contents: Vec::new(),
        places: Places::Pieces { fields, sides },
    })
}

/// Two fields that are exactly the steps across and down a full rectangle.
fn by_neighbours(survey: &Survey, sig: SigId, mut fields: [usize; 2]) -> Option<Board> {
    let is_fixed_step = |&field: &usize| {
        survey.sorts(field)[1] == Some(sig) && survey.frames.iter().map(|frame| &frame.relations[field]).all_equal()
    };
    if !fields.iter().all(is_fixed_step) {
        return None;
    }
    if ["down", "below", "south"].contains(&survey.catalogue.series[fields[0]].label.as_str()) {
        fields.reverse();
    }
    let [across, down] = fields.map(|field| &survey.frames[0].relations[field]);
    let atoms = atoms_of(survey.names, survey.catalogue, sig);
    let reached: BTreeSet<Atom> = across.iter().chain(down).map(|tuple| tuple[1]).collect();
    let corner = *atoms.iter().filter(|atom| !reached.contains(atom)).exactly_one().ok()?;
    let walk = |step, start| {
        std::iter::successors(Some(start), move |&atom| Some(rows_of(step, atom).next()?[0])).take(MAX_SIDE)
    };
    let rows = walk(down, corner).map(|first| walk(across, first).collect_vec()).collect_vec();
    let [height, width] = [rows.len(), rows.iter().map(Vec::len).all_equal_value().ok()?];
    let mut cells = BTreeMap::new();
    for (row, atoms) in rows.iter().enumerate() {
        cells.extend(atoms.iter().enumerate().map(|(column, &atom)| (atom, [row, column])));
    }
    let is_full = height > 1 && width > 1 && [cells.len(), atoms.len()] == [height * width; 2];
    let goes_down = |tuple: &[Atom]| cells[&tuple[1]] == [cells[&tuple[0]][0] + 1, cells[&tuple[0]][1]];
    let has_all_steps = across.len() == height * (width - 1) && down.len() == (height - 1) * width;
    let is_lattice = is_full && has_all_steps && down.iter().all(|tuple| goes_down(tuple));
    let headers = [height, width].map(|count| vec![String::new(); count]);
    is_lattice.then(|| of_cells(survey, sig, cells, headers, fields.to_vec()))
}

/// An enum with a member for each pair of a row and a column, and no other.
fn by_names(survey: &Survey, sig: SigId) -> Option<Board> {
    let model = survey.names.model;
    let atoms = atoms_of(survey.names, survey.catalogue, sig);
    if !is_constant(model, sig) {
        return None;
    }
    let names = atoms.iter().map(|&atom| survey.names.atom(atom)).collect_vec();
    let is_compass = names.iter().map(AsRef::as_ref).sorted().eq(COMPASS.into_iter().sorted());
    let (squares, headers): (Vec<Square>, _) = if is_compass {
        let indices = names.iter().filter_map(|name| COMPASS.iter().position(|point| point == name));
        (indices.map(|index| [index / 3, index % 3]).collect(), [vec![String::new(); 3], vec![String::new(); 3]])
    } else {
        let pairs: Vec<[char; 2]> = names.iter().map(|name| row_and_column(name)).collect::<Option<_>>()?;
        let sides = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sorted().dedup().collect_vec());
        let counts_up = |side: &Vec<char>| side.len() > 1 && side.windows(2).all(|it| it[0] as u32 + 1 == it[1] as u32);
        let is_full = pairs.iter().all_unique() && pairs.len() == sides[0].len() * sides[1].len();
        let is_large = pairs.len() >= COMPASS.len() || names_board(&model[sig].name);
        if !(is_full && is_large && sides.iter().all(counts_up)) {
            return None;
        }
        let squares = pairs.iter().map(|pair| [0, 1].map(|side| pair[side] as usize - sides[side][0] as usize));
        (squares.collect(), sides.map(|side| side.iter().map(char::to_string).collect()))
    };
    let board = of_cells(survey, sig, atoms.into_iter().zip(squares).collect(), headers, Vec::new());
    (!board.contents.is_empty()).then_some(board)
}

/// As in `C12`, or as in `b3`, where the letter is the column.
fn row_and_column(name: &str) -> Option<[char; 2]> {
    match name.chars().filter(|&character| character != '_').collect_vec()[..] {
        [.., row, column] if row.is_ascii_digit() && column.is_ascii_digit() => Some([row, column]),
        [column, row] if column.is_ascii_alphabetic() && row.is_ascii_digit() => Some([row, column]),
        _ => None,
    }
}

/// Whether a relation to cells tells where its first atoms stand, as `at` does of a robot. If not, it is a set of cells,
/// such as the `crosses` of a game that also has `noughts`.
fn is_of_pieces(survey: &Survey, cell: SigId, index: usize) -> bool {
    let model = survey.names.model;
    let all = &survey.catalogue.series;
    let Some(lead) = survey.lead(index) else { return true };
    let owner = |series: usize| all[series].field.map(|id| model[id].owner);
    let is_sibling =
        |other: usize| other != index && owner(other) == owner(index) && survey.sorts(other).contains(&Some(cell));
    let has_siblings = survey.series().any(is_sibling);
    let is_single = all[index].is_single(model);
    match lead {
        Lead::Only => {
            let is_always_one =
                survey.frames.len() > 1 && survey.frames.iter().all(|it| it.relations[index].len() == 1);
            !has_siblings && (is_single || is_always_one)
        }
        _ => !has_siblings || is_single,
    }
}

/// The board shows each relation that has a cell in its first column, or in its second behind the owner.
fn of_cells(
    survey: &Survey,
    sig: SigId,
    cells: BTreeMap<Atom, Square>,
    headers: [Vec<String>; 2],
    skeleton: Vec<usize>,
) -> Board {
    let model = survey.names.model;
    let mut contents = Vec::new();
    let mut named = Vec::new();
    let mut unseen = Vec::new();
    let mut are_spoken_of = false;
    for index in survey.series() {
        let series = &survey.catalogue.series[index];
        let sorts = survey.sorts(index);
        let is_fixed = || survey.frames.iter().map(|frame| &frame.relations[index]).all_equal();
        let lead = match sorts.iter().positions(|&sort| sort == Some(sig)).collect_vec()[..] {
            _ if skeleton.contains(&index) => None,
            [0] => Some(Lead::None),
            [1] if sorts.len() == 2 && is_of_pieces(survey, sig, index) => Some(Lead::Piece),
            [1] => survey.lead(index),
            [0, 1, ..] if sorts.iter().all_equal() && is_fixed() => {
                unseen.push(index);
                None
            }
            _ => None,
        };
        let Some(lead) = lead else {
            are_spoken_of |= sorts.contains(&Some(sig)) && !skeleton.contains(&index) && !unseen.contains(&index);
            continue;
        };
        if matches!(lead, Lead::Only | Lead::Owner(_)) {
            named.extend(series.field.map(|id| model[id].owner));
        }
        contents.push(Content { series: index, lead });
    }
    Board {
        key: format!("{}/grid", sig_name(model, sig)),
        title: model.short_label(sig).to_owned(),
        headers,
        sorts: vec![sig],
        named,
        skeleton,
        unseen,
        contents,
        places: Places::Cells { cells, are_spoken_of },
    }
}
