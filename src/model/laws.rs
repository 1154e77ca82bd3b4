//! What declarations mean, as formulas: all that a model asks of an instance, apart from scopes.
//!
//! The re-check, explanations, comparisons and games all read it from here. The encoder does not: it turns
//! declarations into bounds in its own way, so that the re-check stays a second opinion.

use itertools::Itertools;

use super::*;
use crate::source::Span;

/// A closed formula that holds in the first state of every instance.
pub struct Law {
    pub formula: Expr,
    /// What to say of an instance that breaks it.
    pub breach: &'static str,
}

impl Model {
    /// Those of the signatures, the fields and the facts, in that order. Unless `over_time`, the laws of
    /// declarations speak of one state only.
    pub fn laws(&self, over_time: bool) -> Vec<Law> {
        let mut laws = Laws { model: self, over_time, found: Vec::new() };
        for id in self.sig_ids() {
            laws.of_extensions(id);
            if !id.is_builtin() {
                laws.of_head(id);
            }
        }
        if over_time {
            laws.of_time();
        }
        for id in self.field_ids() {
            laws.of_field(id);
        }
        for id in self.sig_ids() {
            for Law { formula, breach } in self.laws_of_this(id) {
                laws.in_each_state(self.for_each_this(id, formula), breach);
            }
        }
        let facts = self.facts.iter().flat_map(|fact| fact.body.conjuncts());
        laws.found.extend(facts.map(|part| Law { formula: part.clone(), breach: "a fact is false" }));
        laws.found
    }

    /// What a signature says of each of its atoms beyond the bounds of its fields. `this` is free in them.
    pub fn laws_of_this(&self, id: SigId) -> Vec<Law> {
        let sig = &self[id];
        let mut laws = Vec::new();
        for group in &sig.disjoint_fields {
            let values = group.iter().map(|&field| self.value_of_this(field)).collect();
            let formula = Expr::formula(ExprKind::Disjoint(values), sig.span);
            laws.push(Law { formula, breach: "fields declared `disj` share a tuple" });
        }
        let parts = sig.fact.iter().flat_map(Expr::conjuncts);
        laws.extend(parts.map(|part| Law { formula: part.clone(), breach: "a signature's fact is false" }));
        laws
    }

    /// That the values of each `enum` follow each other as they are written. No fact says so: it is how
    /// the order of an `enum` is chosen.
    pub fn enum_laws(&self) -> Vec<Expr> {
        let mut laws = Vec::new();
        for order in self.orders().into_iter().filter(|order| self[order.sig].is_enum) {
            let sig = &self[order.sig];
            for (&value, &follower) in sig.children.iter().tuple_windows() {
                let next = self.sig_expr(value, sig.span).binary(BinaryOp::Join, order.next.clone());
                laws.push(Expr::formula(ExprKind::Equal(next, self.sig_expr(follower, sig.span)), sig.span));
            }
        }
        laws
    }

    /// That the variables have values which their declaration allows.
    pub fn law_of_decl(&self, decl: &Decl) -> Expr {
        let values: Vec<Expr> = decl.vars.iter().map(|&var| self.var_expr(var, self[var].span)).collect();
        let mut laws: Vec<ExprKind> = values.iter().map(|it| ExprKind::In(it.clone(), decl.bound.clone())).collect();
        if decl.disjoint {
            laws.push(ExprKind::Disjoint(values));
        }
        Expr::all_of(laws.into_iter().map(|law| Expr::formula(law, decl.span)), decl.span)
    }

    /// The signatures that are the same in every state. A union follows its parts, and `univ` may be one of them.
    pub fn fixed_sigs(&self) -> impl Iterator<Item = SigId> {
        let is_fixed = |sig: &Sig| !sig.is_var && !matches!(sig.kind, SigKind::Union(_));
        self.sig_ids().filter(move |&id| !id.is_builtin() && is_fixed(&self[id]))
    }

    /// The fields that are the same in every state. A reflected field follows the value that it reflects.
    pub fn fixed_fields(&self) -> impl Iterator<Item = FieldId> {
        self.field_ids().filter(|&id| !self[id].is_var && !self[self[id].owner].is_meta)
    }

    /// `this.f`
    fn value_of_this(&self, id: FieldId) -> Expr {
        let field = &self[id];
        self.var_expr(self[field.owner].this, field.span).binary(BinaryOp::Join, self.field_expr(id, field.span))
    }

    /// In a `one sig`, `this` stands for the signature, which may be another atom in the next state.
    fn for_each_this(&self, id: SigId, body: Expr) -> Expr {
        let atoms = self.sig_expr(id, body.span);
        if self[id].multiplicity == Multiplicity::One {
            return body.given(self[id].this, atoms);
        }
        body.quantified(Quantifier::All, &[Decl::atom_of(self[id].this, atoms)], body.span)
    }
}

struct Laws<'a> {
    model: &'a Model,
    over_time: bool,
    found: Vec<Law>,
}

