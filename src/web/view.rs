//! What the page is told of a model and of a result. `page/types.d.ts` describes the same values.

use serde::Serialize;

use crate::api::Subject;
use crate::instance::Instance;
use crate::model::machine::Time;
use crate::model::{Command, CommandKind, Model, Multiplicity};
use crate::report::names::{family, field_name, field_path, is_constant, is_node, shown_fields, shown_sigs, sig_name};
use crate::report::{self, Checked, json};
use crate::strategy;

/// A command's JSON, with the sentences of the text report and what it takes to draw its instances.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Result"))]
pub struct Shown {
    #[serde(flatten)]
    command: json::Command,
    answer: String,
    scope: Vec<String>,
    core_heading: Option<String>,
    schema: Schema,
}

impl Shown {
    pub fn new(checked: Checked) -> Shown {
        let Checked { model, outcome, .. } = checked;
        Shown {
            command: json::command(checked),
            answer: report::answer(Checked { repeated: false, ..checked }),
            scope: outcome
                .scopes
                .as_ref()
                .map(|scopes| report::scope_words(model, &checked.command().scopes, scopes, checked.no_overflow))
                .unwrap_or_default(),
            core_heading: outcome.core.as_ref().map(report::core_heading),
            schema: Schema::new(model, Some(checked.command())),
        }
    }
}

/// One instance, with all that the page needs to show it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Look {
    schema: Schema,
    instance: json::Instance,
}

impl Look {
    pub fn new(model: &Model, instance: &Instance) -> Look {
        Look { schema: Schema::new(model, model.commands.first()), instance: json::instance(model, instance) }
    }

    /// With the subject's skolems in place of those of its instance.
    pub fn of_subject(model: &Model, Subject { instance, skolems }: &Subject) -> Look {
        let mut look = Look::new(model, instance);
        look.instance.skolems = skolems.iter().map(|it| (it.name.clone(), json::tuples(instance, &it.value))).collect();
        look
    }
}

/// What can be run, and what can be claimed if the model is a game.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Outline {
    commands: Vec<Heading>,
    game: Option<strategy::Roles>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Command"))]
struct Heading {
    kind: CommandKind,
    label: String,
    /// `None` for the default command, which is written nowhere.
    line: Option<usize>,
    /// The whole command, if it is written somewhere.
    place: Option<json::Place>,
}

impl Outline {
    pub fn new(model: &Model) -> Outline {
        let commands = model.commands.iter().map(|command| {
            let written = Some(command.span).filter(|span| !span.range().is_empty());
            Heading {
                kind: command.kind,
                label: command.label.clone(),
                line: written.map(|span| model.sources.position(span).line),
                place: written.map(|span| json::place(&model.sources, span)),
            }
        });
        Outline { commands: commands.collect(), game: strategy::roles(model).ok() }
    }
}

/// What the declarations say of the atoms and tuples in an instance.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Schema {
    sigs: Vec<SigSchema>,
    fields: Vec<FieldSchema>,
    /// The ordered signature whose atoms are the states, if the model writes time so.
    time: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SigSchema {
    name: String,
    /// The top-level signature above it.
    family: String,
    subset: bool,
    one: bool,
    constant: bool,
    /// Whether a graph gives its atoms boxes of their own.
    node: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct FieldSchema {
    path: String,
    name: String,
    label: String,
    owner: String,
    variable: bool,
}

impl Schema {
    fn new(model: &Model, command: Option<&Command>) -> Schema {
        let sigs = shown_sigs(model).map(|id| SigSchema {
            name: sig_name(model, id).to_owned(),
            family: sig_name(model, family(model, id)).to_owned(),
            subset: model[id].parent().is_none(),
            one: model[id].multiplicity == Multiplicity::One && !model[id].is_var,
            constant: is_constant(model, id),
            node: is_node(model, id),
        });
        let fields = shown_fields(model).map(|id| FieldSchema {
            path: field_path(model, id),
            name: model[id].name.clone(),
            label: field_name(model, id),
            owner: sig_name(model, model[id].owner).to_owned(),
            variable: model[id].is_var,
        });
        // A command that takes no step still has states to look at.
        let stepped = command.and_then(|command| Time::of(model, command));
        let time = stepped.or_else(|| Time::candidates(model).into_iter().next());
        let time = time.and_then(|time| time.order).map(|order| sig_name(model, order.sig).to_owned());
        Schema { sigs: sigs.collect(), fields: fields.collect(), time }
    }
}
