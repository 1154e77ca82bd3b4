//! The library's public face: opaque handles on models, commands and answers.
//!
//! It is a front end like the others: each method calls the [`Service`], and keeps what it gives in a form that
//! outlives the model.

mod answer;
mod diff;
mod grade;
mod options;
mod rejection;
mod verify;

use std::fmt;
use std::path::Path;

pub use answer::{Answer, Core, Instance, State};
pub use diff::{Change, Diff, DiffOptions, Meaning};
pub use grade::{Grade, GradeOptions, Graded, Mark, Rubric};
pub use options::Options;
pub use rejection::{LoadError, Rejection};
pub use verify::{Claim, ClaimVerdict, Method, Position, Proof, Verification};

use super::{Rejected, Service, guarded};
use crate::compare::When;
use crate::model::{self, CommandKind, Dialect, Loaded};
use crate::report::json::{self, Diagnostic};
use crate::report::{self, Checked, Style};
use crate::source::{Disk, Loader, Memory};

/// An Alloy model with the modules that it opens, parsed and type-checked.
pub struct Model {
    typed: model::Model,
    dialect: Dialect,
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
        match model {
            Some(typed) => Ok(Model { typed, dialect, diagnostics: json::diagnostics(&sources, &found, None) }),
            None => Err(Rejection::new(Rejected { sources, diagnostics: found })),
        }
    }

    fn service(&self, options: &Options) -> Service {
        Service { dialect: self.dialect, request: options.0.clone() }
    }

    /// Runs a question about the model, and the wording of its answer, under the service's guard.
    fn ask<T: Send>(&self, question: impl FnOnce() -> Result<T, Rejected> + Send) -> Result<T, Rejection> {
        guarded(question)
            .unwrap_or_else(|bug| Err(Rejected::new(&self.typed.sources, bug.diagnostic("this model"))))
            .map_err(Rejection::new)
    }

    /// The warnings and notes that reading it gave.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The warnings about the model as a whole, such as an event that never happens or a missing frame condition.
    /// They are looked for at the scopes of its commands.
    pub fn audit(&self, options: &Options) -> Vec<Diagnostic> {
        json::diagnostics(&self.typed.sources, &self.service(options).slips(&self.typed), None)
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

fn when(in_every_state: bool) -> When {
    if in_every_state { When::EveryState } else { When::FirstState }
}

/// Writes a report as the terminal gets it.
fn display(text: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.write_str(&report::inert(text.trim_end(), Style::Plain))
}
