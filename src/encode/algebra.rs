//! The relational operators on matrices, and the limits on their size.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::matrix::{Atom, Matrix, Row, Rows};
use super::numbers::Numbers;
use crate::budget::Budget;
use crate::circuit::{Circuit, Lit, Word};
use crate::problem::{Halt, Tuning};

const MAX_TUPLES: usize = 4_000_000;
const MAX_GATES: usize = 4_000_000;
const MAX_WIRES: usize = 64_000_000;
const MAX_HELD_BYTES: usize = 1 << 30;
/// How many small steps pass between looks at the clock.
const STEPS_PER_POLL: usize = 2048;

pub struct Algebra {
    pub circuit: Circuit,
    pub numbers: Numbers,
    budget: Budget,
    /// The small steps since the budget was last polled.
    steps: usize,
    held_bytes: usize,
}

pub fn check_tuples(count: usize) -> Result<(), Halt> {
    if count > MAX_TUPLES {
        return Err(Halt::limit(format!("this relation needs more than the limit of {MAX_TUPLES} tuples")));
    }
    Ok(())
}

impl Algebra {
    pub fn new(bitwidth: u32, tuning: Tuning, budget: &Budget) -> Algebra {
        Algebra {
            circuit: Circuit::new(tuning.propagation),
            numbers: Numbers::new(bitwidth, tuning),
            budget: budget.clone(),
            steps: 0,
            held_bytes: 0,
        }
    }

