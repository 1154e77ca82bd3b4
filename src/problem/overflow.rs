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
        let (op, universal) = (node.op, universal & node.free);
        let positive = positive || node.sort != Sort::Formula;
        if !node.has_arithmetic {
            return term;
        }
        if let Some(&done) = self.done.get(&(term, positive, universal)) {
            return done;
        }
        let over_ints = matches!(op, Op::Exists(_)) && !positive && terms[node.operands[0]].op == Op::Ints;
        let in_body = match op.bound_level() {
            Some(level) => universal & !(1 << level) | u128::from(over_ints) << level,
            None => universal,
        };
        let result = if op == Op::Guarded {
            self.guard(terms, term, positive, universal)
        } else {
            terms.map(term, |terms, index, operand| {
                self.rewrite(terms, operand, positive != (op == Op::Not), if index == 1 { in_body } else { universal })
            })
        };
        self.done.insert((term, positive, universal), result);
        result
    }

    fn guard(&mut self, terms: &mut Terms, guarded: Term, positive: bool, universal: u128) -> Term {
        let operands = terms[guarded].operands.clone();
        let (mut sufficient, mut necessary) = (vec![self.rewrite(terms, operands[0], positive, universal)], Vec::new());
        for &operand in &operands[1..] {
            let makes_true = (terms[operand].free & universal != 0) == positive;
            let operand = self.rewrite(terms, operand, true, universal);
            let overflows = terms.make(Op::Overflows, &[operand]);
            if makes_true { sufficient.push(overflows) } else { necessary.push(terms.not(overflows)) }
        }
        necessary.push(terms.or(sufficient));
        terms.and(necessary)
    }
}
