//! Evaluates an expression that a user has typed, in which atoms and skolems are names.

use itertools::Itertools;

use super::evaluator::{Evaluator, Failure, Value, Wrap};
use super::{Env, Rel};
use crate::budget::Budget;
use crate::instance::{Atom, Instance, Skolem};
use crate::model::{Doubts, Model, ParsedExpr, SigId, Type, VarId, parse_expr};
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

/// An atom or a skolem, under a name that an expression can use.
struct Named {
    name: String,
    ty: Type,
    /// One value, or one for each position of the unrolled trace.
    values: Vec<Rel>,
}

impl Query<'_> {
    pub fn ask(&self, model: &Model, text: &str, budget: &Budget) -> Reply {
        let mentioned =
            self.atoms(model).chain(self.skolems()).filter(|named| text.contains(&named.name)).collect_vec();
        let names = mentioned.iter().map(|named| (named.name.clone(), named.ty.clone())).collect_vec();
        let ParsedExpr { mut model, vars, mut diagnostics, expr } = parse_expr(model, text, &names);
        let Some(expr) = expr else { return Reply { value: None, diagnostics, sources: model.sources } };

        let doubt = Doubts::new(&mut model).of(&expr);
        let mut env = Env::default();
        for (var, named) in vars.into_iter().zip(mentioned) {
            env = self.bind(&env, var, named.values);
        }
        let mut evaluator = Evaluator::new(&model, self.instance, self.no_overflow, budget);
        let outcome = evaluator.value(&expr, &env, self.state);
        diagnostics.extend(evaluator.wraps().iter().map(|wrap| describe_wrap(&model.sources, wrap)));
        if let Err(failure) = &outcome {
            diagnostics.push(describe_failure(&model.sources, failure));
        } else if let Some(doubt) = doubt
            && (self.no_overflow || evaluator.value(&doubt, &env, self.state) != Ok(Value::Formula(false)))
        {
            let message =
                format!("this value may rest on cutting off the recursion at depth {}", model.unrolling.depth);
            diagnostics.push(
                Diagnostic::warning(Code::RecursionCutOff, message).at(expr.span).hint("try a larger `--unroll`"),
            );
        }
        Reply { value: outcome.ok(), diagnostics, sources: model.sources }
    }

    fn atoms(&self, model: &Model) -> impl Iterator<Item = Named> {
        let objects = self.instance.objects.iter().zip(0..).filter(|(object, _)| object.sig > SigId::STRING);
        objects.flat_map(move |(object, index)| {
            let atom = Atom::Object(index);
            let names = [self.instance.name(atom), self.instance.short_name(model, atom)].into_iter().dedup();
            names.map(move |name| Named {
                name: name.into_owned(),
                ty: Type::of(object.sig),
                values: vec![Rel::atom(atom)],
            })
        })
    }

    fn skolems(&self) -> impl Iterator<Item = Named> {
        self.skolems.iter().map(|skolem| {
            let relations = std::iter::once(&skolem.value).chain(&skolem.later);
            let values = relations.map(|relation| Rel::of_relation(skolem.ty.arity(), relation)).collect();
            Named { name: skolem.name.clone(), ty: skolem.ty.clone(), values }
        })
    }

    fn bind(&self, env: &Env, var: VarId, values: Vec<Rel>) -> Env {
        if let [only] = &values[..] {
            return env.bind(var, only.clone());
        }
        let length = self.instance.states.len();
        let lap = length - self.instance.loop_to.unwrap_or(0);
        let laps = (values.len() - length) / lap;
        env.with_changing(var, values, laps)
    }
}

fn describe_wrap(sources: &Sources, wrap: &Wrap) -> Diagnostic {
    let text = sources.excerpt(wrap.span);
    let value = wrap.value;
    let message = match wrap.exact {
        Some(exact) => format!("`{text}` is {exact}, which wraps to {value}"),
        None => format!("`{text}` has no value within the bitwidth, and comes out as {value}"),
    };
    Diagnostic::note(Code::Overflow, message).at(wrap.span)
}

fn describe_failure(sources: &Sources, failure: &Failure) -> Diagnostic {
    let unknown = |why| Diagnostic::warning(Code::Undecided, format!("the value is unknown: {why}"));
    match failure {
        Failure::Undecided { span, why } => unknown(format!("`{}` {why}", sources.excerpt(*span))).at(*span),
        Failure::Stopped(stop) => unknown(stop.to_string()),
    }
}
