//! Builds terms in a simplified form. Every rewrite keeps the value of the term in every instance.
//!
//! Most of them keep `Int`, `univ` and `iden` away from joins, where they would have to be listed.

use itertools::Itertools;

use super::term::Operands;
use super::{Binder, Op, Sort, Term, Terms};

/// Longer lists of operands stay nested, or a chain of them would be copied over and over.
const MAX_FLATTENED_OPERANDS: usize = 64;

impl Terms {
    pub(super) fn make(&mut self, op: Op, operands: &[Term]) -> Term {
        self.simplified(op, operands).unwrap_or_else(|| self.intern(op, operands))
    }

    /// The operand of the term, if it applies this unary operator.
    fn operand_of(&self, term: Term, op: Op) -> Option<Term> {
        (self[term].op == op).then(|| self[term].operands[0])
    }

    /// A simpler term with the same value, if a rule gives one.
    fn simplified(&mut self, op: Op, operands: &[Term]) -> Option<Term> {
        match (op, operands) {
            (Op::And, _) => Some(self.and(operands.iter().copied())),
            (Op::Union, _) => Some(self.union(operands.iter().copied())),
            (Op::Not, &[a]) => self.operand_of(a, Op::Not),
            (Op::AtMost(1..), &[a]) if self[a].arity == 1 && self[a].lone.has(0) => Some(Term::TRUE),
            (Op::Subset | Op::Equal, &[a, b]) if a == b => Some(Term::TRUE),
            (Op::Equal, &[a, b]) => {
                let integers = [self.operand_of(a, Op::IntToSet)?, self.operand_of(b, Op::IntToSet)?];
                Some(self.make(Op::Same, &integers))
            }
            (Op::Exists(_), &[_, Term::FALSE]) | (Op::Before, &[Term::FALSE]) => Some(Term::FALSE),
            // A goal that never changes is met now or never.
            (Op::Until | Op::Since, &[_, goal]) if self[goal].timing.is_static() => Some(goal),
            (Op::After, &[a]) if self[a].timing.is_local() => Some(self.prime(a)),
            (Op::SetToInt, &[a]) => self.operand_of(a, Op::IntToSet),
            (Op::Transpose, &[a]) if self[a].op == Op::Iden => Some(a),
            (Op::Transpose, &[a]) if self.is_wide_union(a) => Some(self.distribute(a, op, |part| [part])),
            (Op::Transpose, &[a]) => self.operand_of(a, Op::Transpose),
            (Op::Closure, &[a]) if self[a].op == Op::IntNext => Some(self.intern(Op::IntLess, &[])),
            (Op::Closure, &[a]) if self[a].op == Op::Closure => Some(a),
            // `^~r` is `~^r`, which shares its closure with `^r`.
            (Op::Closure, &[a]) => {
                let plain = self.operand_of(a, Op::Transpose)?;
                let closure = self.make(Op::Closure, &[plain]);
                Some(self.make(Op::Transpose, &[closure]))
            }
            (Op::Join, &[a, b]) => self.simplified_join(a, b),
            (Op::Domain | Op::Range, &[relation, set]) => self.simplified_restriction(op, relation, set),
            (Op::Intersection, &[a, b]) if self[a].op == Op::FixedUniv => Some(b),
            (Op::Intersection, &[a, b]) if self[b].op == Op::FixedUniv => Some(a),
            _ => None,
        }
    }

    /// A join with the identity on a set is a restriction to that set, and a join distributes over a union.
    fn simplified_join(&mut self, a: Term, b: Term) -> Option<Term> {
        Some(if self[b].op == Op::Iden {
            self.make(Op::Range, &[a, self[b].operands[0]])
        } else if self[a].op == Op::Iden {
            self.make(Op::Domain, &[b, self[a].operands[0]])
        } else if self[b].arity > 1 && self.is_wide_union(b) {
            self.distribute(b, Op::Join, |part| [a, part])
        } else if self[a].arity > 1 && self.is_wide_union(a) {
            self.distribute(a, Op::Join, |part| [part, b])
        } else if let Some(&table) = self.key_tables.get(&b)
            && !self[a].is_wide
        {
            // Such a relation holds only atoms that are in use, so there is no need to ask whether they are.
            self.intern(Op::Join, &[a, table])
        } else {
            return None;
        })
    }

    fn simplified_restriction(&mut self, op: Op, relation: Term, set: Term) -> Option<Term> {
        Some(if self[set].op == Op::FixedUniv {
            relation
        } else if self[relation].arity == 1 {
            self.make(Op::Intersection, &[relation, set])
        } else if self[relation].op == Op::Iden {
            let both = self.make(Op::Intersection, &[self[relation].operands[0], set]);
            self.make(Op::Iden, &[both])
        } else if self.is_wide_union(relation) {
            self.distribute(relation, op, |part| [part, set])
        } else {
            return None;
        })
    }

