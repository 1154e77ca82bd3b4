//! The numbers that a user wrote, and the bitwidth that they need.

use itertools::Itertools;

use super::{Expr, ExprKind, Model};
use crate::source::Span;

/// The least bitwidth that holds the value.
pub fn bits_for(value: i128) -> u32 {
    i128::BITS + 1 - value.max(!value).leading_zeros()
}

/// The user's literals among the nodes, with their places.
pub fn written_literals<'a>(model: &'a Model, nodes: &'a [&Expr]) -> impl Iterator<Item = (Span, i128)> {
    let literal =
        |node: &&Expr| if let ExprKind::Literal(value) = node.kind { Some((node.span, value.into())) } else { None };
    nodes.iter().filter_map(literal).filter(|(span, _)| !model.sources.in_library(*span)).unique()
}

/// The bitwidth that the literals among the nodes need.
pub fn least_bitwidth(model: &Model, nodes: &[&Expr]) -> u32 {
    written_literals(model, nodes).map(|(_, value)| bits_for(value)).max().unwrap_or(1)
}

pub fn largest_literal(model: &Model, nodes: &[&Expr]) -> i128 {
    written_literals(model, nodes).map(|(_, value)| value).max().unwrap_or(0)
}
