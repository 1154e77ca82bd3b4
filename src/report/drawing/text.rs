//! Text as measured and wrapped lines.
//!
//! An SVG is shown in whatever font its reader has. So widths are those of a wide font, and a narrower one leaves room.

use itertools::Itertools;
use textwrap::core::Fragment;
use textwrap::wrap_algorithms::wrap_first_fit;
use unicode_width::UnicodeWidthChar;

use super::frame::Change;
use super::geometry::{Size, point};
use crate::report::inert::is_obeyed;

/// No text is smaller.
pub const LEAST_FONT: f64 = 13.0;
/// Of one name or string.
const MAX_CHARS: usize = 300;

/// What a piece of text is, which decides how it looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    /// Of an atom, or a heading.
    Name,
    /// A set that holds the atom.
    Tag,
    Skolem,
    /// The name of a relation before its values, and other quiet words.
    Key,
    Value,
    /// On an arrow.
    Label,
    /// Alone in a cell of a board.
    Large,
}

impl Face {
    pub fn font_size(self) -> f64 {
        match self {
            Face::Large => 20.0,
            Face::Name => 14.0,
            Face::Tag | Face::Skolem | Face::Key | Face::Value | Face::Label => LEAST_FONT,
        }
    }
}

/// A stretch of text in one look. Runs are set with a space between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub text: String,
    pub face: Face,
    pub change: Change,
}

impl Run {
    pub fn new(text: impl AsRef<str>, face: Face, change: Change) -> Run {
        Run { text: visible(text.as_ref()), face, change }
    }

    pub fn plain(text: impl AsRef<str>, face: Face) -> Run {
        Run::new(text, face, Change::Same)
    }

    pub fn is_bold(&self) -> bool {
        matches!(self.face, Face::Name | Face::Skolem | Face::Large) || self.change == Change::Added
    }

    fn width_of(&self, text: &str) -> f64 {
        let weight = if self.is_bold() { 1.12 } else { 1.0 };
        text.chars().map(ems).sum::<f64>() * self.face.font_size() * weight
    }
}

/// Spells out the characters that XML cannot hold, that cannot be seen, or that would turn the text around them.
pub fn visible(text: &str) -> String {
    let is_unseen = |character| {
        let marks_direction = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}');
        let is_blank = matches!(character, '\t' | '\n' | '\u{200b}' | '\u{2028}' | '\u{2029}' | '\u{feff}');
        is_obeyed(character) || marks_direction || is_blank || matches!(character, '\u{fffe}' | '\u{ffff}')
    };
    let mut safe = String::new();
    for character in text.chars().take(MAX_CHARS) {
        if is_unseen(character) {
            safe += &format!("\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    if text.chars().nth(MAX_CHARS).is_some() {
        safe.push('…');
    }
    safe
}

/// The width of a character, as a share of the font's size.
fn ems(character: char) -> f64 {
    match character {
        'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' | '|' | ' ' | '\u{a0}' => 0.31,
        'f' | 'r' | 't' | '!' | '/' | '\\' | '-' | '(' | ')' | '[' | ']' | '"' => 0.41,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '→' | '…' => 0.93,
        'A'..='Z' | '<' | '>' | '+' | '=' | '#' | '&' | '~' | '^' => 0.74,
        _ if character.is_ascii() => 0.62,
        _ => [0.0, 0.78, 1.12][character.width().unwrap_or(1).min(2)],
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub runs: Vec<Run>,
    pub size: Size,
}

/// Lines, one below the other.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    pub lines: Vec<Line>,
}

impl Block {
    pub fn of(runs: &[Run], width: f64) -> Block {
        let mut block = Block::default();
        block.push(runs, width);
        block
    }

    /// Adds the runs on a new line, and on as many further ones as this width asks for.
    pub fn push(&mut self, runs: &[Run], width: f64) {
        let pieces = runs.iter().flat_map(|run| pieces(run, width)).collect_vec();
        let lines = wrap_first_fit(&pieces, &[width]);
        self.lines.extend(lines.into_iter().filter(|pieces| !pieces.is_empty()).map(line));
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn size(&self) -> Size {
        let below = |size: Size, line: &Line| point(size.x.max(line.size.x), size.y + line.size.y);
        self.lines.iter().fold(Size::default(), below)
    }
}

/// Text within which no line ends.
#[derive(Debug)]
struct Piece<'a> {
    run: &'a Run,
    text: &'a str,
    ends_word: bool,
}

impl Fragment for Piece<'_> {
    fn width(&self) -> f64 {
        self.run.width_of(self.text)
    }

    fn whitespace_width(&self) -> f64 {
        if self.ends_word { self.run.width_of(" ") } else { 0.0 }
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

/// Its words. One that is too wide is cut where its parts meet, as in `longName$0`, and if that is not enough, anywhere.
fn pieces(run: &Run, width: f64) -> Vec<Piece<'_>> {
    let meets = |before: char, after: char| {
        (before.is_lowercase() && after.is_uppercase()) || after == '$' || matches!(before, '_' | '/' | '→')
    };
    let mut pieces = Vec::new();
    for word in run.text.split(' ') {
        let mut parts = vec![word];
        for is_cut in [meets, |_, after| ems(after) > 0.0] {
            let divide = |part| if run.width_of(part) > width { cut(part, is_cut) } else { vec![part] };
            parts = parts.into_iter().flat_map(divide).collect();
        }
        let count = parts.len();
        pieces.extend(parts.into_iter().zip(1..).map(|(text, number)| Piece { run, text, ends_word: number == count }));
    }
    pieces
}

fn cut(text: &str, is_cut: fn(char, char) -> bool) -> Vec<&str> {
    let neighbours = text.char_indices().tuple_windows();
    let cuts = neighbours.filter(|&((_, before), (_, after))| is_cut(before, after)).map(|(_, (at, _))| at);
    let ends = std::iter::once(0).chain(cuts).chain([text.len()]);
    ends.tuple_windows().map(|(start, end)| &text[start..end]).collect()
}

fn line(pieces: &[Piece]) -> Line {
    let mut runs: Vec<Run> = Vec::new();
    for of_one_run in pieces.chunk_by(|a, b| std::ptr::eq(a.run, b.run)) {
        let spaced = of_one_run.iter().map(|piece| [piece.text, if piece.ends_word { " " } else { "" }].concat());
        // SVG would set several spaces as one.
        let text = spaced.collect::<String>().trim_end_matches(' ').replace("  ", " \u{a0}");
        runs.push(Run { text, ..*of_one_run[0].run });
    }
    let last_space = pieces.last().map_or(0.0, Piece::whitespace_width);
    let width = pieces.iter().map(|piece| piece.width() + piece.whitespace_width()).sum::<f64>() - last_space;
    let font_size = runs.iter().map(|run| run.face.font_size()).fold(LEAST_FONT, f64::max);
    Line { runs, size: point(width.ceil(), font_size + 4.0) }
}
