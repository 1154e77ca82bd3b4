//! Finds the models in folders.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::source::{Disk, Loader, decode, printable};
use crate::syntax;

/// How many files and folders one search looks at.
const MAX_ENTRIES: usize = 200_000;
/// The folders that build tools fill with other people's files.
const BUILT: [&str; 2] = ["node_modules", "target"];

#[derive(Clone, Copy)]
pub enum Depth {
    One,
    Any,
}

#[derive(Default)]
pub struct Models {
    /// Those of each folder are in the order of their names.
    pub paths: Vec<PathBuf>,
    /// A sentence for each place that could not be searched.
    pub failures: Vec<String>,
    /// Whether a search ended at its limit.
    pub is_cut_short: bool,
}

impl Models {
    /// Adds the `.als` files, and the Markdown files with Alloy in them. It skips what is hidden, and links to folders.
    pub fn add_folder(&mut self, folder: &Path, depth: Depth) {
        let walk = match depth {
            Depth::One => WalkDir::new(folder).max_depth(1),
            Depth::Any => WalkDir::new(folder),
        };
        let mut entries = walk.sort_by_file_name().into_iter().filter_entry(is_searched);
        for entry in entries.by_ref().take(MAX_ENTRIES) {
            match entry {
                Ok(entry) if is_model(&entry) => self.paths.push(entry.into_path()),
                Ok(_) => {}
                Err(error) => {
                    let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    self.failures.push(format!("cannot read {}: {cause}", printable(error.path().unwrap_or(folder))));
                }
            }
        }
        if entries.next().is_some() {
            self.is_cut_short = true;
            self.failures.push(format!("{} holds more than the limit of {MAX_ENTRIES} files", printable(folder)));
        }
    }
}

fn is_searched(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    entry.depth() == 0 || !(name.starts_with('.') || BUILT.contains(&&*name))
}

fn is_model(entry: &DirEntry) -> bool {
    let has_extension = |wanted: &str| entry.path().extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted));
    let has_code = || Disk.read(entry.path()).is_ok_and(|bytes| syntax::has_code_block(&decode(&bytes)));
    let is_markdown = has_extension("md") || has_extension("markdown");
    entry.path().is_file() && (has_extension("als") || (is_markdown && has_code()))
}
