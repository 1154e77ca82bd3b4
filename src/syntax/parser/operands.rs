//! What operators apply to: joins and calls, names, literals, blocks, and all that binds a name.

use super::expr::Ending;
use super::{Parse, Parser};
use crate::source::Span;
use crate::syntax::ast::{Binary, Binder, Decl, Expr, Kind, Unary};
use crate::syntax::lexer::unquote;
use crate::syntax::operators::{BinaryOp, Level, Quantifier, UnaryOp};
use crate::syntax::token::Token;

impl Parser<'_> {
    /// A chain of `.` and `[…]`.
    pub(super) fn joins(&mut self) -> Parse<(Expr, Ending)> {
        let start = self.span();
        let (mut left, mut ending) = self.closure()?;
        while ending.binder().is_none() {
            let kind = match self.peek() {
                Token::Dot if matches!(self.ahead(1), Token::IntCast | Token::Sum) => {
                    self.advance(2);
                    Kind::Unary(Unary::Sum, Box::new(left))
                }
                Token::Dot => {
                    self.take();
                    let (right, end) = self.expr(Level::Closure)?;
                    ending = end.inside();
                    with_arguments(right, vec![left], |right, mut left| {
                        Kind::Binary(Binary::Relational(BinaryOp::Join), Box::new([left.remove(0), right]))
                    })
                }
                Token::OpenSquare => {
                    with_arguments(left, self.arguments()?, |left, args| Kind::Apply(left.into(), args))
                }
                Token::Prime => return Err(self.prime_after_brackets(self.since(start))),
                _ => break,
            };
            left = self.node(kind, self.since(start))?;
        }
        Ok((left, ending))
    }

    fn arguments(&mut self) -> Parse<Vec<Expr>> {
        let open = self.take();
        let none = self.peek() == Token::CloseSquare;
        let args = if none { Vec::new() } else { self.separated(Token::Comma, Self::sequence)? };
        self.close(open, Token::CloseSquare)?;
        Ok(args)
    }

    /// A primary with the `~`, `^` and `*` before it and the primes after it.
    pub(super) fn closure(&mut self) -> Parse<(Expr, Ending)> {
        let start = self.span();
        let op = match self.peek() {
            Token::Tilde => UnaryOp::Transpose,
            Token::Caret => UnaryOp::Closure,
            Token::Star => UnaryOp::ReflexiveClosure,
            _ => {
                let mut expr = self.primary()?;
                while self.peek() == Token::Prime {
                    self.prime()?;
                    expr = self.node(Kind::Unary(Unary::Relational(UnaryOp::Prime), expr.into()), self.since(start))?;
                }
                return Ok((expr, Ending::Closed));
            }
        };
        self.take();
        let (operand, ending) = self.expr(Level::Closure)?;
        Ok((self.node(Kind::Unary(Unary::Relational(op), operand.into()), self.since(start))?, ending.inside()))
    }

    fn primary(&mut self) -> Parse<Expr> {
        let start = self.span();
        let (kind, tokens) = match (self.peek(), self.ahead(1)) {
            (Token::OpenRound, _) => {
                self.take();
                let inner = self.sequence()?;
                return self.close(start, Token::CloseRound).map(|()| inner);
            }
            (Token::OpenBrace, _) if self.at_decl(1) => return self.comprehension(),
            (Token::OpenBrace, _) => return self.block(),
            (Token::Number(value), _) => (Kind::Number(value.into()), 1),
            (Token::Minus, Token::Number(value)) => (Kind::Number(-i64::from(value)), 2),
            (Token::Str, _) => (Kind::Str(unquote(self.written(start)).into()), 1),
            (Token::Iden, _) => (Kind::Name("iden".into()), 1),
            (Token::This, next) if next != Token::Slash => (Kind::Name("this".into()), 1),
            (Token::At, _) => {
                self.take();
                (Kind::Global(self.name("the name of a field after `@`")?.text), 0)
            }
            (Token::IntCast | Token::Sum, Token::OpenSquare) => {
                self.take();
                let open = self.take();
                let operand = self.sequence()?;
                self.close(open, Token::CloseSquare)?;
                (Kind::Unary(Unary::Sum, operand.into()), 0)
            }
            (Token::Disj, next) if next == Token::OpenSquare || self.previous().token == Token::Dot => {
                (Kind::Disjoint(Vec::new()), 1)
            }
            (
                Token::Name | Token::This | Token::Seq | Token::Univ | Token::IntSig | Token::StringSig | Token::None,
                _,
            ) if !self.at_label() => (Kind::Name(self.sig_name("a name")?.text), 0),
            _ => match (self.builtin(Token::Fun), self.builtin(Token::Pred)) {
                (Some("min"), _) => (Kind::IntMin, 3),
                (Some("max"), _) => (Kind::IntMax, 3),
                (Some("next"), _) => (Kind::IntNext, 3),
                (_, Some("totalOrder")) => (Kind::TotalOrder(Vec::new()), 3),
                _ => return Err(self.missing_operand()),
            },
        };
        self.advance(tokens);
        self.node(kind, self.since(start))
    }

    pub(super) fn block(&mut self) -> Parse<Expr> {
        let open = self.take();
        let mut parts = if self.salvages { self.salvage_formulas() } else { Vec::new() };
        while !self.salvages && self.at_expression() {
            parts.push(self.sequence()?);
        }
        self.close(open, Token::CloseBrace)?;
        self.node(Kind::Block(parts), self.since(open))
    }

    /// All of the text, as if it stood in a block.
    pub(super) fn whole_expression(&mut self) -> Parse<Expr> {
        let start = self.span();
        let mut parts = vec![self.sequence()?];
        while self.at_expression() {
            parts.push(self.sequence()?);
        }
        self.expect(Token::End, "an operator or the end of the expression")?;
        if parts.len() == 1 { Ok(parts.remove(0)) } else { self.node(Kind::And(parts), self.since(start)) }
    }

    /// Whether an expression could start here.
    pub(super) fn at_expression(&self) -> bool {
        use Token::*;
        match self.peek() {
            Name | One | Lone | Some => !self.at_paragraph(),
            Fun | Pred => self.ahead(1) == Slash,
            Minus => matches!(self.ahead(1), Number(_)),
            Number(_) | Str | Iden | This | Univ | IntSig | StringSig | None | At | OpenRound | OpenBrace => true,
            All | No | Sum | Let | Set | Seq | IntCast | Disj | Hash | Tilde | Caret | Star | Not => true,
            Always | Eventually | After | Historically | Once | Before => true,
            _ => false,
        }
    }

    /// Whether names and a colon start so far ahead. Primes pass, so that they get their own error.
    pub(super) fn at_decl(&self, mut ahead: usize) -> bool {
        for qualifier in [Token::Var, Token::Private, Token::Disj] {
            ahead += usize::from(self.ahead(ahead) == qualifier);
        }
        while self.ahead(ahead) == Token::Name || self.ahead(ahead).is_new_keyword() {
            ahead += 1;
            while self.ahead(ahead) == Token::Prime {
                ahead += 1;
            }
            match self.ahead(ahead) {
                Token::Comma => ahead += 1,
                next => return next == Token::Colon && !matches!(self.ahead(ahead + 1), Token::Run | Token::Check),
            }
        }
        false
    }

    /// The quantifier, `sum` or `let` that starts here, if one does.
    pub(super) fn binder(&mut self) -> Parse<Option<Expr>> {
        let binder = match self.peek() {
            Token::Let => {
                let keyword = self.take();
                return self.bindings(keyword).map(Some);
            }
            Token::All => Binder::Quantifier(Quantifier::All),
            Token::No => Binder::Quantifier(Quantifier::No),
            Token::Some => Binder::Quantifier(Quantifier::Some),
            Token::Lone => Binder::Quantifier(Quantifier::Lone),
            Token::One => Binder::Quantifier(Quantifier::One),
            Token::Sum => Binder::Sum,
            _ => return Ok(None),
        };
        // In `f: one A, g: B` the word is a multiplicity, though names and a colon follow it.
        let heads_bound = matches!(self.previous().token, Token::Colon | Token::Disj);
        let only_disj = self.ahead(1) == Token::Disj && self.ahead(2) == Token::Name;
        let declares = only_disj || (self.at_decl(1) && self.ahead(1) != Token::Var);
        if self.peek() != Token::All && (heads_bound || !declares) {
            return Ok(None);
        }
        let keyword = self.take();
        let decls = self.variables()?;
        let body = self.binder_body()?;
        self.node(Kind::Binder(binder, decls, body.into()), self.since(keyword)).map(Some)
    }

    fn variables(&mut self) -> Parse<Vec<Decl>> {
        self.separated(Token::Comma, |parser| parser.decl("the name of a variable"))
    }

    fn binder_body(&mut self) -> Parse<Expr> {
        match self.peek() {
            Token::OpenBrace => self.block(),
            Token::Bar => {
                self.take();
                self.formula()
            }
            _ => {
                let failed = self.missing_bar();
                self.or_hole(Err(failed))
            }
        }
    }

    /// `a = e, b = f | body`, as one `let` inside another.
    fn bindings(&mut self, start: Span) -> Parse<Expr> {
        let name = self.new_name("a name after `let`")?;
        if !self.eat(Token::Equal) {
            return Err(self.missing_value());
        }
        let value = self.formula()?;
        let body = match self.eat(Token::Comma) {
            true => self.nested(|parser| parser.bindings(parser.span()))?,
            false if matches!(self.peek(), Token::Bar | Token::OpenBrace) => self.binder_body()?,
            false => {
                let failed = self.missing_let_body(&name);
                self.or_hole(Err(failed))?
            }
        };
        self.node(Kind::Let(name, Box::new([value, body])), self.since(start))
    }

    fn comprehension(&mut self) -> Parse<Expr> {
        let open = self.take();
        let decls = self.variables()?;
        let body = match self.peek() {
            Token::CloseBrace => Expr::new(Kind::Block(Vec::new()), self.since(open).to(self.span())),
            _ => self.binder_body()?,
        };
        self.close(open, Token::CloseBrace)?;
        self.node(Kind::Binder(Binder::Comprehension, decls, body.into()), self.since(open))
    }
}

/// Adds to the arguments of a built-in predicate; any other callee goes to `otherwise`.
fn with_arguments(mut callee: Expr, args: Vec<Expr>, otherwise: impl FnOnce(Expr, Vec<Expr>) -> Kind) -> Kind {
    match &mut callee.kind {
        Kind::Disjoint(earlier) | Kind::TotalOrder(earlier) => {
            earlier.extend(args);
            callee.kind
        }
        _ => otherwise(callee, args),
    }
}
