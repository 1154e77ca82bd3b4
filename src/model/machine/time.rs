//! What the states of a model are, and what changes from one to the next.

use itertools::Itertools;

use crate::model::{
    BinaryOp, Command, Expr, ExprKind, FieldBody, FieldId, Goal, Model, Multiplicity, SigId, Type, UnaryOp, VarId,
};

/// Something that changes from state to state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Part {
    Sig(SigId),
    Field(FieldId),
}

/// An ordered signature whose atoms are the states.
#[derive(Clone, Debug)]
pub struct Order {
    pub sig: SigId,
    /// The field that holds its first atom.
    pub first_field: FieldId,
    /// The field that holds its successor relation.
    pub next_field: FieldId,
    pub first: Expr,
    pub next: Expr,
    /// In a step formula, the state before the step.
    pub now: VarId,
}

/// How a model writes time.
#[derive(Clone)]
pub struct Time<'a> {
    pub model: &'a Model,
    /// The `var` signatures and fields, or else the fields that have a column of states.
    pub parts: Vec<Part>,
    /// `None` in a model with `var`.
    pub order: Option<Order>,
    /// The fields that each point at one state, as the `pre` and `post` of a move do.
    pub links: Vec<FieldId>,
}

/// An expression that an order defines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Landmark {
    Every,
    First,
    Last,
    AllButFirst,
    AllButLast,
    Next,
    Prev,
}

