//! What to say of the name under the cursor: its declaration, its type and its comment.

use itertools::Itertools;

use super::{Analysis, Kind, MAIN, Symbol};
use crate::source::Span;
use crate::syntax::{self, Lexed, Token};

/// How many lines of a declaration are shown.
const MAX_LINES: usize = 20;
/// How many meanings of one word are shown.
const MAX_MEANINGS: usize = 5;

#[derive(Clone, Debug)]
pub struct Hover {
    pub span: Span,
    pub meanings: Vec<Description>,
}

#[derive(Clone, Debug)]
pub struct Description {
    /// Alloy.
    pub declaration: String,
    /// What kind of thing it is, with its type and its module.
    pub detail: String,
    /// Without the marks that make it one.
    pub comment: Option<String>,
}

impl Analysis {
    pub fn hover(&self, offset: u32) -> Option<Hover> {
        let uses = self.uses_at(offset);
        let meanings = uses.iter().take(MAX_MEANINGS).map(|it| self.describe(it.declaration)).collect();
        Some(Hover { span: uses.first()?.span, meanings })
    }

    fn describe(&self, name: Span) -> Description {
        let ty = self.index.type_text(name);
        let Some(symbol) = self.symbol(name) else {
            let text = self.sources().text(name);
            let declaration = ty.map_or_else(|| text.to_owned(), |ty| format!("{text}: {ty}"));
            return Description { declaration, detail: Kind::Variable.to_string(), comment: None };
        };
        let mut detail = symbol.kind.to_string();
        if let (Kind::Field | Kind::Parameter, Some(ty)) = (symbol.kind, ty) {
            detail += &format!(" of type {ty}");
        }
        if name.file != MAIN {
            let path = self.path_of(name.file);
            let is_library = self.sources().in_library(name);
            let shown = path.file_name().filter(|_| !is_library).unwrap_or(path.as_os_str());
            detail += &format!(", in {}", shown.display());
        }
        Description { declaration: shortened(self.sources().text(symbol.head)), detail, comment: self.comment(symbol) }
    }

    /// The comments on the lines just above a declaration or, with none there, the one that ends its first line.
    fn comment(&self, symbol: &Symbol) -> Option<String> {
        let id = symbol.whole.file;
        let lexed = syntax::tokens(id, self.sources().file(id), self.dialect_of(id));
        let mut comments = self.comments_above(symbol.whole, &lexed);
        if comments.is_empty() {
            comments.extend(self.comment_beside(symbol.whole, &lexed));
        }
        let text = comments.into_iter().flat_map(|comment| prose(self.sources().text(comment))).join("\n");
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    fn comments_above(&self, whole: Span, lexed: &Lexed) -> Vec<Span> {
        let code_before = lexed.lexemes.iter().rfind(|lexeme| lexeme.span.start < whole.start);
        let mut above = Vec::new();
        for &comment in lexed.comments.iter().rev().filter(|comment| comment.end <= whole.start) {
            let follows_code = code_before.is_some_and(|code| self.last_line(code.span) >= self.first_line(comment));
            let below = above.last().copied().unwrap_or(whole);
            if follows_code || self.last_line(comment) + 1 < self.first_line(below) {
                break;
            }
            above.push(comment);
        }
        above.reverse();
        above
    }

    /// A comment after `sig A { f: B }` is about the signature, and one after `sig A { f: B,` about the field.
    fn comment_beside(&self, whole: Span, lexed: &Lexed) -> Option<Span> {
        let line = self.first_line(whole);
        let comment = *lexed.comments.iter().find(|comment| comment.start >= whole.start)?;
        let is_about_it = if whole.contains(comment) {
            !self
                .symbols
                .iter()
                .any(|it| it.is_member() && whole.contains(it.whole) && self.last_line(it.whole) == line)
        } else {
            let mut between = lexed.lexemes.iter().filter(|it| (whole.end..comment.start).contains(&it.span.start));
            between.all(|it| it.token == Token::Comma)
        };
        (is_about_it && self.first_line(comment) == line).then_some(comment)
    }

    fn first_line(&self, span: Span) -> usize {
        self.sources().position(span).line
    }

    fn last_line(&self, span: Span) -> usize {
        self.first_line(Span { start: span.end, ..span })
    }
}

/// The lines of a comment without its marks, and without our own settings.
fn prose(comment: &str) -> impl Iterator<Item = &str> {
    let block = comment.strip_prefix("/*").and_then(|rest| rest.strip_suffix("*/"));
    let marks: &[char] = if block.is_some() { &['*'] } else { &['/', '-'] };
    let lines = block.unwrap_or(comment).lines().map(move |line| line.trim().trim_start_matches(marks).trim());
    lines.filter(|line| !line.starts_with("temper:"))
}

fn shortened(text: &str) -> String {
    let mut lines = text.trim().lines();
    let shown = lines.by_ref().take(MAX_LINES).join("\n");
    if lines.next().is_some() { shown + "\n…" } else { shown }
}
