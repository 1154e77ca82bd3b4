//! Property-directed reachability (Bradley's IC3, as Eén, Mishchenko and Brayton arrange it).
//!
//! It learns cubes of states that no path enters within so many steps, until those of some level
//! keep each other out for ever. That invariant is then checked on a fresh solver. A proof rests on
//! that check alone, or else on [`list`]: a mistake in the rest of this file can lose a proof, but cannot make a false one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::step::{Bit, Cube, Entry, Stepper, Transition};
use super::{System, list};
use crate::budget::Budget;
use crate::sat::{Backend, Failure};

/// The states are listed only if they have this few bits, and on a ration of at least this much work.
const MAX_LISTED_LATCHES: usize = 64;
const MIN_LISTING_WORK: u64 = 2000;

pub struct Frames<'a> {
    backend: &'a Backend,
    budget: &'a Budget,
    transition: Transition,
    stepper: Stepper,
    /// By level, the cubes that are known to be out of reach for that many steps and no more.
    lemmas: Vec<Vec<Cube>>,
    /// By latch, in how many lemmas it has been.
    activity: Vec<u32>,
    /// The work after which the states are next listed.
    list_after: Option<u64>,
}

/// A cube that must be shown to be out of reach for `level` steps. The greatest is taken first: that
/// of the lowest level, and there the latest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Obligation {
    level: Reverse<usize>,
    serial: usize,
    cube: Cube,
}

/// Whether every state of `inner` is in `outer`.
fn covers(outer: &[Bit], inner: &[Bit]) -> bool {
    outer.len() <= inner.len() && outer.iter().all(|bit| inner.binary_search(bit).is_ok())
}

