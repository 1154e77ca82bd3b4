//! The values of a model's functions without parameters, in each state of an instance. As in Alloy, pictures show them
//! beside the fields, so that a function can name an event or a derived relation.

use std::collections::BTreeMap;

use super::json::{self, Tuples};
use crate::budget::Budget;
use crate::eval::{Env, Evaluator, Value};
use crate::instance::{Atom, Instance, Relation, Tuple};
use crate::model::{Func, FuncId, Model, Type};

/// The work for one function in all states, which is about a million steps of the evaluator.
const MAX_WORK_EACH: u64 = 4_000;
/// The work for all functions of one instance.
const MAX_WORK: u64 = 4 * MAX_WORK_EACH;
/// In the value of one function in one state.
const MAX_TUPLES: usize = 2_000;

pub struct Function {
    pub id: FuncId,
    /// As in `$descendants`. Functions that share a name get numbers.
    pub key: String,
    /// By state. `None` if they take too long to work out, or are too large.
    pub values: Option<Vec<Relation>>,
}

/// The user's functions that take no parameters and are not private.
pub fn functions(model: &Model, instance: &Instance, no_overflow: bool) -> Vec<Function> {
    let is_shown = |func: &Func| {
        let is_users = !func.is_private && !model.sources.in_library(func.span);
        is_users && func.params.is_empty() && func.body.ty != Type::Formula
    };
    let budget = Budget::default().rationed(MAX_WORK);
    let mut taken: Vec<String> = instance.skolems(model).into_iter().map(|skolem| skolem.name).collect();
    let mut functions = Vec::new();
    for id in model.func_ids().filter(|&id| is_shown(&model[id])) {
        let base = format!("${}", model[id].name);
        let mut keys = std::iter::once(base.clone()).chain((1..).map(|number| format!("{base}_{number}")));
        let key = keys.find(|key| !taken.contains(key)).unwrap_or_default();
        taken.push(key.clone());
        let ration = budget.rationed(MAX_WORK_EACH);
        let mut evaluator = Evaluator::new(model, instance, no_overflow, &ration);
        let values = (0..instance.states.len()).map(|state| value(&mut evaluator, &model[id], state)).collect();
        functions.push(Function { id, key, values });
    }
    functions
}

fn value(evaluator: &mut Evaluator, func: &Func, state: usize) -> Option<Relation> {
    match evaluator.value(&func.body, &Env::default(), state).ok()? {
        Value::Formula(_) => None,
        Value::Int(number) => Some(Relation::from([Tuple::from_slice(&[Atom::Int(number)])])),
        Value::Relation(rel) => Some(rel.list(MAX_TUPLES).ok()?.iter().cloned().collect()),
    }
}

/// For the page: by key, the tuples in each state. A function that has no values is left out.
pub fn wire(model: &Model, instance: &Instance, no_overflow: bool) -> BTreeMap<String, Vec<Tuples>> {
    let entry = |Function { key, values, .. }| {
        let states = values?.iter().map(|value| json::tuples(instance, value)).collect();
        Some((key, states))
    };
    functions(model, instance, no_overflow).into_iter().filter_map(entry).collect()
}
