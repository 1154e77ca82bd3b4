//! What we have to say about a model: a place, a cause and, when we know one, a fix.

use super::{Code, Span};

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Something worth knowing that needs no change.
    Note,
    /// A likely mistake that leaves the verdict standing.
    Warning,
    /// A mistake that stops the file or the command.
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    /// The cause, in the user's terms.
    pub message: String,
    pub span: Option<Span>,
    /// Other places that matter, each with the reason.
    pub labels: Vec<(Span, String)>,
    pub hints: Vec<String>,
    /// Counts that JSON gives as further fields.
    pub counts: Vec<(&'static str, u64)>,
    /// The likely fix: some text, and what to put in its place.
    pub repair: Option<Box<(Span, String)>>,
}

impl Diagnostic {
    fn new(severity: Severity, code: Code, message: String) -> Diagnostic {
        Diagnostic {
            severity,
            code,
            message,
            span: None,
            labels: Vec::new(),
            hints: Vec::new(),
            counts: Vec::new(),
            repair: None,
        }
    }

    pub fn error(code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, code, message.into())
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, code, message.into())
    }

    pub fn note(code: Code, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Note, code, message.into())
    }

    pub fn at(mut self, span: Span) -> Diagnostic {
        self.span = Some(span);
        self
    }

    pub fn label(mut self, span: Span, reason: impl Into<String>) -> Diagnostic {
        self.labels.push((span, reason.into()));
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Diagnostic {
        self.hints.push(hint.into());
        self
    }

    pub fn repair(mut self, span: Span, replacement: impl Into<String>) -> Diagnostic {
        self.repair = Some(Box::new((span, replacement.into())));
        self
    }

    /// Whether it says that a limit ended the work, and nothing about the model.
    pub fn is_about_limits(&self) -> bool {
        matches!(self.code, Code::Timeout | Code::Interrupted | Code::Limit)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
