//! Takes an expression of an unrolled model, and gives its *doubt*: a formula that holds wherever the
//! expression's value might change if the cut-offs gave other values.
//!
//! This is three-valued logic with a cut-off as the unknown value. Where the doubt is false the value is that of the
//! recursion as written. Where it is true the value may still be right. It assumes that integers wrap around.

use rustc_hash::FxHashMap;

use super::{Decl, Expr, ExprKind, Func, FuncId, Model, Quantifier, TemporalOp, UnaryOp};
use crate::source::Span;

/// Writes doubts, and adds to the model the predicates that they call.
pub struct Doubts<'a> {
    model: &'a mut Model,
    /// Holding the expression keeps its identity from being used again.
    of_exprs: FxHashMap<usize, (Expr, Option<Expr>)>,
    /// For a function, the predicate with the same parameters that is the doubt of its body.
    of_funcs: FxHashMap<FuncId, Option<FuncId>>,
}

impl<'a> Doubts<'a> {
    pub fn new(model: &'a mut Model) -> Doubts<'a> {
        Doubts { model, of_exprs: FxHashMap::default(), of_funcs: FxHashMap::default() }
    }

    /// `None` if the expression calls no cut-off, directly or not.
    pub fn of(&mut self, expr: &Expr) -> Option<Expr> {
        if self.model.unrolling.cut_offs.is_empty() {
            return None;
        }
        if let Some((_, known)) = self.of_exprs.get(&expr.identity()) {
            return known.clone();
        }
        let doubt = self.compute(expr);
        self.of_exprs.insert(expr.identity(), (expr.clone(), doubt.clone()));
        doubt
    }

    fn compute(&mut self, expr: &Expr) -> Option<Expr> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::And(parts) => self.of_conjunction(parts, span),
            ExprKind::Or(parts) => self.of_conjunction(&Vec::from_iter(parts.iter().map(Expr::negated)), span),
            ExprKind::Implies(premise, conclusion) => {
                self.of_conjunction(&[premise.clone(), conclusion.negated()], span)
            }
            ExprKind::If { condition, then, otherwise } => {
                let of_then = self.of(then).map(|doubt| Expr::all_of([condition.clone(), doubt], span));
                let of_otherwise = self.of(otherwise).map(|doubt| Expr::all_of([condition.negated(), doubt], span));
                any_of([self.of(condition), of_then, of_otherwise], span)
            }
            ExprKind::Let { var, value, body } => {
                let of_body = self.of(body).map(|doubt| doubt.given(*var, value.clone()));
                any_of([self.of_substituted(value, body), of_body], span)
            }
            ExprKind::Call(func, arguments) => self.of_call(*func, arguments, span),
            ExprKind::Quantified { quantifier, decls, body } => {
                let is_listable = decls.iter().all(Decl::is_first_order);
                let needed_of_each = match quantifier {
                    Quantifier::All if is_listable => Some(body.clone()),
                    Quantifier::Some | Quantifier::No if is_listable => Some(body.negated()),
                    _ => None,
                };
                self.of_binder(decls, body, needed_of_each, span)
            }
            ExprKind::Comprehension { decls, body } | ExprKind::Sum { decls, body } => {
                self.of_binder(decls, body, None, span)
            }
            _ => {
                let doubt = any_of(expr.children().into_iter().map(|operand| self.of(operand)), span)?;
                Some(match expr.kind {
                    ExprKind::Temporal(op @ (TemporalOp::After | TemporalOp::Before), _) => temporal(op, &doubt),
                    ExprKind::Unary(UnaryOp::Prime, _) => temporal(TemporalOp::After, &doubt),
                    _ if expr.is_temporal_operator() => in_some_state(doubt),
                    _ => doubt,
                })
            }
        }
    }

    /// A conjunction is in doubt when some part is, and no part is surely false.
    fn of_conjunction(&mut self, parts: &[Expr], span: Span) -> Option<Expr> {
        let some_is_in_doubt = any_of(parts.iter().map(|part| self.of(part)), span)?;
        let none_is_false = parts.iter().map(|part| self.possibly(part));
        Some(Expr::all_of(std::iter::once(some_is_in_doubt).chain(none_is_false), span))
    }

    /// Holds wherever the formula does, or might with other values at the cut-offs.
    fn possibly(&mut self, formula: &Expr) -> Expr {
        match self.of(formula) {
            Some(doubt) => Expr::formula(ExprKind::Or(vec![formula.clone(), doubt]), formula.span),
            None => formula.clone(),
        }
    }

    /// One binding for which `needed_of_each` is surely false settles the value, whatever the others do.
    fn of_binder(&mut self, decls: &[Decl], body: &Expr, needed_of_each: Option<Expr>, span: Span) -> Option<Expr> {
        let mut doubts = Vec::new();
        for (index, decl) in decls.iter().enumerate() {
            decl.bound.shape.for_each_expr(&mut |range| {
                doubts.push(self.of(range).map(|doubt| doubt.quantified(Quantifier::Some, &decls[..index], span)));
            });
        }
        if let Some(doubt) = self.of(body) {
            let mut conditions = vec![doubt.quantified(Quantifier::Some, decls, span)];
            if let Some(needed) = needed_of_each {
                conditions.push(self.possibly(&needed).quantified(Quantifier::All, decls, span));
            }
            doubts.push(Some(Expr::all_of(conditions, span)));
        }
        any_of(doubts, span)
    }

    fn of_call(&mut self, func: FuncId, arguments: &[Expr], span: Span) -> Option<Expr> {
        if self.model.unrolling.cut_offs.contains(&func) {
            return Some(Expr::all_of([], span));
        }
        let body = self.model[func].body.clone();
        let of_body = self.of_func(func).map(|doubt| Expr::formula(ExprKind::Call(doubt, arguments.to_vec()), span));
        any_of(arguments.iter().map(|argument| self.of_substituted(argument, &body)).chain([of_body]), span)
    }

    fn of_func(&mut self, func: FuncId) -> Option<FuncId> {
        if let Some(&known) = self.of_funcs.get(&func) {
            return known;
        }
        let written = self.model[func].clone();
        let predicate = self.of(&written.body).map(|body| {
            self.model.funcs.push(Func { body, result: None, is_private: true, ..written });
            FuncId(self.model.funcs.len() as u32 - 1)
        });
        self.of_funcs.insert(func, predicate);
        predicate
    }

    /// An argument or a `let` value is read in whichever states the body uses it.
    fn of_substituted(&mut self, value: &Expr, body: &Expr) -> Option<Expr> {
        let doubt = self.of(value)?;
        Some(if self.model.is_temporal(body) { in_some_state(doubt) } else { doubt })
    }
}

/// The disjunction of the doubts that there are; `None` if there are none.
fn any_of(doubts: impl IntoIterator<Item = Option<Expr>>, span: Span) -> Option<Expr> {
    let doubts: Vec<Expr> = doubts.into_iter().flatten().collect();
    (!doubts.is_empty()).then(|| Expr::formula(ExprKind::Or(doubts), span))
}

fn temporal(op: TemporalOp, doubt: &Expr) -> Expr {
    Expr::formula(ExprKind::Temporal(op, doubt.clone()), doubt.span)
}

fn in_some_state(doubt: Expr) -> Expr {
    let sides = vec![temporal(TemporalOp::Once, &doubt), temporal(TemporalOp::Eventually, &doubt)];
    Expr::formula(ExprKind::Or(sides), doubt.span)
}
