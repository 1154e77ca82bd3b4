//! Audits a model at length: every warning that `check` can give, and the profile.

use std::time::Duration;

use super::{Rejected, Service, guarded};
use crate::answer::Cores;
use crate::audit::{self, Exhibit, Profile};
use crate::model::{self, Model, ScopeSpec};
use crate::solve::describe_halt;
use crate::source::{Code, Diagnostic};

/// The time for each command, for the warnings about the whole model, and for the profile.
const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// How many times the work of `check` each audit may take.
const EFFORT: u64 = 25;

pub struct Audited {
    /// Each comes once, whichever commands it concerns.
    pub diagnostics: Vec<Diagnostic>,
    /// The traces that show some of them.
    pub exhibits: Vec<Exhibit>,
    pub profile: Profile,
}

impl Audited {
    /// Whether every command, audit and question of the profile came to an end.
    pub fn is_complete(&self) -> bool {
        let is_unfinished = |it: &Diagnostic| it.is_about_limits() || it.code == Code::AuditIncomplete;
        self.profile.is_complete() && !self.diagnostics.iter().any(is_unfinished)
    }
}

impl Service {
    /// `scope` is what follows `for` in a command, and is that of the profile.
    pub fn audit(&self, model: &mut Model, scope: Option<&str>) -> Result<Audited, Rejected> {
        let service = self.or_timeout(DEFAULT_TIME).with(|request| {
            request.audit_effort = EFFORT;
            request.cores = Cores::Never;
        });
        let audited = guarded(|| {
            let spec = scope.map(|text| model::parse_scopes(model, "--scope", text)).transpose()?;
            service.audit_at(model, spec).map_err(|error| vec![*error])
        });
        let audited = audited.unwrap_or_else(|bug| Err(vec![bug.diagnostic("the audit")]));
        audited.map_err(|diagnostics| Rejected { sources: model.sources.clone(), diagnostics })
    }

    fn audit_at(&self, model: &Model, spec: Option<ScopeSpec>) -> Result<Audited, Box<Diagnostic>> {
        let profile = audit::profile(model, spec, &self.request.settings(), &self.budget());
        let profile = profile.map_err(|halt| describe_halt(halt, model.commands[0].span).1)?;
        let mut diagnostics = Vec::from_iter(cut_off_in_facts(model));
        self.quieten(model, None, &mut diagnostics);
        let slips = self.illustrated_slips(model);
        diagnostics.extend(slips.diagnostics);
        let mut exhibits = slips.exhibits;
        for index in 0..model.commands.len() {
            let outcome = self.check(model, index);
            for diagnostic in outcome.diagnostics {
                if !diagnostics.contains(&diagnostic) {
                    exhibits.extend(outcome.exhibits.iter().filter(|it| it.belongs_to(&diagnostic)).cloned());
                    diagnostics.push(diagnostic);
                }
            }
        }
        Ok(Audited { diagnostics, exhibits, profile })
    }
}

/// Each command says for itself whether the depth of `--unroll` was enough, but the profile does not.
fn cut_off_in_facts(model: &Model) -> Option<Diagnostic> {
    let cut_off =
        model.callees(model.shared_roots()).into_iter().find(|func| model.unrolling.cut_offs.contains(func))?;
    let depth = model.unrolling.depth;
    let message =
        format!("the profile may rest on cutting off this recursion at depth {depth}, since the facts use it");
    let warning = Diagnostic::warning(Code::RecursionCutOff, message).at(model[cut_off].span);
    Some(warning.hint("see whether a larger `--unroll` gives the same profile"))
}
