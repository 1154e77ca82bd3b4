//! The pieces of the reference that fit at some place of the answer, under the student's names for variables.

use itertools::Itertools;

use crate::compare::repair::screen::Var;
use crate::compare::repair::term::{Maker, Op, Term, Text};

/// Of the ways to name the variables of one piece, this many are tried.
const MAX_NAMINGS: usize = 24;
/// The most pieces that are taken of a large reference, the outermost first.
const MAX_PIECES: usize = 100;

/// `scope` has a term for each name that is bound at the place.
pub fn borrowed(maker: &Maker, text: &Text, reference: &Term, scope: &[Term]) -> Vec<Term> {
    let var_of = |name: &Term| if let Op::Var(var) = name.op { Some(var) } else { None };
    let in_scope = scope.iter().filter_map(var_of).collect_vec();
    let pieces = reference.subterms().into_iter().filter(|piece| !piece.is_declaration() && !piece.operands.is_empty());
    let mut terms = Vec::new();
    for piece in pieces.take(MAX_PIECES) {
        let free = piece.table.vars().collect_vec();
        let decls = piece.subterms().into_iter().filter(|part| matches!(part.op, Op::Decl { .. }));
        let bound = decls.flat_map(Term::declared).unique().collect_vec();

        let for_free = |old: &Var| in_scope.iter().copied().filter(|new| new.kinds.meets(old.kinds)).collect_vec();
        let for_bound = |(index, old): (usize, &Var)| {
            let unused = text.own_names().filter(|&name| in_scope.iter().all(|var| var.name != name));
            unused.chain(text.spare_names().nth(index)).map(|name| Var { name, ..*old }).collect_vec()
        };
        let choices = free.iter().map(for_free).chain(bound.iter().enumerate().map(for_bound)).collect_vec();
        let namings = choices.into_iter().multi_cartesian_product().take(MAX_NAMINGS * MAX_NAMINGS);
        for naming in namings.filter(|naming| naming.iter().map(|var| var.name).all_unique()).take(MAX_NAMINGS) {
            let rename = |var: Var| free.iter().chain(&bound).position(|old| *old == var).map_or(var, |at| naming[at]);
            terms.extend(maker.renamed(piece, &rename));
        }
    }
    terms
}
