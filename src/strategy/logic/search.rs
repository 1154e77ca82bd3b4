//! Finds the solutions of some goals, by narrowing the domains of their variables and splitting into cases.
//!
//! The cases of each split cover all that was left, so no solution is missed unless a gap is noted. A case in
//! which the goals hold throughout is a box of solutions, so a run of moves costs one step.

use std::ops::ControlFlow::{self, Break, Continue};

use itertools::Itertools;

use super::evaluate::Search;
use super::{Gap, Interval, Listing, Num, NumNode, Prop, PropNode, Var};

/// The cases of a disjunction this short exclude each other, so that overlaps do not multiply.
const SHORT_DISJUNCTION: usize = 4;
/// The search splits on this many nested disjunctions before it asks whether splitting a range is better.
const FREE_SPLITS: usize = 2;
/// Bounds are found without splitting a range of more values than this.
const FEW_VALUES: u64 = 16;
const MAX_SUMMANDS: usize = 1 << 20;

pub(super) enum Wanted {
    /// At most this many solutions.
    List(usize),
    /// Whether there is a solution.
    Any,
    /// A box around all solutions.
    Hull(Vec<Interval>),
}

/// What a search is to find out about the values of some variables, and what it has so far.
pub(super) struct Collector<'a> {
    targets: &'a [Var],
    pub wanted: Wanted,
    pub found: Listing,
}

impl<'a> Collector<'a> {
    pub fn new(targets: &'a [Var], wanted: Wanted) -> Collector<'a> {
        Collector { targets, wanted, found: Listing::default() }
    }
}

impl Search<'_> {
    /// Gives the collector the solutions of the goals, until it has enough.
    pub fn collect(&mut self, goals: Vec<Prop>, collector: &mut Collector) {
        // Whatever ends the search early has been noted in the collector.
        let _ = self.descend(goals, collector);
    }

    /// Makes a bound variable an unknown.
    pub fn open(&mut self, var: Var) {
        self.opened.push(var);
        self.set(var, Interval::ALL);
    }

    pub fn has_witness(&mut self, var: Var, body: Prop) -> Option<bool> {
        self.under_binder(var, |search| search.is_satisfiable(vec![body]))
    }

    /// The sum of the body over the values that meet the guard. Its free variables must be fixed.
    pub fn add_up(&mut self, var: Var, guard: Prop, body: Num) -> Interval {
        self.under_binder(var, |search| {
            let targets = [var];
            let mut collector = Collector::new(&targets, Wanted::List(MAX_SUMMANDS));
            search.collect(vec![guard], &mut collector);
            if collector.found.gap.is_some() {
                return Interval::ALL;
            }
            let mut sum = Interval::point(0);
            // A value that was listed twice counts once.
            for value in collector.found.rows().map(|row| row[0]).sorted_unstable().dedup() {
                search.set(var, Interval::point(value));
                sum = sum.plus(search.range(body));
            }
            sum
        })
    }

