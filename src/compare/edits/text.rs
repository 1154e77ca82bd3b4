//! Finds in a file's tokens what its syntax tree has no node for: brackets, operators and keywords.

use crate::source::Span;
use crate::syntax::{Lexeme, Token};

pub struct Text<'a> {
    text: &'a str,
    lexemes: Vec<Lexeme>,
}

impl<'a> Text<'a> {
    pub fn new(text: &'a str, lexemes: Vec<Lexeme>) -> Text<'a> {
        Text { text, lexemes }
    }

    pub fn of(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    /// The index of the first token that starts at the offset or later.
    fn index(&self, offset: u32) -> usize {
        self.lexemes.partition_point(|lexeme| lexeme.span.start < offset)
    }

    pub fn tokens(&self, span: Span) -> &[Lexeme] {
        &self.lexemes[self.index(span.start)..self.index(span.end)]
    }

    /// The span of an expression with the round brackets around it.
    pub fn bracketed(&self, span: Span) -> Span {
        let before = self.lexemes[..self.index(span.start)].iter().rev();
        let after = &self.lexemes[self.index(span.end)..];
        let is_pair =
            |(open, close): &(&Lexeme, &Lexeme)| open.token == Token::OpenRound && close.token == Token::CloseRound;
        before.zip(after).take_while(is_pair).last().map_or(span, |(open, close)| open.span.to(close.span))
    }

    /// The tokens of the operator between two operands.
    pub fn between(&self, left: Span, right: Span) -> &[Lexeme] {
        self.tokens(Span { start: self.bracketed(left).end, end: self.bracketed(right).start, ..left })
    }

    /// The span with the blanks that follow it on its line.
    pub fn with_blanks(&self, span: Span) -> Span {
        let rest = &self.text[span.end as usize..];
        let blanks = rest.len() - rest.trim_start_matches([' ', '\t']).len();
        Span { end: span.end + blanks as u32, ..span }
    }

    /// The replacement, with a blank on each side where it would run into its neighbour and make another token.
    pub fn spaced(&self, span: Span, replacement: &str) -> String {
        let before = self.text[..span.start as usize].chars().next_back();
        let after = self.text[span.end as usize..].chars().next();
        let gap = |left, right| if would_join(left, right) { " " } else { "" };
        if replacement.is_empty() {
            return gap(before, after).to_owned();
        }
        let leading = gap(before, replacement.chars().next());
        let trailing = gap(replacement.chars().next_back(), after);
        format!("{leading}{replacement}{trailing}")
    }
}

fn would_join(left: Option<char>, right: Option<char>) -> bool {
    let (Some(left), Some(right)) = (left, right) else { return false };
    let is_letter = |c: char| c.is_alphanumeric() || matches!(c, '_' | '"');
    let is_sign = |c: char| matches!(c, '+' | '-' | '<' | '>' | '=' | '&' | '|' | '/' | ':');
    (is_letter(left) && is_letter(right)) || (is_sign(left) && is_sign(right))
}

/// From the first of the tokens to the last.
pub fn extent(tokens: &[Lexeme]) -> Option<Span> {
    Some(tokens.first()?.span.to(tokens.last()?.span))
}
