//! All that a model asks of an instance, apart from scopes, as closed formulas.

use itertools::Itertools;

use crate::analysis::formulas::{all_of, is_temporal, nodes};
use crate::eval::obligations;
use crate::model::*;
use crate::source::Span;

/// `check { claim }`, at these scopes.
pub fn checking(claim: Expr, scopes: ScopeSpec) -> Command {
    let (kind, label, span) = (CommandKind::Check, "diff".to_owned(), claim.span);
    Command { kind, label, span, target: Target::Block, formula: claim, scopes, expect: None, previous: None }
}

/// Those of the signatures, the fields and the facts, in that order. Unless `over_time`, they need
/// only make sense of a single state.
pub fn laws(model: &Model, over_time: bool) -> Vec<Expr> {
    let sigs = model.sig_ids().flat_map(|sig| hierarchy(model, sig));
    let fixed = model.sig_ids().filter(|&id| !id.is_builtin() && !model[id].is_var).map(|id| sig(model, id));
    let fixed = fixed.chain(model.field_ids().filter(|&id| !model[id].is_var).map(|id| field(model, id)));
    let steady = fixed.filter(|_| over_time).map(|now| {
        let next = Expr::new(ExprKind::Unary(UnaryOp::Prime, now.clone()), now.ty.clone(), now.span);
        Expr::formula(ExprKind::Equal(next, now.clone()), now.span)
    });
    let idle = Command { kind: CommandKind::Run, ..checking(all_of([], Span::default()), ScopeSpec::default()) };
    let stated = obligations(model, &idle).into_iter().map(|(law, _)| law);
    let laws = sigs.chain(steady).map(always).chain(stated).chain(enum_orders(model));
    let plain = |law: Expr| match &law.kind {
        ExprKind::Temporal(TemporalOp::Always, body) if !over_time && !is_temporal(model, body) => body.clone(),
        _ => law,
    };
    laws.map(plain).collect()
}

/// Says that a relation is empty, in each state if `over_time`.
pub fn unused(relation: Expr, over_time: bool) -> Expr {
    let law = Expr::formula(ExprKind::Size(Quantifier::No, relation.clone()), relation.span);
    if over_time { always(law) } else { law }
}

pub fn sig(model: &Model, id: SigId) -> Expr {
    sig_at(id, model[id].span)
}

pub fn field(model: &Model, id: FieldId) -> Expr {
    Expr::new(ExprKind::Field(id), model[id].ty.clone(), model[id].span)
}

pub fn within(part: Expr, whole: Expr, span: Span) -> Expr {
    Expr::formula(ExprKind::In(part, Bound { multiplicity: Multiplicity::Set, shape: Shape::Plain(whole) }), span)
}

fn always(law: Expr) -> Expr {
    Expr::formula(ExprKind::Temporal(TemporalOp::Always, law.clone()), law.span)
}

fn sig_at(id: SigId, span: Span) -> Expr {
    Expr::new(ExprKind::Sig(id), Type::of(SigId::UNIV), span)
}

/// What the head of a signature says of one state.
fn hierarchy(model: &Model, id: SigId) -> Vec<Expr> {
    let (declared, span) = (&model[id], model[id].span);
    if id.is_builtin() {
        return Vec::new();
    }
    let union = |sigs: &[SigId]| {
        let join = |a, b| Expr::new(ExprKind::Binary(BinaryOp::Union, a, b), Type::of(SigId::UNIV), span);
        sigs.iter().map(|&sig| sig_at(sig, span)).reduce(join)
    };
    let above = match &declared.kind {
        SigKind::Extends(parent) if *parent != SigId::UNIV => union(&[*parent]),
        SigKind::Subset(parents) | SigKind::Union(parents) => union(parents),
        SigKind::Extends(_) | SigKind::Univ => None,
    };
    let mut laws = Vec::from_iter(above.map(|above| within(sig(model, id), above, span)));
    let below = union(&declared.children).filter(|_| declared.is_abstract);
    laws.extend(below.map(|below| within(sig(model, id), below, span)));
    if let Some(parent) = declared.parent() {
        let earlier = model[parent].children.iter().copied().take_while(|&other| other != id).collect_vec();
        let apart = |earlier| Expr::formula(ExprKind::Disjoint(vec![sig(model, id), earlier]), span);
        laws.extend(union(&earlier).map(apart));
    }
    let size = match declared.multiplicity {
        Multiplicity::One => Some(Quantifier::One),
        Multiplicity::Lone => Some(Quantifier::Lone),
        Multiplicity::Some => Some(Quantifier::Some),
        Multiplicity::Set => None,
    };
    laws.extend(size.map(|size| Expr::formula(ExprKind::Size(size, sig(model, id)), span)));
    laws
}

/// The values of each `enum` follow each other as they are written.
fn enum_orders(model: &Model) -> Vec<Expr> {
    let mut laws = Vec::new();
    for node in nodes(model, model.facts.iter().map(|fact| &fact.body)) {
        let ExprKind::TotalOrder { set, next, .. } = &node.kind else { continue };
        let ExprKind::Sig(id) = set.kind else { continue };
        let span = model[id].span;
        for [&value, &follower] in model[id].children.iter().filter(|_| model[id].is_enum).array_windows() {
            let after = ExprKind::Binary(BinaryOp::Join, sig_at(value, span), next.clone());
            let after = Expr::new(after, Type::of(id), span);
            laws.push(Expr::formula(ExprKind::Equal(after, sig_at(follower, span)), span));
        }
    }
    laws
}
