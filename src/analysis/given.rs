//! The declarations and scopes that a core rests on.
//!
//! Declarations are relaxed to their bare types for as long as the core stays unsatisfiable; those
//! that cannot be are listed. A scope is listed when another size makes the core satisfiable. What
//! cannot be decided on the ration is listed too, as doubtful.

use itertools::Itertools;

use super::audit::{largest_literal, least_bitwidth};
use super::formulas::{has_integers, reached};
use super::job::Job;
use super::sweep::scope_text;
use super::{Given, Member, Remedy, Role};
use crate::model::{FieldBody, Multiplicity, ScopeSpec, SigId, StepsScope};
use crate::problem::{Declaration, Members, Question, Scopes};
use crate::source::Span;

/// The ration of one trial, and that of all trials on scopes or on declarations.
const TRIAL_WORK: u64 = 5000;
const TOTAL_WORK: u64 = 15_000;
/// A scope is not raised beyond this just because the model has such a number.
const MAX_ATOMS: u32 = 32;

/// A number in a command's scopes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Knob {
    Overall,
    Sig(usize),
    Bitwidth,
    Seq,
    Steps,
}

struct Setting {
    knob: Knob,
    size: u32,
    span: Span,
}

impl Setting {
    fn turned(&self, spec: &ScopeSpec, size: u32) -> ScopeSpec {
        let (mut spec, span) = (spec.clone(), self.span);
        match self.knob {
            Knob::Overall => spec.overall = Some((size, span)),
            Knob::Sig(index) => spec.sigs[index].size = size,
            Knob::Bitwidth => spec.bitwidth = Some((size, span)),
            Knob::Seq => spec.seq = Some((size, span)),
            Knob::Steps => spec.steps = Some(StepsScope { min: 1, max: Some(size), span }),
        }
        spec
    }

    fn counts_atoms(&self) -> bool {
        matches!(self.knob, Knob::Overall | Knob::Sig(_))
    }
}

