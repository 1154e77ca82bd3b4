//! Reads the faulty models that a class's tests are to catch.

use std::path::{Path, PathBuf};

use super::inputs::inputs;
use super::{Rejected, Service};
use crate::model::Model;
use crate::source::{Disk, FileId, Sources, normalize};

impl Service {
    /// Each path is a model, or a folder of them. A file that another of them opens is only a module.
    pub fn faulty_models(&self, paths: &[PathBuf]) -> Result<Vec<Model>, Rejected> {
        let mut models = Vec::new();
        for input in inputs(paths) {
            if let Some(refusal) = input.refusal {
                return Err(Rejected::new(&Sources::default(), refusal));
            }
            models.push(self.model(&input.path, &Disk)?);
        }
        let modules = models.iter().flat_map(|model| model.sources.files().skip(1));
        let modules: Vec<PathBuf> = modules.map(|file| normalize(Path::new(&file.name))).collect();
        models.retain(|model| !modules.contains(&normalize(Path::new(&model.sources.file(FileId(0)).name))));
        Ok(models)
    }
}
