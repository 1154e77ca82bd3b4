//! An instance of a command as a test in plain Alloy, to be appended to its model.

use itertools::Itertools;

use super::{Checked, title};
use crate::instance::Instance;
use crate::instance::example::{Example, Spelling};
use crate::model::{Command, CommandKind, ScopeSpec};
use crate::problem::Scopes;

/// `number` tells the instances of one command apart.
pub fn example(checked: Checked, spelling: &Spelling, instance: &Instance, number: Option<usize>) -> String {
    let command = checked.command();
    let noun = if command.kind == CommandKind::Run { "instance" } else { "counterexample" };
    let mut text = format!("// The model allows this {noun} of `{}`.\n", title(command));
    if let Some(names) = spelling.hidden_text() {
        text += &format!("// This file cannot name {names}, so the test leaves that open.\n");
    }
    // A label may be a qualified name, or one such as `run$2`.
    let label = command.label.rsplit('/').next().unwrap_or_default().replace('$', "");
    let name = format!("{label}_{noun}{}", number.map(|number| number.to_string()).unwrap_or_default());
    text + &Example::new(checked.model, spelling, instance).test(None, &scopes(checked, instance)).text(&name)
}

/// The scopes at which the instance was found, with a bound on its steps.
fn scopes(checked: Checked, instance: &Instance) -> ScopeSpec {
    let command = checked.command();
    let mut spec =
        checked.outcome.scopes.as_ref().and_then(|used| stage(checked, used)).unwrap_or(command.scopes.clone());
    if let Some(steps) = &mut spec.steps {
        steps.max.get_or_insert(instance.states.len() as u32);
    }
    spec
}

/// Of a chain of commands, or of scopes that grow, the stage that has these sizes.
fn stage(checked: Checked, used: &Scopes) -> Option<ScopeSpec> {
    let sizes = |scopes: &Scopes| {
        let atoms = scopes.sigs.iter().map(|size| size.map(|size| size.atoms)).collect_vec();
        (atoms, scopes.bitwidth, scopes.max_seq, scopes.steps)
    };
    let grown = |link: &Command| {
        let mut spec = link.scopes.clone();
        for scope in &mut spec.sigs {
            if let (Some(_), Some(size)) = (scope.growth.take(), used.of(scope.sig)) {
                scope.size = size.atoms;
            }
        }
        spec
    };
    let is_used = |spec: &ScopeSpec| {
        let derived = Scopes::derive(checked.model, spec, checked.command().span, used.steps.is_some());
        derived.is_ok_and(|derived| sizes(&derived) == sizes(used))
    };
    std::iter::successors(Some(checked.command()), |link| link.previous.as_deref()).map(grown).find(is_used)
}
