//! The multiplicities of relations, their cycles, and how two of them overlap.

use itertools::Itertools;

use super::Topic;
use super::inquiry::{Answer, Inquiry};
use super::view::{View, Views};
use crate::model::{BinaryOp, Expr, Quantifier, SigId, UnaryOp};

/// Of the relations that are alike, only this many are compared with each other.
const MAX_ALIKE: usize = 8;

/// Whether the view is known never to have a tuple.
pub fn is_empty(inquiry: &mut Inquiry, view: &View) -> bool {
    let answer = inquiry.ask(&view.subject, Topic::Size, &view.sometimes(view.value.sized(Quantifier::Some)));
    // That a signature is empty is told with its size.
    if answer == Answer::Forbidden && view.owner.is_some() {
        inquiry.force(&view.subject, Topic::Size, "is always empty");
    }
    answer.is_impossible()
}

pub fn ask(inquiry: &mut Inquiry, views: &Views, view: &View) {
    let mut shape = Shape { inquiry, views, view };
    if shape.is_full() || view.owner.is_none() {
        return;
    }
    let is_function = shape.forwards();
    if let [from, to] = view.sigs[..] {
        shape.backwards(from, to, is_function);
        if !is_function {
            shape.full_row(from, to);
        }
        if !from.is_builtin() && !to.is_builtin() && views.model.may_overlap(&views.set(from).ty, &views.set(to).ty) {
            shape.cycles(from);
        }
    }
}

struct Shape<'a, 'b> {
    inquiry: &'a mut Inquiry<'b>,
    views: &'a Views<'a>,
    view: &'a View,
}

impl Shape<'_, '_> {
    /// Whether the formula holds in some state.
    fn ask(&mut self, topic: Topic, formula: Expr) -> Answer {
        self.inquiry.ask(&self.view.subject, topic, &self.view.sometimes(formula))
    }

    fn force(&mut self, topic: Topic, text: impl Into<String>) {
        self.inquiry.force(&self.view.subject, topic, text);
    }

    /// The formula was found to hold in some state.
    fn allow(&mut self, topic: Topic, text: impl Into<String>, formula: Expr) {
        self.inquiry.allow(&self.view.subject, topic, text, &self.view.sometimes(formula));
    }

    fn names(&self, sigs: &[SigId]) -> String {
        sigs.iter().map(|&sig| self.views.name(sig)).join("->")
    }

    fn sets(&self, sigs: &[SigId]) -> Vec<Expr> {
        sigs.iter().map(|&sig| self.views.set(sig)).collect()
    }

    /// Whether it is known to hold every tuple, after which there is no more to say.
    fn is_full(&mut self) -> bool {
        let View { sigs, value, subject, .. } = self.view;
        let all = self.sets(sigs).into_iter().reduce(|a, b| a.binary(BinaryOp::Product, b));
        let Some(all) = all.filter(|_| !sigs.iter().any(|sig| sig.is_builtin())) else { return false };
        let answer = self.ask(Topic::Multiplicity, all.within(value.clone(), subject.span).negated());
        if answer == Answer::Forbidden {
            let text = match &sigs[..] {
                [owners @ .., last] if !owners.is_empty() => {
                    format!("every {} has every {}", self.names(owners), self.names(&[*last]))
                }
                _ => format!("always holds every {}", self.names(sigs)),
            };
            self.force(Topic::Multiplicity, text);
        }
        answer.is_impossible()
    }

    /// How many atoms of the last column go with each tuple of the others. Says whether it is at most one.
    fn forwards(&mut self) -> bool {
        let Shape { views, view, .. } = *self;
        let Some((&last, owners)) = view.sigs.split_last() else { return false };
        let row =
            |atoms: &[Expr]| atoms.iter().fold(view.value.clone(), |rest, atom| atom.binary(BinaryOp::Join, rest));
        let sets = self.sets(owners);
        let none = self.ask(Topic::Multiplicity, views.for_some(&sets, |atoms| row(atoms).sized(Quantifier::No)));
        let several = self.ask(Topic::Multiplicity, views.for_some(&sets, |atoms| has_several(&row(atoms))));
        if let Some(amount) = amount(none, several) {
            let lead =
                if owners.is_empty() { "always holds".into() } else { format!("each {} has", self.names(owners)) };
            self.force(Topic::Multiplicity, format!("{lead} {amount} {}", views.name(last)));
        }
        several.is_impossible()
    }

    /// How many atoms of the first column go with each of the second.
    fn backwards(&mut self, from: SigId, to: SigId, is_function: bool) {
        let Shape { views, view, .. } = *self;
        let holders = |atoms: &[Expr]| view.value.binary(BinaryOp::Join, atoms[0].clone());
        let sets = self.sets(&[to]);
        let none = self.ask(Topic::Multiplicity, views.for_some(&sets, |atoms| holders(atoms).sized(Quantifier::No)));
        let is_shared = views.for_some(&sets, |atoms| has_several(&holders(atoms)));
        let several = self.ask(Topic::Multiplicity, is_shared.clone());
        let (holder, held) = (views.name(from), views.name(to));
        if let Some(amount) = amount(none, several) {
            self.force(Topic::Multiplicity, format!("each {held} belongs to {amount} {holder}"));
        }
        if several == Answer::Possible && is_function && !views.is_value(to) && !from.is_builtin() {
            self.allow(Topic::Multiplicity, format!("can be the same {held} for more than one {holder}"), is_shared);
        }
    }

