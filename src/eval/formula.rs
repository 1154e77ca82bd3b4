//! The truth of formulas, in three values: one that is undecided leaves the whole undecided only if
//! the whole depends on it.

use itertools::Itertools;

use super::binder::Search;
use super::evaluator::{Evaluator, Failure, Flagged, Moment, Value, ill_sorted};
use super::range::has_multiplicity;
use super::rel::TooLarge;
use super::{Env, Rel};
use crate::model::{Bound, Comparison, Decl, Expr, ExprKind, Quantifier, TemporalBinaryOp, TemporalOp};

type Truth = Result<bool, Failure>;

/// A disjunction in the making, which remembers its first undecided member.
#[derive(Default)]
pub struct Kleene(Option<Failure>);

impl Kleene {
    /// Fails only when the work must stop.
    pub fn is_true(&mut self, member: Truth) -> Truth {
        match member {
            Err(undecided @ Failure::Undecided { .. }) => {
                self.0.get_or_insert(undecided);
                Ok(false)
            }
            known => known,
        }
    }

    /// The result when no member was true.
    pub fn otherwise_false(self) -> Truth {
        self.0.map_or(Ok(false), Err)
    }
}

fn any<T>(members: impl IntoIterator<Item = T>, mut truth: impl FnMut(T) -> Truth) -> Truth {
    let mut any = Kleene::default();
    for member in members {
        if any.is_true(truth(member))? {
            return Ok(true);
        }
    }
    any.otherwise_false()
}

fn all<T>(members: impl IntoIterator<Item = T>, mut truth: impl FnMut(T) -> Truth) -> Truth {
    any(members, |member| Ok(!truth(member)?)).map(|failed| !failed)
}

fn allows(quantifier: Quantifier, size_up_to_two: usize) -> bool {
    match quantifier {
        Quantifier::No => size_up_to_two == 0,
        Quantifier::Lone => size_up_to_two <= 1,
        Quantifier::One => size_up_to_two == 1,
        Quantifier::Some | Quantifier::All => size_up_to_two >= 1,
    }
}

