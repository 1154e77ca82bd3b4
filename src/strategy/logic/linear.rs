//! Decides a proposition of linear integer arithmetic, at a cost that does not depend on the size of the numbers.
//!
//! A SAT solver chooses which inequalities hold, and `simplex` says whether numbers can meet them. Each conflict is
//! ruled out and the solver asked again (lazy SMT). A choice, a quotient and a remainder are further unknowns, tied to
//! their operands by a definition that is always true. So "no solution" is sound, and a solution is evaluated again.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::eliminate::Eliminator;
use super::lemmas::Lemmas;
use super::simplex::{Feasibility, Inequality, Simplex, gcd};
use super::solver::satisfy;
use super::{Interval, Num, NumNode, Operator, Prop, PropNode, Ranges, Terms, Var, because};
use crate::budget::{Budget, Stop};
use crate::circuit::{Circuit, Clausifier, Lit, Valuation};
use crate::sat::{Backend, Engine};

/// A bound variable with more values than this is tried only where a comparison changes.
const MAX_CASES: u64 = 8;
const MAX_UNKNOWNS: usize = 120;
/// Each remainder calls for reasoning about divisibility, at which this method is poor.
const MAX_DIVISIONS: usize = 12;
/// How often a fractional solution may be split on, along one path.
const MAX_BRANCHINGS: usize = 8;
/// Larger numbers could overflow in the simplex method.
const MAX_LIMIT: i128 = 1 << 58;

/// A solver for one proposition. Work that the budget cuts short is not lost to the next call.
pub struct Linear {
    prop: Prop,
    vars: Vec<Var>,
    /// The proposition without binders, and with the ranges.
    plain: Prop,
    /// The place of each unknown. The variables come first.
    places: FxHashMap<Num, usize>,
    definitions: FxHashMap<Num, Prop>,
    /// Each equation as two inequalities.
    equations: FxHashMap<Prop, Prop>,
    inequalities: FxHashMap<Prop, Inequality>,
    lits: FxHashMap<Prop, Lit>,
    circuit: Circuit,
    clauses: Clausifier,
    engine: Engine,
    simplex: Simplex,
}

impl Linear {
    /// An error if the proposition is not linear, or a range is infinite.
    pub fn new(terms: &mut Terms, prop: Prop, ranges: Ranges, backend: &Backend) -> Result<Linear, Stop> {
        // Refusing early saves the work of eliminating binders.
        definitions(terms, prop)?;
        let vars = ranges.iter().map(|&(var, _)| var).collect();
        let mut eliminator = Eliminator::new(ranges, MAX_CASES);
        let mut parts = vec![eliminator.prop(terms, prop)?];
        parts.append(&mut eliminator.definitions);
        let mut unknowns = Vec::new();
        for &(var, range) in &eliminator.ranges {
            if !range.is_finite() {
                return Err(because("an integer has no bounds that could be found"));
            }
            let num = terms.var(var);
            unknowns.push(num);
            parts.push(terms.within(num, range));
        }
        let plain = terms.all(parts);
        let defined = definitions(terms, plain)?;
        unknowns.extend(defined.iter().map(|&(num, _)| num));
        if unknowns.len() > MAX_UNKNOWNS {
            return Err(because("it has too many unknowns for the simplex method"));
        }
        let mut linear = Linear {
            prop,
            vars,
            plain,
            simplex: Simplex::new(unknowns.len()),
            places: unknowns.into_iter().zip(0..).collect(),
            definitions: defined.iter().copied().collect(),
            equations: FxHashMap::default(),
            inequalities: FxHashMap::default(),
            lits: FxHashMap::default(),
            circuit: Circuit::default(),
            clauses: Clausifier::default(),
            engine: Engine::new(backend),
        };
        let truths = defined.into_iter().map(|(_, definition)| definition).chain([plain]);
        // All gates are built before any assertion, so each keeps the value of its proposition.
        let lits: Vec<Lit> = truths.map(|truth| linear.lit(terms, truth)).try_collect()?;
        for lit in lits {
            linear.circuit.assert(lit);
        }
        Ok(linear)
    }