impl<'a> Frames<'a> {
    pub fn new(list_after: Option<u64>, backend: &'a Backend, budget: &'a Budget) -> Frames<'a> {
        let transition = Transition::default();
        let stepper = Stepper::new(&transition, backend);
        Frames { backend, budget, transition, stepper, lemmas: vec![Vec::new(); 2], activity: Vec::new(), list_after }
    }

    /// Between calls, the system may only gain latches and their starting values. That adds no path, so
    /// the lemmas stay true.
    pub fn never_sets_last_latch(&mut self, system: &System) -> Result<bool, Failure> {
        let latches = self.transition.catch_up(system, self.budget)?;
        self.activity.resize(latches as usize, 0);
        self.replace_solver();
        let bad = vec![Bit { latch: latches - 1, value: true }];
        while self.block(bad.clone())? {
            if let Some(is_unreachable) = self.list_states(bad[0])? {
                return Ok(is_unreachable);
            }
            self.lemmas.push(Vec::new());
            // If no lemma ends at some level, those above it hold one step longer whenever they hold.
            if let Some(empty_level) = self.propagate()? {
                let invariant = self.lemmas[empty_level..].concat();
                if !self.confirm(&invariant, &bad)? {
                    return Err(Failure::Broken("its invariant did not hold when it was checked".into()));
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether no state has the bit, if it is time to list them and that can be done with as much work as was spent so far.
    fn list_states(&mut self, bad: Bit) -> Result<Option<bool>, Failure> {
        let spent = self.budget.spent();
        if self.list_after.is_none_or(|due| spent < due) || self.activity.len() > MAX_LISTED_LATCHES {
            return Ok(None);
        }
        let ration = self.budget.rationed(spent.max(MIN_LISTING_WORK));
        match list::is_unreachable(&self.transition, bad, self.backend, &ration) {
            // If it was the whole budget that ran out, the next question says so.
            Err(Failure::Stopped(_)) => {
                self.list_after = Some(3 * self.budget.spent());
                Ok(None)
            }
            answer => answer.map(Some),
        }
    }

    fn depth(&self) -> usize {
        self.lemmas.len() - 1
    }

    fn replace_solver(&mut self) {
        self.stepper = Stepper::new(&self.transition, self.backend);
        for (level, lemmas) in self.lemmas.iter().enumerate() {
            for lemma in lemmas {
                self.stepper.exclude(lemma, level);
            }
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
        let mut pending = BinaryHeap::from([Obligation { level: Reverse(self.depth()), serial: 0, cube: bad }]);
        let mut last_serial = 0;
        while let Some(obligation) = pending.pop() {
            let Reverse(level) = obligation.level;
            let blocked_at = match self.highest_lemma_for(&obligation.cube, level) {
                Some(known_level) => known_level,
                None => match self.enter(&obligation.cube, level - 1)? {
                    Entry::Blocked(wider) => self.learn(wider, level)?,
                    // Each obligation leads to the one that it was made for, and so in the end to `bad`.
                    Entry::FromStart => return Ok(false),
                    Entry::From(predecessor) => {
                        last_serial += 1;
                        pending.push(obligation);
                        pending.push(Obligation { level: Reverse(level - 1), serial: last_serial, cube: predecessor });
                        continue;
                    }
                },
            };
            // The cube leads to `bad`, so it will have to be blocked at the later levels too.
            if blocked_at < self.depth() {
                pending.push(Obligation { level: Reverse(blocked_at + 1), ..obligation });
            }
        }
        Ok(true)
    }

    /// The highest level, from `least` on, at which a lemma covers the cube.
    fn highest_lemma_for(&self, cube: &[Bit], least: usize) -> Option<usize> {
        let is_covered_at = |&level: &usize| self.lemmas[level].iter().any(|lemma| covers(lemma, cube));
        (least..=self.depth()).rev().find(is_covered_at)
    }

    /// Widens a cube that is blocked at the level, and gives the highest level at which it still is.
    fn learn(&mut self, mut cube: Cube, mut level: usize) -> Result<usize, Failure> {
        // Bits that few lemmas have needed are the likeliest to be spare, so they are tried first.
        let mut candidates = cube.clone();
        candidates.sort_by_key(|bit| self.activity[bit.latch as usize]);
        let mut needed = Vec::new();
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
            cube = wider;
            level += 1;
        }
        for bit in &cube {
            self.activity[bit.latch as usize] += 1;
        }
        self.record(cube, level);
        Ok(level)
    }

    /// Widens the cube to take in the states from which it is entered, until it is blocked. Gives up
    /// when that would lose a `needed` bit.
    fn blocked_hull(&mut self, mut cube: Cube, needed: &[Bit], level: usize) -> Result<Option<Cube>, Failure> {
        loop {
            let predecessor = match self.enter(&cube, level - 1)? {
                Entry::Blocked(wider) => return Ok(Some(wider)),
                Entry::FromStart => return Ok(None),
                Entry::From(state) => state,
            };
            let is_shared = |bit: &Bit| predecessor[bit.latch as usize] == *bit;
            if !needed.iter().all(is_shared) {
                return Ok(None);
            }
            // The predecessor lies outside the cube, so this drops a bit, and the loop ends.
            cube.retain(is_shared);
        }
    }

    /// Adds a lemma, and drops those that it makes needless.
    fn record(&mut self, cube: Cube, level: usize) {
        for lemmas in &mut self.lemmas[..=level] {
            lemmas.retain(|lemma| !covers(&cube, lemma));
        }
        self.stepper.exclude(&cube, level);
        self.lemmas[level].push(cube);
    }

    /// Moves lemmas up where they hold one step longer. Gives a level that is left empty.
    fn propagate(&mut self) -> Result<Option<usize>, Failure> {
        for level in 1..self.depth() {
            for lemma in self.lemmas[level].clone() {
                // A wider lemma may have replaced it meanwhile.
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
    /// Then no path is ever in a cube, by induction on its length.
    pub(super) fn confirm(&self, cubes: &[Cube], bad: &[Bit]) -> Result<bool, Failure> {
        let mut checker = Stepper::new(&self.transition, self.backend);
        for cube in cubes {
            checker.exclude(cube, 1);
        }
        for cube in cubes {
            if !matches!(checker.enter(cube, 1, self.budget)?, Entry::Blocked(_)) {
                return Ok(false);
            }
        }
        Ok(cubes.iter().any(|cube| covers(cube, bad)))
    }
}
