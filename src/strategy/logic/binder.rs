//! Builds the terms that bind a variable. A binder is stored only where no simpler form is known.
//!
//! Every rewrite here is an equivalence, for all values of the free variables.

use itertools::Itertools;

use super::{Interval, Num, NumNode, Operator, Prop, PropNode, Substitution, Terms, Var};

/// A variable with constant bounds is expanded if it has at most this many values…
const MAX_CASES: u64 = 128;
/// …and if the copies of its body have at most this many nodes.
const MAX_COPIED: u64 = 20_000;
const MAX_BRANCHES: usize = 16;

/// The term `factor * part + rest`, where some variable occurs in `part` and not in `rest`.
pub(super) struct Isolated {
    pub factor: i64,
    pub part: Num,
    pub rest: Num,
}

impl Terms {
    /// `None` unless `var` occurs in exactly one summand.
    pub(super) fn isolate(&mut self, num: Num, var: Var) -> Option<Isolated> {
        let (parts, constant) = self.summands(num);
        let (with, without): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|&(_, part)| self.free_in_num(part).contains(&var));
        let [(factor, part)] = with[..] else { return None };
        Some(Isolated { factor, part, rest: self.linear(&without, constant) })
    }

    /// The value of `var` at which `num` is zero, rounded towards zero, if `num` is a multiple of it and a rest.
    pub fn root(&mut self, num: Num, var: Var) -> Option<Num> {
        let Isolated { factor, part, rest } = self.isolate(num, var)?;
        if self[part] != NumNode::Var(var) {
            return None;
        }
        let dividend = self.scaled(rest, -factor.signum());
        let divisor = self.constant(factor.abs());
        Some(self.binary(Operator::Divide, dividend, divisor))
    }

    /// The condition of a choice in the sum that depends on `var`, and the sum with each branch in its place.
    fn lift_choice(&mut self, num: Num, var: Var) -> Option<(Prop, [Num; 2])> {
        let (parts, _) = self.summands(num);
        for (factor, part) in parts {
            if let NumNode::Choice(condition, a, b) = self[part]
                && self.free_in_num(part).contains(&var)
            {
                let replaced = |branch| self.linear(&[(1, num), (-factor, part), (factor, branch)], 0);
                return Some((condition, [a, b].map(replaced)));
            }
        }
        None
    }

    /// Terms one of which always equals `num`: the choices that depend on `var` are replaced by their branches.
    pub fn branches(&mut self, num: Num, var: Var) -> Vec<Num> {
        let mut pending = vec![num];
        let mut done = Vec::new();
        while let Some(num) = pending.pop() {
            match self.lift_choice(num, var) {
                Some((_, both)) if pending.len() + done.len() < MAX_BRANCHES => pending.extend(both),
                _ => done.push(num),
            }
        }
        done
    }

    /// The terms that the conjuncts of a proposition set to zero.
    pub(super) fn equations(&self, prop: Prop) -> Vec<Num> {
        let equation = |part: Prop| match self[part] {
            PropNode::Zero(num) if part.is_positive() => Some(num),
            _ => None,
        };
        self.conjuncts(prop).into_iter().filter_map(equation).collect()
    }

    /// The term that an equation among the conjuncts gives for `var`.
    pub fn definition(&mut self, var: Var, prop: Prop) -> Option<Num> {
        for num in self.equations(prop) {
            // With any other factor, the root would be rounded.
            if let Some(Isolated { factor: 1 | -1, .. }) = self.isolate(num, var)
                && let Some(root) = self.root(num, var)
            {
                return Some(root);
            }
        }
        None
    }

    pub fn exists(&mut self, var: Var, body: Prop) -> Prop {
        if !self.free_in(body).contains(&var) {
            return body;
        }
        if self.is_disjunction(body) {
            let cases = self.disjuncts(body);
            return self.exists_in_any(var, cases);
        }
        let (inner, mut outer): (Vec<_>, Vec<_>) =
            self.conjuncts(body).into_iter().partition(|&part| self.free_in(part).contains(&var));
        if !outer.is_empty() {
            let inner = self.all(inner);
            outer.push(self.exists(var, inner));
            return self.all(outer);
        }
        // The body can hold at no other value than the one that it defines.
        if let Some(value) = self.definition(var, body) {
            return Substitution::one(var, value).prop(self, body);
        }
        if let Some(range) = self.few_values(var, body, 0) {
            return self.any_of(var, range, body);
        }
        let is_rest_simple = |terms: &Terms, place: usize| {
            let is_comparison = |&part: &Prop| matches!(terms[part], PropNode::Zero(_) | PropNode::AtMostZero(_));
            inner[..place].iter().chain(&inner[place + 1..]).all(is_comparison)
        };
        for (place, &part) in inner.iter().enumerate() {
            if let Some(cases) = self.defining_split(var, part, is_rest_simple(self, place)) {
                let body_in_case = |case| self.all([&inner[..place], &[case], &inner[place + 1..]].concat());
                let bodies = cases.into_iter().map(body_in_case).collect();
                return self.exists_in_any(var, bodies);
            }
        }
        self.prop(PropNode::Exists(var, body))
    }

    /// "Some" distributes over "or".
    fn exists_in_any(&mut self, var: Var, cases: Vec<Prop>) -> Prop {
        let cases = cases.into_iter().map(|case| self.exists(var, case)).collect_vec();
        self.any(cases)
    }

    /// The cases of a short disjunction, or of an equation with a choice, if each gives a term for `var`. Where the rest
    /// of the body is cheap to copy, it is enough that one does.
    fn defining_split(&mut self, var: Var, prop: Prop, is_rest_simple: bool) -> Option<Vec<Prop>> {
        let cases = match self[prop] {
            PropNode::All(_) if !prop.is_positive() => self.disjuncts(prop),
            PropNode::Zero(num) if prop.is_positive() => {
                let (condition, [then, otherwise]) = self.lift_choice(num, var)?;
                let then = self.is_zero(then);
                let otherwise = self.is_zero(otherwise);
                vec![self.all([condition, then]), self.all([!condition, otherwise])]
            }
            _ => return None,
        };
        if cases.len() > MAX_BRANCHES {
            return None;
        }
        let defining = cases.iter().filter(|&&case| self.definition(var, case).is_some()).count();
        let is_useful = defining == cases.len() || (defining > 0 && is_rest_simple);
        is_useful.then_some(cases)
    }

    pub fn exists_all(&mut self, vars: &[Var], body: Prop) -> Prop {
        vars.iter().rev().fold(body, |body, &var| self.exists(var, body))
    }

    /// The sum of `body` over the values of `var` that meet `guard`.
    pub fn sum(&mut self, var: Var, guard: Prop, body: Num) -> Num {
        // At most one value meets a guard that defines the variable.
        if let Some(value) = self.definition(var, guard) {
            let term = self.only_if(guard, body);
            return Substitution::one(var, value).num(self, term);
        }
        match self.few_values(var, guard, self.nums.outlines[body.0 as usize].weight) {
            Some(range) => self.sum_of(var, range, guard, body),
            None => self.num(NumNode::Sum(var, guard, body)),
        }
    }

    /// A range outside which `prop` is false whatever the other variables are, if it is worth expanding.
    fn few_values(&self, var: Var, prop: Prop, more_weight: u32) -> Option<Interval> {
        let range = self.hull(prop, &[], &[var])[0];
        let weight = u64::from(self.props.outlines[prop.node()].weight) + u64::from(more_weight);
        (range.count() <= MAX_CASES && range.count() * weight <= MAX_COPIED).then_some(range)
    }

    /// That the body holds for some value in the range.
    pub(super) fn any_of(&mut self, var: Var, range: Interval, body: Prop) -> Prop {
        let cases = range.values().map(|value| Substitution::one(var, self.constant(value)).prop(self, body));
        let cases = cases.collect_vec();
        self.any(cases)
    }

    /// The sum of the body over the values in the range that meet the guard.
    pub(super) fn sum_of(&mut self, var: Var, range: Interval, guard: Prop, body: Num) -> Num {
        let term = self.only_if(guard, body);
        let cases = range.values().map(|value| Substitution::one(var, self.constant(value)).num(self, term));
        let cases = cases.collect_vec();
        self.total(cases)
    }
}
