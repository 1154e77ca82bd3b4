//! Decides a proposition over variables with finite ranges, by building the decision diagram of its solutions.
//!
//! The digits of all variables are interleaved, the most significant first. A diagram is then an automaton that reads
//! the numbers digit by digit. For sums, remainders by constants and rules about binary digits, its size grows only in
//! step with the number of digits, where a SAT solver's work may double with each. Quantifiers are decided exactly.
//! Products of unknowns and far shifts make it too large.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::blast::Blaster;
use super::{Interval, Num, NumNode, Prop, PropNode, Ranges, Substitution, Terms, Var, because};
use crate::budget::{Budget, Stop};
use crate::circuit::{Diagram, Diagrams, Level};

const MAX_VARIABLES: u32 = 1 << 16;
/// A variable with this few values mostly chooses among cases, so it is tested before all digits of the others.
const FEW_VALUES: u64 = 4;
/// A proposition with this many remainders and shifts is taken to be about digits.
const MANY_DIGITS: usize = 8;
const MAX_SPLITS: usize = 16;

/// Where the digits of a variable are, and what they may be.
#[derive(Clone)]
struct Digits {
    range: Interval,
    /// The least significant first. If the range has a negative number, the last is the sign.
    levels: Vec<Level>,
    is_in_range: Diagram,
}

/// The body of a binder, said of a variable that nothing else uses.
#[derive(Clone, Copy)]
struct Opened {
    var: Var,
    body: Prop,
}

/// A solver for one set of variables. Work that the budget cuts short is not lost to the next call.
pub struct Symbolic {
    ranges: Ranges,
    blaster: Blaster,
    diagrams: Diagrams,
    digits: FxHashMap<Var, Digits>,
    opened: FxHashMap<Prop, Opened>,
    subsets: FxHashMap<(Prop, Diagram), Diagram>,
}

impl Symbolic {
    pub fn new(ranges: Ranges) -> Symbolic {
        Symbolic {
            ranges,
            blaster: Blaster::default(),
            diagrams: Diagrams::default(),
            digits: FxHashMap::default(),
            opened: FxHashMap::default(),
            subsets: FxHashMap::default(),
        }
    }

    /// Values for the variables, in their order, that meet the proposition. They are evaluated again by `search`.
    pub fn solve(&mut self, terms: &mut Terms, prop: Prop, budget: &Budget) -> Result<Option<Vec<i64>>, Stop> {
        self.diagrams.budget = budget.clone();
        let mut everything = Diagram::TRUE;
        for (var, range) in self.ranges.clone() {
            let is_in_range = self.declare(var, range)?.is_in_range;
            everything = self.diagrams.and(everything, is_in_range)?;
        }
        let solutions = self.subset(terms, prop, everything)?;
        let Some(set_levels) = self.diagrams.solution(solutions) else { return Ok(None) };
        let vars = self.ranges.iter().map(|&(var, _)| var).collect_vec();
        let values = vars.iter().map(|var| self.digits[var].value(&set_levels)).collect_vec();
        terms.confirm(prop, &vars, &values)?;
        Ok(Some(values))
    }

    fn declare(&mut self, var: Var, range: Interval) -> Result<Digits, Stop> {
        if let Some(known) = self.digits.get(&var) {
            return Ok(known.clone());
        }
        let column = self.digits.len() as u32;
        if column == MAX_VARIABLES {
            return Err(because("its quantifiers over integers have too many cases"));
        }
        let unknown = self.blaster.declare(var, range)?;
        let mut levels = Vec::new();
        for (digit, &input) in (0..).zip(&unknown.inputs) {
            let is_sign = range.low < 0 && digit as usize + 1 == unknown.inputs.len();
            let level = match range.count() {
                ..=FEW_VALUES => column * i64::BITS + digit,
                // A sign stands for all higher digits, so it comes before them.
                _ if is_sign => MAX_VARIABLES * i64::BITS + column,
                _ => MAX_VARIABLES * (2 * i64::BITS - digit) + column,
            };
            self.diagrams.place(input, level);
            levels.push(level);
        }
        // A stop here would leave the variable half declared, and the work is slight.
        let budget = std::mem::take(&mut self.diagrams.budget);
        let is_in_range = self.diagrams.of(&self.blaster.circuit, unknown.is_in_range);
        self.diagrams.budget = budget;
        let digits = Digits { range, levels, is_in_range: is_in_range? };
        self.digits.insert(var, digits.clone());
        Ok(digits)
    }

