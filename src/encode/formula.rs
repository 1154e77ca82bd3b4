//! Formulas as literals.

use smallvec::SmallVec;

use super::matrix::Matrix;
use super::membership::Atoms;
use super::{Encoder, Place};
use crate::circuit::Lit;
use crate::problem::{Binder, Halt, Op, Term};

impl Encoder<'_> {
    pub(super) fn formula(&mut self, term: Term, place: Place) -> Result<Lit, Halt> {
        let node = &self.terms[term];
        if node.op == Op::Not {
            return self.recurring_formula(node.operands[0], place, node.is_shared).map(|lit| !lit);
        }
        self.recurring_formula(term, place, false)
    }

    pub(super) fn recurring_formula(&mut self, term: Term, place: Place, recurs: bool) -> Result<Lit, Halt> {
        let recurs = recurs || matches!(self.terms[term].op, Op::Until | Op::Since);
        let lit = self.remembered(|this| &mut this.formulas, Self::decide, (term, place, recurs))?;
        Ok(self.circuit().resolve(lit))
    }

    fn decide(&mut self, term: Term, place: Place) -> Result<Lit, Halt> {
        let node = &self.terms[term];
        match (node.op, node.operands.as_slice()) {
            (Op::Not, &[a]) => self.formula(a, place).map(|lit| !lit),
            (Op::And, conjuncts) => {
                let mut lits: SmallVec<[Lit; 8]> = SmallVec::new();
                for &conjunct in conjuncts {
                    match self.formula(conjunct, place)? {
                        Lit::FALSE => return Ok(Lit::FALSE),
                        lit => lits.push(lit),
                    }
                }
                Ok(self.gates().all(lits))
            }
            (Op::Some, &[a]) => self.relation(a, place).map(|a| self.gates().any(a.guards().iter().copied())),
            (Op::AtMost(most), &[a]) => {
                let present = self.relation(a, place).and_then(|a| self.algebra.distinct(&a))?;
                self.at_least(&present, most as usize + 1).map(|more| !more)
            }
            (Op::Subset, &[a, b]) => {
                let left = self.relation(a, place)?;
                let found = self.test_rows(&left, 0..left.arity(), b, Atoms::InUse, place)?;
                let laws = self.each_row_implies(&left, found);
                Ok(self.gates().all(laws))
            }
            (Op::Equal, &[a, b]) => {
                let (a, b) = (self.relation(a, place)?, self.relation(b, place)?);
                self.equal(&a, &b)
            }
            (Op::Less | Op::Same, &[a, b]) => self.compare(node.op == Op::Less, a, b, place),
            (Op::Exists(binder), &[range, body]) if binder.is_atom => self.exists(binder, range, body, place),
            (Op::Exists(binder), &[range, body]) => self.exists_subrelation(binder, range, body, place),
            (Op::Witness { binder, .. }, &[_, body]) => {
                let (value, is_chosen) = self.witness(term, place)?;
                let holds = self.with_binding(binder.level, value, |this| this.formula(body, place))?;
                Ok(self.gates().and(is_chosen, holds))
            }
            (Op::Until | Op::Since | Op::After | Op::Before, _) => self.temporal(term, place),
            (Op::Overflows, &[a]) => self.overflows(a, place),
            (Op::Selector(number), _) => Ok(self.selectors[number as usize]),
            (op, _) => unreachable!("{op:?} is not a formula of a finished problem"),
        }
    }

    pub(super) fn at_least(&mut self, lits: &[Lit], count: usize) -> Result<Lit, Halt> {
        let open = lits.iter().filter(|lit| !lit.is_constant()).count();
        if count <= open {
            self.algebra.expect_gates(open.saturating_mul(count))?;
        }
        Ok(self.gates().at_least(lits, count))
    }

    pub(super) fn equal(&mut self, a: &Matrix, b: &Matrix) -> Result<Lit, Halt> {
        let mut laws = Vec::new();
        for (left, right) in [(a, b), (b, a)] {
            let found = left.rows().map(|(row, _)| self.algebra.step(1).map(|()| self.algebra.member(right, row)));
            let found = found.collect::<Result<Vec<Lit>, Halt>>()?;
            laws.extend(self.each_row_implies(left, found));
        }
        Ok(self.gates().all(laws))
    }

    fn each_row_implies(&mut self, matrix: &Matrix, mut consequences: Vec<Lit>) -> Vec<Lit> {
        for (consequence, &guard) in consequences.iter_mut().zip(matrix.guards()) {
            *consequence = self.gates().implies(guard, *consequence);
        }
        consequences
    }

    fn exists(&mut self, binder: Binder, range: Term, body: Term, place: Place) -> Result<Lit, Halt> {
        let (range, mut ways) = (self.relation(range, place)?, Vec::new());
        self.for_each_binding(binder.level, &range, |this, _, guard| {
            let holds = this.formula(body, place)?;
            let way = this.gates().and(guard, holds);
            ways.push(way);
            Ok(way != Lit::TRUE)
        })?;
        Ok(self.gates().any(ways))
    }
}
