//! Takes the paths on the command line, and lists all that lies below each, in archives too. The walk follows no link.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use super::entry::{Content, Entry, Kind, Saved, Stored, is_litter};
use crate::source::Sources;

/// One path of the command line.
pub struct Place {
    pub named: PathBuf,
    /// The folder that holds the class: the named one or, in an archive, the one that holds all else. `None` for a file.
    pub top: Option<PathBuf>,
    pub entries: Vec<Entry>,
}

/// The files of the `reference`, and the `outputs`, are no submissions unless they are named.
pub fn list(paths: &[PathBuf], reference: &Sources, outputs: &[&Path]) -> Vec<Place> {
    let own_files = reference.files().filter(|file| !file.library).map(|file| Path::new(&file.name)).collect_vec();
    let ours = own_files.iter().chain(outputs).filter_map(|path| path.canonicalize().ok()).collect();
    let mut places = paths.iter().map(|path| place(path, own_files[0], &ours)).collect_vec();
    let mut numbers = 0..;
    for place in &mut places {
        // One of several folders is a student's, and must not vanish.
        if place.entries.is_empty() && paths.len() > 1 {
            place.entries.push(Entry::new(&place.named, Content::Empty));
        }
        for (entry, number) in place.entries.iter_mut().zip(&mut numbers) {
            entry.number = number;
        }
    }
    places
}

fn place(path: &Path, reference: &Path, ours: &BTreeSet<PathBuf>) -> Place {
    let named = path.to_owned();
    if path.is_dir() {
        let mut entries = walk(path, ours);
        entries.retain(|entry| !is_instructions(entry, path));
        return Place { top: Some(named.clone()), named, entries };
    }
    if Kind::of(path) == Kind::Archive && path.is_file() {
        let mut entries = unzipped(path);
        let holds_all = |folder: &&Path| entries.iter().all(|entry| entry.path.starts_with(folder));
        let top = entries[0].path.ancestors().skip(1).find(holds_all).unwrap_or(path).to_owned();
        if !entries.iter().all(|entry| is_instructions(entry, &top)) {
            entries.retain(|entry| !is_instructions(entry, &top));
        }
        return Place { named, top: Some(top), entries };
    }
    let is_disguised = path != reference && path.is_symlink() && is_same_file(path, reference);
    let content = match is_disguised {
        true => Content::Unreadable("it is a link to the reference".to_owned()),
        false => Content::Model(Stored::OnDisk),
    };
    Place { named, top: None, entries: vec![Entry { saved: vec![saved(path)], ..Entry::new(path, content) }] }
}

fn is_same_file(path: &Path, other: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| other.canonicalize().is_ok_and(|other| other == real))
}

fn saved(path: &Path) -> Saved {
    Saved::OnDisk(path.metadata().and_then(|metadata| metadata.modified()).ok())
}

/// A README at the top is the instructor's.
fn is_instructions(entry: &Entry, top: &Path) -> bool {
    let is_named_so = entry.path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("README"));
    is_named_so && entry.path.parent() == Some(top) && matches!(entry.content, Content::Other(_))
}

/// All that is not hidden, and not one of `ours`, whose links have been followed.
fn walk(top: &Path, ours: &BTreeSet<PathBuf>) -> Vec<Entry> {
    let is_shown = |entry: &DirEntry| !is_litter(entry.file_name());
    let mut walked = WalkDir::new(top).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_shown).peekable();
    let mut found = Vec::new();
    while let Some(entry) = walked.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                let content = Content::Unreadable(format!("cannot read the folder: {cause}"));
                found.push(Entry::new(error.path().unwrap_or(top), content));
                continue;
            }
        };
        let path = entry.path();
        if entry.file_type().is_dir() {
            // The walk gives a folder's contents, or the error of reading them, right after the folder.
            let is_empty = walked.peek().is_none_or(|next| match next {
                Ok(next) => next.depth() <= entry.depth(),
                Err(error) => error.path() != Some(path),
            });
            if is_empty {
                found.push(Entry::new(path, Content::Empty));
            }
        } else if !entry.file_type().is_file() {
            found.push(Entry::new(path, Content::link(path)));
        } else if !path.canonicalize().is_ok_and(|real| ours.contains(&real)) {
            found.extend(file(path));
        }
    }
    found
}

#[cfg(not(target_family = "wasm"))]
fn unzipped(path: &Path) -> Vec<Entry> {
    super::archive::list(path, saved(path))
}

/// The library for archives would need JavaScript of its own, and a browser has no disk to find one on.
#[cfg(target_family = "wasm")]
fn unzipped(path: &Path) -> Vec<Entry> {
    vec![Entry::new(path, Content::Unreadable("an archive cannot be read in a browser".into()))]
}

fn file(path: &Path) -> Vec<Entry> {
    let content = match Kind::of(path) {
        Kind::Archive => return unzipped(path),
        Kind::Model => Content::Model(Stored::OnDisk),
        Kind::Markdown => Content::markdown(path, Stored::OnDisk),
        Kind::Other => Content::no_model(),
    };
    vec![Entry { saved: vec![saved(path)], ..Entry::new(path, content) }]
}
