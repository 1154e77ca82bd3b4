//! The declarations and scopes that a core rests on.
//!
//! Declarations are relaxed to their bare types for as long as the core stays unsatisfiable; those
//! that cannot be are listed. A scope is listed when another size makes the core satisfiable. What
//! cannot be decided in time is listed too.

use itertools::Itertools;

use super::job::Job;
use super::{Given, Member, Role};
use crate::model::{FieldBody, Multiplicity, ScopeSpec};
use crate::problem::{Declaration, Members, Question, Scopes};
use crate::source::Span;

/// The rations of one trial, and of them all.
const TRIAL_WORK: u64 = 10_000;
const TOTAL_WORK: u64 = 60_000;

/// A number in a command's scopes.
#[derive(Clone, Copy)]
enum Knob {
    Overall,
    Sig(usize),
    Bitwidth,
    Seq,
    Steps,
}

impl Knob {
    fn turned(self, spec: &ScopeSpec, size: u32, span: Span) -> ScopeSpec {
        let mut spec = spec.clone();
        match self {
            Knob::Overall => spec.overall = Some((size, span)),
            Knob::Sig(index) => spec.sigs[index].size = size,
            Knob::Bitwidth => spec.bitwidth = Some((size, span)),
            Knob::Seq => spec.seq = Some((size, span)),
            Knob::Steps => spec.steps = Some(crate::model::StepsScope { min: 1, max: Some(size), span }),
        }
        spec
    }
}

impl Job<'_> {
    /// Scopes come first, since one is often the culprit.
    pub(super) fn given(&self, core: &[Member]) -> Vec<Given> {
        let mut given = self.rationed(TOTAL_WORK / 2).given_scopes(core);
        let model = self.model;
        let span_of = |declaration: &Declaration| match *declaration {
            Declaration::Sig(sig) => model[sig].span,
            Declaration::Field(field) => model[field].span,
        };
        let sigs = model.sig_ids().filter(|&id| {
            let sig = &model[id];
            !id.is_builtin()
                && (sig.multiplicity != Multiplicity::Set || sig.children.len() > usize::from(!sig.is_abstract))
        });
        let fields = model.field_ids().filter(|&field| matches!(model[field].body, FieldBody::Declared(_)));
        let declarations = sigs.map(Declaration::Sig).chain(fields.map(Declaration::Field));
        let own: Vec<Declaration> = declarations.filter(|each| !model.sources.in_library(span_of(each))).collect();
        let mut relaxed = Vec::new();
        self.rationed(TOTAL_WORK / 2).relax(core, &own, &mut relaxed);
        let needed = own.iter().filter(|each| !relaxed.contains(each)).map(span_of).sorted().dedup();
        given.extend(needed.map(|span| Given { span, role: Role::Declaration, remark: None }));
        given
    }

    /// `None` if that cannot be decided in time.
    fn has_instance(&self, core: &[Member], scopes: &Scopes, relaxed: &[Declaration]) -> Option<bool> {
        let trial = self.rationed(TRIAL_WORK);
        trial.budget.check().ok()?;
        trial.is_satisfiable(Question { members: Members::Only(core), scopes, relaxed, ..self.question() }).ok()
    }

    /// Moves to `relaxed` those of the candidates that the core does without.
    fn relax(&self, core: &[Member], candidates: &[Declaration], relaxed: &mut Vec<Declaration>) {
        if candidates.is_empty() {
            return;
        }
        if self.has_instance(core, &self.scopes, &[relaxed, candidates].concat()) == Some(false) {
            relaxed.extend(candidates);
        } else if candidates.len() > 1 {
            let (first, second) = candidates.split_at(candidates.len() / 2);
            self.relax(core, first, relaxed);
            self.relax(core, second, relaxed);
        }
    }

    /// Each knob with its size, its place and what follows the number in a scope.
    fn knobs(&self) -> Vec<(Knob, u32, Span, String)> {
        let (spec, command) = (&self.command.scopes, self.command.span);
        let overall = spec.overall.or(spec.sigs.is_empty().then_some((3, command)));
        let mut knobs = Vec::from_iter(overall.map(|(size, span)| (Knob::Overall, size, span, String::new())));
        for (index, scope) in spec.sigs.iter().enumerate() {
            knobs.push((Knob::Sig(index), scope.size, scope.span, format!(" {}", self.model[scope.sig].name)));
        }
        let place = |stated: Option<(u32, Span)>| stated.map_or(command, |(_, span)| span);
        knobs.push((Knob::Bitwidth, self.scopes.bitwidth, place(spec.bitwidth), " Int".into()));
        knobs.extend(spec.seq.map(|(size, span)| (Knob::Seq, size, span, " seq".into())));
        let steps = self.scopes.steps.and_then(|steps| steps.max);
        knobs.extend(
            steps.map(|size| (Knob::Steps, size, spec.steps.map_or(command, |steps| steps.span), " steps".into())),
        );
        knobs
    }

    fn given_scopes(&self, core: &[Member]) -> Vec<Given> {
        let knobs = self.knobs();
        let atoms = knobs.iter().filter(|knob| matches!(knob.0, Knob::Overall | Knob::Sig(_)));
        let ample = atoms.map(|knob| knob.1).max().unwrap_or(0).saturating_mul(2).saturating_add(1);
        let (mut sure, mut doubtful) = (Vec::new(), Vec::new());
        for (knob, size, span, unit) in knobs {
            let sizes = match knob {
                Knob::Bitwidth => vec![size + 1, size + 2, size + 4],
                Knob::Steps => vec![size.saturating_add(1), size.saturating_mul(2)],
                _ => vec![size.saturating_add(1), size.saturating_sub(1).max(1), size.saturating_add(2), ample, 1],
            };
            let mut trials = sizes.into_iter().unique().filter(|&other| other != size).filter_map(|other| {
                let spec = knob.turned(&self.command.scopes, other, span);
                let scopes = Scopes::derive(self.model, &spec, span, self.scopes.steps.is_some()).ok()?;
                Some((other, self.has_instance(core, &scopes, &[])))
            });
            let given = |remark: Option<String>| Given { span, role: Role::Scope, remark };
            match trials.find(|(_, answer)| *answer != Some(false)) {
                Some((other, Some(true))) => {
                    sure.push(given(Some(format!("the core is satisfiable `for {other}{unit}`"))))
                }
                Some(_) => doubtful.push(given(None)),
                None => {}
            }
        }
        doubtful.retain(|doubt: &Given| sure.iter().all(|given: &Given| given.span != doubt.span));
        doubtful.dedup_by_key(|doubt| doubt.span);
        [sure, doubtful].concat()
    }
}
