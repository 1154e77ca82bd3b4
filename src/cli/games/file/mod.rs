//! `temper solve`, `plot` and `play` for a game that is written in a file.

pub mod play;
pub mod plot;
pub mod solve;

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use itertools::Itertools;
use serde::Serialize;

use crate::api::{Rejected, Service};
use crate::cli::common::{Status, complain, complain_of, print};
use crate::cli::game_options::GameOptions;
use crate::model::{Loaded, Model};
use crate::report::{self, json};
use crate::source::{Diagnostic, Disk, Sources, printable};
use crate::strategy::{Rules, Setup, Study};

/// What a subcommand is about: one of the things that it knows by name, or else a file.
#[derive(Clone)]
pub enum Subject<Name> {
    Named(Name),
    File(PathBuf),
}

/// A word that is neither a name nor a file, and has no extension, is taken for a mistyped name.
pub fn subject<Name: ValueEnum>(text: &str) -> Result<Subject<Name>, String> {
    if let Ok(name) = Name::from_str(text, false) {
        return Ok(Subject::Named(name));
    }
    let path = PathBuf::from(text);
    if path.exists() || path.extension().is_some() {
        return Ok(Subject::File(path));
    }
    let names = Name::value_variants().iter().filter_map(ValueEnum::to_possible_value);
    Err(format!("expected {}, or the file of a game", names.map(|name| name.get_name().to_owned()).join(", ")))
}

/// The integers of a position, as in `21`, `4x6` or `3,4,5`.
fn integers(words: &[String]) -> Result<Vec<i64>, String> {
    let parts = words.iter().flat_map(|word| word.split([',', 'x', '×', ' '])).filter(|part| !part.is_empty());
    let number = |part: &str| {
        let value = part.parse::<i32>().map_err(|_| {
            let part = printable(Path::new(part));
            format!("`{part}` is not a whole number within 2^31 of zero; to pick a position by a predicate, use --from")
        })?;
        Ok(value.into())
    };
    parts.map(number).collect()
}

/// The JSON in place of an answer.
#[derive(Serialize)]
struct NoAnswer {
    outcome: &'static str,
    reason: Option<String>,
}

/// A game that has been loaded, and the way in which answers about it are shown.
struct GameFile {
    model: Model,
    setup: Setup,
    /// Those of loading it.
    warnings: Vec<Diagnostic>,
    as_json: bool,
}

impl GameFile {
    fn open(service: &Service, path: &Path, options: &GameOptions, as_json: bool) -> Result<GameFile, Status> {
        let Loaded { sources, diagnostics, model } = options.unrolling(service).load(path, &Disk);
        let Some(mut model) = model else { return Err(refuse(&sources, &diagnostics, as_json)) };
        match options.setup(service, &mut model) {
            Ok(setup) => Ok(GameFile { model, setup, warnings: diagnostics, as_json }),
            Err(Rejected { sources, diagnostics }) => Err(refuse(&sources, &diagnostics, as_json)),
        }
    }

    /// The result of some work, with its rules. If there is none, this says why. Otherwise the work's warnings join
    /// those of the file, for [`GameFile::print_json`] or [`GameFile::warn`] to show.
    fn accept<T>(&mut self, study: Result<Study<T>, Diagnostic>) -> Result<(T, Option<Rules>), Status> {
        let Study { result, rules, warnings } = study.map_err(|error| self.refuse(error))?;
        self.warnings.extend(warnings);
        let stop = match result {
            Ok(found) => return Ok((found, rules)),
            Err(stop) => stop,
        };
        if self.as_json {
            self.print_json(rules.as_ref(), NoAnswer { outcome: "unknown", reason: Some(stop.to_string()) });
        } else {
            self.warn();
        }
        complain(format_args!("no answer: {stop}\n"));
        Err(Status::NoAnswer)
    }

    fn refuse(&self, error: Diagnostic) -> Status {
        refuse(&self.model.sources, &[&self.warnings[..], &[error]].concat(), self.as_json)
    }

    fn json(&self, rules: Option<&Rules>, answer: impl Serialize) -> String {
        json::line(&report::verify::about(&self.model.sources, &self.warnings, rules, answer))
    }

    fn print_json(&self, rules: Option<&Rules>, answer: impl Serialize) {
        print(self.json(rules, answer));
    }

    fn warn(&self) {
        complain_of(&self.model.sources, &self.warnings);
    }
}

fn refuse(sources: &Sources, diagnostics: &[Diagnostic], as_json: bool) -> Status {
    if as_json {
        let answer = NoAnswer { outcome: "error", reason: None };
        print(json::line(&report::verify::about(sources, diagnostics, None, answer)));
    } else {
        complain_of(sources, diagnostics);
    }
    Status::Error
}
