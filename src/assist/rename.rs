//! Gives a declaration another name everywhere, or says why that would change a model.
//!
//! The rules of scope and overloading are not repeated here. Each model is checked again with the new name, and must
//! have no new error, and every word in it must mean what it did.

use std::fmt;

use itertools::Itertools;

use super::references::in_order;
use super::{Analysis, Edit, Kind, MAIN, Mention, Workspace};
use crate::source::{Span, excerpt};
use crate::syntax::{self, Token};

/// Why a name cannot be changed, as a sentence.
#[derive(Clone, Debug)]
pub struct Refusal(pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

fn refuse<T>(cause: String) -> Result<T, Refusal> {
    Err(Refusal(cause))
}

impl Analysis {
    /// The word at an offset, if it can be renamed.
    pub fn renamable(&self, offset: u32) -> Result<Span, Refusal> {
        let Some(first) = self.uses_at(offset).first() else { return refuse(self.why_no_name(offset)) };
        let name = self.sources().text(first.span);
        self.require_one_meaning(first.span)?;
        if first.declaration.range().is_empty() {
            return refuse(format!("`{name}` is named after its file; give it another name with `as` in its `open`"));
        }
        if self.sources().in_library(first.declaration) {
            let module = &self.sources().file(first.declaration.file).name;
            return refuse(format!("`{name}` belongs to the library module `{module}`, which cannot be changed"));
        }
        Ok(first.span)
    }

    /// The places where `new_name` is to be written.
    pub fn rename(&self, offset: u32, new_name: &str, workspace: Workspace) -> Result<Vec<Mention>, Refusal> {
        let declaration = self.uses_of_word(self.renamable(offset)?)[0].declaration;
        self.require_name(new_name, declaration)?;
        self.require_free(new_name, declaration)?;
        let users = self.users(declaration, &[new_name], workspace);
        let others = users.iter().map(|(other, declaration)| (other, *declaration));
        let models: Vec<(&Analysis, Span)> = std::iter::once((self, declaration)).chain(others).collect();
        let mentions = in_order(models.iter().flat_map(|(model, declaration)| model.mentions(*declaration)).collect());
        for (model, declaration) in models {
            model.require_all_found(declaration)?;
            model.require_same_meaning(&mentions, new_name)?;
        }
        Ok(mentions)
    }

    fn why_no_name(&self, offset: u32) -> String {
        let lexemes = syntax::tokens(MAIN, self.sources().file(MAIN), self.dialect_of(MAIN)).lexemes;
        let touched = lexemes.iter().filter(|it| it.span.start <= offset && offset <= it.span.end);
        for lexeme in touched {
            let text = self.sources().text(lexeme.span);
            if lexeme.token == Token::Name {
                return format!("no declaration of `{text}` is known");
            } else if syntax::is_keyword(text) {
                return format!("`{text}` is a keyword");
            }
        }
        "there is no name here".to_owned()
    }

    /// As in "line 3 of shop.als".
    fn place(&self, span: Span) -> String {
        let path = self.path_of(span.file);
        format!("line {} of {}", self.sources().position(span).line, path.file_name().unwrap_or_default().display())
    }

    fn require_name(&self, name: &str, declaration: Span) -> Result<(), Refusal> {
        if syntax::is_keyword(&syntax::clean_name(name)) {
            return refuse(format!("`{name}` is a keyword, so it cannot be a name"));
        }
        let lexemes = syntax::lex(MAIN, name, self.dialect_of(declaration.file)).lexemes;
        let is_one_word = lexemes[0].token == Token::Name && lexemes[0].span.range().len() == name.len();
        if !is_one_word || name.contains('$') {
            return refuse(format!(
                "`{}` is not a name: start with a letter, and use letters, digits and `_`",
                excerpt(name)
            ));
        }
        Ok(())
    }

    /// Alloy allows some namesakes in a module until they are used, but nobody asks for one by renaming.
    fn require_free(&self, name: &str, declaration: Span) -> Result<(), Refusal> {
        let group = |kind: Kind| match kind {
            Kind::Signature
            | Kind::Enum
            | Kind::Value
            | Kind::Field
            | Kind::Function
            | Kind::Predicate
            | Kind::Macro => Some(Kind::Signature),
            Kind::Assertion | Kind::Fact | Kind::Command | Kind::Module => Some(kind),
            Kind::Variable | Kind::Parameter | Kind::Keyword => None,
        };
        let kind = self.kind(declaration);
        let mut neighbours =
            self.symbols.iter().filter(|it| it.name_span.file == declaration.file && it.name_span != declaration);
        // Fields of signatures that share no atom often have one name.
        let clashes = |other: Kind| {
            group(other).is_some() && group(other) == group(kind) && (kind, other) != (Kind::Field, Kind::Field)
        };
        match neighbours.find(|it| it.name == name && clashes(it.kind)) {
            Some(other) => {
                refuse(format!("the {} on {} is already called `{name}`", other.kind, self.place(other.name_span)))
            }
            None => Ok(()),
        }
    }

    fn require_one_meaning(&self, word: Span) -> Result<(), Refusal> {
        if self.uses_of_word(word).len() > 1 {
            let name = self.sources().text(word);
            return refuse(format!("`{name}` on {} can mean several things; make it mean one first", self.place(word)));
        }
        Ok(())
    }

    /// Refuses if an error may hide a use of the declaration in the main file.
    fn require_all_found(&self, declaration: Span) -> Result<(), Refusal> {
        for word in self.words_for(declaration) {
            self.require_one_meaning(word)?;
        }
        let Some(file) = self.index.file(MAIN).filter(|_| !self.index.errors.is_empty()) else { return Ok(()) };
        let name = syntax::clean_name(self.sources().text(declaration));
        let paragraph = file.module.paragraphs.iter().find(|it| it.span.contains(declaration));
        let reach = paragraph.filter(|_| self.is_local(declaration)).map(|paragraph| paragraph.span);
        let header = file.module.header.iter().map(|header| header.path.span);
        let paths = file.module.opens.iter().map(|open| open.path.span).chain(header);
        for lexeme in syntax::tokens(MAIN, self.sources().file(MAIN), file.dialect).lexemes {
            let word = lexeme.span;
            let is_namesake = lexeme.token == Token::Name && syntax::clean_name(self.sources().text(word)) == name;
            let is_unknown = || self.uses_of_word(word).is_empty() && !paths.clone().any(|path| path.contains(word));
            if is_namesake && reach.is_none_or(|reach| reach.contains(word)) && is_unknown() {
                return refuse(format!("an error hides what `{name}` on {} means; fix that first", self.place(word)));
            }
        }
        Ok(())
    }

    fn require_same_meaning(&self, mentions: &[Mention], name: &str) -> Result<(), Refusal> {
        let mut edits = Vec::new();
        for file in self.own_files() {
            let path = self.path_of(file);
            let own = mentions.iter().filter(|mention| mention.path == path);
            edits.extend(own.map(|mention| Edit { span: Span { file, ..mention.span }, text: name.to_owned() }));
        }
        let after = Analysis::new(&self.path, &self.edited(&edits), self.dialect);
        let shift = Shift::of(&edits);

        let old_errors: Vec<Option<Span>> =
            self.index.errors.iter().map(|it| it.span.map(|span| shift.span(span))).collect();
        if let Some(error) = after.index.errors.iter().find(|it| !old_errors.contains(&it.span)) {
            let place = after.place(error.span.unwrap_or_default());
            return refuse(format!("the name `{name}` would cause an error on {place}: {}", error.message));
        }
        for uses in self.uses.chunk_by(|a, b| a.span == b.span) {
            let meant = uses.iter().map(|it| shift.span(it.declaration));
            let now = after.uses_of_word(shift.span(uses[0].span));
            if !meant.clone().eq(now.iter().map(|it| it.declaration)) {
                let captor = now.iter().map(|it| it.declaration).find(|it| !meant.clone().contains(it));
                let meaning = match captor {
                    Some(other) => format!("the {} on {}", after.kind(other), after.place(other)),
                    None => "something else".to_owned(),
                };
                return refuse(format!("`{name}` on {} would then mean {meaning}", self.place(uses[0].span)));
            }
        }
        Ok(())
    }
}

/// Where places lie after some edits.
struct Shift {
    /// The span of each edit, with how much its file has grown up to its end.
    growth: Vec<(Span, i64)>,
}

impl Shift {
    fn of(edits: &[Edit]) -> Shift {
        let mut growth: Vec<(Span, i64)> = Vec::new();
        for edit in edits {
            let earlier = growth.last().filter(|(span, _)| span.file == edit.span.file).map_or(0, |&(_, grown)| grown);
            growth.push((edit.span, earlier + edit.text.len() as i64 - edit.span.range().len() as i64));
        }
        Shift { growth }
    }

    fn span(&self, span: Span) -> Span {
        let shifted = |offset: u32| {
            let passed = self.growth.partition_point(|(edit, _)| (edit.file, edit.end) <= (span.file, offset));
            let last = self.growth[..passed].last().filter(|(edit, _)| edit.file == span.file);
            (i64::from(offset) + last.map_or(0, |&(_, grown)| grown)) as u32
        };
        Span { start: shifted(span.start), end: shifted(span.end), ..span }
    }
}
