//! `temper fmt`: indents and spaces models in place.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::check::files::{DASH, Files, Piped};
use super::common::{self, Format, Status};
use super::options::DialectName;
use crate::api::{self, Formatted, Input, Rejected, Service};
use crate::report::{counted, json};
use crate::source::{Disk, Sources, decode, printable};

#[derive(Args)]
pub struct Arguments {
    /// Models (.als, or Markdown), folders to search for them, or `-` to format standard input to standard output
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Change nothing, list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
    /// Print text for people, or JSON with one object a line
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The version of Alloy in which the models are written
    #[arg(long, value_enum, default_value_t)]
    dialect: DialectName,
}

/// The JSON for one file.
#[derive(Serialize)]
struct Line {
    file: String,
    /// Whether it was changed or, under `--check`, would be.
    changed: bool,
    diagnostics: Vec<json::Diagnostic>,
    /// The formatted text of standard input.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

pub fn run(arguments: &Arguments) -> Status {
    let service = Service { dialect: arguments.dialect.into(), ..Service::default() };
    if arguments.files.iter().any(|path| path == Path::new(DASH)) {
        return match arguments.files.len() {
            1 => arguments.filter(&service),
            _ => common::fail("`-` stands for standard input, and cannot be given together with other files"),
        };
    }
    let mut status = Status::AsHoped;
    let mut unchanged = 0;
    for input in api::inputs(&arguments.files) {
        let outcome = arguments.file(&service, &input);
        unchanged += usize::from(outcome.as_ref().is_ok_and(|formatted| !formatted.is_changed()));
        status = status.max(arguments.report(&input.path, &outcome, None));
    }
    if arguments.format == Format::Text && unchanged > 0 {
        common::print(format_args!("{} needed no change\n", counted(unchanged, "file")));
    }
    status
}

impl Arguments {
    fn file(&self, service: &Service, Input { path, refusal, .. }: &Input) -> Result<Formatted, Rejected> {
        if let Some(refusal) = refusal {
            return Err(Rejected::new(&Sources::default(), refusal.clone()));
        }
        let formatted = service.format_file(path, &Disk)?;
        if !self.check {
            formatted.save(path)?;
        }
        Ok(formatted)
    }

    fn filter(&self, service: &Service) -> Status {
        let piped = match Piped::read() {
            Ok(piped) => piped,
            Err(error) => return common::fail(format_args!("cannot read standard input: {error}")),
        };
        let path = Path::new(piped.name);
        let outcome = service.format_file(path, &Files::with(Some(piped)));
        match (&outcome, self.format) {
            (Ok(formatted), Format::Text) if !self.check => emit(&formatted.after),
            (Ok(formatted), Format::Json) => self.report(path, &outcome, Some(decode(&formatted.after))),
            _ => self.report(path, &outcome, None),
        }
    }

    fn report(&self, path: &Path, outcome: &Result<Formatted, Rejected>, text: Option<String>) -> Status {
        let changed = outcome.as_ref().is_ok_and(Formatted::is_changed);
        let name = printable(path);
        match (self.format, outcome) {
            (Format::Json, _) => {
                let diagnostics =
                    outcome.as_ref().err().map(|it| json::diagnostics(&it.sources, &it.diagnostics, None));
                let file = path.display().to_string();
                common::print(json::line(&Line { file, changed, diagnostics: diagnostics.unwrap_or_default(), text }));
            }
            (Format::Text, Err(rejected)) => {
                common::reject(rejected);
                common::complain(format_args!("{name} was left as it is\n"));
            }
            (Format::Text, Ok(_)) if !changed => {}
            (Format::Text, Ok(_)) if self.check => common::print(format_args!("{name} is not formatted\n")),
            (Format::Text, Ok(_)) => common::print(format_args!("formatted {name}\n")),
        }
        match outcome {
            Err(_) => Status::Error,
            Ok(_) if changed && self.check => Status::NotAsHoped,
            Ok(_) => Status::AsHoped,
        }
    }
}

/// A file or a pipe gets the very bytes, and a terminal gets text that it cannot obey.
fn emit(bytes: &[u8]) -> Status {
    let mut output = io::stdout();
    if output.is_terminal() {
        common::print(decode(bytes));
        return Status::AsHoped;
    }
    match output.write_all(bytes).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            common::fail(format_args!("cannot write the output: {error}"))
        }
        _ => Status::AsHoped,
    }
}
