//! The first pass over operators: their operands' sorts and arities, and their types.

use std::slice;

use super::apply::Meaning;
use super::explain::{arithmetic_symbol, binary_symbol, comparison_symbol, unary_symbol};
use super::resolve::as_set;
use super::term::{Term, TermKind};
use super::{Checker, both, every};
use crate::model::algebra::{MAX_ARITY, Types};
use crate::model::report::{Checked, Reported};
use crate::model::*;
use crate::source::{Code, Diagnostic, Span};
use crate::syntax::ast::{self, Binary, Kind, Unary};

fn formula(kind: ExprKind, span: Span) -> Checked<Term> {
    Ok(Term::done(Expr::formula(kind, span)))
}

fn integer(kind: ExprKind, span: Span) -> Checked<Term> {
    Ok(Term::done(Expr::new(kind, Type::Int, span)))
}

fn constant(kind: ExprKind, columns: &[SigId], span: Span) -> Checked<Term> {
    Ok(Term::done(Expr::new(kind, Types::single(columns).into_relation(), span)))
}

fn negated_if(negated: bool, kind: ExprKind, span: Span) -> Checked<Term> {
    formula(if negated { ExprKind::Not(Expr::formula(kind, span)) } else { kind }, span)
}

impl Checker<'_> {
    pub(super) fn dispatch(&mut self, expr: &ast::Expr) -> Checked<Meaning> {
        let span = expr.span;
        self.warn_if_temporal_bound(expr);
        let term = match &expr.kind {
            Kind::Error => Err(Reported),
            Kind::Name(name) | Kind::Global(name) => {
                let global = matches!(expr.kind, Kind::Global(_));
                self.note_name(name, span, global);
                return self.lookup(name, span, global);
            }
            Kind::Apply(callee, args) => match self.arguments_of_old_disj(callee, args) {
                Some(args) => self.disjoint(&args, span),
                None => return self.application(callee, args, span),
            },
            Kind::Binary(Binary::Relational(BinaryOp::Join), sides) => {
                self.note_join(&sides[0], &sides[1]);
                return self.application(&sides[1], slice::from_ref(&sides[0]), span);
            }
            Kind::Number(value) => Ok(Term::done(as_set(Expr::new(ExprKind::Literal(*value), Type::Int, span)))),
            Kind::Str(text) => constant(ExprKind::Str(text.clone()), &[SigId::STRING], span),
            Kind::IntMin => integer(ExprKind::IntMin, span),
            Kind::IntMax => integer(ExprKind::IntMax, span),
            Kind::IntNext => constant(ExprKind::IntNext, &[SigId::INT; 2], span),
            Kind::Block(parts) => self.block(parts, span),
            Kind::And(parts) => formula(ExprKind::And(every(parts, |part| self.formula(part))?), span),
            Kind::Or(parts) => formula(ExprKind::Or(every(parts, |part| self.formula(part))?), span),
            Kind::Unary(op, operand) => self.unary(*op, operand, span),
            Kind::Binary(op, sides) => self.binary(*op, &sides[0], &sides[1], span),
            Kind::Disjoint(args) => self.disjoint(&Vec::from_iter(args), span),
            Kind::TotalOrder(args) => self.total_order(args, span),
            Kind::If(parts) => self.conditional(parts, span),
            Kind::Let(name, parts) => self.binding(name, &parts[0], &parts[1], span),
            Kind::Binder(binder, decls, body) => self.binder(*binder, decls, body, span),
        };
        term.map(Meaning::Term)
    }

    fn block(&mut self, parts: &[ast::Expr], span: Span) -> Checked<Term> {
        if let [only] = parts {
            return self.term(only).map(|term| self.group(term, span));
        }
        for pair in parts.windows(2) {
            if self.on_one_line(pair[0].span, pair[1].span) {
                self.warn_of_implicit_and(pair[0].span, pair[1].span);
            }
        }
        let mut failed: Option<Span> = None;
        let formulas = every(parts, |part| {
            // What follows a mistake on its line, such as the `(x)` of `p(x)`, is likely its echo.
            let echoes = failed.is_some_and(|failed| self.on_one_line(failed, part.span));
            let formula = if echoes && !self.report.is_indexing() { Err(Reported) } else { self.formula(part) };
            failed = formula.is_err().then_some(part.span);
            formula
        });
        formula(ExprKind::And(formulas?), span)
    }

    fn on_one_line(&self, first: Span, second: Span) -> bool {
        !self.model.sources.text(Span { start: first.end, end: second.start, ..first }).contains('\n')
    }

    pub(super) fn group(&mut self, term: Term, span: Span) -> Term {
        self.warn_of_lost_multiplicity(&term);
        let ty = term.ty.clone();
        Term::new(TermKind::Group(term), ty, span)
    }

    fn unary(&mut self, op: Unary, operand: &ast::Expr, span: Span) -> Checked<Term> {
        let symbol = unary_symbol(op);
        match op {
            Unary::Not => formula(ExprKind::Not(self.formula(operand)?), span),
            Unary::Temporal(op) => formula(ExprKind::Temporal(op, self.formula(operand)?), span),
            Unary::Size(size) => formula(ExprKind::Size(size, self.relation(operand, symbol)?), span),
            Unary::Count => {
                let set = self.relation(operand, symbol)?;
                self.warn_if_number_is_counted(&set, span);
                integer(ExprKind::Count(set), span)
            }
            Unary::Sum => {
                let term = self.relation_operand(operand, symbol)?;
                let sum = self.finish_sum(&term)?;
                Ok(Term::done(Expr::new(ExprKind::IntToSet(sum), Type::of(SigId::INT), span)))
            }
            Unary::Set => {
                let term = self.term(operand)?;
                let term = self.require_relation(term, symbol)?;
                let ty = if term.has_multiplicity() { return Ok(term) } else { term.ty.relations() };
                Ok(Term::new(TermKind::Multiple(Multiplicity::Set, term), ty, span))
            }
            Unary::Seq => {
                let (indices, element) = (Term::done(self.sig_expr(SigId::SEQ_INT, span)), self.arrow_side(operand)?);
                let ty = self.binary_type(BinaryOp::Product, (&indices).into(), (&element).into(), span)?;
                Ok(Term::new(TermKind::Seq(indices, element), ty, span))
            }
            Unary::Relational(op) => {
                let term = self.relation_operand(operand, symbol)?;
                let ty = self.unary_type(op, (&term).into(), span)?;
                Ok(Term::new(TermKind::Unary(op, term), ty, span))
            }
        }
    }

    fn binary(&mut self, op: Binary, left: &ast::Expr, right: &ast::Expr, span: Span) -> Checked<Term> {
        let mut logical = |make: &dyn Fn(Expr, Expr) -> ExprKind| {
            let (a, b) = both(self.formula(left), self.formula(right))?;
            formula(make(a, b), span)
        };
        match op {
            Binary::Implies => logical(&ExprKind::Implies),
            Binary::Iff => logical(&ExprKind::Iff),
            Binary::Temporal(op) => logical(&|a, b| ExprKind::TemporalBinary(op, a, b)),
            Binary::Then => {
                let after = |b| Expr::formula(ExprKind::Temporal(TemporalOp::After, b), right.span);
                logical(&|a, b| ExprKind::And(vec![a, after(b)]))
            }
            Binary::In { negated } => negated_if(negated, self.subset(left, right, negated, span)?, span),
            Binary::Compare { comparison: Comparison::Equal, negated } => {
                negated_if(negated, self.equality(left, right, if negated { "`!=`" } else { "`=`" }, span)?, span)
            }
            Binary::Compare { comparison, negated } => {
                let (a, b) = self.integers(left, right, comparison_symbol(comparison))?;
                negated_if(negated, ExprKind::Compare(comparison, a, b), span)
            }
            Binary::Arithmetic(op) => {
                let (a, b) = self.integers(left, right, arithmetic_symbol(op))?;
                integer(ExprKind::Arithmetic(op, a, b), span)
            }
            Binary::Arrow(m, n) => self.arrow(left, (m, n), right, span),
            Binary::Relational(op) => match (op, &left.kind, &right.kind) {
                (BinaryOp::Difference, Kind::Number(0), &Kind::Number(n)) if n > 0 && n.count_ones() == 1 => {
                    constant(ExprKind::ZeroMinus(n), &[SigId::INT], span)
                }
                _ => {
                    let (a, b) = both(self.operand(left), self.operand(right))?;
                    self.combine(op, a, b, span)
                }
            },
        }
    }

    fn integers(&mut self, left: &ast::Expr, right: &ast::Expr, symbol: &str) -> Checked<(Expr, Expr)> {
        let (a, b) = both(self.operand(left), self.operand(right))?;
        Ok((self.finish_integer(&a, symbol)?, self.finish_integer(&b, symbol)?))
    }

    pub(super) fn combine(&mut self, op: BinaryOp, a: Term, b: Term, span: Span) -> Checked<Term> {
        let ty = self.binary_type(op, (&a).into(), (&b).into(), span)?;
        Ok(Term::new(TermKind::Binary(op, a, b), ty, span))
    }

    pub(super) fn binary_type(&mut self, op: BinaryOp, a: Side, b: Side, span: Span) -> Checked<Types> {
        if let Some(side) = [a, b].into_iter().find(|side| !side.ty.is_relation()) {
            return Err(self.not_a_relation(side.span, binary_symbol(op)));
        }
        let ty = self.algebra.binary(op, a.ty, b.ty);
        if !ty.is_relation() {
            return Err(self.bad_operands(op, a, b, span));
        }
        self.check_arity(&ty, span).map(|()| ty)
    }

    pub(super) fn unary_type(&mut self, op: UnaryOp, operand: Side, span: Span) -> Checked<Types> {
        let ty = self.algebra.unary(op, operand.ty);
        if ty.is_relation() { Ok(ty) } else { Err(self.not_binary(op, operand, span)) }
    }

    pub fn check_arity(&mut self, ty: &Types, span: Span) -> Checked<()> {
        if ty.arities().any(|arity| arity > MAX_ARITY) {
            let message = format!("this relation has more columns than the limit of {MAX_ARITY}");
            return Err(self.report.limit(message, span, "group some of the columns in a signature"));
        }
        self.work(0, span)
    }

    /// An operand of `->`, in which other arrows may have multiplicities.
    fn arrow_side(&mut self, expr: &ast::Expr) -> Checked<Term> {
        let term = self.term(expr)?;
        if matches!(term.kind, TermKind::Multiple(..)) { Err(self.misplaced_multiplicity(&term)) } else { Ok(term) }
    }

    fn arrow(
        &mut self,
        left: &ast::Expr,
        ends: (Multiplicity, Multiplicity),
        right: &ast::Expr,
        span: Span,
    ) -> Checked<Term> {
        let (a, b) = both(self.arrow_side(left), self.arrow_side(right))?;
        if ends == (Multiplicity::Set, Multiplicity::Set) && !a.has_multiplicity() && !b.has_multiplicity() {
            return self.combine(BinaryOp::Product, a, b, span);
        }
        let ty = self.binary_type(BinaryOp::Product, (&a).into(), (&b).into(), span)?;
        Ok(Term::new(TermKind::Arrow(a, ends.0, ends.1, b), ty, span))
    }

    /// Checks that two sides can be compared.
    fn comparable(&mut self, a: Side, b: Side, symbol: &str, span: Span) -> Checked<()> {
        match [a, b].into_iter().find(|side| !side.ty.is_relation()) {
            Some(side) => Err(self.not_a_relation(side.span, symbol)),
            None if a.ty.shares_arity(b.ty) => Ok(()),
            None => Err(self.arity_mismatch(symbol, a, b, span)),
        }
    }

    /// Checks that the choice of overloads has left two sides with one arity.
    fn still_comparable(&mut self, a: &Expr, b: Side, symbol: &str, span: Span) -> Checked<()> {
        self.comparable(Side { ty: &Types::of(&a.ty), span: a.span }, b, symbol, span)
    }

    fn equality(&mut self, left: &ast::Expr, right: &ast::Expr, symbol: &str, span: Span) -> Checked<ExprKind> {
        let (a, b) = both(self.operand(left), self.operand(right))?;
        self.comparable((&a).into(), (&b).into(), symbol, span)?;
        let shared = self.algebra.intersection(&a.ty, &b.ty);
        let (x, y) = match shared.has_tuples() {
            true => (self.finish_relation(&a, &shared)?, self.finish_relation(&b, &shared)?),
            false => {
                let x = self.finish_relation(&a, &a.ty.with_arities_of(&b.ty))?;
                (x, self.finish_relation(&b, &b.ty.with_arities_of(&a.ty))?)
            }
        };
        self.still_comparable(&x, Side { ty: &Types::empty(y.ty.arity()), span: y.span }, symbol, span)?;
        self.warn_of_equality(&x, &y, symbol, span);
        Ok(ExprKind::Equal(x, y))
    }

    fn subset(&mut self, left: &ast::Expr, right: &ast::Expr, negated: bool, span: Span) -> Checked<ExprKind> {
        let (a, b) = both(self.operand(left), self.bound_term(right))?;
        let b = if negated { self.without_multiplicity(b)? } else { b };
        self.comparable((&a).into(), (&b).into(), "`in`", span)?;
        let relevant = a.ty.with_arities_of(&b.ty);
        let x = self.finish_relation(&a, &relevant)?;
        let bound = self.finish_bound(&b, &self.algebra.intersection(&b.ty, &relevant), Multiplicity::Set)?;
        self.still_comparable(&x, Side { ty: &Types::empty(bound.shape.arity()), span: b.span }, "`in`", span)?;
        self.warn_of_subset(&x, &bound, b.span, span);
        Ok(ExprKind::In(x, bound))
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[ast::Expr; 3], span: Span) -> Checked<Term> {
        let (condition, (a, b)) = both(self.formula(condition), both(self.operand(then), self.operand(otherwise)))?;
        let ty = self.branch_type((&a).into(), (&b).into(), span)?;
        Ok(Term::new(TermKind::If(condition, a, b), ty, span))
    }

    pub(super) fn branch_type(&mut self, a: Side, b: Side, span: Span) -> Checked<Types> {
        let mut ty = self.algebra.union(a.ty, b.ty);
        ty.formula = a.ty.formula && b.ty.formula;
        if ty.formula || ty.is_relation() { Ok(ty) } else { Err(self.branch_mismatch(a, b, span)) }
    }

    fn disjoint(&mut self, args: &[&ast::Expr], span: Span) -> Checked<Term> {
        let terms = every(args, |arg| self.relation_operand(arg, "`disj`"))?;
        let [first, _, ..] = &terms[..] else {
            let error = Diagnostic::error(Code::BadCall, "`disj` needs at least two arguments").at(span);
            return Err(self.error(error.hint("write `disj[a, b]`")));
        };
        let mut relevant = first.ty.relations();
        for term in &terms[1..] {
            self.comparable(Side { ty: &relevant, span: first.span }, term.into(), "`disj`", span)?;
            relevant = self.algebra.union(&relevant, &term.ty);
        }
        let parts = every(&terms, |term| self.finish_relation(term, &relevant))?;
        for part in &parts[1..] {
            self.still_comparable(&parts[0], Side { ty: &Types::of(&part.ty), span: part.span }, "`disj`", span)?;
        }
        formula(ExprKind::Disjoint(parts), span)
    }
}

/// An operand, as far as its operator's errors speak of it.
#[derive(Clone, Copy)]
pub struct Side<'t> {
    pub ty: &'t Types,
    pub span: Span,
}

impl<'t> From<&'t Term> for Side<'t> {
    fn from(term: &'t Term) -> Side<'t> {
        Side { ty: &term.ty, span: term.span }
    }
}
