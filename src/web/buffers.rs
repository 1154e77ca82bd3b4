//! The files of a model that is being edited: the texts that the page sent, and the folder for all the others.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::folder::{Folder, Versions, require_name, version};
use super::models::Draft;
use super::reply::{Refusal, Reply, Status};
use crate::source::{Loader, normalize};

pub struct Buffers<'a> {
    folder: &'a Folder,
    draft: &'a Draft,
    sought: Mutex<Sought>,
}

/// Where on the disk the modules of a model were looked for.
#[derive(Default)]
pub struct Sought {
    pub versions: Versions,
    /// Whether one was sought where the server may not read.
    pub has_strayed: bool,
}

impl<'a> Buffers<'a> {
    pub fn new(folder: &'a Folder, draft: &'a Draft) -> Reply<Buffers<'a>> {
        require_name(&draft.path, &draft.path)?;
        Ok(Buffers { folder, draft, sought: Mutex::default() })
    }

    pub fn sought(self) -> Sought {
        self.sought.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// A text under a name that could not be saved does not count, so a model never rests on one.
    fn sent(&self, path: &Path) -> Option<&String> {
        let path = normalize(path);
        if path == normalize(&self.draft.path) {
            return Some(&self.draft.text);
        }
        require_name(&path, &path).ok()?;
        self.draft.drafts.get(&path)
    }
}

impl Loader for Buffers<'_> {
    /// What is out of bounds counts as missing, so that the search goes on to the library.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some(text) = self.sent(path) {
            return Ok(text.clone().into_bytes());
        }
        let bytes = self.folder.bytes(path);
        let mut sought = self.sought.lock().unwrap_or_else(PoisonError::into_inner);
        sought.versions.insert(path.to_string_lossy().into(), bytes.as_deref().ok().map(version));
        bytes.map_err(|Refusal { status, cause }| {
            sought.has_strayed |= status == Status::Forbidden;
            let is_missing = matches!(status, Status::Forbidden | Status::NotFound);
            if is_missing { ErrorKind::NotFound.into() } else { io::Error::other(cause) }
        })
    }
}
