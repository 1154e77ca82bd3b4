//! Traces: lassos of a given length, and the temporal operators on them.
//!
//! The encoding follows Latvala, Biere, Heljanko and Junttila, "Simple is better: efficient bounded
//! model checking for past LTL". It is linear in the length times the nesting of past operators.
//!
//! A prime in the last state reads one more state, which the loop ties to an earlier one. So a
//! formula with only primes in it has one encoding for traces of every length.

use std::rc::Rc;

use super::matrix::Matrix;
use super::{Encoder, Reuse};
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
        if timing.is_static() {
            return Place::default();
        }
        // A term with `laps` nested past operators cannot tell the later laps apart.
        Place { index: self.index, lap: self.lap.min(timing.laps) }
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
        let mut covers = Vec::new();
        let mut has_started = Lit::FALSE;
        // No start is forced: with all of them false, this length is off and binds nothing.
        for &start in &starts {
            gates.assert_implies(start, !has_started);
            has_started = gates.or(has_started, start);
            covers.push(has_started);
        }
        Loop { starts, covers }
    }

    /// The states past the end, as far as any term looks ahead, repeat those of the loop.
    fn close_loop(&mut self) -> Result<(), Halt> {
        let problem = self.problem;
        let cycle = self.current.clone();
        for (id, range, _) in problem.unknowns().filter(|&(_, _, is_var)| is_var) {
            let arity = self.terms[range].arity;
            for ahead in 0..problem.lookahead {
                let beyond = self.state_of(id, cycle.length() + ahead, arity)?;
                for (index, &start) in (ahead..).zip(&cycle.starts) {
                    let earlier = self.state_of(id, index, arity)?;
                    let repeats = self.equal(&earlier, &beyond)?;
                    self.gates().assert_implies(start, repeats);
                }
            }
        }
        Ok(())
    }

    pub(super) fn temporal(&mut self, term: Term, place: Place) -> Result<Lit, Halt> {
        if self.tableau.is_some() {
            return self.unfold(term);
        }
        let node = &self.terms[term];
        match (node.op, node.operands.as_slice()) {
            (Op::After, &[operand]) => self.in_next_place(operand, place),
            (Op::Before, &[operand]) => self.in_previous_place(operand, place),
            (Op::Since, &[hold, goal]) => {
                let held_before = self.in_previous_place(term, place)?;
                self.one_step(hold, goal, place, held_before)
            }
            // From the first state every state is visited, and without past operators once is enough.
            (Op::Until, &[Term::TRUE, goal]) if place.index == 0 && node.timing.laps == 0 => {
                let mut cases = Vec::new();
                for index in 0..self.current.length() {
                    cases.push(self.formula(goal, Place::at(index))?);
                }
                Ok(self.gates().any(cases))
            }
            (Op::Until, &[hold, goal]) => {
                let holds_next = self.until_in_next_place(term, hold, goal, place)?;
                self.one_step(hold, goal, place, holds_next)
            }
            (op, _) => unreachable!("{op:?} is not a temporal operator"),
        }
    }

    /// The value in the next place of `term`, which is `hold until goal`.
    fn until_in_next_place(&mut self, term: Term, hold: Term, goal: Term, place: Place) -> Result<Lit, Halt> {
        let is_last_state = place.index + 1 >= self.current.length();
        if !is_last_state {
            return self.in_next_place(term, place);
        }
        if hold == Term::TRUE {
            return self.in_later_laps(goal, place.lap);
        }
        if place.lap < self.terms[term].timing.laps {
            return self.in_next_place(term, place);
        }
        // From here on all laps are alike, and going round again would define the term by itself.
        // A goal that is ever met is met in the very next lap.
        self.within_one_lap(hold, goal, place.lap)
    }

    /// `goal or (hold and onward)`
    fn one_step(&mut self, hold: Term, goal: Term, place: Place, onward: Lit) -> Result<Lit, Halt> {
        let hold = self.formula(hold, place)?;
        let goal = self.formula(goal, place)?;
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
        // In a later lap, the start of the loop follows the last state of the lap before. States
        // before the start are not visited again, so their value in that lap does not matter.
        let last = self.formula(term, Place { index: self.current.length() - 1, lap: lap - 1 })?;
        let is_start = if index == 0 { Lit::TRUE } else { self.current.starts[index as usize] };
        Ok(self.gates().ite(is_start, last, earlier))
    }

    /// The formula holds, in that lap, in one of the states that `marked` picks out.
    fn somewhere(&mut self, term: Term, marked: &[Lit], lap: u32) -> Result<Lit, Halt> {
        let mut cases = Vec::new();
        for (index, &is_marked) in (0..).zip(marked) {
            let holds = self.cached_formula(term, Place { index, lap }, Reuse::Likely)?;
            cases.push(self.gates().and(is_marked, holds));
        }
        Ok(self.gates().any(cases))
    }

    /// The formula holds at some time after the given lap.
    pub(super) fn in_later_laps(&mut self, term: Term, lap: u32) -> Result<Lit, Halt> {
        let cycle = self.current.clone();
        // The last lap that differs from those before stands for all that follow it.
        let last_lap = self.terms[term].timing.laps;
        let next_lap = last_lap.min(lap + 1);
        let mut cases = Vec::new();
        for later_lap in next_lap..=last_lap {
            cases.push(self.somewhere(term, &cycle.covers, later_lap)?);
        }
        Ok(self.gates().any(cases))
    }

    /// `hold until goal` from the start of the loop, with the goal met before the end of the lap.
    fn within_one_lap(&mut self, hold: Term, goal: Term, lap: u32) -> Result<Lit, Halt> {
        let cycle = self.current.clone();
        let mut onward = Lit::FALSE;
        let mut cases = Vec::new();
        for index in (0..cycle.length()).rev() {
            onward = self.one_step(hold, goal, Place { index, lap }, onward)?;
            cases.push(self.gates().and(cycle.starts[index as usize], onward));
        }
        Ok(self.gates().any(cases))
    }
}
