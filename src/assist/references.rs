//! Finds every mention of a name: in a model, and in the other files that open the module which declares it.

use std::path::PathBuf;

use itertools::Itertools;

use super::{Analysis, Kind};
use crate::source::{Loader, Sources, Span, decode, normalize};

/// The other models that may use a name.
#[derive(Clone, Copy)]
pub struct Workspace<'a> {
    pub paths: &'a [PathBuf],
    pub loader: &'a (dyn Loader + Sync),
}

/// One place where a name is written.
#[derive(Clone, Debug)]
pub struct Mention {
    /// See [`path_of`](super::path_of).
    pub path: PathBuf,
    /// Those that `span` points into.
    pub sources: Sources,
    pub span: Span,
    pub is_declaration: bool,
}

impl Analysis {
    /// The mentions of the word at an offset, by file and in the order of the text.
    pub fn references(&self, offset: u32, workspace: Workspace) -> Vec<Mention> {
        let mut mentions = Vec::new();
        for declaration in self.definition(offset) {
            mentions.extend(self.mentions(declaration));
            for (other, declaration) in self.users(declaration, &[], workspace) {
                mentions.extend(other.mentions(declaration));
            }
        }
        // How the library uses its own names is of no interest.
        mentions.retain(|mention| mention.is_declaration || !mention.sources.in_library(mention.span));
        in_order(mentions)
    }

    /// The words of the main file that mean what the one at an offset does.
    pub fn occurrences(&self, offset: u32) -> Vec<Span> {
        let words = self.definition(offset).into_iter().flat_map(|declaration| self.words_for(declaration));
        words.filter(|word| word.file == super::MAIN).sorted().dedup().collect()
    }

    pub(super) fn words_for(&self, declaration: Span) -> impl Iterator<Item = Span> {
        self.uses.iter().filter(move |it| it.declaration == declaration).map(|it| it.span)
    }

    pub(super) fn mentions(&self, declaration: Span) -> impl Iterator<Item = Mention> {
        self.words_for(declaration).map(move |span| Mention {
            path: self.path_of(span.file),
            sources: self.sources().clone(),
            span,
            is_declaration: span == declaration,
        })
    }

    pub(super) fn is_local(&self, declaration: Span) -> bool {
        matches!(self.kind(declaration), Kind::Variable | Kind::Parameter)
    }

    /// The other files that can see a declaration and hold its name or one of `more_names`, each analysed and with
    /// the declaration as it knows it. This model's own modules are among them, since only as the main file does a
    /// module have all its commands checked.
    pub(super) fn users(&self, declaration: Span, more_names: &[&str], workspace: Workspace) -> Vec<(Analysis, Span)> {
        let home = self.path_of(declaration.file);
        let own_path = self.path_of(super::MAIN);
        if self.is_local(declaration) {
            return Vec::new();
        }
        let name = self.sources().text(declaration);
        let may_use = |path: &PathBuf| {
            let text = workspace.loader.read(path).map(|bytes| decode(&bytes)).unwrap_or_default();
            // A name outside ASCII has several spellings, so a search of the text could miss it.
            let holds = |name: &str| !name.is_ascii() || text.contains(name);
            (*path == home || text.contains("open")) && (holds(name) || more_names.iter().any(|name| holds(name)))
        };
        let modules = self.own_files().map(|file| self.path_of(file));
        let paths = modules.chain(workspace.paths.iter().map(|path| normalize(path))).unique();
        let mut users = Vec::new();
        for path in paths.filter(|path| *path != own_path).filter(may_use) {
            let other = Analysis::new(&path, workspace.loader, self.dialect);
            let file = other.index.files().map(|(id, _)| id).find(|&id| other.path_of(id) == home);
            if let Some(file) = file {
                users.push((other, Span { file, ..declaration }));
            }
        }
        users
    }
}

/// Each place once, though several models have it.
pub(super) fn in_order(mut mentions: Vec<Mention>) -> Vec<Mention> {
    mentions.sort_by(|a, b| (&a.path, a.span.start).cmp(&(&b.path, b.span.start)));
    mentions.dedup_by(|a, b| a.path == b.path && a.span.start == b.span.start);
    mentions
}
