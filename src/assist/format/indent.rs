//! Takes the tokens and the tree of a file, and gives how deep each token is indented if it starts a line.
//!
//! A line is one level deeper than the line on which the innermost construct around it began, so the indentation
//! shows how the parser read the text. The exceptions are those that people make by hand: the operands of a chain
//! stand below each other, and `else` and a body's `{` stand below the start of what they belong to.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use crate::source::Span;
use crate::syntax::ast::{self, Binary, Binder, Expr, Kind, ParagraphKind, Target};
use crate::syntax::operators::BinaryOp;
use crate::syntax::{Lexeme, Token};

/// Deeper text is not indented further, so that formatting cannot make a file a thousand times as large.
const MAX_LEVEL: usize = 40;

#[derive(Clone, Copy)]
pub struct Level {
    pub of_token: usize,
    /// That of the comments just before the token.
    pub of_comment: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Paragraph,
    /// Operands that are joined by operators of one family.
    Chain,
    Brackets,
    Other,
}

/// A construct that has begun and not ended.
struct Begun {
    shape: Shape,
    /// Brackets end at their closing token instead.
    end: u32,
    /// That of the line that it hangs from.
    level: usize,
    starts_line: bool,
}

/// One for each token.
pub fn levels(text: &str, lexemes: &[Lexeme], module: &ast::Module) -> Vec<Level> {
    let Constructs { mut spans, flush } = Constructs::of(module);
    spans.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));
    let mut spans = spans.into_iter().peekable();
    let mut begun: Vec<Begun> = Vec::new();
    let mut levels = Vec::new();
    let mut line_level = 0;
    let mut line_opener = Token::End;
    for (index, &Lexeme { token, span }) in lexemes.iter().enumerate() {
        let previous = index.checked_sub(1).map(|before| lexemes[before]);
        let starts_line = previous.is_none_or(|it| text[it.span.end as usize..span.start as usize].contains('\n'));
        while begun.pop_if(|it| it.end <= span.start).is_some() {}

        let is_flush = |around: &Begun| match (around.shape, token) {
            (Shape::Brackets, _) => false,
            (Shape::Chain, _) => around.starts_line,
            (Shape::Paragraph, Token::OpenBrace) => true,
            (_, Token::Else) => around.starts_line || previous.is_some_and(|it| it.token == Token::CloseBrace),
            _ => flush.contains(&span.start),
        };
        let inside = begun.last().map_or(0, |around| around.level + usize::from(!is_flush(around))).min(MAX_LEVEL);
        let is_closer = matches!(token, Token::CloseBrace | Token::CloseSquare | Token::CloseRound);
        let own = begun.pop_if(|_| is_closer).map_or(inside, |brackets| brackets.level);
        levels.push(Level { of_token: own, of_comment: inside });
        if starts_line {
            line_level = own;
            line_opener = token;
        }

        while let Some((whole, shape)) = spans.next_if(|(whole, _)| whole.start <= span.start) {
            begun.push(Begun { shape, end: whole.end, level: line_level, starts_line });
        }
        if matches!(token, Token::OpenBrace | Token::OpenSquare | Token::OpenRound) {
            // A body hangs from the first line of its head, however many lines that has.
            let is_body = token == Token::OpenBrace && !starts_line && line_opener != Token::Else;
            let head = begun.last().filter(|around| match around.shape {
                Shape::Paragraph => is_body,
                Shape::Other => is_body && flush.contains(&span.start),
                Shape::Chain | Shape::Brackets => false,
            });
            let level = head.map_or(line_level, |head| head.level);
            begun.push(Begun { shape: Shape::Brackets, end: u32::MAX, level, starts_line });
        }
    }
    levels
}

/// The parts of the tree that later lines hang from. Brackets are not among them, since the tokens show those.
#[derive(Default)]
struct Constructs {
    spans: Vec<(Span, Shape)>,
    /// The starts of the parts that are not indented within their construct.
    flush: FxHashSet<u32>,
}

/// Operators whose runs are laid out as one, whichever way the tree leans.
#[derive(Clone, Copy, PartialEq)]
enum Family {
    And,
    Or,
    Then,
    Sets,
    Arrows,
}

