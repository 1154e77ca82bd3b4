//! `temper diff`: shows what an edit changed in the meaning of a model.

use std::path::PathBuf;

use clap::Args;

use super::common::{self, Format, Progress, Status};
use super::options::{ModelOptions, style_of};
use crate::analysis::diff::{Meaning, diff, validate};
use crate::model::{self, Loaded, Model, ScopeSpec};
use crate::report::{self, json};
use crate::source::{Diagnostic, Sources};

#[derive(Args)]
#[command(mut_arg("timeout", |it| it.help("Give up on each search after this long, and answer `unknown`")))]
pub struct Arguments {
    /// The model before the edit
    old: PathBuf,
    /// The model after it
    new: PathBuf,
    /// Compare at these scopes, such as "4 but 5 Int" [default: those of both models' commands]
    #[arg(long, value_name = "SCOPES")]
    scope: Option<String>,
    /// Print no instances as text
    #[arg(long)]
    verdict_only: bool,
    #[command(flatten)]
    options: ModelOptions,
}

pub fn run(arguments: Arguments) -> Status {
    let [Some(mut old), Some(mut new)] = [&arguments.old, &arguments.new].map(|path| {
        let Loaded { sources, diagnostics, model } = arguments.options.load(path);
        if model.is_none() {
            arguments.reject(&path.display().to_string(), &sources, &diagnostics);
        }
        model
    }) else {
        return Status::Error;
    };
    // A scope may name a signature that only one of the models has.
    let scopes = match [&mut old, &mut new].map(|model| arguments.scopes(model)) {
        [Err(_), Err(errors)] => {
            arguments.reject(&arguments.new.display().to_string(), &new.sources, &errors);
            return Status::Error;
        }
        scopes => scopes.map(Result::unwrap_or_default),
    };
    let progress = Progress::start("comparing the models");
    let diff = diff([&old, &new], [&scopes[0], &scopes[1]], &arguments.options.request());
    drop(progress);
    common::print(match arguments.options.format {
        Format::Text => report::diff::text(&diff, !arguments.verdict_only, style_of(&std::io::stdout())),
        Format::Json => report::diff::json_line(&diff),
    });
    match diff.meaning() {
        Meaning::Same => Status::AsHoped,
        Meaning::Unknown => Status::NoAnswer,
        Meaning::Different => Status::NotAsHoped,
    }
}

impl Arguments {
    fn scopes(&self, model: &mut Model) -> Result<Vec<ScopeSpec>, Vec<Diagnostic>> {
        let Some(text) = &self.scope else { return Ok(model.commands.iter().map(|it| it.scopes.clone()).collect()) };
        let spec = model::parse_scopes(model, "--scope", text)?;
        validate(model, &spec).map_err(|error| vec![*error])?;
        Ok(vec![spec])
    }

    fn reject(&self, file: &str, sources: &Sources, diagnostics: &[Diagnostic]) {
        match self.options.format {
            Format::Text => common::complain(report::diagnostics(sources, diagnostics, style_of(&std::io::stderr()))),
            Format::Json => {
                let diagnostics = json::diagnostics(sources, diagnostics, None);
                common::print(json::line(&json::File { file: file.to_owned(), diagnostics, commands: Vec::new() }));
            }
        }
    }
}
