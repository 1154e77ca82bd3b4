//! `temper synthesize`: finds the rule for the losing positions of a game, and tries to prove it.

use std::path::PathBuf;

use clap::Args;

use super::common::{self, Format, Progress, Status, style_of};
use super::game_options::GameOptions;
use super::options::ModelOptions;
use super::proof_options::ProofOptions;
use crate::model::Loaded;
use crate::report::verify::{Verified, about, synthesis};
use crate::report::{self, json};
use crate::source::{Diagnostic, Disk, Sources};
use crate::strategy::{Study, Synthesis, Verdict};

#[derive(Args)]
#[command(
    mut_arg("timeout", |it| it.help("Give up after this long, and answer with what has been found [default: 60]")),
    mut_arg("no_overflow", |it| it.hide(true))
)]
pub struct Arguments {
    /// A game: an Alloy model with `sig Position`, `pred valid[p: Position]` and `pred move[p, q: Position]`
    file: PathBuf,
    #[command(flatten)]
    proof: ProofOptions,
    #[command(flatten)]
    options: ModelOptions,
    #[command(flatten)]
    rules: GameOptions,
}

pub fn run(arguments: &Arguments) -> Status {
    let service = arguments.rules.unrolling(&arguments.options.service());
    let format = arguments.options.format;
    let Loaded { sources, mut diagnostics, model } = service.load(&arguments.file, &Disk);
    let Some(mut model) = model else { return refuse(&sources, &diagnostics, format) };
    let setup = match arguments.rules.setup(&service, &mut model) {
        Ok(setup) => setup,
        Err(rejected) => return refuse(&rejected.sources, &rejected.diagnostics, format),
    };
    // They now hold the text of `--scope` too.
    let sources = &model.sources;
    let progress = Progress::start("looking for a rule");
    let study = service.synthesize(&model, &setup, arguments.proof.induction());
    drop(progress);
    let Study { result, rules, warnings } = match study {
        Ok(study) => study,
        Err(error) => return refuse(sources, &[diagnostics, vec![error]].concat(), format),
    };
    diagnostics.extend(warnings);
    let found = result.unwrap_or_else(Synthesis::unknown);
    match format {
        Format::Json => {
            common::print(json::line(&about(sources, &diagnostics, rules.as_ref(), synthesis::json(&found))))
        }
        Format::Text => {
            let style = style_of(&std::io::stdout());
            common::print(report::diagnostics(sources, &diagnostics, style));
            common::print(synthesis::text(&found, style));
        }
    }
    let status = if found.verdict == Verdict::Unknown { Status::NoAnswer } else { Status::AsHoped };
    arguments.proof.save_scripts(&[&found.obligations]).err().unwrap_or(status)
}

fn refuse(sources: &Sources, diagnostics: &[Diagnostic], format: Format) -> Status {
    match format {
        Format::Json => {
            common::print(json::line(&about(sources, diagnostics, None, Verified::Refused { verdict: "error" })))
        }
        Format::Text => common::print(report::diagnostics(sources, diagnostics, style_of(&std::io::stdout()))),
    }
    Status::Error
}
