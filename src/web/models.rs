//! The routes about models: files, errors as one types, commands and the evaluator.
//!
//! A request carries the texts in the editor, so nothing needs saving before it runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};

use super::buffers::Buffers;
use super::draw::Drawings;
use super::folder::{Folder, Versions};
use super::games::Games;
use super::kept::Kept;
use super::reply::{Refusal, Reply, Status};
use super::slips::LatestSlips;
use super::view::{Outline, Shown};
use crate::answer::Cores;
use crate::api::{Service, Slots, Subject};
use crate::budget::{Cancel, Instant};
use crate::explore::Trail;
use crate::model::{Loaded, Model};
use crate::report::{self, Checked, Names, Times, json};
use crate::source::{Code, Diagnostic};

/// Each solve has its own caps on memory, so this many bound the server's.
const MAX_SOLVES: usize = 3;
/// Models are read apart from the solves, so that errors still appear as one types while those are busy.
const MAX_READS: usize = 1;
const MAX_INSTANCES: usize = 1024;
/// How long a server that is stopped waits for its solves.
const STOP_PATIENCE: Duration = Duration::from_secs(1);

pub struct Models {
    pub(super) folder: Folder,
    pub(super) service: Service,
    pub(super) games: Games,
    pub(super) solves: Slots,
    pub(super) reads: Slots,
    pub(super) kept: Kept,
    pub(super) drawings: Drawings,
    slips: LatestSlips,
}

/// The body of a request that has nothing to say. Any value will do, and so will none.
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Nothing {}

