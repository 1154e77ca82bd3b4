//! Reads a formula about a trace on the first few states of a play.
//!
//! Takes a [`Window`], in which each state is a list of expressions. Gives a [`Truth`]: formulas over those expressions
//! with no state, move or temporal operator left in them. All four ways of writing time come out alike.

mod binders;
mod blame;
mod build;
mod relations;
mod rows;
mod truth;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use itertools::Itertools;

pub use blame::Accusation;
pub use build::{Builder, disjuncts, is_false, is_same, is_true};
pub use truth::Truth;

use super::layout::{Frame, Layout};
use super::obstacle;
use crate::budget::Budget;
use crate::model::{
    BinaryOp, Bound, Expr, ExprKind, Multiplicity, Quantifier, Shape, TemporalBinaryOp, TemporalOp, Type, VarId,
};
use crate::problem::Halt;
use rows::{Algebra, Rows};

/// The budget is polled once for so many nodes.
const NODES_PER_POLL: u32 = 256;

/// What follows the last state of a window.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    /// Anything.
    Open,
    /// Nothing: an order ends there, and with `var` the state repeats.
    Closed,
    /// As `Closed`, but with `var` nothing is known of the step from that state.
    Halted,
}

#[derive(Clone, Copy)]
pub struct Window<'a> {
    /// At least one.
    pub frames: &'a [Frame],
    pub end: End,
}

/// What the variables stand for.
#[derive(Clone, Default)]
struct Env(Option<Rc<(VarId, Meaning, Env)>>);

enum Meaning {
    Value(Rows),
    /// Read where it is used, since that may be in another state.
    Expr(Expr, Env),
}

impl Env {
    fn with(&self, var: VarId, meaning: Meaning) -> Env {
        Env(Some(Rc::new((var, meaning, self.clone()))))
    }

    fn get(&self, var: VarId) -> &Meaning {
        let mut entries = std::iter::successors(self.0.as_ref(), |entry| entry.2.0.as_ref());
        &entries.find(|entry| entry.0 == var).expect("the formula is closed").1
    }
}

/// Where an expression is read.
#[derive(Clone, Default)]
struct Place {
    env: Env,
    /// With `var`, the index of the present state.
    now: usize,
}

impl Place {
    fn at(&self, now: usize) -> Place {
        Place { env: self.env.clone(), now }
    }
}

pub struct Unroller<'a> {
    layout: &'a Layout<'a>,
    build: &'a Builder,
    algebra: Algebra<'a>,
    window: Window<'a>,
    budget: &'a Budget,
    /// The conditions under which the atoms that are bound here exist.
    assumed: RefCell<Vec<Expr>>,
    visited: Cell<u32>,
}

