//! Assigns interchangeable atoms to witnesses. This keeps the instances up to symmetry.
//!
//! In `all b: B | some m: M | m.f = b and …`, different `b` need different `m`. If nothing tells the
//! atoms of `M` apart, the first may as well be the witness of the first `b`, and so on. The same
//! goes for the one witness of a `some` that every instance must satisfy.

use std::rc::Rc;

use super::matrix::{Atom, Matrix, Row};
use super::require::Demand;
use super::{Encoder, Place, Value};
use crate::circuit::Lit;
use crate::problem::{Halt, Op, Term, Terms};

/// `all b: keys | selectors implies some m: pool | body`, where `body` equates `key`, which depends
/// on `b` alone, with something that depends on `m` alone.
struct Pattern {
    key_level: u8,
    keys: Term,
    selectors: Vec<Term>,
    witness_level: u8,
    pool: Term,
    body: Term,
    key: Term,
}

fn conjuncts(terms: &Terms, term: Term) -> Vec<Term> {
    if terms[term].op == Op::And { terms[term].operands.to_vec() } else { vec![term] }
}

/// The level, range and body of `not (some x: range | body)`, for a variable over atoms.
fn negated_exists(terms: &Terms, term: Term) -> Option<(u8, Term, Term)> {
    if terms[term].op != Op::Not {
        return None;
    }
    let inner = &terms[terms[term].operands[0]];
    match inner.op {
        Op::Exists(binder) if binder.is_atom => Some((binder.level, inner.operands[0], inner.operands[1])),
        _ => None,
    }
}

/// In a conjunct `key = other` of the body, the side that depends on the variable of `key_level` alone.
fn equated_key(terms: &Terms, body: Term, key_level: u8, witness_level: u8) -> Option<Term> {
    let depends_only_on = |term: Term, level: u8| terms[term].free == 1 << level;
    for conjunct in conjuncts(terms, body) {
        let (Op::Equal, &[a, b]) = (terms[conjunct].op, terms[conjunct].operands.as_slice()) else { continue };
        for (key, other) in [(a, b), (b, a)] {
            if depends_only_on(key, key_level) && depends_only_on(other, witness_level) {
                return Some(key);
            }
        }
    }
    None
}

fn pattern(terms: &Terms, constraint: Term) -> Option<Pattern> {
    // As a term, it reads `not some b: keys | selectors and not some m: pool | body`.
    let (key_level, keys, failure) = negated_exists(terms, constraint)?;
    let is_selector = |term: &Term| matches!(terms[*term].op, Op::Selector(_));
    let (selectors, others): (Vec<Term>, Vec<Term>) = conjuncts(terms, failure).into_iter().partition(is_selector);
    let [no_witness] = others[..] else { return None };
    let (witness_level, pool, body) = negated_exists(terms, no_witness)?;
    let key = equated_key(terms, body, key_level, witness_level)?;

    // All keys must draw on one pool, in the first state, and both sets must be short enough to list.
    let has_one_pool = key_level != witness_level && terms[pool].free == 0;
    let is_listed = !terms[keys].is_wide && !terms[pool].is_wide;
    if !has_one_pool || !is_listed || !terms[constraint].timing.is_local() {
        return None;
    }
    Some(Pattern { key_level, keys, selectors, witness_level, pool, body, key })
}

impl Encoder<'_> {
    /// Pins the witnesses of a constraint that has the [`Pattern`]. The constraint itself is asserted elsewhere.
    pub(super) fn pin(&mut self, constraint: Term) -> Result<(), Halt> {
        let Some(pattern) = pattern(self.terms, constraint) else { return Ok(()) };
        let start = Place::default();
        let keys = self.relation(pattern.keys, start)?;
        let pool = self.relation(pattern.pool, start)?;
        let pool_atoms: Vec<Atom> = pool.rows().map(|(row, _)| row[0]).collect();
        if !self.symmetry.is_class(&pool_atoms) {
            return Ok(());
        }
        let distinct_keys = self.distinct_keys(&pattern, &keys)?;
        let mut selectors = Vec::new();
        for &selector in &pattern.selectors {
            selectors.push(self.formula(selector, start)?);
        }
        let applies = self.gates().all(selectors);

        // The pigeonhole principle: each of these keys needs a witness of its own.
        if distinct_keys.len() > pool.len() {
            self.gates().assert(!applies);
            return Ok(());
        }
        for (key, (row, is_in_pool)) in distinct_keys.into_iter().zip(pool.rows()) {
            let witness = row[0];
            // The atom now has a role, so no later argument may swap it with another.
            self.symmetry.single_out(witness);
            self.gates().assert_implies(applies, is_in_pool);
            let demand = Demand::of(pattern.body, applies);
            self.with_binding(pattern.key_level, Value::Atom(key), |this| {
                this.with_binding(pattern.witness_level, Value::Atom(witness), |this| this.require(demand))
            })?;
        }
        Ok(())
    }

    /// The atoms that are surely in `keys`, are like no other atom, and give the key known, different values.
    fn distinct_keys(&mut self, pattern: &Pattern, keys: &Matrix) -> Result<Vec<Atom>, Halt> {
        let mut found: Vec<(Atom, Rc<Matrix>)> = Vec::new();
        self.for_each_binding(pattern.key_level, keys, |this, atom, guard| {
            let value = this.relation(pattern.key, Place::default())?;
            let is_known = !value.is_symbolic() && value.guards().iter().all(|&guard| guard == Lit::TRUE);
            // Pinning a key that has a twin would tell the two apart, while they are still swapped elsewhere.
            let stands_alone = !atom.is_symbolic() && !this.symmetry.has_twin(atom);
            if guard == Lit::TRUE && stands_alone && is_known && found.iter().all(|(_, other)| *other != value) {
                found.push((atom, value));
            }
            Ok(())
        })?;
        Ok(found.into_iter().map(|(atom, _)| atom).collect())
    }

    /// Keeps one atom of each class of interchangeable ones, which then leaves its class.
    pub(super) fn one_of_each_class(&mut self, set: &Matrix) -> Result<Matrix, Halt> {
        let atoms = set.rows().map(|(row, _)| row[0]);
        let leaders: Vec<Atom> = atoms.filter(|&atom| self.symmetry.leads(atom)).collect();
        for &leader in &leaders {
            self.symmetry.single_out(leader);
        }
        self.algebra.map(set, 1, |_, row| {
            let is_leader = leaders.binary_search(&row[0]).is_ok();
            is_leader.then(|| (Row::from_slice(row), Lit::TRUE))
        })
    }
}
