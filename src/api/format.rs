//! Formats the text in an editor, or the bytes of a file.

use std::io;
use std::path::Path;

use super::files::{Draft, cannot_write};
use super::{Rejected, Service, guarded};
use crate::assist::{self, Edit};
use crate::model;
use crate::source::{Code, Diagnostic, Disk, Loader, MAX_FILE_BYTES, Sources, decode, edit_saved, printable};

/// A file as it is saved, and as it would be once it is formatted.
pub struct Formatted {
    before: Vec<u8>,
    pub after: Vec<u8>,
}

impl Formatted {
    pub fn is_changed(&self) -> bool {
        self.before != self.after
    }

    /// Replaces the file that it was read from, or the one that this links to, unless nothing has changed.
    pub fn save(&self, path: &Path) -> Result<(), Rejected> {
        let attempt = || {
            let real = path.canonicalize()?;
            let metadata = real.metadata()?;
            if !metadata.is_file() || metadata.permissions().readonly() {
                return Err(io::Error::other("it is not a file that may be written"));
            }
            let draft = Draft::new(&real, &self.after, Some(metadata.permissions()))?;
            draft.sync()?;
            if Disk.read(&real)? != self.before {
                return Err(io::Error::other("another program changed it meanwhile"));
            }
            draft.replace()
        };
        let saved = if self.is_changed() { attempt() } else { Ok(()) };
        saved.map_err(|cause| {
            Rejected::new(&alone(path, ""), Diagnostic::error(Code::ExportFailed, cannot_write(path, cause)))
        })
    }
}

impl Service {
    /// The edits that indent and space decoded text. The path tells whether it is Markdown, and is not read.
    pub fn format(&self, path: &Path, text: &str) -> Result<Vec<Edit>, Rejected> {
        let sources = alone(path, text);
        let edits = guarded(|| assist::format(&sources, self.dialect));
        let edits = edits.unwrap_or_else(|bug| Err(vec![bug.diagnostic(&printable(path))]));
        edits.map_err(|diagnostics| Rejected { sources, diagnostics })
    }

    /// Keeps the file's encoding, byte order mark and line ends. Nothing is written.
    pub fn format_file(&self, path: &Path, loader: &dyn Loader) -> Result<Formatted, Rejected> {
        let reject = |error| Rejected::new(&alone(path, ""), error);
        let (before, text) = model::read_text(path, loader).map_err(reject)?;
        let edits = self.format(path, &text)?;
        if edits.is_empty() {
            return Ok(Formatted { after: before.clone(), before });
        }
        let after = edit_saved(&before, edits.iter().map(|edit| (edit.span.range(), edit.text.as_str())));
        match after.filter(|after| decode(after) == assist::apply(&text, &edits)) {
            Some(after) if after.len() > MAX_FILE_BYTES => {
                let message = format!(
                    "once formatted, `{}` would pass the limit of {} MiB",
                    printable(path),
                    MAX_FILE_BYTES >> 20
                );
                Err(reject(Diagnostic::error(Code::Limit, message)))
            }
            Some(after) => Ok(Formatted { before, after }),
            None => {
                let message =
                    format!("`{}` has bytes or line ends that could not be written back as they are", printable(path));
                Err(reject(Diagnostic::error(Code::Unreadable, message).hint("save the model as plain text, in UTF-8")))
            }
        }
    }
}

fn alone(path: &Path, text: &str) -> Sources {
    let mut sources = Sources::default();
    sources.add(printable(path), text.to_owned(), false);
    sources
}
