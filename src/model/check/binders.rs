//! Declarations and all that binds a name: quantifiers, sums, comprehensions, `let` and parameters.

use super::term::{Term, TermKind};
use super::{Checker, Local, Place, both, every};
use crate::model::algebra::Types;
use crate::model::report::{Checked, Reported};
use crate::model::*;
use crate::source::{Code, Diagnostic, Span};
use crate::syntax::ast::{self, Binder, Kind, Unary};

impl Checker<'_> {
    /// The right side of `:` or `in`, at whose head `one`, `lone` and `some` are multiplicities.
    pub(super) fn bound_term(&mut self, expr: &ast::Expr) -> Checked<Term> {
        let (multiplicity, operand) = match &expr.kind {
            Kind::Unary(Unary::Size(Quantifier::One), operand) => (Multiplicity::One, operand),
            Kind::Unary(Unary::Size(Quantifier::Lone), operand) => (Multiplicity::Lone, operand),
            Kind::Unary(Unary::Size(Quantifier::Some), operand) => (Multiplicity::Some, operand),
            _ => return self.term(expr),
        };
        let term = self.term(operand)?;
        if term.has_multiplicity() || !term.ty.has_arity(1) {
            return Err(self.multiplicity_of_relation((&term).into(), expr.span));
        }
        let ty = term.ty.with_arity(1);
        Ok(Term::new(TermKind::Multiple(multiplicity, term), ty, expr.span))
    }

    /// The bound of a declaration, and its type.
    pub fn bound(&mut self, expr: &ast::Expr) -> Checked<(Bound, Types)> {
        let term = self.bound_term(expr)?;
        let term = self.require_relation(term, "a declaration")?;
        let bound = self.finish_bound(&term, &term.ty.relations(), Multiplicity::One)?;
        let ty = self.shape_type(&bound.shape);
        Ok((bound, ty))
    }

    /// The body of a field, and its type with the owner's column.
    pub fn field(&mut self, owner: SigId, decl: &ast::Decl) -> Checked<(FieldBody, Type)> {
        let (body, values) = if decl.is_definition {
            let expr = self.relation(&decl.bound, "a field")?;
            let ty = Types::of(&expr.ty);
            (FieldBody::Defined(expr), ty)
        } else {
            self.bound(&decl.bound).map(|(bound, ty)| (FieldBody::Declared(bound), ty))?
        };
        if !values.has_tuples() {
            let message = format!("the bound of `{}` is always empty", decl.names[0].text);
            let error = Diagnostic::error(Code::BadDeclaration, message).at(decl.bound.span);
            return Err(self.error(error.hint("give it a bound that can hold atoms")));
        }
        let ty = self.algebra.binary(BinaryOp::Product, &self.names.sig_types[owner.0 as usize], &values);
        self.check_arity(&ty, decl.span)?;
        self.account(decl.names.len(), 0, decl.span)?;
        Ok((body, ty.into_relation()))
    }

    /// Checks declarations and leaves their variables in scope, also after an error.
    pub fn declare(&mut self, decls: &[ast::Decl]) -> Checked<Vec<Decl>> {
        let variables: usize = decls.iter().map(|decl| decl.names.len()).sum();
        if let Some(first) = decls.first() {
            self.account(variables, variables as u32, first.span)?;
        }
        every(decls, |decl| {
            let checked = self.variable_bound(decl);
            let mut vars = Vec::new();
            for name in &decl.names {
                let var =
                    checked.as_ref().map(|(_, ty)| self.new_var(&name.text, name.span, ty.clone().into_relation()));
                self.declare_local(name, var.map_or(Local::Broken, Local::Var));
                vars.extend(var);
            }
            Ok(Decl {
                vars,
                disjoint: decl.is_disjoint || decl.has_disjoint_values,
                bound: checked?.0,
                span: decl.span,
            })
        })
    }

    fn variable_bound(&mut self, decl: &ast::Decl) -> Checked<(Bound, Types)> {
        let (message, hint) = match decl {
            ast::Decl { is_definition: true, .. } => {
                ("a variable is declared with `:`", "write `x: e`, or `let x = e | …`")
            }
            ast::Decl { is_private: true, .. } => ("a variable cannot be `private`", "remove `private`"),
            ast::Decl { has_disjoint_values: true, .. } if self.context.place == Place::Signature => {
                ("only a field can have `disj` after its colon", "for distinct parameters, write `disj x, y: A`")
            }
            ast::Decl { has_disjoint_values: true, .. } => {
                self.warn_of_late_disj(decl.span);
                return self.bound(&decl.bound);
            }
            _ => return self.bound(&decl.bound),
        };
        Err(self.error(Diagnostic::error(Code::BadDeclaration, message).at(decl.span).hint(hint)))
    }

    fn undeclare(&mut self, decls: &[ast::Decl]) {
        decls.iter().flat_map(|decl| &decl.names).for_each(|name| self.pop_local(&name.text));
    }

    pub(super) fn binding(
        &mut self,
        name: &ast::Name,
        value: &ast::Expr,
        body: &ast::Expr,
        span: Span,
    ) -> Checked<Term> {
        let value = self.value(value).map(|value| (self.new_var(&name.text, name.span, value.ty.clone()), value));
        self.declare_local(name, value.as_ref().map_or(Local::Broken, |(var, _)| Local::Var(*var)));
        let body = self.operand(body);
        self.pop_local(&name.text);
        let ((var, value), body) = both(value, body)?;
        self.warn_if_unused(var);
        let ty = body.ty.clone();
        Ok(Term::new(TermKind::Let(var, value, body), ty, span))
    }

    pub(super) fn binder(
        &mut self,
        binder: Binder,
        written: &[ast::Decl],
        body: &ast::Expr,
        span: Span,
    ) -> Checked<Term> {
        let decls = self.declare(written);
        let expr = match decls.as_deref() {
            Ok([decl]) if self.is_reflective(binder, decl) => self.unroll(binder, decl, body, span),
            _ => {
                let body = match binder {
                    Binder::Sum => self.operand(body).and_then(|term| self.finish_integer(&term, "`sum`")),
                    _ => self.formula(body),
                };
                both(decls, body).and_then(|(decls, body)| self.bind_over(binder, decls, body, span))
            }
        };
        self.undeclare(written);
        expr.map(Term::done)
    }

    fn bind_over(&mut self, binder: Binder, decls: Vec<Decl>, body: Expr, span: Span) -> Checked<Expr> {
        let vars = || decls.iter().flat_map(|decl| decl.vars.iter().copied());
        if binder != Binder::Comprehension {
            vars().for_each(|var| self.warn_if_unused(var));
        }
        if let Binder::Quantifier(quantifier) = binder {
            return Ok(Expr::formula(ExprKind::Quantified { quantifier, decls, body }, span));
        }
        if let Some(decl) = decls.iter().find(|decl| !decl.is_first_order()) {
            let user = if binder == Binder::Sum { "`sum`" } else { "a comprehension" };
            let error =
                Diagnostic::error(Code::BadDeclaration, format!("each variable of {user} must be a single atom"));
            return Err(self.error(error.at(decl.span).hint("declare one variable for each column: `x: A, y: B`")));
        }
        if binder == Binder::Sum {
            return Ok(Expr::new(ExprKind::Sum { decls, body }, Type::Int, span));
        }
        let mut ty: Option<Types> = None;
        for var in vars() {
            let column = self.types_of(var);
            let wider = ty.map_or(column.clone(), |ty| self.algebra.binary(BinaryOp::Product, &ty, &column));
            self.check_arity(&wider, span)?;
            ty = Some(wider);
        }
        Ok(Expr::new(ExprKind::Comprehension { decls, body }, ty.ok_or(Reported)?.into_relation(), span))
    }

    /// Whether it ranges over the signatures and fields of `$` reflection, which have a type each.
    fn is_reflective(&self, binder: Binder, decl: &Decl) -> bool {
        let &[var] = &decl.vars[..] else { return false };
        let columns = self.model[var].ty.products();
        matches!(binder, Binder::Quantifier(Quantifier::All | Quantifier::Some) | Binder::Comprehension)
            && decl.is_first_order()
            && !columns.is_empty()
            && columns.iter().all(|product| self.model[product[0]].is_meta)
    }

    /// Checks the body once for each reflected signature or field that the variable can be.
    fn unroll(&mut self, binder: Binder, decl: &Decl, body: &ast::Expr, span: Span) -> Checked<Expr> {
        let variable = self.model[decl.vars[0]].clone();
        let children = |sig: SigId| self.model[sig].children.iter().copied();
        let is_member = |sig: &SigId| self.model[*sig].multiplicity == Multiplicity::One;
        let roots = variable.ty.products().iter().map(|product| product[0]);
        let members: Vec<SigId> = roots.flat_map(|root| children(root).chain([root])).filter(is_member).collect();
        let mark = self.report.mark();
        let cases = members.into_iter().map(|member| {
            self.push_local(variable.name.as_str().into(), variable.span, Local::Sig(member));
            let body = self.formula(body);
            self.pop_local(&variable.name);
            self.account(self.model.sources.text(decl.span).len(), 3, span)?;
            Ok(case(binder, self.sig_expr(member, variable.span), decl, body?))
        });
        let cases: Checked<Vec<Expr>> = cases.collect();
        // What is redundant in one copy of the body is seldom so in all.
        self.report.withdraw(mark).into_iter().filter(Diagnostic::is_error).for_each(|error| self.report.add(error));
        Ok(match binder {
            Binder::Quantifier(Quantifier::All) => Expr::formula(ExprKind::And(cases?), span),
            Binder::Quantifier(_) => Expr::formula(ExprKind::Or(cases?), span),
            _ => union_of(&cases?, &variable.ty, span),
        })
    }
}

