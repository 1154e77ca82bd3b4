//! Expressions between the two passes: typed from the bottom up, with overloads still open.

use std::rc::Rc;

use crate::model::algebra::Types;
use crate::model::{BinaryOp, Expr, FieldId, FuncId, Multiplicity, SigId, UnaryOp, VarId};
use crate::source::Span;

/// Shared, since every reading of an overloaded name has the same arguments.
#[derive(Clone)]
pub struct Term(Rc<Node>);

pub struct Node {
    pub kind: TermKind,
    pub ty: Types,
    pub span: Span,
    /// The least number of penalties that any reading of it has.
    pub weight: u32,
}

impl std::ops::Deref for Term {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

pub enum TermKind {
    /// Nothing in it depends on its context. Every comparison, quantifier and integer is so.
    Done(Expr),
    /// The place of an overloaded name, and two or more readings.
    Choice(Span, Vec<(Origin, Term)>),
    /// A reading that loses to any without a penalty.
    Penalty(Term),
    /// Braces or a macro, through which no multiplicity passes.
    Group(Term),
    /// `set e`, `one e`, `lone e` or `some e` as a bound.
    Multiple(Multiplicity, Term),
    /// `seq/Int` and the element of `seq e`.
    Seq(Term, Term),
    /// A product with a multiplicity somewhere in it.
    Arrow(Term, Multiplicity, Multiplicity, Term),
    Unary(UnaryOp, Term),
    Binary(BinaryOp, Term, Term),
    Call(FuncId, Vec<Term>),
    If(Expr, Term, Term),
    Let(VarId, Expr, Term),
}

/// What one reading of a name refers to, with the name in its declaration.
#[derive(Clone, Copy)]
pub enum Origin {
    /// The declaration may be that of a module's parameter.
    Sig(SigId, Span),
    Field(FieldId, Span),
    Func(FuncId, Span),
    /// A variable, or an expression that is no name.
    Other,
}

impl Origin {
    pub fn declaration(self) -> Option<Span> {
        match self {
            Origin::Sig(_, span) | Origin::Field(_, span) | Origin::Func(_, span) => Some(span),
            Origin::Other => None,
        }
    }
}

impl Term {
    pub fn new(kind: TermKind, ty: Types, span: Span) -> Term {
        let weight = match &kind {
            TermKind::Done(_) => 0,
            TermKind::Choice(_, readings) => readings.iter().map(|(_, term)| term.weight).min().unwrap_or(0),
            TermKind::Penalty(a) => a.weight + 1,
            TermKind::Group(a) | TermKind::Multiple(_, a) | TermKind::Unary(_, a) | TermKind::Let(_, _, a) => a.weight,
            TermKind::Seq(a, b) | TermKind::Arrow(a, _, _, b) | TermKind::Binary(_, a, b) | TermKind::If(_, a, b) => {
                a.weight + b.weight
            }
            TermKind::Call(_, args) => args.iter().map(|arg| arg.weight).sum(),
        };
        Term(Rc::new(Node { kind, ty, span, weight }))
    }

    pub fn done(expr: Expr) -> Term {
        let (ty, span) = (Types::of(&expr.ty), expr.span);
        Term::new(TermKind::Done(expr), ty, span)
    }

    pub fn penalised(self, penalty: bool) -> Term {
        let (ty, span) = if penalty { (self.ty.clone(), self.span) } else { return self };
        Term::new(TermKind::Penalty(self), ty, span)
    }

    /// Whether it states a multiplicity, which only a bound may.
    pub fn has_multiplicity(&self) -> bool {
        matches!(self.kind, TermKind::Multiple(..) | TermKind::Seq(..) | TermKind::Arrow(..))
    }
}