impl<'de> Deserialize<'de> for Nothing {
    fn deserialize<D: Deserializer<'de>>(body: D) -> Result<Nothing, D::Error> {
        IgnoredAny::deserialize(body).map(|_| Nothing {})
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Read {
    path: PathBuf,
    /// The version that the page has. Its text is not sent again.
    known: Option<String>,
}

/// A model as it stands in the editor.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Draft {
    pub(super) path: PathBuf,
    pub(super) text: String,
    /// The texts of other files, which are read in place of what the disk holds.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub(super) drafts: BTreeMap<PathBuf, String>,
    /// The depth to which recursion is unrolled.
    #[cfg_attr(test, ts(optional))]
    unroll: Option<u32>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Save {
    path: PathBuf,
    text: String,
    base: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Run {
    #[serde(flatten)]
    draft: Draft,
    command: usize,
    /// How many instances to look for.
    count: usize,
    /// Whether a check that holds gets a core too.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    core: bool,
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    sweep: bool,
    /// Whether a proof may answer a command that has no bound on its steps.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    prove: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Evaluate {
    result: u32,
    instance: usize,
    state: u32,
    expression: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Listed {
    folder: String,
    files: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Contents {
    /// `None` if the page has this version.
    text: Option<String>,
    version: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Saved {
    version: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Parsed {
    diagnostics: Vec<json::Diagnostic>,
    outline: Option<Outline>,
    /// The files that were sought for its modules.
    modules: Versions,
    /// The text of each of the user's modules, as it was read.
    sources: BTreeMap<String, String>,
    /// Differs between two servers that could give the same model different verdicts.
    settings: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Ran {
    /// What the evaluator knows the result by, if it has an instance.
    id: Option<u32>,
    result: Shown,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Evaluation {
    value: Option<String>,
    diagnostics: Vec<json::Diagnostic>,
}

impl Draft {
    /// A file whose modules are read as they are saved.
    pub(super) fn alone(path: &Path, text: String) -> Draft {
        Draft { path: path.to_owned(), text, drafts: BTreeMap::new(), unroll: None }
    }
}

impl Models {
    pub fn new(folder: Folder, service: Service) -> Models {
        let games = Games::new(service.request.timeout);
        Models {
            folder,
            service,
            games,
            solves: Slots::new(MAX_SOLVES),
            reads: Slots::new(MAX_READS),
            kept: Kept::default(),
            drawings: Drawings::default(),
            slips: LatestSlips::default(),
        }
    }

    pub fn stop(&self) {
        self.solves.stop_all(STOP_PATIENCE);
    }

    pub fn list(&self, _: Nothing, _: &Cancel) -> Reply<Listed> {
        Ok(Listed { folder: self.folder.root().to_string_lossy().into_owned(), files: self.folder.list() })
    }

    pub fn changed(&self, known: Versions, _: &Cancel) -> Reply<bool> {
        Ok(self.folder.has_changed(&known))
    }

    pub fn read(&self, Read { path, known }: Read, _: &Cancel) -> Reply<Contents> {
        let stored = self.folder.read(&path)?;
        let text = (known.as_ref() != Some(&stored.version)).then_some(stored.text);
        Ok(Contents { text, version: stored.version })
    }

    pub fn save(&self, Save { path, text, base }: Save, _: &Cancel) -> Reply<Saved> {
        Ok(Saved { version: self.folder.save(&path, &text, base.as_deref())? })
    }

    pub fn parse(&self, draft: Draft, cancel: &Cancel) -> Reply<Parsed> {
        self.reads.run(cancel, || {
            let (Loaded { sources, diagnostics, model }, modules) = self.load(&draft)?;
            let diagnostics = json::diagnostics(&sources, &diagnostics, None);
            let own_modules = sources.files().skip(1).filter(|file| !file.library);
            Ok(Parsed {
                diagnostics,
                outline: model.as_ref().map(Outline::new),
                modules,
                sources: own_modules.map(|file| (file.name.clone(), file.text.clone())).collect(),
                settings: format!("{:?} {}", self.service.dialect, self.service.request.no_overflow),
            })
        })?
    }

    pub fn run(&self, asked: Run, cancel: &Cancel) -> Reply<Ran> {
        let Run { draft, command: index, count, core, sweep, prove } = asked;
        if count > MAX_INSTANCES {
            return Err(Status::TooLarge.because(format_args!("the page lists at most {MAX_INSTANCES} instances")));
        }
        self.solve(&draft, cancel, |service, model| {
            if index >= model.commands.len() {
                return Err(Status::NotFound.because("there is no such command"));
            }
            // The page has the audits and the sweep already when it asks for further instances.
            let is_first = count <= 1;
            let service = service.with(|request| {
                request.cores = if core { Cores::Always } else { Cores::ForRuns };
                request.repeat = count.max(1);
                request.audits = is_first;
                request.illustrates = true;
                request.sweep = sweep && is_first;
                request.prove = prove;
            });
            let start = Instant::now();
            let mut outcome = service.check(&model, index);
            let times = Times { parsing: Duration::ZERO, total: start.elapsed() };
            // The page shows one command at a time, so each comes with what is said of the whole model.
            let slips = self.slips.of(&service, &model);
            outcome.diagnostics.extend(slips.diagnostics);
            outcome.exhibits.extend(slips.exhibits);
            let budget = service.report_budget(times.total);
            let checked = Checked::new(&model, index, &outcome, &service.request);
            let result = Shown::new(Checked { times: Some(times), budget: Some(&budget), ..checked });

            let trails =
                outcome.stage.map(|stage| vec![Trail::new(stage); outcome.instances.len()]).unwrap_or_default();
            let near_miss = outcome.core.and_then(|core| core.near_miss).map(|miss| miss.instance);
            let exhibits = outcome.exhibits.into_iter().map(|exhibit| exhibit.instance);
            let instances = outcome.instances.into_iter().chain(near_miss).chain(exhibits);
            let subjects: Vec<Subject> = instances.map(|instance| Subject::new(&model, instance)).collect();
            let id = (!subjects.is_empty()).then(|| self.kept.keep_with_trails(model, subjects, trails));
            Ok(Ran { id, result })
        })
    }

    pub fn evaluate(&self, asked: Evaluate, cancel: &Cancel) -> Reply<Evaluation> {
        self.solves.run(cancel, || {
            let found = self.kept.find(asked.result)?;
            let model = &found.model;
            let subject = found.subject(asked.instance)?;
            let names = Names { model, instance: &subject.instance };
            let service = self.service.stopped_by(cancel);
            Ok(service.evaluate(model, subject, asked.state as usize, &asked.expression, |reply| Evaluation {
                value: reply.value.map(|value| report::value_text(names, &value)),
                diagnostics: json::diagnostics(&reply.sources, &reply.diagnostics, None),
            }))
        })?
    }

    /// Waits for a turn to solve, and hands the work the model and a service that `cancel` stops.
    pub(super) fn solve<T: Send>(
        &self,
        draft: &Draft,
        cancel: &Cancel,
        work: impl FnOnce(Service, Model) -> Reply<T> + Send,
    ) -> Reply<T> {
        self.solves.run(cancel, || {
            let (Loaded { model, diagnostics, .. }, _) = self.load(draft)?;
            let model = model.ok_or_else(|| has_errors(&diagnostics))?;
            work(self.service_for(draft).stopped_by(cancel), model)
        })?
    }

    fn service_for(&self, draft: &Draft) -> Service {
        self.service.with(|request| request.unroll = draft.unroll)
    }

    /// Also gives the files that were sought for its modules.
    pub(super) fn load(&self, draft: &Draft) -> Reply<(Loaded, Versions)> {
        let loader = Buffers::new(&self.folder, draft)?;
        let mut loaded = self.service_for(draft).load(&draft.path, &loader);
        let sought = loader.sought();
        if sought.has_strayed {
            for missing in loaded.diagnostics.iter_mut().filter(|it| it.code == Code::UnknownModule) {
                missing
                    .hints
                    .push("temper serve opens only models inside its folder; serve one that holds both".into());
            }
        }
        Ok((loaded, sought.versions))
    }
}

pub(super) fn has_errors(diagnostics: &[Diagnostic]) -> Refusal {
    let first = diagnostics.iter().find(|it| it.is_error()).map_or("", |error| &error.message);
    Status::BadRequest.because(format_args!("the model has an error: {first}"))
}
