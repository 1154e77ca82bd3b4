//! All the terms that one edit makes of a term. Each edit is made where it applies and carried up to the root, and
//! those that a demand rules out, or that give some part the value that a cheaper edit gives it, are dropped on the way.

use std::ops::Range;

use itertools::iproduct;
use rustc_hash::FxHashSet;

use super::demand::Demand;
use super::parts::{Ends, Length, Outline, Part, Parts, Stock};
use super::vocabulary::JOINING;
use crate::compare::repair::term::{Care, Connective, Op, Term, words_apart};
use crate::model::BinaryOp;

/// As in `all x: A |`.
const WORDS_OF_A_QUANTIFIER: usize = 5;

pub struct Neighbour {
    pub term: Term,
    /// About how many words the edit changes.
    cost: usize,
    /// Whether it has a new part of several words, for which any other with the same value would do.
    is_replaceable: bool,
}

/// Which edits to make.
pub struct Edits<'s, 'a> {
    pub stock: &'s mut Stock<'a>,
    pub length: Length,
    /// Of those that put in a part.
    pub costs_of_parts: Range<usize>,
    pub costs_of_others: Range<usize>,
}

/// Where a term stands.
struct Place<'p> {
    /// A term for each variable and `let` name.
    scope: &'p [Term],
    demand: Demand,
    /// As under `some` and `#`.
    takes_any_arity: bool,
    /// The braces of a predicate must stay.
    is_root: bool,
}

impl Edits<'_, '_> {
    pub fn neighbours(&mut self, root: &Term, demand: Demand) -> Vec<Neighbour> {
        self.within(root, &Place { scope: &[], demand, takes_any_arity: false, is_root: root.op == Op::Block })
    }

    fn within(&mut self, term: &Term, place: &Place) -> Vec<Neighbour> {
        let maker = self.stock.maker;
        if matches!(place.demand, Demand::Impossible) || maker.is_spent() {
            return Vec::new();
        }
        let mut found = self.here(term, place);
        for (index, operand) in term.shown_operands() {
            let scope = self.scope_of_operand(term, index, place.scope);
            let takes_any_arity =
                matches!(term.op, Op::Size(_) | Op::Count) || (term.op == Op::Brackets && place.takes_any_arity);
            let demand = place.demand.on_operand(maker, term, index);
            let old_brackets = operand.brackets_under(&term.op, index);
            for inner in self.within(operand, &Place { scope: &scope, demand, takes_any_arity, is_root: false }) {
                let cost = inner.cost + inner.term.brackets_under(&term.op, index).saturating_sub(old_brackets);
                if cost < self.costs_of_others.end.max(self.costs_of_parts.end)
                    && !maker.is_spent()
                    && let Some(whole) = maker.with_operand(term, index, inner.term)
                    && place.demand.is_met_by(&whole)
                    && !whole.is_senseless()
                {
                    found.push(Neighbour { term: whole, cost, ..inner });
                }
            }
        }
        // At the top a value says too little: the solver may refute one edit and confirm its twin.
        if !place.scope.is_empty() || term.arity() > 0 {
            found.sort_by_key(|neighbour| neighbour.cost);
            let mut seen = FxHashSet::from_iter([term.table.fingerprint()]);
            found.retain(|it| seen.insert(it.term.table.fingerprint()) || !it.is_replaceable);
        }
        found
    }

    fn scope_of_operand(&self, term: &Term, index: usize, outer: &[Term]) -> Vec<Term> {
        let maker = self.stock.maker;
        let mut scope = outer.to_vec();
        match (&term.op, index) {
            (Op::Binder { .. } | Op::Comprehension | Op::Decls, 1) => {
                for var in term.operands[0].declared() {
                    scope.retain(|name| !matches!(name.op, Op::Var(hidden) if hidden.name == var.name));
                    scope.extend(maker.make(Op::Var(var), &[]));
                }
            }
            (Op::Let(name), 1) if term.operands[0].arity() > 0 => {
                scope.extend(maker.make(Op::Named(*name), &[&term.operands[0]]));
            }
            _ => {}
        }
        scope
    }

    /// The edits at the top of the term.
    fn here(&mut self, term: &Term, place: &Place) -> Vec<Neighbour> {
        let parts = self.stock.parts(place.scope, self.length);
        let mut here = Here { edits: self, term, place, found: Vec::new() };
        here.reshape();
        if term.op == Op::Block {
            here.extend_block(&parts);
        } else if term.arity() > 0 {
            here.replace(&parts.sets);
            here.extend_set(&parts);
        } else if !term.is_declaration() {
            here.replace(&parts.formulas);
            here.extend_formula(&parts);
        }
        here.found
    }
}

/// Collects the edits at the top of one term.
struct Here<'h, 's, 'a> {
    edits: &'h Edits<'s, 'a>,
    term: &'h Term,
    place: &'h Place<'h>,
    found: Vec<Neighbour>,
}

