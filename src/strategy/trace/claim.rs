//! Takes a check apart into its premises and its goal, and collects what the facts say about time.

use itertools::Itertools;

use super::layout::Layout;
use super::obstacle;
use crate::model::machine::Part;
use crate::model::{Command, Context, Expr, ExprKind, FuncId, Model};
use crate::problem::Halt;
use crate::source::Span;

/// One conjunct of the premise.
#[derive(Clone)]
pub struct Premise {
    /// Closed.
    pub formula: Expr,
    /// The conjunct of the check that it was reached from, which may be a call.
    pub stated_at: Span,
    /// The predicate in which it is written.
    pub home: Option<FuncId>,
}

/// `premises implies goal`
pub struct Claim {
    pub premises: Vec<Premise>,
    /// Closed.
    pub goal: Expr,
}

impl Claim {
    /// The command must not be recursive.
    pub fn of(model: &Model, command: &Command) -> Result<Claim, Halt> {
        let mut premises = Vec::new();
        let mut context = Context::default();
        let mut rest = command.formula.bare();
        let mut goal = rest.clone();
        loop {
            if let ExprKind::Implies(premise, conclusion) = &rest.kind {
                for part in premise.conjuncts() {
                    add_conjuncts(
                        model,
                        &context,
                        part,
                        Premise { formula: part.clone(), stated_at: part.span, home: None },
                        &mut premises,
                    );
                }
                rest = conclusion.bare();
                goal = context.somewhere(rest.clone());
            } else if let Some((inner, body)) = context.enter(model, rest) {
                context = inner;
                rest = body.bare();
            } else if premises.is_empty() {
                // In any other form a strategy could hide in the goal, where breaking it would count as a win.
                return Err(obstacle("the check does not have the form `start and strategy implies goal`", rest.span));
            } else {
                return Ok(Claim { premises, goal });
            }
        }
    }
}

/// `outer` says where the formula stands.
fn add_conjuncts(model: &Model, context: &Context, formula: &Expr, outer: Premise, found: &mut Vec<Premise>) {
    if let ExprKind::And(parts) = &formula.kind {
        for part in parts {
            add_conjuncts(model, context, part, outer.clone(), found);
        }
    } else if let Some((inner, body)) = context.enter(model, formula) {
        add_conjuncts(model, &inner, body, Premise { home: formula.callee().or(outer.home), ..outer }, found);
    } else {
        found.push(Premise { formula: context.somewhere(formula.clone()), ..outer });
    }
}

/// The conjuncts of the user's facts and declarations that speak of time, less those that the layout itself ensures.
pub fn timed_laws(layout: &Layout) -> Vec<Expr> {
    let model = layout.model;
    let is_relevant = |law: &Expr| !model.sources.in_library(law.span) && layout.mentions_time(law);
    let is_said_by_slot = |law: &Expr| {
        let mut complete = layout.slots.iter().filter(|slot| slot.is_complete);
        complete.any(|slot| matches!(slot.part, Part::Field(field) if model[field].span == law.span))
    };
    let parts_top_level_sigs = |law: &Expr| {
        let is_top_level = |node: &&Expr| matches!(node.kind, ExprKind::Sig(sig) if model[sig].is_top_level());
        matches!(law.kind, ExprKind::Disjoint(_)) && model.nodes([law]).iter().any(is_top_level)
    };
    let mut declarations = model.clone();
    declarations.facts.clear();
    let declared = declarations.laws(false).into_iter().map(|law| law.formula);
    let declared = declared.filter(|law| is_relevant(law) && !is_said_by_slot(law) && !parts_top_level_sigs(law));
    let declared = declared.map(|law| if layout.is_ordered() { law } else { law.always() });

    let facts = model.facts.iter().flat_map(|fact| fact.body.conjuncts()).filter(|fact| is_relevant(fact));
    declared.chain(facts.flat_map(|fact| Context::default().conjuncts(model, fact))).collect_vec()
}
