//! An event: one alternative of the step, with its parameters, guards and effects.

use itertools::Itertools;

use super::inline::{inline, unfold};
use super::reads::When;
use super::time::{Part, Time};
use crate::model::{BinaryOp, Decl, Expr, ExprKind, FieldBody, FuncId, Model, Quantifier, SigId};
use crate::source::Span;

/// One alternative of the step. A predicate that the step calls twice is two events with one origin.
#[derive(Clone, Debug)]
pub struct Event {
    /// The name of its predicate, macro or signature; for an inline event, its text cut short.
    pub name: String,
    pub origin: Origin,
    /// Where the step lists it.
    pub span: Span,
    /// Its name where it is declared; for a macro or an inline event, the same as `span`.
    pub definition: Span,
    /// What is chosen when it occurs, outermost first. The bounds are step formulas, and may act as guards.
    pub decls: Vec<Decl>,
    /// What to print after its name, over the variables of `decls`: the arguments of its call that are not states,
    /// the fields of its atom, or else the variables themselves.
    pub arguments: Vec<Expr>,
    /// Inlined step formulas over the variables of `decls`. The event occurs when all of them hold.
    pub conjuncts: Vec<Conjunct>,
    /// The parts that it mentions in the next state.
    pub written: Vec<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Pred(FuncId),
    Macro,
    /// An atom of this signature stands for the event, and is the variable of one of its `decls`.
    Sig(SigId),
    Inline,
}

#[derive(Clone, Debug)]
pub struct Conjunct {
    /// Its span is that of the line as written.
    pub formula: Expr,
    pub role: Role,
    /// Whether it stands around the event in the step, and not within it.
    pub is_shared: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Says nothing of the next state.
    Guard,
    /// Says that something stays as it is.
    Frame,
    /// Says anything else of the next state.
    Effect,
    /// Picks the atom of an event signature, as `m.pre = s` does. The other conjuncts have `s` in place of `m.pre`.
    Tie,
}

impl Event {
    /// An event that says nothing yet.
    pub(super) fn new(name: String, origin: Origin, span: Span, definition: Span) -> Event {
        Event {
            name,
            origin,
            span,
            definition,
            decls: Vec::new(),
            arguments: Vec::new(),
            conjuncts: Vec::new(),
            written: Vec::new(),
        }
    }

    /// A step formula: the event occurs, for some values of its parameters.
    pub fn occurs(&self) -> Expr {
        self.for_some_parameters(self.body())
    }

    /// All the conjuncts, with the variables of `decls` free.
    pub fn body(&self) -> Expr {
        Expr::all_of(self.conjuncts.iter().map(|conjunct| conjunct.formula.clone()), self.span)
    }

    /// Binds the variables of `decls` in a formula by `some`.
    pub fn for_some_parameters(&self, formula: Expr) -> Expr {
        formula.quantified(Quantifier::Some, &self.decls, self.span)
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &Conjunct> {
        self.conjuncts.iter().filter(move |conjunct| conjunct.role == role)
    }

    /// Whether all that it says of the next state is that things stay as they are.
    pub fn is_stutter(&self) -> bool {
        self.with_role(Role::Effect).next().is_none() && self.with_role(Role::Frame).next().is_some()
    }

    /// The same event with a parameter for each field of its atom, so that whether it can happen with some value
    /// does not depend on the atoms of one instance. The new variables are added to `model`.
    pub fn with_fields_as_parameters(&self, model: &mut Model) -> Event {
        let mut event = self.clone();
        if matches!(self.origin, Origin::Sig(_)) {
            for at in 0..self.arguments.len() {
                event.choose_field(model, at);
            }
        }
        event
    }

    /// Makes a parameter of an argument `m.f`.
    fn choose_field(&mut self, model: &mut Model, at: usize) {
        let argument = self.arguments[at].clone();
        let span = argument.span;
        let ExprKind::Binary(_, atom, field) = &argument.kind else { return };
        let (&ExprKind::Var(atom), &ExprKind::Field(field)) = (&atom.kind, &field.kind) else { return };
        let FieldBody::Declared(bound) = model[field].body.clone() else { return };
        let this = [(model[model[field].owner].this, model.var_expr(atom, span))];
        let bound = bound.map(&mut |range| range.substituted(&this));
        let var = model.new_var(&model[field].name.clone(), argument.ty.clone(), span);
        self.decls.push(Decl { vars: vec![var], disjoint: false, bound, span: model[field].span });
        let is_use = |node: &Expr| match &node.kind {
            ExprKind::Binary(BinaryOp::Join, left, right) => {
                matches!((&left.kind, &right.kind), (ExprKind::Var(v), ExprKind::Field(f)) if *v == atom && *f == field)
            }
            _ => false,
        };
        for line in &mut self.conjuncts {
            line.formula = line.formula.replaced(&|node| is_use(node).then(|| model.var_expr(var, node.span)));
        }
        self.arguments[at] = model.var_expr(var, span);
        let formula = Expr::formula(ExprKind::Equal(argument.clone(), model.var_expr(var, span)), span);
        self.conjuncts.push(Conjunct { formula, role: Role::Tie, is_shared: true });
    }

    /// Adds the lines of a formula. It enters a call that has several, one of them an effect, and takes the
    /// variables of a `some` around an effect as parameters.
    pub(super) fn add(&mut self, time: &Time, formula: &Expr, is_shared: bool) {
        let inlined = inline(time.model, formula);
        let is_effect = time.is_effect(&inlined);
        let is_split = is_effect && has_several_lines(&inlined);
        match (&formula.kind, unfold(time.model, formula)) {
            (ExprKind::And(parts), _) if is_split || !super::choices::is_macro(formula) => {
                for part in parts {
                    self.add(time, part, is_shared);
                }
            }
            (ExprKind::Let { .. }, Some(body)) => self.add(time, &body, is_shared),
            (_, Some(body)) if is_split => self.add(time, &body, is_shared),
            (ExprKind::Quantified { quantifier: Quantifier::Some, decls, body }, _)
                if is_effect && decls.iter().all(|decl| decl.is_first_order() && !self.declares(decl)) =>
            {
                self.declare(time, decls);
                self.add(time, body, is_shared);
            }
            _ => {
                let role = match is_effect {
                    true if time.is_frame(&inlined) => Role::Frame,
                    true => Role::Effect,
                    false => Role::Guard,
                };
                let written = time.reads(&inlined).into_iter().filter(|&(_, when)| when == When::NEXT);
                self.written = self.written.iter().copied().chain(written.map(|(part, _)| part)).unique().collect();
                self.conjuncts.push(Conjunct { formula: inlined, role, is_shared });
            }
        }
    }

    pub(super) fn declare(&mut self, time: &Time, decls: &[Decl]) {
        self.decls.extend(
            decls
                .iter()
                .map(|decl| Decl { bound: decl.bound.map(&mut |range| inline(time.model, range)), ..decl.clone() }),
        );
    }

    fn declares(&self, decl: &Decl) -> bool {
        self.decls.iter().any(|own| own.vars == decl.vars)
    }
}

fn has_several_lines(formula: &Expr) -> bool {
    match &formula.bare().kind {
        ExprKind::And(_) => true,
        ExprKind::Quantified { quantifier: Quantifier::Some, body, .. } => has_several_lines(body),
        _ => false,
    }
}
