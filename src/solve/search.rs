//! Drives one encoder and one incremental solver over the lengths of traces.
//!
//! A lasso can be unrolled into a longer one, so a length that has no instance clears all shorter
//! ones too. The search therefore takes growing strides, and comes back only when it has found one.

use std::time::Duration;

use super::induction::{self, Conclusion, Searched, Use};
use super::{Stats, backbone};
use crate::budget::{Budget, Instant};
use crate::circuit::{Circuit, Clausifier, Lit, Valuation};
use crate::encode::{Cell, Encoder, Trace};
use crate::instance::Instance;
use crate::model::Model;
use crate::problem::{Halt, Problem, Tuning};
use crate::sat::{Backend, Cnf, Engine, Failure, Literal};
use crate::source::{Code, Diagnostic};

/// How far `1.. steps` looks.
pub const OPEN_ENDED_STEPS: u32 = 32;
const MAX_STEPS: u32 = 10_000;
/// A backbone is sought while the formula is still short, and only where the later states will cost much.
const MAX_BACKBONE_LENGTH: u32 = 2;
const MIN_BACKBONE_GATES: usize = 10_000;
const BACKBONE_WORK: u64 = 20_000;

pub struct Found {
    pub length: u32,
    trace: Trace,
    pub valuation: Valuation,
}

pub struct Search<'a> {
    problem: &'a Problem,
    encoder: Encoder<'a>,
    clauses: Clausifier,
    engine: Engine,
    budget: Budget,
    solving: Duration,
    cleared: Option<u32>,
    /// Whether any attempt has found an instance.
    met_trace: bool,
}

impl<'a> Search<'a> {
    pub fn new(problem: &'a Problem, backend: &Backend, budget: &Budget) -> Search<'a> {
        Search {
            problem,
            encoder: Encoder::new(problem, budget),
            clauses: Clausifier::default(),
            engine: Engine::new(backend),
            budget: budget.clone(),
            solving: Duration::ZERO,
            cleared: None,
            met_trace: false,
        }
    }

    /// A fresh search that keeps every renaming of an instance, unless this one does so too.
    pub fn without_symmetry(&self) -> Option<Search<'a>> {
        if self.problem.classes.is_empty() {
            return None;
        }
        let fresh = Search::new(self.problem, self.engine.backend(), &self.budget);
        Some(Search { encoder: fresh.encoder.without_symmetry(), ..fresh })
    }

    /// Takes over the other search's account of its time in the solver.
    pub fn charge_for(&mut self, other: &mut Search) {
        self.solving += std::mem::take(&mut other.solving);
    }

    /// The most states that an instance is looked for with.
    pub fn longest(&self) -> u32 {
        let Some(steps) = self.problem.scopes.steps else { return 1 };
        steps.max.unwrap_or(steps.min.max(OPEN_ENDED_STEPS))
    }

    /// The length up to which [`Search::conclude`] has shown that there is no trace.
    pub fn cleared(&self) -> Option<u32> {
        self.cleared
    }

    pub fn stats(&self) -> Stats {
        Stats {
            encoding: Duration::ZERO,
            solving: self.solving,
            gates: self.encoder.circuit().size(),
            variables: self.clauses.cnf().variable_count(),
            clauses: self.clauses.cnf().clause_count(),
            solver: self.engine.name(),
        }
    }

    /// Like [`Search::shortest`], with a proof for traces of every length sought beside it. With
    /// `needs_proof`, that attempt goes on after the search has ended.
    pub fn conclude(&mut self, needs_proof: bool) -> Result<Conclusion<Found>, Halt> {
        let problem = self.problem;
        let backend = self.engine.backend().clone();
        let budget = self.budget.clone();
        let may_race = problem.tuning.induction && backend.is_incremental() && !budget.is_rationed();
        let proof_use = match problem.scopes.steps {
            Some(steps) if may_race && steps.max.is_some() => Use::Alternative,
            Some(_) if may_race && needs_proof => Use::Needed,
            Some(_) if may_race => Use::Shortcut,
            _ => return Ok(self.shortest()?.into()),
        };

        let search = |own: &Budget| {
            // A proof may stop the encoder halfway, since no trace is asked for after one.
            self.encoder.set_budget(own);
            let result = self.under(own.clone(), Search::shortest);
            self.encoder.set_budget(&budget);
            Searched { result, met_trace: self.met_trace }
        };
        let conclusion = induction::race(&budget, proof_use, search, |own| induction::prove(problem, &backend, own))?;
        if matches!(conclusion, Conclusion::Proved) {
            self.cleared = Some(self.longest());
        }
        Ok(conclusion)
    }

