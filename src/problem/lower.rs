//! Lowers typed expressions to terms, inlining calls and `let`.

use super::build::Builder;
use super::quantify::Binding;
use super::{Halt, Op, Sort, Term};
use crate::model::{
    BinaryOp, Comparison, Expr, ExprKind, FuncId, Multiplicity, Quantifier, SigId, TemporalBinaryOp, TemporalOp,
    UnaryOp, VarId,
};

const MAX_TERMS: usize = 1_000_000;
const MAX_NESTING: u32 = 20_000;
/// Lowering may take long without making new terms, when inlined calls give the same ones again.
const MAX_STEPS: usize = 16 * MAX_TERMS;
const STEPS_PER_POLL: usize = 4096;

impl<'a> Builder<'a> {
    pub(super) fn lower(&mut self, expr: &Expr) -> Result<Term, Halt> {
        self.within(expr, |this| this.lower_kind(expr))
    }

    /// Runs `work` with the expression as the place of new terms and of any limit that is passed.
    pub(super) fn within(
        &mut self,
        expr: &Expr,
        work: impl FnOnce(&mut Self) -> Result<Term, Halt>,
    ) -> Result<Term, Halt> {
        let outer = self.terms.here;
        if !self.model.sources.in_library(expr.span) {
            self.terms.here = expr.span;
        }
        self.nesting += 1;
        let term = self.within_limits(work);
        self.nesting -= 1;
        let here = std::mem::replace(&mut self.terms.here, outer);
        term.map_err(|halt| halt.at(here))
    }

    fn within_limits(&mut self, work: impl FnOnce(&mut Self) -> Result<Term, Halt>) -> Result<Term, Halt> {
        self.check_limits(self.nesting)?;
        let term = work(self)?;
        // A term can be taller than the lowering was deep, since variables and calls reuse finished ones.
        self.check_limits(self.terms[term].height)?;
        Ok(term)
    }

