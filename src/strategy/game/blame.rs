//! Finds the smallest part of a strategy that is enough to rule a move out.

use itertools::Itertools;

use super::lower::{Lowerer, Value};
use super::{Game, arguments};
use crate::model::{Expr, ExprKind, FuncId};
use crate::source::Span;
use crate::strategy::Halt;
use crate::strategy::logic::{Ranges, fixed};

impl Game<'_> {
    /// The strategy must be false of the move.
    pub fn blame(&mut self, strategy: FuncId, from: &[i64], to: &[i64]) -> Result<Span, Halt> {
        let func = &self.model[strategy];
        let given = [fixed(&self.p, from), fixed(&self.q, to)].concat();
        self.lowerer().with(func.param_vars().zip(arguments(2)), |lowerer| false_part(lowerer, &func.body, &given))
    }
}

fn false_part(lowerer: &mut Lowerer, expr: &Expr, given: &Ranges) -> Result<Span, Halt> {
    let model = lowerer.model;
    let mut fails = |part: &Expr| lowerer.formula(part).map(|prop| lowerer.terms.holds(prop, given) == Some(false));
    match &expr.kind {
        ExprKind::And(parts) => match parts.iter().find(|part| fails(part).unwrap_or(false)) {
            Some(part) => false_part(lowerer, part, given),
            None => Ok(expr.span),
        },
        ExprKind::Implies(_, then) => false_part(lowerer, then, given),
        ExprKind::If { condition, then, otherwise } => {
            let taken = if fails(condition)? { otherwise } else { then };
            false_part(lowerer, taken, given)
        }
        ExprKind::Let { var, value, body } => {
            let value = lowerer.value(value)?;
            lowerer.with([(*var, value)], |lowerer| false_part(lowerer, body, given))
        }
        ExprKind::Call(id, arguments) if !model.sources.in_library(model[*id].span) => {
            let values: Vec<Value> = arguments.iter().map(|argument| lowerer.value(argument)).try_collect()?;
            let parameters = model[*id].param_vars().zip(values);
            lowerer.with(parameters, |lowerer| false_part(lowerer, &model[*id].body, given))
        }
        _ => Ok(expr.span),
    }
}
