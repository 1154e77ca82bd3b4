//! Text in the style of another language or an older Alloy: Forge, file paths after `open`, and `disjoint` for `disj`.

use super::{Parse, Parser};
use crate::source::{Code, Diagnostic};
use crate::syntax::OLD_DISJ;
use crate::syntax::token::Token;

impl Parser<'_> {
    /// Refuses a file that starts with a line such as `#lang forge`, where other errors would only mislead.
    pub(super) fn refuse_forge(&mut self) -> Parse<()> {
        let [hash, directive, language] = [0, 1, 2].map(|ahead| self.lexeme(ahead));
        let is_forge = hash.token == Token::Hash
            && self.written(directive.span) == "lang"
            && matches!(self.written(language.span), "forge" | "froglet");
        if !is_forge {
            return Ok(());
        }
        let error = Diagnostic::error(Code::Syntax, "this model is written in Forge, and temper reads only Alloy")
            .at(hash.span.to(language.span))
            .hint("run it with Forge, or rewrite it in Alloy, which has no `#lang`, `example`, `inst` or `test`");
        self.diagnostics.clear();
        Err(self.fail(error))
    }

    /// Refuses the next word, which follows `open`, if it is written as the path of a file and not of a module.
    pub(super) fn refuse_file_path(&mut self) -> Parse<()> {
        let touches = |ahead: usize| ahead == 0 || self.lexeme(ahead - 1).span.end == self.lexeme(ahead).span.start;
        let is_in_word =
            |&ahead: &usize| !matches!(self.ahead(ahead), Token::End | Token::OpenSquare) && touches(ahead);
        let Some(last) = (0..).take_while(is_in_word).last() else { return Ok(()) };
        let span = self.span().to(self.lexeme(last).span);
        let path = self.written(span);
        let hint = if path.contains("..") {
            "to start one folder higher, name this file's folder in its first line: \
             after `module models/main`, `open shared/events` means `../shared/events.als`"
        } else if path.contains(['.', '\\', '"']) || path.starts_with(['/', '~']) {
            "it starts at this file's folder: `open lib/shapes` means `lib/shapes.als`"
        } else if path.contains('-') {
            "a name cannot hold `-`: rename the file with `_`"
        } else {
            return Ok(());
        };
        let error = Diagnostic::error(Code::Syntax, format!("{} is not the path of a module", self.quote(span)))
            .at(span)
            .hint("a path is names with `/` between them; it has no `..`, no quotes and no `.als`")
            .hint(hint);
        // What the lexer said of a backslash is beside the point.
        self.diagnostics.retain(|earlier| !earlier.span.is_some_and(|place| span.contains(place)));
        Err(self.fail(error))
    }

    /// Reads `disjoint` as `disj` in the declarations where no name could stand. Everywhere else it is a name.
    pub(super) fn read_old_disj(&mut self) {
        for at in 0..self.lexemes.len() {
            self.at = at;
            if self.peek() == Token::Name && self.written(self.span()) == OLD_DISJ && self.is_qualifier() {
                self.lexemes[at].token = Token::Disj;
            }
        }
        self.at = 0;
    }

    /// Whether the next word stands before declared names, or between a colon and a bound.
    fn is_qualifier(&self) -> bool {
        use Token::*;
        if self.previous().token != Colon {
            return self.ahead(1) == Name && self.at_decl(1);
        }
        match self.ahead(1) {
            // In `f: disjoint one -> A` the multiplicity belongs to the arrow.
            Set | One | Lone | Some => self.ahead(2) != Arrow,
            Name | This | Seq | Univ | IntSig | StringSig | OpenRound => true,
            _ => false,
        }
    }
}