impl Evaluator<'_> {
    pub(super) fn compute_formula(&mut self, formula: &Expr, env: &Env, moment: Moment) -> Truth {
        match &formula.kind {
            ExprKind::Not(inner) => self.literal((inner, false), env, moment),
            ExprKind::And(parts) => all(parts, |part| self.holds(part, env, moment)),
            ExprKind::Or(parts) => any(parts, |part| self.holds(part, env, moment)),
            ExprKind::Implies(a, b) => any([(a, false), (b, true)], |literal| self.literal(literal, env, moment)),
            ExprKind::Iff(a, b) => self.clauses([[(a, false), (b, true)], [(b, false), (a, true)]], env, moment),
            ExprKind::If { condition, then, otherwise } => {
                self.clauses([[(condition, false), (then, true)], [(condition, true), (otherwise, true)]], env, moment)
            }
            ExprKind::Quantified { quantifier, decls, body } => self.quantified(*quantifier, decls, body, env, moment),
            ExprKind::Temporal(op, inner) => self.temporal(*op, inner, env, moment),
            ExprKind::TemporalBinary(op, left, right) => {
                // `releases` and `triggered` are `until` and `since` with both sides and the result negated.
                let wanted = matches!(op, TemporalBinaryOp::Until | TemporalBinaryOp::Since);
                let times: Vec<usize> = match op {
                    TemporalBinaryOp::Until | TemporalBinaryOp::Releases => {
                        self.future(formula, env, moment.time).collect()
                    }
                    TemporalBinaryOp::Since | TemporalBinaryOp::Triggered => (0..=moment.time).rev().collect(),
                };
                Ok(self.lasts_until([left, right], wanted, &times, env, moment)? == wanted)
            }
            ExprKind::Compare(comparison, left, right) => self.compare(*comparison, left, right, env, moment),
            ExprKind::In(left, bound) => self.membership(left, bound, env, moment),
            _ => self.relation_test(formula, env, moment),
        }
    }

    /// The formula, or its negation if the flag is false.
    fn literal(&mut self, (formula, wanted): (&Expr, bool), env: &Env, moment: Moment) -> Truth {
        let moment = if wanted { moment } else { self.flipped(moment) };
        Ok(self.holds(formula, env, moment)? == wanted)
    }

    fn holds_shared(&mut self, formula: &Expr, env: &Env, moment: Moment) -> Truth {
        Ok(self.eval_shared(formula, env, moment)?.value == Value::Formula(true))
    }

    /// A conjunction of disjunctions of literals, in which a formula may stand twice.
    fn clauses(&mut self, clauses: [[(&Expr, bool); 2]; 2], env: &Env, moment: Moment) -> Truth {
        all(clauses, |clause| {
            any(clause, |(formula, wanted)| {
                let moment = if wanted { moment } else { self.flipped(moment) };
                Ok(self.holds_shared(formula, env, moment)? == wanted)
            })
        })
    }

    fn quantified(&mut self, quantifier: Quantifier, decls: &[Decl], body: &Expr, env: &Env, moment: Moment) -> Truth {
        let search = |universal: bool| Search { decls, time: moment.time, hinted: true, universal };
        match quantifier {
            Quantifier::Some => {
                self.search(search(moment.negative), env, &mut |this, env| this.holds(body, env, moment))
            }
            Quantifier::All | Quantifier::No => {
                let literal = (body, quantifier == Quantifier::All);
                let mut fails = |this: &mut Self, env: &Env| Ok(!this.literal(literal, env, moment)?);
                Ok(!self.search(search(!moment.negative), env, &mut fails)?)
            }
            // These count the tuples of a comprehension, whose body starts out positive.
            Quantifier::Lone | Quantifier::One => {
                let mut found = 0;
                self.search(search(false), env, &mut |this, env| {
                    found += usize::from(this.holds(body, env, Moment::positive(moment.time))?);
                    Ok(found == 2)
                })?;
                Ok(allows(quantifier, found))
            }
        }
    }

    fn temporal(&mut self, op: TemporalOp, inner: &Expr, env: &Env, moment: Moment) -> Truth {
        let now = moment.time;
        let future = self.future(inner, env, now);
        let mut holds_at = |time| self.holds_shared(inner, env, moment.at(time));
        match op {
            TemporalOp::Always => all(future, holds_at),
            TemporalOp::Eventually => any(future, holds_at),
            TemporalOp::After => holds_at(now + 1),
            TemporalOp::Historically => all(0..=now, holds_at),
            TemporalOp::Once => any(0..=now, holds_at),
            TemporalOp::Before => Ok(now > 0 && holds_at(now - 1)?),
        }
    }

    /// Whether `right` is `wanted` at one of the times, and `left` is at all the times before that one.
    fn lasts_until(&mut self, sides: [&Expr; 2], wanted: bool, times: &[usize], env: &Env, moment: Moment) -> Truth {
        let [left, right] = sides;
        let mut reached = Kleene::default();
        let mut broken = Kleene::default();
        for &time in times {
            let mut is_wanted = |side| Ok(self.holds_shared(side, env, moment.at(time))? == wanted);
            if reached.is_true(is_wanted(right))? {
                return broken.otherwise_false().map(|broken| !broken);
            }
            if broken.is_true(is_wanted(left).map(|lasts| !lasts))? {
                break;
            }
        }
        reached.otherwise_false()
    }

    fn compare(&mut self, comparison: Comparison, left: &Expr, right: &Expr, env: &Env, moment: Moment) -> Truth {
        let (a, b) = (self.integer(left, env, moment.time)?, self.integer(right, env, moment.time)?);
        let plain = match comparison {
            Comparison::Equal => a.value == b.value,
            Comparison::Less => a.value < b.value,
            Comparison::LessOrEqual => a.value <= b.value,
            Comparison::Greater => a.value > b.value,
            Comparison::GreaterOrEqual => a.value >= b.value,
        };
        let sides = [(left, a.overflow), (right, b.overflow)];
        let overflowing = sides.into_iter().filter_map(|(side, overflows)| overflows.then_some(side));
        Ok(self.despite(overflowing, plain, env, moment))
    }

    fn membership(&mut self, left: &Expr, bound: &Bound, env: &Env, moment: Moment) -> Truth {
        let Flagged { value, overflow } = self.relation(left, env, moment.time)?;
        let range = self.range(&bound.shape, env, moment.time)?;
        // The operand may have been remembered, which costs nothing, but the test reads all of it.
        self.spend(value.weight())?;
        let plain = has_multiplicity(&value, bound.multiplicity)
            && range.value.admits(&value).map_err(Failure::too_large(left.span))?;
        let mut overflowing = if overflow { vec![left] } else { Vec::new() };
        if range.overflow {
            bound.shape.for_each_expr(&mut |part| overflowing.push(part));
            overflowing.retain(|part| self.relation(part, env, moment.time).is_ok_and(|part| part.overflow));
        }
        Ok(self.despite(overflowing, plain, env, moment))
    }

    /// A test whose operands are all relations.
    fn relation_test(&mut self, test: &Expr, env: &Env, moment: Moment) -> Truth {
        let mut values = Vec::new();
        let mut overflowing = Vec::new();
        for operand in test.children() {
            let Flagged { value, overflow } = self.relation_or_number(operand, env, moment.time)?;
            values.push(value);
            if overflow {
                overflowing.push(operand);
            }
        }
        let equates_numbers =
            matches!(test.kind, ExprKind::Equal(..)) && values.iter().all(|value| self.is_bare_number(value));
        if !equates_numbers {
            values = values.into_iter().map(|value| self.as_set(value)).collect();
        }
        let plain = match (&test.kind, values.as_slice()) {
            (ExprKind::Size(quantifier, _), [rel]) => Ok(allows(*quantifier, rel.size_up_to_two())),
            (ExprKind::Equal(..), [left, right]) => left.equals(right),
            (ExprKind::Disjoint(_), all) => are_disjoint(all),
            (ExprKind::TotalOrder { set, .. }, parts)
                if self.model.is_union_of_parts(set) && parts.iter().all(Rel::is_empty) =>
            {
                Ok(true)
            }
            (ExprKind::TotalOrder { .. }, [set, first, next]) => is_total_order(set, first, next),
            _ => return Err(ill_sorted(test)),
        };
        Ok(self.despite(overflowing, plain.map_err(Failure::too_large(test.span))?, env, moment))
    }

    /// The truth of a test some of whose operands may have overflowed. An overflow makes the test go against
    /// the formula around it, unless it comes from a universal integer, whose binding is then ignored.
    fn despite<'e>(
        &mut self,
        overflowing: impl IntoIterator<Item = &'e Expr>,
        plain: bool,
        env: &Env,
        moment: Moment,
    ) -> bool {
        let forced = overflowing.into_iter().map(|operand| self.is_universal(operand, env) != moment.negative);
        forced.reduce(|a, b| a && b).unwrap_or(plain)
    }
}

pub fn are_disjoint(rels: &[Rel]) -> Result<bool, TooLarge> {
    for [a, b] in rels.iter().array_combinations() {
        if !a.intersection(b)?.is_empty() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether `next` is exactly a path that starts at `first` and passes each atom of `set` once.
fn is_total_order(set: &Rel, first: &Rel, next: &Rel) -> Result<bool, TooLarge> {
    let size = set.count()?;
    if size == 0 || next.count()? != size - 1 {
        return Ok(false);
    }
    let mut path = Vec::new();
    let mut here = first.clone();
    while here.size_up_to_two() == 1 && (path.len() as i128) < size {
        path.extend(here.first_tuples(1));
        here = here.join(next)?;
        if path.len() > super::rel::MAX_TUPLES {
            return Err(TooLarge);
        }
    }
    Ok(here.is_empty() && path.iter().all_unique() && Rel::of_tuples(1, path).equals(set)?)
}
