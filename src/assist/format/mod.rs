//! Takes the text of a file that parses, and gives the edits that indent and space it.
//!
//! Only blanks between tokens change, so every line break and comment stays. What goes between two tokens depends on
//! the tokens, the tree and the line breaks, none of which formatting changes, so a second pass finds nothing to do.
//! The result is read again, and is refused unless it has the same tokens and comments.

mod comments;
mod indent;
mod spacing;

use std::ops::Range;

use itertools::Itertools;

use self::comments::Aside;
use super::{Edit, MAIN, apply};
use crate::source::{Code, Diagnostic, SourceFile, Sources, Span};
use crate::syntax::{self, CodeBlock, Dialect, Lexed, Token};

const INDENT: &str = "  ";

/// Formats the main file of `sources`. The error is the file's syntax errors.
pub fn format(sources: &Sources, dialect: Dialect) -> Result<Vec<Edit>, Vec<Diagnostic>> {
    let file = sources.file(MAIN);
    let parsed = syntax::parse(MAIN, file, dialect);
    if parsed.diagnostics.iter().any(Diagnostic::is_error) {
        return Err(parsed.diagnostics.into_iter().filter(Diagnostic::is_error).collect());
    }
    let lexed = syntax::tokens(MAIN, file, parsed.dialect);
    let edits = Layout::new(file).run(&lexed, &indent::levels(&file.text, &lexed.lexemes, &parsed.module));

    let mut formatted = Sources::default();
    formatted.add(file.name.clone(), apply(&file.text, &edits), false);
    let again = formatted.file(MAIN);
    if written(file, &lexed) != written(again, &syntax::tokens(MAIN, again, parsed.dialect)) {
        let error =
            Diagnostic::error(Code::InternalError, format!("formatting would change the words of `{}`", file.name));
        return Err(vec![error.hint("this is a bug in temper, not in the model; please report it with the model")]);
    }
    Ok(edits)
}

/// The text of each token and comment, in order.
fn written<'a>(file: &'a SourceFile, lexed: &Lexed) -> Vec<&'a str> {
    let spans = lexed.lexemes.iter().map(|lexeme| lexeme.span).merge(lexed.comments.iter().copied());
    spans.map(|span| &file.text[span.range()]).collect()
}

/// Goes through a file from the top, and decides each run of blanks.
struct Layout<'a> {
    text: &'a str,
    /// `None` unless the file is Markdown.
    blocks: Option<Vec<CodeBlock>>,
    /// One for each run of blanks that may change, also where it does not.
    edits: Vec<Edit>,
    asides: Vec<Aside>,
    /// The end of what has been laid out.
    at: usize,
    /// The current line so far, as it will be.
    line: String,
    line_number: usize,
}

impl<'a> Layout<'a> {
    fn new(file: &'a SourceFile) -> Layout<'a> {
        let blocks = syntax::is_markdown(file).then(|| syntax::code_blocks(&file.text));
        Layout {
            text: &file.text,
            blocks,
            edits: Vec::new(),
            asides: Vec::new(),
            at: 0,
            line: String::new(),
            line_number: 0,
        }
    }

    fn run(mut self, lexed: &Lexed, levels: &[indent::Level]) -> Vec<Edit> {
        let mut comments = lexed.comments.iter().peekable();
        for (index, lexeme) in lexed.lexemes.iter().enumerate() {
            let mut follows_comment = false;
            while let Some(comment) = comments.next_if(|comment| comment.start < lexeme.span.start) {
                self.comment(comment.range(), levels[index].of_comment);
                follows_comment = true;
            }
            let start = lexeme.span.start as usize;
            let blanks = if self.end_lines(start) {
                INDENT.repeat(levels[index].of_token)
            } else {
                let choice =
                    if follows_comment { None } else { spacing::wants_space(self.text, &lexed.lexemes, index) };
                " ".repeat(choice.unwrap_or(self.at < start).into())
            };
            self.replace(start, if lexeme.token == Token::End { "" } else { &blanks });
            self.keep(lexeme.span.end as usize);
        }
        comments::align(&self.asides, &mut self.edits);
        self.edits.retain(|edit| self.text[edit.span.range()] != edit.text);
        self.edits
    }

    fn comment(&mut self, comment: Range<usize>, level: usize) {
        let starts_line = self.end_lines(comment.start);
        let has_several_lines = self.text[comment.clone()].contains('\n');
        let ends_line = self.text[comment.end..].chars().take_while(|&c| c != '\n').all(char::is_whitespace);
        let code_width = (ends_line && !starts_line).then(|| comments::width(&self.line));
        let gap = self.at..comment.start;
        // The inside of a comment stays, so its first line must not move away from the others.
        let blanks = match (has_several_lines, starts_line) {
            (true, _) => self.text[gap.clone()].to_owned(),
            (false, true) => INDENT.repeat(level),
            (false, false) => " ".repeat((!gap.is_empty()).into()),
        };
        if self.replace(comment.start, &blanks) && ends_line && !has_several_lines {
            let edit = self.edits.len() - 1;
            self.asides.push(Aside::new(self.text, gap, edit, self.line_number, code_width));
        }
        self.keep(comment.end);
    }

    /// Goes to the start of the line that `next` is on, and trims the lines before. False if that line has been begun.
    fn end_lines(&mut self, next: usize) -> bool {
        let mut is_fresh = self.at == 0;
        while let Some(length) = self.text[self.at..next].find('\n') {
            let end = self.at + length;
            self.replace(end, "");
            self.keep(end + 1);
            is_fresh = true;
        }
        is_fresh
    }

    /// Puts `blanks` in place of the text up to `end`, if that is ours to change.
    fn replace(&mut self, end: usize, blanks: &str) -> bool {
        if !self.may_change(self.at..end) {
            self.keep(end);
            return false;
        }
        self.edits
            .push(Edit { span: Span { file: MAIN, start: self.at as u32, end: end as u32 }, text: blanks.to_owned() });
        self.line += blanks;
        self.at = end;
        true
    }

    fn keep(&mut self, end: usize) {
        let kept = &self.text[self.at..end];
        match kept.rsplit_once('\n') {
            Some((_, last)) => self.line = last.to_owned(),
            None => self.line += kept,
        }
        self.line_number += kept.matches('\n').count();
        self.at = end;
    }

    fn may_change(&self, gap: Range<usize>) -> bool {
        // A page break, or a character that only some editors end a line at, was put there on purpose.
        let is_blank =
            |c: char| c == '\t' || (c.is_whitespace() && !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}'));
        if !self.text[gap.clone()].chars().all(is_blank) {
            return false;
        }
        let Some(blocks) = &self.blocks else { return true };
        // In a list or a quotation, the start of a line says what the line belongs to.
        let starts_line = self.line.is_empty();
        let begun = blocks.partition_point(|block| block.start <= gap.start);
        blocks[..begun].last().is_some_and(|block| {
            let pieces = &block.pieces[..block.pieces.partition_point(|piece| piece.start <= gap.start)];
            let is_inside = pieces.last().is_some_and(|piece| gap.end < piece.end);
            is_inside && (block.is_at_margin || !starts_line)
        })
    }
}
