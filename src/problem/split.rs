//! Splits facts and goals into the members that an unsat core is made of.
//!
//! The split goes through calls, `let`, blocks, `all`, `always`, `after` and the right side of
//! `implies`, and through their duals under a negation. It enters `some` only at the top of the
//! goal, where the parameters of a `run` and the variables of an assertion stand. It never enters
//! the library. With every member switched off, a constraint says nothing.

use super::build::Builder;
use super::quantify::Binding;
use super::{Halt, Members, Op, Term};
use crate::model::{Decl, Expr, ExprKind, Quantifier, TemporalOp};
use crate::source::Span;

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

#[derive(Clone, Copy)]
struct Context {
    role: Role,
    /// Whether the formula is to hold or to fail.
    positive: bool,
    /// Whether only conjunctions and `some` lead here from the goal.
    at_top: bool,
}

impl Context {
    fn signed(self, positive: bool) -> Context {
        Context { positive, ..self }
    }

    fn nested(self) -> Context {
        Context { at_top: false, ..self }
    }
}

impl Builder<'_> {
    /// The constraint that the formula holds or, if not `positive`, that it fails.
    pub(super) fn constraint(&mut self, formula: &Expr, role: Role, positive: bool) -> Result<Term, Halt> {
        let whole = self.lower(formula)?;
        match self.input.members {
            Members::All => Ok(self.terms.signed(whole, positive)),
            _ => self.split(formula, Context { role, positive, at_top: role == Role::Goal }),
        }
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
        match (&formula.kind, context.positive) {
            _ if model.sources.in_library(formula.span) => self.whole(formula, context),
            (ExprKind::Not(inner), positive) if has_parts(inner) => self.split(inner, context.signed(!positive)),
            (ExprKind::And(parts), true) | (ExprKind::Or(parts), false) => {
                self.split_all(parts.iter().map(|part| (part, context)))
            }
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
                self.in_call(*func, &arguments, |this, body| this.split(body, context))
            }
            (ExprKind::Quantified { quantifier, decls, body }, positive) => {
                let wants_body = match quantifier {
                    Quantifier::All | Quantifier::Some => positive,
                    Quantifier::No => !positive,
                    Quantifier::Lone | Quantifier::One => return self.whole(formula, context),
                };
                let is_existential = positive == (*quantifier == Quantifier::Some);
                if !is_existential {
                    self.split_universal(decls, body, context.signed(wants_body))
                } else if context.at_top {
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
            Some(span) => self.switched(Member { span, role: context.role, negated: false }, found),
            None => found,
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