/// What one member adds to an unrolled binder.
fn case(binder: Binder, member: Expr, decl: &Decl, body: Expr) -> Expr {
    let span = body.span;
    let bound = Bound { multiplicity: Multiplicity::Set, ..decl.bound.clone() };
    let in_range = Expr::formula(ExprKind::In(member.clone(), bound), decl.span);
    if binder == Binder::Quantifier(Quantifier::All) {
        return Expr::formula(ExprKind::Implies(in_range, body), span);
    }
    let condition = Expr::formula(ExprKind::And(vec![in_range, body]), span);
    if binder != Binder::Comprehension {
        return condition;
    }
    let (ty, otherwise) = (member.ty.clone(), union_of(&[], &member.ty, span));
    Expr::new(ExprKind::If { condition, then: member, otherwise }, ty, span)
}

/// A balanced union of sets that all lie within `ty`.
pub fn union_of(parts: &[Expr], ty: &Type, span: Span) -> Expr {
    let kind = match parts {
        [] => ExprKind::Empty,
        [only] => return only.clone(),
        _ => {
            let (left, right) = parts.split_at(parts.len() / 2);
            ExprKind::Binary(BinaryOp::Union, union_of(left, ty, span), union_of(right, ty, span))
        }
    };
    Expr::new(kind, ty.clone(), span)
}
