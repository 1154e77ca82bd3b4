//! Recognises the states of a model: those of its trace, or the atoms of an ordered signature.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::encode::Cell;
use crate::model::{BinaryOp, Expr, ExprKind, FieldId, FuncId, Model, SigId, Type, VarId};
use crate::problem::Halt;
use crate::solve::Search;

/// What changes from state to state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Sig(SigId),
    Field(FieldId),
}

/// An ordered signature whose atoms are states.
#[derive(Clone, Copy)]
struct Order {
    sig: SigId,
    /// The field that holds its first atom.
    first: FieldId,
    /// Whether fields end in a state, as `keys: Key -> Time` does, and do not belong to one.
    is_time: bool,
}

pub struct States<'a> {
    pub model: &'a Model,
    pub parts: Vec<Part>,
    /// `None` in a temporal model.
    order: Option<Order>,
}

impl<'a> States<'a> {
    pub fn of(model: &'a Model, goal: &Expr) -> Option<States<'a>> {
        let fields = model.field_ids().filter(|&id| !model[model[id].owner].is_meta);
        let sigs = model.sig_ids().filter(|&id| model[id].is_var && !model[id].is_meta).map(Part::Sig);
        let parts = sigs.chain(fields.clone().filter(|&id| model[id].is_var).map(Part::Field)).collect_vec();
        if !parts.is_empty() {
            return Some(States { model, parts, order: None });
        }
        let own = fields.filter(|&id| !model.sources.in_library(model[id].span));
        let candidates = stepped_orders(model, goal).into_iter().filter_map(|(sig, first)| {
            let owned = own.clone().filter(|&id| family(model, model[id].owner) == family(model, sig)).collect_vec();
            let ends_in = |id: &FieldId| model[*id].ty.products().iter().all(|product| product.last() == Some(&sig));
            let timed = own.clone().filter(ends_in).collect_vec();
            let is_time = owned.is_empty() && timed.iter().any(|&id| model[id].ty.arity() > 2);
            let is_timed = |&id: &FieldId| model[id].ty.arity() > 2 || is_set(model, id);
            let fields = if is_time { timed.into_iter().filter(is_timed).collect() } else { owned };
            let parts = fields.into_iter().map(Part::Field).collect_vec();
            (!parts.is_empty()).then_some(States { model, parts, order: Some(Order { sig, first, is_time }) })
        });
        candidates.min_by_key(|states| (states.order.map(|order| !order.is_time), !states.parts.len()))
    }

    /// The cells of each part in the first state.
    pub fn cells(&self, search: &mut Search) -> Result<Vec<Vec<Cell>>, Halt> {
        let state = search.cells(search.longest())?.swap_remove(0);
        let of = |part: Part| match part {
            Part::Sig(sig) => &state[sig.0 as usize],
            Part::Field(field) => &state[self.model.sigs.len() + field.0 as usize],
        };
        let Some(Order { first, is_time, .. }) = self.order else {
            return Ok(self.parts.iter().map(|&part| of(part).clone()).collect());
        };
        let mut slice = |(cell, first): (&Cell, &Cell)| {
            let mut entries = cell.entries.clone();
            let state = entries.remove(if is_time { entries.len() - 1 } else { 0 }).object();
            (state == first.entries[1].object())
                .then(|| Cell { present: search.gates().and(cell.present, first.present), entries })
        };
        let pairs = |part| of(part).iter().cartesian_product(of(Part::Field(first)));
        Ok(self.parts.iter().map(|&part| pairs(part).filter_map(&mut slice).collect()).collect())
    }

    /// Whether the formula mentions no state but the first.
    pub fn is_about_start(&self, formula: &Expr) -> bool {
        let Some(order) = self.order else { return !self.model.is_temporal(formula) };
        Reader { states: self, order, later: self.later(), firsts: Vec::new(), calls: FxHashMap::default() }
            .stays(formula)
    }

    /// Whether the states are those of a trace, and no atoms.
    pub fn are_times(&self) -> bool {
        self.order.is_none()
    }

    /// Whether the type has a column of states, or of events.
    pub fn is_later(&self, ty: &Type) -> bool {
        mentions(self.model, ty, &self.later())
    }

    /// The families of the states, and of the events that point at them.
    fn later(&self) -> Vec<SigId> {
        let (model, own) = (self.model, Vec::from_iter(self.order.map(|order| family(self.model, order.sig))));
        let links = model.field_ids().filter(|&id| !self.parts.contains(&Part::Field(id)));
        let events = links.filter(|&id| mentions(model, &model[id].ty, &own)).map(|id| family(model, model[id].owner));
        own.iter().copied().chain(events).collect()
    }
}

/// Each ordered signature that the goal or a fact steps through, with the field of its first atom.
fn stepped_orders(model: &Model, goal: &Expr) -> Vec<(SigId, FieldId)> {
    let is_step = |func: FuncId, next: FieldId| {
        let body = model.nodes([&model[func].body]);
        ["next", "prev"].contains(&model[func].name.as_str())
            && body.iter().any(|node| model.singleton_field(node) == Some(next))
    };
    let called = model.reached(goal).into_iter().filter_map(Expr::callee).unique().collect_vec();
    let stepped = |order: crate::model::Order| {
        let fields = order.fields?;
        let is_stepped = !model[order.sig].is_enum && called.iter().any(|&func| is_step(func, fields.next));
        is_stepped.then_some((order.sig, fields.first))
    };
    model.orders().into_iter().filter_map(stepped).collect()
}

fn is_set(model: &Model, field: FieldId) -> bool {
    use crate::model::{FieldBody, Multiplicity};
    matches!(&model[field].body, FieldBody::Declared(bound) if bound.multiplicity == Multiplicity::Set)
}

fn family(model: &Model, sig: SigId) -> SigId {
    model[sig].parent().filter(|&parent| parent != SigId::UNIV).map_or(sig, |parent| family(model, parent))
}

fn mentions(model: &Model, ty: &Type, families: &[SigId]) -> bool {
    ty.products().iter().flatten().any(|&sig| families.contains(&family(model, sig)))
}

/// Decides whether expressions of an ordered model stay with its first state.
struct Reader<'a> {
    states: &'a States<'a>,
    order: Order,
    later: Vec<SigId>,
    /// The variables that stand for the first state.
    firsts: Vec<VarId>,
    calls: FxHashMap<(FuncId, Vec<VarId>), bool>,
}