    fn check_limits(&mut self, nesting: u32) -> Result<(), Halt> {
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_PER_POLL) {
            self.budget.check()?;
        }
        if nesting > MAX_NESTING {
            return Err(Halt::limit(format!(
                "with its calls inlined, this nests deeper than the limit of {MAX_NESTING}"
            )));
        }
        if self.terms.count() > MAX_TERMS || self.steps > MAX_STEPS {
            return Err(Halt::limit(format!("with its calls inlined, this passes the limit of {MAX_TERMS} terms")));
        }
        Ok(())
    }

    fn lower_all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<Vec<Term>, Halt> {
        exprs.into_iter().map(|expr| self.lower(expr)).collect()
    }

    fn lower_kind(&mut self, expr: &Expr) -> Result<Term, Halt> {
        match &expr.kind {
            ExprKind::Var(var) => Ok(self.values[var]),
            ExprKind::Let { var, value, body } => {
                let value = self.lower(value)?;
                self.with_value(*var, value, |this| this.lower(body))
            }
            ExprKind::Call(func, arguments) => {
                let key = (*func, self.lower_all(arguments)?);
                if let Some(&known) = self.calls.get(&key) {
                    return Ok(known);
                }
                let result = self.in_call(*func, &key.1, |this, body| this.lower(body))?;
                self.calls.insert(key, result);
                Ok(result)
            }
            ExprKind::In(value, bound) => {
                let value = self.lower(value)?;
                self.membership(value, bound)
            }
            ExprKind::TotalOrder { .. } if self.fixed_orders.contains(&expr.identity()) => Ok(Term::TRUE),
            ExprKind::Quantified { quantifier, decls, body } => self.quantified(*quantifier, decls, body),
            ExprKind::Comprehension { decls, body } => self.bind(Binding::Collect, decls, &mut |this| this.lower(body)),
            ExprKind::Sum { decls, body } => self.bind(Binding::Sum, decls, &mut |this| this.lower(body)),
            ExprKind::Sig(sig) => self.sig(*sig),
            ExprKind::Field(field) => self.field(*field),
            ExprKind::Str(text) => self.string(text),
            _ => {
                let operands = self.lower_all(expr.children())?;
                self.operator(expr, &operands)
            }
        }
    }

    /// An expression that binds nothing, given the terms of its operands.
    fn operator(&mut self, expr: &Expr, operands: &[Term]) -> Result<Term, Halt> {
        let half = 1i64 << (self.input.scopes.bitwidth.max(1) - 1);
        let terms = &mut self.terms;
        Ok(match (&expr.kind, operands) {
            (ExprKind::If { .. }, &[condition, then, otherwise]) if terms[then].sort == Sort::Formula => {
                let cases = [terms.implies(condition, then), terms.or([condition, otherwise])];
                terms.and(cases)
            }
            (ExprKind::If { .. }, _) => terms.make(Op::Choose, operands),
            (ExprKind::Not(_), &[a]) => terms.not(a),
            (ExprKind::And(_), _) => terms.make(Op::And, operands),
            (ExprKind::Or(_), _) => terms.or(operands.iter().copied()),
            (ExprKind::Implies(..), &[a, b]) => terms.implies(a, b),
            (ExprKind::Iff(..), &[a, b]) => {
                let directions = [terms.implies(a, b), terms.implies(b, a)];
                terms.and(directions)
            }
            (ExprKind::Temporal(op, _), &[a]) => match op {
                TemporalOp::Always => terms.always(a),
                TemporalOp::Eventually => terms.make(Op::Until, &[Term::TRUE, a]),
                TemporalOp::After => terms.make(Op::After, &[a]),
                TemporalOp::Historically => terms.dual(Op::Since, Term::TRUE, a),
                TemporalOp::Once => terms.make(Op::Since, &[Term::TRUE, a]),
                TemporalOp::Before => terms.make(Op::Before, &[a]),
            },
            (ExprKind::TemporalBinary(op, ..), &[a, b]) => {
                let not_a = terms.not(a);
                match op {
                    TemporalBinaryOp::Until => terms.make(Op::Until, operands),
                    TemporalBinaryOp::Since => terms.make(Op::Since, operands),
                    TemporalBinaryOp::Releases => terms.dual(Op::Until, not_a, b),
                    TemporalBinaryOp::Triggered => terms.dual(Op::Since, not_a, b),
                }
            }
            (ExprKind::Empty, _) => terms.make(Op::Empty(expr.ty.arity() as u32), &[]),
            (ExprKind::Iden, _) => self.iden()?,
            (ExprKind::IntNext, _) => terms.make(Op::IntNext, &[]),
            (ExprKind::Unary(op, _), &[a]) => match op {
                UnaryOp::Transpose => terms.make(Op::Transpose, operands),
                UnaryOp::Closure => terms.make(Op::Closure, operands),
                UnaryOp::Prime => terms.prime(a),
                UnaryOp::ReflexiveClosure => {
                    let parts = [terms.make(Op::Closure, operands), self.iden()?];
                    self.terms.union(parts)
                }
            },
            (ExprKind::Binary(op, ..), &[a, b]) => match op {
                BinaryOp::Union => terms.make(Op::Union, operands),
                BinaryOp::Difference => terms.make(Op::Difference, operands),
                BinaryOp::Intersection => terms.make(Op::Intersection, operands),
                BinaryOp::Override if terms[a].arity == 1 => terms.make(Op::Union, operands),
                BinaryOp::Override => terms.make(Op::Override, operands),
                BinaryOp::Join => terms.make(Op::Join, operands),
                BinaryOp::Product => terms.make(Op::Product, operands),
                BinaryOp::DomainRestriction => terms.make(Op::Domain, &[b, a]),
                BinaryOp::RangeRestriction => terms.make(Op::Range, operands),
            },
            (ExprKind::IntToSet(_), _) => terms.make(Op::IntToSet, operands),
            (ExprKind::Literal(value), _) => terms.make(Op::Literal(*value), &[]),
            (ExprKind::IntMin, _) => terms.make(Op::Literal(-half), &[]),
            (ExprKind::IntMax, _) => terms.make(Op::Literal(half - 1), &[]),
            (&ExprKind::ZeroMinus(value), _) => {
                let mut singleton = |value: i64| {
                    let literal = terms.make(Op::Literal(value), &[]);
                    terms.make(Op::IntToSet, &[literal])
                };
                let least = singleton(-half);
                let sides = [singleton(0), singleton(value)];
                if value == half { least } else { terms.make(Op::Difference, &sides) }
            }
            (ExprKind::Count(_), _) => terms.make(Op::Count, operands),
            (ExprKind::SetToInt(_), _) => terms.make(Op::SetToInt, operands),
            (ExprKind::Arithmetic(op, ..), _) => terms.make(Op::Arithmetic(*op), operands),
            (test, _) => {
                let test = self.test(test, operands)?;
                self.guarded(test, operands)
            }
        })
    }

    fn test(&mut self, kind: &ExprKind, operands: &[Term]) -> Result<Term, Halt> {
        Ok(match (kind, operands) {
            (ExprKind::Size(quantifier, _), &[relation]) => self.counted(*quantifier, relation),
            (ExprKind::Equal(..), _) => self.terms.make(Op::Equal, operands),
            (ExprKind::Compare(comparison, ..), &[a, b]) => {
                let (op, sides, positive) = match comparison {
                    Comparison::Equal => (Op::Same, [a, b], true),
                    Comparison::Less => (Op::Less, [a, b], true),
                    Comparison::Greater => (Op::Less, [b, a], true),
                    Comparison::LessOrEqual => (Op::Less, [b, a], false),
                    Comparison::GreaterOrEqual => (Op::Less, [a, b], false),
                };
                let strict = self.terms.make(op, &sides);
                self.terms.signed(strict, positive)
            }
            (ExprKind::TotalOrder { set: written, .. }, &[set, first, next])
                if self.model.is_union_of_parts(written) =>
            {
                let empty = [set, first, next].map(|part| self.terms.no(part));
                let cases = [self.total_order(set, first, next)?, self.terms.and(empty)];
                self.terms.or(cases)
            }
            (ExprKind::TotalOrder { .. }, &[set, first, next]) => self.total_order(set, first, next)?,
            (ExprKind::Disjoint(_), _) => self.all_disjoint(operands),
            _ => unreachable!("the typed model gives each operator its number of operands"),
        })
    }

    /// Marks a test for the overflow pass.
    pub(super) fn guarded(&mut self, test: Term, operands: &[Term]) -> Term {
        let risky: Vec<Term> = operands.iter().copied().filter(|&operand| self.terms[operand].has_arithmetic).collect();
        if risky.is_empty() || !self.input.no_overflow {
            return test;
        }
        self.terms.make(Op::Guarded, &[&[test], risky.as_slice()].concat())
    }

    fn iden(&mut self) -> Result<Term, Halt> {
        let univ = self.sig(SigId::UNIV)?;
        Ok(self.terms.make(Op::Iden, &[univ]))
    }

    pub(super) fn counted(&mut self, quantifier: Quantifier, relation: Term) -> Term {
        match quantifier {
            Quantifier::Lone => self.sized(relation, Multiplicity::Lone),
            Quantifier::One => self.sized(relation, Multiplicity::One),
            Quantifier::Some => self.sized(relation, Multiplicity::Some),
            Quantifier::No | Quantifier::All => self.terms.no(relation),
        }
    }

    pub(super) fn with_value<T>(&mut self, var: VarId, value: Term, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.values.insert(var, value);
        let result = work(self);
        if let Some(outer) = outer {
            self.values.insert(var, outer);
        }
        result
    }

    /// Runs `work` on the body of the function. Its binders start just above the levels of the
    /// arguments, so that equal calls give one term wherever they stand.
    pub(super) fn in_call(
        &mut self,
        func: FuncId,
        arguments: &[Term],
        work: impl FnOnce(&mut Self, &'a Expr) -> Result<Term, Halt>,
    ) -> Result<Term, Halt> {
        let func = &self.model[func];
        let mut outer = Vec::new();
        for (var, &argument) in func.param_vars().zip(arguments) {
            if let Some(earlier) = self.values.insert(var, argument) {
                outer.push((var, earlier));
            }
        }
        let free = arguments.iter().fold(0, |free, &argument| free | self.terms[argument].free);
        let first_unused_level = (u128::BITS - free.leading_zeros()) as u8;
        let caller = self.caller.replace(&func.name);
        let result = self.at_depth(first_unused_level, |this| work(this, &func.body));
        self.caller = caller;
        self.values.extend(outer);
        result
    }
}
