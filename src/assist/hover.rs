//! What to say of the name under the cursor: its declaration, its type and its comment.

use itertools::Itertools;

use super::{Analysis, Kind, MAIN, Symbol};
use crate::source::Span;
use crate::syntax;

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

    /// The comments on the lines just above a declaration or, with none there, the one that ends its line.
    fn comment(&self, symbol: &Symbol) -> Option<String> {
        let Span { file: id, start, end } = symbol.whole;
        let file = self.sources().file(id);
        let syntax::Lexed { lexemes, comments, .. } = syntax::tokens(id, file, self.dialect_of(id));
        let line = |offset: u32| file.line_starts().partition_point(|line_start| *line_start <= offset);
        let code_before = lexemes.iter().rfind(|lexeme| lexeme.span.start < start).map(|lexeme| lexeme.span.end);

        let mut above = Vec::new();
        let mut top = start;
        for comment in comments.iter().rev().filter(|comment| comment.end <= start) {
            let follows_code = code_before.is_some_and(|code| line(code) >= line(comment.start));
            if follows_code || line(comment.end) + 1 < line(top) {
                break;
            }
            above.insert(0, comment);
            top = comment.start;
        }

        // A comment after `sig A { f: B }` is about the signature, and one after `f: B,` about the field.
        let is_about_it = |comment: &&Span| {
            let mut between = lexemes.iter().filter(|it| end <= it.span.start && it.span.start < comment.start);
            let is_in_member = || {
                self.symbols
                    .iter()
                    .any(|it| it.is_member() && it.whole.file == id && line(it.whole.end) == line(comment.start))
            };
            let is_just_after = comment.start >= end && between.all(|it| it.token == syntax::Token::Comma);
            is_just_after || (comment.start < end && !is_in_member())
        };
        let on_first_line =
            comments.iter().find(|comment| comment.start >= start && line(comment.start) == line(start));
        let chosen = if above.is_empty() { Vec::from_iter(on_first_line.filter(is_about_it)) } else { above };
        let text = chosen.into_iter().flat_map(|comment| prose(&file.text[comment.range()])).join("\n");
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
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
