//! The map of a game over one or two of its integers, as text and as JSON. `games::plot` draws it as SVG.

use itertools::Itertools;
use serde::Serialize;

use crate::strategy::{Map, Value, Worth};

/// A map of one integer is broken into lines of this many cells.
const CELLS_PER_LINE: usize = 20;

/// The mark of a cell, as the legend explains it.
fn mark(value: Value) -> &'static str {
    match value.worth {
        Some(Worth::Losing) => "#",
        Some(Worth::Drawn) => "=",
        Some(Worth::Winning) => ".",
        None => "?",
    }
}

pub fn text(map: &Map) -> String {
    let meanings = [
        (Some(Worth::Losing), "losing"),
        (Some(Worth::Drawn), "drawn"),
        (Some(Worth::Winning), "winning"),
        (None, "unknown, or the other fields decide"),
    ];
    let occurs = |worth: Option<Worth>| map.cells.iter().flatten().flatten().any(|value| value.worth == worth);
    let legend = meanings.into_iter().filter(|&(worth, _)| occurs(worth));
    let legend = legend.map(|(worth, meaning)| format!("{} {meaning}", mark(Value { worth, grundy: None })));
    format!("{}\n{}\n", laid_out(map, |value| mark(value).to_owned()), legend.format("   "))
}

pub fn grundy_text(map: &Map) -> String {
    laid_out(map, |value| value.grundy.map_or_else(|| "?".to_owned(), |grundy| grundy.to_string()))
}

fn laid_out(map: &Map, cell_text: impl Fn(Value) -> String) -> String {
    let texts = |row: &[Option<Value>]| row.iter().map(|cell| cell.map(&cell_text).unwrap_or_default()).collect_vec();
    let columns = &map.columns;
    let mut lines: Vec<(String, Vec<String>)> = Vec::new();
    match &map.rows {
        Some(rows) => {
            let labels = columns.values.clone().map(|value| value.to_string()).collect();
            lines.push((format!("{} \\ {}", rows.name, columns.name), labels));
            lines.extend(rows.values.clone().zip(&map.cells).map(|(value, row)| (value.to_string(), texts(row))));
        }
        None => {
            let firsts = columns.values.clone().step_by(CELLS_PER_LINE);
            for (first, part) in firsts.zip(map.cells[0].chunks(CELLS_PER_LINE)) {
                lines.push((format!("from {} = {first}:", columns.name), texts(part)));
            }
        }
    }
    let margin = lines.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
    let width = lines.iter().flat_map(|(_, cells)| cells).map(String::len).max().unwrap_or(0);
    let mut text = String::new();
    for (label, cells) in lines {
        let cells = cells.iter().map(|cell| format!("{cell:>width$}")).join(" ");
        let line =
            if map.rows.is_some() { format!("{label:>margin$}  {cells}") } else { format!("{label:margin$}  {cells}") };
        text += line.trim_end();
        text.push('\n');
    }
    text
}

#[derive(Serialize)]
pub struct Mapped<'a> {
    /// The field of the rows, if there is one, and then that of the columns.
    fields: Vec<&'a str>,
    losing: Vec<Vec<i64>>,
    drawn: Vec<Vec<i64>>,
    winning: Vec<Vec<i64>>,
    unknown: Vec<Vec<i64>>,
}

pub fn json(map: &Map) -> Mapped<'_> {
    let points = |worth| map.points(worth).map(|(row, column)| row.into_iter().chain([column]).collect()).collect();
    Mapped {
        fields: map.rows.iter().chain([&map.columns]).map(|axis| axis.name.as_str()).collect(),
        losing: points(Some(Worth::Losing)),
        drawn: points(Some(Worth::Drawn)),
        winning: points(Some(Worth::Winning)),
        unknown: points(None),
    }
}