impl Reader<'_> {
    fn is_first(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Var(var) => self.firsts.contains(var),
            ExprKind::Call(func, arguments) => arguments.is_empty() && self.is_first(&self.states.model[*func].body),
            _ => self.states.model.singleton_field(expr) == Some(self.order.first),
        }
    }

    fn stays(&mut self, expr: &Expr) -> bool {
        let model = self.states.model;
        match &expr.kind {
            _ if self.is_first(expr) => true,
            // An argument is judged where it is used.
            ExprKind::Let { var, value, body } => {
                self.firsts.retain(|other| other != var);
                self.firsts.extend(self.is_first(value).then_some(*var));
                (self.stays(value)
                    || !model.nodes([body]).iter().any(|it| matches!(it.kind, ExprKind::Var(v) if v == *var)))
                    && self.stays(body)
            }
            _ if mentions(model, &expr.ty, &self.later) => false,
            ExprKind::Binary(BinaryOp::Join, a, b) if self.is_first(a) || self.is_first(b) => {
                self.is_path(a) && self.is_path(b)
            }
            ExprKind::In(state, _) if self.is_first(state) => {
                expr.children()[1..].iter().all(|set| matches!(set.kind, ExprKind::Sig(_)))
            }
            ExprKind::Call(func, arguments) => {
                let firsts = model[*func].param_vars().zip(arguments).filter(|(_, argument)| self.is_first(argument));
                let key = (*func, firsts.map(|(var, _)| var).collect_vec());
                if !self.calls.contains_key(&key) {
                    let outer = std::mem::replace(&mut self.firsts, key.1.clone());
                    let stays = self.stays(&model[*func].body);
                    self.firsts = outer;
                    self.calls.insert(key.clone(), stays);
                }
                self.calls[&key] && arguments.iter().all(|argument| self.stays(argument))
            }
            _ => expr.children().into_iter().all(|operand| self.stays(operand)),
        }
    }

    /// Whether it stays with the first state once it is joined with that.
    fn is_path(&mut self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Field(field) => self.states.parts.contains(&Part::Field(*field)),
            ExprKind::Binary(..) if !self.is_first(expr) && mentions(self.states.model, &expr.ty, &self.later) => {
                expr.children().into_iter().all(|operand| self.is_path(operand))
            }
            _ => self.stays(expr),
        }
    }
}
