//! What is known of a formula while the play is still going on: Kleene's three-valued logic, on pairs of formulas.

use super::build::{Builder, is_same};
use crate::model::Expr;

#[derive(Clone)]
pub struct Truth {
    /// It is true however the play goes on.
    pub must: Expr,
    /// Nothing so far makes it false.
    pub may: Expr,
}

impl Truth {
    pub fn exactly(formula: Expr) -> Truth {
        Truth { must: formula.clone(), may: formula }
    }

    /// The formula, if the rest of the play has no say in it.
    pub fn exact(&self) -> Option<&Expr> {
        is_same(&self.must, &self.may).then_some(&self.must)
    }
}

fn joined(parts: impl IntoIterator<Item = Truth>, join: impl Fn(Vec<Expr>) -> Expr) -> Truth {
    let mut must = Vec::new();
    let mut may = Vec::new();
    let mut is_exact = true;
    for part in parts {
        is_exact &= part.exact().is_some();
        must.push(part.must);
        may.push(part.may);
    }
    if is_exact { Truth::exactly(join(must)) } else { Truth { must: join(must), may: join(may) } }
}

impl Builder {
    pub fn known(&self, holds: bool) -> Truth {
        Truth::exactly(self.truth(holds))
    }

    pub fn unknown(&self) -> Truth {
        Truth { must: self.truth(false), may: self.truth(true) }
    }

    pub fn all(&self, parts: impl IntoIterator<Item = Truth>) -> Truth {
        joined(parts, |formulas| self.and(formulas))
    }

    pub fn any(&self, parts: impl IntoIterator<Item = Truth>) -> Truth {
        joined(parts, |formulas| self.or(formulas))
    }

    pub fn negation(&self, truth: &Truth) -> Truth {
        Truth { must: self.not(&truth.may), may: self.not(&truth.must) }
    }

    pub fn implication(&self, condition: &Truth, conclusion: &Truth) -> Truth {
        Truth {
            must: self.implies(&condition.may, &conclusion.must),
            may: self.implies(&condition.must, &conclusion.may),
        }
    }

    pub fn either(&self, condition: &Truth, then: &Truth, otherwise: &Truth) -> Truth {
        match condition.exact() {
            Some(condition) => Truth {
                must: self.choice(condition, &then.must, &otherwise.must),
                may: self.choice(condition, &then.may, &otherwise.may),
            },
            None => {
                let fails = self.negation(condition);
                self.all([self.implication(condition, then), self.implication(&fails, otherwise)])
            }
        }
    }

    pub fn at_most_one(&self, parts: &[Truth]) -> Truth {
        let mut laws = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let earlier = self.any(parts[..index].iter().cloned());
            laws.push(self.implication(part, &self.negation(&earlier)));
        }
        self.all(laws)
    }
}
