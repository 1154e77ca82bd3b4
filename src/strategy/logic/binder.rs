//! Substitution, and the terms that bind a variable. A binder is built only where no simpler form is known.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Interval, Num, NumNode, Prop, PropNode, Terms, Var};

/// A variable with constant bounds is expanded if it has at most this many values…
const MAX_CASES: u64 = 128;
/// …and if the copies of its body have at most this many nodes.
const MAX_COPIED: u64 = 20_000;
const MAX_BRANCHES: usize = 16;

/// Replaces variables by terms, all at once. It remembers its results.
#[derive(Default)]
pub struct Substitution {
    values: FxHashMap<Var, Num>,
    nums: FxHashMap<Num, Num>,
    props: FxHashMap<Prop, Prop>,
}

impl FromIterator<(Var, Num)> for Substitution {
    fn from_iter<I: IntoIterator<Item = (Var, Num)>>(pairs: I) -> Substitution {
        Substitution { values: pairs.into_iter().collect(), ..Substitution::default() }
    }
}

impl Substitution {
    pub fn one(var: Var, value: Num) -> Substitution {
        Substitution::from_iter([(var, value)])
    }

    /// Replaces each variable of `from` by the one of `to` in its place.
    pub fn renaming(terms: &mut Terms, from: &[Var], to: &[Var]) -> Substitution {
        from.iter().zip(to).map(|(&old, &new)| (old, terms.var(new))).collect()
    }

    fn touches(&self, free: &[Var]) -> bool {
        free.iter().any(|var| self.values.contains_key(var))
    }

    /// The substitution inside a binder, which renames its variable so that nothing is captured.
    fn under(&self, terms: &mut Terms, bound: Var) -> (Var, Substitution) {
        let fresh = terms.fresh();
        (fresh, self.values.iter().map(|(&var, &value)| (var, value)).chain([(bound, terms.var(fresh))]).collect())
    }

    pub fn num(&mut self, terms: &mut Terms, num: Num) -> Num {
        if !self.touches(terms.free_in_num(num)) {
            return num;
        }
        if let Some(&known) = self.nums.get(&num) {
            return known;
        }
        let result = match terms[num].clone() {
            NumNode::Var(var) => self.values[&var],
            NumNode::Linear(parts, constant) => {
                let parts = parts.into_iter().map(|(factor, part)| (factor, self.num(terms, part))).collect_vec();
                terms.linear(&parts, constant)
            }
            NumNode::Binary(operator, a, b) => {
                let (a, b) = (self.num(terms, a), self.num(terms, b));
                terms.binary(operator, a, b)
            }
            NumNode::Choice(condition, a, b) => {
                let (condition, a, b) = (self.prop(terms, condition), self.num(terms, a), self.num(terms, b));
                terms.choice(condition, a, b)
            }
            NumNode::Sum(var, guard, body) => {
                let (var, mut inner) = self.under(terms, var);
                let (guard, body) = (inner.prop(terms, guard), inner.num(terms, body));
                terms.sum(var, guard, body)
            }
            NumNode::Undefined => num,
        };
        self.nums.insert(num, result);
        result
    }

    pub fn prop(&mut self, terms: &mut Terms, prop: Prop) -> Prop {
        if !prop.is_positive() {
            return !self.prop(terms, !prop);
        }
        if !self.touches(terms.free_in(prop)) {
            return prop;
        }
        if let Some(&known) = self.props.get(&prop) {
            return known;
        }
        let result = match terms[prop].clone() {
            PropNode::All(parts) => {
                let parts = parts.into_iter().map(|part| self.prop(terms, part)).collect_vec();
                terms.all(parts)
            }
            PropNode::Zero(num) => {
                let num = self.num(terms, num);
                terms.is_zero(num)
            }
            PropNode::AtMostZero(num) => {
                let num = self.num(terms, num);
                terms.at_most_zero(num)
            }
            PropNode::Exists(var, body) => {
                let (var, mut inner) = self.under(terms, var);
                let body = inner.prop(terms, body);
                terms.exists(var, body)
            }
        };
        self.props.insert(prop, result);
        result
    }
}

