//! Finds an instance that breaks one member of a core and meets the others.
//!
//! It is made small, but not so small that it shows nothing: where the smallest has no atoms or never changes, one
//! that has and does is sought instead. The evaluator confirms that it breaks the member.

use itertools::Itertools;

use super::suspects::Suspects;
use crate::explain::blame::{Step, blame_constraint};
use crate::explain::reader::{Place, Reader};
use crate::instance::Instance;
use crate::model::machine::Time;
use crate::model::{Expr, Goal, Multiplicity, Quantifier, SigId};
use crate::problem::{self, Halt, Input, Member, Members};
use crate::solve::shrink::{Aim, shrink};
use crate::solve::{Query, Search};
use crate::source::Span;

/// The ration for each kind of near miss, for making one livelier, and for explaining it.
const WORK: u64 = 10_000;

/// An instance that breaks the first member of a core, and meets the others.
#[derive(Clone, Debug)]
pub struct NearMiss {
    pub instance: Instance,
    /// Whether it also meets the facts and the parts of the goal that are not in the core.
    pub meets_all: bool,
    pub blame: Vec<Step>,
}

/// A near miss with the member that it breaks. If no suspect is the only obstacle, it meets just the rest of the core.
pub fn find(query: &Query, search: &mut Search, suspects: &Suspects, core: &[usize]) -> Option<(usize, NearMiss)> {
    let breakable = suspects.breakable(core);
    let ration = query.rationed(WORK);
    for &broken in &breakable {
        let miss = Attempt { query, suspects, broken, among: &suspects.all }.run(search, &ration);
        if let Ok(Some(miss)) = miss {
            return Some((broken, miss));
        }
    }
    let &broken = core.first().filter(|_| !breakable.is_empty())?;
    let miss = Attempt { query, suspects, broken, among: core }.run(search, &query.rationed(WORK));
    Some((broken, miss.ok()??))
}

struct Attempt<'a> {
    query: &'a Query<'a>,
    suspects: &'a Suspects<'a>,
    broken: usize,
    /// The members that hold, but for the broken one.
    among: &'a [usize],
}

impl Attempt<'_> {
    fn run(&self, search: &mut Search, ration: &Query) -> Result<Option<NearMiss>, Halt> {
        let Attempt { query, suspects, broken, among } = *self;
        let others = among.iter().copied().filter(|&number| number != broken).collect_vec();
        let Some(found) = search.under(ration.budget.clone(), |search| search.short_instance(&others))? else {
            return Ok(None);
        };
        let found = shrink(query, search, &others, found, Aim::Everything, 0);
        let mut instance = search.instance(query.model, &found)?;
        let wishes = Wishes::of(query, suspects);
        if wishes.finds_dull(query, &instance)
            && let Ok(Some(livelier)) = self.livelier(&wishes, &others)
        {
            instance = livelier;
        }
        let excused = suspects.those(|number| !among.contains(&number));
        let excused = excused.into_iter().map(|number| suspects.members[number].span).collect_vec();
        let blame = blame_constraint(&query.rationed(WORK), &instance, suspects.members[broken].span, &excused)?;
        Ok(blame.map(|blame| NearMiss { instance, meets_all: excused.is_empty(), blame }))
    }

    /// An instance of the same members that grants as many of the wishes as it can, if it can grant any.
    fn livelier(&self, wishes: &Wishes, others: &[usize]) -> Result<Option<Instance>, Halt> {
        let Attempt { query, suspects, .. } = *self;
        let wishful = Query { goal: wishes.added_to(&query.goal), ..query.rationed(WORK) };
        let problem = problem::build(Input { members: Members::Selectable, ..wishful.input() }, &wishful.budget)?;
        let mut search = wishful.side_search(&problem);
        // The members that the first problem does not have are the wishes.
        let earlier_number = |member: &Member| suspects.members.iter().position(|earlier| earlier == member);
        let is_kept = |member: &Member| earlier_number(member).is_some_and(|number| others.contains(&number));
        let mut kept = problem.members.iter().positions(is_kept).collect_vec();
        let mut best = None;
        for wish in problem.members.iter().positions(|member| earlier_number(member).is_none()) {
            let with_wish = [&kept[..], &[wish]].concat();
            if let Ok(Some(found)) = search.short_instance(&with_wish) {
                kept = with_wish;
                best = Some(found);
            }
        }
        let Some(found) = best else { return Ok(None) };
        let found = shrink(query, &mut search, &kept, found, Aim::Everything, 0);
        Ok(Some(search.instance(query.model, &found)?))
    }
}

/// What makes an instance worth reading.
struct Wishes {
    /// That some step changes something, in a model with time.
    change: Option<Expr>,
    /// That a signature has atoms, for each top-level one that may have none.
    atoms: Vec<Expr>,
}

impl Wishes {
    fn of(query: &Query, suspects: &Suspects) -> Wishes {
        let model = query.model;
        let is_temporal = query.scopes.steps.is_some();
        let time = match &suspects.machine {
            Some(machine) => Some(machine.time.clone()),
            None => Time::candidates(model).into_iter().find(|time| time.order.is_none()),
        };
        // Members are told apart by their spans. These are empty, so no wish is taken for a member or for another wish.
        let nowhere = |number: u32| Span { start: number, end: number, ..query.goal.span };
        let time = time.filter(|time| is_temporal || time.order.is_some());
        let change = time.map(|time| time.at_some_step(time.stutters(nowhere(0)).negated()));

        let may_be_empty = |&&sig: &&SigId| {
            let is_own = !sig.is_builtin() && !model[sig].is_meta && !model.sources.in_library(model[sig].span);
            is_own && !model[sig].is_enum && model[sig].multiplicity != Multiplicity::One
        };
        let has_atoms = |&sig: &SigId| {
            let now = model.sig_expr(sig, nowhere(sig.0)).sized(Quantifier::Some);
            if model[sig].is_var && is_temporal { now.eventually() } else { now }
        };
        Wishes { change, atoms: model[SigId::UNIV].children.iter().filter(may_be_empty).map(has_atoms).collect() }
    }

    /// Whether nothing changes in the instance, or it has none of the atoms.
    fn finds_dull(&self, query: &Query, instance: &Instance) -> bool {
        let query = query.rationed(WORK);
        let mut reader = Reader::of(&query, instance);
        let mut is_denied = |wish: &Expr| reader.is(wish, false, &Place::default()).unwrap_or(false);
        let is_empty = !self.atoms.is_empty() && self.atoms.iter().all(&mut is_denied);
        is_empty || self.change.as_ref().is_some_and(is_denied)
    }

    /// The goal, asking for the wishes too.
    fn added_to(&self, goal: &Goal) -> Goal {
        let wishes = Expr::all_of(self.change.iter().chain(&self.atoms).cloned(), goal.span);
        let formula = if goal.is_positive() {
            Expr::all_of([wishes, goal.formula.clone()], goal.span)
        } else {
            wishes.implies(goal.formula.clone())
        };
        Goal { formula, ..goal.clone() }
    }
}
