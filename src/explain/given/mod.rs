//! The declarations and scopes that a core rests on.
//!
//! `declarations` relaxes declarations to their bare types for as long as the core stays unsatisfiable, and lists
//! those that cannot be. `scopes` lists a scope when another size makes the core satisfiable. What cannot be decided
//! on the ration is listed too, as doubtful.

mod declarations;
mod scopes;

use itertools::Itertools;

use super::{Member, Role};
use crate::problem::{self, Declaration, Halt, Input, Members, Scopes};
use crate::solve::Query;
use crate::source::Span;

/// The ration of one trial, and that of all trials on scopes or on declarations.
const TRIAL_WORK: u64 = 5000;
const TOTAL_WORK: u64 = 15_000;

#[derive(Clone, Debug)]
pub struct Given {
    pub span: Span,
    /// A declaration or a scope.
    pub role: Role,
    /// As it is written; a scope that is not says so.
    pub text: String,
    pub remedy: Option<Remedy>,
    /// Whether the ration ran out before it was known to matter.
    pub is_doubtful: bool,
}

impl Given {
    pub fn remark(&self) -> Option<String> {
        self.remedy.as_ref().map(|remedy| format!("the contradiction goes away with `{}`", remedy.scope))
    }
}

/// Another scope, at which a core is satisfiable.
#[derive(Clone, Debug)]
pub struct Remedy {
    /// As in `5 Move`.
    pub scope: String,
    /// False if it is much smaller, and may just leave nothing to constrain.
    pub is_natural: bool,
}

/// Scopes come first, since one is often the culprit. What is doubtful comes last.
pub(super) fn given(query: &Query, core: &[Member]) -> Vec<Given> {
    let mut given = scopes::given(&query.rationed(TOTAL_WORK), core);
    given.extend(declarations::given(&query.rationed(TOTAL_WORK), core));
    given.sort_by_key(|given| given.is_doubtful);
    given.into_iter().unique_by(|given| (given.span, given.text.clone())).collect()
}

/// Whether the members of the core can hold at these scopes, with these declarations relaxed. Fails if that cannot be
/// decided on the ration.
fn has_instance(query: &Query, core: &[Member], scopes: &Scopes, relaxed: &[Declaration]) -> Result<bool, Halt> {
    let trial = query.rationed(TRIAL_WORK);
    trial.budget.check()?;
    let input = Input { members: Members::Only(core), scopes, relaxed, ..query.input() };
    let problem = problem::build(input, &trial.budget)?;
    let mut search = trial.side_search(&problem);
    Ok(search.attempt(search.longest(), &[])?.is_ok())
}
