//! Splits the facts and premises into conjuncts, and tells what each speaks of: the start, every state or every step.

use super::inline::{inline, is_small, unfold};
use super::reads::When;
use super::time::{Landmark, Time};
use crate::model::{BinaryOp, CommandKind, Decl, Expr, ExprKind, Goal, Quantifier, SigId, TemporalOp, VarId};
use crate::source::Span;

/// One conjunct of a fact, or of a premise of the command.
#[derive(Clone, Debug)]
pub struct Law {
    pub kind: LawKind,
    /// The conjunct as a closed formula.
    pub formula: Expr,
    pub span: Span,
    /// The conjunct of the fact or the premise that it was reached from, which may be a call.
    pub stated_at: Span,
    pub is_premise: bool,
}

#[derive(Clone, Debug)]
pub enum LawKind {
    /// Speaks of nothing that changes.
    Static,
    Start,
    /// This step formula, which does not look ahead, holds in every state.
    Invariant(Expr),
    /// This step formula holds at every step. Its calls are not inlined.
    Step(Expr),
    Other,
}

/// `None` if a fact is too large to read.
pub fn of(time: &Time, goal: &Goal) -> Option<Vec<Law>> {
    let model = time.model;
    let mut reader = Reader { time, laws: Vec::new(), is_premise: false };
    for fact in model.facts.iter().filter(|fact| !model.sources.in_library(fact.span)) {
        is_small(model, &fact.body).then(|| reader.conjuncts(&fact.body, None))?;
    }
    for sig in model.sig_ids().filter(|&sig| !model.sources.in_library(model[sig].span)) {
        if let Some(fact) = &model[sig].fact {
            is_small(model, fact).then(|| reader.sig_fact(sig, fact))?;
        }
    }
    reader.is_premise = true;
    if is_small(model, &goal.formula) {
        match goal.kind {
            CommandKind::Run => reader.conjuncts(&goal.formula, None),
            CommandKind::Check => reader.premises(&goal.formula),
        }
    }
    Some(reader.laws)
}

struct Reader<'a> {
    time: &'a Time<'a>,
    laws: Vec<Law>,
    is_premise: bool,
}

impl Reader<'_> {
    /// Reads what a claim assumes.
    fn premises(&mut self, claim: &Expr) {
        match &claim.bare().kind {
            ExprKind::Implies(premise, conclusion) => {
                self.conjuncts(premise, None);
                self.premises(conclusion);
            }
            ExprKind::Not(premise) => self.conjuncts(premise, None),
            _ => {
                if let Some(body) = unfold(self.time.model, claim.bare()) {
                    self.premises(&body);
                }
            }
        }
    }

    fn conjuncts(&mut self, formula: &Expr, call: Option<Span>) {
        if let ExprKind::And(parts) = &formula.kind {
            for part in parts {
                self.conjuncts(part, call);
            }
        } else if let Some(body) = unfold(self.time.model, formula) {
            self.conjuncts(&body, call.or(Some(formula.span)));
        } else {
            self.add(formula.clone(), call.unwrap_or(formula.span));
        }
    }

    fn sig_fact(&mut self, sig: SigId, fact: &Expr) {
        let model = self.time.model;
        let conjuncts = match &fact.bare().kind {
            ExprKind::And(parts) => parts.as_slice(),
            _ => std::slice::from_ref(fact.bare()),
        };
        for conjunct in conjuncts {
            let span = conjunct.span;
            let this = Decl::atom_of(model[sig].this, model.sig_expr(sig, span));
            let mut formula = conjunct.quantified(Quantifier::All, &[this], span);
            if self.time.order.is_none() {
                formula = formula.temporal(TemporalOp::Always);
            }
            self.add(formula, span);
        }
    }

    fn add(&mut self, formula: Expr, stated_at: Span) {
        let time = self.time;
        let inlined = inline(time.model, &formula);
        let repeated = if time.order.is_some() { for_every_state(time, &formula) } else { always(time, &formula) };
        let kind = match repeated.map(|body| (inline(time.model, &body), body)) {
            _ if time.states(&inlined).is_empty() => LawKind::Static,
            _ if time.is_about_start(&inlined) => LawKind::Start,
            Some((inlined, body)) if time.is_effect(&inlined) => LawKind::Step(body),
            Some((inlined, _)) if !time.looks_ahead(&inlined) => LawKind::Invariant(inlined),
            _ => LawKind::Other,
        };
        self.laws.push(Law { kind, span: formula.span, formula, stated_at, is_premise: self.is_premise });
    }
}

/// The `F` of `always F`. An `all` over what does not change may stand in front, and moves inside.
fn always(time: &Time, formula: &Expr) -> Option<Expr> {
    match &formula.bare().kind {
        ExprKind::Temporal(TemporalOp::Always, body) => Some(body.clone()),
        ExprKind::Quantified { quantifier: Quantifier::All, decls, body } => {
            let range = Expr::all_of([], body.span).quantified(Quantifier::All, decls, body.span);
            let is_fixed = time.reads(&inline(time.model, &range)).is_empty();
            let body = always(time, body).filter(|_| is_fixed)?;
            Some(body.quantified(Quantifier::All, decls, formula.span))
        }
        _ => always(time, &unfold(time.model, formula.bare())?),
    }
}