    /// Runs `work` and then goes back to the present state.
    fn backtracking<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let changes = self.changes();
        let opened = self.opened.len();
        let assumed = self.assumed.len();
        let result = work(self);
        self.undo(changes);
        self.opened.truncate(opened);
        self.assumed.truncate(assumed);
        result
    }

    /// Runs `work` inside a binder of `var`, where earlier assumptions may speak of another variable of that name.
    fn under_binder<T>(&mut self, var: Var, work: impl FnOnce(&mut Self) -> T) -> T {
        let assumed = std::mem::take(&mut self.assumed);
        let result = self.backtracking(|search| {
            search.open(var);
            work(search)
        });
        self.assumed = assumed;
        result
    }

    fn is_satisfiable(&mut self, goals: Vec<Prop>) -> Option<bool> {
        let mut collector = Collector::new(&[], Wanted::Any);
        self.collect(goals, &mut collector);
        match collector.found.gap {
            _ if !collector.found.is_empty() => Some(true),
            None => Some(false),
            Some(_) => None,
        }
    }

    fn descend(&mut self, goals: Vec<Prop>, collector: &mut Collector) -> ControlFlow<()> {
        if !self.has_fuel() {
            collector.found.gap = Some(Gap::Undecided);
            return Break(());
        }
        self.backtracking(|search| match search.propagate(goals) {
            Ok(open) => search.branch(open, collector),
            Err(_) => Continue(()),
        })
    }

    /// Hands over the present domains as a box of solutions.
    fn accept(&mut self, collector: &mut Collector) -> ControlFlow<()> {
        let ranges = collector.targets.iter().map(|&var| self.domain(var)).collect_vec();
        match &mut collector.wanted {
            Wanted::List(most) => collector.found.add_box(&ranges, *most, &self.terms.budget),
            Wanted::Any => {
                collector.found.push(&[]);
                Break(())
            }
            Wanted::Hull(hull) => {
                for (so_far, range) in hull.iter_mut().zip(ranges) {
                    *so_far = so_far.join(range);
                }
                Continue(())
            }
        }
    }

    /// Ends a case that is not split further.
    fn conclude(&mut self, holds: Option<bool>, collector: &mut Collector) -> ControlFlow<()> {
        match holds {
            Some(true) => return self.accept(collector),
            Some(false) => {}
            None => collector.found.gap = Some(Gap::Undecided),
        }
        Continue(())
    }

    /// Chooses how to split goals that narrowing has left open.
    fn branch(&mut self, goals: Vec<Prop>, collector: &mut Collector) -> ControlFlow<()> {
        // A hull may hold more than the solutions, so it can accept a case at any time.
        let is_hull = matches!(collector.wanted, Wanted::Hull(_));
        if goals.is_empty() || (is_hull && collector.targets.iter().all(|&var| self.domain(var).is_finite())) {
            return self.accept(collector);
        }
        // Only witnesses are still unknown, and one choice of them is enough.
        if matches!(collector.wanted, Wanted::List(_)) && self.are_fixed(collector.targets) {
            let holds = self.is_satisfiable(goals);
            return self.conclude(holds, collector);
        }
        if let Some(place) = self.widest_disjunction(&goals)
            && (self.splits < FREE_SPLITS || self.has_fewer_cases_than_points(&goals))
        {
            self.splits += 1;
            let flow = self.split_disjunction(goals, place, collector);
            self.splits -= 1;
            return flow;
        }
        let unknowns = goals.iter().flat_map(|&goal| self.unknowns(goal));
        let tightest = unknowns.min_by_key(|&var| self.domain(var).count());
        if let Some(var) = tightest
            && self.domain(var).is_finite()
            && (!is_hull || self.domain(var).count() <= FEW_VALUES)
        {
            return self.split_domain(&goals, var, collector);
        }
        if let Some(condition) = goals.iter().find_map(|&goal| self.open_condition(goal)) {
            return self.split_condition(&goals, condition, collector);
        }
        if is_hull {
            return self.accept(collector);
        }
        // A range beyond the largest number has no halves.
        if let Some(var) = tightest
            && self.domain(var).nearest_zero().abs() < i64::MAX / 2
        {
            return self.split_domain(&goals, var, collector);
        }
        let holds = self.truth_of_all(&goals);
        self.conclude(holds, collector)
    }

    fn unknowns(&self, goal: Prop) -> impl Iterator<Item = Var> {
        self.terms.free_in(goal).iter().copied().filter(|&var| !self.is_fixed(var))
    }

    /// The place of the first disjunction among those with the most unknowns.
    fn widest_disjunction(&self, goals: &[Prop]) -> Option<usize> {
        let places = (0..goals.len()).rev().filter(|&place| self.terms.is_disjunction(goals[place]));
        places.max_by_key(|&place| self.unknowns(goals[place]).count())
    }

    /// Whether splitting every disjunction gives fewer branches than trying every value of the unknowns.
    fn has_fewer_cases_than_points(&self, goals: &[Prop]) -> bool {
        let cases_of = |&goal: &Prop| match &self.terms[goal] {
            PropNode::All(parts) => parts.len() as u64,
            _ => 1,
        };
        let cases = goals.iter().map(cases_of).fold(1, u64::saturating_mul);
        let vars = goals.iter().flat_map(|&goal| self.terms.free_in(goal)).unique();
        let points = vars.map(|&var| self.domain(var).count()).fold(1, u64::saturating_mul);
        points == 1 || points == u64::MAX || cases < points
    }

    fn split_disjunction(&mut self, mut goals: Vec<Prop>, place: usize, collector: &mut Collector) -> ControlFlow<()> {
        let mut cases = self.terms.disjuncts(goals.remove(place));
        cases.retain(|&case| self.truth(case) != Some(false));
        for &case in &cases {
            self.descend([&[case], &goals[..]].concat(), collector)?;
            // The solutions in this case have been found, so the later cases may leave them out.
            if cases.len() <= SHORT_DISJUNCTION && !self.terms.has_binder(case) && self.is_simple(case) {
                goals.push(!case);
            }
        }
        Continue(())
    }

    /// Whether its negation adds no disjunction, on which the search would branch in turn.
    fn is_simple(&mut self, case: Prop) -> bool {
        let open = self.terms.conjuncts(case).into_iter().filter(|&part| self.truth(part).is_none());
        open.take(2).count() < 2
    }

    fn split_domain(&mut self, goals: &[Prop], var: Var, collector: &mut Collector) -> ControlFlow<()> {
        for half in self.domain(var).halves() {
            self.backtracking(|search| {
                search.set(var, half);
                search.descend(goals.to_vec(), collector)
            })?;
        }
        Continue(())
    }

    fn split_condition(&mut self, goals: &[Prop], condition: Prop, collector: &mut Collector) -> ControlFlow<()> {
        for case in [condition, !condition] {
            self.backtracking(|search| {
                search.assume(case);
                search.descend([&[case], goals].concat(), collector)
            })?;
        }
        Continue(())
    }

    /// An undecided condition of a choice that leaves the sum in a comparison without bounds.
    fn open_condition(&mut self, goal: Prop) -> Option<Prop> {
        let (PropNode::Zero(num) | PropNode::AtMostZero(num)) = self.terms[goal] else { return None };
        let mut pending = vec![num];
        while let Some(num) = pending.pop() {
            if self.fuel < 0 || self.range(num).is_finite() {
                continue;
            }
            match self.terms[num] {
                NumNode::Linear(ref parts, _) => pending.extend(parts.iter().map(|&(_, part)| part)),
                NumNode::Choice(condition, a, b) => match self.condition(condition) {
                    Some(true) => pending.push(a),
                    Some(false) => pending.push(b),
                    None => return Some(condition),
                },
                _ => {}
            }
        }
        None
    }
}
