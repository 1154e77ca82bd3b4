//! Splits facts and goals into the members that an unsat core is made of.
//!
//! The split goes through calls, `let`, blocks, `all`, `always`, `after` and the right side of `implies`, and
//! through their duals under a negation. It enters `some` at the top of the goal, where the parameters of a `run`
//! and the variables of an assertion stand. In a model with time it also goes through `eventually`, `some` and `or`
//! where they lead to lines of their own, as the step leads to the lines of its events. It never enters the library.
//!
//! A member that is switched off stands for `true`. It is never under a negation, so switching one off only weakens
//! the constraint, and with every member switched off the constraint says nothing.

use super::build::Builder;
use super::quantify::Binding;
use super::{Halt, Members, Op, Term};
use crate::model::machine::Time;
use crate::model::{Decl, Expr, ExprKind, Model, Quantifier, TemporalOp};
use crate::source::Span;

/// How many calls are followed in search of a formula's lines.
const MAX_CALL_DEPTH: usize = 8;

/// A piece of source text, under all its bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub span: Span,
    pub role: Role,
    /// Whether the goal asks for it to be false, as it does for the conclusion of an assertion.
    pub negated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Goal,
    Fact,
    Declaration,
    Scope,
}

/// What leads from the whole constraint to a part of it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Route {
    /// Only conjunctions and `some`, from the goal.
    Top,
    /// Anything else but a choice.
    Nested,
    /// An `or`, and since then no call or block that would make the part one line of an alternative.
    Alternative,
    /// An `or`, and then the body of an alternative.
    Line,
}

#[derive(Clone, Copy)]
struct Context {
    role: Role,
    /// Whether the formula is to hold or to fail.
    positive: bool,
    route: Route,
    has_time: bool,
}

impl Context {
    fn signed(self, positive: bool) -> Context {
        Context { positive, ..self }
    }

    fn nested(self) -> Context {
        if self.route == Route::Top { Context { route: Route::Nested, ..self } } else { self }
    }

    /// Within the body of a call, or a block of several lines.
    fn in_body(self) -> Context {
        if self.route == Route::Alternative { Context { route: Route::Line, ..self } } else { self }
    }

    /// Whether an `or` above is a member, which then answers for all that is not a member of its own.
    fn is_in_choice(self) -> bool {
        matches!(self.route, Route::Alternative | Route::Line)
    }
}