impl<'a> Unroller<'a> {
    pub fn new(layout: &'a Layout, build: &'a Builder, window: Window<'a>, budget: &'a Budget) -> Unroller<'a> {
        let algebra = Algebra { model: layout.model, build };
        Unroller { layout, build, algebra, window, budget, assumed: RefCell::default(), visited: Cell::new(0) }
    }

    /// Reads a closed formula.
    pub fn read(&self, formula: &Expr) -> Result<Truth, Halt> {
        self.formula(formula, &Place::default())
    }

    /// Reads a formula in the last state. `state` is its one free variable, or with `var` there is none.
    pub fn read_in_last(&self, formula: &Expr, state: Option<VarId>) -> Result<Truth, Halt> {
        let mut place = Place::default().at(self.last());
        if let Some(var) = state {
            let atom = self.algebra.atom(rows::Moment::state(self.last()), self.build.known(true));
            place.env = place.env.with(var, Meaning::Value(vec![atom]));
        }
        self.formula(formula, &place)
    }

    fn last(&self) -> usize {
        self.window.frames.len() - 1
    }

    /// What a variable, a `let` or a call stands for, and where to read that. Calls of the library that have nothing to
    /// do with time stay calls.
    fn unfolded<'e>(&'e self, expr: &'e Expr, place: &'e Place) -> Result<Option<(&'e Expr, Place)>, Halt> {
        let visited = self.visited.get().wrapping_add(1);
        self.visited.set(visited);
        if visited.is_multiple_of(NODES_PER_POLL) {
            self.budget.check()?;
        }
        let lazily = |value: &Expr| Meaning::Expr(value.clone(), place.env.clone());
        let (body, env) = match &expr.kind {
            ExprKind::Var(var) => match place.env.get(*var) {
                Meaning::Expr(value, env) => (value, env.clone()),
                Meaning::Value(_) => return Ok(None),
            },
            ExprKind::Let { var, value, body } => (body, place.env.with(*var, lazily(value))),
            ExprKind::Call(func, arguments) if !self.layout.is_timeless_library(*func) => {
                let func = &self.layout.model[*func];
                let bound = func.param_vars().zip(arguments);
                (&func.body, bound.fold(Env::default(), |env, (var, value)| env.with(var, lazily(value))))
            }
            _ => return Ok(None),
        };
        Ok(Some((body, Place { env, now: place.now })))
    }

    fn formula(&self, formula: &Expr, place: &Place) -> Result<Truth, Halt> {
        if let Some((body, place)) = self.unfolded(formula, place)? {
            return self.formula(body, &place);
        }
        let build = self.build;
        let read = |part: &Expr| self.formula(part, place);
        let each = |parts: &[Expr]| parts.iter().map(read).collect::<Result<Vec<_>, _>>();
        Ok(match &formula.kind {
            ExprKind::Not(inner) => build.negation(&read(inner)?),
            ExprKind::And(parts) => build.all(each(parts)?),
            ExprKind::Or(parts) => build.any(each(parts)?),
            ExprKind::Implies(condition, conclusion) => match read(condition)? {
                condition if is_false(&condition.may) => build.known(true),
                condition => build.implication(&condition, &read(conclusion)?),
            },
            ExprKind::Iff(a, b) => {
                let other = read(b)?;
                build.either(&read(a)?, &other, &build.negation(&other))
            }
            ExprKind::If { condition, then, otherwise } => {
                build.either(&read(condition)?, &read(then)?, &read(otherwise)?)
            }
            ExprKind::Size(size, set) => self.algebra.sized(*size, &self.relation(set, place)?),
            ExprKind::Equal(a, b) => self.algebra.equal(&self.relation(a, place)?, &self.relation(b, place)?),
            ExprKind::In(part, Bound { multiplicity, shape: Shape::Plain(whole) }) => {
                self.membership(&self.relation(part, place)?, *multiplicity, &self.relation(whole, place)?)
            }
            ExprKind::Disjoint(parts) => {
                let parts: Vec<Rows> = parts.iter().map(|part| self.relation(part, place)).try_collect()?;
                build.all(parts.iter().array_combinations().map(|[a, b]| self.are_apart(a, b)))
            }
            ExprKind::Quantified { quantifier, decls, body } => self.quantified(*quantifier, decls, body, place)?,
            ExprKind::Temporal(..) | ExprKind::TemporalBinary(..) if self.layout.is_ordered() => {
                return Err(obstacle("the model has both an ordering of states and a temporal operator", formula.span));
            }
            ExprKind::Temporal(op, body) => self.temporal(*op, body, place)?,
            ExprKind::TemporalBinary(op, left, right) => self.temporal_binary(*op, left, right, place)?,
            _ => self.rebuilt(formula, place)?.map_or_else(|| build.unknown(), Truth::exactly),
        })
    }

    fn membership(&self, part: &Rows, multiplicity: Multiplicity, whole: &Rows) -> Truth {
        let has_size = match multiplicity {
            Multiplicity::Set => self.build.known(true),
            Multiplicity::Lone => self.algebra.sized(Quantifier::Lone, part),
            Multiplicity::One => self.algebra.sized(Quantifier::One, part),
            Multiplicity::Some => self.algebra.sized(Quantifier::Some, part),
        };
        self.build.all([self.algebra.subset(part, whole), has_size])
    }

    fn are_apart(&self, a: &Rows, b: &Rows) -> Truth {
        self.algebra.sized(Quantifier::No, &self.algebra.binary(BinaryOp::Intersection, a, b))
    }

    /// The same operator on the operands' values; `None` if one is not known.
    fn rebuilt(&self, expr: &Expr, place: &Place) -> Result<Option<Expr>, Halt> {
        let operands: Vec<_> = expr.children().into_iter().map(|operand| self.value(operand, place)).try_collect()?;
        Ok(operands.into_iter().collect::<Option<Vec<_>>>().map(|operands| self.build.like(expr, &operands)))
    }

    /// An expression of any sort that holds no atom of time; `None` if it is not known.
    fn value(&self, expr: &Expr, place: &Place) -> Result<Option<Expr>, Halt> {
        match expr.ty {
            Type::Formula => Ok(self.formula(expr, place)?.exact().cloned()),
            Type::Int => self.number(expr, place),
            Type::Relation { arity, .. } => {
                let rows = self.relation(expr, place)?;
                if rows.iter().any(|row| row.width() < arity) {
                    let text = self.layout.model.sources.excerpt(expr.span);
                    return Err(obstacle(
                        format!("`{text}` holds states or moves where they cannot be followed"),
                        expr.span,
                    ));
                }
                Ok(self.algebra.expression(&rows, arity))
            }
        }
    }

    fn number(&self, number: &Expr, place: &Place) -> Result<Option<Expr>, Halt> {
        if let Some((body, place)) = self.unfolded(number, place)? {
            return self.number(body, &place);
        }
        match &number.kind {
            ExprKind::Count(set) => Ok(self.algebra.count(&self.relation(set, place)?)),
            ExprKind::Sum { decls, body } => self.sum(decls, body, place),
            _ => self.rebuilt(number, place),
        }
    }

    /// Reads what is said of the newest state. A line about the step from there counts only once that step is in the
    /// window: otherwise its guards would forbid the move *into* a state from which the step cannot be taken.
    fn once_settled(&self, formula: &Expr, place: &Place) -> Result<Truth, Halt> {
        let mut lines = Vec::new();
        for line in formula.conjuncts() {
            let truth = self.formula(line, place)?;
            lines.push(if truth.exact().is_some() { truth } else { self.build.unknown() });
        }
        Ok(self.build.all(lines))
    }

    /// The index of the state after this one, which is past the window if that is open.
    fn after(&self, now: usize) -> usize {
        if self.window.end == End::Closed { self.last().min(now + 1) } else { now + 1 }
    }

    /// The formula in each state from now on, and then in those past the window.
    fn future(&self, formula: &Expr, place: &Place) -> Result<Vec<Truth>, Halt> {
        let earlier = (place.now..self.last()).map(|now| self.formula(formula, &place.at(now)));
        let mut values: Vec<Truth> = earlier.try_collect()?;
        if place.now <= self.last() {
            values.push(self.once_settled(formula, &place.at(self.last()))?);
        }
        if self.window.end == End::Open || place.now > self.last() {
            values.push(self.build.unknown());
        }
        Ok(values)
    }

    /// The formula now, and then in each earlier state.
    fn past(&self, formula: &Expr, place: &Place) -> Result<Vec<Truth>, Halt> {
        (0..=place.now).rev().map(|now| self.formula(formula, &place.at(now))).collect()
    }

    fn temporal(&self, op: TemporalOp, body: &Expr, place: &Place) -> Result<Truth, Halt> {
        Ok(match op {
            TemporalOp::Always => self.build.all(self.future(body, place)?),
            TemporalOp::Eventually => self.build.any(self.future(body, place)?),
            TemporalOp::Historically => self.build.all(self.past(body, place)?),
            TemporalOp::Once => self.build.any(self.past(body, place)?),
            TemporalOp::After => self.formula(body, &place.at(self.after(place.now)))?,
            TemporalOp::Before if place.now == 0 => self.build.known(false),
            TemporalOp::Before => self.formula(body, &place.at(place.now - 1))?,
        })
    }

    fn temporal_binary(&self, op: TemporalBinaryOp, left: &Expr, right: &Expr, place: &Place) -> Result<Truth, Halt> {
        use TemporalBinaryOp::*;
        let build = self.build;
        let read =
            |side| if matches!(op, Until | Releases) { self.future(side, place) } else { self.past(side, place) };
        let is_strong = matches!(op, Until | Since);
        let mut value = build.known(!is_strong);
        for (left, right) in read(left)?.into_iter().zip(read(right)?).rev() {
            value = match is_strong {
                true => build.any([right, build.all([left, value])]),
                false => build.all([right, build.any([left, value])]),
            };
        }
        Ok(value)
    }
}
