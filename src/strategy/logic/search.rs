//! Lists the solutions of a proposition, by narrowing the ranges of its variables and splitting into cases.
//!
//! A case in which the proposition holds throughout is a box of solutions, so a run of moves costs one step.
//! Each search has a fixed amount of fuel, and says so when that, or an infinite range, leaves a gap.

use std::ops::ControlFlow::{self, Break, Continue};

use itertools::Itertools;

use super::narrow::{POLL_PERIOD, Search};
use super::{Interval, Num, NumNode, Prop, PropNode, Terms, Var, fixed};

/// How many nodes a search may evaluate, and how many more for each solution that it may list.
const FUEL: i64 = 20_000_000;
const FUEL_PER_SOLUTION: i64 = 200;
const FUEL_FOR_BOUNDS: i64 = 200_000;
/// Narrowing need not converge, as with `x < y and y < x`.
const NARROWING_ROUNDS: usize = 6;
/// The cases of a disjunction this short exclude each other, so that overlaps do not multiply.
const SHORT_DISJUNCTION: usize = 4;
/// The search splits on this many nested disjunctions before it asks whether splitting a range is better.
const FREE_SPLITS: usize = 2;
/// Bounds are found without splitting a range of more values than this.
const FEW_VALUES: u64 = 16;
const MAX_SWEEPS: usize = 64;
const MAX_SUMMANDS: usize = 1 << 20;

/// Why a listing may lack solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    TooMany,
    Undecided,
}

#[derive(Debug, Default)]
pub struct Listing {
    /// One solution after another. A solution may occur twice.
    values: Vec<i64>,
    count: usize,
    /// How often repeated solutions have been dropped.
    sweeps: usize,
    pub gap: Option<Gap>,
}

impl Listing {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn rows(&self) -> impl Iterator<Item = &[i64]> {
        let width = self.values.len() / self.count.max(1);
        (0..self.count).map(move |row| &self.values[row * width..][..width])
    }

    pub fn push(&mut self, row: &[i64]) {
        self.values.extend_from_slice(row);
        self.count += 1;
    }

    pub fn append(&mut self, more: Listing) {
        self.values.extend(more.values);
        self.count += more.count;
        self.gap = self.gap.max(more.gap);
    }

    /// Drops repeated solutions, and says whether that has left room worth going on for.
    fn makes_room(&mut self) -> bool {
        let (before, distinct) = (self.count, self.rows().sorted_unstable().dedup().collect_vec());
        (self.count, self.values) = (distinct.len(), distinct.concat());
        self.sweeps += 1;
        self.count < before - before / 8 && self.sweeps <= MAX_SWEEPS
    }

    /// Adds every point of a box, as far as there is room.
    fn add(&mut self, ranges: &[Interval], most: usize) -> ControlFlow<()> {
        let mut point = ranges.iter().map(|range| range.nearest_zero()).collect_vec();
        let is_finite = ranges.iter().all(|range| range.is_finite());
        if is_finite {
            point = ranges.iter().map(|range| range.low).collect();
        }
        while self.count < most || self.makes_room() {
            self.push(&point);
            if !is_finite {
                break;
            }
            let Some(place) = (0..point.len()).rfind(|&at| point[at] < ranges[at].high) else { return Continue(()) };
            point[place] += 1;
            (place + 1..point.len()).for_each(|at| point[at] = ranges[at].low);
        }
        self.gap = self.gap.max(Some(Gap::TooMany));
        Break(())
    }
}

enum Wanted {
    /// At most this many solutions.
    List(usize),
    /// Whether there is a solution.
    Any,
    /// A box around all solutions.
    Hull(Vec<Interval>),
}

struct Job<'a> {
    targets: &'a [Var],
    wanted: Wanted,
    found: Listing,
}

impl Terms {
    /// The truth of a proposition whose variables all have one value, if it can be decided.
    pub fn holds(&self, prop: Prop, given: &[(Var, Interval)]) -> Option<bool> {
        Search::new(self, given, FUEL).truth(prop)
    }

