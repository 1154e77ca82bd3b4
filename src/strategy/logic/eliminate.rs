//! Rids a proposition of its binders, given ranges for its free variables.
//!
//! Every solution of the proposition extends to one of the result. The converse fails only where a universal
//! variable has too many values to list and occurs under a product or a remainder, since it is then tried at
//! a few terms only. So "no solution" carries over, and a solution must be checked.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::binder::Isolated;
use super::{Interval, Num, NumNode, Operator, Prop, PropNode, Ranges, Substitution, Terms, Var, because};
use crate::budget::Stop;

/// With more test points than this, an unknown is the cheaper witness.
const MAX_TEST_POINTS: usize = 12;
const MAX_SUMMANDS: u64 = 4096;
const MAX_NODES: usize = 3_000_000;

pub(super) struct Eliminator {
    /// Grows by the variables that stand for witnesses and conditions.
    pub ranges: Ranges,
    /// What must hold of those that stand for conditions.
    pub definitions: Vec<Prop>,
    /// A variable with at most this many values is replaced by each of them.
    most_cases: u64,
    props: FxHashMap<Prop, Prop>,
    nums: FxHashMap<Num, Num>,
}

/// Terms at which to try a bound variable.
struct TestPoints {
    points: Vec<Num>,
    /// Whether the body holds at one of them if it holds anywhere.
    are_complete: bool,
}

/// The value of a variable at which a multiple of its product with `cofactor`, plus a rest, can be zero.
struct Quotient {
    value: Num,
    cofactor: Num,
}

impl Eliminator {
    pub fn new(ranges: Ranges, most_cases: u64) -> Eliminator {
        Eliminator {
            ranges,
            definitions: Vec::new(),
            most_cases,
            props: FxHashMap::default(),
            nums: FxHashMap::default(),
        }
    }

    /// The result may be weaker, so it is not the negation of the result for `!prop`.
    pub fn prop(&mut self, terms: &mut Terms, prop: Prop) -> Result<Prop, Stop> {
        if !terms.has_binder(prop) {
            return Ok(prop);
        }
        if let Some(&known) = self.props.get(&prop) {
            return Ok(known);
        }
        terms.budget.watch()?;
        if terms.size() > MAX_NODES {
            return Err(because("its quantifiers over integers have too many cases"));
        }
        let positive = prop.is_positive();
        let result = match terms[prop].clone() {
            // The negation is pushed inwards, as "and" and "or" stay true when their operands are weakened.
            PropNode::All(parts) => {
                let parts: Vec<Prop> =
                    parts.iter().map(|part| self.prop(terms, part.signed(positive))).try_collect()?;
                if positive { terms.all(parts) } else { terms.any(parts) }
            }
            PropNode::Zero(num) => {
                let num = self.num(terms, num)?;
                terms.is_zero(num).signed(positive)
            }
            PropNode::AtMostZero(num) => {
                let num = self.num(terms, num)?;
                terms.at_most_zero(num).signed(positive)
            }
            PropNode::Exists(var, body) => {
                let instances = self.instances(terms, var, body, positive)?;
                self.prop(terms, instances.signed(positive))?
            }
        };
        self.props.insert(prop, result);
        Ok(result)
    }

    /// What stands for "some `var` meets `body`", where that is claimed or, if not `positive`, denied.
    fn instances(&mut self, terms: &mut Terms, var: Var, body: Prop, positive: bool) -> Result<Prop, Stop> {
        if let Some(only) = self.only_value(terms, var, body) {
            return Ok(Substitution::one(var, only).prop(terms, body));
        }
        let range = terms.hull(body, &self.ranges, &[var])[0];
        if range.count() <= self.most_cases {
            return Ok(terms.any_of(var, range, body));
        }
        let TestPoints { mut points, are_complete } = test_points(terms, var, body);
        // A denial only gets weaker for being tried at too few points. A claim must not miss its witness.
        let serve_a_claim = are_complete && (points.len() <= MAX_TEST_POINTS || !range.is_finite());
        if positive && !serve_a_claim {
            if !range.is_finite() {
                return Err(because("a quantifier over integers has no bounds that could be found"));
            }
            points = vec![self.unknown(terms, range)];
        }
        let cases = points.into_iter().map(|point| Substitution::one(var, point).prop(terms, body)).collect_vec();
        Ok(terms.any(cases))
    }

    /// The quotient that `var` must be if an equation among the conjuncts is to hold. The equation stays in the
    /// body, so a quotient that was rounded makes it false.
    fn only_value(&self, terms: &mut Terms, var: Var, body: Prop) -> Option<Num> {
        for num in terms.equations(body) {
            // With a cofactor of zero, any value might do.
            if let Some(Quotient { value, cofactor }) = quotient(terms, num, var)
                && !terms.range(cofactor, &self.ranges).contains(0)
            {
                return Some(value);
            }
            if let Some(root) = terms.root(num, var) {
                return Some(root);
            }
        }
        None
    }

