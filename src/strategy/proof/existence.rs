//! Shows that a move exists at every position that meets a premise.
//!
//! Decision diagrams and the simplex method take "no move is permitted" outright. The SAT solver needs *witnesses*:
//! moves written as terms of the position. It looks for a position at which no witness so far is a permitted move.
//! A move is found there and made into a new witness, until no such position is left or one has no move at all.
//! That is sound however the witnesses are chosen, as each counts only where it is a permitted move.

use super::ask::{Answer, Check, Prover, Question};
use super::turns::{Method, Solvers, Turns};
use super::witness::Witnesses;
use crate::budget::Stop;
use crate::strategy::logic::{Prop, Ranges, Solver, fixed};

const MAX_PLAIN_WITNESSES: usize = 12;
const PLAIN_WORK: u64 = 20_000;

/// A search for a position at which no witness serves.
struct Uncovered {
    solver: Solver,
    /// How many of the witnesses the solver knows of.
    known: usize,
    ranges: Ranges,
}

impl Prover<'_, '_> {
    /// That some legal move meets the rule at each position that meets the premise. `clues` only offers terms.
    pub fn move_exists(&mut self, premise: Prop, rule: Prop, clues: Prop, radius: i64) -> Check {
        let premise = self.game.terms.all([self.game.valid, premise]);
        let permitted = self.game.terms.all([self.legal[0], rule]);
        let has_move = self.game.terms.exists_all(&self.game.q, permitted);
        let question = Question { prop: self.game.terms.all([premise, !has_move]), moves: 0, radius };
        let mut witnesses = Witnesses::new(premise, permitted, clues);
        let mut turns = Turns([Method::Simplex, Method::Diagrams, Method::Clauses]);
        self.search(question, |prover, question| {
            prover.remembering(question, |prover| prover.stranded(question, &mut witnesses, &mut turns))
        })
    }

    /// A position that answers the question, which is to say that it has no permitted move.
    fn stranded(&mut self, question: Question, witnesses: &mut Witnesses, turns: &mut Turns) -> Answer {
        let ranges = self.ranges(0, question.radius);
        let Some(ranges) = self.game.terms.narrowed(witnesses.premise, &ranges) else { return Ok(None) };
        let mut outright = Solvers::new(question.prop, ranges.clone());
        let mut uncovered = None;
        let key = turns.take(self, |prover, method| match (method, &mut uncovered) {
            (Method::Diagrams | Method::Simplex, _) => {
                outright.solve(method, &mut prover.game.terms, prover.backend, &prover.budget)
            }
            (Method::Clauses, Some(uncovered)) => prover.cover(uncovered, witnesses),
            (Method::Clauses, None) => {
                let mut solver = Solver::new(ranges.clone(), prover.backend);
                solver.assert(&mut prover.game.terms, witnesses.premise)?;
                prover.cover(uncovered.insert(Uncovered { solver, known: 0, ranges: ranges.clone() }), witnesses)
            }
        })?;
        Ok(key.map(|key| vec![key]))
    }

    /// Adds witnesses until they serve everywhere, or a position is found that has no permitted move.
    fn cover(&mut self, uncovered: &mut Uncovered, witnesses: &mut Witnesses) -> Result<Option<Vec<i64>>, Stop> {
        let Uncovered { solver, known, ranges } = uncovered;
        loop {
            for &serves in &witnesses.serving[*known..] {
                solver.assert(&mut self.game.terms, !serves)?;
                *known += 1;
            }
            if self.plainly_suffice(witnesses, ranges) {
                return Ok(None);
            }
            let Some(key) = solver.solve(&mut self.game.terms, Prop::TRUE, &self.budget)? else { return Ok(None) };
            let Some(to) = self.some_move(witnesses.permitted, &key)? else { return Ok(Some(key)) };
            witnesses.add(self, &key, &to)?;
        }
    }

    /// Whether the simplex method soon shows that some witness serves at each position. The last step is the hardest for
    /// the SAT solver, as it must show that no position is left.
    fn plainly_suffice(&mut self, witnesses: &Witnesses, ranges: &Ranges) -> bool {
        if !self.backend.is_incremental() || witnesses.serving.len() > MAX_PLAIN_WITNESSES {
            return false;
        }
        let terms = &mut self.game.terms;
        let is_served = terms.any(witnesses.serving.iter().copied());
        let mut unserved = Solvers::new(terms.all([witnesses.premise, !is_served]), ranges.clone());
        unserved.solve(Method::Simplex, terms, self.backend, &self.budget.rationed(PLAIN_WORK)) == Ok(None)
    }

    /// A legal move from the position that meets the rule; `None` only if it is certain that there is none.
    pub fn some_move(&mut self, rule: Prop, key: &[i64]) -> Result<Option<Vec<i64>>, Stop> {
        let wanted = self.game.terms.all([self.legal[0], rule]);
        let mut ranges = fixed(&self.game.p, key);
        let listing = self.game.terms.list(wanted, &ranges, &self.game.q, 1);
        if !listing.is_empty() || listing.gap.is_none() {
            return Ok(listing.rows().next().map(<[i64]>::to_vec));
        }
        let hull = self.game.terms.hull(wanted, &ranges, &self.game.q);
        ranges.extend(self.game.q.iter().copied().zip(hull));
        let Some(mut solver) = self.solver(wanted, &ranges)? else { return Ok(None) };
        let both = solver.solve(&mut self.game.terms, Prop::TRUE, &self.budget)?;
        Ok(both.map(|values| values[key.len()..].to_vec()))
    }
}
