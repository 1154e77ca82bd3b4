//! Compares two versions of a model, at scopes that the user gives or else at those of their commands.

use super::{Rejected, Service, guarded};
use crate::compare::When;
use crate::compare::diff::{self, Diff};
use crate::model::{self, Model, ScopeSpec};
use crate::source::Diagnostic;

impl Service {
    /// `scope` is what follows `for` in a command. The time limit is for each search.
    pub fn diff(&self, old: Model, new: Model, scope: Option<&str>, when: Option<When>) -> Result<Diff, Rejected> {
        let sources = new.sources.clone();
        guarded(|| self.compare(old, new, scope, when))
            .unwrap_or_else(|bug| Err(Rejected::new(&sources, bug.diagnostic("this comparison"))))
    }

    fn compare(
        &self,
        mut old: Model,
        mut new: Model,
        scope: Option<&str>,
        when: Option<When>,
    ) -> Result<Diff, Rejected> {
        // A scope may name a signature that only one of the models has.
        let (old_scopes, new_scopes) = match (scopes(&mut old, scope), scopes(&mut new, scope)) {
            (Err(_), Err(diagnostics)) => return Err(Rejected { sources: new.sources, diagnostics }),
            (of_old, of_new) => (of_old.unwrap_or_default(), of_new.unwrap_or_default()),
        };
        Ok(diff::diff([&old, &new], [&old_scopes, &new_scopes], when, &self.request))
    }
}

fn scopes(model: &mut Model, given: Option<&str>) -> Result<Vec<ScopeSpec>, Vec<Diagnostic>> {
    let Some(text) = given else {
        return Ok(model.commands.iter().map(|command| command.scopes.clone()).collect());
    };
    let spec = model::parse_scopes(model, "--scope", text)?;
    diff::validate(model, &spec).map_err(|error| vec![*error])?;
    Ok(vec![spec])
}