fn family(expr: &Expr) -> Option<Family> {
    use BinaryOp::*;
    match expr.kind {
        Kind::And(_) => Some(Family::And),
        Kind::Or(_) => Some(Family::Or),
        Kind::Binary(Binary::Then, _) => Some(Family::Then),
        Kind::Binary(Binary::Relational(Union | Difference | Override | Intersection), _) => Some(Family::Sets),
        Kind::Binary(Binary::Arrow(..), _) => Some(Family::Arrows),
        _ => None,
    }
}

impl Constructs {
    fn of(module: &ast::Module) -> Constructs {
        let mut constructs = Constructs::default();
        let opens = module.opens.iter().filter(|open| !open.is_implied()).map(|open| open.span);
        let heads = module.header.iter().map(|header| header.span).chain(opens);
        constructs.spans.extend(heads.map(|span| (span, Shape::Paragraph)));
        for paragraph in &module.paragraphs {
            constructs.spans.push((paragraph.span, Shape::Paragraph));
            constructs.paragraph(&paragraph.kind);
        }
        constructs
    }

    fn paragraph(&mut self, paragraph: &ParagraphKind) {
        match paragraph {
            ParagraphKind::Sig(sig) => {
                self.decls(&sig.fields);
                self.exprs(&sig.fact);
            }
            ParagraphKind::Func(func) => {
                self.decls(&func.params);
                self.exprs(func.result.iter().chain([&func.body]));
            }
            ParagraphKind::Macro(definition) => self.expr(&definition.body),
            ParagraphKind::Fact(claim) | ParagraphKind::Assertion(claim) => self.expr(&claim.body),
            ParagraphKind::Commands(chain) => {
                for command in chain {
                    if let Target::Block(block) = &command.target {
                        self.expr(block);
                    }
                }
            }
            ParagraphKind::Enum(_) => {}
        }
    }

    fn decls(&mut self, decls: &[ast::Decl]) {
        for decl in decls {
            // Names that share a bound stand below each other.
            self.spans.extend(decl.names.last().map(|last| (last.span.to(decl.bound.span), Shape::Other)));
            self.expr(&decl.bound);
        }
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        for expr in exprs {
            self.expr(expr);
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match (&expr.kind, family(expr)) {
            (Kind::Block(_), _) => drop(self.flush.insert(expr.span.start)),
            (Kind::Binder(Binder::Comprehension, ..), _) => {}
            (_, None | Some(Family::Arrows)) => self.spans.push((expr.span, Shape::Other)),
            (_, Some(_)) => self.spans.push((expr.span, Shape::Chain)),
        }
        self.parts(expr);
    }

    /// Adds the constructs within one.
    fn parts(&mut self, expr: &Expr) {
        match &expr.kind {
            Kind::Block(parts)
            | Kind::And(parts)
            | Kind::Or(parts)
            | Kind::Disjoint(parts)
            | Kind::TotalOrder(parts) => {
                self.exprs(parts);
            }
            Kind::Unary(_, operand) => self.expr(operand),
            Kind::Apply(callee, args) => self.exprs([&**callee].into_iter().chain(args)),
            Kind::Binary(_, sides) => {
                for side in &**sides {
                    if family(side).is_some() && family(side) == family(expr) {
                        self.parts(side)
                    } else {
                        self.expr(side)
                    }
                }
            }
            Kind::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                self.exprs([condition, then]);
                if matches!(otherwise.kind, Kind::If(_) | Kind::Binary(Binary::Implies, _)) {
                    self.flush.insert(otherwise.span.start);
                    self.parts(otherwise);
                } else {
                    self.expr(otherwise);
                }
            }
            Kind::Let(name, parts) => {
                let [value, body] = &**parts;
                self.spans.push((name.span.to(value.span), Shape::Other));
                self.expr(value);
                match &body.kind {
                    // It follows a comma, and has no `let` of its own.
                    Kind::Let(next, _) if next.span.start == body.span.start => self.parts(body),
                    Kind::Let(..) => {
                        self.flush.insert(body.span.start);
                        self.expr(body);
                    }
                    _ => self.expr(body),
                }
            }
            Kind::Binder(_, decls, body) => {
                self.decls(decls);
                self.expr(body);
            }
            Kind::Error | Kind::Name(_) | Kind::Global(_) | Kind::Number(_) | Kind::Str(_) => {}
            Kind::IntMin | Kind::IntMax | Kind::IntNext => {}
        }
    }
}
