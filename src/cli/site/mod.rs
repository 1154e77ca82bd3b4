//! `temper site`: turns a folder of models or lessons into files that any web server can hand out.

mod checker;

use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::common::{self, Format, Status};
use super::options::ModelOptions;
use super::serve::{self, DEFAULT_TIMEOUT};
use crate::api::files;
use crate::report::{counted, json};
use crate::source::printable;
use crate::web::{CONTENTS_FILE, Folder, Site, has_full_editor};

#[derive(Args)]
#[command(mut_arg("timeout", |arg| arg.help("Give up on a command after this long [default: 60]")))]
#[command(mut_arg("solver", |arg| arg.hide(true)), mut_arg("memory", |arg| arg.hide(true)))]
pub struct Arguments {
    /// The folder whose models, lessons and themes the site offers. Anyone can read them there
    folder: PathBuf,
    /// Where the site goes: a new or empty folder, or an earlier site
    #[arg(long, short, value_name = "FOLDER", default_value = "site")]
    out: PathBuf,
    /// Leave out the references, which hold the answers. The page then cannot say whether an exercise is right
    #[arg(long)]
    no_references: bool,
    /// Take the checker from this file, such as the temper.wasm of another site of this version, and compile nothing
    #[arg(long, value_name = "FILE", conflicts_with = "source")]
    wasm: Option<PathBuf>,
    /// The source code of temper, from which the checker is compiled [default: where this program was built]
    #[arg(long, value_name = "FOLDER")]
    source: Option<PathBuf>,
    #[command(flatten)]
    options: ModelOptions,
}

#[derive(Default, Serialize)]
struct Report {
    site: String,
    published: Vec<String>,
    /// How many of those are references.
    references: usize,
    error: Option<String>,
}

pub fn run(arguments: &Arguments) -> Status {
    let site = arguments.out.display().to_string();
    let report = match make(arguments) {
        Ok(made) => {
            let published = made.published().into_iter().map(str::to_owned).collect();
            Report { site, published, references: made.references(), error: None }
        }
        Err(error) => Report { site, error: Some(error), ..Report::default() },
    };
    match arguments.options.format {
        Format::Json => common::print(json::line(&report)),
        Format::Text if report.error.is_none() => common::print(summary(&report, &arguments.out)),
        Format::Text => {}
    }
    report.error.map_or(Status::AsHoped, common::fail)
}

fn make(arguments: &Arguments) -> Result<Site, String> {
    if arguments.options.needs_this_machine() {
        return Err("a site solves in the visitor's browser, so `--solver` and `--memory` do not apply".into());
    }
    let failed = |cause| format!("cannot make a site of {}: {cause}", printable(&arguments.folder));
    let folder = Folder::open(&arguments.folder).map_err(|error| failed(serve::why_unopened(&error)))?;
    let service = arguments.options.service().or_timeout(DEFAULT_TIMEOUT);
    let site = Site::new(&folder, &service, !arguments.no_references).map_err(failed)?;
    require_room(&arguments.out)?;

    let checker = match &arguments.wasm {
        Some(path) => checker::read(path)?,
        None => checker::compile(arguments.source.as_deref())?,
    };
    for (name, bytes) in site.files(checker) {
        files::replace(&arguments.out.join(name), bytes)?;
    }
    Ok(site)
}

/// A site has files with common names, such as `index.html`, which must not replace somebody's own.
fn require_room(out: &Path) -> Result<(), String> {
    let has_files = out.read_dir().is_ok_and(|mut entries| entries.any(|entry| entry.is_ok_and(|it| !is_hidden(&it))));
    if out.is_file() {
        Err(files::cannot_write(out, "it is a file; name a folder with `--out`"))
    } else if has_files && !out.join(CONTENTS_FILE).is_file() {
        Err(files::cannot_write(out, "it has files, and is not an earlier site; name another folder with `--out`"))
    } else {
        Ok(())
    }
}

/// As the `.git` of a repository that is to publish the site.
fn is_hidden(entry: &std::fs::DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

fn summary(report: &Report, out: &Path) -> String {
    let out = printable(out);
    let mut text = format!("Wrote a site with {} to {out}.\n", counted(report.published.len(), "file"));
    if report.references > 0 {
        text += &format!(
            "It includes {}, so the answers are public. `--no-references` leaves them out.\n",
            counted(report.references, "reference")
        );
    }
    if !has_full_editor() {
        text += serve::PLAIN_EDITOR;
    }
    text + &format!("Put that folder on any file host. To try it first: python3 -m http.server --directory {out}\n")
}
