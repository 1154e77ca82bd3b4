//! Formulas about steps and traces, which read the same whichever way the model writes time.

use super::Machine;
use super::build;
use super::laws::LawKind;
use super::time::{Order, Part, Time};
use crate::model::{Expr, ExprKind, Model, Quantifier, TemporalBinaryOp, TemporalOp, UnaryOp};
use crate::source::Span;

impl Time<'_> {
    /// In a step formula, the atom of the present state (0) or of a later one. `None` in a model with `var`.
    pub fn state(&self, offset: i32) -> Option<Expr> {
        let order = self.order.as_ref()?;
        let now = build::var(self.model, order.now, self.model[order.sig].span);
        Some((0..offset).fold(now, |state, _| build::join(&state, &order.next)))
    }

    /// The part itself: with an order, it has its column of states.
    pub fn relation(&self, part: Part) -> Expr {
        match part {
            Part::Sig(sig) => build::sig(self.model, sig, self.model[sig].span),
            Part::Field(field) => build::field(self.model, field, self.model[field].span),
        }
    }

    /// A step formula: the part is the same in the next state.
    pub fn unchanged(&self, part: Part) -> Expr {
        let relation = self.relation(part);
        let span = relation.span;
        let same = |value: &dyn Fn(&Expr) -> Expr| match [self.state(1), self.state(0)] {
            [Some(next), Some(now)] => ExprKind::Equal(value(&next), value(&now)),
            _ => ExprKind::Equal(build::unary(UnaryOp::Prime, &relation), relation.clone()),
        };
        match (part, self.state_column(part)) {
            (Part::Field(field), Some(1)) if relation.ty.arity() > 2 => {
                let owner = self.model[field].owner;
                let row = build::join(&build::var(self.model, self.model[owner].this, span), &relation);
                let each = build::decl(self.model[owner].this, build::sig(self.model, owner, span));
                let body = Expr::formula(same(&|state| build::join(state, &row)), span);
                build::quantified(Quantifier::All, vec![each], body, span)
            }
            (_, Some(0)) => Expr::formula(same(&|state| build::join(state, &relation)), span),
            _ => Expr::formula(same(&|state| build::join(&relation, state)), span),
        }
    }

    /// A step formula: nothing changes.
    pub fn stutters(&self, span: Span) -> Expr {
        build::all_of(self.parts.iter().map(|&part| self.unchanged(part)), span)
    }

    /// Reads a step formula, or an expression of any sort, at the step from the state with this number, counted from 0.
    pub fn at_step(&self, index: usize, expr: Expr) -> Expr {
        let Some(order) = &self.order else {
            return (0..index).fold(expr, |expr, _| self.one_later(expr));
        };
        let state = (0..index).fold(order.first.clone(), |state, _| build::join(&state, &order.next));
        let (ty, span) = (expr.ty.clone(), expr.span);
        Expr::new(ExprKind::Let { var: order.now, value: state, body: expr }, ty, span)
    }

    fn one_later(&self, expr: Expr) -> Expr {
        use crate::model::Type;
        let span = expr.span;
        match expr.ty {
            Type::Formula => build::temporal(TemporalOp::After, expr),
            Type::Relation { .. } => build::unary(UnaryOp::Prime, &expr),
            Type::Int => {
                let set = Expr::new(ExprKind::IntToSet(expr), Type::of(crate::model::SigId::INT), span);
                Expr::new(ExprKind::SetToInt(build::unary(UnaryOp::Prime, &set)), Type::Int, span)
            }
        }
    }

    /// Closes a step formula: it holds at some step.
    pub fn at_some_step(&self, formula: Expr) -> Expr {
        match &self.order {
            None => build::temporal(TemporalOp::Eventually, formula),
            Some(order) => order.quantify(Quantifier::Some, order.all_but_last(self.model), formula),
        }
    }

    /// Closes a step formula: it holds at every step.
    pub fn at_every_step(&self, formula: Expr) -> Expr {
        match &self.order {
            None => build::temporal(TemporalOp::Always, formula),
            Some(order) => order.quantify(Quantifier::All, order.all_but_last(self.model), formula),
        }
    }

    /// Closes a step formula: it holds at the first `count` steps, of which an order must have as many.
    pub fn for_first_steps(&self, count: usize, formula: &Expr) -> Expr {
        build::all_of((0..count).map(|index| self.at_step(index, formula.clone())), formula.span)
    }

    /// Closes two step formulas: `goal` holds at some step, and `step` at each one before it.
    pub fn until(&self, step: Expr, goal: Expr) -> Expr {
        let span = goal.span;
        let (Some(order), Some(now)) = (&self.order, self.state(0)) else {
            return Expr::formula(ExprKind::TemporalBinary(TemporalBinaryOp::Until, step, goal), span);
        };
        let earlier = build::join(&build::unary(UnaryOp::Closure, &order.next), &now);
        let before = order.quantify(Quantifier::All, earlier, step);
        self.at_some_step(build::all_of([goal, before], span))
    }
}

impl Order {
    fn all_but_last(&self, model: &Model) -> Expr {
        build::join(&self.next, &build::sig(model, self.sig, self.next.span))
    }

    fn quantify(&self, quantifier: Quantifier, states: Expr, formula: Expr) -> Expr {
        let span = formula.span;
        build::quantified(quantifier, vec![build::decl(self.now, states)], formula, span)
    }
}

impl Machine<'_> {
    /// A step formula: all that is asked of every step.
    pub fn transition(&self) -> Expr {
        build::all_of(self.step_formulas().cloned(), self.step().span)
    }

    /// The model without the facts that speak of every step, so that a goal can ask for some steps only: see
    /// [`Time::for_first_steps`], [`Time::until`] and [`Machine::transition`].
    pub fn without_steps(&self) -> Model {
        self.keeping(|law| !law.is_premise && !matches!(law.kind, LawKind::Step(_)))
    }

    /// The model with just these laws, premises among them, as the user's facts.
    pub fn keeping(&self, is_kept: impl Fn(&super::Law) -> bool) -> Model {
        let mut model = self.time.model.clone();
        let sources = &self.time.model.sources;
        model.facts.retain(|fact| sources.in_library(fact.span));
        for sig in model.sigs.iter_mut().filter(|sig| !sources.in_library(sig.span)) {
            sig.fact = None;
        }
        let kept = self.laws.iter().filter(|law| is_kept(law));
        model.facts.extend(kept.map(|law| crate::model::Paragraph {
            name: None,
            span: law.span,
            body: law.formula.clone(),
        }));
        model
    }
}
