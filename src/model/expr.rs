//! Typed expressions.
//!
//! Each is a formula, a machine integer or a relation, as its [`Type`] says, and every operand
//! has the sort that its operator asks for: conversions are explicit ([`ExprKind::IntToSet`],
//! [`ExprKind::SetToInt`]).

use std::sync::Arc;

use super::{FieldId, FuncId, SigId, Type, VarId};
use crate::source::Span;
pub use crate::syntax::operators::*;

/// A shared, immutable node. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Expr(Arc<ExprNode>);

#[derive(Debug)]
pub struct ExprNode {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

impl std::ops::Deref for Expr {
    type Target = ExprNode;

    fn deref(&self) -> &ExprNode {
        &self.0
    }
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    // Of any sort.
    Var(VarId),
    /// Substitutes `value`, of any sort, for the variable: it is read again in later states.
    Let {
        var: VarId,
        value: Expr,
        body: Expr,
    },
    /// Substitutes the arguments, all relations. Has the sort of the function's body.
    Call(FuncId, Vec<Expr>),
    /// Both branches have the sort of the whole.
    If {
        condition: Expr,
        then: Expr,
        otherwise: Expr,
    },

    // Formulas.
    Not(Expr),
    /// A block or a chain of `and`; true when empty. A block's span includes its braces.
    And(Vec<Expr>),
    /// False when empty.
    Or(Vec<Expr>),
    Implies(Expr, Expr),
    Iff(Expr, Expr),
    /// `no e`, `some e`, `lone e` or `one e`; never [`Quantifier::All`].
    Size(Quantifier, Expr),
    /// Equality of relations.
    Equal(Expr, Expr),
    In(Expr, Bound),
    /// A comparison of machine integers.
    Compare(Comparison, Expr, Expr),
    /// `disj[a, b, …]`.
    Disjoint(Vec<Expr>),
    /// `pred/totalOrder[set, first, next]`.
    TotalOrder {
        set: Expr,
        first: Expr,
        next: Expr,
    },
    Quantified {
        quantifier: Quantifier,
        decls: Vec<Decl>,
        body: Expr,
    },
    Temporal(TemporalOp, Expr),
    /// The operands are in written order.
    TemporalBinary(TemporalBinaryOp, Expr, Expr),

    // Relations.
    /// A signature; the built-in `univ`, `Int`, `seq/Int` and `String` too.
    Sig(SigId),
    Field(FieldId),
    /// The empty relation of the type's arity.
    Empty,
    Iden,
    /// The successor relation on integers, which does not wrap.
    IntNext,
    /// A string literal, without its quotes and with its escapes read.
    Str(Arc<str>),
    Unary(UnaryOp, Expr),
    Binary(BinaryOp, Expr, Expr),
    /// Every variable is a single atom.
    Comprehension {
        decls: Vec<Decl>,
        body: Expr,
    },
    IntToSet(Expr),