    /// Values for the variables, in their order, that meet the proposition.
    pub fn solve(&mut self, terms: &Terms, budget: &Budget) -> Result<Option<Vec<i64>>, Stop> {
        while let Some(valuation) = satisfy(&self.circuit, &mut self.clauses, &mut self.engine, Lit::TRUE, budget)? {
            let reasons = self.reasons(terms, &valuation);
            let mut inequalities = reasons.iter().map(|&reason| self.inequality(reason)).collect();
            match self.in_integers(&mut inequalities, MAX_BRANCHINGS, budget)? {
                Feasibility::Conflict(places) => {
                    let lits = places.into_iter().map(|place| self.known_lit(reasons[place])).collect_vec();
                    let conflict = self.circuit.all(lits);
                    self.circuit.assert(!conflict);
                }
                Feasibility::Point(point, denominator) => {
                    let values =
                        point[..self.vars.len()].iter().map(|value| (value / denominator) as i64).collect_vec();
                    terms.confirm(self.prop, &self.vars, &values)?;
                    return Ok(Some(values));
                }
            }
        }
        Ok(None)
    }

    /// Branch and bound. No integer lies between the two branches, so their conflicts together are one of the whole.
    fn in_integers(&mut self, given: &mut Vec<Inequality>, depth: usize, budget: &Budget) -> Result<Feasibility, Stop> {
        let relaxed = self.simplex.check(given, budget)?;
        let Feasibility::Point(point, denominator) = &relaxed else { return Ok(relaxed) };
        let Some(form) = point.iter().rposition(|value| value % denominator != 0) else { return Ok(relaxed) };
        let floor = point[form].div_euclid(*denominator);
        if depth == 0 || floor.abs() >= MAX_LIMIT {
            return Err(because("it needs more reasoning about divisibility than the simplex method has"));
        }
        let mut conflict = Vec::new();
        for (sign, limit) in [(1, floor), (-1, -floor - 1)] {
            given.push(Inequality { form, sign, limit });
            let branch = self.in_integers(given, depth - 1, budget)?;
            given.pop();
            let Feasibility::Conflict(places) = branch else { return Ok(branch) };
            conflict.extend(places.into_iter().filter(|&place| place < given.len()));
        }
        Ok(Feasibility::Conflict(conflict))
    }

    /// Inequalities that are true in the valuation and are enough to make the proposition true, with the definitions of
    /// their unknowns. Leaving the others out spares conflicts that do not matter.
    fn reasons(&self, terms: &Terms, valuation: &Valuation) -> Vec<Prop> {
        let mut reasons = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = vec![self.plain];
        while let Some(prop) = pending.pop() {
            if !seen.insert(prop) {
                continue;
            }
            match terms[prop] {
                PropNode::All(ref parts) if prop.is_positive() => pending.extend(parts),
                PropNode::All(ref parts) => {
                    pending.extend(parts.iter().map(|&part| !part).find(|&case| valuation.of(self.known_lit(case))));
                }
                PropNode::Zero(_) => {
                    pending.push(self.equations[&prop.signed(prop.is_positive())].signed(prop.is_positive()));
                }
                PropNode::AtMostZero(num) => {
                    reasons.push(prop);
                    pending.extend(terms.summands(num).0.iter().filter_map(|(_, part)| self.definitions.get(part)));
                }
                PropNode::Exists(..) => unreachable!("binders are eliminated first"),
            }
        }
        reasons
    }

    /// Among integers, `form <= limit` fails exactly if `-form <= -limit - 1`.
    fn inequality(&self, prop: Prop) -> Inequality {
        let stated = self.inequalities[&prop.signed(prop.is_positive())];
        if prop.is_positive() { stated } else { Inequality { sign: -stated.sign, limit: -stated.limit - 1, ..stated } }
    }

    fn known_lit(&self, prop: Prop) -> Lit {
        self.lits[&prop.signed(prop.is_positive())].signed(prop.is_positive())
    }

