//! Whether a relation holds a tuple, without listing products or the integers.

use std::ops::Range;

use super::matrix::{Atom, Matrix, Row, Rows};
use super::{Encoder, Place, Value};
use crate::circuit::{Lit, Word};
use crate::problem::{Halt, Op, Sort, Term};

/// What is known of a tuple that is tested.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Atoms {
    /// The answer matters only where the tuple is in some relation, so that its atoms exist.
    InUse,
    /// Its atoms may be in no signature at all.
    Any,
}

impl Encoder<'_> {
    /// Whether testing tuples one by one is likely to cost less than listing the relation.
    pub(super) fn is_better_tested(&self, term: Term) -> bool {
        self.terms[term].is_wide || self.terms[term].op == Op::Product
    }

    /// For each row of the matrix, whether `set` holds its `columns`.
    pub(super) fn test_rows(
        &mut self,
        matrix: &Matrix,
        columns: Range<usize>,
        set: Term,
        atoms: Atoms,
        place: Place,
    ) -> Result<Vec<Lit>, Halt> {
        if matrix.len() == 0 {
            return Ok(Vec::new());
        }
        let listed = if self.is_better_tested(set) { None } else { Some(self.relation(set, place)?) };
        let mut answers = Vec::with_capacity(matrix.len());
        for (row, guard) in matrix.rows() {
            self.algebra.step(1)?;
            let tuple = &row[columns.clone()];
            // Callers use an answer only under the row's guard, so any will do for a row that is absent.
            let answer = if self.circuit().resolve(guard) == Lit::FALSE {
                Lit::FALSE
            } else if let Some(listed) = &listed {
                self.algebra.member(listed, tuple)
            } else {
                self.contains(set, tuple, atoms, place)?
            };
            answers.push(answer);
        }
        Ok(answers)
    }

    /// The rows of a relation whose `columns` are in `set` or, if not `inside`, are not.
    pub(super) fn filtered(
        &mut self,
        relation: Term,
        columns: Range<usize>,
        set: Term,
        inside: bool,
        place: Place,
    ) -> Result<Matrix, Halt> {
        let matrix = self.relation(relation, place)?;
        let tests = self.test_rows(&matrix, columns, set, Atoms::InUse, place)?;
        let mut rows = Rows::new(matrix.arity());
        for ((row, guard), test) in matrix.rows().zip(tests) {
            rows.push(row, self.gates().and(guard, test.signed(inside)));
        }
        self.algebra.finish(rows)
    }

    /// Lists a set by testing every atom.
    pub(super) fn list(&mut self, set: Term, place: Place) -> Result<Matrix, Halt> {
        let integers = self.algebra.numbers.all()?;
        let rows = self.members_among(set, integers, place)?;
        self.algebra.finish(rows)
    }

    /// The objects in the set, and those of `integers` that are.
    pub(super) fn members_among(&mut self, set: Term, integers: Vec<Atom>, place: Place) -> Result<Rows, Halt> {
        let objects = if self.terms[set].op == Op::Ints { 0 } else { self.problem.objects.len() as u32 };
        let mut rows = Rows::new(1);
        for atom in (0..objects).map(Atom::object).chain(integers) {
            let is_member = self.contains(set, &[atom], Atoms::Any, place)?;
            rows.push(&[atom], is_member);
        }
        Ok(rows)
    }

    /// Whether the relation holds the tuple.
    pub(super) fn contains(&mut self, term: Term, tuple: &[Atom], atoms: Atoms, place: Place) -> Result<Lit, Halt> {
        let terms = self.terms;
        self.algebra.step(1)?;
        if !self.is_better_tested(term) {
            let listed = self.reused_relation(term, place)?;
            return Ok(self.algebra.member(&listed, tuple));
        }
        let test = |this: &mut Self, relation: Term, tuple: &[Atom]| this.contains(relation, tuple, atoms, place);
        match (terms[term].op, terms[term].operands.as_slice()) {
            (Op::Intersection, &[a, b]) => {
                let in_a = test(self, a, tuple)?;
                self.and_lazily(in_a, |this| test(this, b, tuple))
            }
            (Op::Difference, &[a, b]) => {
                let in_a = test(self, a, tuple)?;
                self.and_lazily(in_a, |this| Ok(!test(this, b, tuple)?))
            }
            (Op::Domain, &[relation, set]) => {
                let starts_in_set = test(self, set, &tuple[..1])?;
                self.and_lazily(starts_in_set, |this| test(this, relation, tuple))
            }
            (Op::Range, &[relation, set]) => {
                let ends_in_set = test(self, set, &tuple[tuple.len() - 1..])?;
                self.and_lazily(ends_in_set, |this| test(this, relation, tuple))
            }
            (Op::Product, &[a, b]) => {
                let (left, right) = tuple.split_at(terms[a].arity);
                let in_a = test(self, a, left)?;
                self.and_lazily(in_a, |this| test(this, b, right))
            }
            (Op::Ints, _) => Ok(Lit::constant(tuple[0].is_int())),
            (Op::AnyAtom, _) => Ok(Lit::TRUE),
            // This `univ` covers every relation, so it holds any atom that is in use.
            (Op::FixedUniv, _) if atoms == Atoms::InUse => Ok(Lit::TRUE),
            (Op::FixedUniv, &[all_atoms]) => test(self, all_atoms, tuple),
            (Op::Transpose, &[a]) => test(self, a, &[tuple[1], tuple[0]]),
            (Op::Iden, &[set]) => {
                let same = self.algebra.numbers.same(&mut self.algebra.circuit, tuple[0], tuple[1]);
                self.and_lazily(same, |this| test(this, set, &tuple[..1]))
            }
            (op @ (Op::IntNext | Op::IntLess), _) => Ok(self.in_integer_order(op, tuple[0], tuple[1])),
            (Op::Union, parts) => {
                let mut in_parts = Vec::new();
                for &part in parts {
                    in_parts.push(test(self, part, tuple)?);
                }
                Ok(self.gates().any(in_parts))
            }
            (Op::Choose, &[condition, then, otherwise]) => {
                let condition = self.formula(condition, place)?;
                let in_then = test(self, then, tuple)?;
                let in_otherwise = test(self, otherwise, tuple)?;
                Ok(self.gates().ite(condition, in_then, in_otherwise))
            }
            (Op::Collect(level), &[range, inner]) => {
                let in_range = test(self, range, &tuple[..1])?;
                let test_inner = |this: &mut Self| match terms[inner].sort {
                    Sort::Formula => this.formula(inner, place),
                    _ => test(this, inner, &tuple[1..]),
                };
                self.and_lazily(in_range, |this| this.with_binding(level, Value::Atom(tuple[0]), test_inner))
            }
            (Op::Join, &[a, b]) => self.join_contains(a, b, tuple, atoms, place),
            (op, _) => unreachable!("{op:?} is never wide"),
        }
    }

    /// `first and second`, where `second` is not even encoded if `first` is false.
    fn and_lazily(&mut self, first: Lit, second: impl FnOnce(&mut Self) -> Result<Lit, Halt>) -> Result<Lit, Halt> {
        if first == Lit::FALSE {
            return Ok(Lit::FALSE);
        }
        let second = second(self)?;
        Ok(self.gates().and(first, second))
    }

    /// For a join of a listed set and a wide relation, in either order: some atom of the set
    /// completes the tuple to one of the relation.
    fn join_contains(&mut self, a: Term, b: Term, tuple: &[Atom], atoms: Atoms, place: Place) -> Result<Lit, Halt> {
        let set_is_left = self.terms[b].is_wide;
        let (set, wide) = if set_is_left { (a, b) } else { (b, a) };
        let joined_column = if set_is_left { 0 } else { tuple.len() };
        let set = self.reused_relation(set, place)?;
        let mut cases = Vec::new();
        for (row, guard) in set.rows() {
            let mut completed = Row::from_slice(tuple);
            completed.insert(joined_column, row[0]);
            let in_wide = self.contains(wide, &completed, atoms, place)?;
            cases.push(self.gates().and(guard, in_wide));
        }
        Ok(self.gates().any(cases))
    }

    /// `a + 1 = b` for [`Op::IntNext`], and `a < b` for [`Op::IntLess`].
    fn in_integer_order(&mut self, op: Op, a: Atom, b: Atom) -> Lit {
        if !a.is_int() || !b.is_int() {
            return Lit::FALSE;
        }
        let a = self.algebra.numbers.word(a);
        let b = self.algebra.numbers.word(b);
        let circuit = &mut self.algebra.circuit;
        if op == Op::IntLess {
            return circuit.less(a, b);
        }
        // The sum does not wrap, so the greatest integer has no next one.
        let next = circuit.add(a, &Word::constant(1));
        circuit.equal(&next, b)
    }
}
