//! Takes a relation-valued term and a place in the trace, and gives its matrix.

use std::ops::Range;
use std::rc::Rc;

use super::algebra::check_tuples;
use super::matrix::{Atom, Matrix, Row, Rows};
use super::{Encoder, Place, Reuse, Value};
use crate::circuit::{Lit, Word};
use crate::problem::{Halt, Op, Sort, Term};

impl Encoder<'_> {
    pub(super) fn relation(&mut self, term: Term, place: Place) -> Result<Rc<Matrix>, Halt> {
        self.cached_relation(term, place, Reuse::IfShared)
    }

    /// Like [`Encoder::relation`], for a term that will be asked for again.
    pub(super) fn reused_relation(&mut self, term: Term, place: Place) -> Result<Rc<Matrix>, Halt> {
        self.cached_relation(term, place, Reuse::Likely)
    }

    fn cached_relation(&mut self, term: Term, place: Place, reuse: Reuse) -> Result<Rc<Matrix>, Halt> {
        let node = &self.terms[term];
        match node.op {
            Op::Var { level, .. } => Ok(match self.bindings[usize::from(level)] {
                Value::Atom(atom) => Rc::new(Matrix::singleton(atom)),
                Value::Relation(index) => self.values[index as usize].clone(),
            }),
            Op::Relation { id, is_var, offset, .. } => {
                let state = if is_var { place.index + offset } else { 0 };
                self.state_of(id, state, node.arity)
            }
            Op::FixedUniv => self.reused_relation(node.operands[0], place),
            _ => {
                let is_kept = reuse == Reuse::Likely || node.is_shared;
                let encode = if is_kept { Self::encode_and_hold } else { Self::encode_relation };
                self.cached(|this| &mut this.matrices, encode, term, place, reuse)
            }
        }
    }

    /// Encodes a matrix that stays in the cache, and so counts towards the limit on memory.
    fn encode_and_hold(&mut self, term: Term, place: Place) -> Result<Rc<Matrix>, Halt> {
        let matrix = self.encode_relation(term, place)?;
        self.algebra.hold(matrix.bytes())?;
        Ok(matrix)
    }

    fn encode_relation(&mut self, term: Term, place: Place) -> Result<Rc<Matrix>, Halt> {
        let mut matrix = self.apply_operator(term, place)?;
        if matrix.is_symbolic() && matrix.len() > 1 && self.terms[term].lone.has(matrix.arity() - 1) {
            matrix = self.algebra.merge_integers(&matrix)?;
        }
        Ok(Rc::new(matrix))
    }

    fn apply_operator(&mut self, term: Term, place: Place) -> Result<Matrix, Halt> {
        let terms = self.terms;
        let node = &terms[term];
        let last = node.arity - 1;
        match (node.op, node.operands.as_slice()) {
            (Op::Empty(_), _) => Ok(Matrix::empty(node.arity)),
            (Op::Ints, _) => self.integers(),
            (Op::AnyAtom, _) => self.list(term, place),
            (Op::IntNext | Op::IntLess, _) => self.integer_order(node.op),
            (Op::Iden, &[set]) => self.rearranged(set, place, |row| [row[0], row[0]]),
            (Op::Transpose, &[a]) => self.rearranged(a, place, |row| [row[1], row[0]]),
            (Op::Closure, &[a]) => self.closure(a, place),
            (Op::Union, parts) => self.union(parts.iter().map(|&part| (part, Lit::TRUE)), node.arity, place),
            (Op::Choose, &[condition, then, otherwise]) => {
                let condition = self.formula(condition, place)?;
                self.union([(then, condition), (otherwise, !condition)], node.arity, place)
            }
            (Op::Difference, &[a, b]) => self.filtered(a, 0..node.arity, b, false, place),
            // One side is listed and the other tested, whichever way round is cheaper.
            (Op::Intersection, &[a, b]) if self.is_better_tested(a) && !terms[b].is_wide => {
                self.filtered(b, 0..node.arity, a, true, place)
            }
            (Op::Intersection, &[a, b]) => self.filtered(a, 0..node.arity, b, true, place),
            (Op::Domain, &[a, set]) => self.filtered(a, 0..1, set, true, place),
            (Op::Range, &[a, set]) => self.filtered(a, last..node.arity, set, true, place),
            (Op::Override, &[a, b]) => self.overridden(a, b, place),
            (Op::Join, _) if node.is_wide && node.arity == 1 => self.list(term, place),
            (Op::Join, &[a, b]) => self.join(a, b, place),
            (Op::Product, &[a, b]) => {
                let a = self.relation(a, place)?;
                let b = self.relation(b, place)?;
                self.algebra.product(&a, &b)
            }
            (Op::Collect(level), &[range, inner]) => {
                let range = self.relation(range, place)?;
                self.collect(level, &range, inner, place, |this| this.relation(inner, place))
            }
            (Op::IntToSet, &[integer]) => self.integer_atom(integer, place),
            _ => unreachable!("{:?} is not a compound relation", node.op),
        }
    }

    /// The set that holds the atom of a machine integer, if it has one.
    fn integer_atom(&mut self, integer: Term, place: Place) -> Result<Matrix, Halt> {
        if self.problem.scopes.bitwidth == 0 {
            return Ok(Matrix::empty(1));
        }
        let word = self.integer(integer, place)?;
        let has_atom = if self.problem.no_overflow { !self.overflows(integer, place)? } else { Lit::TRUE };
        let mut rows = Rows::new(1);
        rows.push(&[self.algebra.numbers.atom(word)], has_atom);
        let singleton = self.algebra.finish(rows)?;
        if self.problem.tuning.bit_vectors { Ok(singleton) } else { self.algebra.ground(&singleton) }
    }

    /// Each atom of the range where `inner` holds, or in front of the rows that `rows_of_inner` gives.
    pub(super) fn collect(
        &mut self,
        level: u8,
        range: &Matrix,
        inner: Term,
        place: Place,
        mut rows_of_inner: impl FnMut(&mut Self) -> Result<Rc<Matrix>, Halt>,
    ) -> Result<Matrix, Halt> {
        let mut rows = Rows::new(1 + self.terms[inner].arity);
        self.for_each_binding(level, range, |this, atom, guard| {
            if this.terms[inner].sort == Sort::Formula {
                let holds = this.formula(inner, place)?;
                rows.push(&[atom], this.gates().and(guard, holds));
            } else {
                let rest = rows_of_inner(this)?;
                // If every atom gets the same rows, the limit can be checked before they are copied.
                if rows.len() == 0 && this.terms[inner].free == 0 {
                    check_tuples(range.len().saturating_mul(rest.len()))?;
                }
                this.algebra.extend(&mut rows, &[atom], &rest, guard)?;
            }
            Ok(())
        })?;
        self.algebra.finish(rows)
    }

    /// The union of those parts whose condition holds.
    fn union(
        &mut self,
        parts: impl IntoIterator<Item = (Term, Lit)>,
        arity: usize,
        place: Place,
    ) -> Result<Matrix, Halt> {
        let mut rows = Rows::new(arity);
        for (part, condition) in parts {
            if self.circuit().resolve(condition) != Lit::FALSE {
                let part = self.relation(part, place)?;
                self.algebra.extend(&mut rows, &[], &part, condition)?;
            }
        }
        self.algebra.finish(rows)
    }

    fn rearranged(&mut self, term: Term, place: Place, pair: fn(&[Atom]) -> [Atom; 2]) -> Result<Matrix, Halt> {
        let matrix = self.relation(term, place)?;
        self.algebra.map(&matrix, 2, |_, row| Some((Row::from_slice(&pair(row)), Lit::TRUE)))
    }

    /// `old ++ new`
    fn overridden(&mut self, old: Term, new: Term, place: Place) -> Result<Matrix, Halt> {
        let old = self.relation(old, place)?;
        let new = self.relation(new, place)?;
        let replaced = self.project(&new, 0..1)?;
        let mut rows = Rows::new(old.arity());
        for (row, guard) in old.rows() {
            let is_replaced = self.algebra.member(&replaced, &row[..1]);
            rows.push(row, self.gates().and(guard, !is_replaced));
        }
        self.algebra.extend(&mut rows, &[], &new, Lit::TRUE)?;
        self.algebra.finish(rows)
    }

    fn project(&mut self, matrix: &Matrix, columns: Range<usize>) -> Result<Matrix, Halt> {
        self.algebra.map(matrix, columns.len(), |_, row| Some((Row::from_slice(&row[columns.clone()]), Lit::TRUE)))
    }

    fn join(&mut self, a: Term, b: Term, place: Place) -> Result<Matrix, Halt> {
        let left = &self.terms[a];
        let right = &self.terms[b];
        let last = left.arity - 1;

        // A join with `next` or `prev` on the integers is an addition.
        if let Some(step) = self.terms.as_step(b) {
            return self.stepped(a, last, step, place);
        }
        if let Some(step) = self.terms.as_step(a) {
            return self.stepped(b, 0, -step, place);
        }

        // A join with a set tests the column that it drops, so a wide set need not be listed.
        if left.is_wide && left.arity == 1 {
            let matching = self.filtered(b, 0..1, a, true, place)?;
            return self.project(&matching, 1..right.arity);
        }
        if right.is_wide && right.arity == 1 {
            let matching = self.filtered(a, last..left.arity, b, true, place)?;
            return self.project(&matching, 0..last);
        }

        let first = self.relation(a, place)?;
        if first.len() == 0 {
            return Ok(Matrix::empty(left.arity + right.arity - 2));
        }
        let second = self.relation(b, place)?;
        self.algebra.join(&first, &second)
    }

    /// Adds `step` to the integers in one column, and drops the rows where there is no such integer.
    fn stepped(&mut self, term: Term, column: usize, step: i64, place: Place) -> Result<Matrix, Halt> {
        let matrix = self.relation(term, place)?;
        let width = self.problem.word_width;
        self.algebra.map(&matrix, matrix.arity(), |algebra, row| {
            if !row[column].is_int() {
                return None;
            }
            let from = algebra.numbers.word(row[column]);
            let to = algebra.circuit.add(from, &Word::constant(step));
            let mut row = Row::from_slice(row);
            row[column] = algebra.numbers.atom(to.wrap(width));
            let exists = algebra.circuit.fits(&to, width);
            Some((row, exists))
        })
    }

    fn integers(&mut self) -> Result<Matrix, Halt> {
        let mut rows = Rows::new(1);
        for integer in self.algebra.numbers.all()? {
            rows.push(&[integer], Lit::TRUE);
        }
        self.algebra.finish(rows)
    }

    /// Each integer before the next one for [`Op::IntNext`], or before all greater ones for [`Op::IntLess`].
    fn integer_order(&mut self, op: Op) -> Result<Matrix, Halt> {
        let integers = self.algebra.numbers.all()?;
        let successors = if op == Op::IntNext { 1 } else { integers.len() };
        check_tuples(integers.len().saturating_mul(successors) / 2)?;
        let mut rows = Rows::new(2);
        for (index, &less) in integers.iter().enumerate() {
            for &greater in integers[index + 1..].iter().take(successors) {
                rows.push(&[less, greater], Lit::TRUE);
            }
        }
        self.algebra.finish(rows)
    }
}
