//! Takes text and gives its tokens and comments. Bad text becomes [`Token::Invalid`] and an error.

use super::token::{Lexeme, Token};
use super::{Dialect, MAX_ERRORS, characters};
use crate::source::{Code, Diagnostic, FileId, Span};

#[derive(Default)]
pub struct Lexed {
    /// The last is [`Token::End`].
    pub lexemes: Vec<Lexeme>,
    pub comments: Vec<Span>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn lex(file: FileId, text: &str, dialect: Dialect) -> Lexed {
    let mut lexer =
        Lexer { file, text, old: dialect == Dialect::V5, start: 0, at: 0, rejected: 0, lexed: Lexed::default() };
    while let Some(c) = lexer.rest().chars().next() {
        lexer.step(c);
        lexer.start = lexer.at;
    }
    lexer.push(Token::End);
    lexer.lexed
}

/// The value of a string literal that the lexer has accepted.
pub fn unquote(literal: &str) -> String {
    let mut value = String::new();
    let mut characters = literal[1..literal.len() - 1].chars();
    while let Some(c) = characters.next() {
        let escaped = if c == '\\' { characters.next() } else { None };
        value.push(if escaped == Some('n') { '\n' } else { escaped.unwrap_or(c) });
    }
    value
}

struct Lexer<'a> {
    file: FileId,
    text: &'a str,
    old: bool,
    /// Where the current token starts.
    start: usize,
    at: usize,
    rejected: usize,
    lexed: Lexed,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn span(&self) -> Span {
        Span { file: self.file, start: self.start as u32, end: self.at as u32 }
    }

    fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !accept(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn push(&mut self, token: Token) {
        self.lexed.lexemes.push(Lexeme { token, span: self.span() });
    }

    fn reject(&mut self, error: Diagnostic) {
        self.push(Token::Invalid);
        // A character that was pasted once was pasted often, and one report of it is enough.
        let is_repeated = self.lexed.diagnostics.iter().any(|earlier| earlier.message == error.message);
        if !is_repeated || error.code != Code::BadCharacter {
            self.lexed.diagnostics.push(error.at(self.span()));
        }
        self.rejected += 1;
        if self.rejected >= MAX_ERRORS || self.text[self.start..].starts_with(['\0', '␀']) {
            self.at = self.text.len();
        }
    }

    fn step(&mut self, c: char) {
        match self.rest().as_bytes() {
            _ if c.is_whitespace() || characters::is_invisible(c) => self.at += c.len_utf8(),
            [b'/', b'/', ..] | [b'-', b'-', ..] => {
                self.take_while(|c| c != '\n');
                self.lexed.comments.push(self.span());
            }
            [b'/', b'*', ..] => self.block_comment(),
            [b'"', ..] => self.string(),
            [b'0'..=b'9', ..] => self.number(),
            _ if characters::starts_name(c) && !characters::is_lookalike_letter(c) => self.word(),
            bytes => {
                let prime = characters::is_prime(c).then_some((Token::Prime, c.len_utf8()));
                let (token, length) = Token::symbol(bytes).or(prime).unwrap_or((Token::Invalid, c.len_utf8()));
                self.at += length;
                if token != Token::Invalid {
                    return self.push(token);
                }
                self.reject(self.unexpected(c));
                if characters::is_dash(c) {
                    // It may have been the `--` of a comment, whose words would only give more errors.
                    self.take_while(|c| c != '\n');
                }
            }
        }
    }

    fn unexpected(&self, c: char) -> Diagnostic {
        let error = characters::unexpected(c);
        let Some(meant) = characters::replacement(c) else { return error };
        // A word must not run into the names beside it.
        let pad = |neighbour: Option<char>| {
            let runs_together =
                meant.starts_with(char::is_alphabetic) && neighbour.is_some_and(characters::continues_name);
            if runs_together { " " } else { "" }
        };
        let before = pad(self.text[..self.start].chars().next_back());
        error.repair(self.span(), format!("{before}{meant}{}", pad(self.rest().chars().next())))
    }

    fn block_comment(&mut self) {
        self.at += 2;
        if let Some(length) = self.rest().find("*/") {
            self.at += length + 2;
            self.lexed.comments.push(self.span());
        } else {
            self.reject(Diagnostic::error(Code::Syntax, "this comment is never closed").hint("end it with `*/`"));
            self.at = self.text.len();
        }
    }

    fn word(&mut self) {
        let old = self.old;
        let word = self.take_while(|c| characters::continues_name(c) || (old && characters::is_prime(c)));
        let plain = word.bytes().all(|byte| byte.is_ascii_graphic());
        let keyword = if plain { Token::keyword(word) } else { Token::keyword(&characters::clean_name(word)) };
        self.push(keyword.filter(|keyword| !(old && keyword.is_new_keyword())).unwrap_or(Token::Name));
    }

    fn number(&mut self) {
        let word = self.take_while(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '$' | '"'));
        let (radix, digits) = match word.split_at_checked(2) {
            Some(("0x", digits)) if digits.split('_').all(|pairs| pairs.len() % 2 == 0) => {
                (16, digits.replace('_', ""))
            }
            Some(("0b", digits)) => (2, digits.replace('_', "")),
            _ => (10, word.to_owned()),
        };
        if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
            let hint = match word.starts_with("0x") {
                true => "a hexadecimal number has an even number of digits, as in `0x07`",
                false => "a name cannot start with a digit; put a space after a number",
            };
            return self.reject(Diagnostic::error(Code::BadNumber, "this is neither a number nor a name").hint(hint));
        }
        match i32::from_str_radix(&digits, radix) {
            Ok(value) => self.push(Token::Number(value.unsigned_abs())),
            Err(_) => self.reject(
                Diagnostic::error(Code::BadNumber, "this number is too large")
                    .hint(format!("the largest is {}", i32::MAX)),
            ),
        }
    }

    fn string(&mut self) {
        match self.string_body() {
            Ok(()) => self.push(Token::Str),
            Err((message, hint)) => self.reject(Diagnostic::error(Code::BadString, message).hint(hint)),
        }
    }

    fn string_body(&mut self) -> Result<(), (&'static str, &'static str)> {
        self.at += 1;
        let mut outcome = Ok(());
        loop {
            self.take_while(|c| !matches!(c, '"' | '\\' | '\n'));
            match self.rest().as_bytes() {
                [b'"', ..] => break,
                [b'\\', b'\\' | b'n' | b'"', ..] => self.at += 2,
                [b'\\', ..] => {
                    self.at += 1;
                    outcome = Err(("this string has an unknown escape", r#"the escapes are `\\`, `\n` and `\"`"#));
                }
                _ => return Err(("this string is never closed", "end it with `\"` on the same line")),
            }
        }
        self.at += 1;
        if self.at - self.start == 2 {
            return Err(("a string cannot be empty", "use `none` for a value that is absent"));
        }
        if !self.take_while(|c| c.is_ascii() && characters::continues_name(c)).is_empty() {
            return Err(("a name follows this string directly", "put a space or an operator after the string"));
        }
        outcome
    }
}