impl Builder<'_> {
    /// The constraint that the formula holds or, if not `positive`, that it fails.
    pub(super) fn constraint(&mut self, formula: &Expr, role: Role, positive: bool) -> Result<Term, Halt> {
        let whole = self.lower(formula)?;
        if matches!(self.input.members, Members::All) {
            return Ok(self.terms.signed(whole, positive));
        }
        let route = if role == Role::Goal { Route::Top } else { Route::Nested };
        let has_time = !Time::candidates(self.model).is_empty();
        self.split(formula, Context { role, positive, route, has_time })
    }

    fn split(&mut self, formula: &Expr, context: Context) -> Result<Term, Halt> {
        self.within(formula, |this| this.split_kind(formula, context))
    }

    fn split_all<'e>(&mut self, parts: impl IntoIterator<Item = (&'e Expr, Context)>) -> Result<Term, Halt> {
        let parts = parts.into_iter().map(|(part, context)| self.split(part, context));
        let parts = parts.collect::<Result<Vec<Term>, Halt>>()?;
        Ok(self.terms.and(parts))
    }

    fn split_kind(&mut self, formula: &Expr, context: Context) -> Result<Term, Halt> {
        let model = self.model;
        let leads_to_lines = || context.has_time && has_lines(model, formula, context.positive, MAX_CALL_DEPTH);
        match (&formula.kind, context.positive) {
            _ if model.sources.in_library(formula.span) => self.whole(formula, context),
            // Each `unchanged[x]` of an event is a line of that event. Its body would stand for all of them at once.
            _ if context.route == Route::Line && is_call(model, formula) && !leads_to_lines() => {
                self.whole(formula, context)
            }
            (ExprKind::Not(inner), positive) if has_parts(inner) => self.split(inner, context.signed(!positive)),
            (ExprKind::And(parts), true) | (ExprKind::Or(parts), false) => {
                let is_body = parts.len() > 1 || is_call(model, formula);
                let context = if is_body { context.in_body() } else { context };
                self.split_all(parts.iter().map(|part| (part, context)))
            }
            (ExprKind::Or(parts), true) if leads_to_lines() => self.split_choice(formula, parts, context),
            (ExprKind::And(parts), false) if parts.len() == 1 => self.split(&parts[0], context),
            (ExprKind::Implies(condition, consequence), true) => {
                self.split_under(condition, true, consequence, context)
            }
            (ExprKind::Implies(condition, consequence), false) => {
                self.split_all([(condition, context.signed(true)), (consequence, context)])
            }
            (ExprKind::If { condition, then, otherwise }, true) => {
                let cases = [
                    self.split_under(condition, true, then, context)?,
                    self.split_under(condition, false, otherwise, context)?,
                ];
                Ok(self.terms.and(cases))
            }
            (ExprKind::Let { var, value, body }, _) => {
                let value = self.lower(value)?;
                self.with_value(*var, value, |this| this.split(body, context))
            }
            (ExprKind::Call(func, arguments), _) if !model.sources.in_library(model[*func].span) => {
                let arguments = arguments.iter().map(|argument| self.lower(argument)).collect::<Result<Vec<_>, _>>()?;
                self.in_call(*func, &arguments, |this, body| this.split(body, context.in_body()))
            }
            (ExprKind::Quantified { quantifier, decls, body }, positive) => {
                let wants_body = match quantifier {
                    Quantifier::All | Quantifier::Some => positive,
                    Quantifier::No => !positive,
                    Quantifier::Lone | Quantifier::One => return self.whole(formula, context),
                };
                let is_existential = positive == (*quantifier == Quantifier::Some);
                // In `some m: Move | m.pre = s and m.post = t` the parts only pick the move, and stay together.
                let only_picks = !context.is_in_choice() && matches!(body.bare().kind, ExprKind::And(_));
                if !is_existential {
                    self.split_universal(decls, body, context.signed(wants_body))
                } else if context.route == Route::Top || (!only_picks && leads_to_lines()) {
                    self.split_existential(decls, body, context.signed(wants_body))
                } else {
                    self.whole(formula, context)
                }
            }
            (ExprKind::Temporal(TemporalOp::Always, body), true)
            | (ExprKind::Temporal(TemporalOp::Eventually, body), false) => {
                let body = self.split(body, context.nested())?;
                Ok(self.terms.always(body))
            }
            (ExprKind::Temporal(TemporalOp::Eventually, body), true)
            | (ExprKind::Temporal(TemporalOp::Always, body), false)
                if leads_to_lines() =>
            {
                let body = self.split(body, context)?;
                Ok(self.terms.make(Op::Until, &[Term::TRUE, body]))
            }
            (ExprKind::Temporal(TemporalOp::After, body), _) => {
                let body = self.split(body, context)?;
                Ok(self.terms.make(Op::After, &[body]))
            }
            _ => self.whole(formula, context),
        }
    }

    fn split_under(&mut self, condition: &Expr, holds: bool, body: &Expr, context: Context) -> Result<Term, Halt> {
        let condition = self.lower(condition)?;
        let body = self.split(body, context.nested())?;
        let condition = self.terms.signed(condition, holds);
        Ok(self.terms.implies(condition, body))
    }

    /// That one of the alternatives holds at all is a member of its own: the outermost `or`.
    fn split_choice(&mut self, choice: &Expr, alternatives: &[Expr], context: Context) -> Result<Term, Halt> {
        let inside = Context { route: Route::Alternative, ..context };
        let alternatives = alternatives.iter().map(|alternative| self.split(alternative, inside));
        let alternatives = alternatives.collect::<Result<Vec<Term>, Halt>>()?;
        let chosen = self.terms.or(alternatives);
        if context.is_in_choice() {
            return Ok(chosen);
        }
        Ok(self.switched(Member { span: choice.span, role: context.role, negated: false }, chosen))
    }

    fn split_universal(&mut self, decls: &[Decl], body: &Expr, context: Context) -> Result<Term, Halt> {
        let broken = self.bind(Binding::Exists, decls, &mut |this| {
            let body = this.split(body, context.nested())?;
            Ok(this.terms.not(body))
        })?;
        Ok(self.terms.not(broken))
    }

    /// That the variables have values at all is a member of its own: their declarations.
    fn split_existential(&mut self, decls: &[Decl], body: &Expr, context: Context) -> Result<Term, Halt> {
        let found = self.bind(Binding::Exists, decls, &mut |this| this.split(body, context))?;
        Ok(match decls.iter().map(|decl| decl.span).reduce(Span::to) {
            Some(span) if !context.is_in_choice() => {
                self.switched(Member { span, role: context.role, negated: false }, found)
            }
            _ => found,
        })
    }

    fn whole(&mut self, formula: &Expr, context: Context) -> Result<Term, Halt> {
        let term = self.lower(formula)?;
        let term = self.terms.signed(term, context.positive);
        Ok(self.switched(Member { span: formula.span, role: context.role, negated: !context.positive }, term))
    }

    /// The constraint, as far as the member that it comes from applies.
    fn switched(&mut self, member: Member, constraint: Term) -> Term {
        match self.input.members {
            _ if constraint == Term::TRUE => constraint,
            Members::Only(chosen) if !chosen.contains(&member) => Term::TRUE,
            Members::All | Members::Only(_) => constraint,
            Members::Selectable => {
                let count = self.selectors.len() as u32;
                let number = *self.selectors.entry(member).or_insert(count);
                let selector = self.terms.make(Op::Selector(number), &[]);
                self.terms.implies(selector, constraint)
            }
        }
    }
}

