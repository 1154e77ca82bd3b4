//! `pred/totalOrder[set, first, next]`, which has two meanings in Alloy.
//!
//! Over plain relations, `next` is exactly a path through a set that is not empty. Over computed ones,
//! such as `x.elems`, the set may be empty and `next` may have tuples outside it. We match both.

use super::term::Term;
use super::{Checker, every};
use crate::model::algebra::Types;
use crate::model::report::Checked;
use crate::model::*;
use crate::source::{Code, Diagnostic, Span};
use crate::syntax::ast;

impl Checker<'_> {
    pub(super) fn total_order(&mut self, args: &[ast::Expr], span: Span) -> Checked<Term> {
        let terms = every(args, |arg| self.relation_operand(arg, "`pred/totalOrder`"))?;
        if let [set, first, next] = &terms[..] {
            let atoms = set.ty.with_arity(1);
            let pairs = self.algebra.binary(BinaryOp::Product, &atoms, &atoms);
            let (set, first) = (self.finish_relation(set, &atoms)?, self.finish_relation(first, &atoms)?);
            let next = self.finish_relation(next, &pairs)?;
            if [&set, &first, &next].map(|part| part.ty.arity()) == [1, 1, 2] {
                let kind = match [&set, &first, &next].map(|part| self.may_be_plain(part)) == [true; 3] {
                    true => ExprKind::TotalOrder { set, first, next },
                    false => self.computed_order(&set, &first, &next, span),
                };
                return Ok(Term::done(Expr::formula(kind, span)));
            }
        }
        let error = Diagnostic::error(Code::BadCall, "`pred/totalOrder` takes two sets and a binary relation").at(span);
        Err(self.error(error.hint("write `pred/totalOrder[elements, first, next]`")))
    }

    /// A field of a `one sig`, joined to its owner, is plain. A variable or a call may stand for anything.
    /// A signature with extensions is computed, but one that `util/ordering` takes keeps the form of order
    /// that can be fixed in the bounds.
    fn may_be_plain(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Sig(sig) if self.model.is_union_of_parts(expr) => self.model[*sig].made_exact.is_some(),
            ExprKind::Sig(sig) => *sig != SigId::UNIV,
            ExprKind::Field(_) | ExprKind::Var(_) | ExprKind::Call(..) => true,
            ExprKind::Binary(BinaryOp::Join, owner, field) => {
                let is_singleton =
                    |field: FieldId| self.model[self.model[field].owner].multiplicity == Multiplicity::One;
                matches!(field.kind, ExprKind::Field(field) if is_singleton(field)) && self.may_be_plain(owner)
            }
            _ => false,
        }
    }

    /// ```text
    /// set in first + first.^next and no next.first and all e: set {
    ///   e = first or one next.e
    ///   e = set - next.set or one e.next
    ///   e not in e.^next
    /// }
    /// ```
    fn computed_order(&mut self, set: &Expr, first: &Expr, next: &Expr, span: Span) -> ExprKind {
        let var = self.new_var("e", span, set.ty.clone());
        let atom = &Expr::new(ExprKind::Var(var), set.ty.clone(), span);
        let closure = self.algebra.unary(UnaryOp::Closure, &Types::of(&next.ty)).into_relation();
        let later = &Expr::new(ExprKind::Unary(UnaryOp::Closure, next.clone()), closure, span);
        let binary = |op, a: &Expr, b: &Expr| {
            let ty = self.algebra.binary(op, &Types::of(&a.ty), &Types::of(&b.ty)).into_relation();
            Expr::new(ExprKind::Binary(op, a.clone(), b.clone()), ty, span)
        };
        let join = |a: &Expr, b: &Expr| binary(BinaryOp::Join, a, b);
        let formula = |kind| Expr::formula(kind, span);
        let bound = |multiplicity, set| Bound { multiplicity, shape: Shape::Plain(set) };
        let within = |a: &Expr, b| formula(ExprKind::In(a.clone(), bound(Multiplicity::Set, b)));
        let end_or_linked = |end, neighbours| {
            let cases = [ExprKind::Equal(atom.clone(), end), ExprKind::Size(Quantifier::One, neighbours)];
            formula(ExprKind::Or(cases.map(formula).into()))
        };
        let body = formula(ExprKind::And(vec![
            end_or_linked(first.clone(), join(next, atom)),
            end_or_linked(binary(BinaryOp::Difference, set, &join(next, set)), join(atom, next)),
            within(atom, join(atom, later)).negated(),
        ]));
        let decls = vec![Decl { vars: vec![var], disjoint: false, bound: bound(Multiplicity::One, set.clone()), span }];
        ExprKind::And(vec![
            within(set, binary(BinaryOp::Union, first, &join(first, later))),
            formula(ExprKind::Size(Quantifier::No, join(next, first))),
            formula(ExprKind::Quantified { quantifier: Quantifier::All, decls, body }),
        ])
    }
}
