//! `a.f` and `f[a]`: for each reading of `f`, the next argument of a call or else a join.

use rustc_hash::FxHashMap;

use super::Checker;
use super::macros::{Argument, MacroCall};
use super::term::{Origin, Term, TermKind};
use crate::model::algebra::Types;
use crate::model::report::Checked;
use crate::model::{BinaryOp, Expr, ExprKind, FieldId, FuncId, Shape, SigId, VarId};
use crate::source::Span;
use crate::syntax::ast;

/// An expression that may still take arguments.
#[derive(Clone)]
pub enum Meaning {
    Term(Term),
    Overloads(Overloads),
    Macro(MacroCall),
}

#[derive(Clone)]
pub struct Overloads {
    pub name: Span,
    /// The name with the arguments that it has been given.
    pub span: Span,
    pub readings: Vec<Reading>,
}

#[derive(Clone)]
pub struct Reading {
    pub origin: Origin,
    pub state: State,
}

#[derive(Clone)]
pub enum State {
    Value(Term),
    /// A value that is not built yet, since most fields of one name are dropped at their first join.
    Field {
        field: FieldId,
        penalty: bool,
    },
    /// A call that lacks arguments.
    Partial {
        func: FuncId,
        args: Vec<Term>,
        penalty: bool,
    },
    /// A call whose arguments do not fit.
    BadCall {
        func: FuncId,
        args: Vec<Term>,
    },
    /// The two sides of a join that has no columns, or whose right side is a formula.
    BadJoin(Term, Term),
}

impl Reading {
    pub fn value(origin: Origin, term: Term) -> Reading {
        Reading { origin, state: State::Value(term) }
    }
}

impl Meaning {
    pub fn has_value(&self) -> bool {
        let is_value = |reading: &Reading| matches!(reading.state, State::Value(_) | State::Field { .. });
        match self {
            Meaning::Term(_) => true,
            Meaning::Overloads(overloads) => overloads.readings.iter().any(is_value),
            Meaning::Macro(_) => false,
        }
    }
}

