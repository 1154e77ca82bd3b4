//! Reading on after an error, for an editor, which needs the names in the very paragraph that is being typed.
//!
//! A salvaging parser puts [`Kind::Error`] where a part is missing, and skips what fits nowhere. It guesses, so the
//! errors that it reports are never shown.

use super::{Parse, Parser};
use crate::syntax::ast::{Decl, Expr, Kind};
use crate::syntax::token::Token;

impl Parser<'_> {
    /// What was parsed or, if that failed while salvaging, the stand-in.
    pub(super) fn or_salvaged<T>(&self, parsed: Parse<T>, stand_in: impl FnOnce() -> T) -> Parse<T> {
        match parsed {
            Err(_) if self.salvages => Ok(stand_in()),
            parsed => parsed,
        }
    }

    pub(super) fn or_hole(&self, parsed: Parse<Expr>) -> Parse<Expr> {
        self.or_salvaged(parsed, || self.hole())
    }

    /// Stands for an expression that is missing after the last token.
    pub(super) fn hole(&self) -> Expr {
        Expr::new(Kind::Error, self.after_previous())
    }

    /// The formulas in the rest of a block.
    pub(super) fn salvage_formulas(&mut self) -> Vec<Expr> {
        self.salvage_until(&[Token::CloseBrace], Self::at_expression, Self::sequence)
    }

    /// The declarations in the rest of a list. A `{` starts a body, so the list has lost its closing bracket.
    pub(super) fn salvage_decls(&mut self, closing: Token, what: &str) -> Vec<Decl> {
        self.salvage_until(&[closing, Token::OpenBrace], |parser| parser.at_decl(0), |parser| parser.decl(what))
    }

    fn salvage_until<T>(
        &mut self,
        ends: &[Token],
        is_at_item: impl Fn(&Self) -> bool,
        item: impl Fn(&mut Self) -> Parse<T>,
    ) -> Vec<T> {
        let mut items = Vec::new();
        while !ends.contains(&self.peek()) && self.peek() != Token::End && !self.at_paragraph() {
            let first = self.at;
            if is_at_item(self) {
                items.extend(item(self).ok());
            }
            if self.at == first {
                self.advance(1);
            }
        }
        items
    }
}
