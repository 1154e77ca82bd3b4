//! Writes files whole or not at all: into a hidden draft beside the target, which is then renamed.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use tempfile::NamedTempFile;

use crate::source::printable;

/// Each draft holds this for reading, so whoever holds it for writing knows that there is none.
static DRAFTS: RwLock<()> = RwLock::new(());

/// A complete file that is removed again unless it takes its target's name.
pub struct Draft {
    // Fields are dropped in this order, so the file is gone before the process may end.
    file: NamedTempFile,
    target: PathBuf,
    _counted: RwLockReadGuard<'static, ()>,
}

impl Draft {
    /// Without `permissions` it has those of any new file.
    pub fn new(target: &Path, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<Draft> {
        let counted = DRAFTS.read().unwrap_or_else(PoisonError::into_inner);
        let folder = target.parent().unwrap_or(target);
        // A temporary file would otherwise be for its owner's eyes only.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Some(permissions) = permissions {
            file.as_file().set_permissions(permissions)?;
        }
        file.write_all(bytes)?;
        Ok(Draft { file, target: target.to_owned(), _counted: counted })
    }

    /// Waits until the bytes would survive a power cut. That is worth its time for text that cannot be made again.
    pub fn sync(&self) -> io::Result<()> {
        self.file.as_file().sync_all()
    }

    pub fn replace(self) -> io::Result<()> {
        self.file.persist(&self.target).map(drop).map_err(|failure| failure.error)
    }

    /// Fails with [`ErrorKind::AlreadyExists`] if the name is taken, be it by a link that leads nowhere.
    pub fn create(self) -> io::Result<()> {
        self.file.persist_noclobber(&self.target).map(drop).map_err(|failure| failure.error)
    }
}

/// Waits for the drafts that are under way, and lets no other begin. For a process that is about to end.
pub fn close() {
    static CLOSED: std::sync::Once = std::sync::Once::new();
    CLOSED.call_once(|| std::mem::forget(DRAFTS.write()));
}

/// Like [`write`], and makes the file's folder.
pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> Result<(), String> {
    make_folder_of(path).map_err(|error| cannot_write(path, error))?;
    write(path, content)
}

/// A file that is there already stays whole until the new one is complete. The error is a sentence that names the file.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<(), String> {
    let attempt = || {
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            // A pipe or a device, such as standard output, cannot be renamed over.
            return fs::write(path, &content);
        }
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        Draft::new(&real, content.as_ref(), existing.map(|existing| existing.permissions()))?.replace()
    };
    attempt().map_err(|error| cannot_write(path, error))
}

/// Writes a new file, and makes its folder. False if the name is taken.
pub fn create(path: &Path, text: &str) -> Result<bool, String> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let written = make_folder_of(path).and_then(|()| Draft::new(path, text.as_bytes(), None)?.create());
    match written {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(cannot_write(path, error)),
    }
}

/// Fails for an input, and for any file with a model's extension, which an input may have opened.
pub fn refuse_model(path: &Path, inputs: &[PathBuf]) -> Result<(), String> {
    let Ok(real) = path.canonicalize() else { return Ok(()) };
    let is_named_so = |path: &Path| path.extension().is_some_and(|extension| extension == "als" || extension == "md");
    let is_input = || inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == real));
    if is_named_so(path) || is_named_so(&real) || is_input() {
        return Err(cannot_write(path, "it is a model, and would be overwritten"));
    }
    Ok(())
}

pub fn cannot_write(path: &Path, cause: impl std::fmt::Display) -> String {
    format!("cannot write {}: {cause}", printable(path))
}

fn make_folder_of(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists | ErrorKind::NotADirectory => {
            io::Error::other("a file stands where its folder should be")
        }
        _ => error,
    })
}
