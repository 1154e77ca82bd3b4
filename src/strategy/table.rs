//! Solves all small positions of a game, for a person who looks for its rule: the losing positions, the Grundy values
//! with their period, and a map over two integers.

use std::ops::RangeInclusive;

use itertools::Itertools;
use serde::Serialize;

use super::bounded::{self, Caps, Starts};
use super::claim::no_position;
use super::game::{Game, Role, Setup, Worth};
use super::logic::{Interval, Prop};
use super::{Halt, Position, Study, study};
use crate::budget::Budget;
use crate::model::Model;
use crate::source::{Code, Diagnostic};

/// The range for a game of one, two, three or more integers, unless one is given.
const DEFAULT_RADII: [u32; 4] = [100, 20, 8, 4];
/// The range of a slice along one integer, and along two. A map of that size fits on a page.
const SLICE_RADII: [i64; 2] = [59, 15];
/// Among how many positions the smallest is sought, for the integers that a slice holds still.
const MAX_ORIGINS: usize = 2000;
/// The most positions that each list holds.
const MAX_LISTED: usize = 10_000;
const MAX_MAP_CELLS: u64 = 1_000_000;
/// A period is reported only if it is seen this many times in full.
const MIN_REPEATS: usize = 3;

/// Which positions to solve.
#[derive(Clone, Debug, Default)]
pub struct Extent {
    pub from: Option<String>,
    pub radius: Option<u32>,
    /// The integers along which a map runs, down and across. By default the first two.
    pub axes: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Table {
    /// The integers of the positions lie this near to zero. `None` if no position is left out for its size.
    pub range: Option<i64>,
    pub count: usize,
    pub losing: Listed,
    pub drawn: Listed,
    pub undecided: usize,
    /// Why some positions are undecided or missing.
    pub doubt: Option<String>,
    /// The smallest positions with their Grundy values; empty unless all of them have one.
    pub grundy: Vec<(Position, u32)>,
    pub period: Option<Period>,
    pub map: Option<Map>,
}

/// Some positions, of which only the smallest are kept.
#[derive(Clone, Debug, Serialize)]
pub struct Listed {
    pub count: usize,
    pub first: Vec<Position>,
}

/// In a game of one integer, how the outcomes and the Grundy values repeat, as far as the table goes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Period {
    pub field: String,
    /// The value of the integer from which on they repeat.
    pub start: i64,
    pub length: usize,
}

#[derive(Clone, Debug)]
pub struct Map {
    /// `None` in a game of one integer, whose map is one row.
    pub rows: Option<Axis>,
    pub columns: Axis,
    /// Row by row; `None` where there is no position.
    pub cells: Vec<Vec<Option<Value>>>,
}

impl Map {
    /// The row and the column of each cell of this worth.
    pub fn points(&self, worth: Option<Worth>) -> impl Iterator<Item = (Option<i64>, i64)> {
        (0..).zip(&self.cells).flat_map(move |(index, cells)| {
            let row = self.rows.as_ref().map(|rows| rows.values.start() + index);
            let cells = self.columns.values.clone().zip(cells);
            cells
                .filter(move |(_, cell)| cell.is_some_and(|it| it.worth == worth))
                .map(move |(column, _)| (row, column))
        })
    }
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub name: String,
    pub values: RangeInclusive<i64>,
}

/// What is known of a position. In a cell of a map, it is what all positions with those two integers agree on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub worth: Option<Worth>,
    pub grundy: Option<u32>,
}

/// An error means that the model is no game, or that `extent` does not fit it.
pub fn tabulate(model: &Model, setup: &Setup, extent: &Extent, budget: &Budget) -> Result<Study<Table>, Diagnostic> {
    study(model, setup, extent.from.as_deref().as_slice(), budget, |game| {
        let from = extent.from.as_ref().map(|name| game.predicate(name, Role::Property)).transpose()?;
        let property = from.map_or(Prop::TRUE, |from| from.prop);
        let axes = axes(game, &extent.axes)?;
        let range = match extent.radius {
            _ if game.numbers.is_empty() => None,
            Some(radius) => Some(radius.into()),
            None if game.has_bounds(property) => None,
            None => Some(DEFAULT_RADII[game.numbers.len().min(DEFAULT_RADII.len()) - 1].into()),
        };
        let radius = range.unwrap_or(Interval::ALL.high);
        let starts = Starts::within(game, property, radius, Caps::FULL)?;
        if starts.keys.is_empty() && starts.shortfall.is_none() {
            return Err(no_position(game, from, radius));
        }
        Ok(Table { range, ..table(game, &starts, &axes)? })
    })
}

/// The small positions in which all integers but the first two have given values.
#[derive(Clone, Debug)]
pub struct Slice {
    pub table: Table,
    /// Those integers by name, with their values.
    pub held: Vec<(String, i64)>,
}

