//! What the page is told of a model and of a result. `page/types.d.ts` describes the same values.

use std::collections::BTreeMap;

use serde::Serialize;

use super::look::Exhibited;
use crate::model::machine::{Machine, Part, Time};
use crate::model::{Command, CommandKind, Model, Multiplicity};
use crate::report::drawing::{Album, default_projection};
use crate::report::names::{family, field_name, field_path, is_constant, is_node, shown_fields, shown_sigs, sig_name};
use crate::report::{self, Checked, Names, blame, functions, json};
use crate::strategy;

/// A command's JSON, with the sentences of the text report and what it takes to draw its instances.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Result"))]
pub struct Shown {
    #[serde(flatten)]
    command: json::Command,
    answer: String,
    scope: Vec<String>,
    /// For each instance, or for the near miss: the tuples of each function without parameters in each state.
    functions: Vec<BTreeMap<String, Vec<json::Tuples>>>,
    /// Likewise, what it is projected over unless the user has chosen.
    projected: Vec<Vec<String>>,
    /// Likewise, only in a page that has no server.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pictures: Option<Vec<Album>>,
    core_heading: Option<String>,
    schema: Schema,
    /// Why each counterexample after the first is one.
    further_why: Vec<Vec<blame::Step>>,
    exhibits: Vec<Exhibited>,
}

impl Shown {
    pub fn with_pictures(self, pictures: Option<Vec<Album>>) -> Shown {
        Shown { pictures, ..self }
    }

    pub fn with_exhibits(self, exhibits: Vec<Exhibited>) -> Shown {
        Shown { exhibits, ..self }
    }

    pub fn new(checked: Checked) -> Shown {
        let Checked { model, outcome, .. } = checked;
        let further = outcome.instances.iter().skip(1).zip(&outcome.further_blame);
        Shown {
            further_why: further.map(|(instance, steps)| blame::steps(model, instance, steps)).collect(),
            exhibits: Exhibited::of_command(checked, &|_, _| None),
            command: json::command(checked),
            answer: report::answer(Checked { repeated: false, ..checked }),
            scope: outcome
                .scopes
                .as_ref()
                .map(|scopes| report::scope_words(model, &checked.command().scopes, scopes, checked.no_overflow))
                .unwrap_or_default(),
            functions: checked.drawn().map(|instance| functions::wire(model, instance, checked.no_overflow)).collect(),
            projected: checked.drawn().map(|instance| default_projection(Names { model, instance })).collect(),
            pictures: None,
            core_heading: outcome.core.as_ref().map(report::core_heading),
            schema: Schema::new(model, Some(checked.command())),
        }
    }
}

/// What can be run, and what can be claimed if the model is a game.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Outline {
    commands: Vec<Heading>,
    game: Option<strategy::Roles>,
    /// Whether it seems to be meant as a game, even if it is none.
    resembles_game: bool,
    game_checks: Vec<strategy::trace::GameCheck>,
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
        Outline {
            commands: commands.collect(),
            game: strategy::roles(model).ok(),
            resembles_game: strategy::resembles_game(model),
            game_checks: strategy::trace::game_checks(model),
        }
    }
}

/// What the declarations say of the atoms and tuples in an instance.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Schema {
    sigs: Vec<SigSchema>,
    fields: Vec<FieldSchema>,
    /// The ordered signature whose atoms are the states, if the model writes time so.
    time: Option<String>,
    /// Whether the model steps from one of those states to the next.
    has_steps: bool,
    /// Whether a fact or the command lists the events.
    has_events: bool,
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
    variable: bool,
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
    /// Whether it is part of each state, with `var` or with a column of the order that is time.
    changing: bool,
}

impl Schema {
    pub(super) fn new(model: &Model, command: Option<&Command>) -> Schema {
        let machine = command.and_then(|command| Machine::of(model, command));
        Schema {
            has_steps: machine.is_some(),
            has_events: machine.is_some_and(|machine| !machine.is_nameless()),
            ..Schema::in_time(model, Time::to_show(model, command))
        }
    }

    /// For a trace in this time that belongs to no command.
    pub(super) fn in_time(model: &Model, time: Option<Time>) -> Schema {
        let sigs = shown_sigs(model).map(|id| SigSchema {
            name: sig_name(model, id).to_owned(),
            family: sig_name(model, family(model, id)).to_owned(),
            subset: model[id].parent().is_none(),
            one: model[id].multiplicity == Multiplicity::One && !model[id].is_var,
            constant: is_constant(model, id),
            variable: model[id].is_var,
            node: is_node(model, id),
        });
        let fields = shown_fields(model).map(|id| FieldSchema {
            path: field_path(model, id),
            name: model[id].name.clone(),
            label: field_name(model, id),
            owner: sig_name(model, model[id].owner).to_owned(),
            variable: model[id].is_var,
            changing: time.as_ref().is_some_and(|time| time.parts.contains(&Part::Field(id))),
        });
        let order = time.as_ref().and_then(|time| time.order.as_ref());
        let time = order.map(|order| sig_name(model, order.sig).to_owned());
        Schema { sigs: sigs.collect(), fields: fields.collect(), time, has_steps: true, has_events: false }
    }
}
