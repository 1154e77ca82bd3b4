//! The syntax tree. Names are not resolved, and round brackets have left no node.

use std::sync::Arc;

use super::operators::*;
use crate::source::Span;

/// A name, with its qualifiers if it has any, as in `ord/first`.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: Arc<str>,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Module {
    pub header: Option<Header>,
    /// In written order, with those that `enum` and `seq` imply.
    pub opens: Vec<Open>,
    pub paragraphs: Vec<Paragraph>,
    /// Whether a syntax error may have hidden a declaration.
    pub is_damaged: bool,
    /// Whether a name holds a `$`.
    pub uses_reflection: bool,
    pub(super) declares_var: bool,
    /// The first declaration of a name that Alloy 6 does not allow.
    pub(super) old_name_declared: Option<Name>,
    pub(super) old_name_used: Option<Name>,
}

/// `module path[params]`
#[derive(Debug)]
pub struct Header {
    pub path: Name,
    pub params: Vec<ModuleParam>,
    pub span: Span,
}

#[derive(Debug)]
pub struct ModuleParam {
    pub name: Name,
    pub is_exact: bool,
}

#[derive(Clone, Debug)]
pub struct Open {
    pub path: Name,
    pub args: Vec<Name>,
    pub alias: Option<Name>,
    pub is_private: bool,
    pub span: Span,
}

impl Open {
    /// Whether no `open` is written for it. All its spans are then those of the word that implies it.
    pub fn is_implied(&self) -> bool {
        self.span == self.path.span
    }
}

#[derive(Debug)]
pub struct Paragraph {
    pub kind: ParagraphKind,
    /// From its first word to its last.
    pub span: Span,
}

#[derive(Debug)]
pub enum ParagraphKind {
    Sig(Sig),
    Enum(Enum),
    Func(Func),
    Macro(Arc<Macro>),
    Fact(Claim),
    Assertion(Claim),
    /// One command, or the links of a chain `c1 => c2`.
    Commands(Vec<Command>),
}

#[derive(Clone, Copy, Debug)]
pub struct Qualifiers {
    pub multiplicity: Multiplicity,
    pub is_abstract: bool,
    pub is_private: bool,
    pub is_var: bool,
}

impl Qualifiers {
    pub const NONE: Qualifiers =
        Qualifiers { multiplicity: Multiplicity::Set, is_abstract: false, is_private: false, is_var: false };
}

#[derive(Debug)]
pub struct Sig {
    pub qualifiers: Qualifiers,
    pub names: Vec<Name>,
    pub parents: Parents,
    /// All that comes before the fields.
    pub head: Span,
    pub fields: Vec<Decl>,
    pub fact: Option<Expr>,
}

#[derive(Debug)]
pub enum Parents {
    None,
    Extends(Name),
    In(Vec<Name>),
    Equal(Vec<Name>),
}

#[derive(Debug)]
pub struct Enum {
    pub name: Name,
    pub values: Vec<Name>,
    pub is_private: bool,
}

/// A function or, with no result, a predicate.
#[derive(Debug)]
pub struct Func {
    pub name: Name,
    /// A receiver is the first, under the name `this`.
    pub params: Vec<Decl>,
    pub result: Option<Expr>,
    /// A block, braces included.
    pub body: Expr,
    pub is_private: bool,
}

#[derive(Debug)]
pub struct Macro {
    pub name: Name,
    pub params: Vec<Name>,
    pub body: Expr,
    pub is_private: bool,
}

/// A fact or an assertion.
#[derive(Debug)]
pub struct Claim {
    pub name: Option<Name>,
    /// Its keyword and name.
    pub head: Span,
    pub body: Expr,
}

