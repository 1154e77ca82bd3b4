//! Reads a model again with more Alloy at the end of its main file, just as if the user had pasted it there.

use std::path::Path;

use crate::budget::Stop;
use crate::model::{self, Model};
use crate::source::{Diagnostic, Memory};
use crate::syntax::{Dialect, is_markdown};

/// The files are taken from the model's sources, so none is read twice.
pub fn extended(model: &Model, dialect: Dialect, more: &str) -> Result<Model, Stop> {
    let main = model.sources.files().next().expect("a model has a main file");
    let more = if is_markdown(main) { format!("```alloy\n{more}```\n") } else { more.to_owned() };
    let own_files = model.sources.files().filter(|file| !file.library);
    let files = own_files.fold(Memory::default(), |files, file| files.with(&file.name, file.text.as_str()));
    let files = files.with(&main.name, format!("{}\n\n{more}", main.text));
    let mut loaded = model::load(Path::new(&main.name), &files, dialect);
    if !model.unrolling.cut_offs.is_empty() {
        loaded = loaded.unrolled(model.unrolling.depth);
    }
    match loaded.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        Some(error) => Err(does_not_fit(error)),
        None => Ok(loaded.model.expect("a file without errors gives a model")),
    }
}

/// The error may point into text that the user has not seen, so only its message is kept.
pub fn does_not_fit(error: &Diagnostic) -> Stop {
    Stop::Limit(format!("a rule was found, but the model cannot take it: {}", error.message))
}