impl Laws<'_> {
    fn in_each_state(&mut self, formula: Expr, breach: &'static str) {
        let formula = if self.over_time { formula.always() } else { formula };
        self.found.push(Law { formula, breach });
    }

    /// The union of one or more signatures, as a balanced tree, since there may be thousands.
    fn union(&self, sigs: &[SigId], span: Span) -> Expr {
        if let [only] = sigs {
            return self.model.sig_expr(*only, span);
        }
        let (left, right) = sigs.split_at(sigs.len() / 2);
        self.union(left, span).binary(BinaryOp::Union, self.union(right, span))
    }

    /// What `one`, `extends`, `in` and `=` say.
    fn of_head(&mut self, id: SigId) {
        let sig = &self.model[id];
        let atoms = self.model.sig_expr(id, sig.span);
        let parents = match &sig.kind {
            SigKind::Univ | SigKind::Extends(SigId::UNIV) => None,
            SigKind::Extends(parent) => Some(self.union(&[*parent], sig.span)),
            SigKind::Subset(parents) | SigKind::Union(parents) => Some(self.union(parents, sig.span)),
        };
        if let Some(parents) = parents {
            self.in_each_state(atoms.within(parents.clone(), sig.span), "it holds an atom that does not belong there");
            if matches!(sig.kind, SigKind::Union(_)) {
                self.in_each_state(parents.within(atoms.clone(), sig.span), "it lacks an atom of one of its parts");
            }
        }
        let Some(size) = sig.multiplicity.size() else { return };
        self.in_each_state(atoms.sized(size), "it has the wrong number of atoms");
    }

    /// The extensions of a signature are disjoint, and cover it if it is abstract.
    fn of_extensions(&mut self, id: SigId) {
        let sig = &self.model[id];
        let children: Vec<SigId> = sig.children.iter().copied().filter(|child| !child.is_builtin()).collect();
        if sig.is_abstract && !id.is_builtin() && !children.is_empty() {
            let is_covered = self.model.sig_expr(id, sig.span).within(self.union(&children, sig.span), sig.span);
            self.in_each_state(is_covered, "it is abstract, but has an atom of its own");
        }
        self.keep_apart(&children);
    }

    /// Any two siblings lie in opposite halves at some level of the halving, so n - 1 laws cover all pairs.
    fn keep_apart(&mut self, siblings: &[SigId]) {
        if siblings.len() < 2 {
            return;
        }
        let (left, right) = siblings.split_at(siblings.len() / 2);
        let span = self.model[right[0]].span;
        let halves = vec![self.union(right, span), self.union(left, span)];
        self.in_each_state(Expr::formula(ExprKind::Disjoint(halves), span), "two signatures share an atom");
        self.keep_apart(left);
        self.keep_apart(right);
    }

    /// What is not `var` stays as it is, and an atom keeps its place among the signatures for all time.
    fn of_time(&mut self) {
        let model = self.model;
        let sigs = model.fixed_sigs().map(|id| model.sig_expr(id, model[id].span));
        let fields = model.fixed_fields().map(|id| model.field_expr(id, model[id].span));
        for relation in sigs.chain(fields) {
            self.in_each_state(relation.unchanged(), "it changes, but is not `var`");
        }
        for id in model.sig_ids().filter(|&id| model[id].is_var) {
            if let Some(parent) = model[id].parent() {
                self.keep_in_place(id, parent);
            }
        }
    }

    /// An atom may leave a `var` extension, and enter it, only as it leaves or enters the parent.
    fn keep_in_place(&mut self, id: SigId, parent: SigId) {
        let model = self.model;
        let span = model[id].span;
        let atoms = model.sig_expr(id, span);
        let others = if parent == SigId::UNIV {
            // A static neighbour never gains or loses an atom, so being disjoint from it is enough.
            let is_neighbour = |other: &SigId| *other != id && model[*other].is_var;
            let neighbours: Vec<SigId> = model[parent].children.iter().copied().filter(is_neighbour).collect();
            if neighbours.is_empty() {
                return;
            }
            self.union(&neighbours, span)
        } else {
            model.sig_expr(parent, span).binary(BinaryOp::Difference, atoms.clone())
        };
        let this = model[id].this;
        for (from, to) in [(&atoms, &others), (&others, &atoms)] {
            let stays_out = model.var_expr(this, span).within(to.clone(), span).negated().always();
            let law = stays_out.quantified(Quantifier::All, &[Decl::atom_of(this, from.clone())], span);
            self.in_each_state(law, "an atom moves between it and another signature");
        }
    }

    fn of_field(&mut self, id: FieldId) {
        const BREACH: &str = "a field breaks its declaration";
        let model = self.model;
        let field = &model[id];
        let span = field.span;
        let tuples = model.field_expr(id, span);
        let owners = model.sig_expr(field.owner, span);
        let value = model.value_of_this(id);

        let owned = owners.binary(BinaryOp::DomainRestriction, tuples.clone());
        self.in_each_state(tuples.within(owned, span), BREACH);

        let is_as_declared = match &field.body {
            FieldBody::Declared(bound) => ExprKind::In(value.clone(), bound.clone()),
            FieldBody::Defined(definition) => ExprKind::Equal(value.clone(), definition.clone()),
        };
        self.in_each_state(model.for_each_this(field.owner, Expr::formula(is_as_declared, span)), BREACH);

        if field.disjoint_values {
            let others = owners.binary(BinaryOp::Difference, model.var_expr(model[field.owner].this, span));
            let is_own = ExprKind::Disjoint(vec![value, others.binary(BinaryOp::Join, tuples)]);
            self.in_each_state(model.for_each_this(field.owner, Expr::formula(is_own, span)), BREACH);
        }
    }
}
