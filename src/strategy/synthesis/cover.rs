//! Learns a short rule that agrees with the samples, by covering them one case at a time.
//!
//! Each step takes the case that covers most for its cost, together with its siblings and its mirror images. That is
//! done for the losing positions and for the others, and the cheaper rule wins.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::atoms::Atom;
use super::beam::{Goal, conjunctions, seeds, yield_of};
use super::bits::Bits;
use super::patterns::Patterns;
use super::rule::{Case, Literal, Rule, Test};
use super::samples::Samples;
use super::term::Term;
use crate::budget::{Budget, Stop};

/// A rule that costs more is not short.
const MAX_COST: f64 = 130.0;
/// Nor is one that costs more than this, and this for each sample that it explains. It would fit them by chance.
const FREE_COST: f64 = 20.0;
const COST_PER_SAMPLE: f64 = 1.5;
/// Cheap cases are tried first. Unless that gives a rule of less than the plain cost, so are few wide ones.
const OVERHEADS: [f64; 2] = [2.0, 60.0];
const PLAIN_COST: f64 = 14.0;
/// A later rule must be cheaper by this much, since a list of the losing positions is the easier to read.
const TIE: f64 = 1.0;
const MAX_STEPS: usize = 12;
const MAX_IMAGES: usize = 24;
/// What a mirror image costs, as a share of the case itself.
const IMAGE_SHARE: f64 = 0.2;
/// A step must cover one in this many of the samples that are left, or there is no pattern to be had.
const LEAST_SHARE: u32 = 16;

pub struct Learner<'l> {
    pub samples: &'l Samples,
    pub atoms: &'l [Atom],
    pub patterns: &'l Patterns,
    /// The samples that may be listed one by one. Nearer to the edge of the table, a list would hardly be complete.
    pub listable: Bits,
    /// How many binary digits count.
    pub width: u32,
    pub budget: &'l Budget,
}

/// A case with its mirror images.
struct Step {
    cases: Vec<Case>,
    /// The wanted samples that they cover.
    covered: Bits,
    cost: f64,
}

