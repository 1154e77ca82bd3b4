//! Minimal unsat cores, and their near misses.
//!
//! Takes a query that has no instance. It is encoded again with a switch on each member: `suspects` puts the members
//! in order, `minimise` drops them while the rest stay unsatisfiable, and `near_miss` breaks one of those that are
//! left. Declarations and scopes stay fixed meanwhile.

mod minimise;
mod near_miss;
mod suspects;

use itertools::Itertools;

pub use self::near_miss::NearMiss;
pub use self::suspects::EventLine;

use self::suspects::Suspects;
use super::given::given;
use super::{Given, Member};
use crate::problem::{self, Halt, Input, Members};
use crate::solve::Query;

/// Constraints that cannot hold together, given the declarations and scopes.
#[derive(Clone, Debug, Default)]
pub struct Core {
    /// Most suspect first: the one that the near miss breaks, parts of the goal, facts, and the library's facts.
    pub members: Vec<Member>,
    /// Those of the members that are lines of an event.
    pub event_lines: Vec<EventLine>,
    /// The declarations and scopes that it rests on.
    pub given: Vec<Given>,
    /// Whether it was shown that no member can go. False only when the budget ran out.
    pub minimal: bool,
    pub near_miss: Option<NearMiss>,
}

impl Core {
    pub fn event_line(&self, member: &Member) -> Option<&EventLine> {
        self.event_lines.iter().find(|line| line.member == *member)
    }
}

/// The query must be unsatisfiable.
pub fn core(query: &Query, with_near_miss: bool) -> Result<Core, Halt> {
    let problem = problem::build(Input { members: Members::Selectable, ..query.input() }, &query.budget)?;
    let mut search = query.side_search(&problem);
    let suspects = Suspects::new(query, &problem.members);
    let minimised = minimise::minimise(query, &mut search, &suspects)?;
    let mut numbers = suspects.for_reading(minimised.core);
    let mut near_miss = None;
    if with_near_miss && let Some((broken, found)) = near_miss::find(query, &mut search, &suspects, &numbers) {
        suspects.put_first(broken, &mut numbers);
        near_miss = Some(found);
    }
    let members = numbers.iter().map(|&number| problem.members[number]).collect_vec();
    let event_lines = numbers.iter().filter_map(|&number| suspects.event_line(number).cloned()).collect();
    Ok(Core { given: given(query, &members), members, event_lines, minimal: minimised.is_minimal, near_miss })
}
