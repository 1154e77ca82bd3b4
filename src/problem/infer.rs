//! Works out what is known of a term from its operator and from what is known of its operands.

use super::term::Node;
use super::{Columns, Op, Sort, Timing};

/// The sort, the arity and the `lone` columns. The encoder relies on those columns, so one that is in
/// doubt is left out.
pub fn shape(op: Op, nodes: &[&Node]) -> (Sort, usize, Columns) {
    let (arity, lone) = match (op, nodes) {
        (Op::Literal(_) | Op::Count | Op::SetToInt | Op::Arithmetic(_) | Op::Sum(_), _) => {
            return (Sort::Int, 0, Columns::NONE);
        }
        (Op::Choose, [_, then, otherwise]) => return (then.sort, then.arity, then.lone.common(otherwise.lone)),
        (Op::Var { arity, lone, .. } | Op::Relation { arity, lone, .. }, _) => (arity as usize, lone),
        (Op::Empty(arity), _) => (arity as usize, Columns::first(arity as usize)),
        (Op::Ints | Op::AnyAtom | Op::FixedUniv, _) => (1, Columns::NONE),
        (Op::IntToSet, _) => (1, Columns::first(1)),
        (Op::Iden | Op::IntNext, _) => (2, Columns::first(2)),
        (Op::IntLess | Op::Closure, _) => (2, Columns::NONE),
        (Op::Transpose, [a]) => {
            let swapped = a.lone.shifted(1).union(a.lone.without_first());
            (2, swapped.common(Columns::first(2)))
        }
        (Op::Union, [a, ..]) => (a.arity, Columns::NONE),
        (Op::Difference | Op::Domain | Op::Range, [a, _]) => (a.arity, a.lone),
        (Op::Intersection, [a, b]) => (a.arity, a.lone.union(b.lone)),
        // All tuples with one first atom come from the same side, but two first atoms may share the rest.
        (Op::Override, [a, b]) => (a.arity, a.lone.common(b.lone).without_first().shifted(1)),
        (Op::Product, [a, b]) => (a.arity + b.arity, a.lone.union(b.lone.shifted(a.arity))),
        (Op::Collect(_), [_, inner]) => (1 + inner.arity, inner.lone.shifted(1)),
        // One side's columns stay `lone` if the other side settles the atom that is joined away.
        (Op::Join, [a, b]) => {
            let kept = a.arity - 1;
            let left = if b.lone.has(0) { a.lone.common(Columns::first(kept)) } else { Columns::NONE };
            let right = if a.lone.has(kept) { b.lone.without_first().shifted(kept) } else { Columns::NONE };
            (kept + b.arity - 1, left.union(right))
        }
        _ => return (Sort::Formula, 0, Columns::NONE),
    };
    (Sort::Relation, arity, lone)
}

pub fn timing(op: Op, nodes: &[&Node]) -> Timing {
    let own = match op {
        Op::Relation { is_var: true, offset, .. } => Some(offset),
        _ => None,
    };
    let operand_laps = nodes.iter().map(|node| node.timing.laps).max().unwrap_or(0);
    let looks_back = matches!(op, Op::Since | Op::Before);
    let looks_ahead = matches!(op, Op::Until | Op::After);
    Timing {
        lookahead: nodes.iter().map(|node| node.timing.lookahead).fold(own, Option::max),
        future: looks_ahead || nodes.iter().any(|node| node.timing.future),
        laps: operand_laps + u32::from(looks_back),
    }
}

/// Whether a relation may hold every integer. This steers only how it is encoded, not what it means.
pub fn is_wide(op: Op, nodes: &[&Node]) -> bool {
    match (op, nodes) {
        (Op::Ints | Op::AnyAtom | Op::FixedUniv | Op::IntNext | Op::IntLess, _) => true,
        (Op::Difference | Op::Domain | Op::Range, [a, _]) => a.is_wide,
        (Op::Intersection, [a, b]) => a.is_wide && b.is_wide,
        (Op::Join, [a, b]) => {
            let spreads = |set: &Node, wide: &Node| {
                set.arity == 1 && !set.is_wide && wide.is_wide && wide.arity > 1 && wide.lone != Columns::first(2)
            };
            spreads(a, b) || spreads(b, a)
        }
        (Op::Closure | Op::Override, _) => false,
        _ => nodes.iter().any(|node| node.is_wide),
    }
}
