//! The operators that the syntax tree and the typed model share, with their usual spelling and their precedence.

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// A quantifier or a `let`, whose body reaches as far to the right as it can.
    Binder,
    Or,
    Iff,
    Implies,
    And,
    Until,
    Not,
    Compare,
    Shift,
    Add,
    Multiply,
    Count,
    Override,
    Intersect,
    Arrow,
    Domain,
    Range,
    Call,
    Join,
    Closure,
    /// A name, a literal, or anything in brackets.
    Atom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantifier {
    All,
    No,
    Some,
    Lone,
    One,
}

impl Quantifier {
    pub fn word(self) -> &'static str {
        match self {
            Quantifier::All => "all",
            Quantifier::No => "no",
            Quantifier::Some => "some",
            Quantifier::Lone => "lone",
            Quantifier::One => "one",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    pub fn sign(self) -> &'static str {
        match self {
            Comparison::Equal => "=",
            Comparison::Less => "<",
            Comparison::LessOrEqual => "<=",
            Comparison::Greater => ">",
            Comparison::GreaterOrEqual => ">=",
        }
    }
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

impl TemporalOp {
    pub fn word(self) -> &'static str {
        match self {
            TemporalOp::Always => "always",
            TemporalOp::Eventually => "eventually",
            TemporalOp::After => "after",
            TemporalOp::Historically => "historically",
            TemporalOp::Once => "once",
            TemporalOp::Before => "before",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TemporalBinaryOp {
    Until,
    Releases,
    Since,
    Triggered,
}

impl TemporalBinaryOp {
    pub fn word(self) -> &'static str {
        match self {
            TemporalBinaryOp::Until => "until",
            TemporalBinaryOp::Releases => "releases",
            TemporalBinaryOp::Since => "since",
            TemporalBinaryOp::Triggered => "triggered",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Transpose,
    Closure,
    ReflexiveClosure,
    Prime,
}

impl UnaryOp {
    pub fn sign(self) -> &'static str {
        match self {
            UnaryOp::Transpose => "~",
            UnaryOp::Closure => "^",
            UnaryOp::ReflexiveClosure => "*",
            UnaryOp::Prime => "'",
        }
    }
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

impl BinaryOp {
    pub fn sign(self) -> &'static str {
        match self {
            BinaryOp::Union => "+",
            BinaryOp::Difference => "-",
            BinaryOp::Intersection => "&",
            BinaryOp::Override => "++",
            BinaryOp::Join => ".",
            BinaryOp::Product => "->",
            BinaryOp::DomainRestriction => "<:",
            BinaryOp::RangeRestriction => ":>",
        }
    }

    pub fn level(self) -> Level {
        match self {
            BinaryOp::Union | BinaryOp::Difference => Level::Add,
            BinaryOp::Intersection => Level::Intersect,
            BinaryOp::Override => Level::Override,
            BinaryOp::Join => Level::Join,
            BinaryOp::Product => Level::Arrow,
            BinaryOp::DomainRestriction => Level::Domain,
            BinaryOp::RangeRestriction => Level::Range,
        }
    }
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

impl ArithmeticOp {
    pub fn sign(self) -> &'static str {
        match self {
            ArithmeticOp::Add => "fun/add",
            ArithmeticOp::Subtract => "fun/sub",
            ArithmeticOp::Multiply => "fun/mul",
            ArithmeticOp::Divide => "fun/div",
            ArithmeticOp::Remainder => "fun/rem",
            ArithmeticOp::ShiftLeft => "<<",
            ArithmeticOp::ShiftRightSigned => ">>",
            ArithmeticOp::ShiftRightUnsigned => ">>>",
        }
    }

    pub fn level(self) -> Level {
        match self {
            ArithmeticOp::Add | ArithmeticOp::Subtract => Level::Add,
            ArithmeticOp::Multiply | ArithmeticOp::Divide | ArithmeticOp::Remainder => Level::Multiply,
            ArithmeticOp::ShiftLeft | ArithmeticOp::ShiftRightSigned | ArithmeticOp::ShiftRightUnsigned => Level::Shift,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Multiplicity {
    Set,
    Lone,
    One,
    Some,
}

impl Multiplicity {
    pub fn word(self) -> &'static str {
        match self {
            Multiplicity::Set => "set",
            Multiplicity::Lone => "lone",
            Multiplicity::One => "one",
            Multiplicity::Some => "some",
        }
    }

    /// What it says of a size, if anything.
    pub fn size(self) -> Option<Quantifier> {
        match self {
            Multiplicity::Set => None,
            Multiplicity::Lone => Some(Quantifier::Lone),
            Multiplicity::One => Some(Quantifier::One),
            Multiplicity::Some => Some(Quantifier::Some),
        }
    }

    pub fn is_at_most_one(self) -> bool {
        matches!(self, Multiplicity::Lone | Multiplicity::One)
    }

    pub fn is_at_least_one(self) -> bool {
        matches!(self, Multiplicity::Some | Multiplicity::One)
    }
}
