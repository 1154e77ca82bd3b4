//! The one error of the library.

use std::fmt;

use crate::api::Rejected;
use crate::report::json::{self, Diagnostic};
use crate::report::{self, Style};

/// Why a model, or a question about one, was rejected. It displays as `temper` prints it, with source excerpts.
#[derive(Clone, Debug)]
pub struct Rejection {
    diagnostics: Vec<Diagnostic>,
    text: String,
}

/// The error of reading a model.
pub type LoadError = Rejection;

impl Rejection {
    pub(super) fn new(Rejected { sources, diagnostics }: Rejected) -> Rejection {
        Rejection {
            diagnostics: json::diagnostics(&sources, &diagnostics, None),
            text: report::diagnostics(&sources, &diagnostics, Style::Plain),
        }
    }

    /// At least one of them is an error.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::display(&self.text, f)
    }
}

impl std::error::Error for Rejection {}
