//! Minimal unsat cores, and their near misses.
//!
//! The query is encoded again with a switch on each member, and members are dropped one at a time
//! while the rest stay unsatisfiable. Declarations and scopes stay fixed meanwhile.

use itertools::Itertools;

use super::blame::blame_constraint;
use super::given::given;
use super::{Given, Member, Role, Step};
use crate::instance::Instance;
use crate::model::ExprKind;
use crate::problem::{self, Halt, Input, Members};
use crate::solve::shrink::{Aim, shrink};
use crate::solve::{Query, Search};
use crate::source::{Code, Diagnostic, Span};

/// The rations for making a core minimal, and for a first try at each member, besides a multiple of the
/// work that the first core took.
const CORE_WORK: u64 = 600_000;
const QUICK_WORK: u64 = 2000;
/// The ration for each kind of near miss, and for explaining one.
const NEAR_MISS_WORK: u64 = 10_000;
/// How many of the leading members are tried as the one that stands in the way of all the rest.
const MAX_SUSPECTS: usize = 6;

/// Constraints that cannot hold together, given the declarations and scopes.
#[derive(Clone, Debug, Default)]
pub struct Core {
    /// Most suspect first: parts of the goal, then facts, then the library's facts.
    pub members: Vec<Member>,
    /// The declarations and scopes that it rests on.
    pub given: Vec<Given>,
    /// Whether it was shown that no member can go. False only when the budget ran out.
    pub minimal: bool,
    pub near_miss: Option<NearMiss>,
}

/// An instance that breaks the first member of a core, and meets the others.
#[derive(Clone, Debug)]
pub struct NearMiss {
    pub instance: Instance,
    /// Whether it also meets the facts and the parts of the goal that are not in the core.
    pub meets_all: bool,
    pub blame: Vec<Step>,
}

/// The query must be unsatisfiable.
pub fn core(query: &Query, with_near_miss: bool) -> Result<Core, Halt> {
    let problem = problem::build(Input { members: Members::Selectable, ..query.input() }, &query.budget)?;
    let mut search = query.side_search(&problem);
    let all = by_suspicion(query, &problem.members);
    let facts = all.iter().copied().filter(|&number| problem.members[number].role != Role::Goal).collect_vec();
    let in_library = |&number: &usize| query.model.sources.in_library(problem.members[number].span);
    let library = all.iter().copied().filter(in_library).collect_vec();
    let (mut core, minimal) = minimise(query, &mut search, &all, &facts, &library)?;
    let near_miss = with_near_miss.then(|| near_miss(query, &mut search, &problem.members, &all, &mut core));
    let members = core.iter().map(|&number| problem.members[number]).collect_vec();
    Ok(Core { given: given(query, &members), members, minimal, near_miss: near_miss.flatten() })
}

/// The numbers of the members: the goal's first, and the library's last. That a goal's variables have
/// values is less suspect than what it says of them.
fn by_suspicion(query: &Query, members: &[Member]) -> Vec<usize> {
    let declarations = query.reached().into_iter().filter_map(|node| match &node.kind {
        ExprKind::Quantified { decls, .. } => decls.iter().map(|decl| decl.span).reduce(Span::to),
        _ => None,
    });
    let declarations = declarations.sorted().collect_vec();
    let rank = |&number: &usize| {
        let Member { span, role, .. } = members[number];
        (query.model.sources.in_library(span), role, declarations.binary_search(&span).is_ok(), span)
    };
    (0..members.len()).sorted_by_cached_key(rank).collect()
}

