//! Shows a census as text, CSV or JSON.

use csv::Terminator;
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use crate::games::{BoxCensus, Staircase, TileCensus};
use crate::report;

/// A census, ready to be shown.
pub struct Report<'a> {
    /// What the text says before the table.
    preface: String,
    /// The header, and then the rows.
    cells: Vec<[String; 5]>,
    object: Value,
    list: Option<&'a [Staircase]>,
}

impl<'a> Report<'a> {
    pub fn by_tiles(census: &'a TileCensus) -> Report<'a> {
        let mut cells = vec![["tiles", "positions", "losing", "percent", "ratio"].map(String::from)];
        let mut rows = Vec::new();
        for size in &census.sizes {
            let (tiles, positions, losing, share, ratio) =
                (size.tiles, size.positions, size.losing, size.share(), size.ratio());
            let percent = format!("{:.4}", 100.0 * share);
            cells.push([tiles.to_string(), positions.to_string(), losing.to_string(), percent, format!("{ratio:.5}")]);
            rows.push(
                json!({"tiles": tiles, "positions": positions, "losing": losing, "share": share, "ratio": ratio}),
            );
        }
        let preface =
            "Chomp positions by number of tiles. The ratio is losing × ln(positions) / positions.\n".to_owned();
        Report { preface, cells, object: json!({"rows": rows}), list: census.list.as_deref() }
    }

    pub fn by_box(census: &'a BoxCensus) -> Report<'a> {
        let mut cells = vec![["rows", "columns", "positions", "losing", "openings"].map(String::from)];
        cells.extend(census.rectangles.iter().map(|inner| {
            let openings = inner.openings.iter().map(|[row, column]| format!("{row},{column}")).join(" ");
            let [rows, columns] = [inner.rows, inner.columns].map(|side| side.to_string());
            [rows, columns, inner.positions.to_string(), inner.losing.to_string(), openings]
        }));
        let whole = census.whole();
        let (rows, columns, positions, losing) = (whole.rows, whole.columns, whole.positions, whole.losing);
        let formula = format!("({rows}+{columns})! / ({rows}! {columns}!)");
        let preface = format!(
            "A {rows}x{columns} box holds {formula} = {positions} Chomp positions, counting the empty board.\n\
             Losing positions: {losing}. The openings are the winning first moves of each rectangle inside.\n"
        );
        let object = json!({
            "box": [rows, columns],
            "formula": formula,
            "positions": positions,
            "losing": losing,
            "rectangles": census.rectangles,
        });
        Report { preface, cells, object, list: census.list.as_deref() }
    }

    pub fn text(&self) -> String {
        let widths: [usize; 5] = std::array::from_fn(|i| self.cells.iter().map(|row| row[i].len()).max().unwrap_or(0));
        let mut text = format!("{}\n", self.preface);
        for row in &self.cells {
            text += row.iter().zip(widths).map(|(cell, width)| format!("{cell:>width$}")).join("  ").trim_end();
            text.push('\n');
        }
        if let Some(list) = self.list {
            text += "\nThe losing positions, by their rows:\n";
            text.extend(list.iter().map(|position| format!("{}\n", position.rows().iter().format(","))));
        }
        text
    }

    /// One table: the losing positions if they were listed, or else the counts.
    pub fn csv(&self) -> String {
        let Some(list) = self.list else {
            return report::csv(Terminator::Any(b'\n'), self.cells.iter().map(|row| row.to_vec()));
        };
        // Every position is quoted, one of a single row too, so that a reader takes the whole column for text.
        let line = |position: &Staircase| format!("{},\"{}\"\n", position.tiles(), position.rows().iter().format(","));
        std::iter::once("tiles,position\n".to_owned()).chain(list.iter().map(line)).collect()
    }

    pub fn json(&self) -> String {
        /// The list can be millions long, so it is written without a detour through `Value`.
        #[derive(Serialize)]
        struct Whole<'a> {
            #[serde(flatten)]
            counts: &'a Value,
            #[serde(skip_serializing_if = "Option::is_none")]
            losing_positions: Option<&'a [Staircase]>,
        }
        let whole = Whole { counts: &self.object, losing_positions: self.list };
        serde_json::to_string(&whole).expect("numbers and lists are valid JSON") + "\n"
    }
}
