//! The library's public face: opaque handles on models, commands and answers.
//!
//! It is a front end like the others: each method calls the [`Service`], and keeps what it gives in a form that
//! outlives the model.

mod answer;

use std::fmt;
use std::path::Path;
use std::time::Duration;

pub use answer::{Answer, Core, Instance, State};

use super::{Service, guarded};
use crate::answer::{Cores, Request};
use crate::budget::Cancel;
use crate::model::{self, CommandKind, Dialect, Loaded};
use crate::report::json::{self, Diagnostic};
use crate::report::{self, Checked, Style};
use crate::source::{Disk, Loader, Memory};

/// An Alloy model with the modules that it opens, parsed and type-checked.
pub struct Model {
    typed: model::Model,
    diagnostics: Vec<Diagnostic>,
}

impl Model {
    /// Reads a model from a file. The modules that it opens are looked for beside it, then in the built-in `util`.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Model, LoadError> {
        Model::from_file_in(path, Dialect::Auto)
    }

    /// Like [`Model::from_file`], in a given version of the language.
    pub fn from_file_in(path: impl AsRef<Path>, dialect: Dialect) -> Result<Model, LoadError> {
        Model::load(path.as_ref(), &Disk, dialect)
    }

    /// Reads a model from text, which diagnostics call `name`. It can open only the built-in `util` modules.
    pub fn from_text(name: &str, text: &str) -> Result<Model, LoadError> {
        Model::load(Path::new(name), &Memory::default().with(name, text), Dialect::Auto)
    }

    fn load(path: &Path, loader: &(dyn Loader + Sync), dialect: Dialect) -> Result<Model, LoadError> {
        let service = Service { dialect, ..Service::default() };
        let Loaded { sources, diagnostics: found, model } = service.load(path, loader);
        let diagnostics = json::diagnostics(&sources, &found, None);
        match model {
            Some(typed) => Ok(Model { typed, diagnostics }),
            None => Err(LoadError { diagnostics, text: report::diagnostics(&sources, &found, Style::Plain) }),
        }
    }

    /// The warnings and notes that reading it gave.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Its commands in written order. A model with none has one `run` called `Default`.
    pub fn commands(&self) -> impl ExactSizeIterator<Item = Command<'_>> {
        (0..self.typed.commands.len()).map(|index| Command { model: &self.typed, index })
    }

    /// The first command with this label.
    pub fn command(&self, label: &str) -> Option<Command<'_>> {
        self.commands().find(|command| command.label() == label)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").field("commands", &Vec::from_iter(self.commands())).finish_non_exhaustive()
    }
}

/// Why a model was rejected. It displays as `temper check` prints it, with source excerpts.
#[derive(Clone, Debug)]
pub struct LoadError {
    diagnostics: Vec<Diagnostic>,
    text: String,
}

impl LoadError {
    /// At least one of them is an error.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text.trim_end())
    }
}

impl std::error::Error for LoadError {}

/// A `run` or a `check` of a [`Model`].
#[derive(Clone, Copy)]
pub struct Command<'m> {
    model: &'m model::Model,
    index: usize,
}

impl<'m> Command<'m> {
    /// Its place among the model's commands, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Its name, or one like `run$2` if it has none.
    pub fn label(&self) -> &'m str {
        &self.model.commands[self.index].label
    }

    /// Whether it is a `run` or a `check`.
    pub fn kind(&self) -> CommandKind {
        self.model.commands[self.index].kind
    }

    /// Looks for an instance or a counterexample within the command's scope. Running out of time, and an
    /// error in the command, are verdicts too.
    pub fn check(&self, options: &Options) -> Answer {
        let service = Service { request: options.0.clone(), ..Service::default() };
        let answer = |outcome| Answer::new(Checked::new(self.model, self.index, &outcome, &service.request));
        guarded(|| answer(service.check(self.model, self.index)))
            .unwrap_or_else(|bug| answer(bug.outcome(self.label())))
    }
}

impl fmt::Debug for Command<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&report::title(&self.model.commands[self.index]))
    }
}

/// How to check a command. The default is that of `temper check`: no time limit, integers that wrap, one
/// instance, audits, and a core for an unsatisfiable `run`.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options(Request);

impl Options {
    /// Answers [`Verdict::Unknown`](crate::Verdict::Unknown) after this long.
    pub fn timeout(self, timeout: Duration) -> Options {
        Options(Request { timeout: Some(timeout), ..self.0 })
    }

    /// Answers [`Verdict::Unknown`](crate::Verdict::Unknown) once another thread throws this switch.
    pub fn cancel(self, cancel: Cancel) -> Options {
        Options(Request { cancel, ..self.0 })
    }

    /// Leaves out instances that rest on integer overflow.
    pub fn no_overflow(self, no_overflow: bool) -> Options {
        Options(Request { no_overflow, ..self.0 })
    }

    /// Looks for up to this many different instances, and always for one.
    pub fn repeat(self, instances: usize) -> Options {
        Options(Request { repeat: instances.max(1), ..self.0 })
    }

    /// Whether to warn of answers that may not mean what they seem to, and to explain counterexamples and cores.
    pub fn audits(self, audits: bool) -> Options {
        Options(Request { audits, shrink: audits, ..self.0 })
    }

    /// Finds a core for every unsatisfiable command, a `check` that holds included, or for none.
    pub fn cores(self, wanted: bool) -> Options {
        Options(Request { cores: if wanted { Cores::Always } else { Cores::Never }, ..self.0 })
    }
}
