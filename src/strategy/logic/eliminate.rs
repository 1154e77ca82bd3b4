//! Rids a proposition of its binders, given ranges for its free variables.
//!
//! Every solution of the proposition extends to one of the result. The converse fails only where a universal
//! variable has too many values to list and occurs under a product or a remainder, since it is then tried at
//! a few terms only. So "no solution" carries over, and a solution must be checked.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Interval, Num, NumNode, Operator, Prop, PropNode, Ranges, Substitution, Terms, Var, because};
use crate::budget::Stop;

/// A variable with at most this many values is replaced by each of them.
const MAX_CASES: u64 = 256;
const MAX_SUMMANDS: u64 = 4096;
const MAX_NODES: usize = 3_000_000;

#[derive(Default)]
pub(super) struct Eliminator {
    /// Grows by the variables that stand for witnesses and conditions.
    pub ranges: Ranges,
    /// What must hold of those that stand for conditions.
    pub definitions: Vec<Prop>,
    props: FxHashMap<Prop, Prop>,
    nums: FxHashMap<Num, Num>,
}

impl Eliminator {
    pub fn prop(&mut self, terms: &mut Terms, prop: Prop) -> Result<Prop, Stop> {
        if !terms.has_binder(prop) {
            return Ok(prop);
        }
        if let Some(&known) = self.props.get(&prop) {
            return Ok(known);
        }
        if terms.size() > MAX_NODES {
            return Err(because("its quantifiers over integers have too many cases"));
        }
        let positive = prop.is_positive();
        let result = match terms[prop].clone() {
            PropNode::All(parts) => {
                let parts = parts.into_iter().map(|part| Ok(self.prop(terms, part.signed(positive))?.signed(positive)));
                let parts = parts.collect::<Result<Vec<_>, Stop>>()?;
                terms.all(parts).signed(positive)
            }
            PropNode::Zero(num) => self.num(terms, num).map(|num| terms.is_zero(num).signed(positive))?,
            PropNode::AtMostZero(num) => self.num(terms, num).map(|num| terms.at_most_zero(num).signed(positive))?,
            PropNode::Exists(var, body) => {
                let cases = self.cases(terms, var, body, positive)?;
                self.prop(terms, cases.signed(positive))?
            }
        };
        self.props.insert(prop, result);
        Ok(result)
    }

    /// What stands for "some `var` meets `body`", where that is claimed or, if not `positive`, denied.
    fn cases(&mut self, terms: &mut Terms, var: Var, body: Prop, positive: bool) -> Result<Prop, Stop> {
        if let Some(only) = self.only_value(terms, var, body) {
            return Ok(Substitution::one(var, only).prop(terms, body));
        }
        let range = terms.hull(body, &self.ranges, &[var])[0];
        if range.count() <= MAX_CASES {
            return Ok(terms.any_of(var, range, body));
        }
        let (points, suffice) = test_points(terms, var, body);
        let points = match positive {
            true if suffice && (points.len() <= 12 || !range.is_finite()) => points,
            true if range.is_finite() => vec![self.unknown(terms, range)],
            true => return Err(because("a quantifier over integers has no bounds that could be found")),
            false => points,
        };
        let cases = points.into_iter().map(|point| Substitution::one(var, point).prop(terms, body)).collect_vec();
        Ok(terms.any(cases))
    }

    /// The quotient that `var` must be if an equation among the conjuncts is to hold.
    fn only_value(&self, terms: &mut Terms, var: Var, body: Prop) -> Option<Num> {
        terms.conjuncts(body).into_iter().filter(|part| part.is_positive()).find_map(|part| {
            let PropNode::Zero(num) = terms[part] else { return None };
            let quotient = cofactor(terms, num, var).filter(|it| !terms.range(it.1, &self.ranges).contains(0));
            quotient.map(|it| it.0).or_else(|| terms.root(num, var))
        })
    }

    fn unknown(&mut self, terms: &mut Terms, range: Interval) -> Num {
        let var = terms.fresh();
        self.ranges.push((var, range));
        terms.var(var)
    }

