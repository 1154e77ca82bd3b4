//! Puts terms in the place of variables. The result is built anew, so it is simplified as any other term is.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Num, NumNode, Prop, PropNode, Terms, Var};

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

    /// Replaces a proposition, which is no negation, by its truth.
    pub(super) fn assuming(terms: &mut Terms, prop: Prop, truth: bool) -> Substitution {
        let vars = terms.free_in(prop).to_vec();
        let mut substitution = Substitution::renaming(terms, &vars, &vars);
        substitution.props.insert(prop, Prop::TRUE.signed(truth));
        substitution
    }

    fn touches(&self, free: &[Var]) -> bool {
        free.iter().any(|var| self.values.contains_key(var))
    }

    /// The substitution inside a binder, which renames its variable so that nothing is captured.
    fn under(&self, terms: &mut Terms, bound: Var) -> (Var, Substitution) {
        let fresh = terms.fresh();
        let mut values = self.values.clone();
        values.insert(bound, terms.var(fresh));
        (fresh, Substitution { values, ..Substitution::default() })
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
                let a = self.num(terms, a);
                let b = self.num(terms, b);
                terms.binary(operator, a, b)
            }
            NumNode::Choice(condition, a, b) => {
                let condition = self.prop(terms, condition);
                let a = self.num(terms, a);
                let b = self.num(terms, b);
                terms.choice(condition, a, b)
            }
            NumNode::Sum(var, guard, body) => {
                let (var, mut inner) = self.under(terms, var);
                let guard = inner.prop(terms, guard);
                let body = inner.num(terms, body);
                terms.sum(var, guard, body)
            }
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
