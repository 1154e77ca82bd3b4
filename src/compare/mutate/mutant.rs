//! Makes a mutant: the model as it is read when one of its files has an edit.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use crate::compare::edits::{self, Edit};
use crate::model::{self, Dialect, Loaded, Model};
use crate::source::{Code, FileId, Memory};

pub struct Mutator {
    dialect: Dialect,
    /// The model's own files. No mutant needs the disk.
    files: Memory,
    /// How often each warning is given of the model itself.
    warnings: HashMap<Code, usize>,
}

impl Mutator {
    pub fn new(model: &Model, dialect: Dialect) -> Mutator {
        let mut files = Memory::default();
        for file in model.sources.files().filter(|file| !file.library) {
            files = files.with(&file.name, &*file.text);
        }
        let warnings = warnings(&read(model, &files, dialect));
        Mutator { dialect, files, warnings }
    }

    /// The slips in the main file and in the modules that it opens, but for those of the library.
    pub fn edits(&self, model: &Model) -> Vec<Edit> {
        let own = model.sources.files().zip(0..).filter(|(file, _)| !file.library);
        own.flat_map(|(_, number)| edits::slips(model, FileId(number), self.dialect)).collect()
    }

    /// `None` if temper points the slip out by itself, with an error or a warning, so that it needs no test.
    /// A mutant numbers its signatures, fields, functions and commands as the model does.
    pub fn mutant(&self, model: &Model, edit: &Edit) -> Option<Model> {
        let file = model.sources.file(edit.span.file);
        let files = self.files.clone().with(&file.name, edit.apply(&file.text));
        let loaded = read(model, &files, self.dialect);
        let is_new = |(code, count): (&Code, &usize)| self.warnings.get(code).is_none_or(|before| count > before);
        if warnings(&loaded).iter().any(is_new) {
            return None;
        }
        loaded.model.filter(|mutant| outline(mutant) == outline(model))
    }
}

fn read(model: &Model, files: &Memory, dialect: Dialect) -> Loaded {
    model::load(Path::new(&model.sources.file(FileId(0)).name), files, dialect)
}

fn warnings(loaded: &Loaded) -> HashMap<Code, usize> {
    loaded.diagnostics.iter().map(|diagnostic| diagnostic.code).counts()
}

/// What no slip may change. The last use of `seq` or of `$` takes declarations with it, and a name that is swapped may
/// make a function call itself.
fn outline(model: &Model) -> [usize; 5] {
    let own = model.func_ids().filter(|&id| !model.sources.in_library(model[id].span));
    let recursive = own.filter(|&id| model.callees([&model[id].body]).contains(&id));
    [model.sigs.len(), model.fields.len(), model.funcs.len(), model.commands.len(), recursive.count()]
}