    /// An interval that holds every value of the term.
    pub fn range(&self, num: Num, given: &[(Var, Interval)]) -> Interval {
        Search::new(self, given, FUEL).range(num)
    }

    /// The values of `targets`, within any ranges that are given, for which the proposition holds.
    pub fn list(&self, prop: Prop, given: &[(Var, Interval)], targets: &[Var], most: usize) -> Listing {
        let mut job = Job { targets, wanted: Wanted::List(most), found: Listing::default() };
        let _ = Search::new(self, given, FUEL + FUEL_PER_SOLUTION * most as i64).descend(vec![prop], &mut job);
        job.found
    }

    /// As [`Terms::list`], but where that is undecided, tests each solution of a weaker proposition.
    pub fn list_filtered(
        &self,
        (prop, weaker): (Prop, Prop),
        given: &[(Var, Interval)],
        targets: &[Var],
        most: usize,
    ) -> Listing {
        let direct = self.list(prop, given, targets, most);
        if direct.gap != Some(Gap::Undecided) || prop == weaker {
            return direct;
        }
        let (candidates, mut kept) = (self.list(weaker, given, targets, most), Listing::default());
        if candidates.gap.is_some() {
            return direct;
        }
        for row in candidates.rows() {
            match self.holds(prop, &[given, &fixed(targets, row)].concat()).filter(|_| self.budget.check().is_ok()) {
                Some(true) => kept.push(row),
                Some(false) => {}
                None => return direct,
            }
        }
        kept
    }

    /// As [`Terms::list`], but a listing with a gap has the solutions whose `numbers` are nearest to zero.
    pub fn list_near(
        &self,
        prop: Prop,
        given: &[(Var, Interval)],
        (targets, numbers): (&[Var], &[Var]),
        most: usize,
    ) -> Listing {
        let mut listing = self.list(prop, given, targets, most);
        if listing.gap.is_none() || numbers.is_empty() {
            return listing;
        }
        let outer = |var| given.iter().rfind(|it| it.0 == var).map_or(Interval::ALL, |it| it.1);
        let mut near = Listing::default();
        for radius in (0..40).map(|bits| Interval::around_zero(1 << bits)) {
            let window = given.iter().copied().chain(numbers.iter().map(|&var| (var, outer(var).meet(radius))));
            let inside = self.list(prop, &window.collect_vec(), targets, most);
            if inside.gap.is_some() {
                listing.append(inside);
                break;
            }
            near = inside;
        }
        near.append(listing);
        near
    }

    /// A range for each target that holds its value in every solution. They are empty if none exists.
    pub fn hull(&self, prop: Prop, given: &[(Var, Interval)], targets: &[Var]) -> Vec<Interval> {
        let mut search = Search::new(self, given, FUEL_FOR_BOUNDS + 8 * self.size() as i64);
        let wanted = Wanted::Hull(vec![Interval::EMPTY; targets.len()]);
        let mut job = Job { targets, wanted, found: Listing::default() };
        let Some(goals) = search.propagate(vec![prop]) else { return vec![Interval::EMPTY; targets.len()] };
        let _ = search.descend(goals, &mut job);
        match job.wanted {
            Wanted::Hull(ranges) if job.found.gap.is_none() => ranges,
            _ => targets.iter().map(|&var| search.domain(var)).collect(),
        }
    }
}

