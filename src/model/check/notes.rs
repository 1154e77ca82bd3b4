//! What the checker does only for an [`Index`](crate::model::Index): it notes what each name means, and at the cursor
//! what could be written there.

use super::apply::{Reading, State};
use super::term::Origin;
use super::{Checker, Local, Place};
use crate::model::algebra::Types;
use crate::model::index::{Offer, Use};
use crate::model::names::{Entry, Item};
use crate::model::{BinaryOp, SigId, Type, UnaryOp};
use crate::source::Span;
use crate::syntax::ast::{self, Kind, Unary};

/// What stands before the name at the cursor: `x.`, or `x.` and a closure.
struct Receiver {
    ty: Types,
    closure: Option<UnaryOp>,
}

impl Checker<'_> {
    pub(super) fn note_choice(&mut self, name: Span, origin: Origin) {
        if let Some(declaration) = origin.declaration() {
            self.report.note_use(name, declaration);
        }
    }

    pub(super) fn note_candidates(&mut self, name: Span, declarations: impl Iterator<Item = Span>) {
        if let Some(notes) = &mut self.report.notes {
            notes.candidates.insert(name, declarations.collect());
        }
    }

    /// Should an error prevent the choice, a reading that has failed or is always empty is hardly the one that was meant.
    pub(super) fn note_likely(&mut self, name: Span, readings: &[Reading]) {
        if !self.report.is_indexing() {
            return;
        }
        let is_likely = |reading: &&Reading| match &reading.state {
            State::Value(term) => term.ty.formula || term.ty.has_tuples(),
            State::Field { .. } | State::Partial { .. } => true,
            State::BadCall { .. } | State::BadJoin(..) => false,
        };
        let likely: Vec<Span> = readings.iter().filter(is_likely).filter_map(|it| it.origin.declaration()).collect();
        if !likely.is_empty() {
            self.note_candidates(name, likely.into_iter());
        }
    }

    /// How many choices are noted.
    pub(super) fn mark_choices(&self) -> usize {
        self.report.notes.as_ref().map_or(0, |notes| notes.chosen.len())
    }

    /// Takes back the choices since the mark.
    pub(super) fn withdraw_choices(&mut self, mark: usize) -> Vec<Use> {
        self.report.notes.as_mut().map(|notes| notes.chosen.split_off(mark)).unwrap_or_default()
    }

    /// For each name as it is written, before it is looked up.
    pub(super) fn note_name(&mut self, name: &str, span: Span, global: bool) {
        let Some(notes) = &mut self.report.notes else { return };
        notes.qualify(self.names, &self.model.sources, self.context.module, name, span);
        if self.is_at_cursor(span) {
            self.make_offers(name, global, None);
        }
    }

    /// For each `left.right`, before either side is checked.
    pub(super) fn note_join(&mut self, left: &ast::Expr, right: &ast::Expr) {
        if !self.is_at_cursor(right.span) {
            return;
        }
        let (closure, word) = match &right.kind {
            Kind::Unary(Unary::Relational(op), operand) => (Some(*op), &**operand),
            _ => (None, right),
        };
        let (name, global) = match &word.kind {
            Kind::Name(name) => (name, false),
            Kind::Global(name) => (name, true),
            _ => return,
        };
        // After an error nothing is known of the type, so anything may follow.
        let ty = self.operand(left).map(|term| term.ty.clone()).ok().filter(Types::has_tuples);
        self.make_offers(name, global, ty.map(|ty| Receiver { ty, closure }));
    }

    /// Checks the body of a macro with no arguments, so that its names are noted even if nothing uses it.
    pub fn note_macro(&mut self, definition: &ast::Macro) {
        for param in &definition.params {
            self.declare_local(param, Local::Broken);
        }
        let mark = self.report.mark();
        self.meaning(&definition.body).ok();
        self.report.withdraw(mark);
    }

    fn is_at_cursor(&self, span: Span) -> bool {
        self.report.notes.as_ref().and_then(|notes| notes.cursor).is_some_and(|cursor| span.contains(cursor))
    }

    fn make_offers(&mut self, name: &str, global: bool, receiver: Option<Receiver>) {
        let qualifier = name.rfind('/').map_or("", |slash| &name[..=slash]);
        let sees_locals = !global && qualifier.is_empty();
        let mut offers = if sees_locals { self.local_offers(receiver.as_ref()) } else { Vec::new() };
        for (text, entry) in self.names.in_sight(self.context.module, qualifier) {
            if !self.can_stand(entry, global, receiver.as_ref()) {
                continue;
            }
            // In a signature's own paragraph `f` means `this.f`, so after a dot the whole field needs its `@`.
            let needs_at = !global && receiver.is_some() && self.is_own_field(entry);
            let text = if needs_at { format!("@{text}").into() } else { text.clone() };
            offers.push(Offer { text, declaration: entry.span });
        }
        if let Some(notes) = &mut self.report.notes {
            notes.cursor = None;
            notes.offers = Some(offers);
        }
    }

    fn local_offers(&self, receiver: Option<&Receiver>) -> Vec<Offer> {
        let mut offers = Vec::new();
        for (text, bindings) in &self.context.locals {
            let Some(binding) = bindings.last() else { continue };
            let fits = match (receiver, &binding.local) {
                (Some(receiver), Local::Var(var)) => self.joins(receiver, &self.types_of(*var)),
                (Some(_), Local::Sig(_)) => false,
                _ => true,
            };
            if fits {
                offers.push(Offer { text: text.clone(), declaration: binding.span });
            }
        }
        offers
    }

    fn is_own_field(&self, entry: &Entry) -> bool {
        let Item::Field(field) = entry.item else { return false };
        self.owner().is_some_and(|owner| self.descends(owner, self.model[field].owner))
    }

    fn can_stand(&self, entry: &Entry, global: bool, receiver: Option<&Receiver>) -> bool {
        let is_in_field_bound = matches!(self.context.place, Place::FieldBound(_));
        match (&entry.item, receiver) {
            (Item::Assertion(_), _) => false,
            (Item::Func(_), _) if !self.sees_functions => false,
            (Item::Field(_), _) if is_in_field_bound && !self.is_own_field(entry) => false,
            (Item::Sig(_) | Item::Func(_) | Item::Macro(_), _) if global => false,
            (Item::Broken, _) | (_, None) => true,
            (Item::Macro(_), Some(receiver)) => receiver.closure.is_none(),
            (Item::Sig(sig), Some(receiver)) => self.joins(receiver, &self.names.sig_types[sig.0 as usize]),
            (Item::Field(field), Some(receiver)) => self.joins(receiver, &Types::of(&self.model[*field].ty)),
            (Item::Func(func), Some(receiver)) => match self.model[*func].param_vars().next() {
                // A library function of any atom at all would follow every dot.
                Some(first)
                    if self.model[first].ty == Type::of(SigId::UNIV) && self.model.sources.in_library(entry.span) =>
                {
                    false
                }
                Some(first) => receiver.closure.is_none() && self.fits(&receiver.ty, first),
                None => self.joins(receiver, &self.result_type(*func, |_| Types::default())),
            },
        }
    }

    /// Whether the join with a relation of this type can have a tuple.
    fn joins(&self, receiver: &Receiver, ty: &Types) -> bool {
        let right = match receiver.closure {
            Some(UnaryOp::Transpose) => ty.transposed(),
            Some(UnaryOp::Closure | UnaryOp::ReflexiveClosure) => ty.with_arity(2),
            Some(UnaryOp::Prime) | None => ty.clone(),
        };
        self.algebra.binary(BinaryOp::Join, &receiver.ty, &right).has_tuples()
    }
}
