//! Reads expressions: their parts, and all that they lead to through calls.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Expr, ExprKind, FieldBody, FuncId, Model, SigId, Type, UnaryOp};

impl Expr {
    /// The formula without the braces around it.
    pub fn bare(&self) -> &Expr {
        match &self.kind {
            ExprKind::And(parts) if parts.len() == 1 => parts[0].bare(),
            _ => self,
        }
    }

    /// The members of a block or a chain of `and`, however nested. It does not enter calls.
    pub fn conjuncts(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::And(parts) => parts.iter().flat_map(Expr::conjuncts).collect(),
            _ => vec![self],
        }
    }

    /// Whether this node reads its operands in other states than the present one.
    pub fn is_temporal_operator(&self) -> bool {
        matches!(self.kind, ExprKind::Temporal(..) | ExprKind::TemporalBinary(..) | ExprKind::Unary(UnaryOp::Prime, _))
    }

    pub fn callee(&self) -> Option<FuncId> {
        match self.kind {
            ExprKind::Call(func, _) => Some(func),
            _ => None,
        }
    }
}

impl Model {
    /// Whether some signature or field is `var`.
    pub fn is_mutable(&self) -> bool {
        self.sigs.iter().any(|sig| sig.is_var) || self.fields.iter().any(|field| field.is_var)
    }

    /// The expressions that every command depends on: the facts, and those within declarations.
    pub fn shared_roots(&self) -> Vec<&Expr> {
        let mut roots: Vec<&Expr> = self.facts.iter().map(|fact| &fact.body).collect();
        roots.extend(self.declaration_roots());
        roots
    }

    /// The facts of signatures and the bounds of fields. They are read in every state.
    pub fn declaration_roots(&self) -> Vec<&Expr> {
        let mut roots: Vec<&Expr> = self.sigs.iter().filter_map(|sig| sig.fact.as_ref()).collect();
        for field in &self.fields {
            match &field.body {
                FieldBody::Declared(bound) => bound.shape.for_each_expr(&mut |expr| roots.push(expr)),
                FieldBody::Defined(expr) => roots.push(expr),
            }
        }
        roots
    }

    /// Each expression within the roots and the functions that they call, once, and before its operands.
    pub fn nodes<'a>(&'a self, roots: impl IntoIterator<Item = &'a Expr>) -> Vec<&'a Expr> {
        let mut pending: Vec<&Expr> = roots.into_iter().collect();
        pending.reverse();
        let mut seen = FxHashSet::default();
        let mut nodes = Vec::new();
        while let Some(expr) = pending.pop() {
            if seen.insert(expr.identity()) {
                nodes.push(expr);
                if let Some(func) = expr.callee() {
                    pending.push(&self[func].body);
                }
                pending.extend(expr.children().into_iter().rev());
            }
        }
        nodes
    }

    /// All that the answer to a goal depends on, its own formula first.
    pub fn reached<'a>(&'a self, goal: &'a Expr) -> Vec<&'a Expr> {
        self.nodes(std::iter::once(goal).chain(self.shared_roots()))
    }

    /// The functions that the roots call, directly or not.
    pub fn callees<'a>(&'a self, roots: impl IntoIterator<Item = &'a Expr>) -> Vec<FuncId> {
        self.nodes(roots).into_iter().filter_map(Expr::callee).collect()
    }

    /// Whether the formula speaks of any state but the present one.
    pub fn is_temporal(&self, formula: &Expr) -> bool {
        self.nodes([formula]).into_iter().any(Expr::is_temporal_operator)
    }
}

/// Whether some node is a number, or has a column of one of these signatures.
pub fn has_integers(nodes: &[&Expr], sigs: &[SigId]) -> bool {
    nodes.iter().any(|node| node.ty == Type::Int || node.ty.products().iter().flatten().any(|sig| sigs.contains(sig)))
}

/// The texts of the string literals among the nodes.
pub fn strings(nodes: &[&Expr]) -> BTreeSet<Arc<str>> {
    let text = |node: &&Expr| match &node.kind {
        ExprKind::Str(text) => Some(text.clone()),
        _ => None,
    };
    nodes.iter().filter_map(text).collect()
}