impl Learner<'_> {
    pub fn learn(&self) -> Result<Option<Rule>, Stop> {
        let losing = self.samples.losing.count();
        let explained = losing.min(self.samples.count() as u32 - losing);
        let most = MAX_COST.min(FREE_COST + COST_PER_SAMPLE * f64::from(explained));
        let mut best: Option<Rule> = None;
        for (overhead, lists_losing) in OVERHEADS.into_iter().cartesian_product([true, false]) {
            if overhead > OVERHEADS[0] && best.as_ref().is_some_and(|best| best.cost() < PLAIN_COST) {
                break;
            }
            let limit = best.as_ref().map_or(most, |best| best.cost().min(most));
            let Some(mut rule) = self.cover(lists_losing, overhead, limit)? else { continue };
            rule.tidy(self.samples, self.width);
            if best.as_ref().is_none_or(|best| rule.cost() + TIE < best.cost()) {
                best = Some(rule);
            }
        }
        Ok(best)
    }

    fn cover(&self, lists_losing: bool, overhead: f64, limit: f64) -> Result<Option<Rule>, Stop> {
        let losing = self.samples.losing.clone();
        let others = self.samples.all().without(&losing);
        let [wanted, barred] = if lists_losing { [losing, others] } else { [others, losing] };
        let mut goal = Goal { wanted, barred, overhead };
        let mut cases = Vec::new();
        let mut cost = 0.0;
        for _ in 0..=MAX_STEPS {
            if goal.wanted.is_empty() {
                return Ok(Some(Rule { cases, lists_losing }));
            }
            let Some(step) = self.best_step(&goal)? else { break };
            cost += step.cost;
            if cost > limit || step.covered.count() * LEAST_SHARE < goal.wanted.count() {
                break;
            }
            goal.wanted = goal.wanted.without(&step.covered);
            cases.extend(step.cases);
        }
        Ok(None)
    }

    fn best_step(&self, goal: &Goal) -> Result<Option<Step>, Stop> {
        let mut candidates = Vec::new();
        if goal.barred.is_empty() {
            candidates.push(Case(Vec::new()));
        }
        if let Some((bounds, keys)) = self.patterns.periodic_part() {
            candidates.extend(self.tabulated(bounds, keys, goal).map(|case| self.pruned(case, goal)));
        }
        let all = self.atoms.iter().collect_vec();
        let plain = self.atoms.iter().filter(|atom| atom.literal.is_plain()).collect_vec();
        let mut best_yield = 0.0;
        // Among all tests, some rich one nearly always looks better at first than the plain ones that are right.
        for (atoms, seed) in [plain, all].iter().cartesian_product(seeds(&goal.wanted)) {
            for case in conjunctions(atoms, seed, goal, &mut best_yield, self.budget)? {
                let case = self.pruned(case, goal);
                if !candidates.contains(&case) {
                    candidates.extend(self.with_siblings(&case, goal));
                    candidates.push(case);
                }
            }
        }
        let mut steps = Vec::new();
        // A list is the last resort, but wins a tie against a formula that fits a few positions by chance.
        if goal.wanted.without(&self.listable).is_empty() {
            let fields = self.patterns.fields.iter().map(|&column| Term::Column(column)).collect();
            if let Some(list) = self.tabulated(Case(Vec::new()), fields, goal) {
                let covered = goal.wanted.and(&list.holds(self.samples, self.width));
                steps.push(Step { cost: 0.8 * list.cost(), cases: vec![list], covered });
            }
        }
        for case in candidates.into_iter().unique() {
            self.budget.check()?;
            steps.push(self.with_images(case, goal));
        }
        let merit = |step: &Step| yield_of(step.covered.count(), step.cost, goal.overhead);
        Ok(steps.into_iter().rev().max_by(|a, b| merit(a).total_cmp(&merit(b))))
    }

    /// The case without the literals that it does not need, of which the dearest go first.
    fn pruned(&self, Case(mut literals): Case, goal: &Goal) -> Case {
        literals.sort_by(|a, b| a.cost().total_cmp(&b.cost()));
        let mut holds = literals.iter().map(|literal| literal.holds(self.samples, self.width)).collect_vec();
        for place in (0..literals.len()).rev() {
            let others = holds.iter().enumerate().filter(|&(other, _)| other != place);
            if others.fold(goal.barred.clone(), |barred, (_, holds)| barred.and(holds)).is_empty() {
                literals.remove(place);
                holds.remove(place);
            }
        }
        Case(literals)
    }

    /// The case with other constants too, in each of its equations alone and in all together.
    fn with_siblings(&self, case: &Case, goal: &Goal) -> Vec<Case> {
        let equations = case.0.iter().filter(|literal| literal.rows().is_some()).collect_vec();
        let widened = |varied: &[&Literal]| {
            let context = case.0.iter().filter(|literal| !varied.contains(literal)).cloned().collect();
            let keys = varied.iter().flat_map(|literal| literal.terms.clone()).collect();
            self.tabulated(Case(context), keys, goal)
        };
        let groups = equations.chunks(1).chain([&equations[..]]).unique();
        groups.filter_map(widened).collect()
    }

    /// The context, and a table of the values of the keys that only wanted samples have in it. Each row must be met in
    /// the inner part of the table, unless the keys are remainders, which cannot go on to new values.
    fn tabulated(&self, context: Case, keys: Vec<Term>, goal: &Goal) -> Option<Case> {
        let inside = context.holds(self.samples, self.width);
        if keys.is_empty() {
            return inside.and(&goal.barred).is_empty().then_some(context);
        }
        let columns = keys.iter().map(|key| key.values(self.samples, self.width)).collect_vec();
        let row = |sample: usize| columns.iter().map(|column| column[sample]).collect_vec();
        let barred: FxHashSet<Vec<i64>> = inside.and(&goal.barred).members().map(row).collect();
        let are_remainders = keys.iter().all(|key| matches!(key, Term::Remainder(_)));
        let mut is_trusted = FxHashMap::default();
        for sample in inside.and(&goal.wanted).members() {
            *is_trusted.entry(row(sample)).or_insert(are_remainders) |= self.listable.contains(sample);
        }
        let rows = is_trusted.into_iter().filter(|(row, is_trusted)| *is_trusted && !barred.contains(row));
        let rows = rows.map(|(row, _)| row).sorted().collect_vec();
        if rows.is_empty() {
            return None;
        }
        let Case(mut literals) = context;
        literals.push(Literal::new(keys, Test::Among(rows)));
        Some(Case(literals))
    }

    fn with_images(&self, case: Case, goal: &Goal) -> Step {
        let mut covered = goal.wanted.and(&case.holds(self.samples, self.width));
        let images = self.patterns.symmetries.iter().filter_map(|images| case.permuted(images)).unique();
        let mut cases = vec![case.clone()];
        for image in images {
            if cases.len() == MAX_IMAGES || covered == goal.wanted {
                break;
            }
            let holds = image.holds(self.samples, self.width);
            let more = covered.or(&goal.wanted.and(&holds));
            if more != covered && holds.and(&goal.barred).is_empty() {
                covered = more;
                cases.push(image);
            }
        }
        Step { cost: case.cost() * (1.0 + IMAGE_SHARE * (cases.len() - 1) as f64), cases, covered }
    }
}
