//! The repair for a call that is written with round brackets.

use super::{Dialect, Token, lex};
use crate::source::Span;

/// The round brackets that follow a name on its line, and their text with square ones instead.
pub fn as_call(text: &str, name: Span) -> Option<(Span, String)> {
    let rest = text[name.end as usize..].lines().next().filter(|rest| rest.trim_start().starts_with('('))?;
    let lexemes = lex(name.file, rest, Dialect::V6).lexemes;
    let mut depth = 0;
    let closing = lexemes.iter().find(|lexeme| {
        depth += i32::from(lexeme.token == Token::OpenRound) - i32::from(lexeme.token == Token::CloseRound);
        depth == 0
    })?;
    let arguments = &rest[lexemes[0].span.end as usize..closing.span.start as usize];
    Some((Span { start: name.end, end: name.end + closing.span.end, ..name }, format!("[{arguments}]")))
}