    /// An instance with as few states as any.
    pub fn shortest(&mut self) -> Result<Option<Found>, Halt> {
        let Some(steps) = self.problem.scopes.steps else { return Ok(self.attempt(1, &[])?.ok()) };
        // No instance is shorter than this.
        let mut least = steps.min;
        let mut best = loop {
            if least > self.longest() {
                return Ok(None);
            }
            // Each stride is half as long as the way so far, but the first goes nowhere.
            let stride = if least == steps.min { 0 } else { (least - 1) / 2 };
            let length = self.longest().min(least.saturating_add(stride));
            match self.find_or_clear(length)? {
                Some(found) => break found,
                None => least = length + 1,
            }
        };
        while least < best.length {
            let length = least.midpoint(best.length - 1);
            match self.find_or_clear(length)? {
                Some(shorter) => best = shorter,
                None => least = length + 1,
            }
        }
        Ok(Some(best))
    }

    /// An instance of this length. If there is none, the length is given up for good.
    fn find_or_clear(&mut self, length: u32) -> Result<Option<Found>, Halt> {
        if let Ok(found) = self.attempt(length, &[])? {
            return Ok(Some(found));
        }
        let trace = self.encoder.trace(length)?;
        self.encoder.abandon(&trace);
        self.cleared = Some(length);
        self.settle_backbone(length);
        Ok(None)
    }

    /// After the first lengths of a large problem, makes constant what all traces agree on.
    fn settle_backbone(&mut self, cleared: u32) {
        let tuning = self.problem.tuning;
        let is_early = cleared <= MAX_BACKBONE_LENGTH && cleared < self.longest();
        let is_large = tuning.pays(self.encoder.circuit().size(), MIN_BACKBONE_GATES);
        if tuning.backbone && is_early && is_large && self.engine.backend().can_resume() {
            let open = self.encoder.backbone_candidates();
            // What is not settled within the ration stays open. If the whole budget ran out, the next attempt says so.
            let _ = self.under(self.budget.rationed(BACKBONE_WORK), |search| backbone::assert(search, open));
        }
    }

    /// An assignment to the clauses so far that meets the condition, whether or not it closes a loop. The solver
    /// tries to grant the wishes.
    pub(super) fn any_assignment(&mut self, condition: Lit, wishes: &[Lit]) -> Result<Option<Valuation>, Halt> {
        let circuit = self.encoder.circuit();
        self.clauses.catch_up(circuit, &self.budget)?;
        let assumption = self.clauses.literal(circuit, condition);
        let wishes: Vec<Literal> = wishes.iter().map(|&wish| self.clauses.literal(circuit, wish)).collect();
        self.engine.wish(&wishes);
        Ok(self.solve(&[assumption])?.ok())
    }

    fn solve(&mut self, assumptions: &[Literal]) -> Result<Result<Valuation, Vec<Literal>>, Halt> {
        let start = Instant::now();
        let budget = self.budget.for_clauses(self.clauses.cnf().clause_count());
        let answer = self.engine.solve(self.clauses.cnf(), assumptions, &budget);
        self.solving += start.elapsed();
        match answer {
            Ok(answer) => Ok(answer.map(|assignment| self.clauses.valuation(self.encoder.circuit(), &assignment))),
            Err(Failure::Stopped(stop)) => Err(stop.into()),
            Err(Failure::Broken(why)) => Err(Diagnostic::error(Code::Solver, why).into()),
        }
    }

