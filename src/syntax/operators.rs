//! The operators that the syntax tree and the typed model share.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantifier {
    All,
    No,
    Some,
    Lone,
    One,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TemporalOp {
    Always,
    Eventually,
    After,
    Historically,
    Once,
    Before,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TemporalBinaryOp {
    Until,
    Releases,
    Since,
    Triggered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Transpose,
    Closure,
    ReflexiveClosure,
    Prime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Union,
    Difference,
    Intersection,
    Override,
    Join,
    Product,
    /// `set <: relation`
    DomainRestriction,
    /// `relation :> set`
    RangeRestriction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArithmeticOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    /// `<<`
    ShiftLeft,
    /// `>>`, which copies the sign.
    ShiftRightSigned,
    /// `>>>`, which fills with zeros.
    ShiftRightUnsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Multiplicity {
    Set,
    Lone,
    One,
    Some,
}

impl Multiplicity {
    pub fn is_at_most_one(self) -> bool {
        matches!(self, Multiplicity::Lone | Multiplicity::One)
    }

    pub fn is_at_least_one(self) -> bool {
        matches!(self, Multiplicity::Some | Multiplicity::One)
    }
}
