//! The only way from a route to a file: the models inside one folder, be that on the disk or in a browser.
//!
//! A model is a regular file named `.als`, or `.md` with an Alloy block, that is not hidden. That must
//! hold of the path as asked for, and again once its links are followed. The themes of pictures are files of the folder
//! too, but are not listed, and Alloy's are only read. So is the `README.md` of a course.

mod disk;
#[cfg(any(target_family = "wasm", test))]
mod memory;
mod rules;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use itertools::Itertools;

pub(super) use self::rules::require_name;
use self::rules::{is_markdown, outside, require_kind, require_model, unreadable};
use super::reply::{Reply, Status};
use crate::api::theme;
use crate::source::{MAX_FILE_BYTES, decode, portable};

const README: &str = "README.md";

/// Where the files are. All paths are relative to the folder.
trait Store: Send + Sync {
    /// Of all files that are worth a look.
    fn paths(&self) -> Vec<PathBuf>;

    /// Where a file really is. `None` if that is outside the folder, or is no regular file.
    fn resolve(&self, path: &Path) -> io::Result<Option<PathBuf>>;

    fn read(&self, real: &Path) -> io::Result<Vec<u8>>;

    /// Fails if the name is taken.
    fn create(&self, path: &Path, bytes: &[u8]) -> Reply<()>;

    /// A reader sees the old bytes or the new, never a part. `path` is the name for a refusal.
    fn replace(&self, path: &Path, real: &Path, bytes: &[u8], is_unchanged: &dyn Fn() -> Reply<()>) -> Reply<()>;
}

pub struct Folder {
    root: PathBuf,
    store: Box<dyn Store>,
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
    fn new(root: PathBuf, store: impl Store + 'static) -> Folder {
        Folder { root, store: Box::new(store), saving: Mutex::default() }
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn open(path: &Path) -> io::Result<Folder> {
        let root = path.canonicalize()?;
        std::fs::read_dir(&root)?;
        Ok(Folder::new(dunce::simplified(&root).to_owned(), disk::OnDisk { root }))
    }

    /// As it is shown to the user.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The paths of the models, with `/` between their parts.
    pub fn list(&self) -> Vec<String> {
        let models = self.store.paths().into_iter().filter(|path| path.to_str().is_some() && self.is_model(path));
        models.map(|path| portable(&path)).sorted_by_key(|path| (path.contains('/'), path.clone())).collect()
    }

    fn is_model(&self, path: &Path) -> bool {
        require_name(path, path).is_ok()
            && self.locate(path).is_ok_and(|real| !is_markdown(&real) || self.bytes(path).is_ok())
    }

    pub fn read(&self, path: &Path) -> Reply<Stored> {
        self.bytes(path).map(|bytes| Stored { text: decode(&bytes), version: version(&bytes) })
    }

    /// The text of a folder's README, which need not be a model. It is the front page of a course.
    pub fn readme(&self, folder: &Path) -> Option<String> {
        let real = self.locate(&folder.join(README)).ok()?;
        let bytes = self.store.read(&real).ok()?;
        (bytes.len() <= MAX_FILE_BYTES).then(|| decode(&bytes))
    }

    /// The text of each model, of its themes, and of the README beside it if it may be a lesson.
    pub fn contents(&self) -> Reply<BTreeMap<String, String>> {
        let mut texts = BTreeMap::new();
        for model in self.list().into_iter().map(PathBuf::from) {
            let themes = [theme::own_path(&model), theme::alloy_path(&model)];
            for path in themes.iter().filter(|path| self.locate(path).is_ok()).chain([&model]) {
                texts.insert(portable(path), self.read(path)?.text);
            }
            if is_markdown(&model)
                && let Some(text) = model.parent().and_then(|folder| self.readme(folder))
            {
                texts.insert(portable(&model.with_file_name(README)), text);
            }
        }
        Ok(texts)
    }

    pub fn has_changed(&self, known: &Versions) -> bool {
        known.iter().any(|(path, old)| self.bytes(Path::new(path)).ok().as_deref().map(version) != *old)
    }

    /// Replaces the file if it is still at the version `base`, or creates it if there is no `base` and no
    /// file. Gives the new version.
    pub fn save(&self, path: &Path, text: &str, base: Option<&str>) -> Reply<String> {
        let _turn = self.saving.lock().unwrap_or_else(PoisonError::into_inner);
        if theme::is_alloy(path) {
            return Err(Status::Forbidden.because(format_args!("`{}` is Alloy's to write", path.display())));
        }
        let Some(base) = base else {
            require_kind(path, path)?;
            require_model(path, text.as_bytes())?;
            self.store.create(path, text.as_bytes())?;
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
        self.store.replace(path, &real, &bytes, &|| unchanged().map(drop))?;
        Ok(version(&bytes))
    }

    pub(super) fn bytes(&self, path: &Path) -> Reply<Vec<u8>> {
        let real = self.locate(path)?;
        let bytes = self.store.read(&real).map_err(|error| unreadable(path, &error))?;
        require_model(&real, &bytes).map(|()| bytes)
    }

    /// Where in the folder a file that exists really is.
    fn locate(&self, path: &Path) -> Reply<PathBuf> {
        require_kind(path, path)?;
        let real = self.store.resolve(path).map_err(|error| unreadable(path, &error))?.ok_or_else(|| outside(path))?;
        require_kind(&real, path).map(|()| real)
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
