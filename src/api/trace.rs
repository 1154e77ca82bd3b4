//! Decides a check on a trace model as a game.

use super::verify::PROOF_TIMEOUT;
use super::{Service, guarded, select};
use crate::model::{Command, Model};
use crate::solve::{Query, describe_halt};
use crate::source::{Code, Diagnostic};
use crate::strategy::trace::{self, Options, Ruling};

impl Service {
    /// `selector` names one command, as it does for a check. A proof uses the request's solver.
    pub fn verify_command<'a>(
        &self,
        model: &'a Model,
        selector: &str,
        mut options: Options,
    ) -> Result<(&'a Command, Ruling), Diagnostic> {
        let &[index] = &select(model, &[selector.to_owned()])?[..] else {
            let error = Diagnostic::error(Code::BadClaim, format!("several commands match `{selector}`"));
            return Err(error.hint("name one, or give its number, counted from 0"));
        };
        let command = &model.commands[index];
        let mut settings = self.request.settings();
        // The search negates formulas, which leaving out overflow would make unsound.
        settings.no_overflow = false;
        let mut service = self.clone();
        if let Some(induction) = &mut options.proof {
            induction.backend = settings.backend();
            service = self.or_timeout(PROOF_TIMEOUT);
        }
        let decide = || {
            let query = Query::new(model, command.goal(), command.scopes.at_full_size(), settings, service.budget());
            trace::verify(&query.map_err(|halt| describe_halt(halt, command.span).1)?, command, &options)
        };
        let ruling = guarded(decide).unwrap_or_else(|bug| Err(bug.diagnostic("this game")))?;
        Ok((command, ruling))
    }
}
