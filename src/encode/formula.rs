//! Takes a formula and a place in the trace, and gives the literal that is true where the formula is.
//!
//! Only a formula with a witness in it is weaker: its literal implies it, and some choice of the
//! witness makes the two equal. That is enough, since witnesses stand only in positive positions.

use smallvec::SmallVec;

use super::matrix::Matrix;
use super::membership::Atoms;
use super::{Encoder, Place, Reuse, Value};
use crate::circuit::Lit;
use crate::problem::{Binder, Halt, Op, Term};

impl Encoder<'_> {
    pub(super) fn formula(&mut self, term: Term, place: Place) -> Result<Lit, Halt> {
        let node = &self.terms[term];
        if node.op == Op::Not {
            // A negation costs no gate, so its operand is cached in its stead.
            let reuse = if node.is_shared { Reuse::Likely } else { Reuse::IfShared };
            let operand = self.cached_formula(node.operands[0], place, reuse)?;
            return Ok(!operand);
        }
        self.cached_formula(term, place, Reuse::IfShared)
    }

    pub(super) fn cached_formula(&mut self, term: Term, place: Place, reuse: Reuse) -> Result<Lit, Halt> {
        // These are defined by their own value in the neighbouring state.
        let is_recursive = matches!(self.terms[term].op, Op::Until | Op::Since);
        let reuse = if is_recursive { Reuse::Likely } else { reuse };
        let lit = self.cached(|this| &mut this.formulas, Self::encode_formula, term, place, reuse)?;
        Ok(self.circuit().resolve(lit))
    }

    fn encode_formula(&mut self, term: Term, place: Place) -> Result<Lit, Halt> {
        let node = &self.terms[term];
        match (node.op, node.operands.as_slice()) {
            (Op::Not, &[a]) => Ok(!self.formula(a, place)?),
            (Op::And, conjuncts) => self.conjunction(conjuncts, place),
            (Op::Some, &[a]) => {
                if let Some(has_cycle) = self.cycle_without_closure(term, place)? {
                    return Ok(has_cycle);
                }
                let matrix = self.relation(a, place)?;
                Ok(self.gates().any(matrix.guards().iter().copied()))
            }
            (Op::AtMost(most), &[a]) => {
                let matrix = self.relation(a, place)?;
                let present = self.algebra.distinct(&matrix)?;
                let has_more = self.at_least(&present, most as usize + 1)?;
                Ok(!has_more)
            }
            (Op::Subset, &[a, b]) => {
                let left = self.relation(a, place)?;
                let is_in_right = self.test_rows(&left, 0..left.arity(), b, Atoms::InUse, place)?;
                let implications = self.each_row_implies(&left, is_in_right);
                Ok(self.gates().all(implications))
            }
            (Op::Equal, &[a, b]) => {
                let a = self.relation(a, place)?;
                let b = self.relation(b, place)?;
                self.equal(&a, &b)
            }
            (Op::Less | Op::Same, &[a, b]) => self.compare(node.op, a, b, place),
            (Op::Exists(binder), &[range, body]) if binder.is_atom => self.exists(binder, range, body, place),
            (Op::Exists(binder), &[range, body]) => self.exists_subrelation(binder, range, body, place),
            (Op::Witness { binder, .. }, &[_, body]) => {
                let (value, is_valid) = self.witness(term, place)?;
                let holds = self.with_binding(binder.level, value, |this| this.formula(body, place))?;
                Ok(self.gates().and(is_valid, holds))
            }
            (Op::Until | Op::Since | Op::After | Op::Before, _) => self.temporal(term, place),
            (Op::Overflows, &[a]) => self.overflows(a, place),
            (Op::Selector(number), _) => Ok(self.selectors[number as usize]),
            (op, _) => unreachable!("{op:?} is not a formula of a finished problem"),
        }
    }

    fn conjunction(&mut self, conjuncts: &[Term], place: Place) -> Result<Lit, Halt> {
        let mut lits: SmallVec<[Lit; 8]> = SmallVec::new();
        for &conjunct in conjuncts {
            let lit = self.formula(conjunct, place)?;
            if lit == Lit::FALSE {
                return Ok(Lit::FALSE);
            }
            lits.push(lit);
        }
        Ok(self.gates().all(lits))
    }

    fn at_least(&mut self, lits: &[Lit], count: usize) -> Result<Lit, Halt> {
        let open = lits.iter().filter(|lit| !lit.is_constant()).count();
        if count <= open {
            self.algebra.expect_gates(open.saturating_mul(count))?;
        }
        Ok(self.gates().at_least(lits, count))
    }

    /// Each is a subset of the other. Rows cannot simply be paired, since two may stand for one tuple.
    pub(super) fn equal(&mut self, a: &Matrix, b: &Matrix) -> Result<Lit, Halt> {
        let mut implications = Vec::new();
        for (left, right) in [(a, b), (b, a)] {
            let mut is_in_right = Vec::with_capacity(left.len());
            for (row, _) in left.rows() {
                self.algebra.step(1)?;
                is_in_right.push(self.algebra.member(right, row));
            }
            implications.extend(self.each_row_implies(left, is_in_right));
        }
        Ok(self.gates().all(implications))
    }

    /// For each row: if it is there, its consequence holds.
    fn each_row_implies(&mut self, matrix: &Matrix, mut consequences: Vec<Lit>) -> Vec<Lit> {
        for (consequence, &guard) in consequences.iter_mut().zip(matrix.guards()) {
            *consequence = self.gates().implies(guard, *consequence);
        }
        consequences
    }

    /// `some x: range | body`, as a disjunction over the atoms that the range may hold.
    fn exists(&mut self, binder: Binder, range: Term, body: Term, place: Place) -> Result<Lit, Halt> {
        let range = self.relation(range, place)?;
        let mut cases = Vec::new();
        for (row, guard) in range.rows() {
            let guard = self.circuit().resolve(guard);
            if guard == Lit::FALSE {
                continue;
            }
            let holds = self.with_binding(binder.level, Value::Atom(row[0]), |this| this.formula(body, place))?;
            let case = self.gates().and(guard, holds);
            cases.push(case);
            if case == Lit::TRUE {
                break;
            }
        }
        Ok(self.gates().any(cases))
    }
}
