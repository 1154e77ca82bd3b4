//! Which signatures are ordered: the `pred/totalOrder` formulas that every instance must satisfy.
//!
//! `util/ordering` and `enum` state one as a fact. A user may state one in a fact, in the fact of a `one sig`, or
//! in a goal, also behind calls and negations that leave it a plain conjunct.

use rustc_hash::FxHashSet;

use super::{BinaryOp, Context, Expr, ExprKind, FieldId, Frame, Goal, Model, Multiplicity, SigId};

/// `pred/totalOrder[sig, first, next]`
pub struct Order<'a> {
    pub formula: &'a Expr,
    pub sig: SigId,
    /// Closed expressions for the first atom and for the successor relation.
    pub first: Expr,
    pub next: Expr,
    /// The fields that hold them, if they are static fields of `one` signatures, as in `util/ordering`.
    pub fields: Option<OrderFields>,
}

#[derive(Clone, Copy)]
pub struct OrderFields {
    pub first: FieldId,
    pub next: FieldId,
}

impl Model {
    /// The orders that the facts impose, in written order.
    pub fn orders(&self) -> Vec<Order<'_>> {
        self.orders_with(None)
    }

    /// Those, and then the orders that the goal imposes.
    pub fn orders_with<'a>(&'a self, goal: Option<&'a Goal>) -> Vec<Order<'a>> {
        // Each formula comes with whether it must hold or must fail, and with the names that it needs.
        let mut pending: Vec<(&Expr, bool, Context)> = Vec::new();
        pending.extend(self.facts.iter().map(|fact| (&fact.body, true, Context::default())));
        for id in self.sig_ids().filter(|&id| self.is_static_singleton(id)) {
            if let Some(fact) = &self[id].fact {
                let this = Frame::Let(self[id].this, self.sig_expr(id, fact.span));
                pending.push((fact, true, Context(vec![this])));
            }
        }
        pending.extend(goal.map(|goal| (&goal.formula, goal.is_positive(), Context::default())));

        let mut called = FxHashSet::default();
        let mut found = Vec::new();
        while let Some((formula, holds, context)) = pending.pop() {
            let mut require = |part: &'a Expr, holds: bool| pending.push((part, holds, context.clone()));
            match (&formula.kind, holds) {
                (ExprKind::And(parts), true) | (ExprKind::Or(parts), false) => {
                    for part in parts {
                        require(part, holds);
                    }
                }
                (ExprKind::And(parts), false) if parts.len() == 1 => require(&parts[0], false),
                (ExprKind::Not(inner), _) => require(inner, !holds),
                (ExprKind::Implies(premise, conclusion), false) => {
                    require(premise, true);
                    require(conclusion, false);
                }
                (ExprKind::Call(func, arguments), _) if called.insert((*func, holds)) => {
                    pending.push((&self[*func].body, holds, context.in_call(&self[*func], arguments)));
                }
                (ExprKind::TotalOrder { set, first, next }, true) => {
                    let ExprKind::Sig(sig) = set.kind else { continue };
                    let fields = self.singleton_field(first).zip(self.singleton_field(next));
                    found.push(Order {
                        formula,
                        sig,
                        first: context.somewhere(first.clone()),
                        next: context.somewhere(next.clone()),
                        fields: fields.map(|(first, next)| OrderFields { first, next }),
                    });
                }
                _ => {}
            }
        }
        found.reverse();
        found
    }

    /// Whether it is a `one sig` that has the same atom in every state, and is no subset signature.
    pub fn is_static_singleton(&self, id: SigId) -> bool {
        let sig = &self[id];
        sig.multiplicity == Multiplicity::One && !sig.is_var && sig.parent().is_some()
    }

    /// The `f` of `S.f` or `this.f`, if both are static and `S` has one atom.
    pub fn singleton_field(&self, expr: &Expr) -> Option<FieldId> {
        let ExprKind::Binary(BinaryOp::Join, left, right) = &expr.kind else { return None };
        let ExprKind::Field(field) = right.kind else { return None };
        let owner = self[field].owner;
        let is_of_owner = match left.kind {
            ExprKind::Sig(sig) => sig == owner,
            ExprKind::Var(var) => var == self[owner].this,
            _ => false,
        };
        (is_of_owner && self.is_static_singleton(owner) && !self[field].is_var).then_some(field)
    }
}
