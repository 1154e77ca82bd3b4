//! From each use of a name to its declaration, for editors.
//!
//! [`Index::build`] loads a model as `load` does, but reads on past every error and has the checker note what it
//! takes each name for. A declaration is known by the span of its name, which is the same in every copy of a module
//! and every expansion of a macro. A plain load notes nothing.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{self, File, Files};
use super::names::{Item, ModuleId, Names};
use super::report::Report;
use super::{Model, Type, declare};
use crate::source::{Diagnostic, FileId, Loader, Sources, Span};
use crate::syntax::{self, Dialect};

/// One word of the text, and the name that declares it. A variable's declaration is a use of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Use {
    pub span: Span,
    pub declaration: Span,
}

/// A name that could be written at some place.
#[derive(Clone, Debug)]
pub struct Offer {
    pub text: Arc<str>,
    pub declaration: Span,
}

/// What the checker has noted so far. Its spans are those of whole names, with their qualifiers.
#[derive(Default)]
pub struct Notes {
    pub chosen: Vec<Use>,
    /// What each name could still mean when it was last looked at. It counts where an error prevents the choice.
    pub candidates: FxHashMap<Span, Vec<Span>>,
    /// These have the span of the one word.
    pub qualifiers: Vec<Use>,
    /// The place at which offers are wanted, until they are made.
    pub cursor: Option<Span>,
    pub offers: Option<Vec<Offer>>,
}

impl Notes {
    /// Notes the module that each qualifier of a name leads to.
    pub fn qualify(&mut self, names: &Names, sources: &Sources, from: ModuleId, name: &str, span: Span) {
        if !name.contains('/') {
            return;
        }
        let words = syntax::name_parts(span, sources.text(span));
        let after_this = words.into_iter().skip(name.starts_with("this/").into());
        for (span, link) in after_this.zip(names.links(from, name)) {
            self.qualifiers.push(Use { span, declaration: link.declaration });
        }
    }

    fn into_uses(self, sources: &Sources) -> Vec<Use> {
        let Notes { chosen: mut uses, candidates, qualifiers, .. } = self;
        let settled: FxHashSet<Span> = uses.iter().map(|chosen| chosen.span).collect();
        for (span, declarations) in candidates.into_iter().filter(|(span, _)| !settled.contains(span)) {
            uses.extend(declarations.into_iter().map(|declaration| Use { span, declaration }));
        }
        for Use { span, .. } in &mut uses {
            let text = sources.text(*span);
            if text.contains(['/', '@']) {
                *span = syntax::name_parts(*span, text).pop().unwrap_or(*span);
            }
        }
        uses.into_iter().chain(qualifiers).sorted_unstable().dedup().collect()
    }
}

#[derive(Debug)]
pub struct Index {
    /// What has an error is missing from it or has a stand-in, so it must never be solved.
    model: Model,
    /// In the order of the text. A word has several if an error leaves it open, or if it stands in a macro.
    pub uses: Vec<Use>,
    /// Those of the checker. They include echoes of syntax errors, and are not for showing.
    pub errors: Vec<Diagnostic>,
    /// What fits in place of the name at the cursor, if that is in an expression.
    pub offers: Option<Vec<Offer>>,
    types: FxHashMap<Span, Vec<Type>>,
}

impl Index {
    /// `cursor` is an offset into the main file.
    pub fn build(path: &Path, loader: &dyn Loader, dialect: Dialect, cursor: Option<u32>) -> Index {
        let cursor = cursor.map(|at| Span { file: FileId(0), start: at, end: at });
        let mut report = Report::indexing(Notes { cursor, ..Notes::default() });
        let mut sources = Sources::default();
        let files = files::read(Files::default(), path, loader, dialect, &mut sources, &mut report);
        let declared = files.clone().and_then(|files| declare::model(files, sources.clone(), &mut report));
        let model = declared.unwrap_or_else(|_| Model {
            sources,
            files: Arc::new(files.unwrap_or_default()),
            ..Model::default()
        });
        let mut notes = report.notes.take().unwrap_or_default();
        Index {
            offers: notes.offers.take(),
            uses: notes.into_uses(&model.sources),
            errors: report.finish().into_iter().filter(Diagnostic::is_error).collect(),
            types: declared_types(&model),
            model,
        }
    }

    pub fn sources(&self) -> &Sources {
        &self.model.sources
    }

    /// None if the main file cannot be read.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &File)> {
        self.model.files.iter()
    }

    pub fn file(&self, id: FileId) -> Option<&File> {
        self.model.files.get(id)
    }

    /// The type of a variable or field. It has several if its paragraph is checked for several signatures.
    pub fn type_text(&self, declaration: Span) -> Option<String> {
        let text = |ty: &Type| match ty {
            Type::Formula => "formula".to_owned(),
            Type::Int => "Int".to_owned(),
            Type::Relation { .. } => self.model.type_text(ty),
        };
        Some(self.types.get(&declaration)?.iter().map(text).unique().join(" or "))
    }

    /// All that the main module can name behind a qualifier such as `ord/`, which may be empty.
    pub fn in_sight(&self, qualifier: &str) -> Vec<Offer> {
        if self.model.names.modules.is_empty() {
            return Vec::new();
        }
        let entries = self.model.names.in_sight(ModuleId::MAIN, qualifier);
        entries.map(|(name, entry)| Offer { text: name.clone(), declaration: entry.span }).collect()
    }
}

fn declared_types(model: &Model) -> FxHashMap<Span, Vec<Type>> {
    let mut types: FxHashMap<Span, Vec<Type>> = FxHashMap::default();
    for var in &model.vars {
        types.entry(var.span).or_default().push(var.ty.clone());
    }
    for entry in model.names.entries() {
        if let Item::Field(field) = entry.item {
            types.entry(entry.span).or_default().push(model[field].ty.clone());
        }
    }
    types
}