impl Job<'_> {
    /// Scopes come first, since one is often the culprit. What is doubtful comes last.
    pub(super) fn given(&self, core: &[Member]) -> Vec<Given> {
        let mut given = self.rationed(TOTAL_WORK).given_scopes(core);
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
        let kept = self.rationed(TOTAL_WORK).relax(core, &own, &mut Vec::new());
        let kept = kept.iter().map(|(declaration, is_doubtful)| (span_of(declaration), *is_doubtful)).sorted();
        given.extend(kept.map(|(span, is_doubtful)| Given {
            span,
            text: model.sources.excerpt(span),
            role: Role::Declaration,
            remedy: None,
            is_doubtful,
        }));
        given.sort_by_key(|given| given.is_doubtful);
        given.into_iter().unique_by(|given| (given.span, given.text.clone())).collect()
    }

    /// `None` if that cannot be decided on the ration.
    fn has_instance(&self, core: &[Member], scopes: &Scopes, relaxed: &[Declaration]) -> Option<bool> {
        let trial = self.rationed(TRIAL_WORK);
        trial.budget.check().ok()?;
        trial.is_satisfiable(Question { members: Members::Only(core), scopes, relaxed, ..self.question() }).ok()
    }

    /// Moves to `relaxed` those of the candidates that the core does without. Gives the others, each
    /// with whether it is in doubt.
    fn relax(
        &self,
        core: &[Member],
        candidates: &[Declaration],
        relaxed: &mut Vec<Declaration>,
    ) -> Vec<(Declaration, bool)> {
        if candidates.is_empty() {
            return Vec::new();
        }
        match (self.has_instance(core, &self.scopes, &[relaxed, candidates].concat()), candidates) {
            (Some(false), _) => {
                relaxed.extend(candidates);
                Vec::new()
            }
            (answer, &[only]) => vec![(only, answer.is_none())],
            _ => {
                let (first, second) = candidates.split_at(candidates.len() / 2);
                [self.relax(core, first, relaxed), self.relax(core, second, relaxed)].concat()
            }
        }
    }

    fn settings(&self, uses_integers: bool) -> Vec<Setting> {
        let (spec, command) = (&self.command.scopes, self.command.span);
        let overall = spec.overall.or(spec.sigs.is_empty().then_some((3, command)));
        let sigs = spec.sigs.iter().enumerate().map(|(index, it)| (Knob::Sig(index), Some((it.size, it.span))));
        let bitwidth = uses_integers.then(|| spec.bitwidth.unwrap_or((self.scopes.bitwidth, command)));
        let steps = self.scopes.steps.and_then(|it| Some((it.max?, spec.steps.map_or(command, |steps| steps.span))));
        let has_indices =
            self.model.fields.iter().flat_map(|it| it.ty.products()).any(|it| it.contains(&SigId::SEQ_INT));
        let seq = spec.seq.or(has_indices.then_some((self.scopes.max_seq, command)));
        let others = [(Knob::Bitwidth, bitwidth), (Knob::Seq, seq), (Knob::Steps, steps)];
        let all = [(Knob::Overall, overall)].into_iter().chain(sigs).chain(others);
        all.filter_map(|(knob, stated)| stated.map(|(size, span)| Setting { knob, size, span })).collect()
    }

    fn scope_words(&self, knob: Knob, size: u32) -> String {
        match knob {
            Knob::Overall => format!("for {size}"),
            Knob::Sig(index) => format!("{size} {}", self.model[self.command.scopes.sigs[index].sig].name),
            Knob::Bitwidth => format!("{size} Int"),
            Knob::Seq => format!("{size} seq"),
            Knob::Steps => format!("{size} steps"),
        }
    }

    fn given_scope(&self, &Setting { knob, size, span }: &Setting, remedy: Option<Remedy>) -> Given {
        let text = match knob {
            _ if span == self.command.span => self.scope_words(knob, size) + ", by default",
            Knob::Overall => self.scope_words(knob, size),
            _ => self.model.sources.excerpt(span),
        };
        Given { span, role: Role::Scope, text, is_doubtful: remedy.is_none(), remedy }
    }

    /// Tries sizes next to the stated ones, then sizes far from them, then several scopes raised together.
    fn given_scopes(&self, core: &[Member]) -> Vec<Given> {
        let (nodes, written) = (reached(self.model, self.command), &self.command.scopes);
        let settings = self.settings(has_integers(&nodes, &[SigId::INT, SigId::SEQ_INT, SigId::UNIV]));
        let largest = settings.iter().filter(|it| it.counts_atoms()).map(|it| it.size).max().unwrap_or(0);
        let counted = u32::try_from(largest_literal(self.model, &nodes) + 1).map_or(0, |count| count.min(MAX_ATOMS));
        let derived =
            |spec: &ScopeSpec| Scopes::derive(self.model, spec, self.command.span, self.scopes.steps.is_some());
        let trial =
            |spec: &ScopeSpec| derived(spec).map_or(Some(false), |scopes| self.has_instance(core, &scopes, &[]));
        let mut found: Vec<Option<Given>> = vec![None; settings.len()];
        for is_near in [true, false] {
            for (setting, given) in settings.iter().zip(&mut found).filter(|(_, given)| given.is_none()) {
                let (size, after) = (setting.size, |steps| setting.size.saturating_add(steps));
                let sizes = match (setting.knob, is_near) {
                    (Knob::Bitwidth | Knob::Steps, true) => vec![after(1)],
                    (_, true) => vec![after(1), size.saturating_sub(1).max(1)],
                    (Knob::Bitwidth, _) => vec![after(2), after(4).max(least_bitwidth(self.model, &nodes))],
                    (Knob::Steps, _) => vec![after(size)],
                    _ => vec![after(2), counted.max(size), largest.saturating_mul(2).saturating_add(1), 1],
                };
                *given = sizes.into_iter().unique().filter(|&other| other != size).find_map(|other| {
                    let (scope, is_natural) = (self.scope_words(setting.knob, other), is_near || other > size);
                    match trial(&setting.turned(written, other)) {
                        Some(false) => None,
                        answer => Some(self.given_scope(setting, answer.map(|_| Remedy { scope, is_natural }))),
                    }
                });
            }
        }
        if settings.len() > 1 && found.iter().all(Option::is_none) {
            let raised = |sizes: &dyn Fn(&Setting) -> u32| {
                let turn = |spec: ScopeSpec, setting: &Setting| {
                    Some(setting.turned(&spec, sizes(setting))).filter(|it| derived(it).is_ok()).unwrap_or(spec)
                };
                settings.iter().filter(|it| it.knob != Knob::Bitwidth).fold(written.clone(), turn)
            };
            let specs = [raised(&|it| it.size.saturating_add(1)), raised(&|it| counted.max(it.size.saturating_mul(2)))];
            if let Some(spec) = specs.iter().find(|spec| trial(spec) == Some(true)) {
                let remedy = Remedy { scope: scope_text(self.model, spec), is_natural: true };
                let (span, text) = (self.command.span, scope_text(self.model, written));
                return vec![Given { span, text, ..self.given_scope(&settings[0], Some(remedy)) }];
            }
        }
        found.into_iter().flatten().collect()
    }
}
