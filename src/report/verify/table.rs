//! The small positions of a game in a file, as text and as JSON: those that lose or draw, and their Grundy values.

use itertools::Itertools;
use serde::Serialize;

use super::map;
use super::text::within;
use crate::report::counted;
use crate::report::style::{hanging, indent};
use crate::strategy::{Listed, Period, Position, Table, value_text};

/// The text lists at most this many positions of a kind, or this many values of a single field.
const MAX_SHOWN_POSITIONS: usize = 30;
const MAX_SHOWN_VALUES: usize = 200;

/// The Grundy values of a game of one field are always shown, and those of others on request.
pub fn text(table: &Table, shows_grundy: bool) -> String {
    let mut paragraphs = vec![listed_text("losing", &table.losing)];
    if table.drawn.count > 0 {
        paragraphs.push(listed_text("drawn", &table.drawn));
    }
    let has_one_field = table.grundy.first().is_some_and(|(position, _)| only_value(position).is_some());
    if shows_grundy || has_one_field {
        paragraphs.push(grundy_text(table));
    }
    if let Some(Period { field, start, length }) = &table.period {
        let what = if table.grundy.is_empty() { "outcomes" } else { "Grundy values" };
        paragraphs.push(format!("the {what} repeat with period {length} from {field} = {start} on, in this range\n"));
    }
    if let Some(doubt) = &table.doubt {
        paragraphs.push(format!("the table is not complete: {doubt}\n"));
    }
    format!("{}\n\n{}", summary(table), indent(&paragraphs.join("\n")))
}

pub fn summary(table: &Table) -> String {
    let winning = table.count - table.losing.count - table.drawn.count - table.undecided;
    let counts = [
        (winning, "winning"),
        (table.losing.count, "losing"),
        (table.drawn.count, "drawn"),
        (table.undecided, "unknown"),
    ];
    let counts = counts.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}"));
    format!("{}{}: {}", counted(table.count, "position"), within(table.range), counts.format(", "))
}

/// The name and the value of a position that is a single number.
fn only_value(position: &Position) -> Option<(&String, String)> {
    let (name, value) = position.fields.iter().exactly_one().ok()?;
    value.is_number().then(|| (name, value_text(value)))
}

fn listed_text(word: &str, listed: &Listed) -> String {
    let Some(first) = listed.first.first() else { return format!("no position is {word}\n") };
    if let Some((name, _)) = only_value(first) {
        let values = listed.first.iter().filter_map(only_value).map(|(_, value)| value);
        return hanging(&format!("{word}: {name} = "), &cut(values, listed.count, MAX_SHOWN_VALUES).join(", "));
    }
    let lines = cut(listed.first.iter().map(|position| position.text.clone()), listed.count, MAX_SHOWN_POSITIONS);
    format!("{word}:\n{}", indent(&lines.join("\n")))
}

/// The first few of `count` items, and a mark if there are more.
fn cut(items: impl Iterator<Item = String>, count: usize, most: usize) -> Vec<String> {
    items.take(most).chain((count > most).then(|| "…".to_owned())).collect()
}

fn grundy_text(table: &Table) -> String {
    let Some((first, _)) = table.grundy.first() else {
        return "there are no Grundy values: they need play that always ends, and ends in a loss\n".to_owned();
    };
    match (&table.map, first.fields.len()) {
        (Some(map), 1 | 2) if first.key.len() == 1 + usize::from(map.rows.is_some()) => {
            format!("Grundy values:\n{}", indent(&map::grundy_text(map)))
        }
        _ => {
            let lines = table.grundy.iter().map(|(position, value)| format!("{value} at {}", position.text));
            format!("Grundy values:\n{}", indent(&cut(lines, table.count, MAX_SHOWN_POSITIONS).join("\n")))
        }
    }
}

#[derive(Serialize)]
pub struct Tabulated<'a> {
    range: Option<i64>,
    positions: usize,
    complete: bool,
    reason: Option<&'a str>,
    losing: &'a Listed,
    drawn: &'a Listed,
    undecided: usize,
    grundy: Vec<Grundy<'a>>,
    period: Option<&'a Period>,
}

#[derive(Serialize)]
struct Grundy<'a> {
    #[serde(flatten)]
    position: &'a Position,
    value: u32,
}

pub fn json(table: &Table) -> Tabulated<'_> {
    Tabulated {
        range: table.range,
        positions: table.count,
        complete: table.doubt.is_none(),
        reason: table.doubt.as_deref(),
        losing: &table.losing,
        drawn: &table.drawn,
        undecided: table.undecided,
        grundy: table.grundy.iter().map(|(position, value)| Grundy { position, value: *value }).collect(),
        period: table.period.as_ref(),
    }
}
