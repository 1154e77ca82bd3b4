//! Relation-valued terms as matrices.

use std::rc::Rc;

use super::algebra::check_tuples;
use super::matrix::{Atom, Matrix, Row, Rows};
use super::{Encoder, Place, Value};
use crate::circuit::{Lit, Word};
use crate::problem::{Halt, Op, Sort, Term};

impl Encoder<'_> {
    pub(super) fn relation(&mut self, term: Term, place: Place) -> Result<Rc<Matrix>, Halt> {
        self.recurring_relation(term, place, false)
    }

    pub(super) fn recurring_relation(&mut self, term: Term, place: Place, recurs: bool) -> Result<Rc<Matrix>, Halt> {
        let node = &self.terms[term];
        match node.op {
            Op::Var { level, .. } => Ok(match self.bindings[usize::from(level)] {
                Value::Atom(atom) => Rc::new(Matrix::singleton(atom)),
                Value::Relation(index) => self.values[index as usize].clone(),
            }),
            Op::Relation { id, is_var, offset, .. } => {
                self.state_of(id, if is_var { place.index + offset } else { 0 }, node.arity)
            }
            Op::FixedUniv => self.recurring_relation(node.operands[0], place, true),
            _ if recurs || node.is_shared => {
                self.remembered(|this| &mut this.matrices, Self::held, (term, place, true))
            }
            _ => self.remembered(|this| &mut this.matrices, Self::merged, (term, place, false)),
        }
    }

    fn held(&mut self, term: Term, place: Place) -> Result<Rc<Matrix>, Halt> {
        let matrix = self.merged(term, place)?;
        self.algebra.hold(matrix.bytes())?;
        Ok(matrix)
    }

    fn merged(&mut self, term: Term, place: Place) -> Result<Rc<Matrix>, Halt> {
        let matrix = self.compute(term, place)?;
        let merges = matrix.is_symbolic() && matrix.len() > 1 && self.terms[term].lone.has(matrix.arity() - 1);
        Ok(Rc::new(if merges { self.algebra.merge_integers(&matrix)? } else { matrix }))
    }

    fn compute(&mut self, term: Term, place: Place) -> Result<Matrix, Halt> {
        let terms = self.terms;
        let node = &terms[term];
        let last = node.arity - 1;
        match (node.op, node.operands.as_slice()) {
            (Op::Empty(_), _) => Ok(Matrix::empty(node.arity)),
            (Op::Ints, _) => self.integers(),
            (Op::AnyAtom, _) => self.list(term, place),
            (Op::IntNext | Op::IntLess, _) => self.integer_order(node.op == Op::IntNext),
            (Op::Iden, &[set]) => self.rearranged(set, place, |row| [row[0], row[0]]),
            (Op::Transpose, &[a]) => self.rearranged(a, place, |row| [row[1], row[0]]),
            (Op::Closure, &[a]) => self.relation(a, place).and_then(|a| self.algebra.closure(&a)),
            (Op::Union, parts) => self.union(parts.iter().map(|&part| (part, Lit::TRUE)), node.arity, place),
            (Op::Choose, &[condition, then, otherwise]) => {
                let condition = self.formula(condition, place)?;
                self.union([(then, condition), (otherwise, !condition)], node.arity, place)
            }
            (Op::Difference, &[a, b]) => self.filtered(a, 0..node.arity, b, false, place),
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
                let (a, b) = (self.relation(a, place)?, self.relation(b, place)?);
                self.algebra.product(&a, &b)
            }
            (Op::Collect(level), &[range, inner]) => {
                let range = self.relation(range, place)?;
                self.collect(level, &range, inner, place, |this| this.relation(inner, place))
            }
            (Op::IntToSet, _) if self.problem.scopes.bitwidth == 0 => Ok(Matrix::empty(1)),
            (Op::IntToSet, &[a]) => {
                let (word, mut rows) = (self.integer(a, place)?, Rows::new(1));
                let exists = if self.problem.no_overflow { !self.overflows(a, place)? } else { Lit::TRUE };
                rows.push(&[self.algebra.numbers.atom(word)], &[], exists);
                let singleton = self.algebra.finish(rows)?;
                if self.problem.tuning.bit_vectors { Ok(singleton) } else { self.algebra.ground(&singleton) }
            }
            _ => unreachable!("{:?} is not a compound relation", node.op),
        }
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
                rows.push(&[atom], &[], this.gates().and(guard, holds));
            } else {
                let rest = rows_of_inner(this)?;
                if rows.len() == 0 && this.terms[inner].free == 0 {
                    check_tuples(range.len().saturating_mul(rest.len()))?;
                }
                this.algebra.extend(&mut rows, &[atom], &rest, guard)?;
            }
            Ok(true)
        })?;
        self.algebra.finish(rows)
    }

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

    fn overridden(&mut self, old: Term, new: Term, place: Place) -> Result<Matrix, Halt> {
        let (old, new) = (self.relation(old, place)?, self.relation(new, place)?);
        let replaced = self.algebra.map(&new, 1, |_, row| Some((Row::from_slice(&row[..1]), Lit::TRUE)))?;
        let mut rows = Rows::new(old.arity());
        for (row, guard) in old.rows() {
            let is_replaced = self.algebra.member(&replaced, &row[..1]);
            rows.push(row, &[], self.gates().and(guard, !is_replaced));
        }
        self.algebra.extend(&mut rows, &[], &new, Lit::TRUE)?;
        self.algebra.finish(rows)
    }

    fn join(&mut self, a: Term, b: Term, place: Place) -> Result<Matrix, Halt> {
        let (left, right) = (&self.terms[a], &self.terms[b]);
        let last = left.arity - 1;
        if let Some(step) = self.terms.as_step(b) {
            return self.stepped(a, last, step, place);
        }
        if let Some(step) = self.terms.as_step(a) {
            return self.stepped(b, 0, -step, place);
        }
        let (matching, kept) = match (left.is_wide && left.arity == 1, right.is_wide && right.arity == 1) {
            (true, _) => (self.filtered(b, 0..1, a, true, place)?, 1..right.arity),
            (_, true) => (self.filtered(a, last..left.arity, b, true, place)?, 0..last),
            _ => {
                let first = self.relation(a, place)?;
                if first.len() == 0 {
                    return Ok(Matrix::empty(last + right.arity - 1));
                }
                return self.relation(b, place).and_then(|second| self.algebra.join(&first, &second));
            }
        };
        self.algebra.map(&matching, kept.len(), |_, row| Some((Row::from_slice(&row[kept.clone()]), Lit::TRUE)))
    }

    /// Adds `step` to the integers in one column, and drops the rows where there is no such integer.
    fn stepped(&mut self, term: Term, column: usize, step: i64, place: Place) -> Result<Matrix, Halt> {
        let (matrix, width) = (self.relation(term, place)?, self.problem.word_width);
        self.algebra.map(&matrix, matrix.arity(), |algebra, row| {
            let from = row[column].is_int().then(|| algebra.numbers.word(row[column]))?;
            let to = algebra.circuit.add(from, &Word::constant(step));
            let mut row = Row::from_slice(row);
            row[column] = algebra.numbers.atom(to.wrap(width));
            Some((row, algebra.circuit.fits(&to, width)))
        })
    }

    pub(super) fn integers(&mut self) -> Result<Matrix, Halt> {
        let mut rows = Rows::new(1);
        self.algebra.numbers.all()?.chunks(1).for_each(|int| rows.push(int, &[], Lit::TRUE));
        self.algebra.finish(rows)
    }

    /// Each integer before the next one, or before all greater ones.
    fn integer_order(&mut self, only_next: bool) -> Result<Matrix, Halt> {
        let (all, mut rows) = (self.algebra.numbers.all()?, Rows::new(2));
        let reach = if only_next { 1 } else { all.len() };
        check_tuples(all.len().saturating_mul(reach) / 2)?;
        for (index, &less) in all.iter().enumerate() {
            all[index + 1..].chunks(1).take(reach).for_each(|greater| rows.push(&[less], greater, Lit::TRUE));
        }
        self.algebra.finish(rows)
    }
}