    fn unknown(&mut self, terms: &mut Terms, range: Interval) -> Num {
        let var = terms.fresh();
        self.ranges.push((var, range));
        terms.var(var)
    }

    fn num(&mut self, terms: &mut Terms, num: Num) -> Result<Num, Stop> {
        if !terms.num_has_binder(num) {
            return Ok(num);
        }
        if let Some(&known) = self.nums.get(&num) {
            return Ok(known);
        }
        let result = match terms[num].clone() {
            NumNode::Linear(mut parts, constant) => {
                for (_, part) in &mut parts {
                    *part = self.num(terms, *part)?;
                }
                terms.linear(&parts, constant)
            }
            NumNode::Binary(operator, a, b) => {
                let a = self.num(terms, a)?;
                let b = self.num(terms, b)?;
                terms.binary(operator, a, b)
            }
            NumNode::Choice(condition, a, b) => {
                let condition = self.condition(terms, condition)?;
                let a = self.num(terms, a)?;
                let b = self.num(terms, b)?;
                terms.choice(condition, a, b)
            }
            NumNode::Sum(var, guard, body) => {
                let sum = terms.expanded_sum(var, guard, body, &self.ranges)?;
                self.num(terms, sum)?
            }
            NumNode::Var(_) => num,
        };
        self.nums.insert(num, result);
        Ok(result)
    }

    /// A condition is both claimed and denied. Unless the two agree, a new unknown says which is the case, and is
    /// held to that one. The true answer is always open to it.
    fn condition(&mut self, terms: &mut Terms, condition: Prop) -> Result<Prop, Stop> {
        let claimed = self.prop(terms, condition)?;
        let denied = self.prop(terms, !condition)?;
        if claimed == !denied {
            return Ok(claimed);
        }
        let bit = self.unknown(terms, Interval { low: 0, high: 1 });
        let holds = terms.at_most_zero(bit);
        self.definitions.push(terms.either(holds, claimed, denied));
        Ok(holds)
    }
}

impl Terms {
    /// A sum written out, which has the same value while its free variables are within the ranges.
    pub(super) fn expanded_sum(&mut self, var: Var, guard: Prop, body: Num, ranges: &Ranges) -> Result<Num, Stop> {
        let range = self.hull(guard, ranges, &[var])[0];
        if range.count() > MAX_SUMMANDS {
            return Err(because(format!("it counts or adds up over more than {MAX_SUMMANDS} integers")));
        }
        Ok(self.sum_of(var, range, guard, body))
    }
}

/// Terms around each value of `var` at which a comparison changes.
///
/// If every comparison is linear in `var`, the body has one truth from each root to the next, and each such stretch
/// holds a neighbour of a root. Trying those is then trying all values.
fn test_points(terms: &mut Terms, var: Var, body: Prop) -> TestPoints {
    let mut outer = terms.free_in(body).to_vec();
    outer.retain(|&other| other != var);
    let comparisons = terms.subterms(body).comparisons;
    let mut compared = comparisons.into_iter().flat_map(|(_, num)| terms.branches(num, var)).collect_vec();
    compared.retain(|&num| terms.free_in_num(num).contains(&var));
    let mut roots = Vec::new();
    let mut are_complete = true;
    for num in compared {
        let linear_root = terms.root(num, var);
        are_complete &= linear_root.is_some();
        let Some(root) = linear_root.or_else(|| Some(quotient(terms, num, var)?.value)) else { continue };
        // A root that mentions the variable of an inner binder has no meaning out here.
        if terms.free_in_num(root).iter().all(|other| outer.contains(other)) {
            roots.push(root);
        } else {
            are_complete = false;
        }
    }
    let points = roots.into_iter().cartesian_product([0, -1, 1]).map(|(root, by)| terms.offset(root, by));
    let points = points.unique().collect_vec();
    TestPoints { are_complete: are_complete && !points.is_empty(), points }
}

/// For `factor * var * cofactor + rest`, the quotient of `-rest` by `factor * cofactor`.
fn quotient(terms: &mut Terms, num: Num, var: Var) -> Option<Quotient> {
    let Isolated { factor, part, rest } = terms.isolate(num, var)?;
    let cofactor = match terms[part] {
        NumNode::Binary(Operator::Multiply, a, b) if terms[a] == NumNode::Var(var) => b,
        NumNode::Binary(Operator::Multiply, a, b) if terms[b] == NumNode::Var(var) => a,
        _ => return None,
    };
    if terms.free_in_num(cofactor).contains(&var) {
        return None;
    }
    let dividend = terms.scaled(rest, -factor.signum());
    let divisor = terms.scaled(cofactor, factor.abs());
    Some(Quotient { value: terms.binary(Operator::Divide, dividend, divisor), cofactor })
}
