//! `temper init`: copies the lessons, which are part of the program, into a folder. It replaces no file.

use std::fs::{self, File};
use std::io::{Error, ErrorKind, Result, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::common::{self, Format, Status};
use crate::report::{counted, json};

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
    "6-dropped-games", "7-scope-parity", "8-wraparound",
    "9-proof"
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
    let mut report = Report { folder: arguments.folder.display().to_string(), ..Report::default() };
    for (name, text) in FILES.iter().filter(|(name, _)| !(arguments.no_references && name.starts_with("references/"))) {
        let path = arguments.folder.join(name);
        match create(&path, text) {
            Ok(true) => report.written.push(name),
            Ok(false) => report.kept.push(name),
            Err(error) => {
                report.error = Some(format!("cannot write {}: {error}", path.display()));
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

/// False if the name is taken, be it by a link that leads nowhere.
fn create(path: &Path, text: &str) -> Result<bool> {
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists | ErrorKind::NotADirectory => Error::other("a file stands where its folder should be"),
        _ => error,
    })?;
    let written = match File::create_new(path) {
        Err(_) if path.symlink_metadata().is_ok() => return Ok(false),
        file => file?.write_all(text.as_bytes()),
    };
    if written.is_err() {
        // The next run would keep half a lesson as the user's own. The first error is the one worth telling.
        let _ = fs::remove_file(path);
    }
    written.map(|()| true)
}

fn summary(Report { written, kept, error, .. }: &Report, folder: &Path) -> String {
    let mut text = String::new();
    if !written.is_empty() {
        text += &format!("Wrote {} to {}.\n", counted(written.len(), "file"), folder.display());
    }
    if !kept.is_empty() {
        text += &format!("Kept {} already there; delete a file to get it afresh:\n", counted(kept.len(), "file"));
        text.extend(kept.iter().map(|name| format!("  {name}\n")));
    }
    if error.is_none() {
        text += &format!("Start with {}.\n", folder.join("README.md").display());
    }
    text
}