impl Search<'_> {
    /// Runs `work` and then goes back to the present state.
    fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let marks = (self.state.trail.len(), self.opened.len(), self.assumed.len());
        let result = work(self);
        self.undo(marks.0);
        self.opened.truncate(marks.1);
        self.assumed.truncate(marks.2);
        result
    }

    /// Runs `work` inside a binder of `var`, where earlier assumptions may speak of another variable of that name.
    fn inside<T>(&mut self, var: Var, work: impl FnOnce(&mut Self) -> T) -> T {
        let assumed = std::mem::take(&mut self.assumed);
        let result = self.aside(|search| {
            search.open(var);
            work(search)
        });
        self.assumed = assumed;
        result
    }

    fn open(&mut self, var: Var) {
        self.opened.push(var);
        self.set(var, Interval::ALL);
    }

    fn is_satisfiable(&mut self, goals: Vec<Prop>) -> Option<bool> {
        let mut job = Job { targets: &[], wanted: Wanted::Any, found: Listing::default() };
        let _ = self.descend(goals, &mut job);
        if job.found.is_empty() { job.found.gap.is_none().then_some(false) } else { Some(true) }
    }

    pub(super) fn has_witness(&mut self, var: Var, body: Prop) -> Option<bool> {
        self.inside(var, |search| search.is_satisfiable(vec![body]))
    }

    pub(super) fn add_up(&mut self, var: Var, guard: Prop, body: Num) -> Interval {
        self.inside(var, |search| {
            let mut job = Job { targets: &[var], wanted: Wanted::List(MAX_SUMMANDS), found: Listing::default() };
            let _ = search.descend(vec![guard], &mut job);
            if job.found.gap.is_some() {
                return Interval::ALL;
            }
            job.found.values.into_iter().sorted_unstable().dedup().fold(Interval::point(0), |sum, value| {
                search.set(var, Interval::point(value));
                sum.plus(search.range(body))
            })
        })
    }

    /// Narrows the domains, and returns the goals that are still open. `None` if they cannot all hold.
    fn propagate(&mut self, mut goals: Vec<Prop>) -> Option<Vec<Prop>> {
        let terms = self.terms;
        for _ in 0..NARROWING_ROUNDS {
            let changes = self.state.trail.len();
            goals.reverse();
            let mut kept = Vec::with_capacity(goals.len());
            while let Some(goal) = goals.pop() {
                match terms[goal] {
                    PropNode::All(ref parts) if goal.is_positive() => goals.extend(parts.iter().rev()),
                    _ if self.truth(goal).map_or(Some(false), |holds| holds.then_some(true))? => {}
                    PropNode::All(ref parts) => {
                        let mut open = parts.iter().filter(|&&part| self.truth(part) != Some(true));
                        match (open.next(), open.next()) {
                            (Some(&only), None) => goals.push(!only),
                            _ => kept.push(goal),
                        }
                    }
                    PropNode::Exists(var, body) if goal.is_positive() && !self.opened.contains(&var) => {
                        self.open(var);
                        goals.push(body);
                    }
                    _ => {
                        self.require(goal)?;
                        kept.push(goal);
                    }
                }
            }
            goals = kept;
            if self.state.trail.len() == changes {
                break;
            }
        }
        Some(goals)
    }

    fn descend(&mut self, goals: Vec<Prop>, job: &mut Job) -> ControlFlow<()> {
        if self.fuel < self.next_poll {
            self.next_poll = self.fuel - POLL_PERIOD;
            if self.terms.budget.check().is_err() {
                self.fuel = -1;
            }
        }
        if self.fuel < 0 {
            job.found.gap = Some(Gap::Undecided);
            return Break(());
        }
        self.aside(|search| search.propagate(goals).map_or(Continue(()), |goals| search.branch(goals, job)))
    }

    fn accept(&mut self, job: &mut Job) -> ControlFlow<()> {
        let ranges = job.targets.iter().map(|&var| self.domain(var)).collect_vec();
        match &mut job.wanted {
            Wanted::List(most) => job.found.add(&ranges, *most),
            Wanted::Any => {
                job.found.count = 1;
                Break(())
            }
            Wanted::Hull(hull) => {
                hull.iter_mut().zip(ranges).for_each(|(all, range)| *all = all.join(range));
                Continue(())
            }
        }
    }

    fn conclude(&mut self, holds: Option<bool>, job: &mut Job) -> ControlFlow<()> {
        match holds {
            Some(true) => return self.accept(job),
            Some(false) => {}
            None => job.found.gap = Some(Gap::Undecided),
        }
        Continue(())
    }

    fn branch(&mut self, goals: Vec<Prop>, job: &mut Job) -> ControlFlow<()> {
        let terms = self.terms;
        let is_hull = matches!(job.wanted, Wanted::Hull(_));
        if goals.is_empty() || (is_hull && job.targets.iter().all(|&var| self.domain(var).is_finite())) {
            return self.accept(job);
        }
        if matches!(job.wanted, Wanted::List(_)) && self.are_fixed(job.targets) {
            let holds = self.is_satisfiable(goals);
            return self.conclude(holds, job);
        }
        let unknowns = |goal: Prop| terms.free_in(goal).iter().filter(|&&var| self.domain(var).value().is_none());
        let disjunctions = (0..goals.len()).rev().filter(|&at| matches!(terms[goals[at]], PropNode::All(_)));
        if let Some(widest) = disjunctions.max_by_key(|&at| unknowns(goals[at]).count())
            && (self.splits < FREE_SPLITS || self.has_fewer_cases_than_points(&goals))
        {
            self.splits += 1;
            let flow = self.split_cases(goals, widest, job);
            self.splits -= 1;
            return flow;
        }
        let tightest = goals.iter().flat_map(|&goal| unknowns(goal)).copied().min_by_key(|&it| self.domain(it).count());
        let splits_up_to = |most: u64| tightest.filter(|&var| self.domain(var).count() <= most);
        if let Some(var) = splits_up_to(if is_hull { FEW_VALUES } else { u64::MAX - 1 }) {
            return self.split_range(&goals, var, job);
        }
        if let Some(condition) = goals.iter().find_map(|&goal| self.open_condition(goal)) {
            return [condition, !condition].into_iter().try_for_each(|case| {
                self.aside(|search| {
                    search.assumed.push(case);
                    search.state.stamp += 1;
                    search.descend([&[case], &goals[..]].concat(), job)
                })
            });
        }
        // A range beyond the largest number has no halves.
        match tightest.filter(|&var| self.domain(var).nearest_zero().abs() < i64::MAX / 2) {
            _ if is_hull => self.accept(job),
            Some(var) => self.split_range(&goals, var, job),
            None => {
                let holds = self.truth_of_all(&goals);
                self.conclude(holds, job)
            }
        }
    }

    /// Whether splitting every disjunction gives fewer branches than trying every value of the unknowns.
    fn has_fewer_cases_than_points(&self, goals: &[Prop]) -> bool {
        let cases = goals.iter().map(|&goal| match &self.terms[goal] {
            PropNode::All(parts) => parts.len() as u64,
            _ => 1,
        });
        let vars = goals.iter().flat_map(|&goal| self.terms.free_in(goal)).unique();
        let points = vars.map(|&var| self.domain(var).count()).fold(1, u64::saturating_mul);
        points == 1 || points == u64::MAX || cases.fold(1, u64::saturating_mul) < points
    }

    fn split_cases(&mut self, mut goals: Vec<Prop>, index: usize, job: &mut Job) -> ControlFlow<()> {
        let cases = self.terms.conjuncts(!goals.remove(index)).into_iter().map(|case| !case);
        let cases = cases.filter(|&case| self.truth(case) != Some(false)).collect_vec();
        for &case in &cases {
            self.descend([&[case], &goals[..]].concat(), job)?;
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

    fn split_range(&mut self, goals: &[Prop], var: Var, job: &mut Job) -> ControlFlow<()> {
        self.domain(var).halves().into_iter().try_for_each(|half| {
            self.aside(|search| {
                search.set(var, half);
                search.descend(goals.to_vec(), job)
            })
        })
    }

    /// An undecided condition of a choice that the comparison adds up.
    fn open_condition(&mut self, goal: Prop) -> Option<Prop> {
        let (PropNode::Zero(num) | PropNode::AtMostZero(num)) = self.terms[goal] else { return None };
        let mut pending = vec![num];
        while let Some(num) = pending.pop() {
            match self.terms[num] {
                _ if self.fuel < 0 || self.range(num).is_finite() => {}
                NumNode::Linear(ref parts, _) => pending.extend(parts.iter().map(|part| part.1)),
                NumNode::Choice(condition, a, b) => match self.condition(condition) {
                    Some(holds) => pending.push(if holds { a } else { b }),
                    None => return Some(condition),
                },
                _ => {}
            }
        }
        None
    }
}
