//! Takes parsed files and gives the typed model, in stages that each rest on those before:
//! modules, signatures, fields, the heads of functions, defined fields, reflection, bodies, commands.

mod commands;
mod fields;
mod modules;
mod paragraphs;
mod reflection;
mod sigs;

use std::sync::Arc;

use super::check::{Checker, Effort, Place};
use super::files::File;
use super::names::{ModuleId, Names};
use super::report::{Checked, Report, Reported};
use super::{FuncId, Model, SigId};
use crate::source::{Diagnostic, Sources, Span};
use crate::syntax::ast;

struct Builder<'a> {
    files: &'a [File],
    model: Model,
    names: Names,
    report: &'a mut Report,
    effort: Effort,
    /// The length of the modules' texts together.
    text_bytes: usize,
    /// By module.
    instances: Vec<&'a File>,
    /// By signature.
    sigs: Vec<sigs::Written<'a>>,
    /// By function.
    funcs: Vec<(ModuleId, &'a ast::Func)>,
}

/// The model is complete only if the report has no errors.
pub fn model(files: &[File], sources: Sources, report: &mut Report) -> Checked<Model> {
    let model = Model {
        sources,
        sigs: Vec::new(),
        fields: Vec::new(),
        funcs: Vec::new(),
        vars: Vec::new(),
        facts: Vec::new(),
        assertions: Vec::new(),
        commands: Vec::new(),
        names: Arc::default(),
    };
    let (names, effort) = (Names::default(), Effort::default());
    let mut builder = Builder {
        files,
        model,
        names,
        report,
        effort,
        text_bytes: 0,
        instances: Vec::new(),
        sigs: Vec::new(),
        funcs: Vec::new(),
    };
    builder.names.dialect = files[0].dialect;
    builder.add_builtin_sigs();
    builder.link_modules()?;
    let parents_first = builder.link_sigs()?;
    builder.name_paragraphs();
    builder.declare_fields(&parents_first, false);
    builder.declare_funcs();
    builder.declare_fields(&parents_first, true);
    builder.reject_field_clashes();
    if files.iter().any(|file| file.module.uses_reflection) {
        builder.reflect()?;
    }
    builder.check_bodies();
    builder.check_commands();
    Ok(Model { names: Arc::new(builder.names), ..builder.model })
}

impl<'a> Builder<'a> {
    fn checker(&mut self, module: ModuleId, place: Place) -> Checker<'_> {
        Checker::new(&mut self.model, &self.names, self.report, &self.effort, module, place)
    }

    /// The paragraphs of every module, the main one's first.
    fn paragraphs(&self) -> impl Iterator<Item = (ModuleId, &'a ast::ParagraphKind)> + use<'a> {
        let of = |(index, file): (usize, &'a File)| {
            file.module.paragraphs.iter().map(move |paragraph| (ModuleId(index), &paragraph.kind))
        };
        self.instances.clone().into_iter().enumerate().flat_map(of)
    }

    fn sig_mut(&mut self, sig: SigId) -> &mut super::Sig {
        &mut self.model.sigs[sig.0 as usize]
    }

    fn func_mut(&mut self, func: FuncId) -> &mut super::Func {
        &mut self.model.funcs[func.0 as usize]
    }

    /// Reports a second declaration of a name. `what` is a plural, such as "signatures".
    fn duplicate(&mut self, what: &str, name: &ast::Name, first: Span) -> Reported {
        let error = Diagnostic::error("duplicate-name", format!("two {what} are called `{}`", name.text));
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
