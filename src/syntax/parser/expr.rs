//! Operators, by precedence climbing.
//!
//! Alloy's grammar lets a quantifier or `let` stand without brackets in fewer places than
//! precedence alone would. Such text is read all the same, so that the error can name the fix.

use super::{Parse, Parser};
use crate::source::Span;
use crate::syntax::MAX_NESTING;
use crate::syntax::ast::{Binary, Expr, Kind, Unary};
use crate::syntax::operators::*;
use crate::syntax::token::Token;

/// Whether an expression ends in a quantifier or `let` that has no brackets around it.
#[derive(Clone, Copy)]
pub(super) enum Ending {
    Closed,
    /// It is one.
    Binder(Span),
    /// Its last operand ends in one.
    Inner(Span),
}

impl Ending {
    pub(super) fn binder(self) -> Option<Span> {
        match self {
            Ending::Closed => None,
            Ending::Binder(span) | Ending::Inner(span) => Some(span),
        }
    }

    /// The ending of an expression whose last operand ends so.
    pub(super) fn inside(self) -> Ending {
        self.binder().map_or(Ending::Closed, Ending::Inner)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Operator {
    And,
    Or,
    Binary(Binary),
}

const UNION: Binary = Binary::Relational(BinaryOp::Union);

#[derive(Clone, Copy)]
struct Infix {
    operator: Operator,
    level: Level,
    /// The level of its right operand.
    right: Level,
    tokens: usize,
}

impl Parser<'_> {
    pub(super) fn node(&mut self, kind: Kind, span: Span) -> Parse<Expr> {
        let expr = Expr::new(kind, span);
        if expr.height > MAX_NESTING { Err(self.too_deep(span)) } else { Ok(expr) }
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        if self.depth >= MAX_NESTING {
            return Err(self.too_deep(self.span()));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// An expression, with `;` at its top if it has any.
    pub(super) fn sequence(&mut self) -> Parse<Expr> {
        let start = self.span();
        let first = self.formula()?;
        if self.peek() != Token::Semicolon {
            return Ok(first);
        }
        if let Err(failed) = self.semicolon() {
            return self.or_salvaged(Err(failed), || first);
        }
        let rest = self.nested(Self::sequence)?;
        self.node(Kind::Binary(Binary::Then, Box::new([first, rest])), self.since(start))
    }

    /// An expression with no `;` at its top.
    pub(super) fn formula(&mut self) -> Parse<Expr> {
        Ok(self.expr(Level::Or)?.0)
    }

    /// An expression whose operators bind at least as tightly as `level`.
    pub(super) fn expr(&mut self, level: Level) -> Parse<(Expr, Ending)> {
        let parsed = self.nested(|parser| parser.climb(level));
        self.or_salvaged(parsed, || (self.hole(), Ending::Closed))
    }

    fn climb(&mut self, level: Level) -> Parse<(Expr, Ending)> {
        let start = self.span();
        let (mut left, mut ending) = self.prefixed(level)?;
        while let Some(infix) = self.infix().filter(|infix| infix.level >= level) {
            if let Some(binder) = ending.binder() {
                self.binder_needs_brackets(binder, self.span());
            }
            (left, ending) = match infix.operator {
                Operator::And | Operator::Or | Operator::Binary(UNION) => self.chain(left, start, infix)?,
                Operator::Binary(Binary::Implies) => self.implication(left, start, infix)?,
                Operator::Binary(op) => {
                    let (right, _, ending) = self.right_operand(infix)?;
                    (self.node(Kind::Binary(op, Box::new([left, right])), self.since(start))?, ending)
                }
            };
        }
        Ok((left, ending))
    }

    /// Takes the operator and its right operand. Gives that, its span with brackets, and the ending of the whole.
    fn right_operand(&mut self, infix: Infix) -> Parse<(Expr, Span, Ending)> {
        if self.previous().token == Token::Prime && self.peek() == Token::Minus {
            self.check_minus_after_prime();
        }
        let first = self.span();
        self.advance(infix.tokens);
        let (operator, start) = (self.since(first), self.span());
        let (right, ending) = self.expr(infix.right)?;
        match (ending, infix.level) {
            (Ending::Closed, _) | (_, Level::Implies) | (Ending::Inner(_), Level::Compare) => {}
            (Ending::Binder(binder), Level::Compare) | (Ending::Inner(binder), _) => {
                self.binder_needs_brackets(binder, operator);
                return Ok((right, self.since(start), Ending::Closed));
            }
            (Ending::Binder(_), _) => {}
        }
        Ok((right, self.since(start), ending.inside()))
    }

    /// A run of one associative operator, which may be of any length without nesting deeply.
    fn chain(&mut self, first: Expr, start: Span, infix: Infix) -> Parse<(Expr, Ending)> {
        let mut parts = vec![(first, self.since(start))];
        let ending = loop {
            let (part, span, ending) = self.right_operand(infix)?;
            parts.push((part, span));
            if ending.binder().is_some() || self.infix().is_none_or(|next| next.operator != infix.operator) {
                break ending;
            }
        };
        let kind = match infix.operator {
            Operator::And => Kind::And(parts.into_iter().map(|(part, _)| part).collect()),
            Operator::Or => Kind::Or(parts.into_iter().map(|(part, _)| part).collect()),
            Operator::Binary(op) => balance(op, parts).0.kind,
        };
        Ok((self.node(kind, self.since(start))?, ending))
    }

    fn implication(&mut self, condition: Expr, start: Span, infix: Infix) -> Parse<(Expr, Ending)> {
        let (then, _, ending) = self.right_operand(infix)?;
        if self.peek() != Token::Else {
            let kind = Kind::Binary(Binary::Implies, Box::new([condition, then]));
            return Ok((self.node(kind, self.since(start))?, ending));
        }
        if let Some(binder) = ending.binder() {
            self.binder_needs_brackets(binder, self.span());
        }
        let (otherwise, _, ending) = self.right_operand(infix)?;
        Ok((self.node(Kind::If(Box::new([condition, then, otherwise])), self.since(start))?, ending))
    }

    pub(super) fn multiplicity(&self, ahead: usize) -> Option<Multiplicity> {
        match self.ahead(ahead) {
            Token::Set => Some(Multiplicity::Set),
            Token::Lone => Some(Multiplicity::Lone),
            Token::One => Some(Multiplicity::One),
            Token::Some => Some(Multiplicity::Some),
            _ => None,
        }
    }

    pub(super) fn at_infix(&self) -> bool {
        self.infix().is_some()
    }

    fn infix(&self) -> Option<Infix> {
        let (operator, tokens) = match self.peek() {
            Token::Or => (Operator::Or, 1),
            Token::And => (Operator::And, 1),
            _ => self.binary().map(|(op, tokens)| (Operator::Binary(op), tokens))?,
        };
        let (level, right) = levels(operator);
        Some(Infix { operator, level, right, tokens })
    }

    /// The operator that starts here, and how many tokens it has.
    fn binary(&self) -> Option<(Binary, usize)> {
        let left = self.multiplicity(0);
        let arrow = usize::from(left.is_some());
        if self.ahead(arrow) == Token::Arrow {
            let right = self.multiplicity(arrow + 1);
            let op = Binary::Arrow(left.unwrap_or(Multiplicity::Set), right.unwrap_or(Multiplicity::Set));
            return Some((op, arrow + 1 + usize::from(right.is_some())));
        }
        let op = match self.peek() {
            Token::Not => return Some((test(self.ahead(1), true)?, 2)),
            Token::Fun => return Some((Binary::Arithmetic(arithmetic(self.builtin(Token::Fun)?)?), 3)),
            Token::Iff => Binary::Iff,
            Token::Implies => Binary::Implies,
            Token::Until => Binary::Temporal(TemporalBinaryOp::Until),
            Token::Releases => Binary::Temporal(TemporalBinaryOp::Releases),
            Token::Since => Binary::Temporal(TemporalBinaryOp::Since),
            Token::Triggered => Binary::Temporal(TemporalBinaryOp::Triggered),
            Token::ShiftLeft => Binary::Arithmetic(ArithmeticOp::ShiftLeft),
            Token::ShiftRightSigned => Binary::Arithmetic(ArithmeticOp::ShiftRightSigned),
            Token::ShiftRightUnsigned => Binary::Arithmetic(ArithmeticOp::ShiftRightUnsigned),
            Token::Plus => UNION,
            Token::Minus => Binary::Relational(BinaryOp::Difference),
            Token::Override => Binary::Relational(BinaryOp::Override),
            Token::Ampersand => Binary::Relational(BinaryOp::Intersection),
            Token::Domain => Binary::Relational(BinaryOp::DomainRestriction),
            Token::Range => Binary::Relational(BinaryOp::RangeRestriction),
            other => test(other, false)?,
        };
        Some((op, 1))
    }

    /// The prefix operator that starts here, its level, and that of its operand.
    fn prefix(&self) -> Option<(Unary, Level, Level)> {
        let logical = |op| (op, Level::Not, Level::Not);
        let temporal = |op| logical(Unary::Temporal(op));
        let size = |op| (op, Level::Compare, Level::Shift);
        Some(match self.peek() {
            Token::Not => logical(Unary::Not),
            Token::Always => temporal(TemporalOp::Always),
            Token::Eventually => temporal(TemporalOp::Eventually),
            Token::After => temporal(TemporalOp::After),
            Token::Historically => temporal(TemporalOp::Historically),
            Token::Once => temporal(TemporalOp::Once),
            Token::Before => temporal(TemporalOp::Before),
            Token::No => size(Unary::Size(Quantifier::No)),
            Token::Some => size(Unary::Size(Quantifier::Some)),
            Token::Lone => size(Unary::Size(Quantifier::Lone)),
            Token::One => size(Unary::Size(Quantifier::One)),
            Token::Set => size(Unary::Set),
            Token::Seq if self.ahead(1) != Token::Slash => size(Unary::Seq),
            Token::Hash => (Unary::Count, Level::Count, Level::Count),
            Token::IntCast | Token::Sum if self.ahead(1) != Token::OpenSquare => {
                (Unary::Sum, Level::Count, Level::Count)
            }
            _ => return None,
        })
    }

    /// An operand with the prefix operators before it.
    pub(super) fn prefixed(&mut self, level: Level) -> Parse<(Expr, Ending)> {
        if let Some(binder) = self.binder()? {
            let span = binder.span;
            return Ok((binder, Ending::Binder(span)));
        }
        let Some((op, own, operand_level)) = self.prefix() else {
            return if level == Level::Closure { self.closure() } else { self.joins() };
        };
        let (before, keyword) = (self.previous(), self.take());
        let errors = self.diagnostics.len();
        let (operand, mut ending) = self.expr(operand_level)?;
        if let (Ending::Binder(binder), Level::Compare) = (ending, own) {
            self.binder_needs_brackets(binder, keyword);
            ending = Ending::Closed;
        }
        if own < level && self.diagnostics.len() == errors {
            self.prefix_needs_brackets(op, self.since(keyword), before);
        }
        if op == Unary::Seq && !std::mem::replace(&mut self.uses_seq, true) {
            self.open_implicitly("util/sequniv", Vec::new(), Some("seq"), keyword);
        }
        Ok((self.node(Kind::Unary(op, Box::new(operand)), self.since(keyword))?, ending.inside()))
    }
}

fn levels(operator: Operator) -> (Level, Level) {
    use ArithmeticOp::*;
    let op = match operator {
        Operator::Or => return (Level::Or, Level::Iff),
        Operator::And => return (Level::And, Level::Until),
        Operator::Binary(op) => op,
    };
    match op {
        Binary::Then | Binary::Iff => (Level::Iff, Level::Implies),
        Binary::Implies => (Level::Implies, Level::Implies),
        Binary::Temporal(_) => (Level::Until, Level::Not),
        Binary::In { .. } | Binary::Compare { .. } => (Level::Compare, Level::Shift),
        Binary::Arithmetic(ShiftLeft | ShiftRightSigned | ShiftRightUnsigned) => (Level::Shift, Level::Add),
        Binary::Arithmetic(Add | Subtract) => (Level::Add, Level::Multiply),
        Binary::Arithmetic(Multiply | Divide | Remainder) => (Level::Multiply, Level::Count),
        Binary::Relational(BinaryOp::Union | BinaryOp::Difference) => (Level::Add, Level::Multiply),
        Binary::Relational(BinaryOp::Override) => (Level::Override, Level::Intersect),
        Binary::Relational(BinaryOp::Intersection) => (Level::Intersect, Level::Arrow),
        Binary::Relational(BinaryOp::Product) | Binary::Arrow(..) => (Level::Arrow, Level::Arrow),
        Binary::Relational(BinaryOp::DomainRestriction) => (Level::Domain, Level::Range),
        Binary::Relational(BinaryOp::RangeRestriction) => (Level::Range, Level::Join),
        Binary::Relational(BinaryOp::Join) => (Level::Join, Level::Closure),
    }
}

fn test(token: Token, negated: bool) -> Option<Binary> {
    let comparison = match token {
        Token::In => return Some(Binary::In { negated }),
        Token::Equal => Comparison::Equal,
        Token::Less => Comparison::Less,
        Token::LessOrEqual => Comparison::LessOrEqual,
        Token::Greater => Comparison::Greater,
        Token::GreaterOrEqual => Comparison::GreaterOrEqual,
        _ => return None,
    };
    Some(Binary::Compare { comparison, negated })
}

fn arithmetic(name: &str) -> Option<ArithmeticOp> {
    match name {
        "add" => Some(ArithmeticOp::Add),
        "sub" => Some(ArithmeticOp::Subtract),
        "mul" => Some(ArithmeticOp::Multiply),
        "div" => Some(ArithmeticOp::Divide),
        "rem" => Some(ArithmeticOp::Remainder),
        _ => None,
    }
}

/// Joins one or more operands, each with the span of its brackets, into a tree of logarithmic height.
fn balance(op: Binary, mut parts: Vec<(Expr, Span)>) -> (Expr, Span) {
    if parts.len() == 1 {
        return parts.remove(0);
    }
    let right = balance(op, parts.split_off(parts.len().div_ceil(2)));
    let left = balance(op, parts);
    let span = left.1.to(right.1);
    (Expr::new(Kind::Binary(op, Box::new([left.0, right.0])), span), span)
}
