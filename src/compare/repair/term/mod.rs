//! An expression that carries both its text and its value in every example.
//!
//! `read` makes terms of typed expressions, `meaning` gives each operator its table, and `spell` writes a term out.
//! A term that was read from the answer keeps the student's own words, so that only what was edited reads differently.

mod meaning;
mod read;
mod spell;

use std::rc::Rc;

use smallvec::SmallVec;

pub use self::read::Reader;
use self::spell::Piece;
pub use self::spell::{Care, Text, Word, words_apart};
use super::effort::Effort;
use super::screen::{Table, Var, World};
use crate::model::*;

/// The work of making a table, besides that of its entries.
const WORK_OF_A_TABLE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Connective {
    And,
    Or,
    Implies,
    Iff,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    In,
    Compare(Comparison),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Sig(SigId),
    Field(FieldId),
    Empty {
        arity: usize,
    },
    Iden,
    Number(i64),
    Var(Var),
    Param {
        name: u32,
        index: usize,
        arity: usize,
    },
    /// A use of a `let` name. Its operand is the value, which is not written there.
    Named(u32),
    /// Of the value and the body.
    Let(u32),
    Call(FuncId),
    Brackets,
    If,
    Unary(UnaryOp),
    Binary(BinaryOp),
    Count,
    Arithmetic(ArithmeticOp),
    /// Of the declarations and the body.
    Comprehension,
    Not,
    Connective(Connective),
    Block,
    Size(Quantifier),
    Test {
        test: Test,
        is_negated: bool,
    },
    /// `r in A m -> n B`
    Mapping(Multiplicity, Multiplicity),
    Disjoint,
    Temporal(TemporalOp),
    TemporalBinary(TemporalBinaryOp),
    /// Of the declarations and the body.
    Binder {
        quantifier: Quantifier,
        has_bar: bool,
    },
    /// Its operand is the range. As a formula, it says that the variables lie in that.
    Decl {
        vars: Vec<Var>,
        is_disjoint: bool,
    },
    /// Two lists of declarations with a comma between them.
    Decls,
}

#[derive(Clone)]
pub struct Term(Rc<Node>);

pub struct Node {
    pub op: Op,
    pub operands: SmallVec<[Term; 2]>,
    pub table: Rc<Table>,
    /// How the student wrote it, if they did.
    written: Option<Rc<[Piece]>>,
}

impl std::ops::Deref for Term {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl Term {
    pub fn arity(&self) -> usize {
        self.table.arity
    }

    pub fn is_declaration(&self) -> bool {
        matches!(self.op, Op::Decl { .. } | Op::Decls)
    }

    /// Whether it is a relation that is always empty, or the closure of one that has no paths. Those can stand in for
    /// `none` and `iden`, which makes for a repair that is right but of no help.
    pub fn is_senseless(&self) -> bool {
        match (&self.op, &self.operands[..]) {
            (Op::Unary(UnaryOp::Closure | UnaryOp::ReflexiveClosure), [steps]) => {
                !steps.table.first_kinds().meets(steps.table.last_kinds())
            }
            _ => self.arity() > 0 && self.table.is_empty(),
        }
    }

    /// The term without the brackets around it.
    pub fn bare(&self) -> &Term {
        if self.op == Op::Brackets { self.operands[0].bare() } else { self }
    }

    /// The variables of a list of declarations.
    pub fn declared(&self) -> Vec<Var> {
        match &self.op {
            Op::Decl { vars, .. } => vars.clone(),
            Op::Decls => self.operands.iter().flat_map(Term::declared).collect(),
            _ => Vec::new(),
        }
    }

    /// It and all terms within it, each before its operands.
    pub fn subterms(&self) -> Vec<&Term> {
        let inner = self.shown_operands().flat_map(|(_, operand)| operand.subterms());
        std::iter::once(self).chain(inner).collect()
    }

    /// The operands that stand in its text, with their numbers. The text of a macro's use hides them.
    pub fn shown_operands(&self) -> impl Iterator<Item = (usize, &Term)> {
        let is_shown = |index: usize| match &self.written {
            Some(pieces) => pieces.iter().any(|piece| matches!(*piece, Piece::Operand(shown, _) if shown == index)),
            None => !matches!(self.op, Op::Named(_)),
        };
        self.operands.iter().enumerate().filter(move |(index, _)| is_shown(*index))
    }
}

/// Makes terms with their values in one world, and counts the work.
pub struct Maker<'a> {
    pub model: &'a Model,
    pub world: World,
    effort: &'a Effort,
}

impl<'a> Maker<'a> {
    pub fn new(model: &'a Model, world: World, effort: &'a Effort) -> Maker<'a> {
        Maker { model, world, effort }
    }

    pub fn charge(&self, work: usize) {
        self.effort.charge(work as u64);
    }

    pub fn is_spent(&self) -> bool {
        self.effort.is_spent()
    }

    /// `None` if the operands do not fit the operator, or the table is too large.
    pub fn make(&self, op: Op, operands: &[&Term]) -> Option<Term> {
        self.node(op, operands.iter().map(|&operand| operand.clone()).collect(), None)
    }

    fn node(&self, op: Op, operands: SmallVec<[Term; 2]>, written: Option<Rc<[Piece]>>) -> Option<Term> {
        let table = match (&op, &operands[..]) {
            (Op::Brackets | Op::Named(_) | Op::Block, [only]) | (Op::Let(_), [_, only]) => only.table.clone(),
            _ => {
                let table = self.meaning(&op, &operands)?;
                let read: usize = operands.iter().map(|operand| operand.table.size()).sum();
                self.charge(WORK_OF_A_TABLE + read + table.size());
                Rc::new(table)
            }
        };
        Some(Term(Rc::new(Node { op, operands, table, written })))
    }

    /// The same operands under another operator.
    pub fn with_op(&self, term: &Term, op: Op) -> Option<Term> {
        self.node(op, term.operands.clone(), None)
    }

    pub fn with_operand(&self, term: &Term, index: usize, operand: Term) -> Option<Term> {
        let mut operands = term.operands.clone();
        if let (Op::Let(name), 0) = (&term.op, index) {
            let named = self.make(Op::Named(*name), &[&operand])?;
            operands[1] = self.rewritten(&operands[1], &|old| (old.op == named.op).then(|| named.clone()))?;
        }
        operands[index] = operand;
        self.node(term.op.clone(), operands, term.written.clone())
    }

    /// Puts terms in place of the outermost ones that have a replacement, and evaluates all others afresh.
    pub fn rewritten(&self, term: &Term, replacement: &dyn Fn(&Term) -> Option<Term>) -> Option<Term> {
        if let Some(new) = replacement(term) {
            return Some(new);
        }
        let operands =
            term.operands.iter().map(|operand| self.rewritten(operand, replacement)).collect::<Option<_>>()?;
        self.node(term.op.clone(), operands, term.written.clone())
    }

    /// Renames variables, both where they are declared and where they are used.
    pub fn renamed(&self, term: &Term, rename: &dyn Fn(Var) -> Var) -> Option<Term> {
        let op = match &term.op {
            Op::Var(var) => Op::Var(rename(*var)),
            Op::Decl { vars, is_disjoint } => {
                Op::Decl { vars: vars.iter().map(|&var| rename(var)).collect(), is_disjoint: *is_disjoint }
            }
            other => other.clone(),
        };
        let operands = term.operands.iter().map(|operand| self.renamed(operand, rename)).collect::<Option<_>>()?;
        let written = term.written.clone().filter(|_| op == term.op);
        self.node(op, operands, written)
    }
}
