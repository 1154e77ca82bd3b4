//! Turns the model's expressions into terms over the fields of two positions. Calls are inlined and
//! quantifiers over atoms are expanded. What has no meaning in a game is refused by name.

use std::ops::{Deref, DerefMut};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::relation::{Algebra, Element, Relation, Row};
use super::world::World;
use crate::budget::{Budget, Stop};
use crate::model::{
    ArithmeticOp, BinaryOp, Comparison, Expr, ExprKind, FuncId, Model, Multiplicity, Quantifier, SigId, Type, UnaryOp,
    VarId,
};
use crate::source::{Code, Diagnostic, Span};
use crate::strategy::Halt;
use crate::strategy::logic::{Num, Operator, Prop, Terms};

const MAX_NODES: usize = 3_000_000;
const MAX_PAIRS: usize = 4_000_000;
const DEEPEST_NESTING: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Formula(Prop),
    Integer(Num),
    Relation(Relation),
}

pub struct Lowerer<'a> {
    pub model: &'a Model,
    pub world: &'a mut World,
    pub bindings: Vec<(VarId, Value)>,
    budget: &'a Budget,
    algebra: Algebra<'a>,
    active: Vec<FuncId>,
    calls: FxHashMap<(FuncId, Vec<Value>), Value>,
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
        let (bindings, active, calls) = Default::default();
        Lowerer { model, world, bindings, budget, algebra, active, calls, depth: 0 }
    }

    /// Runs `work` with more variables in scope.
    pub fn with<T>(&mut self, bound: impl IntoIterator<Item = (VarId, Value)>, work: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.bindings.len();
        self.bindings.extend(bound);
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
            Value::Relation(set) => Ok(self.total(&set)),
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
        Some(self.operand(expr)?).filter(|relation| !relation.partial).ok_or_else(|| self.over_positions(expr.span))
    }

    pub fn over_positions(&self, span: Span) -> Halt {
        let message = format!("`{}` ranges over all positions", self.model.sources.excerpt(span));
        let reason = "a game has a position for every value of the fields, so a rule can speak only of its own \
                      arguments; quantify over the integers or atoms in the fields instead";
        Diagnostic::error(Code::OverPosition, message).at(span).hint(reason).into()
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Value, Halt> {
        self.budget.check()?;
        if self.terms.size() > MAX_NODES || self.depth > DEEPEST_NESTING {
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
                self.bindings.iter().rfind(|it| it.0 == *var).expect("every variable is bound").1.clone()
            }
            (ExprKind::Let { var, value, body }, _) => {
                let value = self.value(value)?;
                self.with([(*var, value)], |lowerer| lowerer.value(body))?
            }
            (ExprKind::Call(func, arguments), _) => {
                let arguments = arguments.iter().map(|argument| self.value(argument)).try_collect()?;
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

    pub fn call(&mut self, id: FuncId, arguments: Vec<Value>, span: Span) -> Result<Value, Halt> {
        let (model, key) = (self.model, (id, arguments));
        if let Some(known) = self.calls.get(&key) {
            return Ok(known.clone());
        }
        if self.active.contains(&id) {
            let what = format!("recursion, and `{}` calls itself", model[id].name);
            return Err(unsupported(&what, span, "use a quantifier, a `sum` or a closure"));
        }
        self.active.push(id);
        let value = self.with(model[id].param_vars().zip(key.1.clone()), |lowerer| lowerer.value(&model[id].body));
        self.active.pop();
        let value = value.map_err(|halt| match halt {
            Halt::Refused(error) if error.span.is_some_and(|at| model.sources.in_library(at)) => error.at(span).into(),
            other => other,
        })?;
        self.calls.insert(key, value.clone());
        Ok(value)
    }

    fn conditional(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr) -> Result<Value, Halt> {
        let condition = self.formula(condition)?;
        Ok(match then.ty {
            Type::Formula => {
                let (a, b) = (self.formula(then)?, self.formula(otherwise)?);
                Value::Formula(self.terms.either(condition, a, b))
            }
            Type::Int => {
                let (a, b) = (self.integer(then)?, self.integer(otherwise)?);
                Value::Integer(self.terms.choice(condition, a, b))
            }
            Type::Relation { .. } => {
                let (a, b) = (self.operand(then)?, self.operand(otherwise)?);
                Value::Relation(Relation { partial: a.partial || b.partial, ..self.choice(condition, &a, &b) })
            }
        })
    }

    fn test(&mut self, expr: &Expr) -> Result<Prop, Halt> {
        Ok(match &expr.kind {
            ExprKind::Not(inner) => !self.formula(inner)?,
            ExprKind::And(parts) | ExprKind::Or(parts) => {
                let parts: Vec<Prop> = parts.iter().map(|part| self.formula(part)).try_collect()?;
                if matches!(expr.kind, ExprKind::And(_)) { self.terms.all(parts) } else { self.terms.any(parts) }
            }
            ExprKind::Implies(a, b) => {
                let cases = [!self.formula(a)?, self.formula(b)?];
                self.terms.any(cases)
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
                self.count(&relation)
            }
            ExprKind::SetToInt(set) => self.integer(set)?,
            ExprKind::Sum { decls, body } => self.summed(decls, body)?,
            ExprKind::Arithmetic(operator, a, b) => {
                let (a, b) = (self.integer(a)?, self.integer(b)?);
                apply(self.terms, *operator, a, b)
            }
            _ => {
                let hint = "integers in a game have no bounds; write the number that you mean";
                return Err(unsupported("the least or the greatest integer", expr.span, hint));
            }
        })
    }

    fn set(&mut self, expr: &Expr) -> Result<Relation, Halt> {
        Ok(match &expr.kind {
            ExprKind::Sig(sig) => self.signature(*sig, expr.span)?,
            ExprKind::Field(field) => self.field(*field, expr.span)?,
            ExprKind::Empty => Relation::default(),
            ExprKind::Iden => self.identity(),
            ExprKind::IntNext => {
                let row = self.integers(&[0, 1]);
                self.relation([row])
            }
            ExprKind::IntToSet(integer) => self.operand(integer)?,
            ExprKind::ZeroMinus(0) => Relation::default(),
            ExprKind::ZeroMinus(_) => Relation::single(&[Element::Number(self.terms.constant(0))]),
            ExprKind::Comprehension { decls, body } => self.comprehension(decls, body)?,
            ExprKind::Unary(operator, operand) => {
                let operand = self.whole(operand)?;
                if *operator == UnaryOp::Transpose {
                    return Ok(self.reversed(&operand));
                }
                let closure = self.closed(&operand, expr.span)?;
                let reflexive = if *operator == UnaryOp::Closure { Relation::default() } else { self.identity() };
                self.union(&closure, &reflexive)
            }
            ExprKind::Binary(operator, a, b) => self.binary(*operator, a, b)?,
            _ => return Err(unsupported("strings", expr.span, "use an enum")),
        })
    }

    pub fn closed(&mut self, relation: &Relation, span: Span) -> Result<Relation, Halt> {
        let hint = "give the integers constant bounds, or use a quantifier";
        self.closure(relation).ok_or_else(|| unsupported("the closure of an endless relation", span, hint))
    }

    /// Only the first column of a partial relation is incomplete, and each case here keeps it so.
    fn binary(&mut self, operator: BinaryOp, left: &Expr, right: &Expr) -> Result<Relation, Halt> {
        let (a, b) = (self.operand(left)?, self.operand(right)?);
        let span = left.span.to(right.span);
        if a.rows.len() * b.rows.len() > MAX_PAIRS {
            return Err(Stop::Limit(format!("`{}` has too many tuples", self.model.sources.excerpt(span))).into());
        }
        let names_positions = |it: &Relation| it.rows.iter().any(|row| matches!(row.tuple[0], Element::Position(_)));
        let is_mixed = a.partial != b.partial && names_positions(&a) && names_positions(&b);
        let is_univ = left.ty.products().iter().any(|columns| columns.last() == Some(&SigId::UNIV));
        let partial = match operator {
            BinaryOp::Union | BinaryOp::Override if is_mixed && left.ty.arity() > 1 => {
                return Err(self.over_positions(span));
            }
            BinaryOp::Join | BinaryOp::DomainRestriction if b.partial && is_univ => {
                return Err(self.over_positions(span));
            }
            BinaryOp::Union | BinaryOp::Override => a.partial || b.partial,
            BinaryOp::Intersection | BinaryOp::DomainRestriction => a.partial && b.partial,
            BinaryOp::Product if b.partial => return Err(self.over_positions(span)),
            BinaryOp::Join if a.partial && left.ty.arity() == 1 => return Err(self.over_positions(span)),
            BinaryOp::Join | BinaryOp::Product | BinaryOp::Difference | BinaryOp::RangeRestriction => a.partial,
        };
        let relation = match operator {
            BinaryOp::Union => self.union(&a, &b),
            BinaryOp::Difference => self.filter(&a, |it, tuple| !it.contains(&b.rows, tuple)),
            BinaryOp::Intersection => self.filter(&a, |it, tuple| it.contains(&b.rows, tuple)),
            BinaryOp::DomainRestriction => self.filter(&b, |it, tuple| it.contains(&a.rows, &tuple[..1])),
            BinaryOp::RangeRestriction => self.filter(&a, |it, tuple| it.contains(&b.rows, &tuple[tuple.len() - 1..])),
            BinaryOp::Override => {
                let kept = self.filter(&a, |it, tuple| !it.contains(&b.rows, &tuple[..1]));
                self.union(&kept, &b)
            }
            BinaryOp::Join => self.combine(&a, &b, 1),
            BinaryOp::Product => self.combine(&a, &b, 0),
        };
        Ok(Relation { partial, ..relation })
    }

    fn identity(&mut self) -> Relation {
        let pairs = self.world.everything().map(|element| Row::of(vec![element; 2], Prop::TRUE)).collect_vec();
        let integers = self.integers(&[0, 0]);
        self.relation(pairs.into_iter().chain([integers]))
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
        ArithmeticOp::ShiftRightSigned | ArithmeticOp::ShiftRightUnsigned => {
            let distance = terms.linear(&[(-1, b)], 0);
            let shifted = terms.binary(Operator::Shift, a, distance);
            if operator == ArithmeticOp::ShiftRightSigned {
                return shifted;
            }
            // Filling with zeros needs a top bit, which a negative number lacks here.
            let (successor, undefined) = (terms.offset(a, 1), terms.undefined());
            let is_negative = terms.at_most_zero(successor);
            terms.choice(is_negative, undefined, shifted)
        }
    }
}
