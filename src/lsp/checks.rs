//! All that is known of one open file, for as long as nothing changes that it was read from.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::client::Reply;
use super::runs::Answer;
use crate::api::{Bug, Service};
use crate::assist::{self, Analysis};
use crate::model::{Loaded, Model};
use crate::source::{Code, Diagnostic, FileId, Loader, Sources};

/// The bytes of each path that was tried. A module that was missing counts too, since it may turn up.
type Reads = BTreeMap<PathBuf, Result<Vec<u8>, io::ErrorKind>>;

pub struct Check {
    pub path: PathBuf,
    reads: Reads,
    /// Those that the diagnostics and answers point into.
    pub sources: Sources,
    loading: Vec<Diagnostic>,
    /// `None` if it has errors.
    pub model: Option<Arc<Model>>,
    analysis: Result<Analysis, Bug>,
    /// By the index of the command.
    pub answers: BTreeMap<usize, Answer>,
}

impl Check {
    pub fn new(service: &Service, path: &Path, loader: &(dyn Loader + Sync)) -> Check {
        let recorder = Recorder { loader, reads: Mutex::default() };
        // Each of the two checks the whole model, and the editor waits for both.
        let (loaded, analysis) = std::thread::scope(|scope| {
            let analysing = scope.spawn(|| service.analyse(path, &recorder));
            (service.load(path, &recorder), analysing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let Loaded { sources, mut diagnostics, model } = loaded;
        // An editor sends every Markdown file, and a new model starts empty.
        diagnostics.retain(|it| {
            !matches!(it.code, Code::NoCode | Code::EmptyFile) || it.span.is_some_and(|it| it.file != assist::MAIN)
        });
        Check {
            path: path.to_owned(),
            reads: recorder.reads.into_inner().unwrap_or_else(PoisonError::into_inner),
            sources,
            loading: diagnostics,
            model: model.map(Arc::new),
            analysis,
            answers: BTreeMap::new(),
        }
    }

    pub fn is_current(&self, loader: &dyn Loader) -> bool {
        self.reads.iter().all(|(path, read)| loader.read(path).map_err(|error| error.kind()) == *read)
    }

    pub fn analysis(&self) -> Reply<&Analysis> {
        Ok(self.analysis.as_ref().map_err(|bug| *bug)?)
    }

    /// Those of loading, and those of the commands that were run.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.loading.iter().chain(self.answers.values().flat_map(|answer| &answer.diagnostics))
    }

    pub fn path_of(&self, file: FileId) -> PathBuf {
        assist::path_of(&self.path, &self.sources, file)
    }
}

/// Reads each file once, so that loading and analysing see one text.
struct Recorder<'a> {
    loader: &'a (dyn Loader + Sync),
    reads: Mutex<Reads>,
}

impl Loader for Recorder<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut reads = self.reads.lock().unwrap_or_else(PoisonError::into_inner);
        let read = reads.entry(path.to_owned()).or_insert_with(|| self.loader.read(path).map_err(|error| error.kind()));
        read.clone().map_err(io::Error::from)
    }
}
