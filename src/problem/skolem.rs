//! Turns existential quantifiers in positive position into witnesses that the solver chooses.
//!
//! The instances stay the same; they only gain the witnesses. A quantifier over atoms is turned
//! where it is met once. One over relations or over many integers is turned wherever it is
//! positive, with a witness for each binding and state.

use rustc_hash::FxHashMap;

use super::{Binder, Op, Standing, Term, Terms, Tuning};

/// Up to this bitwidth, a nested quantifier over integers tries each of them.
const LISTED_BITWIDTH: u32 = 5;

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
        if let Some(hoisted) = (positive && standing != Standing::Repeated).then(|| hoist(terms, term)).flatten() {
            return self.rewrite(terms, hoisted, positive, standing);
        }
        let mut below = |terms: &mut Terms, positive: bool, standing: Standing| {
            terms.map(term, |terms, _, operand| self.rewrite(terms, operand, positive, standing))
        };
        let result = match terms[term].op {
            Op::Not => below(terms, !positive, standing),
            Op::And if !positive && standing == Standing::Required => below(terms, positive, Standing::Optional),
            Op::And => below(terms, positive, standing),
            Op::Until | Op::Since | Op::After | Op::Before => below(terms, positive, Standing::Repeated),
            Op::Exists(binder) => self.quantifier(terms, term, binder, positive, standing),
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
        let (range, body) = (terms[term].operands[0], terms[term].operands[1]);
        let too_many = !binder.is_atom || terms[range].is_wide && self.bitwidth > LISTED_BITWIDTH;
        let chosen = positive && (too_many || self.tuning.skolems && standing != Standing::Repeated);
        let body = self.rewrite(terms, body, positive, if chosen { standing } else { Standing::Repeated });
        let op = if chosen { Op::Witness { binder, standing } } else { Op::Exists(binder) };
        terms.here = terms[term].span;
        terms.make(op, &[range, body])
    }
}

/// `eventually some x: S | p` is `some x: S | eventually p` when `S` never changes.
fn hoist(terms: &mut Terms, until: Term) -> Option<Term> {
    let (Op::Until, &[Term::TRUE, goal]) = (terms[until].op, terms[until].operands.as_slice()) else { return None };
    let (op @ Op::Exists(_), &[range, body]) = (terms[goal].op, terms[goal].operands.as_slice()) else { return None };
    terms[range].timing.is_static().then(|| {
        terms.here = terms[goal].span;
        let eventually = terms.make(Op::Until, &[Term::TRUE, body]);
        terms.make(op, &[range, eventually])
    })
}