    /// The members of a set that meet the proposition. It is right of those whose variables are within their ranges,
    /// and the others are dropped by whoever declared the variable. Working within the set keeps the diagrams small.
    fn subset(&mut self, terms: &mut Terms, prop: Prop, set: Diagram) -> Result<Diagram, Stop> {
        if set == Diagram::FALSE {
            return Ok(set);
        }
        if let Some(&known) = self.subsets.get(&(prop, set)) {
            return Ok(known);
        }
        if let Some(condition) = condition_under_digits(terms, prop) {
            let subset = self.split(terms, prop, condition, set)?;
            self.subsets.insert((prop, set), subset);
            return Ok(subset);
        }
        let subset = match terms[prop] {
            PropNode::Zero(_) | PropNode::AtMostZero(_) => {
                if terms.has_binder(prop) {
                    return Err(because("it has a quantifier over integers inside a number"));
                }
                let lit = self.blaster.lit(terms, prop)?;
                let comparison = self.diagrams.of(&self.blaster.circuit, lit)?;
                self.diagrams.and(set, comparison)?
            }
            _ if !prop.is_positive() => {
                let others = self.subset(terms, !prop, set)?;
                self.diagrams.and(set, !others)?
            }
            // A rule about digits has a part for each. It is worked out alone, so that the set is gone through only once.
            PropNode::All(ref parts)
                if set != Diagram::TRUE && parts.len() >= MANY_DIGITS && is_about_digits(terms, prop) =>
            {
                let alone = self.subset(terms, prop, Diagram::TRUE)?;
                self.diagrams.and(set, alone)?
            }
            PropNode::All(_) => {
                let mut parts = terms.conjuncts(prop);
                parts.sort_by_key(|&part| rank(terms, part));
                let is_comparison = |part: &Prop| !terms.has_binder(*part) && !matches!(terms[*part], PropNode::All(_));
                let (comparisons, others): (Vec<Prop>, Vec<Prop>) = parts.into_iter().partition(is_comparison);
                // Together the comparisons are mostly small, so they are joined before the set is gone through once.
                let together =
                    comparisons.into_iter().try_fold(Diagram::TRUE, |all, part| self.subset(terms, part, all))?;
                let narrowed = self.diagrams.and(set, together)?;
                others.into_iter().try_fold(narrowed, |set, part| self.subset(terms, part, set))?
            }
            PropNode::Exists(var, body) => {
                let opened = *self.opened.entry(prop).or_insert_with(|| {
                    let fresh = terms.fresh();
                    Opened { var: fresh, body: Substitution::renaming(terms, &[var], &[fresh]).prop(terms, body) }
                });
                // The set may be far more intricate than the body, and would multiply the size of each step inside.
                let witnessed = self.witnessed(terms, opened)?;
                self.diagrams.and(set, witnessed)?
            }
        };
        self.subsets.insert((prop, set), subset);
        Ok(subset)
    }

    /// The members on each side of a condition, which the proposition is then rid of.
    fn split(&mut self, terms: &mut Terms, prop: Prop, condition: Prop, set: Diagram) -> Result<Diagram, Stop> {
        let mut outside = Diagram::TRUE;
        for truth in [true, false] {
            let side = self.subset(terms, condition.signed(truth), set)?;
            let rest = Substitution::assuming(terms, condition, truth).prop(terms, prop);
            let members = self.subset(terms, rest, side)?;
            outside = self.diagrams.and(outside, !members)?;
        }
        Ok(!outside)
    }

    /// That some value of the variable meets the body. The hull holds every witness for any values within the ranges.
    fn witnessed(&mut self, terms: &mut Terms, Opened { var, body }: Opened) -> Result<Diagram, Stop> {
        let range = terms.hull(body, &self.blaster.ranges, &[var])[0];
        if range.is_empty() {
            return Ok(Diagram::FALSE);
        }
        let digits = self.declare(var, range)?;
        let witnessed = self.subset(terms, body, digits.is_in_range)?;
        self.diagrams.exists(&digits.levels.into_iter().collect(), witnessed)
    }
}

fn is_about_digits(terms: &Terms, prop: Prop) -> bool {
    let is_operation = |&&num: &&Num| matches!(terms[num], NumNode::Binary(..));
    !terms.has_binder(prop) && terms.subterms(prop).nums.iter().filter(is_operation).count() >= MANY_DIGITS
}

/// In a rule about the digits of a choice, such as the larger of two numbers, each digit would repeat the comparison. So
/// it pays to split on the choices first, if they are few. This gives the first, for a comparison or a disjunction.
fn condition_under_digits(terms: &Terms, prop: Prop) -> Option<Prop> {
    if (prop.is_positive() && matches!(terms[prop], PropNode::All(_))) || !is_about_digits(terms, prop) {
        return None;
    }
    let nums = terms.subterms(prop).nums;
    let condition = |&num: &Num| match terms[num] {
        NumNode::Choice(condition, ..) => Some(condition),
        _ => None,
    };
    let is_made_of = |condition: Prop, allowed: fn(&NumNode) -> bool| {
        terms.subterms(condition).nums.into_iter().all(|num| allowed(&terms[num]))
    };
    let conditions = nums.iter().filter_map(condition).unique();
    let mut conditions =
        conditions.filter(|&it| is_made_of(it, |node| !matches!(node, NumNode::Binary(..)))).collect_vec();
    if conditions.len() > MAX_SPLITS {
        return None;
    }
    conditions.retain(|&it| is_made_of(it, |node| !matches!(node, NumNode::Choice(..))));
    conditions.first().copied()
}

/// The order in which to apply conjuncts: first those that leave the fewest solutions for the least work.
fn rank(terms: &Terms, prop: Prop) -> impl Ord + use<> {
    let is_equation = prop.is_positive() && matches!(terms[prop], PropNode::Zero(_));
    (terms.has_binder(prop), !is_equation, terms.is_disjunction(prop))
}

impl Digits {
    fn value(&self, set_levels: &FxHashSet<Level>) -> i64 {
        if let Some(only) = self.range.value() {
            return only;
        }
        let mut bits = self.levels.iter().rev().map(|level| i64::from(set_levels.contains(level)));
        let sign = if self.range.low < 0 { bits.next().unwrap_or(0) } else { 0 };
        bits.fold(-sign, |value, bit| 2 * value + bit)
    }
}
