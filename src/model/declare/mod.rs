//! Takes parsed files and gives the typed model, in stages that each rest on those before:
//! modules, signatures, fields, the heads of functions, defined fields, reflection, bodies, commands.

mod claims;
mod commands;
mod fields;
mod modules;
mod paragraphs;
mod reflection;
mod sigs;
mod submission;
mod suite;

use std::sync::Arc;

pub use self::claims::ClaimKind;
pub use self::submission::{Purpose, Submission, load_submission};
use super::check::{Checker, Effort, Place};
use super::files::{File, Files};
use super::names::{ModuleId, Names};
use super::report::{Checked, Report, Reported};
use super::{FuncId, Model, ScopeSpec, SigId};
use crate::source::{Code, Diagnostic, FileId, Sources, Span};
use crate::syntax::ast;

struct Builder<'a> {
    files: &'a Files,
    model: Model,
    names: Names,
    report: &'a mut Report,
    effort: Effort,
    /// The length of the modules' texts together.
    text_bytes: usize,
    /// The modules before this one were complete when building began.
    first_module: usize,
    /// By signature.
    sigs: Vec<sigs::Written<'a>>,
    /// The functions that are being built, in order.
    funcs: Vec<(FuncId, ModuleId, &'a ast::Func)>,
}

/// The model is complete only if the report has no errors.
pub fn model(files: Files, sources: Sources, report: &mut Report) -> Checked<Model> {
    let files = Arc::new(files);
    let mut builder = Builder::new(&files, Model { sources, files: files.clone(), ..Model::default() }, report);
    builder.names.dialect = files[FileId(0)].dialect;
    builder.add_builtin_sigs();
    builder.link_modules()?;
    let parents_first = builder.link_sigs()?;
    builder.name_paragraphs();
    builder.declare_fields(&parents_first, false);
    builder.declare_funcs();
    builder.declare_fields(&parents_first, true);
    builder.reject_field_clashes();
    if builder.modules().iter().any(|(_, text)| text.uses_reflection) {
        builder.reflect()?;
    }
    builder.check_bodies();
    builder.check_commands();
    if builder.report.is_indexing() {
        builder.note_macros();
    }
    Ok(builder.finish())
}

/// Resolves scopes as if a command of the main module stated them.
pub fn scopes(model: &Model, written: &[ast::Scope], report: &mut Report) -> Checked<ScopeSpec> {
    Builder::new(&model.files, model.clone(), report).scopes(written)
}

impl<'a> Builder<'a> {
    fn new(files: &'a Files, model: Model, report: &'a mut Report) -> Builder<'a> {
        let (names, effort) = (Names::clone(&model.names), Effort::default());
        let first_module = names.modules.len();
        Builder {
            files,
            model,
            names,
            report,
            effort,
            text_bytes: 0,
            first_module,
            sigs: Vec::new(),
            funcs: Vec::new(),
        }
    }

    fn finish(self) -> Model {
        Model { names: Arc::new(self.names), ..self.model }
    }

    fn checker(&mut self, module: ModuleId, place: Place) -> Checker<'_> {
        Checker::new(&mut self.model, &self.names, self.report, &self.effort, module, place)
    }

    fn file(&self, module: ModuleId) -> &'a File {
        &self.files[self.names.modules[module.0].file]
    }

    /// The modules that are being built, the main one first.
    fn modules(&self) -> Vec<(ModuleId, &'a ast::Module)> {
        let ids = (self.first_module..self.names.modules.len()).map(ModuleId);
        ids.map(|id| (id, &self.file(id).module)).collect()
    }

    fn paragraphs(&self) -> impl Iterator<Item = (ModuleId, &'a ast::ParagraphKind)> + use<'a> {
        let of = |(id, text): (ModuleId, &'a ast::Module)| text.paragraphs.iter().map(move |it| (id, &it.kind));
        self.modules().into_iter().flat_map(of)
    }

    fn sig_mut(&mut self, sig: SigId) -> &mut super::Sig {
        &mut self.model.sigs[sig.0 as usize]
    }

    fn func_mut(&mut self, func: FuncId) -> &mut super::Func {
        &mut self.model.funcs[func.0 as usize]
    }

    /// Notes for an index what a name outside any expression means.
    fn note_name(&mut self, module: ModuleId, name: &ast::Name, declarations: impl Fn(&Names) -> Vec<Span>) {
        if let Some(notes) = &mut self.report.notes {
            notes.qualify(&self.names, &self.model.sources, module, &name.text, name.span);
            notes.candidates.insert(name.span, declarations(&self.names));
        }
    }

    /// Reports a second declaration of a name. `what` is a plural, such as "signatures".
    fn duplicate(&mut self, what: &str, name: &ast::Name, first: Span) -> Reported {
        let error = Diagnostic::error(Code::DuplicateName, format!("two {what} are called `{}`", name.text));
        self.report.error(error.at(name.span).label(first, "the first is here").hint("rename or remove one of them"))
    }

    /// Reports each name that repeats an earlier one of the list.
    fn require_distinct<'n>(&mut self, what: &str, names: impl IntoIterator<Item = &'n ast::Name>) -> Checked<()> {
        let mut seen = rustc_hash::FxHashMap::default();
        let mut outcome = Ok(());
        for name in names {
            if let Some(first) = seen.insert(&name.text, name.span) {
                outcome = Err(self.duplicate(what, name, first));
            }
        }
        outcome
    }

    fn warn(&mut self, warning: Diagnostic) {
        if !warning.span.is_some_and(|span| self.model.sources.in_library(span)) {
            self.report.add(warning);
        }
    }
}
