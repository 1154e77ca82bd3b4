//! Checks the functions of a submission against a finished model, its reference.
//!
//! The submission has the reference's signatures and fields, and its own functions and macros, also those of the
//! modules that came with it. It adds nothing that constrains an instance, and sees none of the main module's functions,
//! unless it is read as tests. No diagnostic about it points into the reference.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Builder;
use super::claims::{self, ClaimKind};
use super::modules::Known;
use crate::model::files::{self, Files, Open};
use crate::model::names::{Module, ModuleId};
use crate::model::report::{Checked, Report};
use crate::model::{Dialect, FuncId, Model, SigId};
use crate::source::{Code, Diagnostic, FileId, Loader, Sources, Span};
use crate::syntax::{self, ast, ast::ParagraphKind};

/// What is read of a submission, beside its functions and macros.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// These assertions and named facts, each as a predicate.
    Answers(&'a [(ClaimKind, &'a str)]),
    /// Its commands and assertions, as tests of the reference's public functions and of its facts.
    Tests,
}

#[derive(Debug)]
pub struct Submission {
    /// The reference, with the submission's source and functions added.
    pub model: Model,
    pub file: FileId,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether its errors leave any function to be used or, of tests, all of them.
    pub is_usable: bool,
    /// The functions that have an error, and whose bodies mean nothing.
    pub broken: FxHashSet<FuncId>,
    /// The predicates that were made of its assertions and facts.
    pub claims: FxHashMap<FuncId, ClaimKind>,
    /// Of tests, the functions that the reference declares too, and that have the reference's meaning.
    pub replaced: Vec<FuncId>,
}

/// The fields of a [`Submission`] that are about its functions.
#[derive(Default)]
struct Funcs {
    broken: FxHashSet<FuncId>,
    claims: FxHashMap<FuncId, ClaimKind>,
    replaced: Vec<FuncId>,
}

pub fn load_submission(
    reference: &Model,
    path: &Path,
    loader: &dyn Loader,
    dialect: Dialect,
    purpose: Purpose,
) -> Submission {
    let (mut model, mut report) = (reference.clone(), Report::default());
    let file = FileId(model.sources.files().count() as u32);
    let Ok(files) = files::read(Files::clone(&reference.files), path, loader, dialect, &mut model.sources, &mut report)
    else {
        return Submission {
            model,
            file,
            diagnostics: report.finish(),
            is_usable: false,
            broken: FxHashSet::default(),
            claims: FxHashMap::default(),
            replaced: Vec::new(),
        };
    };
    let text = &files[file].module;
    for (_, own) in files.iter().filter(|&(id, _)| id >= file && !model.sources.file(id).library) {
        note_departures(&files[FileId(0)].module, &own.module, purpose, &model.sources, &mut report);
    }
    let mut builder = Builder::new(&files, model, &mut report);
    let funcs = builder.check_submission(file, purpose);
    let model = builder.finish();
    let is_usable = funcs.is_ok() && !report.is_halted();
    let declared = declared_names(text);
    let diagnostics =
        report.finish().into_iter().map(|found| confine(found, file, &declared, &model.sources)).collect();
    let Funcs { broken, claims, replaced } = funcs.unwrap_or_default();
    Submission { model, file, diagnostics, is_usable, broken, claims, replaced }
}

