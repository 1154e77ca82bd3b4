//! What an editor asks about a model. Offsets are bytes into the decoded text of the analysed file.

use std::path::Path;

use super::{Bug, Service, guarded};
use crate::assist::{Analysis, Completions, Hover, Mention, Refusal, Workspace};
use crate::source::{Loader, Span};

impl Service {
    /// Finds what each name means, also in a file with errors. Those come from [`Service::load`].
    pub fn analyse(&self, path: &Path, loader: &(dyn Loader + Sync)) -> Result<Analysis, Bug> {
        guarded(|| Analysis::new(path, loader, self.dialect))
    }

    pub fn hover(&self, analysis: &Analysis, offset: u32) -> Result<Option<Hover>, Bug> {
        guarded(|| analysis.hover(offset))
    }

    pub fn definition(&self, analysis: &Analysis, offset: u32) -> Result<Vec<Span>, Bug> {
        guarded(|| analysis.definition(offset))
    }

    pub fn complete(&self, analysis: &Analysis, offset: u32) -> Result<Completions, Bug> {
        guarded(|| analysis.complete(offset))
    }

    pub fn references(&self, analysis: &Analysis, offset: u32, workspace: Workspace) -> Result<Vec<Mention>, Bug> {
        guarded(|| analysis.references(offset, workspace))
    }

    /// The places where the new name is to be written.
    pub fn rename(
        &self,
        analysis: &Analysis,
        offset: u32,
        name: &str,
        workspace: Workspace,
    ) -> Result<Vec<Mention>, Refusal> {
        guarded(|| analysis.rename(offset, name, workspace)).unwrap_or_else(|bug| Err(Refusal(bug.to_string())))
    }
}
