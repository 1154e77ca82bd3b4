//! Traces: lassos of a given length, and the temporal operators on them.
//!
//! The encoding follows Latvala, Biere, Heljanko and Junttila, "Simple is better: efficient bounded
//! model checking for past LTL". It is linear in the length times the nesting of past operators.
//!
//! A prime in the last state reads one more state, which the loop ties to an earlier one. So a
//! formula with only primes in it has one encoding for traces of every length.

use std::rc::Rc;

use super::Encoder;
use super::matrix::Matrix;
use crate::circuit::Lit;
use crate::problem::{Halt, Op, Term, Timing};

/// A state of the lasso, and how many times the trace has gone back to the start of the loop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub index: u32,
    pub lap: u32,
}

impl Place {
    pub fn at(index: u32) -> Place {
        Place { index, lap: 0 }
    }

    /// The earliest place at which a term with this timing is sure to have the same value.
    pub fn as_seen_by(self, timing: Timing) -> Place {
        if timing.is_static() { Place::default() } else { Place { lap: self.lap.min(timing.laps), ..self } }
    }
}

/// The loop of a lasso. A static problem has none.
#[derive(Default)]
pub struct Loop {
    /// For each state, whether the last one leads to it. At most one is true.
    pub starts: Vec<Lit>,
    /// For each state, whether it is in the loop. The last says that there is a loop of this length.
    pub covers: Vec<Lit>,
}

impl Loop {
    pub fn length(&self) -> u32 {
        self.starts.len() as u32
    }

    pub fn is_closed(&self) -> Lit {
        self.covers.last().copied().unwrap_or(Lit::TRUE)
    }
}

/// The instances with a given number of states.
#[derive(Clone)]
pub struct Trace {
    pub(super) cycle: Rc<Loop>,
    /// For each state, the signatures and then the fields.
    pub(super) states: Rc<Vec<Vec<Rc<Matrix>>>>,
}

impl Trace {
    /// Under this assumption, the circuit's assignments are these instances.
    pub fn is_chosen(&self) -> Lit {
        self.cycle.is_closed()
    }
}

