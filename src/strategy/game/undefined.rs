//! Operations that have no value on mathematical integers: `>>>` of a negative number, and the count or the sum of
//! infinitely many. Nor has a recursive call past the depth to which the model was unrolled.
//!
//! Terms are simplified as they are built, so such an operation can vanish from them, as in `x = x` and `mul[0, x]`.
//! Its term is therefore a stand-in, and beside the terms goes the condition under which a stand-in matters. An
//! expression has no value where an operand has none, except that a false conjunct, a true disjunct or the condition
//! of an `else` settles the matter (Kleene's logic). A rule is refused unless that condition is shown never to hold.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::lower::Lowerer;
use super::relation::{Relation, Row};
use crate::budget::{Budget, Stop};
use crate::sat::Backend;
use crate::source::{Code, Diagnostic, Sources, Span};
use crate::strategy::logic::{Interval, Num, NumNode, Prop, PropNode, Ranges, Solver, Terms, Var};

/// Rules are shown to have a value for integers up to this, which is as far as a proof reaches.
pub const MAX_CHECKED_RADIUS: i64 = 1 << 56;
/// An example is first sought this near to zero.
const SMALL_RADIUS: i64 = 8;
const MAX_EXAMPLES: usize = 50;
/// An infinite set has a member beyond this.
const FAR: i64 = 1 << 61;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    UnsignedShift,
    Sum,
    CutOff,
}

/// That the expression at hand has no value where `when` holds, because of the operation at `span`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Undefined {
    pub when: Prop,
    pub operation: Operation,
    pub span: Span,
}

/// A value, with the conditions under which it is only a stand-in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Partial<T> {
    pub value: T,
    pub undefined: Vec<Undefined>,
}

impl<T> From<T> for Partial<T> {
    fn from(value: T) -> Partial<T> {
        Partial { value, undefined: Vec::new() }
    }
}

impl std::ops::Not for Partial<Prop> {
    type Output = Partial<Prop>;

    fn not(self) -> Partial<Prop> {
        Partial { value: !self.value, ..self }
    }
}

impl Lowerer<'_> {
    /// Runs `work`, and keeps what it finds undefined apart from the expression at hand.
    pub fn partial<T, E>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<Partial<T>, E> {
        let outer = std::mem::take(&mut self.undefined);
        let value = work(self);
        let undefined = std::mem::replace(&mut self.undefined, outer);
        Ok(Partial { value: value?, undefined })
    }

    /// The value, on which the expression at hand depends wherever `needed` holds.
    pub fn used_if<T>(&mut self, needed: Prop, partial: Partial<T>) -> T {
        for undefined in partial.undefined {
            let when = self.terms.all([needed, undefined.when]);
            self.note_undefined(Undefined { when, ..undefined });
        }
        partial.value
    }

    /// The value, on which the expression at hand depends.
    pub fn used<T>(&mut self, partial: Partial<T>) -> T {
        self.used_if(Prop::TRUE, partial)
    }

    /// The value, on which the expression at hand depends for each value of the row's variables that meets its guard.
    pub fn used_for_each<T>(&mut self, row: &Row, partial: Partial<T>) -> T {
        for undefined in partial.undefined {
            let guard = self.terms.all([row.guard, undefined.when]);
            let when = self.somewhere(&row.vars, guard);
            self.note_undefined(Undefined { when, ..undefined });
        }
        partial.value
    }

    fn somewhere(&mut self, vars: &[Var], guard: Prop) -> Prop {
        let row = Row { vars: vars.to_vec(), tuple: Vec::new(), guard }.fresh(self.terms);
        self.terms.exists_all(&row.vars, row.guard)
    }

    /// There is one entry for each place, however often a `let` or a call repeats it.
    pub fn note_undefined(&mut self, new: Undefined) {
        if new.when == Prop::FALSE {
            return;
        }
        match self.undefined.iter().position(|old| old.span == new.span && old.operation == new.operation) {
            Some(index) => {
                let either = [self.undefined[index].when, new.when];
                self.undefined[index].when = self.terms.any(either);
            }
            None => self.undefined.push(new),
        }
    }

    /// A conjunction is false if one part has a value and is false, whatever the others are.
    pub fn conjunction(&mut self, parts: Vec<Partial<Prop>>) -> Prop {
        let whole = self.terms.all(parts.iter().map(|part| part.value));
        if parts.iter().all(|part| part.undefined.is_empty()) {
            return whole;
        }
        let mut refutations = Vec::new();
        for part in &parts {
            let is_undefined = self.terms.any(part.undefined.iter().map(|it| it.when));
            refutations.push(self.terms.all([!is_undefined, !part.value]));
        }
        let is_settled = self.terms.any(refutations);
        for part in parts {
            self.used_if(!is_settled, part);
        }
        whole
    }

    /// Notes that the relation has no count and no sum where it is infinite.
    pub fn require_finite(&mut self, relation: &Relation, span: Span) {
        if relation.rows.iter().all(|row| row.vars.is_empty()) {
            return;
        }
        for row in self.distinct(relation) {
            self.require_finite_row(&row, span);
        }
    }

    /// If infinitely many values meet the guard, then some variable has no bound on one side. The guard can then hold
    /// in the limit, and it holds at some far value. Each of the two tests rules out cases that the other cannot.
    pub fn require_finite_row(&mut self, row: &Row, span: Span) {
        for (&var, sign) in row.vars.iter().cartesian_product([1, -1]) {
            let mut limit = Limit { var, sign, bound: &row.vars, known: FxHashMap::default() };
            let in_the_limit = limit.may_hold(self.terms, row.guard);
            if in_the_limit == Prop::FALSE {
                continue;
            }
            let num = self.terms.var(var);
            let shortfall = self.terms.linear(&[(-sign, num)], FAR);
            let is_far = self.terms.at_most_zero(shortfall);
            let holds_far_out = self.terms.all([row.guard, is_far]);
            let has_far_member = self.somewhere(&row.vars, holds_far_out);
            let when = self.terms.all([in_the_limit, has_far_member]);
            self.note_undefined(Undefined { when, operation: Operation::Sum, span });
        }
    }
}

