//! Drops members from an unsatisfiable set, one at a time, for as long as the rest stay unsatisfiable.
//!
//! Every attempt is at the longest trace, which subsumes the shorter ones. Fewer members only weaken the problem, so
//! a member that a set cannot do without is needed in each of its subsets too.

use itertools::Itertools;

use super::suspects::Suspects;
use crate::problem::Halt;
use crate::solve::{Query, Search};
use crate::source::{Code, Diagnostic};

/// The rations for making a core minimal, and for a first try at each member, besides a multiple of the
/// work that the first core took.
const CORE_WORK: u64 = 600_000;
const QUICK_WORK: u64 = 2000;

pub struct Minimised {
    pub core: Vec<usize>,
    /// Whether no member of it can go.
    pub is_minimal: bool,
}

/// If the facts clash by themselves, the core holds only facts. If it can do without the events, it does.
pub fn minimise(query: &Query, search: &mut Search, suspects: &Suspects) -> Result<Minimised, Halt> {
    let start = query.budget.spent();
    let Err(core) = search.attempt(search.longest(), &suspects.all)? else {
        let message = "its parts are satisfiable, which is a bug in temper";
        return Err(Diagnostic::error(Code::InternalError, message).into());
    };
    let effort = query.budget.spent() - start;
    // Of a ration for the whole core, a quarter stays for its near miss and its scopes.
    let share = query.budget.left().map_or(u64::MAX, |left| left - left / 4);
    let query = query.rationed(share.min(CORE_WORK + 16 * effort));
    let mut shrinking = Shrinking { search, core, needed: Vec::new(), kept_on: Vec::new() };

    let facts = suspects.those(|number| !suspects.is_goal(number));
    let mut among = if shrinking.try_within(&query, &facts) { facts } else { suspects.all.clone() };
    among.retain(|&number| suspects.event_line(number).is_none());
    shrinking.try_within(&query, &among);

    // The user cannot delete the library, so it stays on at first: no line of theirs may merely stand in for it.
    let library = suspects.those(|number| suspects.is_in_library(number));
    for kept_on in [library, Vec::new()].into_iter().dedup() {
        shrinking.kept_on = kept_on;
        // To show that a member is needed is mostly quick, and to show that it is not, slow. So those
        // that are not settled quickly are first tried all at once.
        for member in shrinking.open() {
            shrinking.try_without(&query.rationed(QUICK_WORK + effort / 8), &[member]);
        }
        let open = shrinking.open();
        shrinking.try_without(&query, &open);
        for member in open {
            shrinking.try_without(&query, &[member]);
        }
    }
    Ok(Minimised { is_minimal: shrinking.open().is_empty(), core: shrinking.core })
}

struct Shrinking<'s, 'p> {
    search: &'s mut Search<'p>,
    /// Always unsatisfiable.
    core: Vec<usize>,
    /// The members that cannot go.
    needed: Vec<usize>,
    /// The members that hold in every trial, in the core or not.
    kept_on: Vec<usize>,
}

enum Trial {
    /// These of the members cannot hold together.
    Clash(Vec<usize>),
    Satisfiable,
    Unfinished,
}

impl Shrinking<'_, '_> {
    /// The members that may yet go, the least suspect first, so that the goal tends to stay.
    fn open(&self) -> Vec<usize> {
        self.core.iter().rev().copied().filter(|it| !self.needed.contains(it) && !self.kept_on.contains(it)).collect()
    }

    fn trial(&mut self, query: &Query, members: &[usize]) -> Trial {
        match self.search.under(query.budget.clone(), |search| search.attempt(search.longest(), members)) {
            Ok(Err(clash)) => Trial::Clash(clash),
            Ok(Ok(_)) => Trial::Satisfiable,
            Err(_) => Trial::Unfinished,
        }
    }

    /// Moves to a core among these members, and says whether there is one.
    fn try_within(&mut self, query: &Query, members: &[usize]) -> bool {
        if self.core.iter().all(|member| members.contains(member)) {
            return true;
        }
        let Trial::Clash(clash) = self.trial(query, members) else { return false };
        self.core = clash;
        true
    }

    fn try_without(&mut self, query: &Query, dropped: &[usize]) {
        if !self.open().iter().any(|member| dropped.contains(member)) {
            return;
        }
        let others = self.core.iter().filter(|member| !dropped.contains(member) && !self.kept_on.contains(member));
        let others = others.chain(&self.kept_on).copied().collect_vec();
        match (self.trial(query, &others), dropped) {
            (Trial::Clash(fewer), _) => self.core = fewer,
            (Trial::Satisfiable, &[member]) => self.needed.push(member),
            (Trial::Satisfiable | Trial::Unfinished, _) => {}
        }
    }
}
