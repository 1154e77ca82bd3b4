//! The trace behind a warning, for a front end that can show one.

use crate::instance::Instance;
use crate::model::SigId;
use crate::model::machine::Time;
use crate::source::Diagnostic;

#[derive(Clone, Debug)]
pub struct Exhibit {
    /// The warning, perhaps without its last hints.
    warning: Diagnostic,
    /// Re-checked against what the audit kept of the model.
    pub instance: Instance,
    /// The state that the warning is about. What follows it only fills the trace, and may break the facts.
    pub last: usize,
    /// The signature whose atoms are the states, unless the model has `var`.
    pub order: Option<SigId>,
    /// A sentence on what is to be seen.
    pub caption: String,
    /// The hint that tells the same trace in words.
    pub hint: Option<String>,
}

impl Exhibit {
    pub(super) fn new(
        warning: &Diagnostic,
        time: &Time,
        mut instance: Instance,
        last: usize,
        caption: String,
    ) -> Exhibit {
        // They are values for the audit's variables, which the user's model lacks.
        instance.witnesses.clear();
        let order = time.order.as_ref().map(|order| order.sig);
        Exhibit { warning: warning.clone(), instance, last, order, caption, hint: None }
    }

    pub fn belongs_to(&self, warning: &Diagnostic) -> bool {
        let own = &self.warning;
        own.code == warning.code && own.span == warning.span && own.message == warning.message
    }
}
