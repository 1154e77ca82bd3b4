//! Turns the model's expressions into terms over the fields of two positions. Calls are inlined and
//! quantifiers over atoms are expanded. What has no meaning in a game is refused by name.
//!
//! A term equals its expression at every position at which that has a value; `undefined` tracks where it has none.

use std::ops::{Deref, DerefMut};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::algebra::Algebra;
use super::relation::{Element, Relation};
use super::undefined::{Operation, Partial, Undefined};
use super::world::World;
use crate::budget::{Budget, Stop};
use crate::model::{
    ArithmeticOp, Comparison, Expr, ExprKind, FuncId, Model, Multiplicity, Quantifier, Type, UnaryOp, VarId,
};
use crate::source::{Code, Diagnostic, Span};
use crate::strategy::Halt;
use crate::strategy::logic::{Num, Operator, Prop, Terms};

const MAX_NODES: usize = 3_000_000;
const MAX_NESTING: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Formula(Prop),
    Integer(Num),
    Relation(Relation),
}

pub struct Lowerer<'a> {
    pub model: &'a Model,
    pub world: &'a mut World,
    pub bindings: Vec<(VarId, Partial<Value>)>,
    /// Where the expression at hand has no value.
    pub undefined: Vec<Undefined>,
    pub budget: &'a Budget,
    algebra: Algebra<'a>,
    /// The calls that have begun and not ended.
    active: Vec<FuncId>,
    calls: FxHashMap<(FuncId, Vec<Partial<Value>>), Partial<Value>>,
    depth: usize,
}

impl<'a> Deref for Lowerer<'a> {
    type Target = Algebra<'a>;

    fn deref(&self) -> &Algebra<'a> {
        &self.algebra
    }
}

impl DerefMut for Lowerer<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.algebra
    }
}

pub fn unsupported(what: &str, span: Span, hint: &str) -> Halt {
    Diagnostic::error(Code::UnsupportedInGame, format!("a game cannot use {what}")).at(span).hint(hint).into()
}

