//! A recursive-descent parser. After an error it goes on at the next paragraph, unless it is to [`salvage`] that one.

mod commands;
mod errors;
mod expr;
mod foreign;
mod operands;
mod paragraphs;
mod salvage;

use super::ast::{self, Name};
use super::token::{Lexeme, Token};
use super::{Dialect, MAX_ERRORS, MAX_NAME_BYTES, MAX_TOKENS, Parsed, characters, lexer};
use crate::source::{Code, Diagnostic, FileId, Span};

/// An error has been reported, and the paragraph cannot be read on.
struct Failed;

type Parse<T> = Result<T, Failed>;

struct Parser<'a> {
    text: &'a str,
    dialect: Dialect,
    lexemes: Vec<Lexeme>,
    at: usize,
    /// How many expressions are being read, each inside the one before.
    depth: u32,
    uses_seq: bool,
    salvages: bool,
    module: ast::Module,
    comments: Vec<Span>,
    diagnostics: Vec<Diagnostic>,
}

pub fn module(file: FileId, text: &str, dialect: Dialect) -> Parsed {
    whole_file(Parser::new(file, text, dialect))
}

pub fn salvaged_module(file: FileId, text: &str, dialect: Dialect) -> ast::Module {
    whole_file(Parser { salvages: true, ..Parser::new(file, text, dialect) }).module
}

fn whole_file(mut parser: Parser) -> Parsed {
    match parser.lexemes.get(MAX_TOKENS).filter(|lexeme| lexeme.token != Token::End) {
        Some(&Lexeme { span, .. }) => {
            let message = format!("here the file passes the limit of {MAX_TOKENS} words and signs");
            let error = Diagnostic::error(Code::Limit, message).at(span).hint("say what repeats with a quantifier");
            parser.diagnostics.push(error);
            parser.module.is_damaged = true;
        }
        None => parser.paragraphs(),
    }
    parser.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    Parsed {
        module: parser.module,
        comments: parser.comments,
        diagnostics: parser.diagnostics,
        dialect: parser.dialect,
    }
}

pub fn expression(file: FileId, text: &str, dialect: Dialect) -> Result<ast::Expr, Vec<Diagnostic>> {
    Parser::new(file, text, dialect).fragment(Parser::whole_expression)
}

pub fn scopes(file: FileId, text: &str, dialect: Dialect) -> Result<Vec<ast::Scope>, Vec<Diagnostic>> {
    Parser::new(file, text, dialect).fragment(|parser| {
        parser.eat(Token::For);
        let scopes = parser.scopes()?;
        parser.expect(Token::End, "the end of the scopes").map(|_| scopes)
    })
}

/// Whether `var` is a keyword in these three tokens, and so the file is surely Alloy 6.
fn starts_var_declaration(tokens: &[Lexeme]) -> bool {
    use Token::*;
    matches!(
        (tokens[0].token, tokens[1].token, tokens[2].token),
        (Var, Sig | Abstract | Disj | Private, _)
            | (Var, Name, Colon | Comma)
            | (Var, One | Lone | Some, Sig | Abstract)
    )
}

impl<'a> Parser<'a> {
    fn new(file: FileId, text: &'a str, dialect: Dialect) -> Parser<'a> {
        let lexer::Lexed { lexemes, comments, diagnostics } = lexer::lex(file, text, dialect);
        let module = ast::Module::default();
        let mut parser = Parser {
            text,
            dialect,
            lexemes,
            at: 0,
            depth: 0,
            uses_seq: false,
            salvages: false,
            module,
            comments,
            diagnostics,
        };
        parser.read_old_disj();
        parser.module.declares_var = parser.lexemes.windows(3).any(starts_var_declaration);
        parser
    }

    fn fragment<T>(mut self, parse: impl FnOnce(&mut Self) -> Parse<T>) -> Result<T, Vec<Diagnostic>> {
        parse(&mut self).ok().filter(|_| self.diagnostics.is_empty()).ok_or(self.diagnostics)
    }

    fn lexeme(&self, ahead: usize) -> Lexeme {
        self.lexemes[(self.at + ahead).min(self.lexemes.len() - 1)]
    }

    fn peek(&self) -> Token {
        self.ahead(0)
    }

    fn ahead(&self, ahead: usize) -> Token {
        self.lexeme(ahead).token
    }

    fn span(&self) -> Span {
        self.lexeme(0).span
    }

    fn previous(&self) -> Lexeme {
        self.lexemes[self.at.saturating_sub(1)]
    }

    /// From `start` to the end of the last token that was taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.previous().span)
    }

