//! A position, a move and the rules of a game, as text.

use itertools::Itertools;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use crate::report::style::padded;
use crate::strategy::{Grid, Position, Rules, value_text};

/// The position as a grid if it has one, and otherwise on one line.
pub fn position_text(position: &Position, grid: Option<&Grid>) -> String {
    grid.map_or_else(|| format!("{}\n", position.text), grid_text)
}

pub fn grid_text(grid: &Grid) -> String {
    let width = grid.cells.iter().flatten().chain(&grid.columns).map(|text| text.width()).max().unwrap_or(0);
    let margin = grid.rows.iter().map(|label| label.width() + 2).max().unwrap_or(0);
    let line = |label: &str, cells: &[String]| {
        let cells = cells.iter().map(|cell| padded(cell, width)).join(" ");
        format!("{}\n", (padded(label, margin) + &cells).trim_end())
    };
    let mut text = if grid.columns.is_empty() { String::new() } else { line("", &grid.columns) };
    for (index, cells) in grid.cells.iter().enumerate() {
        text += &line(grid.rows.get(index).map_or("", String::as_str), cells);
    }
    for remarks in [&grid.legend, &grid.rest].into_iter().filter(|remarks| !remarks.is_empty()) {
        text += &format!("{}\n", remarks.join(", "));
    }
    text
}

/// What a move changes, as in `xs + C11, turn = O`.
pub fn change_text(from: &Position, to: &Position) -> String {
    let mut changes = Vec::new();
    for (name, new) in &to.fields {
        match (&from.fields[name], new) {
            (old, _) if old == new => {}
            (Value::Array(old), Value::Array(new)) => changes.push(set_change_text(name, old, new)),
            _ => changes.push(format!("{name} = {}", value_text(new))),
        }
    }
    if changes.is_empty() { "no change".to_owned() } else { changes.join(", ") }
}

/// A map some of whose entries have new values reads as `size[A] = 1`.
fn set_change_text(name: &str, old: &[Value], new: &[Value]) -> String {
    let removed = old.iter().filter(|tuple| !new.contains(tuple)).collect_vec();
    let added = new.iter().filter(|tuple| !old.contains(tuple)).collect_vec();
    let entries: Option<Vec<String>> =
        removed.iter().zip(&added).map(|(old, new)| entry_text(name, old, new)).collect();
    if let Some(entries) = entries.filter(|_| removed.len() == added.len()) {
        return entries.join(", ");
    }
    let steps = removed.iter().map(|tuple| ('-', tuple)).chain(added.iter().map(|tuple| ('+', tuple)));
    format!("{name} {}", steps.map(|(sign, tuple)| format!("{sign} {}", tuple_text(tuple))).format(" "))
}

/// `None` unless the tuples differ in their last element alone.
fn entry_text(name: &str, old: &Value, new: &Value) -> Option<String> {
    let (value, index) = new.as_array()?.split_last()?;
    let is_same_entry = old.as_array()?.starts_with(index);
    is_same_entry.then(|| format!("{name}[{}] = {}", index.iter().map(value_text).join(", "), value_text(value)))
}

fn tuple_text(tuple: &Value) -> String {
    match tuple {
        Value::Array(elements) => elements.iter().map(value_text).join("->"),
        element => value_text(element),
    }
}

/// A line for how play ends, and one for the scopes if there are some.
pub fn rules_text(rules: &Rules) -> String {
    let mut text = format!("rule: {}\n", rules.ending);
    if !rules.scopes.is_empty() {
        let scopes = rules.scopes.iter().map(|scope| {
            format!("{} {} {}", if scope.exact { "exactly" } else { "at most" }, scope.atoms, scope.signature)
        });
        text += &format!("scope: {}\n", scopes.format(", "));
    }
    text
}
