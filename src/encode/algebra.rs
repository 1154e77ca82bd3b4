//! The relational operators on matrices, and the limits on their size.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::matrix::{Atom, Matrix, Row, Rows};
use super::numbers::Numbers;
use crate::budget::Budget;
use crate::circuit::{Circuit, Lit, Word};
use crate::problem::Halt;

const MAX_TUPLES: usize = 4_000_000;
const MAX_GATES: usize = 4_000_000;
const MAX_WIRES: usize = 64_000_000;
const MAX_HELD_BYTES: usize = 1 << 30;
/// How many small steps pass between looks at the clock.
const PATIENCE: usize = 2048;

pub struct Algebra {
    pub circuit: Circuit,
    pub numbers: Numbers,
    budget: Budget,
    steps: usize,
    held: usize,
}

pub fn check_tuples(count: usize) -> Result<(), Halt> {
    if count > MAX_TUPLES {
        return Err(Halt::limit(format!("this relation needs more than the limit of {MAX_TUPLES} tuples")));
    }
    Ok(())
}

impl Algebra {
    pub fn new(circuit: Circuit, bitwidth: u32, budget: &Budget) -> Algebra {
        Algebra { circuit, numbers: Numbers::new(bitwidth), budget: budget.clone(), steps: 0, held: 0 }
    }

    /// Accounts for some work, and fails once the budget or the circuit is used up.
    pub fn step(&mut self, work: usize) -> Result<(), Halt> {
        self.expect_gates(0)?;
        self.steps += work;
        if self.steps >= PATIENCE {
            self.steps = 0;
            self.budget.check()?;
        }
        Ok(())
    }

    /// Fails unless there is room for so many more gates.
    pub fn expect_gates(&self, count: usize) -> Result<(), Halt> {
        if self.circuit.size().saturating_add(count) > MAX_GATES {
            return Err(Halt::limit(format!("the circuit needs more than the limit of {MAX_GATES} gates")));
        }
        if self.circuit.wires() > MAX_WIRES {
            return Err(Halt::limit(format!("the circuit needs more than the limit of {MAX_WIRES} wires")));
        }
        Ok(())
    }

    /// Accounts for memory that stays in use.
    pub fn hold(&mut self, bytes: usize) -> Result<(), Halt> {
        self.held += bytes;
        if self.held > MAX_HELD_BYTES {
            return Err(Halt::limit(format!("the encoding needs more than the limit of {} MB", MAX_HELD_BYTES >> 20)));
        }
        Ok(())
    }

    pub fn finish(&mut self, rows: Rows) -> Result<Matrix, Halt> {
        self.step(rows.len())?;
        Ok(rows.finish(&mut self.circuit))
    }

    /// Adds the rows of `matrix` behind `prefix`, where `condition` holds.
    pub fn extend(&mut self, rows: &mut Rows, prefix: &[Atom], matrix: &Matrix, condition: Lit) -> Result<(), Halt> {
        check_tuples(rows.len() + matrix.len())?;
        for (row, guard) in matrix.rows() {
            rows.push(prefix, row, self.circuit.and(condition, guard));
        }
        self.step(matrix.len())
    }

    pub fn member(&mut self, matrix: &Matrix, tuple: &[Atom]) -> Lit {
        let symbolic = matrix.is_symbolic() || tuple.iter().any(|atom| atom.is_symbolic());
        let exact = tuple.iter().position(|atom| symbolic && atom.is_int()).unwrap_or(tuple.len());
        let mut near = matrix.starting_with(&tuple[..exact]);
        if exact == tuple.len() {
            return near.next().map_or(Lit::FALSE, |index| self.circuit.resolve(matrix.guard(index)));
        }
        self.steps += near.len();
        let matches = near.map(|index| {
            let same = self.numbers.same_row(&mut self.circuit, &matrix.row(index)[exact..], &tuple[exact..]);
            self.circuit.and(matrix.guard(index), same)
        });
        let matches: Vec<Lit> = matches.collect();
        self.circuit.any(matches)
    }

    pub fn product(&mut self, a: &Matrix, b: &Matrix) -> Result<Matrix, Halt> {
        check_tuples(a.len().saturating_mul(b.len()))?;
        let mut rows = Rows::new(a.arity() + b.arity());
        a.rows().try_for_each(|(row, guard)| self.extend(&mut rows, row, b, guard))?;
        self.finish(rows)
    }

    pub fn join(&mut self, a: &Matrix, b: &Matrix) -> Result<Matrix, Halt> {
        let mut rows = Rows::new(a.arity() + b.arity() - 2);
        for (row, guard) in a.rows() {
            let (&last, kept) = row.split_last().expect("a relation has at least one column");
            let loose = last.is_symbolic() || last.is_int() && b.is_symbolic();
            let partners = if loose { b.starting_with_int() } else { b.starting_with(&[last]) };
            if partners.is_empty() || self.circuit.resolve(guard) == Lit::FALSE {
                continue;
            }
            self.step(partners.len())?;
            for index in partners {
                let (partner, mut both) = (b.row(index), self.circuit.and(guard, b.guard(index)));
                if loose && both != Lit::FALSE {
                    let same = self.numbers.same(&mut self.circuit, last, partner[0]);
                    both = self.circuit.and(both, same);
                }
                rows.push(kept, &partner[1..], both);
            }
            check_tuples(rows.len() / 2)?;
        }
        self.finish(rows)
    }

