//! The way in: from a path to a typed model, and from text to one more expression of it.

use std::path::Path;

use super::check::{Checker, Effort, Place};
use super::files::Files;
use super::names::ModuleId;
use super::report::Report;
use super::{Expr, Model, ScopeSpec, Type, VarId, declare, files, unroll};
use crate::source::{Diagnostic, Loader, MAX_FILE_BYTES, Sources, Span};
use crate::syntax::{self, Dialect};

/// What came of loading a file.
#[derive(Debug)]
pub struct Loaded {
    /// The files that the diagnostics point into. The first is the main one, empty if it could not be read.
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    /// `None` exactly when some diagnostic is an error.
    pub model: Option<Model>,
}

impl Loaded {
    /// The same with its recursion [unrolled](unroll) to this depth.
    pub fn unrolled(mut self, depth: u32) -> Loaded {
        match self.model.take().map(|model| unroll(&model, depth)) {
            Some(Ok(model)) => self.model = Some(model),
            Some(Err(error)) => self.diagnostics.push(error),
            None => {}
        }
        self
    }
}

/// Reads, parses and checks a file with all the modules that it opens.
pub fn load(path: &Path, loader: &dyn Loader, dialect: Dialect) -> Loaded {
    let (mut sources, mut report) = (Sources::default(), Report::default());
    let files = files::read(Files::default(), path, loader, dialect, &mut sources, &mut report);
    let model = files.and_then(|files| declare::model(files, sources.clone(), &mut report));
    Loaded { model: model.ok().filter(|_| !report.has_errors()), sources, diagnostics: report.finish() }
}

/// What came of checking an expression.
#[derive(Debug)]
pub struct ParsedExpr {
    /// The model with the new variables, and with the text as the last of its sources.
    pub model: Model,
    /// The variable of each free name, in the order given.
    pub vars: Vec<VarId>,
    pub diagnostics: Vec<Diagnostic>,
    /// A formula, a machine integer or a relation; `None` exactly when some diagnostic is an error.
    pub expr: Option<Expr>,
}

/// Checks an expression in the scope of the main module or, in a model with a submission, in that of the submission.
/// The free `names` hide any others.
pub fn parse_expr(model: &Model, text: &str, names: &[(String, Type)]) -> ParsedExpr {
    let (mut model, mut report, effort) = (model.clone(), Report::default(), Effort::default());
    let too_long = text.len() > MAX_FILE_BYTES;
    let text = if too_long { "" } else { text };
    let file = model.sources.add("<expression>".to_owned(), text.to_owned(), false);
    let start = Span { file, start: 0, end: 0 };
    if too_long {
        report.limit(format!("the expression is longer than the limit of {MAX_FILE_BYTES} bytes"), start, "shorten it");
    }
    let scope = model.names.clone();
    let parsed = syntax::parse_expression(file, text, scope.dialect);
    let parsed = parsed.map_err(|errors| errors.into_iter().for_each(|error| report.add(error)));
    let module = scope.submission.unwrap_or(ModuleId::MAIN);
    let mut checker = Checker::new(&mut model, &scope, &mut report, &effort, module, Place::Body);
    let vars: Vec<VarId> = names.iter().map(|(name, ty)| checker.new_var(name, start, ty.clone())).collect();
    vars.iter().for_each(|&var| checker.bind(var));
    let expr = parsed.ok().and_then(|parsed| checker.value(&parsed).ok());
    ParsedExpr { model, vars, expr: expr.filter(|_| !report.has_errors()), diagnostics: report.finish() }
}

/// Checks what follows `for` in a command. The text becomes the last of the model's sources, as `name`.
pub fn parse_scopes(model: &mut Model, name: &str, text: &str) -> Result<ScopeSpec, Vec<Diagnostic>> {
    let file = model.sources.add(name.to_owned(), text.to_owned(), false);
    let (written, mut report) = (syntax::parse_scopes(file, text, model.names.dialect)?, Report::default());
    declare::scopes(model, &written, &mut report).map_err(|_| report.finish())
}
