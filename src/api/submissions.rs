//! Finds the submissions in files and folders, so that every student has a row, whatever they handed in.
//!
//! What cannot be graded, such as an archive or an empty folder, is a submission with a refusal. Another file
//! is left out only where a model of the same student has a row already, and it is then listed as an attachment.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::source::{Disk, Loader, decode, printable};
use crate::syntax;

/// What archivers and file managers add of their own accord, besides names that start with a dot.
const LITTER: [&str; 3] = ["__MACOSX", "Thumbs.db", "desktop.ini"];

pub struct Submission {
    pub path: PathBuf,
    /// Why it is not read.
    pub refusal: Option<String>,
    /// False for a file of another kind, and for an empty folder.
    pub is_model: bool,
}

impl Submission {
    pub fn name(&self) -> String {
        printable(&self.path)
    }

    fn model(path: &Path, refusal: Option<String>) -> Submission {
        Submission { path: path.to_owned(), refusal, is_model: true }
    }

    fn other(path: &Path, refusal: &str) -> Submission {
        Submission { path: path.to_owned(), refusal: Some(refusal.to_owned()), is_model: false }
    }
}

#[derive(Default)]
pub struct Gathered {
    /// The named files in order, and for each folder what lies below it by name.
    pub submissions: Vec<Submission>,
    /// The files that came with a model, and have no row of their own.
    pub attachments: Vec<PathBuf>,
}

/// `outputs` are the files that this run writes, which an earlier run may have left among the submissions.
pub fn gather(paths: &[PathBuf], reference: &Path, outputs: &[&Path]) -> Gathered {
    let real_reference = reference.canonicalize().ok();
    let ours = outputs.iter().filter_map(|path| path.canonicalize().ok()).chain(real_reference.clone()).collect();
    let mut gathered = Gathered::default();
    for path in paths {
        if path.is_dir() {
            gathered.add_folder(path, walk(path, &ours));
            continue;
        }
        let is_reference = real_reference.is_some() && path.canonicalize().ok() == real_reference;
        let is_disguised = is_reference && path != reference && path.is_symlink();
        let refusal = is_disguised.then(|| "it is a link to the reference".to_owned());
        gathered.submissions.push(Submission::model(path, refusal));
    }
    gathered
}

impl Gathered {
    fn add_folder(&mut self, top: &Path, found: Vec<Submission>) {
        let mut models_below = BTreeMap::<PathBuf, usize>::new();
        let mut model_names = BTreeSet::new();
        for model in found.iter().filter(|it| it.is_model) {
            model_names.insert(model.path.with_extension(""));
            for folder in model.path.ancestors().skip(1).take_while(|&folder| folder != top) {
                *models_below.entry(folder.to_owned()).or_default() += 1;
            }
        }
        // A folder below the top with exactly one model in it is one student's. One with several may be a class.
        let is_attachment = |path: &Path| {
            let is_with_one_model = path.parent().is_some_and(|folder| models_below.get(folder) == Some(&1));
            !path.is_dir() && (is_with_one_model || model_names.contains(&path.with_extension("")))
        };
        for submission in found {
            if !submission.is_model && is_attachment(&submission.path) {
                self.attachments.push(submission.path);
            } else {
                self.submissions.push(submission);
            }
        }
    }
}

/// All that is not hidden, and not one of `ours`, whose links have been followed. The walk follows no link.
fn walk(top: &Path, ours: &BTreeSet<PathBuf>) -> Vec<Submission> {
    let entries = WalkDir::new(top).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_shown);
    let mut entries = entries.peekable();
    let mut found = Vec::new();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                let refusal = format!("cannot read the folder: {cause}");
                found.push(Submission::model(error.path().unwrap_or(top), Some(refusal)));
                continue;
            }
        };
        let path = entry.path();
        if entry.file_type().is_dir() {
            // The walk gives a folder's contents, or the error of reading them, right after the folder.
            let is_empty = entries.peek().is_none_or(|next| match next {
                Ok(next) => next.depth() <= entry.depth(),
                Err(error) => error.path() != Some(path),
            });
            if is_empty {
                found.push(Submission::other(path, "this folder is empty"));
            }
        } else if !entry.file_type().is_file() {
            let refusal = "it is a link or a device, not a plain file";
            found.push(Submission { is_model: is_model(path, || true), ..Submission::other(path, refusal) });
        } else if path.canonicalize().is_ok_and(|real| ours.contains(&real)) {
            continue;
        } else if is_model(path, || has_alloy_block(path)) {
            found.push(Submission::model(path, None));
        } else if !is_instructions(&entry) {
            let refusal = "this is not an Alloy model; hand in a file named .als, or Markdown with an ```alloy block";
            found.push(Submission::other(path, refusal));
        }
    }
    found
}

fn is_shown(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    !name.as_encoded_bytes().starts_with(b".") && !LITTER.iter().any(|litter| name == *litter)
}

/// A README at the top is the instructor's.
fn is_instructions(entry: &DirEntry) -> bool {
    entry.depth() == 1 && entry.path().file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("README"))
}

/// Notepad and browsers add `.txt` to a name without showing it, so `.als.txt` is a model too.
fn is_model(path: &Path, holds_alloy: impl FnOnce() -> bool) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    name.ends_with(".als") || name.ends_with(".als.txt") || (name.ends_with(".md") && holds_alloy())
}

/// A file that cannot be read may have one, and grading it names the cause.
fn has_alloy_block(path: &Path) -> bool {
    Disk.read(path).map_or(true, |bytes| syntax::has_code_block(&decode(&bytes)))
}
