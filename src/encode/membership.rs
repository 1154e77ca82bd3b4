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
    Any,
}

impl Encoder<'_> {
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
        let listed =
            (matrix.len() > 0 && !self.is_better_tested(set)).then(|| self.relation(set, place)).transpose()?;
        let test = |(row, guard): (&[Atom], Lit)| {
            self.algebra.step(1)?;
            match &listed {
                _ if self.circuit().resolve(guard) == Lit::FALSE => Ok(Lit::FALSE),
                Some(listed) => Ok(self.algebra.member(listed, &row[columns.clone()])),
                None => self.contains(set, &row[columns.clone()], atoms, place),
            }
        };
        matrix.rows().map(test).collect()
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
            rows.push(row, &[], self.gates().and(guard, test.signed(inside)));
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
            rows.push(&[atom], &[], self.contains(set, &[atom], Atoms::Any, place)?);
        }
        Ok(rows)
    }

    pub(super) fn contains(&mut self, term: Term, tuple: &[Atom], atoms: Atoms, place: Place) -> Result<Lit, Halt> {
        let terms = self.terms;
        self.algebra.step(1)?;
        if !self.is_better_tested(term) {
            let listed = self.recurring_relation(term, place, true)?;
            return Ok(self.algebra.member(&listed, tuple));
        }
        let last = tuple.len() - 1;
        let mut both = |first: (Term, &[Atom]), second: (Term, &[Atom]), in_second: bool| {
            let first = self.contains(first.0, first.1, atoms, place)?;
            let second = if first == Lit::FALSE { first } else { self.contains(second.0, second.1, atoms, place)? };
            Ok(self.gates().and(first, second.signed(in_second)))
        };
        match (terms[term].op, terms[term].operands.as_slice()) {
            (Op::Intersection, &[a, b]) => both((a, tuple), (b, tuple), true),
            (Op::Difference, &[a, b]) => both((a, tuple), (b, tuple), false),
            (Op::Domain, &[a, set]) => both((set, &tuple[..1]), (a, tuple), true),
            (Op::Range, &[a, set]) => both((set, &tuple[last..]), (a, tuple), true),
            (Op::Product, &[a, b]) => both((a, &tuple[..terms[a].arity]), (b, &tuple[terms[a].arity..]), true),
            (Op::Ints, _) => Ok(Lit::constant(tuple[0].is_int())),
            (Op::FixedUniv, &[all]) if atoms == Atoms::Any => self.contains(all, tuple, atoms, place),
            (Op::AnyAtom | Op::FixedUniv, _) => Ok(Lit::TRUE),
            (Op::Transpose, &[a]) => self.contains(a, &[tuple[1], tuple[0]], atoms, place),
            (Op::Iden, &[set]) => {
                let same = self.algebra.numbers.same(&mut self.algebra.circuit, tuple[0], tuple[1]);
                let within = if same == Lit::FALSE { same } else { self.contains(set, &tuple[..1], atoms, place)? };
                Ok(self.gates().and(same, within))
            }
            (op @ (Op::IntNext | Op::IntLess), _) => Ok(self.in_order(tuple[0], tuple[1], op == Op::IntNext)),
            (Op::Union, parts) => {
                let parts = parts.iter().map(|&part| self.contains(part, tuple, atoms, place));
                let parts = parts.collect::<Result<Vec<Lit>, Halt>>()?;
                Ok(self.gates().any(parts))
            }
            (Op::Choose, &[condition, a, b]) => {
                let condition = self.formula(condition, place)?;
                let (a, b) = (self.contains(a, tuple, atoms, place)?, self.contains(b, tuple, atoms, place)?);
                Ok(self.gates().ite(condition, a, b))
            }
            (Op::Collect(level), &[range, inner]) => {
                let in_range = self.contains(range, &tuple[..1], atoms, place)?;
                let rest = self.with_binding(level, Value::Atom(tuple[0]), |this| match terms[inner].sort {
                    _ if in_range == Lit::FALSE => Ok(in_range),
                    Sort::Formula => this.formula(inner, place),
                    _ => this.contains(inner, &tuple[1..], atoms, place),
                })?;
                Ok(self.gates().and(in_range, rest))
            }
            (Op::Join, &[a, b]) => self.is_reached(a, b, tuple, atoms, place),
            (op, _) => unreachable!("{op:?} is never wide"),
        }
    }

    /// For a join of a listed set and a wide relation, in either order.
    fn is_reached(&mut self, a: Term, b: Term, tuple: &[Atom], atoms: Atoms, place: Place) -> Result<Lit, Halt> {
        let (set, wide, at) = if self.terms[b].is_wide { (a, b, 0) } else { (b, a, tuple.len()) };
        let mut ways = Vec::new();
        for (row, guard) in self.recurring_relation(set, place, true)?.rows() {
            let mut longer = Row::from_slice(tuple);
            longer.insert(at, row[0]);
            let linked = self.contains(wide, &longer, atoms, place)?;
            ways.push(self.gates().and(guard, linked));
        }
        Ok(self.gates().any(ways))
    }

    fn in_order(&mut self, a: Atom, b: Atom, only_next: bool) -> Lit {
        if !a.is_int() || !b.is_int() {
            return Lit::FALSE;
        }
        let (circuit, a, b) = (&mut self.algebra.circuit, self.algebra.numbers.word(a), self.algebra.numbers.word(b));
        if only_next {
            let next = circuit.add(a, &Word::constant(1));
            circuit.equal(&next, b)
        } else {
            circuit.less(a, b)
        }
    }
}
