//! Builds propositions without binders. A comparison is turned so that its first coefficient is positive, which
//! makes `a < b` and `b <= a` one node and its negation. Each rewrite keeps the truth for all values of the variables.

use std::ops::Not;

use rustc_hash::FxHashSet;

use super::{Interval, Num, NumNode, Prop, PropNode, Terms};

impl Terms {
    /// Whether the first coefficient of a term that is no constant is negative.
    fn leads_negative(&self, num: Num) -> bool {
        matches!(&self[num], NumNode::Linear(parts, _) if parts[0].0 < 0)
    }

    pub fn is_zero(&mut self, num: Num) -> Prop {
        if let Some(value) = self.as_constant(num) {
            return Prop::TRUE.signed(value == 0);
        }
        let num = if self.leads_negative(num) { self.scaled(num, -1) } else { num };
        self.prop(PropNode::Zero(num))
    }

    pub fn at_most_zero(&mut self, num: Num) -> Prop {
        if let Some(value) = self.as_constant(num) {
            return Prop::TRUE.signed(value <= 0);
        }
        if !self.leads_negative(num) {
            return self.prop(PropNode::AtMostZero(num));
        }
        // Among integers, `num <= 0` fails exactly if `1 - num <= 0`.
        let opposite = self.linear(&[(-1, num)], 1);
        !self.prop(PropNode::AtMostZero(opposite))
    }

    pub fn equal(&mut self, a: Num, b: Num) -> Prop {
        let difference = self.difference(a, b);
        self.is_zero(difference)
    }

    pub fn less(&mut self, a: Num, b: Num) -> Prop {
        let difference = self.difference(b, a);
        !self.at_most_zero(difference)
    }

    /// Both ends of the range must be finite.
    pub fn within(&mut self, num: Num, range: Interval) -> Prop {
        if let Some(value) = range.value() {
            let difference = self.offset(num, -value);
            return self.is_zero(difference);
        }
        let shortfall = self.linear(&[(-1, num)], range.low);
        let excess = self.offset(num, -range.high);
        let ends = [self.at_most_zero(shortfall), self.at_most_zero(excess)];
        self.all(ends)
    }

    /// The operands of a conjunction, or else the proposition alone.
    pub fn conjuncts(&self, prop: Prop) -> Vec<Prop> {
        match &self[prop] {
            PropNode::All(parts) if prop.is_positive() => parts.clone(),
            _ => vec![prop],
        }
    }

    /// The operands of a disjunction, or else the proposition alone.
    pub fn disjuncts(&self, prop: Prop) -> Vec<Prop> {
        self.conjuncts(!prop).into_iter().map(Prop::not).collect()
    }

    /// A disjunction is stored as the negation of a conjunction.
    pub fn is_disjunction(&self, prop: Prop) -> bool {
        !prop.is_positive() && matches!(self[prop], PropNode::All(_))
    }

    pub fn all(&mut self, props: impl IntoIterator<Item = Prop>) -> Prop {
        let mut seen = FxHashSet::default();
        let mut parts = Vec::new();
        for part in props.into_iter().flat_map(|prop| self.conjuncts(prop)) {
            if seen.insert(part) {
                parts.push(part);
            }
        }
        if parts.iter().any(|&part| part == Prop::FALSE || seen.contains(&!part)) {
            return Prop::FALSE;
        }
        match parts[..] {
            [only] => only,
            _ => self.prop(PropNode::All(parts)),
        }
    }

    pub fn any(&mut self, props: impl IntoIterator<Item = Prop>) -> Prop {
        !self.all(props.into_iter().map(Prop::not))
    }

    pub fn either(&mut self, condition: Prop, then: Prop, otherwise: Prop) -> Prop {
        if then == otherwise {
            return then;
        }
        let cases = [self.all([condition, then]), self.all([!condition, otherwise])];
        self.any(cases)
    }

    pub fn iff(&mut self, a: Prop, b: Prop) -> Prop {
        self.either(a, b, !b)
    }
}