impl Builder<'_> {
    fn check_submission(&mut self, file: FileId, purpose: Purpose) -> Checked<Funcs> {
        let key = |module: &Module| (module.file, module.params.iter().map(|&(_, sig)| sig).collect());
        let mut known: Known = self.names.modules.iter().map(key).zip((0..).map(ModuleId)).collect();
        let submission = ModuleId(self.names.modules.len());
        self.names.modules.push(Module::of(file));
        self.names.modules[submission.0].is_submitted = true;
        self.names.submission = Some(submission);
        for open in &self.files[file].opens {
            self.link_submission(submission, open, &mut known)?;
        }
        if is_fragment(&self.files[file].module) {
            self.lend_opens(submission);
        }
        self.modules().into_iter().for_each(|(module, _)| self.names.survey(module));
        self.names.modules[submission.0].path = "this".to_owned();
        for link in self.names.modules[submission.0].opens.clone() {
            self.names.modules[link.target.0].path = link.alias.to_string();
        }
        let syntax_errors = self.report.error_places();
        self.name_paragraphs();
        self.declare_funcs();
        let replaced = if matches!(purpose, Purpose::Tests) { self.lend_funcs(submission) } else { Vec::new() };
        let mut broken = FxHashSet::default();
        for (id, module, func) in self.funcs.clone().into_iter().filter(|(id, ..)| !replaced.contains(id)) {
            let whole = func.name.span.to(func.body.span);
            if self.check_func(module, id, func).is_err() || syntax_errors.iter().any(|&error| whole.contains(error)) {
                broken.insert(id);
            }
        }
        let mut claims = FxHashMap::default();
        match purpose {
            Purpose::Tests => self.check_tests(submission, &broken, &syntax_errors)?,
            Purpose::Answers(wanted) => {
                for (id, kind, is_sound) in self.check_claims(submission, wanted, &syntax_errors) {
                    claims.insert(id, kind);
                    if !is_sound {
                        broken.insert(id);
                    }
                }
            }
        }
        Ok(Funcs { broken, claims, replaced })
    }

    /// Links an `open` to the reference's module, or to a new one if that changes no instance.
    fn link_submission(&mut self, submission: ModuleId, open: &Open, known: &mut Known) -> Checked<()> {
        let only =
            |arg: &ast::Name| <[SigId; 1]>::try_from(self.names.sigs(submission, &arg.text)).ok().map(|[sig]| sig);
        let args: Option<Vec<SigId>> = open.written.args.iter().map(only).collect();
        let args = args.filter(|args| args.len() == self.params_of(open.file).len());
        if let Some(args) = args.clone().filter(|_| self.is_submitted(open.file)) {
            return self.link_helper(submission, open, args, known);
        }
        match args.filter(|args| {
            known.contains_key(&(open.file, args.clone())) || self.is_pure(open.file, &mut FxHashMap::default())
        }) {
            Some(args) => self.link_open(submission, open, args, known),
            None => {
                let message =
                    format!("`{}` is not opened, since the reference does not open it so", open.written.path.text);
                let note = Diagnostic::note(Code::Ignored, message).at(open.written.span);
                self.report.add(note.hint("a submission cannot add signatures, facts or orders"));
                Ok(())
            }
        }
    }

    /// Whether a file came with the submission. Those are read after all of the reference's.
    fn is_submitted(&self, file: FileId) -> bool {
        let first = self.names.submission.map(|submission| self.names.modules[submission.0].file);
        first.is_some_and(|first| file >= first) && !self.model.sources.file(file).library
    }

    /// Links a module of the student's own. As with the submission, its signatures and facts are never declared.
    fn link_helper(&mut self, opener: ModuleId, open: &Open, args: Vec<SigId>, known: &mut Known) -> Checked<()> {
        let key = (open.file, args);
        if let Some(&helper) = known.get(&key) {
            self.link(opener, open, helper);
            return Ok(());
        }
        let helper = self.add_module(open.file, open.written.span)?;
        let params = self.params_of(open.file).iter().map(|param| param.name.clone());
        let module = &mut self.names.modules[helper.0];
        module.is_submitted = true;
        module.path = open.alias.to_string();
        module.params = params.zip(key.1.iter().copied()).collect();
        known.insert(key, helper);
        for inner in &self.files[open.file].opens {
            self.link_submission(helper, inner, known)?;
        }
        self.link(opener, open, helper);
        Ok(())
    }

    /// Gives the submission the public opens of the main module, where their aliases are free.
    fn lend_opens(&mut self, submission: ModuleId) {
        let taken: FxHashSet<_> =
            self.names.modules[submission.0].opens.iter().map(|link| link.alias.clone()).collect();
        let mut lent = self.names.modules[ModuleId::MAIN.0].opens.clone();
        lent.retain(|link| !link.is_private && !taken.contains(&link.alias));
        self.names.modules[submission.0].opens.extend(lent);
    }

    /// Whether a file and those that it opens have no signature, fact or `exactly` parameter.
    fn is_pure(&self, file: FileId, seen: &mut FxHashMap<FileId, bool>) -> bool {
        if let Some(&pure) = seen.get(&file) {
            return pure;
        }
        let pure = !self.files[file].module.paragraphs.iter().any(constrains)
            && !self.params_of(file).iter().any(|param| param.is_exact)
            && self.files[file].opens.iter().all(|open| self.is_pure(open.file, seen));
        seen.insert(file, pure);
        pure
    }
}