    fn lit(&mut self, terms: &mut Terms, prop: Prop) -> Result<Lit, Stop> {
        if !prop.is_positive() {
            return Ok(!self.lit(terms, !prop)?);
        }
        if let Some(&known) = self.lits.get(&prop) {
            return Ok(known);
        }
        let lit = match terms[prop].clone() {
            PropNode::All(parts) => {
                let parts: Vec<Lit> = parts.into_iter().map(|part| self.lit(terms, part)).try_collect()?;
                self.circuit.all(parts)
            }
            PropNode::Zero(num) => {
                let negated = terms.scaled(num, -1);
                let sides = [terms.at_most_zero(num), terms.at_most_zero(negated)];
                let both = terms.all(sides);
                self.equations.insert(prop, both);
                self.lit(terms, both)?
            }
            PropNode::AtMostZero(num) => {
                let inequality = self.normal_form(terms, num)?;
                self.inequalities.insert(prop, inequality);
                self.circuit.input()
            }
            PropNode::Exists(..) => unreachable!("binders are eliminated first"),
        };
        self.lits.insert(prop, lit);
        Ok(lit)
    }

    /// `num <= 0`, divided by the common factor of its coefficients. The sum is an integer, so the limit rounds down.
    fn normal_form(&mut self, terms: &Terms, num: Num) -> Result<Inequality, Stop> {
        let (parts, constant) = terms.summands(num);
        let mut coefficients = vec![0; self.places.len()];
        for (factor, part) in parts {
            coefficients[*self.places.get(&part).ok_or_else(not_linear)?] += i128::from(factor);
        }
        let common = coefficients.iter().fold(0, |all, &coefficient| gcd(all, coefficient));
        if common == 0 || i128::from(constant).abs() >= MAX_LIMIT {
            return Err(not_linear());
        }
        let form = self.simplex.form(coefficients.iter().map(|coefficient| coefficient / common).collect())?;
        Ok(Inequality { form, sign: 1, limit: (-i128::from(constant)).div_euclid(common) })
    }
}

fn not_linear() -> Stop {
    because("its arithmetic is not linear with small numbers")
}

/// Each term of the proposition that is no sum and no variable, with a truth that ties it to its operands.
fn definitions(terms: &mut Terms, prop: Prop) -> Result<Vec<(Num, Prop)>, Stop> {
    let mut defined = Vec::new();
    let mut divisions = FxHashSet::default();
    let mut lemmas = Lemmas::default();
    for num in terms.subterms(prop).nums {
        match terms[num] {
            NumNode::Var(_) | NumNode::Linear(..) => {}
            NumNode::Choice(condition, then, otherwise) => {
                let [is_then, is_otherwise] = [then, otherwise].map(|branch| terms.equal(num, branch));
                defined.push((num, terms.either(condition, is_then, is_otherwise)));
            }
            // Of a remainder by an unknown only the lemmas are linear. They may let a false solution through.
            NumNode::Binary(Operator::Remainder, dividend, divisor) if terms.as_constant(divisor).is_none() => {
                divisions.insert((dividend, divisor));
                let truths = lemmas.about_remainder(terms, num, dividend, divisor);
                defined.push((num, terms.all(truths)));
            }
            NumNode::Binary(Operator::Divide | Operator::Remainder, dividend, divisor) => {
                if divisions.insert((dividend, divisor)) {
                    defined.extend(division(terms, dividend, divisor)?);
                }
            }
            _ => return Err(not_linear()),
        }
    }
    if divisions.len() > MAX_DIVISIONS {
        return Err(because("it has too many remainders for the simplex method"));
    }
    Ok(defined)
}

/// `a = c * quotient + remainder`, where the remainder has the sign of `a` and is nearer to zero than `c`.
fn division(terms: &mut Terms, dividend: Num, divisor: Num) -> Result<[(Num, Prop); 2], Stop> {
    let by = terms.as_constant(divisor).filter(|&by| by > 1).ok_or_else(not_linear)?;
    let quotient = terms.binary(Operator::Divide, dividend, divisor);
    let remainder = terms.binary(Operator::Remainder, dividend, divisor);
    let whole = terms.linear(&[(by, quotient), (1, remainder)], 0);
    let zero = terms.constant(0);
    let is_negative = terms.less(dividend, zero);
    let below = terms.within(remainder, Interval { low: 1 - by, high: 0 });
    let above = terms.within(remainder, Interval { low: 0, high: by - 1 });
    let parts = [terms.equal(dividend, whole), terms.either(is_negative, below, above)];
    let definition = terms.all(parts);
    Ok([(quotient, definition), (remainder, definition)])
}
