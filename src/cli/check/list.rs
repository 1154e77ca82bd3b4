//! `temper check --list`: shows the commands that would run.

use super::batch::{Batch, Selected};
use crate::cli::common::{self, Format, Status};
use crate::report::listing::{self, Listed};
use crate::report::{self, json};
use crate::source::printable;

pub fn list(batch: &Batch) -> Status {
    let mut status = Status::AsHoped;
    for input in &batch.inputs {
        let Selected { sources, diagnostics, commands } = batch.select(input);
        let listed: Vec<Listed> = match &commands {
            Some((model, indices)) => indices.iter().map(|&index| Listed::new(model, index)).collect(),
            None => Vec::new(),
        };
        if commands.is_none() {
            status = Status::Error;
        }
        match batch.arguments.options.format {
            Format::Json => {
                let file = input.path.display().to_string();
                let diagnostics = json::diagnostics(&sources, &diagnostics, None);
                common::print(json::line(&listing::File { file, diagnostics, commands: listed }));
            }
            Format::Text if commands.is_none() => common::complain_of(&sources, &diagnostics),
            Format::Text if listed.is_empty() => {}
            Format::Text if batch.has_headings() => {
                let heading = report::file_heading(&printable(&input.path), batch.style);
                common::print(format_args!("{heading}{}\n", listing::text(&listed)));
            }
            Format::Text => common::print(listing::text(&listed)),
        }
    }
    batch.unmatched().map_or(status, |error| common::fail(error.message))
}
