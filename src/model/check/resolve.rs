//! The second pass: chooses among overloads by the relevant type, and builds the typed expression.

use super::apply::RESOLUTION_STEPS;
use super::operators::Side;
use super::term::{Origin, Term, TermKind};
use super::{Checker, every};
use crate::model::algebra::Types;
use crate::model::report::{Checked, Reported};
use crate::model::*;
use crate::source::{Code, Diagnostic, Span};

/// A machine integer as the set that holds it; any other expression as it is.
pub fn as_set(expr: Expr) -> Expr {
    let span = if expr.ty == Type::Int { expr.span } else { return expr };
    Expr::new(ExprKind::IntToSet(expr), Type::of(SigId::INT), span)
}

/// The sum of a set; a machine integer as it is.
fn as_int(expr: Expr) -> Expr {
    let span = expr.span;
    match &expr.kind {
        _ if expr.ty == Type::Int => expr,
        ExprKind::IntToSet(integer) => integer.clone(),
        _ => Expr::new(ExprKind::SetToInt(expr), Type::Int, span),
    }
}

/// One reading, resolved on trial, with all that choosing it would bring.
struct Trial {
    origin: Origin,
    expr: Expr,
    ty: Types,
    penalties: u32,
    warnings: Vec<Diagnostic>,
    /// What the overloaded names in its arguments mean, if an index is built.
    choices: Vec<Use>,
}