    fn is_wide_union(&self, term: Term) -> bool {
        self[term].op == Op::Union && self[term].is_wide
    }

    fn distribute<const N: usize>(&mut self, union: Term, op: Op, operands: impl Fn(Term) -> [Term; N]) -> Term {
        let parts = self[union].operands.clone();
        let results: Operands = parts.iter().map(|&part| self.make(op, &operands(part))).collect();
        self.union(results)
    }

    /// The operands of nested uses of an associative and idempotent operator, each once.
    fn flatten(&self, op: Op, operands: impl IntoIterator<Item = Term>) -> Operands {
        let mut flat = Operands::new();
        for operand in operands {
            let node = &self[operand];
            if node.op == op && node.operands.len() <= MAX_FLATTENED_OPERANDS {
                flat.extend_from_slice(&node.operands);
            } else {
                flat.push(operand);
            }
        }
        // The commonest case needs no hash set.
        if flat.len() == 2 && flat[0] != flat[1] {
            return flat;
        }
        flat.into_iter().unique().collect()
    }

    pub(super) fn and(&mut self, conjuncts: impl IntoIterator<Item = Term>) -> Term {
        match self.flatten(Op::And, conjuncts).as_slice() {
            [only] => *only,
            all if all.contains(&Term::FALSE) => Term::FALSE,
            all => self.intern(Op::And, all),
        }
    }

    /// The union of one or more relations, or else the empty set.
    pub(super) fn union(&mut self, parts: impl IntoIterator<Item = Term>) -> Term {
        match self.flatten(Op::Union, parts).as_slice() {
            [] => self.intern(Op::Empty(1), &[]),
            [only] => *only,
            all => self.intern(Op::Union, all),
        }
    }

    pub(super) fn not(&mut self, formula: Term) -> Term {
        self.make(Op::Not, &[formula])
    }

    /// The formula itself if `positive`, else its negation.
    pub(super) fn signed(&mut self, formula: Term, positive: bool) -> Term {
        if positive { formula } else { self.not(formula) }
    }

    pub(super) fn or(&mut self, disjuncts: impl IntoIterator<Item = Term>) -> Term {
        let negated: Operands = disjuncts.into_iter().map(|disjunct| self.not(disjunct)).collect();
        let none = self.and(negated);
        self.not(none)
    }

    pub(super) fn implies(&mut self, condition: Term, consequence: Term) -> Term {
        let unless = self.not(condition);
        self.or([unless, consequence])
    }

    pub(super) fn no(&mut self, relation: Term) -> Term {
        let some = self.make(Op::Some, &[relation]);
        self.not(some)
    }

    /// The relations that a product is made of, from the left.
    pub(super) fn factors(&self, term: Term) -> Vec<Term> {
        match self[term].op {
            Op::Product => self[term].operands.iter().flat_map(|&side| self.factors(side)).collect(),
            _ => vec![term],
        }
    }

    pub(super) fn join(&mut self, a: Term, b: Term) -> Term {
        self.make(Op::Join, &[a, b])
    }

    /// The dual of an operator in its last operand: `all` from `Exists`, `always` from `Until`.
    pub(super) fn dual(&mut self, op: Op, first: Term, body: Term) -> Term {
        let failing = self.not(body);
        let fails = self.make(op, &[first, failing]);
        self.not(fails)
    }

    pub(super) fn always(&mut self, formula: Term) -> Term {
        self.dual(Op::Until, Term::TRUE, formula)
    }

    pub(super) fn variable(&mut self, binder: Binder, arity: usize) -> Term {
        self.intern(Op::Var { level: binder.level, arity: arity as u32, lone: binder.lone }, &[])
    }

    /// The term one state on.
    pub(super) fn prime(&mut self, term: Term) -> Term {
        if self[term].timing.is_static() {
            return term;
        }
        if let Some(&primed) = self.primed.get(&term) {
            return primed;
        }
        let primed = match self[term].op {
            Op::Relation { id, arity, lone, is_var, offset } => {
                self.intern(Op::Relation { id, arity, lone, is_var, offset: offset + 1 }, &[])
            }
            // `before` and its kin read otherwise in the first state, so a prime cannot pass through them.
            _ if self[term].sort == Sort::Formula && !self[term].timing.is_local() => self.intern(Op::After, &[term]),
            _ => self.map(term, |terms, _, operand| terms.prime(operand)),
        };
        self.primed.insert(term, primed);
        primed
    }

    /// The same operator on changed operands; `change` also gets the position of each.
    pub(super) fn map(&mut self, term: Term, mut change: impl FnMut(&mut Terms, usize, Term) -> Term) -> Term {
        let old = self[term].operands.clone();
        let new: Operands = old.iter().enumerate().map(|(index, &operand)| change(self, index, operand)).collect();
        if new == old {
            return term;
        }
        self.here = self[term].span;
        self.make(self[term].op, &new)
    }
}
