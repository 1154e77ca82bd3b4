//! The files of one run of `temper check`: those on the disk, and the one that standard input stands for.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::source::{Disk, Loader, MAX_FILE_BYTES, decode};
use crate::syntax;

/// The argument that stands for standard input.
pub const DASH: &str = "-";

/// A model that came through standard input. It opens modules as a file in the current folder would.
pub struct Piped {
    /// What reports call it.
    pub name: &'static str,
    bytes: Vec<u8>,
}

impl Piped {
    /// It is cut just past the limit on a file's size, which loading then reports.
    pub fn read() -> io::Result<Piped> {
        let mut bytes = Vec::new();
        io::stdin().take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        // Only its name can say that a file is Markdown.
        let name = if syntax::has_code_block(&decode(&bytes)) { "<stdin>.md" } else { "<stdin>" };
        Ok(Piped { name, bytes })
    }
}

/// By path: what a file held when it was first read, or `None` if it could not be.
pub type Seen = BTreeMap<PathBuf, Option<Vec<u8>>>;

#[derive(Default)]
pub struct Files {
    piped: Option<Piped>,
    /// Kept only for `--watch`. It has the modules that were sought in vain too, since one may yet be written.
    seen: Option<Mutex<Seen>>,
}

impl Files {
    pub fn with(piped: Option<Piped>) -> Files {
        Files { piped, seen: None }
    }

    pub fn watched() -> Files {
        Files { piped: None, seen: Some(Mutex::default()) }
    }

    pub fn seen(&self) -> Option<MutexGuard<'_, Seen>> {
        self.seen.as_ref().map(|seen| seen.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The path after which the exports of a model are named. Windows allows no `<` in a name.
    pub fn for_exports(&self, path: &Path) -> PathBuf {
        if self.piped_at(path).is_some() { "stdin".into() } else { path.to_owned() }
    }

    fn piped_at(&self, path: &Path) -> Option<&Piped> {
        self.piped.as_ref().filter(|piped| path == Path::new(piped.name))
    }
}

impl Loader for Files {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(piped) = self.piped_at(path) {
            return Ok(piped.bytes.clone());
        }
        let read = Disk.read(path);
        if let Some(mut seen) = self.seen() {
            seen.entry(path.to_owned()).or_insert_with(|| read.as_ref().ok().cloned());
        }
        read
    }
}
