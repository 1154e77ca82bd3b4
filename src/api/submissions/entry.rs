//! One thing that was handed in, on the disk or in an archive, and what its name and its text say about it.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::platform::{self, Label};
use crate::api::Grader;
use crate::compare::grade::Outline;
use crate::source::{Disk, Loader, MAX_FILE_BYTES, Sources, decode, printable};
use crate::syntax;

/// What archivers and file managers add of their own accord, besides names that start with a dot.
const LITTER: [&str; 3] = ["__MACOSX", "Thumbs.db", "desktop.ini"];
const HOW_TO_HAND_IN: &str = "hand in a file named .als, or Markdown with an ```alloy block";
/// Notepad and browsers add `.txt` to a name without showing it.
const HIDDEN_ENDING: &str = ".als.txt";

#[derive(Clone)]
pub struct Entry {
    /// In an archive, the path of the archive and then the one within it. That is shown, and never opened.
    pub path: PathBuf,
    pub content: Content,
    /// When each archive around it was saved, the outermost first, and then it itself.
    pub saved: Vec<Saved>,
    /// Its place in the order of all entries.
    pub number: usize,
}

#[derive(Clone)]
pub enum Content {
    Model(Stored),
    /// A folder with nothing in it.
    Empty,
    /// A file of another kind. This and the following hold the reason why it is not graded.
    Other(String),
    /// It may be a model, or hold one.
    Unreadable(String),
    /// Likewise, but a limit on archives is the cause.
    PastLimit(String),
}

#[derive(Clone)]
pub enum Stored {
    OnDisk,
    InMemory(Arc<[u8]>),
}

/// Files that lie side by side have times of one kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Saved {
    #[cfg(not(target_family = "wasm"))]
    Packed(Option<zip::DateTime>),
    OnDisk(Option<SystemTime>),
}

/// What a name promises.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Model,
    Markdown,
    Archive,
    Other,
}

impl Kind {
    pub fn of(path: &Path) -> Kind {
        let name = path.to_string_lossy().to_lowercase();
        let endings =
            [(".als", Kind::Model), (HIDDEN_ENDING, Kind::Model), (".md", Kind::Markdown), (".zip", Kind::Archive)];
        endings.into_iter().find(|(ending, _)| name.ends_with(ending)).map_or(Kind::Other, |(_, kind)| kind)
    }
}

impl Entry {
    pub fn new(path: &Path, content: Content) -> Entry {
        Entry { path: path.to_owned(), content, saved: Vec::new(), number: 0 }
    }

    pub fn may_be_model(&self) -> bool {
        !matches!(self.content, Content::Empty | Content::Other(_))
    }
}

impl Content {
    pub fn no_model() -> Content {
        Content::Other(format!("this is not an Alloy model; {HOW_TO_HAND_IN}"))
    }

    pub fn link(path: &Path) -> Content {
        let why = "it is a link or a device, not a plain file".to_owned();
        if matches!(Kind::of(path), Kind::Model | Kind::Markdown) {
            Content::Unreadable(why)
        } else {
            Content::Other(why)
        }
    }

    /// A file that cannot be read may have Alloy in it, and grading it names the cause.
    pub fn markdown(path: &Path, stored: Stored) -> Content {
        let has_alloy = stored.read(path).map_or(true, |bytes| syntax::has_code_block(&decode(&bytes)));
        if has_alloy { Content::Model(stored) } else { Content::no_model() }
    }
}

impl Stored {
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self {
            Stored::OnDisk => Disk.read(path),
            Stored::InMemory(bytes) => Ok(bytes.to_vec()),
        }
    }
}

/// Moodle writes a dot for a first name that is missing, so such a name is not hidden.
pub fn is_litter(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    let is_hidden = name.starts_with('.') && !platform::is_moodle(&name);
    is_hidden || name.starts_with("._") || LITTER.contains(&&*name)
}

/// An entry while it is sorted. Its text is parsed only if that has a say.
pub struct Handed<'a> {
    pub entry: &'a Entry,
    pub label: Option<Label>,
    grader: &'a Grader,
    outline: OnceCell<Outline>,
}

impl<'a> Handed<'a> {
    pub fn new(entry: &'a Entry, label: Option<Label>, grader: &'a Grader) -> Handed<'a> {
        Handed { entry, label, grader, outline: OnceCell::new() }
    }

    /// The name by which `open` finds it.
    pub fn module(&self) -> String {
        let path = self.label.as_ref().map_or(&self.entry.path, |label| &label.original);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        platform::without_copy_number(&name).split('.').next().unwrap_or_default().to_owned()
    }

    /// What follows each `open`, but for the library's modules.
    pub fn opened_paths(&self) -> impl Iterator<Item = &str> {
        self.outline().opens.iter().map(|path| &**path).filter(|path| !path.starts_with("util/"))
    }

    /// The names of those modules.
    pub fn opened(&self) -> impl Iterator<Item = &str> {
        self.opened_paths().filter_map(|path| path.rsplit('/').next())
    }

    /// Whether it defines something that is graded.
    pub fn is_answer(&self) -> bool {
        let rubric = &self.grader.rubric;
        rubric.names().into_iter().any(|name| self.outline().defines(name))
            || (rubric.grades_tests() && self.outline().has_commands)
    }

    pub fn is_model(&self) -> bool {
        matches!(self.entry.content, Content::Model(_))
    }

    /// Whether it is a copy of a module that the reference opens, which every student was given.
    pub fn is_given(&self) -> bool {
        self.is_model() && self.grader.given_modules.contains(&self.module())
    }

    /// It is empty for all that cannot be read, and for a pipe, which can be read only once.
    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| {
            let path = &self.entry.path;
            let bytes = match &self.entry.content {
                Content::Model(Stored::OnDisk) if !path.is_file() => None,
                Content::Model(stored) => stored.read(path).ok().filter(|bytes| bytes.len() <= MAX_FILE_BYTES),
                _ => None,
            };
            let Some(bytes) = bytes else { return Outline::default() };
            let mut sources = Sources::default();
            let id = sources.add(printable(path), decode(&bytes), false);
            Outline::of(id, sources.file(id), self.grader.dialect())
        })
    }
}