impl Encoder<'_> {
    /// Encodes the problem for traces of `length` states; that of a static problem is 1.
    pub fn trace(&mut self, length: u32) -> Result<Trace, Halt> {
        if let Some(known) = self.traces.get(&length) {
            return Ok(known.clone());
        }
        if self.problem.scopes.steps.is_some() {
            self.current = Rc::new(self.new_loop(length));
        }
        self.require_constraints()?;
        let states = (0..length).map(|index| self.snapshot(index)).collect::<Result<Vec<_>, Halt>>()?;
        self.close_loop()?;
        self.break_symmetries(length)?;
        let trace = Trace { cycle: self.current.clone(), states: Rc::new(states) };
        self.traces.insert(length, trace.clone());
        Ok(trace)
    }

    /// Gives up on a length for good, which frees the solver of its clauses.
    pub fn abandon(&mut self, trace: &Trace) {
        self.gates().assert(!trace.is_chosen());
    }

    fn new_loop(&mut self, length: u32) -> Loop {
        let gates = self.gates();
        let starts: Vec<Lit> = (0..length).map(|_| gates.input()).collect();
        let (mut covers, mut earlier) = (Vec::new(), Lit::FALSE);
        for &start in &starts {
            gates.assert_implies(start, !earlier);
            earlier = gates.or(earlier, start);
            covers.push(earlier);
        }
        Loop { starts, covers }
    }

    /// The states past the end, as far as any term looks ahead, repeat those of the loop.
    fn close_loop(&mut self) -> Result<(), Halt> {
        let (problem, cycle) = (self.problem, self.current.clone());
        for (id, range, _) in problem.unknowns().filter(|&(_, _, is_var)| is_var) {
            let arity = self.terms[range].arity;
            for ahead in 0..problem.lookahead {
                let beyond = self.state_of(id, cycle.length() + ahead, arity)?;
                for (index, &start) in (ahead..).zip(&cycle.starts) {
                    let repeats = self.state_of(id, index, arity).and_then(|earlier| self.equal(&earlier, &beyond))?;
                    self.gates().assert_implies(start, repeats);
                }
            }
        }
        Ok(())
    }

    pub(super) fn temporal(&mut self, term: Term, place: Place) -> Result<Lit, Halt> {
        if self.tableau.is_some() {
            return self.unfolded(term);
        }
        let node = &self.terms[term];
        let (hold, goal) = match (node.op, node.operands.as_slice()) {
            (Op::After, &[a]) => return self.in_next_place(a, place),
            (Op::Before, &[a]) => return self.in_previous_place(a, place),
            (Op::Until, &[Term::TRUE, goal]) if place.index == 0 && node.timing.laps == 0 => {
                let everywhere = (0..self.current.length()).map(|index| self.formula(goal, Place::at(index)));
                return everywhere.collect::<Result<Vec<Lit>, Halt>>().map(|lits| self.gates().any(lits));
            }
            (_, operands) => (operands[0], operands[1]),
        };
        let onward = match node.op {
            Op::Since => self.in_previous_place(term, place)?,
            _ if place.index + 1 < self.current.length() => self.in_next_place(term, place)?,
            _ if hold == Term::TRUE => self.in_later_laps(goal, place.lap)?,
            _ if place.lap < node.timing.laps => self.in_next_place(term, place)?,
            _ => self.within_one_lap(hold, goal, place.lap)?,
        };
        self.one_step(hold, goal, place, onward)
    }

    /// `goal or (hold and onward)`
    fn one_step(&mut self, hold: Term, goal: Term, place: Place, onward: Lit) -> Result<Lit, Halt> {
        let (hold, goal) = (self.formula(hold, place)?, self.formula(goal, place)?);
        let goes_on = self.gates().and(hold, onward);
        Ok(self.gates().or(goal, goes_on))
    }

    fn in_next_place(&mut self, term: Term, Place { index, lap }: Place) -> Result<Lit, Halt> {
        let cycle = self.current.clone();
        if index + 1 < cycle.length() {
            return self.formula(term, Place { index: index + 1, lap });
        }
        self.somewhere(term, &cycle.starts, lap + 1)
    }

    fn in_previous_place(&mut self, term: Term, Place { index, lap }: Place) -> Result<Lit, Halt> {
        let earlier = if index == 0 { Lit::FALSE } else { self.formula(term, Place { index: index - 1, lap })? };
        if lap == 0 {
            return Ok(earlier);
        }
        let last = self.formula(term, Place { index: self.current.length() - 1, lap: lap - 1 })?;
        let is_start = if index == 0 { Lit::TRUE } else { self.current.starts[index as usize] };
        Ok(self.gates().ite(is_start, last, earlier))
    }

    /// The formula holds, in that lap, in one of the states that `marked` picks out.
    fn somewhere(&mut self, term: Term, marked: &[Lit], lap: u32) -> Result<Lit, Halt> {
        let mut ways = Vec::new();
        for (index, &is_marked) in (0..).zip(marked) {
            let holds = self.recurring_formula(term, Place { index, lap }, true)?;
            ways.push(self.gates().and(is_marked, holds));
        }
        Ok(self.gates().any(ways))
    }

    /// The formula holds at some time after the given lap.
    pub(super) fn in_later_laps(&mut self, term: Term, lap: u32) -> Result<Lit, Halt> {
        let (cycle, last) = (self.current.clone(), self.terms[term].timing.laps);
        let laps = (last.min(lap + 1)..=last).map(|lap| self.somewhere(term, &cycle.covers, lap));
        laps.collect::<Result<Vec<Lit>, Halt>>().map(|laps| self.gates().any(laps))
    }

    /// `hold until goal` from the start of the loop, with the goal met before the end of the lap.
    fn within_one_lap(&mut self, hold: Term, goal: Term, lap: u32) -> Result<Lit, Halt> {
        let (cycle, mut onward, mut ways) = (self.current.clone(), Lit::FALSE, Vec::new());
        for index in (0..cycle.length()).rev() {
            onward = self.one_step(hold, goal, Place { index, lap }, onward)?;
            ways.push(self.gates().and(cycle.starts[index as usize], onward));
        }
        Ok(self.gates().any(ways))
    }
}
