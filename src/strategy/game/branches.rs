//! Splits `move` into *branches*: ways to write the next position as terms of the present one.
//!
//! A solver finds a legal move that no branch so far gives, and the move is made into a new branch. When it finds none,
//! the branches give every legal move from every position in the ranges. How a move is generalised is only a guess, and
//! cannot make a result wrong: whoever uses a branch tests its move against the rule.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Game;
use crate::budget::Budget;
use crate::sat::Backend;
use crate::strategy::logic::{Interval, Num, Prop, PropNode, Ranges, Solver, Substitution, Terms, Var, fixed};

/// A choice among at most this many atoms may be written as a chain of conditions.
const MAX_CHAIN: u64 = 8;

/// A term of `p` for each place of `q`.
pub type Branch = Vec<Num>;

impl Game<'_> {
    /// Branches that give all legal moves from the positions in the ranges, unless that takes more than `most`.
    pub fn branches(&mut self, ranges: &Ranges, most: usize, budget: &Budget) -> Option<Vec<Branch>> {
        let is_move = self.terms.all([self.valid, self.legal]);
        let next_ranges = self.terms.hull(is_move, ranges, &self.q);
        if next_ranges.iter().any(|range| range.is_empty()) {
            return Some(Vec::new());
        }
        if !next_ranges.iter().all(|range| range.is_finite()) {
            return None;
        }
        let all_ranges =
            ranges.iter().copied().chain(self.q.iter().copied().zip(next_ranges.iter().copied())).collect();
        let mut solver = Solver::new(all_ranges, &Backend::Auto);
        solver.assert(&mut self.terms, is_move).ok()?;
        let mut found = Vec::new();
        while let Some(values) = solver.solve(&mut self.terms, Prop::TRUE, budget).ok()? {
            if found.len() == most {
                return None;
            }
            let branch = generalised(self, &values, &next_ranges);
            let mut equations = Vec::new();
            for (&var, &term) in self.q.iter().zip(&branch) {
                let next = self.terms.var(var);
                equations.push(self.terms.equal(next, term));
            }
            let is_covered = self.terms.all(equations);
            solver.assert(&mut self.terms, !is_covered).ok()?;
            found.push(branch);
        }
        Some(found)
    }
}

/// A branch that gives this move, whose two keys are in `values`, and as many others as can be guessed.
fn generalised(game: &mut Game, values: &[i64], next_ranges: &[Interval]) -> Branch {
    let (from, to) = values.split_at(game.p.len());
    let given = [fixed(&game.p, from), fixed(&game.q, to)].concat();
    let mut demands = FxHashMap::default();
    collect_demands(game, game.moved, &given, &mut demands);
    let mut branch = Vec::new();
    for (place, &var) in game.q.iter().enumerate() {
        let terms = &mut game.terms;
        let change = Change {
            var,
            demand: terms.all(demands.remove(&var).unwrap_or_default()),
            present: terms.var(game.p[place]),
            from: from[place],
            to: to[place],
        };
        branch.push(match game.numbers.contains(&place) {
            true => change.of_number(terms),
            false => change.of_choice(terms, next_ranges[place]),
        });
    }
    branch
}

/// Gathers what a proposition that is true of the move demands of single places of `q`. Of a disjunction it follows a
/// case that holds, if that says what becomes of several places; a lesser one is a side condition.
fn collect_demands(game: &Game, prop: Prop, given: &Ranges, demands: &mut FxHashMap<Var, Vec<Prop>>) {
    let next_vars = |prop: Prop| game.terms.free_in(prop).iter().copied().filter(|var| game.q.contains(var));
    if let Ok(only) = next_vars(prop).at_most_one() {
        if let Some(var) = only {
            demands.entry(var).or_default().push(prop);
        }
        return;
    }
    let PropNode::All(parts) = &game.terms[prop] else { return };
    if prop.is_positive() {
        for &part in parts {
            collect_demands(game, part, given, demands);
        }
        return;
    }
    let mut cases = parts.iter().map(|&part| !part);
    let is_taken = |&case: &Prop| next_vars(case).nth(1).is_some() && game.terms.holds(case, given) == Some(true);
    if let Some(case) = cases.find(is_taken) {
        collect_demands(game, case, given, demands);
    }
}

/// What one move does to one place.
struct Change {
    /// The place in `q`, and what is demanded of it.
    var: Var,
    demand: Prop,
    /// The place in `p`.
    present: Num,
    from: i64,
    to: i64,
}

impl Change {
    /// An integer is what an equation says, or else it changes by the same amount.
    fn of_number(&self, terms: &mut Terms) -> Num {
        terms.definition(self.var, self.demand).unwrap_or_else(|| terms.offset(self.present, self.to - self.from))
    }

    /// A bit or a choice of an atom does as it did in this move wherever the demand allows that, and elsewhere takes
    /// the first value that is allowed.
    fn of_choice(&self, terms: &mut Terms, range: Interval) -> Num {
        let as_here = if self.from == self.to { self.present } else { terms.constant(self.to) };
        if range.count() > MAX_CHAIN {
            return as_here;
        }
        let mut options = vec![as_here];
        options.extend(range.values().map(|value| terms.constant(value)));
        let mut term = self.present;
        for &option in options.iter().rev() {
            let is_allowed = Substitution::one(self.var, option).prop(terms, self.demand);
            term = terms.choice(is_allowed, option, term);
        }
        term
    }
}
