//! Takes a linear proposition, one solution of it, and some variables to be rid of. Gives a condition on the other
//! variables that the solution meets, and under which the proposition has a solution ("model-based projection",
//! Bjørner and Janota, 2015, after Cooper's method).
//!
//! It has two steps, and each can only make the proposition stronger. First it keeps one branch of each "or" and each
//! choice (`implicant`). Then it puts a term in the place of each variable. The solution only says which branch and which term to
//! take, so the condition is enough for a solution whatever is taken. A proposition has finitely many such conditions,
//! so asking again for a solution outside those found so far comes to an end.

mod implicant;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::simplex::gcd;
use super::unknowns::not_linear;
use super::{Interval, Num, NumNode, Operator, Prop, Ranges, Substitution, Terms, Var};
use crate::budget::Stop;

/// Coefficients stay below this, so that their products cannot overflow.
const MAX_COEFFICIENT: i64 = 1 << 20;

/// What a constraint says of its term.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Relation {
    Zero,
    AtMostZero,
    MultipleOf(i64),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Constraint {
    num: Num,
    relation: Relation,
}

/// The value `numerator / denominator` for a variable. The denominator is positive.
#[derive(Clone, Copy)]
struct Fraction {
    numerator: Num,
    denominator: i64,
}

struct Projection<'t> {
    terms: &'t mut Terms,
    /// Each variable at its value.
    solution: Ranges,
    /// The variables to be rid of, with those that stand for quotients and for witnesses of binders.
    hidden: Vec<Var>,
    /// Puts for each hidden variable one that is likely to be near it.
    neighbours: Substitution,
    /// The parts that are free of them.
    kept: Vec<Prop>,
    /// The others. A hidden variable occurs in them only as a summand.
    constraints: Vec<Constraint>,
    seen: FxHashSet<Prop>,
    sums: FxHashMap<Num, Num>,
}

impl Terms {
    /// An error if the proposition is not linear in the `hidden` variables, as far as this solution uses it. For
    /// each of them, `near` has a variable that stays and tends to have a similar value.
    pub fn project(&mut self, prop: Prop, hidden: &[Var], near: &[Var], solution: Ranges) -> Result<Prop, Stop> {
        let mut projection = Projection {
            neighbours: Substitution::renaming(self, hidden, near),
            terms: self,
            solution,
            hidden: hidden.to_vec(),
            kept: Vec::new(),
            constraints: Vec::new(),
            seen: FxHashSet::default(),
            sums: FxHashMap::default(),
        };
        projection.require(prop)?;
        while let Some(var) = projection.take_easiest() {
            let value = projection.term_for(var)?;
            projection.substitute(var, value)?;
        }
        projection.condition()
    }
}

