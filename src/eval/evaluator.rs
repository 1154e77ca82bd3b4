//! The evaluator's state, and the constructs of any sort: variables, `let` and calls.
//!
//! A time is a position in the unrolled trace, which goes round the loop for ever.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::arithmetic::{Computed, Width};
use super::env::{Env, Frame, Meaning, Memo, Rigid};
use super::rel::{MAX_TUPLES, Rel, TooLarge, Unfinished};
use super::summary::{Summaries, Timing};
use crate::budget::{Budget, Stop};
use crate::instance::{Atom, Instance, State, Tuple};
use crate::model::{Expr, ExprKind, FuncId, Model, Type, VarId};
use crate::source::Span;

/// How deeply expressions may nest, the bodies of called functions included.
const MAX_DEPTH: usize = 100_000;
/// Roughly how many nodes or tuples pass between two looks at the budget.
const POLL_PERIOD: usize = 4096;
/// Remembered calls are dropped once they hold this many tuples.
const MAX_REMEMBERED: usize = 1 << 20;
/// How many values of a variable with hints are tried in each attempt. Hints nearly always settle the
/// matter, and a quantifier in a branch that does not count must not be searched to its end first.
const EFFORTS: [usize; 3] = [16, 1024, MAX_TUPLES];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Formula(bool),
    Int(i64),
    Relation(Rel),
}

/// Why an expression has no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The expression at `span` cannot be worked out; `why` is a clause that follows its text.
    Undecided {
        span: Span,
        why: &'static str,
    },
    Stopped(Stop),
}

impl Failure {
    pub(super) fn too_large(span: Span) -> impl Fn(TooLarge) -> Failure + Copy {
        move |TooLarge| Failure::Undecided { span, why: "has too many tuples to list" }
    }

    pub(super) fn unfinished(span: Span) -> impl Fn(Unfinished) -> Failure + Copy {
        move |why| match why {
            Unfinished::TooLarge => Failure::too_large(span)(TooLarge),
            Unfinished::Stopped(stop) => Failure::Stopped(stop),
        }
    }
}

/// An integer expression whose true value does not fit in the bitwidth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wrap {
    pub span: Span,
    pub value: i64,
    /// `None` when there is none to show, as after a division by zero.
    pub exact: Option<i128>,
}

/// A value with its overflow flag, which is raised only when overflow is forbidden.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Flagged<T> {
    pub value: T,
    pub overflow: bool,
}

impl<T> Flagged<T> {
    pub fn clean(value: T) -> Flagged<T> {
        Flagged { value, overflow: false }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Flagged<U> {
        Flagged { value: change(self.value), overflow: self.overflow }
    }
}

pub(super) type Outcome = Result<Flagged<Value>, Failure>;

/// Where an expression is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Moment {
    pub time: usize,
    /// Whether it stands under an odd number of negations. Only forbidden overflow cares.
    pub negative: bool,
}

impl Moment {
    pub fn positive(time: usize) -> Moment {
        Moment { time, negative: false }
    }

    pub fn at(self, time: usize) -> Moment {
        Moment { time, ..self }
    }
}