    pub fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
    }

    /// Accounts for some work, and fails once the budget or the circuit is used up.
    pub fn step(&mut self, work: usize) -> Result<(), Halt> {
        self.expect_gates(0)?;
        self.steps += work;
        if self.steps >= STEPS_PER_POLL {
            self.steps = 0;
            self.budget.check()?;
        }
        Ok(())
    }

    /// Fails once the work should stop, without counting any.
    pub fn watch(&self) -> Result<(), Halt> {
        Ok(self.budget.watch()?)
    }

    /// Fails unless there is room for so many more gates.
    pub fn expect_gates(&self, count: usize) -> Result<(), Halt> {
        let max_gates = self.budget.max_gates().map_or(MAX_GATES, |own| own.min(MAX_GATES));
        if self.circuit.size().saturating_add(count) > max_gates {
            return Err(Halt::limit(format!("the circuit needs more than the limit of {max_gates} gates")));
        }
        if self.circuit.wires() > MAX_WIRES {
            return Err(Halt::limit(format!("the circuit needs more than the limit of {MAX_WIRES} wires")));
        }
        Ok(())
    }

    /// Accounts for memory that stays in use.
    pub fn hold(&mut self, bytes: usize) -> Result<(), Halt> {
        self.held_bytes += bytes;
        if self.held_bytes > MAX_HELD_BYTES {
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
            rows.push_joined(prefix, row, self.circuit.and(condition, guard));
        }
        self.step(matrix.len())
    }

    /// Whether the matrix holds the tuple.
    pub fn member(&mut self, matrix: &Matrix, tuple: &[Atom]) -> Lit {
        // Atoms can be looked up as far as the first integer that a different atom may stand for too.
        let has_symbols = matrix.is_symbolic() || tuple.iter().any(|atom| atom.is_symbolic());
        let first_integer = if has_symbols { tuple.iter().position(|atom| atom.is_int()) } else { None };
        let Some(known) = first_integer else {
            return match matrix.starting_with(tuple).next() {
                Some(index) => self.circuit.resolve(matrix.guard(index)),
                None => Lit::FALSE,
            };
        };
        let candidates = matrix.starting_with(&tuple[..known]);
        self.steps += candidates.len();
        let mut matches = Vec::with_capacity(candidates.len());
        for index in candidates {
            let same = self.numbers.same_row(&mut self.circuit, &matrix.row(index)[known..], &tuple[known..]);
            matches.push(self.circuit.and(matrix.guard(index), same));
        }
        self.circuit.any(matches)
    }

    pub fn product(&mut self, a: &Matrix, b: &Matrix) -> Result<Matrix, Halt> {
        check_tuples(a.len().saturating_mul(b.len()))?;
        let mut rows = Rows::new(a.arity() + b.arity());
        for (row, guard) in a.rows() {
            self.extend(&mut rows, row, b, guard)?;
        }
        self.finish(rows)
    }

    pub fn join(&mut self, a: &Matrix, b: &Matrix) -> Result<Matrix, Halt> {
        let mut rows = Rows::new(a.arity() + b.arity() - 2);
        for (row, guard) in a.rows() {
            let (&last, kept) = row.split_last().expect("a relation has at least one column");
            // Where a symbolic integer takes part, any two integers may match, and gates must tell.
            let compares_words = last.is_symbolic() || (last.is_int() && b.is_symbolic());
            let partners = if compares_words { b.starting_with_int() } else { b.starting_with(&[last]) };
            if partners.is_empty() || self.circuit.resolve(guard) == Lit::FALSE {
                continue;
            }
            self.step(partners.len())?;
            for index in partners {
                let partner = b.row(index);
                let mut both = self.circuit.and(guard, b.guard(index));
                if compares_words && both != Lit::FALSE {
                    let same = self.numbers.same(&mut self.circuit, last, partner[0]);
                    both = self.circuit.and(both, same);
                }
                rows.push_joined(kept, &partner[1..], both);
            }
            // Rows that repeat are merged only at the end, so they get some slack.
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
                rows.push(&changed, self.circuit.and(guard, condition));
            }
            self.step(1)?;
        }
        self.finish(rows)
    }

    /// The same relation with no symbolic atom: one row for each integer that such an atom may be.
    pub fn ground(&mut self, matrix: &Matrix) -> Result<Matrix, Halt> {
        let mut matrix = matrix.clone();
        for column in 0..matrix.arity() {
            let symbolic_rows = matrix.rows().filter(|(row, _)| row[column].is_symbolic()).count();
            if symbolic_rows == 0 {
                continue;
            }
            let integers = self.numbers.all()?;
            check_tuples(matrix.len() + symbolic_rows * integers.len())?;
            let mut rows = Rows::new(matrix.arity());
            for (row, guard) in matrix.rows() {
                let atom = row[column];
                let values = if atom.is_symbolic() { &integers[..] } else { &[atom] };
                let mut ground_row = Row::from_slice(row);
                for &value in values {
                    ground_row[column] = value;
                    let has_value = self.numbers.same(&mut self.circuit, value, atom);
                    rows.push(&ground_row, self.circuit.and(guard, has_value));
                    self.step(1)?;
                }
            }
            matrix = self.finish(rows)?;
        }
        Ok(matrix)
    }

    /// For a relation whose last column is `lone`: the integers there that follow the same atoms
    /// become one symbolic atom, through a multiplexer. Being `lone`, those that are present are equal.
    pub fn merge_integers(&mut self, matrix: &Matrix) -> Result<Matrix, Halt> {
        let last = matrix.arity() - 1;
        let mut rows = Rows::new(matrix.arity());
        let groups = matrix.rows().chunk_by(|(row, _)| (&row[..last], row[last].is_int()));
        for ((prefix, _), group) in &groups {
            let group: Vec<(Atom, Lit)> = group.map(|(row, guard)| (row[last], guard)).collect();
            let is_worth_merging = group.len() > 1 && group.iter().any(|(atom, _)| atom.is_symbolic());
            if !is_worth_merging {
                for (atom, guard) in group {
                    rows.push_joined(prefix, &[atom], guard);
                }
                continue;
            }
            let word = self.select(&group);
            let present = self.circuit.any(group.iter().map(|&(_, guard)| guard));
            rows.push_joined(prefix, &[self.numbers.atom(word)], present);
            self.step(group.len())?;
        }
        self.finish(rows)
    }

    /// The integer whose guard is true, or zero. All whose guards are true must be equal.
    pub fn select(&mut self, integers: &[(Atom, Lit)]) -> Word {
        self.numbers.select(&mut self.circuit, integers)
    }

    /// For each row, whether it is there and no earlier row stands for the same tuple. So the number
    /// of these that are true is the size of the relation.
    pub fn distinct(&mut self, matrix: &Matrix) -> Result<Vec<Lit>, Halt> {
        let mut guards = matrix.guards().to_vec();
        if !matrix.is_symbolic() {
            return Ok(guards);
        }
        // Only rows that agree on their objects can stand for one tuple.
        let mut by_objects: FxHashMap<Row, Vec<usize>> = FxHashMap::default();
        for (index, (row, guard)) in matrix.rows().enumerate() {
            let objects = row.iter().map(|&atom| if atom.is_int() { Atom::SOME_INT } else { atom }).collect();
            let earlier = by_objects.entry(objects).or_default();
            let mut conditions = vec![guard];
            for &other in earlier.iter() {
                let same = self.numbers.same_row(&mut self.circuit, row, matrix.row(other));
                let is_repeat = self.circuit.and(same, matrix.guard(other));
                conditions.push(!is_repeat);
            }
            guards[index] = self.circuit.all(conditions);
            earlier.push(index);
            self.step(earlier.len())?;
        }
        Ok(guards)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_can_lower_the_limit_on_gates_but_not_raise_it() {
        let has_room = |max_gates, wanted| {
            let budget = Budget::default().with_max_gates(max_gates).rationed(1);
            Algebra::new(4, Tuning::default(), &budget).expect_gates(wanted).is_ok()
        };
        assert!(has_room(100, 50));
        assert!(!has_room(100, 101));
        assert!(!has_room(usize::MAX, MAX_GATES + 1));
    }
}