impl Terms {
    /// `(c, rest)` such that the term is `c * part + rest`, if `var` occurs in `part` and nowhere else.
    pub(super) fn isolate(&mut self, num: Num, var: Var) -> Option<(i64, Num, Num)> {
        let (parts, constant) = self.summands(num);
        let (with, without): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|part| self.free_in_num(part.1).contains(&var));
        let [(factor, part)] = with[..] else { return None };
        Some((factor, part, self.linear(&without, constant)))
    }

    /// The value of `var` at which `num` is zero, rounded towards zero, if `num` is a multiple of it and a rest.
    pub fn root(&mut self, num: Num, var: Var) -> Option<Num> {
        let (factor, _, rest) = self.isolate(num, var).filter(|it| self[it.1] == NumNode::Var(var))?;
        let (rest, divisor) = (self.linear(&[(-factor.signum(), rest)], 0), self.constant(factor.abs()));
        Some(self.binary(super::Operator::Divide, rest, divisor))
    }

    /// The condition of a choice in the sum that depends on `var`, and the sum with each branch in its place.
    fn lifted(&mut self, num: Num, var: Var) -> Option<(Prop, [Num; 2])> {
        self.summands(num).0.into_iter().find_map(|(factor, part)| match self[part] {
            NumNode::Choice(condition, a, b) if self.free_in_num(part).contains(&var) => {
                Some((condition, [a, b].map(|branch| self.linear(&[(1, num), (-factor, part), (factor, branch)], 0))))
            }
            _ => None,
        })
    }

    /// Terms one of which always equals `num`: the choices that depend on `var` are replaced by their branches.
    pub fn branches(&mut self, num: Num, var: Var) -> Vec<Num> {
        let (mut pending, mut done) = (vec![num], Vec::new());
        while let Some(num) = pending.pop() {
            match self.lifted(num, var).filter(|_| pending.len() + done.len() < MAX_BRANCHES) {
                Some((_, both)) => pending.extend(both),
                None => done.push(num),
            }
        }
        done
    }

    /// The term that an equation among the conjuncts gives for `var`.
    pub fn definition(&mut self, var: Var, prop: Prop) -> Option<Num> {
        self.conjuncts(prop).into_iter().filter(|part| part.is_positive()).find_map(|part| {
            let PropNode::Zero(num) = self[part] else { return None };
            self.isolate(num, var).filter(|it| it.0.abs() == 1).and_then(|_| self.root(num, var))
        })
    }

    pub fn exists(&mut self, var: Var, body: Prop) -> Prop {
        if !self.free_in(body).contains(&var) {
            return body;
        }
        if !body.is_positive() && matches!(self[body], PropNode::All(_)) {
            let cases = self.conjuncts(!body).into_iter().map(|case| self.exists(var, !case)).collect_vec();
            return self.any(cases);
        }
        let (inner, mut outer): (Vec<_>, Vec<_>) =
            self.conjuncts(body).into_iter().partition(|&part| self.free_in(part).contains(&var));
        if !outer.is_empty() {
            let inner = self.all(inner);
            outer.push(self.exists(var, inner));
            return self.all(outer);
        }
        if let Some(value) = self.definition(var, body) {
            return Substitution::one(var, value).prop(self, body);
        }
        if let Some(range) = self.few_values(var, body, 0) {
            return self.any_of(var, range, body);
        }
        let Some((at, cases)) = (0..inner.len()).find_map(|at| Some((at, self.defining_split(var, inner[at])?))) else {
            return self.prop(PropNode::Exists(var, body));
        };
        let case = |case| {
            let body = self.all([&inner[..at], &[case], &inner[at + 1..]].concat());
            self.exists(var, body)
        };
        let cases = cases.into_iter().map(case).collect_vec();
        self.any(cases)
    }

    /// The cases of a short disjunction, or of an equation with a choice, if each gives a term for `var`.
    fn defining_split(&mut self, var: Var, prop: Prop) -> Option<Vec<Prop>> {
        let cases = match self[prop] {
            PropNode::All(ref denied) if !prop.is_positive() => denied.iter().map(|&case| !case).collect_vec(),
            PropNode::Zero(num) if prop.is_positive() => {
                let (condition, both) = self.lifted(num, var)?;
                let case = |(branch, holds)| {
                    let equation = self.is_zero(branch);
                    self.all([condition.signed(holds), equation])
                };
                both.into_iter().zip([true, false]).map(case).collect()
            }
            _ => return None,
        };
        (cases.len() <= MAX_BRANCHES && cases.iter().all(|&it| self.definition(var, it).is_some())).then_some(cases)
    }

    pub fn exists_all(&mut self, vars: &[Var], body: Prop) -> Prop {
        vars.iter().rev().fold(body, |body, &var| self.exists(var, body))
    }

    /// The sum of `body` over the values of `var` that meet `guard`.
    pub fn sum(&mut self, var: Var, guard: Prop, body: Num) -> Num {
        if let Some(value) = self.definition(var, guard) {
            let term = self.only_if(guard, body);
            return Substitution::one(var, value).num(self, term);
        }
        match self.few_values(var, guard, self.nums.outlines[body.0 as usize].weight) {
            Some(range) => self.sum_of(var, range, guard, body),
            None => self.num(NumNode::Sum(var, guard, body)),
        }
    }

    fn few_values(&self, var: Var, prop: Prop, more_weight: u32) -> Option<Interval> {
        let range = self.hull(prop, &[], &[var])[0];
        let weight = u64::from(self.props.outlines[prop.node()].weight) + u64::from(more_weight);
        (range.count() <= MAX_CASES && range.count() * weight <= MAX_COPIED).then_some(range)
    }

    pub(super) fn any_of(&mut self, var: Var, range: Interval, body: Prop) -> Prop {
        let cases = range.values().map(|value| Substitution::one(var, self.constant(value)).prop(self, body));
        let cases = cases.collect_vec();
        self.any(cases)
    }

    pub(super) fn sum_of(&mut self, var: Var, range: Interval, guard: Prop, body: Num) -> Num {
        let term = self.only_if(guard, body);
        let cases = range.values().map(|value| Substitution::one(var, self.constant(value)).num(self, term));
        let cases = cases.collect_vec();
        self.total(cases)
    }
}
