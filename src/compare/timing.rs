//! In which states of a trace two definitions are compared.
//!
//! An event or a state predicate is used in any state, and the first may be one in which it has no say: no
//! lock is released there. A property speaks of the whole trace from its first state, and two that agree
//! there are equal, though they may differ from a later state on.

use crate::model::{CommandKind, Expr, ExprKind, FuncId, Model};

/// The states of a trace in which two predicates or functions are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[cfg_attr(not(target_family = "wasm"), derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum When {
    /// From the first state only, as suits a property of the whole trace.
    FirstState,
    /// In every state, as suits an event or a state predicate.
    EveryState,
}

impl When {
    /// What suits this function of a model in which something can change.
    pub(super) fn suiting(model: &Model, id: FuncId) -> When {
        let is_property = model.is_lasting(&model[id].body) || is_claimed(model, id);
        if is_property && !is_read_in_later_states(model, id) { When::FirstState } else { When::EveryState }
    }
}

/// Whether a check is just the predicate, or says that it is equivalent to something. That is how a property
/// of the start alone, such as "at first the trash is empty", is told from a state predicate.
fn is_claimed(model: &Model, id: FuncId) -> bool {
    let is_it = |formula: &Expr| formula.bare().callee() == Some(id);
    let compares_it = |node: &&Expr| matches!(&node.kind, ExprKind::Iff(left, right) if is_it(left) || is_it(right));
    let mut checks = model.commands.iter().filter(|command| command.kind == CommandKind::Check);
    model[id].params.is_empty()
        && checks.any(|check| is_it(&check.formula) || model.nodes([&check.formula]).iter().any(compares_it))
}

/// Whether the model calls it under a temporal operator, or in a declaration.
fn is_read_in_later_states(model: &Model, id: FuncId) -> bool {
    let paragraphs = model.facts.iter().chain(&model.assertions).map(|paragraph| &paragraph.body);
    let commands = model.commands.iter().map(|command| &command.formula);
    let funcs = model.funcs.iter().map(|func| &func.body);
    let mut later = model.nodes(paragraphs.chain(commands).chain(funcs));
    later.retain(|node| node.is_temporal_operator());
    later.extend(model.declaration_roots());
    model.callees(later).contains(&id)
}
