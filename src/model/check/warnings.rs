//! Warnings about expressions whose types show that they say nothing. None comes from the library.

use super::explain::binary_symbol;
use super::operators::Side;
use super::term::Term;
use super::{Checker, Place};
use crate::model::algebra::Types;
use crate::model::*;
use crate::source::{Code, Diagnostic, Span};
use crate::syntax::ast::{self, Binary, Kind, Unary};

impl Checker<'_> {
    fn can_warn(&self, span: Span) -> bool {
        !self.model.sources.in_library(span) && self.report.takes_warnings()
    }

    fn warn(&mut self, span: Span, warning: impl FnOnce(&Self) -> Diagnostic) {
        if self.can_warn(span) {
            self.report.add(warning(self).at(span));
        }
    }

    /// Warns about two sides, and shows the type of each.
    fn warn_of_sides(&mut self, code: Code, message: &str, hint: &str, (a, b): (Side, Side), span: Span) {
        self.warn(span, |checker| checker.with_sides(Diagnostic::warning(code, message), a, b).hint(hint));
    }

    pub(super) fn warn_if_unused(&mut self, var: VarId) {
        if !self.used.contains(&var) {
            self.warn(self.model[var].span, |checker| {
                Diagnostic::warning(Code::UnusedVariable, format!("`{}` is never used", checker.model[var].name))
                    .hint("remove it, or check that the body names the variable you meant")
            });
        }
    }

    pub(super) fn warn_of_lost_multiplicity(&mut self, term: &Term) {
        if term.has_multiplicity() {
            self.warn(term.span, |_| {
                Diagnostic::warning(Code::LostMultiplicity, "this multiplicity has no effect inside braces or a macro")
                    .hint("write it directly after the `:` or `in`")
            });
        }
    }

    pub(super) fn warn_of_exemptions(&mut self, arrow: &Arrow, span: Span) {
        if arrow.has_exemptions() {
            self.warn(span, |_| {
                let message = "a multiplicity on one side of this arrow can switch off those on the other";
                Diagnostic::warning(Code::LostMultiplicity, message)
                    .hint("as in Alloy, they hold only for a tuple that alone meets its side's `one`, `some` or `seq`")
                    .hint("keep one of the multiplicities here, and state the other in a fact")
            });
        }
    }

    pub(super) fn warn_of_late_disj(&mut self, span: Span) {
        self.warn(span, |_| {
            Diagnostic::warning(Code::MisplacedDisj, "this `disj` is read as if it stood before the variables")
                .hint("write `disj x, y: A`; the Alloy Analyzer cannot run a command that reaches this")
        });
    }

    pub(super) fn warn_of_implicit_and(&mut self, first: Span, second: Span) {
        self.warn(second, |checker| {
            let message = format!(
                "there is no operator between {} and {}, so both must hold",
                checker.quote(first),
                checker.quote(second)
            );
            Diagnostic::warning(Code::ImplicitAnd, message)
                .hint("if that is meant, write `and` or start a new line; if not, add the operator that is missing")
        });
    }

    pub(super) fn warn_if_temporal_bound(&mut self, expr: &ast::Expr) {
        let is_temporal = matches!(
            expr.kind,
            Kind::Unary(Unary::Temporal(_) | Unary::Relational(UnaryOp::Prime), _)
                | Kind::Binary(Binary::Temporal(_) | Binary::Then, _)
        );
        if is_temporal && self.context.place == Place::Signature {
            self.warn(expr.span, |_| {
                let message = "the Alloy Analyzer rejects a temporal operator in the type of a parameter or a result";
                Diagnostic::warning(Code::TemporalBound, message)
                    .hint("declare it without the operator, and say the rest in the body")
            });
        }
    }

    pub(super) fn warn_of_empty_sum(&mut self, set: Side) {
        self.warn(set.span, |checker| {
            Diagnostic::warning(Code::NoIntegers, format!("{}, so its sum is always 0", checker.sentence(set)))
                .hint("to count its atoms, use `#`")
        });
    }

    pub(super) fn warn_if_number_is_counted(&mut self, set: &Expr, span: Span) {
        let is_one_int = |bound: &Bound| {
            let is_int = matches!(&bound.shape, Shape::Plain(set) if matches!(set.kind, ExprKind::Sig(SigId::INT)));
            is_int && bound.multiplicity == Multiplicity::One
        };
        // Nothing holds a function to its declared result, so only the library's word is taken.
        let is_number = match set.kind {
            ExprKind::IntToSet(_) => true,
            ExprKind::Call(func, _) => {
                let func = &self.model[func];
                self.model.sources.in_library(func.span) && func.result.as_ref().is_some_and(is_one_int)
            }
            _ => false,
        };
        if is_number {
            self.warn(span, |checker| {
                let message = format!("{} is one number, so its count is always 1", checker.quote(set.span));
                Diagnostic::warning(Code::CountedNumber, message)
                    .hint("remove the `#` to use the number, as the Alloy Analyzer does in most places but beside `=`")
            });
        }
    }

    pub(super) fn warn_of_irrelevance(&mut self, span: Span) {
        self.warn(span, |checker| {
            let message = format!("{} cannot affect the expression around it", checker.quote(span));
            Diagnostic::warning(Code::Irrelevant, message).hint("its type is disjoint from the one that matters there")
        });
    }

    pub(super) fn warn_of_empty_overloads(&mut self, span: Span) {
        self.warn(span, |checker| {
            Diagnostic::warning(Code::AlwaysEmpty, format!("{} is always empty", checker.quote(span)))
                .hint("no meaning of the name fits the type that it is applied to")
        });
    }

    pub(super) fn warn_of_equality(&mut self, a: &Expr, b: &Expr, symbol: &str, span: Span) {
        if !self.can_warn(span) {
            return;
        }
        let (left, right) = (Types::of(&a.ty), Types::of(&b.ty));
        if left.has_tuples() && right.has_tuples() && !self.algebra.overlap(&left, &right) {
            let message =
                format!("the two sides of {symbol} have no atom in common, so they are equal only when empty");
            let sides = (Side { ty: &left, span: a.span }, Side { ty: &right, span: b.span });
            self.warn_of_sides(Code::RedundantComparison, &message, "compare things of one type", sides, span);
        } else if same(a, b) {
            self.warn_of_same_sides(symbol, span);
        }
    }

    fn warn_of_same_sides(&mut self, symbol: &str, span: Span) {
        self.warn(span, |_| {
            Diagnostic::warning(Code::RedundantComparison, format!("the two sides of {symbol} are the same"))
                .hint("check that each side names what you meant")
        });
    }

    pub(super) fn warn_of_subset(&mut self, a: &Expr, bound: &Bound, right_span: Span, span: Span) {
        if !self.can_warn(span) {
            return;
        }
        let (left, right) = (Types::of(&a.ty), self.shape_type(&bound.shape));
        let message = match (left.has_tuples(), right.has_tuples()) {
            (false, _) => "the left side of `in` is always empty",
            (_, false) => "the right side of `in` is always empty",
            _ if !self.algebra.overlap(&left, &right) => "the two sides of `in` have nothing in common",
            _ => {
                if bound.multiplicity == Multiplicity::Set && matches!(&bound.shape, Shape::Plain(b) if same(a, b)) {
                    self.warn_of_same_sides("`in`", span);
                }
                return;
            }
        };
        // An empty operator has had its own warning.
        let is_echo =
            |expr: &Expr| expr.ty.products().is_empty() && !matches!(expr.kind, ExprKind::Empty | ExprKind::Var(_));
        if !is_echo(a) && !matches!(&bound.shape, Shape::Plain(b) if is_echo(b)) {
            let sides = (Side { ty: &left, span: a.span }, Side { ty: &right, span: right_span });
            self.warn_of_sides(
                Code::RedundantComparison,
                message,
                "it holds exactly when the left side is empty",
                sides,
                span,
            );
        }
    }

    pub(super) fn warn_of_unary(&mut self, op: UnaryOp, operand: &Expr, irrelevant: bool, span: Span) {
        let ty = Types::of(&operand.ty);
        if op == UnaryOp::Closure && ty.has_tuples() && !self.algebra.binary(BinaryOp::Join, &ty, &ty).has_tuples() {
            self.warn(span, |checker| {
                let operand = checker.sentence(Side { ty: &ty, span: operand.span });
                Diagnostic::warning(
                    Code::Irrelevant,
                    format!("`^` adds nothing: {operand}, whose steps cannot be chained"),
                )
                .hint("a closure needs a relation that leads back into its own domain")
            });
        } else if irrelevant && ty.has_tuples() && op != UnaryOp::Prime {
            self.warn_of_irrelevance(operand.span);
        }
    }

    /// `idle` says that the right operand has no part in the relevant type.
    pub(super) fn warn_of_binary(&mut self, op: BinaryOp, sides: (Side, Side), ty: &Types, idle: bool, span: Span) {
        let (a, b) = (sides.0.ty, sides.1.ty);
        let symbol = binary_symbol(op);
        let starts_alike =
            || a.products.iter().any(|a| b.products.iter().any(|b| self.names.hierarchy.meet(a[0], b[0]).is_some()));
        let is_none = |side: Side| self.model.sources.text(side.span) == "none";
        let (code, message, hint) = match op {
            BinaryOp::Product if a.has_tuples() != b.has_tuples() => {
                (Code::AlwaysEmpty, "this product is always empty".to_owned(), "one of its sides is")
            }
            // `none -> none` is the way to write an empty relation.
            _ if !a.has_tuples() && !b.has_tuples() => return,
            // What made a side empty has had its own warning.
            _ if [sides.0, sides.1].into_iter().any(|side| !side.ty.has_tuples() && !is_none(side)) => return,
            BinaryOp::Difference if idle => (
                Code::Irrelevant,
                "`-` removes nothing that matters here".to_owned(),
                "`-` is set difference; subtraction is `minus[a, b]`",
            ),
            BinaryOp::Override if !starts_alike() => (
                Code::Irrelevant,
                "`++` overrides nothing".to_owned(),
                "the first columns are disjoint, so `+` says the same",
            ),
            _ if ty.has_tuples() => return,
            BinaryOp::Join => return self.warn_of_empty_join(sides, span),
            _ => (
                Code::AlwaysEmpty,
                format!("the result of {symbol} is always empty"),
                "the two sides have disjoint types",
            ),
        };
        self.warn_of_sides(code, &message, hint, sides, span);
    }

    fn warn_of_empty_join(&mut self, (a, b): (Side, Side), span: Span) {
        self.warn(span, |checker| {
            let warning = checker.with_sides(Diagnostic::warning(Code::AlwaysEmpty, "this join is always empty"), a, b);
            let warning =
                warning.hint("the last column on the left must overlap the first on the right; check their order");
            if !matches!(&b.ty.products[..], [only] if only[..] == [SigId::INT; 2]) {
                return warning;
            }
            let name = checker.model.sources.text(b.span).trim_start_matches(['^', '~']);
            checker.with_missing_order(warning, name, a.ty, span)
        });
    }
}

/// Whether two relations are written alike.
fn same(a: &Expr, b: &Expr) -> bool {
    use ExprKind::*;
    let same_head = match (&a.kind, &b.kind) {
        (Var(x), Var(y)) => x == y,
        (Sig(x), Sig(y)) => x == y,
        (Field(x), Field(y)) => x == y,
        (Str(x), Str(y)) => x == y,
        (Literal(x), Literal(y)) => x == y,
        (Call(x, _), Call(y, _)) => x == y,
        (Unary(x, _), Unary(y, _)) => x == y,
        (Binary(x, ..), Binary(y, ..)) => x == y,
        (Arithmetic(x, ..), Arithmetic(y, ..)) => x == y,
        (Iden, Iden)
        | (Empty, Empty)
        | (Count(_), Count(_))
        | (IntToSet(_), IntToSet(_))
        | (SetToInt(_), SetToInt(_)) => true,
        _ => false,
    };
    same_head && a.children().into_iter().zip(b.children()).all(|(a, b)| same(a, b))
}
