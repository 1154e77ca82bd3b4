//! Finds the values of some variables for which a formula is false in an instance.

use super::reader::{Place, Reader, Variable, variables};
use crate::budget::Stop;
use crate::eval::Value;
use crate::instance::{Instance, Skolem};
use crate::model::{Decl, Expr, Var};
use crate::solve::Query;

/// The most tuples that are read of a variable, which may hold all the integers.
const MAX_TUPLES: usize = 100_000;

/// Values of some variables in one state of a trace.
pub struct Binding {
    pub state: usize,
    pub values: Vec<Skolem>,
}

/// The first binding of the variables for which the body is false, within the first `times` moments of the trace.
pub fn falsifying_binding(
    query: &Query,
    instance: &Instance,
    decls: &[Decl],
    body: &Expr,
    times: usize,
) -> Option<Binding> {
    let mut reader = Reader::of(query, instance);
    let vars = variables(decls);
    for time in 0..times {
        let place = Place::default().at(time);
        let found = reader.find_binding(&vars, &place, &mut |reader, bound| reader.is(body, false, bound)).ok()?;
        if let Some(bound) = found {
            return Some(Binding {
                state: reader.instance.state_at(time),
                values: values(&mut reader, &vars, &bound).ok()?,
            });
        }
    }
    None
}

fn values(reader: &mut Reader, vars: &[Variable], place: &Place) -> Result<Vec<Skolem>, Stop> {
    let mut values = Vec::new();
    for var in vars {
        if let Some(Value::Relation(value)) = reader.value(&reader.variable(var.id), place)? {
            let Var { name, ty, .. } = reader.model[var.id].clone();
            values.push(Skolem::rigid(name, ty, value.first_tuples(MAX_TUPLES).into_iter().collect()));
        }
    }
    Ok(values)
}