/// Whether it has no signatures of its own or of a module, and so is written to follow the reference's declarations.
fn is_fragment(text: &ast::Module) -> bool {
    text.opens.iter().all(|open| open.path.text.starts_with("util/"))
        && !text.paragraphs.iter().any(|it| matches!(it.kind, ParagraphKind::Sig(_) | ParagraphKind::Enum(_)))
}

fn constrains(paragraph: &ast::Paragraph) -> bool {
    matches!(paragraph.kind, ParagraphKind::Sig(_) | ParagraphKind::Enum(_) | ParagraphKind::Fact(_))
}

/// Notes each signature and fact of the submission that the reference does not have word for word.
fn note_departures(
    reference: &ast::Module,
    submission: &ast::Module,
    purpose: Purpose,
    sources: &Sources,
    report: &mut Report,
) {
    let words = |paragraph: &ast::Paragraph| syntax::words(sources.text(paragraph.span));
    let given: FxHashSet<Vec<&str>> = reference.paragraphs.iter().filter(|it| constrains(it)).map(words).collect();
    let (graded, hint) = match purpose {
        Purpose::Answers(graded) => (graded, "predicates are compared under the reference's signatures and facts"),
        Purpose::Tests => (&[][..], "tests run under the signatures and facts of the model that they test"),
    };
    let ignored = submission.paragraphs.iter().filter(|it| constrains(it) && claims::among(it, graded).is_none());
    for paragraph in ignored.filter(|it| !given.contains(&words(it))) {
        let (what, span) = match &paragraph.kind {
            ParagraphKind::Fact(fact) => ("fact", fact.head),
            ParagraphKind::Sig(sig) => ("declaration", sig.head),
            _ => ("declaration", paragraph.span),
        };
        let note =
            Diagnostic::note(Code::Ignored, format!("this {what} differs from the reference's, and has no effect"));
        report.add(note.at(span).hint(hint));
    }
}

/// The names of a file's signatures and fields.
fn declared_names(text: &ast::Module) -> FxHashSet<&str> {
    let mut names = Vec::new();
    for paragraph in &text.paragraphs {
        match &paragraph.kind {
            ParagraphKind::Sig(sig) => names.extend(sig.fields.iter().flat_map(|decl| &decl.names).chain(&sig.names)),
            ParagraphKind::Enum(all) => names.extend(all.values.iter().chain([&all.name])),
            _ => {}
        }
    }
    names.into_iter().map(|name| &*name.text).collect()
}

/// Keeps a diagnostic within the submission and its helper modules, and explains a name that only the submission declares.
fn confine(mut diagnostic: Diagnostic, file: FileId, declared: &FxHashSet<&str>, sources: &Sources) -> Diagnostic {
    let is_inside = |span: &Span| span.file >= file && !sources.in_library(*span);
    diagnostic.labels.retain(|(span, _)| is_inside(span));
    diagnostic.span = diagnostic.span.filter(is_inside).or_else(|| diagnostic.labels.pop().map(|(span, _)| span));
    diagnostic.repair = diagnostic.repair.filter(|repair| is_inside(&repair.0));
    let name = diagnostic.span.map_or("", |span| sources.text(span));
    if diagnostic.code == Code::UnknownName && declared.contains(name) {
        diagnostic.message = format!("`{name}` is not among the reference's signatures and fields");
        diagnostic.hints = vec!["a submission cannot add any; say it with those that were given".to_owned()];
        diagnostic.repair = None;
    }
    diagnostic
}
