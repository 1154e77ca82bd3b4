//! Settles what a test means when overflow is forbidden and one of its operands overflows.
//!
//! The test then goes against the formula around it: it is false under an even number of negations
//! and true under an odd number. For an operand that depends on a universal variable over plain
//! `Int` it is the other way round, so that the binding is ignored.

use rustc_hash::FxHashMap;

use super::{Op, Sort, Term, Terms};

#[derive(Default)]
pub struct OverflowPass {
    done: FxHashMap<(Term, bool, u128), Term>,
}

impl OverflowPass {
    /// The term with no [`Op::Guarded`] left in it.
    pub fn apply(&mut self, terms: &mut Terms, term: Term) -> Term {
        self.rewrite(terms, term, true, 0)
    }

    /// `universal` holds the levels of the universal variables over `Int`.
    fn rewrite(&mut self, terms: &mut Terms, term: Term, positive: bool, universal: u128) -> Term {
        let node = &terms[term];
        if !node.has_arithmetic {
            return term;
        }
        let op = node.op;
        let universal = universal & node.free;
        // A formula inside a relation or a number starts afresh, whatever negations stand around that.
        let positive = positive || node.sort != Sort::Formula;
        if let Some(&done) = self.done.get(&(term, positive, universal)) {
            return done;
        }

        let mut universal_in_body = universal;
        if let Some(level) = op.bound_level() {
            let is_universal = matches!(op, Op::Exists(_)) && !positive;
            let is_over_ints = terms[node.operands[0]].op == Op::Ints;
            universal_in_body &= !(1 << level);
            if is_universal && is_over_ints {
                universal_in_body |= 1 << level;
            }
        }
        let result = if op == Op::Guarded {
            self.guard(terms, term, positive, universal)
        } else {
            let operands_positive = if op == Op::Not { !positive } else { positive };
            terms.map(term, |terms, index, operand| {
                let is_body = index == 1;
                let universal = if is_body { universal_in_body } else { universal };
                self.rewrite(terms, operand, operands_positive, universal)
            })
        };
        self.done.insert((term, positive, universal), result);
        result
    }

    /// `(test or an overflow that makes it true) and no overflow that makes it false`
    fn guard(&mut self, terms: &mut Terms, guarded: Term, positive: bool, universal: u128) -> Term {
        let operands = terms[guarded].operands.clone();
        let test = self.rewrite(terms, operands[0], positive, universal);
        let mut sufficient = vec![test];
        let mut necessary = Vec::new();
        for &operand in &operands[1..] {
            let depends_on_universal = terms[operand].free & universal != 0;
            let makes_true = depends_on_universal == positive;
            let operand = self.rewrite(terms, operand, true, universal);
            let overflows = terms.make(Op::Overflows, &[operand]);
            if makes_true {
                sufficient.push(overflows);
            } else {
                necessary.push(terms.not(overflows));
            }
        }
        necessary.push(terms.or(sufficient));
        terms.and(necessary)
    }
}
