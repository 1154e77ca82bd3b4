//! What is looked for in a model: an instance of a formula, or a counterexample to it.

use super::{Command, CommandKind, Expr, Law};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Goal {
    pub kind: CommandKind,
    /// Closed. That of a check is its claim, not yet negated.
    pub formula: Expr,
    /// What its skolems are named after.
    pub name: String,
    /// Where to point when no smaller place is to blame.
    pub span: Span,
}

impl Goal {
    /// A counterexample to the claim.
    pub fn refuting(claim: Expr, name: &str) -> Goal {
        Goal { kind: CommandKind::Check, span: claim.span, formula: claim, name: name.to_owned() }
    }

    /// Whether the formula is to hold, or else to fail.
    pub fn is_positive(&self) -> bool {
        self.kind == CommandKind::Run
    }

    /// What it asks of an instance, beside the model's own laws.
    pub fn laws(&self) -> Vec<Law> {
        if !self.is_positive() {
            return vec![Law { formula: self.formula.negated(), breach: "the assertion holds" }];
        }
        let law = |part: &Expr| Law { formula: part.clone(), breach: "the goal is false" };
        self.formula.conjuncts().into_iter().map(law).collect()
    }
}

impl Command {
    /// False for the one that runs when a file has none.
    pub fn is_written(&self) -> bool {
        !self.span.range().is_empty()
    }

    pub fn goal(&self) -> Goal {
        Goal { kind: self.kind, formula: self.formula.clone(), name: self.label.clone(), span: self.span }
    }
}
