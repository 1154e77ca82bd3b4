//! Turns existential quantifiers in positive position into witnesses that the solver chooses.
//!
//! The instances stay the same; they only gain the witnesses. A quantifier over atoms is turned
//! where it is met once. One over relations or over many integers is turned wherever it is
//! positive, with a witness for each binding and state.

use rustc_hash::FxHashMap;

use super::{Binder, Op, Standing, Term, Terms, Tuning};

/// Up to this bitwidth, a nested quantifier over integers tries each of them.
const MAX_LISTED_BITWIDTH: u32 = 5;

pub struct SkolemPass {
    tuning: Tuning,
    bitwidth: u32,
    done: FxHashMap<(Term, bool, Standing), Term>,
}

impl SkolemPass {
    pub fn new(tuning: Tuning, bitwidth: u32) -> SkolemPass {
        SkolemPass { tuning, bitwidth, done: FxHashMap::default() }
    }

    pub fn apply(&mut self, terms: &mut Terms, constraint: Term) -> Term {
        self.rewrite(terms, constraint, true, Standing::Required)
    }

    fn rewrite(&mut self, terms: &mut Terms, term: Term, positive: bool, standing: Standing) -> Term {
        if !terms[term].has_quantifier {
            return term;
        }
        if let Some(&done) = self.done.get(&(term, positive, standing)) {
            return done;
        }
        if positive
            && standing != Standing::Repeated
            && let Some(hoisted) = hoist(terms, term)
        {
            return self.rewrite(terms, hoisted, positive, standing);
        }
        let mut below = |terms: &mut Terms, positive: bool, standing: Standing| {
            terms.map(term, |terms, _, operand| self.rewrite(terms, operand, positive, standing))
        };
        let result = match terms[term].op {
            Op::Not => below(terms, !positive, standing),
            // A negated conjunction is a disjunction, of which no one part need hold.
            Op::And if !positive && standing == Standing::Required => below(terms, positive, Standing::Optional),
            Op::And => below(terms, positive, standing),
            Op::Until | Op::Since | Op::After | Op::Before => below(terms, positive, Standing::Repeated),
            Op::Exists(binder) => self.quantifier(terms, term, binder, positive, standing),
            // A formula inside a relation or a number has no sign, so no witness could stand for it.
            _ => term,
        };
        self.done.insert((term, positive, standing), result);
        result
    }

    fn quantifier(
        &mut self,
        terms: &mut Terms,
        term: Term,
        binder: Binder,
        positive: bool,
        standing: Standing,
    ) -> Term {
        let range = terms[term].operands[0];
        let body = terms[term].operands[1];
        let has_many_integers = terms[range].is_wide && self.bitwidth > MAX_LISTED_BITWIDTH;
        let is_too_large_to_list = !binder.is_atom || has_many_integers;
        let is_met_once = self.tuning.skolems && standing != Standing::Repeated;
        // Under a negation the quantifier speaks of every value, and one chosen value would say too little.
        let chosen = positive && (is_too_large_to_list || is_met_once);
        let body_standing = if chosen { standing } else { Standing::Repeated };
        let body = self.rewrite(terms, body, positive, body_standing);
        let op = if chosen { Op::Witness { binder, standing } } else { Op::Exists(binder) };
        terms.here = terms[term].span;
        terms.make(op, &[range, body])
    }
}

/// `eventually some x: S | p` is `some x: S | eventually p` when `S` never changes.
fn hoist(terms: &mut Terms, until: Term) -> Option<Term> {
    let (Op::Until, &[Term::TRUE, goal]) = (terms[until].op, terms[until].operands.as_slice()) else { return None };
    let (op @ Op::Exists(_), &[range, body]) = (terms[goal].op, terms[goal].operands.as_slice()) else { return None };
    if !terms[range].timing.is_static() {
        return None;
    }
    terms.here = terms[goal].span;
    let eventually = terms.make(Op::Until, &[Term::TRUE, body]);
    Some(terms.make(op, &[range, eventually]))
}