#[derive(Debug)]
pub struct Command {
    pub is_check: bool,
    pub label: Option<Name>,
    pub target: Target,
    pub scopes: Vec<Scope>,
    pub expect: Option<bool>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Target {
    Named(Name),
    Block(Expr),
}

/// `exactly start..end:step subject`
#[derive(Debug)]
pub struct Scope {
    pub subject: Subject,
    pub is_exact: bool,
    pub start: u32,
    /// Equal to `start` unless it grows; `u32::MAX` for an open end.
    pub end: u32,
    pub step: u32,
    pub span: Span,
}

#[derive(Debug)]
pub enum Subject {
    Overall,
    Bitwidth,
    Seq,
    Steps,
    Sig(Name),
}

/// `var private disj names: disj bound`, or `names = bound`.
#[derive(Debug)]
pub struct Decl {
    pub names: Vec<Name>,
    pub bound: Expr,
    pub is_var: bool,
    pub is_private: bool,
    pub is_disjoint: bool,
    pub has_disjoint_values: bool,
    pub is_definition: bool,
    pub span: Span,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: Kind,
    /// Without the round brackets around the whole, and with those around any part.
    pub span: Span,
    /// The length of the longest path to a leaf.
    pub(super) height: u32,
}

#[derive(Debug)]
pub enum Kind {
    /// Text whose error has been reported.
    Error,
    /// Also `this`, `univ`, `none`, `iden`, `Int`, `seq/Int` and `String`.
    Name(Arc<str>),
    /// `@name`
    Global(Arc<str>),
    Number(i64),
    Str(Arc<str>),
    /// `fun/min`
    IntMin,
    /// `fun/max`
    IntMax,
    /// `fun/next`
    IntNext,
    Block(Vec<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Unary(Unary, Box<Expr>),
    /// A long run of `+` is a balanced tree.
    Binary(Binary, Box<[Expr; 2]>),
    /// `e[a, b]`
    Apply(Box<Expr>, Vec<Expr>),
    /// `disj[a, b]`
    Disjoint(Vec<Expr>),
    /// `pred/totalOrder[set, first, next]`
    TotalOrder(Vec<Expr>),
    /// `a implies b else c`
    If(Box<[Expr; 3]>),
    /// The name, its value and the body.
    Let(Name, Box<[Expr; 2]>),
    Binder(Binder, Vec<Decl>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not,
    Temporal(TemporalOp),
    /// `no`, or one of `some`, `lone` and `one`, which at the head of a bound are multiplicities.
    Size(Quantifier),
    Set,
    Seq,
    Relational(UnaryOp),
    Count,
    /// `int e`, `sum e` and their forms with a dot or square brackets.
    Sum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    /// `;`
    Then,
    Iff,
    Implies,
    Temporal(TemporalBinaryOp),
    In {
        negated: bool,
    },
    /// `=` compares relations; the others compare integers.
    Compare {
        comparison: Comparison,
        negated: bool,
    },
    Arithmetic(ArithmeticOp),
    /// Any but the product.
    Relational(BinaryOp),
    Arrow(Multiplicity, Multiplicity),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binder {
    Quantifier(Quantifier),
    Sum,
    Comprehension,
}

impl Expr {
    pub(super) fn new(kind: Kind, span: Span) -> Expr {
        let highest = |parts: &[Expr]| parts.iter().map(|part| part.height).max().unwrap_or(0);
        let below = match &kind {
            Kind::Block(parts) | Kind::And(parts) | Kind::Or(parts) => highest(parts),
            Kind::Disjoint(parts) | Kind::TotalOrder(parts) => highest(parts),
            Kind::Unary(_, operand) => operand.height,
            Kind::Binary(_, parts) | Kind::Let(_, parts) => highest(&parts[..]),
            Kind::If(parts) => highest(&parts[..]),
            // Each argument may be a join, and each variable a loop, inside the one before.
            Kind::Apply(callee, args) => callee.height.max(highest(args)) + args.len().saturating_sub(1) as u32,
            Kind::Binder(_, decls, body) => {
                let variables: usize = decls.iter().map(|decl| decl.names.len()).sum();
                decls.iter().map(|decl| decl.bound.height).fold(body.height, u32::max) + variables as u32 - 1
            }
            _ => 0,
        };
        Expr { kind, span, height: below + 1 }
    }
}
