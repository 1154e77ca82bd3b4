//! Commands and their scopes.

use super::{Parse, Parser};
use crate::source::{Code, Diagnostic, Span};
use crate::syntax::ast::{Command, Kind, Scope, Subject, Target};
use crate::syntax::token::Token;

impl Parser<'_> {
    /// Whether the next tokens are the `name:` before a command.
    pub(super) fn at_label(&self) -> bool {
        self.peek() == Token::Name
            && self.ahead(1) == Token::Colon
            && matches!(self.ahead(2), Token::Run | Token::Check)
    }

    pub(super) fn commands(&mut self) -> Parse<Vec<Command>> {
        self.separated(Token::Implies, Self::command)
    }

    fn command(&mut self) -> Parse<Command> {
        let start = self.span();
        let mut label = None;
        if self.at_label() {
            label = Some(self.title("a label")?);
            self.take();
        }
        let is_check = self.eat(Token::Check);
        if !is_check {
            self.expect(Token::Run, "`run` or `check`")?;
        }
        let wanted = if is_check { "the name of an assertion, or `{`" } else { "the name of a predicate, or `{`" };
        let mut name = (self.peek() != Token::OpenBrace).then(|| self.title(wanted)).transpose()?;
        if label.is_none() && self.peek() == Token::OpenBrace {
            label = name.take();
        } else if label.is_none() && self.at_name() && !self.at_label() {
            label = name.replace(self.name(wanted)?);
        }
        let target = match name {
            Some(name) => Target::Named(name),
            None => Target::Block(self.body()?),
        };
        let mut command = Command { is_check, label, target, scopes: Vec::new(), expect: None, span: start };
        if !matches!(&command.target, Target::Block(block) if matches!(block.kind, Kind::Error)) && self.eat(Token::For)
        {
            let scopes = self.scopes();
            command.scopes = self.or_salvaged(scopes, Vec::new)?;
        }
        if self.eat(Token::Expect) {
            // A negative number says that nothing is expected.
            let is_negative = self.eat(Token::Minus);
            command.expect = Some(self.number("`0` or `1` after `expect`")? > 0).filter(|_| !is_negative);
        }
        command.span = self.since(start);
        Ok(command)
    }

    fn number(&mut self, wanted: &str) -> Parse<u32> {
        let Token::Number(value) = self.peek() else { return Err(self.unexpected(wanted)) };
        self.take();
        Ok(value)
    }

    /// What follows `for`.
    pub(super) fn scopes(&mut self) -> Parse<Vec<Scope>> {
        let mut scopes = Vec::new();
        if let Token::Number(size) = self.peek() {
            let span = self.take();
            if self.at_subject() || matches!(self.peek(), Token::Dot | Token::Colon) {
                self.at -= 1;
            } else {
                scopes.push(Scope {
                    subject: Subject::Overall,
                    is_exact: false,
                    start: size,
                    end: size,
                    step: 1,
                    span,
                });
                if !self.eat(Token::But) {
                    return self.end_of_scopes(scopes);
                }
            }
        }
        scopes.extend(self.separated(Token::Comma, Self::scope)?);
        self.end_of_scopes(scopes)
    }

    fn end_of_scopes(&mut self, scopes: Vec<Scope>) -> Parse<Vec<Scope>> {
        if !matches!(self.peek(), Token::Comma | Token::But | Token::Exactly | Token::Number(_) | Token::And) {
            return Ok(scopes);
        }
        let error = self.found("the end of the command");
        Err(self.fail(error.hint("scopes are written `for 3`, `for 2 A, exactly 4 B` or `for 3 but 2 A, 5 Int`")))
    }

    fn at_subject(&self) -> bool {
        use Token::*;
        matches!(self.peek(), Name | This | Seq | IntSig | IntCast | StringSig | Steps | Univ | None)
            && !self.at_label()
    }

    fn scope(&mut self) -> Parse<Scope> {
        let first = self.span();
        let mut is_exact = self.eat(Token::Exactly);
        let start = self.number("a number of atoms, as in `3 Node`")?;
        let (mut end, mut step) = (start, 1);
        if self.peek() == Token::Dot && self.ahead(1) == Token::Dot {
            self.advance(2);
            end = if matches!(self.peek(), Token::Number(_)) { self.number("a number")? } else { u32::MAX };
            is_exact |= end == start;
        } else if self.peek() == Token::Colon {
            end = u32::MAX;
        }
        if self.eat(Token::Colon) {
            step = self.number("the step by which the scope grows")?;
        }
        let subject = self.subject()?;
        let span = self.since(first);
        let scope = Scope { subject, is_exact, start, end, step: if end == start { 1 } else { step }, span };
        match flaw(&scope) {
            Some((message, hint)) => Err(self.bad_scope(span, message, hint)),
            None => Ok(scope),
        }
    }

    fn subject(&mut self) -> Parse<Subject> {
        let subject = match self.peek() {
            Token::IntSig | Token::IntCast => Subject::Bitwidth,
            Token::Seq if self.ahead(1) != Token::Slash => Subject::Seq,
            Token::Steps => Subject::Steps,
            Token::Univ | Token::None => {
                return Err(self.bad_scope(self.span(), "this built-in set takes no scope", "remove its scope"));
            }
            _ => return self.sig_name("the name of a signature after the number").map(Subject::Sig),
        };
        self.take();
        Ok(subject)
    }

    fn bad_scope(&mut self, span: Span, message: &str, hint: &str) -> super::Failed {
        self.fail(Diagnostic::error(Code::BadScope, message).at(span).hint(hint))
    }
}

/// What is wrong with a scope whatever the model, and the fix.
fn flaw(scope: &Scope) -> Option<(&'static str, &'static str)> {
    let fixed = matches!(scope.subject, Subject::Bitwidth | Subject::Seq);
    let steps = matches!(scope.subject, Subject::Steps);
    Some(match scope {
        Scope { start, end, .. } if end < start => ("this range ends before it starts", "put the smaller number first"),
        Scope { step: 0, .. } => ("a scope cannot grow in steps of 0", "use a step of 1 or more"),
        Scope { start, end, .. } if fixed && end > start => ("this scope cannot grow", "give one number"),
        Scope { is_exact: true, .. } if fixed => ("the scopes of `Int` and `seq` are always exact", "remove `exactly`"),
        Scope { start: 0, .. } if steps => ("a trace has at least one step", "start at `1`"),
        Scope { step: 2.., .. } if steps => ("traces grow by one step at a time", "remove the `:` and its number"),
        Scope { start: 2.., end: u32::MAX, .. } if steps => ("unbounded steps must start at 1", "write `1.. steps`"),
        _ => return None,
    })
}
