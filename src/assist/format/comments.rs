//! Keeps comments at the ends of lines in the column that their author chose, for as long as the code leaves room.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::assist::Edit;

const TAB_WIDTH: usize = 4;

/// A comment that ends its line.
pub struct Aside {
    /// The index of the edit for the blanks before it.
    edit: usize,
    line: usize,
    /// Where it stood.
    column: usize,
    /// How far it stood from the code.
    distance: usize,
    /// That of the formatted code before it; `None` if it is alone on its line.
    code_width: Option<usize>,
}

impl Aside {
    /// `gap` is the blanks before it in `text`.
    pub fn new(text: &str, gap: Range<usize>, edit: usize, line: usize, code_width: Option<usize>) -> Aside {
        let line_start = text[..gap.start].rfind('\n').map_or(0, |end| end + 1);
        let column = width(&text[line_start..gap.end]);
        Aside { edit, line, column, distance: column - width(&text[line_start..gap.start]), code_width }
    }
}

/// How many columns the start of a line takes up.
pub fn width(line: &str) -> usize {
    let after_tab = |column: usize, piece: &str| (column / TAB_WIDTH + 1) * TAB_WIDTH + piece.width();
    let mut pieces = line.split('\t');
    let first = pieces.next().map_or(0, UnicodeWidthStr::width);
    pieces.fold(first, after_tab)
}

/// In formatted text each column has room for its lines, so it stays.
pub fn align(asides: &[Aside], edits: &mut [Edit]) {
    for run in asides.chunk_by(|above, below| above.line + 1 == below.line && above.column == below.column) {
        // A comment on a line of its own goes on one beside code only if it is below it.
        let Some(first) = run.iter().position(|aside| aside.code_width.is_some()) else { continue };
        let run = &run[first..];
        let widest = run.iter().filter_map(|aside| aside.code_width).max().unwrap_or(0);
        let is_chosen = run.iter().any(|aside| aside.code_width.is_some() && aside.distance > 1);
        let column = if is_chosen { run[0].column.max(widest + 1) } else { widest + 1 };
        for aside in run {
            edits[aside.edit].text = " ".repeat(column - aside.code_width.unwrap_or(0));
        }
    }
}
