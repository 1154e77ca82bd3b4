//! Formulas about steps and traces, which read the same whichever way the model writes time.

use super::Machine;
use super::laws::Law;
use super::time::{Order, Part, Time};
use crate::model::{Decl, Expr, ExprKind, Model, Paragraph, Quantifier, TemporalBinaryOp, TemporalOp, UnaryOp};
use crate::source::Span;

impl Time<'_> {
    /// In a step formula, the atom of the present state (0) or of a later one. `None` in a model with `var`.
    pub fn state(&self, offset: i32) -> Option<Expr> {
        let order = self.order.as_ref()?;
        let now = self.model.var_expr(order.now, self.model[order.sig].span);
        Some((0..offset).fold(now, |state, _| state.joined(&order.next)))
    }

    /// The part itself: with an order, it has its column of states.
    pub fn relation(&self, part: Part) -> Expr {
        match part {
            Part::Sig(sig) => self.model.sig_expr(sig, self.model[sig].span),
            Part::Field(field) => self.model.field_expr(field, self.model[field].span),
        }
    }

    /// A step formula: the part is the same in the next state.
    pub fn unchanged(&self, part: Part) -> Expr {
        let relation = self.relation(part);
        let span = relation.span;
        let same = |value: &dyn Fn(&Expr) -> Expr| match [self.state(1), self.state(0)] {
            [Some(next), Some(now)] => ExprKind::Equal(value(&next), value(&now)),
            _ => ExprKind::Equal(relation.unary(UnaryOp::Prime), relation.clone()),
        };
        match (part, self.state_column(part)) {
            (Part::Field(field), Some(1)) if relation.ty.arity() > 2 => {
                let owner = self.model[field].owner;
                let row = self.model.var_expr(self.model[owner].this, span).joined(&relation);
                let each = Decl::atom_of(self.model[owner].this, self.model.sig_expr(owner, span));
                let body = Expr::formula(same(&|state| state.joined(&row)), span);
                body.quantified(Quantifier::All, &[each], span)
            }
            (_, Some(0)) => Expr::formula(same(&|state| state.joined(&relation)), span),
            _ => Expr::formula(same(&|state| relation.joined(state)), span),
        }
    }

    /// A step formula: nothing changes.
    pub fn stutters(&self, span: Span) -> Expr {
        Expr::all_of(self.parts.iter().map(|&part| self.unchanged(part)), span)
    }

    /// Reads a step formula, or an expression of any sort, at the step from the state with this number, counted from 0.
    pub fn at_step(&self, index: usize, expr: Expr) -> Expr {
        let Some(order) = &self.order else {
            return (0..index).fold(expr, |expr, _| expr.in_next_state());
        };
        let state = (0..index).fold(order.first.clone(), |state, _| state.joined(&order.next));
        let (ty, span) = (expr.ty.clone(), expr.span);
        Expr::new(ExprKind::Let { var: order.now, value: state, body: expr }, ty, span)
    }

    /// Closes a step formula: it holds at some step.
    pub fn at_some_step(&self, formula: Expr) -> Expr {
        match &self.order {
            None => formula.temporal(TemporalOp::Eventually),
            Some(order) => order.quantify(Quantifier::Some, order.all_but_last(self.model), formula),
        }
    }

    /// Closes a step formula: it holds at the first `count` steps, of which an order must have as many.
    pub fn for_first_steps(&self, count: usize, formula: &Expr) -> Expr {
        Expr::all_of((0..count).map(|index| self.at_step(index, formula.clone())), formula.span)
    }

    /// Closes two step formulas: `goal` holds at some step, and `step` at each one before it.
    pub fn until(&self, step: Expr, goal: Expr) -> Expr {
        let span = goal.span;
        let (Some(order), Some(now)) = (&self.order, self.state(0)) else {
            return Expr::formula(ExprKind::TemporalBinary(TemporalBinaryOp::Until, step, goal), span);
        };
        let earlier = order.next.unary(UnaryOp::Closure).joined(&now);
        let before = order.quantify(Quantifier::All, earlier, step);
        self.at_some_step(Expr::all_of([goal, before], span))
    }
}

impl Order {
    fn all_but_last(&self, model: &Model) -> Expr {
        self.next.joined(&model.sig_expr(self.sig, self.next.span))
    }

    fn quantify(&self, quantifier: Quantifier, states: Expr, formula: Expr) -> Expr {
        let span = formula.span;
        formula.quantified(quantifier, &[Decl::atom_of(self.now, states)], span)
    }
}

impl Machine<'_> {
    /// A step formula: all that is asked of every step.
    pub fn transition(&self) -> Expr {
        Expr::all_of(self.step_formulas().cloned(), self.step().span)
    }

    /// The model with just these laws, premises among them, as the user's facts.
    pub fn keeping(&self, is_kept: impl Fn(&Law) -> bool) -> Model {
        let mut model = self.time.model.without_facts();
        let kept = self.laws.iter().filter(|law| is_kept(law));
        model.facts.extend(kept.map(|law| Paragraph { name: None, span: law.span, body: law.formula.clone() }));
        model
    }
}

impl Model {
    /// The model with its declarations and the library's facts only.
    pub fn without_facts(&self) -> Model {
        let mut bare = self.clone();
        bare.facts.retain(|fact| self.sources.in_library(fact.span));
        for sig in bare.sigs.iter_mut().filter(|sig| !self.sources.in_library(sig.span)) {
            sig.fact = None;
        }
        bare
    }
}
