//! Makes terms linear, by giving the simplex method an unknown for each variable, choice and quotient in them.
//!
//! Each but the variables comes with a definition: a proposition that is true for all values, and ties it to its operands.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lemmas::Lemmas;
use super::simplex::{Form, Simplex, gcd};
use super::{Interval, Num, NumNode, Operator, Prop, Terms, because};
use crate::budget::Stop;

const MAX_UNKNOWNS: usize = 120;
/// Each remainder calls for reasoning about divisibility, at which decision diagrams are better.
const MAX_DIVISIONS: usize = 30;
/// A quotient up to this is small.
const MAX_QUOTIENT: i64 = 3;

#[derive(Default)]
pub(super) struct Unknowns {
    places: FxHashMap<Num, usize>,
    definitions: FxHashMap<Num, Prop>,
    /// Dividends with their divisors.
    divisions: FxHashSet<(Num, Num)>,
    /// Those whose divisor is no constant.
    inexact: Vec<(Num, Num)>,
    lemmas: Lemmas,
}

/// `factor * form + constant`. The coefficients of the form have no common factor, and the first is positive.
pub(super) struct Sum {
    pub factor: i64,
    pub form: Form,
    pub constant: i64,
}

pub(super) fn not_linear() -> Stop {
    because("its arithmetic is not linear with small numbers")
}

impl Unknowns {
    pub fn add(&mut self, num: Num, simplex: &mut Simplex) -> Result<(), Stop> {
        if simplex.unknowns() == MAX_UNKNOWNS {
            return Err(because("it has too many unknowns for the simplex method"));
        }
        self.places.insert(num, simplex.add_unknown());
        Ok(())
    }

    /// Adds the unknowns that the proposition needs besides its variables, and gives the new definitions.
    pub fn define(&mut self, terms: &mut Terms, prop: Prop, simplex: &mut Simplex) -> Result<Vec<Prop>, Stop> {
        let mut definitions = Vec::new();
        for num in terms.subterms(prop).nums {
            if self.definitions.contains_key(&num) {
                continue;
            }
            let (unknown, definition) = match terms[num] {
                NumNode::Var(_) | NumNode::Linear(..) => continue,
                NumNode::Choice(condition, then, otherwise) => {
                    let [is_then, is_otherwise] = [then, otherwise].map(|branch| terms.equal(num, branch));
                    (num, terms.either(condition, is_then, is_otherwise))
                }
                // Of a remainder by an unknown only the lemmas are linear. They may let a false solution through.
                NumNode::Binary(Operator::Remainder, dividend, divisor) if terms.as_constant(divisor).is_none() => {
                    self.divisions.insert((dividend, divisor));
                    self.inexact.push((dividend, divisor));
                    let truths = self.lemmas.about_remainder(terms, num, dividend, divisor);
                    (num, terms.all(truths))
                }
                NumNode::Binary(Operator::Divide | Operator::Remainder, dividend, divisor) => {
                    self.divisions.insert((dividend, divisor));
                    let remainder = terms.binary(Operator::Remainder, dividend, divisor);
                    let definition = remainder_range(terms, remainder, dividend, divisor)?;
                    self.definitions.insert(remainder, definition);
                    (terms.binary(Operator::Divide, dividend, divisor), definition)
                }
                _ => return Err(not_linear()),
            };
            if self.divisions.len() > MAX_DIVISIONS {
                return Err(because("it has too many remainders for the simplex method"));
            }
            self.add(unknown, simplex)?;
            self.definitions.insert(unknown, definition);
            definitions.push(definition);
        }
        Ok(definitions)
    }

    /// That each remainder by an unknown has a small quotient. That is linear, and lets no false solution through.
    pub fn small_quotients(&self, terms: &mut Terms) -> Prop {
        let mut each = Vec::new();
        for &(dividend, divisor) in &self.inexact {
            let remainder = terms.binary(Operator::Remainder, dividend, divisor);
            let zero = terms.constant(0);
            let cases = (0..=MAX_QUOTIENT).map(|times| {
                let rest = terms.linear(&[(1, dividend), (-times, divisor)], 0);
                terms.equal(remainder, rest)
            });
            let cases = cases.collect_vec();
            each.extend([terms.any(cases), !terms.less(remainder, zero), terms.less(remainder, divisor)]);
        }
        terms.all(each)
    }

    /// Those of the term's summands.
    pub fn definitions_in(&self, terms: &Terms, num: Num) -> Vec<Prop> {
        terms.summands(num).0.iter().filter_map(|(_, part)| self.definitions.get(part)).copied().collect()
    }

    /// The term as a sum of unknowns.
    pub fn sum(&self, terms: &mut Terms, num: Num) -> Result<Sum, Stop> {
        let num = without_remainders(terms, num);
        let (parts, constant) = terms.summands(num);
        let placed = |(coefficient, part): (i64, Num)| Some((*self.places.get(&part)?, coefficient));
        let mut form: Form = parts.into_iter().map(placed).collect::<Option<_>>().ok_or_else(not_linear)?;
        form.sort_unstable();
        // A sum that was too large to flatten may hold an unknown twice, which does no harm.
        let common = form.iter().fold(0, |all, &(_, coefficient)| gcd(all, coefficient));
        let factor = form.first().map_or(1, |&(_, first)| common * first.signum());
        let form = form.into_iter().map(|(place, coefficient)| (place, coefficient / factor)).collect();
        Ok(Sum { factor, form, constant })
    }
}

/// Writes each summand `a % c`, for a constant `c`, as `a - c * (a / c)`.
fn without_remainders(terms: &mut Terms, num: Num) -> Num {
    let (parts, constant) = terms.summands(num);
    let rewritten = |(factor, part): (i64, Num)| match terms[part] {
        NumNode::Binary(Operator::Remainder, dividend, divisor) => {
            let Some(by) = terms.as_constant(divisor) else { return (factor, part) };
            let quotient = terms.binary(Operator::Divide, dividend, divisor);
            let dividend = without_remainders(terms, dividend);
            (factor, terms.linear(&[(1, dividend), (-by, quotient)], 0))
        }
        _ => (factor, part),
    };
    let parts = parts.into_iter().map(rewritten).collect_vec();
    terms.linear(&parts, constant)
}

/// The remainder has the sign of the dividend, and is nearer to zero than the divisor. That fixes the quotient.
fn remainder_range(terms: &mut Terms, remainder: Num, dividend: Num, divisor: Num) -> Result<Prop, Stop> {
    let by = terms.as_constant(divisor).filter(|&by| by > 1).ok_or_else(not_linear)?;
    let zero = terms.constant(0);
    let is_negative = terms.less(dividend, zero);
    let below = terms.within(remainder, Interval { low: 1 - by, high: 0 });
    let above = terms.within(remainder, Interval { low: 0, high: by - 1 });
    Ok(terms.either(is_negative, below, above))
}
