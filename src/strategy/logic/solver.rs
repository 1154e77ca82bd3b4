//! Decides propositions over variables with finite ranges, as circuits on a SAT solver.
//!
//! Words are as wide as their values need, so nothing wraps. Every solution is evaluated again by `search`.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::eliminate::Eliminator;
use super::lemmas::Lemmas;
use super::{Interval, Num, NumNode, Operator, Prop, PropNode, Ranges, Terms, Var, because, fixed};
use crate::budget::{Budget, Stop};
use crate::circuit::{Circuit, Clausifier, Lit, Word};
use crate::sat::{Backend, Engine, Failure};

const WIDEST_WORD: usize = 512;
const MAX_GATES: usize = 20_000_000;

/// An incremental solver for one set of variables.
pub struct Solver {
    vars: Vec<Var>,
    asserted: Vec<Prop>,
    eliminator: Eliminator,
    lemmas: Lemmas,
    circuit: Circuit,
    clauses: Clausifier,
    engine: Engine,
    words: FxHashMap<Num, Word>,
    lits: FxHashMap<Prop, Lit>,
}

impl Solver {
    pub fn new(ranges: Ranges, backend: &Backend) -> Solver {
        let mut eliminator = Eliminator::default();
        let vars = ranges.iter().map(|it| it.0).collect();
        eliminator.ranges = ranges;
        Solver {
            vars,
            asserted: Vec::new(),
            eliminator,
            lemmas: Lemmas::default(),
            circuit: Circuit::default(),
            clauses: Clausifier::default(),
            engine: Engine::new(backend),
            words: FxHashMap::default(),
            lits: FxHashMap::default(),
        }
    }

    /// Requires the proposition from now on.
    pub fn assert(&mut self, terms: &mut Terms, prop: Prop) -> Result<(), Stop> {
        self.asserted.push(prop);
        for part in terms.conjuncts(prop) {
            let lit = self.translate(terms, part)?;
            self.circuit.assert(lit);
        }
        Ok(())
    }

    /// Values for the variables, in their order, that meet all that was asserted and also `assumed`.
    pub fn solve(&mut self, terms: &mut Terms, assumed: Prop, budget: &Budget) -> Result<Option<Vec<i64>>, Stop> {
        let words = self.vars.clone().into_iter().map(|var| terms.var(var)).collect_vec();
        let words: Vec<Word> = words.into_iter().map(|num| self.word(terms, num)).try_collect()?;
        let lit = self.translate(terms, assumed)?;
        self.clauses.catch_up(&self.circuit, budget)?;
        let assumption = self.clauses.literal(&self.circuit, lit);
        let answer = self.engine.solve(self.clauses.cnf(), &[assumption], budget).map_err(|failure| match failure {
            Failure::Stopped(stop) => stop,
            Failure::Broken(why) => Stop::Limit(why),
        })?;
        let Ok(assignment) = answer else { return Ok(None) };
        let valuation = self.clauses.valuation(&self.circuit, &assignment);
        let values = words.iter().map(|word| word.value(&valuation)).collect_vec();
        let given = fixed(&self.vars, &values);
        match self.asserted.iter().chain([&assumed]).all(|&prop| terms.holds(prop, &given) == Some(true)) {
            true => Ok(Some(values)),
            false => Err(because(
                "the solver's example did not hold up when evaluated: a quantifier over integers is beyond it, or a \
                 number passes 2^63",
            )),
        }
    }

    fn translate(&mut self, terms: &mut Terms, prop: Prop) -> Result<Lit, Stop> {
        let plain = self.eliminator.prop(terms, prop)?;
        let definitions = std::mem::take(&mut self.eliminator.definitions);
        for truth in definitions.into_iter().chain(self.lemmas.about(terms, plain)) {
            let lit = self.lit(terms, truth)?;
            self.circuit.assert(lit);
        }
        self.lit(terms, plain)
    }

    fn lit(&mut self, terms: &Terms, prop: Prop) -> Result<Lit, Stop> {
        if !prop.is_positive() {
            return Ok(!self.lit(terms, !prop)?);
        }
        if let Some(&known) = self.lits.get(&prop) {
            return Ok(known);
        }
        let lit = match terms[prop] {
            PropNode::Zero(_) | PropNode::AtMostZero(_) if terms.holds(prop, &self.eliminator.ranges).is_some() => {
                Lit::constant(terms.holds(prop, &self.eliminator.ranges) == Some(true))
            }
            PropNode::All(ref parts) => {
                let parts: Vec<Lit> = parts.iter().map(|&part| self.lit(terms, part)).try_collect()?;
                self.circuit.all(parts)
            }
            PropNode::Zero(num) => self.sides(terms, num).map(|(left, right)| self.circuit.equal(&left, &right))?,
            PropNode::AtMostZero(num) => {
                self.sides(terms, num).map(|(left, right)| !self.circuit.less(&right, &left))?
            }
            PropNode::Exists(..) => unreachable!("binders are eliminated first"),
        };
        self.lits.insert(prop, lit);
        Ok(lit)
    }