/// Gives the values of expressions in one instance, and remembers those that it may need again.
pub struct Evaluator<'a> {
    pub(super) model: &'a Model,
    pub(super) instance: &'a Instance,
    pub(super) width: Width,
    pub(super) no_overflow: bool,
    pub(super) hints: FxHashMap<VarId, Rc<[Rel]>>,
    /// The most values to try for a variable that has hints.
    pub(super) effort: usize,
    budget: &'a Budget,
    summaries: Summaries,
    closed: Memo,
    calls: FxHashMap<(FuncId, Vec<Rigid>, Moment), Outcome>,
    remembered: usize,
    wraps: Vec<Wrap>,
    work: usize,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    /// The instance must have a value of the right arity for each signature and field.
    pub fn new(model: &'a Model, instance: &'a Instance, no_overflow: bool, budget: &'a Budget) -> Evaluator<'a> {
        Evaluator {
            model,
            instance,
            width: Width::of(instance),
            no_overflow,
            hints: super::binder::hints(model, instance),
            effort: EFFORTS[0],
            budget,
            summaries: Summaries::default(),
            closed: Memo::default(),
            calls: FxHashMap::default(),
            remembered: 0,
            wraps: Vec::new(),
            work: 0,
            depth: 0,
        }
    }

    /// The same evaluator with arithmetic that does not wrap. `Int` holds the atoms that it did.
    pub fn without_wrapping(self) -> Evaluator<'a> {
        Evaluator { width: self.width.widened(), ..self }
    }

    /// The value of `expr` at a position of the unrolled trace.
    pub fn value(&mut self, expr: &Expr, env: &Env, time: usize) -> Result<Value, Failure> {
        let mut outcome = self.eval(expr, env, Moment::positive(time));
        for effort in &EFFORTS[1..] {
            if matches!(outcome, Err(Failure::Undecided { .. })) && !self.hints.is_empty() {
                self.effort = *effort;
                self.forget_failures(env);
                outcome = self.eval(expr, env, Moment::positive(time));
            }
        }
        self.effort = EFFORTS[0];
        outcome.map(|flagged| flagged.value)
    }

    fn forget_failures(&mut self, env: &Env) {
        self.calls.retain(|_, outcome| outcome.is_ok());
        for memo in env.memos().chain([&self.closed]) {
            memo.borrow_mut().retain(|_, outcome| outcome.is_ok());
        }
    }

    /// The expressions that have wrapped so far, each with its first such value. Operands that could not
    /// change a result are not evaluated, and so are not among them.
    pub fn wraps(&self) -> &[Wrap] {
        &self.wraps
    }

    /// Notes an overflow, and flags it if that is forbidden.
    pub(super) fn computed(&mut self, computed: Computed, span: Span, operands_overflow: bool) -> Flagged<i64> {
        if computed.overflowed() {
            self.note(Wrap { span, value: computed.value, exact: computed.exact });
        }
        Flagged { value: computed.value, overflow: operands_overflow || (self.no_overflow && computed.overflowed()) }
    }

    fn note(&mut self, wrap: Wrap) {
        if self.wraps.iter().all(|known| known.span != wrap.span) {
            self.wraps.push(wrap);
        }
    }

    pub(super) fn spend(&mut self, work: usize) -> Result<(), Failure> {
        self.poll(work).map_err(Failure::Stopped)
    }

    /// Counts work, and looks at the budget now and then.
    pub(super) fn poll(&mut self, work: usize) -> Result<(), Stop> {
        self.work += work;
        if self.work < POLL_PERIOD {
            return Ok(());
        }
        self.work = 0;
        self.budget.check()
    }

    pub(super) fn flipped(&self, moment: Moment) -> Moment {
        Moment { negative: self.no_overflow && !moment.negative, ..moment }
    }

    pub(super) fn state(&self, time: usize) -> &'a State {
        &self.instance.states[self.earliest(time, 0)]
    }

    /// The first lap of the loop from which values with this much past repeat.
    fn lap(&self, past: usize) -> Range<usize> {
        let states = self.instance.states.len();
        let start = self.instance.loop_to.unwrap_or(states - 1);
        let shift = past.min(MAX_DEPTH) * (states - start);
        start + shift..states + shift
    }

    /// The earliest time with the same value as `time`.
    fn earliest(&self, time: usize, past: usize) -> usize {
        let lap = self.lap(past);
        if time < lap.end { time } else { lap.start + (time - lap.start) % lap.len() }
    }

    /// The times from `time` on that show every value that `expr` will ever take.
    pub(super) fn future(&mut self, expr: &Expr, env: &Env, time: usize) -> Range<usize> {
        let past = self.timing(expr, env).past;
        let lap = self.lap(past);
        time..time.max(lap.start) + lap.len()
    }

    fn timing(&mut self, expr: &Expr, env: &Env) -> Timing {
        let summary = self.summaries.of(self.model, expr);
        if summary.free.is_empty() { summary.timing } else { summary.timing.around(env.timing()) }
    }

    /// Whether `expr` depends on a universal variable over plain `Int`.
    pub(super) fn is_universal(&mut self, expr: &Expr, env: &Env) -> bool {
        let summary = self.summaries.of(self.model, expr);
        summary.free.iter().filter_map(|&var| env.binder(&[var])).any(|frame| match &frame.meaning {
            Meaning::Rigid(rigid) => rigid.universal,
            Meaning::Substituted(value, home) => self.is_universal(value, home),
            Meaning::Changing { .. } => false,
        })
    }

    pub(super) fn eval(&mut self, expr: &Expr, env: &Env, moment: Moment) -> Outcome {
        self.lookup(expr, env, moment, false)
    }

    /// For an expression that will be read again under the very same bindings.
    pub(super) fn eval_shared(&mut self, expr: &Expr, env: &Env, moment: Moment) -> Outcome {
        self.lookup(expr, env, moment, true)
    }

    fn lookup(&mut self, expr: &Expr, env: &Env, moment: Moment, shared: bool) -> Outcome {
        self.spend(1)?;
        if let ExprKind::Var(_) = expr.kind {
            return self.descend(expr, env, moment);
        }
        let summary = self.summaries.of(self.model, expr);
        let frame = env.binder(&summary.free);
        let timing = if frame.is_some() { summary.timing.around(env.timing()) } else { summary.timing };
        // Times with the same value share one entry: the earliest of them.
        let time = if timing.varies { self.earliest(moment.time, timing.past) } else { 0 };
        // Only a formula can depend on the negations around it.
        let moment = Moment { time, negative: moment.negative && expr.ty == Type::Formula };
        // What depends on the innermost variable is read once for each binding, and so is not worth remembering.
        if !shared && frame.is_some_and(|frame| env.is_top(frame)) {
            return self.descend(expr, env, moment);
        }
        let key = (expr.identity(), moment);
        if let Some(known) = self.memo(frame).borrow().get(&key) {
            return known.clone();
        }
        let outcome = self.descend(expr, env, moment);
        self.memo(frame).borrow_mut().insert(key, outcome.clone());
        outcome
    }

    /// Where values are kept that this frame settles; with no frame, those of closed expressions.
    fn memo<'m>(&'m self, frame: Option<&'m Frame>) -> &'m Memo {
        frame.map_or(&self.closed, |frame| &frame.memo)
    }

    fn descend(&mut self, expr: &Expr, env: &Env, moment: Moment) -> Outcome {
        if self.depth >= MAX_DEPTH {
            return Err(Failure::Stopped(Stop::Limit(format!("expressions nest more than {MAX_DEPTH} deep"))));
        }
        self.depth += 1;
        let outcome = self.compute(expr, env, moment);
        self.depth -= 1;
        outcome
    }

    fn compute(&mut self, expr: &Expr, env: &Env, moment: Moment) -> Outcome {
        match (&expr.kind, &expr.ty) {
            (ExprKind::Var(var), _) => match env.binder(&[*var]).map(|frame| &frame.meaning) {
                Some(Meaning::Rigid(rigid)) => Ok(rigid.value.clone().map(Value::Relation)),
                Some(Meaning::Substituted(value, home)) => self.eval_shared(value, home, moment),
                Some(Meaning::Changing { values, laps }) => {
                    Ok(Flagged::clean(Value::Relation(values[self.earliest(moment.time, *laps)].clone())))
                }
                None => Err(Failure::Undecided { span: expr.span, why: "has no value here" }),
            },
            (ExprKind::Let { var, value, body }, _) => {
                let timing = self.timing(value, env);
                self.eval(body, &env.with_substituted(*var, value, env, timing), moment)
            }
            (ExprKind::Call(func, arguments), _) => {
                let earlier = self.wraps.len();
                let outcome = self.call(*func, arguments, expr.span, env, moment);
                // What wraps inside the library, as in `plus`, is blamed on the call.
                for wrap in self.wraps.split_off(earlier) {
                    let span = if self.model.sources.in_library(wrap.span) { expr.span } else { wrap.span };
                    self.note(Wrap { span, ..wrap });
                }
                outcome
            }
            (_, Type::Formula) => Ok(Flagged::clean(Value::Formula(self.compute_formula(expr, env, moment)?))),
            (ExprKind::If { condition, then, otherwise }, _) => {
                let branch = if self.holds(condition, env, Moment::positive(moment.time))? { then } else { otherwise };
                match expr.ty {
                    Type::Int => self.eval(branch, env, moment),
                    // A bare number does not pass through a choice between sets.
                    _ => Ok(self.relation(branch, env, moment.time)?.map(Value::Relation)),
                }
            }
            (_, Type::Int) => Ok(self.compute_integer(expr, env, moment.time)?.map(Value::Int)),
            (_, Type::Relation { .. }) => {
                let relation = self.compute_relation(expr, env, moment.time)?;
                self.spend(relation.value.weight())?;
                Ok(relation.map(Value::Relation))
            }
        }
    }

    fn call(&mut self, id: FuncId, arguments: &[Expr], span: Span, env: &Env, moment: Moment) -> Outcome {
        let func = &self.model[id];
        let mut inner =
            env.enter(id).ok_or(Failure::Undecided { span, why: "is a recursive call, which needs `--unroll`" })?;
        let Some(values) = self.present_values(id, arguments, env, moment.time) else {
            for (param, argument) in func.param_vars().zip(arguments) {
                inner = inner.with_substituted(param, argument, env, self.timing(argument, env));
            }
            return self.eval(&func.body, &inner, moment);
        };
        let key = (id, values, moment);
        if let Some(known) = self.calls.get(&key) {
            return known.clone();
        }
        for (param, value) in func.param_vars().zip(&key.1) {
            self.remembered += 1 + value.value.value.weight();
            inner = inner.with_rigid(param, value.clone());
        }
        let outcome = self.eval(&func.body, &inner, moment);
        if let Ok(Flagged { value: Value::Relation(result), .. }) = &outcome {
            self.remembered += result.weight();
        }
        if self.remembered > MAX_REMEMBERED {
            self.calls = FxHashMap::default();
            self.remembered = 0;
        }
        self.calls.insert(key, outcome.clone());
        outcome
    }

    /// The values of the arguments, if they have any and the function reads them in the present state only.
    fn present_values(&mut self, func: FuncId, arguments: &[Expr], env: &Env, time: usize) -> Option<Vec<Rigid>> {
        let travels = self.summaries.of_body(self.model, func).travels;
        let value = |argument| {
            if travels && self.timing(argument, env).varies {
                return None;
            }
            let value = self.relation_or_number(argument, env, time).ok()?;
            Some(Rigid { value, universal: self.no_overflow && self.is_universal(argument, env) })
        };
        arguments.iter().map(value).collect()
    }

    pub(super) fn holds(&mut self, formula: &Expr, env: &Env, moment: Moment) -> Result<bool, Failure> {
        Ok(self.eval(formula, env, moment)?.value == Value::Formula(true))
    }

    pub(super) fn integer(&mut self, expr: &Expr, env: &Env, time: usize) -> Result<Flagged<i64>, Failure> {
        match self.eval(expr, env, Moment::positive(time))? {
            Flagged { value: Value::Int(value), overflow } => Ok(Flagged { value, overflow }),
            _ => Err(ill_sorted(expr)),
        }
    }

    pub(super) fn relation(&mut self, expr: &Expr, env: &Env, time: usize) -> Result<Flagged<Rel>, Failure> {
        Ok(self.relation_or_number(expr, env, time)?.map(|value| self.as_set(value)))
    }

    /// At bitwidth 0 a number has no atom. It still reaches a sum or an `=` through names and calls, as a
    /// singleton that is an empty set for every other use.
    pub(super) fn is_bare_number(&self, value: &Rel) -> bool {
        let is_number = |tuple: &Tuple| matches!(tuple[..], [Atom::Int(_)]);
        !self.width.has_atom(0) && value.first_tuples(1).iter().any(is_number)
    }

    pub(super) fn as_set(&self, value: Rel) -> Rel {
        if self.is_bare_number(&value) { Rel::empty(1) } else { value }
    }

    /// The value of a relation, which may be [a bare number](Self::is_bare_number).
    pub(super) fn relation_or_number(&mut self, expr: &Expr, env: &Env, time: usize) -> Result<Flagged<Rel>, Failure> {
        match self.eval(expr, env, Moment::positive(time))? {
            Flagged { value: Value::Relation(value), overflow } => Ok(Flagged { value, overflow }),
            _ => Err(ill_sorted(expr)),
        }
    }
}

/// The type checker rules this out.
pub(super) fn ill_sorted(expr: &Expr) -> Failure {
    Failure::Undecided { span: expr.span, why: "is not of the sort that its place asks for" }
}