    // Machine integers.
    /// A number as written; it wraps to the bitwidth. As a set it sits under `IntToSet`.
    Literal(i64),
    IntMin,
    IntMax,
    /// `0 - n` on two literals, which is a set difference unless `-n` is the smallest integer.
    /// It has the sort of a relation.
    ZeroMinus(i64),
    Count(Expr),
    /// The sum of the integer atoms of a unary relation.
    SetToInt(Expr),
    Arithmetic(ArithmeticOp, Expr, Expr),
    /// Every variable is a single atom.
    Sum {
        decls: Vec<Decl>,
        body: Expr,
    },
}

/// What stands to the right of `:` or `in`. Defaults are filled in: the unary `x: A` has `One`.
#[derive(Clone, Debug)]
pub struct Bound {
    pub multiplicity: Multiplicity,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// A relation; a product with no multiplicity anywhere in it too.
    Plain(Expr),
    /// `left m -> n right`
    Arrow(Box<Arrow>),
    /// `seq e`: `seq/Int -> lone e`, with indices contiguous from 0.
    Seq(Box<Shape>),
}

/// As in Alloy, what an arrow says of each tuple of a side is said only of those that, alone, meet that side's
/// own multiplicities. In `A lone -> (B -> one C)` no pair does, unless `B` has one atom.
#[derive(Clone, Debug)]
pub struct Arrow {
    pub left: Shape,
    pub left_multiplicity: Multiplicity,
    pub right_multiplicity: Multiplicity,
    pub right: Shape,
}

/// `disj x, y: bound`. The bound sees the variables of earlier declarations.
#[derive(Clone, Debug)]
pub struct Decl {
    pub vars: Vec<VarId>,
    pub disjoint: bool,
    pub bound: Bound,
    pub span: Span,
}

impl Decl {
    /// Whether each variable stands for one atom, so that its values can be listed.
    pub fn is_first_order(&self) -> bool {
        self.bound.multiplicity == Multiplicity::One && self.bound.shape.arity() == 1
    }
}

impl Arrow {
    /// Whether the multiplicities within one side can exempt its tuples from what the arrow says of them.
    pub fn has_exemptions(&self) -> bool {
        let constrains =
            |side: &Shape, multiplicity| multiplicity != Multiplicity::Set || !matches!(side, Shape::Plain(_));
        (self.right.can_refuse_a_tuple() && constrains(&self.left, self.left_multiplicity))
            || (self.left.can_refuse_a_tuple() && constrains(&self.right, self.right_multiplicity))
    }
}

impl Shape {
    /// Whether a single tuple of the product can fail to be a value of the shape.
    pub fn can_refuse_a_tuple(&self) -> bool {
        match self {
            Shape::Plain(_) => false,
            Shape::Arrow(arrow) => {
                arrow.left_multiplicity.is_at_least_one()
                    || arrow.right_multiplicity.is_at_least_one()
                    || arrow.left.can_refuse_a_tuple()
                    || arrow.right.can_refuse_a_tuple()
            }
            Shape::Seq(_) => true,
        }
    }

    pub fn arity(&self) -> usize {
        match self {
            Shape::Plain(expr) => expr.ty.arity(),
            Shape::Arrow(arrow) => arrow.left.arity() + arrow.right.arity(),
            Shape::Seq(element) => 1 + element.arity(),
        }
    }

    /// Visits the relations that it is made of, from left to right.
    pub fn for_each_expr<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match self {
            Shape::Plain(expr) => visit(expr),
            Shape::Arrow(arrow) => {
                arrow.left.for_each_expr(visit);
                arrow.right.for_each_expr(visit);
            }
            Shape::Seq(element) => element.for_each_expr(visit),
        }
    }
}

impl Expr {
    pub fn new(kind: ExprKind, ty: Type, span: Span) -> Expr {
        Expr(Arc::new(ExprNode { kind, ty, span }))
    }

    pub fn formula(kind: ExprKind, span: Span) -> Expr {
        Expr::new(kind, Type::Formula, span)
    }

    pub fn negated(&self) -> Expr {
        Expr::formula(ExprKind::Not(self.clone()), self.span)
    }

    /// A number that tells this node from all other live ones.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    /// The operands, bounds included, in written order. It does not enter called functions.
    pub fn children(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Var(_) | Sig(_) | Field(_) | Empty | Iden | IntNext | Str(_) | Literal(_) | IntMin | IntMax
            | ZeroMinus(_) => Vec::new(),
            Not(a) | Size(_, a) | Temporal(_, a) | Unary(_, a) | IntToSet(a) | Count(a) | SetToInt(a) => vec![a],
            Implies(a, b)
            | Iff(a, b)
            | Equal(a, b)
            | Compare(_, a, b)
            | TemporalBinary(_, a, b)
            | Binary(_, a, b)
            | Arithmetic(_, a, b)
            | Let { value: a, body: b, .. } => vec![a, b],
            If { condition: a, then: b, otherwise: c } | TotalOrder { set: a, first: b, next: c } => vec![a, b, c],
            Call(_, all) | And(all) | Or(all) | Disjoint(all) => all.iter().collect(),
            In(a, bound) => {
                let mut children = vec![a];
                bound.shape.for_each_expr(&mut |expr| children.push(expr));
                children
            }
            Quantified { decls, body, .. } | Comprehension { decls, body } | Sum { decls, body } => {
                let mut children = Vec::new();
                for decl in decls {
                    decl.bound.shape.for_each_expr(&mut |expr| children.push(expr));
                }
                children.push(body);
                children
            }
        }
    }
}
