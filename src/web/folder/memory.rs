//! A folder's files in memory, as a site's worker has them.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::rules::unwritable;
use super::{Folder, Store};
use crate::web::reply::Reply;

type Files = BTreeMap<PathBuf, Vec<u8>>;

struct InMemory(Mutex<Files>);

impl Folder {
    /// `root` is only what the folder is called.
    pub fn in_memory(root: PathBuf, texts: BTreeMap<PathBuf, String>) -> Folder {
        let files = texts.into_iter().map(|(path, text)| (path, text.into_bytes())).collect();
        Folder::new(root, InMemory(Mutex::new(files)))
    }
}

impl InMemory {
    fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for InMemory {
    fn paths(&self) -> Vec<PathBuf> {
        self.files().keys().cloned().collect()
    }

    fn resolve(&self, path: &Path) -> io::Result<Option<PathBuf>> {
        if self.files().contains_key(path) { Ok(Some(path.to_owned())) } else { Err(ErrorKind::NotFound.into()) }
    }

    fn read(&self, real: &Path) -> io::Result<Vec<u8>> {
        self.files().get(real).cloned().ok_or_else(|| ErrorKind::NotFound.into())
    }

    fn create(&self, path: &Path, bytes: &[u8]) -> Reply<()> {
        if self.files().contains_key(path) {
            return Err(unwritable(path, &ErrorKind::AlreadyExists.into()));
        }
        self.files().insert(path.to_owned(), bytes.to_owned());
        Ok(())
    }

    fn replace(&self, _: &Path, real: &Path, bytes: &[u8], _: &dyn Fn() -> Reply<()>) -> Reply<()> {
        self.files().insert(real.to_owned(), bytes.to_owned());
        Ok(())
    }
}
