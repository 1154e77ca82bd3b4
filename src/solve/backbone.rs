//! Finds the tuples on which all traces agree, in their static part and in the states encoded so far.
//!
//! Facts often settle much of a model: `#Node = 3` with symmetry breaking says which three atoms there are, and the
//! first steps may leave no choice. Once that is asserted, each later state is encoded with constants in those places.
//! Only what follows from the clauses is asserted, so no assignment is lost.

use super::search::Search;
use crate::circuit::Lit;
use crate::problem::Halt;

/// Asserts those of the literals, or of their negations, that hold in every assignment.
pub fn assert(search: &mut Search, open: Vec<Lit>) -> Result<(), Halt> {
    let Some(first) = search.any_assignment(Lit::TRUE, &[])? else { return Ok(()) };
    let mut unrefuted: Vec<Lit> = open.into_iter().map(|lit| lit.signed(first.of(lit))).collect();
    while !unrefuted.is_empty() {
        let all_hold = search.gates().all(unrefuted.iter().copied());
        // The more of them one assignment refutes, the fewer calls it takes.
        let wishes: Vec<Lit> = unrefuted.iter().map(|&lit| !lit).collect();
        let Some(other) = search.any_assignment(!all_hold, &wishes)? else {
            search.gates().assert(all_hold);
            break;
        };
        unrefuted.retain(|&lit| other.of(lit));
    }
    Ok(())
}
