//! A temporary folder for what an editor can show only as a file: the library's modules, and the results of commands.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::api::files;

/// It is made when it is first needed, and removed when the server ends.
#[derive(Default)]
pub struct Scratch {
    folder: std::cell::OnceCell<TempDir>,
}

impl Scratch {
    /// The error is a sentence.
    pub fn write(&self, name: &Path, text: &str) -> Result<PathBuf, String> {
        let folder = match self.folder.get() {
            Some(folder) => folder,
            None => {
                let made = TempDir::with_prefix("temper-")
                    .map_err(|error| format!("cannot make a temporary folder: {error}"))?;
                self.folder.get_or_init(|| made)
            }
        };
        let path = folder.path().join(name);
        // An editor asks about a file that is replaced while it is open, even by the same text.
        if !std::fs::read(&path).is_ok_and(|present| present == text.as_bytes()) {
            files::replace(&path, text)?;
        }
        Ok(path)
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.folder.get().is_some_and(|folder| path.starts_with(folder.path()))
    }
}
