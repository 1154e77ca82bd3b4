//! The trace behind a warning, for a front end that can show one.

use crate::instance::Instance;
use crate::source::Diagnostic;

#[derive(Clone, Debug)]
pub struct Exhibit {
    /// The warning, perhaps without its last hints.
    warning: Diagnostic,
    /// Re-checked against what the audit kept of the model.
    pub instance: Instance,
    /// The state that the warning is about. What follows it only fills the trace, and may break the facts.
    pub last: usize,
    /// A sentence on what is to be seen.
    pub caption: String,
    /// The hint that tells the same trace in words.
    pub hint: Option<String>,
}

impl Exhibit {
    pub(super) fn new(warning: &Diagnostic, mut instance: Instance, last: usize, caption: String) -> Exhibit {
        // They are values for the audit's variables, which the user's model lacks.
        instance.witnesses.clear();
        Exhibit { warning: warning.clone(), instance, last, caption, hint: None }
    }

    pub fn belongs_to(&self, warning: &Diagnostic) -> bool {
        let own = &self.warning;
        own.code == warning.code && own.span == warning.span && own.message == warning.message
    }
}
