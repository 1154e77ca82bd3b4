//! Minimal unsat cores, and their near misses.
//!
//! The command is encoded again with a switch on each member, and members are dropped one at a time
//! while the rest stay unsatisfiable. Declarations and scopes stay fixed meanwhile.

use itertools::Itertools;

use super::formulas::reached;
use super::job::Job;
use super::search::{Found, Search};
use super::{Core, Member, NearMiss, Role};
use crate::model::ExprKind;
use crate::problem::{self, Halt, Members, Question};
use crate::source::{Diagnostic, Span};

/// The ration for a near miss, besides the work that the core took.
const NEAR_MISS_WORK: u64 = 10_000;
/// How many of the leading members are tried as the one that stands in the way of all the rest.
const MOST_SUSPECTS: usize = 6;

impl Job<'_> {
    pub fn core(&self) -> Result<Core, Halt> {
        let start = self.budget.spent();
        let problem = problem::build(Question { members: Members::Selectable, ..self.question() }, &self.budget)?;
        let mut search = self.side_search(&problem);
        let all = self.by_suspicion(&problem.members);
        let facts = all.iter().copied().filter(|&number| problem.members[number].role != Role::Goal).collect_vec();
        let (mut core, minimal) = minimise(&mut search, &all, &facts)?;
        let effort = self.budget.spent() - start;
        let near_miss = self.request.audits.then(|| {
            let budget = self.rationed(NEAR_MISS_WORK + effort).budget;
            search.under(budget, |search| self.near_miss(search, &problem.members, &all, &mut core))
        });
        let members = core.iter().map(|&number| problem.members[number]).collect_vec();
        Ok(Core { given: self.given(&members), members, minimal, near_miss: near_miss.and_then(Result::ok).flatten() })
    }

    /// The numbers of the members: the goal's first, and the library's last. That a goal's variables have
    /// values is less suspect than what it says of them.
    fn by_suspicion(&self, members: &[Member]) -> Vec<usize> {
        let declarations = reached(self.model, self.command).into_iter().filter_map(|node| match &node.kind {
            ExprKind::Quantified { decls, .. } => decls.iter().map(|decl| decl.span).reduce(Span::to),
            _ => None,
        });
        let declarations = declarations.sorted().collect_vec();
        let rank = |&number: &usize| {
            let Member { span, role, .. } = members[number];
            (self.model.sources.in_library(span), role, declarations.binary_search(&span).is_ok(), span)
        };
        (0..members.len()).sorted_by_cached_key(rank).collect()
    }

    /// An instance that meets all but one member, which moves to the front of the core. If no leading
    /// member is the only obstacle, the instance meets the rest of the core.
    fn near_miss(
        &self,
        search: &mut Search,
        members: &[Member],
        all: &[usize],
        core: &mut [usize],
    ) -> Result<Option<NearMiss>, Halt> {
        let Some(&top) = core.first() else { return Ok(None) };
        let is_suspect = |&&number: &&usize| {
            members[number].role == members[top].role && !self.model.sources.in_library(members[number].span)
        };
        let suspects = core.iter().take_while(is_suspect).take(MOST_SUSPECTS).count();
        for (position, meets_all) in
            (0..suspects).map(|position| (position, true)).chain((suspects > 0).then_some((0, false)))
        {
            let among = if meets_all { all } else { &*core };
            let others = among.iter().copied().filter(|&number| number != core[position]).collect_vec();
            let Some(found) = self.short_trace(search, &others)? else { continue };
            let found = self.shrink(search, &others, found, 0);
            let instance = search.instance(self.model, &found);
            let checker = self.rationed(NEAR_MISS_WORK);
            if let Some(why) = checker.why_broken(&instance, members[core[position]].span, meets_all) {
                core[..=position].rotate_right(1);
                return Ok(Some(NearMiss { instance, meets_all, why }));
            }
        }
        Ok(None)
    }

    fn short_trace(&self, search: &mut Search, members: &[usize]) -> Result<Option<Found>, Halt> {
        let mut attempts = self.lengths(search).map(|length| search.attempt(length, members));
        attempts.find_map(|attempt| attempt.map(Result::ok).transpose()).transpose()
    }
}

/// A core among `all`, and whether no member of it can go. If the facts clash by themselves, it holds only facts.
fn minimise(search: &mut Search, all: &[usize], facts: &[usize]) -> Result<(Vec<usize>, bool), Halt> {
    let length = search.longest();
    let Err(mut core) = search.attempt(length, all)? else {
        return Err(Diagnostic::error("internal-error", "its parts are satisfiable, which is a bug in temper").into());
    };
    if core.iter().any(|member| !facts.contains(member))
        && let Ok(Err(clash)) = search.attempt(length, facts)
    {
        core = clash;
    }
    // The last `needed` members cannot go. The least suspect are tried first, so the goal tends to stay.
    let mut needed = 0;
    while needed < core.len() {
        let mut others = core.clone();
        others.remove(core.len() - needed - 1);
        match search.attempt(length, &others) {
            Ok(Ok(_)) => needed += 1,
            Ok(Err(fewer)) => core = fewer,
            Err(_) => break,
        }
    }
    let minimal = needed == core.len();
    Ok((core, minimal))
}
