//! Takes the text of one file and gives its syntax tree, also for broken text, with every error.
//!
//! Knows nothing of other files or of what names mean. No tree is higher than [`MAX_NESTING`].

pub mod ast;
mod calls;
mod characters;
mod lexer;
mod markdown;
pub mod operators;
mod parser;
mod token;

use crate::source::{Code, Diagnostic, FileId, SourceFile, Span};
pub use calls::as_call;
pub use characters::clean_name;
pub use lexer::{Lexed, lex, unquote};
pub use markdown::{CodeBlock, code_blocks, has_code_block, is_markdown};
pub use token::{Lexeme, Token};

/// How deeply expressions may nest.
///
/// In a browser the stack is not ours to choose, and holds about 500 levels.
pub const MAX_NESTING: u32 = if cfg!(target_family = "wasm") { 200 } else { 2000 };
/// How long a name may be, with its qualifiers. Every atom and every copy of a field repeats it.
const MAX_NAME_BYTES: usize = 1000;
/// How many words and signs a file may have. More would take seconds to refuse by any later limit.
const MAX_TOKENS: usize = 1_000_000;
/// How many errors are reported for one model.
pub const MAX_ERRORS: usize = 50;
/// How `disj` could be spelt before Alloy 6.2.0, where the word became a name like any other.
pub const OLD_DISJ: &str = "disjoint";

/// The version of the language in which files are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// Alloy 6, but for a file that declares names which only Alloy 4 and 5 allow.
    #[default]
    Auto,
    /// Alloy 4 and 5: no temporal operators, and `'` is part of a name.
    V5,
    /// Alloy 6.
    V6,
}

/// What a file holds.
#[derive(Debug)]
pub struct Parsed {
    pub module: ast::Module,
    /// Each comment with its delimiters, in order.
    pub comments: Vec<Span>,
    pub diagnostics: Vec<Diagnostic>,
    /// The dialect in which it was read; never [`Dialect::Auto`].
    pub dialect: Dialect,
}

/// Parses a file of Alloy, or the Alloy in a Markdown file.
pub fn parse(id: FileId, file: &SourceFile, dialect: Dialect) -> Parsed {
    let code = markdown::code(file);
    let text = code.as_deref().unwrap_or(&file.text);
    let mut parsed = parse_in_dialect(id, text, dialect);
    if code.is_some() && text.trim().is_empty() {
        let error = Diagnostic::error(Code::NoCode, "this Markdown file holds no Alloy code")
            .at(Span { file: id, start: 0, end: 0 })
            .hint("put the model between a line ```alloy and a line ```");
        parsed.diagnostics.push(error);
    } else if text.trim().is_empty() {
        let warning = Diagnostic::warning(Code::EmptyFile, "this file is empty").hint("check that it was saved");
        parsed.diagnostics.push(warning.at(Span { file: id, start: 0, end: 0 }));
    }
    if let Some(code) = &code {
        parsed.diagnostics.extend(markdown::warnings(id, &file.text, code));
    }
    parsed
}

/// As much of a broken file's tree as can be made out. The dialect is the one that [`parse`] gave.
pub fn salvage(id: FileId, file: &SourceFile, dialect: Dialect) -> ast::Module {
    parser::salvaged_module(id, markdown::code(file).as_deref().unwrap_or(&file.text), dialect)
}

/// The tokens and comments of a file of Alloy, or of the Alloy in a Markdown file.
pub fn tokens(id: FileId, file: &SourceFile, dialect: Dialect) -> Lexed {
    lex(id, markdown::code(file).as_deref().unwrap_or(&file.text), dialect)
}

/// The words of a name such as `ord/first` or `@f`, whose text is `text`.
pub fn name_parts(span: Span, text: &str) -> Vec<Span> {
    // In Alloy 5 every name of either dialect is one token.
    let words = lexemes_at(span, text, Dialect::V5).filter(|lexeme| !matches!(lexeme.token, Token::Slash | Token::At));
    words.map(|word| word.span).collect()
}

/// Parses text that is one expression, or several formulas in a row.
pub fn parse_expression(id: FileId, text: &str, dialect: Dialect) -> Result<ast::Expr, Vec<Diagnostic>> {
    parser::expression(id, text, dialect)
}

/// Parses the scopes of a command, with or without their `for`.
pub fn parse_scopes(id: FileId, text: &str, dialect: Dialect) -> Result<Vec<ast::Scope>, Vec<Diagnostic>> {
    parser::scopes(id, text, dialect)
}

/// The tokens of a text as they are written, without its comments and spacing.
pub fn words(text: &str) -> Vec<&str> {
    lexer::lex(FileId(0), text, Dialect::V6).lexemes.iter().map(|lexeme| &text[lexeme.span.range()]).collect()
}

/// Where the tokens of a text stand, if the text itself stands at `span`.
pub fn word_spans(span: Span, text: &str) -> Vec<Span> {
    lexemes_at(span, text, Dialect::V6).map(|lexeme| lexeme.span).collect()
}

fn lexemes_at(span: Span, text: &str, dialect: Dialect) -> impl Iterator<Item = Lexeme> {
    let shifted = move |own: Span| Span { start: span.start + own.start, end: span.start + own.end, ..span };
    let lexemes = lex(span.file, text, dialect).lexemes.into_iter().filter(|lexeme| lexeme.token != Token::End);
    lexemes.map(move |lexeme| Lexeme { span: shifted(lexeme.span), ..lexeme })
}

/// The keywords that stand for a value, and the others.
#[cfg(test)]
pub fn constants_and_keywords() -> (Vec<&'static str>, Vec<&'static str>) {
    use Token::{Iden, IntCast, IntSig, StringSig, This, Univ};
    let constants = [Iden, IntCast, IntSig, Token::None, StringSig, This, Univ];
    token::KEYWORDS.iter().partition(|word| Token::keyword(word).is_some_and(|token| constants.contains(&token)))
}

pub fn is_keyword(word: &str) -> bool {
    Token::keyword(word).is_some()
}

fn parse_in_dialect(id: FileId, text: &str, dialect: Dialect) -> Parsed {
    if dialect == Dialect::V5 {
        return parser::module(id, text, Dialect::V5);
    }
    let mut current = parser::module(id, text, Dialect::V6);
    if current.diagnostics.is_empty() || current.module.declares_var {
        return current;
    }
    let mut old = parser::module(id, text, Dialect::V5);
    // A file that only uses such a name must have it from a module that it opens.
    let opens_own_module = old.module.opens.iter().any(|open| !open.path.text.starts_with("util/"));
    let borrowed = old.module.old_name_used.clone().filter(|_| opens_own_module && old.diagnostics.is_empty());
    let Some(name) = old.module.old_name_declared.clone().or(borrowed) else { return current };
    let reason = match Token::keyword(&name.text) {
        Some(_) => format!("`{}` is a keyword in Alloy 6", name.text),
        None => format!("the `'` of `{}` is an operator in Alloy 6", name.text),
    };
    if dialect == Dialect::V6 {
        let error = Diagnostic::error(Code::ReservedWord, format!("{reason}, so this cannot be a name"))
            .at(name.span)
            .hint("the file is in the style of Alloy 4 and 5: use `--dialect 5`, or choose another name");
        current.diagnostics = std::iter::once(error).chain(old.diagnostics).collect();
        current.module.is_damaged = true;
        return current;
    }
    let note = Diagnostic::note(Code::OldDialect, format!("this file is read as Alloy 5, because {reason}"))
        .at(name.span)
        .hint("`--dialect 5` silences this note; to use the temporal operators, choose another name");
    old.diagnostics.insert(0, note);
    old
}
