//! `temper init`: copies the lessons, which are part of the program, into a folder. It replaces no file.

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::common::{self, Format, Status};
use super::signals;
use crate::api::files;
use crate::report::{counted, json};
use crate::source::printable;

macro_rules! course {
    ($($file:literal),*; $($lesson:literal),*) => {
        &[
            $(course!($file),)*
            $(course!(concat!($lesson, ".md")),)*
            $(course!(concat!("references/", $lesson, ".als")),)*
        ]
    };
    ($path:expr) => {
        ($path, include_str!(concat!("../../specs/lessons/", $path)))
    };
}

/// Each file's path within the folder, and its text.
const FILES: &[(&str, &str)] = course!(
    "README.md", "game.als";
    "1-rules", "2-sanity-checks", "3-square-start", "4-assumed-conclusion", "5-negative-boards",
    "6-dropped-games", "7-scope-parity", "8-wraparound", "9-proof", "10-events", "11-always", "12-tic-tac-toe",
    "13-mutation", "14-halving"
);

#[derive(Args)]
pub struct Arguments {
    /// Where the lessons go; files that are there already are kept
    #[arg(default_value = "lessons")]
    folder: PathBuf,
    /// Leave out the references, which hold the answers
    #[arg(long)]
    no_references: bool,
    /// Print text for people, or JSON
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Default, Serialize)]
struct Report {
    folder: String,
    written: Vec<&'static str>,
    kept: Vec<&'static str>,
    error: Option<String>,
}

pub fn run(arguments: Arguments) -> Status {
    // With the signals caught, none leaves half a lesson behind. The copying is too short to be worth stopping.
    signals::interrupt();
    let mut report = Report { folder: arguments.folder.display().to_string(), ..Report::default() };
    for (name, text) in FILES.iter().filter(|(name, _)| !(arguments.no_references && name.starts_with("references/"))) {
        let path = arguments.folder.join(name);
        match files::create(&path, text) {
            Ok(true) => report.written.push(name),
            Ok(false) => report.kept.push(name),
            Err(error) => {
                report.error = Some(error);
                break;
            }
        }
    }
    common::print(match arguments.format {
        Format::Text => summary(&report, &arguments.folder),
        Format::Json => json::line(&report),
    });
    report.error.map_or(Status::AsHoped, common::fail)
}

fn summary(Report { written, kept, error, .. }: &Report, folder: &Path) -> String {
    let mut text = String::new();
    if !written.is_empty() {
        text += &format!("Wrote {} to {}.\n", counted(written.len(), "file"), printable(folder));
    }
    if !kept.is_empty() {
        text += &format!("Kept {} already there; delete a file to get it afresh:\n", counted(kept.len(), "file"));
        text.extend(kept.iter().map(|name| format!("  {name}\n")));
    }
    if error.is_none() {
        text += &format!("Start with {}.\n", printable(&folder.join("README.md")));
    }
    text
}