    /// Changes each row, or drops it, and strengthens its guard.
    pub fn map(
        &mut self,
        matrix: &Matrix,
        arity: usize,
        mut change: impl FnMut(&mut Algebra, &[Atom]) -> Option<(Row, Lit)>,
    ) -> Result<Matrix, Halt> {
        let mut rows = Rows::new(arity);
        for (row, guard) in matrix.rows() {
            if let Some((changed, condition)) = change(self, row) {
                rows.push(&changed, &[], self.circuit.and(guard, condition));
            }
            self.step(1)?;
        }
        self.finish(rows)
    }

    /// Warshall's algorithm: each atom in turn becomes a possible middle of a path. It takes at most
    /// n³ gates, and far fewer where the relation is sparse.
    pub fn closure(&mut self, relation: &Matrix) -> Result<Matrix, Halt> {
        let relation = self.ground(relation)?;
        let mut from: BTreeMap<Atom, BTreeMap<Atom, Lit>> = BTreeMap::new();
        let mut into: FxHashMap<Atom, Vec<Atom>> = FxHashMap::default();
        for (row, guard) in relation.rows().filter(|(_, guard)| self.circuit.resolve(*guard) != Lit::FALSE) {
            from.entry(row[0]).or_default().insert(row[1], guard);
            into.entry(row[1]).or_default().push(row[0]);
        }
        let mut size = relation.len();
        for middle in from.keys().copied().collect::<Vec<Atom>>() {
            let mut onward = from[&middle].clone();
            onward.remove(&middle);
            for start in into.remove(&middle).unwrap_or_default().into_iter().filter(|&start| start != middle) {
                let paths = from.entry(start).or_default();
                let first_leg = paths[&middle];
                for (&end, &second_leg) in &onward {
                    let path = paths.entry(end).or_insert_with(|| {
                        into.entry(end).or_default().push(start);
                        size += 1;
                        Lit::FALSE
                    });
                    let through = self.circuit.and(first_leg, second_leg);
                    *path = self.circuit.or(*path, through);
                }
                check_tuples(size)?;
                self.step(onward.len())?;
            }
        }
        let mut rows = Rows::new(2);
        for (&start, paths) in &from {
            paths.iter().for_each(|(&end, &path)| rows.push(&[start], &[end], path));
        }
        self.finish(rows)
    }

    /// The same relation with no symbolic atom: one row for each integer that such an atom may be.
    pub fn ground(&mut self, matrix: &Matrix) -> Result<Matrix, Halt> {
        let mut matrix = matrix.clone();
        for column in 0..matrix.arity() {
            let symbolic = matrix.rows().filter(|(row, _)| row[column].is_symbolic()).count();
            if symbolic == 0 {
                continue;
            }
            let (all, mut rows) = (self.numbers.all()?, Rows::new(matrix.arity()));
            check_tuples(matrix.len() + symbolic * all.len())?;
            for (row, guard) in matrix.rows() {
                let mut known = Row::from_slice(row);
                for &atom in if row[column].is_symbolic() { &all[..] } else { &row[column..=column] } {
                    known[column] = atom;
                    let same = self.numbers.same(&mut self.circuit, atom, row[column]);
                    rows.push(&known, &[], self.circuit.and(guard, same));
                    self.step(1)?;
                }
            }
            matrix = self.finish(rows)?;
        }
        Ok(matrix)
    }

    /// For a relation whose last column is `lone`: the integers there that follow the same atoms
    /// become one symbolic atom, through a multiplexer.
    pub fn merge_integers(&mut self, matrix: &Matrix) -> Result<Matrix, Halt> {
        let (last, mut rows) = (matrix.arity() - 1, Rows::new(matrix.arity()));
        for ((prefix, is_int), group) in &matrix.rows().chunk_by(|(row, _)| (&row[..last], row[last].is_int())) {
            let group: Vec<(Atom, Lit)> = group.map(|(row, guard)| (row[last], guard)).collect();
            if !is_int || group.len() == 1 || !group.iter().any(|(atom, _)| atom.is_symbolic()) {
                group.iter().for_each(|&(atom, guard)| rows.push(prefix, &[atom], guard));
                continue;
            }
            let (word, present) = (self.select(&group), self.circuit.any(group.iter().map(|(_, guard)| *guard)));
            rows.push(prefix, &[self.numbers.atom(word)], present);
            self.step(group.len())?;
        }
        self.finish(rows)
    }

    /// The integer whose guard is true, or zero. All whose guards are true must be equal.
    pub fn select(&mut self, integers: &[(Atom, Lit)]) -> Word {
        let options: Vec<(Lit, &Word)> =
            integers.iter().map(|&(atom, guard)| (guard, self.numbers.word(atom))).collect();
        self.circuit.select(&options)
    }

    /// For each row, whether it is there and no earlier row stands for the same tuple.
    pub fn distinct(&mut self, matrix: &Matrix) -> Result<Vec<Lit>, Halt> {
        let mut guards = matrix.guards().to_vec();
        let mut alike: FxHashMap<Row, Vec<usize>> = FxHashMap::default();
        for (index, (row, guard)) in matrix.rows().enumerate().filter(|_| matrix.is_symbolic()) {
            let outline = row.iter().map(|&atom| if atom.is_int() { Atom::SOME_INT } else { atom }).collect();
            let earlier = alike.entry(outline).or_default();
            let mut fresh = vec![guard];
            for &other in earlier.iter() {
                let same = self.numbers.same_row(&mut self.circuit, row, matrix.row(other));
                fresh.push(!self.circuit.and(same, matrix.guard(other)));
            }
            guards[index] = self.circuit.all(fresh);
            earlier.push(index);
            self.step(earlier.len())?;
        }
        Ok(guards)
    }
}