/// The second step: a term for each hidden variable.
impl Projection<'_> {
    fn coefficient(&self, var: Var, num: Num) -> i64 {
        let (parts, _) = self.terms.summands(num);
        parts.into_iter().find(|&(_, part)| self.terms[part] == NumNode::Var(var)).map_or(0, |(factor, _)| factor)
    }

    /// The equation in which the variable has the smallest coefficient, with that coefficient.
    fn equation_for(&self, var: Var) -> Option<(i64, Num)> {
        let equations = self.constraints.iter().filter(|constraint| constraint.relation == Relation::Zero);
        let with_factors = equations.map(|equation| (self.coefficient(var, equation.num), equation.num));
        with_factors.filter(|&(factor, _)| factor != 0).min_by_key(|(factor, _)| factor.abs())
    }

    /// An equation leaves no choice, so the variables that have one go first.
    fn take_easiest(&mut self) -> Option<Var> {
        let difficulty = |&var: &Var| self.equation_for(var).map_or(i64::MAX, |(factor, _)| factor.abs());
        let place = self.hidden.iter().map(difficulty).position_min()?;
        Some(self.hidden.remove(place))
    }

    /// The value at which `num`, in which the variable has this factor, is zero.
    fn root(&mut self, var: Var, factor: i64, num: Num) -> Fraction {
        let variable = self.terms.var(var);
        let numerator = self.terms.linear(&[(-factor.signum(), num), (factor.abs(), variable)], 0);
        Fraction { numerator, denominator: factor.abs() }
    }

    /// Without an equation, the variable slides from its value towards its nearest bound, in steps that keep each
    /// multiple a multiple. So all constraints stay true of the solution.
    fn term_for(&mut self, var: Var) -> Result<Fraction, Stop> {
        if let Some((factor, equation)) = self.equation_for(var) {
            return Ok(self.root(var, factor, equation));
        }
        let mut step = 1;
        let mut bounds = Vec::new();
        for &Constraint { num, relation } in &self.constraints {
            match (relation, self.coefficient(var, num)) {
                (_, 0) => {}
                (Relation::MultipleOf(modulus), factor) => {
                    let period = modulus / gcd(modulus, factor);
                    step = product(step, period / gcd(step, period))?;
                }
                (_, factor) => bounds.push((factor, num)),
            }
        }
        // The side with fewer bounds leaves fewer cases.
        let (lower, upper): (Vec<_>, Vec<_>) = bounds.into_iter().partition(|&(factor, _)| factor < 0);
        let side = if upper.is_empty() || (1..=upper.len()).contains(&lower.len()) { lower } else { upper };
        let mut stops = Vec::new();
        for (factor, num) in side {
            let slack = -self.value(num)?;
            let stride = product(step, factor.abs())?;
            stops.push((slack / stride, factor, self.terms.offset(num, slack % stride)));
        }
        if let Some(&(_, factor, tight)) = stops.iter().min_by_key(|&&(steps, ..)| steps) {
            return Ok(self.root(var, factor, tight));
        }
        let variable = self.terms.var(var);
        let residue = self.value(variable)?.rem_euclid(step);
        Ok(Fraction { numerator: self.terms.constant(residue), denominator: 1 })
    }

    /// Each constraint on the variable is multiplied by the denominator, and a new one says that the fraction is whole.
    fn substitute(&mut self, var: Var, Fraction { numerator, denominator }: Fraction) -> Result<(), Stop> {
        let variable = self.terms.var(var);
        for place in 0..self.constraints.len() {
            let Constraint { num, relation } = self.constraints[place];
            let factor = self.coefficient(var, num);
            if factor == 0 {
                continue;
            }
            let parts = [(denominator, num), (-product(denominator, factor)?, variable), (factor, numerator)];
            let num = self.terms.linear(&parts, 0);
            let relation = match relation {
                Relation::MultipleOf(modulus) => Relation::MultipleOf(product(modulus, denominator)?),
                other => other,
            };
            self.constraints[place] = self.reduced(Constraint { num, relation });
        }
        let is_whole = self.reduced(Constraint { num: numerator, relation: Relation::MultipleOf(denominator) });
        self.constraints.push(is_whole);
        // A sum that was too large to flatten would hide the variable from `coefficient`.
        if self.constraints.iter().any(|constraint| self.terms.free_in_num(constraint.num).contains(&var)) {
            return Err(not_linear());
        }
        Ok(())
    }

    /// The same constraint with the smallest numbers.
    fn reduced(&mut self, Constraint { num, relation }: Constraint) -> Constraint {
        let (mut parts, mut constant) = self.terms.summands(num);
        let mut common = 0;
        if let Relation::MultipleOf(modulus) = relation {
            for (factor, _) in &mut parts {
                *factor = factor.rem_euclid(modulus);
            }
            constant = constant.rem_euclid(modulus);
            common = modulus;
        }
        let common = parts.iter().fold(gcd(common, constant), |all, &(factor, _)| gcd(all, factor)).max(1);
        let parts = parts.into_iter().map(|(factor, part)| (factor / common, part)).collect_vec();
        let relation = match relation {
            Relation::MultipleOf(modulus) => Relation::MultipleOf(modulus / common),
            other => other,
        };
        Constraint { num: self.terms.linear(&parts, constant / common), relation }
    }

    fn condition(mut self) -> Result<Prop, Stop> {
        let mut parts = std::mem::take(&mut self.kept);
        for Constraint { num, relation } in std::mem::take(&mut self.constraints) {
            parts.push(match relation {
                Relation::Zero => self.terms.is_zero(num),
                Relation::AtMostZero => self.terms.at_most_zero(num),
                Relation::MultipleOf(modulus) => self.is_multiple(num, modulus),
            });
        }
        let condition = self.terms.all(parts);
        // Were it false of the solution, the caller would be given that solution again and again.
        if self.holds(condition) { Ok(condition) } else { Err(not_linear()) }
    }

    /// The constant is kept out of the dividend, so that conditions which differ in it share their remainder.
    fn is_multiple(&mut self, num: Num, modulus: i64) -> Prop {
        let (parts, constant) = self.terms.summands(num);
        let dividend = self.terms.linear(&parts, 0);
        let divisor = self.terms.constant(modulus);
        let remainder = self.terms.binary(Operator::Remainder, dividend, divisor);
        let wanted = (-constant).rem_euclid(modulus);
        // The remainder of a negative number is negative.
        let cases = [wanted, wanted - modulus].map(|value| self.terms.within(remainder, Interval::point(value)));
        self.terms.any(cases)
    }
}

fn product(a: i64, b: i64) -> Result<i64, Stop> {
    a.checked_mul(b).filter(|product| product.abs() < MAX_COEFFICIENT).ok_or_else(not_linear)
}