    /// An instance in which the members with these numbers hold, with at most twice as many states as the
    /// shortest. The last length that is tried is the longest, which subsumes all others.
    pub fn short_instance(&mut self, members: &[usize]) -> Result<Option<Found>, Halt> {
        let mut length = self.problem.scopes.steps.map_or(1, |steps| steps.min);
        loop {
            if let Ok(found) = self.attempt(length, members)? {
                return Ok(Some(found));
            }
            if length >= self.longest() {
                return Ok(None);
            }
            length = self.longest().min(length * 2);
        }
    }

    /// An instance of this length in which the members with these numbers hold, or else some of
    /// those members that cannot hold together.
    pub fn attempt(&mut self, length: u32, members: &[usize]) -> Result<Result<Found, Vec<usize>>, Halt> {
        self.attempt_assuming(length, members, &[])
    }

    /// Like [`Search::attempt`], for an instance that also meets conditions built on [`Search::cells`].
    pub fn attempt_assuming(
        &mut self,
        length: u32,
        members: &[usize],
        conditions: &[Lit],
    ) -> Result<Result<Found, Vec<usize>>, Halt> {
        let (trace, mut assumptions) = self.prepare(length, members)?;
        assumptions.extend(conditions.iter().map(|&lit| self.clauses.literal(self.encoder.circuit(), lit)));
        match self.solve(&assumptions)? {
            Ok(valuation) => {
                self.met_trace = true;
                Ok(Ok(Found { length, trace, valuation }))
            }
            Err(failed) => {
                // The selectors of the members come first among the assumptions, in the same order.
                let blamed = members.iter().zip(&assumptions).filter(|(_, literal)| failed.contains(literal));
                Ok(Err(blamed.map(|(&member, _)| member).collect()))
            }
        }
    }

    /// One formula for the longest traces, which subsume the shorter ones.
    pub fn formula(&mut self) -> Result<Cnf, Halt> {
        let (_, assumptions) = self.prepare(self.longest(), &[])?;
        let mut cnf = self.clauses.cnf().clone();
        for assumption in assumptions {
            cnf.add(&[assumption]);
        }
        Ok(cnf)
    }

    /// Encodes all that an attempt needs, and gives its assumptions.
    pub fn prepare(&mut self, length: u32, members: &[usize]) -> Result<(Trace, Vec<Literal>), Halt> {
        if length > MAX_STEPS {
            return Err(Halt::limit(format!("traces are longer than the limit of {MAX_STEPS} steps")));
        }
        let trace = self.encoder.trace(length)?;
        let circuit = self.encoder.circuit();
        self.clauses.catch_up(circuit, &self.budget)?;
        let mut assumed: Vec<Lit> = members.iter().map(|&member| self.encoder.selectors()[member]).collect();
        // A static problem has no loop to choose.
        if trace.is_chosen() != Lit::TRUE {
            assumed.push(trace.is_chosen());
        }
        let assumptions = assumed.into_iter().map(|lit| self.clauses.literal(circuit, lit)).collect();
        Ok((trace, assumptions))
    }

    /// For each state of a trace of this length, the tuples that each signature and then each field may hold.
    pub fn cells(&mut self, length: u32) -> Result<Vec<Vec<Vec<Cell>>>, Halt> {
        let (trace, _) = self.prepare(length, &[])?;
        Ok(self.encoder.cells(&trace, &self.budget)?)
    }

    pub fn cnf(&self) -> &Cnf {
        self.clauses.cnf()
    }

    pub fn tuning(&self) -> Tuning {
        self.problem.tuning
    }

    pub fn gates(&mut self) -> &mut Circuit {
        self.encoder.gates()
    }

    /// Runs `work` with the solver on another budget.
    pub fn under<T>(&mut self, budget: Budget, work: impl FnOnce(&mut Self) -> T) -> T {
        let own = std::mem::replace(&mut self.budget, budget);
        let result = work(self);
        self.budget = own;
        result
    }

    pub fn instance(&self, model: &Model, found: &Found) -> Result<Instance, Halt> {
        Ok(self.encoder.instance(model, &found.trace, &found.valuation, &self.budget)?)
    }

    /// Later attempts at the same length find something else.
    pub fn exclude(&mut self, found: &Found) -> Result<(), Halt> {
        self.encoder.exclude(&found.trace, &found.valuation)
    }
}
