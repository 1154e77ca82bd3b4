//! The declarations and scopes that a core rests on.
//!
//! Declarations are relaxed to their bare types for as long as the core stays unsatisfiable; those
//! that cannot be are listed. A scope is listed when another size makes the core satisfiable. What
//! cannot be decided on the ration is listed too, as doubtful.

use itertools::Itertools;

use super::{Member, Role};
use crate::model::{
    FieldBody, Multiplicity, ScopeSpec, SigId, StepsScope, has_integers, largest_literal, least_bitwidth,
};
use crate::problem::{self, Declaration, Halt, Input, Members, Scopes};
use crate::solve::Query;
use crate::source::Span;

/// The ration of one trial, and that of all trials on scopes or on declarations.
const TRIAL_WORK: u64 = 5000;
const TOTAL_WORK: u64 = 15_000;
/// A scope is not raised beyond this just because the model has such a number.
const MAX_ATOMS: u32 = 32;

#[derive(Clone, Debug)]
pub struct Given {
    pub span: Span,
    /// A declaration or a scope.
    pub role: Role,
    /// As it is written; a scope that is not says so.
    pub text: String,
    pub remedy: Option<Remedy>,
    /// Whether the ration ran out before it was known to matter.
    pub is_doubtful: bool,
}

impl Given {
    pub fn remark(&self) -> Option<String> {
        self.remedy.as_ref().map(|remedy| format!("the core is satisfiable with `{}`", remedy.scope))
    }
}

/// Another scope, at which a core is satisfiable.
#[derive(Clone, Debug)]
pub struct Remedy {
    /// As in `5 Move`.
    pub scope: String,
    /// False if it is much smaller, and may just leave nothing to constrain.
    pub is_natural: bool,
}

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