/// Whether a negation of it may split further. If not, the member keeps its `not`.
fn has_parts(formula: &Expr) -> bool {
    use ExprKind::*;
    matches!(formula.kind, Not(_) | Or(_) | Implies(..) | Let { .. } | Call(..) | Quantified { .. } | Temporal(..))
}

/// Whether it calls a predicate of the user's, or a macro, whose body is written elsewhere.
fn is_call(model: &Model, formula: &Expr) -> bool {
    match &formula.kind {
        ExprKind::Call(func, _) => !model.sources.in_library(model[*func].span),
        ExprKind::And(parts) => matches!(&parts[..], [body] if !formula.span.contains(body.span)),
        _ => false,
    }
}

/// Whether asking for this truth value asks, somewhere within, for several things at once or for one of several calls.
fn has_lines(model: &Model, formula: &Expr, positive: bool, calls_left: usize) -> bool {
    let within = |part: &Expr| has_lines(model, part, positive, calls_left);
    match (&formula.kind, positive) {
        (ExprKind::And(parts), _) if parts.len() == 1 => within(&parts[0]),
        (ExprKind::And(parts), true) | (ExprKind::Or(parts), false) => parts.len() > 1,
        (ExprKind::Or(parts), true) => parts.iter().any(|part| is_call(model, part) || within(part)),
        (ExprKind::Implies(..), false) => true,
        (ExprKind::Not(inner), _) => has_parts(inner) && has_lines(model, inner, !positive, calls_left),
        (ExprKind::Let { body, .. } | ExprKind::Temporal(_, body), _)
        | (ExprKind::Quantified { quantifier: Quantifier::All | Quantifier::Some, body, .. }, _) => within(body),
        (ExprKind::Call(func, _), _) if is_call(model, formula) && calls_left > 0 => {
            has_lines(model, &model[*func].body, positive, calls_left - 1)
        }
        _ => false,
    }
}
