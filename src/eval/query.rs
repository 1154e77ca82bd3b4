//! Evaluates an expression that a user has typed, in which atoms and skolems are names.

use itertools::Itertools;

use super::evaluator::{Evaluator, Failure, Value, Wrap};
use super::{Env, Rel};
use crate::budget::Budget;
use crate::instance::{Atom, Instance, Skolem};
use crate::model::{Model, ParsedExpr, SigId, Type, parse_expr};
use crate::source::{Code, Diagnostic, Sources};

/// Where expressions are evaluated.
pub struct Query<'a> {
    pub instance: &'a Instance,
    pub skolems: &'a [Skolem],
    /// A position in the unrolled trace.
    pub state: usize,
    pub no_overflow: bool,
}

pub struct Reply {
    /// `None` after an error, or after a warning that says why it is unknown.
    pub value: Option<Value>,
    pub diagnostics: Vec<Diagnostic>,
    /// Those of the model, and the expression.
    pub sources: Sources,
}

impl Query<'_> {
    pub fn ask(&self, model: &Model, text: &str, budget: &Budget) -> Reply {
        let (names, values): (Vec<_>, Vec<_>) = self.names(model).filter(|((name, _), _)| text.contains(name)).unzip();
        let ParsedExpr { model, vars, mut diagnostics, expr } = parse_expr(model, text, &names);
        let value = expr.and_then(|expr| {
            let env = vars.into_iter().zip(values).fold(Env::default(), |env, (var, value)| env.bind(var, value));
            let mut evaluator = Evaluator::new(&model, self.instance, self.no_overflow, budget);
            let value = evaluator.value(&expr, &env, self.state);
            diagnostics.extend(evaluator.wraps().iter().map(|wrap| describe_wrap(&model.sources, wrap)));
            value.map_err(|failure| diagnostics.push(describe_failure(&model.sources, failure))).ok()
        });
        Reply { value, diagnostics, sources: model.sources }
    }

    fn names(&self, model: &Model) -> impl Iterator<Item = ((String, Type), Rel)> {
        let objects = self.instance.objects.iter().zip(0..).filter(|(object, _)| object.sig > SigId::STRING);
        let atoms = objects.flat_map(move |(object, index)| {
            let atom = Atom::Object(index);
            let names = [self.instance.name(atom), self.instance.short_name(model, atom)].into_iter().dedup();
            names.map(move |name| ((name.into_owned(), Type::of(object.sig)), Rel::atom(atom)))
        });
        let skolem = |it: &Skolem| ((it.name.clone(), it.ty.clone()), Rel::of_relation(it.ty.arity(), &it.value));
        atoms.chain(self.skolems.iter().map(skolem))
    }
}

fn describe_wrap(sources: &Sources, wrap: &Wrap) -> Diagnostic {
    let (text, value) = (sources.excerpt(wrap.span), wrap.value);
    let message = match wrap.exact {
        Some(exact) => format!("`{text}` is {exact}, which wraps to {value}"),
        None => format!("`{text}` has no value within the bitwidth, and comes out as {value}"),
    };
    Diagnostic::note(Code::Overflow, message).at(wrap.span)
}

fn describe_failure(sources: &Sources, failure: Failure) -> Diagnostic {
    let unknown = |why| Diagnostic::warning(Code::Undecided, format!("the value is unknown: {why}"));
    match failure {
        Failure::Undecided { span, why } => unknown(format!("`{}` {why}", sources.excerpt(span))).at(span),
        Failure::Stopped(stop) => unknown(stop.to_string()),
    }
}
