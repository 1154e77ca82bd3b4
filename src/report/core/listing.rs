//! Lines of source behind their numbers, with parts of them in colour or underlined.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::report::counted;
use crate::report::style::{Ink, Style};
use crate::source::{FileId, Sources, Span};

/// The lines of one span that are shown.
const MAX_LINES: usize = 8;
/// The characters that are kept of a line, on each side of a span and within it.
const MAX_CONTEXT: usize = 80;
const MAX_CHARACTERS: usize = 200;

pub struct Listing<'a> {
    sources: &'a Sources,
    style: Style,
    /// The width of the line numbers.
    gutter: usize,
}

/// A stretch of one line.
enum Piece {
    Plain(String),
    Marked(String),
}

impl<'a> Listing<'a> {
    /// With room for the line numbers of these spans.
    pub fn new(sources: &'a Sources, spans: impl Iterator<Item = Span>, style: Style) -> Listing<'a> {
        let last_line = spans.map(|span| sources.file(span.file).position(span.end).line).max().unwrap_or(1);
        Listing { sources, style, gutter: last_line.to_string().len() }
    }

    pub fn line_of(&self, span: Span) -> usize {
        self.sources.position(span).line
    }

    /// Names any file but the main one.
    pub fn elsewhere(&self, file: FileId) -> String {
        if file == FileId(0) { String::new() } else { format!(" (in {})", self.sources.file(file).name) }
    }

    pub fn margin(&self, line: Option<usize>) -> String {
        let number = line.map(|line| line.to_string()).unwrap_or_default();
        self.style.paint(Ink::Faint, &format!("  {number:>0$} │ ", self.gutter))
    }

    /// The lines of one span, or the one line of several that are in order. It ends without a line break.
    pub fn highlighted(&self, spans: &[Span]) -> String {
        let lines = self.lines(spans);
        let mut rows = Vec::new();
        for (pieces, number) in lines.iter().take(MAX_LINES).zip(self.line_of(spans[0])..) {
            let mut text = self.margin(Some(number));
            let mut marks = self.margin(None);
            for piece in pieces {
                let (shown, mark, width) = match piece {
                    Piece::Plain(part) => (part.clone(), " ", part.width()),
                    Piece::Marked(part) => (self.style.paint(Ink::Doubtful, part), "^", part.width()),
                };
                text += &shown;
                marks += &mark.repeat(width);
            }
            rows.push(text);
            if self.style == Style::Plain && marks.contains('^') {
                rows.push(marks);
            }
        }
        if lines.len() > MAX_LINES {
            rows.push(format!("{}… and {}", self.margin(None), counted(lines.len() - MAX_LINES, "more line")));
        }
        rows.iter().map(|row| row.trim_end()).join("\n")
    }

    /// Each line that the spans touch, less the indentation of the first.
    fn lines(&self, spans: &[Span]) -> Vec<Vec<Piece>> {
        let first = spans[0];
        let source = &self.sources.file(first.file).text;
        let lead = source.get(..first.start as usize).and_then(|text| text.rsplit('\n').next()).unwrap_or_default();
        let margin = indentation(lead).len();
        let mut lines = Vec::new();
        for (index, part) in self.sources.text(first).split('\n').enumerate() {
            let before = if index == 0 { lead } else { indentation(part) };
            let before = end_of(before.get(margin..).unwrap_or_default());
            lines.push(vec![Piece::Plain(before), Piece::Marked(shortened(part.trim().chars(), MAX_CHARACTERS))]);
        }
        let Some(last_line) = lines.last_mut() else { return lines };
        let excerpt = |span| shortened(self.sources.text(span).chars(), MAX_CHARACTERS);
        for (earlier, later) in spans.iter().tuple_windows() {
            last_line.push(Piece::Plain(excerpt(Span { start: earlier.end, end: later.start, ..first })));
            last_line.push(Piece::Marked(excerpt(*later)));
        }
        let end = spans[spans.len() - 1].end as usize;
        let tail = source.get(end..).and_then(|text| text.lines().next()).unwrap_or_default();
        last_line.push(Piece::Plain(shortened(tail.trim_end().chars(), MAX_CONTEXT)));
        lines
    }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// The last characters of what stands before a span.
fn end_of(text: &str) -> String {
    shortened(text.chars().rev(), MAX_CONTEXT).chars().rev().collect()
}

/// At most `most` characters and an ellipsis, with a space for each control character.
fn shortened(mut characters: impl Iterator<Item = char>, most: usize) -> String {
    let kept = characters.by_ref().take(most).map(|character| if character.is_control() { ' ' } else { character });
    kept.collect::<String>() + if characters.next().is_some() { "…" } else { "" }
}