/// The `F` of `all s: State - last | F` and its like, as a step formula.
fn for_every_state(time: &Time, formula: &Expr) -> Option<Expr> {
    let (decls, body) = universal_prefix(formula)?;
    let (states, others): (Vec<Decl>, Vec<Decl>) =
        decls.into_iter().partition(|decl| decl.range().is_some_and(|range| time.is_state(range)));
    let vars: Vec<(VarId, &Expr)> =
        states.iter().flat_map(|decl| decl.vars.iter().filter_map(|&var| Some((var, decl.range()?)))).collect();
    let placements: &[&[i32]] = match vars.len() {
        1 => &[&[0], &[1]],
        2 => &[&[0, 1], &[1, 0]],
        _ => return None,
    };
    let place = |offsets: &&[i32]| {
        let values: Vec<(VarId, Expr)> =
            vars.iter().zip(*offsets).map(|(&(var, _), &at)| Some((var, time.state(at)?))).collect::<Option<_>>()?;
        let ranges = vars.iter().zip(&values).map(|((_, range), (_, state))| state.is_in(range));
        let (conditions, rest) = conditions(time, &body);
        let conditions = ranges.chain(conditions).map(|it| inline(time.model, &it.substituted(&values)));
        let (settled, open): (Vec<Expr>, Vec<Expr>) = conditions.partition(|it| holds_at_every_step(time, it));
        let is_tied = vars.len() == 1 || settled.iter().any(|condition| ties_two_states(time, condition));
        let mut body = rest;
        if !open.is_empty() {
            body = Expr::formula(ExprKind::Implies(Expr::all_of(open, body.span), body.clone()), formula.span);
        }
        if !others.is_empty() {
            body = body.quantified(Quantifier::All, &others, formula.span);
        }
        let body = body.substituted(&values);
        let looks_back = time.states(&inline(time.model, &body)).contains(&When::Step(-1));
        (is_tied && !looks_back).then_some(body)
    };
    placements.iter().find_map(place)
}

/// The declarations of the `all`s that a formula starts with, and what follows them.
fn universal_prefix(formula: &Expr) -> Option<(Vec<Decl>, Expr)> {
    let ExprKind::Quantified { quantifier: Quantifier::All, decls, body } = &formula.bare().kind else { return None };
    let (inner, body) = universal_prefix(body).unwrap_or((Vec::new(), body.clone()));
    Some(([decls.clone(), inner].concat(), body))
}

/// Splits `A and B implies F`, or `s = last or F`, into its conditions and `F`.
fn conditions(time: &Time, formula: &Expr) -> (Vec<Expr>, Expr) {
    let formula = formula.bare();
    let is_end = |it: &Expr| holds_at_every_step(time, &inline(time.model, it).negated());
    match &formula.kind {
        ExprKind::Let { .. } => conditions(time, &unfold(time.model, formula).unwrap_or_else(|| formula.clone())),
        ExprKind::Implies(condition, rest) => match &condition.bare().kind {
            ExprKind::And(parts) => (parts.clone(), rest.clone()),
            _ => (vec![condition.clone()], rest.clone()),
        },
        ExprKind::Or(parts) if parts.iter().any(is_end) => {
            let rest = parts.iter().filter(|part| !is_end(part)).cloned().collect();
            (Vec::new(), Expr::formula(ExprKind::Or(rest), formula.span))
        }
        _ => (Vec::new(), formula.clone()),
    }
}

/// Whether a condition only says that there is a step here, as `s != last`, `some s.next` and `t = s.next` do.
fn holds_at_every_step(time: &Time, condition: &Expr) -> bool {
    use Landmark::*;
    let is_at = |state: &Expr, when: When| time.position(state) == Some(when);
    match &condition.bare().kind {
        ExprKind::Size(Quantifier::Some | Quantifier::One, state) => {
            is_at(state, When::NEXT) || is_at(state, When::NOW)
        }
        ExprKind::Not(inner) => match (&inner.bare().kind, &inner.bare().children()[..]) {
            (ExprKind::Size(Quantifier::No, _), [state]) => time.is_state(state) && is_successor(time, state),
            (ExprKind::Equal(..) | ExprKind::In(..), [a, b]) => [(a, b), (b, a)].iter().any(|(state, end)| {
                let end = time.landmark(end);
                (end == Some(Last) && !is_at(state, When::NEXT) && matches!(state.kind, ExprKind::Var(_)))
                    || (end == Some(First) && is_at(state, When::NEXT))
            }),
            _ => false,
        },
        ExprKind::In(state, bound) => match bound.plain().and_then(|range| time.landmark(range)) {
            Some(Every) => time.is_state(state),
            Some(AllButLast) => is_at(state, When::NOW),
            Some(AllButFirst) => is_at(state, When::NEXT),
            _ => ties_two_states(time, condition),
        },
        _ => ties_two_states(time, condition),
    }
}

fn is_successor(time: &Time, state: &Expr) -> bool {
    matches!(&state.kind, ExprKind::Binary(BinaryOp::Join, _, next) if time.landmark(next) == Some(Landmark::Next))
}

/// Whether a condition is `t = s.next`, `t in s.next` or `s -> t in next`, and true by the choice of `s` and `t`.
pub fn ties_two_states(time: &Time, condition: &Expr) -> bool {
    let condition = condition.bare();
    let (ExprKind::Equal(..) | ExprKind::In(..), &[a, b]) = (&condition.kind, &condition.children()[..]) else {
        return false;
    };
    match &a.kind {
        ExprKind::Binary(BinaryOp::Product, from, to) => {
            let ends = [time.position(from), time.position(to)];
            time.landmark(b) == Some(Landmark::Next) && ends == [Some(When::NOW), Some(When::NEXT)]
        }
        _ => matches!(time.position(a), Some(When::Step(_))) && time.position(a) == time.position(b),
    }
}
