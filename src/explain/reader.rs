//! Reads the parts of a formula in an instance: their truth, their values, and the bindings of their variables.
//!
//! It asks only the evaluator. What the evaluator cannot decide is neither true nor false here.

use itertools::Itertools;

use crate::budget::{Budget, Stop};
use crate::eval::{Env, Evaluator, Failure, Rel, Value};
use crate::instance::{Atom, Instance, Relation, Tuple};
use crate::model::{Context, Decl, Expr, ExprKind, Model, Shape, VarId};
use crate::solve::Query;

/// The most tuples of a value that are shown.
const MAX_TUPLES: usize = 12;
/// How many values of a variable are tried.
const MAX_VALUES: usize = 512;
/// How many bindings of several variables are listed.
const MAX_BINDINGS: usize = 512;

/// An expression with its value. A number is a tuple of one atom.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub text: String,
    pub tuples: Vec<Tuple>,
    pub is_truncated: bool,
}

impl Reading {
    /// Cut to a length that fits in a sentence.
    pub fn of(text: String, value: Relation) -> Reading {
        Reading { text, is_truncated: value.len() > MAX_TUPLES, tuples: value.into_iter().take(MAX_TUPLES).collect() }
    }
}

/// Where a part of a formula is read.
#[derive(Clone, Default)]
pub struct Place {
    /// The `let` names and parameters around it.
    pub names: Context,
    pub env: Env,
    /// A moment of the unrolled trace.
    pub time: usize,
}

impl Place {
    pub fn at(&self, time: usize) -> Place {
        Place { time, ..self.clone() }
    }

    /// The body of a `let` or of a call of the user's function, with the place at which it is read.
    pub fn enter<'e>(&self, model: &'e Model, expr: &'e Expr) -> Option<(&'e Expr, Place)> {
        let (names, body) = self.names.enter(model, expr)?;
        Some((body, Place { names, ..self.clone() }))
    }
}

/// A quantified variable with its declaration.
#[derive(Clone, Copy)]
pub struct Variable<'e> {
    decl: &'e Decl,
    pub id: VarId,
}

pub fn variables(decls: &[Decl]) -> Vec<Variable<'_>> {
    decls.iter().flat_map(|decl| decl.vars.iter().map(move |&id| Variable { decl, id })).collect()
}

/// Whether a binding is the one that is sought.
pub type Test<'t, 'a> = dyn FnMut(&mut Reader<'a>, &Place) -> Result<bool, Stop> + 't;

pub struct Reader<'a> {
    pub model: &'a Model,
    pub instance: &'a Instance,
    evaluator: Evaluator<'a>,
    no_overflow: bool,
}

impl<'a> Reader<'a> {
    pub fn new(model: &'a Model, instance: &'a Instance, no_overflow: bool, budget: &'a Budget) -> Reader<'a> {
        Reader { model, instance, evaluator: Evaluator::new(model, instance, no_overflow, budget), no_overflow }
    }

    /// For an instance of the query, on its budget.
    pub fn of(query: &'a Query, instance: &'a Instance) -> Reader<'a> {
        Reader::new(query.model, instance, query.settings.no_overflow, &query.budget)
    }

    /// `None` if the evaluator cannot decide it.
    pub fn value(&mut self, expr: &Expr, place: &Place) -> Result<Option<Value>, Stop> {
        match self.evaluator.value(&place.names.somewhere(expr.clone()), &place.env, place.time) {
            Ok(value) => Ok(Some(value)),
            Err(Failure::Undecided { .. }) => Ok(None),
            Err(Failure::Stopped(stop)) => Err(stop),
        }
    }

    /// Whether the formula is known to have this truth value.
    pub fn is(&mut self, formula: &Expr, truth: bool, place: &Place) -> Result<bool, Stop> {
        if self.no_overflow && !truth {
            // Where overflow is forbidden, a formula and its negation can both be false.
            return self.is(&formula.negated(), true, place);
        }
        Ok(self.value(formula, place)? == Some(Value::Formula(truth)))
    }

