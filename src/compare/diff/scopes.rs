//! The scopes at which two versions are compared, and the commands whose scopes the edit changed.

use itertools::Itertools;

use crate::answer::{Cores, Request, answer};
use crate::compare::counterparts::pairs_by;
use crate::model::{Command, CommandKind, DEFAULT_SCOPE, Model, ScopeSpec};
use crate::problem::Scopes;
use crate::solve::Verdict;
use crate::source::{Code, Diagnostic, Span};

/// Fails for scopes that the model cannot run at. A signature without one gets the default.
pub fn validate(model: &Model, spec: &ScopeSpec) -> Result<(), Box<Diagnostic>> {
    completed(model, spec).map(drop)
}

/// The scopes with the default for any signature that has none, and for open-ended steps.
fn completed(model: &Model, spec: &ScopeSpec) -> Result<(ScopeSpec, Scopes), Box<Diagnostic>> {
    let derived = |overall| {
        let spec = ScopeSpec { overall, steps: spec.steps.filter(|steps| steps.max.is_some()), ..spec.at_full_size() };
        let scopes = Scopes::derive(model, &spec, Span::default(), true)?;
        Ok((spec, scopes))
    };
    derived(spec.overall).or_else(|_| derived(spec.overall.or(Some((DEFAULT_SCOPE, Span::default())))))
}

/// Those of the scopes that the model can run at, without repeats and the smallest first.
pub fn usable(model: &Model, specs: impl Iterator<Item = ScopeSpec>) -> Vec<ScopeSpec> {
    let mut found: Vec<(ScopeSpec, Scopes)> = Vec::new();
    for (spec, scopes) in specs.filter_map(|spec| completed(model, &spec).ok()) {
        if found.iter().all(|(_, earlier)| *earlier != scopes) {
            found.push((spec, scopes));
        }
    }
    let size = |scopes: &Scopes| scopes.sigs.iter().flatten().map(|size| u64::from(size.atoms)).sum::<u64>();
    found.sort_by_key(|(_, scopes)| (size(scopes), scopes.bitwidth, scopes.steps.map(|steps| steps.max)));
    if found.is_empty() { vec![ScopeSpec::default()] } else { found.into_iter().map(|(spec, _)| spec).collect() }
}

/// A note, in the new model, on each command whose scopes were edited and whose verdict may not be what it was.
/// A scope is no part of a model's meaning, but the reader of "the same" would not expect that.
pub fn changed_verdicts(models: [&Model; 2], request: &Request) -> Vec<Diagnostic> {
    let [old, new] = models;
    let request = Request { cores: Cores::Never, audits: false, shrink: false, sweep: false, ..request.clone() };
    let [before, after] = models.map(|model| {
        let key = |command: &Command| (command.kind, super::paragraphs::written_name(&command.label).to_owned());
        model.commands.iter().map(|command| (key(command), command)).collect_vec()
    });
    let mut notes = Vec::new();
    for (before, after) in pairs_by(before, after) {
        let old_scopes = before.scopes.at_full_size().text(old);
        let new_scopes = after.scopes.at_full_size().text(new);
        if old_scopes == new_scopes {
            continue;
        }
        let sought = if after.kind == CommandKind::Run { "an instance" } else { "a counterexample" };
        let effect = match (answer(old, before, &request).verdict, answer(new, after, &request).verdict) {
            (Verdict::Sat, Verdict::Sat) | (Verdict::Unsat, Verdict::Unsat) => continue,
            (Verdict::Sat, Verdict::Unsat) => format!("so did its verdict: it had {sought}, and now has none"),
            (Verdict::Unsat, Verdict::Sat) => format!("so did its verdict: it now has {sought}"),
            _ => "its verdict may have changed too, as one of the two was not answered".to_owned(),
        };
        let message = format!("the scope of this command changed from `{old_scopes}` to `{new_scopes}`, and {effect}");
        notes.push(Diagnostic::note(Code::ScopeChanged, message).at(after.span));
    }
    notes
}
