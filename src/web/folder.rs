//! The only way from the server to the disk: the models inside one folder.
//!
//! A model is a regular file named `.als`, or `.md` with an Alloy block, that is not hidden. That must
//! hold of the path as asked for, and again once its links are followed. The themes of pictures are files of the folder
//! too, but are not listed, and Alloy's are only read.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;
use walkdir::WalkDir;

use super::reply::{Refusal, Status};
use crate::api::files::Draft;
use crate::api::theme;
use crate::source::{Disk, Loader, MAX_FILE_BYTES, decode};
use crate::syntax::has_code_block;

/// How many entries a listing looks at, nearest first, so that serving a home folder stays quick.
const MAX_ENTRIES: usize = 20_000;
const UNLISTED_FOLDERS: [&str; 2] = ["node_modules", "target"];

pub struct Folder {
    /// With its links followed.
    root: PathBuf,
    /// Two saves cannot both find the file unchanged.
    saving: Mutex<()>,
}

/// A file as it was read.
pub struct Stored {
    pub text: String,
    /// Differs when the bytes do.
    pub version: String,
}

/// The version of each of some files, or none if it cannot be read.
pub type Versions = BTreeMap<String, Option<String>>;

impl Folder {
    pub fn open(path: &Path) -> io::Result<Folder> {
        let root = path.canonicalize()?;
        fs::read_dir(&root)?;
        Ok(Folder { root, saving: Mutex::default() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The paths of the models, with `/` between their parts. Links to folders are not followed.
    pub fn list(&self) -> Vec<String> {
        let mut models = Vec::new();
        let mut folders = VecDeque::from([self.root.clone()]);
        let mut room = MAX_ENTRIES;
        // One level at a time, so that the nearest entries are those that fit.
        while let Some(folder) = folders.pop_front() {
            for entry in WalkDir::new(folder).min_depth(1).max_depth(1).into_iter().flatten().take(room) {
                room -= 1;
                let path = entry.path().strip_prefix(&self.root).unwrap_or(entry.path());
                if entry.file_type().is_dir() {
                    if is_plain(path) && !UNLISTED_FOLDERS.iter().any(|name| entry.file_name() == *name) {
                        folders.push_back(entry.into_path());
                    }
                } else if let Some(name) = path.to_str()
                    && self.is_model(path)
                {
                    models.push(name.replace(std::path::MAIN_SEPARATOR, "/"));
                }
            }
        }
        models.into_iter().sorted_by_key(|path| (path.contains('/'), path.clone())).collect()
    }

    fn is_model(&self, path: &Path) -> bool {
        require_name(path, path).is_ok()
            && self.locate(path).is_ok_and(|real| !is_markdown(&real) || self.bytes(path).is_ok())
    }

    pub fn read(&self, path: &Path) -> Result<Stored, Refusal> {
        self.bytes(path).map(|bytes| Stored { text: decode(&bytes), version: version(&bytes) })
    }

    /// The text of the `README.md` in a folder, which need not be a model. It is the front page of a course.
    pub(super) fn readme(&self, folder: &Path) -> Option<String> {
        let bytes = Disk.read(&self.locate(&folder.join("README.md")).ok()?).ok()?;
        (bytes.len() <= MAX_FILE_BYTES).then(|| decode(&bytes))
    }

    pub fn has_changed(&self, known: &Versions) -> bool {
        known.iter().any(|(path, old)| self.bytes(Path::new(path)).ok().as_deref().map(version) != *old)
    }

    /// Replaces the file if it is still at the version `base`, or creates it if there is no `base` and no
    /// file. Gives the new version. A reader sees the old bytes or the new, never a part.
    pub fn save(&self, path: &Path, text: &str, base: Option<&str>) -> Result<String, Refusal> {
        let _turn = self.saving.lock().unwrap_or_else(PoisonError::into_inner);
        let failed = |error| unwritable(path, &error);
        if theme::is_alloy(path) {
            return Err(Status::Forbidden.because(format_args!("`{}` is Alloy's to write", path.display())));
        }
        let Some(base) = base else {
            require_kind(path, path)?;
            require_model(path, text.as_bytes())?;
            let real = self.make_room(path)?;
            let draft = draft(&real, text.as_bytes(), None).map_err(failed)?;
            draft.create().map_err(failed)?;
            return Ok(version(text.as_bytes()));
        };
        let unchanged = || match self.bytes(path) {
            Ok(bytes) if version(&bytes) == base => Ok(bytes),
            Err(refusal) if refusal.status != Status::NotFound => Err(refusal),
            _ => Err(Status::Conflict.because(format_args!("`{}` has changed on disk", path.display()))),
        };
        let bytes = in_style_of(&unchanged()?, text);
        let real = self.locate(path)?;
        require_model(&real, &bytes)?;
        let permissions = real.metadata().map_err(failed)?.permissions();
        if permissions.readonly() {
            return Err(Status::Forbidden.because(format_args!("`{}` is read-only", path.display())));
        }
        let draft = draft(&real, &bytes, Some(permissions)).map_err(failed)?;
        // Writing the draft took time, so look again just before the rename.
        unchanged()?;
        draft.replace().map_err(failed)?;
        Ok(version(&bytes))
    }

    pub(super) fn bytes(&self, path: &Path) -> Result<Vec<u8>, Refusal> {
        let real = self.locate(path)?;
        let bytes = Disk.read(&real).map_err(|error| unreadable(path, &error))?;
        require_model(&real, &bytes).map(|()| bytes)
    }

    /// Where a file that exists really is.
    fn locate(&self, path: &Path) -> Result<PathBuf, Refusal> {
        require_kind(path, path)?;
        let real = self.root.join(path).canonicalize().map_err(|error| unreadable(path, &error))?;
        require_kind(real.strip_prefix(&self.root).unwrap_or(&real), path)?;
        if real.is_file() { Ok(real) } else { Err(outside(path)) }
    }

    /// Where a new file would really be. The folders on the way are made, each only once the one above it is known
    /// to lie inside, so that no link can lead the next one out.
    fn make_room(&self, path: &Path) -> Result<PathBuf, Refusal> {
        let mut folder = self.root.clone();
        for name in path.parent().unwrap_or(path) {
            folder.push(name);
            if folder.symlink_metadata().is_err() {
                fs::create_dir(&folder).map_err(|error| unwritable(path, &error))?;
            }
            folder = folder.canonicalize().map_err(|error| unwritable(path, &error))?;
            if !folder.strip_prefix(&self.root).is_ok_and(is_plain) {
                return Err(outside(path));
            }
        }
        Ok(folder.join(path.file_name().unwrap_or_default()))
    }
}

/// Whether the path is relative, and only descends through names that are not hidden.
fn is_plain(path: &Path) -> bool {
    path.components().all(|part| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b".")))
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn is_markdown(path: &Path) -> bool {
    has_extension(path, "md")
}

/// A refusal names only the path that was `asked` for.
pub(super) fn require_name(path: &Path, asked: &Path) -> Result<(), Refusal> {
    if is_plain(path) && (has_extension(path, "als") || is_markdown(path)) { Ok(()) } else { Err(outside(asked)) }
}

/// A theme must be a theme of the same format also once its links are followed, and any other file a model.
fn require_kind(path: &Path, asked: &Path) -> Result<(), Refusal> {
    match [theme::is_own, theme::is_alloy].into_iter().find(|is_theme| is_theme(asked)) {
        Some(is_theme) if is_plain(path) && is_theme(path) => Ok(()),
        Some(_) => {
            Err(Status::Forbidden.because(format_args!("`{}` is not a theme inside the folder", asked.display())))
        }
        None => require_name(path, asked),
    }
}

fn require_model(path: &Path, bytes: &[u8]) -> Result<(), Refusal> {
    let name = path.file_name().unwrap_or_default().display();
    if bytes.len() > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(Status::TooLarge.because(format_args!("`{name}` is larger than the limit of {limit} MiB")));
    }
    if is_markdown(path) && !has_code_block(&decode(bytes)) {
        return Err(
            Status::Forbidden.because(format_args!("`{name}` is not a model: it has no code block marked `alloy`"))
        );
    }
    Ok(())
}

fn outside(path: &Path) -> Refusal {
    Status::Forbidden.because(format_args!("`{}` is not an .als or .md model inside the folder", path.display()))
}

fn unreadable(path: &Path, error: &io::Error) -> Refusal {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => {
            Status::NotFound.because(format_args!("there is no `{}` in the folder", path.display()))
        }
        _ => Status::Failed.because(format_args!("cannot read `{}`: {error}", path.display())),
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Refusal {
    match error.kind() {
        ErrorKind::AlreadyExists => Status::Conflict.because(format_args!("`{}` exists already", path.display())),
        _ => Status::Failed.because(format_args!("cannot save `{}`: {error}", path.display())),
    }
}

pub(super) fn version(bytes: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    format!("{:016x}", hasher.finish())
}

/// The text in UTF-8, with the line ends and the byte order mark of the bytes that it replaces.
fn in_style_of(old: &[u8], text: &str) -> Vec<u8> {
    let mark = if old.starts_with("\u{feff}".as_bytes()) { "\u{feff}" } else { "" };
    let line_end = if old.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
    format!("{mark}{}", text.replace('\n', line_end)).into_bytes()
}

fn draft(target: &Path, bytes: &[u8], permissions: Option<fs::Permissions>) -> io::Result<Draft> {
    let draft = Draft::new(target, bytes, permissions)?;
    draft.sync()?;
    Ok(draft)
}
