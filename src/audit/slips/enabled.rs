//! When an event can happen, as a formula about the present state alone.
//!
//! The exact condition quantifies over the next state, which the solver cannot do under a negation. So equations such
//! as `f' = f + x` put their right side in place of `f'`, and whatever still speaks of the next state is taken to be
//! satisfiable. The result holds wherever the event can happen, and perhaps elsewhere. Where it fails for every event,
//! the state surely has no successor.

use super::footprint::Access;
use super::successor::{ahead, declarations, obligations, with_next};
use crate::model::machine::{Event, LawKind, Machine, Part, Role, Time, When};
use crate::model::{BinaryOp, Decl, Expr, ExprKind, Model, Quantifier, Type, VarId};

pub struct Enabled {
    pub decls: Vec<Decl>,
    /// Step formulas over the variables of `decls`: the guards, and then what follows from the effects and the facts.
    pub conditions: Vec<Expr>,
}

impl Enabled {
    /// Adds to `model` the variables that stand for the fields of an event's atom.
    pub fn of(machine: &Machine, event: &Event, model: &mut Model) -> Enabled {
        let time = &machine.time;
        let event = event.with_fields_as_parameters(model);
        let mut decls = event.decls.clone();
        let guards = event.with_role(Role::Guard);
        let effects = event.conjuncts.iter().filter(|line| matches!(line.role, Role::Effect | Role::Frame));
        let lines: Vec<Expr> = guards.chain(effects).map(|line| line.formula.clone()).collect();

        let mut weakener = Weakener { inputs: inputs(machine), time, unknown: Vec::new() };
        decls.retain(|decl| weakener.admits(decl));
        let mut values = Vec::new();
        let mut conditions = Vec::new();
        for line in lines {
            match definition(time, &line).filter(|(part, _)| values.iter().all(|(other, _)| other != part)) {
                Some(value) => values.push(value),
                None => conditions.push(line),
            }
        }
        conditions.extend(obligations(machine));
        if time.order.is_none() {
            conditions.extend(declarations(time).iter().map(|law| ahead(time, law)));
        }
        let conditions = conditions.iter().map(|it| weakener.weaken(&with_next(time, it, &values), true));
        Enabled { decls, conditions: conditions.filter(|it| !it.conjuncts().is_empty()).collect() }
    }

    /// A step formula: the first `count` conditions hold, for some values of the parameters.
    pub fn meets(&self, count: usize, event: &Event) -> Expr {
        let conditions = Expr::all_of(self.conditions[..count].iter().cloned(), event.span);
        conditions.quantified(Quantifier::Some, &self.decls, event.span)
    }
}

/// The parts that no event sets and no invariant defines. They are chosen freely in each state, as a parameter is.
fn inputs(machine: &Machine) -> Vec<Part> {
    let time = &machine.time;
    let invariants = machine.laws.iter().filter_map(|law| match &law.kind {
        LawKind::Invariant(body) => Some(body),
        _ => None,
    });
    let nodes = time.model.nodes(invariants).into_iter();
    let equations = nodes.filter(|node| matches!(node.kind, ExprKind::Equal(..) | ExprKind::Iff(..)));
    let defined: Vec<Part> = equations.flat_map(|equation| time.reads(equation)).map(|(part, _)| part).collect();
    time.parts.iter().copied().filter(|&part| !machine.is_written(part) && !defined.contains(&part)).collect()
}

/// The value that a line gives to a whole part in the next state, if it can be worked out in the present one.
fn definition(time: &Time, line: &Expr) -> Option<(Part, Expr)> {
    let (target, value) = match &line.bare().kind {
        ExprKind::Equal(left, right) if !time.looks_ahead(right) => (left, right.clone()),
        ExprKind::Equal(left, right) if !time.looks_ahead(left) => (right, left.clone()),
        ExprKind::Size(Quantifier::No, target) => {
            let ty = Type::Relation { arity: target.ty.arity(), products: Vec::new() };
            (target, Expr::new(ExprKind::Empty, ty, line.span))
        }
        _ => return None,
    };
    let access = Access::of(time, target, time.outermost())?;
    if access.when != When::NEXT || !access.narrowed.is_empty() {
        return None;
    }
    Some((access.part, access.owner.map_or(value.clone(), |owner| owner.binary(BinaryOp::Product, value))))
}

struct Weakener<'a> {
    inputs: Vec<Part>,
    time: &'a Time<'a>,
    /// The parameters whose values cannot be listed in the present state.
    unknown: Vec<VarId>,
}

impl Weakener<'_> {
    fn admits(&mut self, decl: &Decl) -> bool {
        let mut is_known = decl.is_first_order();
        decl.bound
            .shape
            .for_each_expr(&mut |range| is_known &= self.is_known(range) && !self.time.has_states(&range.ty));
        if !is_known {
            self.unknown.extend(&decl.vars);
        }
        is_known
    }

    fn is_known(&self, expr: &Expr) -> bool {
        let is_unknown = |node: &&Expr| matches!(node.kind, ExprKind::Var(var) if self.unknown.contains(&var));
        let reads_input = self.time.reads(expr).iter().any(|(part, _)| self.inputs.contains(part));
        !reads_input && !self.time.looks_ahead(expr) && !self.time.model.nodes([expr]).iter().any(is_unknown)
    }

    /// A formula about what is known that follows from this one; unless `is_positive`, one from which this follows.
    fn weaken(&self, formula: &Expr, is_positive: bool) -> Expr {
        let span = formula.span;
        let ranges_are_known = || formula.children().into_iter().rev().skip(1).all(|range| self.is_known(range));
        let kind = match &formula.kind {
            _ if self.is_known(formula) => return formula.clone(),
            ExprKind::And(_) | ExprKind::Or(_) => formula.kind.map(&mut |part| self.weaken(part, is_positive)),
            ExprKind::Not(inner) => ExprKind::Not(self.weaken(inner, !is_positive)),
            ExprKind::Implies(a, b) => ExprKind::Implies(self.weaken(a, !is_positive), self.weaken(b, is_positive)),
            ExprKind::If { condition, then, otherwise } if self.is_known(condition) => ExprKind::If {
                condition: condition.clone(),
                then: self.weaken(then, is_positive),
                otherwise: self.weaken(otherwise, is_positive),
            },
            ExprKind::Quantified { quantifier: quantifier @ (Quantifier::All | Quantifier::Some), decls, body }
                if decls.iter().all(Decl::is_first_order) && ranges_are_known() =>
            {
                ExprKind::Quantified {
                    quantifier: *quantifier,
                    decls: decls.clone(),
                    body: self.weaken(body, is_positive),
                }
            }
            _ if is_positive => ExprKind::And(Vec::new()),
            _ => ExprKind::Or(Vec::new()),
        };
        Expr::formula(kind, span)
    }
}