/// What becomes of propositions as `sign * var` grows without end.
struct Limit<'a> {
    var: Var,
    sign: i64,
    /// The variables that may change along with it, itself included.
    bound: &'a [Var],
    known: FxHashMap<Prop, Prop>,
}

impl Limit<'_> {
    /// A proposition without the bound variables that holds wherever this one holds for ever larger values.
    fn may_hold(&mut self, terms: &mut Terms, prop: Prop) -> Prop {
        if !self.is_bound_in(terms.free_in(prop)) {
            return prop;
        }
        if let Some(&known) = self.known.get(&prop) {
            return known;
        }
        let truth = |holds: bool| Prop::TRUE.signed(holds == prop.is_positive());
        let result = match terms[prop].clone() {
            PropNode::All(parts) => {
                let signed = parts.into_iter().map(|part| part.signed(prop.is_positive()));
                let limits = signed.map(|part| self.may_hold(terms, part)).collect_vec();
                if prop.is_positive() { terms.all(limits) } else { terms.any(limits) }
            }
            PropNode::Zero(num) => self.falls(terms, num).map_or(Prop::TRUE, |_| truth(false)),
            PropNode::AtMostZero(num) => self.falls(terms, num).map_or(Prop::TRUE, truth),
            PropNode::Exists(..) => Prop::TRUE,
        };
        self.known.insert(prop, result);
        result
    }

    /// Whether the term falls or grows without end, if it is a multiple of the variable plus a rest that stays.
    fn falls(&self, terms: &Terms, num: Num) -> Option<bool> {
        let mut parts = match &terms[num] {
            NumNode::Linear(parts, _) => parts.clone(),
            _ => vec![(1, num)],
        };
        parts.retain(|&(_, part)| self.is_bound_in(terms.free_in_num(part)));
        let [(factor, part)] = parts[..] else { return None };
        (terms[part] == NumNode::Var(self.var)).then_some(factor.signum() != self.sign)
    }

    fn is_bound_in(&self, free: &[Var]) -> bool {
        free.iter().any(|var| self.bound.contains(var))
    }
}

impl Undefined {
    /// Values of `vars` in the domain at which the operation matters and has no value; none only if there are none.
    pub fn examples(
        &self,
        terms: &mut Terms,
        domain: Prop,
        vars: &[Var],
        budget: &Budget,
    ) -> Result<Vec<Vec<i64>>, Stop> {
        let wanted = terms.all([self.when, domain]);
        let within = |radius| -> Ranges { vars.iter().map(|&var| (var, Interval::around_zero(radius))).collect() };
        let Some(ranges) = terms.narrowed(wanted, &within(MAX_CHECKED_RADIUS)) else { return Ok(Vec::new()) };
        let small = terms.list_near(wanted, &within(SMALL_RADIUS), (vars, vars), MAX_EXAMPLES);
        if !small.is_empty() {
            return Ok(small.rows().map(<[i64]>::to_vec).collect());
        }
        let mut solver = Solver::new(ranges.clone(), &Backend::Auto);
        if let Ok(answer) = solver.assert(terms, wanted).and_then(|()| solver.solve(terms, Prop::TRUE, budget)) {
            return Ok(answer.into_iter().collect());
        }
        let listing = terms.list(wanted, &ranges, vars, 1);
        budget.check()?;
        if listing.is_empty() && listing.gap.is_some() {
            let what = match self.operation {
                Operation::UnsignedShift => "`>>>` is never given a negative number",
                Operation::Sum => "each count and sum is over finitely many integers",
                Operation::CutOff => "the recursion is unrolled deep enough for every position",
            };
            return Err(Stop::Limit(format!("it could not be shown that {what}")));
        }
        Ok(listing.rows().map(<[i64]>::to_vec).collect())
    }

    /// `place` says where, as in " at n = 3", or is empty.
    pub fn error(&self, sources: &Sources, place: &str) -> Diagnostic {
        let (cause, hint) = match self.operation {
            Operation::UnsignedShift => (
                "it shifts a negative number",
                "`>>>` needs a top bit, which the integers of a game lack; write `>>`, or rule negative numbers out",
            ),
            Operation::Sum => (
                "it adds up infinitely many integers",
                "the integers of a game have no ends, so give the set a lower and an upper bound",
            ),
            Operation::CutOff => (
                "the recursion goes deeper than it was unrolled",
                "try a larger `--unroll`; if no depth is enough for all positions, bound them in `valid`",
            ),
        };
        let message = format!("`{}` has no value{place}: {cause}", sources.excerpt(self.span));
        Diagnostic::error(Code::NoValue, message).at(self.span).hint(hint)
    }
}
