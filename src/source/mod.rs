//! Source files, places in them, and diagnostics about them. Knows nothing of the language.

mod code;
mod decode;
mod diagnostic;
mod edit;
mod loader;
mod words;

use std::sync::Arc;

pub use code::Code;
pub use decode::{decode, edit_saved, is_binary};
pub use diagnostic::{Diagnostic, Severity};
pub use edit::{Edit, apply};
pub use loader::{Disk, Loader, MAX_FILE_BYTES, Memory, normalize, portable, printable};
pub use words::{closest, excerpt};

/// The index of a file in its [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// A range of bytes in a file's decoded text. Both ends lie on character boundaries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The empty span before all else in a file.
    pub fn start_of(file: FileId) -> Span {
        Span { file, start: 0, end: 0 }
    }

    /// The smallest span that covers both; `self` if they lie in different files.
    pub fn to(self, other: Span) -> Span {
        if self.file != other.file {
            return self;
        }
        Span { file: self.file, start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A line and a column, both counted from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineColumn {
    pub line: usize,
    pub column: usize,
}

#[derive(Debug)]
pub struct SourceFile {
    /// The path as the user gave it, or `util/NAME` for a built-in module.
    pub name: String,
    pub text: String,
    /// Whether this is a built-in module.
    pub library: bool,
    line_starts: Vec<u32>,
}

impl SourceFile {
    pub fn position(&self, offset: u32) -> LineColumn {
        let line = self.line_starts.partition_point(|start| *start <= offset);
        let before = self.text.get(self.line_starts[line - 1] as usize..offset as usize).unwrap_or_default();
        LineColumn { line, column: before.chars().count() + 1 }
    }

    /// The byte offset at which each line starts.
    pub fn line_starts(&self) -> &[u32] {
        &self.line_starts
    }
}

/// The files of one model. The main file is the first.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<Arc<SourceFile>>,
}

impl Sources {
    pub fn add(&mut self, name: String, text: String, library: bool) -> FileId {
        let breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        self.files.push(Arc::new(SourceFile { name, text, library, line_starts }));
        FileId(self.files.len() as u32 - 1)
    }

    /// Adds the files of another model after these.
    pub fn append(&mut self, other: &Sources) {
        self.files.extend(other.files.iter().cloned());
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().map(|file| &**file)
    }

    pub fn text(&self, span: Span) -> &str {
        self.file(span.file).text.get(span.range()).unwrap_or_default()
    }

    /// The text of a span on one line, cut to a length that fits in a sentence.
    pub fn excerpt(&self, span: Span) -> String {
        excerpt(self.text(span))
    }

    pub fn position(&self, span: Span) -> LineColumn {
        self.file(span.file).position(span.start)
    }

    pub fn in_library(&self, span: Span) -> bool {
        self.file(span.file).library
    }
}
