//! Turns byte offsets into the protocol's lines and UTF-16 columns, and back.
//!
//! The offsets are into decoded text. Decoding keeps each line and each column of the editor's text, but for a byte
//! order mark, which it drops.

use ls_types::{Position, Range, TextEdit};

use crate::source::{SourceFile, Span};

#[derive(Clone, Copy)]
pub struct Text<'a> {
    file: &'a SourceFile,
    /// The same text as the editor has it, if it is open.
    open: &'a str,
}

impl<'a> Text<'a> {
    pub fn new(file: &'a SourceFile, open: Option<&'a str>) -> Text<'a> {
        Text { file, open: open.unwrap_or_default() }
    }

    /// The columns at the start of a line that the decoded text lacks.
    fn dropped(self, line: u32) -> u32 {
        (line == 0 && self.open.starts_with('\u{feff}')).into()
    }

    fn position(self, offset: u32) -> Position {
        let starts = self.file.line_starts();
        let line = starts.partition_point(|start| *start <= offset) - 1;
        let before = self.file.text.get(starts[line] as usize..offset as usize).unwrap_or_default();
        Position::new(line as u32, before.encode_utf16().count() as u32 + self.dropped(line as u32))
    }

    pub fn range(self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// The new text gets the line ends that the file has.
    pub fn edit(self, span: Span, text: &str) -> TextEdit {
        let is_crlf = text.contains('\n') && self.open.contains("\r\n");
        TextEdit::new(self.range(span), if is_crlf { text.replace('\n', "\r\n") } else { text.to_owned() })
    }

    pub fn offset(self, position: Position) -> u32 {
        let character = position.character.saturating_sub(self.dropped(position.line));
        offset_in(&self.file.text, Position { character, ..position }) as u32
    }
}

/// A place past the end of its line or of the text is at that end. One within a character is at its start.
pub fn offset_in(text: &str, position: Position) -> usize {
    let mut start = 0;
    for _ in 0..position.line {
        let Some(length) = text[start..].find(['\n', '\r']) else { return text.len() };
        start += length;
        start += if text[start..].starts_with("\r\n") { 2 } else { 1 };
    }
    let mut column = 0;
    for (offset, c) in text[start..].char_indices() {
        column += c.len_utf16();
        if column > position.character as usize || matches!(c, '\n' | '\r') {
            return start + offset;
        }
    }
    text.len()
}
