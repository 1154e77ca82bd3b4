//! `empty-signature`: the facts force a signature or a field to be empty, so all that is said of it holds for nothing.

use itertools::Itertools;

use super::probe::{Possibility, Probe};
use crate::explain::{self, Member, Role};
use crate::model::machine::{Part, Time};
use crate::model::{Expr, ExprKind, FieldBody, FieldId, Model, Quantifier, SigId, SigKind, TemporalOp};
use crate::source::{Code, Diagnostic};

pub fn audit(probe: &Probe, earlier: &[Diagnostic]) -> Vec<Diagnostic> {
    let model = probe.model;
    let Some(fact) = user_facts(model).next() else { return Vec::new() };
    let relations = relations(model).filter(|relation| !is_emptied_on_purpose(model, relation)).collect_vec();
    let inhabited = relations.iter().map(|relation| is_inhabited(model, relation)).collect_vec();
    if !probe.find(model, &Expr::all_of(inhabited.clone(), fact.span), probe.ladder.usual()).is_none() {
        return Vec::new();
    }
    // Where the facts have no instance at all, the commands say so.
    if !probe.find(model, &Expr::all_of([], fact.span), probe.ladder.largest()).is_found() {
        return Vec::new();
    }
    let possibilities = probe.possibilities(model, &inhabited);
    let empty = relations.iter().zip(&possibilities).filter(|(_, it)| !matches!(it, Possibility::Possible));
    let empty_sigs = empty.filter_map(|(relation, _)| sig_of(relation)).collect_vec();

    let mut found = Vec::new();
    for ((relation, goal), possibility) in relations.iter().zip(&inhabited).zip(&possibilities) {
        if follows_from(model, relation, &empty_sigs) || is_left_by_dead_event(probe, relation, earlier) {
            continue;
        }
        match possibility {
            Possibility::Never(remark) => found.push(warning(&probe.renewed(), relation, goal).hint(remark)),
            Possibility::NeedsScopes(spec) if !is_scoped_out(probe, relation) => {
                found.push(unseen(model, relation).hint(format!("there is room for it `{}`", spec.text(model))));
            }
            _ => {}
        }
    }
    found
}

fn user_facts(model: &Model) -> impl Iterator<Item = &Expr> {
    let of_sigs = model.sigs.iter().filter_map(|sig| sig.fact.as_ref());
    model.facts.iter().map(|fact| &fact.body).chain(of_sigs).filter(|fact| !model.sources.in_library(fact.span))
}

/// The user's signatures and declared fields, each with the span of its declaration.
fn relations(model: &Model) -> impl Iterator<Item = Expr> {
    let is_own = |sig: SigId| !sig.is_builtin() && !model[sig].is_meta && !model.sources.in_library(model[sig].span);
    let sigs = model.sig_ids().filter(move |&sig| is_own(sig) && !model[sig].multiplicity.is_at_least_one());
    let is_declared = |field: FieldId| matches!(model[field].body, FieldBody::Declared(_));
    let fields = model.field_ids().filter(move |&field| is_own(model[field].owner) && is_declared(field));
    let sigs = sigs.map(|sig| model.sig_expr(sig, model[sig].span));
    sigs.chain(fields.map(|field| model.field_expr(field, model[field].span)))
}

fn is_inhabited(model: &Model, relation: &Expr) -> Expr {
    let formula = relation.sized(Quantifier::Some);
    if model.is_mutable() { formula.eventually() } else { formula }
}

fn sig_of(relation: &Expr) -> Option<SigId> {
    if let ExprKind::Sig(sig) = relation.kind { Some(sig) } else { None }
}

/// Whether a fact says `no R` in so many words, of all time.
fn is_emptied_on_purpose(model: &Model, relation: &Expr) -> bool {
    let is_same = |other: &Expr| match (&relation.kind, &other.kind) {
        (ExprKind::Sig(a), ExprKind::Sig(b)) => a == b,
        (ExprKind::Field(a), ExprKind::Field(b)) => a == b,
        _ => false,
    };
    let is_var = Time::candidates(model).iter().any(|time| time.order.is_none() && time.part(relation).is_some());
    let says_so = |conjunct: &Expr| {
        let (is_always, body) = match &conjunct.kind {
            ExprKind::Temporal(TemporalOp::Always, body) => (true, body.bare()),
            _ => (false, conjunct),
        };
        (is_always || !is_var) && matches!(&body.kind, ExprKind::Size(Quantifier::No, set) if is_same(set))
    };
    model.facts.iter().flat_map(|fact| fact.body.conjuncts()).any(says_so)
}