impl<'a> Time<'a> {
    /// The time of the command's machine. Without one, that of `var`, or of an order that the model steps through.
    pub fn of(model: &'a Model, command: &Command) -> Option<Time<'a>> {
        Time::of_goal(model, &command.goal())
    }

    /// The time through which one steps when looking at an instance. A command that takes no step still has states.
    pub fn to_show(model: &'a Model, command: Option<&Command>) -> Option<Time<'a>> {
        command.and_then(|command| Time::of(model, command)).or_else(|| Time::candidates(model).into_iter().next())
    }

    pub fn of_goal(model: &'a Model, goal: &Goal) -> Option<Time<'a>> {
        if let Some(machine) = super::Machine::of_goal(model, goal) {
            return Some(machine.time);
        }
        let nodes = model.reached(&goal.formula);
        let is_stepped = |time: &Time| {
            let is_step = |node: &Expr| matches!(time.landmark(node), Some(Landmark::Next | Landmark::Prev));
            time.order.is_none() || nodes.iter().any(|node| !model.sources.in_library(node.span) && is_step(node))
        };
        Time::candidates(model).into_iter().filter(is_stepped).min_by_key(|time| std::cmp::Reverse(time.parts.len()))
    }

    /// The time of `var`, or else that of each order which has something to change.
    pub fn candidates(model: &'a Model) -> Vec<Time<'a>> {
        let sigs = model.sig_ids().filter(|&id| model[id].is_var && !model[id].is_meta);
        let fields = model.field_ids().filter(|&id| model[id].is_var && !model[model[id].owner].is_meta);
        let parts = sigs.map(Part::Sig).chain(fields.map(Part::Field)).collect_vec();
        if !parts.is_empty() {
            return vec![Time { model, parts, order: None, links: Vec::new() }];
        }
        orders(model).into_iter().map(|order| Time::ordered(model, order)).filter(|it| !it.parts.is_empty()).collect()
    }

    fn ordered(model: &'a Model, order: Order) -> Time<'a> {
        let mut time = Time { model, parts: Vec::new(), order: Some(order), links: Vec::new() };
        for id in model.field_ids() {
            let field = &model[id];
            if model[field.owner].is_meta || model.sources.in_library(field.span) {
                continue;
            }
            let is_single = matches!(&field.body, FieldBody::Declared(bound)
                if bound.multiplicity != Multiplicity::Set && field.ty.arity() == 2);
            match time.state_columns(&field.ty)[..] {
                [1] if is_single => time.links.push(id),
                [column] if column <= 1 || column + 1 == field.ty.arity() => time.parts.push(Part::Field(id)),
                _ => {}
            }
        }
        time
    }

    /// The columns of a type that hold states.
    pub fn state_columns(&self, ty: &Type) -> Vec<usize> {
        let Some(order) = &self.order else { return Vec::new() };
        let holds_states = |column: usize| {
            let is_state = |sig: SigId| self.model.names.hierarchy.within(sig, order.sig);
            !ty.products().is_empty() && ty.products().iter().all(|product| is_state(product[column]))
        };
        (0..ty.arity()).filter(|&column| holds_states(column)).collect()
    }

    /// Whether the expression is a set of states.
    pub fn is_state(&self, expr: &Expr) -> bool {
        expr.ty.arity() == 1 && !self.state_columns(&expr.ty).is_empty()
    }

    /// The column of a part that holds the state: 0 if the state owns it. `None` in a model with `var`.
    pub fn state_column(&self, part: Part) -> Option<usize> {
        match part {
            Part::Sig(_) => None,
            Part::Field(field) => self.state_columns(&self.model[field].ty).first().copied(),
        }
    }

    pub fn name(&self, part: Part) -> &'a str {
        match part {
            Part::Sig(sig) => &self.model[sig].name,
            Part::Field(field) => &self.model[field].name,
        }
    }

    /// The part that an expression names.
    pub fn part(&self, expr: &Expr) -> Option<Part> {
        let part = match expr.kind {
            ExprKind::Sig(sig) => Part::Sig(sig),
            ExprKind::Field(field) => Part::Field(field),
            _ => return None,
        };
        self.parts.contains(&part).then_some(part)
    }

    /// Whether the type has a column of states, or of atoms that point at states.
    pub fn has_states(&self, ty: &Type) -> bool {
        let Some(order) = &self.order else { return false };
        let owners = self.links.iter().map(|&link| self.model[link].owner);
        let timed = owners.chain([order.sig]).collect_vec();
        let overlap = |a: SigId, b: SigId| a != SigId::UNIV && self.model.names.hierarchy.meet(a, b).is_some();
        ty.products().iter().flatten().any(|&sig| timed.iter().any(|&other| overlap(sig, other)))
    }

    pub(super) fn landmark(&self, expr: &Expr) -> Option<Landmark> {
        use Landmark::*;
        let order = self.order.as_ref()?;
        match &expr.kind {
            ExprKind::Sig(sig) if *sig == order.sig => Some(Every),
            ExprKind::Call(func, arguments) if arguments.is_empty() && self.has_states(&expr.ty) => {
                let body = &self.model[*func].body;
                if self.model.sources.in_library(body.span) { self.landmark(body) } else { None }
            }
            ExprKind::Unary(UnaryOp::Transpose, next) if self.landmark(next)? == Next => Some(Prev),
            _ if self.model.singleton_field(expr) == Some(order.first_field) => Some(First),
            _ if self.model.singleton_field(expr) == Some(order.next_field) => Some(Next),
            ExprKind::Binary(op, left, right) => match (op, self.landmark(left)?, self.landmark(right)?) {
                (BinaryOp::Join, Next, Every) | (BinaryOp::Join, Every, Prev) => Some(AllButLast),
                (BinaryOp::Join, Every, Next) | (BinaryOp::Join, Prev, Every) => Some(AllButFirst),
                (BinaryOp::Difference, Every, Last) => Some(AllButLast),
                (BinaryOp::Difference, Every, First) => Some(AllButFirst),
                (BinaryOp::Difference, Every, AllButLast) => Some(Last),
                _ => None,
            },
            _ => None,
        }
    }
}

/// The orders that the facts impose, less those of `enum`s.
fn orders(model: &Model) -> Vec<Order> {
    let of_states = |order: crate::model::Order| {
        let fields = order.fields.filter(|_| !model[order.sig].is_enum && model[order.sig].parent().is_some())?;
        let value = |field: FieldId| {
            let span = model[order.sig].span;
            model.sig_expr(model[field].owner, span).joined(&model.field_expr(field, span))
        };
        Some(Order {
            sig: order.sig,
            first_field: fields.first,
            next_field: fields.next,
            first: value(fields.first),
            next: value(fields.next),
            now: model[order.sig].this,
        })
    };
    model.orders().into_iter().filter_map(of_states).collect()
}