impl Here<'_, '_, '_> {
    fn fits(&self, new: &Term) -> bool {
        let has_arity = new.arity() == self.term.arity() || (self.place.takes_any_arity && new.arity() > 0);
        has_arity && !new.is_senseless() && self.place.demand.is_met_by(new)
    }

    fn reshape(&mut self) {
        let Edits { stock, costs_of_others, .. } = self.edits;
        if costs_of_others.is_empty() {
            return;
        }
        let term = self.term;
        let mut terms = stock.reshaped(term);
        if !term.is_declaration() && !self.place.is_root {
            let unary = if term.arity() == 0 { &stock.vocabulary.on_a_formula } else { &stock.vocabulary.on_a_set };
            terms.extend(unary.iter().filter_map(|op| stock.maker.make(op.clone(), &[term])));
        }
        if matches!(term.op, Op::Size(_) | Op::Test { .. }) && costs_of_others.end > WORDS_OF_A_QUANTIFIER {
            terms.extend(stock.quantified(term, self.place.scope));
        }
        let is_in_scope = |var| self.place.scope.iter().any(|name| name.op == Op::Var(var));
        let old = stock.text.spell(term, Care::Brief);
        for new in terms {
            if (term.is_declaration() || new.table.vars().all(is_in_scope)) && self.fits(&new) {
                stock.maker.charge(4 * old.len());
                let cost = words_apart(&old, &stock.text.spell(&new, Care::Brief));
                if costs_of_others.contains(&cost) {
                    self.found.push(Neighbour { term: new, cost, is_replaceable: false });
                }
            }
        }
    }

    /// Adds what `make` gives for a part, if the cost allows.
    fn offer(&mut self, cost: usize, make: impl FnOnce() -> Option<Term>) {
        let maker = self.edits.stock.maker;
        if self.edits.costs_of_parts.contains(&cost) && !maker.is_spent() {
            maker.charge(2);
            if let Some(term) = make().filter(|term| self.fits(term)) {
                self.found.push(Neighbour { term, cost, is_replaceable: cost > 1 });
            }
        }
    }

    /// Those that can be added, beside so many other words.
    fn affordable<'p>(&self, parts: &'p [Part], other_words: usize) -> &'p [Part] {
        &parts[..parts.partition_point(|part| part.outline.words + other_words < self.edits.costs_of_parts.end)]
    }

    fn outline(&self) -> Outline {
        Outline::of(&self.edits.stock.text.spell(self.term, Care::Brief))
    }

    fn replace(&mut self, parts: &[Part]) {
        if self.term.op == Op::Brackets {
            return;
        }
        let outline = self.outline();
        for part in parts {
            self.offer(part.outline.distance(outline), || Some(part.term.clone()));
        }
    }

    fn extend_set(&mut self, parts: &Parts) {
        let term = self.term;
        let ends = Ends::of(term);
        for (part, op) in iproduct!(self.affordable(&parts.sets, 1), JOINING) {
            let is_useful = match op {
                _ if self.place.takes_any_arity => op != BinaryOp::Product,
                BinaryOp::Product => false,
                BinaryOp::Join => part.term.arity() == 2,
                _ => true,
            };
            if is_useful && ends.suit(op, part.ends) {
                self.offer_binary(Op::Binary(op), [term, &part.term], part);
            }
            if is_useful && part.ends.suit(op, ends) && !matches!(op, BinaryOp::Union | BinaryOp::Intersection) {
                self.offer_binary(Op::Binary(op), [&part.term, term], part);
            }
        }
    }

    fn offer_binary(&mut self, op: Op, operands: [&Term; 2], part: &Part) {
        let maker = self.edits.stock.maker;
        let brackets = operands[0].brackets_under(&op, 0) + operands[1].brackets_under(&op, 1);
        self.offer(1 + part.outline.words + brackets, || maker.make(op, &operands));
    }

    fn extend_formula(&mut self, parts: &Parts) {
        let stock = &*self.edits.stock;
        let term = self.term;
        for (op, index) in iproduct!(&stock.vocabulary.on_two_formulas, 0..2) {
            let demand = match op {
                Op::Connective(Connective::And | Connective::Or | Connective::Iff) if index == 0 => continue,
                Op::Connective(connective) => self.place.demand.beside(*connective, term, index),
                _ => Demand::Nothing,
            };
            let is_unguided = matches!(demand, Demand::Nothing) && self.edits.length == Length::Long;
            if matches!(demand, Demand::Impossible) || is_unguided {
                continue;
            }
            for part in self.affordable(&parts.formulas, 1) {
                stock.maker.charge(2);
                if demand.is_met_by(&part.term) {
                    let operands = if index == 0 { [&part.term, term] } else { [term, &part.term] };
                    self.offer_binary(op.clone(), operands, part);
                }
            }
        }
        // Of `some a`: `a in b` and `b in a`.
        if let (Op::Size(_), [set]) = (&term.op, &term.operands[..]) {
            let ends = Ends::of(set);
            for part in self.affordable(&parts.sets, 2) {
                for test in stock.vocabulary.tests_between(ends, part.ends) {
                    self.offer(2 + part.outline.words, || stock.maker.make(test.clone(), &[set, &part.term]));
                    self.offer(1 + part.outline.words, || stock.maker.make(test.clone(), &[&part.term, set]));
                }
            }
        }
    }

    /// Adds a formula to a block, or puts one in place of all that it has.
    fn extend_block(&mut self, parts: &Parts) {
        let maker = self.edits.stock.maker;
        let block = self.term;
        let demand = self.place.demand.beside(Connective::And, block, 1);
        for part in self.affordable(&parts.formulas, 0).iter().filter(|part| demand.is_met_by(&part.term)) {
            let operands: Vec<&Term> = block.operands.iter().chain([&part.term]).collect();
            self.offer(part.outline.words, || maker.make(Op::Block, &operands));
        }
        if block.operands.len() > 1 {
            let outline = self.outline();
            for part in &parts.formulas {
                self.offer(part.outline.distance(outline).saturating_sub(2), || maker.make(Op::Block, &[&part.term]));
            }
        }
    }
}
