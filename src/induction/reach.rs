//! Property-directed reachability (Bradley's IC3, as Eén, Mishchenko and Brayton arrange it).
//!
//! It learns cubes of states that no path enters within so many steps, until those of some level
//! keep each other out for ever. That invariant is then checked on a fresh solver.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::System;
use super::step::{Bit, Cube, Entry, Stepper, Transition};
use crate::budget::Budget;
use crate::sat::{Backend, Failure};

pub struct Frames<'a> {
    backend: &'a Backend,
    budget: &'a Budget,
    transition: Transition,
    stepper: Stepper,
    /// By level, the cubes that are known to be out of reach for that many steps and no more.
    lemmas: Vec<Vec<Cube>>,
    /// By latch, in how many lemmas it has been.
    activity: Vec<u32>,
}

/// Whether every state of `inner` is in `outer`.
fn covers(outer: &[Bit], inner: &[Bit]) -> bool {
    outer.len() <= inner.len() && outer.iter().all(|bit| inner.binary_search(bit).is_ok())
}

impl<'a> Frames<'a> {
    pub fn new(backend: &'a Backend, budget: &'a Budget) -> Frames<'a> {
        let transition = Transition::default();
        let stepper = Stepper::new(&transition, backend);
        Frames { backend, budget, transition, stepper, lemmas: vec![Vec::new(); 2], activity: Vec::new() }
    }

    /// Between calls, the system may only gain latches and their starting values.
    pub fn never_sets_last_latch(&mut self, system: &System) -> Result<bool, Failure> {
        let latches = self.transition.catch_up(system, self.budget)?;
        self.activity.resize(latches as usize, 0);
        self.replace_solver();
        let bad = vec![(latches - 1, true)];
        while self.block(bad.clone())? {
            self.lemmas.push(Vec::new());
            if let Some(level) = self.propagate()? {
                return self.confirm(&self.lemmas[level..].concat(), &bad);
            }
        }
        Ok(false)
    }

    fn depth(&self) -> usize {
        self.lemmas.len() - 1
    }

    fn replace_solver(&mut self) {
        self.stepper = Stepper::new(&self.transition, self.backend);
        for (level, lemmas) in self.lemmas.iter().enumerate() {
            lemmas.iter().for_each(|lemma| self.stepper.exclude(lemma, level));
        }
    }

    fn enter(&mut self, cube: &[Bit], from_level: usize) -> Result<Entry, Failure> {
        if self.stepper.is_worn() {
            self.replace_solver();
        }
        self.stepper.enter(cube, from_level, self.budget)
    }

    /// Puts the cube out of reach at the last level, or finds that some path enters it.
    fn block(&mut self, bad: Cube) -> Result<bool, Failure> {
        // The lowest level first, and there the latest cube.
        let (mut pending, mut count) = (BinaryHeap::from([(Reverse(self.depth()), 0usize, bad)]), 0);
        while let Some((Reverse(level), age, cube)) = pending.pop() {
            let known =
                (level..=self.depth()).rev().find(|&at| self.lemmas[at].iter().any(|lemma| covers(lemma, &cube)));
            let blocked_at = match known {
                Some(level) => level,
                None => match self.enter(&cube, level - 1)? {
                    Entry::Blocked(wider) => self.learn(wider, level)?,
                    Entry::FromStart => return Ok(false),
                    Entry::From(state) => {
                        count += 1;
                        pending.extend([(Reverse(level), age, cube), (Reverse(level - 1), count, state)]);
                        continue;
                    }
                },
            };
            if blocked_at < self.depth() {
                pending.push((Reverse(blocked_at + 1), age, cube));
            }
        }
        Ok(true)
    }

    /// Widens a cube that is blocked at the level, and gives the highest level at which it still is.
    fn learn(&mut self, mut cube: Cube, mut level: usize) -> Result<usize, Failure> {
        let (mut candidates, mut needed) = (cube.clone(), Vec::new());
        candidates.sort_by_key(|&(latch, _)| self.activity[latch as usize]);
        for candidate in candidates {
            let Ok(position) = cube.binary_search(&candidate) else { continue };
            let mut others = cube.clone();
            others.remove(position);
            match self.blocked_hull(others, &needed, level)? {
                Some(wider) => cube = wider,
                None => needed.push(candidate),
            }
        }
        while level < self.depth()
            && let Entry::Blocked(wider) = self.enter(&cube, level)?
        {
            (cube, level) = (wider, level + 1);
        }
        cube.iter().for_each(|&(latch, _)| self.activity[latch as usize] += 1);
        self.record(cube, level);
        Ok(level)
    }

    /// Widens the cube to take in the states from which it is entered, until it is blocked. Gives up
    /// when that would lose a `needed` bit.
    fn blocked_hull(&mut self, mut cube: Cube, needed: &[Bit], level: usize) -> Result<Option<Cube>, Failure> {
        loop {
            match self.enter(&cube, level - 1)? {
                Entry::Blocked(wider) => return Ok(Some(wider)),
                Entry::From(state) if needed.iter().all(|&bit| state[bit.0 as usize] == bit) => {
                    cube.retain(|&bit| state[bit.0 as usize] == bit);
                }
                Entry::From(_) | Entry::FromStart => return Ok(None),
            }
        }
    }

    fn record(&mut self, cube: Cube, level: usize) {
        self.lemmas[..=level].iter_mut().for_each(|lemmas| lemmas.retain(|lemma| !covers(&cube, lemma)));
        self.stepper.exclude(&cube, level);
        self.lemmas[level].push(cube);
    }

    /// Moves lemmas up where they hold one step longer. Gives a level that is left empty.
    fn propagate(&mut self) -> Result<Option<usize>, Failure> {
        for level in 1..self.depth() {
            for lemma in self.lemmas[level].clone() {
                if self.lemmas[level].contains(&lemma)
                    && let Entry::Blocked(wider) = self.enter(&lemma, level)?
                {
                    self.record(wider, level + 1);
                }
            }
            if self.lemmas[level].is_empty() {
                return Ok(Some(level));
            }
        }
        Ok(None)
    }

    /// Checks that no step from the start or from outside the cubes leads into one, and that they cover `bad`.
    pub(super) fn confirm(&self, cubes: &[Cube], bad: &[Bit]) -> Result<bool, Failure> {
        let mut checker = Stepper::new(&self.transition, self.backend);
        cubes.iter().for_each(|cube| checker.exclude(cube, 1));
        for cube in cubes {
            if !matches!(checker.enter(cube, 1, self.budget)?, Entry::Blocked(_)) {
                return Ok(false);
            }
        }
        Ok(cubes.iter().any(|cube| covers(cube, bad)))
    }
}
