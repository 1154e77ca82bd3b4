//! Decides propositions over variables with finite ranges, on a SAT solver.
//!
//! "No solution" is sound, because eliminating binders loses no solution and the lemmas are always true. A solution
//! is evaluated again by `search` before it is returned.

use itertools::Itertools;

use super::blast::Blaster;
use super::eliminate::Eliminator;
use super::lemmas::Lemmas;
use super::{Prop, Ranges, Terms, Var};
use crate::budget::{Budget, Stop};
use crate::circuit::{Circuit, Clausifier, Lit, Valuation, Word};
use crate::sat::{Backend, Engine, Failure};

/// A bound variable with at most this many values is replaced by each of them.
const MAX_CASES: u64 = 256;

/// An incremental solver for one set of variables.
pub struct Solver {
    vars: Vec<Var>,
    /// Those of `vars`, and then those of the eliminator's own variables.
    words: Vec<Word>,
    asserted: Vec<Prop>,
    eliminator: Eliminator,
    lemmas: Lemmas,
    blaster: Blaster,
    clauses: Clausifier,
    engine: Engine,
}

impl Solver {
    pub fn new(ranges: Ranges, backend: &Backend) -> Solver {
        Solver {
            vars: ranges.iter().map(|&(var, _)| var).collect(),
            words: Vec::new(),
            asserted: Vec::new(),
            eliminator: Eliminator::new(ranges, MAX_CASES),
            lemmas: Lemmas::default(),
            blaster: Blaster::default(),
            clauses: Clausifier::default(),
            engine: Engine::new(backend),
        }
    }

    /// Requires the proposition from now on.
    pub fn assert(&mut self, terms: &mut Terms, prop: Prop) -> Result<(), Stop> {
        self.asserted.push(prop);
        for part in terms.conjuncts(prop) {
            let lit = self.translate(terms, part)?;
            self.blaster.circuit.assert(lit);
        }
        Ok(())
    }

    /// Values for the variables, in their order, that meet all that was asserted and also `assumed`.
    pub fn solve(&mut self, terms: &mut Terms, assumed: Prop, budget: &Budget) -> Result<Option<Vec<i64>>, Stop> {
        let assumed_lit = self.translate(terms, assumed)?;
        let circuit = &self.blaster.circuit;
        let Some(valuation) = satisfy(circuit, &mut self.clauses, &mut self.engine, assumed_lit, budget)? else {
            return Ok(None);
        };
        let values = self.words[..self.vars.len()].iter().map(|word| word.value(&valuation)).collect_vec();
        for &prop in self.asserted.iter().chain([&assumed]) {
            terms.confirm(prop, &self.vars, &values)?;
        }
        Ok(Some(values))
    }

    fn translate(&mut self, terms: &mut Terms, prop: Prop) -> Result<Lit, Stop> {
        let plain = self.eliminator.prop(terms, prop)?;
        for &(var, range) in &self.eliminator.ranges[self.words.len()..] {
            let unknown = self.blaster.declare(var, range)?;
            self.blaster.circuit.assert(unknown.is_in_range);
            self.words.push(unknown.word);
        }
        let definitions = std::mem::take(&mut self.eliminator.definitions);
        for truth in definitions.into_iter().chain(self.lemmas.about(terms, plain)) {
            let lit = self.blaster.lit(terms, truth)?;
            self.blaster.circuit.assert(lit);
        }
        self.blaster.lit(terms, plain)
    }
}

/// Values for the gates that meet the circuit's assertions and one more literal, if there are any.
pub(super) fn satisfy(
    circuit: &Circuit,
    clauses: &mut Clausifier,
    engine: &mut Engine,
    assumed: Lit,
    budget: &Budget,
) -> Result<Option<Valuation>, Stop> {
    clauses.catch_up(circuit, budget)?;
    let assumption = clauses.literal(circuit, assumed);
    match engine.solve(clauses.cnf(), &[assumption], budget) {
        Ok(answer) => Ok(answer.ok().map(|assignment| clauses.valuation(circuit, &assignment))),
        Err(Failure::Stopped(stop)) => Err(stop),
        Err(Failure::Broken(why)) => Err(Stop::Limit(why)),
    }
}
