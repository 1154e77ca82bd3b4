//! `temper check --cubes`: writes each command as several formulas for other solvers, and answers none.

use std::path::Path;

use serde::Serialize;

use super::batch::{Batch, Selected};
use crate::api::Setting;
use crate::cli::common::{self, Format, Status};
use crate::model::Command;
use crate::report::{self, json};

#[derive(Serialize)]
struct File {
    file: String,
    diagnostics: Vec<json::Diagnostic>,
    commands: Vec<Split>,
}

#[derive(Serialize)]
struct Split {
    index: usize,
    label: String,
    exports: Vec<String>,
}

pub fn split(batch: &Batch, target: &Path, count: usize) -> Status {
    let format = batch.arguments.options.format;
    let mut status = Status::AsHoped;
    for (file, input) in batch.inputs.iter().enumerate() {
        let Selected { sources, mut diagnostics, commands } = batch.select(input);
        let mut splits = Vec::new();
        if let Some((model, indices)) = &commands {
            let setting = Setting { inputs: &batch.export_names, file, has_siblings: indices.len() > 1 };
            for &index in indices {
                let command = &model.commands[index];
                let exported = batch.service.export_cubes(target, count, model, index, &setting);
                // With a part missing, the others would not cover the command.
                if exported.paths.len() < count {
                    status = Status::Error;
                } else if format == Format::Text {
                    common::print(text(command, &exported.paths));
                }
                diagnostics.extend(exported.diagnostics);
                splits.push(Split { index, label: command.label.clone(), exports: exported.paths });
            }
        } else {
            status = Status::Error;
        }
        match format {
            Format::Text => common::complain_of(&sources, &diagnostics),
            Format::Json => {
                let diagnostics = json::diagnostics(&sources, &diagnostics, None);
                common::print(json::line(&File {
                    file: input.path.display().to_string(),
                    diagnostics,
                    commands: splits,
                }));
            }
        }
    }
    batch.unmatched().map_or(status, |error| common::fail(error.message))
}

fn text(command: &Command, paths: &[String]) -> String {
    let sought = if command.goal().is_positive() { "an instance" } else { "a counterexample" };
    let files: String = paths.iter().map(|path| format!("  wrote {path}\n")).collect();
    format!("{}: not answered; it has {sought} if one of these is satisfiable\n{files}", report::title(command))
}
