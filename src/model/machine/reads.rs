//! Which changing parts a formula reads, and in which state.

use std::mem::{Discriminant, discriminant};

use super::time::{Landmark, Part, Time};
use crate::model::{BinaryOp, Expr, ExprKind, Model, Quantifier, TemporalBinaryOp, TemporalOp, UnaryOp};

/// The state in which a step formula reads something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// So many states after the one before the step: 0 is that state, and 1 the next.
    Step(i32),
    /// The first state of an order.
    First,
    /// The present state and those before it.
    Past,
    /// States that may lie anywhere.
    Any,
}

impl When {
    pub const NOW: When = When::Step(0);
    pub const NEXT: When = When::Step(1);

    fn shifted(self, steps: i32) -> When {
        match self {
            When::Step(offset) => When::Step(offset + steps),
            When::Past if steps < 0 => When::Past,
            _ => When::Any,
        }
    }

    /// Whether it may be a state after the present one.
    pub fn may_be_ahead(self) -> bool {
        matches!(self, When::Step(1..) | When::Any)
    }
}

impl Time<'_> {
    /// Which state a set of states is. `None` for any other expression.
    pub fn position(&self, expr: &Expr) -> Option<When> {
        let order = self.order.as_ref().filter(|_| self.is_state(expr))?;
        let moved = |state: &Expr, steps| self.position(state).map_or(When::Any, |when| when.shifted(steps));
        Some(match &expr.kind {
            ExprKind::Var(var) if *var == order.now => When::NOW,
            _ if self.landmark(expr) == Some(Landmark::First) => When::First,
            ExprKind::Binary(BinaryOp::Join, left, right) => match (self.landmark(left), self.landmark(right)) {
                (_, Some(Landmark::Next)) => moved(left, 1),
                (_, Some(Landmark::Prev)) => moved(left, -1),
                (Some(Landmark::Next), _) => moved(right, -1),
                (Some(Landmark::Prev), _) => moved(right, 1),
                _ => When::Any,
            },
            _ => When::Any,
        })
    }

    /// The state in which the operands of a node are read, if the node is read in `when`.
    pub fn inside(&self, expr: &Expr, when: When) -> When {
        let past = if when.may_be_ahead() { When::Any } else { When::Past };
        match &expr.kind {
            ExprKind::Unary(UnaryOp::Prime, _) | ExprKind::Temporal(TemporalOp::After, _) => when.shifted(1),
            ExprKind::Temporal(TemporalOp::Before, _) => when.shifted(-1),
            ExprKind::Temporal(TemporalOp::Historically | TemporalOp::Once, _) => past,
            ExprKind::TemporalBinary(TemporalBinaryOp::Since | TemporalBinaryOp::Triggered, ..) => past,
            ExprKind::Temporal(..) | ExprKind::TemporalBinary(..) => When::Any,
            ExprKind::Binary(BinaryOp::Join, left, right) => {
                self.position(left).or_else(|| self.position(right)).unwrap_or(when)
            }
            _ => when,
        }
    }

    /// The state in which a step formula reads a part that stands bare: with an order, that is all states at once.
    pub fn outermost(&self) -> When {
        if self.order.is_some() { When::Any } else { When::NOW }
    }

    /// Each use of a part in an inlined formula.
    pub fn reads(&self, expr: &Expr) -> Vec<(Part, When)> {
        let mut found = Vec::new();
        let mut pending = vec![(expr, self.outermost())];
        while let Some((expr, when)) = pending.pop() {
            found.extend(self.part(expr).map(|part| (part, when)));
            if self.is_reflection(expr) {
                found.extend(self.parts.iter().map(|&part| (part, when)));
            }
            let inside = self.inside(expr, when);
            pending.extend(expr.children().into_iter().map(|child| (child, inside)));
        }
        found
    }

    /// Whether it is the `value` of `$` reflection, which may stand for any part.
    pub fn is_reflection(&self, expr: &Expr) -> bool {
        let model = self.model;
        matches!(expr.kind, ExprKind::Field(field) if model[field].is_var && model[model[field].owner].is_meta)
    }

    /// Each state that an inlined formula speaks of.
    pub fn states(&self, expr: &Expr) -> Vec<When> {
        let mut found: Vec<When> = self.reads(expr).into_iter().map(|(_, when)| when).collect();
        let mut pending = vec![expr];
        while let Some(expr) = pending.pop() {
            match (self.position(expr), &expr.kind) {
                (Some(when), _) if when != When::Any => found.push(when),
                // In `s in Finished`, the signature says what kind of state `s` is.
                (_, ExprKind::In(state, bound)) if self.is_state(state) && bound.plain_sig().is_some() => {
                    pending.push(state);
                }
                (position, _) => {
                    found.extend(position);
                    pending.extend(expr.children());
                }
            }
        }
        found
    }

    /// Whether an inlined formula says something of the next state, or of a move that leads there.
    pub fn is_effect(&self, expr: &Expr) -> bool {
        self.states(expr).iter().any(|when| matches!(when, When::Step(1..))) || self.mentions_move(expr)
    }

    /// Whether an inlined formula may depend on a state after the present one.
    pub fn looks_ahead(&self, expr: &Expr) -> bool {
        self.states(expr).into_iter().any(When::may_be_ahead) || self.mentions_move(expr)
    }

    fn mentions_move(&self, expr: &Expr) -> bool {
        let is_link = matches!(expr.kind, ExprKind::Field(field) if self.is_link_of_move(field));
        is_link || expr.children().into_iter().any(|child| self.mentions_move(child))
    }

    /// Whether a closed formula mentions no state but the first.
    pub fn is_about_start(&self, formula: &Expr) -> bool {
        let Some(formula) = self.model.inlined(formula) else { return false };
        let start = if self.order.is_some() { When::First } else { When::NOW };
        self.states(&formula).iter().all(|&when| when == start) && !self.mentions_move(&formula)
    }

    /// Whether an inlined step formula only says that things stay as they are.
    pub fn is_frame(&self, formula: &Expr) -> bool {
        match &formula.kind {
            ExprKind::And(parts) => !parts.is_empty() && parts.iter().all(|part| self.is_frame(part)),
            ExprKind::Quantified { quantifier: Quantifier::All, body, .. } => self.is_frame(body),
            ExprKind::Equal(a, b) | ExprKind::Iff(a, b) => {
                self.is_effect(a) != self.is_effect(b) && self.outline(a) == self.outline(b)
            }
            _ => false,
        }
    }

    /// The nodes of an expression, less all that says in which state it is read.
    fn outline(&self, expr: &Expr) -> Vec<(Discriminant<ExprKind>, u32)> {
        let detail = match &expr.kind {
            _ if self.is_state(expr) => return Vec::new(),
            ExprKind::Unary(UnaryOp::Prime, inner) => return self.outline(inner),
            ExprKind::Var(var) => var.0,
            ExprKind::Sig(sig) => sig.0,
            ExprKind::Field(field) => field.0,
            ExprKind::Binary(op, ..) => *op as u32,
            _ => 0,
        };
        let operands = expr.children().into_iter().flat_map(|child| self.outline(child));
        std::iter::once((discriminant(&expr.kind), detail)).chain(operands).collect()
    }
}

impl Model {
    /// Whether a formula looks any number of states ahead.
    pub fn is_lasting(&self, formula: &Expr) -> bool {
        self.nodes([formula]).iter().any(|node| match node.kind {
            ExprKind::Temporal(op, _) => matches!(op, TemporalOp::Always | TemporalOp::Eventually),
            ExprKind::TemporalBinary(op, ..) => matches!(op, TemporalBinaryOp::Until | TemporalBinaryOp::Releases),
            _ => false,
        })
    }
}
