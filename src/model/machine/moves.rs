//! Reads `some m: Move | m.pre = s and m.post = s.next` as one event for each kind of move.
//!
//! What the facts say of every atom of that kind becomes part of the event, with the states in place of `m.pre` and
//! `m.post`. After that it looks like an event that was written as a predicate.

use itertools::Itertools;

use super::inline::{inline, unfold};
use super::laws::Law;
use super::reads::When;
use super::time::Time;
use crate::model::{BinaryOp, Decl, Expr, ExprKind, FieldId, Model, Quantifier, SigId, VarId};

/// One kind of move.
pub struct Move {
    pub sig: SigId,
    pub decls: Vec<Decl>,
    pub ties: Vec<Expr>,
    /// Its fields, less those that point at states.
    pub arguments: Vec<Expr>,
    pub body: Expr,
}

impl Time<'_> {
    /// Whether a field points at a state and belongs to a signature of moves: one with two such fields, or with facts.
    pub fn is_link_of_move(&self, field: FieldId) -> bool {
        let model = self.model;
        let owner = model[field].owner;
        let has_facts = || model.sig_ids().any(|sig| is_within(model, sig, owner) && model[sig].fact.is_some());
        self.links.contains(&field)
            && (self.links.iter().filter(|&&link| model[link].owner == owner).count() > 1 || has_facts())
    }
}

impl Move {
    /// The moves that a step formula chooses between, if it asks for a move from the present state.
    pub fn all_of(time: &Time, laws: &[Law], formula: &Expr) -> Option<Vec<Move>> {
        let model = time.model;
        let (decls, conjuncts) = match &formula.kind {
            ExprKind::Quantified { quantifier: Quantifier::Some | Quantifier::One, decls, body } => {
                (decls.clone(), lines(model, body))
            }
            ExprKind::Size(Quantifier::Some | Quantifier::One, set) if !time.links.is_empty() => {
                let sig = sig_of(model, set)?;
                let atom = model.var_expr(model[sig].this, set.span);
                let decl = Decl::atom_of(model[sig].this, model.sig_expr(sig, set.span));
                (vec![decl], memberships(&atom, &inline(model, set)))
            }
            _ => return None,
        };
        let (var, family) = decls.iter().find_map(|decl| {
            let sig = sig_of(model, decl.range()?)?;
            let has_link = |&link: &FieldId| time.is_link_of_move(link) && is_within(model, sig, model[link].owner);
            time.links.iter().any(has_link).then_some((decl.vars[0], sig))
        })?;
        let atom = model.var_expr(var, formula.span);
        let kinds = model.sig_ids().filter(|&sig| is_within(model, sig, family));
        let kinds = kinds.filter(|&sig| !model[sig].is_abstract || model[sig].children.is_empty());
        let one_kind = |sig: SigId| {
            let mut lines = [conjuncts.clone(), facts_about(model, laws, sig, &atom)].concat();
            let mut ties = untie(time, var, &mut lines);
            if ties.is_empty() {
                return None;
            }
            ties.push(atom.is_in(&model.sig_expr(sig, atom.span)));
            let others = model[sig].children.iter().map(|&child| model.sig_expr(child, atom.span));
            ties.extend(others.map(|child| atom.is_in(&child).negated()));
            let fields = model.field_ids().filter(|&id| is_within(model, sig, model[id].owner));
            let fields = fields.filter(|&id| !time.has_states(&atom.joined(&model.field_expr(id, atom.span)).ty));
            let arguments = fields.map(|id| atom.joined(&model.field_expr(id, atom.span))).collect();
            Some(Move { sig, decls: decls.clone(), ties, arguments, body: Expr::all_of(lines, formula.span) })
        };
        kinds.map(one_kind).collect()
    }
}

/// Takes out each line `m.link = state`, and puts the state in place of `m.link` in the others.
fn untie(time: &Time, var: VarId, lines: &mut Vec<Expr>) -> Vec<Expr> {
    let link_of = |expr: &Expr| match &expr.kind {
        ExprKind::Binary(BinaryOp::Join, atom, field) => match (&atom.kind, &field.kind) {
            (ExprKind::Var(atom), ExprKind::Field(field)) if *atom == var && time.links.contains(field) => Some(*field),
            _ => None,
        },
        _ => None,
    };
    let tie = |line: &Expr| {
        let line = line.bare();
        let (ExprKind::Equal(..) | ExprKind::In(..), &[a, b]) = (&line.kind, &line.children()[..]) else { return None };
        [(a, b), (b, a)].into_iter().find_map(|(link, state)| {
            let is_placed = matches!(time.position(state), Some(When::NOW | When::NEXT));
            Some((link_of(link).filter(|_| is_placed)?, state.clone()))
        })
    };
    let mut ties = Vec::new();
    while let Some((at, (link, state))) = lines.iter().enumerate().find_map(|(at, line)| Some((at, tie(line)?))) {
        ties.push(lines.remove(at));
        for line in lines.iter_mut() {
            *line = line.replaced(&|node| (link_of(node) == Some(link)).then(|| state.clone()));
        }
    }
    // What is left of `post = pre.next` says nothing.
    lines.retain(|line| !super::laws::ties_two_states(time, line));
    ties
}

/// The lines of each fact `all m: S | …` that covers the signature, for this atom.
fn facts_about(model: &Model, laws: &[Law], sig: SigId, atom: &Expr) -> Vec<Expr> {
    let about = |law: &Law| {
        let ExprKind::Quantified { quantifier: Quantifier::All, decls, body } = &law.formula.kind else { return None };
        let (decl, var) = (decls.iter().exactly_one().ok()?, decls[0].vars.iter().exactly_one().ok()?);
        let covers = is_within(model, sig, decl.bound.plain_sig()?);
        covers.then(|| lines(model, &body.substituted(&[(*var, atom.clone())])))
    };
    laws.iter().filter(|law| !law.is_premise).filter_map(about).flatten().collect()
}

/// The conjuncts of a formula. Calls that take a move are inlined, since they hide its links.
fn lines(model: &Model, formula: &Expr) -> Vec<Expr> {
    match (&formula.kind, unfold(model, formula)) {
        (ExprKind::And(parts), _) => parts.iter().flat_map(|part| lines(model, part)).collect(),
        (_, Some(body)) => lines(model, &body),
        _ => vec![inline(model, formula)],
    }
}

/// Says that the atom is in a set such as `pre.s & post.t`, as `m.pre = s` and `m.post = t`.
fn memberships(atom: &Expr, set: &Expr) -> Vec<Expr> {
    match &set.kind {
        ExprKind::Binary(BinaryOp::Intersection, a, b) => [memberships(atom, a), memberships(atom, b)].concat(),
        ExprKind::Binary(BinaryOp::Join, link, state)
            if matches!(link.kind, ExprKind::Field(_)) && link.ty.arity() == 2 =>
        {
            vec![state.is_in(&atom.joined(link))]
        }
        _ => vec![atom.is_in(set)],
    }
}

/// The smallest primitive signature that holds all of a set.
fn sig_of(model: &Model, set: &Expr) -> Option<SigId> {
    let first = set.ty.products().first().filter(|_| set.ty.arity() == 1)?[0];
    let mut ancestors = std::iter::successors(Some(first), |&sig| model[sig].parent());
    ancestors.find(|&sig| set.ty.products().iter().all(|product| is_within(model, product[0], sig)))
}

fn is_within(model: &Model, sig: SigId, ancestor: SigId) -> bool {
    std::iter::successors(Some(sig), |&sig| model[sig].parent()).contains(&ancestor)
}
