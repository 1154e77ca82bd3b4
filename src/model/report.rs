//! Collects the diagnostics of one model, and says when checking must stop.

use super::index::{Notes, Use};
use crate::source::{Code, Diagnostic, Severity, Span};
use crate::syntax::MAX_ERRORS;

const MAX_WARNINGS: usize = 100;
/// After how many errors an index ends. They are not shown, but each takes time to word.
const MAX_INDEXED_ERRORS: usize = 1000;

/// The error has been reported; whatever depends on it keeps quiet.
#[derive(Clone, Copy, Debug)]
pub struct Reported;

pub type Checked<T> = Result<T, Reported>;

#[derive(Default)]
pub struct Report {
    diagnostics: Vec<Diagnostic>,
    errors: usize,
    /// The limit that was passed. It stands apart, so that no trial can withdraw it.
    limit: Option<Diagnostic>,
    /// Present only while an index is built.
    pub notes: Option<Notes>,
}

impl Report {
    pub fn indexing(notes: Notes) -> Report {
        Report { notes: Some(notes), ..Report::default() }
    }

    pub fn is_indexing(&self) -> bool {
        self.notes.is_some()
    }

    pub fn note_use(&mut self, span: Span, declaration: Span) {
        if let Some(notes) = &mut self.notes {
            notes.chosen.push(Use { span, declaration });
        }
    }

    /// Passes on a failure that ends a plain load. An index goes on without the part that failed.
    pub fn tolerate<T>(&self, checked: Checked<T>) -> Checked<Option<T>> {
        match checked {
            Err(Reported) if self.is_indexing() && !self.is_halted() => Ok(None),
            checked => checked.map(Some),
        }
    }

    pub fn add(&mut self, diagnostic: Diagnostic) {
        let full = if diagnostic.is_error() { self.is_halted() } else { !self.takes_warnings() };
        // A macro or a module with parameters repeats its mistakes at each use.
        let same = |earlier: &Diagnostic| earlier.span == diagnostic.span && earlier.code == diagnostic.code;
        if !full && !self.diagnostics.iter().any(same) {
            self.errors += usize::from(diagnostic.is_error());
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn error(&mut self, error: Diagnostic) -> Reported {
        self.add(error);
        Reported
    }

    /// Reports a limit, after which nothing more is checked.
    pub fn limit(&mut self, message: String, span: Span, hint: &str) -> Reported {
        self.limit.get_or_insert_with(|| Diagnostic::error(Code::Limit, message).at(span).hint(hint));
        Reported
    }

    pub fn takes_warnings(&self) -> bool {
        !self.is_indexing() && self.diagnostics.len() - self.errors < MAX_WARNINGS
    }

    pub fn is_halted(&self) -> bool {
        let most = if self.is_indexing() { MAX_INDEXED_ERRORS } else { MAX_ERRORS };
        self.errors >= most || self.limit.is_some()
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0 || self.limit.is_some()
    }

    pub fn error_places(&self) -> Vec<Span> {
        self.diagnostics.iter().filter(|found| found.is_error()).filter_map(|error| error.span).collect()
    }

    /// A point to which [`Report::withdraw`] can return.
    pub fn mark(&self) -> usize {
        self.diagnostics.len()
    }

    /// Takes back all that was reported since the mark.
    pub fn withdraw(&mut self, mark: usize) -> Vec<Diagnostic> {
        let withdrawn = self.diagnostics.split_off(mark);
        self.errors -= withdrawn.iter().filter(|diagnostic| diagnostic.is_error()).count();
        withdrawn
    }

    /// The diagnostics in the order of the text. Errors hide the warnings, which may be their echoes.
    pub fn finish(self) -> Vec<Diagnostic> {
        let (failed, crowded) = (self.has_errors(), self.errors >= MAX_ERRORS);
        let mut all = self.diagnostics;
        all.extend(self.limit);
        all.retain(|diagnostic| !failed || diagnostic.severity != Severity::Warning);
        all.sort_by_key(|diagnostic| (diagnostic.severity != Severity::Note, diagnostic.span));
        if crowded {
            all.push(Diagnostic::note(Code::TooManyErrors, format!("checking stopped after {MAX_ERRORS} errors")));
        }
        all
    }
}
