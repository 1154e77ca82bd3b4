//! Takes the paths of a command line, and gives the models that they stand for: a file itself, and a folder all below it.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::source::{Code, Diagnostic, Disk, Loader, decode, printable};
use crate::syntax;

const MAX_WORKSPACE_ENTRIES: usize = 200_000;
const BUILT: [&str; 2] = ["node_modules", "target"];

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub path: PathBuf,
    /// False if it was found in a folder.
    pub is_named: bool,
    /// For a folder that gives no model, why not. Passing over it would look like success.
    pub refusal: Option<Diagnostic>,
}

pub fn inputs(paths: &[PathBuf]) -> Vec<Input> {
    let mut inputs = Vec::new();
    for path in paths {
        if path.is_dir() {
            inputs.extend(models_in(path));
        } else {
            inputs.push(Input { path: path.clone(), is_named: true, refusal: None });
        }
    }
    inputs
}

/// By name, and at every depth. Hidden names are passed over, and so are links to folders, which may lead in a circle.
fn models_in(folder: &Path) -> Vec<Input> {
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown) {
        match entry {
            Ok(entry) if is_model(entry.path()) => {
                found.push(Input { path: entry.into_path(), is_named: false, refusal: None });
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let cause = error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
                let message = format!("cannot read the folder `{}`: {cause}", printable(&path));
                found.push(refused(&path, Diagnostic::error(Code::Unreadable, message)));
            }
        }
    }
    if found.is_empty() {
        let error = Diagnostic::error(Code::NoCode, format!("the folder `{}` holds no model", printable(folder)));
        found.push(refused(folder, error.hint("a model is a file named .als, or Markdown with an ```alloy block")));
    }
    found
}

/// The models of an editor's workspace, down to a depth. What cannot be read is passed over, and so is what build tools
/// put there. `None` if the folder is too large to search while someone waits.
pub fn models_around(folder: &Path, depth: usize) -> Option<Vec<PathBuf>> {
    let is_built = |entry: &DirEntry| entry.depth() > 0 && BUILT.iter().any(|name| entry.file_name() == *name);
    let mut entries =
        WalkDir::new(folder).max_depth(depth).into_iter().filter_entry(|it| is_shown(it) && !is_built(it));
    let paths = entries.by_ref().take(MAX_WORKSPACE_ENTRIES).flatten().map(DirEntry::into_path);
    let models = paths.filter(|path| is_model(path)).collect();
    entries.next().is_none().then_some(models)
}

fn is_shown(entry: &DirEntry) -> bool {
    entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
}

fn refused(path: &Path, why: Diagnostic) -> Input {
    Input { path: path.to_owned(), is_named: false, refusal: Some(why) }
}

/// A file that cannot be read, such as a link to nothing, counts if its name does. Loading it names the cause.
fn is_model(path: &Path) -> bool {
    let ends_in = |ending: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    let holds_alloy = || Disk.read(path).map_or(true, |bytes| syntax::has_code_block(&decode(&bytes)));
    let is_markdown = ends_in("md") || ends_in("markdown");
    (ends_in("als") || is_markdown) && (path.is_file() || !path.exists()) && (!is_markdown || holds_alloy())
}