impl Checker<'_> {
    /// `callee[args]`, or `arg.callee`.
    pub(super) fn application(&mut self, callee: &ast::Expr, args: &[ast::Expr], span: Span) -> Checked<Meaning> {
        let args = super::every(args, |arg| self.argument(arg));
        let (args, callee) = super::both(args, self.meaning(callee))?;
        args.into_iter().try_fold(callee, |callee, arg| self.apply(callee, arg, span))
    }

    fn apply(&mut self, callee: Meaning, arg: Argument, span: Span) -> Checked<Meaning> {
        let mut overloads = match callee {
            Meaning::Macro(call) => return self.apply_macro(call, arg, span),
            Meaning::Overloads(overloads) => overloads,
            Meaning::Term(term) => {
                let term = self.without_multiplicity(term)?;
                Overloads { name: term.span, span, readings: vec![Reading::value(Origin::Other, term)] }
            }
        };
        let arg = self.collapse(arg.meaning)?;
        if arg.ty.is_int() && matches!(&overloads.readings[..], [only] if is_int_sig(only)) {
            return Ok(Meaning::Term(arg));
        }
        let arg = self.without_multiplicity(arg)?;
        let arg = self.require_relation(arg, "a join or a call")?;
        self.drop_spare_empty_joins(&mut overloads.readings, &arg);
        let name = overloads.name;
        let extend = |Reading { origin, state }| Ok(Reading { origin, state: self.extend(state, &arg, name, span)? });
        let readings: Vec<Reading> = overloads.readings.into_iter().map(extend).collect::<Checked<_>>()?;
        self.note_likely(name, &readings);
        Ok(Meaning::Overloads(Overloads { name, span, readings }))
    }

    /// Of the fields that give an empty join, two of each kind decide as all of them would.
    fn drop_spare_empty_joins(&self, readings: &mut Vec<Reading>, arg: &Term) {
        if readings.len() <= 2 {
            return;
        }
        let mut kept = FxHashMap::default();
        readings.retain(|reading| {
            let State::Field { field, penalty } = reading.state else { return true };
            let ty = &self.model[field].ty;
            self.algebra.spend(arg.ty.products.len() * ty.products().len());
            let joins = arg.ty.products.iter().any(|a| ty.products().iter().any(|b| self.algebra.join(a, b).is_some()));
            joins || *kept.entry((ty.arity(), penalty)).and_modify(|count| *count += 1).or_insert(1) <= 2
        });
    }

    fn extend(&mut self, state: State, arg: &Term, name: Span, span: Span) -> Checked<State> {
        self.work(RESOLUTION_STEPS, span)?;
        let right = match state {
            State::Value(term) => term,
            State::Field { field, penalty } => self.field_term(field, name).penalised(penalty),
            State::Partial { func, mut args, penalty } => {
                args.push(arg.clone());
                return Ok(self.call_with(func, args, penalty, span));
            }
            State::BadCall { .. } | State::BadJoin(..) => return Ok(state),
        };
        let ty = self.algebra.binary(BinaryOp::Join, &arg.ty, &right.ty);
        if !ty.is_relation() {
            return Ok(State::BadJoin(arg.clone(), right));
        }
        self.check_arity(&ty, span)?;
        Ok(State::Value(Term::new(TermKind::Binary(BinaryOp::Join, arg.clone(), right), ty, span)))
    }

    /// Whether an argument has the parameter's arity, and overlaps its type unless one is empty.
    pub(super) fn fits(&self, arg: &Types, param: VarId) -> bool {
        let param = self.types_of(param);
        arg.shares_arity(&param) && (!arg.has_tuples() || !param.has_tuples() || self.algebra.overlap(arg, &param))
    }

    pub(super) fn call_with(&self, func: FuncId, args: Vec<Term>, penalty: bool, span: Span) -> State {
        let params = self.model[func].param_vars();
        if params.clone().nth(args.len()).is_some() {
            return State::Partial { func, args, penalty };
        }
        if !params.zip(&args).all(|(param, arg)| self.fits(&arg.ty, param)) {
            return State::BadCall { func, args };
        }
        let ty = self.result_type(func, |index| args[index].ty.clone());
        State::Value(Term::new(TermKind::Call(func, args), ty, span).penalised(penalty))
    }

    /// The function's declared result, with the type of each argument put in for its parameter.
    pub(super) fn result_type(&self, func: FuncId, arg: impl Fn(usize) -> Types) -> Types {
        let func = &self.model[func];
        let Some(result) = &func.result else { return Types::FORMULA };
        let of_var = |var: VarId| {
            let index = func.param_vars().position(|param| param == var)?;
            Some(arg(index).with_arity(self.model[var].ty.arity()))
        };
        let deduced = self.fold_shape(&result.shape, &|expr| self.expr_type(expr, &of_var));
        if deduced.is_int() { self.shape_type(&result.shape) } else { deduced }
    }

    pub fn shape_type(&self, shape: &Shape) -> Types {
        self.fold_shape(shape, &|expr| Types::of(&expr.ty))
    }

    fn fold_shape(&self, shape: &Shape, of: &impl Fn(&Expr) -> Types) -> Types {
        let (left, right) = match shape {
            Shape::Plain(expr) => return of(expr),
            Shape::Arrow(arrow) => (self.fold_shape(&arrow.left, of), &arrow.right),
            Shape::Seq(element) => (Types::single(&[SigId::SEQ_INT]), &**element),
        };
        self.algebra.binary(BinaryOp::Product, &left, &self.fold_shape(right, of))
    }

    /// The type of an expression, given the types that `of_var` has for some of its variables.
    fn expr_type(&self, expr: &Expr, of_var: &impl Fn(VarId) -> Option<Types>) -> Types {
        if !self.algebra.spend(RESOLUTION_STEPS) {
            return Types::of(&expr.ty);
        }
        let of = |expr| self.expr_type(expr, of_var);
        match &expr.kind {
            ExprKind::Var(var) => of_var(*var).unwrap_or_else(|| Types::of(&expr.ty)),
            ExprKind::Unary(op, operand) => self.algebra.unary(*op, &of(operand)),
            ExprKind::Binary(op, left, right) => self.algebra.binary(*op, &of(left), &of(right)),
            ExprKind::If { then, otherwise, .. } => self.algebra.union(&of(then), &of(otherwise)),
            _ => Types::of(&expr.ty),
        }
    }

    /// Ends the taking of arguments. Readings that are not values by now are dropped.
    pub(super) fn collapse(&mut self, meaning: Meaning) -> Checked<Term> {
        let Overloads { name, span, readings } = match meaning {
            Meaning::Term(term) => return Ok(term),
            Meaning::Macro(call) => return Err(self.incomplete_macro(&call)),
            Meaning::Overloads(overloads) => overloads,
        };
        let value = |reading: &Reading| match &reading.state {
            State::Value(term) => Some((reading.origin, term.clone())),
            &State::Field { field, penalty } => Some((reading.origin, self.field_term(field, name).penalised(penalty))),
            _ => None,
        };
        let mut values: Vec<(Origin, Term)> = readings.iter().filter_map(value).collect();
        if let [(only, _)] = values[..] {
            self.note_choice(name, only);
        }
        if values.len() <= 1 {
            return values.pop().map(|(_, term)| term).ok_or_else(|| self.no_reading(&readings, name, span));
        }
        let mut ty = Types::default();
        values.iter().for_each(|(_, term)| self.algebra.merge(&mut ty, &term.ty));
        self.work(RESOLUTION_STEPS * values.len(), span)?;
        Ok(Term::new(TermKind::Choice(name, values), ty, span))
    }
}

/// What it costs to build one node, in the steps that work on types is counted in.
pub const RESOLUTION_STEPS: usize = 80;

/// `Int[e]` is a cast that changes nothing, not a join.
fn is_int_sig(reading: &Reading) -> bool {
    let State::Value(term) = &reading.state else { return false };
    matches!(&term.kind, TermKind::Done(expr) if matches!(expr.kind, ExprKind::Sig(SigId::INT)))
}
