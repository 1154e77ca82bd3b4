//! An instance of a command as a test in plain Alloy, to be appended to its model.

use super::{Checked, title};
use crate::explore::Trail;
use crate::instance::Instance;
use crate::instance::example::{Example, Spelling};
use crate::model::{Command, CommandKind, Model, ScopeSpec, SigId, StepsScope};
use crate::problem::DEFAULT_STEPS;

/// `number` tells the instances of one command apart.
pub fn example(checked: Checked, spelling: &Spelling, instance: &Instance, number: Option<usize>) -> String {
    let command = checked.command();
    let stage = checked.outcome.stage.as_deref().unwrap_or(command);
    let comment = format!("// The model allows this {} of `{}`.\n", noun(command), title(command));
    comment + &test(checked.model, spelling, instance, &stage.scopes, &name(command, noun(command), number))
}

/// The same for an instance that a user has reached by exploring. Its name is none of those that are `taken`.
pub fn explored_example(model: &Model, instance: &Instance, trail: &Trail, taken: &[String]) -> String {
    let command = &trail.command;
    let (noun, comment) = if trail.answers_command {
        (noun(command), format!("// The model allows this {} of `{}`.\n", noun(command), title(command)))
    } else {
        ("trace", "// The model allows this trace.\n".to_owned())
    };
    let mut names = std::iter::once(None).chain((2..).map(Some)).map(|number| name(command, noun, number));
    let name = names.find(|name| !taken.contains(name)).expect("numbers do not run out");
    comment + &test(model, &Spelling::of(model), instance, &command.scopes, &name)
}

fn noun(command: &Command) -> &'static str {
    if command.kind == CommandKind::Run { "instance" } else { "counterexample" }
}

fn name(command: &Command, noun: &str, number: Option<usize>) -> String {
    // A label may be a qualified name, or one such as `run$2`.
    let label = command.label.rsplit('/').next().unwrap_or_default().replace('$', "");
    format!("{label}_{noun}{}", number.map(|number| number.to_string()).unwrap_or_default())
}

fn test(model: &Model, spelling: &Spelling, instance: &Instance, spec: &ScopeSpec, name: &str) -> String {
    let mut text = String::new();
    if let Some(names) = spelling.hidden_text() {
        text += &format!("// This file cannot name {names}, so the test leaves that open.\n");
    }
    text + &Example::new(model, spelling, instance).test(None, &with_room(model, spec, instance)).text(name)
}

/// The scopes, with a bound on the steps that the instance fits in.
fn with_room(model: &Model, spec: &ScopeSpec, instance: &Instance) -> ScopeSpec {
    let length = instance.states.len() as u32;
    let mut spec = spec.clone();
    match &mut spec.steps {
        Some(steps) => steps.max = Some(steps.max.unwrap_or(length).max(length)),
        None if length > DEFAULT_STEPS => {
            spec.steps = Some(StepsScope { min: 1, max: Some(length), span: model[SigId::UNIV].span });
        }
        None => {}
    }
    spec
}