    fn num(&mut self, terms: &mut Terms, num: Num) -> Result<Num, Stop> {
        if !terms.nums.outlines[num.0 as usize].has_binder {
            return Ok(num);
        }
        if let Some(&known) = self.nums.get(&num) {
            return Ok(known);
        }
        let result = match terms[num].clone() {
            NumNode::Linear(parts, constant) => {
                let parts = parts.into_iter().map(|(by, part)| Ok((by, self.num(terms, part)?)));
                let parts = parts.collect::<Result<Vec<_>, Stop>>()?;
                terms.linear(&parts, constant)
            }
            NumNode::Binary(operator, a, b) => {
                let (a, b) = (self.num(terms, a)?, self.num(terms, b)?);
                terms.binary(operator, a, b)
            }
            NumNode::Choice(condition, a, b) => {
                let (condition, a, b) = (self.condition(terms, condition)?, self.num(terms, a)?, self.num(terms, b)?);
                terms.choice(condition, a, b)
            }
            NumNode::Sum(var, guard, body) => {
                let range = terms.hull(guard, &self.ranges, &[var])[0];
                if range.count() > MAX_SUMMANDS {
                    let why = format!("it counts or adds up over more than {MAX_SUMMANDS} integers");
                    return Err(because(why));
                }
                let sum = terms.sum_of(var, range, guard, body);
                self.num(terms, sum)?
            }
            NumNode::Var(_) | NumNode::Undefined => num,
        };
        self.nums.insert(num, result);
        Ok(result)
    }

    /// A condition is both claimed and denied.
    fn condition(&mut self, terms: &mut Terms, condition: Prop) -> Result<Prop, Stop> {
        let (yes, no) = (self.prop(terms, condition)?, self.prop(terms, !condition)?);
        if yes == !no {
            return Ok(yes);
        }
        let bit = self.unknown(terms, Interval { low: 0, high: 1 });
        let holds = terms.at_most_zero(bit);
        self.definitions.push(terms.either(holds, yes, no));
        Ok(holds)
    }
}

/// Terms around each value of `var` at which a comparison changes, and whether trying them is trying all values.
fn test_points(terms: &mut Terms, var: Var, body: Prop) -> (Vec<Num>, bool) {
    let mut outer = terms.free_in(body).to_vec();
    outer.retain(|&other| other != var);
    let (mut roots, mut suffice) = (Vec::new(), true);
    let compared =
        terms.subterms(body).1.into_iter().flat_map(|(_, compared)| terms.branches(compared, var)).collect_vec();
    for compared in compared {
        if terms.free_in_num(compared).contains(&var) {
            let exact = terms.root(compared, var);
            let root = exact.or_else(|| cofactor(terms, compared, var).map(|it| it.0));
            let root = root.filter(|&root| terms.free_in_num(root).iter().all(|other| outer.contains(other)));
            suffice &= exact.and(root).is_some();
            roots.extend(root);
        }
    }
    let points = roots.into_iter().cartesian_product([0, -1, 1]).map(|(root, by)| terms.offset(root, by));
    let points = points.unique().collect_vec();
    let suffice = suffice && !points.is_empty();
    (points, suffice)
}

/// For `c * var * other + rest`, the quotient of `-rest` by `c * other`, and `other`.
fn cofactor(terms: &mut Terms, num: Num, var: Var) -> Option<(Num, Num)> {
    let (factor, part, rest) = terms.isolate(num, var)?;
    let NumNode::Binary(Operator::Multiply, a, b) = terms[part] else { return None };
    let other = [(a, b), (b, a)].into_iter().find(|pair| terms[pair.0] == NumNode::Var(var))?.1;
    let (rest, divisor) = (terms.linear(&[(-factor.signum(), rest)], 0), terms.linear(&[(factor.abs(), other)], 0));
    (!terms.free_in_num(other).contains(&var)).then(|| (terms.binary(Operator::Divide, rest, divisor), other))
}
