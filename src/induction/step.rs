//! Asks a solver whether one step of a system can lead into a set of states.

use super::System;
use crate::budget::Budget;
use crate::circuit::{Clausifier, Lit};
use crate::sat::{Backend, Cnf, Engine, Failure, Literal};

/// Each question leaves a spent variable behind, so after this many the solver is replaced.
const QUESTIONS_PER_SOLVER: usize = 1000;

/// A latch's number, and its value.
pub type Bit = (u32, bool);
/// The states after the first in which all these bits hold. It is sorted.
pub type Cube = Vec<Bit>;

pub enum Entry {
    /// The cube cannot be entered, and neither can this wider one.
    Blocked(Cube),
    FromStart,
    /// It can be entered from this state.
    From(Cube),
}

/// One step of a system as clauses.
#[derive(Default)]
pub struct Transition {
    clauses: Clausifier,
    /// For each latch, its literal now and at the next step.
    latches: Vec<[Literal; 2]>,
    first: Option<Literal>,
}

impl Transition {
    /// Takes in what the system has gained, and gives the number of its latches.
    pub fn catch_up(&mut self, system: &System, budget: &Budget) -> Result<u32, Failure> {
        self.clauses.catch_up(&system.circuit, budget)?;
        let mut exactly = |lit: Lit| {
            self.clauses.literal(&system.circuit, !lit);
            self.clauses.literal(&system.circuit, lit)
        };
        self.first = Some(exactly(system.first));
        let new = &system.latches[self.latches.len()..];
        self.latches.extend(new.iter().map(|latch| [exactly(latch.now), exactly(latch.next)]));
        Ok(self.latches.len() as u32)
    }
}

/// A solver that knows a transition, and which cubes are out of reach for how many steps.
pub struct Stepper {
    cnf: Cnf,
    latches: Vec<[Literal; 2]>,
    first: Literal,
    /// Entry `i` switches on what holds for the first `i` steps, and implies the next entry.
    levels: Vec<Literal>,
    engine: Engine,
    questions: usize,
}

impl Stepper {
    pub fn new(transition: &Transition, backend: &Backend) -> Stepper {
        let mut cnf = transition.clauses.cnf().clone();
        let first = transition.first.unwrap_or_else(|| cnf.variable());
        let latches = transition.latches.clone();
        Stepper { cnf, latches, first, levels: vec![first], engine: Engine::new(backend), questions: 0 }
    }

    pub fn is_worn(&self) -> bool {
        self.questions >= QUESTIONS_PER_SOLVER
    }

    /// No path is in the cube within `level` steps.
    pub fn exclude(&mut self, cube: &[Bit], level: usize) {
        let switch = self.level(level);
        self.exclude_under(switch, cube);
    }

    /// Whether a step leads into the cube from a state outside it, among those of the given level.
    pub fn enter(&mut self, cube: &[Bit], level: usize, budget: &Budget) -> Result<Entry, Failure> {
        self.questions += 1;
        let is_outside = self.cnf.variable();
        self.exclude_under(is_outside, cube);
        let mut assumptions = vec![self.level(level), is_outside];
        assumptions.extend(cube.iter().map(|&bit| self.literal(bit, 1)));
        let answer = self.engine.solve(&self.cnf, &assumptions, budget)?;
        self.cnf.add(&[!is_outside]);
        Ok(match answer {
            Ok(assignment) if assignment.of(self.first) => Entry::FromStart,
            Ok(assignment) => Entry::From((0..).zip(self.latches.iter().map(|&[now, _]| assignment.of(now))).collect()),
            Err(failed) => {
                Entry::Blocked(cube.iter().copied().filter(|&bit| failed.contains(&self.literal(bit, 1))).collect())
            }
        })
    }

    fn exclude_under(&mut self, switch: Literal, cube: &[Bit]) {
        let mut clause = vec![!switch, self.first];
        clause.extend(cube.iter().map(|&bit| !self.literal(bit, 0)));
        self.cnf.add(&clause);
    }

    fn literal(&self, (latch, value): Bit, step: usize) -> Literal {
        let literal = self.latches[latch as usize][step];
        if value { literal } else { !literal }
    }

    fn level(&mut self, level: usize) -> Literal {
        while self.levels.len() <= level {
            let next = self.cnf.variable();
            if let [_, .., last] = self.levels[..] {
                self.cnf.add(&[!last, next]);
            }
            self.levels.push(next);
        }
        self.levels[level]
    }
}
