//! Decides propositions of linear integer arithmetic, at a cost that does not depend on the size of the numbers.
//!
//! A SAT solver chooses which inequalities hold, and `branch` says whether integers can meet them. Each conflict is
//! ruled out and the solver asked again (lazy SMT). A choice and a quotient are further unknowns, tied to their
//! operands by a definition that is always true. So "no solution" is sound, and a solution is evaluated again.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::branch::MAX_LIMIT;
use super::eliminate::Eliminator;
use super::simplex::{Feasibility, Inequality, Simplex};
use super::solver::satisfy;
use super::unknowns::Unknowns;
use super::{Num, Prop, PropNode, Ranges, Terms, Var, because};
use crate::budget::{Budget, Stop};
use crate::circuit::{Circuit, Clausifier, Lit, Valuation};
use crate::sat::{Backend, Engine};

/// A bound variable with more values than this is tried only where a comparison changes.
const MAX_CASES: u64 = 8;
/// A round of the SAT solver counts as one unit of work for each so many gates.
const GATES_PER_UNIT: usize = 400;

/// An incremental solver for one set of variables. Work that the budget cuts short is not lost to the next call.
pub struct Linear {
    vars: Vec<Var>,
    asserted: Vec<Prop>,
    /// The same without binders, and with the ranges.
    plain: Vec<Prop>,
    eliminator: Eliminator,
    /// How many of the eliminator's variables are among the unknowns.
    declared: usize,
    unknowns: Unknowns,
    /// Each equation as two inequalities.
    equations: FxHashMap<Prop, Prop>,
    /// What each input of the circuit says.
    inequalities: FxHashMap<Lit, Inequality>,
    /// For each form, the input that says it is at most each limit.
    bounds: FxHashMap<usize, BTreeMap<i128, Lit>>,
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
        Unknowns::default().define(terms, prop, &mut Simplex::new())?;
        let mut linear = Linear {
            vars: ranges.iter().map(|&(var, _)| var).collect(),
            asserted: Vec::new(),
            plain: Vec::new(),
            eliminator: Eliminator::new(ranges, MAX_CASES),
            declared: 0,
            unknowns: Unknowns::default(),
            equations: FxHashMap::default(),
            inequalities: FxHashMap::default(),
            bounds: FxHashMap::default(),
            lits: FxHashMap::default(),
            // Assertions are not propagated, so each gate keeps the value of its proposition.
            circuit: Circuit::new(false),
            clauses: Clausifier::default(),
            engine: Engine::new(backend),
            simplex: Simplex::new(),
        };
        linear.assert(terms, prop)?;
        Ok(linear)
    }

    /// Requires the proposition from now on. After an error, the solver is of no more use.
    pub fn assert(&mut self, terms: &mut Terms, prop: Prop) -> Result<(), Stop> {
        self.asserted.push(prop);
        let mut parts = vec![self.eliminator.prop(terms, prop)?];
        parts.append(&mut self.eliminator.definitions);
        for &(var, range) in &self.eliminator.ranges[self.declared..] {
            if !range.is_finite() {
                return Err(because("an integer has no bounds that could be found"));
            }
            // The variables are the first unknowns, in their order.
            let num = terms.var(var);
            self.unknowns.add(num, &mut self.simplex)?;
            parts.push(terms.within(num, range));
        }
        self.declared = self.eliminator.ranges.len();
        let plain = terms.all(parts);
        self.plain.push(plain);
        let definitions = self.unknowns.define(terms, plain, &mut self.simplex)?;
        for truth in definitions.into_iter().chain(terms.conjuncts(plain)) {
            let lit = self.lit(terms, truth)?;
            self.circuit.assert(lit);
        }
        Ok(())
    }

    /// Values for the variables, in their order, that meet all that was asserted.
    pub fn solve(&mut self, terms: &mut Terms, budget: &Budget) -> Result<Option<Vec<i64>>, Stop> {
        let Some(values) = self.candidate(terms, Prop::TRUE, budget)? else { return Ok(None) };
        let Err(refuted) = self.confirm(terms, &values) else { return Ok(Some(values)) };
        // A true solution may be found where the remainders are exact. That none is, says nothing of other places.
        let is_exact = self.unknowns.small_quotients(terms);
        let values = self.candidate(terms, is_exact, budget)?.ok_or(refuted)?;
        self.confirm(terms, &values)?;
        Ok(Some(values))
    }

    fn confirm(&self, terms: &Terms, values: &[i64]) -> Result<(), Stop> {
        self.asserted.iter().try_for_each(|&prop| terms.confirm(prop, &self.vars, values))
    }

    /// A solution of the linear form of the assertions and of `assumed`, which has no new unknowns.
    fn candidate(&mut self, terms: &mut Terms, assumed: Prop, budget: &Budget) -> Result<Option<Vec<i64>>, Stop> {
        let assumption = self.lit(terms, assumed)?;
        while let Some(valuation) = satisfy(&self.circuit, &mut self.clauses, &mut self.engine, assumption, budget)? {
            budget.count((self.circuit.size() / GATES_PER_UNIT) as u64);
            let reasons = self.reasons(terms, assumed, &valuation);
            let inequalities = reasons.iter().map(|&reason| self.inequality(reason)).collect();
            match self.simplex.check_in_integers(inequalities, budget)? {
                Feasibility::Conflict(places) => {
                    let conflict = self.circuit.all(places.into_iter().map(|place| reasons[place]));
                    self.circuit.assert(!conflict);
                }
                Feasibility::Point(point) => {
                    let numerators = &point.numerators[..self.vars.len()];
                    return Ok(Some(numerators.iter().map(|value| (value / point.denominator) as i64).collect()));
                }
            }
        }
        Ok(None)
    }

    /// Inequalities that are true in the valuation and are enough to make the assertions true, with the definitions of
    /// their unknowns. Leaving the others out spares conflicts that do not matter.
    fn reasons(&self, terms: &Terms, assumed: Prop, valuation: &Valuation) -> Vec<Lit> {
        let mut reasons = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = self.plain.iter().copied().chain([assumed]).rev().collect_vec();
        while let Some(prop) = pending.pop() {
            if !seen.insert(prop) {
                continue;
            }
            match terms[prop] {
                PropNode::All(ref parts) if prop.is_positive() => pending.extend(parts),
                PropNode::All(ref parts) => {
                    let cases = parts.iter().map(|&part| !part).filter(|&case| valuation.of(self.known_lit(case)));
                    pending.extend(cases.find_or_first(|case| seen.contains(case)));
                }
                PropNode::Zero(_) => {
                    pending.push(self.equations[&prop.signed(prop.is_positive())].signed(prop.is_positive()));
                }
                PropNode::AtMostZero(num) => {
                    reasons.push(self.known_lit(prop));
                    pending.extend(self.unknowns.definitions_in(terms, num));
                }
                PropNode::Exists(..) => unreachable!("binders are eliminated first"),
            }
        }
        reasons.retain(|reason| !reason.is_constant());
        reasons
    }

    fn inequality(&self, lit: Lit) -> Inequality {
        let stated = self.inequalities[&lit.unsigned()];
        if lit.is_positive() { stated } else { stated.negated() }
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
            PropNode::AtMostZero(num) => self.at_most_zero(terms, num)?,
            PropNode::Exists(..) => unreachable!("binders are eliminated first"),
        };
        self.lits.insert(prop, lit);
        Ok(lit)
    }

    /// `num <= 0`, divided by the common factor of its coefficients. The sum is an integer, so the limit rounds down.
    fn at_most_zero(&mut self, terms: &mut Terms, num: Num) -> Result<Lit, Stop> {
        let sum = self.unknowns.sum(terms, num)?;
        if sum.form.is_empty() {
            return Ok(Lit::constant(sum.constant <= 0));
        }
        let limit = (-i128::from(sum.constant)).div_euclid(sum.factor.abs().into());
        if limit.abs() >= MAX_LIMIT {
            return Err(because("its numbers are too large for the simplex method"));
        }
        let inequality = Inequality { form: self.simplex.form(sum.form)?, sign: sum.factor.signum(), limit };
        Ok(if inequality.sign > 0 { self.upper_bound(inequality) } else { !self.upper_bound(inequality.negated()) })
    }

    /// The input for a bound. The SAT solver is told that it follows from the next tighter one and implies the next looser.
    fn upper_bound(&mut self, inequality: Inequality) -> Lit {
        let bounds = self.bounds.entry(inequality.form).or_default();
        if let Some(&known) = bounds.get(&inequality.limit) {
            return known;
        }
        let lit = self.circuit.input();
        if let Some((_, &tighter)) = bounds.range(..inequality.limit).next_back() {
            self.circuit.assert_implies(tighter, lit);
        }
        if let Some((_, &looser)) = bounds.range(inequality.limit..).next() {
            self.circuit.assert_implies(lit, looser);
        }
        bounds.insert(inequality.limit, lit);
        self.inequalities.insert(lit, inequality);
        lit
    }
}
