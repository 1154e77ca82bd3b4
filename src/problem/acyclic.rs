//! Finds the relations that the constraints forbid to have a cycle.
//!
//! It reads `no iden & ^r`, and `no x: S | x in x.^r` where `S` holds all that `r` leads from. Only what
//! every instance must meet is read, so a constraint that a core search can switch off says nothing here.

use rustc_hash::FxHashSet;

use super::{Op, Relation, Term, Terms};

/// How far into a relation its first or last column is traced.
const MAX_DEPTH: usize = 6;

/// The static relations without free variables that no instance gives a cycle.
pub fn acyclic_relations(terms: &Terms, relations: &[Relation], constraints: &[Term]) -> FxHashSet<Term> {
    let mut seen = FxHashSet::default();
    let mut required = constraints.to_vec();
    let mut found = Vec::new();
    while let Some(formula) = required.pop() {
        if !seen.insert(formula) {
            continue;
        }
        match (terms[formula].op, terms[formula].operands.as_slice()) {
            (Op::And, conjuncts) => required.extend(conjuncts),
            (Op::Witness { .. }, &[_, body]) => required.push(body),
            (Op::Not, &[denied]) => {
                let closure = terms.looping_closure(denied).or_else(|| returning_closure(terms, relations, denied));
                found.extend(closure.map(|closure| terms[closure].operands[0]));
            }
            _ => {}
        }
    }

    let mut acyclic = FxHashSet::default();
    while let Some(relation) = found.pop() {
        let node = &terms[relation];
        // A cycle of a part would be one of the whole.
        if node.free == 0 && node.timing.is_static() && acyclic.insert(relation) && node.op == Op::Union {
            found.extend(&node.operands);
        }
    }
    acyclic
}

impl Terms {
    /// The closure in `some iden & ^r`, which says that `r` has a cycle.
    pub fn looping_closure(&self, formula: Term) -> Option<Term> {
        let (Op::Some, &[common]) = (self[formula].op, self[formula].operands.as_slice()) else { return None };
        let (Op::Intersection, &[a, b]) = (self[common].op, self[common].operands.as_slice()) else { return None };
        let is_iden = |term: Term| self[term].op == Op::Iden && self[self[term].operands[0]].op == Op::FixedUniv;
        let closure = if is_iden(a) { b } else { Some(a).filter(|_| is_iden(b))? };
        (self[closure].op == Op::Closure).then_some(closure)
    }
}

/// The closure in `some x: S | x in x.^r` or `some x: S | x in ^r.x`, if every cycle of `r` has an atom of `S`.
fn returning_closure(terms: &Terms, relations: &[Relation], formula: Term) -> Option<Term> {
    let (Op::Exists(binder), &[set, body]) = (terms[formula].op, terms[formula].operands.as_slice()) else {
        return None;
    };
    let (Op::Subset, &[atom, reached]) = (terms[body].op, terms[body].operands.as_slice()) else { return None };
    let (Op::Join, &[a, b]) = (terms[reached].op, terms[reached].operands.as_slice()) else { return None };
    let is_bound_atom = binder.is_atom && matches!(terms[atom].op, Op::Var { level, .. } if level == binder.level);
    let closure = if a == atom { b } else { Some(a).filter(|_| b == atom)? };
    if !is_bound_atom || terms[closure].op != Op::Closure || !terms[set].timing.is_static() {
        return None;
    }
    starts_in(terms, relations, terms[closure].operands[0], set, MAX_DEPTH).then_some(closure)
}

/// Whether the form of a relation shows that the first atom of each of its tuples is in the set.
fn starts_in(terms: &Terms, relations: &[Relation], relation: Term, set: Term, depth: usize) -> bool {
    let starts = |part: Term| depth > 0 && starts_in(terms, relations, part, set, depth - 1);
    match (terms[relation].op, terms[relation].operands.as_slice()) {
        (Op::Relation { id, .. }, _) => match relations[id.0 as usize] {
            Relation::Unknown { range, .. } => starts(range),
            Relation::Constant(_) => false,
        },
        (Op::Collect(_), &[owners, _]) => {
            let parts =
                |term: Term| if terms[term].op == Op::Union { terms[term].operands.to_vec() } else { vec![term] };
            let parts_of_set = parts(set);
            parts(owners).iter().all(|part| parts_of_set.contains(part))
        }
        (Op::Union, parts) => parts.iter().all(|&part| starts(part)),
        (Op::Intersection | Op::Difference | Op::Domain | Op::Range, &[whole, _]) => starts(whole),
        (Op::Join, &[left, _]) => terms[left].arity > 1 && starts(left),
        _ => false,
    }
}
