//! `temper diff`: shows what an edit changed in the meaning of a model.

use std::path::{Path, PathBuf};

use clap::Args;

use super::common::{self, Format, Progress, Status, style_of};
use super::options::ModelOptions;
use crate::compare::When;
use crate::compare::diff::Meaning;
use crate::report;
use crate::source::Disk;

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
    /// In a temporal model, compare predicates in these states [default: a property from the first, others in every one]
    #[arg(long = "in", value_name = "STATES")]
    when: Option<When>,
    /// Print no instances as text
    #[arg(long)]
    verdict_only: bool,
    #[command(flatten)]
    options: ModelOptions,
}

pub fn run(arguments: Arguments) -> Status {
    let service = arguments.options.service();
    let reject = |path: &Path, rejected| common::reject_in(arguments.options.format, path, &rejected);
    let load = |path: &Path| service.model(path, &Disk).map_err(|rejected| reject(path, rejected));
    let (Ok(old), Ok(new)) = (load(&arguments.old), load(&arguments.new)) else { return Status::Error };
    let progress = Progress::start("comparing the models");
    let compared = service.diff(old, new, arguments.scope.as_deref(), arguments.when);
    drop(progress);
    let diff = match compared {
        Ok(diff) => diff,
        Err(rejected) => return reject(&arguments.new, rejected),
    };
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
