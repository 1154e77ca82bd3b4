//! Finds the submissions in files and folders.

use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::source::{Disk, Loader, decode, printable};
use crate::syntax;

pub struct Submission {
    pub path: PathBuf,
    /// Why it is not read.
    pub refusal: Option<String>,
}

impl Submission {
    pub fn name(&self) -> String {
        printable(&self.path)
    }
}

/// The named files in order, and for each folder the models below it by name.
pub fn gather(paths: &[PathBuf], reference: &Path) -> Vec<Submission> {
    let real = reference.canonicalize().ok();
    let is_reference = |path: &Path| real.is_some() && path.canonicalize().ok() == real;
    let mut found = Vec::new();
    for path in paths {
        if path.is_dir() {
            walk(path, &is_reference, &mut found);
        } else {
            let is_disguised = path != reference && path.is_symlink() && is_reference(path);
            found.push(Submission {
                path: path.clone(),
                refusal: is_disguised.then(|| "it is a link to the reference".into()),
            });
        }
    }
    found
}

/// Passes over hidden names, the reference itself, and Markdown with no Alloy in it. It follows no link.
fn walk(folder: &Path, is_reference: &impl Fn(&Path) -> bool, found: &mut Vec<Submission>) {
    let entries = match folder.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>) {
        Ok(entries) => entries,
        Err(error) => {
            let refusal = Some(format!("cannot read the folder: {error}"));
            return found.push(Submission { path: folder.to_owned(), refusal });
        }
    };
    let shown = entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    for (path, kind) in shown.map(|entry| (entry.path(), entry.file_type().ok())).sorted_by(|a, b| a.0.cmp(&b.0)) {
        let has = |wanted: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
        let is_prose = || Disk.read(&path).is_ok_and(|bytes| !syntax::has_code_block(&decode(&bytes)));
        match kind {
            Some(kind) if kind.is_dir() => walk(&path, is_reference, found),
            _ if !has("als") && !has("md") => {}
            Some(kind) if kind.is_file() => {
                if !(is_reference(&path) || (has("md") && is_prose())) {
                    found.push(Submission { path, refusal: None });
                }
            }
            _ => found.push(Submission { path, refusal: Some("it is a link or a device, not a plain file".into()) }),
        }
    }
}
