//! What the page is told of a model and of a result. `page/types.d.ts` describes the same values.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use crate::model::{Model, Multiplicity};
use crate::report::names::{family, field_name, field_path, is_constant, shown_fields, shown_sigs, sig_name};
use crate::report::{self, Checked, json};
use crate::strategy;

/// A command's JSON, with the sentences of the text report and what it takes to draw its instances.
#[derive(Serialize)]
pub struct Shown {
    #[serde(flatten)]
    command: json::Command,
    answer: String,
    scope: Vec<String>,
    core_heading: Option<String>,
    schema: Value,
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
            schema: schema(model),
        }
    }
}

/// What can be run, and what can be claimed if the model is a game.
pub fn outline(model: &Model) -> Value {
    let commands = model.commands.iter().map(|command| {
        // The default command is written nowhere.
        let line = (!command.span.range().is_empty()).then(|| model.sources.position(command.span).line);
        json!({ "kind": command.kind, "label": command.label, "line": line })
    });
    json!({ "commands": commands.collect_vec(), "game": strategy::roles(model).ok() })
}

fn schema(model: &Model) -> Value {
    let sigs = shown_sigs(model).map(|id| {
        let sig = &model[id];
        json!({
            "name": sig_name(model, id),
            "family": sig_name(model, family(model, id)),
            "subset": sig.parent().is_none(),
            "one": sig.multiplicity == Multiplicity::One && !sig.is_var,
            "constant": is_constant(model, id),
        })
    });
    let fields = shown_fields(model).map(|id| {
        let field = &model[id];
        json!({
            "path": field_path(model, id),
            "name": field.name,
            "label": field_name(model, id),
            "owner": sig_name(model, field.owner),
            "variable": field.is_var,
        })
    });
    json!({ "sigs": sigs.collect_vec(), "fields": fields.collect_vec() })
}
