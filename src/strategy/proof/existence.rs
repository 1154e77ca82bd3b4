//! Shows that a move exists at every position that meets a premise.
//!
//! Decision diagrams take "no move is permitted" outright. The other two methods look for a position that is not yet
//! known to have a move, find a move there, and widen it to many positions. That goes on until no such position is left
//! or one has no move at all.
//!
//! The simplex method widens a move by projection, which always comes to an end if the rules are linear. The SAT solver
//! guesses a *witness*: a move written as terms of the position. That is sound however the witnesses are chosen, as each
//! counts only where it is a permitted move.

use super::ask::{Answer, Check, Prover, Question};
use super::turns::{Method, Solvers, Turns};
use super::witness::Witnesses;
use crate::budget::Stop;
use crate::strategy::logic::{Interval, Linear, Prop, Ranges, Solver, Substitution, fixed};

const MAX_PLAIN_WITNESSES: usize = 12;
const PLAIN_WORK: u64 = 20_000;

/// A search for a position at which no witness serves.
struct Uncovered {
    solver: Solver,
    /// How many of the witnesses the solver knows of.
    known: usize,
    ranges: Ranges,
}

/// A search for a position that meets none of the conditions which projection has given.
struct Unprojected {
    solver: Linear,
    /// How many of the conditions the solver knows of.
    known: usize,
}

/// What the methods have learned of one rule, which holds for every radius.
struct Progress {
    witnesses: Witnesses,
    /// Where one of these holds, a move is permitted.
    projections: Vec<Prop>,
    turns: Turns,
}

impl Prover<'_, '_> {
    /// That some legal move meets the rule at each position that meets the premise. `clues` only offers terms.
    pub fn move_exists(&mut self, premise: Prop, rule: Prop, clues: Prop, radius: i64) -> Check {
        let premise = self.game.terms.all([self.game.valid, premise]);
        let permitted = self.game.terms.all([self.legal[0], rule]);
        let has_move = self.game.terms.exists_all(&self.game.q, permitted);
        let question = Question { prop: self.game.terms.all([premise, !has_move]), moves: 0, radius };
        let mut progress = Progress {
            witnesses: Witnesses::new(premise, permitted, clues),
            projections: Vec::new(),
            turns: Turns([Method::Simplex, Method::Diagrams, Method::Clauses]),
        };
        self.search(question, |prover, question| {
            prover.remembering(question, |prover| prover.stranded(question, &mut progress))
        })
    }

    /// A position that answers the question, which is to say that it has no permitted move.
    fn stranded(&mut self, question: Question, progress: &mut Progress) -> Answer {
        let Progress { witnesses, projections, turns } = progress;
        let ranges = self.ranges(0, question.radius);
        let Some(ranges) = self.game.terms.narrowed(witnesses.premise, &ranges) else { return Ok(None) };
        let mut outright = Solvers::new(question.prop, ranges.clone());
        let mut uncovered = None;
        let mut unprojected = None;
        let key = turns.take(self, |prover, method| match (method, &mut uncovered) {
            (Method::Diagrams, _) => outright.solve(method, &mut prover.game.terms, prover.backend, &prover.budget),
            // The rule gives the move by equations, so no witness is needed.
            (Method::Clauses, _) if !prover.game.terms.has_binder(question.prop) => {
                outright.solve(method, &mut prover.game.terms, prover.backend, &prover.budget)
            }
            (Method::Simplex, _) => {
                let unprojected = match &mut unprojected {
                    Some(begun) => begun,
                    None => {
                        let terms = &mut prover.game.terms;
                        let solver = Linear::new(terms, witnesses.premise, ranges.clone(), prover.backend)?;
                        unprojected.insert(Unprojected { solver, known: 0 })
                    }
                };
                prover.project(unprojected, projections, witnesses.permitted)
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

    /// Adds projections until they hold everywhere, or a position is found that has no permitted move.
    fn project(
        &mut self,
        Unprojected { solver, known }: &mut Unprojected,
        projections: &mut Vec<Prop>,
        permitted: Prop,
    ) -> Result<Option<Vec<i64>>, Stop> {
        loop {
            for &has_move in &projections[*known..] {
                solver.assert(&mut self.game.terms, !has_move)?;
                *known += 1;
            }
            let Some(key) = solver.solve(&mut self.game.terms, &self.budget)? else { return Ok(None) };
            let Some(to) = self.linear_move(permitted, &key)? else { return Ok(Some(key)) };
            let game = &mut *self.game;
            let solution = [fixed(&game.p, &key), fixed(&game.q, &to)].concat();
            projections.push(game.terms.project(permitted, &game.q, &game.p, solution)?);
        }
    }

    /// A permitted move from the position, by the simplex method; `None` only if it is certain that there is none.
    fn linear_move(&mut self, permitted: Prop, key: &[i64]) -> Result<Option<Vec<i64>>, Stop> {
        let game = &mut *self.game;
        let values = key.iter().map(|&value| game.terms.constant(value));
        let mut at_key: Substitution = game.p.iter().copied().zip(values).collect();
        let wanted = at_key.prop(&mut game.terms, permitted);
        let anywhere = game.q.iter().map(|&var| (var, Interval::ALL)).collect();
        let Some(ranges) = game.terms.narrowed(wanted, &anywhere) else { return Ok(None) };
        // A field that every move keeps may be a divisor, which is linear only as a constant.
        let settled = ranges.iter().filter_map(|&(var, range)| Some((var, game.terms.constant(range.value()?))));
        let mut settled: Substitution = settled.collect();
        let wanted = settled.prop(&mut game.terms, wanted);
        Linear::new(&mut game.terms, wanted, ranges, self.backend)?.solve(&mut game.terms, &self.budget)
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
