//! The routes about models: files, errors as one types, commands and the evaluator.
//!
//! A request carries the text in the editor, so nothing needs saving before it runs.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::folder::{Folder, Versions};
use super::http::{Refusal, Reply, Status};
use super::view::{self, Shown};
use crate::analysis::{self, Cores, Request};
use crate::budget::{Budget, Cancel};
use crate::eval::Query;
use crate::instance::Instance;
use crate::model::{self, Dialect, Loaded, Model};
use crate::report::{self, Checked, Names, Times, json};
use crate::source::Code;

/// Each solve has its own caps on memory, so this many bound the server's.
const MAX_SOLVES: usize = 3;
/// How many results the evaluator can still be asked about.
const MAX_KEPT: usize = 100;
const MAX_INSTANCES: usize = 1024;

/// How every model is read and solved.
#[derive(Clone)]
pub struct Settings {
    pub dialect: Dialect,
    pub request: Request,
}

pub struct Models {
    folder: Folder,
    pub(super) settings: Settings,
    solving: AtomicUsize,
    /// The latest last.
    kept: Mutex<VecDeque<Arc<Found>>>,
}

struct Found {
    /// Random, so that a page from before a restart is not answered about another instance.
    id: u32,
    model: Model,
    /// Or the near miss alone.
    instances: Vec<Instance>,
}

#[derive(Deserialize)]
pub struct Read {
    path: PathBuf,
    /// The version that the page has. Its text is not sent again.
    known: Option<String>,
}

/// A model as it stands in the editor.
#[derive(Deserialize)]
pub struct Draft {
    path: PathBuf,
    text: String,
}

#[derive(Deserialize)]
pub struct Save {
    #[serde(flatten)]
    draft: Draft,
    base: Option<String>,
}

#[derive(Deserialize)]
pub struct Run {
    #[serde(flatten)]
    draft: Draft,
    command: usize,
    /// How many instances to look for.
    count: usize,
    /// Whether a check that holds gets a core too.
    #[serde(default)]
    core: bool,
    #[serde(default)]
    sweep: bool,
}

#[derive(Deserialize)]
pub struct Evaluate {
    result: u32,
    instance: usize,
    state: u32,
    expression: String,
}

impl Models {
    pub fn new(folder: Folder, settings: Settings) -> Models {
        Models { folder, settings, solving: AtomicUsize::new(0), kept: Mutex::default() }
    }

    pub fn list(&self) -> Value {
        json!({ "folder": self.folder.root().to_string_lossy(), "files": self.folder.list() })
    }

    pub fn read(&self, Read { path, known }: Read) -> Reply {
        let stored = self.folder.read(&path)?;
        let text = (known.as_ref() != Some(&stored.version)).then_some(stored.text);
        Ok(json!({ "text": text, "version": stored.version }))
    }

    pub fn save(&self, Save { draft, base }: Save) -> Reply {
        Ok(json!({ "version": self.folder.save(&draft.path, &draft.text, base.as_deref())? }))
    }

    pub fn parse(&self, draft: Draft) -> Reply {
        let (Loaded { sources, mut diagnostics, model }, modules) = self.load(&draft)?;
        if let Some(model) = &model {
            analysis::silence(model, None, &mut diagnostics);
        }
        let diagnostics = json::diagnostics(&sources, &diagnostics, None);
        Ok(json!({ "diagnostics": diagnostics, "outline": model.as_ref().map(view::outline), "modules": modules }))
    }

    pub fn changed(&self, modules: &Versions) -> Value {
        self.folder.has_changed(modules).into()
    }

