//! Paragraphs and declarations, and the way back to them after an error.

use std::sync::Arc;

use super::{Parse, Parser};
use crate::source::{Code, Diagnostic, Span};
use crate::syntax::MAX_ERRORS;
use crate::syntax::ast::*;
use crate::syntax::operators::Multiplicity;
use crate::syntax::token::Token;

impl Parser<'_> {
    pub(super) fn paragraphs(&mut self) {
        if self.refuse_forge().is_err() {
            self.module.is_damaged = true;
            return;
        }
        while self.peek() != Token::End {
            if self.diagnostics.len() >= MAX_ERRORS && !self.salvages {
                self.module.is_damaged = true;
                return;
            }
            let (first, start) = (self.at, self.span());
            match self.paragraph() {
                Ok(Some(kind)) => self.module.paragraphs.push(Paragraph { kind, span: self.since(start) }),
                Ok(None) => {}
                Err(_) => {
                    self.module.is_damaged = true;
                    self.recover(first);
                }
            }
        }
    }

    /// Skips to the next paragraph. `first` is a token, before the error, outside all braces.
    fn recover(&mut self, first: usize) {
        let nesting = |token| i32::from(token == Token::OpenBrace) - i32::from(token == Token::CloseBrace);
        self.advance((self.at == first).into());
        let mut braces: i32 = self.lexemes[first..self.at].iter().map(|lexeme| nesting(lexeme.token)).sum();
        while self.peek() != Token::End && !self.at_paragraph() {
            if braces <= 0 && self.peek() == Token::Let && self.previous().token == Token::CloseBrace {
                return;
            }
            braces += nesting(self.peek());
            self.advance(1);
        }
    }

    /// Whether the next tokens start a paragraph and cannot be part of one.
    pub(super) fn at_paragraph(&self) -> bool {
        use Token::*;
        let is_qualifier = |ahead: &usize| matches!(self.ahead(*ahead), Abstract | One | Lone | Some | Private | Var);
        let qualifiers = (0..6).take_while(is_qualifier).count();
        match (self.ahead(qualifiers), self.ahead(qualifiers + 1)) {
            (Sig, Name) => true,
            (Pred | Fun | Enum | Open | Module, Name) => qualifiers == 0 || self.peek() == Private,
            (Fact | Assert | Run | Check, Name | OpenBrace | Str) | (Open, Str) => qualifiers == 0,
            _ => self.at_label(),
        }
    }

    /// `None` for the header and for an `open`.
    fn paragraph(&mut self) -> Parse<Option<ParagraphKind>> {
        let start = self.span();
        let private = self.peek() == Token::Private
            && matches!(self.ahead(1), Token::Open | Token::Enum | Token::Pred | Token::Fun | Token::Let);
        self.advance(private.into());
        Ok(Some(match self.peek() {
            Token::Module => return self.header().map(|()| None),
            Token::Open => return self.open(start, private).map(|()| None),
            Token::Enum => ParagraphKind::Enum(self.enumeration(private)?),
            Token::Pred | Token::Fun => ParagraphKind::Func(self.func(private)?),
            Token::Let => ParagraphKind::Macro(Arc::new(self.macro_definition(private)?)),
            Token::Fact => ParagraphKind::Fact(self.claim()?),
            Token::Assert => ParagraphKind::Assertion(self.claim()?),
            Token::Run | Token::Check => ParagraphKind::Commands(self.commands()?),
            Token::Name if self.at_label() => ParagraphKind::Commands(self.commands()?),
            Token::Sig | Token::Abstract | Token::One | Token::Lone | Token::Some | Token::Private | Token::Var => {
                ParagraphKind::Sig(self.sig()?)
            }
            _ => return Err(self.not_a_paragraph()),
        }))
    }

    fn header(&mut self) -> Parse<()> {
        let keyword = self.take();
        let path = self.title("the name of the module")?;
        let mut params = Vec::new();
        if self.peek() == Token::OpenSquare {
            let open = self.take();
            params = self.separated(Token::Comma, |parser| {
                let is_exact = parser.eat(Token::Exactly);
                Ok(ModuleParam { name: parser.new_name("the name of a parameter")?, is_exact })
            })?;
            self.close(open, Token::CloseSquare)?;
        }
        if self.module.header.is_some() || !self.module.paragraphs.is_empty() {
            let error = Diagnostic::error(Code::Misplaced, "`module` can stand only once, at the top of the file");
            self.report(error.at(self.since(keyword)).hint("move this line to the top, or remove it"));
        }
        let span = self.since(keyword);
        self.module.header.get_or_insert(Header { path, params, span });
        Ok(())
    }

    fn open(&mut self, start: Span, is_private: bool) -> Parse<()> {
        self.take();
        self.refuse_file_path()?;
        let path = self.title("the path of a module, such as `util/ordering`")?;
        let mut args = Vec::new();
        if self.peek() == Token::OpenSquare {
            let open = self.take();
            if self.peek() != Token::CloseSquare {
                args = self.separated(Token::Comma, |parser| parser.sig_name("the name of a signature"))?;
            }
            self.close(open, Token::CloseSquare)?;
        }
        let alias = if self.eat(Token::As) { Some(self.new_name("a name for the module")?) } else { None };
        let span = self.since(start);
        if !self.module.paragraphs.is_empty() {
            let error = Diagnostic::error(Code::Misplaced, "`open` must come before every other paragraph");
            self.report(error.at(span).hint("move it to the top; it may name signatures that are declared later"));
        }
        self.module.opens.push(Open { path, args, alias, is_private, span });
        Ok(())
    }

    fn enumeration(&mut self, is_private: bool) -> Parse<Enum> {
        self.take();
        let name = self.new_name("the name of the enum")?;
        let open = self.expect(Token::OpenBrace, "`{` and the values of the enum")?;
        let values = self.separated(Token::Comma, |parser| parser.new_name("the name of a value"))?;
        self.close(open, Token::CloseBrace)?;
        let own = Name { text: format!("this/{}", name.text).into(), span: name.span };
        self.open_implicitly("util/ordering", vec![own], None, name.span);
        Ok(Enum { name, values, is_private })
    }

    fn sig(&mut self) -> Parse<Sig> {
        let start = self.span();
        let qualifiers = self.qualifiers()?;
        let names = self.separated(Token::Comma, |parser| parser.new_name("the name of the signature"))?;
        let parents = self.parents();
        let parents = self.or_salvaged(parents, || Parents::None)?;
        let head = self.since(start);
        let fields = match self.peek() {
            Token::OpenBrace => self.bracketed_decls(Token::CloseBrace, "the name of a field"),
            _ => Err(self.missing_fields(&parents)),
        };
        let fields = self.or_salvaged(fields, Vec::new)?;
        let fact = (self.peek() == Token::OpenBrace).then(|| self.body()).transpose()?;
        Ok(Sig { qualifiers, names, parents, head, fields, fact })
    }

    fn parents(&mut self) -> Parse<Parents> {
        let parent = |parser: &mut Self| parser.sig_name("the name of a signature");
        Ok(if self.eat(Token::Extends) {
            Parents::Extends(parent(self)?)
        } else if self.eat(Token::In) {
            Parents::In(self.separated(Token::Plus, parent)?)
        } else if self.eat(Token::Equal) {
            Parents::Equal(self.separated(Token::Plus, parent)?)
        } else {
            Parents::None
        })
    }

    /// All up to and including the word `sig`.
    fn qualifiers(&mut self) -> Parse<Qualifiers> {
        let first = self.at;
        let mut all = Qualifiers::NONE;
        while !self.eat(Token::Sig) {
            let repeated = match (self.peek(), self.multiplicity(0)) {
                (Token::Abstract, _) => std::mem::replace(&mut all.is_abstract, true),
                (Token::Private, _) => std::mem::replace(&mut all.is_private, true),
                (Token::Var, _) => std::mem::replace(&mut all.is_var, true),
                (Token::One | Token::Lone | Token::Some, Some(multiplicity)) => {
                    std::mem::replace(&mut all.multiplicity, multiplicity) != Multiplicity::Set
                }
                _ if !all.is_abstract && all.multiplicity != Multiplicity::Set => {
                    self.at = first;
                    return Err(self.not_a_paragraph());
                }
                _ => return Err(self.unexpected("`sig`")),
            };
            let span = self.take();
            if repeated {
                let message = format!("`{}` repeats or contradicts an earlier qualifier", self.written(span));
                return Err(self.fail(Diagnostic::error(Code::Syntax, message).at(span).hint("keep one of the two")));
            }
        }
        Ok(all)
    }

    /// An opening bracket, declarations between any number of commas, and `closing`.
    fn bracketed_decls(&mut self, closing: Token, what: &str) -> Parse<Vec<Decl>> {
        let open = self.take();
        if self.salvages {
            let decls = self.salvage_decls(closing, what);
            self.eat(closing);
            return Ok(decls);
        }
        let mut decls = Vec::new();
        loop {
            while self.eat(Token::Comma) {}
            if self.peek() == closing || self.peek() == Token::End || self.at_paragraph() {
                break;
            }
            decls.push(self.decl(what)?);
            if self.peek() != Token::Comma {
                break;
            }
        }
        if self.at_decl(0) || self.peek() == Token::Semicolon {
            return Err(self.missing_comma());
        }
        self.close(open, closing)?;
        Ok(decls)
    }

    pub(super) fn decl(&mut self, what: &str) -> Parse<Decl> {
        let start = self.span();
        let is_var = !matches!(self.ahead(1), Token::Colon | Token::Comma) && self.eat(Token::Var);
        let is_private = self.eat(Token::Private);
        let is_disjoint = self.eat(Token::Disj);
        let names = self.separated(Token::Comma, |parser| parser.new_name(what))?;
        let is_definition = !is_var && !is_disjoint && self.eat(Token::Equal);
        if !is_definition && !self.eat(Token::Colon) {
            return Err(self.missing_colon(start));
        }
        let has_disjoint_values = !is_definition && self.ahead(1) != Token::OpenSquare && self.eat(Token::Disj);
        let bound = self.formula()?;
        let span = self.since(start);
        Ok(Decl { names, bound, is_var, is_private, is_disjoint, has_disjoint_values, is_definition, span })
    }

    fn func(&mut self, is_private: bool) -> Parse<Func> {
        let is_function = self.peek() == Token::Fun;
        let what = if is_function { "the name of the function" } else { "the name of the predicate" };
        self.take();
        let mut params = Vec::from_iter(self.receiver()?);
        let name = self.new_name(what)?;
        if let Some(closing) = self.parameter_bracket() {
            params.extend(self.bracketed_decls(closing, "the name of a parameter")?);
        }
        let mut result = None;
        if is_function {
            let colon = self.expect(Token::Colon, "`:` and the type of the function's result");
            let bound = colon.and_then(|_| self.formula());
            result = Some(self.or_hole(bound)?);
        }
        Ok(Func { name, params, result, body: self.body()?, is_private })
    }

    /// The `S.` of `pred S.p`, as the declaration `this: S`.
    fn receiver(&mut self) -> Parse<Option<Decl>> {
        let qualifiers = (0..).step_by(2).take_while(|ahead| self.ahead(ahead + 1) == Token::Slash).count();
        if self.ahead(2 * qualifiers + 1) != Token::Dot {
            return Ok(None);
        }
        let Name { text, span } = self.sig_name("the name of a signature")?;
        self.take();
        Ok(Some(Decl {
            names: vec![Name { text: "this".into(), span }],
            bound: Expr::new(Kind::Name(text), span),
            is_var: false,
            is_private: false,
            is_disjoint: false,
            has_disjoint_values: false,
            is_definition: false,
            span,
        }))
    }

    /// The bracket that would close a list of parameters, if one opens here.
    fn parameter_bracket(&self) -> Option<Token> {
        match self.peek() {
            Token::OpenSquare => Some(Token::CloseSquare),
            Token::OpenRound => Some(Token::CloseRound),
            _ => None,
        }
    }

    fn macro_definition(&mut self, is_private: bool) -> Parse<Macro> {
        self.take();
        let name = self.new_name("the name of the macro")?;
        let mut params = Vec::new();
        if let Some(closing) = self.parameter_bracket() {
            let open = self.take();
            if self.peek() != closing {
                params = self.separated(Token::Comma, |parser| parser.new_name("the name of a parameter"))?;
            }
            self.close(open, closing)?;
        }
        let body = if self.eat(Token::Equal) { self.sequence()? } else { self.body()? };
        Ok(Macro { name, params, body, is_private })
    }

    fn claim(&mut self) -> Parse<Claim> {
        let keyword = self.take();
        let name = match self.peek() {
            Token::OpenBrace => None,
            Token::Str => {
                let span = self.take();
                Some(Name { text: self.written(span).into(), span })
            }
            _ => Some(self.title("a name or `{`")?),
        };
        Ok(Claim { name, head: self.since(keyword), body: self.body()? })
    }

    /// The block of a paragraph. An error inside it spoils only the block, not the declaration.
    pub(super) fn body(&mut self) -> Parse<Expr> {
        if self.peek() != Token::OpenBrace {
            let failed = self.missing_body();
            return self.or_hole(Err(failed));
        }
        let (first, start, errors) = (self.at, self.span(), self.diagnostics.len());
        match self.block() {
            Ok(block) if self.diagnostics.len() == errors || self.salvages => return Ok(block),
            Ok(_) => {}
            Err(_) => self.recover(first),
        }
        // A character that could not be read may have hidden the rest of its line.
        self.module.is_damaged |= self.lexemes[first..self.at].iter().any(|lexeme| lexeme.token == Token::Invalid);
        Ok(Expr::new(Kind::Error, self.since(start)))
    }
}
