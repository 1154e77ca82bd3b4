//! Splits a formula into parts that can be solved apart (the "cube" of cube and conquer, by Heule and others).
//!
//! A cube is a list of literals. The cubes are the leaves of a tree that branches on one variable at a time, so every
//! assignment meets exactly one of them. Looking ahead only picks the variables, and cannot make that untrue.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Cnf, Literal};
use crate::budget::{Budget, Stop};

/// How many of the commonest variables are tried for each split.
const MAX_CANDIDATES: usize = 200;

pub struct Cubes {
    cnf: Cnf,
    cubes: Vec<Vec<Literal>>,
}

struct Leaf {
    cube: Vec<Literal>,
    /// How many literals follow from it. The leaf with the fewest is taken to be the hardest.
    forced: usize,
}

impl Cubes {
    /// Exactly `count` parts, and at least one.
    pub fn split(mut cnf: Cnf, count: usize, budget: &Budget) -> Result<Cubes, Stop> {
        if count <= 1 {
            return Ok(Cubes { cnf, cubes: vec![Vec::new()] });
        }
        let clauses = cnf.clone();
        let mut lookahead = Lookahead::new(&clauses);
        let mut leaves = vec![Leaf { cube: Vec::new(), forced: 0 }];
        while leaves.len() < count {
            let hardest = leaves.iter().position_min_by_key(|leaf| (leaf.forced, leaf.cube.len())).unwrap_or(0);
            let Leaf { cube, .. } = leaves.remove(hardest);
            // Where nothing is left to decide, a variable that no clause has still gives the number of parts.
            let best = lookahead.best_split(&cube, budget)?;
            let (variable, forced) = best.unwrap_or_else(|| (cnf.variable(), [usize::MAX; 2]));
            for (literal, forced) in [variable, !variable].into_iter().zip(forced) {
                leaves.push(Leaf { cube: [&cube[..], &[literal]].concat(), forced });
            }
        }
        Ok(Cubes { cnf, cubes: leaves.into_iter().map(|leaf| leaf.cube).collect() })
    }

    /// Each part in DIMACS: the whole formula, and then its cube as unit clauses.
    pub fn to_dimacs(&self) -> impl Iterator<Item = String> {
        self.cubes.iter().map(|cube| self.cnf.to_dimacs(cube))
    }
}

/// Unit propagation that can be taken back.
struct Lookahead<'a> {
    /// By [`slot`], the clauses that have the literal.
    occurrences: Vec<Vec<&'a [Literal]>>,
    /// By [`slot`], whether the literal is true.
    is_true: Vec<bool>,
    trail: Vec<Literal>,
    units: Vec<Literal>,
    /// Every variable, the commonest first.
    variables: Vec<Literal>,
}

fn slot(literal: Literal) -> usize {
    2 * literal.variable() + usize::from(literal.is_positive())
}

impl<'a> Lookahead<'a> {
    fn new(cnf: &'a Cnf) -> Lookahead<'a> {
        let slots = 2 * (cnf.variable_count() + 1);
        let mut occurrences = vec![Vec::new(); slots];
        for clause in cnf.clauses(0) {
            for &literal in clause {
                occurrences[slot(literal)].push(clause);
            }
        }
        let units = cnf.clauses(0).filter(|clause| clause.len() == 1).map(|clause| clause[0]).collect();
        let weight =
            |&variable: &Literal| Reverse(occurrences[slot(variable)].len() * occurrences[slot(!variable)].len());
        let variables = (1..=cnf.variable_count() as i32).map(Literal::from_dimacs).sorted_by_key(weight).collect();
        Lookahead { occurrences, is_true: vec![false; slots], trail: Vec::new(), units, variables }
    }

    /// The variable of which both values force the most, and how many literals are forced with each.
    fn best_split(&mut self, cube: &[Literal], budget: &Budget) -> Result<Option<(Literal, [usize; 2])>, Stop> {
        self.undo(0);
        let mut given = [&self.units[..], cube].concat();
        given.retain(|&literal| slot(literal) < self.is_true.len());
        // A clash means that the leaf has no assignment, and a variable outside the formula splits it as well as any.
        if !given.into_iter().all(|literal| self.assign(literal)) {
            return Ok(None);
        }
        let before = self.trail.len();
        let open = self.variables.iter().copied().filter(|&variable| self.is_open(variable));
        let mut splits = Vec::new();
        for variable in open.take(MAX_CANDIDATES).collect_vec() {
            budget.check()?;
            // A value that clashes at once would leave all the work to the other side.
            if let [Some(if_true), Some(if_false)] = [variable, !variable].map(|literal| self.forced_by(literal)) {
                splits.push((variable, [if_true, if_false]));
            }
        }
        Ok(splits.into_iter().max_by_key(|(_, [if_true, if_false])| (if_true - before) * (if_false - before)))
    }

    fn is_open(&self, literal: Literal) -> bool {
        !self.is_true[slot(literal)] && !self.is_true[slot(!literal)]
    }

    /// How many literals are true once this one is, unless that leads to a clash.
    fn forced_by(&mut self, literal: Literal) -> Option<usize> {
        let before = self.trail.len();
        let forced = self.assign(literal).then_some(self.trail.len());
        self.undo(before);
        forced
    }

    /// Makes the literal true, and all that follows from it. Gives false on a clash.
    fn assign(&mut self, literal: Literal) -> bool {
        let mut pending = vec![literal];
        while let Some(literal) = pending.pop() {
            if self.is_true[slot(!literal)] {
                return false;
            }
            if std::mem::replace(&mut self.is_true[slot(literal)], true) {
                continue;
            }
            self.trail.push(literal);
            for clause in &self.occurrences[slot(!literal)] {
                match clause.iter().filter(|&&other| !self.is_true[slot(!other)]).at_most_one() {
                    Ok(None) => return false,
                    Ok(Some(&last)) => pending.push(last),
                    Err(_) => {}
                }
            }
        }
        true
    }

    fn undo(&mut self, length: usize) {
        for literal in self.trail.drain(length..) {
            self.is_true[slot(literal)] = false;
        }
    }
}