impl Checker<'_> {
    pub(super) fn finish_formula(&mut self, term: &Term) -> Checked<Expr> {
        if !term.ty.formula {
            return Err(self.not_a_formula(term));
        }
        self.resolve(term, &Types::FORMULA)
    }

    pub(super) fn finish_relation(&mut self, term: &Term, relevant: &Types) -> Checked<Expr> {
        let expr = self.resolve(term, relevant)?;
        self.require_arity(&expr, relevant, term.span).map(|()| as_set(expr))
    }

    /// Overloads are chosen one by one, and may end in an arity that their context cannot use.
    fn require_arity(&mut self, expr: &Expr, relevant: &Types, span: Span) -> Checked<()> {
        let arity = if expr.ty == Type::Int { 1 } else { expr.ty.arity() };
        if arity > 0 && (relevant.has_arity(arity) || !relevant.is_relation()) {
            return Ok(());
        }
        let message = format!("the overloaded names in {} give it an arity that does not fit here", self.quote(span));
        Err(self.error(
            Diagnostic::error(Code::AmbiguousName, message).at(span).hint("say which field you mean: `(Sig <: field)`"),
        ))
    }

    pub(super) fn finish_integer(&mut self, term: &Term, user: &str) -> Checked<Expr> {
        if term.ty.is_int() { self.finish_sum(term) } else { Err(self.not_an_integer(term.into(), user)) }
    }

    /// The sum of the integers in a set of any type.
    pub(super) fn finish_sum(&mut self, term: &Term) -> Checked<Expr> {
        if !term.ty.has_arity(1) {
            return Err(self.not_an_integer(term.into(), "a sum"));
        }
        let integers = self.algebra.intersection(&term.ty, &Types::single(&[SigId::INT]));
        if !integers.has_tuples() {
            self.warn_of_empty_sum(term.into());
        }
        let set = self.resolve(term, &integers)?;
        self.require_arity(&set, &integers, term.span).map(|()| as_int(set))
    }

    /// `default` is the multiplicity of a set that states none.
    pub(super) fn finish_bound(&mut self, term: &Term, relevant: &Types, default: Multiplicity) -> Checked<Bound> {
        if let TermKind::Multiple(multiplicity, set) = &term.kind {
            return Ok(Bound {
                multiplicity: *multiplicity,
                shape: Shape::Plain(self.finish_relation(set, &relevant.with_arities_of(&term.ty))?),
            });
        }
        let shape = self.shape(term, relevant)?;
        Ok(Bound { multiplicity: if shape.arity() == 1 { default } else { Multiplicity::Set }, shape })
    }

    fn shape(&mut self, term: &Term, relevant: &Types) -> Checked<Shape> {
        let (TermKind::Arrow(a, _, _, b) | TermKind::Seq(a, b)) = &term.kind else {
            return self.finish_relation(term, relevant).map(Shape::Plain);
        };
        let (for_a, for_b) = self.algebra.narrow_binary(BinaryOp::Product, &a.ty, &b.ty, relevant);
        let (left, right) = (self.shape(a, &for_a.relations())?, self.shape(b, &for_b.relations())?);
        Ok(match term.kind {
            TermKind::Arrow(_, left_multiplicity, right_multiplicity, _) => {
                let arrow = Arrow { left, left_multiplicity, right_multiplicity, right };
                self.warn_of_exemptions(&arrow, term.span);
                Shape::Arrow(Box::new(arrow))
            }
            _ => Shape::Seq(Box::new(right)),
        })
    }

    /// The result is a formula only if `relevant` allows one or the term can be nothing else.
    pub(super) fn resolve(&mut self, term: &Term, relevant: &Types) -> Checked<Expr> {
        let span = term.span;
        self.work(RESOLUTION_STEPS, span)?;
        match &term.kind {
            TermKind::Done(expr) => Ok(expr.clone()),
            TermKind::Choice(name, readings) => self.choose(readings, relevant, *name, span),
            TermKind::Penalty(inner) => {
                self.penalties += 1;
                self.resolve(inner, relevant)
            }
            TermKind::Group(inner) => {
                let expr = self.resolve(inner, relevant)?;
                Ok(if expr.ty == Type::Formula { Expr::formula(ExprKind::And(vec![expr]), span) } else { expr })
            }
            TermKind::Multiple(_, set) => self.finish_relation(set, relevant),
            TermKind::Seq(a, b) | TermKind::Arrow(a, _, _, b) => {
                self.resolve_binary(BinaryOp::Product, a, b, relevant, span)
            }
            TermKind::Binary(op, a, b) => self.resolve_binary(*op, a, b, relevant, span),
            TermKind::Unary(op, operand) => self.resolve_unary(*op, operand, relevant, span),
            TermKind::Call(func, args) => self.resolve_call(*func, args, span),
            TermKind::If(condition, a, b) => self.resolve_conditional(condition, [a, b], relevant, span),
            TermKind::Let(var, value, body) => {
                let body = self.resolve(body, relevant)?;
                let ty = body.ty.clone();
                Ok(Expr::new(ExprKind::Let { var: *var, value: value.clone(), body }, ty, span))
            }
        }
    }

    fn resolve_unary(&mut self, op: UnaryOp, operand: &Term, relevant: &Types, span: Span) -> Checked<Expr> {
        let narrowed = self.algebra.narrow_unary(op, &operand.ty, relevant);
        let expr = self.finish_relation(operand, &narrowed)?;
        let ty = self.unary_type(op, Side { ty: &Types::of(&expr.ty), span: operand.span }, span)?;
        self.warn_of_unary(op, &expr, relevant.has_tuples() && !narrowed.is_relation(), span);
        Ok(Expr::new(ExprKind::Unary(op, expr), ty.into_relation(), span))
    }

    fn resolve_binary(&mut self, op: BinaryOp, a: &Term, b: &Term, relevant: &Types, span: Span) -> Checked<Expr> {
        let (for_a, for_b) = self.algebra.narrow_binary(op, &a.ty, &b.ty, relevant);
        let left = self.finish_relation(a, &for_a.relations())?;
        let right = self.finish_relation(b, &for_b.relations())?;
        let (left_ty, right_ty) = (Types::of(&left.ty), Types::of(&right.ty));
        let sides = (Side { ty: &left_ty, span: a.span }, Side { ty: &right_ty, span: b.span });
        let ty = self.binary_type(op, sides.0, sides.1, span)?;
        let kind = match (op, &left.kind, &right.kind) {
            // `S <: f` is how a field is named among its namesakes.
            (BinaryOp::DomainRestriction, &ExprKind::Sig(sig), &ExprKind::Field(field))
                if self.model[field].owner == sig =>
            {
                ExprKind::Field(field)
            }
            _ => ExprKind::Binary(op, left, right),
        };
        self.warn_of_binary(op, sides, &ty, relevant.has_tuples() && !for_b.has_tuples(), span);
        Ok(Expr::new(kind, ty.into_relation(), span))
    }

    fn resolve_call(&mut self, func: FuncId, args: &[Term], span: Span) -> Checked<Expr> {
        let params: Vec<VarId> = self.model[func].param_vars().collect();
        let args = every(args.iter().zip(params), |(arg, param)| self.finish_relation(arg, &self.types_of(param)))?;
        let ty = self.result_type(func, |index| Types::of(&args[index].ty));
        Ok(Expr::new(ExprKind::Call(func, args), if ty.formula { Type::Formula } else { ty.into_relation() }, span))
    }

    fn resolve_conditional(
        &mut self,
        condition: &Expr,
        branches: [&Term; 2],
        relevant: &Types,
        span: Span,
    ) -> Checked<Expr> {
        let [then, otherwise] = branches.map(|branch| {
            let mut narrowed = self.algebra.intersection(&branch.ty, relevant);
            narrowed.formula = relevant.formula;
            if relevant.has_tuples() && branch.ty.has_tuples() && !narrowed.has_tuples() {
                self.warn_of_irrelevance(branch.span);
            }
            self.resolve(branch, &narrowed)
        });
        let (then, otherwise) = (then?, otherwise?);
        let (a, b) = (Types::of(&then.ty), Types::of(&otherwise.ty));
        let ty = self.branch_type(Side { ty: &a, span: then.span }, Side { ty: &b, span: otherwise.span }, span)?;
        let (otherwise, ty) = match then.ty {
            Type::Formula => (otherwise, Type::Formula),
            Type::Int => (as_int(otherwise), Type::Int),
            Type::Relation { .. } => (as_set(otherwise), ty.into_relation()),
        };
        Ok(Expr::new(ExprKind::If { condition: condition.clone(), then, otherwise }, ty, span))
    }

    /// Keeps those that overlap the relevant type or, if none does, that share an arity with it;
    /// and of those, the lightest.
    fn shortlist<T>(&self, items: &mut Vec<T>, relevant: &Types, facts: impl Fn(&T) -> (&Types, u32)) {
        let overlaps = |ty: &Types| (ty.formula && relevant.formula) || self.algebra.overlap(ty, relevant);
        if items.iter().any(|item| overlaps(facts(item).0)) {
            items.retain(|item| overlaps(facts(item).0));
        } else {
            items.retain(|item| facts(item).0.shares_arity(relevant));
        }
        let lightest = items.iter().map(|item| facts(item).1).min();
        items.retain(|item| Some(facts(item).1) == lightest);
    }

    fn choose(&mut self, readings: &[(Origin, Term)], relevant: &Types, name: Span, span: Span) -> Checked<Expr> {
        let mut candidates: Vec<&(Origin, Term)> = readings.iter().collect();
        self.shortlist(&mut candidates, relevant, |(_, term)| (&term.ty, term.weight));
        match candidates[..] {
            [] => return Err(self.no_relevant_reading(readings.iter().map(|(origin, _)| *origin), name)),
            [(origin, only)] => {
                self.note_choice(name, *origin);
                return self.resolve(only, relevant);
            }
            _ => {}
        }
        // Overloads among the arguments may rule some out.
        let mut failure = Vec::new();
        let attempt = |(origin, term): &(Origin, Term)| self.attempt(*origin, term, relevant, &mut failure);
        let mut trials: Vec<Trial> = candidates.into_iter().filter_map(attempt).collect();
        if trials.is_empty() {
            failure.into_iter().for_each(|error| self.report.add(error));
            return Err(Reported);
        }
        self.shortlist(&mut trials, relevant, |trial| (&trial.ty, trial.penalties));
        if trials.len() == 1 {
            let chosen = trials.remove(0);
            self.penalties += chosen.penalties;
            chosen.warnings.into_iter().for_each(|warning| self.report.add(warning));
            self.note_choice(name, chosen.origin);
            for choice in chosen.choices {
                self.report.note_use(choice.span, choice.declaration);
            }
            return Ok(chosen.expr);
        }
        let Some(first) = trials.first() else {
            return Err(self.no_relevant_reading(readings.iter().map(|(origin, _)| *origin), name));
        };
        let is_like_first = |trial: &Trial| !trial.ty.has_tuples() && trial.ty.shares_arity(&first.ty);
        if !trials.iter().all(is_like_first) {
            return Err(self.ambiguous(trials.iter().map(|trial| trial.origin), name));
        }
        self.warn_of_empty_overloads(span);
        Ok(Expr::new(ExprKind::Empty, first.expr.ty.clone(), span))
    }

    /// Resolves a reading without reporting. The first to fail leaves its errors in `failure`.
    fn attempt(
        &mut self,
        origin: Origin,
        term: &Term,
        relevant: &Types,
        failure: &mut Vec<Diagnostic>,
    ) -> Option<Trial> {
        let (mark, before) = (self.report.mark(), std::mem::take(&mut self.penalties));
        let noted = self.mark_choices();
        let resolved = self.resolve(term, relevant);
        let choices = self.withdraw_choices(noted);
        let (warnings, penalties) = (self.report.withdraw(mark), std::mem::replace(&mut self.penalties, before));
        match resolved {
            Ok(expr) => return Some(Trial { origin, ty: Types::of(&expr.ty), expr, penalties, warnings, choices }),
            Err(Reported) if failure.is_empty() => *failure = warnings,
            Err(Reported) => {}
        }
        None
    }
}
