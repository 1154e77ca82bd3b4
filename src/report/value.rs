//! The value of an expression, as text.

use super::Names;
use super::style::hanging;
use crate::eval::{Rel, Value};
use crate::instance::{Atom, Tuple};

/// A relation that holds more integers than this, such as `Int` at a large bitwidth, is cut short.
const MAX_UNLISTED: usize = 1024;
const SAMPLE: usize = 8;

/// All the tuples and `true`, or the first few and `false`.
pub fn shown_tuples(rel: &Rel) -> (Vec<Tuple>, bool) {
    rel.list(rel.weight() + MAX_UNLISTED).map_or_else(|_| (rel.first_tuples(SAMPLE), false), |all| (all.to_vec(), true))
}

pub fn value_text(names: Names, value: &Value) -> String {
    match value {
        Value::Formula(truth) => format!("{truth}\n"),
        Value::Int(number) => format!("{number}\n"),
        Value::Relation(rel) => match shown_tuples(rel) {
            (all, true) if all.len() == 1 && matches!(all[0][..], [Atom::Int(_)]) => names.value(all) + "\n",
            (all, true) => hanging("", &names.set(all)),
            (first, false) => {
                let total =
                    rel.count().map_or("too many tuples to count".into(), |count| format!("{count} tuples in all"));
                format!("{}, …}} ({total})\n", names.set(first).trim_end_matches('}'))
            }
        },
    }
}