/// Scopes come first, since one is often the culprit. What is doubtful comes last.
pub(super) fn given(query: &Query, core: &[Member]) -> Vec<Given> {
    let mut given = given_scopes(&query.rationed(TOTAL_WORK), core);
    let model = query.model;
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
    let kept = relax(&query.rationed(TOTAL_WORK), core, &own, &mut Vec::new());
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
fn has_instance(query: &Query, core: &[Member], scopes: &Scopes, relaxed: &[Declaration]) -> Option<bool> {
    let trial = query.rationed(TRIAL_WORK);
    trial.budget.check().ok()?;
    let decide = || -> Result<bool, Halt> {
        let problem =
            problem::build(Input { members: Members::Only(core), scopes, relaxed, ..query.input() }, &trial.budget)?;
        let mut search = trial.side_search(&problem);
        Ok(search.attempt(search.longest(), &[])?.is_ok())
    };
    decide().ok()
}

/// Moves to `relaxed` those of the candidates that the core does without. Gives the others, each
/// with whether it is in doubt.
fn relax(
    query: &Query,
    core: &[Member],
    candidates: &[Declaration],
    relaxed: &mut Vec<Declaration>,
) -> Vec<(Declaration, bool)> {
    if candidates.is_empty() {
        return Vec::new();
    }
    match (has_instance(query, core, &query.scopes, &[relaxed, candidates].concat()), candidates) {
        (Some(false), _) => {
            relaxed.extend(candidates);
            Vec::new()
        }
        (answer, &[only]) => vec![(only, answer.is_none())],
        _ => {
            let (first, second) = candidates.split_at(candidates.len() / 2);
            [relax(query, core, first, relaxed), relax(query, core, second, relaxed)].concat()
        }
    }
}

fn settings(query: &Query, uses_integers: bool) -> Vec<Setting> {
    let (spec, command) = (&query.spec, query.goal.span);
    let overall = spec.spelled_out(command).overall;
    let sigs = spec.sigs.iter().enumerate().map(|(index, it)| (Knob::Sig(index), Some((it.size, it.span))));
    let bitwidth = uses_integers.then(|| spec.bitwidth.unwrap_or((query.scopes.bitwidth, command)));
    let steps = query.scopes.steps.and_then(|it| Some((it.max?, spec.steps.map_or(command, |steps| steps.span))));
    let has_indices = query.model.fields.iter().flat_map(|it| it.ty.products()).any(|it| it.contains(&SigId::SEQ_INT));
    let seq = spec.seq.or(has_indices.then_some((query.scopes.max_seq, command)));
    let others = [(Knob::Bitwidth, bitwidth), (Knob::Seq, seq), (Knob::Steps, steps)];
    let all = [(Knob::Overall, overall)].into_iter().chain(sigs).chain(others);
    all.filter_map(|(knob, stated)| stated.map(|(size, span)| Setting { knob, size, span })).collect()
}

fn scope_words(query: &Query, knob: Knob, size: u32) -> String {
    match knob {
        Knob::Overall => format!("for {size}"),
        Knob::Sig(index) => format!("{size} {}", query.model[query.spec.sigs[index].sig].name),
        Knob::Bitwidth => format!("{size} Int"),
        Knob::Seq => format!("{size} seq"),
        Knob::Steps => format!("{size} steps"),
    }
}

fn given_scope(query: &Query, &Setting { knob, size, span }: &Setting, remedy: Option<Remedy>) -> Given {
    let text = match knob {
        _ if span == query.goal.span => scope_words(query, knob, size) + ", by default",
        Knob::Overall => scope_words(query, knob, size),
        _ => query.model.sources.excerpt(span),
    };
    Given { span, role: Role::Scope, text, is_doubtful: remedy.is_none(), remedy }
}

/// Tries sizes next to the stated ones, then sizes far from them, then several scopes raised together.
fn given_scopes(query: &Query, core: &[Member]) -> Vec<Given> {
    let (nodes, written) = (query.reached(), &query.spec);
    let settings = settings(query, has_integers(&nodes, &[SigId::INT, SigId::SEQ_INT, SigId::UNIV]));
    let largest = settings.iter().filter(|it| it.counts_atoms()).map(|it| it.size).max().unwrap_or(0);
    let counted = u32::try_from(largest_literal(query.model, &nodes) + 1).map_or(0, |count| count.min(MAX_ATOMS));
    let derived = |spec: &ScopeSpec| Scopes::derive(query.model, spec, query.goal.span, query.scopes.steps.is_some());
    let trial = |spec: &ScopeSpec| derived(spec).map_or(Some(false), |scopes| has_instance(query, core, &scopes, &[]));
    let mut found: Vec<Option<Given>> = vec![None; settings.len()];
    for is_near in [true, false] {
        for (setting, given) in settings.iter().zip(&mut found).filter(|(_, given)| given.is_none()) {
            let (size, after) = (setting.size, |steps| setting.size.saturating_add(steps));
            let sizes = match (setting.knob, is_near) {
                (Knob::Bitwidth | Knob::Steps, true) => vec![after(1)],
                (_, true) => vec![after(1), size.saturating_sub(1).max(1)],
                (Knob::Bitwidth, _) => vec![after(2), after(4).max(least_bitwidth(query.model, &nodes))],
                (Knob::Steps, _) => vec![after(size)],
                _ => vec![after(2), counted.max(size), largest.saturating_mul(2).saturating_add(1), 1],
            };
            *given = sizes.into_iter().unique().filter(|&other| other != size).find_map(|other| {
                let (scope, is_natural) = (scope_words(query, setting.knob, other), is_near || other > size);
                match trial(&setting.turned(written, other)) {
                    Some(false) => None,
                    answer => Some(given_scope(query, setting, answer.map(|_| Remedy { scope, is_natural }))),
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
            let remedy = Remedy { scope: spec.text(query.model), is_natural: true };
            let (span, text) = (query.goal.span, written.text(query.model));
            return vec![Given { span, text, ..given_scope(query, &settings[0], Some(remedy)) }];
        }
    }
    found.into_iter().flatten().collect()
}