    /// The value of a relation or a number, under this text.
    pub fn reading(&mut self, expr: &Expr, text: String, place: &Place) -> Result<Option<Reading>, Stop> {
        // A set that stands for a number is shown as it is, and not as its sum.
        let expr = if let ExprKind::SetToInt(set) = &expr.kind { set } else { expr };
        let mut tuples = match self.value(expr, place)? {
            Some(Value::Int(number)) => vec![Tuple::from_iter([Atom::Int(number)])],
            Some(Value::Relation(relation)) => relation.first_tuples(MAX_TUPLES + 1),
            Some(Value::Formula(_)) | None => return Ok(None),
        };
        let is_truncated = tuples.len() > MAX_TUPLES;
        tuples.truncate(MAX_TUPLES);
        Ok(Some(Reading { text, tuples, is_truncated }))
    }

    pub fn variable(&self, var: VarId) -> Expr {
        self.model.var_expr(var, self.model[var].span)
    }

    /// The first binding of the variables that passes the test. The values that the solver chose come first.
    pub fn find_binding(
        &mut self,
        vars: &[Variable],
        place: &Place,
        test: &mut Test<'_, 'a>,
    ) -> Result<Option<Place>, Stop> {
        let Some((&var, later)) = vars.split_first() else {
            return Ok(test(self, place)?.then(|| place.clone()));
        };
        let fits = self.declaration(var);
        for value in self.candidates(var, place)? {
            let bound = Place { env: place.env.bind(var.id, value), ..place.clone() };
            if self.is(&fits, true, &bound)?
                && let Some(found) = self.find_binding(later, &bound, test)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The first bindings of the variables under which the formula is not known to have the other truth value.
    pub fn bindings_where(
        &mut self,
        vars: &[Variable],
        formula: &Expr,
        truth: bool,
        place: &Place,
    ) -> Result<Vec<Place>, Stop> {
        let mut found = Vec::new();
        self.find_binding(vars, place, &mut |reader, bound| {
            if !reader.is(formula, !truth, bound)? {
                found.push(bound.clone());
            }
            Ok(found.len() == MAX_BINDINGS)
        })?;
        Ok(found)
    }

    /// Values that a variable may have. One that stands for a set gets only those that the solver chose.
    fn candidates(&mut self, var: Variable, place: &Place) -> Result<Vec<Rel>, Stop> {
        let shape = &var.decl.bound.shape;
        let chosen = self.instance.witnesses.iter().filter(|witness| witness.var == var.id);
        let mut values = chosen.map(|witness| Rel::of_relation(shape.arity(), &witness.value)).collect_vec();
        if var.decl.is_first_order()
            && let Shape::Plain(range) = shape
            && let Some(Value::Relation(range)) = self.value(range, place)?
        {
            values.extend(range.first_tuples(MAX_VALUES).iter().map(|tuple| Rel::tuple(tuple)));
        }
        Ok(values.into_iter().unique().collect())
    }

    /// What its declaration says of a variable, once the earlier ones are bound.
    fn declaration(&self, var: Variable) -> Expr {
        let Variable { decl, id } = var;
        let mut laws = vec![ExprKind::In(self.variable(id), decl.bound.clone())];
        if decl.disjoint {
            let earlier = decl.vars.iter().take_while(|&&other| other != id);
            laws.extend(earlier.map(|&other| ExprKind::Disjoint(vec![self.variable(other), self.variable(id)])));
        }
        Expr::all_of(laws.into_iter().map(|law| Expr::formula(law, decl.span)), decl.span)
    }

    /// The moments from this one on, for two laps of the loop: a formula about the past may differ on the second.
    pub fn future(&self, now: usize) -> std::ops::Range<usize> {
        now..now + 2 * self.instance.states.len()
    }
}