    fn written(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    fn advance(&mut self, tokens: usize) {
        self.at = (self.at + tokens).min(self.lexemes.len() - 1);
    }

    fn take(&mut self) -> Span {
        let span = self.span();
        self.advance(1);
        span
    }

    fn eat(&mut self, token: Token) -> bool {
        let found = self.peek() == token;
        self.advance(found.into());
        found
    }

    /// `wanted` completes the sentence "expected …".
    fn expect(&mut self, token: Token, wanted: &str) -> Parse<Span> {
        if self.peek() == token { Ok(self.take()) } else { Err(self.unexpected(wanted)) }
    }

    /// Reports an error after which the text can still be read.
    fn report(&mut self, error: Diagnostic) {
        if self.diagnostics.len() < MAX_ERRORS {
            self.diagnostics.push(error);
        }
    }

    fn fail(&mut self, error: Diagnostic) -> Failed {
        self.report(error);
        Failed
    }

    fn separated<T>(&mut self, separator: Token, mut item: impl FnMut(&mut Self) -> Parse<T>) -> Parse<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            let next = item(self).map(Some);
            items.extend(self.or_salvaged(next, || None)?);
        }
        Ok(items)
    }

    /// The word after `fun/` or `pred/`, if the next tokens are `keyword`, a slash and a name.
    fn builtin(&self, keyword: Token) -> Option<&'a str> {
        let found = self.peek() == keyword && self.ahead(1) == Token::Slash && self.ahead(2) == Token::Name;
        found.then(|| self.written(self.lexeme(2).span))
    }

    fn at_name(&self) -> bool {
        self.peek() == Token::Name || (matches!(self.peek(), Token::This | Token::Seq) && self.ahead(1) == Token::Slash)
    }

    /// A name that may be qualified. `what` completes the sentence "expected …".
    fn name(&mut self, what: &str) -> Parse<Name> {
        if !self.at_name() {
            return Err(self.missing_name(what));
        }
        let start = self.take();
        let mut text = characters::clean_name(self.written(start));
        if self.peek() == Token::Slash {
            let mut path = text.to_string();
            while self.eat(Token::Slash) {
                let part = self.expect(Token::Name, "a name after `/`")?;
                path.push('/');
                path.push_str(&characters::clean_name(self.written(part)));
            }
            text = path.into();
        }
        let name = Name { text, span: self.since(start) };
        if name.text.len() > MAX_NAME_BYTES {
            let error =
                Diagnostic::error(Code::Limit, format!("this name is longer than the limit of {MAX_NAME_BYTES} bytes"));
            return Err(self.fail(error.at(name.span).hint("choose a shorter one")));
        }
        self.module.uses_reflection |= name.text.contains('$');
        if self.module.old_name_used.is_none() && self.is_old(&name) {
            self.module.old_name_used = Some(name.clone());
        }
        Ok(name)
    }

    fn is_old(&self, name: &Name) -> bool {
        self.dialect == Dialect::V5 && (name.text.contains('\'') || Token::keyword(&name.text).is_some())
    }

    /// The name of a module, a fact or a command, which may be qualified.
    fn title(&mut self, what: &str) -> Parse<Name> {
        let name = self.name(what)?;
        if self.peek() == Token::Prime {
            return Err(self.primed_name(&name));
        }
        if self.module.old_name_declared.is_none() && self.is_old(&name) {
            self.module.old_name_declared = Some(name.clone());
        }
        Ok(name)
    }

    /// A name that is being declared.
    fn new_name(&mut self, what: &str) -> Parse<Name> {
        let name = self.title(what)?;
        if let Some(sign) = name.text.chars().find(|c| matches!(c, '$' | '/')) {
            let error = Diagnostic::error(Code::BadName, format!("a declared name cannot hold `{sign}`"));
            return Err(self.fail(error.at(name.span).hint("use letters, digits and `_`")));
        }
        Ok(name)
    }

    /// The name of a signature, which may be a built-in one.
    fn sig_name(&mut self, what: &str) -> Parse<Name> {
        let start = self.span();
        let (text, tokens) = match self.peek() {
            Token::Seq if self.ahead(1) == Token::Slash && self.ahead(2) == Token::IntSig => ("seq/Int", 3),
            Token::Univ => ("univ", 1),
            Token::IntSig => ("Int", 1),
            Token::StringSig => ("String", 1),
            Token::None => ("none", 1),
            _ => return self.name(what),
        };
        self.advance(tokens);
        Ok(Name { text: text.into(), span: self.since(start) })
    }

    /// Records an `open` that the text implies.
    fn open_implicitly(&mut self, path: &str, args: Vec<Name>, alias: Option<&str>, span: Span) {
        let name = |text: &str| Name { text: text.into(), span };
        self.module.opens.push(ast::Open { path: name(path), args, alias: alias.map(name), is_private: false, span });
    }
}
