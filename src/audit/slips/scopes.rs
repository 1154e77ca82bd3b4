//! The scopes at which a model is audited: those of its commands, and wider ones.

use itertools::Itertools;

use crate::model::machine::Time;
use crate::model::{Model, Multiplicity, ScopeSpec, SigId, StepsScope};
use crate::problem::Scopes;
use crate::source::Span;

/// The steps of a command that sets no bound on them.
const OPEN_STEPS: u32 = 10;

/// The different scopes of a file's commands, the smallest first. There is at least one.
pub struct Ladder {
    pub rungs: Vec<ScopeSpec>,
    usual: usize,
    span: Span,
}

impl Ladder {
    pub fn of(model: &Model) -> Option<Ladder> {
        let span = model.commands.first()?.span;
        let specs = model.commands.iter().map(|command| bounded(model, &command.scopes.spelled_out(command.span)));
        let specs = specs.unique_by(|spec| spec.text(model));
        let derived =
            specs.filter_map(|spec| Some((Scopes::derive(model, &spec, span, model.is_mutable()).ok()?, spec)));
        let (sizes, rungs): (Vec<Scopes>, Vec<ScopeSpec>) = derived.sorted_by_key(|(sizes, _)| weight(sizes)).unzip();
        let largest = rungs.len().checked_sub(1)?;
        let usual = sizes.iter().position(|sizes| has_room(model, sizes)).unwrap_or(largest);
        Some(Ladder { rungs, usual, span })
    }

    /// The smallest that has room for something to happen.
    pub fn usual(&self) -> &ScopeSpec {
        &self.rungs[self.usual]
    }

    pub fn largest(&self) -> &ScopeSpec {
        &self.rungs[self.rungs.len() - 1]
    }

    /// The usual scopes, and then the largest if they differ.
    pub fn usual_and_largest(&self) -> impl Iterator<Item = &ScopeSpec> {
        [self.usual, self.rungs.len() - 1].into_iter().dedup().map(|rung| &self.rungs[rung])
    }

    /// Scopes beyond those of every command: longer traces, and then more atoms.
    pub fn beyond(&self, model: &Model, time: Option<&Time>) -> Vec<ScopeSpec> {
        let longer = time.map(|time| self.longer(time, &widened(model, self.largest(), 1)));
        longer.into_iter().chain([widened(model, self.largest(), 3)]).collect()
    }

    /// With twice the states, and twice the moves between them.
    fn longer(&self, time: &Time, spec: &ScopeSpec) -> ScopeSpec {
        let model = time.model;
        let mut spec = spec.clone();
        if time.order.is_none() {
            let steps = spec.steps.and_then(|steps| steps.max).unwrap_or(OPEN_STEPS);
            return self.with_steps(&spec, steps.saturating_mul(2));
        }
        let timed = model.sig_ids().filter(|&sig| !sig.is_builtin() && time.has_states(&model[model[sig].this].ty));
        for sig in timed.filter(|&sig| model[sig].multiplicity == Multiplicity::Set) {
            match (spec.sigs.iter_mut().find(|scope| scope.sig == sig), spec.overall) {
                (Some(scope), _) => scope.size = scope.size.saturating_mul(2),
                (None, Some((size, span))) if model[sig].is_top_level() => {
                    let size = size.saturating_mul(2);
                    spec.sigs.push(crate::model::SigScope { sig, exact: false, size, growth: None, span });
                }
                _ => {}
            }
        }
        spec
    }

    /// With traces of up to so many states. A static question ignores them.
    pub fn with_steps(&self, spec: &ScopeSpec, steps: u32) -> ScopeSpec {
        ScopeSpec { steps: Some(StepsScope { min: 1, max: Some(steps), span: self.span }), ..spec.clone() }
    }
}

/// With room for `extra` more atoms in each signature, none of which has to be full.
pub fn widened(model: &Model, spec: &ScopeSpec, extra: u32) -> ScopeSpec {
    let mut spec = spec.clone();
    spec.overall = spec.overall.map(|(size, span)| (size.saturating_add(extra), span));
    for scope in spec.sigs.iter_mut().filter(|scope| !scope.sig.is_builtin()) {
        scope.size = if model[scope.sig].multiplicity.is_at_most_one() { 1 } else { scope.size.saturating_add(extra) };
        scope.exact = false;
    }
    spec
}

/// With traces of every length up to a bound, if the model has traces.
fn bounded(model: &Model, spec: &ScopeSpec) -> ScopeSpec {
    let bound = |steps: StepsScope| StepsScope { min: 1, max: steps.max.or(Some(steps.min.max(OPEN_STEPS))), ..steps };
    ScopeSpec { steps: spec.steps.filter(|_| model.is_mutable()).map(bound), ..spec.clone() }
}

fn weight(sizes: &Scopes) -> u64 {
    let atoms: u64 = sizes.sigs.iter().flatten().map(|size| u64::from(size.atoms)).sum();
    atoms + u64::from(sizes.bitwidth) + u64::from(sizes.steps.and_then(|steps| steps.max).unwrap_or(0))
}

/// Whether each top-level signature may have two atoms, and a trace a few steps.
fn has_room(model: &Model, sizes: &Scopes) -> bool {
    let is_roomy = |&sig: &SigId| {
        let is_single = sig.is_builtin() || model[sig].multiplicity.is_at_most_one();
        is_single || sizes.of(sig).is_none_or(|size| size.atoms >= 2)
    };
    model[SigId::UNIV].children.iter().all(is_roomy) && sizes.steps.is_none_or(|steps| steps.max >= Some(4))
}
