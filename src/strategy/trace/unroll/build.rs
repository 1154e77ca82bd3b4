//! Writes the formulas about a play. What is written twice is one node, so the conjuncts that a further move adds can
//! be told from the old ones by their identity. Constants are folded away.

use std::cell::RefCell;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{ArithmeticOp, BinaryOp, Decl, Expr, ExprKind, FieldId, Model, Quantifier, SigId, Type, VarId};
use crate::source::Span;

/// What tells a node from others with the same operands.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Head {
    And,
    Or,
    Not,
    Implies,
    Equal,
    Subset,
    If,
    Size(u8),
    Binary(u8),
    Binder(Option<u8>, usize, Vec<VarId>),
    Empty(usize),
    Sig(SigId),
    Field(FieldId),
    Var(VarId),
    Literal(i64),
    Count,
    Add,
    AsSet,
    AsNumber,
    Iden,
    /// The operator of the user's node with this identity.
    Like(usize),
}

pub struct Builder {
    span: Span,
    /// False, and true.
    constants: [Expr; 2],
    nodes: RefCell<FxHashMap<(Head, Vec<usize>), Expr>>,
    /// An identity is unique only while its node lives.
    originals: RefCell<Vec<Expr>>,
}

pub fn is_true(formula: &Expr) -> bool {
    matches!(&formula.kind, ExprKind::And(parts) if parts.is_empty())
}

pub fn is_false(formula: &Expr) -> bool {
    matches!(&formula.kind, ExprKind::Or(parts) if parts.is_empty())
}

pub fn is_same(a: &Expr, b: &Expr) -> bool {
    a.identity() == b.identity()
}

pub fn disjuncts(formula: &Expr) -> Vec<&Expr> {
    match &formula.kind {
        ExprKind::Or(parts) => parts.iter().collect(),
        _ => vec![formula],
    }
}

fn relation_type(arity: usize) -> Type {
    Type::Relation { arity, products: Vec::new() }
}

impl Builder {
    /// Every node gets this span.
    pub fn new(span: Span) -> Builder {
        let constants = [ExprKind::Or(Vec::new()), ExprKind::And(Vec::new())].map(|kind| Expr::formula(kind, span));
        Builder { span, constants, nodes: RefCell::default(), originals: RefCell::default() }
    }

    fn node(&self, head: Head, kind: ExprKind, ty: Type) -> Expr {
        let expr = Expr::new(kind, ty, self.span);
        let operands = expr.children().into_iter().map(Expr::identity).collect();
        self.nodes.borrow_mut().entry((head, operands)).or_insert(expr).clone()
    }

    /// The operator of `original` on other operands.
    pub fn like(&self, original: &Expr, operands: &[Expr]) -> Expr {
        let mut operands = operands.iter();
        let kind = original.kind.map(&mut |_| operands.next().expect("there is one for each operand").clone());
        self.originals.borrow_mut().push(original.clone());
        self.node(Head::Like(original.identity()), kind, original.ty.clone())
    }

    pub fn truth(&self, holds: bool) -> Expr {
        self.constants[usize::from(holds)].clone()
    }

    pub fn and(&self, parts: impl IntoIterator<Item = Expr>) -> Expr {
        self.junction(true, parts)
    }

    pub fn or(&self, parts: impl IntoIterator<Item = Expr>) -> Expr {
        self.junction(false, parts)
    }

    fn junction(&self, is_and: bool, parts: impl IntoIterator<Item = Expr>) -> Expr {
        let mut kept: Vec<Expr> = Vec::new();
        for part in parts {
            match (&part.kind, is_and) {
                (ExprKind::And(inner), true) | (ExprKind::Or(inner), false) => kept.extend_from_slice(inner),
                (ExprKind::And(inner) | ExprKind::Or(inner), _) if inner.is_empty() => return self.truth(!is_and),
                _ => kept.push(part),
            }
        }
        if kept.len() > 1 {
            let mut seen = FxHashSet::default();
            kept.retain(|part| seen.insert(part.identity()));
        }
        match kept.len() {
            0 => self.truth(is_and),
            1 => kept.remove(0),
            _ if is_and => self.node(Head::And, ExprKind::And(kept), Type::Formula),
            _ => self.node(Head::Or, ExprKind::Or(kept), Type::Formula),
        }
    }