/// An instance that meets all but one member, which moves to the front of the core. If no leading
/// member is the only obstacle, the instance meets the rest of the core.
fn near_miss(
    query: &Query,
    search: &mut Search,
    members: &[Member],
    all: &[usize],
    core: &mut [usize],
) -> Option<NearMiss> {
    let &top = core.first()?;
    let is_suspect = |&&number: &&usize| {
        members[number].role == members[top].role && !query.model.sources.in_library(members[number].span)
    };
    let suspects = core.iter().take_while(is_suspect).take(MAX_SUSPECTS).count();
    let mut ration = query.rationed(NEAR_MISS_WORK).budget;
    for (position, meets_all) in
        (0..suspects).map(|position| (position, true)).chain((suspects > 0).then_some((0, false)))
    {
        if !meets_all {
            ration = query.rationed(NEAR_MISS_WORK).budget;
        }
        let among = if meets_all { all } else { &*core };
        let others = among.iter().copied().filter(|&number| number != core[position]).collect_vec();
        let found = search.under(ration.clone(), |search| search.short_instance(&others));
        let Ok(Some(found)) = found else { continue };
        let found = shrink(query, search, &others, found, Aim::Everything, 0);
        let Ok(instance) = search.instance(query.model, &found) else { continue };
        let checker = query.rationed(NEAR_MISS_WORK);
        let is_off = |number: &&usize| **number != core[position] && !others.contains(number);
        let excused = all.iter().filter(is_off).map(|&number| members[number].span).collect_vec();
        if let Ok(Some(blame)) = blame_constraint(&checker, &instance, members[core[position]].span, &excused) {
            core[..=position].rotate_right(1);
            return Some(NearMiss { instance, meets_all, blame });
        }
    }
    None
}

/// A core among `all`, and whether no member of it can go. If the facts clash by themselves, it holds only facts.
fn minimise(
    query: &Query,
    search: &mut Search,
    all: &[usize],
    facts: &[usize],
    library: &[usize],
) -> Result<(Vec<usize>, bool), Halt> {
    let (length, start) = (search.longest(), query.budget.spent());
    let Err(core) = search.attempt(length, all)? else {
        return Err(
            Diagnostic::error(Code::InternalError, "its parts are satisfiable, which is a bug in temper").into()
        );
    };
    let effort = query.budget.spent() - start;
    let query = query.rationed(CORE_WORK + 16 * effort);
    let mut shrinking = Shrinking { core, needed: Vec::new(), kept_on: Vec::new() };
    if shrinking.core.iter().any(|member| !facts.contains(member))
        && let Ok(Err(clash)) = search.under(query.budget.clone(), |search| search.attempt(length, facts))
    {
        shrinking.core = clash;
    }
    // To show that a member is needed is mostly quick, and to show that it is not, slow. So those
    // that are not settled quickly are first tried all at once.
    let mut without = |shrinking: &mut Shrinking, query: &Query, dropped: &[usize]| {
        search.under(query.budget.clone(), |search| shrinking.try_without(search, dropped))
    };
    // The user cannot delete the library, so it stays on at first: no line of theirs may merely stand in for it.
    for kept_on in [library, &[]].into_iter().dedup() {
        shrinking.kept_on = kept_on.to_vec();
        for member in shrinking.open() {
            without(&mut shrinking, &query.rationed(QUICK_WORK + effort / 8), &[member]);
        }
        let open = shrinking.open();
        for dropped in std::iter::once(&open[..]).chain(open.chunks(1)) {
            without(&mut shrinking, &query, dropped);
        }
    }
    let minimal = shrinking.open().is_empty();
    Ok((shrinking.core, minimal))
}

struct Shrinking {
    core: Vec<usize>,
    /// The members that cannot go.
    needed: Vec<usize>,
    /// The members that hold in every trial, in the core or not.
    kept_on: Vec<usize>,
}

impl Shrinking {
    /// The members that may yet go, the least suspect first, so that the goal tends to stay.
    fn open(&self) -> Vec<usize> {
        self.core.iter().rev().copied().filter(|it| !self.needed.contains(it) && !self.kept_on.contains(it)).collect()
    }

    fn try_without(&mut self, search: &mut Search, dropped: &[usize]) {
        if !self.open().iter().any(|member| dropped.contains(member)) {
            return;
        }
        let others = self.core.iter().filter(|member| !dropped.contains(member) && !self.kept_on.contains(member));
        let others = others.chain(&self.kept_on).copied().collect_vec();
        match (search.attempt(search.longest(), &others), dropped) {
            (Ok(Err(fewer)), _) => self.core = fewer,
            (Ok(Ok(_)), &[member]) => self.needed.push(member),
            _ => {}
        }
    }
}
