//! Tables of atoms and their fields, laid out as a grid or, when that is too wide, as one record a row.

use unicode_width::UnicodeWidthStr;

use super::style::{Ink, PAGE_WIDTH, Style, hanging, padded};

const GAP: &str = "  ";

/// The first column names atoms. A cell is empty where the atom does not have the field.
#[derive(Default)]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Where the columns of a second kind of atom begin, with the atom itself.
    pub beside: Option<usize>,
}

impl Table {
    pub fn text(&self, style: Style) -> String {
        let column = |index: usize| self.rows.iter().map(move |row| &row[index]);
        let width = |index: usize| column(index).chain([&self.header[index]]).map(|cell| cell.width()).max();
        let widths: Vec<usize> = (0..self.header.len()).filter_map(width).collect();
        if widths.iter().map(|width| width + GAP.len()).sum::<usize>() > PAGE_WIDTH {
            return self.records(style);
        }
        let is_numeric = |index| column(index).all(|cell| cell.is_empty() || cell.parse::<i64>().is_ok());
        let numeric: Vec<bool> = (0..widths.len()).map(is_numeric).collect();
        let line = |cells: &[String]| {
            let mut line = String::new();
            for (index, (cell, &width)) in cells.iter().zip(&widths).enumerate() {
                line += if self.beside == Some(index) { "│  " } else { "" };
                line += &if numeric[index] { format!("{cell:>width$}") } else { padded(cell, width) };
                line += GAP;
            }
            line.trim_end().to_owned()
        };
        let rows = self.rows.iter().map(|row| line(row) + "\n");
        style.paint(Ink::Strong, &line(&self.header)) + "\n" + &rows.collect::<String>()
    }

    fn records(&self, style: Style) -> String {
        let mut text = String::new();
        for row in &self.rows {
            for (index, cell) in row.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
                let name = &self.header[index];
                text += &match self.beside {
                    _ if index == 0 => style.paint(Ink::Strong, cell) + "\n",
                    Some(start) if index == start => format!("  then {}\n", style.paint(Ink::Strong, cell)),
                    Some(start) if index > start => hanging(&format!("    {name} = "), cell),
                    _ => hanging(&format!("  {name} = "), cell),
                };
            }
        }
        text
    }
}
