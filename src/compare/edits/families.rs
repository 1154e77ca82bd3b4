//! Which operators, quantifiers and multiplicities people write in place of each other.
//!
//! Each function gives the words that may stand where the given one does. The empty word leaves it out.

use super::Kind;
use crate::syntax::ast::{Binary, Unary};
use crate::syntax::operators::*;

pub type Words = &'static [&'static str];

/// Names of the library that are easily mixed up.
pub const LIBRARY_NAMES: &[Words] = &[
    &["first", "last"],
    &["next", "prev"],
    &["nexts", "prevs"],
    &["min", "max"],
    &["smaller", "larger"],
    &["lt", "lte", "gt", "gte"],
    &["plus", "minus"],
    &["add", "sub"],
    &["mul", "div", "rem"],
];

/// For the quantifier of `all x: A | …`.
pub fn quantifier(written: Quantifier) -> Words {
    match written {
        Quantifier::All => &["some", "no"],
        Quantifier::No => &["all", "some", "lone"],
        Quantifier::Some => &["all", "no", "one"],
        Quantifier::Lone => &["no", "some", "one"],
        Quantifier::One => &["all", "some", "lone"],
    }
}

/// For the multiplicity of a field, or of one side of an arrow.
pub fn multiplicity(written: Multiplicity) -> Words {
    match written {
        Multiplicity::Set => &["lone", "some"],
        Multiplicity::Lone => &["one", "set"],
        Multiplicity::One => &["lone", "some"],
        Multiplicity::Some => &["one", "set"],
    }
}

/// For the word before `sig`.
pub fn sig_multiplicity(written: Multiplicity) -> Words {
    match written {
        Multiplicity::Set => &[],
        Multiplicity::One => &["lone"],
        Multiplicity::Lone | Multiplicity::Some => &["one", ""],
    }
}

pub fn unary(written: Unary) -> Option<(Kind, Words)> {
    Some(match written {
        Unary::Not => (Kind::Negation, &[""]),
        Unary::Size(size) => (Kind::Multiplicity, size_test(size)),
        Unary::Temporal(op) => (Kind::Temporal, temporal(op)),
        Unary::Relational(UnaryOp::Prime) => (Kind::Prime, &[""]),
        Unary::Relational(UnaryOp::Transpose) => (Kind::SetOperator, &[""]),
        Unary::Relational(UnaryOp::Closure) => (Kind::Closure, &["", "*"]),
        Unary::Relational(UnaryOp::ReflexiveClosure) => (Kind::Closure, &["", "^"]),
        Unary::Set | Unary::Seq | Unary::Count | Unary::Sum => return None,
    })
}

/// For the word in `some e`.
fn size_test(written: Quantifier) -> Words {
    match written {
        Quantifier::All => &[],
        Quantifier::No => &["lone", "some"],
        Quantifier::Some => &["one", "no"],
        Quantifier::Lone => &["one", "no"],
        Quantifier::One => &["lone", "some"],
    }
}

fn temporal(written: TemporalOp) -> Words {
    match written {
        TemporalOp::Always => &["", "eventually"],
        TemporalOp::Eventually => &["", "always", "after"],
        TemporalOp::After => &["", "eventually", "always"],
        TemporalOp::Historically => &["", "once"],
        TemporalOp::Once => &["", "historically", "before"],
        TemporalOp::Before => &["", "once"],
    }
}

/// Some of these fit only integers, and some only relations.
pub fn binary(written: Binary) -> Option<(Kind, Words)> {
    Some(match written {
        Binary::Then => (Kind::Temporal, &["and"]),
        Binary::Iff => (Kind::Connective, &["implies", "and"]),
        Binary::Implies => (Kind::Connective, &["iff", "and"]),
        Binary::Temporal(TemporalBinaryOp::Until) => (Kind::Temporal, &["releases"]),
        Binary::Temporal(TemporalBinaryOp::Releases) => (Kind::Temporal, &["until"]),
        Binary::Temporal(TemporalBinaryOp::Since) => (Kind::Temporal, &["triggered"]),
        Binary::Temporal(TemporalBinaryOp::Triggered) => (Kind::Temporal, &["since"]),
        Binary::In { negated: false } => (Kind::Comparison, &["=", "not in"]),
        Binary::In { negated: true } => (Kind::Comparison, &["in", "!="]),
        Binary::Compare { comparison, negated } => (Kind::Comparison, compare(comparison, negated)),
        Binary::Relational(BinaryOp::Union) => (Kind::SetOperator, &["-", "&", "++"]),
        Binary::Relational(BinaryOp::Difference) => (Kind::SetOperator, &["+", "&"]),
        Binary::Relational(BinaryOp::Intersection) => (Kind::SetOperator, &["+", "-"]),
        Binary::Relational(BinaryOp::Override) => (Kind::SetOperator, &["+"]),
        Binary::Relational(_) | Binary::Arithmetic(_) | Binary::Arrow(..) => return None,
    })
}

fn compare(written: Comparison, negated: bool) -> Words {
    match (written, negated) {
        (Comparison::Equal, false) => &["!=", "in", "<=", ">="],
        (Comparison::Equal, true) => &["=", "not in", "<", ">"],
        (Comparison::Less, false) | (Comparison::GreaterOrEqual, true) => &["<=", ">"],
        (Comparison::LessOrEqual, false) | (Comparison::Greater, true) => &["<", ">=", "="],
        (Comparison::Greater, false) | (Comparison::LessOrEqual, true) => &[">=", "<"],
        (Comparison::GreaterOrEqual, false) | (Comparison::Less, true) => &[">", "<=", "="],
    }
}

/// Whether people put its operands the wrong way round, where no other operator has that effect.
pub fn is_often_reversed(written: Binary) -> bool {
    matches!(
        written,
        Binary::Implies
            | Binary::Temporal(_)
            | Binary::In { .. }
            | Binary::Relational(BinaryOp::Difference | BinaryOp::Override | BinaryOp::Join)
            | Binary::Arrow(Multiplicity::Set, Multiplicity::Set)
    )
}
