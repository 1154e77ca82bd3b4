//! Asks a solver whether one step of a system can lead into a set of states.

use super::System;
use crate::budget::Budget;
use crate::circuit::{Clausifier, Lit};
use crate::sat::{Backend, Cnf, Engine, Failure, Literal};

/// Each question leaves a spent variable behind, so after this many the solver is replaced.
const MAX_QUESTIONS_PER_SOLVER: usize = 1000;

/// Says that the latch with this number has this value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bit {
    pub latch: u32,
    pub value: bool,
}

/// The states after the first in which all these bits hold. It is sorted.
pub type Cube = Vec<Bit>;

/// Whether one step can lead into a cube.
pub enum Entry {
    /// The cube cannot be entered, and neither can this wider one.
    Blocked(Cube),
    /// It can be entered from a first state.
    FromStart,
    /// It can be entered from this state, which has a bit for every latch.
    From(Cube),
}

/// The solver's literals for a latch.
#[derive(Clone, Copy)]
struct LatchLiterals {
    now: Literal,
    next: Literal,
}

/// One step of a system as clauses.
#[derive(Default)]
pub struct Transition {
    clauses: Clausifier,
    latches: Vec<LatchLiterals>,
    first: Option<Literal>,
}

impl Transition {
    /// Takes in what the system has gained, and gives the number of its latches.
    pub fn catch_up(&mut self, system: &System, budget: &Budget) -> Result<u32, Failure> {
        self.clauses.catch_up(&system.circuit, budget)?;
        // These literals are assumed with either sign, so they are defined in both directions.
        let mut exactly = |lit: Lit| {
            self.clauses.literal(&system.circuit, !lit);
            self.clauses.literal(&system.circuit, lit)
        };
        self.first = Some(exactly(system.first));
        for latch in &system.latches[self.latches.len()..] {
            let now = exactly(latch.now);
            let next = exactly(latch.next);
            self.latches.push(LatchLiterals { now, next });
        }
        Ok(self.latches.len() as u32)
    }
}

/// A solver that knows a transition, and which cubes are out of reach for how many steps.
pub struct Stepper {
    cnf: Cnf,
    latches: Vec<LatchLiterals>,
    first: Literal,
    /// Entry `i` switches on what holds for the first `i` steps, and implies the next entry. Entry 0 is
    /// `first`, which implies nothing since no cube holds a first state.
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
        self.questions >= MAX_QUESTIONS_PER_SOLVER
    }

    /// No path is in the cube within `level` steps.
    pub fn exclude(&mut self, cube: &[Bit], level: usize) {
        let switch = self.level(level);
        self.exclude_under(switch, cube);
    }

    /// Whether a step leads into the cube from a state outside it, among those of the given level.
    pub fn enter(&mut self, cube: &[Bit], level: usize, budget: &Budget) -> Result<Entry, Failure> {
        self.questions += 1;
        // A path that is ever in the cube enters it from outside, so no other steps need be asked about.
        let is_outside = self.cnf.variable();
        self.exclude_under(is_outside, cube);
        let mut assumptions = vec![self.level(level), is_outside];
        assumptions.extend(cube.iter().map(|&bit| self.holds_next(bit)));
        let answer = self.engine.solve(&self.cnf, &assumptions, budget)?;
        self.cnf.add(&[!is_outside]);
        Ok(match answer {
            Ok(assignment) if assignment.of(self.first) => Entry::FromStart,
            Ok(assignment) => {
                let latches = (0..).zip(&self.latches);
                Entry::From(
                    latches.map(|(latch, literals)| Bit { latch, value: assignment.of(literals.now) }).collect(),
                )
            }
            Err(failed) => {
                // The refutation used only these bits, so it blocks every state that has them.
                let used = cube.iter().copied().filter(|&bit| failed.contains(&self.holds_next(bit)));
                Entry::Blocked(used.collect())
            }
        })
    }

    /// A state that a step leads to, from this one or else from a first one, and that it has not given before.
    pub fn new_successor(&mut self, from: Option<&[Bit]>, budget: &Budget) -> Result<Option<Cube>, Failure> {
        let mut assumptions = vec![self.first.signed(from.is_none())];
        assumptions.extend(from.into_iter().flatten().map(|&bit| self.holds_now(bit)));
        let Ok(assignment) = self.engine.solve(&self.cnf, &assumptions, budget)? else { return Ok(None) };
        let latches = (0..).zip(&self.latches);
        let state: Cube = latches.map(|(latch, literals)| Bit { latch, value: assignment.of(literals.next) }).collect();
        let differs: Vec<Literal> = state.iter().map(|&bit| !self.holds_next(bit)).collect();
        self.cnf.add(&differs);
        Ok(Some(state))
    }

    /// While the switch is on, the present state is a first one or lies outside the cube.
    fn exclude_under(&mut self, switch: Literal, cube: &[Bit]) {
        let mut clause = vec![!switch, self.first];
        clause.extend(cube.iter().map(|&bit| !self.holds_now(bit)));
        self.cnf.add(&clause);
    }

    fn holds_now(&self, bit: Bit) -> Literal {
        self.latches[bit.latch as usize].now.signed(bit.value)
    }

    fn holds_next(&self, bit: Bit) -> Literal {
        self.latches[bit.latch as usize].next.signed(bit.value)
    }

    /// The switch of a level.
    fn level(&mut self, level: usize) -> Literal {
        while self.levels.len() <= level {
            let switch = self.cnf.variable();
            // What is out of reach for more steps is out of reach for fewer.
            let below = self.levels.len() - 1;
            if below > 0 {
                self.cnf.add(&[!self.levels[below], switch]);
            }
            self.levels.push(switch);
        }
        self.levels[level]
    }
}
