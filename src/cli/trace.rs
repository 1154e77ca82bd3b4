//! `temper verify --command`: decides a check on a trace model as a game.

use std::path::Path;

use super::common::{self, Format, Progress, Status, style_of};
use super::options::ModelOptions;
use super::verify::status_of;
use crate::model::Loaded;
use crate::report::{self, json};
use crate::source::Disk;
use crate::strategy::trace::Options;

pub fn run(file: &Path, selector: &str, claim: Options, options: &ModelOptions) -> Status {
    let service = options.service();
    let Loaded { sources, mut diagnostics, model } = service.load(file, &Disk);
    let mut ruled = None;
    if let Some(model) = &model {
        let _progress = Progress::start(if claim.proof.is_some() { "proving" } else { "following every play" });
        match service.verify_command(model, selector, claim) {
            Ok((command, ruling)) => ruled = Some((model, command, ruling)),
            Err(error) => diagnostics.push(error),
        }
    }
    let style = style_of(&std::io::stdout());
    match (options.format, &ruled) {
        (Format::Json, None) => common::print(json::line(&report::verify::json(&sources, &diagnostics, None))),
        (Format::Json, Some((_, command, ruling))) => {
            common::print(json::line(&report::verify::trace::json(&sources, &diagnostics, command, ruling)));
        }
        (Format::Text, None) => common::print(report::diagnostics(&sources, &diagnostics, style)),
        (Format::Text, Some((model, command, ruling))) => {
            let text = |style| {
                report::diagnostics(&sources, &diagnostics, style)
                    + &report::verify::trace::text(model, command, ruling, style)
            };
            match &ruling.game {
                // As a comment, the verdict leaves the output a model that can be saved.
                Some(game) => {
                    let comment: String = text(report::Style::Plain)
                        .lines()
                        .map(|line| format!("// {line}").trim_end().to_owned() + "\n")
                        .collect();
                    common::print(format!("{comment}\n{game}"));
                }
                None => common::print(text(style)),
            }
        }
    }
    status_of(ruled.map(|(_, _, ruling)| ruling.verdict))
}
