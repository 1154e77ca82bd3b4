//! `overflow`: a literal that does not fit, or an instance that is one only because integers wrap.

use itertools::Itertools;

use super::Audit;
use crate::eval::{Env, Evaluator, Failure, Value, Wrap};
use crate::instance::Instance;
use crate::model::{CommandKind, Expr, ExprKind, Law, MAX_BITWIDTH, bits_for, written_literals};
use crate::problem::Halt;
use crate::solve::Query;
use crate::source::{Code, Diagnostic, Span};

/// How many further expressions a warning points at.
const MAX_LABELS: usize = 3;

fn range(bitwidth: u32) -> String {
    let half = (1i64 << bitwidth) / 2;
    format!("{bitwidth} Int ({} to {})", -half, half - 1)
}

fn widening(values: impl Iterator<Item = i128>) -> String {
    match values.max_by_key(|&value| bits_for(value)).map(|value| (bits_for(value), value)) {
        Some((bits @ ..=MAX_BITWIDTH, value)) => format!("the scope `{bits} Int` would hold {value}"),
        _ => format!("not even `{MAX_BITWIDTH} Int`, the largest scope, would hold it"),
    }
}

pub fn literals(query: &Query, nodes: &[&Expr]) -> Option<Diagnostic> {
    let bitwidth = Some(query.scopes.bitwidth).filter(|&bits| bits > 0)?;
    let wrapped = |value: i128| value << (i128::BITS - bitwidth) >> (i128::BITS - bitwidth);
    let large = written_literals(query.model, nodes).filter(|&(_, value)| bits_for(value) > bitwidth).collect_vec();
    let (&(span, value), others) = large.split_first()?;
    let effect = match query.settings.no_overflow {
        true => "so every use of it overflows".to_owned(),
        false => format!("so it is read as {}", wrapped(value)),
    };
    let warning = Diagnostic::warning(Code::Overflow, format!("{value} does not fit in {}, {effect}", range(bitwidth)));
    let label = |warning: Diagnostic, &(span, _): &(Span, i128)| warning.label(span, "this does not fit either");
    Some(others.iter().take(MAX_LABELS).fold(warning.at(span), label).hint(widening(large.iter().map(|it| it.1))))
}

impl Audit<'_> {
    pub(super) fn wraparound(&mut self, nodes: &[&Expr]) {
        use ExprKind::*;
        let computes =
            nodes.iter().any(|node| matches!(node.kind, Count(_) | SetToInt(_) | Arithmetic(..) | Sum { .. }));
        if !computes || self.query.settings.no_overflow || self.query.scopes.bitwidth == 0 {
            return;
        }
        let query = self.query.rationed(self.ration);
        let mut each = self.instances.iter().map(|instance| decisive_wraps(&query, instance));
        let wraps = each.find(|wraps| !wraps.as_ref().is_ok_and(Vec::is_empty)).unwrap_or(Ok(Vec::new()));
        let mut wraps = self.settled(wraps, Code::Overflow, "the instance depends on wraparound").unwrap_or_default();
        let literals = written_literals(query.model, nodes).map(|(span, _)| span).collect_vec();
        wraps.retain(|wrap| !literals.contains(&wrap.span));
        let Some((first, others)) = wraps.split_first() else { return };

        let noun = if query.goal.kind == CommandKind::Run { "instance" } else { "counterexample" };
        let what = |wrap: &Wrap| format!("is {}, which wraps to {}", wrap.exact.unwrap_or_default(), wrap.value);
        let (text, range) = (query.model.sources.excerpt(first.span), range(query.scopes.bitwidth));
        let message = format!("this {noun} depends on wraparound: `{text}` {} in {range}", what(first));
        let label = |warning: Diagnostic, wrap: &Wrap| warning.label(wrap.span, format!("this {}", what(wrap)));
        let warning = others.iter().take(MAX_LABELS).fold(Diagnostic::warning(Code::Overflow, message), label);
        let hint = widening(wraps.iter().filter_map(|wrap| wrap.exact)) + "; --no-overflow leaves such instances out";
        self.report(warning.at(first.span).hint(hint));
    }
}

/// What wraps in the first constraint that the instance would break if arithmetic were exact.
fn decisive_wraps(query: &Query, instance: &Instance) -> Result<Vec<Wrap>, Halt> {
    let evaluator = || Evaluator::new(query.model, instance, false, &query.budget);
    let mut exact = evaluator().without_wrapping();
    for Law { formula, .. } in query.model.laws(instance.loop_to.is_some()).into_iter().chain(query.goal.laws()) {
        match exact.value(&formula, &Env::default(), 0) {
            Ok(Value::Formula(false)) => {
                let mut wrapping = evaluator();
                if let Err(Failure::Stopped(stop)) = wrapping.value(&formula, &Env::default(), 0) {
                    return Err(stop.into());
                }
                let is_shown = |wrap: &&Wrap| wrap.exact.is_some() && !query.model.sources.in_library(wrap.span);
                return Ok(wrapping.wraps().iter().filter(is_shown).copied().collect());
            }
            Err(Failure::Stopped(stop)) => return Err(stop.into()),
            _ => {}
        }
    }
    Ok(Vec::new())
}
