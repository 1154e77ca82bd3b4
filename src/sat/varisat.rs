//! varisat, plain and with its proofs checked.
//!
//! varisat has no interrupt. It does write a proof as it goes, and stops when that fails, so the
//! proof goes to a sink that fails once the budget has run out.

use std::cell::RefCell;
use std::io::{self, Read, Write};
use std::rc::Rc;

use varisat::{ExtendFormula, Lit, ProofFormat};
use varisat_checker::{CheckedProofStep, Checker, CheckerData, ProofProcessor};

use super::{Answer, Assignment, CLAUSES_PER_POLL, Cnf, Failure, Literal, Solver};
use crate::budget::{Budget, Stop};

const MAX_PROOF_BYTES: usize = 2 << 30;
/// The units of work that one write to the proof stands for.
const WRITE_WORK: u64 = 16;

#[derive(Default)]
struct SinkState {
    budget: Budget,
    /// The proof so far, if it is wanted.
    proof: Option<Vec<u8>>,
    stop: Option<Stop>,
}

#[derive(Clone, Default)]
struct Sink(Rc<RefCell<SinkState>>);

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let state = &mut *self.0.borrow_mut();
        state.stop = state.budget.spend(WRITE_WORK).err();
        match &mut state.proof {
            Some(proof) if proof.len() < MAX_PROOF_BYTES => proof.extend_from_slice(bytes),
            Some(_) => state.stop = Some(Stop::Limit(format!("the proof passed {} GB", MAX_PROOF_BYTES >> 30))),
            None => {}
        }
        if state.stop.is_some() { Err(io::ErrorKind::Other.into()) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn to_varisat(literals: &[Literal]) -> Vec<Lit> {
    literals.iter().map(|literal| Lit::from_dimacs(literal.to_dimacs() as isize)).collect()
}

fn from_varisat(lit: &Lit) -> Literal {
    Literal::from_dimacs(lit.to_dimacs() as i32)
}

pub struct Varisat {
    solver: varisat::Solver<'static>,
    loaded: usize,
    sink: Sink,
}

impl Varisat {
    pub fn new() -> Varisat {
        let mut solver = varisat::Solver::new();
        let sink = Sink::default();
        solver.write_proof(sink.clone(), ProofFormat::Varisat);
        Varisat { solver, loaded: 0, sink }
    }

    fn is_satisfiable(&mut self, assumptions: &[Literal]) -> Result<bool, Failure> {
        self.solver.assume(&to_varisat(assumptions));
        self.solver.solve().map_err(|error| self.failure(error))
    }

    fn failure(&self, error: impl std::fmt::Display) -> Failure {
        match self.sink.0.borrow_mut().stop.take() {
            Some(stop) => Failure::Stopped(stop),
            None => Failure::Broken(format!("varisat failed: {error}")),
        }
    }
}

impl Solver for Varisat {
    fn solve(&mut self, cnf: &Cnf, assumptions: &[Literal], budget: &Budget) -> Result<Answer, Failure> {
        self.sink.0.borrow_mut().budget = budget.clone();
        for (index, clause) in cnf.clauses(self.loaded).enumerate() {
            if (index + 1).is_multiple_of(CLAUSES_PER_POLL) {
                budget.check()?;
            }
            self.solver.add_clause(&to_varisat(clause));
        }
        self.loaded = cnf.clause_count();
        if self.is_satisfiable(assumptions)? {
            let values = self.solver.model().unwrap_or_default();
            return Ok(Ok(Assignment::new(cnf, values.iter().map(from_varisat))));
        }
        // varisat 0.2.2 can leave out a failed assumption after it has reused the number of a variable.
        // So its answer is solved again, and all assumptions are blamed if those few can hold together.
        let failed: Vec<Literal> = self.solver.failed_core().unwrap_or_default().iter().map(from_varisat).collect();
        let blames_all = assumptions.iter().all(|each| failed.contains(each));
        let is_enough = blames_all || !self.is_satisfiable(&failed)?;
        Ok(Err(if is_enough { failed } else { assumptions.to_vec() }))
    }

    fn name(&self) -> &'static str {
        "varisat"
    }
}

/// Solves each problem afresh, and says "unsatisfiable" only when varisat-checker accepts the proof.
pub struct Certified;

impl Solver for Certified {
    fn solve(&mut self, cnf: &Cnf, assumptions: &[Literal], budget: &Budget) -> Result<Answer, Failure> {
        let mut whole = cnf.clone();
        for &assumption in assumptions {
            whole.add(&[assumption]);
        }
        match prove(&whole, budget)? {
            Ok(assignment) => Ok(Ok(assignment)),
            Err(proof) => {
                check_proof(&whole, &proof, budget)?;
                Ok(Err(assumptions.to_vec()))
            }
        }
    }

    fn name(&self) -> &'static str {
        "varisat"
    }
}

/// An assignment, or a proof that there is none.
pub(super) fn prove(cnf: &Cnf, budget: &Budget) -> Result<Result<Assignment, Vec<u8>>, Failure> {
    let mut prover = Varisat::new();
    prover.sink.0.borrow_mut().proof = Some(Vec::new());
    let answer = prover.solve(cnf, &[], budget)?;
    prover.solver.close_proof().map_err(|error| prover.failure(error))?;
    Ok(answer.map_err(|_| prover.sink.0.take().proof.unwrap_or_default()))
}

/// Whether a proof reached the empty clause, or the formula had it already.
struct Conclusion(bool);

impl ProofProcessor for Conclusion {
    fn process_step(&mut self, step: &CheckedProofStep, _: CheckerData) -> Result<(), anyhow::Error> {
        self.0 |= matches!(
            step,
            CheckedProofStep::AtClause { clause: [], .. } | CheckedProofStep::AddClause { clause: [], .. }
        );
        Ok(())
    }
}

/// A proof that cannot be read once the budget has run out.
struct BudgetedProof<'a> {
    unread: &'a [u8],
    budget: &'a Budget,
}

impl Read for BudgetedProof<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.budget.check().map_err(|_| io::Error::from(io::ErrorKind::Other))?;
        self.unread.read(buffer)
    }
}

pub(super) fn check_proof(cnf: &Cnf, proof: &[u8], budget: &Budget) -> Result<(), Failure> {
    let mut conclusion = Conclusion(false);
    let mut checker = Checker::new();
    checker.add_processor(&mut conclusion);
    let loaded = cnf.clauses(0).try_for_each(|clause| checker.add_clause(&to_varisat(clause)));
    let checked = loaded.and_then(|()| checker.check_proof(BudgetedProof { unread: proof, budget }));
    drop(checker);
    // A proof that the budget cut short was not rejected.
    budget.check()?;
    match checked {
        Ok(()) if conclusion.0 => Ok(()),
        Ok(()) => Err(Failure::Broken("the solver's proof does not reach a contradiction".into())),
        Err(error) => Err(Failure::Broken(format!("the solver's proof was rejected: {error}"))),
    }
}