/// Whether the relation is empty because one of these signatures is, around it or in one of its columns.
fn follows_from(model: &Model, relation: &Expr, empty: &[SigId]) -> bool {
    let is_empty =
        |sig: &SigId| std::iter::successors(Some(*sig), |&sig| model[sig].parent()).any(|it| empty.contains(&it));
    match relation.kind {
        ExprKind::Sig(sig) => match &model[sig].kind {
            SigKind::Univ => false,
            SigKind::Extends(parent) => is_empty(parent),
            SigKind::Subset(parents) | SigKind::Union(parents) => parents.iter().all(is_empty),
        },
        ExprKind::Field(field) => {
            let FieldBody::Declared(bound) = &model[field].body else { return false };
            let mut has_empty_range = false;
            bound.shape.for_each_expr(&mut |range| has_empty_range |= sig_of(range).as_ref().is_some_and(is_empty));
            let has_empty_column = relation.ty.products().iter().all(|product| product.iter().any(is_empty));
            is_empty(&model[field].owner) || has_empty_range || has_empty_column
        }
        _ => false,
    }
}

/// Whether an event that has been reported as dead is what should fill it, and the facts alone would let it.
fn is_left_by_dead_event(probe: &Probe, relation: &Expr, earlier: &[Diagnostic]) -> bool {
    let Some(system) = probe.system else { return false };
    let is_dead = |place| earlier.iter().any(|it| it.code == Code::DeadEvent && it.span == Some(place));
    let mut dead = system.machine.events.iter().filter(|event| is_dead(event.definition));
    let is_written = |part: Part| dead.any(|event| event.written.contains(&part));
    let is_event =
        system.machine.events.iter().any(|event| event.definition == relation.span && is_dead(relation.span));
    let is_allowed =
        || probe.renewed().find(&system.any_step(), &is_inhabited(probe.model, relation), probe.ladder.usual());
    is_event || (system.machine.time.part(relation).is_some_and(is_written) && is_allowed().is_found())
}

/// Whether a command gives it, or a signature in its columns, the scope 0.
fn is_scoped_out(probe: &Probe, relation: &Expr) -> bool {
    let scopes = probe.ladder.rungs.iter().flat_map(|spec| &spec.sigs);
    follows_from(probe.model, relation, &scopes.clone().filter(|it| it.size == 0).map(|it| it.sig).collect_vec())
        || scopes.clone().any(|scope| scope.size == 0 && Some(scope.sig) == sig_of(relation))
}

fn title(model: &Model, relation: &Expr) -> String {
    match relation.kind {
        ExprKind::Sig(sig) => format!("the signature `{}`", model[sig].name),
        ExprKind::Field(field) => format!("the field `{}`", model[field].name),
        _ => String::new(),
    }
}

/// For a relation of which it is not known that more than the scopes are to blame.
fn unseen(model: &Model, relation: &Expr) -> Diagnostic {
    let message = format!("{} is empty within the scope of every command", title(model, relation));
    Diagnostic::note(Code::EmptySignature, message).at(relation.span)
}

fn warning(probe: &Probe, relation: &Expr, goal: &Expr) -> Diagnostic {
    let model = probe.model;
    let core = probe.query(model, goal, probe.ladder.largest()).and_then(|query| explain::core(&query, false));
    let Ok(core) = core else { return unseen(model, relation) };
    let is_users_fact = |member: &&Member| member.role != Role::Goal && !model.sources.in_library(member.span);
    let facts = core.members.iter().filter(is_users_fact).collect_vec();
    let culprit = if facts.is_empty() { "declarations" } else { "facts" };
    let message = format!("the {culprit} force {} to be empty", title(model, relation));
    let mut warning = Diagnostic::warning(Code::EmptySignature, message).at(relation.span);
    for fact in &facts {
        warning = warning
            .label(fact.span, if facts.len() == 1 { "this rules it out" } else { "together, these rule it out" });
    }
    warning.hint("whatever a command says about it holds for nothing; correct what rules it out")
}
