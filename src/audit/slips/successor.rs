//! Rewrites step formulas so that they speak of the next state, or of given values in its place.

use crate::model::machine::{Law, LawKind, Machine, Part, Time, When};
use crate::model::{BinaryOp, Expr, ExprKind, TemporalOp, UnaryOp};

/// An inlined step formula, read one state later.
pub fn ahead(time: &Time, formula: &Expr) -> Expr {
    match (&time.order, time.state(1)) {
        (Some(order), Some(next)) => formula.substituted(&[(order.now, next)]),
        _ => formula.in_next_state(),
    }
}

/// What the facts ask of a step beside its event, as inlined step formulas.
pub fn obligations(machine: &Machine) -> Vec<Expr> {
    let time = &machine.time;
    let obligation = |(index, law): (usize, &Law)| match &law.kind {
        LawKind::Invariant(body) => Some(ahead(time, body)),
        LawKind::Step(body) if index != machine.step_index => time.model.inlined(body),
        _ => None,
    };
    machine.laws.iter().enumerate().filter_map(obligation).collect()
}

/// What the declarations say of the changing parts, inlined. With `var` that is about one state, and otherwise about all.
pub fn declarations(time: &Time) -> Vec<Expr> {
    let laws = time.model.without_facts().laws(false).into_iter();
    laws.filter_map(|law| time.model.inlined(&law.formula)).filter(|law| !time.reads(law).is_empty()).collect()
}

/// An inlined step formula with these values, which are read in the present state, for the parts in the next state.
/// A use that it cannot replace stays as it is.
pub fn with_next(time: &Time, formula: &Expr, values: &[(Part, Expr)]) -> Expr {
    let value_of = |expr: &Expr| {
        let part = time.part(expr)?;
        values.iter().find(|(other, _)| *other == part).map(|(_, value)| value.clone())
    };
    formula.replaced(&|node| match &node.kind {
        ExprKind::Unary(UnaryOp::Prime, inner) | ExprKind::Temporal(TemporalOp::After, inner) => {
            // Reading a compound expression in the next state is reading each of its parts there.
            Some(inner.replaced(&|leaf| {
                let is_opaque = leaf.is_temporal_operator() || time.part(leaf).is_some() || time.is_reflection(leaf);
                value_of(leaf).or_else(|| is_opaque.then(|| leaf.in_next_state()))
            }))
        }
        ExprKind::Binary(BinaryOp::Join, left, right) => {
            let column = |part: &Expr| time.part(part).and_then(|part| time.state_column(part));
            if time.position(left) == Some(When::NEXT) && column(right) == Some(0) {
                value_of(right)
            } else if time.position(right) == Some(When::NEXT) && column(left) == Some(left.ty.arity() - 1) {
                value_of(left)
            } else {
                None
            }
        }
        _ => node.is_temporal_operator().then(|| node.clone()),
    })
}