    pub fn run(&self, Run { draft, command: index, count, core, sweep }: Run, cancel: &Cancel) -> Reply {
        let model = self.model(&draft)?;
        let command = model.commands.get(index).ok_or_else(|| Status::NotFound.because("there is no such command"))?;
        if count > MAX_INSTANCES {
            return Err(Status::TooLarge.because(format_args!("the page lists at most {MAX_INSTANCES} instances")));
        }
        let cores = if core { Cores::Always } else { Cores::ForRuns };
        // The page has the audits and the sweep already when it asks for further instances.
        let (repeat, audits, sweep) = (count.max(1), count <= 1, sweep && count <= 1);
        let request = Request { cancel: cancel.clone(), cores, repeat, audits, sweep, ..self.settings.request.clone() };
        let (outcome, total) = self.solve(cancel, || analysis::analyse(&model, command, &request))?;
        let times = Some(Times { parsing: Duration::ZERO, total });
        let shown = Shown::new(Checked { times, ..Checked::new(&model, index, &outcome, &request) });
        let mut instances = outcome.instances;
        instances.extend(outcome.core.and_then(|core| core.near_miss).map(|miss| miss.instance));
        let id = (!instances.is_empty()).then(|| self.keep(model, instances));
        Ok(json!({ "id": id, "result": shown }))
    }

    pub fn evaluate(&self, asked: Evaluate, cancel: &Cancel) -> Reply {
        let gone = || Status::NotFound.because("the server no longer has this instance; run the command again");
        let kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let found = kept.iter().find(|found| found.id == asked.result).cloned().ok_or_else(gone)?;
        drop(kept);
        let (model, instance) = (&found.model, found.instances.get(asked.instance).ok_or_else(gone)?);
        let no_overflow = self.settings.request.no_overflow;
        let query = Query { instance, skolems: &instance.skolems(model), state: asked.state as usize, no_overflow };
        let ask = || query.ask(model, &asked.expression, &self.budget(cancel));
        let (reply, _) = self.solve(cancel, ask)?;
        let value = reply.value.map(|value| report::value_text(Names { model, instance }, &value));
        Ok(json!({ "value": value, "diagnostics": json::diagnostics(&reply.sources, &reply.diagnostics, None) }))
    }

    /// Also gives the files that were sought for its modules.
    fn load(&self, draft: &Draft) -> Result<(Loaded, Versions), Refusal> {
        let loader = self.folder.loader(&draft.path, &draft.text)?;
        let mut loaded = model::load(&draft.path, &loader, self.settings.dialect);
        for missing in loaded.diagnostics.iter_mut().filter(|it| it.code == Code::UnknownModule && loader.strayed.get())
        {
            missing.hints.push("temper serve opens only models inside its folder; serve one that holds both".into());
        }
        Ok((loaded, loader.sought.take()))
    }

    pub(super) fn model(&self, draft: &Draft) -> Result<Model, Refusal> {
        let (Loaded { model, diagnostics, .. }, _) = self.load(draft)?;
        let first = diagnostics.iter().find(|it| it.is_error()).map_or("", |error| &error.message);
        model.ok_or_else(|| Status::BadRequest.because(format_args!("the model has an error: {first}")))
    }

    pub(super) fn budget(&self, cancel: &Cancel) -> Budget {
        Budget::new(self.settings.request.timeout, cancel.clone())
    }

    /// Does the work when fewer than [`MAX_SOLVES`] others are under way, and times it.
    pub(super) fn solve<T>(&self, cancel: &Cancel, work: impl FnOnce() -> T) -> Result<(T, Duration), Refusal> {
        struct Turn<'a>(&'a AtomicUsize);
        impl Drop for Turn<'_> {
            fn drop(&mut self) {
                self.0.fetch_sub(1, Ordering::Relaxed);
            }
        }
        let one_more = |count| (count < MAX_SOLVES).then_some(count + 1);
        while self.solving.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_more).is_err() {
            Budget::new(None, cancel.clone()).check().map_err(|stop| Status::Unavailable.because(stop))?;
            std::thread::sleep(Duration::from_millis(20));
        }
        let (_turn, start) = (Turn(&self.solving), Instant::now());
        Ok((work(), start.elapsed()))
    }

    fn keep(&self, model: Model, instances: Vec<Instance>) -> u32 {
        let (id, mut kept) = (fastrand::u32(..), self.kept.lock().unwrap_or_else(PoisonError::into_inner));
        if kept.len() == MAX_KEPT {
            kept.pop_front();
        }
        kept.push_back(Arc::new(Found { id, model, instances }));
        id
    }
}
