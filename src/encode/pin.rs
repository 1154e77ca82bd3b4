//! Assigns interchangeable atoms to witnesses. This keeps the instances up to symmetry.
//!
//! In `all b: B | some m: M | m.f = b and …`, different `b` need different `m`. If nothing tells the
//! atoms of `M` apart, the first may as well be the witness of the first `b`, and so on. The same
//! goes for the one witness of a `some` that every instance must satisfy.

use std::rc::Rc;

use itertools::Itertools;

use super::matrix::{Atom, Matrix, Row};
use super::require::Demand;
use super::{Encoder, Place, Value};
use crate::circuit::Lit;
use crate::problem::{Halt, Op, Term, Terms};

/// `all b: keys | switches implies some m: pool | body`, where `body` equates `key`, which depends
/// on `b` alone, with something that depends on `m` alone.
struct Pattern {
    key_level: u8,
    keys: Term,
    switches: Vec<Term>,
    witness_level: u8,
    pool: Term,
    body: Term,
    key: Term,
}

fn conjuncts(terms: &Terms, term: Term) -> Vec<Term> {
    if terms[term].op == Op::And { terms[term].operands.to_vec() } else { vec![term] }
}

/// The parts of `not (some x: range | body)`, for a variable over atoms.
fn negated_exists(terms: &Terms, term: Term) -> Option<(u8, Term, Term)> {
    let inner = (terms[term].op == Op::Not).then(|| &terms[terms[term].operands[0]])?;
    match inner.op {
        Op::Exists(binder) if binder.is_atom => Some((binder.level, inner.operands[0], inner.operands[1])),
        _ => None,
    }
}

fn pattern(terms: &Terms, constraint: Term) -> Option<Pattern> {
    let (key_level, keys, failure) = negated_exists(terms, constraint)?;
    let is_switch = |term: &Term| matches!(terms[*term].op, Op::Selector(_));
    let (switches, rest): (Vec<Term>, Vec<Term>) = conjuncts(terms, failure).into_iter().partition(is_switch);
    let (witness_level, pool, body) = negated_exists(terms, rest.into_iter().exactly_one().ok()?)?;
    let key = conjuncts(terms, body).into_iter().filter(|&part| terms[part].op == Op::Equal).find_map(|equation| {
        let [a, b] = terms[equation].operands[..] else { return None };
        let fits =
            |&(key, other): &(Term, Term)| terms[key].free == 1 << key_level && terms[other].free == 1 << witness_level;
        [(a, b), (b, a)].into_iter().find(fits).map(|(key, _)| key)
    })?;
    let is_plain = key_level != witness_level && terms[pool].free == 0 && terms[constraint].timing.is_local();
    (is_plain && !terms[keys].is_wide && !terms[pool].is_wide).then_some(Pattern {
        key_level,
        keys,
        switches,
        witness_level,
        pool,
        body,
        key,
    })
}

impl Encoder<'_> {
    pub(super) fn pin(&mut self, constraint: Term) -> Result<(), Halt> {
        let Some(pattern) = pattern(self.terms, constraint) else { return Ok(()) };
        let start = Place::default();
        let (keys, pool) = (self.relation(pattern.keys, start)?, self.relation(pattern.pool, start)?);
        let pool_atoms: Vec<Atom> = pool.rows().map(|(row, _)| row[0]).collect();
        if !self.symmetry.is_class(&pool_atoms) {
            return Ok(());
        }
        let bindings = self.distinct_keys(&pattern, &keys)?;
        let switches = pattern.switches.iter().map(|&switch| self.formula(switch, start));
        let applies = switches.collect::<Result<Vec<Lit>, Halt>>().map(|switches| self.gates().all(switches))?;
        if bindings.len() > pool.len() {
            self.gates().assert(!applies);
            return Ok(());
        }
        for (key, (witness, in_pool)) in bindings.into_iter().zip(pool.rows()) {
            self.symmetry.single_out(witness[0]);
            self.gates().assert_implies(applies, in_pool);
            self.with_binding(pattern.key_level, Value::Atom(key), |this| {
                let demand = Demand::of(pattern.body, applies);
                this.with_binding(pattern.witness_level, Value::Atom(witness[0]), |this| this.require(demand))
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
            let stands_alone = !atom.is_symbolic() && !this.symmetry.has_twin(atom);
            if guard == Lit::TRUE && stands_alone && is_known && found.iter().all(|(_, other)| *other != value) {
                found.push((atom, value));
            }
            Ok(true)
        })?;
        Ok(found.into_iter().map(|(atom, _)| atom).collect())
    }

    /// Keeps one atom of each class of interchangeable ones, which then leaves its class.
    pub(super) fn one_of_each_class(&mut self, set: &Matrix) -> Result<Matrix, Halt> {
        let leaders: Vec<Atom> = set.rows().map(|(row, _)| row[0]).filter(|&atom| self.symmetry.leads(atom)).collect();
        leaders.iter().for_each(|&leader| self.symmetry.single_out(leader));
        self.algebra
            .map(set, 1, |_, row| leaders.binary_search(&row[0]).is_ok().then(|| (Row::from_slice(row), Lit::TRUE)))
    }
}