impl<'a> Lowerer<'a> {
    pub fn new(model: &'a Model, terms: &'a mut Terms, world: &'a mut World, budget: &'a Budget) -> Lowerer<'a> {
        let algebra = Algebra { terms, same_position: world.same_position };
        Lowerer {
            model,
            world,
            bindings: Vec::new(),
            undefined: Vec::new(),
            budget,
            algebra,
            active: Vec::new(),
            calls: FxHashMap::default(),
            depth: 0,
        }
    }

    /// Runs `work` with more variables in scope.
    pub fn with<T>(
        &mut self,
        bound: impl IntoIterator<Item = (VarId, impl Into<Partial<Value>>)>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mark = self.bindings.len();
        self.bindings.extend(bound.into_iter().map(|(var, value)| (var, value.into())));
        let result = work(self);
        self.bindings.truncate(mark);
        result
    }

    pub fn formula(&mut self, expr: &Expr) -> Result<Prop, Halt> {
        match self.value(expr)? {
            Value::Formula(prop) => Ok(prop),
            _ => unreachable!("the type checker gives each operand its sort"),
        }
    }

    pub fn integer(&mut self, expr: &Expr) -> Result<Num, Halt> {
        let value = self.value(expr)?;
        self.as_integer(value, expr.span)
    }

    pub fn as_integer(&mut self, value: Value, span: Span) -> Result<Num, Halt> {
        match value {
            Value::Integer(num) => Ok(num),
            Value::Relation(set) if set.partial => Err(self.over_positions(span)),
            Value::Relation(set) => {
                self.require_finite(&set, span);
                Ok(self.total(&set))
            }
            Value::Formula(_) => unreachable!("the type checker gives each operand its sort"),
        }
    }

    /// A relation that may be partial.
    pub fn operand(&mut self, expr: &Expr) -> Result<Relation, Halt> {
        match self.value(expr)? {
            Value::Relation(relation) => Ok(relation),
            Value::Integer(num) => Ok(Relation::single(&[Element::Number(num)])),
            Value::Formula(_) => unreachable!("the type checker gives each operand its sort"),
        }
    }

    /// A relation all of whose tuples are known.
    pub fn whole(&mut self, expr: &Expr) -> Result<Relation, Halt> {
        let relation = self.operand(expr)?;
        if relation.partial { Err(self.over_positions(expr.span)) } else { Ok(relation) }
    }

    pub fn over_positions(&self, span: Span) -> Halt {
        let message = format!("`{}` ranges over all positions", self.model.sources.excerpt(span));
        let reason = "a game has a position for every value of the fields, so a rule can speak only of its own \
                      arguments; quantify over the integers or atoms in the fields instead";
        Diagnostic::error(Code::OverPosition, message).at(span).hint(reason).into()
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Value, Halt> {
        self.budget.check()?;
        if self.terms.size() > MAX_NODES || self.depth > MAX_NESTING {
            let text = self.model.sources.excerpt(expr.span);
            return Err(Stop::Limit(format!("the rules grew too large to expand, at `{text}`")).into());
        }
        self.depth += 1;
        let value = self.dispatch(expr);
        self.depth -= 1;
        value
    }

    fn dispatch(&mut self, expr: &Expr) -> Result<Value, Halt> {
        Ok(match (&expr.kind, &expr.ty) {
            (ExprKind::Var(var), _) => {
                let (_, value) =
                    self.bindings.iter().rfind(|(bound, _)| bound == var).expect("every variable is bound");
                let value = value.clone();
                self.used(value)
            }
            // A `let` and a call substitute, so a value that is missing matters only where the name is read.
            (ExprKind::Let { var, value, body }, _) => {
                let value = self.partial(|lowerer| lowerer.value(value))?;
                self.with([(*var, value)], |lowerer| lowerer.value(body))?
            }
            (ExprKind::Call(func, arguments), _) => {
                let arguments = arguments.iter().map(|argument| self.partial(|lowerer| lowerer.value(argument)));
                let arguments: Vec<Partial<Value>> = arguments.try_collect()?;
                self.call(*func, arguments, expr.span)?
            }
            (ExprKind::If { condition, then, otherwise }, _) => self.conditional(condition, then, otherwise)?,
            (ExprKind::Temporal(..) | ExprKind::TemporalBinary(..) | ExprKind::Unary(UnaryOp::Prime, _), _) => {
                let hint = "`move[p, q]` relates the position before a move to the one after it";
                return Err(unsupported("temporal operators", expr.span, hint));
            }
            (_, Type::Formula) => Value::Formula(self.test(expr)?),
            (_, Type::Int) => Value::Integer(self.arithmetic(expr)?),
            (_, Type::Relation { .. }) => Value::Relation(self.set(expr)?),
        })
    }

    pub fn call(&mut self, id: FuncId, arguments: Vec<impl Into<Partial<Value>>>, span: Span) -> Result<Value, Halt> {
        let key = (id, arguments.into_iter().map_into().collect_vec());
        let mut result = match self.calls.get(&key) {
            Some(known) => known.clone(),
            None => {
                let result = self.inline(id, &key.1, span)?;
                self.calls.insert(key, result.clone());
                result
            }
        };
        // The user cannot mend the library, so a fault there is shown at the call.
        for undefined in result.undefined.iter_mut().filter(|it| self.model.sources.in_library(it.span)) {
            undefined.span = span;
        }
        Ok(self.used(result))
    }

    fn inline(&mut self, id: FuncId, arguments: &[Partial<Value>], span: Span) -> Result<Partial<Value>, Halt> {
        let model = self.model;
        if self.active.contains(&id) {
            let what = format!("recursion, and `{}` calls itself", model[id].name);
            return Err(unsupported(
                &what,
                span,
                "use a quantifier, a `sum` or a closure; or give a depth with `--unroll N`",
            ));
        }
        self.active.push(id);
        let parameters = model[id].param_vars().zip(arguments.iter().cloned());
        let body = |it: &mut Self| {
            // What a cut-off gives is made up, so no verdict may rest on it.
            if model.unrolling.cut_offs.contains(&id) {
                it.note_undefined(Undefined { when: Prop::TRUE, operation: Operation::CutOff, span });
            }
            it.value(&model[id].body)
        };
        let result = self.with(parameters, |it| it.partial(body));
        self.active.pop();
        result.map_err(|halt| match halt {
            Halt::Refused(error) if error.span.is_some_and(|at| model.sources.in_library(at)) => error.at(span).into(),
            other => other,
        })
    }

    fn conditional(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Result<Value, Halt> {
        let condition = self.formula(condition)?;
        Ok(match then.ty {
            Type::Formula => {
                let [a, b] = self.branches(condition, [then, otherwise], Lowerer::formula)?;
                Value::Formula(self.terms.either(condition, a, b))
            }
            Type::Int => {
                let [a, b] = self.branches(condition, [then, otherwise], Lowerer::integer)?;
                Value::Integer(self.terms.choice(condition, a, b))
            }
            Type::Relation { .. } => {
                let [a, b] = self.branches(condition, [then, otherwise], Lowerer::operand)?;
                Value::Relation(Relation { partial: a.partial || b.partial, ..self.choice(condition, &a, &b) })
            }
        })
    }

    /// Each branch needs a value only where it is taken.
    fn branches<T>(
        &mut self,
        condition: Prop,
        [then, otherwise]: [&Expr; 2],
        lower: fn(&mut Self, &Expr) -> Result<T, Halt>,
    ) -> Result<[T; 2], Halt> {
        let then = self.partial(|lowerer| lower(lowerer, then))?;
        let otherwise = self.partial(|lowerer| lower(lowerer, otherwise))?;
        Ok([self.used_if(condition, then), self.used_if(!condition, otherwise)])
    }

    fn partial_formula(&mut self, expr: &Expr) -> Result<Partial<Prop>, Halt> {
        self.partial(|lowerer| lowerer.formula(expr))
    }

    fn test(&mut self, expr: &Expr) -> Result<Prop, Halt> {
        Ok(match &expr.kind {
            ExprKind::Not(inner) => !self.formula(inner)?,
            ExprKind::And(parts) => {
                let parts = parts.iter().map(|part| self.partial_formula(part)).try_collect()?;
                self.conjunction(parts)
            }
            ExprKind::Or(parts) => {
                let denied = parts.iter().map(|part| self.partial_formula(part).map(|it| !it)).try_collect()?;
                !self.conjunction(denied)
            }
            ExprKind::Implies(premise, conclusion) => {
                let exception = vec![self.partial_formula(premise)?, !self.partial_formula(conclusion)?];
                !self.conjunction(exception)
            }
            ExprKind::Iff(a, b) => {
                let (a, b) = (self.formula(a)?, self.formula(b)?);
                self.terms.iff(a, b)
            }
            ExprKind::Size(quantifier, relation) => {
                let relation = self.whole(relation)?;
                self.has_size(&relation, multiplicity_of(*quantifier)).signed(*quantifier != Quantifier::No)
            }
            ExprKind::Equal(a, b) => {
                let (a, b) = (self.whole(a)?, self.whole(b)?);
                self.equal(&a, &b)
            }
            ExprKind::In(relation, bound) => {
                let relation = self.whole(relation)?;
                self.fits(&relation, &bound.shape, bound.multiplicity)?
            }
            ExprKind::Compare(comparison, a, b) => {
                let (a, b) = (self.integer(a)?, self.integer(b)?);
                match comparison {
                    Comparison::Equal => self.terms.equal(a, b),
                    Comparison::Less => self.terms.less(a, b),
                    Comparison::LessOrEqual => !self.terms.less(b, a),
                    Comparison::Greater => self.terms.less(b, a),
                    Comparison::GreaterOrEqual => !self.terms.less(a, b),
                }
            }
            ExprKind::Disjoint(parts) => {
                let parts: Vec<Relation> = parts.iter().map(|part| self.whole(part)).try_collect()?;
                self.disjoint(&parts)
            }
            ExprKind::TotalOrder { set, first, next } => self.total_order(expr.span, set, first, next)?,
            ExprKind::Quantified { quantifier, decls, body } => self.quantified(*quantifier, decls, body)?,
            _ => unreachable!("only these kinds are formulas"),
        })
    }

    pub fn disjoint(&mut self, parts: &[Relation]) -> Prop {
        let pairs = (0..parts.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let overlaps = pairs.map(|(a, b)| self.overlap(&parts[a], &parts[b])).collect_vec();
        !self.terms.any(overlaps)
    }

    fn arithmetic(&mut self, expr: &Expr) -> Result<Num, Halt> {
        Ok(match &expr.kind {
            ExprKind::Literal(value) => self.terms.constant(*value),
            ExprKind::Count(relation) => {
                let relation = self.domain(relation)?;
                self.require_finite(&relation, expr.span);
                self.count(&relation)
            }
            ExprKind::SetToInt(set) => self.integer(set)?,
            ExprKind::Sum { decls, body } => self.summed(decls, body, expr.span)?,
            ExprKind::Arithmetic(operator, a, b) => {
                let (a, b) = (self.integer(a)?, self.integer(b)?);
                if *operator == ArithmeticOp::ShiftRightUnsigned {
                    // Filling with zeros needs a top bit, which a negative number lacks here.
                    let zero = self.terms.constant(0);
                    let when = self.terms.less(a, zero);
                    self.note_undefined(Undefined { when, operation: Operation::UnsignedShift, span: expr.span });
                }
                apply(self.terms, *operator, a, b)
            }
            _ => {
                let hint = "integers in a game have no bounds; write the number that you mean";
                return Err(unsupported("the least or the greatest integer", expr.span, hint));
            }
        })
    }
}

/// `no` is the negation of `some`.
pub fn multiplicity_of(quantifier: Quantifier) -> Multiplicity {
    match quantifier {
        Quantifier::Lone => Multiplicity::Lone,
        Quantifier::One => Multiplicity::One,
        Quantifier::All | Quantifier::No | Quantifier::Some => Multiplicity::Some,
    }
}

fn apply(terms: &mut Terms, operator: ArithmeticOp, a: Num, b: Num) -> Num {
    match operator {
        ArithmeticOp::Add => terms.total([a, b]),
        ArithmeticOp::Subtract => terms.difference(a, b),
        ArithmeticOp::Multiply => terms.binary(Operator::Multiply, a, b),
        ArithmeticOp::Divide => terms.binary(Operator::Divide, a, b),
        ArithmeticOp::Remainder => terms.binary(Operator::Remainder, a, b),
        ArithmeticOp::ShiftLeft => terms.binary(Operator::Shift, a, b),
        // The two agree wherever `>>>` has a value.
        ArithmeticOp::ShiftRightSigned | ArithmeticOp::ShiftRightUnsigned => {
            let distance = terms.linear(&[(-1, b)], 0);
            terms.binary(Operator::Shift, a, distance)
        }
    }
}
