//! Divides an instance into its configuration, which never changes, and its states, whichever way it writes time.
//!
//! With an order, the atoms of a signature of moves belong to the steps. A field that points at a state without being
//! part of one, as `born: Time` does, is neither in the configuration nor in a state.

use crate::instance::{Atom, Instance, Rows, Window};
use crate::model::machine::{Part, Time};
use crate::model::{Expr, ExprKind, FieldBody, FieldId, Model, SigId, SigKind, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Share {
    Configuration,
    /// With the column of states, if there is an order.
    State(Option<usize>),
    /// A signature of moves, or one of its fields.
    Move,
    /// It follows from the others.
    Derived,
    Open,
}

pub struct Timeline<'a> {
    pub time: Time<'a>,
    instance: &'a Instance,
    /// For each signature, and then for each field.
    shares: Vec<Share>,
    /// The atoms of the order, first to last.
    atoms: Vec<Atom>,
}

impl<'a> Timeline<'a> {
    pub fn new(time: Time<'a>, instance: &'a Instance) -> Timeline<'a> {
        let model = time.model;
        let sigs = model.sig_ids().map(|sig| share_of_sig(&time, sig));
        let shares = sigs.chain(model.field_ids().map(|field| share_of_field(&time, field))).collect();
        let mut atoms = Vec::new();
        if let Some(order) = &time.order {
            let state = &instance.states[0];
            let first = state.field(order.first_field).first().map(|tuple| tuple[1]);
            let next = |&atom: &Atom| state.field(order.next_field).iter().find(|it| it[1] == atom).map(|it| it[2]);
            atoms.extend(std::iter::successors(first, next).take(state.sig(order.sig).len()));
        }
        Timeline { time, instance, shares, atoms }
    }

    /// A lasso has every position, and an order ends.
    pub fn has_position(&self, position: usize) -> bool {
        self.time.order.is_none() || position < self.atoms.len()
    }

    /// The atom of the order that is at this position.
    pub fn atom(&self, position: usize) -> Option<Atom> {
        self.atoms.get(position).copied()
    }

    pub fn configuration(&self) -> Vec<Window> {
        let relations = self.with_share(|share| share == Share::Configuration);
        relations.map(|relation| Window { relation, position: 0, rows: Rows::All }).collect()
    }

    /// The configuration, and this many states from the first on.
    pub fn opening(&self, states: usize) -> Vec<Window> {
        let mut windows = self.configuration();
        for position in 0..states {
            for relation in self.with_share(|share| matches!(share, Share::State(_))) {
                windows.extend(self.in_state(relation, position));
            }
        }
        windows
    }

    /// The same, with the moves that lead from each of those states to the next.
    pub fn past(&self, states: usize) -> Vec<Window> {
        let mut windows = self.opening(states);
        for atom in self.moves_within(states) {
            let relations = self.with_share(|share| share == Share::Move);
            windows.extend(relations.map(|relation| Window {
                relation,
                position: 0,
                rows: Rows::With { column: 0, atom },
            }));
        }
        windows
    }

    /// Whether the past settles the value of an inlined step formula or expression, given those of its variables.
    pub fn is_settled(&self, expr: &Expr) -> bool {
        let model = self.time.model;
        let is_unsettled = |node: &&Expr| {
            let share = match node.kind {
                ExprKind::Sig(sig) => self.shares[sig.0 as usize],
                ExprKind::Field(field) => self.shares[model.sigs.len() + field.0 as usize],
                _ => return false,
            };
            matches!(share, Share::Move | Share::Open)
        };
        !self.time.looks_ahead(expr) && !model.nodes([expr]).iter().any(is_unsettled)
    }

    fn with_share(&self, is_wanted: impl Fn(Share) -> bool) -> impl Iterator<Item = usize> {
        (0..self.shares.len()).filter(move |&relation| is_wanted(self.shares[relation]))
    }

    fn in_state(&self, relation: usize, position: usize) -> Vec<Window> {
        let Share::State(Some(column)) = self.shares[relation] else {
            return vec![Window { relation, position, rows: Rows::All }];
        };
        let model = self.time.model;
        let atom = self.atoms[position];
        let window = |rows| Window { relation, position: 0, rows };
        let field = relation.checked_sub(model.sigs.len()).map(|field| &model.fields[field]);
        match field.filter(|field| column == 1 && field.ty.arity() > 2) {
            Some(field) => {
                let owners = self.instance.states[0].sig(field.owner).iter();
                owners.map(|owner| window(Rows::Under { owner: owner[0], atom })).collect()
            }
            None => vec![window(Rows::With { column, atom })],
        }
    }

    /// The moves that point only at those states. One that points at the last alone may be the move that leaves it.
    fn moves_within(&self, states: usize) -> Vec<Atom> {
        let links = self.time.links.iter().filter(|&&link| self.time.is_link_of_move(link));
        let pointers: Vec<_> = links.flat_map(|&link| self.instance.states[0].field(link)).collect();
        let is_among_first = |count: usize, state: Atom| self.atoms.iter().take(count).any(|&atom| atom == state);
        let mut moves: Vec<Atom> =
            pointers.iter().filter(|it| is_among_first(states.saturating_sub(1), it[1])).map(|it| it[0]).collect();
        moves.retain(|&atom| pointers.iter().all(|it| it[0] != atom || is_among_first(states, it[1])));
        moves.sort();
        moves.dedup();
        moves
    }
}

fn share_of_sig(time: &Time, id: SigId) -> Share {
    let model = time.model;
    let sig = &model[id];
    let ty = &model[sig.this].ty;
    if id.is_builtin() || sig.is_meta || matches!(sig.kind, SigKind::Union(_)) {
        return Share::Derived;
    }
    match &time.order {
        None if sig.is_var => Share::State(None),
        Some(order) if id != order.sig && !time.state_columns(ty).is_empty() => Share::State(Some(0)),
        Some(_) if has_moves(time, ty, 0) => Share::Move,
        _ => Share::Configuration,
    }
}

fn share_of_field(time: &Time, id: FieldId) -> Share {
    let model = time.model;
    let field = &model[id];
    let is_part = time.parts.contains(&Part::Field(id));
    if model[field.owner].is_meta || matches!(field.body, FieldBody::Defined(_)) {
        return Share::Derived;
    }
    let Some(order) = &time.order else { return if is_part { Share::State(None) } else { Share::Configuration } };
    if has_moves(time, &field.ty, 0) {
        Share::Move
    } else if (1..field.ty.arity()).any(|column| has_moves(time, &field.ty, column)) {
        Share::Open
    } else if is_part {
        Share::State(time.state_column(Part::Field(id)))
    } else if [order.first_field, order.next_field].contains(&id) || time.state_columns(&field.ty).is_empty() {
        Share::Configuration
    } else {
        Share::Open
    }
}

/// Whether a column of the type holds moves, and nothing else.
fn has_moves(time: &Time, ty: &Type, column: usize) -> bool {
    let model: &Model = time.model;
    let owns_link = |sig: SigId| time.links.iter().any(|&link| model[link].owner == sig && time.is_link_of_move(link));
    let is_move = |sig: SigId| std::iter::successors(Some(sig), |&sig| model[sig].parent()).any(owns_link);
    !ty.products().is_empty() && ty.products().iter().all(|product| is_move(product[column]))
}
