//! The one service under every front end: the command line, the workbench, the language server and the public [`library`].
//!
//! A front end parses a request, calls a method of [`Service`], and shows the value that comes back. All that lies
//! between is here, so that no front end can forget it: loading, `temper: allow` comments, a stack deep enough for
//! any model, catching panics, default time limits, and writing files whole. Nothing here prints.
//!
//! An answer needs no thread, clock or file. Threads are used where they can start, and the clock only for a time limit.

mod assist;
mod audit;
mod check;
mod diff;
mod draw;
mod eval;
mod explore;
mod export;
mod faulty;
pub mod files;
mod format;
mod games;
mod grade;
mod guard;
mod hints;
mod inputs;
pub mod library;
mod mutate;
mod overrides;
mod pool;
mod slots;
mod submissions;
pub mod theme;
mod trace;
mod verify;

use std::path::Path;
use std::time::Duration;

pub use self::audit::Audited;
pub use check::select;
pub use eval::{Lack, Subject};
pub use explore::Search;
pub use export::{Exports, Setting};
pub use format::Formatted;
pub use games::GameLimits;
pub use grade::Grader;
pub use guard::{Bug, Halt, catch, guarded};
pub use inputs::{Input, inputs, models_around};
pub use mutate::Mutated;
pub use overrides::Overrides;
pub use pool::{Pending, Pool, Queue};
pub use slots::Slots;
pub use submissions::{Gathered, Submission};

use crate::answer::Request;
use crate::audit::{silence, withhold};
use crate::budget::{Budget, Cancel};
use crate::model::{self, Dialect, Loaded};
use crate::source::{Diagnostic, Loader, Sources, printable};

/// How models are read and solved. Its methods never panic, and may be called on any thread.
#[derive(Clone, Debug, Default)]
pub struct Service {
    pub dialect: Dialect,
    pub request: Request,
}

/// Why a request has no result: diagnostics, at least one of them an error, with the files that they point into.
#[derive(Clone, Debug)]
pub struct Rejected {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

impl Rejected {
    pub fn new(sources: &Sources, error: Diagnostic) -> Rejected {
        Rejected { sources: sources.clone(), diagnostics: vec![error] }
    }
}

impl Service {
    /// Reads and type-checks a model, and leaves out the warnings that its comments allow.
    pub fn load(&self, path: &Path, loader: &(dyn Loader + Sync)) -> Loaded {
        self.load_with(path, loader, &Overrides::default())
    }

    /// Like [`Service::load`], with other scopes or further commands.
    pub fn load_with(&self, path: &Path, loader: &(dyn Loader + Sync), overrides: &Overrides) -> Loaded {
        let loaded = guarded(|| {
            let mut loaded = overrides.apply(model::load(path, loader, self.dialect));
            if let Some(depth) = self.request.unroll {
                loaded = loaded.unrolled(depth);
            }
            if let Some(model) = &loaded.model {
                self.quieten(model, None, &mut loaded.diagnostics);
            }
            loaded
        });
        loaded.unwrap_or_else(|bug| {
            let name = printable(path);
            let diagnostics = vec![bug.diagnostic(&name)];
            let mut sources = Sources::default();
            sources.add(name, String::new(), false);
            Loaded { sources, diagnostics, model: None }
        })
    }

    /// Like [`Service::load`], for a caller that has no use for warnings.
    pub fn model(&self, path: &Path, loader: &(dyn Loader + Sync)) -> Result<model::Model, Rejected> {
        let Loaded { sources, diagnostics, model } = self.load(path, loader);
        model.ok_or(Rejected { sources, diagnostics })
    }

    /// The same service with some of its request changed.
    pub fn with(&self, change: impl FnOnce(&mut Request)) -> Service {
        let mut service = self.clone();
        change(&mut service.request);
        service
    }

    /// The same service, stopped by another switch.
    pub fn stopped_by(&self, cancel: &Cancel) -> Service {
        self.with(|request| request.cancel = cancel.clone())
    }

    /// The same service, with this time limit unless it has one.
    pub fn or_timeout(&self, default: Duration) -> Service {
        self.with(|request| request.timeout = request.timeout.or(Some(default)))
    }

    /// Leaves out the warnings that a comment or the request allows. `command` is the one that they are about.
    fn quieten(&self, model: &model::Model, command: Option<&model::Command>, diagnostics: &mut Vec<Diagnostic>) {
        silence(model, command, diagnostics);
        withhold(&self.request.allowed, diagnostics);
    }

    /// A budget whose clock starts now.
    fn budget(&self) -> Budget {
        self.request.budget()
    }
}

/// For tests of the parts below the service, to which a panic is a failure.
#[cfg(test)]
pub fn on_big_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    guarded(work).expect("the work does not panic")
}
