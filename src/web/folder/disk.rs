//! A folder's files on the disk, which other programs may change and whose links may lead anywhere.

use std::collections::VecDeque;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Store;
use super::rules::{is_plain, outside, unwritable};
use crate::api::files::Draft;
use crate::source::{Disk, Loader};
use crate::web::reply::{Refusal, Reply, Status};

/// How many entries a listing looks at, nearest first, so that serving a home folder stays quick.
const MAX_ENTRIES: usize = 20_000;
const UNLISTED_FOLDERS: [&str; 2] = ["node_modules", "target"];

pub struct OnDisk {
    /// With its links followed.
    pub root: PathBuf,
}

impl Store for OnDisk {
    /// Links to folders are not followed.
    fn paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        let mut folders = VecDeque::from([self.root.clone()]);
        let mut room = MAX_ENTRIES;
        // One level at a time, so that the nearest entries are those that fit.
        while let Some(folder) = folders.pop_front() {
            for entry in WalkDir::new(folder).min_depth(1).max_depth(1).into_iter().flatten().take(room) {
                room -= 1;
                let path = entry.path().strip_prefix(&self.root).unwrap_or(entry.path());
                if !entry.file_type().is_dir() {
                    paths.push(path.to_owned());
                } else if is_plain(path) && !UNLISTED_FOLDERS.iter().any(|name| entry.file_name() == *name) {
                    folders.push_back(entry.into_path());
                }
            }
        }
        paths
    }

    fn resolve(&self, path: &Path) -> io::Result<Option<PathBuf>> {
        let real = self.root.join(path).canonicalize()?;
        Ok(real.strip_prefix(&self.root).ok().filter(|_| real.is_file()).map(Path::to_owned))
    }

    fn read(&self, real: &Path) -> io::Result<Vec<u8>> {
        Disk.read(&self.root.join(real))
    }

    fn create(&self, path: &Path, bytes: &[u8]) -> Reply<()> {
        let target = self.make_room(path)?;
        draft(&target, bytes, None).and_then(Draft::create).map_err(|error| unwritable(path, &error))
    }

    fn replace(&self, path: &Path, real: &Path, bytes: &[u8], is_unchanged: &dyn Fn() -> Reply<()>) -> Reply<()> {
        let failed = |error| unwritable(path, &error);
        let target = self.root.join(real);
        let permissions = target.metadata().map_err(failed)?.permissions();
        if permissions.readonly() {
            return Err(Status::Forbidden.because(format_args!("`{}` is read-only", path.display())));
        }
        let draft = draft(&target, bytes, Some(permissions)).map_err(failed)?;
        // Writing the draft took time, so look again just before the rename.
        is_unchanged()?;
        draft.replace().map_err(failed)
    }
}

impl OnDisk {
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

fn draft(target: &Path, bytes: &[u8], permissions: Option<fs::Permissions>) -> io::Result<Draft> {
    let draft = Draft::new(target, bytes, permissions)?;
    draft.sync()?;
    Ok(draft)
}