    /// A `some` outside an `all`, where it was meant to be inside, shows as one atom that has all the others.
    fn full_row(&mut self, from: SigId, to: SigId) {
        let Shape { views, view, .. } = *self;
        let all = views.set(to);
        let is_full = |atoms: &[Expr]| all.within(atoms[0].binary(BinaryOp::Join, view.value.clone()), all.span);
        let none_is_full = views.for_some(&self.sets(&[from]), is_full).negated();
        // With fewer than two to have, having them all says nothing.
        let has_choice = !to.is_builtin() && self.ask(Topic::Multiplicity, has_several(&all)) == Answer::Possible;
        let situation = Expr::all_of([all.sized(Quantifier::Some), none_is_full], all.span);
        if has_choice && self.ask(Topic::Multiplicity, situation) == Answer::Forbidden {
            let text = format!("there is always one {} that has every {}", views.name(from), views.name(to));
            self.force(Topic::Multiplicity, text);
        }
    }

    fn cycles(&mut self, from: SigId) {
        let Shape { views, view, .. } = *self;
        let span = view.subject.span;
        let returns = |relation: Expr| {
            let is_back = |atoms: &[Expr]| atoms[0].within(atoms[0].binary(BinaryOp::Join, relation), span);
            views.for_some(&[views.set(from)], is_back)
        };
        let name = views.name(from);
        let has_loop = returns(view.value.clone());
        let has_cycle = returns(view.value.unary(UnaryOp::Closure));
        let to_itself = self.ask(Topic::Shape, has_loop.clone());
        let cycle = self.ask(Topic::Shape, has_cycle.clone());
        let one_way =
            self.ask(Topic::Shape, view.value.unary(UnaryOp::Transpose).within(view.value.clone(), span).negated());
        match (to_itself, cycle) {
            (_, Answer::Forbidden) => self.force(Topic::Shape, "has no cycles"),
            (Answer::Possible, _) => self.allow(Topic::Shape, format!("can link one {name} to itself"), has_loop),
            (Answer::Forbidden, _) => self.force(Topic::Shape, format!("links no {name} to itself")),
            _ => {}
        }
        if one_way == Answer::Forbidden {
            self.force(Topic::Shape, "is symmetric: every link goes both ways");
        } else if cycle == Answer::Possible && to_itself.is_impossible() {
            self.allow(Topic::Shape, "can have cycles", has_cycle);
        }
    }
}

fn has_several(set: &Expr) -> Expr {
    set.sized(Quantifier::Lone).negated()
}

/// The multiplicity, if the facts make it tighter than it is declared. The answers are for having none and several.
fn amount(none: Answer, several: Answer) -> Option<&'static str> {
    if none != Answer::Forbidden && several != Answer::Forbidden {
        return None;
    }
    Some(match (none.is_impossible(), several.is_impossible()) {
        (true, true) => "exactly one",
        (true, false) => "at least one",
        (false, _) => "at most one",
    })
}

/// Compares each view with the earlier ones that have the same owner and columns.
pub fn ask_of_pairs(inquiry: &mut Inquiry, views: &Views, inhabited: &[&View]) {
    for (position, later) in inhabited.iter().enumerate() {
        for earlier in inhabited[..position].iter().filter(|earlier| earlier.is_like(later)).take(MAX_ALIKE) {
            Shape { inquiry, views, view: earlier }.compare(later);
        }
    }
}

impl Shape<'_, '_> {
    fn compare(&mut self, other: &View) {
        let Shape { views, view, .. } = *self;
        let exceeds = |one: &View, other: &View| one.value.within(other.value.clone(), one.subject.span).negated();
        let common = view.value.binary(BinaryOp::Intersection, other.value.clone());
        let overlap = self.ask(Topic::Overlap, common.sized(Quantifier::Some));
        let has_more = self.ask(Topic::Overlap, exceeds(view, other));
        let has_less = self.ask(Topic::Overlap, exceeds(other, view));
        let name = &other.subject.name;
        let holds_values = view.sigs.last().is_some_and(|&sig| views.is_value(sig));
        match (has_more, has_less, overlap) {
            (Answer::Forbidden, Answer::Forbidden, _) => self.force(Topic::Overlap, format!("always equals `{name}`")),
            (Answer::Forbidden, _, _) => self.force(Topic::Overlap, format!("always lies within `{name}`")),
            (_, Answer::Forbidden, _) => self.force(Topic::Overlap, format!("always includes `{name}`")),
            (_, _, Answer::Forbidden) => self.force(Topic::Overlap, format!("never overlaps `{name}`")),
            (Answer::Possible, Answer::Possible, Answer::Possible) if !holds_values => {
                self.allow(Topic::Overlap, format!("can overlap `{name}`"), common.sized(Quantifier::Some));
            }
            _ => {}
        }
    }
}