    /// Two sums without subtraction whose difference is the term.
    fn sides(&mut self, terms: &Terms, num: Num) -> Result<(Word, Word), Stop> {
        let (parts, constant) = terms.summands(num);
        let mut sides = [Vec::new(), Vec::new()];
        for (factor, part) in parts {
            let (word, digits) = (self.word(terms, part)?, factor.unsigned_abs());
            let set = (0..64).filter(|bit| digits >> bit & 1 == 1);
            sides[usize::from(factor < 0)].extend(set.map(|bit| word.shifted_left(bit)));
        }
        let mut sums = sides.map(|side| self.circuit.sum(&side));
        if constant != 0 {
            let side = &mut sums[usize::from(constant < 0)];
            *side = self.circuit.add(side, &Word::constant(constant.abs()));
        }
        Ok(sums.into())
    }

    fn word(&mut self, terms: &Terms, num: Num) -> Result<Word, Stop> {
        if let Some(known) = self.words.get(&num) {
            return Ok(known.clone());
        }
        let word = match terms[num] {
            NumNode::Var(var) => self.unknown(var)?,
            NumNode::Linear(..) => self.sides(terms, num).map(|(left, right)| self.circuit.subtract(&left, &right))?,
            NumNode::Binary(operator, left, right) => {
                let (a, b) = (self.word(terms, left)?, self.word(terms, right)?);
                match operator {
                    Operator::Multiply => self.circuit.multiply(&a, &b, a.width() + b.width()),
                    Operator::Divide => self.divide(&a, &b).0,
                    Operator::Remainder => self.divide(&a, &b).1,
                    Operator::Xor => {
                        let digits = 0..a.width().max(b.width());
                        Word::new(digits.map(|index| self.circuit.xor(a.bit(index), b.bit(index))).collect())
                    }
                    Operator::Shift => self.shift(&a, &b, terms.range(right, &self.eliminator.ranges))?,
                }
            }
            NumNode::Choice(condition, a, b) => {
                let (condition, a, b) = (self.lit(terms, condition)?, self.word(terms, a)?, self.word(terms, b)?);
                self.circuit.choose(condition, &a, &b)
            }
            NumNode::Undefined => return Err(because("`>>>` has no meaning for a negative number here")),
            NumNode::Sum(..) => unreachable!("binders are eliminated first"),
        };
        let word = trimmed(&word, terms.range(num, &self.eliminator.ranges));
        if word.width() > WIDEST_WORD || self.circuit.size() > MAX_GATES {
            return Err(because("its arithmetic is too large for the solver"));
        }
        self.words.insert(num, word.clone());
        Ok(word)
    }

    fn unknown(&mut self, var: Var) -> Result<Word, Stop> {
        let range = self.eliminator.ranges.iter().find(|it| it.0 == var).map_or(Interval::ALL, |it| it.1);
        if !range.is_finite() {
            return Err(because("an integer has no bounds that could be found"));
        }
        let (low, high) = (Word::constant(range.low), Word::constant(range.high));
        let width = low.width().max(high.width());
        let word = match range.value() {
            Some(_) => low.clone(),
            None if range.low >= 0 => self.circuit.word(width - 1).unsigned(width - 1),
            None => self.circuit.word(width),
        };
        for outside in [self.circuit.less(&word, &low), self.circuit.less(&high, &word)] {
            self.circuit.assert(!outside);
        }
        Ok(word)
    }

    fn divide(&mut self, a: &Word, b: &Word) -> (Word, Word) {
        match b.as_constant().filter(|&by| by > 0 && by.count_ones() == 1 && a.sign() == Lit::FALSE) {
            Some(power) => (a.shifted_right(power.ilog2() as usize), a.unsigned(power.ilog2() as usize)),
            None => self.circuit.divide(a, b),
        }
    }

    /// A choice among the shifts by each distance. All far shifts to the right are alike.
    fn shift(&mut self, word: &Word, distance: &Word, range: Interval) -> Result<Word, Stop> {
        if range.high > WIDEST_WORD as i64 {
            return Err(because("a shift to the left has no small bound on its distance"));
        }
        let mut result = word.shifted_right(word.width());
        for by in range.low.max(-(word.width() as i64))..=range.high {
            let far = by.unsigned_abs() as usize;
            let is_it = self.circuit.equal(distance, &Word::constant(by));
            result = self.circuit.choose(
                is_it,
                &if by < 0 { word.shifted_right(far) } else { word.shifted_left(far) },
                &result,
            );
        }
        Ok(result)
    }
}

/// The word without the bits that its range makes redundant.
fn trimmed(word: &Word, range: Interval) -> Word {
    if !range.is_finite() {
        return word.clone();
    }
    let width = Word::constant(range.low).width().max(Word::constant(range.high).width());
    if range.low >= 0 { word.unsigned(width - 1) } else { word.wrap(width) }
}