/// If `values` do not have one for each integer after the first two, those of the smallest position are taken.
pub fn slice(model: &Model, setup: &Setup, values: &[i64], budget: &Budget) -> Result<Study<Slice>, Diagnostic> {
    study(model, setup, &[], budget, |game| {
        let axes = axes(game, &[])?;
        let others = game.numbers[axes.len()..].to_vec();
        let radius = SLICE_RADII[axes.len().max(1) - 1];
        let mut values = values.to_vec();
        if values.len() != others.len() {
            let listing = game.positions(Prop::TRUE, radius, MAX_ORIGINS);
            let origin = listing.rows().min_by_key(|key| game.rank(key));
            values = others.iter().map(|&place| origin.map_or(0, |key| key[place])).collect();
        }
        let along = axes.iter().map(|&(_, place)| (place, Interval::around_zero(radius)));
        let still = others.iter().zip(&values).map(|(&place, &value)| (place, Interval::point(value)));
        let mut bounds = Vec::new();
        for (place, range) in along.chain(still) {
            let num = game.terms.var(game.p[place]);
            bounds.push(game.terms.within(num, range));
        }
        let property = game.terms.all(bounds);
        let reach = values.iter().fold(radius, |reach, value| reach.max(value.abs()));
        let starts = Starts::within(game, property, reach, Caps::FULL)?;
        let range = (!axes.is_empty()).then_some(reach);
        // A map needs a position to span its axes.
        let table = Table { range, ..table(game, &starts, if starts.keys.is_empty() { &[] } else { &axes })? };
        Ok(Slice { table, held: game.integer_names().into_iter().skip(axes.len()).zip(values).collect() })
    })
}

pub(super) fn table(game: &mut Game, starts: &Starts, axes: &[(String, usize)]) -> Result<Table, Halt> {
    let solved = bounded::solve(game, starts, Caps::FULL)?;
    let keys = &starts.keys;
    let grundy = if game.ending.is_normal() { solved.grundy_values(game.budget)? } else { Vec::new() };
    let value = |index: usize| Value {
        worth: solved.values.worth(index as bounded::Node),
        grundy: grundy.get(index).copied().flatten(),
    };
    let values = (0..keys.len()).map(value).collect_vec();
    let listed = |worth: Worth| {
        let such = keys.iter().zip(&values).filter(|(_, value)| value.worth == Some(worth));
        Listed { count: such.clone().count(), first: such.take(MAX_LISTED).map(|(key, _)| game.show(key)).collect() }
    };
    let undecided = values.iter().filter(|value| value.worth.is_none()).count();
    let with_grundy = |(key, value): (&Vec<i64>, &Value)| value.grundy.map(|grundy| (game.show(key), grundy));
    let grundy: Option<Vec<_>> = keys.iter().zip(&values).take(MAX_LISTED).map(with_grundy).collect();
    let map = map(keys, &values, axes);
    Ok(Table {
        range: None,
        count: keys.len(),
        losing: listed(Worth::Losing),
        drawn: listed(Worth::Drawn),
        undecided,
        doubt: starts.shortfall.clone().or(solved.graph.shortfall.filter(|_| undecided > 0)),
        grundy: grundy.unwrap_or_default(),
        period: map.as_ref().filter(|_| game.p.len() == 1 && undecided == 0).and_then(period),
        map,
    })
}

/// The names of at most two integers, and their places in a key.
pub(super) fn axes(game: &mut Game, wanted: &[String]) -> Result<Vec<(String, usize)>, Diagnostic> {
    let all = game.integer_names().into_iter().zip(game.numbers.iter().copied()).collect_vec();
    if wanted.is_empty() {
        return Ok(all.into_iter().take(2).collect());
    }
    let find = |name: &String| {
        all.iter().find(|(known, _)| known == name).cloned().ok_or_else(|| {
            let error = Diagnostic::error(Code::UnknownName, format!("a position has no integer `{name}`"));
            let names = all.iter().map(|(known, _)| known).join(", ");
            if all.is_empty() { error } else { error.hint(format!("its integers are: {names}")) }
        })
    };
    wanted.iter().map(find).collect()
}

fn map(keys: &[Vec<i64>], values: &[Value], axes: &[(String, usize)]) -> Option<Map> {
    let (across, down) = axes.split_last()?;
    let span = |place: usize| keys.iter().fold(Interval::EMPTY, |range, key| range.join(Interval::point(key[place])));
    let columns = span(across.1);
    let rows = down.first().map_or(Interval::point(0), |(_, place)| span(*place));
    if columns.count().saturating_mul(rows.count()) > MAX_MAP_CELLS {
        return None;
    }
    let mut cells = vec![vec![None; columns.count() as usize]; rows.count() as usize];
    for (key, &value) in keys.iter().zip(values) {
        let row = down.first().map_or(0, |(_, place)| key[*place] - rows.low);
        let cell: &mut Option<Value> = &mut cells[row as usize][(key[across.1] - columns.low) as usize];
        let other = cell.unwrap_or(value);
        *cell = Some(Value {
            worth: value.worth.filter(|_| value.worth == other.worth),
            grundy: value.grundy.filter(|_| value.grundy == other.grundy),
        });
    }
    Some(Map {
        rows: down.first().map(|(name, _)| Axis { name: name.clone(), values: rows.values() }),
        columns: Axis { name: across.0.clone(), values: columns.values() },
        cells,
    })
}

fn period(map: &Map) -> Option<Period> {
    let (skipped, length) = repetition(map.cells.first()?)?;
    Some(Period { field: map.columns.name.clone(), start: map.columns.values.start() + skipped as i64, length })
}

/// The shortest period that covers at least the later half of a row: how many entries come before it, and its length.
pub(super) fn repetition<T: PartialEq>(row: &[T]) -> Option<(usize, usize)> {
    (1..=(row.len() / MIN_REPEATS).min(MAX_LISTED)).find_map(|length| {
        let last_exception = (0..row.len() - length).rev().find(|&index| row[index] != row[index + length]);
        let skipped = last_exception.map_or(0, |index| index + 1);
        let covered = row.len() - skipped;
        (covered >= MIN_REPEATS * length && covered >= skipped).then_some((skipped, length))
    })
}