    /// `not (a or b)` becomes two conjuncts, so that `no s: State | …` grows by conjuncts as `all` does.
    pub fn not(&self, formula: &Expr) -> Expr {
        match &formula.kind {
            ExprKind::Not(inner) => inner.clone(),
            ExprKind::Or(parts) => self.and(parts.iter().map(|part| self.not(part))),
            ExprKind::And(parts) => self.or(parts.iter().map(|part| self.not(part))),
            _ => self.node(Head::Not, ExprKind::Not(formula.clone()), Type::Formula),
        }
    }

    pub fn implies(&self, condition: &Expr, conclusion: &Expr) -> Expr {
        if is_false(condition) || is_true(conclusion) || is_same(condition, conclusion) {
            self.truth(true)
        } else if is_true(condition) {
            conclusion.clone()
        } else if is_false(conclusion) {
            self.not(condition)
        } else {
            self.node(Head::Implies, ExprKind::Implies(condition.clone(), conclusion.clone()), Type::Formula)
        }
    }

    /// Of any sort.
    pub fn choice(&self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Expr {
        if is_true(condition) || is_same(then, otherwise) {
            return then.clone();
        }
        if is_false(condition) {
            return otherwise.clone();
        }
        if [then, otherwise].into_iter().any(|branch| is_true(branch) || is_false(branch)) {
            return self.and([self.implies(condition, then), self.implies(&self.not(condition), otherwise)]);
        }
        let kind = ExprKind::If { condition: condition.clone(), then: then.clone(), otherwise: otherwise.clone() };
        self.node(Head::If, kind, then.ty.clone())
    }

    /// Of two relations, or of two formulas.
    pub fn equal(&self, a: &Expr, b: &Expr) -> Expr {
        match (&a.kind, &b.kind) {
            _ if is_same(a, b) => self.truth(true),
            _ if a.ty == Type::Formula => self.choice(a, b, &self.not(b)),
            _ => self.node(Head::Equal, ExprKind::Equal(a.clone(), b.clone()), Type::Formula),
        }
    }

    pub fn subset(&self, part: &Expr, whole: &Expr) -> Expr {
        if is_same(part, whole) {
            return self.truth(true);
        }
        self.node(Head::Subset, part.within(whole.clone(), self.span).kind.clone(), Type::Formula)
    }

    pub fn sized(&self, size: Quantifier, set: &Expr) -> Expr {
        self.node(Head::Size(size as u8), ExprKind::Size(size, set.clone()), Type::Formula)
    }

    /// `all` is spread over conjuncts and `some` over disjuncts.
    pub fn quantified(&self, quantifier: Quantifier, decls: &[Decl], body: &Expr) -> Expr {
        let each = |parts: &[Expr]| parts.iter().map(|part| self.quantified(quantifier, decls, part)).collect_vec();
        match (quantifier, &body.kind) {
            _ if decls.is_empty() => body.clone(),
            (Quantifier::All, ExprKind::And(parts)) => self.and(each(parts)),
            (Quantifier::Some, ExprKind::Or(parts)) => self.or(each(parts)),
            _ => {
                let kind = ExprKind::Quantified { quantifier, decls: decls.to_vec(), body: body.clone() };
                self.binder(Some(quantifier), decls, kind, Type::Formula)
            }
        }
    }

    pub fn comprehension(&self, decls: &[Decl], body: &Expr) -> Expr {
        let kind = ExprKind::Comprehension { decls: decls.to_vec(), body: body.clone() };
        self.binder(None, decls, kind, relation_type(decls.len()))
    }

    pub fn sum(&self, decls: &[Decl], body: &Expr) -> Expr {
        if decls.is_empty() {
            return body.clone();
        }
        self.binder(None, decls, ExprKind::Sum { decls: decls.to_vec(), body: body.clone() }, Type::Int)
    }

    /// A variable is declared in one place only, so it stands for the multiplicities of its declaration.
    fn binder(&self, quantifier: Option<Quantifier>, decls: &[Decl], kind: ExprKind, ty: Type) -> Expr {
        let vars = decls.iter().flat_map(|decl| decl.vars.iter().copied()).collect();
        self.node(Head::Binder(quantifier.map(|it| it as u8), ty.arity(), vars), kind, ty)
    }

    pub fn binary(&self, op: BinaryOp, left: &Expr, right: &Expr) -> Expr {
        let plain = left.binary(op, right.clone());
        self.node(Head::Binary(op as u8), plain.kind.clone(), plain.ty.clone())
    }

    pub fn union(&self, arity: usize, parts: impl IntoIterator<Item = Expr>) -> Expr {
        let union = parts.into_iter().tree_reduce(|a, b| self.binary(BinaryOp::Union, &a, &b));
        union.unwrap_or_else(|| self.empty(arity))
    }

    pub fn empty(&self, arity: usize) -> Expr {
        self.node(Head::Empty(arity), ExprKind::Empty, relation_type(arity))
    }

    pub fn iden(&self) -> Expr {
        self.node(Head::Iden, ExprKind::Iden, relation_type(2))
    }

    pub fn sig(&self, id: SigId) -> Expr {
        self.node(Head::Sig(id), ExprKind::Sig(id), relation_type(1))
    }

    pub fn field(&self, model: &Model, id: FieldId) -> Expr {
        self.node(Head::Field(id), ExprKind::Field(id), model[id].ty.clone())
    }

    pub fn var(&self, model: &Model, id: VarId) -> Expr {
        self.node(Head::Var(id), ExprKind::Var(id), model[id].ty.clone())
    }

    pub fn literal(&self, value: i64) -> Expr {
        self.node(Head::Literal(value), ExprKind::Literal(value), Type::Int)
    }

    pub fn count(&self, set: &Expr) -> Expr {
        self.node(Head::Count, ExprKind::Count(set.clone()), Type::Int)
    }

    pub fn total(&self, numbers: impl IntoIterator<Item = Expr>) -> Expr {
        let add = |a, b| self.node(Head::Add, ExprKind::Arithmetic(ArithmeticOp::Add, a, b), Type::Int);
        numbers.into_iter().tree_reduce(add).unwrap_or_else(|| self.literal(0))
    }

    pub fn as_set(&self, number: &Expr) -> Expr {
        self.node(Head::AsSet, ExprKind::IntToSet(number.clone()), Type::of(SigId::INT))
    }

    pub fn as_number(&self, set: &Expr) -> Expr {
        self.node(Head::AsNumber, ExprKind::SetToInt(set.clone()), Type::Int)
    }

    /// The same conjunction, with each plain conjunct taken as true within the others.
    pub fn propagated(&self, formula: &Expr) -> Expr {
        let is_plain =
            |part: &&Expr| !matches!(part.kind, ExprKind::Or(_) | ExprKind::Implies(..) | ExprKind::If { .. });
        let parts = formula.conjuncts();
        let mut values = FxHashMap::default();
        for part in parts.iter().copied().filter(is_plain) {
            values.insert(part.identity(), self.truth(true));
            values.insert(self.not(part).identity(), self.truth(false));
            if let ExprKind::Not(denied) = &part.kind
                && let ExprKind::Equal(a, b) = &denied.kind
            {
                values.insert(self.equal(b, a).identity(), self.truth(false));
            }
        }
        let simpler = |part: &Expr| if is_plain(&part) { part.clone() } else { self.replaced(part, &mut values) };
        let result = self.and(parts.into_iter().map(simpler));
        if is_same(&result, formula) { result } else { self.propagated(&result) }
    }

    /// The expression with other values in place of some nodes, which are given by their identities.
    pub fn replaced(&self, expr: &Expr, values: &mut FxHashMap<usize, Expr>) -> Expr {
        if let Some(value) = values.get(&expr.identity()) {
            return value.clone();
        }
        let old = expr.children();
        let new = old.iter().map(|operand| self.replaced(operand, values)).collect_vec();
        let value = match &expr.kind {
            _ if old.iter().zip(&new).all(|(old, new)| is_same(old, new)) => expr.clone(),
            ExprKind::And(_) => self.and(new),
            ExprKind::Or(_) => self.or(new),
            ExprKind::Not(_) => self.not(&new[0]),
            ExprKind::Implies(..) => self.implies(&new[0], &new[1]),
            ExprKind::If { .. } => self.choice(&new[0], &new[1], &new[2]),
            ExprKind::Equal(..) => self.equal(&new[0], &new[1]),
            _ => self.like(expr, &new),
        };
        values.insert(expr.identity(), value.clone());
        value
    }
}
