//! The files that are open in the editor. As a [`Loader`] it gives their unsaved text, and the disk's for any other.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use ls_types::{TextDocumentContentChangeEvent, Uri};

use super::text::{Text, offset_in};
use crate::source::{Disk, Loader, SourceFile, normalize};

pub struct Document {
    /// As the editor spells it.
    pub uri: Uri,
    pub text: String,
    pub version: i32,
}

impl Document {
    pub fn change(&mut self, change: TextDocumentContentChangeEvent) {
        let Some(range) = change.range else {
            self.text = change.text;
            return;
        };
        let start = offset_in(&self.text, range.start);
        let end = offset_in(&self.text, range.end).max(start);
        self.text.replace_range(start..end, &change.text);
    }
}

#[derive(Default)]
pub struct Documents {
    pub open: BTreeMap<PathBuf, Document>,
}

/// A document that is no file, such as `untitled:1` or an old version under `git:`, gets a path that no file has.
pub fn path_of(uri: &Uri) -> PathBuf {
    let scheme = uri.scheme().as_str();
    let path = uri.to_file_path().unwrap_or_default();
    if scheme.eq_ignore_ascii_case("file") {
        return normalize(&path);
    }
    normalize(Path::new(&format!("/{scheme}:/{}", path.display())))
}

impl Documents {
    pub fn uri(&self, path: &Path) -> Option<Uri> {
        self.open.get(path).map(|document| document.uri.clone()).or_else(|| Uri::from_file_path(path))
    }

    /// `file` is what was read from `path`.
    pub fn text<'a>(&'a self, path: &Path, file: &'a SourceFile) -> Text<'a> {
        Text::new(file, self.open.get(path).map(|document| document.text.as_str()))
    }
}

impl Loader for Documents {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.open.get(&normalize(path)) {
            Some(document) => Ok(document.text.clone().into_bytes()),
            None => Disk.read(path),
        }
    }
}
